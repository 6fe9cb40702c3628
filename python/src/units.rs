//! Units, as the study reads them.

use headstart_geo::units;
use pyo3::prelude::*;

fn sizes(quantity: &str) -> fn(&str) -> Option<f64> {
    match quantity {
        "time" => units::seconds,
        "length" => units::metres,
        _ => units::metres_a_second,
    }
}

/// In seconds, metres, or metres a second.
#[pyfunction]
pub fn unit_size(quantity: &str, unit: &str) -> Option<f64> {
    sizes(quantity)(unit)
}

/// The size of the unit that a name mentions.
#[pyfunction]
pub fn unit_in_name(quantity: &str, name: &str) -> Option<f64> {
    units::in_name(name, sizes(quantity))
}
