//! A coordinate system as well-known text states it.

use anyhow::{Context, Result, bail, ensure};
use proj4wkt::Builder;
use proj4wkt::builder::Node;

use super::projection::{Projection, radii};
use super::{Crs, Datum, GeoKeys, SAME_PLACE, ground_distance, is_unit, own_name};
use crate::{Point, units};

/// Real text nests about six deep.
const MAX_DEPTH: i32 = 32;

/// How many metres east and north of their origin two projections are compared.
const PROBE: f64 = 1e5;

const PLAIN_METHODS: [&str; 5] = ["tmerc", "etmerc", "utm", "lcc", "aea"];

const PROJECTED: &[&str] = &["PROJCS", "PROJCRS", "PROJECTEDCRS"];
const GEOGRAPHIC: &[&str] = &[
    "GEOGCS",
    "GEOGCRS",
    "GEOGRAPHICCRS",
    "GEODCRS",
    "BASEGEOGCRS",
    "BASEGEODCRS",
];

impl Crs {
    pub(super) fn from_wkt(wkt: &str) -> Result<Self> {
        let wkt: String = first_element(wkt)?.lines().map(str::trim).collect();
        ensure!(
            find(&wkt, &["DERIVINGCONVERSION"]).is_none(),
            "the coordinate system is derived from another, as with a rotated pole, and cannot be read"
        );
        // Without any vertical system that it is joined to.
        let horizontal = find(&wkt, PROJECTED).or_else(|| find(&wkt, GEOGRAPHIC));
        let mut codes = [Some(&wkt[..]), horizontal].into_iter().flatten();
        let known = codes.find_map(|it| Self::from_epsg(code_of(it)?).ok());
        if let Some(known) =
            known.filter(|it| !horizontal.is_some_and(|text| it.is_belied_by(text)))
        {
            return Ok(known);
        }
        let (projection, unit) = match horizontal.and_then(projection) {
            Some((projection, unit)) => (Some(projection), unit),
            None => {
                let unit = last_unit(horizontal.unwrap_or(&wkt));
                let unit = unit.context("the coordinate system cannot be read")?;
                (None, Some(unit))
            }
        };
        let name = own_name(wkt.split('"').nth(1));
        let datum = horizontal.and_then(|system| bound(datum(system)?, system, &wkt));
        Ok(Self {
            name,
            is_assumed: false,
            vertical: None,
            unit,
            keys: GeoKeys::of_wkt(&wkt.replace('|', "")),
            projection,
            datum: datum.map(Into::into),
        })
    }

    /// Whether text that carries its code spells out another projection, as after an edit by hand.
    fn is_belied_by(&self, wkt: &str) -> bool {
        let offset = || {
            let (written, unit) = projection(wkt)?;
            let (definition, unit) = (proj4wkt::wkt_to_projstring(wkt).ok()?, unit?);
            let term = |key| definition.split(' ').find_map(|it| it.strip_prefix(key));
            // The text of other methods and meridians may say less than their codes do.
            let is_plain = term("+pm=").is_none() && PLAIN_METHODS.contains(&term("+proj=")?);
            let [x, y] = ["+x_0=", "+y_0="].map(|key| {
                let origin = term(key).and_then(|it| it.parse().ok());
                (origin.unwrap_or(0.0) + PROBE) / unit
            });
            let (probe, own) = (
                Point::new(x, y),
                self.projection.as_ref().filter(|_| is_plain)?,
            );
            Some(ground_distance(
                written.inverse(probe)?,
                own.inverse(probe)?,
            ))
        };
        let is_far = || offset().is_some_and(|metres| metres > SAME_PLACE);
        let units = self.unit.zip(projection(wkt).and_then(|it| it.1));
        units.is_some_and(|(own, written)| !units::agree(own, written)) || is_far()
    }
}

fn projection(wkt: &str) -> Option<(Projection, Option<f64>)> {
    // A remark may put a sphere in the ellipsoid's place, and PROJ then may or may not move latitudes.
    let mut definition = proj4wkt::wkt_to_projstring(wkt)
        .ok()
        .filter(|_| !wkt.contains("+R_"))?;
    match Builder::new().parse(wkt).ok()? {
        Node::GEOGCRS(system) => {
            let degrees = system.unit.map_or(1.0, |unit| unit.factor.to_degrees());
            // The size of a degree is written with as few as eight digits.
            let is_degree = (degrees - 1.0).abs() < 1e-6;
            let (projection, _) = Projection::written(&definition)?;
            let projection = projection.scaled(if is_degree { 1.0 } else { degrees });
            is_unit(degrees).then_some((projection, None))
        }
        Node::PROJCRS(system) => {
            // GDAL used to write Web Mercator as plain Mercator, with the truth in an extension.
            let extension = system.proj4_extension.filter(|it| it.contains("@null"));
            // ESRI may scale a cone with two parallels, which proj4wkt would leave out.
            let mut parameters = system.projection.parameters.iter();
            if let Some(scale) = parameters.find(|it| it.name == "Scale_Factor")
                && definition.contains("+lat_2=")
            {
                definition += &format!(" +k_0={}", scale.value);
            }
            // PROJ draws Miller's on the sphere of equal area, unless a remark spells it out.
            if definition.contains("+proj=mill") && !wkt.contains("+proj=mill") {
                definition += " +R_A";
            }
            let has = |way: &str| {
                let mut ways = system.axis_directions.iter();
                ways.any(|own| own.eq_ignore_ascii_case(way))
            };
            // Files put east before north, whatever the axes' order, but they keep a reversed axis.
            let is_reversed = has("west") || has("south") && has("east");
            let is_followed = !is_reversed || definition.contains("+axis");
            Projection::written(extension.unwrap_or(&definition)).filter(|_| is_followed)
        }
        _ => None,
    }
}

fn datum(wkt: &str) -> Option<Datum> {
    let base = find(wkt, GEOGRAPHIC)?;
    let Node::GEOGCRS(system) = Builder::new().parse(base).ok()? else {
        return None;
    };
    let code = find(base, &["DATUM", "ENSEMBLE"]).and_then(code_of);
    let coded = code.map(u32::from).or_else(|| {
        let base = code_of(base)?;
        proj_core::lookup_datum_code_for_crs(base.into())
    });
    let named = || {
        let definition = proj4wkt::wkt_to_projstring(base).ok()?;
        Datum::named(system.datum.name, radii(&definition)?)
    };
    let shift = system.datum.to_wgs84.iter().map(|term| term.parse().ok());
    let datum = coded.and_then(Datum::from_epsg).or_else(named)?;
    datum.shifted_by(&shift.collect::<Option<Vec<_>>>()?)
}

/// The datum of a system, with the shift that WKT 2 may put around that in place of `TOWGS84`.
fn bound(datum: Datum, system: &str, wkt: &str) -> Option<Datum> {
    match find(wkt, &["BOUNDCRS"]).filter(|it| it.contains(system)) {
        None => Some(datum),
        Some(around) => match helmert_terms(around) {
            Some(terms) => datum.shifted_by(&terms),
            // Its datum is some other than the map's, so it must not be lent that.
            None => Some(datum).filter(|it| !it.is_unstated()),
        },
    }
}

/// The terms of a `BOUNDCRS` as `TOWGS84` would have them, if it is such a shift.
fn helmert_terms(bound: &str) -> Option<Vec<f64>> {
    if find(bound, &["TARGETCRS"])?.split('"').nth(1) != Some("WGS 84") {
        return None;
    }
    let shift = find(bound, &["ABRIDGEDTRANSFORMATION"])?.to_lowercase();
    let term = |name: &str| {
        let (_, rest) = shift.split_once(&format!("parameter[\"{name}\","))?;
        rest.split([',', ']']).next()?.trim().parse::<f64>().ok()
    };
    let axes = |kind| ["x", "y", "z"].map(|axis| term(&format!("{axis}-axis {kind}")));
    let turned = |sign: f64| {
        let scale = term("scale difference").map(|ratio| (ratio - 1.0) * 1e6);
        let angles = axes("rotation").map(|it| Some(sign * it?));
        [&angles[..], &[scale]].concat()
    };
    let rest = match shift.split_once("method[\"")?.1 {
        method if method.starts_with("geocentric translations") => Vec::new(),
        method if method.starts_with("position vector") => turned(1.0),
        method if method.starts_with("coordinate frame") => turned(-1.0),
        _ => return None,
    };
    axes("translation").into_iter().chain(rest).collect()
}

/// An element's EPSG code. The last identifier in it is its own only if it closes the text.
fn code_of(element: &str) -> Option<u16> {
    let (_, code) = element.strip_suffix("]]")?.rsplit_once("[\"EPSG\",")?;
    code.trim_matches(['"', ' ']).parse().ok()
}

/// The first element, at any depth, that has one of these keywords.
fn find<'a>(wkt: &'a str, keywords: &[&str]) -> Option<&'a str> {
    let (mut start, mut in_name) = (0, false);
    for (at, byte) in wkt.bytes().enumerate() {
        match byte {
            b'"' => in_name = !in_name,
            _ if in_name => {}
            b'[' if keywords.contains(&wkt[start..at].trim()) => {
                return first_element(wkt[start..].trim_start()).ok();
            }
            b'[' | b',' => start = at + 1,
            _ => {}
        }
    }
    None
}

/// The text up to its first bracket's partner. ESRI puts a vertical system after that.
fn first_element(wkt: &str) -> Result<&str> {
    let (mut depth, mut in_name) = (0, false);
    for (at, byte) in wkt.bytes().enumerate() {
        match byte {
            b'"' => in_name = !in_name,
            _ if in_name => {}
            b'[' | b'(' => depth += 1,
            b']' | b')' if depth <= 1 => return Ok(&wkt[..=at]),
            b']' | b')' => depth -= 1,
            _ => {}
        }
        ensure!(
            depth <= MAX_DEPTH,
            "the coordinate system nests over {MAX_DEPTH} deep"
        );
    }
    bail!("the coordinate system is cut short")
}

/// The linear unit of a local or unknown projected system.
fn last_unit(wkt: &str) -> Option<f64> {
    let (_, unit) = wkt.rsplit_once("UNIT[")?;
    let metres: f64 = unit.split([',', ']']).nth(1)?.trim().parse().ok()?;
    let planar = ["PROJ", "LOCAL", "ENG"]
        .iter()
        .any(|kind| wkt.starts_with(kind));
    (planar && is_unit(metres)).then_some(metres)
}

/// The metres that one unit of a vertical system goes up.
pub(super) fn height_unit(wkt: &str) -> Option<f64> {
    let vertical = find(wkt, &["VERT_CS", "VERTCS", "VERTCRS"])?;
    let unit = find(vertical, &["UNIT", "LENGTHUNIT"])?;
    let metres: f64 = unit.split([',', ']']).nth(1)?.trim().parse().ok()?;
    let words = vertical.to_lowercase().replace(' ', "");
    let is_depth = words.contains(",down") || words.contains("\"direction\",-1");
    is_unit(metres).then_some(if is_depth { -metres } else { metres })
}
