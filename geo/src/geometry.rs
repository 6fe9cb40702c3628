//! Points and rectangles.

use std::fmt;

use serde::Serialize;

/// A place in some coordinates: the map's own unless said otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    pub fn swapped(self) -> Self {
        Self::new(self.y, self.x)
    }

    pub fn distance(self, other: Self) -> f64 {
        (self.x - other.x).hypot(self.y - other.y)
    }

    /// The point that lies `share` of the way to `other`.
    pub fn towards(self, other: Self, share: f64) -> Self {
        Self::new(
            self.x + (other.x - self.x) * share,
            self.y + (other.y - self.y) * share,
        )
    }

    /// The nearest point of a segment.
    pub fn nearest_on(self, (from, to): (Self, Self)) -> Self {
        let along = Self::new(to.x - from.x, to.y - from.y);
        let share = Self::new(self.x - from.x, self.y - from.y).dot(along) / along.dot(along);
        from.towards(to, if share > 0.0 { share.min(1.0) } else { 0.0 })
    }

    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    pub fn could_be_degrees(self) -> bool {
        self.x.abs() <= 360.0 && self.y.abs() <= 90.0
    }
}

/// As `X,Y` is typed on the command line.
impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Small numbers may be degrees, and large ones are metres or feet.
        let scale = if self.x.abs().max(self.y.abs()) < 1e4 {
            1e6
        } else {
            1e2
        };
        let short = |value: f64| (value * scale).round() / scale + 0.0;
        write!(f, "{},{}", short(self.x), short(self.y))
    }
}

/// A rectangle along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Point,
    pub max: Point,
}

impl Bounds {
    /// The smallest rectangle that holds the points, if there are any.
    pub fn around(points: impl IntoIterator<Item = Point>) -> Option<Self> {
        let mut points = points.into_iter();
        let first = points.next()?;
        Some(points.fold(
            Self {
                min: first,
                max: first,
            },
            Self::including,
        ))
    }

    pub fn including(self, point: Point) -> Self {
        Self {
            min: Point::new(self.min.x.min(point.x), self.min.y.min(point.y)),
            max: Point::new(self.max.x.max(point.x), self.max.y.max(point.y)),
        }
    }

    pub fn grown(self, by: f64) -> Self {
        Self {
            min: Point::new(self.min.x - by, self.min.y - by),
            max: Point::new(self.max.x + by, self.max.y + by),
        }
    }

    pub fn contains(self, point: Point) -> bool {
        self.meets(Self {
            min: point,
            max: point,
        })
    }

    pub fn meets(self, other: Self) -> bool {
        self.min.x <= other.max.x
            && other.min.x <= self.max.x
            && self.min.y <= other.max.y
            && other.min.y <= self.max.y
    }

    pub fn could_be_degrees(self) -> bool {
        self.min.could_be_degrees() && self.max.could_be_degrees()
    }

    pub fn centre(self) -> Point {
        self.min.towards(self.max, 0.5)
    }

    pub fn diagonal(self) -> f64 {
        self.min.distance(self.max)
    }

    /// The centres of so many equal parts each way.
    pub(crate) fn lattice(self, across: u32) -> impl Iterator<Item = Point> {
        let Self { min, max } = self;
        (0..across * across).map(move |at| {
            let [x, y] =
                [at % across, at / across].map(|it| (f64::from(it) + 0.5) / f64::from(across));
            Point::new(min.towards(max, x).x, min.towards(max, y).y)
        })
    }

    pub fn corners(self) -> [Point; 4] {
        let Self { min, max } = self;
        [min, Point::new(max.x, min.y), max, Point::new(min.x, max.y)]
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} to {}", self.min, self.max)
    }
}
