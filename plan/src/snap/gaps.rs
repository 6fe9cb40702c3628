//! Tells a gap that is too narrow for `--body` from other floor that is near a wall.
//!
//! A short line from wall to wall may span a doorway or a passage. But it may also just cut off a
//! room's corner, or a step of a slanted wall, and then the line beside it is much shorter.

use std::f64::consts::TAU;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use headstart_core::Cell;
use headstart_geo::rasterize::trace;
use headstart_geo::{Point, grid_centre};

use super::{Snapper, Walk};
use crate::terrain::{Barrier, Edge, Terrain};

/// The directions in which walls are looked for.
const RAYS: u32 = 64;

impl<'a> Snapper<'a> {
    /// Many walks pass one cell, so each is measured once.
    pub fn is_too_narrow(&self, cell: Cell) -> bool {
        let grid = self.map.grid;
        let unmeasured = || Vec::from_iter((0..grid.rows * grid.cols).map(|_| AtomicU8::new(0)));
        let known = &self.narrow.get_or_init(unmeasured)[cell.row * grid.cols + cell.col];
        if known.load(Relaxed) == 0 {
            let is_narrow = self.has_line(cell, Rays::spans_gap);
            known.store(1 + u8::from(is_narrow), Relaxed);
        }
        known.load(Relaxed) == 2
    }

    /// Whether a walk passes where the walls close in to less than `--body`. That is so in a room's
    /// corner, but also in a splayed door, which has the same shape.
    pub fn is_cramped(&self, walk: &Walk) -> bool {
        let cells = walk
            .crossings()
            .filter_map(|at| self.map.grid.cell(at.row, at.col));
        cells
            .filter(|&cell| self.terrain.barriers[cell] == Barrier::Tight)
            .any(|cell| self.has_line(cell, Rays::spans_recess))
    }

    fn has_line(&self, cell: Cell, test: fn(&Rays<'a>, Point, u32) -> bool) -> bool {
        let (terrain, cell_size) = (self.terrain, self.map.cell_size());
        // The grid's edge may be one side of a gap, but must not hide the jambs of a door in it.
        [Edge::Open, terrain.edge].into_iter().any(|edge| {
            let rays = Rays {
                terrain,
                cell_size,
                edge,
            };
            (0..RAYS / 2).any(|turn| test(&rays, grid_centre(cell), turn))
        })
    }
}

/// Lines from points in grid space, with their lengths in metres.
struct Rays<'a> {
    terrain: &'a Terrain,
    cell_size: Point,
    edge: Edge,
}

impl Rays<'_> {
    /// Whether the line through a point is no longer than either of those beside it.
    fn spans_gap(&self, through: Point, turn: u32) -> bool {
        let slack = 0.01 * self.cell_size.x;
        self.short_line(through, turn)
            .is_some_and(|(own, beside)| beside.iter().all(|&it| it > own - slack))
    }

    /// Whether even the longer of those beside it is shorter than the body, as by a mere step it is not.
    fn spans_recess(&self, through: Point, turn: u32) -> bool {
        self.short_line(through, turn).is_some_and(|(own, beside)| {
            (own..self.terrain.body).contains(&beside[0].max(beside[1]))
        })
    }

    /// The length of the line through a point from wall to wall, if it is shorter than the body, and
    /// the lengths of those that run a cell to either side of it.
    fn short_line(&self, through: Point, turn: u32) -> Option<(f64, [f64; 2])> {
        let [ahead, behind] = self.both_ways(through, turn);
        let (own, side) = (ahead + behind, self.cell_size.x.max(self.cell_size.y));
        let beside = |aside: f64| {
            let middle = self.along(through, turn, (ahead - behind) / 2.0);
            let from = self.along(middle, turn + RAYS / 4, aside);
            self.both_ways(from, turn).iter().sum()
        };
        (own < self.terrain.body * (1.0 - 1e-9)).then(|| (own, [side, -side].map(beside)))
    }

    fn along(&self, from: Point, turn: u32, metres: f64) -> Point {
        let (sin, cos) = (f64::from(turn) * TAU / f64::from(RAYS)).sin_cos();
        let size = self.cell_size;
        Point::new(
            from.x + metres * cos / size.x,
            from.y + metres * sin / size.y,
        )
    }

    /// Infinite if there is none within `--body`.
    fn to_wall(&self, from: Point, turn: u32) -> f64 {
        let (terrain, body) = (self.terrain, self.terrain.body);
        let index = |at: i64, count: usize| usize::try_from(at).ok().filter(|&it| it < count);
        let (rows, cols) = (terrain.barriers.rows(), terrain.barriers.cols());
        trace(from, self.along(from, turn, body))
            .find(|at| match index(at.row, rows).zip(index(at.col, cols)) {
                Some((row, col)) => !terrain.is_floor(Cell::new(row, col)),
                None => self.edge != Edge::Open,
            })
            .map_or(f64::INFINITY, |at| at.entered * body)
    }

    fn both_ways(&self, from: Point, turn: u32) -> [f64; 2] {
        [turn, turn + RAYS / 2].map(|turn| self.to_wall(from, turn))
    }
}

#[cfg(test)]
mod tests {
    use headstart_core::Grid;
    use headstart_core::terrain::Moves;
    use headstart_geo::GridSpec;

    use super::*;
    use crate::hazard::{Hazard, Unknown};
    use crate::map::Map;
    use crate::snap::Snap;

    const CELLS: usize = 48;

    /// For each cell of floor in a plan that is turned by some angle, its place in the plan and
    /// whether it is snapped to the ground. Cells are 1 wide, and the plan's origin is in the middle.
    fn snapped(
        random: &mut fastrand::Rng,
        (body, angle): (f64, f64),
        is_floor: impl Fn(Point) -> bool,
    ) -> Vec<(Point, bool)> {
        let grid = GridSpec::of_pixels(CELLS, CELLS);
        let (sin, cos) = angle.sin_cos();
        let [x, y] = [(); 2].map(|()| CELLS as f64 / 2.0 + random.f64());
        let in_plan = |cell: Cell| {
            let (x, y) = (cell.col as f64 - x, cell.row as f64 - y);
            Point::new(x * cos + y * sin, y * cos - x * sin)
        };
        let cells = (0..CELLS * CELLS).map(|at| Cell::new(at / CELLS, at % CELLS));
        let floor = cells.clone().map(|cell| is_floor(in_plan(cell)));
        let floor = Grid::from_values(CELLS, CELLS, floor.collect()).unwrap();
        let mut terrain = Terrain::new(floor, None, 1.0, Moves::default()).unwrap();
        terrain.build_walls();
        terrain.fit_body(body, Point::new(1.0, 1.0), Edge::Wall);
        let map = Map {
            grid,
            crs: None,
            unit: 1.0,
            is_floor_plan: true,
            divisions: 1.0,
        };
        let hazard = Hazard::absent(grid);
        let snapper = Snapper::new(&map, &terrain, &hazard, body + 1.0, Unknown::Block);
        let is_snapped = |cell| matches!(snapper.snap(grid.centre(cell)), Snap::Joined(_));
        let floor = cells.filter(|&cell| terrain.is_floor(cell));
        floor
            .map(|cell| (in_plan(cell), is_snapped(cell)))
            .collect()
    }

    #[test]
    fn at_any_angle_a_narrow_door_stops_people_and_a_corner_does_not() {
        let mut random = fastrand::Rng::with_seed(1);
        for trial in 0..24 {
            let (body, is_upright) = (4.0 + 8.0 * random.f64(), trial % 4 == 0);
            let study = (body, if is_upright { 0.0 } else { random.f64() * TAU });
            let gap = 2.0 + (body - 4.0) * random.f64();
            let (wall, recess) = (2.0 + 4.0 * random.f64(), if is_upright { 2.0 } else { 4.0 });
            let is_in = |at: Point, width: f64, top: f64, depth: f64| {
                at.x.abs() < width / 2.0 && (top..top + depth).contains(&at.y)
            };
            let room = |at| is_in(at, 28.0, -16.0, 16.0);
            let plain = snapped(&mut random, study, room);
            assert!(plain.iter().all(|it| it.1), "{study:?}");
            // The floor behind the door is too narrow to be ground.
            for (depth, behind) in [(wall, body / 2.0), (recess, 0.0)] {
                let is_floor =
                    |at| room(at) || is_in(at, gap, 0.0, depth) || is_in(at, 28.0, depth, behind);
                let cells = snapped(&mut random, study, is_floor);
                let through = cells.iter().find(|it| it.1 && it.0.y > depth / 2.0);
                assert_eq!(through, None, "{study:?}, {gap} wide, {depth} deep");
            }
        }
    }
}
