//! Finds a table's header among its titles, and knows one that comes again.

use anyhow::{Result, bail};

use super::columns::{CoordinateColumns, Pair};
use super::{Feature, column_key, is_blank, is_number};
use crate::text::excerpt;
use crate::units;

/// How many rows of titles and notes may stand above the header.
pub const MAX_TITLE_ROWS: usize = 50;

pub const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];

/// A row that is not empty.
#[derive(Clone)]
pub struct Row {
    pub line: usize,
    pub cells: Vec<String>,
}

impl Row {
    /// The cells up to the last that holds something.
    pub fn filled(&self) -> &[String] {
        let last = self.cells.iter().rposition(|cell| !cell.trim().is_empty());
        &self.cells[..last.map_or(0, |last| last + 1)]
    }

    fn numbers(&self) -> usize {
        self.cells.iter().filter(|cell| is_number(cell)).count()
    }

    fn is_data_under(&self, header: &Self) -> bool {
        self.numbers() + usize::from(self.cells.len() == header.cells.len()) >= 2
    }
}

pub struct Header {
    /// Which of the ways to split the table it is in.
    pub split: usize,
    pub row: Row,
    pub pair: Pair,
    /// The cells of the row above it, if there is one.
    above: Vec<String>,
    /// Of a row above it that looks like data.
    pub warning: Option<String>,
}

impl Header {
    /// `splits` are the table's first rows, once for each delimiter that it may have.
    ///
    /// A title may mention "x, y" too, so the header is the widest row that names coordinates, and
    /// of those the fullest and last. But it is never below data that has a header of its own.
    pub fn find(splits: &[Vec<Row>], coordinates: CoordinateColumns) -> Result<Option<Self>> {
        let (mut found, mut first_data) = (Vec::new(), usize::MAX);
        for (split, rows) in splits.iter().enumerate() {
            let mut above = None;
            for row in rows {
                if above.is_some_and(|header| row.is_data_under(header)) {
                    first_data = first_data.min(row.line);
                    break;
                }
                if let Some(pair) = coordinates.in_header(&row.cells).transpose() {
                    found.push((split, row, pair));
                    above = Some(row);
                }
            }
        }
        found.retain(|(_, row, _)| row.line < first_data);
        let best = found.into_iter().max_by_key(|(_, row, _)| {
            let names = row.cells.iter().filter(|cell| !is_blank(cell));
            (row.cells.len(), names.count(), row.line)
        });
        let Some((split, row, pair)) = best else {
            return Ok(None);
        };
        let rows = &splits[split];
        let row = rows.iter().find(|it| it.cells == row.cells).unwrap_or(row);
        let skipped = rows
            .iter()
            .find(|it| it.line < row.line && it.numbers() >= 2);
        let warning = skipped.map(|skipped| {
            format!(
                "line {} looks like data, but is above the header on line {}, and so is left out",
                skipped.line, row.line
            )
        });
        Ok(Some(Self {
            split,
            row: row.clone(),
            pair: pair?,
            above: rows
                .iter()
                .rfind(|it| it.line < row.line)
                .map_or(Vec::new(), |it| it.cells.clone()),
            warning,
        }))
    }

    /// If the row is the header of a table that was appended: where its columns are in this one.
    /// `order` is the same for the table above the row, or empty if that has this one's order.
    pub fn repeated_in(&self, row: &Row, order: &[usize]) -> Result<Option<Vec<usize>>> {
        let position = |column| order.iter().position(|&to| to == column).unwrap_or(column);
        let place = [self.pair.x, self.pair.y].map(|column| row.cells.get(position(column)));
        let all = |is: fn(&str) -> bool| place.iter().all(|cell| cell.is_some_and(|it| is(it)));
        // No name is without letters, and this spares most rows the work below.
        if all(|cell| !cell.contains(char::is_alphabetic) || is_blank(cell)) {
            return Ok(None);
        }
        if let Some(order) = self.positions_of(row.filled()) {
            return Ok(Some(order));
        }
        let pieces = (row.cells.iter())
            .flat_map(|cell| cell.split(DELIMITERS.map(char::from)))
            .map(str::to_owned);
        if matches!(
            CoordinateColumns::Unnamed.in_header(&Vec::from_iter(pieces)),
            Ok(None)
        ) {
            return Ok(None);
        }
        bail!(
            "line {} is a second header, {}, and differs from the one on line {}; tables that are joined need the same columns and the same separator",
            row.line,
            excerpt(&row.filled().join(" ")),
            self.row.line
        )
    }

    /// A warning if a column of numbers has no name in it, or has one above it too, as in a taller header.
    pub fn doubt_unnamed(&self, rows: &[Feature]) -> Option<String> {
        let names = &self.row.cells;
        let is_unnamed = |&at: &usize| {
            // pandas leaves its index without a name, and a title starts in the first column.
            let is_blank = names[at].trim().is_empty() && (at > 0 || !self.above.is_empty());
            let is_under = at > 0
                && ![self.pair.x, self.pair.y].contains(&at)
                && self.above.len() == names.len()
                && self.above[at].contains(char::is_alphabetic);
            let mut cells = rows.iter().filter_map(|row| row.attributes.get(at));
            (is_blank || is_under) && cells.any(|cell| is_number(units::split(cell).0))
        };
        Some(format!(
            "column {} holds numbers, but has no name, or only part of it, on line {}; if it holds head counts, delays or speeds, put the whole header in that one row",
            (0..names.len()).find(is_unnamed)? + 1,
            self.row.line
        ))
    }

    /// `None` unless these are the header's own names, in any order.
    fn positions_of(&self, names: &[String]) -> Option<Vec<usize>> {
        let own = self.row.filled();
        if names.len() != own.len() {
            return None;
        }
        let sorted = |names: &[String]| {
            let mut keys = Vec::from_iter(names.iter().map(|name| column_key(name)).zip(0..));
            keys.sort();
            keys
        };
        let mut order = vec![0; names.len()];
        for ((key, from), (own_key, to)) in sorted(names).into_iter().zip(sorted(own)) {
            order[from] = (key == own_key).then_some(to)?;
        }
        Some(order)
    }
}

/// The error for a table with no header, which begins with this text.
pub fn missing(text: &str, coordinates: CoordinateColumns) -> anyhow::Error {
    if let Err(other_format) = super::unread::refuse_text(text) {
        return other_format;
    }
    let first = excerpt(text.trim_start().lines().next().unwrap_or(""));
    match coordinates {
        CoordinateColumns::Named(x, y) => {
            anyhow::anyhow!("no header has the columns {x} and {y}; the file starts {first}")
        }
        _ => anyhow::anyhow!(
            "no header has columns x and y, or lon and lat; the file starts {first}. Name them with --x-column and --y-column"
        ),
    }
}
