//! Reads a NetCDF variable by the CF conventions, one step at a time.

mod axes;
mod file;
mod packing;
mod placement;
mod system;

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, bail, ensure};
use netcdf_reader::NcVariable;

use super::georeference::from_transform;
use super::unread::{FROM_MESH, OUTSIDE_MESH};
use super::{Kind, Raster, Stored, or_prj};
use crate::crs::Crs;
use crate::text::{for_shell, words};
use crate::time::Stamp;
use crate::{GridSpec, check_size, part, units};
use axes::Axes;
pub(super) use axes::is_time_name;
use file::{Described, File};
use packing::Packing;
use placement::Placement;
use system::System;

const MAX_STEPS: u64 = 100_000;
const MAX_DIMENSIONS: usize = 32;

/// Steps that are stored together are unpacked together, up to this many values.
const BATCH_VALUES: usize = 1 << 24;
/// Each read goes through the index of all chunks, so small ones are read up to this many at once.
const SMALL_BATCH_VALUES: usize = 1 << 18;

pub struct Variable {
    file: File,
    data: NcVariable,
    placement: Placement,
    /// The dimension of its steps or runs, if it has several.
    along: Option<usize>,
    /// The step that its name picks.
    picked: Option<usize>,
    /// How many steps are best read together: a whole number of the file's blocks.
    depth: usize,
    pub crs: Option<Crs>,
    warning: Option<String>,
    batch: Mutex<(Range<usize>, Arc<Vec<f64>>)>,
}

impl Variable {
    /// `name` is a variable, or `VARIABLE:NUMBER` for one step of it.
    pub fn open(path: &Path, name: Option<&str>, wants_steps: bool) -> Result<Self> {
        let file = File::open(path)?;
        let axes = Axes::of(&file);
        let (data, picked) = choose(&axes, name, wants_steps)?;
        ensure!(
            data.ndim() <= MAX_DIMENSIONS,
            "it is over the limit of {MAX_DIMENSIONS} dimensions"
        );
        ensure!(!data.shape().contains(&0), "{} holds no values", data.name);
        file.check_size(data)?;
        let (placement, crs, warning) = place(&file, &axes, data)?;
        let others = (0..data.ndim()).filter(|dim| !placement.dims.contains(dim));
        let along = match Vec::from_iter(others.filter(|&dim| data.dimensions[dim].size > 1))[..] {
            [] => None,
            [dim] => Some(dim),
            [one, other, ..] => {
                let [one_name, other_name] = [one, other].map(|dim| &data.dimensions[dim].name);
                // To keep only one time would lose the hazard's growth.
                let picked = if is_time(&file, data, other) {
                    one_name
                } else {
                    other_name
                };
                bail!(
                    "{} varies along both {one_name} and {other_name}, and only one such dimension \
                     is read; keep one INDEX, counted from 0, with: ncks -d {},INDEX FILE part.nc",
                    data.name,
                    for_shell(picked.as_ref())
                )
            }
        };
        let doubts = [axes::rival_time, axes::rounded_time].map(|doubt| doubt(&file, data, along?));
        let warning = (warning.into_iter().chain(doubts.into_iter().flatten()))
            .reduce(|one, other| format!("{one}; and {other}"));
        let steps = along.map_or(1, |dim| data.dimensions[dim].size);
        ensure!(
            steps <= MAX_STEPS,
            "{steps} steps are over the limit of {MAX_STEPS}"
        );
        ensure!(
            picked.is_none_or(|step| (1..=steps).contains(&(step as u64))),
            "the steps of {} are numbered from 1 to {steps}",
            data.name
        );
        let depth = along.map_or(1, |dim| match file.chunks(data) {
            Some(chunks) => {
                let own = chunks.get(dim).map_or(1, |&size| size.max(1) as usize);
                let [rows, cols] = placement.dims.map(|it| data.dimensions[it].size as usize);
                own * (SMALL_BATCH_VALUES / (rows * cols) / own).max(1)
            }
            None if placement.dims.iter().all(|&other| dim < other) => 1,
            None => steps as usize,
        });
        Ok(Self {
            data: data.clone(),
            placement,
            along,
            picked: picked.map(|step| step - 1),
            depth,
            crs: or_prj(crs, path)?,
            warning,
            batch: Mutex::default(),
            file,
        })
    }

    pub fn name(&self) -> &str {
        &self.data.name
    }

    fn size(&self, dim: usize) -> usize {
        self.data.dimensions[dim].size as usize
    }

    pub fn steps(&self) -> usize {
        self.along.map_or(1, |dim| self.size(dim))
    }

    /// The step that is meant where one raster is needed.
    pub fn only_step(&self) -> Result<usize> {
        match (self.picked, self.along) {
            (None, Some(dim)) => bail!(
                "{} has {} steps along {}, where one raster is needed; pick one as FILE:{0}:NUMBER",
                self.name(),
                self.steps(),
                self.data.dimensions[dim].name
            ),
            (picked, _) => Ok(picked.unwrap_or(0)),
        }
    }

    pub fn changes_with_time(&self) -> bool {
        self.along
            .is_some_and(|dim| is_time(&self.file, &self.data, dim))
    }

    /// The names of the variable that times its steps.
    pub fn time_name(&self) -> String {
        let times = axes::times(&self.file, &self.data, self.along);
        let names = |time: &&NcVariable| format!("{} {}", time.name, time.text("long_name"));
        times
            .first()
            .map(names)
            .unwrap_or_default()
            .trim()
            .to_owned()
    }

    /// The time of each step, or nothing if the file gives none.
    pub fn stamps(&self) -> Result<Vec<Option<Stamp>>> {
        let Some(&time) = axes::times(&self.file, &self.data, self.along).first() else {
            return Ok(Vec::new());
        };
        let stated = units::KEYS.iter().map(|key| time.text(key));
        // As in `time in seconds`, but not in `time of day` or `days since the start`.
        let described = match &words(&time.text("long_name"))[..] {
            [.., before, unit] if ["in", "time"].contains(&&**before) => Some(unit.clone()),
            _ => None,
        };
        let described = described.filter(|unit| units::seconds(unit).is_some());
        let units = stated.chain(described).find(|unit| !unit.is_empty());
        let (units, calendar) = (units.unwrap_or_default(), time.text("calendar"));
        let stamp = |value| Stamp::in_units(value, &units, &calendar);
        Ok(self.file.read_all(time)?.into_iter().map(stamp).collect())
    }

    pub fn read(&self, step: usize) -> Result<Raster> {
        let Placement {
            dims,
            reversed,
            transform,
            is_guessed,
        } = self.placement;
        let [rows, cols] = dims.map(|dim| self.size(dim));
        let grid = match transform {
            Some(transform) => from_transform(rows, cols, transform)?,
            None => GridSpec::of_pixels(rows, cols),
        };
        let (steps, stored) = self.batch_with(step, rows * cols)?;
        let count = |dim| {
            if Some(dim) == self.along {
                steps.len()
            } else {
                self.size(dim)
            }
        };
        let stride = |dim: usize| (dim + 1..self.data.ndim()).map(count).product::<usize>();
        let first = self
            .along
            .map_or(0, |dim| (step - steps.start) * stride(dim));
        let [down, across] = dims.map(stride);
        let mut values = Vec::with_capacity(rows * cols);
        for row in 0..rows {
            let start = first + down * if reversed[0] { rows - 1 - row } else { row };
            let line = stored[start..].iter().step_by(across).take(cols);
            values.extend(line.map(|&value| value as f32));
            if reversed[1] {
                values[row * cols..].reverse();
            }
        }
        let markers = ["_FillValue", "missing_value"].map(|name| self.data.numbers(name));
        let holders = [&self.data as &dyn Described, &self.file];
        let tags = ["TIFFTAG_IMAGEDESCRIPTION", "GDAL_TIFFTAG_IMAGEDESCRIPTION"];
        Ok(Raster {
            crs: self.crs.clone(),
            // Of several, the one nearest to 0 is the likeliest to hide real values.
            nodata: (markers.concat().into_iter()).min_by(|a, b| a.abs().total_cmp(&b.abs())),
            unit: self.stated(&units::KEYS),
            name: format!(
                "{} {}",
                self.data.name,
                self.stated(&["long_name"]).unwrap_or_default()
            ),
            description: holders
                .iter()
                .flat_map(|it| tags.map(|tag| it.text(tag)))
                .collect(),
            warning: self
                .warning
                .clone()
                .filter(|_| step == self.picked.unwrap_or(0)),
            is_depth: self.is_depth(),
            stored: Stored {
                ends: Packing::of(&self.data)?.ends(&self.data.dtype),
                reversed,
                is_transposed: dims[0] > dims[1],
                are_axes_guessed: is_guessed,
                has_valid_max: ["valid_max", "valid_range"]
                    .iter()
                    .any(|it| self.data.get(it).is_some()),
                cell_methods: self.stated(&["cell_methods"]).unwrap_or_default(),
                ..Stored::default()
            },
            ..Raster::new(grid, values, Kind::Values)
        })
    }

    /// The first of these attributes that it has, or else that the file has, as after GDAL moves
    /// a whole GeoTIFF's own there.
    fn stated(&self, keys: &[&str]) -> Option<String> {
        let own = keys.iter().map(|key| self.data.text(key));
        let moved = keys
            .iter()
            .map(|key| self.file.text(&format!("GDAL_{key}")));
        let shared = keys.iter().map(|key| self.file.text(key));
        own.chain(moved).chain(shared).find(|it| !it.is_empty())
    }

    fn is_depth(&self) -> bool {
        let stated = self
            .stated(&["positive"])
            .or_else(|| self.stated(&["standard_name"]));
        stated.is_some_and(|it| super::bands::is_downwards(&it))
    }

    /// The values of some steps, of which this is one.
    fn batch_with(&self, step: usize, cells: usize) -> Result<(Range<usize>, Arc<Vec<f64>>)> {
        let size = self.depth.min(BATCH_VALUES / cells).max(1);
        let block = step - step % self.depth;
        let start = step - (step - block) % size;
        let steps = start..(start + size).min(block + self.depth).min(self.steps());
        let read = || {
            let range = |dim| match self.along {
                Some(along) if along == dim => (steps.start as u64, steps.end as u64),
                _ => (0, self.size(dim) as u64),
            };
            let ranges = Vec::from_iter((0..self.data.ndim()).map(range));
            anyhow::Ok((
                steps.clone(),
                Arc::new(self.file.read(&self.data, &ranges)?),
            ))
        };
        if steps.len() == 1 {
            return read();
        }
        let mut batch = self.batch.lock().unwrap_or_else(PoisonError::into_inner);
        if batch.0 != steps {
            // Any other is freed first.
            *batch = Default::default();
            *batch = read()?;
        }
        // Steps are read in order, and a series may have many files.
        Ok(match step + 1 == steps.end {
            true => std::mem::take(&mut *batch),
            false => batch.clone(),
        })
    }
}

fn is_time(file: &File, data: &NcVariable, dim: usize) -> bool {
    axes::is_time_name(&data.dimensions[dim].name) || !axes::times(file, data, Some(dim)).is_empty()
}

/// The variable, and the number of any step that is named after it.
fn choose<'a>(
    axes: &Axes<'a>,
    name: Option<&str>,
    wants_steps: bool,
) -> Result<(&'a NcVariable, Option<usize>)> {
    let mut rasters = axes.rasters();
    if axes.has_mesh() {
        rasters.retain(|it| !axes.pairs(it).is_empty());
        ensure!(
            !rasters.is_empty(),
            "this is an unstructured mesh or a list of points, and {FROM_MESH}. {OUTSIDE_MESH}"
        );
    }
    if name.is_none() && wants_steps && rasters.iter().any(|it| it.ndim() > 2) {
        rasters.retain(|it| it.ndim() > 2);
    }
    let names = Vec::from_iter(rasters.iter().map(|it| it.name.as_str()));
    let name = name.map(|name| name.trim_start_matches('/'));
    let stepped = name.filter(|name| !names.contains(name)).and_then(|name| {
        let (name, step) = name.rsplit_once(':')?;
        Some((Some(name), Some(step.parse().ok()?)))
    });
    let (name, step) = stepped.unwrap_or((name, None));
    Ok((rasters[part::choose("variable", &names, name)?], step))
}

/// Where its cells lie and in which system, with any doubt about that.
fn place(
    file: &File,
    axes: &Axes,
    data: &NcVariable,
) -> Result<(Placement, Option<Crs>, Option<String>)> {
    let has_cells = |dims: [usize; 2]| {
        let [rows, cols] =
            dims.map(|dim| usize::try_from(data.dimensions[dim].size).unwrap_or(usize::MAX));
        check_size(rows, cols)
    };
    let attempt = |coordinates: axes::Coordinates| {
        has_cells(coordinates.dims)?;
        let system = System::of(file, data, coordinates)?;
        let placement = Placement::of(file, data, coordinates, system.scale, system.cell)?;
        let shifted = || {
            [coordinates.x, coordinates.y]
                .into_iter()
                .find_map(|it| placement::off_centre(file, it))
        };
        anyhow::Ok((placement, system.crs, system.warning.or_else(shifted)))
    };
    if let [first, others @ ..] = &axes.pairs(data)[..] {
        let instead = |&other: &axes::Coordinates| {
            let (placement, crs, warning) = attempt(other).ok()?;
            let doubt = ["", "1"].contains(&&*other.x.text("units")).then(|| {
                format!(
                    "{} and {} make no regular grid, so it is placed by {} and {}, which may only count its cells; if so, every distance is wrong",
                    first.x.name, first.y.name, other.x.name, other.y.name
                )
            });
            Some((placement, crs, doubt.or(warning)))
        };
        return attempt(*first).or_else(|error| others.iter().find_map(instead).ok_or(error));
    }
    let spatial = (0..data.ndim()).filter(|&dim| !axes::is_time_name(&data.dimensions[dim].name));
    let dims = *Vec::from_iter(spatial)
        .last_chunk()
        .with_context(|| format!("{} has no x and y", data.name))?;
    let [one, other] = dims.map(|dim| &data.dimensions[dim].name);
    if let Some(coordinates) = axes.by_order(data, dims) {
        let (placement, crs, _) = attempt(coordinates)?;
        let (x, y) = (&coordinates.x.name, &coordinates.y.name);
        let doubt = format!(
            "its coordinates do not say which is which, so {x} is taken for x and {y} for y"
        );
        return Ok((placement, crs, Some(doubt)));
    }
    has_cells(dims)?;
    // GDAL writes the bottom row first, and signs its files.
    let is_bottom_up = !file.text("GDAL").is_empty();
    let top = if is_bottom_up { "last" } else { "first" };
    let doubt = format!(
        "it has no coordinates, so {other} is taken for its columns, and {one} for its rows with the {top} at the top"
    );
    Ok((Placement::unplaced(dims, is_bottom_up), None, Some(doubt)))
}
