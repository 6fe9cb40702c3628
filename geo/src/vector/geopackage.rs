//! GeoPackage: layers of features in an SQLite database.
//!
//! A database can hold programs, as views and computed columns, so the only query ever made is a
//! scan of an ordinary table's stored columns.

use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags};

use super::budget::Budget;
use super::{CoordinateColumns, Feature, Features, System, frame, wkb};
use crate::crs::Crs;
use crate::text::excerpt;
use crate::{Encoding, files, part};

pub fn read(path: &Path, name: Option<&str>, coordinates: CoordinateColumns) -> Result<Features> {
    let database = Database::open(path)?;
    let contents = database.table("gpkg_contents", None).context(
        "it is a damaged GeoPackage, or another SQLite database, such as SpatiaLite, which ogr2ogr -f GPKG converts",
    )?;
    let of_type = |kind| -> Result<Vec<&str>> {
        let rows = rows_with(&contents, "data_type", kind)?;
        rows.map(|row| cell(&contents, row, "table_name")).collect()
    };
    // Tables without shapes, such as QGIS's styles, are no rivals of a layer.
    let mut layers = of_type("features")?;
    if layers.is_empty() || name.is_some() {
        layers.extend(of_type("attributes")?);
    }
    ensure!(
        !layers.is_empty(),
        "it has no layer of features; if it holds a raster, convert that to GeoTIFF with gdal_translate"
    );
    let layer = layers[part::choose("layer", &layers, name)?];
    if !of_type("features")?.contains(&layer) {
        let mut table = database.table(layer, None)?;
        table.is_table = true;
        return frame::read(&table, coordinates);
    }
    let geometries = database.table("gpkg_geometry_columns", None)?;
    let geometry = rows_with(&geometries, "table_name", layer)?.next();
    let geometry = geometry.context("the layer's column of shapes is not listed")?;
    let mut features = database.table(layer, Some(cell(&geometries, geometry, "column_name")?))?;
    features.system = database.system(cell(&geometries, geometry, "srs_id")?)?;
    for table in of_type("attributes")?
        .into_iter()
        .filter(|_| name.is_none())
    {
        let columns = database.columns(table).into_iter().flatten();
        let names = Vec::from_iter(columns.map(|column| column.name));
        if !matches!(coordinates.in_header(&names), Ok(None)) {
            let table = excerpt(table);
            features.warnings.push(format!(
                "only its layer is read, and not its table of places {table}; name one as FILE:NAME"
            ));
        }
    }
    Ok(features)
}

fn cell<'a>(table: &Features, row: &'a Feature, column: &str) -> Result<&'a str> {
    Ok(&row.attributes[table.column(column)?])
}

fn rows_with<'a>(
    table: &'a Features,
    column: &str,
    value: &'a str,
) -> Result<impl Iterator<Item = &'a Feature> + use<'a>> {
    let (at, rows) = (table.column(column)?, table.features.iter());
    Ok(rows.filter(move |row| row.attributes[at].eq_ignore_ascii_case(value)))
}

struct Database {
    connection: Connection,
    bytes: usize,
}

impl Database {
    fn open(path: &Path) -> Result<Self> {
        let path = &path.canonicalize()?;
        // While QGIS has the file open, its latest edits are in a log beside it. Without one,
        // `immutable` keeps SQLite from writing files of its own there.
        let logs = ["-wal", "-journal"].map(|ending| {
            let mut log = path.as_os_str().to_owned();
            log.push(ending);
            Path::new(&log).metadata().map_or(0, |log| log.len())
        });
        let mut uri = String::from("file:");
        for byte in std::path::absolute(path)?.as_os_str().as_encoded_bytes() {
            write!(uri, "%{byte:02x}")?;
        }
        uri += if logs == [0, 0] { "?immutable=1" } else { "" };
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
        Ok(Self {
            connection: Connection::open_with_flags(uri, flags)?,
            bytes: (files::open(path)?.metadata()?.len() + logs[0]).try_into()?,
        })
    }

    /// All rows of a table, with the shapes in its column `geometry`.
    fn table(&self, name: &str, geometry: Option<&str>) -> Result<Features> {
        let mut columns = self.columns(name)?;
        let computed = columns.extract_if(.., |column| column.is_computed);
        let warnings = Vec::from_iter(computed.map(|column| {
            let name = excerpt(&column.name);
            format!("its column {name} is computed and not stored, so it is left out")
        }));
        columns.retain(|column| !geometry.is_some_and(|it| it.eq_ignore_ascii_case(&column.name)));
        let names = columns.iter().map(|column| &*column.name).chain(geometry);
        // Alone, a quoted name that is no column would be taken for a string.
        let names = Vec::from_iter(names.map(|name| format!("t.{}", quoted(name)))).join(",");
        let query = format!("SELECT {names} FROM {} AS t NOT INDEXED", quoted(name));
        let mut statement = self.connection.prepare(&query)?;
        let (mut rows, mut features) = (statement.query([])?, Vec::new());
        let mut budget = Budget::of_file(self.bytes);
        while let Some(row) = rows.next()? {
            let number = features.len() + 1;
            let mut value = |at| {
                let value = row.get_ref(at)?;
                budget.spend(1, value.as_bytes().map_or(0, <[u8]>::len))?;
                anyhow::Ok(value)
            };
            let cells = (columns.iter().zip(0..)).map(|(column, at)| Ok(column.text(value(at)?)));
            let attributes = cells.collect::<Result<_>>()?;
            let shapes = match geometry.map(|_| value(columns.len())).transpose()? {
                None | Some(ValueRef::Null) => Ok(Vec::new()),
                Some(blob) => wkb::read(blob.as_blob().unwrap_or_default()),
            };
            features.push(Feature {
                shapes: shapes.with_context(|| format!("feature {number}"))?,
                attributes,
                number,
            });
        }
        let names = columns.into_iter().map(|column| column.name).collect();
        Ok(Features {
            warnings,
            ..Features::new(names, features, System::Unstated)
        })
    }

    /// A `PRAGMA` statement is used, since a table in the file could shadow a `pragma_` function.
    fn columns(&self, table: &str) -> Result<Vec<Column>> {
        let schema = "SELECT rootpage FROM sqlite_schema WHERE name = ?1 COLLATE NOCASE AND type IN ('table', 'view')";
        let mut found = self.connection.prepare(schema)?;
        let mut pages = found.query_map([table], |row| row.get::<_, Option<i64>>(0))?;
        match pages.next().transpose()? {
            None => bail!("its table {} is missing", excerpt(table)),
            Some(None | Some(0)) => bail!(
                "{} is a view or a virtual table, and those are not run; save it as a layer with ogr2ogr",
                excerpt(table)
            ),
            Some(_) => {}
        }
        let mut about =
            (self.connection).prepare(&format!("PRAGMA table_xinfo({})", quoted(table)))?;
        let columns = about.query_map([], |row| {
            Ok(Column {
                name: row.get("name")?,
                is_boolean: row
                    .get::<_, String>("type")?
                    .eq_ignore_ascii_case("boolean"),
                is_computed: row.get::<_, i64>("hidden")? == 2,
            })
        })?;
        Ok(columns.collect::<Result<_, _>>()?)
    }

    fn system(&self, id: &str) -> Result<System> {
        let systems = self.table("gpkg_spatial_ref_sys", None)?;
        let row = rows_with(&systems, "srs_id", id)?.next();
        // The standard's two undefined systems, and GDAL's own.
        let is_undefined = |row: &&Feature| {
            let name = cell(&systems, row, "srs_name");
            name.is_ok_and(|name| name.to_lowercase().starts_with("undefined"))
        };
        if ["0", "-1"].contains(&id) || row.as_ref().is_some_and(is_undefined) {
            return Ok(System::Unstated);
        }
        let row = row.with_context(|| format!("its system {} is not listed", excerpt(id)))?;
        let field = |column| cell(&systems, row, column);
        let code = format!(
            "{}:{}",
            field("organization")?,
            field("organization_coordsys_id")?
        );
        let text = match field("definition")? {
            "undefined" => field("definition_12_063").unwrap_or(&code),
            text => text,
        };
        // Text that carries a code is checked against it.
        let [first, second] = if text.contains("\"EPSG\"") {
            [text, &code]
        } else {
            [&code, text]
        };
        let crs = Crs::parse(first).or_else(|_| Crs::parse(second))?;
        Ok(System::Stated(Box::new(crs)))
    }
}

struct Column {
    name: String,
    is_boolean: bool,
    is_computed: bool,
}

impl Column {
    fn text(&self, value: ValueRef) -> String {
        match value {
            ValueRef::Null | ValueRef::Blob(_) => String::new(),
            ValueRef::Integer(value) if self.is_boolean => (value != 0).to_string(),
            ValueRef::Integer(value) => value.to_string(),
            ValueRef::Real(value) => super::numbers::written(value),
            ValueRef::Text(text) => Encoding::UTF_8.decode(text).into_owned(),
        }
    }
}

/// A name as SQL reads it, whatever it holds.
fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}
