//! Features: points, lines and polygons with attributes, one file a format.

mod archive;
mod budget;
mod columns;
mod dbf;
pub(crate) mod frame;
mod geojson;
mod geopackage;
mod header;
mod interior;
mod marks;
mod numbers;
mod reproject;
pub mod rings;
mod shape;
mod shapefile;
mod table;
pub(crate) mod unread;
mod wkb;
mod workbook;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

pub use columns::{CoordinateColumns, column_key, coordinate_pairs};
pub use interior::Interior;
pub use numbers::{DecimalMark, is_blank, is_number};
pub use shape::Shape;

use super::crs::Crs;
use super::files::read_whole;
use super::format::Format;
use super::text;
use crate::{Encoding, Point, part};
use budget::check_table_size;

/// What the user said of a file, for where it does not say so itself.
#[derive(Clone, Copy, Debug)]
pub struct Hints<'a> {
    pub coordinates: CoordinateColumns<'a>,
    pub encoding: Option<Encoding>,
}

impl<'a> From<CoordinateColumns<'a>> for Hints<'a> {
    fn from(coordinates: CoordinateColumns<'a>) -> Self {
        Self {
            coordinates,
            encoding: None,
        }
    }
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
    /// The one of those that gave each row its x.
    pub x_column: Option<usize>,
    /// What was left out or guessed.
    pub warnings: Vec<String>,
    /// One for each column, once the file is read.
    readings: Vec<marks::Reading>,
}

impl Features {
    pub fn new(columns: Vec<String>, features: Vec<Feature>, system: System) -> Self {
        Self {
            columns,
            features,
            system,
            is_table: false,
            x_column: None,
            warnings: Vec::new(),
            readings: Vec::new(),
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

    /// What `1.234` and `1,234` mean in a column.
    pub fn decimal_mark(&self, column: usize) -> DecimalMark {
        let reading = self.readings.get(column);
        reading.map_or(DecimalMark::Point, |reading| reading.mark)
    }

    /// A warning for whoever uses a column's numbers, if its decimal mark is in doubt.
    pub fn doubt_of(&self, column: usize) -> Option<&str> {
        self.readings.get(column)?.doubt.as_deref()
    }

    /// Whether a cell such as `1.200` is read as a fraction, with none in its column to show that it is.
    pub fn may_be_thousands(&self, column: usize) -> impl Fn(&Feature) -> bool {
        let cells = self.features.iter().map(|row| &*row.attributes[column]);
        let is_unsure = self.decimal_mark(column) != DecimalMark::Comma
            && self.doubt_of(column).is_none()
            && DecimalMark::shown_by(cells).is_none();
        move |row| {
            let cell = &row.attributes[column];
            is_unsure && cell.contains('.') && numbers::is_ambiguous(cell)
        }
    }

    /// A feature's attribute as a number that is not negative, or `None` if it is blank.
    pub fn amount(&self, feature: &Feature, column: usize) -> Result<Option<f64>> {
        self.amount_with(self.decimal_mark(column), feature, column)
    }

    /// As [`Features::amount`], for a caller who knows the decimal mark better.
    pub fn amount_with(
        &self,
        mark: DecimalMark,
        feature: &Feature,
        column: usize,
    ) -> Result<Option<f64>> {
        let amount = mark.read(&feature.attributes[column]).and_then(|amount| {
            ensure!(
                amount.is_none_or(|amount| amount >= 0.0),
                "{} is negative",
                feature.attributes[column]
            );
            Ok(amount)
        });
        amount.with_context(|| self.cell_of(feature, column))
    }

    /// Where an attribute is in its file, for a message.
    pub fn cell_of(&self, feature: &Feature, column: usize) -> String {
        format!(
            "{}, column {}",
            self.place_of(feature),
            self.columns[column]
        )
    }

    pub fn reproject(&mut self, from: &Crs, into: &Crs) -> Result<()> {
        let mut mover = reproject::Mover::new(from, into);
        for feature in &mut self.features {
            let moved = feature.shapes.iter_mut().try_for_each(|it| mover.shape(it));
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

/// Reads features of any format. `name` picks a layer, a zipped shapefile or a sheet.
pub(crate) fn read(path: &Path, name: Option<&str>, hints: Hints) -> Result<Features> {
    let whole = || part::none(name).and_then(|()| read_whole(path));
    match Format::of(path)? {
        Format::Table => {
            let mut table = table::read(&whole()?, hints)?;
            // GDAL saves a table's system beside it.
            let fits = |crs: &Crs| crs.is_degrees() || !matches!(table.system, System::Degrees);
            if let Some(crs) = Crs::beside(path)?.filter(fits) {
                table.system = System::Stated(Box::new(crs));
            }
            Ok(table)
        }
        Format::GeoJson => {
            let bytes = whole()?;
            let text = text::decode(&bytes);
            geojson::read(&text).or_else(|error| unread::refuse_text(&text).and(Err(error)))
        }
        Format::Shapefile => part::none(name).and_then(|()| shapefile::read(path, hints.encoding)),
        Format::GeoPackage => geopackage::read(path, name, hints.coordinates),
        Format::Zip => archive::read(path, name, hints),
        _ => bail!("this is a raster, where a table, GeoJSON, GeoPackage or a shapefile is needed"),
    }
}

/// The last step of every reader.
pub(crate) fn finished(mut read: Features) -> Result<Features> {
    if read.readings.is_empty() {
        read.readings = marks::of_typed(&read);
    }
    read.warnings.extend(unread::shapes_as_text(&read));
    for feature in &read.features {
        let mut points = feature.shapes.iter().flat_map(Shape::points);
        ensure!(
            points.all(|point| point.x.abs() < 1e12 && point.y.abs() < 1e12),
            "{}: a coordinate is not on any map",
            read.place_of(feature)
        );
    }
    Ok(read)
}
