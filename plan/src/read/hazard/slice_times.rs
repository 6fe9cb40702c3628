//! When each slice is: from `--slice-times`, or from plain numbers in their names.
//!
//! A name that only looks like a number makes the hazard late, and so people safe: 12:30 is not
//! minute 1,230. So whatever may be a date, a clock time or a fraction is refused.

use std::path::Path;

use headstart_geo::text::words;
use headstart_geo::time::LONGEST_WAIT;
use headstart_geo::{Source, units};
use rustc_hash::FxHashSet;

use crate::error::require;
use crate::options::values::{SliceTimes, TimeUnit};
use crate::{Error, Result};

const MONTHS: &str =
    "january february march april may june july august september october november december";

/// Each slice's seconds and layer, earliest first.
pub fn in_order<'a>(
    layers: &'a [Source],
    given: Option<&SliceTimes>,
    unit: TimeUnit,
) -> Result<Vec<(f64, &'a Source)>> {
    let mut layers = Vec::from_iter(layers);
    layers.sort_by_cached_key(|layer| natural_key(&layer.name().to_string_lossy()));
    let times = match given {
        None => from_names(&layers, unit)?,
        Some(&SliceTimes::Even { first, step }) => (0..layers.len())
            .map(|at| first + at as f64 * step)
            .collect(),
        Some(SliceTimes::Listed(times)) => {
            require(
                times.len() == layers.len(),
                Error::SliceCount {
                    times: times.len(),
                    slices: layers.len(),
                },
            )?;
            times.clone()
        }
    };
    let mut slices = Vec::from_iter(times.into_iter().zip(layers));
    slices.sort_by(|a, b| a.0.total_cmp(&b.0));
    if let Some(&[(time, one), (_, other)]) = slices.array_windows().find(|[a, b]| a.0 == b.0) {
        let [one, other] = [one, other].map(Source::to_string);
        return Err(Error::SameTime { one, other, time });
    }
    Ok(slices
        .into_iter()
        .map(|(time, layer)| (time * unit.seconds(), layer))
        .collect())
}

/// Sorts names as people do: 2 before 10, and 1 before 1.25 before 1.5. A part of the key is a word,
/// or else a number's count of whole digits, those digits and its decimals.
fn natural_key(name: &str) -> Vec<(String, usize, String, String)> {
    let (parts, mut key) = (Vec::from_iter(runs(name)), Vec::new());
    let is_point = |at: usize| parts.get(at) == Some(&".") && at + 1 < parts.len();
    let mut at = 0;
    while let Some(&part) = parts.get(at) {
        let is_version = is_point(at + 3) || at >= 2 && is_point(at - 1);
        let decimals = match parts[at..] {
            [_, "." | "p" | ",", decimals, ..] if !is_version => decimals,
            _ => "",
        };
        let whole = part.trim_start_matches('0');
        key.push(match is_digits(part) {
            true => (
                String::new(),
                whole.len(),
                whole.to_owned(),
                decimals.to_owned(),
            ),
            false => (part.to_lowercase(), 0, String::new(), String::new()),
        });
        at += if decimals.is_empty() { 1 } else { 3 };
    }
    key
}

/// A name's runs of digits, and the runs between them.
fn runs(name: &str) -> impl Iterator<Item = &str> {
    let mut rest = name;
    std::iter::from_fn(move || {
        let is_number = rest.chars().next()?.is_ascii_digit();
        let end = rest.find(|symbol: char| symbol.is_ascii_digit() != is_number);
        let run;
        (run, rest) = rest.split_at(end.unwrap_or(rest.len()));
        Some(run)
    })
}

fn is_digits(run: &str) -> bool {
    run.starts_with(|symbol: char| symbol.is_ascii_digit())
}

/// A name, cut around its last number.
struct Name {
    before: String,
    number: String,
    after: String,
}

impl Name {
    fn new(path: &Path) -> Option<Self> {
        // In `depth.0300` the extension is the time.
        let is_time = path
            .extension()
            .is_some_and(|text| text.as_encoded_bytes().iter().all(u8::is_ascii_digit));
        let name = if is_time {
            path.file_name()
        } else {
            path.file_stem()
        }?
        .to_string_lossy();
        let parts = Vec::from_iter(runs(&name));
        let last = parts.iter().rposition(|part| is_digits(part))?;
        let has_point = |at: usize| at >= 2 && parts[at - 1] == ".";
        let first = if has_point(last) && !has_point(last - 2) {
            last - 2
        } else {
            last
        };
        let [before, number, after] =
            [&parts[..first], &parts[first..=last], &parts[last + 1..]].map(<[_]>::concat);
        Some(Self {
            before,
            number,
            after,
        })
    }

    /// The digits just before the number, and the one symbol between the two.
    fn neighbour(&self) -> Option<(&str, char)> {
        let parts = Vec::from_iter(runs(&self.before));
        let (label, digits, between) = match parts[..] {
            [.., label, digits, between] => (label, digits, between),
            [digits, between] => ("", digits, between),
            _ => return None,
        };
        let symbol = between.parse().ok()?;
        // In `run2_30` the 2 is the run's.
        let is_label = label.len() > 1
            && label.ends_with(char::is_alphabetic)
            && label.chars().rev().take(2).all(char::is_alphabetic);
        (!is_label || !"_- .".contains(symbol) || is_date(digits)).then_some((digits, symbol))
    }

    fn next_word(&self) -> String {
        words(&self.after).into_iter().next().unwrap_or_default()
    }

    /// The seconds in the unit beside the number, as in `depth_10m` or `depth_sec60`.
    fn unit(&self) -> Option<f64> {
        let next = self.next_word();
        // Before the number, a short word may as well name the quantity.
        let before = || words(&self.before).pop().filter(|word| word.len() > 2);
        units::seconds(if next == "m" { "min" } else { &next })
            .or_else(|| units::seconds(&before()?))
    }

    /// Whether it is like `-30` or `.25`. In `t-30` the dash is only a separator, unless another
    /// name is `t30`.
    fn has_sign_or_point(&self, starts: &FxHashSet<&str>) -> bool {
        let rest = self.before.strip_suffix(['-', '.']);
        rest.is_some_and(|rest| {
            let is_left_out = starts.contains(rest) || starts.contains(&*format!("{rest}+"));
            rest.is_empty() || rest.ends_with(['_', '=']) || is_left_out
        })
    }

    /// Whether it is beside a month's name, as in `Aug14` and `14_August`.
    fn is_beside_month(&self) -> bool {
        let beside = [words(&self.before).pop(), Some(self.next_word())];
        beside.iter().flatten().any(|word| is_month(word))
    }

    /// Whether the number before it has a unit of time, as in `0.5h_3`.
    fn follows_time(&self) -> bool {
        match Vec::from_iter(runs(&self.before))[..] {
            [.., _, word] => words(word).first().is_some_and(|it| {
                word.to_lowercase().starts_with(it) && units::seconds(it).is_some()
            }),
            _ => false,
        }
    }

    /// Whether it ends a fraction or a date that has a word in it: `0pt25`, `0hr15`, `14Aug2024_12`.
    fn follows_words(&self) -> bool {
        match Vec::from_iter(runs(&self.before))[..] {
            [
                ..,
                _,
                "pt" | "point" | "dot" | "hr" | "hrs" | "hour" | "min",
            ] => true,
            [.., day, month, _, "_" | "-" | " "] => {
                let month = month.trim_matches(['_', '-', ' ']).to_lowercase();
                day.len() <= 2 && is_month(&month) && self.number.len() <= 2
            }
            _ => false,
        }
    }

    /// Whether the number is only the end of a date, a clock time or a fraction.
    fn is_partial(&self) -> bool {
        self.neighbour().is_some_and(|(digits, symbol)| {
            let may_be_clock = [2, 4, 6].contains(&self.number.len())
                && self.number.as_bytes()[self.number.len() - 2] < b'6';
            let follows_time = digits.len() == 2
                || is_date(digits)
                || digits.len() == 4 && (is_year(digits) || is_day_and_month(digits));
            "pP,:hHmT".contains(symbol) || digits == "0" || (follows_time && may_be_clock)
        })
    }
}

fn is_year(digits: &str) -> bool {
    digits.starts_with("19") || digits.starts_with("20")
}

fn is_month(word: &str) -> bool {
    (MONTHS.split(' ')).any(|month| word == month || word == &month[..3])
}

/// Whether the names have several months in words, and so do not sort as their dates do.
pub fn span_months(layers: &[Source]) -> bool {
    let month = |layer: &Source| {
        let name = layer.name().file_name()?.to_string_lossy();
        runs(&name).flat_map(words).find(|word| is_month(word))
    };
    FxHashSet::from_iter(layers.iter().filter_map(month)).len() > 1
}

/// As 0814 or 1408 is.
fn is_day_and_month(digits: &str) -> bool {
    let [one, other] = [&digits[..2], &digits[2..]].map(|part| part.parse().unwrap_or(0u8));
    (1..=12).contains(&one.min(other)) && one.max(other) <= 31
}

/// As 20201231 is, or 2020366, with or without a time of day.
fn is_date(digits: &str) -> bool {
    digits.len() >= 7 && is_year(digits) && !digits.contains('.')
}

fn from_names(layers: &[&Source], unit: TimeUnit) -> Result<Vec<f64>> {
    let name =
        |layer: &&Source| Name::new(layer.name()).ok_or_else(|| Error::UntimedSlice.at(layer));
    let names = layers.iter().map(name).collect::<Result<Vec<_>>>()?;
    let times = Vec::from_iter(
        names
            .iter()
            .map(|name| name.number.parse().unwrap_or(f64::INFINITY)),
    );
    let by_clock = are_clock_times(&names, &times, unit);
    let may_be_days = times.iter().all(|it| (1.0..=31.0).contains(it));
    let starts = FxHashSet::from_iter(names.iter().map(|name| &*name.before));
    let is_late = times.iter().all(|it| it * unit.seconds() > LONGEST_WAIT);
    let is_ordered = times.is_sorted()
        || names.iter().all(|name| {
            !name.before.contains(|symbol: char| symbol.is_ascii_digit())
                || name.before == names[0].before
        });
    for ((name, layer), time) in names.iter().zip(layers).zip(&times) {
        let counts_too = name.neighbour().is_some()
            && name.neighbour() != names[0].neighbour()
            && name
                .neighbour()
                .is_some_and(|(digits, _)| digits.len() <= 2 && name.number.len() <= 2);
        // 100 million seconds are over three years, so that is a count since 1970.
        if by_clock
            || !is_ordered
            || counts_too
            || (name.before != names[0].before && name.follows_time())
            || name.is_partial()
            || name.follows_words()
            || (may_be_days && name.is_beside_month())
            || is_late
            || name.has_sign_or_point(&starts)
            || ["am", "pm", "z", "utc"].contains(&&*name.next_word())
            || is_date(&name.number)
            || *time >= 1e8
        {
            return Err(Error::DoubtfulTime.at(layer));
        }
        if name.unit().is_some_and(|own| own != unit.seconds()) {
            return Err(Error::OtherUnitInName.at(layer));
        }
    }
    Ok(times)
}

/// Whether the names may be clock times that are as likely to be plain numbers: HHMMSS within the
/// first hour, or HMM within one hour.
pub fn may_be_early_clock_times(layers: &[Source], unit: Option<TimeUnit>) -> bool {
    let names = layers.iter().filter_map(|layer| Name::new(layer.name()));
    let numbers = Vec::from_iter(names.map(|name| name.number.into_bytes()));
    let is_padded = |it: &Vec<u8>| matches!(it[..], [b'0', b'0', ..=b'5', _, ..=b'5', _]);
    let is_short = |it: &Vec<u8>| matches!(it[..], [hour, b'0'..=b'5', _] if hour == numbers[0][0]);
    let has = |least: &[u8]| numbers.iter().any(|it| it[..] >= *least);
    (numbers.iter().all(is_padded) && has(b"000100"))
        || (numbers.iter().all(is_short) && has(b"100") && unit != Some(TimeUnit::S))
}

/// Whether a series of times in seconds seems to count from long before it starts, as the hours of
/// the day do, or from a date that is of another kind than the rest.
pub fn starts_late(times: &[f64]) -> bool {
    let mut times = times.to_vec();
    times.sort_by(f64::total_cmp);
    times.dedup();
    let steps = Vec::from_iter(times.array_windows().map(|[a, b]| b - a));
    let Some((&step, later)) = steps.split_first() else {
        return false;
    };
    let usual = later.iter().copied().reduce(f64::max);
    let is_long = |wait: f64, steps: f64| wait >= 3600.0 && wait > steps;
    is_long(times[0], 2.0 * usual.unwrap_or(0.0).max(step))
        || usual.is_some_and(|usual| is_long(step, 10.0 * usual))
        || step > LONGEST_WAIT
}

/// Whether numbers that a file states may well be clock times.
pub fn may_be_clock_times(numbers: &[f64], unit: TimeUnit) -> bool {
    let mut numbers = numbers.to_vec();
    numbers.sort_by(f64::total_cmp);
    numbers.dedup();
    let name = |number: &f64| Name {
        before: String::new(),
        number: number.to_string(),
        after: String::new(),
    };
    are_clock_times(&Vec::from_iter(numbers.iter().map(name)), &numbers, unit)
}

/// Whether all the numbers may well be HHMM, HH.MM, HHMMSS or YYMMDD.
fn are_clock_times(names: &[Name], times: &[f64], unit: TimeUnit) -> bool {
    let on_clock = |name: &Name| {
        let digits = match name.number.split_once('.') {
            Some((hours, minutes)) => (minutes.len() == 2).then(|| format!("{hours}{minutes}"))?,
            None => name.number.clone(),
        };
        let (whole, lower): (u32, _) = (digits.parse().ok()?, if digits.len() > 4 { 2 } else { 1 });
        let sixties = (0..lower).map(|place| whole / 100u32.pow(place) % 100);
        let hours = whole / 100u32.pow(lower);
        let is_valid = digits.len() <= 6
            && (hours <= 24 || lower == 2)
            && sixties.clone().all(|part| part < 60);
        is_valid.then(|| f64::from(sixties.rev().fold(hours, |sum, part| sum * 60 + part)))
    };
    let Some(clock) = names.iter().map(on_clock).collect::<Option<Vec<_>>>() else {
        return false;
    };
    let is_even = |times: &[f64]| {
        times
            .array_windows()
            .all(|[a, b, c]| (a + c - 2.0 * b).abs() < 1e-6)
    };
    let longest = names
        .iter()
        .filter(|name| !name.number.contains('.'))
        .map(|name| name.number.len())
        .max();
    let (least, most) = times
        .iter()
        .fold((f64::INFINITY, 0.0f64), |(least, most), &time| {
            (least.min(time), most.max(time))
        });
    let is_likelier = match longest {
        Some(4) => unit != TimeUnit::S && most >= 100.0,
        Some(6) => least >= 1e4,
        _ => false,
    };
    is_likelier || (is_even(&clock) && !is_even(times))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seconds(
        names: &str,
        unit: TimeUnit,
        given: Option<SliceTimes>,
    ) -> Result<Vec<(f64, String)>> {
        let layers = Vec::from_iter(names.split('|').map(Source::from));
        let slices = in_order(&layers, given.as_ref(), unit)?;
        Ok(slices
            .into_iter()
            .map(|(time, layer)| (time, layer.to_string()))
            .collect())
    }

    #[test]
    fn a_plain_number_is_the_time() {
        for (names, unit, expected) in [
            ("run7/30.asc|run7/4.asc", TimeUnit::S, &[4.0, 30.0][..]),
            (
                "h2o_t-0090s.tif|h2o_t-0600s.tif",
                TimeUnit::S,
                &[90.0, 600.0],
            ),
            (
                "depth_1.5h.asc|depth_1.25h.asc",
                TimeUnit::H,
                &[4500.0, 5400.0],
            ),
            ("v1.2.600.asc|v1.2.1200.asc", TimeUnit::S, &[600.0, 1200.0]),
            ("may_0.tif|may_10.tif", TimeUnit::S, &[0.0, 10.0]),
            ("depth.0300|depth.0600", TimeUnit::S, &[300.0, 600.0]),
            ("run02_10.tif|run02_20.tif", TimeUnit::Min, &[600.0, 1200.0]),
            (
                "d_0000.tif|d_0060.tif|d_0120.tif",
                TimeUnit::Min,
                &[0.0, 3600.0, 7200.0],
            ),
            (
                "step1_t600.tif|step2_t1200.tif",
                TimeUnit::S,
                &[600.0, 1200.0],
            ),
        ] {
            let times = seconds(names, unit, None)
                .expect(names)
                .into_iter()
                .map(|it| it.0);
            assert_eq!(Vec::from_iter(times), expected, "{names}");
        }
    }

    #[test]
    fn dates_clock_times_and_fractions_are_refused() {
        for names in [
            "d_1200.tif|d_1230.tif",
            "d_900.tif|d_930.tif|d_1000.tif",
            "d_12.00.tif|d_12.30.tif|d_13.00.tif",
            "d_120000.tif|d_121000.tif",
            "d_12_00.tif|d_12_10.tif",
            "d_1h00.tif|d_1h30.tif",
            "d_0p25.tif|d_0p50.tif",
            "d_0_25.tif|d_0_75.tif",
            "d_1_5.tif|d_2_7.tif",
            "d_1,5.tif|d_1,7.tif",
            "d20200101.tif|d20200102.tif",
            "d_2020-01-01.tif|d_2020-01-02.tif",
            "d_20200101_06.tif|d_20200101_12.tif",
            "d_20200101T06.tif|d_20200101T12.tif",
            "d_1577880000.tif|d_1577883600.tif",
            "day1_hour18.tif|day2_hour6.tif",
            "d_1pm.tif|d_2pm.tif",
            "d_08141200.tif|d_08141230.tif",
            "d_45518.tif|d_45519.tif",
            "d_0814_12.tif|d_0814_13.tif",
            "d_14Aug2024_12.tif|d_14Aug2024_13.tif",
            "d_Aug14.tif|d_Aug15.tif",
            "d_14_August.tif|d_15_August.tif",
            "d_0pt25.tif|d_0pt50.tif",
            "d_t-10.tif|d_t0.tif|d_t15.tif",
            "d_0hr15.tif|d_0hr30.tif",
            "d_0.1h_1.tif|d_0.2h_2.tif",
            "max.tif",
            "d_-30.tif|d_0.tif",
            "Depth (01JAN2020 12 00 10).tif|Depth (01JAN2020 12 00 20).tif",
            "01Jan2020.tif|02Jan2020.tif",
        ] {
            let error = seconds(names, TimeUnit::Min, None).expect_err(names);
            assert!(
                error.to_string().contains("--slice-times"),
                "{names}: {error}"
            );
        }
    }

    #[test]
    fn given_times_follow_the_natural_order_of_the_names() {
        for names in [
            "d2|d10|D11",
            "d_0p25|d_0p5|d_1p0",
            "d_1.tif|d_1.25.tif|d_1.5.tif",
            "1h|1p5h|2h",
            "9.59.2|9.59.10|10.0.0",
        ] {
            let reversed = Vec::from_iter(names.rsplit('|')).join("|");
            let slices = seconds(
                &reversed,
                TimeUnit::Min,
                Some(SliceTimes::Even {
                    first: 1.0,
                    step: 0.5,
                }),
            )
            .unwrap();
            let expected = [60.0, 90.0, 120.0]
                .into_iter()
                .zip(names.split('|').map(String::from));
            assert_eq!(slices, Vec::from_iter(expected));
        }
        assert!(seconds("a|b", TimeUnit::S, Some(SliceTimes::Listed(vec![1.0]))).is_err());
    }
}
