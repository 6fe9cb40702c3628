//! An ensemble's files, read and aligned as `--arrival` does.

use std::path::PathBuf;

use headstart_geo::crs::Crs;
use headstart_geo::raster::{Along, Kind, Member, from_transform};
use headstart_geo::{self as geo, Placement, Point, Source, units};
use headstart_plan::Log;
use headstart_plan::hazard::Hazard;
use headstart_plan::read::{doubt_run, reprojection};
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::detach::run_brief;
use crate::inputs::{Raster, blame};
use crate::{Array, to_array};

/// A grid's rows and columns, its transform in GDAL's order, and its system.
type Placed<'py> = ((usize, usize), [f64; 6], Option<Bound<'py, System>>);

fn raised(error: geo::Error) -> PyErr {
    match error.io() {
        Some(_) => PyOSError::new_err(error.to_string()),
        None => PyValueError::new_err(error.to_string()),
    }
}

/// The runs that a path or `FILE:NAME` stands for.
#[pyclass(frozen)]
pub struct RunFile(Vec<Member>);

#[pymethods]
impl RunFile {
    #[new]
    fn new(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        let members = run_brief(py, || Source::File(path).members(Along::Runs))?;
        members.map(Self).map_err(raised)
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    /// The fields of a `Band`.
    fn read<'py>(
        &self,
        py: Python<'py>,
        run: usize,
        nodata: Option<f64>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let layer = &self
            .0
            .get(run)
            .ok_or_else(|| blame("run")("there is none"))?
            .layer;
        let raster = run_brief(py, || layer.raster(nodata.as_slice()))?.map_err(raised)?;
        if raster.kind != Kind::Values {
            return Err(blame(&layer.to_string())(
                "it is a drawing, and holds no times",
            ));
        }
        let log = Log::silent();
        doubt_run(&raster, &log);
        let doubts = Vec::from_iter(log.warnings().iter().map(ToString::to_string));
        let named = raster
            .unit_in_name(layer, units::hinted_seconds)
            .map(|it| it.1);
        let (fields, grid, stored) = (PyDict::new(py), raster.grid, raster.stored);
        let transform = [
            grid.origin.x,
            grid.step.x,
            grid.skew.x,
            grid.origin.y,
            grid.skew.y,
            grid.step.y,
        ];
        fields.set_item("values", to_array(py, raster.values)?)?;
        fields.set_item("transform", grid.georeferenced.then_some(transform))?;
        fields.set_item("system", raster.crs.map(System))?;
        fields.set_item("seconds", raster.unit.as_deref().and_then(units::seconds))?;
        fields.set_item("named_seconds", named)?;
        fields.set_item("unit", raster.unit.unwrap_or_default())?;
        fields.set_item("nodata", raster.nodata)?;
        fields.set_item("description", raster.description)?;
        fields.set_item("warning", raster.warning)?;
        fields.set_item("doubts", doubts)?;
        fields.set_item("ends", stored.ends)?;
        fields.set_item(
            "turns",
            (stored.reversed[0], stored.reversed[1], stored.is_transposed),
        )?;
        fields.set_item("are_axes_guessed", stored.are_axes_guessed)?;
        Ok(fields)
    }
}

/// The file in `FILE:NAME`.
#[pyfunction]
pub fn file_of(path: &str) -> String {
    let layer = Source::from(path);
    layer.path().unwrap_or(layer.name()).display().to_string()
}

/// Refuses arrival times that count from a date long before the hazard.
#[pyfunction]
pub fn check_start(name: &str, arrival: Raster, unit: &str) -> PyResult<()> {
    if geo::time::is_dated(unit) {
        let earliest = arrival
            .to_grid()?
            .into_values()
            .into_iter()
            .fold(f64::INFINITY, f64::min);
        geo::time::check_start(earliest, unit).map_err(blame(name))?;
    }
    Ok(())
}

/// A coordinate system.
#[pyclass(frozen)]
pub struct System(Crs);

#[pymethods]
impl System {
    /// `None` if the text is not understood.
    #[staticmethod]
    fn parse(text: &str) -> Option<Self> {
        Crs::parse(text).ok().map(Self)
    }

    /// A point's longitude and latitude, by which two systems are compared on different machines.
    fn locate(&self, x: f64, y: f64) -> Option<(f64, f64)> {
        let degrees = self.0.project(Point::new(x, y), &Crs::wgs84()).ok()?;
        Some((degrees.x, degrees.y))
    }
}

/// A run's seconds on another grid: the earliest in each cell, the cells that it does not cover,
/// and any warnings.
#[pyfunction]
pub fn aligned<'py>(
    py: Python<'py>,
    name: &str,
    arrival: Raster,
    own: ([f64; 6], Option<Bound<'py, System>>),
    target: Placed,
) -> PyResult<(Array<'py, f64>, Array<'py, bool>, Vec<String>)> {
    let (mut arrival, (transform, from), ((rows, cols), placed, into)) =
        (arrival.to_grid()?, own, target);
    let own = from_transform(arrival.rows(), arrival.cols(), transform).map_err(blame(name))?;
    let target = from_transform(rows, cols, placed).map_err(blame("speed"))?;
    let (log, mut systems) = (Log::silent(), None);
    if let (Some(from), Some(into)) = (from, into) {
        let from = (&from.get().0, own.bounds());
        let into = (&into.get().0, target.bounds().centre());
        systems = reprojection(&Source::from("its file"), from, into, &log).map_err(blame(name))?;
    }
    let own = Placement::new(own, systems);
    let (arrival, unknown) = run_brief(py, || {
        geo::cellwise::par_update(&mut arrival, |_, time| *time = time.min(f64::INFINITY));
        let hazard = Hazard::new(own, arrival).resampled(target, target, &[]);
        let unknown = hazard.unknown().clone();
        (hazard.into_arrival(), unknown)
    })?;
    let warnings = log.warnings().iter().map(ToString::to_string).collect();
    Ok((to_array(py, arrival)?, to_array(py, unknown)?, warnings))
}
