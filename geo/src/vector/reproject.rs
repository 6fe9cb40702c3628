//! Moves shapes into another system.
//!
//! Moving the vertices is enough for most. But a long side bends, and a polygon that holds a place
//! where the projection fails, as a box round the world does, turns inside out.

use anyhow::{Context, Result, ensure};

use super::rings::sides;
use super::{Interior, Shape};
use crate::crs::Crs;
use crate::{Bounds, Point};

/// In metres. At middle latitudes, a longer side in degrees bends by some 8 m or more.
const LONG_SIDE: f64 = 20e3;
/// In metres. A piece of a long side bends by about half a metre.
const PIECE: f64 = 5e3;
/// In metres. A polygon with a longer outline is checked, however short its sides are.
const LONG_OUTLINE: f64 = 2e6;
/// For all the shapes of a layer.
const MOST_ADDED: f64 = 2e6;
/// A polygon is checked at this many points each way.
const PROBES: u32 = 16;

pub struct Mover<'a> {
    from: &'a Crs,
    into: &'a Crs,
    /// The vertices that long sides have gained.
    added: f64,
}

impl<'a> Mover<'a> {
    pub fn new(from: &'a Crs, into: &'a Crs) -> Self {
        let added = 0.0;
        Self { from, into, added }
    }

    pub fn shape(&mut self, shape: &mut Shape) -> Result<()> {
        let Some(rings) = self.large(shape) else {
            return self.vertices(shape);
        };
        self.from.check_way_to(self.into)?;
        let moved = self.polygon(rings).filter(|it| self.is_alike(shape, it));
        *shape = moved.with_context(|| {
            let into = &self.into.name;
            format!("it covers too much of the Earth to be drawn in {into}; clip it to a box round the map, as with ogr2ogr -clipsrc")
        })?;
        ensure!(
            self.added <= MOST_ADDED,
            "its long sides, with those before it, are over the limit of {MOST_ADDED} added vertices; clip the layer to a box round the map"
        );
        Ok(())
    }

    fn vertices(&self, shape: &mut Shape) -> Result<()> {
        let project = |at: &mut Point| self.from.project(*at, self.into).map(|it| *at = it);
        shape.points_mut().try_for_each(project)
    }

    /// The rings of a polygon that needs more than its vertices moved.
    fn large<'b>(&self, shape: &'b Shape) -> Option<&'b [Vec<Point>]> {
        let Shape::Polygon(rings) = shape else {
            return None;
        };
        // A small polygon may lie across the antimeridian.
        let metres = |(a, b): (Point, Point)| {
            let across = (a.x - b.x).abs();
            let around = self.from.is_degrees().then_some((360.0 - across).abs());
            across.min(around.unwrap_or(across)).hypot(a.y - b.y) * self.from.rough_unit()
        };
        let mut sides = rings.iter().flat_map(|ring| sides(ring)).map(metres);
        let is_large = sides.clone().sum::<f64>() > LONG_OUTLINE || sides.any(|it| it > LONG_SIDE);
        is_large.then_some(rings)
    }

    fn polygon(&mut self, rings: &[Vec<Point>]) -> Option<Shape> {
        let mut moved = Vec::new();
        for ring in rings {
            let mut points = Vec::new();
            for (from, to) in sides(ring) {
                let metres = from.distance(to) * self.from.rough_unit();
                let is_cut = metres > LONG_SIDE && self.added <= MOST_ADDED;
                let pieces = if is_cut {
                    (metres / PIECE).ceil().min(MOST_ADDED)
                } else {
                    1.0
                };
                self.added += pieces - 1.0;
                points.extend((0..pieces as usize).map(|at| from.towards(to, at as f64 / pieces)));
            }
            moved.push(points);
        }
        let mut moved = Shape::Polygon(moved);
        self.vertices(&mut moved).ok().map(|()| moved)
    }

    /// Whether nearly all of some points all over a polygon stay on their side of its outline.
    fn is_alike(&self, shape: &Shape, moved: &Shape) -> bool {
        let Some(bounds) = Bounds::around(shape.points()) else {
            return true;
        };
        let [before, after] = [shape, moved].map(|it| Interior::new([it].into_iter()));
        let strays = |&at: &Point| {
            let is_held = self
                .from
                .moved(at, self.into)
                .is_some_and(|it| after.contains(it));
            is_held != before.contains(at)
        };
        // A diagonal side may pass through a whole row of them.
        bounds.lattice(PROBES).filter(strays).count() <= 2 * PROBES as usize
    }
}
