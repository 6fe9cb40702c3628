//! Shapefiles: shapes in `.shp`, attributes in `.dbf`, and the system in `.prj`.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use shapefile::record::traits::HasXY;
use shapefile::{PolygonRing, ShapeReader};

use super::{Feature, Features, Shape, System, cuts_at, dbf};
use crate::geo::crs::Crs;
use crate::geo::frame::{Bounds, Point};
use crate::geo::{named, read_whole, sidecar};

pub fn read(path: &Path) -> Result<Features> {
    let shapes = shapes(&read_whole(path)?)?;
    let (columns, rows) = match sidecar(path, "dbf") {
        Some(table) => named(&table, || {
            dbf::read(&read_whole(&table)?, dbf::code_page(path)?)
        })?,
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
}
