//! Formats of features that are not read, known so that an error can name them.

use anyhow::{Result, bail};

use super::Features;

const CONVERT: &str = "convert it to GeoPackage, with QGIS or with: ogr2ogr new.gpkg FILE";
const FROM_GDB: &str = "unzip it, and convert it with: ogr2ogr new.gpkg FOLDER.gdb";
const SAVE: &str = "save it as .xlsx or CSV";
const FROM_WKT: &str = "as a column named WKT in a CSV file, it converts with: ogr2ogr -a_srs SYSTEM new.gpkg FILE.csv";

fn refuse(name: &str, remedy: &str) -> Result<()> {
    bail!("this is {name}, which is not read; {remedy}")
}

/// By a file's first bytes.
pub fn refuse_binary(head: &[u8]) -> Result<()> {
    match head {
        [b'f', b'g', b'b', 0..=8, ..] => refuse("FlatGeobuf", CONVERT),
        [b'P', b'A', b'R', b'1', 0x15, ..] => refuse("GeoParquet or Parquet", CONVERT),
        [b'A', b'R', b'R', b'O', b'W', b'1', 0, ..] => refuse("Arrow or Feather", CONVERT),
        [b'A', b'C', b'1', b'0', _, _, 0, ..] => refuse("AutoCAD DWG", CONVERT),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => refuse("an .xls workbook, or one with a password", SAVE),
        _ => Ok(()),
    }
}

/// By the names in a zip file.
pub fn refuse_archive(names: &[String]) -> Result<()> {
    let has = |ending| names.iter().any(|name| name.ends_with(ending));
    match () {
        () if has(".kml") => refuse("KMZ, or zipped KML", CONVERT),
        () if has(".gdbtable") => refuse("a file geodatabase", FROM_GDB),
        () if has("xl/workbook.bin") => refuse("an .xlsb workbook", SAVE),
        () if has("content.xml") => refuse("an OpenDocument file (.ods)", SAVE),
        () => Ok(()),
    }
}

/// By the start of a text that could not be read as a table or as GeoJSON.
pub fn refuse_text(text: &str) -> Result<()> {
    let start = text.trim_start();
    let start = start[..start.floor_char_boundary(4096)].to_lowercase();
    let packed: String = start.split_whitespace().collect();
    let has = |part: &str| packed.contains(part);
    let is_wkt = |kind| {
        ["(", "z(", "m(", "zm("]
            .iter()
            .any(|end| has(&format!("{kind}{end}")))
    };
    match packed.as_bytes() {
        [b'<', ..] if has("<kml") => refuse("KML", CONVERT),
        [b'<', ..] if has("<gpx") => refuse("GPX", CONVERT),
        [b'<', ..] if has("opengis.net/gml") => refuse("GML", CONVERT),
        [b'<', ..] => refuse("XML or HTML", "give GeoPackage, GeoJSON or a table"),
        [b'{', ..] if has(r#""type":"topology""#) => refuse("TopoJSON", CONVERT),
        [b'{', ..] if has(r#""esrigeometry"#) => refuse("Esri JSON", CONVERT),
        [b'{' | 0x1e, ..] if has(r#"}{"type""#) || has("\x1e{") => {
            refuse("a GeoJSON sequence", CONVERT)
        }
        [b'{', ..] => Ok(()),
        _ if has("0section2") => refuse("AutoCAD DXF", CONVERT),
        _ if has("!table!version") || packed.starts_with("version") && has("charset\"") => {
            refuse("a MapInfo file", CONVERT)
        }
        _ if ["point", "linestring", "polygon"].into_iter().any(is_wkt) => {
            refuse("geometry in well-known text (WKT)", FROM_WKT)
        }
        _ => Ok(()),
    }
}

/// A warning for a table whose rows stand at points, though a column holds lines or polygons, or
/// points that its coordinates need not be those of.
pub(super) fn shapes_as_text(table: &Features) -> Option<String> {
    let skipped = usize::from(super::columns::has_plain_pair(&table.columns));
    let is_shape = |cell: &String| {
        let start = &cell[..cell.floor_char_boundary(40)];
        let is_text = start.contains(['(', '{']) && {
            let start = start.to_lowercase();
            ["point", "linestring", "polygon"][skipped..]
                .iter()
                .any(|kind| start.contains(kind))
        };
        // Well-known binary in hexadecimal, as PostGIS writes it.
        let is_binary = cell.len() > 40 && start.bytes().all(|it| it.is_ascii_hexdigit());
        is_text
            || is_binary
                && ["0101", "0102", "0103", "0105", "0106"][skipped..]
                    .iter()
                    .any(|it| start.starts_with(it))
    };
    let mut rows = table.features.iter().filter(|_| table.is_table);
    let at = rows.find_map(|row| row.attributes.iter().position(is_shape))?;
    Some(format!(
        "the shapes in the column {} are not read, so each row is only a point, at its coordinates; {FROM_WKT}",
        table.columns[at]
    ))
}
