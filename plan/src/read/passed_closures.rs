//! Points and lines of `--closed` that leave the way open. They take only the cells that they touch,
//! so a bridge's point or a street's centre line does not cut a street that is several cells wide.

use headstart_core::Cell;
use headstart_geo::Point;
use headstart_geo::rasterize::{Cover, rasterize};
use headstart_geo::segment::Segment;
use headstart_geo::vector::Shape;
use rustc_hash::FxHashSet;

use crate::closures::BESIDE;
use crate::map::Map;

/// The places along a line from which ground is looked for.
const MAX_SAMPLES: f64 = 1000.0;
/// A line that crosses at a slant has the street to its left at one end, and to its right at the other.
const MOST: f64 = 0.5;
/// Clockwise, with the neighbours that share a side at the even places.
#[rustfmt::skip]
const AROUND: [(i64, i64); 8] = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)];

pub fn can_be_passed(shape: &Shape, map: &Map, is_floor: &dyn Fn(Cell) -> bool) -> bool {
    match shape {
        Shape::Point(point) => (map.grid.cell_at(*point))
            .is_some_and(|cell| is_floor(cell) && is_skirted(cell, map, is_floor)),
        Shape::Line(line) => {
            let mut own = FxHashSet::default();
            rasterize(shape, map.grid, Cover::Touched, |cell| {
                own.insert(cell);
            });
            is_followed(line, &own, map, is_floor)
        }
        Shape::Polygon(_) => false,
    }
}

/// Whether two of a cell's neighbours are joined by a third, so that the ground is wider than the cell.
fn is_skirted(cell: Cell, map: &Map, is_floor: &dyn Fn(Cell) -> bool) -> bool {
    let open = AROUND.map(|(down, across)| {
        let near = map
            .grid
            .cell(cell.row as i64 + down, cell.col as i64 + across);
        near.is_some_and(is_floor)
    });
    (0..8)
        .step_by(2)
        .any(|at| (at..at + 3).all(|it| open[it % 8]))
}

/// Whether open ground runs along one side of most of the line's part that is on ground or near it.
fn is_followed(
    line: &[Point],
    own: &FxHashSet<Cell>,
    map: &Map,
    is_floor: &dyn Fn(Cell) -> bool,
) -> bool {
    let sides = line.array_windows().map(|&[a, b]| Segment::new(a, b));
    let sides = Vec::from_iter(sides.filter(|it| it.length() > 0.0));
    let (Some(&first), Some(&last)) = (sides.first(), sides.last()) else {
        return line
            .first()
            .is_some_and(|&at| can_be_passed(&Shape::Point(at), map, is_floor));
    };
    let (size, length) = (
        map.grid.cell_sides(),
        sides.iter().map(|it| it.length()).sum::<f64>(),
    );
    let step = size.x.min(size.y) / 2.0;
    let reach = (BESIDE / map.unit)
        .min(length)
        .max(3.0 * size.x.max(size.y));
    // The cells that are not the line's own, going so far from a place in a direction.
    let ray = |from: Point, (x, y): (f64, f64), reach: f64| {
        let scale = step / x.hypot(y);
        let places = (1..=(reach / step) as usize).map(move |it| {
            Point::new(
                from.x + x * scale * it as f64,
                from.y + y * scale * it as f64,
            )
        });
        places
            .map_while(|at| map.grid.cell_at(at))
            .filter(|it| !own.contains(it))
    };
    let is_on_floor = |at: Point| map.grid.cell_at(at).is_some_and(is_floor);
    let goes_on = |from, way| ray(from, way, reach).next().is_some_and(is_floor);
    let heading = |side: Segment| (side.to.x - side.from.x, side.to.y - side.from.y);
    let has_open_end = [Segment::new(first.to, first.from), last]
        .into_iter()
        .any(|side| is_on_floor(side.to) && goes_on(side.to, heading(side)));

    let spacing = step.max(length / MAX_SAMPLES);
    let samples = sides.iter().flat_map(|&side| {
        let (count, (x, y)) = ((side.length() / spacing).ceil(), heading(side));
        let places = (0..count as usize).map(move |it| side.at((it as f64 + 0.5) / count));
        places.map(move |at| (at, [(-y, x), (y, -x)], side.length() / count))
    });
    let on_floor: f64 = samples
        .clone()
        .filter(|it| is_on_floor(it.0))
        .map(|it| it.2)
        .sum();
    let (mut near, mut followed) = (0.0, [0.0; 2]);
    for (at, ways, share) in samples {
        let is_open = if is_on_floor(at) {
            // A line from kerb to kerb has ground on both sides too, but that runs on for further than it does.
            let ends = |way| !ray(at, way, on_floor / 2.0).all(is_floor);
            let is_along = has_open_end || ways.into_iter().all(ends);
            ways.map(|way| is_along && goes_on(at, way))
        } else {
            ways.map(|way| ray(at, way, reach).any(is_floor))
        };
        if is_on_floor(at) || is_open.contains(&true) {
            near += share;
        }
        for side in (0..2).filter(|&it| is_open[it]) {
            followed[side] += share;
        }
    }
    followed.iter().any(|&it| it > MOST * near)
}
