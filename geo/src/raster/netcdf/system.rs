//! A variable's coordinate system, from its grid mapping.

use anyhow::{Context, Result, bail};
use netcdf_reader::NcVariable;

use super::axes::Coordinates;
use super::file::{Described, File, leaf};
use crate::crs::Crs;
use crate::text::excerpt;
use crate::units;

const AS_TEXT: [&str; 5] = ["crs_wkt", "spatial_ref", "esri_pe_string", "wkt", "crs"];
const AS_PROJ: [&str; 6] = [
    "proj4",
    "proj4text",
    "proj4_params",
    "proj4string",
    "proj",
    "crs",
];
const AS_CODE: [&str; 3] = ["epsg_code", "epsg", "crs"];

/// CF's names for the parameters of a projection, and those of well-known text.
const PARAMETERS: [(&str, &str); 6] = [
    ("latitude_of_projection_origin", "latitude_of_origin"),
    ("longitude_of_central_meridian", "central_meridian"),
    ("longitude_of_projection_origin", "central_meridian"),
    ("straight_vertical_longitude_from_pole", "central_meridian"),
    ("scale_factor_at_central_meridian", "scale_factor"),
    ("scale_factor_at_projection_origin", "scale_factor"),
];

pub struct System {
    pub crs: Option<Crs>,
    /// What coordinates are multiplied by, to be in its unit.
    pub scale: f64,
    /// A cell's width and height, as GDAL notes them.
    pub cell: Option<[f64; 2]>,
    pub warning: Option<String>,
}

impl System {
    pub fn of(file: &File, data: &NcVariable, coordinates: Coordinates) -> Result<Self> {
        let mapping = mapping(file, data, coordinates.x)?;
        let units = coordinates.x.text("units");
        let metres = metres_in(&units);
        let mut crs = mapping.map_or(Ok(None), |it| stated(it))?;
        if let (None, Some(mapping)) = (&crs, mapping) {
            let text = as_wkt(mapping, metres.unwrap_or(1.0))?;
            crs = text.map(|text| Crs::parse(&text)).transpose()?;
        }
        for other in [data as &dyn Described, file] {
            crs = crs.map_or_else(|| stated(other), |crs| Ok(Some(crs)))?;
        }
        let holders = [
            mapping.map(|it| it as &dyn Described),
            Some(data),
            Some(file),
        ];
        let mut texts = holders
            .into_iter()
            .flatten()
            .flat_map(|it| AS_PROJ.map(|name| it.text(name)));
        let is_other = |text: String| {
            text.contains("+init=")
                || text.contains("+proj=") && !(coordinates.is_degrees && text.contains("WGS84"))
        };
        let unread = (crs.is_none() && texts.any(is_other)).then(|| {
            "its system is stated only as a PROJ string, which is not read; check that it is the one that is used, or give it with --crs".into()
        });
        if coordinates.is_degrees && !crs.as_ref().is_some_and(Crs::is_degrees) {
            crs = Some(
                crs.as_ref()
                    .and_then(Crs::base)
                    .unwrap_or_else(Crs::some_degrees),
            );
        }
        let (scale, warning) = match (metres, crs.as_ref().map(|crs| crs.unit)) {
            (Some(own), Some(Some(unit))) if units::agree(own, unit) => (1.0, None),
            (Some(own @ 1000.0..), Some(Some(unit))) => (own / unit, None),
            (Some(own @ 1000.0..), None) => (
                own,
                Some(format!(
                    "its coordinates are in {}, and are converted to metres, so those of other layers and any X,Y must be in metres",
                    excerpt(&units)
                )),
            ),
            (Some(_), Some(Some(_))) => bail!(
                "its coordinates are in {}, which is not the unit of its coordinate system; \
                 correct one of the two",
                excerpt(&units)
            ),
            (Some(own), None) if own != 1.0 => (
                1.0,
                Some(format!(
                    "its coordinates are in {}, so the map's system must be too",
                    excerpt(&units)
                )),
            ),
            (None, None | Some(Some(_))) if !["", "1"].contains(&&*units) => {
                let unit = excerpt(&units);
                (
                    1.0,
                    Some(format!(
                        "its coordinates are in {unit}, which is not known, and are taken as they are"
                    )),
                )
            }
            _ => (1.0, None),
        };
        let lost = data.text("grid_mapping");
        let lost = (mapping.is_none() && crs.is_none() && !lost.is_empty()).then(|| {
            format!(
                "its coordinate system is in {}, which the file lacks; give it with --crs",
                excerpt(&lost)
            )
        });
        let cell = mapping.and_then(|it| match it.numbers("GeoTransform")[..] {
            [_, width, 0.0, _, 0.0, height] => Some([width, height]),
            _ => None,
        });
        let is_turned = |it: &NcVariable| matches!(it.numbers("GeoTransform")[..], [_, _, one, _, other, _] if one != 0.0 || other != 0.0);
        let upright = (mapping.is_some_and(is_turned) && coordinates.x.ndim() == 1).then(|| {
            "its GeoTransform is rotated, but its coordinates are not, and those are used; if it was converted from a rotated raster, give that instead".into()
        });
        Ok(Self {
            crs,
            scale,
            cell,
            warning: warning.or(unread).or(lost).or(upright),
        })
    }
}

/// The attribute is a name, or a list like `osgb: x y wgs84: lat lon`. Some files leave it out.
fn mapping<'a>(
    file: &'a File,
    data: &NcVariable,
    x: &NcVariable,
) -> Result<Option<&'a NcVariable>> {
    let (own, of_x) = (data.text("grid_mapping"), x.text("grid_mapping"));
    let before_x = own.split_whitespace().take_while(|&word| word != leaf(x));
    let listed = before_x.filter_map(|word| word.strip_suffix(':')).last();
    let find = |names: [&str; 2]| names.into_iter().find_map(|name| file.find(name, data));
    if let Some(named) = find([listed.unwrap_or(&own), &of_x]) {
        return Ok(Some(named));
    }
    let is_mapping = |it: &&NcVariable| {
        let mut keys = AS_TEXT.iter().chain(&AS_CODE).chain(&["grid_mapping_name"]);
        it.ndim() == 0 && keys.any(|key| !it.text(key).is_empty() || !it.numbers(key).is_empty())
    };
    let all = file.variables.iter().filter(is_mapping);
    let Some(first) = find(["crs", "spatial_ref"]).or(all.clone().next()) else {
        return Ok(None);
    };
    // rioxarray leaves the old one in place when it reprojects, and arithmetic drops the link.
    let system = |it: &NcVariable| stated(it).ok().flatten().map(|crs| crs.name);
    let group = |it: &'a NcVariable| it.name.strip_suffix(leaf(it));
    let own = system(first);
    let differs = |it: &&'a NcVariable| {
        group(it) == group(first) && system(it).is_some_and(|it| Some(it) != own)
    };
    if let Some(other) = all.clone().find(differs) {
        bail!(
            "{} and {} state different coordinate systems; name the right one in the attribute \
             grid_mapping of {}",
            excerpt(&first.name),
            excerpt(&other.name),
            excerpt(&data.name)
        );
    }
    Ok(Some(first))
}

/// From well-known text or a code. Models write 0 or `-` where they have none.
fn stated(holder: &dyn Described) -> Result<Option<Crs>> {
    let mut texts = AS_TEXT.iter().map(|name| holder.text(name));
    let code = |name: &&str| {
        let text = holder.text(name).to_uppercase();
        let written = text.rsplit(':').next().filter(|_| text.contains("EPSG:"));
        let written = written.and_then(|code| code.trim().parse().ok());
        let code = written.or(holder.numbers(name).first().copied());
        code.filter(|&code: &f64| code > 0.0)
            .map(|code| format!("EPSG:{code}"))
    };
    let text = texts
        .find(|text| text.contains('['))
        .or_else(|| AS_CODE.iter().find_map(code));
    text.map(|text| Crs::parse(&text))
        .transpose()
        .context("its grid mapping")
}

/// The system that CF's own attributes describe. False origins are in units of `metres`.
fn as_wkt(mapping: &NcVariable, metres: f64) -> Result<Option<String>> {
    let number = |name| mapping.numbers(name).first().copied();
    let (kind, parallels) = (
        mapping.text("grid_mapping_name"),
        mapping.numbers("standard_parallel"),
    );
    let method = match (kind.as_str(), parallels.len()) {
        ("latitude_longitude", _) => return Ok(Some(geographic(mapping))),
        ("transverse_mercator", _) => "Transverse_Mercator",
        ("lambert_conformal_conic", 1 | 2) => "Lambert_Conformal_Conic_2SP",
        ("albers_conical_equal_area", 1 | 2) => "Albers_Conic_Equal_Area",
        ("lambert_azimuthal_equal_area", _) => "Lambert_Azimuthal_Equal_Area",
        ("mercator", 0) => "Mercator_1SP",
        ("mercator", 1) => "Mercator_2SP",
        ("polar_stereographic", 0 | 1) => "Polar_Stereographic",
        // Models that know of no system write such words as "Unknown projected".
        _ if kind.is_empty() || kind.to_lowercase().contains("unknown") => return Ok(None),
        _ => bail!(
            "its grid mapping, {}, is read only from well-known text; add that to {} as the \
             attribute crs_wkt",
            excerpt(&kind),
            mapping.name
        ),
    };
    let mut terms = Vec::from_iter(
        PARAMETERS
            .iter()
            .filter_map(|&(own, name)| Some((name, number(own)?))),
    );
    match (kind.as_str(), &parallels[..]) {
        ("polar_stereographic", &[parallel]) => {
            terms.retain(|&(name, _)| name != "latitude_of_origin");
            terms.push(("latitude_of_origin", parallel));
        }
        ("mercator", &[parallel]) => terms.push(("standard_parallel_1", parallel)),
        (_, &[first @ last] | &[first, last]) => {
            terms.extend([
                ("standard_parallel_1", first),
                ("standard_parallel_2", last),
            ]);
        }
        _ => {}
    }
    // Kilometres are converted, and feet are the system's own unit.
    let unit = if metres < 1000.0 { metres } else { 1.0 };
    terms.extend(
        ["false_easting", "false_northing"]
            .map(|name| (name, number(name).unwrap_or(0.0) * metres / unit)),
    );
    let terms: String = terms
        .iter()
        .map(|(name, value)| format!("PARAMETER[\"{name}\",{value}],"))
        .collect();
    let name = if unit == 1.0 { "metre" } else { "unknown" };
    Ok(Some(format!(
        "PROJCS[\"{kind}\",{},PROJECTION[\"{method}\"],{terms}UNIT[\"{name}\",{unit}]]",
        geographic(mapping)
    )))
}

fn geographic(mapping: &NcVariable) -> String {
    const WGS84: (f64, f64) = (6_378_137.0, 298.257_223_563);
    let number = |name| mapping.numbers(name).first().copied();
    let (radius, flattening) = match (number("semi_major_axis"), number("earth_radius")) {
        (Some(major), _) => {
            let minor = number("semi_minor_axis").filter(|&minor| minor < major);
            let by_minor = minor.map(|minor| major / (major - minor));
            (
                major,
                number("inverse_flattening").or(by_minor).unwrap_or(0.0),
            )
        }
        (None, Some(radius)) => (radius, 0.0),
        (None, None) => WGS84,
    };
    let is_wgs84 = radius == WGS84.0 && (flattening - WGS84.1).abs() < 1e-7;
    let datum = match mapping.text("horizontal_datum_name").replace('"', "") {
        name if !name.is_empty() => name,
        _ if is_wgs84 => "WGS_1984".into(),
        _ => "unknown".into(),
    };
    let shift = match Vec::from_iter(mapping.numbers("towgs84").iter().map(f64::to_string)) {
        terms if terms.is_empty() => String::new(),
        terms => format!(",TOWGS84[{}]", terms.join(",")),
    };
    format!(
        "GEOGCS[\"{datum}\",DATUM[\"{datum}\",SPHEROID[\"unknown\",{radius},{flattening}]{shift}],\
         PRIMEM[\"unknown\",{}],UNIT[\"degree\",0.0174532925199433]]",
        number("longitude_of_prime_meridian").unwrap_or(0.0)
    )
}

/// A unit may have a factor, as in `0.3048 metre`.
fn metres_in(unit: &str) -> Option<f64> {
    let (factor, name) = units::split(unit);
    match factor.parse::<f64>() {
        Ok(factor) => Some(factor * units::metres(name)?),
        Err(_) => units::metres(unit.split_whitespace().next()?).or(units::metres(unit)),
    }
}
