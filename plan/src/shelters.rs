//! The refuges as they were drawn. To share a cell with one is not yet to be in it.

use headstart_core::Cell;
use headstart_geo::Point;
use headstart_geo::outline::Outline;
use headstart_geo::vector::Shape;
use rustc_hash::FxHashMap;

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
