//! The study's rules about a hazard, for arrays.

use headstart_core::Grid;
use headstart_geo::GridSpec;
use headstart_geo::cellwise::par_update;
use headstart_geo::raster::Nodata;
use headstart_plan::hazard::{Caution, Hazard};
use headstart_plan::options::values::TimeUnit;
use headstart_plan::{Error, read, written};
use pyo3::prelude::*;

use crate::detach::run_brief;
use crate::inputs::{Raster, blame};
use crate::{Array, to_array};

/// The functions on arrays take NaN for "never reached", as `--arrival` does nodata.
pub fn from_arrival(mut arrival: Grid<f64>) -> Hazard<f64> {
    par_update(&mut arrival, |_, time| *time = time.min(f64::INFINITY));
    Hazard::new(GridSpec::of_pixels(arrival.rows(), arrival.cols()), arrival)
}

/// The arrival after the horizon and the margin.
#[pyfunction]
pub fn cautious<'py>(
    py: Python<'py>,
    arrival: Option<Raster>,
    shape: (usize, usize),
    horizon: Option<f64>,
    margin: f64,
) -> PyResult<Array<'py, f64>> {
    let arrival = arrival.as_ref().map(Raster::to_grid).transpose()?;
    let applied = run_brief(py, || {
        let absent = || Hazard::absent(GridSpec::of_pixels(shape.0, shape.1));
        let mut hazard = arrival.map_or_else(absent, from_arrival);
        hazard.apply(Caution { horizon, margin });
        hazard.into_arrival()
    })?;
    to_array(py, applied)
}

#[pyfunction]
pub fn unreached<'py>(py: Python<'py>, arrival: Raster) -> PyResult<Array<'py, bool>> {
    let arrival = arrival.to_grid()?;
    to_array(py, run_brief(py, || from_arrival(arrival).unreached())?)
}

#[pyfunction]
pub fn edge(py: Python<'_>, shape: (usize, usize)) -> PyResult<Array<'_, bool>> {
    let grid = GridSpec::of_pixels(shape.0, shape.1);
    to_array(py, run_brief(py, || read::edge(grid, None))?)
}

pub fn time_unit(name: &str) -> Result<TimeUnit, String> {
    TimeUnit::named(name).ok_or_else(|| format!("expected 's', 'min' or 'h', found {name:?}"))
}

#[pyfunction]
pub fn seconds_in(unit: &str) -> PyResult<f64> {
    Ok(time_unit(unit).map_err(blame("time_unit"))?.seconds())
}

/// Whether a run's first and last arrival, in seconds, suggest times of day.
#[pyfunction]
pub fn starts_late(first: f64, last: f64) -> bool {
    read::run_starts_late(first, last)
}

/// The times in `plan`'s own `arrival.tif`, or `None` if the description is another raster's.
#[pyfunction]
pub fn taken_back<'py>(
    py: Python<'py>,
    name: &str,
    arrival: Raster,
    description: &str,
    unit: &str,
) -> PyResult<Option<Array<'py, f64>>> {
    let unit = time_unit(unit).map_err(blame("time_unit"))?;
    let mut times = arrival.to_grid()?;
    let has_gaps = || times.values().iter().any(|time| time.is_nan());
    let is_own = written::check(description, unit, has_gaps).map_err(|error| match error {
        Error::WrittenInSeconds => {
            blame("time_unit")(format!("plan wrote {name} in seconds, so it must be 's'"))
        }
        error => blame(name)(error),
    })?;
    if !is_own {
        return Ok(None);
    }
    for time in times.values_mut() {
        *time = written::taken_back(*time);
    }
    to_array(py, times).map(Some)
}

/// The cells that `--nodata` would blank, given their values after any scale.
#[pyfunction]
pub fn declared_nodata<'py>(
    py: Python<'py>,
    values: Raster,
    nodata: f64,
) -> PyResult<Array<'py, bool>> {
    let mut values = values.to_grid()?.map(|&value| value as f32);
    Nodata::new(&[nodata]).blank(values.values_mut());
    to_array(py, values.map(|value| value.is_nan()))
}
