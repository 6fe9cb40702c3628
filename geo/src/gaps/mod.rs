//! Where lines and polygons come so near one another that cells cannot keep them apart.
//!
//! Two places on the outlines make a gap if they are within a cell or two of each other, but far
//! apart for someone who keeps to the ground. Any way round a gap follows the outlines, so these
//! are cut into pieces a cell long, and each piece is compared with those that it soon leads to.

mod pieces;

use std::collections::HashSet;

use rayon::prelude::*;

use crate::Point;
use crate::vector::{Interior, Shape};
use pieces::{Pieces, around, bucket, later};

/// Points in cells that share a side are less than this many cells apart: the root of 5.
pub const REACH: f64 = 2.24;
/// A way round that is no longer than this many cells is no detour.
const DETOUR: f64 = 5.0;
/// The most cells by which cells shorten a way where no gap is found.
pub const SHORTCUT: f64 = DETOUR + 1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gap {
    pub from: Point,
    pub to: Point,
    pub kind: GapKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GapKind {
    /// What lies between is not ground: a wall, a river, or the land between two streets.
    Apart,
    /// A line that winds so tightly that cells would straighten it.
    Winding,
    /// Two lines cross without a shared vertex, as at an overpass.
    Crossing,
    /// A polygon is narrow here, as at a door.
    Neck,
}

/// The gaps that matter to cells of this size, or `None` if there is too much to compare.
/// `water` are polygons that lie on top of the ground, and are not ground.
pub fn find(ground: &[&Shape], water: &[&Shape], cell: f64, tolerance: f64) -> Option<Vec<Gap>> {
    let pieces = Pieces::new(ground, cell, tolerance)?;
    let neighbours = pieces.neighbours()?;
    let [land, water] = [ground, water].map(|shapes| Interior::new(shapes.iter().copied()));
    let gaps_at = |one: usize| {
        let touching = later(&neighbours[one].0, one);
        let crossings = touching.filter_map(|other| pieces.crossing(one, other));
        let mut gaps = Vec::from_iter(crossings.map(|at| Gap {
            from: at,
            to: at,
            kind: GapKind::Crossing,
        }));
        for other in pieces.across(one, &neighbours) {
            let (from, to) = pieces.nearest(one, other);
            let (middle, [own, others]) = (
                from.towards(to, 0.5),
                [one, other].map(|it| pieces.polygon(it)),
            );
            if !land.contains(middle) || water.contains(middle) {
                gaps.push(Gap {
                    from,
                    to,
                    kind: GapKind::Apart,
                });
            } else if own.is_some() && own == others {
                gaps.push(Gap {
                    from,
                    to,
                    kind: GapKind::Neck,
                });
            }
        }
        gaps
    };
    let mut gaps: Vec<_> = (0..pieces.count())
        .into_par_iter()
        .flat_map_iter(gaps_at)
        .collect();
    gaps.extend(pieces.windings());
    Some(gaps)
}

/// The gaps beside `walls`, which lie on top of the ground: the narrow ways between one and another
/// outline, and the walls between a line and their far side. `None` if there is too much to compare.
pub fn beside(ground: &[&Shape], walls: &[&Shape], cell: f64, tolerance: f64) -> Option<Vec<Gap>> {
    let pieces = Pieces::new(&[walls, ground].concat(), cell, tolerance)?;
    let neighbours = pieces.neighbours()?;
    let [land, solid] = [ground, walls].map(|shapes| Interior::new(shapes.iter().copied()));
    let gap = |one: usize, other: usize| {
        let (from, to) = pieces.nearest(one, other);
        let (middle, first) = (from.towards(to, 0.5), from.towards(to, 1e-3));
        let is_path = pieces.shape(other) >= walls.len() && pieces.polygon(other).is_none();
        let kind = match is_path && solid.contains(first) {
            true => Some(GapKind::Apart),
            false => (land.contains(middle) && !solid.contains(middle)).then_some(GapKind::Neck),
        };
        kind.map(|kind| Gap { from, to, kind })
    };
    let gaps_at = |one: usize| {
        let others = pieces.across(one, &neighbours).into_iter();
        others.filter_map(move |other| gap(one, other))
    };
    let of_walls = (0..pieces.count()).filter(|&at| pieces.shape(at) < walls.len());
    Some(of_walls.flat_map(gaps_at).collect())
}

/// How many places the gaps are at, where those within a few cells of one another are one.
pub fn places(gaps: &[Gap], cell: f64) -> usize {
    let mut taken = HashSet::new();
    let is_new = |gap: &&Gap| {
        let own = bucket(gap.from, SHORTCUT * cell);
        let is_new = around(own).all(|other| !taken.contains(&other));
        taken.insert(own);
        is_new
    };
    gaps.iter().filter(is_new).count()
}

impl Gap {
    pub fn width(&self) -> f64 {
        self.from.distance(self.to)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn points(corners: &[(f64, f64)]) -> Vec<Point> {
        corners.iter().map(|&(x, y)| Point::new(x, y)).collect()
    }

    fn line(corners: &[(f64, f64)]) -> Shape {
        Shape::Line(points(corners))
    }

    fn room(left: f64, right: f64) -> Shape {
        Shape::Polygon(vec![points(&[
            (left, 0.0),
            (right, 0.0),
            (right, 30.0),
            (left, 30.0),
        ])])
    }

    fn kinds(shapes: &[Shape]) -> Vec<GapKind> {
        let gaps = find(&Vec::from_iter(shapes), &[], 1.0, 1e-3).unwrap();
        let mut kinds = Vec::from_iter(gaps.iter().map(|gap| gap.kind));
        kinds.dedup();
        kinds
    }

    #[test]
    fn what_is_joined_has_no_gap() {
        let street = line(&[(0.0, 0.0), (20.0, 0.0), (40.0, 0.0)]);
        for other in [
            line(&[(7.3, 0.0), (7.3, 20.0)]),
            line(&[(20.0, -9.0), (20.0, 0.0), (22.0, 9.0)]),
            line(&[(40.0, 0.0), (20.0, 0.0), (0.0, 0.0)]),
            line(&[(0.0, 2.5), (40.0, 2.5)]),
        ] {
            assert_eq!(kinds(&[street.clone(), other.clone()]), [], "{other:?}");
        }
        assert_eq!(
            kinds(&[
                room(0.0, 9.0),
                room(9.0, 20.0),
                room(19.0, 30.0),
                line(&[(1.0, 2.0), (1.0, 25.0)])
            ]),
            []
        );
    }

    #[test]
    fn each_kind_of_gap_is_found() {
        let street = line(&[(0.0, 0.0), (40.0, 0.0)]);
        let zigzag =
            Vec::from_iter((0..80).map(|at| (f64::from(at) * 0.7, f64::from(at % 2) * 0.9)));
        for (shapes, kind) in [
            (
                vec![street.clone(), line(&[(9.0, 0.01), (9.0, 20.0)])],
                GapKind::Apart,
            ),
            (
                vec![line(&[(0.0, 0.0), (20.0, 0.0), (20.0, 2.0), (0.0, 2.0)])],
                GapKind::Apart,
            ),
            (vec![room(0.0, 9.0), room(9.01, 20.0)], GapKind::Apart),
            (
                vec![street, line(&[(9.0, -5.0), (9.0, 5.0)])],
                GapKind::Crossing,
            ),
            (vec![room(0.0, 1.0)], GapKind::Neck),
            (vec![line(&zigzag)], GapKind::Winding),
        ] {
            assert_eq!(kinds(&shapes), [kind], "{shapes:?}");
        }
    }
}
