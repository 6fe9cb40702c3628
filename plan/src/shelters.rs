//! The refuges as they were drawn. To share a cell with one is not yet to be in it.

use headstart_core::Cell;
use headstart_geo::outline::Outline;
use headstart_geo::vector::Shape;
use headstart_geo::{Point, grid_centre};
use rustc_hash::FxHashMap;

use crate::map::Map;

/// Someone within so many metres of a refuge is in it, since places are often given in whole metres.
const INSIDE: f64 = 1.5;

#[derive(Default)]
pub struct Shelters {
    outlines: Vec<Outline>,
    /// Positions in `outlines`.
    of_cell: FxHashMap<Cell, Vec<usize>>,
}

impl Shelters {
    pub fn add(&mut self, shape: &Shape, cells: &[Cell]) {
        for &cell in cells {
            self.of_cell
                .entry(cell)
                .or_default()
                .push(self.outlines.len());
        }
        self.outlines.push(Outline::new(shape));
    }

    /// People who are spread over an area stand at a cell's centre, but may be anywhere in it. So
    /// they are moved to the corner that is farthest from its refuge.
    pub fn step_outside(&self, place: &mut Point, map: &Map) {
        let grid = map.grid;
        let Some(cell) = grid.cell_at(*place).filter(|&it| grid.centre(it) == *place) else {
            return;
        };
        let (centre, reach) = (grid_centre(cell), [-0.49, 0.49]);
        let corners = reach.map(|x| reach.map(|y| Point::new(centre.x + x, centre.y + y)));
        let outside = corners.into_iter().flatten().filter_map(|corner| {
            let corner = grid.to_map(corner);
            Some((self.metres_from(corner, cell, map.unit)?, corner))
        });
        if let Some((_, corner)) = outside.max_by(|a, b| a.0.total_cmp(&b.0)) {
            *place = corner;
        }
    }

    /// The metres from a place to the refuge in its cell, if there is one and they are outside it.
    /// `unit` is the metres in one unit of the map's coordinates.
    pub fn metres_from(&self, place: Point, cell: Cell, unit: f64) -> Option<f64> {
        let distance = |&at: &usize| {
            let outline = &self.outlines[at];
            let nearest = outline.nearest(place).filter(|_| !outline.holds(place));
            nearest.map_or(0.0, |it| it.distance(place) * unit)
        };
        let least = self
            .of_cell
            .get(&cell)?
            .iter()
            .map(distance)
            .reduce(f64::min);
        least.filter(|&metres| metres > INSIDE)
    }
}
