//! GeoPackages, zipped shapefiles and workbooks, as `data/make_features.py` has others write them.

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use headstart_geo::vector::{CoordinateColumns, Features, Shape, System};
use headstart_geo::{Point, Source};
use rusqlite::Connection;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data");

fn read_in(folder: &Path, name: &str) -> Result<Features, String> {
    let read = Source::from(&folder.join(name)).features(CoordinateColumns::Unnamed);
    read.map_err(|error| error.to_string())
}

fn read(name: &str) -> Result<Features, String> {
    read_in(Path::new(DATA), name)
}

fn read_bytes(name: &str, content: impl AsRef<[u8]>) -> Result<Features, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name.split(':').next().unwrap()), content).unwrap();
    read_in(folder.path(), name)
}

fn texts(table: &Features, name: &str) -> String {
    let at = table.column(name).unwrap();
    Vec::from_iter(table.features.iter().map(|row| &*row.attributes[at])).join("|")
}

#[track_caller]
fn assert_refused(read: Result<Features, String>, words: &str) {
    let error = read.unwrap_err();
    assert!(error.contains(words), "{error}");
}

/// A copy of an archive, in which `change` gives the members that each one becomes.
fn repacked(name: &str, change: impl Fn(String, Vec<u8>) -> Vec<(String, Vec<u8>)>) -> Vec<u8> {
    let mut old = ZipArchive::new(fs::File::open(Path::new(DATA).join(name)).unwrap()).unwrap();
    let mut new = ZipWriter::new(Cursor::new(Vec::new()));
    for at in 0..old.len() {
        let (mut member, mut content) = (old.by_index(at).unwrap(), Vec::new());
        std::io::copy(&mut member, &mut content).unwrap();
        for (name, content) in change(member.name().unwrap().into(), content) {
            new.start_file(name, SimpleFileOptions::default()).unwrap();
            new.write_all(&content).unwrap();
        }
    }
    new.finish().unwrap().into_inner()
}

/// The workbook with these rows in one of its sheets.
fn with_sheet(number: u8, rows: &str) -> Vec<u8> {
    repacked("homes.xlsx", |name, content| {
        let sheet = format!("<worksheet><sheetData>{rows}</sheetData></worksheet>");
        let is_it = name.ends_with(&format!("sheet{number}.xml"));
        vec![(name, if is_it { sheet.into() } else { content })]
    })
}

const HEADER: &str =
    r#"<row><c t="str"><v>x</v></c><c t="str"><v>y</v></c><c t="str"><v>n</v></c></row>"#;

#[test]
fn every_format_gives_the_same_homes() {
    for name in [
        "town.gpkg:homes",
        "homes.zip",
        "homes.zip:homes.shp",
        "homes.xlsx",
        "homes.xlsx:2",
    ] {
        let homes = read(name).unwrap();
        assert_eq!(texts(&homes, "name"), "避難所||Al", "{name}");
        assert_eq!(texts(&homes, "people"), "2|40|1");
        let speed = homes.column("speed").unwrap();
        let speeds = homes
            .features
            .iter()
            .map(|row| homes.amount(row, speed).unwrap());
        assert!(speeds.eq([Some(1.125), None, Some(0.5)]), "{name}");
        assert!(
            homes
                .points()
                .eq([Point::new(5.0, 5.5), Point::new(15.0, 5.0)])
        );
        let has_system = matches!(homes.system, System::Stated(_));
        assert_eq!(
            (has_system, homes.warnings.len()),
            (!name.contains("xlsx"), 0)
        );
    }
}

#[test]
fn a_geopackages_layers_are_listed_and_their_names_stay_text() {
    assert_refused(
        read("town.gpkg"),
        r#"4 layers; choose one as FILE:NAME from "homes""#,
    );
    assert_eq!(
        texts(&read("town.gpkg:HOMES").unwrap(), "car"),
        "true|false|true"
    );
    let odd = read(r#"town.gpkg:it's "odd"; --"#).unwrap();
    assert_eq!(texts(&odd, r#"a" FROM x; --"#), "避難所||Al");
    assert!(matches!(odd.system, System::Stated(_)));
    assert!(
        read("town.gpkg:list")
            .unwrap()
            .points()
            .eq([Point::new(5.0, 5.5)])
    );
}

#[test]
fn every_straight_shape_in_a_geopackage_is_read() {
    let line = |points: &[(u8, u8)]| {
        Vec::from_iter(points.iter().map(|&(x, y)| Point::new(x.into(), y.into())))
    };
    let shell = line(&[(0, 0), (9, 0), (9, 9), (0, 0)]);
    let expected = [
        vec![Shape::Line(line(&[(0, 0), (9, 1)]))],
        vec![
            Shape::Polygon(vec![shell.clone(), line(&[(5, 1), (8, 1), (8, 4), (5, 1)])]),
            Shape::Polygon(vec![line(&[(20, 0), (29, 0), (29, 9), (20, 0)])]),
        ],
        vec![
            Shape::Point(Point::new(1.0, 2.0)),
            Shape::Line(line(&[(0, 0), (1, 1)])),
        ],
        vec![Shape::Polygon(vec![shell])],
        vec![],
    ];
    let layer = read("town.gpkg:shapes").unwrap();
    assert!(matches!(layer.system, System::Unstated));
    assert_eq!(
        Vec::from_iter(layer.features.into_iter().map(|it| it.shapes)),
        expected
    );
    assert_refused(read("town.gpkg:arc"), "feature 1: it has a circular arc");
}

/// A copy of the GeoPackage after some SQL, and the connection that ran it.
fn edited(sql: &str) -> (tempfile::TempDir, Connection) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a %41#.gpkg");
    fs::copy(Path::new(DATA).join("town.gpkg"), &path).unwrap();
    let connection = Connection::open(path).unwrap();
    connection.execute_batch(sql).unwrap();
    (folder, connection)
}

#[test]
fn edits_that_are_still_in_the_log_are_read_and_no_file_is_left_behind() {
    let (folder, editor) = edited("PRAGMA journal_mode = WAL; UPDATE shapes SET n = 7");
    let counts = || texts(&read_in(folder.path(), "a %41#.gpkg:shapes").unwrap(), "n");
    assert_eq!(counts(), "7|7|7|7|7");
    #[cfg(unix)]
    {
        let other = tempfile::tempdir().unwrap();
        let (real, link) = (
            folder.path().join("a %41#.gpkg"),
            other.path().join("b.gpkg"),
        );
        std::os::unix::fs::symlink(real, link).unwrap();
        assert_eq!(
            texts(&read_in(other.path(), "b.gpkg:shapes").unwrap(), "n"),
            counts()
        );
    }
    drop(editor);
    assert_eq!(counts(), "7|7|7|7|7");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_geopackage_runs_no_program_and_does_not_swell() {
    let after = |sql: &str| read_in(edited(sql).0.path(), "a %41#.gpkg:shapes");
    let endless =
        "WITH RECURSIVE r(geom) AS (SELECT NULL UNION ALL SELECT NULL FROM r) SELECT * FROM r";
    assert_refused(
        after(&format!(
            "DROP TABLE shapes; CREATE VIEW shapes AS {endless}"
        )),
        "a view",
    );
    let computed = after("ALTER TABLE shapes ADD big AS (zeroblob(900000000))").unwrap();
    assert!(computed.warnings[0].contains(r#""big" is computed"#));
    let rows = format!("INSERT INTO shapes (geom) {endless} LIMIT 2000");
    let default = format!(
        "{rows}; ALTER TABLE shapes ADD big DEFAULT '{}'",
        "a".repeat(100_000)
    );
    assert_refused(after(&default), "over the limit");
}

#[test]
fn an_archive_lists_its_shapefiles_and_needs_their_tables() {
    let two = repacked("homes.zip", |name, it| {
        vec![(name.replace("homes", "flats"), it.clone()), (name, it)]
    });
    assert_refused(
        read_bytes("a.zip", &two),
        r#""town/flats" (1), "town/homes" (2)"#,
    );
    for name in ["a.zip:flats", "a.zip:town/homes.shp"] {
        assert_eq!(read_bytes(name, &two).unwrap().features.len(), 3);
    }
    let without = |ending| {
        repacked("homes.zip", |name, it| {
            vec![(name.replace(ending, "txt"), it)]
        })
    };
    assert_refused(read_bytes("a.zip", without("DBF")), ".dbf file is missing");
    assert_refused(read_bytes("a.zip", without("SHP")), "holds no shapefile");
}

#[test]
fn a_sheets_times_and_formulas_never_pass_for_numbers_or_blanks() {
    let homes = read("homes.xlsx").unwrap();
    assert_eq!(texts(&homes, "delay"), "300s|00:05:00|");
    assert_eq!(texts(&homes, "seen"), "2020-02-29||");
    assert_eq!(texts(&homes, "sum"), "|(formula with no saved result)|");
    assert_eq!(homes.place_of(&homes.features[2]), "line 7");
    let results = [r#"><f>1+1</f><v>2</v>"#, r#" t="str"><f>""</f><v></v>"#];
    let rows = results.map(|cell| format!("<row><c><v>1</v></c><c><v>1</v></c><c{cell}</c></row>"));
    let book = with_sheet(1, &format!("{HEADER}{}", rows.concat()));
    assert_eq!(
        texts(&read_bytes("a.xlsx:sheet", &book).unwrap(), "n"),
        "2|"
    );
    assert_refused(read_bytes("a.xlsx", book), r#""Homes & flats" (2)"#);
}

#[test]
fn formulas_that_are_all_zero_and_sheets_that_are_passed_over_are_doubted() {
    let warnings = |sheet, rows: &str| {
        read_bytes("a.xlsx", with_sheet(sheet, rows))
            .unwrap()
            .warnings
            .concat()
    };
    for (result, is_doubted) in [(0, true), (2, false)] {
        let row =
            format!("<row><c><v>1</v></c><c><v>1</v></c><c><f>1+1</f><v>{result}</v></c></row>");
        assert_eq!(
            warnings(2, &format!("{HEADER}{row}")).contains("XlsxWriter"),
            is_doubted
        );
    }
    let guests = r#"<row><c t="str"><v>POINT (1 2)</v></c><c><v>40</v></c></row>"#;
    assert!(warnings(1, guests).contains("is not read"));
}

#[test]
fn a_sheet_that_would_swell_is_refused() {
    let far = (2..200).map(|row| format!(r#"<row><c r="XFD{row}"><v>1</v></c></row>"#));
    let book = with_sheet(2, &format!("{HEADER}{}", String::from_iter(far)));
    assert_refused(read_bytes("a.xlsx", book), "over the limit");
    let styled = repacked("homes.xlsx", |name, content| match &*name {
        "xl/styles.xml" => vec![(name, b"<xf/>".repeat(300_000))],
        _ => vec![(name, content)],
    });
    assert_refused(read_bytes("a.xlsx", styled), "styles are over");
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    for name in ["town.gpkg:homes", "homes.zip", "homes.xlsx"] {
        let whole = fs::read(Path::new(DATA).join(name.split(':').next().unwrap())).unwrap();
        for tenths in 1..10 {
            assert!(
                read_bytes(name, &whole[..whole.len() * tenths / 10]).is_err(),
                "{name}"
            );
        }
    }
}

#[test]
fn a_format_that_is_not_read_is_named() {
    let files: [(&str, &[u8], &str); 10] = [
        ("a.wkt", b"LINESTRING Z (0 0 0, 1 1 1)\n", "(WKT)"),
        ("a.csv", b"id,geometry\n1,POINT (1 2)\n", "(WKT)"),
        ("a.kml", b"<?xml version=\"1.0\"?>\n<kml>", "KML"),
        (
            "a.gml",
            b"<a xmlns:gml=\"http://www.opengis.net/gml/3.2\">",
            "GML",
        ),
        ("a.fgb", b"fgb\x03fgb\x01", "FlatGeobuf"),
        ("a.parquet", b"PAR1\x15\x04", "GeoParquet"),
        (
            "a.xls",
            b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
            ".xls workbook",
        ),
        ("a.json", br#"{"type": "Topology", "arcs": []}"#, "TopoJSON"),
        ("a.dxf", b"  0\nSECTION\n  2\nHEADER\n", "DXF"),
        ("a.mif", b"Version 300\nCharset \"Neutral\"\n", "MapInfo"),
    ];
    for (name, content, format) in files {
        let error = read_bytes(name, content).unwrap_err();
        assert!(
            error.contains(format) && !error.contains("--x-column"),
            "{error}"
        );
    }
}

#[test]
fn cells_that_are_merged_over_rows_get_a_warning() {
    let row = "<row><c><v>1</v></c><c><v>2</v></c></row>";
    for (range, count) in [("C2:C3", 1), ("C1:D1", 0)] {
        let merged = format!("<mergeCells><mergeCell ref=\"{range}\"/></mergeCells>");
        let sheet =
            format!("<worksheet><sheetData>{HEADER}{row}{row}</sheetData>{merged}</worksheet>");
        let book = repacked("homes.xlsx", |name, content| {
            let is_it = name.ends_with("sheet1.xml");
            vec![(name, if is_it { sheet.clone().into() } else { content })]
        });
        assert_eq!(read_bytes("a.xlsx:1", book).unwrap().warnings.len(), count);
    }
}
