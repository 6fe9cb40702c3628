//! Layers that Python holds, as the study's sources.

use std::sync::Arc;

use headstart_geo::crs::Crs;
use headstart_geo::raster::{Coding, Kind, Raster, from_transform};
use headstart_geo::vector::{Feature, Features, Shape, System};
use headstart_geo::{GridSpec, Loader, Point, Source, check_size};
use numpy::{PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::inputs::{blame, values};

#[pyclass(frozen)]
pub struct Layer {
    content: Content,
    /// Its time coordinate, with the unit if that is stated.
    pub time: Option<(f64, Option<String>)>,
}

enum Content {
    Raster(Loader),
    Features(Arc<Features>),
}

/// The Python half's `Header`: all that a file would say of its cells.
#[derive(FromPyObject)]
struct Header {
    shape: (usize, usize),
    /// In GDAL's order.
    transform: Option<[f64; 6]>,
    crs: Option<String>,
    nodata: Option<f64>,
    scale: f64,
    offset: f64,
    name: String,
    description: String,
    unit: Option<String>,
    is_depth: bool,
    cell_methods: String,
    packing: f32,
}

#[pymethods]
impl Layer {
    /// `load` gives the stored numbers as float32, with NaN for nodata, whenever they are needed.
    #[staticmethod]
    fn raster(
        name: &str,
        header: Header,
        load: Py<PyAny>,
        time: Option<(f64, Option<String>)>,
    ) -> PyResult<Self> {
        let (rows, cols) = header.shape;
        check_size(rows, cols).map_err(blame(name))?;
        let grid = header.transform.map(|it| from_transform(rows, cols, it));
        let grid = grid.transpose().map_err(blame(name))?;
        let grid = grid.unwrap_or(GridSpec::of_pixels(rows, cols));
        let crs = system(name, header.crs.as_deref())?;
        let coding = Coding {
            nodata: None,
            scale: Some(header.scale),
            offset: Some(header.offset),
        };
        let decoder = coding.decoder().map_err(blame(name))?;
        let loader = move || {
            let mut cells = Python::attach(|py| {
                let array: PyReadonlyArray2<f32> = load.bind(py).call0()?.extract()?;
                values(&array).map(<[f32]>::to_vec)
            })?;
            decoder.decode(&mut cells);
            let mut raster = Raster::new(grid, cells, Kind::Values);
            raster.crs.clone_from(&crs);
            raster.nodata = header.nodata;
            raster.name.clone_from(&header.name);
            raster.description.clone_from(&header.description);
            raster.unit.clone_from(&header.unit);
            raster.is_depth = header.is_depth;
            raster.stored.packing = header.packing;
            raster.stored.cell_methods.clone_from(&header.cell_methods);
            Ok(raster)
        };
        let content = Content::Raster(Arc::new(loader));
        Ok(Self { content, time })
    }

    /// Rows that have their coordinates among their columns. They are numbered as a CSV file's
    /// lines are, after its header.
    #[staticmethod]
    fn table(columns: Vec<String>, rows: Vec<Vec<String>>) -> Self {
        let mut table = Features::new(columns, numbered(rows, 2), System::Unstated);
        table.is_table = true;
        table.into()
    }

    /// Each of `shapes` is its row, its dimension, and how many `points` each of its paths takes.
    #[staticmethod]
    fn features(
        name: &str,
        columns: Vec<String>,
        rows: Vec<Vec<String>>,
        shapes: Vec<(usize, u8, Vec<usize>)>,
        points: PyReadonlyArray2<f64>,
        crs: Option<&str>,
    ) -> PyResult<Self> {
        let mut features = numbered(rows, 1);
        let points = values(&points)?.chunks(points.shape()[1]);
        let mut points = points.map(|at| Point::new(at[0], at[1]));
        for (row, dimension, sizes) in shapes {
            let path = |&size| Vec::from_iter(points.by_ref().take(size));
            let paths = Vec::from_iter(sizes.iter().map(path));
            features[row].shapes.push(match dimension {
                0 => Shape::Point(paths[0][0]),
                1 => Shape::Line(paths.concat()),
                _ => Shape::Polygon(paths),
            });
        }
        let system = system(name, crs)?.map_or(System::Unstated, |it| System::Stated(it.into()));
        Ok(Features::new(columns, features, system).into())
    }
}

impl Layer {
    pub fn source(&self, name: String) -> Source {
        match &self.content {
            Content::Raster(load) => Source::Raster(name, Arc::clone(load)),
            Content::Features(features) => Source::Features(name, Arc::clone(features)),
        }
    }
}

impl From<Features> for Layer {
    fn from(features: Features) -> Self {
        let (content, time) = (Content::Features(Arc::new(features)), None);
        Self { content, time }
    }
}

fn system(name: &str, wkt: Option<&str>) -> PyResult<Option<Crs>> {
    let crs = wkt.map(Crs::parse).transpose();
    crs.map_err(|error| blame(name)(format!("{error:#}")))
}

fn numbered(rows: Vec<Vec<String>>, first: usize) -> Vec<Feature> {
    let feature = |(number, attributes)| Feature {
        shapes: Vec::new(),
        attributes,
        number,
    };
    (first..).zip(rows).map(feature).collect()
}
