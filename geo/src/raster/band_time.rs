//! The time that GDAL notes for a band which it has copied from NetCDF.

use std::collections::BTreeMap;

use super::netcdf::is_time_name;
use crate::time::Stamp;

const DIMENSION: &str = "NETCDF_DIM_";

const ATTRIBUTES: [&str; 5] = [
    "units",
    "calendar",
    "standard_name",
    "scale_factor",
    "add_offset",
];

/// How a dimension's definition ends if its values are in single precision.
const FLOAT: &str = ",5}";

/// Entries such as a band's `NETCDF_DIM_time` and its file's `time#units`.
#[derive(Clone, Debug, Default)]
pub struct TimeTags(BTreeMap<String, String>);

impl TimeTags {
    pub fn has_key(key: &str) -> bool {
        let variable = match key.split_once('#') {
            Some((variable, attribute)) => ATTRIBUTES.contains(&attribute).then_some(variable),
            // The list of all the steps is stale once some bands have been picked.
            None => (key.strip_prefix(DIMENSION)).filter(|it| !it.ends_with("_VALUES")),
        };
        variable.is_some_and(|it| is_time_name(it.trim_end_matches("_DEF")))
    }

    pub fn insert(&mut self, key: &str, value: String) {
        self.0.insert(key.to_owned(), value);
    }

    pub fn or(self, mut other: Self) -> Self {
        other.0.extend(self.0);
        other
    }

    /// None unless the band has one time, with a unit. GDAL numbers the steps that have no times.
    pub fn stamp(&self) -> Option<Stamp> {
        let tag = |key: String| self.0.get(&key).map_or("", String::as_str);
        let names = self.0.keys().filter_map(|it| it.strip_prefix(DIMENSION));
        let [name] = Vec::from_iter(names.filter(|it| !it.ends_with("_DEF")))[..] else {
            return None;
        };
        let value: f64 = tag(format!("{DIMENSION}{name}")).parse().ok()?;
        let [units, calendar, meaning, scale, offset] =
            ATTRIBUTES.map(|it| tag(format!("{name}#{it}")));
        // GDAL copies the number as it is stored.
        if !scale.is_empty() || !offset.is_empty() || meaning == "forecast_reference_time" {
            return None;
        }
        let stamp = Stamp::in_units(value, units, calendar)?;
        let error = value.abs() * f64::from(f32::EPSILON) * stamp.unit()?;
        let is_rounded = error > 1.0 && tag(format!("{DIMENSION}{name}_DEF")).ends_with(FLOAT);
        (!is_rounded).then_some(stamp)
    }
}
