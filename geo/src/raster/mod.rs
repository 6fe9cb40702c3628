//! Rasters, one file a format.

mod ascii;
mod band_time;
mod bands;
mod blocks;
mod coding;
mod georeference;
mod geotiff;
mod image;
mod netcdf;
mod ros;
pub(crate) mod series;
mod sidecar;
mod statistics;
mod text_map;
pub(crate) mod unread;
mod write;
mod xml;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use headstart_core::{Cell, Grid};

pub use coding::{Coding, Nodata};
pub use georeference::from_transform;
pub use series::{Along, Member};
pub use text_map::Marks;
pub use write::{write_classes, write_values};

use super::crs::Crs;
use super::files::{self, named, read_whole};
use super::format::Format;
use super::text;
use crate::{GridSpec, Placement, Point, Source, part, units};
use geotiff::Tiff;
use netcdf::Variable;
use sidecar::Sidecar;

/// Deflate cannot shrink anything by more than this.
const MAX_DEFLATE_RATIO: usize = 1032;

/// The share by which lossy compression may have changed a value.
const ROUNDING: f32 = 0.01;

const BY_CONTROL_POINTS: &str = "it is placed by control points, which are not read; export it on a \
    regular grid from the program that made it. Do not warp a hazard, since the corners that this adds \
    would read as never reached";

/// One band of values, and where it lies.
#[derive(Debug)]
pub struct Raster {
    pub grid: GridSpec,
    pub crs: Option<Crs>,
    /// Its system and the map's, once it is known to be used on a map in another.
    pub reprojection: Option<Arc<[Crs; 2]>>,
    /// NaN where the file has nodata.
    pub values: Grid<f32>,
    /// The value that the file itself declares as nodata.
    pub nodata: Option<f64>,
    /// A value that was to be nodata but is in no cell, with one that is so near that it may once have been.
    pub missed_nodata: Option<(f64, f32)>,
    /// The names of its band or variable.
    pub name: String,
    /// The unit that the file states for its values.
    pub unit: Option<String>,
    /// Whether the file says that its values count downwards.
    pub is_depth: bool,
    /// What the file or its sidecar says that it is.
    pub description: String,
    pub kind: Kind,
    /// What the user should know of how the file was read.
    pub warning: Option<String>,
    pub stored: Stored,
}

/// How a file holds a raster, for callers who have arrays that were read from it another way.
#[derive(Debug, Default)]
pub struct Stored {
    /// If it holds integers, the least and the greatest of their type, each with its value.
    pub ends: Vec<(f64, f32)>,
    /// Whether its rows, and its columns, were reversed to put north up.
    pub reversed: [bool; 2],
    pub is_transposed: bool,
    /// Whether only names or their order tell its x from its y.
    pub are_axes_guessed: bool,
    /// Whether it is an image with transparent pixels.
    pub has_transparency: bool,
    /// Whether it is an image with dark pixels that are not black, as pure red ones are.
    pub has_dim_pixels: bool,
    /// Whether it is one band of a picture in red, green and blue.
    pub is_colour: bool,
    /// Whether values over some limit were taken for nodata.
    pub has_valid_max: bool,
    /// CF's account of how its values were made, such as `time: mean`.
    pub cell_methods: String,
    /// The step between the values that it could hold, if it was unpacked before it was given.
    pub packing: f32,
}

impl Stored {
    /// The step between the values that it could hold, or 0 if they are not integers.
    pub fn step(&self) -> f32 {
        match self.ends[..] {
            [(least, low), (most, high)] => (high - low).abs() / (most - least) as f32,
            _ => self.packing,
        }
    }
}

/// The least and the greatest integer of a type.
fn integer_ends(bits: usize, is_signed: bool) -> [f64; 2] {
    let count = (bits as f64).exp2();
    let least = if is_signed { -count / 2.0 } else { 0.0 };
    [least, least + count - 1.0]
}

#[derive(Debug, PartialEq)]
pub enum Kind {
    Values,
    /// A drawing or a robot's map: 1 is floor, 0 is wall, and NaN is unexplored.
    FloorPlan,
    /// The same in text, with the letters that it holds.
    TextMap(Marks),
}

/// A cell's centre and its value, for a message.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub at: Point,
    pub value: f32,
}

impl fmt::Display for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the cell at {} holds {:?}", self.at, self.value)
    }
}

impl Raster {
    /// # Panics
    ///
    /// Unless there is a value for each cell.
    pub fn new(grid: GridSpec, values: Vec<f32>, kind: Kind) -> Self {
        let values = Grid::from_values(grid.rows, grid.cols, values).expect("a value a cell");
        Self {
            grid,
            crs: None,
            reprojection: None,
            values,
            nodata: None,
            missed_nodata: None,
            is_depth: false,
            name: String::new(),
            unit: None,
            description: String::new(),
            kind,
            warning: None,
            stored: Stored::default(),
        }
    }

    /// Where its cells lie on the map. Its `grid` says so only if they are upright there.
    pub fn placement(&self) -> Placement {
        Placement::new(self.grid, self.reprojection.clone())
    }

    /// The first of its band's and its file's names that mentions a unit, and the size of that.
    pub fn unit_in_name(
        &self,
        layer: &Source,
        size: impl Fn(&str) -> Option<f64> + Copy,
    ) -> Option<(String, f64)> {
        let file = layer
            .name()
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        let mut names = [&*self.name, &*file].into_iter();
        names.find_map(|name| Some((name.trim().to_owned(), units::in_name(name, size)?)))
    }

    /// With these values turned into nodata.
    pub(crate) fn without(mut self, nodata: &[f64]) -> Self {
        if self.kind == Kind::Values && !nodata.is_empty() {
            self.missed_nodata = (nodata.iter())
                .filter_map(|&value| Some((value, self.near_miss(value as f32)?)))
                .find(|&(_, found)| !nodata.iter().any(|&other| other as f32 == found));
            Nodata::new(nodata).blank(self.values.values_mut());
        }
        self
    }

    /// What packing or rounding may have made of a value that no cell has.
    fn near_miss(&self, value: f32) -> Option<f32> {
        if self.nodata.is_some_and(|own| own as f32 == value)
            || self.find(|it| it == value).is_some()
        {
            return None;
        }
        let reach = (ROUNDING * value.abs()).max(0.51 * self.stored.step());
        let miss = |it: &f32| (it - value).abs();
        let near = self
            .values
            .values()
            .iter()
            .copied()
            .filter(|it| miss(it) <= reach);
        near.min_by(|a, b| miss(a).total_cmp(&miss(b)))
    }

    /// The first cell whose value passes the test.
    pub fn find(&self, test: impl Fn(f32) -> bool) -> Option<Sample> {
        // Whole rows are tested many cells at a time.
        let has_one = |row: &[f32]| row.iter().fold(false, |any, &value| any | test(value));
        let mut rows = self.values.values().chunks(self.grid.cols).enumerate();
        let (row, values) = rows.find(|(_, values)| has_one(values))?;
        let cell = Cell::new(row, values.iter().position(|&value| test(value))?);
        Some(Sample {
            at: self.grid.centre(cell),
            value: self.values[cell],
        })
    }
}

/// Reads a raster of any format.
pub(crate) fn read(path: &Path, name: Option<&str>) -> Result<Raster> {
    let format = Format::of(path)?;
    let sidecar = || Sidecar::of(path, format);
    if format == Format::GeoTiff {
        let tiff = Tiff::open(path)?;
        return tiff.read(tiff.choose(name)?);
    }
    if format == Format::NetCdf {
        let variable = Variable::open(path, name, false)?;
        return variable.read(variable.only_step()?);
    }
    if !format.is_vector() {
        part::none(name)?;
    }
    let raster = match format {
        Format::EsriAscii => {
            let sidecar = sidecar()?;
            let notes = sidecar.band(0).or(sidecar.shared);
            Raster {
                description: sidecar.description,
                name: notes.names(),
                unit: notes.unit,
                is_depth: notes.is_depth == Some(true),
                ..ascii::read(files::open(path)?, notes.coding)?
            }
        }
        Format::Image => {
            let mut raster = image::floor_plan(&read_whole(path)?)?;
            let sidecar = sidecar()?;
            // For an image, unlike a TIFF, GDAL asks the world file first.
            raster.grid = georeference::by_world_file(path, raster.grid)?;
            if !raster.grid.georeferenced {
                raster.grid = sidecar.place(raster.grid)?;
            }
            Raster {
                crs: sidecar.crs,
                ..raster
            }
        }
        Format::RosMap => return ros::read(path),
        Format::TextMap => return text_map::read(&text::decode(&read_whole(path)?)),
        _ => bail!("a raster is needed here, such as GeoTIFF, NetCDF or ESRI ASCII"),
    };
    with_neighbours(raster, path, 0)
}

/// Adds what the files beside it say of this band: a `.prj`, a world file and a mask.
fn with_neighbours(mut raster: Raster, path: &Path, band: usize) -> Result<Raster> {
    raster.crs = or_prj(raster.crs, path)?;
    if !raster.grid.georeferenced {
        raster.grid = georeference::by_world_file(path, raster.grid)?;
    }
    if !raster.grid.georeferenced {
        let has_points = Sidecar::of(path, Format::GeoTiff)?.has_control_points;
        ensure!(
            !has_points && files::sibling(path, "tab").is_none(),
            BY_CONTROL_POINTS
        );
    }
    if let Some(mask) = files::appendix(path, "msk") {
        named(&mask, || geotiff::apply_mask_file(&mask, band, &mut raster))?;
    }
    Ok(raster)
}

/// The system that a raster states, without reading its cells.
pub(crate) fn stated_crs(path: &Path, name: Option<&str>) -> Result<Option<Crs>> {
    let format = Format::of(path)?;
    let own = match format {
        Format::GeoTiff => {
            let tiff = Tiff::open(path)?;
            tiff.crs(tiff.choose(name)?)?
        }
        Format::NetCdf => Variable::open(path, name, false)?.crs,
        Format::EsriAscii | Format::Image => Sidecar::of(path, format)?.crs,
        _ => return Ok(None),
    };
    or_prj(own, path)
}

fn or_prj(own: Option<Crs>, path: &Path) -> Result<Option<Crs>> {
    own.map_or_else(|| Crs::beside(path), |own| Ok(Some(own)))
}
