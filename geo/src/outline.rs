//! A shape, ready to say which parts of many segments it covers.

use crate::segment::{Segment, SegmentIndex};
use crate::vector::Shape;
use crate::vector::rings::Winding;
use crate::{Bounds, Point};

pub struct Outline {
    /// A point is one side of no length.
    pub sides: SegmentIndex,
    /// How many of them are of its first ring, if it is an area.
    outer: Option<usize>,
}

impl Outline {
    pub fn new(shape: &Shape) -> Self {
        let along = |path: &[Point]| {
            Vec::from_iter(path.array_windows().map(|&[from, to]| Segment { from, to }))
        };
        let around = |ring: &Vec<Point>| along(&[ring, &ring[..ring.len().min(1)]].concat());
        let sides = match shape {
            Shape::Line(line) if line.len() > 1 => along(line),
            Shape::Polygon(rings) => rings.iter().flat_map(around).collect(),
            _ => shape.points().map(|at| Segment::new(at, at)).collect(),
        };
        Self {
            sides: SegmentIndex::new(sides),
            outer: match shape {
                Shape::Polygon(rings) => rings.first().map(Vec::len),
                _ => None,
            },
        }
    }

    /// The stretches of a segment, as pairs of shares in order, that are inside it or within
    /// `reach` of its sides.
    pub fn covered(&self, segment: Segment, reach: f64) -> Vec<(f64, f64)> {
        let sides = self
            .sides
            .meeting(segment.bounds().grown(reach))
            .into_iter();
        let near = sides.filter_map(|side| segment.near(self.sides.segments[side], reach));
        let mut near = Vec::from_iter(near);
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        // Between those, it is wholly inside or wholly outside.
        let (mut covered, mut done) = (Vec::new(), 0.0);
        for (first, last) in near.into_iter().chain([(1.0, f64::NAN)]) {
            if first > done && self.holds(segment.at((done + first) / 2.0)) {
                covered.push((done, first));
            }
            covered.extend((first <= last).then_some((first, last)));
            done = last.max(done);
        }
        covered.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1;
            kept.1 = if touches { kept.1.max(next.1) } else { kept.1 };
            touches
        });
        covered
    }

    /// The nearest point of its sides.
    pub fn nearest(&self, point: Point) -> Option<Point> {
        let nearest = self.sides.nearest(point)?;
        Some(self.sides.segments[nearest.segment].at(nearest.share))
    }

    /// The stretches of its sides along which an area is less than this wide.
    pub fn thin_sides(&self, width: f64) -> impl Iterator<Item = Segment> {
        // A sliver may taper, so a long side is tried at several places.
        let parts = move |side: &Segment| {
            let (side, count) = (
                *side,
                (side.length() / width / 10.0).ceil().clamp(1.0, 256.0),
            );
            let at = move |part: u32| side.at(f64::from(part) / count);
            (0..count as u32).map(move |part| Segment::new(at(part), at(part + 1)))
        };
        let is_thin = move |side: &Segment| {
            let (middle, scale) = (side.at(0.5), width / side.length());
            let (x, y) = (side.to.x - side.from.x, side.to.y - side.from.y);
            let beside = |by: f64| Point::new(middle.x - by * y, middle.y + by * x);
            scale.is_finite()
                && self.sides.within(middle, width).len() > 1
                && !self.holds(beside(scale))
                && !self.holds(beside(-scale))
        };
        self.sides.segments.iter().flat_map(parts).filter(is_thin)
    }

    /// Whether a point is inside. One on the side that two areas share is inside one of them.
    pub fn holds(&self, point: Point) -> bool {
        let crosses = |side: &usize| {
            let Segment { from, to } = self.sides.segments[*side];
            // Taken upwards, so that the answer is the same whichever way a ring runs.
            let (low, high) = if from.y < to.y {
                (from, to)
            } else {
                (to, from)
            };
            (low.y..high.y).contains(&point.y) && Segment::new(low, high).side(point) > 0.0
        };
        let ray = Bounds {
            min: point,
            max: Point::new(f64::MAX, point.y),
        };
        self.outer.is_some_and(|outer| {
            let mut winding = Winding::default();
            for at in self.sides.meeting(ray).into_iter().filter(crosses) {
                let Segment { from, to } = self.sides.segments[at];
                winding.cross(from.y < to.y, at >= outer);
            }
            winding.is_inside()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wedge_is_thin_near_its_tip() {
        let ring = [(0.0, 0.0), (500.0, 0.0), (500.0, 1.0)].map(|(x, y)| Point::new(x, y));
        let outline = Outline::new(&Shape::Polygon(vec![ring.to_vec()]));
        let thin: f64 = outline.thin_sides(0.2).map(Segment::length).sum();
        assert!((thin - 200.0).abs() < 5.0, "{thin}");
    }

    #[test]
    fn a_ring_that_loops_over_itself_holds_all_that_it_surrounds() {
        let ring = [
            (0, 0),
            (9, 0),
            (9, 6),
            (3, 6),
            (3, 3),
            (6, 3),
            (6, 9),
            (0, 9),
        ];
        let shape = Shape::Polygon(vec![
            ring.map(|(x, y)| Point::new(x.into(), y.into())).into(),
        ]);
        let (outline, interior) = (
            Outline::new(&shape),
            crate::vector::Interior::new([&shape].into_iter()),
        );
        for (at, is_inside) in [(1.0, true), (4.0, true), (8.0, false)] {
            let at = Point::new(at, at);
            assert_eq!([outline.holds(at), interior.contains(at)], [is_inside; 2]);
        }
    }

    #[test]
    fn a_road_is_covered_inside_a_polygon_but_not_in_its_hole() {
        let ring = |min: f64, max: f64| {
            let bounds = Bounds::around([Point::new(min, min), Point::new(max, max)]);
            bounds.unwrap().corners().to_vec()
        };
        let outline = Outline::new(&Shape::Polygon(vec![ring(10.0, 90.0), ring(40.0, 60.0)]));
        let covered = |from: f64, to: f64| {
            let road = Segment::new(Point::new(from, 50.0), Point::new(to, 50.0));
            let x = |share: f64| road.at(share).x.round();
            Vec::from_iter(
                outline
                    .covered(road, 1.0)
                    .iter()
                    .map(|it| [x(it.0), x(it.1)]),
            )
        };
        assert_eq!(covered(0.0, 100.0), [[9.0, 41.0], [59.0, 91.0]]);
        assert_eq!(covered(20.0, 30.0), [[20.0, 30.0]]);
        assert!(covered(45.0, 55.0).is_empty());
    }
}
