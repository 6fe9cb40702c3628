//! Shapefiles: shapes in `.shp`, attributes in `.dbf`, and the system in `.prj`.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use shapefile::dbase::{self, FieldValue};
use shapefile::record::traits::HasXY;
use shapefile::{PolygonRing, ShapeReader};

use super::{Feature, Features, Shape, System, cuts_at};
use crate::geo::crs::Crs;
use crate::geo::frame::{Bounds, Point};
use crate::geo::{named, read_whole, sidecar, text};

/// A `.dbf` file's columns and rows. A row that was deleted is `None`.
type Attributes = (Vec<String>, Vec<Option<Vec<String>>>);

pub fn read(path: &Path) -> Result<Features> {
    let shapes = shapes(&read_whole(path)?)?;
    let (columns, rows) = match sidecar(path, "dbf") {
        Some(dbf) => named(&dbf, || attributes(read_whole(&dbf)?, code_page(path)?))?,
        // Going on would lose head counts and speeds without a word.
        None => bail!("its .dbf file is missing; a shapefile's parts must be in one folder"),
    };
    ensure!(
        rows.len() == shapes.len(),
        "it has {} shapes, but its .dbf has {} rows",
        shapes.len(),
        rows.len()
    );
    let features = (1..).zip(shapes).zip(rows);
    let features = features.filter_map(|((number, shapes), row)| {
        Some(Feature {
            shapes,
            attributes: row?,
            number,
        })
    });
    let system = Crs::beside(path)?.map_or(System::Unstated, |crs| System::Stated(Box::new(crs)));
    Ok(Features::new(columns, features.collect(), system))
}

fn shapes(bytes: &[u8]) -> Result<Vec<Vec<Shape>>> {
    const DAMAGED: &str = "the shapefile is damaged or cut short";
    let mut reader = ShapeReader::new(Cursor::new(bytes)).context(DAMAGED)?;
    let promised = i64::from(reader.header().file_length) * 2;
    ensure!(
        (0..=bytes.len() as i64).contains(&promised),
        "{DAMAGED}: it has {} bytes of {promised}",
        bytes.len()
    );
    let read = |(number, shape): (usize, Result<_, _>)| {
        convert(shape.context(DAMAGED)?).with_context(|| format!("feature {number}"))
    };
    (1..).zip(reader.iter_shapes()).map(read).collect()
}

fn convert(shape: shapefile::Shape) -> Result<Vec<Shape>> {
    use shapefile::Shape as Stored;
    Ok(match shape {
        Stored::NullShape => Vec::new(),
        Stored::Point(point) => points(&[point]),
        Stored::PointM(point) => points(&[point]),
        Stored::PointZ(point) => points(&[point]),
        Stored::Multipoint(many) => points(many.points()),
        Stored::MultipointM(many) => points(many.points()),
        Stored::MultipointZ(many) => points(many.points()),
        Stored::Polyline(line) => lines(line.parts()),
        Stored::PolylineM(line) => lines(line.parts()),
        Stored::PolylineZ(line) => lines(line.parts()),
        Stored::Polygon(polygon) => polygons(polygon.rings()),
        Stored::PolygonM(polygon) => polygons(polygon.rings()),
        Stored::PolygonZ(polygon) => polygons(polygon.rings()),
        Stored::Multipatch(_) => bail!("a multipatch is not a point, a line or a polygon"),
    })
}

fn path(points: &[impl HasXY]) -> Vec<Point> {
    points
        .iter()
        .map(|point| Point::new(point.x(), point.y()))
        .collect()
}

fn points(points: &[impl HasXY]) -> Vec<Shape> {
    path(points).into_iter().map(Shape::Point).collect()
}

fn lines(parts: &[Vec<impl HasXY>]) -> Vec<Shape> {
    parts.iter().map(|part| Shape::Line(path(part))).collect()
}

/// Rings come in any order, and writers often wind them wrongly. So a ring is a hole if it lies
/// inside an odd number of others, and it belongs to the innermost of them.
fn polygons(rings: &[PolygonRing<impl HasXY>]) -> Vec<Shape> {
    let rings: Vec<_> = rings
        .iter()
        .map(|ring| path(ring.points()))
        .filter(|ring| ring.len() > 1)
        .collect();
    let bounds: Vec<_> = rings
        .iter()
        .map(|ring| Bounds::around(ring.iter().copied()))
        .collect();
    let around = |inner: usize| -> Vec<usize> {
        // Rings may touch at a corner, but not along a side.
        let probe = rings[inner][0].towards(rings[inner][1], 0.5);
        let holds = |&outer: &usize| {
            outer != inner
                && bounds[outer].is_some_and(|bounds| bounds.contains(probe))
                && cuts_at(&rings[outer], probe.y)
                    .filter(|&x| x < probe.x)
                    .count()
                    % 2
                    == 1
        };
        (0..rings.len()).filter(holds).collect()
    };
    let outers: Vec<_> = (0..rings.len()).map(around).collect();
    let mut polygons: Vec<_> = rings.into_iter().map(|ring| vec![ring]).collect();
    for (ring, around) in outers
        .iter()
        .enumerate()
        .filter(|(_, around)| around.len() % 2 == 1)
    {
        if let Some(&shell) = around
            .iter()
            .find(|&&outer| outers[outer].len() + 1 == around.len())
        {
            let hole = std::mem::take(&mut polygons[ring]);
            polygons[shell].extend(hole);
        }
    }
    polygons
        .into_iter()
        .filter(|rings| !rings.is_empty())
        .map(Shape::Polygon)
        .collect()
}

/// The encoding that a `.cpg` file names, as `UTF-8`, `1251` or `ANSI 1251`.
fn code_page(path: &Path) -> Result<Option<&'static Encoding>> {
    let Some(cpg) = sidecar(path, "cpg") else {
        return Ok(None);
    };
    let label = text::decode(&read_whole(&cpg)?)
        .trim()
        .trim_start_matches("ANSI ")
        .to_owned();
    let labels = [format!("cp{label}"), label];
    Ok(labels
        .iter()
        .find_map(|label| Encoding::for_label(label.as_bytes())))
}

fn attributes(mut bytes: Vec<u8>, encoding: Option<&'static Encoding>) -> Result<Attributes> {
    const DAMAGED: &str = "the table is damaged or cut short";
    let field = |at: usize, size: usize| {
        let little_endian = bytes.get(at..at + size).context(DAMAGED)?.iter().rev();
        anyhow::Ok(little_endian.fold(0, |value, &byte| value << 8 | usize::from(byte)))
    };
    let (count, start, length) = (field(4, 4)?, field(8, 2)?, field(10, 2)?.max(1));
    let body = bytes
        .get_mut(start..start + count * length)
        .context(DAMAGED)?;
    // The crate skips deleted rows, which would pair every later shape with the wrong one.
    let kept: Vec<_> = body
        .chunks_mut(length)
        .map(|row| std::mem::replace(&mut row[0], b' ') != b'*')
        .collect();
    let encoding = encoding.unwrap_or(if std::str::from_utf8(body).is_ok() {
        UTF_8
    } else {
        WINDOWS_1252
    });
    let reader =
        dbase::ReaderBuilder::new().with_encoding(dbase::encoding::EncodingRs::from(encoding));
    let mut reader = reader.build(Cursor::new(bytes)).context(DAMAGED)?;
    let columns: Vec<_> = reader
        .fields()
        .iter()
        .map(|field| field.name().to_owned())
        .collect();
    let mut rows = Vec::new();
    for (record, kept) in reader.iter_records().zip(kept) {
        let record = record?;
        rows.push(kept.then(|| {
            columns
                .iter()
                .map(|name| record.get(name).and_then(as_text).unwrap_or_default())
                .collect()
        }));
    }
    Ok((columns, rows))
}

fn as_text(value: &FieldValue) -> Option<String> {
    let day =
        |date: &dbase::Date| format!("{:04}-{:02}-{:02}", date.year(), date.month(), date.day());
    Some(match value {
        FieldValue::Character(text) => text.clone()?,
        FieldValue::Memo(text) => text.clone(),
        FieldValue::Numeric(number) => (*number)?.to_string(),
        FieldValue::Float(number) => (*number)?.to_string(),
        FieldValue::Integer(number) => number.to_string(),
        FieldValue::Currency(number) | FieldValue::Double(number) => number.to_string(),
        FieldValue::Logical(flag) => (*flag)?.to_string(),
        FieldValue::Date(date) => day(date.as_ref()?),
        FieldValue::DateTime(moment) => {
            let time = moment.time();
            format!(
                "{} {:02}:{:02}:{:02}",
                day(&moment.date()),
                time.hours(),
                time.minutes(),
                time.seconds()
            )
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn holes_find_their_shells_in_any_order_and_winding() {
        let ring = |min: f64, max: f64| {
            let corners = Bounds {
                min: Point::new(min, min),
                max: Point::new(max, max),
            }
            .corners();
            PolygonRing::Outer(corners.map(|at| shapefile::Point::new(at.x, at.y)).to_vec())
        };
        let (pond, island, field, other) = (
            ring(2.0, 8.0),
            ring(4.0, 6.0),
            ring(0.0, 10.0),
            ring(20.0, 30.0),
        );
        let counts: Vec<_> = polygons(&[pond, island, field, other])
            .iter()
            .map(|shape| shape.points().count())
            .collect();
        assert_eq!(counts, [4, 8, 4]);
    }

    #[test]
    fn a_deleted_row_keeps_its_place_and_old_text_its_accents() {
        let mut bytes = vec![0; 65];
        bytes[..12].copy_from_slice(&[3, 99, 1, 1, 2, 0, 0, 0, 65, 0, 4, 0]);
        bytes[32..36].copy_from_slice(b"name");
        (bytes[43], bytes[48], bytes[64]) = (b'C', 3, 0x0d);
        bytes.extend(b"*Old Zo\xeb");
        let (columns, rows) = attributes(bytes.clone(), None).unwrap();
        assert_eq!(
            (columns, rows),
            (vec!["name".into()], vec![None, Some(vec!["Zoë".into()])])
        );
        assert!(attributes(bytes[..70].to_vec(), None).is_err());
    }
}
