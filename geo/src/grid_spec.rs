//! Where a grid's cells lie in the map's coordinates.

use anyhow::{Result, ensure};
use headstart_core::Cell;

use crate::{Bounds, Point};

/// A grid's size and its place on the map. A raster's may be rotated; a plan's never is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GridSpec {
    pub rows: usize,
    pub cols: usize,
    /// The outer corner of the first cell.
    pub origin: Point,
    /// The change in x from column to column, and in y from row to row (negative if north is up).
    pub step: Point,
    /// The change in x from row to row, and in y from column to column: zero unless it is rotated.
    pub skew: Point,
    /// False for an image or a text map, whose coordinates are columns and rows.
    pub georeferenced: bool,
}

impl GridSpec {
    /// The grid in which whole numbers are cell centres, counted from the top left.
    pub fn of_pixels(rows: usize, cols: usize) -> Self {
        let (origin, step) = (Point::new(-0.5, -0.5), Point::new(1.0, 1.0));
        Self {
            rows,
            cols,
            origin,
            step,
            skew: Point::default(),
            georeferenced: false,
        }
    }

    /// The grid with north up that has this lower left corner and this size of cell.
    pub fn north_up(rows: usize, cols: usize, lower_left: Point, cell: Point) -> Self {
        let origin = Point::new(lower_left.x, lower_left.y + rows as f64 * cell.y);
        Self {
            rows,
            cols,
            origin,
            step: Point::new(cell.x, -cell.y),
            skew: Point::default(),
            georeferenced: true,
        }
    }

    pub fn is_rotated(self) -> bool {
        self.skew != Point::default()
    }

    /// The lengths of a cell's sides, along a row and along a column.
    pub fn cell_sides(self) -> Point {
        let Self { step, skew, .. } = self;
        Point::new(step.x.hypot(skew.y), step.y.hypot(skew.x))
    }

    /// The point in grid space, where cell (row, col) spans x from col to col + 1 and y from
    /// row to row + 1.
    pub fn to_grid(self, point: Point) -> Point {
        let Self { step, skew, .. } = self;
        let (x, y) = (point.x - self.origin.x, point.y - self.origin.y);
        if !self.is_rotated() {
            return Point::new(x / step.x, y / step.y);
        }
        let area = step.x * step.y - skew.x * skew.y;
        Point::new(
            (x * step.y - y * skew.x) / area,
            (y * step.x - x * skew.y) / area,
        )
    }

    /// The reverse of [`GridSpec::to_grid`].
    pub fn to_map(self, point: Point) -> Point {
        Point::new(
            self.origin.x + point.x * self.step.x + point.y * self.skew.x,
            self.origin.y + point.y * self.step.y + point.x * self.skew.y,
        )
    }

    pub fn centre(self, cell: Cell) -> Point {
        self.to_map(grid_centre(cell))
    }

    /// The cell at this signed row and column, if it is on the grid.
    pub fn cell(self, row: i64, col: i64) -> Option<Cell> {
        let cell = Cell::new(row.try_into().ok()?, col.try_into().ok()?);
        (cell.row < self.rows && cell.col < self.cols).then_some(cell)
    }

    /// The cell and its eight neighbours, as far as they are on the grid.
    pub fn around(self, cell: Cell) -> impl Iterator<Item = Cell> {
        (0..9).filter_map(move |at| {
            self.cell(cell.row as i64 + at / 3 - 1, cell.col as i64 + at % 3 - 1)
        })
    }

    /// The cell that holds the point. The grid's outer edge belongs to it on all four sides, whatever
    /// rounding has made of it.
    pub fn cell_at(self, point: Point) -> Option<Cell> {
        let at = self.to_grid(point);
        let index = |at: f64, count: usize| {
            (-1e-7..=count as f64 + 1e-7)
                .contains(&at)
                .then(|| (at as usize).min(count - 1))
        };
        Some(Cell::new(index(at.y, self.rows)?, index(at.x, self.cols)?))
    }

    /// As [`GridSpec::cell_at`], for a point in grid space.
    pub fn cell_holding(self, point: Point) -> Option<Cell> {
        self.cell_at(self.to_map(point))
    }

    pub fn bounds(self) -> Bounds {
        let (cols, rows) = (self.cols as f64, self.rows as f64);
        let first = Bounds {
            min: self.origin,
            max: self.origin,
        };
        [(cols, 0.0), (0.0, rows), (cols, rows)]
            .map(|(x, y)| self.to_map(Point::new(x, y)))
            .into_iter()
            .fold(first, Bounds::including)
    }

    /// The reverse of [`GridSpec::padded`].
    pub fn cropped(self, by: usize) -> Self {
        let origin = self.to_map(Point::new(by as f64, by as f64));
        Self {
            rows: self.rows - 2 * by,
            cols: self.cols - 2 * by,
            origin,
            ..self
        }
    }

    /// The same cells with `by` more on every side.
    pub fn padded(self, by: usize) -> Self {
        let origin = self.to_map(Point::new(-(by as f64), -(by as f64)));
        Self {
            rows: self.rows + 2 * by,
            cols: self.cols + 2 * by,
            origin,
            ..self
        }
    }
}

/// A cell's centre in grid space.
pub fn grid_centre(cell: Cell) -> Point {
    Point::new(cell.col as f64 + 0.5, cell.row as f64 + 0.5)
}

/// The most cells that a raster or a plan's grid may have: 20,000 x 20,000.
pub const MAX_CELLS: usize = 400_000_000;

/// Refuses a size before anything is allocated for it.
pub fn check_size(rows: usize, cols: usize) -> Result<()> {
    ensure!(
        rows > 0 && cols > 0,
        "a grid of {cols} x {rows} has no cells"
    );
    ensure!(
        rows.checked_mul(cols)
            .is_some_and(|cells| cells <= MAX_CELLS),
        "{cols} x {rows} cells is over the limit of {} million",
        MAX_CELLS / 1_000_000
    );
    Ok(())
}
