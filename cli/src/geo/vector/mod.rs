//! Features: points, lines and polygons with attributes, one file a format.

mod columns;
mod dbf;
mod geojson;
mod numbers;
mod shapefile;
mod table;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

pub use columns::{CoordinateColumns, column_key};
pub use numbers::{DecimalMark, is_blank, is_number};

use super::burn::sides;
use super::crs::Crs;
use super::frame::{Bounds, Point};
use super::{Format, named, read_whole, text};

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Point(Point),
    Line(Vec<Point>),
    /// The outer ring, and then its holes.
    Polygon(Vec<Vec<Point>>),
}

#[derive(Clone, Debug)]
pub struct Feature {
    /// Empty where the file gives no place.
    pub shapes: Vec<Shape>,
    /// One for each of the file's columns, as text.
    pub attributes: Vec<String>,
    /// Its line in a table, or else its position among the features, from 1.
    pub number: usize,
}

/// What a file says of its coordinates.
#[derive(Clone, Debug)]
pub enum System {
    Stated(Box<Crs>),
    /// Its columns are named longitude and latitude.
    Degrees,
    /// GeoJSON is meant to be in degrees, but is often in the map's own coordinates.
    DegreesIfTheyFit,
    Unstated,
}

#[derive(Clone, Debug)]
pub struct Features {
    pub columns: Vec<String>,
    pub features: Vec<Feature>,
    pub system: System,
    /// Whether the coordinates are among the columns.
    pub is_table: bool,
    pub decimal_mark: DecimalMark,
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

    fn points_mut(&mut self) -> impl Iterator<Item = &mut Point> {
        let (own, rings): (&mut [Point], &mut [Vec<Point>]) = match self {
            Self::Point(point) => (std::slice::from_mut(point), &mut []),
            Self::Line(line) => (line, &mut []),
            Self::Polygon(rings) => (&mut [], rings),
        };
        own.iter_mut().chain(rings.iter_mut().flatten())
    }

    /// A point on the shape, near its middle.
    pub fn middle(&self) -> Option<Point> {
        let centre = Bounds::around(self.points())?.centre();
        match self {
            Self::Point(point) => Some(*point),
            Self::Line(line) => Some(line[(line.len() - 1) / 2].towards(line[line.len() / 2], 0.5)),
            Self::Polygon(rings) => {
                let mut cuts: Vec<f64> = rings
                    .iter()
                    .flat_map(|ring| cuts_at(ring, centre.y))
                    .collect();
                cuts.sort_by(f64::total_cmp);
                let widest = cuts
                    .chunks_exact(2)
                    .max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
                Some(widest.map_or(centre, |span| {
                    Point::new(span[0].midpoint(span[1]), centre.y)
                }))
            }
        }
    }
}

/// The x of each place where a ring crosses a level line.
fn cuts_at(ring: &[Point], y: f64) -> impl Iterator<Item = f64> {
    let crossing = sides(ring).filter(move |(a, b)| (a.y <= y) != (b.y <= y));
    crossing.map(move |(a, b)| a.towards(b, (y - a.y) / (b.y - a.y)).x)
}

impl Features {
    fn new(columns: Vec<String>, features: Vec<Feature>, system: System) -> Self {
        Self {
            columns,
            features,
            system,
            is_table: false,
            decimal_mark: DecimalMark::Point,
        }
    }

    pub fn shapes(&self) -> impl Iterator<Item = &Shape> {
        self.features.iter().flat_map(|feature| &feature.shapes)
    }

    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.shapes().flat_map(Shape::points)
    }

    /// Where a feature is in its file, for a message.
    pub fn place_of(&self, feature: &Feature) -> String {
        place(self.is_table, feature)
    }

    /// The position of the column with this name, whatever its case and punctuation.
    pub fn column(&self, name: &str) -> Result<usize> {
        columns::find(&self.columns, name)
    }

    /// A feature's attribute as a number that is not negative, or `None` if it is blank.
    pub fn amount(&self, feature: &Feature, column: usize) -> Result<Option<f64>> {
        let amount = self
            .decimal_mark
            .read(&feature.attributes[column])
            .and_then(|amount| {
                ensure!(
                    amount.is_none_or(|amount| amount >= 0.0),
                    "{} is negative",
                    feature.attributes[column]
                );
                Ok(amount)
            });
        amount.with_context(|| {
            format!(
                "{}, column {}",
                self.place_of(feature),
                self.columns[column]
            )
        })
    }

    pub fn reproject(&mut self, from: &Crs, into: &Crs) -> Result<()> {
        for feature in &mut self.features {
            let mut points = feature.shapes.iter_mut().flat_map(Shape::points_mut);
            let moved =
                points.try_for_each(|point| from.project(*point, into).map(|moved| *point = moved));
            drop(points);
            moved.with_context(|| place(self.is_table, feature))?;
        }
        Ok(())
    }
}

fn place(is_table: bool, feature: &Feature) -> String {
    format!(
        "{} {}",
        if is_table { "line" } else { "feature" },
        feature.number
    )
}

/// Reads features from a table, GeoJSON or a shapefile.
pub fn read(path: &Path, coordinates: CoordinateColumns) -> Result<Features> {
    named(path, || {
        let read = match Format::of(path)? {
            Format::Table => table::read(&text::decode(&read_whole(path)?), coordinates)?,
            Format::GeoJson => geojson::read(&text::decode(&read_whole(path)?))?,
            Format::Shapefile => shapefile::read(path)?,
            _ => bail!("this is a raster, where a table, GeoJSON or a shapefile is needed"),
        };
        for feature in &read.features {
            let mut points = feature.shapes.iter().flat_map(Shape::points);
            let on_earth = points.all(|point| point.x.abs() < 1e12 && point.y.abs() < 1e12);
            ensure!(
                on_earth,
                "{}: a coordinate is not on any map",
                read.place_of(feature)
            );
        }
        Ok(read)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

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
