//! The coordinate system that a table names in its header or its cells, which is not applied.

use std::collections::HashSet;

use headstart_geo::Bounds;
use headstart_geo::crs::Crs;
use headstart_geo::vector::{Features, column_key, coordinate_pairs, is_blank};

/// Those that are tens of metres or more from WGS 84, as they are written in columns' names.
#[rustfmt::skip]
const OLD_DATUMS: [&str; 12] = [
    "nad27", "ed50", "osgb", "agd66", "agd84", "sad69", "nzgd49", "dhdn", "tokyo", "pulkovo", "gcj", "bd09",
];
/// These are within 2 m of WGS 84.
const NEW_DATUMS: [&str; 5] = ["wgs", "nad83", "etrs", "gda", "sirgas"];
const SYSTEM_COLUMNS: [&str; 5] = ["datum", "epsg", "crs", "srs", "srid"];

/// A column that names another system than the `used` one. `area` is that of the rows.
pub fn other<'a>(table: &'a Features, used: &Crs, area: Bounds) -> Option<&'a String> {
    let own = column_key(&used.name);
    let is_old = |text: &str| {
        let key = column_key(text);
        (OLD_DATUMS.iter()).any(|it| key.contains(it) && !own.contains(it))
    };
    let pairs = coordinate_pairs(&table.columns);
    let mut names = pairs.iter().map(|pair| &table.columns[pair.x]);
    if names.clone().all(|it| is_old(it)) && !pairs.is_empty() {
        return names.next();
    }
    let is_other = |cell: &str| match Crs::parse(cell.trim_end_matches(".0")) {
        Ok(named) => !named.agrees_with(used, area),
        Err(_) => {
            let is_new = NEW_DATUMS.iter().any(|it| column_key(cell).starts_with(it));
            is_old(cell) || is_new && OLD_DATUMS.iter().any(|it| own.contains(it))
        }
    };
    let names_one = |&(at, name): &(usize, &String)| {
        let key = column_key(name);
        let cells = table.features.iter().map(|row| &*row.attributes[at]);
        let mut seen = HashSet::new();
        (SYSTEM_COLUMNS.iter()).any(|it| key.starts_with(it) || key.ends_with(it))
            && (cells.filter(|it| !is_blank(it) && seen.insert(*it))).any(is_other)
    };
    Some(table.columns.iter().enumerate().find(names_one)?.1)
}
