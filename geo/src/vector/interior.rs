//! Point-in-polygon tests for many points.

use super::Shape;
use super::rings::{Winding, cut, sides};
use crate::{Bounds, Point};

/// Tells quickly whether any of some polygons holds a point.
pub struct Interior {
    bottom: f64,
    band_height: f64,
    /// The sides that reach into each level band, with the position of their polygon.
    bands: Vec<Vec<(usize, Side)>>,
}

/// Its ends, and whether it is of a hole.
type Side = (Point, Point, bool);

impl Interior {
    /// Shapes that are not polygons hold nothing.
    pub fn new<'a>(shapes: impl Iterator<Item = &'a Shape>) -> Self {
        let mut all = Vec::new();
        for (position, shape) in shapes.enumerate() {
            if let Shape::Polygon(rings) = shape {
                for (at, ring) in rings.iter().enumerate() {
                    all.extend(sides(ring).map(|(a, b)| (position, (a, b, at > 0))));
                }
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
        for side @ (_, (a, b, _)) in all {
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
        let holds = move |sides: &&[(usize, Side)]| {
            let mut winding = Winding::default();
            for &(_, (a, b, is_hole)) in *sides {
                if (a.y <= point.y) != (b.y <= point.y) && cut((a, b), point.y) < point.x {
                    winding.cross(a.y < b.y, is_hole);
                }
            }
            winding.is_inside()
        };
        let polygons = self.bands[self.band(point.y)].chunk_by(|a, b| a.0 == b.0);
        polygons.filter(holds).map(|sides| sides[0].0)
    }

    fn band(&self, y: f64) -> usize {
        (((y - self.bottom) / self.band_height) as usize).min(self.bands.len() - 1)
    }
}
