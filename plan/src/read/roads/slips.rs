//! Places where a road's exact course makes an answer more hopeful than its data means.

use headstart_core::Grid;
use headstart_geo::outline::Outline;
use headstart_geo::segment::Segment;
use headstart_geo::vector::{Feature, Shape};
use headstart_geo::{GridSpec, Point};
use rayon::prelude::*;

use super::{TOUCHING, covered};
use crate::Warning;
use crate::log::Log;
use crate::options::ExitOptions;
use crate::options::values::{ExitChoice, Place};
use crate::read::vectors::{Vectors, warn_of_rows};
use crate::roads::{Roads, Span};
use crate::warning::RowFault;

/// A point that is within so many cells of a corner is on it.
const ON_CORNER: f64 = 1e-5;

/// Warns of a road that passes between two cells of the hazard that touch at a corner.
pub fn doubt_corners(roads: &Roads, grid: GridSpec, arrival: &Grid<f32>, log: &Log) {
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

/// Warns of exits with a sliver across a road, as an overlay of polygons leaves between two of them.
pub fn doubt_slivers(roads: &Roads, options: &ExitOptions, vectors: &Vectors, log: &Log) {
    let has_sliver = |shape: &Shape| {
        matches!(shape, Shape::Polygon(_)) && {
            let outline = Outline::new(shape);
            let crosses = |span: Span| {
                // Carried on, so that a sliver is crossed even if the road has a vertex in it.
                let own = roads.segment(span.section);
                let more = 1.0 / roads.metres(span.section);
                let road = Segment::new(own.at(-more), own.at(1.0 + more));
                let inside = outline.covered(road, 0.0);
                let is_thin = |&(from, to): &(f64, f64)| {
                    let held = inside
                        .iter()
                        .map(|it| (it.1.min(to) - it.0.max(from)).max(0.0));
                    0.0 < from && to < 1.0 && 2.0 * held.sum::<f64>() < to - from
                };
                outline
                    .covered(road, TOUCHING / roads.unit)
                    .iter()
                    .any(is_thin)
            };
            covered(roads, &outline).into_iter().any(crosses)
        }
    };
    let exits = options.exits.iter().filter_map(ExitChoice::place);
    for layer in exits.filter_map(Place::layer) {
        if let Some(features) = vectors.get(layer) {
            let has_it = |row: &Feature| row.shapes.iter().any(has_sliver);
            warn_of_rows(layer, features, RowFault::Sliver, has_it, log);
        }
    }
}
