//! Where a grid's cells lie in the map's coordinates.

use std::fmt;

use headstart_core::Cell;
use serde::Serialize;

/// A place in some coordinates: the map's own unless said otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    pub fn swapped(self) -> Self {
        Self::new(self.y, self.x)
    }

    pub fn distance(self, other: Self) -> f64 {
        (self.x - other.x).hypot(self.y - other.y)
    }

    /// The point that lies `share` of the way to `other`.
    pub fn towards(self, other: Self, share: f64) -> Self {
        Self::new(
            self.x + (other.x - self.x) * share,
            self.y + (other.y - self.y) * share,
        )
    }

    pub fn could_be_degrees(self) -> bool {
        self.x.abs() <= 360.0 && self.y.abs() <= 90.0
    }
}

/// As `X,Y` is typed on the command line.
impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Small numbers may be degrees, and large ones are metres or feet.
        let scale = if self.x.abs().max(self.y.abs()) < 1e4 {
            1e6
        } else {
            1e2
        };
        let short = |value: f64| (value * scale).round() / scale + 0.0;
        write!(f, "{},{}", short(self.x), short(self.y))
    }
}

/// A rectangle along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Point,
    pub max: Point,
}

impl Bounds {
    /// The smallest rectangle that holds the points, if there are any.
    pub fn around(points: impl IntoIterator<Item = Point>) -> Option<Self> {
        let mut points = points.into_iter();
        let first = points.next()?;
        Some(points.fold(
            Self {
                min: first,
                max: first,
            },
            Self::including,
        ))
    }

    pub fn including(self, point: Point) -> Self {
        Self {
            min: Point::new(self.min.x.min(point.x), self.min.y.min(point.y)),
            max: Point::new(self.max.x.max(point.x), self.max.y.max(point.y)),
        }
    }

    pub fn grown(self, by: f64) -> Self {
        Self {
            min: Point::new(self.min.x - by, self.min.y - by),
            max: Point::new(self.max.x + by, self.max.y + by),
        }
    }

    pub fn contains(self, point: Point) -> bool {
        self.meets(Self {
            min: point,
            max: point,
        })
    }

    pub fn meets(self, other: Self) -> bool {
        self.min.x <= other.max.x
            && other.min.x <= self.max.x
            && self.min.y <= other.max.y
            && other.min.y <= self.max.y
    }

    pub fn centre(self) -> Point {
        self.min.towards(self.max, 0.5)
    }

    pub fn diagonal(self) -> f64 {
        self.min.distance(self.max)
    }

    pub fn corners(self) -> [Point; 4] {
        let Self { min, max } = self;
        [min, Point::new(max.x, min.y), max, Point::new(min.x, max.y)]
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} to {}", self.min, self.max)
    }
}

/// A grid's size and its place on the map. Rotated grids have no frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    pub rows: usize,
    pub cols: usize,
    /// The outer corner of the first cell.
    pub origin: Point,
    /// The change in x from column to column, and in y from row to row (negative if north is up).
    pub step: Point,
    /// False for an image or a text map, whose coordinates are columns and rows.
    pub georeferenced: bool,
}

impl Frame {
    /// The frame in which whole numbers are cell centres, counted from the top left.
    pub fn of_pixels(rows: usize, cols: usize) -> Self {
        let (origin, step) = (Point::new(-0.5, -0.5), Point::new(1.0, 1.0));
        Self {
            rows,
            cols,
            origin,
            step,
            georeferenced: false,
        }
    }

    /// The frame with north up that has this lower left corner and this size of cell.
    pub fn north_up(rows: usize, cols: usize, lower_left: Point, cell: Point) -> Self {
        let origin = Point::new(lower_left.x, lower_left.y + rows as f64 * cell.y);
        Self {
            rows,
            cols,
            origin,
            step: Point::new(cell.x, -cell.y),
            georeferenced: true,
        }
    }

    /// The point in grid space, where cell (row, col) spans x from col to col + 1 and y from
    /// row to row + 1.
    pub fn to_grid(self, point: Point) -> Point {
        Point::new(
            (point.x - self.origin.x) / self.step.x,
            (point.y - self.origin.y) / self.step.y,
        )
    }

    /// The reverse of [`Frame::to_grid`].
    pub fn to_map(self, point: Point) -> Point {
        Point::new(
            self.origin.x + point.x * self.step.x,
            self.origin.y + point.y * self.step.y,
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

    /// The cell that holds the point. The grid's outer edge belongs to it on all four sides.
    pub fn cell_at(self, point: Point) -> Option<Cell> {
        let at = self.to_grid(point);
        let index = |at: f64, count: usize| {
            (0.0..=count as f64)
                .contains(&at)
                .then(|| (at as usize).min(count - 1))
        };
        Some(Cell::new(index(at.y, self.rows)?, index(at.x, self.cols)?))
    }

    pub fn bounds(self) -> Bounds {
        let far = self.to_map(Point::new(self.cols as f64, self.rows as f64));
        Bounds {
            min: self.origin,
            max: self.origin,
        }
        .including(far)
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
