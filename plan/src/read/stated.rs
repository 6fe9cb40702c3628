//! What a raster says of its values, and what it should have said.

use headstart_geo::raster::Raster;
use headstart_geo::text::words;
use headstart_geo::{Source, units};

use crate::log::Log;
use crate::options::Nodata;
use crate::options::values::NodataMeans;
use crate::roads::tags::has_phrase;
use crate::{Error, Result, Warning};

/// How to declare nodata in a layer of the hazard.
pub const BY_FLAG: &str = "declare it with --nodata";

/// How to declare it in any other. A file has one such value, so a second would undo the first.
pub fn in_file(raster: &Raster) -> &'static str {
    match raster.nodata {
        None => "declare it in the file: NODATA_value in ESRI ASCII, or gdal_edit -a_nodata",
        Some(_) => "replace it with the value that the file already declares as nodata",
    }
}

/// Whether a value is one that programs write for nodata, and that no depth is.
pub fn is_low_sentinel(value: f32) -> bool {
    (value <= -12_000.0)
        | (value == -999.0)
        | (value == -999.9)
        | ((-1e4 < value) & (value <= -9999.0))
        | ((1e19 < value) & (value < f32::INFINITY))
}

/// The same, for layers in which no value is as high as the usual positive ones.
pub fn is_sentinel(value: f32) -> bool {
    is_low_sentinel(value)
        | (value == 9999.0)
        | (value == 99_999.0)
        | (value == 999_999.0)
        | (value == 32_767.0)
}

pub fn refuse_sentinels(
    layer: &Source,
    raster: &Raster,
    test: impl Fn(f32) -> bool,
    remedy: &'static str,
) -> Result<()> {
    raster.find(test).map_or(Ok(()), |found| {
        Err(Error::UndeclaredNodata(found, remedy).at(layer))
    })
}

/// The same, for a layer that `--nodata` does not apply to.
pub fn refuse_undeclared(layer: &Source, raster: &Raster) -> Result<()> {
    refuse_sentinels(layer, raster, is_sentinel, in_file(raster))
}

/// The size of the unit that a raster states, if `size` knows it.
pub fn unit(
    layer: &Source,
    raster: &Raster,
    size: fn(&str) -> Option<f64>,
    log: &Log,
) -> Option<f64> {
    let is_none = |unit: &&String| {
        ["", "1", "-", "none", "unknown", "unitless"].contains(&&*unit.to_lowercase())
    };
    let stated = raster.unit.as_ref().filter(|unit| !is_none(unit))?;
    if size(stated).is_none() {
        log.warn(Warning::UnitIgnored(layer.clone(), stated.clone()));
    }
    size(stated)
}

/// Fails if a raster states another unit than an option does.
pub fn check_unit(
    layer: &Source,
    raster: &Raster,
    size: fn(&str) -> Option<f64>,
    (option, given): (&'static str, f64),
    log: &Log,
) -> Result<()> {
    match unit(layer, raster, size, log) {
        Some(own) if !units::agree(own, given) => Err(Error::OtherUnit {
            stated: raster.unit.clone().unwrap_or_default(),
            option,
        }
        .at(layer)),
        _ => Ok(()),
    }
}

/// Warns of a raster whose name, or its band's, has a unit that would be less safe than the one that
/// it is read in. A name may be out of date, so it is not obeyed, but so may a stated unit.
pub fn doubt_name(
    layer: &Source,
    raster: &Raster,
    size: fn(&str) -> Option<f64>,
    is_less_safe: impl Fn(f64) -> bool,
    log: &Log,
) {
    let less_safe = |word: &str| size(word).filter(|&unit| is_less_safe(unit));
    if let Some((name, _)) = raster.unit_in_name(layer, less_safe) {
        log.warn(Warning::UnitInName(layer.clone(), name));
    }
}

/// What nodata means in arrival times or rates. By default it is the hopeful "never", so unless
/// the user has said as much, they are told.
pub fn nodata_meaning(
    raster: &Raster,
    nodata: &Nodata,
    option: &'static str,
    log: &Log,
) -> NodataMeans {
    if nodata.meaning.is_none() && raster.find(f32::is_nan).is_some() {
        log.warn(Warning::NodataIsNever(option));
    }
    nodata.meaning.unwrap_or(NodataMeans::Never)
}

/// Warns if the user's nodata is nearly in a raster. It is not named, since a series would repeat it.
pub fn doubt_nodata(raster: &Raster, log: &Log) {
    if let Some((given, found)) = raster.missed_nodata {
        log.warn(Warning::MissedNodata(given, found));
    }
}

/// The lowest value, or with a `sign` of 1 the highest, if no other is even half as far from zero.
fn outlier(raster: &Raster, sign: f32, least: f32) -> Option<f32> {
    let sizes = || raster.values.values().iter().map(|value| value * sign);
    raster.find(|value| (value * sign >= least) & value.is_finite())?;
    let most = sizes().filter(|size| size.is_finite()).fold(0.0, f32::max);
    (!sizes().any(|size| most / 2.0 < size && size < most)).then_some(most * sign)
}

/// Packing or rounding can make nodata into a depth that is no usual sentinel, but stands alone.
pub fn doubt_depths(layer: &Source, raster: &Raster) -> Result<Option<Warning>> {
    let Some(lowest) = outlier(raster, -1.0, 9.0) else {
        return Ok(None);
    };
    let is_packed =
        |scale: &f32| [-9999.0, -32_767.0, -32_768.0].contains(&(lowest * scale).round());
    if [10.0, 100.0, 1000.0].iter().any(is_packed) {
        refuse_sentinels(layer, raster, |value| value == lowest, BY_FLAG)?;
    }
    let found = raster
        .find(|value| value == lowest)
        .filter(|_| lowest < -50.0);
    Ok(found.map(|found| Warning::LikelyNodata(layer.clone(), found, BY_FLAG)))
}

/// Warns of slices that are named like the height of the water's surface, which is no depth.
pub fn doubt_levels(layer: &Source, raster: &Raster, log: &Log) {
    let file = layer.name().file_stem().unwrap_or_default();
    let name = format!("{} {}", raster.name, file.to_string_lossy());
    let says = |phrases| has_phrase(&name, phrases);
    if says(&[
        "water level",
        "water surface",
        "sea surface",
        "wse",
        "wsel",
        "zs",
    ]) && !says(&["depth"])
    {
        log.warn(Warning::WaterLevels(layer.clone()));
    }
}

/// A time or a count may really be as high as the usual sentinels, so these get only a warning.
pub fn doubt_highest(layer: &Source, raster: &Raster, remedy: &'static str, log: &Log) {
    let is_usual = |value: &f32| {
        let next = f64::from(*value) + 1.0;
        *value >= 1e9 || [1e4, 1e5, 1e6, 1e7, 32_768.0, 65_536.0].contains(&next)
    };
    let highest = outlier(raster, 1.0, 9999.0).filter(is_usual);
    if let Some(found) = highest.and_then(|highest| raster.find(|value| value == highest)) {
        log.warn(Warning::LikelyNodata(layer.clone(), found, remedy));
    }
}

/// Whether a mask has several values, though none of them leaves a cell out.
pub fn lacks_zero(raster: &Raster) -> bool {
    let first = raster.values.values()[0];
    raster.find(|it| it == 0.0 || it.is_nan()).is_none() && raster.find(|it| it != first).is_some()
}

/// Warns of a raster with no 0, but values so near it that they may be what unpacking left of one.
pub fn doubt_zeros(layer: &Source, raster: &Raster, log: &Log) {
    if let Some(found) = raster.find(|it| (0.0 < it) & (it < 0.01))
        && raster.find(|it| it == 0.0).is_none()
    {
        log.warn(Warning::NearlyZero(layer.clone(), found));
    }
}

/// A mask may well be 0 and 255, but beside a 1 the highest integer of a type is nodata.
pub fn doubt_mask(layer: &Source, raster: &Raster, log: &Log) {
    doubt_zeros(layer, raster, log);
    let is_usual = |it: &f32| [127.0, 255.0, 65_535.0].contains(it) || *it >= 1e9;
    let highest = outlier(raster, 1.0, 127.0).filter(is_usual);
    let highest = highest.or(raster.find(f32::is_infinite).map(|_| f32::INFINITY));
    let has_others = |highest: &f32| {
        raster
            .find(|value| (0.0 < value) & (value < *highest))
            .is_some()
    };
    if let Some(found) = highest
        .filter(has_others)
        .and_then(|it| raster.find(|value| value == it))
    {
        log.warn(Warning::LikelyNodata(layer.clone(), found, in_file(raster)));
    }
}

/// Warns if CF's `cell_methods` say that a hazard is an average over times or runs, or their `hopeful` extreme.
pub fn doubt_means(raster: &Raster, hopeful: &str, log: &Log) {
    let methods = raster.stored.cell_methods.replace(':', ": ");
    let terms = Vec::from_iter(methods.split_whitespace());
    let is_place = |name: &str| {
        let starts = ["area", "lat", "lon", "east", "north", "face", "node"];
        let is_axis = |word: &String| {
            word == "x" || word == "y" || starts.iter().any(|it| word.starts_with(it))
        };
        words(name).iter().any(is_axis)
    };
    // Several names may share one method, as in `area: time: mean`.
    for entry in terms.split_inclusive(|word| !word.ends_with(':')) {
        if let [names @ .., method] = entry
            && ["mean", "average", "median", "mode", "mid_range", hopeful]
                .contains(&&*method.to_lowercase())
            && !names.iter().all(|name| is_place(name))
        {
            log.warn(Warning::AveragedHazard(entry.join(" ")));
        }
    }
}
