//! Datums: which one a file means, and how far it lies from WGS 84.
//!
//! The shifts are those of the EPSG registry that need no grid file. An ellipsoid alone says
//! nothing of the shift: the Greek datum is on GRS 80 like ETRS89, and lies 300 m from it.

use std::sync::OnceLock;

use proj_core::{
    AreaOfUse, Coord, CoordinateOperation, CrsDef, DatumToWgs84, Ellipsoid, GeographicCrsDef,
    HelmertParams, OperationDomain, OperationMethod, SelectionOptions, Transform,
};

use super::projection::wrapped;
use crate::Point;

const WGS84: u32 = 6326;

/// China's datum of 2000 is defined as ITRF97, which WGS 84 follows to within a metre or two. The
/// registry records no shift for it.
const CGCS2000: u32 = 1043;

pub struct Datum {
    identity: Identity,
    ellipsoid: Ellipsoid,
    /// The shift that the file itself gives.
    stated: Option<HelmertParams>,
    /// The most accurate first.
    shifts: OnceLock<Vec<Shift>>,
}

#[derive(PartialEq)]
enum Identity {
    Code(u32),
    /// A name that the registry does not have, in lower case and with no punctuation.
    Name(String),
    Unnamed,
}

pub struct Shift {
    /// Empty if it holds everywhere.
    areas: Vec<AreaOfUse>,
    /// In metres; infinite if it is not stated.
    accuracy: f64,
    /// To WGS 84, and back; none if the two are the same.
    ways: Option<[Transform; 2]>,
}

impl Datum {
    fn new(identity: Identity, ellipsoid: Ellipsoid) -> Self {
        Self {
            identity,
            ellipsoid,
            stated: None,
            shifts: OnceLock::new(),
        }
    }

    pub fn from_epsg(code: u32) -> Option<Self> {
        let code = on_greenwich(code).unwrap_or(code);
        let known = proj_core::lookup_datum_epsg(code)?;
        Some(Self::new(Identity::Code(code), known.ellipsoid()))
    }

    /// The code of a datum's name, as EPSG, ESRI or GDAL spell it.
    pub fn code_of(name: &str) -> Option<u32> {
        let bare = name.strip_prefix("D_").unwrap_or(name);
        [name, bare, &format!("D_{bare}")]
            .into_iter()
            .find_map(proj_core::lookup_datum_code_for_name)
    }

    /// The datum of this name, on an ellipsoid with these radii.
    pub fn named(name: &str, (major, minor): (f64, f64)) -> Option<Self> {
        let ellipsoid = Ellipsoid::from_a_f(major, 1.0 - minor / major).ok()?;
        let mut key = name.strip_prefix("D_").unwrap_or(name).to_lowercase();
        key.retain(char::is_alphanumeric);
        let is_blank = ["unknown", "unnamed", "notspecified"]
            .iter()
            .any(|word| key.starts_with(word));
        if is_blank || key.is_empty() {
            return Some(Self::new(Identity::Unnamed, ellipsoid));
        }
        let own = Self::new(Identity::Name(key), ellipsoid);
        let known = Self::code_of(name).and_then(Self::from_epsg);
        Some(known.filter(|it| it.has_ellipsoid_of(&own)).unwrap_or(own))
    }

    /// With the three or seven terms of a Helmert shift to WGS 84, if there are any.
    pub fn shifted_by(self, terms: &[f64]) -> Option<Self> {
        let stated = match *terms {
            [] => return Some(self),
            [x, y, z] => HelmertParams::translation(x, y, z),
            [x, y, z, rx, ry, rz, scale] => HelmertParams::new(x, y, z, rx, ry, rz, scale),
            _ => return None,
        };
        Some(Self {
            stated: Some(stated.ok()?),
            ..Self::new(self.identity, self.ellipsoid)
        })
    }

    /// The ellipsoid, as terms of a PROJ string.
    pub fn ellipsoid_terms(&self) -> String {
        let (major, minor) = (self.ellipsoid.semi_major_axis(), self.ellipsoid.b());
        format!("+a={major} +b={minor}")
    }

    pub fn is(&self, other: &Self) -> bool {
        let is_named = self.identity != Identity::Unnamed;
        std::ptr::eq(self, other)
            || self.identity == other.identity
                && self.has_ellipsoid_of(other)
                && (is_named || self.stated.is_some() && self.stated == other.stated)
    }

    /// Whether the file gives an ellipsoid and no more.
    pub fn is_unstated(&self) -> bool {
        self.identity == Identity::Unnamed && self.stated.is_none()
    }

    pub fn is_sphere(&self) -> bool {
        self.ellipsoid.flattening() == 0.0
    }

    /// To within the rounding of files; GRS 80 and WGS 84 are the same by this.
    pub fn has_ellipsoid_of(&self, other: &Self) -> bool {
        let (one, other) = (self.ellipsoid, other.ellipsoid);
        (one.semi_major_axis() - other.semi_major_axis()).abs() < 0.5
            && (one.b() - other.b()).abs() < 0.5
    }

    pub fn has_shift(&self) -> bool {
        !self.shifts().is_empty()
    }

    /// The most accurate shift that is meant for this longitude and latitude, or else the nearest.
    pub fn shift_at(&self, at: Point) -> Option<&Shift> {
        let shifts = self.shifts();
        let nearest = || (shifts.iter()).min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)));
        let meant = shifts.iter().find(|shift| shift.distance(at) == 0.0);
        meant.or_else(nearest)
    }

    fn shifts(&self) -> &[Shift] {
        self.shifts
            .get_or_init(|| match (self.stated, &self.identity) {
                (Some(terms), _) => Vec::from_iter(Shift::stated(self.ellipsoid, terms)),
                (None, Identity::Code(WGS84 | CGCS2000)) => vec![Shift::NONE],
                (None, &Identity::Code(code)) => registered_shifts(code).unwrap_or_default(),
                (None, _) => Vec::new(),
            })
    }
}

/// EPSG numbers a datum again for each prime meridian, as in `NTF (Paris)`. Here, the meridian is
/// a part of the projection.
fn on_greenwich(code: u32) -> Option<u32> {
    let system = (6800..7000).contains(&code).then(|| code - 2000)?;
    let system = proj_core::lookup_epsg(system)?;
    Datum::code_of(system.name().split_once(" (")?.0)
}

fn geographic(datum: proj_core::Datum) -> CrsDef {
    CrsDef::Geographic(GeographicCrsDef::new(0, datum, ""))
}

/// The shifts to WGS 84, or else to any datum that the registry equates with it, such as ETRS89.
fn registered_shifts(code: u32) -> Option<Vec<Shift>> {
    let own = geographic(proj_core::lookup_datum_epsg(code)?);
    let direct = shifts_between(&own, &proj_core::lookup_epsg(4326)?)?;
    if !direct.is_empty() {
        return Some(direct);
    }
    if own.datum().is_wgs84_compatible() {
        return Some(vec![Shift::NONE]);
    }
    let equals = (4000..20000)
        .filter_map(proj_core::lookup_epsg)
        .filter(|it| it.is_geographic() && it.datum().is_wgs84_compatible());
    let shifts = equals.filter_map(|equal| shifts_between(&own, &equal));
    Some(shifts.flatten().collect())
}

fn shifts_between(own: &CrsDef, other: &CrsDef) -> Option<Vec<Shift>> {
    let candidates = proj_core::operation_candidates_between(own, other).ok()?;
    let mut operations: Vec<_> = candidates
        .iter()
        // The registry also lists here a few chains that end in another datum.
        .filter(|it| !it.uses_grids && !it.deprecated && it.name.contains(other.name()))
        .filter_map(|it| proj_core::lookup_operation(it.id?))
        .collect();
    let accuracy = |it: &CoordinateOperation| it.accuracy.map_or(f64::INFINITY, |it| it.meters);
    operations.sort_by(|a, b| {
        (a.superseded.cmp(&b.superseded))
            .then(accuracy(a).total_cmp(&accuracy(b)))
            .then(a.id.map(|id| id.0).cmp(&b.id.map(|id| id.0)))
    });
    let shift = |operation: &CoordinateOperation| {
        let options = SelectionOptions::new().with_operation(operation.id?);
        Some(Shift {
            areas: operation.areas_of_use.to_vec(),
            accuracy: accuracy(operation),
            ways: Some(both_ways(own, other, options)?),
        })
    };
    Some(operations.iter().filter_map(shift).collect())
}

fn both_ways(own: &CrsDef, other: &CrsDef, options: SelectionOptions) -> Option<[Transform; 2]> {
    let there = Transform::from_crs_defs_with_selection_options(own, other, options).ok()?;
    let back = there.inverse().ok()?;
    Some([there, back])
}

impl Shift {
    const NONE: Self = Self {
        areas: Vec::new(),
        accuracy: 0.0,
        ways: None,
    };

    fn stated(ellipsoid: Ellipsoid, params: HelmertParams) -> Option<Self> {
        let own = geographic(proj_core::Datum::new(ellipsoid, DatumToWgs84::Unknown).ok()?);
        let options = SelectionOptions::new().with_coordinate_operation(CoordinateOperation {
            id: None,
            name: String::new(),
            source_crs_epsg: None,
            target_crs_epsg: Some(4326),
            source_datum_epsg: None,
            target_datum_epsg: None,
            accuracy: None,
            areas_of_use: Default::default(),
            deprecated: false,
            preferred: true,
            approximate: false,
            superseded: false,
            domain: OperationDomain::HorizontalOnly,
            method: OperationMethod::Helmert { params },
        });
        Some(Self {
            ways: Some(both_ways(&own, &proj_core::lookup_epsg(4326)?, options)?),
            ..Self::NONE
        })
    }

    pub fn to_wgs84(&self, at: Point) -> Option<Point> {
        self.apply(0, at)
    }

    pub fn to_datum(&self, at: Point) -> Option<Point> {
        self.apply(1, at)
    }

    fn apply(&self, way: usize, at: Point) -> Option<Point> {
        let Some(ways) = &self.ways else {
            return Some(at);
        };
        let (lon, lat) = ways[way].convert((at.x, at.y)).ok()?;
        Some(Point::new(lon, lat))
    }

    /// By how many metres it may be off here; infinite if nobody has said.
    pub fn error_at(&self, at: Point) -> f64 {
        match self.distance(at) == 0.0 {
            true => self.accuracy,
            false => f64::INFINITY,
        }
    }

    /// Degrees to the area that it is meant for.
    fn distance(&self, at: Point) -> f64 {
        let to_area = |area: &AreaOfUse| {
            let lat = at.y.clamp(area.south, area.north);
            let to_side = |side: f64| wrapped(at.x - side).abs();
            let across = match area.contains_point(Coord::new(at.x, lat)) {
                true => 0.0,
                false => to_side(area.west).min(to_side(area.east)),
            };
            across + (at.y - lat).abs()
        };
        let distances = self.areas.iter().map(to_area);
        distances.reduce(f64::min).unwrap_or(0.0)
    }
}
