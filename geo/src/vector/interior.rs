//! Point-in-polygon tests for many points.

use super::Shape;
use super::rings::{cut, sides};
use crate::{Bounds, Point};

/// Tells quickly whether any of some polygons holds a point.
pub struct Interior {
    bottom: f64,
    band_height: f64,
    /// The sides that reach into each level band, with the position of their polygon.
    bands: Vec<Vec<(usize, (Point, Point))>>,
}

impl Interior {
    /// Shapes that are not polygons hold nothing.
    pub fn new<'a>(shapes: impl Iterator<Item = &'a Shape>) -> Self {
        let mut all = Vec::new();
        for (position, shape) in shapes.enumerate() {
            if let Shape::Polygon(rings) = shape {
                all.extend(
                    rings
                        .iter()
                        .flat_map(|ring| sides(ring))
                        .map(|side| (position, side)),
                );
            }
        }
        let (bottom, top) = Bounds::around(all.iter().map(|(_, side)| side.0))
            .map_or((0.0, 0.0), |it| (it.min.y, it.max.y));
        let count = all.len().isqrt().clamp(1, 1024);
        let mut interior = Self {
            bottom,
            band_height: (top - bottom) / count as f64,
            bands: vec![Vec::new(); count],
        };
        for side @ (_, (a, b)) in all {
            let bands = interior.band(a.y.min(b.y))..=interior.band(a.y.max(b.y));
            interior.bands[bands]
                .iter_mut()
                .for_each(|band| band.push(side));
        }
        interior
    }

    pub fn contains(&self, point: Point) -> bool {
        self.holders(point).next().is_some()
    }

    /// The positions of the shapes that hold a point.
    pub fn holders(&self, point: Point) -> impl Iterator<Item = usize> {
        let is_left = move |&&(_, (a, b)): &&(usize, (Point, Point))| {
            (a.y <= point.y) != (b.y <= point.y) && cut((a, b), point.y) < point.x
        };
        let polygons = self.bands[self.band(point.y)].chunk_by(|a, b| a.0 == b.0);
        let holding = polygons.filter(move |sides| sides.iter().filter(is_left).count() % 2 == 1);
        holding.map(|sides| sides[0].0)
    }

    fn band(&self, y: f64) -> usize {
        (((y - self.bottom) / self.band_height) as usize).min(self.bands.len() - 1)
    }
}
