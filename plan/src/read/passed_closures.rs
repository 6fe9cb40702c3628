//! Points and lines of `--closed` that leave the way open. They take only the cells that they touch,
//! so a bridge's point or a street's centre line does not cut a street that is several cells wide.

use headstart_core::Cell;
use headstart_geo::Point;
use headstart_geo::rasterize::{Cover, rasterize};
use headstart_geo::segment::Segment;
use headstart_geo::vector::Shape;
use rustc_hash::FxHashSet;

use crate::map::Map;

/// A line that is within so many metres of ground may be meant for it.
const BESIDE: f64 = 20.0;
/// The places along a line from which ground is looked for.
const SAMPLES: usize = 100;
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

/// Whether open ground runs along one side of most of a line. A line that is drawn from wall to wall has
/// that too, so ground that it crosses counts only if there is a way round an end.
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
    // The cells that are not the line's own, going from a place in a direction.
    let ray = |from: Point, (x, y): (f64, f64)| {
        let scale = step / x.hypot(y);
        let places = (1..=(reach / step) as usize).map(move |it| {
            Point::new(
                from.x + x * scale * it as f64,
                from.y + y * scale * it as f64,
            )
        });
        places
            .filter_map(|at| map.grid.cell_at(at))
            .filter(|it| !own.contains(it))
    };
    let is_on_floor = |at: Point| map.grid.cell_at(at).is_some_and(is_floor);
    let heading = |side: Segment| (side.to.x - side.from.x, side.to.y - side.from.y);
    let has_open_end = [Segment::new(first.to, first.from), last]
        .into_iter()
        .any(|side| {
            is_on_floor(side.to) && ray(side.to, heading(side)).next().is_some_and(is_floor)
        });
    let mut followed = [0.0; 2];
    for side in sides {
        let (count, (x, y)) = (
            (side.length() / length * SAMPLES as f64).ceil(),
            heading(side),
        );
        for at in (0..count as usize).map(|it| side.at((it as f64 + 0.5) / count)) {
            for (total, across) in followed.iter_mut().zip([(-y, x), (y, -x)]) {
                let is_beside = match is_on_floor(at) {
                    true => has_open_end && ray(at, across).next().is_some_and(is_floor),
                    false => ray(at, across).any(is_floor),
                };
                *total += if is_beside {
                    side.length() / count
                } else {
                    0.0
                };
            }
        }
    }
    followed.iter().any(|&it| it > length / 2.0)
}
