//! An open NetCDF file. Every call that parses its bytes is made here, behind one guard.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};
use hdf5_reader::{Hdf5File, OpenOptions};
use netcdf_reader::{
    DynStorage, FileStorage, NcAttrValue, NcAttribute, NcFile, NcGroup, NcOpenOptions, NcSliceInfo,
    NcSliceInfoElem, NcType, NcVariable,
};

use super::packing::Packing;
use crate::files;
use crate::raster::MAX_DEFLATE_RATIO;
use crate::raster::unread::OUTSIDE_MESH;

const DAMAGED: &str = "the NetCDF file is damaged or cut short";
const REWRITE: &str = "rewrite it in Python with \
    xarray.open_dataset(FILE, decode_cf=False).drop_encoding().to_netcdf(\"plain.nc\")";

/// Chunks that were never written take no room, so a small file may hold this many values.
const FREE_VALUES: u64 = 1 << 24;
const MAX_VARIABLES: usize = 10_000;
const MAX_GROUPS: usize = 1000;

pub struct File {
    netcdf: NcFile,
    /// The same file, if it is NetCDF-4.
    hdf5: Option<Hdf5File>,
    bytes: u64,
    /// Those of every group, each named by its path.
    pub variables: Vec<NcVariable>,
    pub attributes: Vec<NcAttribute>,
}

impl File {
    pub fn open(path: &Path) -> Result<Self> {
        let file = files::open(path)?;
        let bytes = file.metadata()?.len();
        // A mapped file would count as memory in use, and grow with the steps that are read.
        let storage: DynStorage = Arc::new(guarded(|| FileStorage::from_file(file))?);
        let shared = Arc::clone(&storage);
        let hdf5 =
            guarded(|| Hdf5File::from_storage_with_options(shared, OpenOptions::default())).ok();
        if hdf5.as_ref().is_some_and(is_hec_ras) {
            bail!(
                "this is a HEC-RAS file, whose results lie on a mesh, and only regular grids are \
                 read. In RAS Mapper, add a results map of Arrival Time or Depth, store it as a \
                 raster, and give the .tif that it writes. {OUTSIDE_MESH}"
            );
        }
        hdf5.iter().try_for_each(check_groups)?;
        let options = NcOpenOptions {
            chunk_cache_bytes: 0,
            ..NcOpenOptions::default()
        };
        let netcdf = guarded(|| NcFile::from_storage_with_options(storage, options))?;
        let root = guarded(|| netcdf.root_group())?;
        let mut variables = Vec::new();
        gather(root, "", &mut variables);
        ensure!(
            variables.len() <= MAX_VARIABLES,
            "it is over the limit of {MAX_VARIABLES} variables"
        );
        Ok(Self {
            attributes: root.attributes.clone(),
            netcdf,
            hdf5,
            bytes,
            variables,
        })
    }

    /// The variable that another refers to: in that one's group, or else in a group above it.
    pub fn find(&self, name: &str, from: &NcVariable) -> Option<&NcVariable> {
        let name = name.trim_start_matches('/');
        let ends = from
            .name
            .rmatch_indices('/')
            .map(|(at, _)| at + 1)
            .chain([0]);
        let mut paths = ends.map(|end| format!("{}{name}", &from.name[..end]));
        paths.find_map(|path| self.variables.iter().find(|it| it.name == path))
    }

    /// Refuses a variable that the file is too short to hold, before memory is taken for it.
    pub fn check_size(&self, variable: &NcVariable) -> Result<()> {
        let count = variable.shape().into_iter().fold(1, u64::saturating_mul);
        let most = match self.hdf5 {
            Some(_) => FREE_VALUES.max(self.bytes.saturating_mul(MAX_DEFLATE_RATIO as u64)),
            None => self.bytes,
        };
        ensure!(
            count <= most,
            "{} has {count} values, which is over the limit of {most} for a file of {} bytes; is \
             it cut short?",
            variable.name,
            self.bytes
        );
        Ok(())
    }

    /// The size of the blocks that it is stored in, if it is chunked.
    pub fn chunks(&self, variable: &NcVariable) -> Option<Vec<u32>> {
        let hdf5 = self.hdf5.as_ref()?;
        guarded(|| hdf5.dataset(&variable.name).map(|dataset| dataset.chunks())).ok()?
    }

    /// All its values, unpacked, with NaN for nodata.
    pub fn read_all(&self, variable: &NcVariable) -> Result<Vec<f64>> {
        self.read(
            variable,
            &Vec::from_iter(variable.shape().into_iter().map(|size| (0, size))),
        )
    }

    /// Those from a start to an end along each dimension, in the order in which they are stored.
    pub fn read(&self, variable: &NcVariable, ranges: &[(u64, u64)]) -> Result<Vec<f64>> {
        self.check_size(variable)?;
        let packing = Packing::of(variable)?;
        let slice = |&(start, end): &(u64, u64)| NcSliceInfoElem::Slice {
            start,
            end,
            step: 1,
        };
        let selection = NcSliceInfo {
            selections: ranges.iter().map(slice).collect(),
        };
        let array = guarded(|| match ranges {
            [] => self.netcdf.read_variable_as_f64(&variable.name),
            _ => self
                .netcdf
                .read_variable_slice_as_f64(&variable.name, &selection),
        })?;
        let count: u64 = ranges.iter().map(|(start, end)| end - start).product();
        ensure!(
            array.is_standard_layout() && array.len() as u64 == count,
            DAMAGED
        );
        let (mut values, _) = array.into_raw_vec_and_offset();
        packing.unpack(&mut values);
        Ok(values)
    }
}

/// Turns the library's errors, and any panic of its own, into ours.
fn guarded<T, E: std::fmt::Display>(call: impl FnOnce() -> Result<T, E>) -> Result<T> {
    let result = catch_unwind(AssertUnwindSafe(call)).map_err(|_| anyhow!(DAMAGED))?;
    result.map_err(|error| match error.to_string() {
        text if text.contains("unsupported filter") => {
            anyhow!("its compression is not read ({text}); {REWRITE}")
        }
        text if text.contains("limit") => anyhow!("it is over a limit ({text}); {REWRITE}"),
        text => anyhow!("{DAMAGED}: {text}"),
    })
}

fn is_hec_ras(file: &Hdf5File) -> bool {
    let kind = guarded(|| file.root_group()?.attribute("File Type")?.read_string());
    kind.is_ok_and(|kind| kind.contains("HEC-RAS"))
}

/// The library follows links without end, so groups must be a tree before it sees them.
fn check_groups(file: &Hdf5File) -> Result<()> {
    let (mut waiting, mut seen) = (vec![guarded(|| file.root_group())?], HashSet::new());
    while let Some(group) = waiting.pop() {
        ensure!(
            seen.insert(group.address()),
            "a group is linked from two places, which NetCDF does not allow"
        );
        ensure!(
            seen.len() <= MAX_GROUPS,
            "it is over the limit of {MAX_GROUPS} groups"
        );
        waiting.extend(guarded(|| group.groups())?);
    }
    Ok(())
}

fn gather(group: &NcGroup, prefix: &str, all: &mut Vec<NcVariable>) {
    all.extend(group.variables.iter().map(|variable| NcVariable {
        name: format!("{prefix}{}", variable.name),
        ..variable.clone()
    }));
    for inner in &group.groups {
        gather(inner, &format!("{prefix}{}/", inner.name), all);
    }
}

/// Attributes, whether a variable's or the file's.
pub trait Described {
    fn attributes(&self) -> &[NcAttribute];

    fn get(&self, name: &str) -> Option<&NcAttribute> {
        self.attributes()
            .iter()
            .find(|it| it.name.eq_ignore_ascii_case(name))
    }

    /// Empty if there is no such text. Several, as rioxarray leaves of a file's bands, make a list.
    fn text(&self, name: &str) -> String {
        let text = self.get(name).and_then(|it| match &it.value {
            NcAttrValue::Strings(all) if all.iter().any(|it| *it != all[0]) => Some(all.join(", ")),
            NcAttrValue::Strings(all) => all.first().cloned(),
            other => other.as_string(),
        });
        text.unwrap_or_default()
            .trim_matches(['\0', ' '])
            .to_owned()
    }

    /// Some writers give numbers as text.
    fn numbers(&self, name: &str) -> Vec<f64> {
        let stored = self.get(name).and_then(|it| it.value.as_f64_vec());
        let written = || {
            self.text(name)
                .split_whitespace()
                .map(|word| word.parse().ok())
                .collect()
        };
        stored.or_else(written).unwrap_or_default()
    }
}

impl Described for NcVariable {
    fn attributes(&self) -> &[NcAttribute] {
        &self.attributes
    }
}

impl Described for File {
    fn attributes(&self) -> &[NcAttribute] {
        &self.attributes
    }
}

pub fn is_numeric(variable: &NcVariable) -> bool {
    variable.dtype.is_primitive() && !matches!(variable.dtype, NcType::Char | NcType::String)
}

/// Its name without its group's.
pub fn leaf(variable: &NcVariable) -> &str {
    variable.name.rsplit('/').next().unwrap_or_default()
}
