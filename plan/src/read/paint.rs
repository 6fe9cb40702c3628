//! Lines and polygons, with their speeds, as cells.

use headstart_core::{Cell, Grid};
use headstart_geo::Source;
use headstart_geo::rasterize::{Cover, is_thin, rasterize, trace};
use headstart_geo::segment::{Segment, SegmentIndex};
use headstart_geo::vector::{Feature, Features, Interior, Shape, is_blank};

use super::speeds;
use super::vectors::warn_of_shapeless;
use crate::error::within;
use crate::log::Log;
use crate::map::Map;
use crate::roads::profile::By;
use crate::{Error, Result, Warning};

/// A line of speeds that is within so many metres of a street is that street.
const SAME_STREET: f64 = 2.0;

pub type Drawn<'a> = Vec<(&'a Source, &'a Features)>;

/// The features' shapes, each with its speed, in the order in which they are painted. A line lies
/// on top of polygons, as a street does on sand; among lines, or among polygons, the slowest counts.
pub fn with_speeds<'a>(
    drawn: &Drawn<'a>,
    attribute: Option<&str>,
    usual: f64,
    log: &Log,
) -> Result<Vec<(&'a Shape, f32)>> {
    let mut shapes: Vec<(&Shape, f32)> = Vec::new();
    let has_it = |features: &Features| attribute.is_some_and(|name| features.column(name).is_ok());
    for &(layer, features) in drawn {
        warn_of_shapeless(layer, features, log);
        let has_any = |name: &&str| {
            let is_set = |at: usize| {
                features
                    .features
                    .iter()
                    .any(|it: &Feature| !is_blank(&it.attributes[at]))
            };
            features.column(name).is_ok_and(is_set)
        };
        if features.column("highway").is_ok() && ["waterway", "barrier"].iter().any(has_any) {
            log.warn(Warning::WalkedRivers(layer.clone()));
        }
        // Of several files, some may lack the attribute.
        let name =
            attribute.filter(|_| has_it(features) || !drawn.iter().any(|(_, other)| has_it(other)));
        if let (Some(missing), None) = (attribute, name) {
            log.warn(Warning::MissingSpeedAttribute(
                layer.clone(),
                missing.to_owned(),
            ));
        }
        let column = within(layer, name.map(|name| features.column(name)).transpose())?;
        let own = within(layer, speeds::read(layer, features, column, By::Foot, log))?;
        for (feature, own) in features.features.iter().zip(own) {
            let speed = own.unwrap_or(usual) as f32;
            if !speed.is_finite() {
                return Err(Error::HugeSpeed.at(features.place_of(feature)).at(layer));
            }
            if speed > 0.0
                && feature
                    .shapes
                    .iter()
                    .any(|it| matches!(it, Shape::Point(_)))
            {
                log.warn(Warning::GroundPoints(layer.clone()));
            }
            shapes.extend(feature.shapes.iter().map(|shape| (shape, speed)));
        }
    }
    let on_top = |&(shape, speed): &(&Shape, f32)| match shape {
        Shape::Point(_) => speed == 0.0,
        shape => matches!(shape, Shape::Line(_)),
    };
    shapes.sort_by(|a, b| on_top(a).cmp(&on_top(b)).then(b.1.total_cmp(&a.1)));
    Ok(shapes)
}

/// The shapes' speeds, NaN where there are none. What cannot be walked takes every cell that it
/// touches, so that no part of it is too narrow to stop people.
pub fn painted(shapes: &[(&Shape, f32)], map: &Map) -> Grid<f32> {
    let mut speeds = map.filled(f32::NAN);
    for &(shape, speed) in shapes {
        let cover = if speed > 0.0 {
            Cover::Centres
        } else {
            Cover::Touched
        };
        rasterize(shape, map.grid, cover, |cell| speeds[cell] = speed);
        for cell in lost_arms(shape, speed, &speeds, map) {
            speeds[cell] = speed;
        }
    }
    speeds
}

/// The cells of faster ground through which a polygon passes between the centres, away from any block
/// of its own cells.
fn lost_arms(shape: &Shape, speed: f32, speeds: &Grid<f32>, map: &Map) -> Vec<Cell> {
    let (Shape::Polygon(rings), mut lost) = (shape, Vec::new()) else {
        return Vec::new();
    };
    let is_own = |row: i64, col: i64| {
        map.grid
            .cell(row, col)
            .is_some_and(|it| speeds[it] <= speed)
    };
    let is_by_block = |cell: Cell| {
        let [rows, cols] = [cell.row, cell.col].map(|at| at as i64 - 2..=at as i64 + 1);
        let mut corners = rows.flat_map(|row| cols.clone().map(move |col| (row, col)));
        corners.any(|(row, col)| (0..4).all(|at| is_own(row + at / 2, col + at % 2)))
    };
    for rim in rings.iter().cloned().map(Shape::Line) {
        rasterize(&rim, map.grid, Cover::Touched, |cell| {
            lost.extend((speeds[cell] > speed && !is_by_block(cell)).then_some(cell));
        });
    }
    lost
}

/// Slows each cell of the ground's lines and thin polygons to the speed that `others` give them.
/// Faster ground beside them may hold the cell's centre.
pub fn slow_lines(
    speeds: &mut Grid<f32>,
    ground: &[(&Shape, f32)],
    others: &[(&Shape, f32)],
    map: &Map,
) {
    let sides = |shapes: &[(&Shape, f32)]| {
        let mut sides = (Vec::new(), Vec::new());
        for &(shape, speed) in shapes {
            if let Shape::Line(line) = shape {
                sides.extend(
                    line.array_windows()
                        .map(|&[a, b]| (Segment::new(a, b), speed)),
                );
            }
        }
        sides
    };
    let (lines, of_lines) = sides(others);
    let (lines, areas) = (
        SegmentIndex::new(lines),
        Interior::new(others.iter().map(|it| it.0)),
    );
    let grid = map.grid;
    let rims = ground.iter().flat_map(|it| match it.0 {
        Shape::Polygon(rings) => &rings[..1.min(rings.len())],
        _ => &[],
    });
    let rims = rims
        .filter(|ring| is_thin(ring, grid))
        .flat_map(|ring| ring.array_windows());
    for side in sides(ground)
        .0
        .into_iter()
        .chain(rims.map(|&[a, b]| Segment::new(a, b)))
    {
        for at in trace(grid.to_grid(side.from), grid.to_grid(side.to)) {
            let point = side.at((at.entered + at.left) / 2.0);
            let on = lines.within(point, SAME_STREET / map.unit);
            let on = on.first().map(|it| of_lines[it.segment]);
            let own = on.or_else(|| areas.holders(point).map(|it| others[it].1).reduce(f32::min));
            if let Some((cell, own)) = grid.cell(at.row, at.col).zip(own)
                && own < speeds[cell]
            {
                speeds[cell] = own;
            }
        }
    }
}

/// The speed of the fastest shape that touches walkable ground, though it may have been given no cell.
pub fn top_speed(shapes: &[(&Shape, f32)], painted: f64, walkable: &Grid<bool>, map: &Map) -> f64 {
    let mut fastest = painted;
    for &(shape, speed) in shapes {
        if f64::from(speed) > fastest {
            rasterize(shape, map.grid, Cover::Touched, |cell| {
                fastest = if walkable[cell] {
                    speed.into()
                } else {
                    fastest
                };
            });
        }
    }
    fastest
}
