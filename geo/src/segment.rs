//! Straight segments, and an index that finds those near a place.

use static_aabb2d_index::{Control, StaticAABB2DIndex, StaticAABB2DIndexBuilder};

use crate::{Bounds, Point};

const SAMPLE: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    pub from: Point,
    pub to: Point,
}

impl Segment {
    pub fn new(from: Point, to: Point) -> Self {
        Self { from, to }
    }

    /// That of the angle between their directions.
    pub fn cosine(self, other: Self) -> f64 {
        let [a, b] = [self, other].map(|it| (it.to.x - it.from.x, it.to.y - it.from.y));
        (a.0 * b.0 + a.1 * b.1) / (self.length() * other.length())
    }

    #[inline]
    pub fn length(self) -> f64 {
        (self.to.x - self.from.x).hypot(self.to.y - self.from.y)
    }

    #[inline]
    pub fn at(self, share: f64) -> Point {
        if share == 1.0 {
            self.to
        } else {
            self.from.towards(self.to, share)
        }
    }

    #[inline]
    pub fn bounds(self) -> Bounds {
        Bounds {
            min: self.from,
            max: self.from,
        }
        .including(self.to)
    }

    /// The distance to a point, and the share of the way at which it is nearest.
    #[inline]
    pub fn nearest(self, point: Point) -> (f64, f64) {
        let (x, y) = (self.to.x - self.from.x, self.to.y - self.from.y);
        let along = (point.x - self.from.x) * x + (point.y - self.from.y) * y;
        let share = if along > 0.0 {
            (along / (x * x + y * y)).min(1.0)
        } else {
            0.0
        };
        (self.at(share).distance(point), share)
    }

    /// Twice the area of the triangle with a point, which is positive on the left.
    #[inline]
    pub fn side(self, point: Point) -> f64 {
        let Self { from, to } = self;
        (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x)
    }

    /// The share of the way at which it meets another that is not parallel.
    #[inline]
    pub fn crossing(self, other: Self) -> Option<f64> {
        let (start, end) = (other.side(self.from), other.side(self.to));
        let straddles = start * end <= 0.0 && self.side(other.from) * self.side(other.to) <= 0.0;
        (straddles && start != end).then(|| start / (start - end))
    }

    /// The first and the last share of the way that is within `reach` of another.
    pub fn near(self, other: Self, reach: f64) -> Option<(f64, f64)> {
        let is_near = |share: &f64| other.nearest(self.at(*share)).0 <= reach;
        // Two segments are nearest where they cross, or else at an end of one.
        let shares = [
            0.0,
            1.0,
            self.nearest(other.from).1,
            self.nearest(other.to).1,
        ];
        let inside = self
            .crossing(other)
            .into_iter()
            .chain(shares)
            .find(is_near)?;
        let border = |mut outside: f64| {
            let mut inside = if is_near(&outside) {
                return outside;
            } else {
                inside
            };
            for _ in 0..48 {
                let middle = (inside + outside) / 2.0;
                *(if is_near(&middle) {
                    &mut inside
                } else {
                    &mut outside
                }) = middle;
            }
            inside
        };
        Some((border(0.0), border(1.0)))
    }
}

/// Segments in a packed R-tree.
pub struct SegmentIndex {
    pub segments: Vec<Segment>,
    tree: StaticAABB2DIndex<f64>,
    /// The median of a sample of the segments.
    usual_length: f64,
}

/// The point of a segment that is nearest to some other.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Nearest {
    pub distance: f64,
    /// A position among the segments.
    pub segment: usize,
    pub share: f64,
}

impl SegmentIndex {
    pub fn new(segments: Vec<Segment>) -> Self {
        let mut tree = StaticAABB2DIndexBuilder::new(segments.len());
        for Bounds { min, max } in segments.iter().map(|segment| segment.bounds()) {
            tree.add(min.x, min.y, max.x, max.y);
        }
        let tree = tree.build().expect("every segment was added");
        let sample = segments.iter().step_by(segments.len() / SAMPLE + 1);
        let mut lengths = Vec::from_iter(sample.map(|it| it.length()));
        lengths.sort_by(f64::total_cmp);
        Self {
            usual_length: lengths.get(lengths.len() / 2).copied().unwrap_or(0.0),
            segments,
            tree,
        }
    }

    pub fn bounds(&self) -> Option<Bounds> {
        self.tree.bounds().map(|it| Bounds {
            min: Point::new(it.min_x, it.min_y),
            max: Point::new(it.max_x, it.max_y),
        })
    }

    /// The segments whose own bounds meet these, in order.
    pub fn meeting(&self, Bounds { min, max }: Bounds) -> Vec<usize> {
        let mut found = self.tree.query(min.x, min.y, max.x, max.y);
        found.sort_unstable();
        found
    }

    /// The nearest point of each segment that has one within `reach`, the nearest first.
    pub fn within(&self, point: Point, reach: f64) -> Vec<Nearest> {
        let area = Bounds {
            min: point,
            max: point,
        }
        .grown(reach);
        let all = self
            .meeting(area)
            .into_iter()
            .map(|at| self.measured(at, point));
        let mut found = Vec::from_iter(all.filter(|it| it.distance <= reach));
        found.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        found
    }

    /// Of equally near segments, the first.
    pub fn nearest(&self, point: Point) -> Option<Nearest> {
        // Most points have one close by, and a search of a small square is far quicker.
        let (Point { x, y }, reach) = (point, self.usual_length / 2.0);
        let mut best: Option<Nearest> = None;
        self.tree.visit_query(
            x - reach,
            y - reach,
            x + reach,
            y + reach,
            &mut |at: usize| {
                let found = self.measured(at, point);
                best = best.filter(|&best| best < found).or(Some(found));
            },
        );
        if best.is_some_and(|best| best.distance < reach) {
            return best;
        }
        let _ = self
            .tree
            .visit_neighbors(point.x, point.y, &mut |at, squared: f64| {
                if best.is_some_and(|best| squared.sqrt() > best.distance) {
                    return Control::Break(());
                }
                let found = self.measured(at, point);
                best = best.filter(|&best| best < found).or(Some(found));
                Control::Continue
            });
        best
    }

    fn measured(&self, segment: usize, point: Point) -> Nearest {
        let (distance, share) = self.segments[segment].nearest(point);
        Nearest {
            distance,
            segment,
            share,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn point() -> impl Strategy<Value = Point> {
        (0..20u8, 0..20u8).prop_map(|(x, y)| Point::new(x.into(), y.into()))
    }

    fn segment() -> impl Strategy<Value = Segment> {
        (point(), point()).prop_map(|(from, to)| Segment { from, to })
    }

    proptest! {
        #[test]
        fn the_nearest_is_what_measuring_all_finds(all in prop::collection::vec(segment(), 1..60), at in point()) {
            let least = all.iter().map(|it| it.nearest(at).0).fold(f64::INFINITY, f64::min);
            let index = SegmentIndex::new(all);
            let first = index.segments.iter().position(|it| it.nearest(at).0 == least);
            let nearest = index.nearest(at).unwrap();
            prop_assert_eq!((nearest.distance, Some(nearest.segment)), (least, first));
            prop_assert_eq!(index.within(at, least + 0.1)[0].distance, least);
        }

        #[test]
        fn the_near_stretch_holds_just_the_near_points(one in segment(), other in segment()) {
            let (first, last) = one.near(other, 1.234).unwrap_or((1.0, 0.0));
            for share in (0..=50).map(|step| f64::from(step) / 50.0) {
                prop_assert_eq!((first..=last).contains(&share), other.nearest(one.at(share)).0 <= 1.234);
            }
        }
    }
}
