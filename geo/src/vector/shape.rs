//! Points, lines and polygons.

use super::{Interior, rings};
use crate::{Bounds, Point};

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Point(Point),
    Line(Vec<Point>),
    /// The outer ring, and then its holes.
    Polygon(Vec<Vec<Point>>),
}

impl Shape {
    pub fn points(&self) -> impl Iterator<Item = Point> {
        let (own, rings): (&[Point], &[Vec<Point>]) = match self {
            Self::Point(point) => (std::slice::from_ref(point), &[]),
            Self::Line(line) => (line, &[]),
            Self::Polygon(rings) => (&[], rings),
        };
        own.iter().chain(rings.iter().flatten()).copied()
    }

    pub(super) fn points_mut(&mut self) -> impl Iterator<Item = &mut Point> {
        let (own, rings): (&mut [Point], &mut [Vec<Point>]) = match self {
            Self::Point(point) => (std::slice::from_mut(point), &mut []),
            Self::Line(line) => (line, &mut []),
            Self::Polygon(rings) => (&mut [], rings),
        };
        own.iter_mut().chain(rings.iter_mut().flatten())
    }

    /// Points that are spread evenly over an area.
    pub fn samples(&self) -> Vec<Point> {
        const ACROSS: u32 = 6;
        let own = Interior::new([self].into_iter());
        let bounds = Bounds::around(self.points()).into_iter();
        let inside = bounds
            .flat_map(|it| it.lattice(ACROSS))
            .filter(|&at| own.contains(at));
        inside.chain(self.middle()).collect()
    }

    /// A point on the shape, near its middle.
    pub fn middle(&self) -> Option<Point> {
        match self {
            Self::Point(point) => Some(*point),
            Self::Line(line) => halfway(line),
            Self::Polygon(polygon) => rings::middle(polygon),
        }
    }
}

fn halfway(line: &[Point]) -> Option<Point> {
    let mut left = line
        .array_windows()
        .map(|[a, b]| a.distance(*b))
        .sum::<f64>()
        / 2.0;
    for &[from, to] in line.array_windows() {
        let length = from.distance(to);
        if left < length {
            return Some(from.towards(to, left / length));
        }
        left -= length;
    }
    line.last().copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_middle_of_a_line_is_by_its_length() {
        let line = Shape::Line([0.0, 80.0, 90.0, 100.0].map(|x| Point::new(x, 0.0)).into());
        assert_eq!(line.middle(), Some(Point::new(50.0, 0.0)));
    }

    #[test]
    fn the_middle_of_a_courtyard_building_is_not_in_its_courtyard() {
        let ring = |min: f64, max: f64| {
            Bounds {
                min: Point::new(min, min),
                max: Point::new(max, max),
            }
            .corners()
            .to_vec()
        };
        let building = Shape::Polygon(vec![ring(0.0, 10.0), ring(4.0, 8.0)]);
        assert_eq!(building.middle(), Some(Point::new(2.0, 5.0)));
    }
}
