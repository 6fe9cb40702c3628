//! Signs that numbers are times of day, and do not count from time 0.

use headstart_geo::Source;
use headstart_geo::time::LONGEST_WAIT;

use super::slice_name::Name;
use crate::options::values::TimeUnit;

/// Whether the names may be clock times that are as likely to be plain numbers: HHMMSS within the
/// first hour or from midnight, HMM within one hour, or whole hours as HHMM that go on past a day.
pub fn may_be_named_by_clock(layers: &[Source], unit: Option<TimeUnit>) -> bool {
    let names = layers.iter().filter_map(|layer| Name::new(layer.name()));
    let numbers = Vec::from_iter(names.map(|name| name.number.into_bytes()));
    let is_padded = |it: &Vec<u8>| matches!(it[..], [_, _, ..=b'5', _, ..=b'5', _]);
    // Past the first hour, only whole five minutes: 014400 is more likely four hours in seconds.
    let is_round =
        |it: &Vec<u8>| matches!(it[..], [b'0', b'0', ..] | [.., b'0' | b'5', b'0', b'0']);
    let is_short = |it: &Vec<u8>| matches!(it[..], [hour, b'0'..=b'5', _] if hour == numbers[0][0]);
    let has = |least: &[u8]| numbers.iter().any(|it| it[..] >= *least);
    let is_hourly = |it: &Vec<u8>| matches!(it[..], [b'0'] | [_, b'0', b'0'] | [_, _, b'0', b'0']);
    let is_hhmm = numbers.iter().all(is_short) && has(b"100")
        || numbers.len() > 1 && numbers.iter().all(is_hourly);
    (numbers.iter().all(|it| is_padded(it) && is_round(it)) && has(b"000100"))
        || (is_hhmm && unit != Some(TimeUnit::S))
}

/// Whether a series of times in seconds seems to count from long before it starts, as the hours of
/// the day do, or has a gap, as after a date that is of another kind than the rest.
pub fn starts_late(times: &[f64]) -> bool {
    let mut times = times.to_vec();
    times.sort_by(f64::total_cmp);
    times.dedup();
    let steps = Vec::from_iter(times.array_windows().map(|[a, b]| b - a));
    let Some((&step, later)) = steps.split_first() else {
        return false;
    };
    let usual = later.iter().copied().reduce(f64::max);
    is_long(times[0], 2.0 * usual.unwrap_or(0.0).max(step))
        || usual.is_some_and(|usual| is_long(step, 10.0 * usual))
        || has_gap(steps)
}

/// Whether the longest step is days long, and far longer than the rest.
fn has_gap(mut steps: Vec<f64>) -> bool {
    steps.sort_by(f64::total_cmp);
    steps.last().is_some_and(|&last| last > LONGEST_WAIT)
        || matches!(steps[..], [.., usual, last] if last > 10.0 * usual && last > 2.0 * 86_400.0)
}

/// The same for a run, by its first and its last arrival.
pub fn run_starts_late(first: f64, last: f64) -> bool {
    first < last && is_long(first, last - first)
}

/// Whether a wait in seconds is longer than is usual, and long enough to matter.
fn is_long(wait: f64, usual: f64) -> bool {
    wait >= 3600.0 && wait > usual
}

/// Whether numbers that a file states may well be clock times.
pub fn may_be_clock_times(numbers: &[f64], unit: TimeUnit) -> bool {
    let mut numbers = numbers.to_vec();
    numbers.sort_by(f64::total_cmp);
    numbers.dedup();
    let texts = Vec::from_iter(numbers.iter().map(f64::to_string));
    // As numbers, 0100 and 0200 have lost the zero that shows them to be on the hour.
    let is_hourly = |it: &f64| it % 100.0 == 0.0 && *it < 1e4;
    let is_hourly_with_seconds = |it: &f64| it % 1e4 == 0.0 && *it < 1e6;
    let are_hourly = unit != TimeUnit::S && numbers.iter().all(is_hourly)
        || numbers.iter().all(is_hourly_with_seconds);
    (numbers.len() > 1 && are_hourly) || are_clock_times(&texts, &numbers, unit)
}

/// Whether all the times, which are written as these texts, may well be HHMM, HH.MM, HHMMSS or YYMMDD.
pub fn are_clock_times(texts: &[String], times: &[f64], unit: TimeUnit) -> bool {
    let on_clock = |text: &String| {
        let digits = match text.split_once('.') {
            Some((hours, minutes)) => (minutes.len() == 2).then(|| format!("{hours}{minutes}"))?,
            None => text.clone(),
        };
        let (whole, lower): (u32, _) = (digits.parse().ok()?, if digits.len() > 4 { 2 } else { 1 });
        let sixties = (0..lower).map(|place| whole / 100u32.pow(place) % 100);
        let hours = whole / 100u32.pow(lower);
        let is_valid = digits.len() <= 6 && sixties.clone().all(|part| part < 60);
        is_valid.then(|| f64::from(sixties.rev().fold(hours, |sum, part| sum * 60 + part)))
    };
    let Some(clock) = texts.iter().map(on_clock).collect::<Option<Vec<_>>>() else {
        return false;
    };
    let is_even = |times: &[f64]| {
        times
            .array_windows()
            .all(|[a, b, c]| (a + c - 2.0 * b).abs() < 1e-6)
    };
    let longest = texts
        .iter()
        .filter(|text| !text.contains('.'))
        .map(String::len)
        .max();
    let (least, most) = times
        .iter()
        .fold((f64::INFINITY, 0.0f64), |(least, most), &time| {
            (least.min(time), most.max(time))
        });
    let is_hourly = texts.iter().any(|it| it == "0100");
    let is_of_day = |time: &f64| *time < 2500.0 || is_hourly && time % 100.0 == 0.0;
    let is_likelier = match longest {
        Some(4) => unit != TimeUnit::S && most >= 100.0 && times.iter().all(is_of_day),
        Some(6) => least >= 1e4,
        _ => false,
    };
    is_likelier || (is_even(&clock) && !is_even(times))
}
