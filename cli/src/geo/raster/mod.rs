//! Rasters, one file a format.

mod ascii;
mod geotiff;
mod image;
mod ros;
mod text_map;
mod write;

use std::fs::File;
use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use headstart_core::{Cell, Grid};

pub use ascii::starts_as_esri_ascii;
pub use text_map::{Marks, starts_as_text_map};
pub use write::{write_classes, write_values};

use super::crs::Crs;
use super::frame::{Frame, Point};
use super::{Format, named, read_whole, sidecar, text};

/// One band of values, and where it lies.
#[derive(Debug)]
pub struct Raster {
    pub frame: Frame,
    pub crs: Option<Crs>,
    /// NaN where the file has nodata.
    pub values: Grid<f32>,
    /// The value that the file itself declares as nodata.
    pub nodata: Option<f64>,
    pub kind: Kind,
    /// What the user should know of how the file was read.
    pub warning: Option<String>,
}

#[derive(Debug, PartialEq)]
pub enum Kind {
    Values,
    /// A drawing or a robot's map: 1 is floor and 0 is wall.
    FloorPlan,
    /// The same in text, with the letters that it holds.
    TextMap(Marks),
}

impl Raster {
    fn new(frame: Frame, values: Vec<f32>, kind: Kind) -> Self {
        let values = Grid::from_values(frame.rows, frame.cols, values).expect("a value a cell");
        Self {
            frame,
            crs: None,
            values,
            nodata: None,
            kind,
            warning: None,
        }
    }

    /// The first cell whose value passes the test, in words, for an error.
    pub fn find(&self, test: impl Fn(f32) -> bool) -> Option<String> {
        let index = self.values.values().iter().position(|&value| test(value))?;
        let cell = Cell::new(index / self.frame.cols, index % self.frame.cols);
        Some(format!(
            "the cell at {} holds {:?}",
            self.frame.centre(cell),
            self.values[cell]
        ))
    }
}

/// Reads a raster of any format. Values in `nodata` are treated like the file's own nodata.
pub fn read(path: &Path, nodata: &[f64]) -> Result<Raster> {
    // The parsers know no names, so the commands that their errors suggest have a placeholder.
    let with_name =
        |error| anyhow!(format!("{error:#}").replace("THIS_FILE", &text::for_shell(path)));
    named(path, || read_any(path, nodata).map_err(with_name))
}

fn read_any(path: &Path, nodata: &[f64]) -> Result<Raster> {
    let mut raster = match Format::of(path)? {
        Format::GeoTiff => geotiff::read(&geotiff::open(path)?, nodata)?,
        Format::EsriAscii => ascii::read(File::open(path)?, nodata)?,
        Format::Image => image::floor_plan(&read_whole(path)?)?,
        Format::RosMap => return ros::read(path),
        Format::TextMap => return text_map::read(&text::decode(&read_whole(path)?)),
        _ => bail!("a raster is needed here, such as GeoTIFF or ESRI ASCII"),
    };
    if raster.crs.is_none() {
        raster.crs = Crs::beside(path)?;
    }
    let world = ["tfw", "pgw", "wld"]
        .iter()
        .find_map(|extension| sidecar(path, extension));
    if let Some(world) = world.filter(|_| !raster.frame.georeferenced) {
        raster.frame = named(&world, || {
            place(raster.frame, &text::decode(&read_whole(&world)?))
        })?;
    }
    Ok(raster)
}

/// The system that a raster states, without reading its cells.
pub fn stated_crs(path: &Path) -> Result<Option<Crs>> {
    named(path, || match Format::of(path)? {
        Format::GeoTiff => match geotiff::crs(&geotiff::open(path)?)? {
            Some(crs) => Ok(Some(crs)),
            None => Crs::beside(path),
        },
        Format::EsriAscii | Format::Image => Crs::beside(path),
        _ => Ok(None),
    })
}

/// Places an image by its world file, which locates the centre of the first cell.
fn place(frame: Frame, world: &str) -> Result<Frame> {
    let numbers: Result<Vec<f64>, _> = world.split_whitespace().map(str::parse).collect();
    let Ok(&[dx, skew_y, skew_x, dy, x, y]) = numbers.as_deref() else {
        bail!("a world file holds six numbers");
    };
    framed(
        frame.rows,
        frame.cols,
        [x - dx / 2.0, dx, skew_x, y - dy / 2.0, skew_y, dy],
    )
}

/// The frame of a geotransform in GDAL's order.
fn framed(rows: usize, cols: usize, transform: [f64; 6]) -> Result<Frame> {
    let [x, dx, skew_x, y, skew_y, dy] = transform;
    ensure!(
        skew_x.abs() <= 1e-9 * dx.abs() && skew_y.abs() <= 1e-9 * dy.abs(),
        "the grid is rotated; straighten it with: gdalwarp -r near THIS_FILE north_up.tif"
    );
    let sized = |step: f64| (1e-9..1e9).contains(&step.abs());
    ensure!(
        sized(dx) && sized(dy) && x.abs() < 1e12 && y.abs() < 1e12,
        "cells of {dx} by {} that start at {x},{y} are not on any map",
        dy.abs()
    );
    Ok(Frame {
        rows,
        cols,
        origin: Point::new(x, y),
        step: Point::new(dx, dy),
        georeferenced: true,
    })
}

/// The values that mean "no data". They are compared as float32, since a header's decimal
/// text, such as -3.4e38, often equals the cells only once both are rounded.
struct Nodata(Vec<f32>);

impl Nodata {
    fn new(own: Option<f64>, declared: &[f64]) -> Self {
        let mut values: Vec<f32> = own
            .iter()
            .chain(declared)
            .map(|&value| value as f32)
            .collect();
        // The ends of float32's range are often written with too few digits to round back.
        let extreme = values
            .iter()
            .find(|value| (3.402e38..).contains(&value.abs()));
        values.extend(extreme.map(|value| f32::MAX.copysign(*value)));
        Self(values)
    }

    fn or_nan(&self, value: f32) -> f32 {
        if self.0.contains(&value) {
            f32::NAN
        } else {
            value
        }
    }
}
