//! Roads that run exactly through a corner of the hazard's cells.

use headstart_core::Grid;
use headstart_geo::{GridSpec, Point};
use rayon::prelude::*;

use crate::Warning;
use crate::log::Log;
use crate::roads::Roads;

/// A point that is within so many cells of a corner is on it.
const ON_CORNER: f64 = 1e-5;

/// Warns of a road that passes between two cells of the hazard that touch at a corner.
pub fn warn(roads: &Roads, grid: GridSpec, arrival: &Grid<f32>, log: &Log) {
    let is_pinched = |&place: &Point| {
        let at = grid.to_grid(place);
        let (row, col) = (at.y.round(), at.x.round());
        if (at.y - row).abs().max((at.x - col).abs()) > ON_CORNER {
            return false;
        }
        let time = |(up, left): (i64, i64)| {
            let cell = grid.cell(row as i64 - up, col as i64 - left);
            cell.map_or(f32::INFINITY, |cell| arrival[cell])
        };
        let [a, b, c, d] = [(0, 0), (1, 1), (0, 1), (1, 0)].map(time);
        a.max(b) < c.min(d) || c.max(d) < a.min(b)
    };
    let pinch = |section| {
        let segment = roads.segment(section);
        let ends = roads.pieces(grid, section).map(|piece| piece.end);
        let mut places = [0.0].into_iter().chain(ends).map(|end| segment.at(end));
        places.find(is_pinched)
    };
    let sections = (0..roads.sections.len()).into_par_iter();
    if let Some(place) = sections.find_map_first(pinch) {
        log.warn(Warning::RoadAtCorner(place));
    }
}
