//! Units of length, time and speed, as people and files write them.

use crate::text::words;

pub const FOOT: f64 = 0.3048;

#[rustfmt::skip]
const LENGTHS: [(&[&str], f64); 9] = [
    (&["m", "metre", "meter"], 1.0),
    (&["km", "kilometre", "kilometer"], 1e3),
    (&["cm", "centimetre", "centimeter"], 1e-2),
    (&["mm", "millimetre", "millimeter"], 1e-3),
    (&["ft", "foot", "feet", "internationalfoot"], FOOT),
    (&["usft", "ftus", "footus", "ussurveyfoot", "ussurveyfeet"], 1200.0 / 3937.0),
    (&["in", "inch", "inches"], FOOT / 12.0),
    (&["mi", "mile"], 5280.0 * FOOT),
    (&["ch", "chain"], 66.0 * FOOT),
];

const TIMES: [(&[&str], f64); 7] = [
    (&["nanosecond"], 1e-9),
    (&["microsecond"], 1e-6),
    (&["ms", "msec", "millis", "millisec", "millisecond"], 1e-3),
    (&["s", "sec", "second"], 1.0),
    (&["min", "minute"], 60.0),
    (&["h", "hr", "hour"], 3600.0),
    (&["d", "day"], 86400.0),
];

/// Speeds that are not written as a length and a time.
const SPEEDS: [(&[&str], f64); 6] = [
    (&["kph", "kmph", "kmu", "kmt", "кмч"], 1.0 / 3.6),
    (&["mph"], 0.44704),
    (&["mps"], 1.0),
    (&["fps"], FOOT),
    (&["fpm"], FOOT / 60.0),
    (&["kn", "kt", "knot"], 1852.0 / 3600.0),
];

/// A unit's letters alone: `m s-1`, `m/s` and `M_S` are all `ms`.
/// One with a factor, as `0.1 m` and `m/10s` have, is no unit that is known, and nor is a list.
fn letters(unit: &str) -> String {
    let has_factor = |part: &str| {
        part.trim_start()
            .starts_with(|it: char| it.is_ascii_digit())
    };
    let is_inverse = unit
        .split_whitespace()
        .next()
        .is_some_and(|it| it.ends_with("-1") && it.len() < unit.trim().len());
    if unit.split(['/', '*']).any(has_factor)
        || unit.split(" x ").skip(1).any(has_factor)
        || is_inverse
        || unit.trim_end_matches(',').contains(',')
    {
        return String::new();
    }
    let letters = unit.chars().filter(|symbol| symbol.is_alphabetic());
    letters.flat_map(char::to_lowercase).collect()
}

fn look_up(table: &[(&[&str], f64)], word: &str) -> Option<f64> {
    let find = |word| Some(table.iter().find(|(names, _)| names.contains(&word))?.1);
    // "mins" is a plural, but "ms" is not.
    find(word).or_else(|| find(word.strip_suffix('s').filter(|one| one.len() > 1)?))
}

/// The metres in a unit of length.
pub fn metres(unit: &str) -> Option<f64> {
    look_up(&LENGTHS, &letters(unit)).filter(|_| !unit.contains('/'))
}

/// The seconds in a unit of time. It may go on to say what it counts from: `hours since ...`.
pub fn seconds(unit: &str) -> Option<f64> {
    let is_plain = !unit.contains(['/', '*']) && !words(unit).iter().any(|word| word == "x");
    let (name, rest) = unit.trim().split_once(' ').unwrap_or((unit, ""));
    let size = look_up(&TIMES, &letters(name))?;
    // As `hour of day` and `minutes after midnight` do not.
    let is_elapsed = match Vec::from_iter(words(rest).iter().map(String::as_str))[..] {
        [] | ["elapsed" | "since", ..] => true,
        _ if crate::time::is_dated(unit) => true,
        ["after" | "from", ref start @ ..] => {
            let is_clock = |word| ["midnight", "noon", "day", "utc", "z", "local"].contains(word);
            !rest.contains(':') && !start.iter().any(is_clock)
        }
        [again] => look_up(&TIMES, again) == Some(size),
        _ => false,
    };
    (is_plain && is_elapsed).then_some(size)
}

/// As [`seconds`], for a word in a name, where a unit may be run on or cut short, as in `elapsedsec`
/// and `Elapsed_Se`. It is a reason to doubt, and not to convert.
pub fn hinted_seconds(word: &str) -> Option<f64> {
    let fits = |unit: &str| {
        word.len() > 1 && unit.starts_with(word)
            || (3..=unit.len()).any(|letters| word.ends_with(&unit[..letters]))
    };
    let hinted = || ["seconds", "minutes"].into_iter().find(|it| fits(it));
    seconds(word).or_else(|| seconds(hinted()?))
}

/// The keys under which files state a unit. The first is the standard one.
pub(crate) const KEYS: [&str; 6] = ["units", "unit", "Units", "Unit", "UNITS", "UNIT"];

/// The metres a second in a unit of speed.
pub fn metres_a_second(unit: &str) -> Option<f64> {
    let word = letters(unit).replace("per", "");
    let split = |at| {
        let (length, time) = word.split_at_checked(at)?;
        // `mms` is not metres a millisecond.
        let time = look_up(&TIMES, time.strip_prefix('p').unwrap_or(time))
            .filter(|&seconds| seconds >= 1.0);
        Some(look_up(&LENGTHS, length)? / time?)
    };
    // `metres` is no length a second, but `ms` is.
    let is_length = word.len() > 3 && look_up(&LENGTHS, &word).is_some();
    // Nor is `mid` a mile a day.
    let is_word = is_length || unit.ends_with(['d', 'D']) && unit.chars().all(char::is_alphabetic);
    look_up(&SPEEDS, &word).or_else(|| (1..word.len()).find_map(split).filter(|_| !is_word))
}

/// As [`metres_a_second`], for a word in a name, where the unit may be run on, as in `speedkmh`.
pub fn hinted_speed(word: &str) -> Option<f64> {
    metres_a_second(word.strip_prefix("speed").unwrap_or(word))
}

/// The size of the last unit that a name mentions, as `Time (s)` and `speed_km_h_mean` do.
pub fn in_name(name: &str, size: impl Fn(&str) -> Option<f64> + Copy) -> Option<f64> {
    // Neither `order's` nor `minute(s)` ends in seconds.
    let name = name.replace("'s", "").replace("’s", "");
    let plural = name.contains("(s)").then(|| name.replace("(s)", " "));
    let in_words = |name: &str| last_unit(&words(name), size);
    plural
        .and_then(|name| in_words(&name))
        .or_else(|| in_words(&name))
}

/// The seconds in the unit of time that a name mentions, unless it mentions two, as `delay_min_s`
/// does. A numbered word, such as `s1` or `day2`, is a label if there is another unit, and a
/// numbered letter always is.
pub fn time_in_name(name: &str) -> Option<f64> {
    let parts = name.split_inclusive(['_', ' ', '-']);
    let is_label = |part: &&str| {
        part.trim_end_matches(['_', ' ', '-'])
            .ends_with(char::is_numeric)
    };
    let is_letter = |part: &&str| is_label(part) && letters(part).len() == 1;
    let plain = String::from_iter(parts.clone().filter(|part| !is_label(part)));
    let wordy = String::from_iter(parts.filter(|part| !is_letter(part)));
    let name = in_name(&plain, seconds).map_or(&wordy, |_| &plain);
    let last = in_name(name, seconds)?;
    let other = |word: &str| seconds(word).filter(|&it| it != last);
    // The `(s)` of a plural is no other unit.
    in_name(&name.replace("(s)", " "), other)
        .is_none()
        .then_some(last)
}

fn last_unit(words: &[String], size: impl Fn(&str) -> Option<f64>) -> Option<f64> {
    // A letter that begins a name may mean anything, and `min_time` is a least time.
    let is_label = |first: &String| first.len() == 1 || first == "min" && words.len() > 1;
    let unit = |run: &[String]| size(&run.join("/"));
    (1..=words.len()).rev().find_map(|end| {
        let starts = end.saturating_sub(3)..end;
        let mut starts = starts.filter(|_| end > 1 || !is_label(&words[0]));
        starts.find_map(|start| unit(&words[start..end]))
    })
}

/// A quantity's number, and whatever follows it: `5 km/h` gives `5` and `km/h`.
pub fn split(quantity: &str) -> (&str, &str) {
    let is_exponent =
        |rest: &str| rest.starts_with(['e', 'E']) && !rest[1..].starts_with(char::is_alphabetic);
    let mut letters = quantity
        .match_indices(char::is_alphabetic)
        .map(|(at, _)| at);
    let end = letters
        .find(|&at| !is_exponent(&quantity[at..]))
        .filter(|&at| at > 0);
    let (number, unit) = quantity.split_at(end.unwrap_or(quantity.len()));
    (number.trim(), unit.trim())
}

/// Whether two units are the same, but for the difference between the two kinds of foot.
pub fn agree(one: f64, other: f64) -> bool {
    (one / other - 1.0).abs() < 1e-5
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_speed_is_read_however_it_is_written() {
        for (units, expected) in [
            (
                &["m/s", "m s-1", "metres per second", "MS", "m/sec"][..],
                1.0,
            ),
            (
                &["km/h", "kmh", "kph", "km/hr", "kilometers per hour"],
                1.0 / 3.6,
            ),
            (&["mph", "mi/h", "miles per hour"], 0.44704),
            (&["m/min", "m min^-1"], 1.0 / 60.0),
            (&["mm/s", "mm/sec", "mm s-1"], 1e-3),
            (&["ft/s", "fts", "fps", "ftps"], 0.3048),
            (&["ch/h", "chains per hour"], 0.33528 / 60.0),
        ] {
            for unit in units {
                assert!(
                    agree(metres_a_second(unit).expect(unit), expected),
                    "{unit}"
                );
            }
        }
        assert_eq!(
            [
                "m",
                "metres",
                "min",
                "fast",
                "",
                "0.1 m s-1",
                "m/10s",
                "m/s*10",
                "m-1 s"
            ]
            .map(metres_a_second),
            [None; 9]
        );
    }

    #[test]
    fn a_unit_is_found_anywhere_in_a_name() {
        for name in [
            "speed_kmh_mean",
            "Speed (km/h) 2020",
            "kmh",
            "min_speed_km_per_h",
        ] {
            assert!(agree(
                in_name(name, metres_a_second).expect(name),
                1.0 / 3.6
            ));
        }
        for name in [
            "Arrival Time (min)",
            "toa_mins_v2",
            "Minutes",
            "min",
            "Delay minute(s)",
            "Time(s) in mins",
            "mins from the order's issue",
        ] {
            assert_eq!(in_name(name, seconds), Some(60.0), "{name}");
        }
        assert_eq!(in_name("delay(s)", seconds), Some(1.0));
        assert_eq!(in_name("speedmph", hinted_speed), Some(0.44704));
        assert_eq!(in_name("speed_mid", metres_a_second), None);
        let others = ["min_time", "h", "d_time", "times"];
        assert_eq!(others.map(|name| in_name(name, seconds)), [None; 4]);
    }

    #[test]
    fn a_name_with_two_units_of_time_states_none() {
        for name in [
            "delay_min_s1",
            "Delay (min) S1",
            "day2_delay_min",
            "delay_min2",
            "Delay minute(s)",
        ] {
            assert_eq!(time_in_name(name), Some(60.0), "{name}");
        }
        for name in [
            "prep_min_s",
            "delay_s1",
            "delay_min_day",
            "Delay in minutes (second wave)",
        ] {
            assert_eq!(time_in_name(name), None, "{name}");
        }
        assert_eq!(
            ["min_delay_s", "delay(s)"].map(time_in_name),
            [Some(1.0); 2]
        );
    }

    #[test]
    fn lengths_and_times_are_told_from_speeds() {
        assert_eq!(
            ["Meters", "ft", "m/s", "('m', 'm')"].map(metres),
            [Some(1.0), Some(0.3048), None, None]
        );
        assert_eq!(
            ["mins", "hours since 2020-01-01", "m", "m/s"].map(seconds),
            [Some(60.0), Some(3600.0), None, None]
        );
        assert_eq!(
            ["min*10", "minutes x 10", "min (x10)"].map(seconds),
            [None; 3]
        );
        assert_eq!(
            ["1e3m", " 25 mph", "7", "nan"].map(split),
            [("1e3", "m"), ("25", "mph"), ("7", ""), ("nan", "")]
        );
    }
}
