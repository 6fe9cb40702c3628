//! Times as files state them: a number, a number with a unit, or a date.

use anyhow::{Result, bail, ensure};
use chrono::NaiveDate;

use crate::units;

/// A run that seems to start later than this is timed from some date long before it.
pub const LONGEST_WAIT: f64 = 30.0 * 86_400.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stamp {
    /// From time 0, in a unit that is not stated.
    Bare(f64),
    /// From time 0. The unit is in seconds.
    Elapsed { value: f64, unit: f64 },
    /// From a date, as the CF conventions have it.
    Since { value: f64, unit: f64, epoch: Epoch },
    /// Seconds from 1970.
    Date(f64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Epoch {
    /// Seconds from 1970.
    date: f64,
    /// False for a model's calendar, such as one of 360 days, and for the Julian years of the standard one.
    is_gregorian: bool,
}

impl Stamp {
    /// Reads `600`, `10 min` or a date that starts with its year.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        if let Some(date) = date(text) {
            return Some(Self::Date(date));
        }
        let number = text.trim_end_matches(char::is_alphabetic);
        let value = number.trim().parse().ok()?;
        Self::in_units(value, &text[number.len()..], "")
    }

    /// A value in CF units, such as `hours since 2021-01-01`.
    pub fn in_units(value: f64, units: &str, calendar: &str) -> Option<Self> {
        let units = units.trim().to_lowercase();
        let is_gregorian = |start| match calendar.to_lowercase().as_str() {
            "" | "standard" | "gregorian" => date(start) >= date("1582-10-15"),
            other => other == "proleptic_gregorian",
        };
        value.is_finite().then_some(())?;
        Some(match split_dated(&units) {
            Some((unit, start)) => Self::Since {
                value,
                unit: units::seconds(unit)?,
                epoch: Epoch {
                    date: date(start)?,
                    is_gregorian: is_gregorian(start),
                },
            },
            None if units.is_empty() => Self::Bare(value),
            None => Self::Elapsed {
                value,
                unit: units::seconds(&units)?,
            },
        })
    }

    /// The seconds in the unit that it states.
    pub fn unit(self) -> Option<f64> {
        match self {
            Self::Elapsed { unit, .. } | Self::Since { unit, .. } => Some(unit),
            Self::Bare(_) | Self::Date(_) => None,
        }
    }

    fn epoch(self) -> Option<Epoch> {
        match self {
            Self::Since { epoch, .. } => Some(epoch),
            Self::Date(_) => Some(Epoch {
                date: 0.0,
                is_gregorian: true,
            }),
            Self::Bare(_) | Self::Elapsed { .. } => None,
        }
    }
}

/// Each stamp's seconds from time 0. Dates count from the earliest of them, since the date in a
/// CF unit may be the model's start or a century before it. `bare` is the unit of bare numbers.
pub fn elapsed(stamps: &[Stamp], bare: f64) -> Result<Vec<f64>> {
    let first = stamps.first().and_then(|stamp| stamp.epoch());
    let seconds = |&stamp: &Stamp| {
        let own = match stamp {
            Stamp::Bare(value) => value * bare,
            Stamp::Elapsed { value, unit } | Stamp::Since { value, unit, .. } => value * unit,
            Stamp::Date(date) => date,
        };
        match (first, stamp.epoch()) {
            (None, None) => Ok(own),
            (Some(first), Some(epoch)) => {
                ensure!(
                    first == epoch || first.is_gregorian && epoch.is_gregorian,
                    "the times count from different dates, in a calendar that is not Gregorian"
                );
                Ok(own + (epoch.date - first.date))
            }
            _ => bail!("some times are dates, and some are not"),
        }
    };
    let mut times = stamps.iter().map(seconds).collect::<Result<Vec<_>>>()?;
    let earliest = times.iter().copied().fold(f64::INFINITY, f64::min);
    if first.is_some() {
        times.iter_mut().for_each(|time| *time -= earliest);
    } else if !times.is_empty() {
        ensure!(earliest >= 0.0, "the first time, {earliest} s, is negative");
        ensure!(
            earliest <= LONGEST_WAIT,
            "the first time is {:.0} days after time 0, so it seems to count from some date",
            earliest / 86_400.0
        );
    }
    Ok(times)
}

/// Whether texts look like `0030` and `0100`, or `000500`, whose zeros are lost in a number.
/// They may go on, as `0100 hrs` does.
pub fn are_padded_clock_times<'a>(texts: impl Iterator<Item = &'a str> + Clone) -> bool {
    let mut texts = texts.map(|text| {
        let (number, unit) = units::split(text.trim());
        if units::seconds(unit) == Some(3600.0) {
            number.trim()
        } else {
            text
        }
    });
    let is_clock = |text: &str| {
        // A long run's hours go on past 24.
        let rest = text
            .get(2..)
            .filter(|_| text.bytes().all(|it| it.is_ascii_digit()));
        matches!(text.len(), 4 | 6)
            && rest.is_some_and(|rest| clock(&format!("00{rest}")).is_some())
    };
    let is_padded = |text: &str| text.starts_with('0') && text.trim_start_matches('0').len() > 2;
    texts.clone().all(is_clock) && texts.any(is_padded)
}

/// Whether a date says which zone it is in.
pub fn has_zone(date: &str) -> bool {
    let time = date
        .trim()
        .split_once([' ', 'T', 't'])
        .map_or("", |it| it.1);
    time.contains(['+', '-']) || time.ends_with(char::is_alphabetic)
}

/// Whether values in this unit count from a date.
pub fn is_dated(unit: &str) -> bool {
    split_dated(&unit.to_lowercase()).is_some()
}

/// The unit and the date in `hours since ...`. UDUNITS has other words for "since", which plain
/// English has too, as in `minutes after ignition`.
fn split_dated(unit: &str) -> Option<(&str, &str)> {
    let others = [" after ", " from ", " ref ", "@"].into_iter();
    let mut others = others.filter_map(|word| unit.split_once(word));
    (unit.split_once(" since ")).or_else(|| others.find(|(_, start)| date(start).is_some()))
}

/// Arrival times that count from a date are taken to count from time 0. This refuses the earliest
/// of them if that date cannot be it.
pub fn check_start(earliest: f64, unit: &str) -> Result<()> {
    let seconds = units::seconds(unit);
    ensure!(
        !earliest.is_finite() || earliest * seconds.unwrap_or(1.0) <= LONGEST_WAIT,
        "its earliest time is {earliest} {}, so that date is not when the hazard starts; subtract \
         the moment that is time 0",
        crate::text::excerpt(unit)
    );
    Ok(())
}

/// Seconds from 1970. With no zone, a date is taken to be in UTC.
fn date(text: &str) -> Option<f64> {
    let text = text.trim().to_lowercase();
    let whole = text.trim_end_matches(".0");
    if whole.bytes().all(|byte| byte.is_ascii_digit()) {
        return compact_date(whole);
    }
    let (day, rest) = text.split_once([' ', 't']).unwrap_or((&text, ""));
    let parts = Vec::from_iter(day.split(['-', '/', '.']));
    let midnight = match parts[..] {
        // Only the year can come first: 01/02/2024 may be in January or in February.
        [year, month, day] if year.len() == 4 || year == "1" && day == "1" => {
            midnight(year, month, day)?
        }
        [digits] if digits.len() == 8 && !rest.is_empty() => compact_date(digits)?,
        _ => return None,
    };
    let rest = rest.trim_end_matches("utc").trim_end_matches("gmt");
    let rest = rest.trim_end_matches('z');
    let (time, zone) = rest.split_at(rest.find(['+', '-']).unwrap_or(rest.len()));
    let ahead = match zone.split_at_checked(1) {
        Some(("-", offset)) => -clock(offset)?,
        Some((_, offset)) => clock(offset)?,
        None => 0.0,
    };
    Some(midnight + clock(time)? - ahead)
}

/// `20210814`, with or without the time, or the milliseconds from 1970 that ArcGIS exports.
fn compact_date(digits: &str) -> Option<f64> {
    match (digits.len(), digits.get(..2)?) {
        (8 | 10 | 12 | 14, "19" | "20") => {
            let day = midnight(digits.get(..4)?, digits.get(4..6)?, digits.get(6..8)?)?;
            Some(day + clock(&digits[8..])?)
        }
        (13, _) => Some(digits.parse::<f64>().ok()? / 1000.0),
        _ => None,
    }
}

fn midnight(year: &str, month: &str, day: &str) -> Option<f64> {
    let date = NaiveDate::from_ymd_opt(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?);
    Some(date?.and_hms_opt(0, 0, 0)?.and_utc().timestamp() as f64)
}

/// The seconds in `13:05:00.5`, `13:05`, `1305` or `13`.
fn clock(text: &str) -> Option<f64> {
    let text = text.trim();
    let parts = match text.len() {
        0 => Vec::new(),
        4 | 6 if !text.contains(':') => {
            let pairs = (0..text.len()).step_by(2).map(|at| text.get(at..at + 2));
            pairs.collect::<Option<_>>()?
        }
        _ => text.split(':').collect(),
    };
    let part = |(at, part): (usize, &&str)| {
        let (unit, most) = *[(3600.0, 24.0), (60.0, 59.0), (1.0, 61.0)].get(at)?;
        let value: f64 = part.parse().ok()?;
        let is_whole = at == 2 || !part.contains('.');
        (is_whole && (0.0..=most).contains(&value)).then_some(value * unit)
    };
    parts.iter().enumerate().map(part).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn times(texts: &[&str]) -> Result<Vec<f64>> {
        let stamps = texts.iter().map(|text| Stamp::parse(text).unwrap());
        elapsed(&Vec::from_iter(stamps), 60.0)
    }

    #[test]
    fn a_date_reads_the_same_however_it_is_written() {
        for text in [
            "2021-08-14T13:05:00Z",
            "2021-08-14T13:05:00.000",
            "2021/08/14 13:05:00+00",
            "2021-8-14 6:05 -07:00",
            "2021-08-14 18:35+0530",
            "2021-08-14 13:05 UTC",
            "20210814 1305",
            "202108141305",
            "1628946300000",
        ] {
            assert_eq!(
                Stamp::parse(text),
                Some(Stamp::Date(1_628_946_300.0)),
                "{text}"
            );
        }
        for text in [
            "01/02/2024",
            "1/2/24",
            "2021-02-30",
            "2021-08-14 1:05 PM",
            "12:30",
            "nan",
            "",
        ] {
            assert_eq!(Stamp::parse(text), None, "{text}");
        }
    }

    #[test]
    fn dates_count_from_the_earliest_and_numbers_from_zero() {
        assert_eq!(
            times(&["2024-03-01", "20240228"]).unwrap(),
            [172_800.0, 0.0]
        );
        assert_eq!(times(&["30", "1.5 h"]).unwrap(), [1800.0, 5400.0]);
        for wrong in [
            ["30", "2024-03-01"],
            ["-1", "5"],
            ["1628946300", "1628946400"],
        ] {
            assert!(times(&wrong).is_err(), "{wrong:?}");
        }
    }

    #[test]
    fn cf_times_may_count_from_different_dates_in_the_real_calendar() {
        let pair = |calendar| {
            let at = |value, units| Stamp::in_units(value, units, calendar).unwrap();
            let one = at(1_060_680.0, "hours since 1900-01-01 00:00:0.0");
            elapsed(&[one, at(30.0, "Minutes since 2021-01-01")], 1.0)
        };
        assert_eq!(pair("standard").unwrap(), [0.0, 1800.0]);
        assert!(pair("noleap").is_err());
        let at = |units| Stamp::in_units(1e6, units, "standard").unwrap();
        assert!(elapsed(&["days since 1-1-1", "days since 1900-1-1"].map(at), 1.0).is_err());
        assert_eq!(Stamp::in_units(1.0, "months since 2021-01-01", ""), None);
    }
}
