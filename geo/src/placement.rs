//! Where a raster's cells lie on a map that may be in another coordinate system.

use std::sync::Arc;

use headstart_core::Cell;

use crate::crs::Crs;
use crate::{Bounds, GridSpec, Point};

/// Corners that are closer than this share of a cell differ only by the rounding of a header.
const SAME_CORNER: f64 = 1e-4;

/// How many pieces a side of a raster, which may be curved on the map, is measured in.
const PIECES: usize = 32;

/// A grid, and the way from its coordinates to the map's.
#[derive(Clone, Debug)]
pub struct Placement {
    /// In its own coordinates.
    pub grid: GridSpec,
    /// Its own system and the map's, if they differ.
    systems: Option<Arc<[Crs; 2]>>,
}

impl From<GridSpec> for Placement {
    fn from(grid: GridSpec) -> Self {
        Self::new(grid, None)
    }
}

impl Placement {
    pub fn new(grid: GridSpec, systems: Option<Arc<[Crs; 2]>>) -> Self {
        Self { grid, systems }
    }

    /// Whether its rows and columns run along the map's axes.
    pub fn is_upright(&self) -> bool {
        self.systems.is_none() && !self.grid.is_rotated()
    }

    /// The map's coordinates of a point in grid space.
    pub fn to_map(&self, point: Point) -> Option<Point> {
        let own = self.grid.to_map(point);
        match self.systems.as_deref() {
            Some([from, map]) => from.moved(own, map),
            None => Some(own),
        }
    }

    /// The reverse of [`Self::to_map`].
    pub fn to_grid(&self, point: Point) -> Option<Point> {
        Some(self.grid.to_grid(self.to_own(point)?))
    }

    /// The cell that holds a point of the map.
    pub fn cell_at(&self, point: Point) -> Option<Cell> {
        self.grid.cell_at(self.to_own(point)?)
    }

    pub fn to_own(&self, point: Point) -> Option<Point> {
        let Some([own, map]) = self.systems.as_deref() else {
            return Some(point);
        };
        let mut moved = map.moved(point, own)?;
        // A raster's longitudes may run to 360, or across the date line.
        if own.is_degrees() {
            moved.x += 360.0 * ((self.grid.bounds().centre().x - moved.x) / 360.0).round();
        }
        Some(moved)
    }

    /// The rectangle on the map that holds it, if all of its outline has a place there.
    pub fn bounds(&self) -> Option<Bounds> {
        let (cols, rows) = (self.grid.cols as f64, self.grid.rows as f64);
        let outline = (0..=PIECES).flat_map(|piece| {
            let [x, y] = [cols, rows].map(|side| side * piece as f64 / PIECES as f64);
            [(x, 0.0), (x, rows), (0.0, y), (cols, y)]
        });
        let outline = outline.map(|(x, y)| self.to_map(Point::new(x, y)));
        Bounds::around(outline.collect::<Option<Vec<_>>>()?)
    }

    /// The least width of a cell on the map, among those at its corners and in its middle.
    pub fn finest(&self) -> Option<f64> {
        let last = Point::new(self.grid.cols as f64 - 1.0, self.grid.rows as f64 - 1.0);
        let cells = Bounds::around([Point::default(), last])?;
        let samples = cells.corners().into_iter().chain([cells.centre()]);
        samples.filter_map(|at| self.width_at(at)).reduce(f64::min)
    }

    /// The least width on the map of a cell that starts at this point in grid space.
    pub fn width_at(&self, at: Point) -> Option<f64> {
        let corner = self.to_map(at)?;
        let side = |x, y| {
            let end = self.to_map(Point::new(at.x + x, at.y + y))?;
            Some(Point::new(end.x - corner.x, end.y - corner.y))
        };
        let (one, other) = (side(1.0, 0.0)?, side(0.0, 1.0)?);
        let area = (one.x * other.y - one.y * other.x).abs();
        Some(area / one.x.hypot(one.y).max(other.x.hypot(other.y)))
    }

    /// Whether the two have the same cells in the same order.
    pub fn has_cells_of(&self, other: &Self) -> bool {
        let GridSpec { rows, cols, .. } = self.grid;
        let stays = |(x, y): (usize, usize)| {
            let corner = Point::new(x as f64, y as f64);
            let moved = other.grid.to_grid(self.grid.to_map(corner));
            (moved.x - corner.x).abs().max((moved.y - corner.y).abs()) <= SAME_CORNER
        };
        (rows, cols) == (other.grid.rows, other.grid.cols)
            && [(0, 0), (cols, 0), (0, rows)].into_iter().all(stays)
            && match (self.systems.as_deref(), other.systems.as_deref()) {
                (Some([own, _]), Some([other, _])) => own.agrees_with(other, self.grid.bounds()),
                (own, other) => own.is_none() && other.is_none(),
            }
    }
}
