//! A coordinate system as GeoTIFF states it: a directory of numbered keys.

use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::projection::Projection;
use super::{Crs, Datum, is_unit, own_name};

const MODEL: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const CITATION: u16 = 1026;
const GEOGRAPHIC_CODE: u16 = 2048;
const GEOGRAPHIC_CITATION: u16 = 2049;
const DATUM: u16 = 2050;
const MERIDIAN_CODE: u16 = 2051;
const ANGULAR_UNIT: u16 = 2054;
const SEMI_MAJOR_AXIS: u16 = 2057;
const SEMI_MINOR_AXIS: u16 = 2058;
const INVERSE_FLATTENING: u16 = 2059;
const MERIDIAN: u16 = 2061;
const TO_WGS84: u16 = 2062;
const PROJECTED_CODE: u16 = 3072;
const PROJECTED_CITATION: u16 = 3073;
const PROJECTION_CODE: u16 = 3074;
const METHOD: u16 = 3075;
const LINEAR_UNIT: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;
const VERTICAL_CODE: u16 = 4096;
const VERTICAL_UNIT: u16 = 4099;

const PROJECTED: u16 = 1;
const GEOGRAPHIC: u16 = 2;
const PIXEL_IS_AREA: u16 = 1;
const PIXEL_IS_POINT: u16 = 2;
const GREENWICH: u16 = 8901;
const DEGREES: [u16; 2] = [9102, 9122];
const USER_DEFINED: u16 = 32767;

/// How GDAL and ArcGIS store a system as well-known text.
const WKT_PREFIX: &str = "ESRI PE String = ";

/// The three tags that hold the keys, kept raw so that a custom system is copied exactly.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GeoKeys {
    pub directory: Vec<u16>,
    pub doubles: Vec<f64>,
    pub text: String,
}

impl GeoKeys {
    pub const DIRECTORY_TAG: u16 = 34735;
    pub const DOUBLES_TAG: u16 = 34736;
    pub const TEXT_TAG: u16 = 34737;

    fn new(model: u16, system: [u16; 4], text: String) -> Self {
        let entries = [
            [1, 1, 0, 3],
            [MODEL, 0, 1, model],
            [RASTER_TYPE, 0, 1, PIXEL_IS_AREA],
            system,
        ];
        Self {
            directory: entries.concat(),
            doubles: Vec::new(),
            text,
        }
    }

    pub(super) fn of_epsg(code: u16, degrees: bool) -> Self {
        let (model, key) = if degrees {
            (GEOGRAPHIC, GEOGRAPHIC_CODE)
        } else {
            (PROJECTED, PROJECTED_CODE)
        };
        Self::new(model, [key, 0, 1, code], String::new())
    }

    pub(super) fn of_wkt(wkt: &str) -> Self {
        // TIFF text is ASCII, and only names can be anything else.
        let text = format!("{WKT_PREFIX}{wkt}|").replace(|symbol: char| !symbol.is_ascii(), "_");
        let length = text.len().try_into().unwrap_or(u16::MAX);
        Self::new(
            USER_DEFINED,
            [PROJECTED_CITATION, Self::TEXT_TAG, length, 0],
            text,
        )
    }

    /// A system with a unit of length or in degrees, perhaps a UTM zone (negative in the south),
    /// and perhaps a datum's code.
    pub(super) fn of_keywords(unit: Option<f64>, zone: Option<i16>, datum: Option<u16>) -> Self {
        let model = unit.map_or(GEOGRAPHIC, |_| PROJECTED);
        let mut keys = Self::new(model, [GEOGRAPHIC_CODE, 0, 1, USER_DEFINED], String::new());
        let mut entries = vec![[DATUM, 0, 1, datum.unwrap_or(USER_DEFINED)]];
        if let Some(metres) = unit {
            let projection = match zone {
                Some(zone @ 1..=60) => 16000 + zone.unsigned_abs(),
                Some(zone @ -60..=-1) => 16100 + zone.unsigned_abs(),
                _ => USER_DEFINED,
            };
            let code = (9001..=9003).find(|&code| metres_in(code) == unit);
            entries.extend([
                [PROJECTED_CODE, 0, 1, USER_DEFINED],
                [PROJECTION_CODE, 0, 1, projection],
                [LINEAR_UNIT, 0, 1, code.unwrap_or(USER_DEFINED)],
                [LINEAR_UNIT_SIZE, Self::DOUBLES_TAG, 1, 0],
            ]);
            keys.doubles.push(metres);
        }
        keys.directory[3] += entries.len() as u16;
        keys.directory.extend(entries.concat());
        keys
    }

    /// Each entry is a key, the tag that holds its value (0: the entry), a count and an offset.
    fn entries(&self) -> impl Iterator<Item = &[u16]> {
        self.directory.chunks_exact(4).skip(1)
    }

    fn entry(&self, key: u16, tag: u16) -> Option<&[u16]> {
        self.entries().find(|entry| entry[..2] == [key, tag])
    }

    fn code(&self, key: u16) -> Option<u16> {
        self.entry(key, 0)
            .map(|entry| entry[3])
            .filter(|&code| code != 0 && code != USER_DEFINED)
    }

    fn numbers(&self, key: u16) -> Option<&[f64]> {
        let entry = self.entry(key, Self::DOUBLES_TAG)?;
        self.doubles.get(entry[3].into()..)?.get(..entry[2].into())
    }

    fn number(&self, key: u16) -> Option<f64> {
        self.numbers(key)?.first().copied()
    }

    fn words(&self, key: u16) -> Option<&str> {
        let entry = self.entry(key, Self::TEXT_TAG)?;
        let rest = self.text.get(entry[3].into()..)?;
        Some(
            rest.get(..entry[2].into())
                .unwrap_or(rest)
                .trim_end_matches('|'),
        )
    }

    /// Makes coordinates refer to cells' corners, and says whether they referred to centres.
    pub fn take_pixel_is_point(&mut self) -> bool {
        let was_point = self.code(RASTER_TYPE) == Some(PIXEL_IS_POINT);
        for entry in self.directory.chunks_exact_mut(4).skip(1) {
            if entry[..2] == [RASTER_TYPE, 0] {
                entry[3] = PIXEL_IS_AREA;
            }
        }
        was_point
    }

    pub fn is_vertical(&self) -> bool {
        self.code(VERTICAL_CODE)
            .or(self.code(VERTICAL_UNIT))
            .is_some()
    }

    /// Metres in one unit of the raster's values, if it states them as heights.
    pub(super) fn vertical_unit(&self) -> Option<f64> {
        // GeoTIFF 1.1 leaves the unit to the system's code. These are EPSG's in feet.
        let implied = || match self.code(VERTICAL_CODE)? {
            5702 | 6358..=6360 | 8052 | 8053 => Some(9003),
            5614 | 5754 | 6130..=6132 | 8050 | 8051 | 8228 | 8897 => Some(9002),
            _ => None,
        };
        metres_in(self.code(VERTICAL_UNIT).or_else(implied)?)
    }

    /// Whether its vertical system is one of depths, which count downwards.
    #[rustfmt::skip]
    pub(super) fn is_depth(&self) -> bool {
        let code = self.code(VERTICAL_CODE);
        matches!(
            code,
            Some(
                5336 | 5612 | 5614 | 5706 | 5715 | 5734 | 5739 | 5789 | 5831 | 5861..=5867 | 5873
                | 6357..=6359 | 7976 | 8051 | 8053 | 8358 | 8378 | 8897 | 9287 | 9288 | 9672 | 10150
                | 10151 | 10349 | 10364 | 10370..=10379 | 10547..=10552 | 10649 | 10650 | 10678
            )
        )
    }

    fn linear_unit(&self) -> Option<f64> {
        self.code(LINEAR_UNIT)
            .and_then(metres_in)
            .or(self.number(LINEAR_UNIT_SIZE))
    }

    /// The projection of a system that is spelt out key by key.
    fn projection(&self, datum: &Datum) -> Option<Projection> {
        // With any other unit, writers differ on whether the parameters are in it or in degrees.
        let angles = self.code(ANGULAR_UNIT);
        let meridian =
            (self.meridian()).filter(|_| angles.is_none_or(|it| DEGREES.contains(&it)))?;
        if self.code(MODEL) == Some(GEOGRAPHIC) {
            return Some(Projection::geographic(meridian));
        }
        let unit = self.linear_unit().unwrap_or(1.0);
        let method = match self.code(PROJECTION_CODE) {
            Some(code @ 16001..=16060) => format!("+proj=utm +zone={}", code - 16000),
            Some(code @ 16101..=16160) => format!("+proj=utm +south +zone={}", code - 16100),
            _ => self.method(unit)?,
        };
        let ellipsoid = datum.ellipsoid_terms();
        let text = format!("{method} +to_meter={unit} {ellipsoid} +pm={meridian}");
        Some(Projection::written(&text)?.0)
    }

    fn method(&self, unit: f64) -> Option<String> {
        let first = |keys: &[u16]| keys.iter().find_map(|&key| self.number(key));
        // Each parameter has several keys: of the natural origin, the false origin or the centre.
        let latitude = first(&[3081, 3085, 3089]).unwrap_or(0.0);
        let longitude = first(&[3080, 3084, 3088, 3095]).unwrap_or(0.0);
        let east = first(&[3082, 3086, 3090]).unwrap_or(0.0) * unit;
        let north = first(&[3083, 3087, 3091]).unwrap_or(0.0) * unit;
        let scale = first(&[3092, 3093]).unwrap_or(1.0);
        let parallels = || {
            Some(format!(
                "+lat_1={} +lat_2={}",
                self.number(3078)?,
                self.number(3079)?
            ))
        };
        let oblique = || {
            let azimuth = self.number(3094)?;
            let skew = self.number(3096).unwrap_or(azimuth);
            Some(format!("+lonc={longitude} +alpha={azimuth} +gamma={skew}"))
        };
        let true_scale = self
            .number(3078)
            .map_or(String::new(), |at| format!("+lat_ts={at}"));
        let code = self.code(METHOD)?;
        // A polar stereographic's latitude is that of true scale.
        let origin = if code == 15 {
            90f64.copysign(latitude)
        } else {
            latitude
        };
        let method = match code {
            1 => "tmerc".into(),
            3 => format!("omerc +no_uoff {}", oblique()?),
            7 => format!("merc {true_scale}"),
            8 => format!("lcc {}", parallels()?),
            9 => format!("lcc +lat_1={latitude}"),
            10 => "laea".into(),
            11 => format!("aea {}", parallels()?),
            12 => "aeqd".into(),
            13 => format!("eqdc {}", parallels()?),
            14 => "stere".into(),
            15 => format!("stere +lat_ts={latitude}"),
            16 => "sterea".into(),
            17 => format!("eqc {true_scale}"),
            18 => "cass".into(),
            22 => "poly".into(),
            24 => "sinu".into(),
            27 => "tmerc +axis=wsu".into(),
            9815 if self.number(3094) == Some(90.0) => "somerc".into(),
            9815 => format!("omerc {}", oblique()?),
            _ => return None,
        };
        Some(format!(
            "+proj={method} +lat_0={origin} +lon_0={longitude} +x_0={east} +y_0={north} +k={scale}"
        ))
    }

    /// The geographic system that the keys give by its code.
    fn base(&self) -> Option<Crs> {
        // EPSG numbers the older datums 2000 above the geographic system that is built on each.
        let of_datum = || Some(self.code(DATUM).filter(|it| (6000..7000).contains(it))? - 2000);
        let base = Crs::from_epsg(self.code(GEOGRAPHIC_CODE).or_else(of_datum)?);
        base.ok().filter(Crs::is_degrees)
    }

    /// Degrees from Greenwich to the prime meridian.
    fn meridian(&self) -> Option<f64> {
        let of_base = || Some(self.base()?.projection?.meridian());
        let is_greenwich = self.code(MERIDIAN_CODE).is_none_or(|it| it == GREENWICH);
        (self.number(MERIDIAN).or_else(of_base)).or(is_greenwich.then_some(0.0))
    }

    fn datum(&self) -> Option<Arc<Datum>> {
        let coded = || Datum::from_epsg(self.code(DATUM)?.into());
        let cited = || {
            let major = self.number(SEMI_MAJOR_AXIS)?;
            let minor = match self.number(INVERSE_FLATTENING) {
                Some(inverse) if inverse > 0.0 => major - major / inverse,
                _ => self.number(SEMI_MINOR_AXIS).unwrap_or(major),
            };
            // GDAL writes `GCS Name = ...|Datum = ...|Ellipsoid = ...|`.
            let mut parts = self.words(GEOGRAPHIC_CITATION).unwrap_or("").split('|');
            let name = parts.find_map(|part| part.strip_prefix("Datum = "));
            Datum::named(name.unwrap_or(""), (major, minor))
        };
        let shift = self.numbers(TO_WGS84).unwrap_or_default();
        let own = || Some(coded().or_else(cited)?.shifted_by(shift)?.into());
        let of_base = || self.base()?.datum;
        let is_known = |datum: &Arc<Datum>| shift.is_empty() || datum.has_shift();
        of_base().filter(is_known).or_else(own).or_else(of_base)
    }
}

fn metres_in(unit_code: u16) -> Option<f64> {
    match unit_code {
        9001 => Some(1.0),
        9002 => Some(0.3048),
        9003 => Some(1200.0 / 3937.0),
        9036 => Some(1000.0),
        _ => None,
    }
}

impl Crs {
    /// The system that the keys state, if they state one.
    pub fn from_keys(keys: GeoKeys) -> Result<Option<Self>> {
        let degrees = keys.code(MODEL) == Some(GEOGRAPHIC);
        if let Some(metres) = keys.linear_unit().filter(|&it| !is_unit(it)) {
            bail!("the coordinate system's unit of length is {metres} m");
        }
        let code = keys.code(if degrees {
            GEOGRAPHIC_CODE
        } else {
            PROJECTED_CODE
        });
        let wkt = keys
            .words(PROJECTED_CITATION)
            .and_then(|words| words.strip_prefix(WKT_PREFIX));
        let known = code.and_then(|code| Self::from_epsg(code).ok());
        let stated = match (known, wkt) {
            (Some(known), _) => known.in_unit(keys.linear_unit()),
            (None, Some(wkt)) => Self::from_wkt(wkt)?,
            (None, None) if keys.code(MODEL).is_none() && keys.linear_unit().is_none() => {
                return Ok(None);
            }
            (None, None) => {
                let cited = keys.words(CITATION).or(keys.words(PROJECTED_CITATION));
                let name = code.map_or_else(|| own_name(cited), |code| format!("EPSG:{code}"));
                let unit = || {
                    keys.linear_unit()
                        .context("the coordinate system states no unit of length")
                };
                let datum = keys.datum();
                Self {
                    name,
                    is_assumed: false,
                    vertical: None,
                    unit: (!degrees).then(unit).transpose()?,
                    keys: GeoKeys::default(),
                    projection: datum.as_ref().and_then(|datum| keys.projection(datum)),
                    datum,
                }
            }
        };
        Ok(Some(Self { keys, ..stated }))
    }

    /// A file may state a coded system and then another unit for it.
    fn in_unit(self, stated: Option<f64>) -> Self {
        let differs = |&(own, stated): &(f64, f64)| (own / stated - 1.0).abs() > 1e-9;
        let Some((own, unit)) = self.unit.zip(stated).filter(differs) else {
            return self;
        };
        let projection = self.projection.map(|it| it.scaled(unit / own));
        Self {
            name: format!("{} in units of {unit} m", self.name),
            unit: Some(unit),
            projection,
            ..self
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vertical_system_implies_its_unit() {
        let unit = |code| {
            GeoKeys::new(PROJECTED, [VERTICAL_CODE, 0, 1, code], String::new()).vertical_unit()
        };
        assert_eq!(
            [8228, 6360, 5703].map(unit),
            [Some(0.3048), Some(1200.0 / 3937.0), None]
        );
    }
}
