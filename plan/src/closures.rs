//! Closures: the cells that they take, and where in a cell they lie.

use headstart_core::{Cell, Grid};
use headstart_geo::cellwise::par_zip;
use headstart_geo::rasterize::corners_within;
use headstart_geo::vector::Shape;
use headstart_geo::{Bounds, GridSpec, Point};

/// A closure that is within so many metres of a road may be meant for it.
pub const BESIDE: f64 = 20.0;

#[derive(Default)]
pub struct Closures {
    cells: Option<Grid<bool>>,
    /// Those that a raster closes, and so from side to side.
    whole: Option<Grid<bool>>,
    /// In the map's coordinates.
    shapes: Vec<Shape>,
}

impl Closures {
    /// Adds cells, with the shapes that they were made of unless they are a raster's.
    pub fn add(&mut self, cells: Grid<bool>, shapes: Option<Vec<Shape>>) {
        let join = |all: &mut Option<Grid<bool>>, cells: Grid<bool>| match all {
            Some(all) => par_zip(all, &cells, |one, other| one | other),
            None => *all = Some(cells),
        };
        match shapes {
            Some(shapes) => self.shapes.extend(shapes),
            None => join(&mut self.whole, cells.clone()),
        }
        join(&mut self.cells, cells);
    }

    pub fn contains(&self, cell: Cell) -> bool {
        self.cells.as_ref().is_some_and(|cells| cells[cell])
    }

    /// The corners of what is closed within a cell, in grid space.
    pub fn corners_in(&self, cell: Cell, grid: GridSpec) -> Vec<Point> {
        let corner = |by: f64| grid.to_map(Point::new(cell.col as f64 + by, cell.row as f64 + by));
        let bounds = Bounds {
            min: corner(0.0),
            max: corner(0.0),
        }
        .including(corner(1.0));
        let mut corners = Vec::new();
        if !self.whole.as_ref().is_some_and(|whole| whole[cell]) {
            let near = bounds.grown(1e-6 * bounds.diagonal());
            corners.extend(
                self.shapes
                    .iter()
                    .flat_map(|shape| corners_within(shape, near)),
            );
        }
        if corners.is_empty() {
            corners.extend(bounds.corners());
        }
        corners.into_iter().map(|at| grid.to_grid(at)).collect()
    }
}
