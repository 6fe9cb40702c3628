//! The coordinate system that a table names in its header or its cells, which is not applied.

use std::collections::HashSet;

use headstart_geo::Bounds;
use headstart_geo::crs::Crs;
use headstart_geo::vector::{Features, column_key, is_blank};

/// Those that are tens of metres or more from WGS 84, as they are written in columns' names.
#[rustfmt::skip]
const OLD_DATUMS: [&str; 13] = [
    "nad27", "nad1927", "ed50", "osgb", "agd66", "agd84", "sad69", "nzgd49", "dhdn", "tokyo", "pulkovo", "gcj", "bd09",
];
/// These are within 2 m of WGS 84.
const NEW_DATUMS: [&str; 6] = ["wgs", "nad83", "nad1983", "etrs", "gda", "sirgas"];
/// The columns whose numbers are codes, if that is their whole name.
const OF_CODES: [&str; 6] = ["epsg", "epsgcode", "crs", "srs", "srid", "wkid"];
const OF_NAMES: [&str; 5] = [
    "datum",
    "projection",
    "coordsys",
    "coordinatesys",
    "spatialref",
];

/// A column that may name another system than the `used` one. `area` is that of the rows.
pub fn other<'a>(table: &'a Features, used: &Crs, area: Bounds) -> Option<&'a String> {
    let own = column_key(&used.name);
    let is_other_code = |code: &str| Crs::parse(code).is_ok_and(|it| !it.agrees_with(used, area));
    let has_other_code = |key: &str| {
        let code = key
            .split_once("epsg")?
            .1
            .split(|it: char| !it.is_ascii_digit())
            .next()?;
        (!code.is_empty()).then(|| is_other_code(code))
    };
    let name = &table.columns[table.x_column?];
    let key = column_key(name);
    if has_other_code(&key) == Some(true)
        || OLD_DATUMS
            .iter()
            .any(|it| key.contains(it) && !own.contains(it))
    {
        return Some(name);
    }
    let has = |text: &str, datums: &[&str]| datums.iter().any(|it| text.contains(it));
    // Words that are not understood are doubted too. In German, a `Datum` is a date.
    let is_other = |cell: &str, has_codes: bool| {
        let key = column_key(cell);
        if key.starts_with(|it: char| it.is_ascii_digit()) {
            return has_codes && is_other_code(cell.trim_end_matches(".0"));
        }
        let is_alike = own.contains(&key) || has(&key, &NEW_DATUMS) && !has(&own, &OLD_DATUMS);
        has_other_code(&key).unwrap_or(!is_alike)
    };
    let names_one = |&(at, name): &(usize, &String)| {
        let key = column_key(name);
        let is_named = has(&key, &OF_NAMES)
            || OF_CODES
                .iter()
                .any(|it| key.starts_with(it) || key.ends_with(it));
        let (mut seen, has_codes) = (HashSet::new(), OF_CODES.contains(&&*key));
        let mut cells = table.features.iter().map(|row| &*row.attributes[at]);
        is_named && cells.any(|it| !is_blank(it) && seen.insert(it) && is_other(it, has_codes))
    };
    Some(table.columns.iter().enumerate().find(names_one)?.1)
}
