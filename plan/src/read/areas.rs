//! People who are counted by area, and spread over the ground in it.

use headstart_geo::outline::Outline;
use headstart_geo::scatter::Sites;
use headstart_geo::vector::rings::area;
use headstart_geo::vector::{Feature, Features, Shape};
use headstart_geo::{Bounds, Point, Source};
use rayon::prelude::*;

use crate::Warning;
use crate::log::Log;
use crate::map::Map;
use crate::results::{Area, Areas, Evacuee};
use crate::warning::RowFault;

/// A row is one person, unless that would make more rows than this, or more cells of `people.csv`.
const MAX_ROWS: usize = 500_000;
const MAX_CELLS: usize = 5_000_000;

/// In metres: over a minute's walk from corner to corner.
const LARGE: f64 = 100.0;

/// In metres, how far in from its area's border a home is: more than rounding moves a border.
const INSET: f64 = 2.0;

/// An area with less than this share of its bounding box on the map gets a warning.
const MOSTLY: f64 = 0.99;

/// So does one with more than this share of it over [`LARGE`] from where its people are put.
const REMOTE: f64 = 0.25;

/// The rectangle around a feature's polygons, if it has any.
pub fn extent(feature: &Feature) -> Option<Bounds> {
    let polygons = feature
        .shapes
        .iter()
        .filter(|shape| matches!(shape, Shape::Polygon(_)));
    Bounds::around(polygons.flat_map(Shape::points))
}

/// For polygons that stand at their middles. On a small map, such as a floor, a room is large.
pub fn warn_if_large(layer: &Source, features: &Features, map: &Map, log: &Log) {
    let large = LARGE.min(map.grid.bounds().diagonal() * map.unit / 10.0);
    let sizes = features
        .features
        .iter()
        .filter_map(extent)
        .map(|it| it.diagonal() * map.unit);
    let sizes = Vec::from_iter(sizes.filter(|&metres| metres > large));
    if let Some(metres) = sizes.iter().copied().reduce(f64::max) {
        log.warn(Warning::LargeAreas {
            layer: layer.clone(),
            areas: sizes.len(),
            metres,
        });
    }
}

/// A layer of people, and someone for each of its features, who stands at its middle.
pub struct Counted<'a> {
    pub layer: &'a Source,
    pub features: &'a Features,
    pub people: Vec<Evacuee>,
    /// The column of head counts.
    pub heads: Option<usize>,
}

impl Counted<'_> {
    /// The people where they are spread. Each gains an attribute: the number of their area.
    pub fn spread(self, sites: &Sites, map: &Map, log: &Log) -> (Vec<Evacuee>, Areas) {
        let Features {
            columns, features, ..
        } = self.features;
        let total: f64 = self.people.iter().map(|person| person.heads).sum();
        let most_rows = MAX_ROWS.min(MAX_CELLS / (columns.len() + 1)).max(1);
        let lot = (total / most_rows as f64).ceil().max(1.0);
        let all: Vec<_> = (features.par_iter().zip(&self.people).enumerate())
            .map(|(at, (feature, whole))| sites.scatter(&feature.shapes, whole.heads, lot, at))
            .collect();
        let (mut people, mut list) = (Vec::new(), Vec::new());
        let cell = map.grid.cell_sides().distance(Point::default());
        let [mut bare, mut overhanging, mut parted, mut remote] = [(); 4].map(|()| Vec::new());
        let far = LARGE / map.unit;
        for ((feature, mut whole), lots) in features.iter().zip(self.people).zip(all) {
            let (start, place) = (people.len(), || self.features.place_of(feature));
            whole.attributes.push((list.len() + 1).to_string());
            match extent(feature).filter(|_| whole.heads > 0.0) {
                // One that is smaller than a cell may just miss every centre.
                Some(own) if lots.is_empty() => bare.extend((own.diagonal() > cell).then(place)),
                Some(own) if share_within(own, map.grid.bounds()) < MOSTLY => {
                    overhanging.push(place())
                }
                Some(_) if has_bare_part(feature, sites) => parted.push(place()),
                Some(own) if own.diagonal() > far && is_remote(feature, &lots, far) => {
                    remote.push(place())
                }
                _ => {}
            }
            for &(place, heads) in &lots {
                let mut part = Evacuee {
                    place: Some(place),
                    heads,
                    ..whole.clone()
                };
                if let Some(column) = self.heads {
                    part.attributes[column] = heads.to_string();
                }
                people.push(part);
            }
            people.extend(lots.is_empty().then_some(whole));
            list.push(Area {
                shapes: feature.shapes.clone(),
                attributes: feature.attributes.clone(),
                people: start..people.len(),
            });
        }
        for (fault, rows) in [
            (RowFault::NoGround, bare),
            (RowFault::Overhangs, overhanging),
            (RowFault::BarePart, parted),
            (RowFault::Remote, remote),
        ] {
            log.warn_of(self.layer, fault, rows);
        }
        let columns = columns.clone();
        (people, Areas { columns, list })
    }
}

/// Where each of an area's people lives. That is inside it, though the street that they were put on
/// may be its border with the next.
pub fn homes(area: &Area, people: &[Evacuee], unit: f64) -> Vec<Option<Point>> {
    let outlines = Vec::from_iter(area.shapes.iter().map(Outline::new));
    let within = |outline: &Outline, at: Point| {
        let (border, inset) = (outline.nearest(at)?, INSET / unit);
        if outline.holds(at) && border.distance(at) >= inset {
            return Some(at);
        }
        let step = |turn: u8| {
            let (sin, cos) = (45.0 * f64::from(turn)).to_radians().sin_cos();
            Point::new(border.x + inset * cos, border.y + inset * sin)
        };
        let depth = |it: &Point| outline.nearest(*it).map_or(0.0, |side| side.distance(*it));
        let inside = (0..8).map(step).filter(|&it| outline.holds(it));
        inside.max_by(|a, b| depth(a).total_cmp(&depth(b)))
    };
    let home = |at: Point| {
        let each = outlines.iter().filter_map(|outline| within(outline, at));
        each.min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)))
            .unwrap_or(at)
    };
    let own = people[area.people.clone()].iter();
    own.map(|person| person.place.map(home)).collect()
}

/// A feature's polygons, but for mere islets beside the others.
fn large_parts(feature: &Feature) -> impl Iterator<Item = &Shape> {
    let size = |shape: &Shape| match shape {
        Shape::Polygon(rings) => rings.first().map_or(0.0, |ring| area(ring).abs()),
        _ => 0.0,
    };
    let largest = feature.shapes.iter().map(size).fold(0.0, f64::max);
    feature
        .shapes
        .iter()
        .filter(move |it| size(it) > largest / 20.0)
}

/// Whether one of several parts gets nobody, as a point or a line among polygons does.
fn has_bare_part(feature: &Feature, sites: &Sites) -> bool {
    let is_mixed = (feature.shapes.iter()).any(|it| !matches!(it, Shape::Polygon(_)));
    is_mixed || feature.shapes.len() > 1 && large_parts(feature).any(|it| sites.misses(it))
}

/// Whether much of a polygon is `far` from all the feature's people.
fn is_remote(feature: &Feature, lots: &[(Point, f64)], far: f64) -> bool {
    let is_far = |at: &&Point| lots.iter().all(|lot| lot.0.distance(**at) > far);
    let mut parts = large_parts(feature).map(Shape::samples);
    parts.any(|all| all.iter().filter(is_far).count() as f64 > REMOTE * all.len() as f64)
}

fn share_within(own: Bounds, map: Bounds) -> f64 {
    let width = own.max.x.min(map.max.x) - own.min.x.max(map.min.x);
    let height = own.max.y.min(map.max.y) - own.min.y.max(map.min.y);
    width * height / ((own.max.x - own.min.x) * (own.max.y - own.min.y))
}
