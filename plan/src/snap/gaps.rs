//! Tells a gap that is too narrow for `--body` from other floor that is near a wall.
//!
//! A short line from wall to wall may span a doorway or a passage. But it may also just cut off a
//! room's corner, or a step of a slanted wall, and then the line beside it is much shorter.

use std::f64::consts::PI;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use headstart_core::Cell;
use headstart_geo::rasterize::trace;
use headstart_geo::{GridSpec, Point, grid_centre};

use super::clearance::Clearance;
use super::{Snapper, Walk};
use crate::terrain::{Barrier, Edge, Terrain};

/// Walls are looked for along at least this many lines through a cell.
const FEWEST_LINES: f64 = 32.0;

impl Snapper<'_> {
    /// Many walks pass one cell, so each is measured once.
    pub fn is_too_narrow(&self, cell: Cell) -> bool {
        let grid = self.map.grid;
        let unmeasured = || Vec::from_iter((0..grid.rows * grid.cols).map(|_| AtomicU8::new(0)));
        let known = &self.narrow.get_or_init(unmeasured)[cell.row * grid.cols + cell.col];
        if known.load(Relaxed) == 0 {
            let is_narrow = self.has_line(cell, |rays, at, way| rays.spans_gap(at, way));
            known.store(1 + u8::from(is_narrow), Relaxed);
        }
        known.load(Relaxed) == 2
    }

    /// Whether a walk passes where the walls close in to less than `--body`, or within a cell of a gap.
    /// The first is so in a room's corner, but also in a splayed door, which has the same shape.
    pub fn is_cramped(&self, walk: &Walk) -> bool {
        let grid = self.map.grid;
        let cells = walk.crossings().filter_map(|at| grid.cell(at.row, at.col));
        let mut cells = cells.filter(|&cell| self.terrain.barriers[cell] == Barrier::Tight);
        cells.any(|cell| {
            self.has_line(cell, |rays, at, way| rays.spans_recess(at, way))
                || self.touches_gap(cell)
        })
    }

    fn touches_gap(&self, cell: Cell) -> bool {
        let mut around = self.map.grid.around(cell);
        around.any(|it| self.terrain.barriers[it] == Barrier::Tight && self.is_too_narrow(it))
    }

    fn has_line(&self, cell: Cell, test: fn(&Rays, Point, Point) -> bool) -> bool {
        let (terrain, cell_size, grid) = (self.terrain, self.map.cell_size(), self.map.grid);
        let measure = || Clearance::new(grid.rows, grid.cols, |it| terrain.is_floor(it));
        let clearance = self.clearance.get_or_init(measure);
        let reach = terrain.body / cell_size.x.min(cell_size.y);
        // They are at most a cell apart at their ends, so that none misses the end of a thin wall.
        let lines = (PI * reach).max(FEWEST_LINES).ceil() as u32;
        let lines = lines.next_multiple_of(4);
        let ways = (0..lines).map(|at| (f64::from(at) * PI / f64::from(lines)).sin_cos());
        // The grid's edge may be one side of a gap, but must not hide the jambs of a door in it.
        let to_edge =
            (cell.row.min(cell.col)).min((grid.rows - cell.row).min(grid.cols - cell.col));
        let near_edge =
            Some(terrain.edge).filter(|&it| it != Edge::Open && to_edge as f64 <= reach + 2.0);
        [Edge::Open].into_iter().chain(near_edge).any(|edge| {
            let rays = Rays {
                terrain,
                clearance,
                grid,
                cell_size,
                edge,
            };
            (ways.clone()).any(|(y, x)| test(&rays, grid_centre(cell), Point::new(x, y)))
        })
    }
}

/// Lines from points in grid space, with their lengths in metres. A `way` is a vector 1 m long.
struct Rays<'a> {
    terrain: &'a Terrain,
    clearance: &'a Clearance,
    grid: GridSpec,
    cell_size: Point,
    edge: Edge,
}

impl Rays<'_> {
    /// Whether the line through a point is no longer than either of those beside it.
    fn spans_gap(&self, through: Point, way: Point) -> bool {
        let slack = 0.01 * self.cell_size.x;
        self.short_line(through, way)
            .is_some_and(|(own, beside)| beside.iter().all(|&it| it > own - slack))
    }

    /// Whether even the longer of those beside it is shorter than the body, as by a mere step it is not.
    fn spans_recess(&self, through: Point, way: Point) -> bool {
        self.short_line(through, way).is_some_and(|(own, beside)| {
            (own..self.terrain.body).contains(&beside[0].max(beside[1]))
        })
    }

    /// The length of the line through a point from wall to wall, if it is shorter than the body, and
    /// the lengths of those that run a cell to either side of it.
    fn short_line(&self, through: Point, way: Point) -> Option<(f64, [f64; 2])> {
        let [ahead, behind] = self.both_ways(through, way)?;
        let side = self.cell_size.x.max(self.cell_size.y);
        let middle = self.along(through, way, (ahead - behind) / 2.0);
        let beside = |aside: f64| {
            let from = self.along(middle, Point::new(-way.y, way.x), aside);
            self.both_ways(from, way)
                .map_or(f64::INFINITY, |it| it[0] + it[1])
        };
        Some((ahead + behind, [side, -side].map(beside)))
    }

    /// The metres to the walls ahead and behind, if those are less than the body apart.
    fn both_ways(&self, from: Point, way: Point) -> Option<[f64; 2]> {
        let body = self.terrain.body * (1.0 - 1e-9);
        let free = |metres| {
            self.clearance
                .free_share(from, self.along(from, way, metres))
        };
        if free(body) + free(-body) >= 1.0 {
            return None;
        }
        let ahead = self.to_wall(from, way, body)?;
        Some([ahead, self.to_wall(from, way, ahead - body)?])
    }

    fn along(&self, from: Point, way: Point, metres: f64) -> Point {
        let size = self.cell_size;
        Point::new(
            from.x + metres * way.x / size.x,
            from.y + metres * way.y / size.y,
        )
    }

    /// Within so many metres, which go backwards if they are negative.
    fn to_wall(&self, from: Point, way: Point, metres: f64) -> Option<f64> {
        trace(from, self.along(from, way, metres))
            .find(|at| match self.grid.cell(at.row, at.col) {
                Some(cell) => !self.terrain.is_floor(cell),
                None => self.edge != Edge::Open,
            })
            .map(|at| at.entered * metres.abs())
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use headstart_core::Grid;
    use headstart_core::terrain::Moves;

    use super::*;
    use crate::hazard::{Hazard, Unknown};
    use crate::map::Map;
    use crate::snap::Snap;

    /// A plan that is turned by some angle about the middle of a square of cells that are 1 wide, and
    /// each cell's place in it.
    fn drawn(
        random: &mut fastrand::Rng,
        side: usize,
        (body, angle): (f64, f64),
        is_floor: impl Fn(Point) -> bool,
    ) -> (Map, Terrain, Grid<Point>) {
        let (sin, cos) = angle.sin_cos();
        let [x, y] = [(); 2].map(|()| side as f64 / 2.0 + random.f64());
        let in_plan = Vec::from_iter((0..side * side).map(|at| {
            let (x, y) = ((at % side) as f64 - x, (at / side) as f64 - y);
            Point::new(x * cos + y * sin, y * cos - x * sin)
        }));
        let floor = in_plan.iter().map(|&at| is_floor(at));
        let floor = Grid::from_values(side, side, floor.collect()).unwrap();
        let mut terrain = Terrain::new(floor, None, 1.0, Moves::default()).unwrap();
        terrain.build_walls();
        terrain.fit_body(body, Point::new(1.0, 1.0), Edge::Open);
        let map = Map {
            grid: GridSpec::of_pixels(side, side),
            crs: None,
            unit: 1.0,
            is_floor_plan: true,
            divisions: 1.0,
        };
        (
            map,
            terrain,
            Grid::from_values(side, side, in_plan).unwrap(),
        )
    }

    /// For each cell of floor, its place in the plan and whether it is snapped to the ground.
    fn snapped(
        random: &mut fastrand::Rng,
        study: (f64, f64),
        is_floor: impl Fn(Point) -> bool,
    ) -> Vec<(Point, bool)> {
        let (map, terrain, in_plan) = drawn(random, 48, study, is_floor);
        let hazard = Hazard::absent(map.grid);
        let snapper = Snapper::new(&map, &terrain, &hazard, study.0 + 1.0, Unknown::Block);
        let is_snapped = |cell| matches!(snapper.snap(map.grid.centre(cell)), Snap::Joined(_));
        let floor = in_plan.cells().filter(|&cell| terrain.is_floor(cell));
        floor
            .map(|cell| (in_plan[cell], is_snapped(cell)))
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

    #[test]
    fn a_wide_body_does_not_miss_the_ends_of_a_thin_wall() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..6 {
            let angle = random.f64() * TAU;
            let is_floor = |at: Point| at.x.abs() < 35.0 || at.y.abs() > 1.0;
            let (map, terrain, in_plan) = drawn(&mut random, 100, (90.0, angle), is_floor);
            let hazard = Hazard::absent(map.grid);
            let snapper = Snapper::new(&map, &terrain, &hazard, 0.0, Unknown::Block);
            let is_in_door =
                |&cell: &Cell| in_plan[cell].x.abs() < 35.0 && in_plan[cell].y.abs() < 1.0;
            let mut door = in_plan.cells().filter(is_in_door);
            assert_eq!(
                door.find(|&cell| !snapper.touches_gap(cell)),
                None,
                "{angle}"
            );
        }
    }
}
