//! Shapefiles: shapes in `.shp`, attributes in `.dbf`, and the system in `.prj`.
//!
//! The `shapefile` crate reserves memory for whatever counts a record claims, so it is used only
//! to write the files that test this reader.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::{Feature, Features, Shape, System, dbf, rings};
use crate::crs::Crs;
use crate::files::{named, read_up_to, read_whole, sibling};
use crate::text::{MAX_NOTE_BYTES, decode, excerpt};
use crate::{Encoding, Point};

const DAMAGED: &str = "the shapefile is damaged or cut short";
const HEADER_BYTES: usize = 100;
const RECORD_HEADER_BYTES: usize = 8;
const BOUNDS_BYTES: usize = 32;

/// The content of a shapefile's files.
pub struct Parts {
    pub shp: Vec<u8>,
    pub shx: Option<Vec<u8>>,
    pub dbf: Option<Vec<u8>>,
    pub cpg: Option<Vec<u8>>,
    pub prj: Option<Vec<u8>>,
    /// The size of the `.dbf`, or of the archive that holds it.
    pub stored_bytes: usize,
}

pub fn read(path: &Path, encoding: Option<Encoding>) -> Result<Features> {
    let beside = |extension, read: fn(&Path) -> Result<Vec<u8>>| {
        let found = sibling(path, extension);
        found.map(|part| named(&part, || read(&part))).transpose()
    };
    let note = |path: &Path| read_up_to(path, MAX_NOTE_BYTES, "32 KiB");
    let dbf = beside("dbf", read_whole)?;
    let parts = Parts {
        shp: read_whole(path)?,
        shx: beside("shx", read_whole)?,
        cpg: beside("cpg", note)?,
        prj: beside("prj", note)?,
        stored_bytes: dbf.as_ref().map_or(0, Vec::len),
        dbf,
    };
    assemble(parts, encoding)
}

/// A `.cpg` file overrules `encoding`.
pub fn assemble(parts: Parts, encoding: Option<Encoding>) -> Result<Features> {
    let shapes = shapes(&parts.shp, parts.shx.as_deref())?;
    let label = parts.cpg.as_deref().map(decode);
    let encoding = label.as_deref().and_then(Encoding::named).or(encoding);
    let dbf::Table {
        columns,
        rows,
        guess,
    } = match parts.dbf {
        Some(table) => dbf::read(&table, parts.stored_bytes, encoding).context("its .dbf")?,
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
    let crs = parts
        .prj
        .map(|text| Crs::parse(&decode(&text)).context("its .prj"));
    let system = crs
        .transpose()?
        .map_or(System::Unstated, |crs| System::Stated(Box::new(crs)));
    let warning = guess.and_then(|guess| match label {
        Some(label) if guess != Encoding::UTF_8 => Some(format!(
            "the encoding {} in its .cpg is not known, so it is read as {guess}; if its text looks wrong, give --encoding",
            excerpt(label.trim())
        )),
        _ => guess.warning_if_guessed(&columns),
    });
    Ok(Features {
        warnings: Vec::from_iter(warning),
        ..Features::new(columns, features.collect(), system)
    })
}

/// The shapes of each record. An edit in place leaves old records behind, which only the index skips.
fn shapes(bytes: &[u8], index: Option<&[u8]>) -> Result<Vec<Vec<Shape>>> {
    let promised = length_at(bytes, 24).context(DAMAGED)?;
    let whole = (bytes.get(..promised).filter(|_| promised >= HEADER_BYTES))
        .with_context(|| format!("{DAMAGED}: it has {} bytes of {promised}", bytes.len()))?;
    let mut starts = index.and_then(|it| indexed(whole, it)).map(Vec::into_iter);
    let (mut records, mut end) = (Vec::new(), HEADER_BYTES);
    while let Some(start) =
        (starts.as_mut()).map_or((end < promised).then_some(end), Iterator::next)
    {
        let record = record_at(whole, start).context(DAMAGED);
        let shapes = record.and_then(|record| {
            end = start + RECORD_HEADER_BYTES + record.len();
            Record(record).shapes()
        });
        records.push(shapes.with_context(|| format!("feature {}", records.len() + 1))?);
    }
    Ok(records)
}

fn record_at(bytes: &[u8], start: usize) -> Option<&[u8]> {
    let rest = bytes.get(start..)?;
    rest.get(RECORD_HEADER_BYTES..)?.get(..length_at(rest, 4)?)
}

/// Where each record starts, unless the index is damaged or another file's.
fn indexed(bytes: &[u8], index: &[u8]) -> Option<Vec<usize>> {
    let entries = index.get(HEADER_BYTES..length_at(index, 24)?)?;
    // Records that overlap could otherwise fill memory.
    let mut room = bytes.len();
    let start_of = |entry: &[u8]| {
        let (start, length) = (length_at(entry, 0)?, length_at(entry, 4)?);
        room = room.checked_sub(length)?;
        (start >= HEADER_BYTES && record_at(bytes, start)?.len() == length).then_some(start)
    };
    entries.chunks(RECORD_HEADER_BYTES).map(start_of).collect()
}

/// Lengths alone are big-endian, and count pairs of bytes.
fn length_at(bytes: &[u8], at: usize) -> Option<usize> {
    (u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?) as usize).checked_mul(2)
}

/// The unread part of a record.
struct Record<'a>(&'a [u8]);

impl<'a> Record<'a> {
    /// Types in the teens and twenties add heights and measures, which follow the points.
    fn shapes(mut self) -> Result<Vec<Shape>> {
        Ok(match self.count()? {
            0 => Vec::new(),
            1 | 11 | 21 => self.points(1)?.map(Shape::Point).collect(),
            8 | 18 | 28 => {
                self.items::<BOUNDS_BYTES>(1)?;
                let count = self.count()?;
                self.points(count)?.map(Shape::Point).collect()
            }
            3 | 13 | 23 => self.parts()?.into_iter().map(Shape::Line).collect(),
            5 | 15 | 25 => rings::nest(self.parts()?)?
                .into_iter()
                .map(Shape::Polygon)
                .collect(),
            31 => bail!("a multipatch is not a point, a line or a polygon"),
            _ => bail!(DAMAGED),
        })
    }

    fn parts(&mut self) -> Result<Vec<Vec<Point>>> {
        self.items::<BOUNDS_BYTES>(1)?;
        let (parts, count) = (self.count()?, self.count()?);
        let starts = self
            .items(parts)?
            .iter()
            .map(|&start| u32::from_le_bytes(start) as usize);
        let starts: Vec<_> = starts.chain([count]).collect();
        ensure!(starts[0] == 0 && starts.is_sorted(), DAMAGED);
        let part = |ends: &[usize]| Ok(self.points(ends[1] - ends[0])?.collect());
        starts.windows(2).map(part).collect()
    }

    fn points(&mut self, count: usize) -> Result<impl Iterator<Item = Point> + use<'a>> {
        let pairs = self.items(count.saturating_mul(2))?.as_chunks().0.iter();
        Ok(pairs.map(|&[x, y]| Point::new(f64::from_le_bytes(x), f64::from_le_bytes(y))))
    }

    fn count(&mut self) -> Result<usize> {
        Ok(u32::from_le_bytes(self.items(1)?[0]) as usize)
    }

    fn items<const SIZE: usize>(&mut self, count: usize) -> Result<&'a [[u8; SIZE]]> {
        let bytes = self.0.split_off(..count.saturating_mul(SIZE));
        Ok(bytes.context(DAMAGED)?.as_chunks().0)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use shapefile::record::EsriShape;
    use shapefile::{PolygonRing, ShapeWriter};

    use super::*;

    fn written_twice(shape: impl EsriShape) -> Vec<u8> {
        let mut file = Cursor::new(Vec::new());
        ShapeWriter::new(&mut file)
            .write_shapes([&shape, &shape])
            .unwrap();
        file.into_inner()
    }

    #[test]
    fn every_type_reads_as_another_library_wrote_it() {
        let ring = [(0.0, 0.0), (1.0, 9.0), (8.0, 2.0), (0.0, 0.0)];
        macro_rules! four_types {
            ($point:expr, $many:ident, $line:ident, $polygon:ident) => {{
                let points = ring.map($point).to_vec();
                [
                    written_twice(points[1]),
                    written_twice(shapefile::$many::new(points.clone())),
                    written_twice(shapefile::$line::with_parts(vec![
                        points[..2].to_vec(),
                        points.clone(),
                    ])),
                    written_twice(shapefile::$polygon::new(PolygonRing::Outer(points))),
                ]
            }};
        }
        let files = [
            four_types!(
                |(x, y)| shapefile::Point::new(x, y),
                Multipoint,
                Polyline,
                Polygon
            ),
            four_types!(
                |(x, y)| shapefile::PointM::new(x, y, 5.0),
                MultipointM,
                PolylineM,
                PolygonM
            ),
            four_types!(
                |(x, y)| shapefile::PointZ::new(x, y, 5.0, 6.0),
                MultipointZ,
                PolylineZ,
                PolygonZ
            ),
        ];
        let ring = ring.map(|(x, y)| Point::new(x, y)).to_vec();
        let expected = [
            vec![Shape::Point(ring[1])],
            ring.iter().copied().map(Shape::Point).collect(),
            vec![Shape::Line(ring[..2].to_vec()), Shape::Line(ring.clone())],
            vec![Shape::Polygon(vec![ring])],
        ];
        for (file, expected) in files.iter().flat_map(|files| files.iter().zip(&expected)) {
            assert_eq!(
                shapes(file, None).unwrap(),
                [expected.clone(), expected.clone()]
            );
            assert!((0..file.len()).all(|end| shapes(&file[..end], None).is_err()));
        }
    }

    #[test]
    fn a_record_that_an_edit_moved_to_the_end_is_found_by_the_index() {
        let (mut file, mut index) = (Cursor::new(Vec::new()), Cursor::new(Vec::new()));
        let points = [1.0, 2.0, 3.0].map(|x| shapefile::Point::new(x, 0.0));
        let writer = ShapeWriter::with_shx(&mut file, &mut index);
        writer.write_shapes(&points).unwrap();
        let (file, mut index) = (file.into_inner(), index.into_inner());
        let xs = |index: &[u8]| {
            let shapes = shapes(&file, Some(index)).unwrap().concat();
            Vec::from_iter(shapes.iter().flat_map(Shape::points).map(|at| at.x))
        };
        index.copy_within(116..124, 100);
        index[27] -= 4;
        assert_eq!(xs(&index[..116]), [3.0, 2.0]);
        assert_eq!(xs(&index[..115]), [1.0, 2.0, 3.0]);
    }
}
