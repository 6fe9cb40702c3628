//! The ground that is nearest to a place, and whether a wall hides it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use headstart_core::Cell;
use headstart_geo::rasterize::trace;
use headstart_geo::regions::Runs;
use headstart_geo::segment::Segment;
use headstart_geo::{Point, grid_centre};
use rustc_hash::FxHashSet;

use super::Snapper;
use crate::terrain::Barrier;

impl Snapper<'_> {
    /// Of equally near cells, the first in reading order.
    pub(super) fn nearest(&self, runs: &Runs, from: Point) -> Option<(f64, Cell)> {
        let height = self.map.cell_size().y;
        let (own_row, own_col) = ((from.y as usize).min(runs.rows() - 1), from.x as u32);
        let mut best: Option<(f64, Cell)> = None;
        for rows in [
            &mut (0..own_row).rev() as &mut dyn Iterator<Item = usize>,
            &mut (own_row..runs.rows()),
        ] {
            for row in rows {
                if best
                    .is_some_and(|(metres, _)| (row as f64 + 0.5 - from.y).abs() * height > metres)
                {
                    break;
                }
                let runs = runs.row(row);
                let next = runs.partition_point(|run| run.end <= own_col);
                for run in runs[next.saturating_sub(1)..].iter().take(2) {
                    let cell = Cell::new(row, own_col.clamp(run.start, run.end - 1) as usize);
                    let found = (self.metres(from, cell), cell);
                    best = best.filter(|&best| best < found).or(Some(found));
                }
            }
        }
        best
    }

    /// The nearest walkable cell within reach that no wall hides. The search spreads from cell to
    /// cell as a line of sight would, so someone who is walled in costs little, whatever the reach.
    pub(super) fn nearest_in_sight(&self, from: Point, reach: f64) -> Option<(f64, Cell)> {
        let (grid, size) = (self.map.grid, self.map.cell_size());
        let own = grid.cell_holding(from);
        // A line passes only cells whose centres are at most this much farther than its end.
        let slack = size.x.hypot(size.y);
        let starts = own.map_or_else(|| self.border_within(from, reach + slack), |it| vec![it]);
        // Lengths are not negative, so their bits sort as they do.
        let entry = |cell| Reverse((self.metres(from, cell).to_bits(), cell));
        let mut queue = BinaryHeap::from_iter(starts.iter().copied().map(entry));
        let (mut seen, mut best) = (FxHashSet::from_iter(starts), None::<(f64, Cell)>);
        while let Some(Reverse((bits, cell))) = queue.pop() {
            let found = (f64::from_bits(bits), cell);
            if found.0 > best.map_or(reach, |(metres, _)| metres) + slack {
                break;
            }
            if !self.lets_through(cell, own) {
                continue;
            }
            let is_better = found.0 <= reach && best.is_none_or(|best| found < best);
            if is_better && self.terrain.given()[cell] && self.is_clear(from, cell) {
                best = Some(found);
            }
            queue.extend(grid.around(cell).filter(|&it| seen.insert(it)).map(entry));
        }
        best
    }

    /// The cells on the grid's border that are within so many metres.
    fn border_within(&self, from: Point, metres: f64) -> Vec<Cell> {
        let (grid, size) = (self.map.grid, self.map.cell_size());
        let around = |at: f64, cells: f64, count: usize| {
            (at - cells) as usize..((at + cells + 1.0) as usize).min(count)
        };
        let sides = around(from.y, metres / size.y, grid.rows)
            .flat_map(|row| [0, grid.cols - 1].map(|col| Cell::new(row, col)));
        let ends = around(from.x, metres / size.x, grid.cols)
            .flat_map(|col| [0, grid.rows - 1].map(|row| Cell::new(row, col)));
        sides.chain(ends).collect()
    }

    pub(super) fn cells_between(
        &self,
        from: Point,
        to: Cell,
    ) -> impl Iterator<Item = Cell> + use<> {
        let grid = self.map.grid;
        // Traced from the far end, so that it can stop where it leaves the grid.
        let cells = trace(grid_centre(to), from).map(move |at| grid.cell(at.row, at.col));
        let on_grid = cells.scan(0, |outside, cell| {
            *outside += usize::from(cell.is_none());
            (*outside < 3).then_some(cell)
        });
        on_grid.flatten()
    }

    /// Whether no wall is in the way.
    pub(super) fn is_clear(&self, from: Point, to: Cell) -> bool {
        let own = self.map.grid.cell_holding(from);
        let (fences, walk) = (&self.terrain.fences, Segment::new(from, grid_centre(to)));
        self.cells_between(from, to)
            .all(|cell| self.lets_through(cell, own))
            && !fences.as_ref().is_some_and(|it| it.bar(walk))
    }

    /// One may step out of the cell that one stands in, even if it counts as wall. Someone whom only
    /// `--body` moves stays on the floor, whether or not its walls are known to be walls.
    fn lets_through(&self, cell: Cell, own: Option<Cell>) -> bool {
        let barriers = &self.terrain.barriers;
        let is_squeezed = || own.is_some_and(|it| barriers[it] == Barrier::Tight);
        match barriers[cell] {
            Barrier::None => !is_squeezed() || self.terrain.is_floor(cell),
            Barrier::Tight => !self.is_too_narrow(cell),
            Barrier::Wall => Some(cell) == own,
        }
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
    use crate::terrain::{Edge, Terrain};

    #[test]
    fn spreading_finds_the_cell_that_trying_all_does() {
        let (mut random, mut found) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..300 {
            let (rows, cols) = (random.usize(1..14), random.usize(1..14));
            let cell = Point::new(1.0, 0.5 + random.f64());
            let map = Map {
                grid: GridSpec::north_up(rows, cols, Point::default(), cell),
                crs: None,
                unit: 1.0,
                is_floor_plan: true,
                divisions: 1.0,
            };
            let floor = Vec::from_iter((0..rows * cols).map(|_| random.f64() < 0.85));
            let floor = Grid::from_values(rows, cols, floor).unwrap();
            let mut terrain = Terrain::new(floor, None, 1.0, Moves::default()).unwrap();
            terrain.build_walls();
            terrain.fit_body(2.5 * random.f64(), cell, Edge::Open);
            let (hazard, reach) = (Hazard::absent(map.grid), 12.0 * random.f64());
            let snapper = Snapper::new(&map, &terrain, &hazard, reach, Unknown::Block);
            for _ in 0..10 {
                let from = Point::new(18.0 * random.f64() - 2.0, 18.0 * random.f64() - 2.0);
                let plain = (terrain.walkable.cells())
                    .filter(|&cell| terrain.walkable[cell] && snapper.is_clear(from, cell))
                    .map(|cell| (snapper.metres(from, cell), cell))
                    .filter(|&(metres, _)| metres <= reach)
                    .reduce(|best, next| if next < best { next } else { best });
                assert_eq!(snapper.nearest_in_sight(from, reach), plain);
                found += usize::from(plain.is_some());
            }
        }
        assert!(found > 500);
    }
}
