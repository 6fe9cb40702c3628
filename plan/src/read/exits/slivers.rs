//! Hairlines in exits and refuges, as an overlay leaves between two polygons. They reach far into the hazard.

use headstart_geo::outline::Outline;
use headstart_geo::vector::Shape;

use crate::Warning;
use crate::log::Log;
use crate::map::Map;
use crate::options::ExitOptions;
use crate::options::values::{ExitChoice, Place};
use crate::read::vectors::Vectors;

/// In metres: a sliver is thinner than the first, along sides that come to more than the second. A door is shorter.
const WIDTH: f64 = 0.2;
const LENGTH: f64 = 10.0;

pub fn warn_of_slivers(options: &ExitOptions, vectors: &Vectors, map: &Map, log: &Log) {
    let sliver = |shape: &Shape| {
        let (outline, mut metres) = (Outline::new(shape), 0.0);
        let last = outline.thin_sides(WIDTH / map.unit).find(|side| {
            metres += side.length() * map.unit;
            metres > LENGTH
        });
        Some(last?.at(0.5))
    };
    let exits = options.exits.iter().filter_map(ExitChoice::place);
    for layer in exits.chain(&options.refuges).filter_map(Place::layer) {
        let rows = vectors.get(layer).into_iter().flat_map(|it| &it.features);
        let shapes = rows.flat_map(|row| &row.shapes);
        let mut areas = shapes.filter(|shape| matches!(shape, Shape::Polygon(_)));
        if let Some(place) = areas.find_map(sliver) {
            log.warn(Warning::Sliver(layer.clone(), place));
        }
    }
}
