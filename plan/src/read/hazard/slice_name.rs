//! The names of slices: their order, and the number in each with what stands around it.

use std::path::Path;

use headstart_geo::text::words;
use headstart_geo::{Source, units};
use rustc_hash::FxHashSet;

const MONTHS: &str =
    "january february march april may june july august september october november december";

/// Sorts names as people do: 2 before 10, and 1 before 1.25 before 1.5. A part of the key is a word,
/// or else a number's count of whole digits, those digits and its decimals.
pub fn natural_key(name: &str) -> Vec<(String, usize, String, String)> {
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
pub struct Name {
    pub before: String,
    pub number: String,
    after: String,
}

impl Name {
    pub fn new(path: &Path) -> Option<Self> {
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
    pub fn neighbour(&self) -> Option<(&str, char)> {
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

    pub fn next_word(&self) -> String {
        words(&self.after).into_iter().next().unwrap_or_default()
    }

    /// The seconds in the unit beside the number, as in `depth_10m` or `depth_sec60`.
    pub fn unit(&self) -> Option<f64> {
        let next = self.next_word();
        // Before the number, a short word may as well name the quantity.
        let before = || words(&self.before).pop().filter(|word| word.len() > 2);
        units::seconds(if next == "m" { "min" } else { &next })
            .or_else(|| units::seconds(&before()?))
    }

    /// Whether it is like `-30` or `.25`. In `t-30` the dash is only a separator, unless another
    /// name is `t30`.
    pub fn has_sign_or_point(&self, starts: &FxHashSet<&str>) -> bool {
        let rest = self.before.strip_suffix(['-', '.']);
        rest.is_some_and(|rest| {
            let is_left_out = starts.contains(rest) || starts.contains(&*format!("{rest}+"));
            rest.is_empty() || rest.ends_with(['_', '=']) || is_left_out
        })
    }

    /// Whether it is beside a month's name, as in `Aug14` and `14_August`.
    pub fn is_beside_month(&self) -> bool {
        let beside = [words(&self.before).pop(), Some(self.next_word())];
        beside.iter().flatten().any(|word| is_month(word))
    }

    /// Whether the number before it has a unit of time, as in `0.5h_3`.
    pub fn follows_time(&self) -> bool {
        match Vec::from_iter(runs(&self.before))[..] {
            [.., _, word] => words(word).first().is_some_and(|it| {
                word.to_lowercase().starts_with(it) && units::seconds(it).is_some()
            }),
            _ => false,
        }
    }

    /// Whether it ends a fraction or a date that has a word in it: `0pt25`, `0hr15`, `14Aug2024_12`.
    pub fn follows_words(&self) -> bool {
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
    pub fn is_partial(&self) -> bool {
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
pub fn is_date(digits: &str) -> bool {
    digits.len() >= 7 && is_year(digits) && !digits.contains('.')
}

/// Whether the names' numbers go up by one and have no unit, as those of a model's steps do.
pub fn may_count_steps(layers: &[Source]) -> bool {
    let number = |layer: &Source| {
        let name = Name::new(layer.name()).filter(|it| it.unit().is_none())?;
        name.number.parse::<u64>().ok()
    };
    let mut numbers = layers
        .iter()
        .map(number)
        .collect::<Option<Vec<_>>>()
        .unwrap_or_default();
    numbers.sort_unstable();
    numbers.len() > 2 && numbers.array_windows().all(|[a, b]| b - a == 1)
}
