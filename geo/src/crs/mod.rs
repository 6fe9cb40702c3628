//! Coordinate systems: reading them, telling them apart, and moving points between them.

mod codes;
mod datum;
mod keys;
mod keywords;
mod projection;
mod wkt;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, ensure};

pub use keys::GeoKeys;

use super::files::{named, sibling};
use crate::text::read_note;
use crate::{Bounds, Point};
use datum::Datum;
use projection::Projection;

/// Datums that lie closer than this many metres, as NAD83 and WGS 84 do, are not told apart.
/// WGS 84 itself is defined no better.
const SAME_PLACE: f64 = 2.0;

/// A coordinate system, as a file or the user stated it. East comes before north in all of them.
#[derive(Clone)]
pub struct Crs {
    /// `EPSG:n` where there is such a code, and else the system's own name.
    pub name: String,
    /// Metres in one unit of x or y; `None` if they are degrees.
    pub unit: Option<f64>,
    /// The system as a GeoTIFF states it.
    pub keys: GeoKeys,
    /// Absent for a projection that cannot be computed.
    projection: Option<Projection>,
    /// Absent for a system that is not on the Earth.
    datum: Option<Arc<Datum>>,
    /// The file says only that it is in degrees.
    is_assumed: bool,
    /// As [`Self::height_unit`], if well-known text says.
    vertical: Option<f64>,
}

impl fmt::Debug for Crs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl Crs {
    pub fn wgs84() -> Self {
        static WGS84: LazyLock<Crs> =
            LazyLock::new(|| Crs::from_epsg(4326).expect("WGS 84 is in the table"));
        WGS84.clone()
    }

    /// WGS 84, unless it is [completed](Self::completed_by) by other degrees.
    pub(crate) fn some_degrees() -> Self {
        Self {
            is_assumed: true,
            ..Self::wgs84()
        }
    }

    /// Longitude and latitude on its own datum, if that is named and is not WGS 84's.
    pub(crate) fn base(&self) -> Option<Self> {
        let wgs84 = Self::wgs84();
        let is_other = self.datum.is_some() && !self.lacks_datum() && !self.has_datum_of(&wgs84);
        is_other.then(|| Self {
            name: format!("the degrees of {}", self.name),
            datum: self.datum.clone(),
            projection: Some(Projection::geographic(
                self.projection.as_ref().map_or(0.0, Projection::meridian),
            )),
            ..wgs84
        })
    }

    /// The UTM zone that holds a longitude and latitude.
    pub fn utm_at(degrees: Point) -> Self {
        let zone = ((degrees.x + 180.0).rem_euclid(360.0) / 6.0) as u16 % 60 + 1;
        let hemisphere = if degrees.y < 0.0 { 32700 } else { 32600 };
        Self::from_epsg(hemisphere + zone).expect("every UTM zone is in the table")
    }

    /// Reads a code (`EPSG:32613`, `32613` or an OGC URN), well-known text or ArcInfo's keywords.
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        let first = text.split_whitespace().next().unwrap_or_default();
        if first.eq_ignore_ascii_case("Projection") {
            Self::from_keywords(text)
        } else if text.contains('[') {
            let vertical = wkt::height_unit(text);
            Self::from_wkt(text).map(|crs| Self { vertical, ..crs })
        } else {
            Self::from_code(text)
        }
    }

    /// Reads a `.prj` file.
    pub fn read(path: &Path) -> Result<Self> {
        named(path, || Self::parse(&read_note(path)?))
    }

    /// The system in the `.prj` file beside a raster or a shapefile, if there is one.
    pub fn beside(path: &Path) -> Result<Option<Self>> {
        sibling(path, "prj").map(|prj| Self::read(&prj)).transpose()
    }

    /// The metres that one unit of its vertical system goes up, and so negative for depths.
    pub fn height_unit(&self) -> Option<f64> {
        let own = self.keys.vertical_unit();
        self.vertical.or(match self.keys.is_depth() {
            true => Some(-own.unwrap_or(1.0)),
            false => own,
        })
    }

    /// The metres in one unit of x or y, with a degree taken for one of latitude.
    pub(crate) fn rough_unit(&self) -> f64 {
        self.unit.unwrap_or(111_000.0)
    }

    pub fn is_degrees(&self) -> bool {
        self.unit.is_none()
    }

    /// Whether the shift from its datum to WGS 84 is known.
    pub fn has_shift(&self) -> bool {
        self.datum.as_ref().is_some_and(|datum| datum.has_shift())
    }

    /// Whether it is defined by a sphere's formula on an ellipsoid, which only some programs heed.
    pub fn is_disputed(&self) -> bool {
        let codes = [
            "EPSG:2163",
            "EPSG:9311",
            "EPSG:3973",
            "EPSG:3974",
            "EPSG:3975",
        ];
        let name = self.name.replace('_', " ");
        codes.contains(&&*name) || name.contains("National Atlas Equal Area")
    }

    /// Whether it gives an ellipsoid, but neither a datum nor a shift.
    pub fn lacks_datum(&self) -> bool {
        self.datum.as_ref().is_some_and(|datum| datum.is_unstated())
    }

    /// With what it leaves unsaid taken from another system, where that fits what it does say.
    pub fn completed_by(self, other: &Self) -> Self {
        match (&self.datum, &other.datum) {
            _ if self.is_assumed && other.is_degrees() => other.clone(),
            (None, _) if self.projection.is_none() && self.has_unit_of(other) => other.clone(),
            // Models that compute on a sphere keep the latitudes of their data.
            (Some(own), Some(lent))
                if own.is_unstated() && (own.is_sphere() || own.has_ellipsoid_of(lent)) =>
            {
                let datum = other.datum.clone();
                Self { datum, ..self }
            }
            _ => self,
        }
    }

    fn has_unit_of(&self, other: &Self) -> bool {
        let units = self.unit.zip(other.unit);
        units.map_or(self.unit == other.unit, |(own, other)| {
            (own / other - 1.0).abs() < 1e-9
        })
    }

    fn has_datum_of(&self, other: &Self) -> bool {
        let datums = self.datum.as_ref().zip(other.datum.as_ref());
        datums.is_some_and(|(own, other)| own.is(other))
    }

    /// Whether the two have one datum, or a known shift between theirs.
    pub fn shares_datum(&self, other: &Self) -> bool {
        self.has_datum_of(other) || self.has_shift() && other.has_shift()
    }

    /// By how many metres the shift into `other` may be off at a point; infinite if nobody has said.
    pub fn shift_error(&self, point: Point, other: &Self) -> f64 {
        let error = |crs: &Self| {
            let at = self.degrees(point)?;
            Some(crs.datum.as_ref()?.shift_at(at)?.error_at(at))
        };
        match self.has_datum_of(other) {
            true => 0.0,
            false => [self, other]
                .map(|crs| error(crs).unwrap_or(f64::INFINITY))
                .iter()
                .sum(),
        }
    }

    /// Longitude and latitude on its own datum.
    fn degrees(&self, point: Point) -> Option<Point> {
        self.projection.as_ref()?.inverse(point)
    }

    /// Refuses a projection, or a shift between the two datums, that is not known.
    pub(crate) fn check_way_to(&self, into: &Self) -> Result<()> {
        let (from, to) = (&self.name, &into.name);
        ensure!(
            self.projection.is_some() && into.projection.is_some(),
            "cannot convert from {from} to {to}, since the projection of one is not known; save all layers in one system, such as UTM"
        );
        ensure!(
            self.shares_datum(into),
            "the shift from the datum of {from} to that of {to} is not known"
        );
        Ok(())
    }

    /// The point in another system. It is an error if the shift between their datums is not known.
    pub fn project(&self, point: Point, into: &Self) -> Result<Point> {
        self.check_way_to(into)?;
        self.moved(point, into)
            .with_context(|| format!("{point} in {} has no place in {}", self.name, into.name))
    }

    /// As [`Self::project`], for callers that need no reason.
    pub(crate) fn moved(&self, point: Point, into: &Self) -> Option<Point> {
        let mut at = self.degrees(point)?;
        if !self.has_datum_of(into) {
            at = self.datum.as_ref()?.shift_at(at)?.to_wgs84(at)?;
            at = into.datum.as_ref()?.shift_at(at)?.to_datum(at)?;
        }
        into.projection.as_ref()?.forward(at)
    }

    /// Longitude and latitude in WGS 84; without [a shift](Self::has_shift), on its own datum,
    /// which may lie some hundred metres off.
    pub fn locate(&self, point: Point) -> Result<Point> {
        let found = self.degrees(point).and_then(|at| {
            let shift = self.datum.as_ref().and_then(|datum| datum.shift_at(at));
            shift.map_or(Some(at), |shift| shift.to_wgs84(at))
        });
        found.with_context(|| format!("{point} in {} has no place on the Earth", self.name))
    }

    /// Whether the two give the same coordinates to this area, however they are written.
    ///
    /// One that [lacks a datum](Self::lacks_datum) agrees with any that is otherwise the same.
    pub fn agrees_with(&self, other: &Self, area: Bounds) -> bool {
        if self.keys == other.keys {
            return true;
        }
        let (Some(datum), Some(other_datum)) = (&self.datum, &other.datum) else {
            return false;
        };
        let keeps = |metres: f64, moved: &dyn Fn(Point) -> Option<Point>| {
            let tolerance = metres / self.rough_unit();
            let stays = |point| moved(point).is_some_and(|to| to.distance(point) < tolerance);
            area.corners().into_iter().all(stays)
        };
        let unshifted = |point| other.projection.as_ref()?.forward(self.degrees(point)?);
        // Parameters are rounded differently from one program to the next.
        keeps(0.05, &unshifted)
            && match datum.is_unstated() || other_datum.is_unstated() {
                true => datum.has_ellipsoid_of(other_datum),
                false => keeps(SAME_PLACE, &|point| self.moved(point, other)),
            }
    }

    /// The largest share by which a length on the map is off from the ground's within an area.
    pub fn distortion(&self, area: Bounds) -> Option<f64> {
        const STEP_M: f64 = 100.0;
        let step = STEP_M / self.unit?;
        let mut worst = 0.0f64;
        for point in area.corners().into_iter().chain([area.centre()]) {
            let here = self.degrees(point)?;
            for turn in 0..4 {
                let (sin, cos) = (f64::from(turn) * 45.0).to_radians().sin_cos();
                let there = self.degrees(Point::new(point.x + step * cos, point.y + step * sin))?;
                worst = worst.max((STEP_M / ground_distance(here, there) - 1.0).abs());
            }
        }
        Some(worst)
    }
}

/// Whether so many metres can be a unit of length. Every distance is multiplied by it.
fn is_unit(metres: f64) -> bool {
    (1e-6..=1e6).contains(&metres)
}

/// What to call a system that has no code.
fn own_name(name: Option<&str>) -> String {
    name.filter(|&name| name != "unknown")
        .unwrap_or("a custom system")
        .to_owned()
}

/// Metres between two nearby longitudes and latitudes, as the chord through the ellipsoid.
fn ground_distance(one: Point, other: Point) -> f64 {
    const RADIUS: f64 = 6_378_137.0;
    const ECCENTRICITY_SQUARED: f64 = 6.694_379_990_14e-3;
    let in_space = |at: Point| {
        let (lon, lat) = (at.x.to_radians(), at.y.to_radians());
        let normal = RADIUS / (1.0 - ECCENTRICITY_SQUARED * lat.sin().powi(2)).sqrt();
        let flat = Point::new(
            normal * lat.cos() * lon.cos(),
            normal * lat.cos() * lon.sin(),
        );
        (flat, normal * (1.0 - ECCENTRICITY_SQUARED) * lat.sin())
    };
    let (one, other) = (in_space(one), in_space(other));
    one.0.distance(other.0).hypot(one.1 - other.1)
}

#[cfg(test)]
mod tests;
