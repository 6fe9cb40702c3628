//! How far each cell is from a wall, so that a ray can cross open floor in a few strides.

use headstart_core::{Cell, Grid};
use headstart_geo::Point;

/// The chessboard distance from each cell to a wall or to the grid's border, up to 255.
pub struct Clearance(Grid<u8>);

impl Clearance {
    pub fn new(rows: usize, cols: usize, is_floor: impl Fn(Cell) -> bool) -> Self {
        let mut steps = Grid::filled(rows, cols, 0u8);
        let inner = |count: usize| 1..count.saturating_sub(1);
        let cells = inner(rows).flat_map(|row| inner(cols).map(move |col| Cell::new(row, col)));
        for cell @ Cell { row, col } in cells.clone().filter(|&it| is_floor(it)) {
            let before = [
                (row, col - 1),
                (row - 1, col - 1),
                (row - 1, col),
                (row - 1, col + 1),
            ];
            steps[cell] = least(&steps, before).saturating_add(1);
        }
        for cell @ Cell { row, col } in cells.rev() {
            let after = [
                (row, col + 1),
                (row + 1, col + 1),
                (row + 1, col),
                (row + 1, col - 1),
            ];
            steps[cell] = steps[cell].min(least(&steps, after).saturating_add(1));
        }
        Self(steps)
    }

    /// A share of the segment in grid space up to which it is sure to be on floor; 1 or more for all.
    pub fn free_share(&self, from: Point, to: Point) -> f64 {
        let (length, mut share) = ((to.x - from.x).abs().max((to.y - from.y).abs()), 0.0);
        while share < 1.0 {
            // A point off the grid stands for a cell on its border, which has no clearance.
            let at = from.towards(to, share);
            let index = |at: f64, count: usize| (at as usize).min(count - 1);
            match self.0[Cell::new(index(at.y, self.0.rows()), index(at.x, self.0.cols()))] {
                ..=1 => break,
                cells => share += f64::from(cells - 1) / length,
            }
        }
        share
    }
}

fn least(steps: &Grid<u8>, cells: [(usize, usize); 4]) -> u8 {
    cells.into_iter().fold(u8::MAX, |least, (row, col)| {
        least.min(steps[Cell::new(row, col)])
    })
}

#[cfg(test)]
mod tests {
    use headstart_geo::rasterize::trace;

    use super::*;

    #[test]
    fn no_stride_passes_a_wall_that_tracing_finds() {
        let (mut random, mut skipped) = (fastrand::Rng::with_seed(1), 0.0);
        for _ in 0..50 {
            let (rows, cols) = (random.usize(1..40), random.usize(1..40));
            let floor = Vec::from_iter((0..rows * cols).map(|_| random.f64() < 0.99));
            let is_floor =
                |at: Cell| at.row < rows && at.col < cols && floor[at.row * cols + at.col];
            let clearance = Clearance::new(rows, cols, is_floor);
            for _ in 0..200 {
                let [from, to] = [(); 2]
                    .map(|()| Point::new(44.0 * random.f64() - 2.0, 44.0 * random.f64() - 2.0));
                let free = clearance.free_share(from, to);
                let wall = trace(from, to)
                    .find(|at| !is_floor(Cell::new(at.row as usize, at.col as usize)));
                assert!(wall.is_none_or(|it| free <= it.entered + 1e-9));
                skipped += free;
            }
        }
        assert!(skipped > 100.0);
    }
}
