//! The table of `--response`: times, and the share who have left by each.

use anyhow::{Context, Result, anyhow, bail, ensure};
use headstart_geo::Source;
use headstart_geo::text::{self, excerpt};
use headstart_geo::units;
use headstart_geo::vector::{DecimalMark, is_number};

use crate::Warning;
use crate::error::within;
use crate::log::Log;
use crate::options::ResponseChoice;
use crate::options::values::{TimeUnit, split_duration};
use crate::response::Response;

/// A day, second by second.
const MOST_ROWS: usize = 100_000;

/// What a running total may miss 1 by.
const ROUNDING: f64 = 1e-9;

/// Its place for a message, and its cells.
type Row = (String, Vec<String>);

pub fn read(choice: &ResponseChoice, log: &Log) -> crate::Result<Response> {
    let table = match *choice {
        ResponseChoice::Rayleigh { least, scale } => {
            return Ok(Response::Rayleigh { least, scale });
        }
        ResponseChoice::Table(ref table) => table,
    };
    let (points, has_unit) = within(table, rows(table).and_then(|rows| curve(&rows)))?;
    let (last, share) = points[points.len() - 1];
    if !has_unit {
        log.warn(Warning::ResponseInSeconds(table.clone(), last));
    }
    if share < 1.0 {
        log.warn(Warning::ResponseEndsShort(table.clone(), share));
    }
    Ok(Response::Curve(points))
}

fn rows(table: &Source) -> Result<Vec<Row>> {
    match table {
        Source::File(path) => split(&text::read(path)?),
        Source::Features(_, frame) => {
            let rows = frame.features.iter();
            let rows = rows.map(|it| (format!("row {}", it.number), it.attributes.clone()));
            let header = ("the header".to_owned(), frame.columns.clone());
            // pandas numbers the columns that have no names, and those numbers are no row.
            let header = Some(header).filter(|it| it.1 != ["0", "1"]);
            Ok(header.into_iter().chain(rows).collect())
        }
        Source::Raster(..) => bail!("this is a raster, where a table is needed"),
    }
}

fn split(text: &str) -> Result<Vec<Row>> {
    ensure!(
        !text.contains('\0'),
        "it is not text; save the curve as CSV"
    );
    let text = text.replace("\r\n", "\n");
    let last = text
        .trim_end()
        .rsplit(['\n', '\r'])
        .next()
        .unwrap_or_default();
    let delimiter = [b';', b'\t']
        .into_iter()
        .find(|&it| last.contains(char::from(it)));
    let mut format = csv::ReaderBuilder::new();
    format
        .has_headers(false)
        .trim(csv::Trim::All)
        .buffer_capacity(256);
    format.delimiter(delimiter.unwrap_or(b','));
    let mut rows = Vec::new();
    for (line, number) in text.split(['\n', '\r']).zip(1..) {
        let record = format
            .from_reader(line.as_bytes())
            .records()
            .next()
            .transpose()?;
        let mut cells = Vec::from_iter(record.iter().flatten().map(str::to_owned));
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        rows.extend((!cells.is_empty()).then(|| (format!("line {number}"), cells)));
        ensure!(rows.len() <= MOST_ROWS, "it has over {MOST_ROWS} rows");
    }
    Ok(rows)
}

/// The points, and whether the unit of their times was stated.
fn curve(rows: &[Row]) -> Result<(Vec<(f64, f64)>, bool)> {
    if let Some((place, cells)) = rows.iter().find(|row| row.1.len() != 2) {
        let found = excerpt(&cells.join(","));
        bail!("{place}: expected a time and the share who have left by then, but found {found}");
    }
    let is_data = |cell: &String| is_number(split_duration(cell).0.trim_end_matches('%'));
    let (names, rows) = match rows {
        [(_, names), rest @ ..] if !names.iter().any(is_data) => (&names[..], rest),
        _ => (&[String::new(), String::new()][..], rows),
    };
    let mut words =
        names[0].split(|symbol: char| !symbol.is_alphanumeric() && !"'’".contains(symbol));
    let unit = match units::in_name(&names[0], units::seconds) {
        Some(_) => units::time_in_name(&names[0]),
        None => words
            .clone()
            .find_map(TimeUnit::named)
            .map(TimeUnit::seconds),
    };
    if let Some(word) = words.find(|it| ["day", "days", "d", "ms"].contains(&&*it.to_lowercase())) {
        bail!("its times are in {word}, but must be in s, min or h");
    }
    let is_percent = names[1].contains('%') || names[1].to_lowercase().contains("percent");
    let mark = match [',', '.'].map(|mark| rows.iter().any(|row| row.1[1].contains(mark))) {
        [true, _] => DecimalMark::Comma,
        [_, true] => DecimalMark::Unclear,
        _ => DecimalMark::Either,
    };
    let number = |cell: &str| mark.read(cell)?.ok_or_else(|| anyhow!("a cell is blank"));
    let (mut points, mut has_unit) = (Vec::<(f64, f64)>::new(), true);
    for (place, cells) in rows {
        let mut add = || {
            let (time, own) = split_duration(&cells[0]);
            let (time, unit) = (number(time)?, own.map(TimeUnit::seconds).or(unit));
            has_unit &= unit.is_some() || time == 0.0;
            let time = time * unit.unwrap_or(1.0);
            let whole = if is_percent || cells[1].ends_with('%') {
                100.0
            } else {
                1.0
            };
            let share = number(cells[1].trim_end_matches('%'))? / whole;
            ensure!(
                (0.0..1e30).contains(&time),
                "{} is no time from 0 on",
                excerpt(&cells[0])
            );
            ensure!(
                (0.0..1.0 + ROUNDING).contains(&share),
                "{} is not a share from 0 to 1; for percentages, put % in the column's name",
                excerpt(&cells[1])
            );
            let share = if share > 1.0 - ROUNDING { 1.0 } else { share };
            // Nobody is taken to leave before the first time.
            points.extend(points.is_empty().then_some((time, 0.0)));
            let before = points[points.len() - 1];
            ensure!(time >= before.0, "the times must not fall");
            ensure!(
                share >= before.1,
                "the share must not fall: it counts all who have left so far"
            );
            points.push((time, share));
            Ok(())
        };
        add().with_context(|| place.clone())?;
    }
    ensure!(!points.is_empty(), "it has no rows of a time and a share");
    Ok((points, has_unit))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<(Vec<(f64, f64)>, bool)> {
        curve(&split(text)?)
    }

    #[test]
    fn a_curve_reads_the_same_however_it_was_saved() {
        for (text, has_unit) in [
            ("Time, Cumulative probability\n90, 0.5\n1200, 1.0", false),
            ("90,.5,\r\r1200,1,\r", false),
            ("\"Time (min)\";Left, %\r\n1,5;50\r\n20;100,0\r\n", true),
            ("t\tleft\n90s\t50%\n20 min\t100 %\n", true),
            ("time_s;share\n90;0,5\n1.200;1\n", true),
        ] {
            let points = vec![(90.0, 0.0), (90.0, 0.5), (1200.0, 1.0)];
            assert_eq!(read(text).unwrap(), (points, has_unit), "{text}");
        }
    }

    #[test]
    fn what_is_not_such_a_curve_is_refused() {
        for (text, words) in [
            ("t,share\n", "no rows"),
            ("t,share\n0,0\n\n60,50\n", "line 4: \"50\" is not a share"),
            ("0,0.2\n60,0.5\n120,0.3", "line 3: the share must not fall"),
            ("60,0\n30,1", "line 2: the times"),
            ("-60,0\n30,1", "line 1: \"-60\""),
            ("0,0\n60,0,5", "line 2: expected"),
            ("0,0\n60,NA", "blank"),
            ("1O,0.5\n60,1", "not a number"),
            (
                "time_s;share\n1.200;50%\n2.400;100%",
                "could be 1.2 or 1200",
            ),
            ("days,share\n1,1", "in days"),
        ] {
            let error = format!("{:#}", read(text).unwrap_err());
            assert!(error.contains(words), "{text}: {error}");
        }
    }
}
