//! Points in CSV, as spreadsheets save it.

use std::borrow::Cow;

use anyhow::{Context, Result, ensure};

use super::header::{self, DELIMITERS, Header, MAX_TITLE_ROWS, Row};
use super::{Feature, Features, Hints, Shape, System, check_table_size, marks};
use crate::{Encoding, Point};

/// As many as a spreadsheet has.
const MAX_COLUMNS: usize = 16_384;

/// Each file that was joined into this one may have brought a byte-order mark and a Ctrl-Z.
const FILE_MARKS: [char; 2] = ['\u{feff}', '\x1a'];

pub fn read(bytes: &[u8], hints: Hints) -> Result<Features> {
    let encoding = hints.encoding.unwrap_or_else(|| Encoding::detect(bytes));
    let mut text = encoding.decode(bytes);
    if text.contains(FILE_MARKS) {
        text = Cow::Owned(text.replace(FILE_MARKS, ""));
    }
    let splits = DELIMITERS.map(|delimiter| {
        let first = rows(&text, delimiter).take(MAX_TITLE_ROWS + 1);
        first.map_while(Result::ok).collect()
    });
    let Some(header) = Header::find(&splits, hints.coordinates)? else {
        return Err(header::missing(&text, hints.coordinates));
    };
    let delimiter = DELIMITERS[header.split];
    let checked = rows(&text, delimiter).map(|row| single(row?, &header));
    let mut table = gather(&header, checked, bytes.len())?;
    table.readings = marks::of_text(&table, header.pair, delimiter);
    if hints.encoding.is_none() {
        let warning = encoding.warning_if_guessed(&table.columns);
        table.warnings.extend(warning);
    }
    place(table, &header)
}

/// Refuses a row that holds others. Two stray quotes, such as ditto marks, quote all that lies
/// between them.
fn single(row: Row, header: &Header) -> Result<Row> {
    const BREAKS: [char; 2] = ['\r', '\n'];
    if row.cells.iter().any(|cell| cell.contains(BREAKS)) {
        let delimiter = char::from(DELIMITERS[header.split]).to_string();
        let has_place = |line: &&str| {
            [header.pair.x, header.pair.y].iter().all(|&column| {
                let cell = line.split(&delimiter).nth(column).unwrap_or_default();
                cell.replace(',', ".").trim().parse::<f64>().is_ok()
            })
        };
        let text = row.cells.join(&delimiter);
        ensure!(
            text.split(BREAKS).filter(has_place).count() < 2,
            "line {}: a quote is opened, and not closed before the next row",
            row.line
        );
    }
    Ok(row)
}

/// The rows below the header, as features that have no shapes yet.
pub fn gather(
    header: &Header,
    rows: impl Iterator<Item = Result<Row>>,
    file_bytes: usize,
) -> Result<Features> {
    let (mut features, mut width) = (Vec::new(), header.row.filled().len());
    // Where the present table's columns are in the first, if they are elsewhere.
    let (mut order, mut split) = (Vec::new(), None);
    for row in rows {
        let mut row = row?;
        if row.line <= header.row.line {
            continue;
        }
        let (line, filled) = (row.line, row.filled().len());
        if let Some(new) = header.repeated_in(&row, &order)? {
            order = if new.is_sorted() { Vec::new() } else { new };
            continue;
        }
        ensure!(
            filled <= header.row.cells.len(),
            "line {line} has {filled} cells, but the header has {}; a cell that holds the separator must be in quotes",
            header.row.cells.len(),
        );
        split = split.or_else(|| doubt_split_number(&row, header));
        width = width.max(filled);
        check_table_size(features.len() + 1, width, file_bytes)?;
        row.cells.resize(width, String::new());
        let moved = Vec::from_iter(row.cells[..order.len()].iter_mut().map(std::mem::take));
        for (cell, &to) in moved.into_iter().zip(&order) {
            row.cells[to] = cell;
        }
        features.push(Feature {
            shapes: Vec::new(),
            attributes: row.cells,
            number: line,
        });
    }
    for feature in &mut features {
        feature.attributes.resize(width, String::new());
    }
    let system = match header.pair.degrees {
        true => System::Degrees,
        false => System::Unstated,
    };
    let warnings = [
        header.warning.clone(),
        header.doubt_unnamed(&features),
        split,
    ];
    Ok(Features {
        is_table: true,
        warnings: warnings.into_iter().flatten().collect(),
        ..Features::new(header.row.cells[..width].to_vec(), features, system)
    })
}

/// An unquoted `1,200` moves the rest of its row along, which goes unseen if that ends in a blank.
fn doubt_split_number(row: &Row, header: &Header) -> Option<String> {
    let is_digits = |cell: &str| cell.bytes().all(|it| it.is_ascii_digit());
    let is_split = |(at, [head, tail]): &(usize, &[String; 2])| {
        let is_place = [header.pair.x, header.pair.y].contains(&(at + 1));
        !is_place
            && matches!((head.len(), tail.len()), (1..=3, 3))
            && is_digits(head)
            && is_digits(tail)
    };
    let is_long = row.cells.len() > header.row.cells.len() && DELIMITERS[header.split] == b',';
    let cells = is_long.then_some(&row.cells)?;
    let (_, [head, tail]) = cells.array_windows().enumerate().find(is_split)?;
    Some(format!(
        "line {} has more cells than the header; if {head},{tail} is one number, it must be in quotes",
        row.line
    ))
}

/// Gives each row the point that its cells hold.
pub fn place(mut table: Features, header: &Header) -> Result<Features> {
    let (x, y) = (header.pair.x, header.pair.y);
    table.x_column = Some(x);
    for at in 0..table.features.len() {
        let feature = &table.features[at];
        let number = |column: usize| {
            let number = table.decimal_mark(column).read(&feature.attributes[column]);
            number.with_context(|| table.cell_of(feature, column))
        };
        let point = number(x)?.zip(number(y)?);
        table.features[at].shapes =
            Vec::from_iter(point.map(|(x, y)| Shape::Point(Point::new(x, y))));
    }
    let doubt = table.doubt_of(x).or(table.doubt_of(y)).map(str::to_owned);
    table.warnings.extend(doubt);
    Ok(table)
}

/// The rows that are not empty.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Result<Row>> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut record, mut start, mut lines) = (csv::StringRecord::new(), 0, 1);
    // The reader counts only line feeds, and places a record at the empty lines before it.
    let breaks = |text: &str| text.matches(['\n', '\r']).count() - text.matches("\r\n").count();
    let mut next = move || {
        while reader.read_record(&mut record)? {
            let end = text.floor_char_boundary(reader.position().byte() as usize);
            let end =
                end + usize::from(text[..end].ends_with('\r') && text[end..].starts_with('\n'));
            let raw = &text[start..end];
            let own = raw.trim_start_matches(['\r', '\n']);
            let line = lines + breaks(&raw[..raw.len() - own.len()]);
            (start, lines) = (end, lines + breaks(raw));
            let swallows_rows = breaks(own.trim_end()) > 0 && own.matches('"').count() % 2 == 1;
            ensure!(
                !swallows_rows,
                "line {line}: a quote is opened and never closed"
            );
            ensure!(
                record.len() <= MAX_COLUMNS,
                "line {line} has over {MAX_COLUMNS} cells"
            );
            if record.iter().any(|cell| !cell.trim().is_empty()) {
                return Ok(Some(Row {
                    line,
                    cells: record.iter().map(str::to_owned).collect(),
                }));
            }
        }
        Ok(None)
    };
    std::iter::from_fn(move || next().transpose())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::vector::CoordinateColumns;

    fn read(text: &str, coordinates: CoordinateColumns) -> Result<Features> {
        super::read(text.as_bytes(), coordinates.into())
    }

    /// The last column's numbers, and whether they come with a warning.
    fn amounts(text: &str) -> Result<(Vec<f64>, bool)> {
        let table = read(text, CoordinateColumns::Unnamed)?;
        let last = table.columns.len() - 1;
        let each = table
            .features
            .iter()
            .map(|row| Ok(table.amount(row, last)?.unwrap()));
        Ok((each.collect::<Result<_>>()?, table.doubt_of(last).is_some()))
    }

    fn points(text: &str, coordinates: CoordinateColumns) -> Vec<Point> {
        read(text, coordinates).unwrap().points().collect()
    }

    fn error(text: &str) -> String {
        format!("{:#}", read(text, CoordinateColumns::Unnamed).unwrap_err())
    }

    #[test]
    fn a_table_reads_the_same_however_it_was_saved() {
        let saved = [
            "id,x,y\n1,1500.5,-2\n",
            "Residents, by x, y;;\r\n;;\r\nID; Y ;X\r\n\r\n1;-2;1.500,5\r\n;;\r\n",
            "sep=\t\rPOINT_X\tPOINT_Y\t\r1500,5\t-2\t\r",
            "\"Easting (m)\",\"Northing (m)\",note\n\"1,500.5\",-2,\"two\nlines\"",
        ];
        for text in saved {
            assert_eq!(
                points(text, CoordinateColumns::Unnamed),
                [Point::new(1500.5, -2.0)],
                "{text}"
            );
        }
    }

    #[test]
    fn two_pairs_are_never_guessed_between() {
        let text = "HomeLat,HomeLon,WORKLAT,WORKLON\n1,2,3,4\n";
        assert!(error(text).contains("--x-column \"WORKLON\" --y-column \"WORKLAT\""));
        assert_eq!(
            points(text, CoordinateColumns::Named("worklon", "worklat")),
            [Point::new(4.0, 3.0)]
        );
        assert!(read(text, CoordinateColumns::Named("HomeLat", "HomeLon")).is_err());
    }

    #[test]
    fn no_row_of_data_is_taken_for_the_header_or_for_a_title() {
        let streets = "id,x,y,on,by\na,,,East St,North St\nb,1,2,East St,North St\nc,3,4,,\n";
        let table = read(streets, CoordinateColumns::Unnamed).unwrap();
        assert_eq!((table.features.len(), table.points().count()), (3, 2));
        for second in [
            "x,y,people,note\n3,4,5,a\n",
            "id;x;y\n3;4;5\n",
            "lon,lat\n3,4\n",
        ] {
            let error = error(&format!("id,x,y\na,1,2\n{second}"));
            assert!(error.starts_with("line 3 is a second header"), "{error}");
        }
        let headless = read("1,2\nx,y\n3,4\n", CoordinateColumns::Unnamed).unwrap();
        assert!(headless.warnings[0].starts_with("line 1 looks like data"));
    }

    #[test]
    fn numbers_that_the_header_does_not_name_are_doubted() {
        for (text, is_doubted) in [
            (",,people\n,,sum\nx,y,\n1,2,40\n", true),
            ("People,Place,\n,x,y\n40,1,2\n", true),
            (",,km/h\nx,y,speed\n1,2,3\n", true),
            (",x,y\n0,1,2\n", false),
            ("Homes,,\nx,y,\n1,2,a note\n", false),
        ] {
            let table = read(text, CoordinateColumns::Unnamed).unwrap();
            assert_eq!(
                table.warnings.concat().contains("no name"),
                is_doubted,
                "{text}"
            );
        }
    }

    #[test]
    fn a_number_that_its_comma_may_have_split_is_doubted() {
        for (row, is_doubted) in [
            ("5,6,1,200,", true),
            ("5,6,1,200", false),
            ("500,600,1,20,", false),
        ] {
            let text = format!("x,y,people,note\n{row}\n");
            let warnings = read(&text, CoordinateColumns::Unnamed).unwrap().warnings;
            assert_eq!(
                warnings.concat().contains("one number"),
                is_doubted,
                "{row}"
            );
        }
    }

    #[test]
    fn a_column_shows_its_own_decimal_mark_and_the_others_only_hint() {
        let cases: [(&str, &[f64], bool); 7] = [
            ("x,y,floors,n\n5,5,\"1,2\",1.200", &[1.2], false),
            ("x;y;n\n5,5;5;1.200\n5;5;0.5", &[1.2, 0.5], false),
            ("x;y;n\n5.5;5;1,200\n5;5;0,5", &[1.2, 0.5], false),
            ("x;y;n\n5;5;1,200", &[1.2], false),
            ("x;y;n\n5,5;5;1.200", &[1200.0], true),
            ("x;y;n\n5.5;5;1.200", &[1.2], true),
            ("x,y,n\n5.5,5,\"1,200\"", &[1200.0], true),
        ];
        for (text, values, is_doubted) in cases {
            assert_eq!(
                amounts(text).unwrap(),
                (values.to_vec(), is_doubted),
                "{text}"
            );
        }
        assert!(amounts("x;y;n\n5;5;0,5\n5;5;0.5\n5;5;1.200").is_err());
        let by_floors = "x,y,floors\n5.125,6.250,\"1,2\"";
        assert_eq!(
            points(by_floors, CoordinateColumns::Unnamed),
            [Point::new(5.125, 6.25)]
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn heads_in_equal_heads_out_however_tables_are_joined(
            delimiter in prop::sample::select(vec![",", ";", "\t", "|"]),
            files in prop::collection::vec((
                Just(vec![0, 1, 2, 3, 4]).prop_shuffle(),
                any::<[bool; 3]>(),
                prop::collection::vec((0..5000u32, any::<[bool; 2]>()), 0..30),
            ), 1..4),
        ) {
            let (mut text, mut expected) = (String::new(), Vec::new());
            for (order, [has_mark, is_quoted, is_dos], rows) in files {
                let (quote, end) = (if is_quoted { "\"" } else { "" }, if is_dos { "\r\n" } else { "\n" });
                let line = |cells: [&str; 5]| {
                    let cells = order.iter().map(|&at| format!("{quote}{}{quote}", cells[at]));
                    Vec::from_iter(cells).join(delimiter) + end
                };
                text += if has_mark { "\u{feff}" } else { "" };
                text += &line(["x", "y", "people", "on", "by"]);
                for (heads, [is_placed, is_like_header]) in rows {
                    let [x, y] = if is_placed { ["1.5", "2"] } else { ["", ""] };
                    let by = if is_like_header { "North Street" } else { "Bay Road" };
                    text += &line([x, y, &heads.to_string(), "East Street", by]);
                    expected.push((f64::from(heads), is_placed));
                }
            }
            let table = read(&text, CoordinateColumns::Unnamed).unwrap();
            let heads = table.column("people").unwrap();
            let found = table.features.iter().map(|row| {
                (table.amount(row, heads).unwrap().unwrap(), row.shapes == [Shape::Point(Point::new(1.5, 2.0))])
            });
            prop_assert_eq!(Vec::from_iter(found), expected);
        }
    }

    #[test]
    fn errors_name_the_line() {
        assert!(error("x,y\r\n\r\n1,2\r\n1,north\r\n").starts_with("line 4, column y: \"north\""));
        assert!(error("x,y\n1,5,2,5\n").starts_with("line 2 has 4 cells"));
        assert!(error("x,y,name\n1,2,\"Al\n3,4,Bo\n").starts_with("line 2: a quote"));
        for strays in [
            "x,y,name\n1,2,\"Al\n3,4,Bo\n5,6,\"Cy\n",
            "name;x;y\n\"Al;1,5;2\n\"Bo;3;4\n",
            "x,y,name,n\n1,2,\",1\n3,4,\",1\n",
        ] {
            assert!(error(strays).starts_with("line 2: a quote"), "{strays}");
        }
        assert!(error("1,2\n").contains("no header"));
    }
}
