//! Speeds that come with their unit, or without it.

use headstart_geo::text::words;
use headstart_geo::vector::{DecimalMark, Features, column_key, is_blank};
use headstart_geo::{Source, units};

use crate::log::Log;
use crate::options::values::Amount;
use crate::roads::profile::By;
use crate::{Error, Result, Warning};

/// In m/s. Few people keep up more, and a walk in km/h is about as much.
const RUNNING: f64 = 3.0;
/// 20 km/h. Only athletes keep up more.
const RACING: f64 = 20.0 / 3.6;
/// 72 km/h. The slowest usual limit, 25 km/h or mph, is more if it is taken for m/s.
const DRIVING: f64 = 20.0;
/// 200 km/h.
const TRAFFIC: f64 = 56.0;

/// Whether a column's key is `speed`, with or without a unit.
pub fn is_usual_name(key: &str) -> bool {
    key.strip_prefix("speed")
        .is_some_and(|rest| rest.is_empty() || units::metres_a_second(rest).is_some())
}

/// The unit in a column's name: in words of its own, or else run together with its end.
fn unit_in(name: &str) -> Option<f64> {
    let key = column_key(name);
    // Too many words end in `ms`, and m/s is what no unit means anyway.
    let endings = ["kmh", "kph", "kmph", "mph", "fps"]
        .into_iter()
        .filter(|ending| key.ends_with(ending));
    let after = key.rsplit_once("speed").map(|(_, rest)| rest);
    units::in_name(name, units::metres_a_second)
        .or_else(|| {
            after
                .into_iter()
                .chain(endings)
                .find_map(units::metres_a_second)
        })
        // OpenStreetMap's is in km/h.
        .or((key == "maxspeed").then_some(1.0 / 3.6))
}

/// Whether a name has a unit of time and then one of length, as `pace_min_km` does.
fn is_pace(name: &str) -> bool {
    let mut words = words(name);
    let is_ratio = name.contains('/') || words.iter().any(|word| word == "pace" || word == "per");
    words.retain(|word| word != "per");
    let is_unit = |[time, length]: &[String; 2]| {
        units::seconds(time).is_some() && units::metres(length).is_some()
    };
    is_ratio && words.array_windows().any(is_unit)
}

/// A column that gives each row a unit of speed, other than the one that is used.
fn column_of_units(features: &Features, used: f64) -> Option<&String> {
    let differs =
        |cell: &str| units::metres_a_second(cell).is_some_and(|it| !units::agree(it, used));
    let is_one = |&(at, name): &(usize, &String)| {
        ["unit", "uom"]
            .iter()
            .any(|it| column_key(name).contains(it))
            && features
                .features
                .iter()
                .any(|row| differs(&row.attributes[at]))
    };
    Some(features.columns.iter().enumerate().find(is_one)?.1)
}

/// Each feature's speed in m/s, or `None` where it is blank or there is no column.
pub fn read(
    layer: &Source,
    features: &Features,
    column: Option<usize>,
    by: By,
    log: &Log,
) -> Result<Vec<Option<f64>>> {
    let Some(column) = column else {
        return Ok(vec![None; features.features.len()]);
    };
    let name = &features.columns[column];
    if unit_in(name).is_none() && is_pace(name) {
        return Err(Error::Pace(name.clone()));
    }
    // The fastest without a unit, and with one.
    let (of_column, mut fastest, mut speeds) = (unit_in(name), [0.0f64; 2], Vec::new());
    for feature in &features.features {
        let cell = &feature.attributes[column];
        let (number, unit) = units::split(cell);
        let own = units::metres_a_second(unit).filter(|_| !is_blank(cell));
        let amount = match own {
            Some(_) => {
                let amount = DecimalMark::Both
                    .read(number)
                    .ok()
                    .flatten()
                    .filter(|&it| it >= 0.0);
                Some(amount.ok_or_else(|| {
                    Error::BadOwnSpeed(cell.clone()).at(features.cell_of(feature, column))
                })?)
            }
            // No speed is in the thousands, in any unit.
            None => features.amount_with(DecimalMark::Both, feature, column)?,
        };
        let unit = own.or(of_column);
        let (speed, fastest) = (
            amount.map(|it| it * unit.unwrap_or(1.0)),
            &mut fastest[usize::from(unit.is_some())],
        );
        *fastest = fastest.max(speed.unwrap_or(0.0));
        speeds.push(speed);
    }
    if let Some(other) = column_of_units(features, of_column.unwrap_or(1.0)) {
        log.warn(Warning::UnitColumn(layer.clone(), other.clone()));
    }
    // As in `speed_km` or `speed_ft`, which lack their unit of time.
    if fastest[0] > 0.0 && units::in_name(name, units::metres).is_some_and(|it| it != 1.0) {
        log.warn(Warning::UnitInName(layer.clone(), name.clone()));
    }
    let what = format!("{layer}: {name}");
    let remedy = "end its name in _kmh, _mph or _ms to state the unit";
    doubt(&what, fastest[0], by, Some(remedy), log);
    doubt(&what, fastest[1], by, None, log);
    Ok(speeds)
}

/// Warns if the one value of `--speed` is not plausible.
pub fn doubt_flag(speed: &Amount, by: By, log: &Log) {
    let remedy = "give it a unit, as in 5km/h or 5m/s";
    match *speed {
        Amount::Everywhere(speed) => doubt("--speed", speed, by, Some(remedy), log),
        Amount::MetresASecond(speed) => doubt("--speed", speed, by, None, log),
        Amount::Layer(_) => {}
    }
}

/// Warns of drivers whose own speeds are those of walkers.
pub fn doubt_drivers(what: String, speeds: &[Option<f64>], log: &Log) {
    let slow = speeds.iter().flatten().filter(|&&speed| speed <= RUNNING);
    if let rows @ 1.. = slow.count() {
        log.warn(Warning::SlowDrivers(what, rows));
    }
}

/// Warns of a speed that is not plausible. One that has no unit comes with the way to give it one.
pub fn doubt(what: &str, fastest: f64, by: By, remedy: Option<&'static str>, log: &Log) {
    let what = what.to_owned();
    match (by, remedy) {
        (By::Foot, Some(remedy)) if fastest > RUNNING => log.warn(Warning::FastWalker {
            what,
            fastest,
            remedy,
        }),
        (By::Car, Some(remedy)) if fastest > DRIVING => log.warn(Warning::FastDriver {
            what,
            fastest,
            remedy,
        }),
        _ if fastest > TRAFFIC => log.warn(Warning::ImpossibleSpeed(what, fastest)),
        (By::Foot, _) if fastest > RACING => log.warn(Warning::WalksAtRoadSpeed(what, fastest)),
        _ => {}
    }
}
