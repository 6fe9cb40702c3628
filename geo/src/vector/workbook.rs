//! Points in a sheet of an Excel workbook, read by the rules of CSV.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use calamine::{DataRef, ExcelDateTime, Reader, SheetType, Xlsx};

use super::budget::{Budget, check_table_size};
use super::header::{self, Header, MAX_TITLE_ROWS, Row};
use super::numbers::written;
use super::{CoordinateColumns, Features, is_number, marks, table};
use crate::text::excerpt;
use crate::{files, part, units};

const DAMAGED: &str = "the workbook is damaged";

/// Each is opened to look for its header.
const MAX_SHEETS: usize = 1000;

pub fn read(
    path: &Path,
    bytes: usize,
    name: Option<&str>,
    coordinates: CoordinateColumns,
) -> Result<Features> {
    let xlsx = Xlsx::new(BufReader::new(files::open(path)?)).context(DAMAGED)?;
    let sheets = xlsx.sheets_metadata().iter();
    let sheets = sheets.filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let sheets = Vec::from_iter(sheets.map(|sheet| sheet.name.clone()));
    ensure!(
        sheets.len() <= MAX_SHEETS,
        "it has over {MAX_SHEETS} sheets"
    );
    let budget = Budget::of_file(bytes);
    let mut book = Workbook {
        xlsx,
        bytes,
        budget,
        are_formulas_zero: None,
    };
    // Notes and empty sheets are no rivals of the one that has coordinates.
    let (mut tables, mut headless) = (Vec::new(), Vec::new());
    for sheet in sheets.iter().filter(|_| name.is_none() && sheets.len() > 1) {
        let first = book.rows(sheet, MAX_TITLE_ROWS + 1)?;
        let numbers = |row: &Row| row.cells.iter().filter(|cell| is_number(cell)).count();
        let has_data = first
            .iter()
            .any(|row| numbers(row) > 0 && row.filled().len() > 1);
        if !matches!(Header::find(&[first], coordinates), Ok(None)) {
            tables.push(sheet);
        } else if has_data {
            headless.push(sheet);
        }
    }
    let sheet = match tables[..] {
        [only] => only,
        _ => &sheets[part::choose("sheet", &sheets, name)?],
    };
    let table = book.table(sheet, coordinates);
    let mut table = table.with_context(|| format!("sheet {}", excerpt(sheet)))?;
    let passed_over = |other: &String| {
        format!(
            "sheet {} has numbers but no header with coordinates, and is not read",
            excerpt(other)
        )
    };
    table.warnings.extend(headless.into_iter().map(passed_over));
    Ok(table)
}

/// A warning if a number format shows a unit of speed or time, as `0.0 "km/h"` does. The workbook's
/// reader does not say which cells have it.
pub fn doubt_formats(styles: &[u8]) -> Option<String> {
    let styles = String::from_utf8_lossy(styles);
    let codes = styles.split("formatCode=\"").skip(1);
    let codes = codes
        .filter_map(|rest| rest.split('"').next())
        .map(|code| code.replace("&quot;", "").replace("General", "0"));
    let unit = Vec::from_iter(codes)
        .iter()
        .flat_map(|code| code.split(';'))
        .find_map(|code| {
            // The text after the digits is quoted, or has a backslash before each letter.
            let (_, shown) = code.rsplit_once(['0', '#'])?;
            let shown = shown.replace('\\', "");
            let is_other = |size: f64| !units::agree(size, 1.0);
            let is_time = || units::seconds(&shown).is_some_and(|size| size > 1.0);
            (units::metres_a_second(&shown).is_some_and(is_other) || is_time()).then_some(shown)
        })?;
    Some(format!(
        "a number format shows the unit {}, which is not read; if speeds or delays have it, put it in their column's name",
        excerpt(unit.trim())
    ))
}

struct Workbook {
    xlsx: Xlsx<BufReader<File>>,
    bytes: usize,
    budget: Budget,
    /// Whether every formula in the rows that were last read gave 0, if there was any.
    are_formulas_zero: Option<bool>,
}

impl Workbook {
    fn table(&mut self, sheet: &str, coordinates: CoordinateColumns) -> Result<Features> {
        let rows = self.rows(sheet, usize::MAX)?;
        let first = Vec::from_iter(rows.iter().take(MAX_TITLE_ROWS + 1).cloned());
        let Some(header) = Header::find(&[first], coordinates)? else {
            let starts = rows.iter().take(2).map(|row| row.filled().join(","));
            return Err(header::missing(
                &Vec::from_iter(starts).join("\n"),
                coordinates,
            ));
        };
        let mut read = table::gather(&header, rows.into_iter().map(Ok), self.bytes)?;
        read.readings = marks::of_typed(&read);
        let first = read.features.first().map_or(usize::MAX, |row| row.number);
        let merged = self
            .xlsx
            .merge_cells_by_sheet_name(sheet)
            .context(DAMAGED)?;
        let lines = merged
            .iter()
            .map(|it| [it.start.0, it.end.0].map(|row| row as usize + 1));
        if let Some([from, to]) = { lines }.find(|&[from, to]| first <= from && from < to) {
            read.warnings.push(format!(
                "cells are merged over lines {from} to {to}, and count as blank in all but the first"
            ));
        }
        if self.are_formulas_zero == Some(true) {
            let doubt = "all its formulas have the result 0, as XlsxWriter saves them; if they were never calculated, open and save it in a spreadsheet";
            read.warnings.push(doubt.into());
        }
        table::place(read, &header)
    }

    /// The first rows that are not empty, all as wide, from the first column that is not.
    fn rows(&mut self, sheet: &str, most: usize) -> Result<Vec<Row>> {
        let mut cells = self.xlsx.worksheet_cells_reader(sheet).context(DAMAGED)?;
        let (mut rows, mut start, mut end) = (Vec::<Row>::new(), usize::MAX, 0);
        self.are_formulas_zero = None;
        while let Some(cell) = cells.next_cell_with_formula_metadata().context(DAMAGED)? {
            let text = match (&cell.value, &cell.formula) {
                // A program that cannot calculate saves no result. That is not a blank.
                (DataRef::Empty, Some(_)) => "(formula with no saved result)".into(),
                (value, _) => text(value),
            };
            if cell.formula.is_some() {
                *self.are_formulas_zero.get_or_insert(true) &= text == "0";
            }
            let is_blank = text.trim().is_empty();
            self.budget.spend(usize::from(!is_blank), text.len() + 1)?;
            if is_blank {
                continue;
            }
            let (line, column) = (cell.pos.0 as usize + 1, cell.pos.1 as usize);
            let last = rows.last().map_or(0, |row| row.line);
            ensure!(line >= last, "{DAMAGED}: its rows are out of order");
            if line > last && rows.len() == most {
                break;
            }
            rows.extend((line > last).then(|| Row {
                line,
                cells: Vec::new(),
            }));
            (start, end) = (start.min(column), end.max(column + 1));
            check_table_size(rows.len(), end, self.bytes)?;
            if let Some(row) = rows.last_mut() {
                row.cells.resize(end, String::new());
                row.cells[column] = text;
            }
        }
        for row in &mut rows {
            row.cells.resize(end, String::new());
            row.cells.drain(..start);
        }
        Ok(rows)
    }
}

fn text(value: &DataRef) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => written(*number),
        DataRef::Bool(value) => value.to_string(),
        DataRef::Error(error) => error.to_string(),
        DataRef::DateTime(time) => date_or_time(time),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
    }
}

/// These are stored as days, which must never pass for a plain number.
fn date_or_time(time: &ExcelDateTime) -> String {
    const YEAR_10000: f64 = 2_958_466.0;
    let days = time.as_f64();
    if time.is_duration() || !(0.0..YEAR_10000).contains(&days) {
        return format!("{}s", written((days * 86_400_000.0).round() / 1e3));
    }
    let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
    let date = format!("{year}-{month:02}-{day:02}");
    let clock = format!("{hour:02}:{minute:02}:{second:02}");
    match (days < 1.0, days.fract() == 0.0) {
        (true, _) => clock,
        (_, true) => date,
        _ => format!("{date} {clock}"),
    }
}

#[test]
fn a_unit_in_a_number_format_is_doubted() {
    for (code, is_doubted) in [
        (r"0.0\ &quot;km/h&quot;", true),
        (r"0\ \m\i\n", true),
        ("0.0 &quot;m/s&quot;", false),
        ("General&quot; km/h&quot;", true),
        ("0&quot; mph&quot;;-0;0", true),
        ("#,##0.00", false),
        ("h:mm:ss.0", false),
    ] {
        let styles = format!(r#"<numFmt numFmtId="164" formatCode="{code}"/>"#);
        assert_eq!(
            doubt_formats(styles.as_bytes()).is_some(),
            is_doubted,
            "{code}"
        );
    }
}
