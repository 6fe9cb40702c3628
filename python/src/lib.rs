//! The native half of the Python package. The Python half checks and converts every argument, and
//! documents it; this half lends the arrays to the engine and to the study.

mod detach;
mod ensemble;
mod files;
mod hazard;
mod inputs;
mod plan;
mod step;
mod terrain;
mod units;

use headstart_core::{Cell, Grid};
use numpy::{Element, IntoPyArray, PyArray2, PyArrayMethods};
use pyo3::prelude::*;

type Array<'py, T> = Bound<'py, PyArray2<T>>;

/// Hands a grid's storage to NumPy.
fn to_array<T: Element>(py: Python<'_>, grid: Grid<T>) -> PyResult<Array<'_, T>> {
    let shape = [grid.rows(), grid.cols()];
    grid.into_values().into_pyarray(py).reshape(shape)
}

/// One row for each cell.
fn cells_to_array<'py>(py: Python<'py>, cells: &[Cell]) -> PyResult<Array<'py, i64>> {
    let pairs = cells
        .iter()
        .flat_map(|cell| [cell.row as i64, cell.col as i64]);
    Vec::from_iter(pairs)
        .into_pyarray(py)
        .reshape([cells.len(), 2])
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::ensemble::{escape_share, escapes, merge_escapes, merge_runs};
    #[pymodule_export]
    use crate::files::{RunFile, System, aligned, check_start, file_of};
    #[pymodule_export]
    use crate::hazard::{
        cautious, declared_nodata, edge, seconds_in, starts_late, taken_back, unreached,
    };
    #[pymodule_export]
    use crate::plan::{Layer, Study, study};
    #[pymodule_export]
    use crate::step::{escape, parse_map};
    #[pymodule_export]
    use crate::terrain::{deadline, min_speed, routes, spread, travel_time};
    #[pymodule_export]
    use crate::units::{unit_in_name, unit_size};

    #[pymodule_export]
    const TIE: f64 = headstart_core::terrain::TIE;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
