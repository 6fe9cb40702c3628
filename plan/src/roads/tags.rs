//! OpenStreetMap's tags, as lists, switches and quantities.

use headstart_geo::text::words;
use headstart_geo::units;
use headstart_geo::vector::is_blank;

/// All that a profile looks at.
#[rustfmt::skip]
pub const KEYS: &[&str] = &[
    "highway", "name", "ref", "route", "barrier", "locked", "impassable", "smoothness", "status",
    "access", "foot", "vehicle", "motor_vehicle", "motorcar", "emergency", "motorroad",
    "oneway", "oneway:motorcar", "oneway:motor_vehicle", "oneway:vehicle", "junction",
    "motor_vehicle:forward", "motor_vehicle:backward", "motorcar:forward", "motorcar:backward",
    "vehicle:forward", "vehicle:backward", "access:forward", "access:backward", "disused", "abandoned", "ford",
    "maxspeed", "maxspeed:forward", "maxspeed:backward",
    "bridge", "tunnel", "layer", "lanes", "lanes:forward", "lanes:backward", "lanes:bus", "lanes:psv",
    "oneway:bus", "oneway:psv", "width", "width_m", "est_width",
    "construction", "proposed", "closed", "destroyed", "demolished", "razed",
    "destroyed:bridge", "collapsed:bridge", "reversed", "noexit",
];

/// With `yes`, these say that a way is gone or not yet built. Other values, as in `construction=minor`
/// and `proposed=cycleway`, do not.
pub const UNBUILT: [&str; 8] = [
    "construction",
    "proposed",
    "closed",
    "destroyed",
    "demolished",
    "razed",
    "destroyed:bridge",
    "collapsed:bridge",
];

/// Every other value, such as `private` or `emergency`, lets people out.
#[rustfmt::skip]
const NO_ACCESS: &[&str] = &[
    "no", "n", "false", "f", "0", "0.0", "none", "military", "bus", "psv", "taxi", "discouraged",
];
#[rustfmt::skip]
const PLAIN_BANS: &[&str] = &[
    "closed", "blocked", "locked", "impassable", "prohibited", "forbidden", "denied",
    "no access", "no entry", "not allowed", "not permitted", "not open",
    "shut", "flooded", "destroyed", "collapsed", "washed out", "under construction",
    "inactive", "unavailable", "out of service", "proposed", "abandoned", "decommissioned", "closure",
    "demolished", "dismantled", "removed", "razed",
];

/// The tags of a way or a node, or the attributes of a line, by their [`KEYS`].
#[derive(Clone, Copy)]
pub struct Tags<'a>(pub &'a [(&'static str, String)]);

impl<'a> Tags<'a> {
    pub fn get(self, key: &str) -> &'a str {
        self.values(key).next().unwrap_or_default()
    }

    /// A layer that was merged from others may have several columns for one tag.
    fn values(self, key: &str) -> impl Iterator<Item = &'a str> {
        let own = self.0.iter().filter(move |tag| tag.0 == key);
        own.map(|tag| tag.1.trim())
    }

    pub(super) fn list(self, key: &str) -> impl Iterator<Item = &'a str> {
        self.values(key).flat_map(items)
    }

    /// A word holds no punctuation, so any is that of some other kind of list.
    pub(super) fn words(self, key: &str) -> Vec<String> {
        let is_mark = |it: char| ",|{}()[]'\"".contains(it);
        let words = self
            .list(key)
            .flat_map(|it| it.split(is_mark).map(str::trim));
        words
            .filter(|it| !it.is_empty())
            .map(str::to_lowercase)
            .collect()
    }

    /// Whether a list has a blank in it, for a part of the road of which nothing is said.
    pub(super) fn has_blank(self, key: &str) -> bool {
        self.words(key).iter().any(|it| is_blank(it))
    }

    pub(super) fn says(self, key: &str, values: &[&str]) -> bool {
        self.words(key).iter().any(|word| values.contains(&&**word))
    }

    /// Whether it has a value that does not mean no.
    pub(super) fn is_set(self, key: &str) -> bool {
        let is_no = |word: &String| {
            ["no", "n", "false", "f", "0", "0.0", "none", "null", "nan"].contains(&&**word)
        };
        !self.words(key).iter().all(is_no)
    }

    /// Whether an access tag keeps people out, in OpenStreetMap's words or in plain ones.
    pub(super) fn bans(self, key: &str) -> bool {
        self.says(key, NO_ACCESS) || self.says_shut(key)
    }

    pub(super) fn says_shut(self, key: &str) -> bool {
        self.values(key).any(is_ban)
    }

    /// The least of its quantities that are above zero. One with no unit is in `usual` ones, and
    /// so is the least number in a text that is not understood, such as `30|50` or `DE:zone30`,
    /// unless that names a smaller unit, as `3-4 ft` does.
    pub(super) fn least(self, key: &str, usual: f64, unit: fn(&str) -> Option<f64>) -> Option<f64> {
        let amount = |word: &str| {
            // `0,9` is a fraction, but `50,30` may be a list.
            let word = word.replacen(',', ".", usize::from(word.find(',') == Some(1)));
            let (number, name) = units::split(&word);
            let size = if name.is_empty() { usual } else { unit(name)? };
            let in_feet = || Some(feet_and_inches(number)? * unit("ft")?);
            number
                .parse()
                .ok()
                .map(|it: f64| it * size)
                .or_else(in_feet)
        };
        // After a unit, a comma can only part a list.
        let parts = |item: &'a str| {
            let is_list = item
                .split(',')
                .next()
                .is_some_and(|it| it.ends_with(char::is_alphabetic));
            item.split(move |it| is_list && it == ',').map(str::trim)
        };
        let roughly = |item: &str| {
            let mut names = item
                .split(|it: char| !it.is_alphabetic())
                .filter(|it| !it.is_empty());
            let marked =
                |marks: &str, name| unit(name).filter(|_| item.contains(|it| marks.contains(it)));
            let named = (names.find_map(unit))
                .or_else(|| marked("'’′´`", "ft"))
                .or_else(|| marked("\"”″", "in"));
            Some(least_number(item)? * named.map_or(usual, |size| size.min(usual)))
        };
        self.list(key)
            .flat_map(parts)
            .filter_map(|item| amount(item).or_else(|| roughly(item)))
            .filter(|it| it.is_normal() && *it > 0.0)
            .reduce(f64::min)
    }
}

/// OpenStreetMap writes several as `a;b`, OSMnx as `['a', 'b']`, NumPy as `['a' 'b']`, and
/// GDAL as `(2:a,b)`.
fn items(value: &str) -> impl Iterator<Item = &str> {
    let inside = |open, close| value.strip_prefix(open)?.strip_suffix(close);
    let list = inside('[', ']').or_else(|| Some(inside('(', ')')?.split_once(':')?.1));
    let separator = match list {
        None => ';',
        Some(list) if list.starts_with('\'') && !list.contains("',") => '\'',
        Some(list) if value.starts_with('[') && !list.contains([',', '"']) => ' ',
        Some(_) => ',',
    };
    let items = list.unwrap_or(value).split(separator);
    items
        .flat_map(|item| unquoted(item.trim()).split(';').map(str::trim))
        .filter(|item| !item.is_empty())
}

/// Whether a text says in plain words that something cannot be used.
pub fn is_ban(text: &str) -> bool {
    has_phrase(text, PLAIN_BANS)
}

/// Whether a key of at least seven letters is the start of such words, as a name that was cut is.
pub fn starts_ban(key: &str) -> bool {
    let mut bans = PLAIN_BANS.iter().chain(&UNBUILT);
    key.len() >= 7 && bans.any(|it| it.replace(' ', "").starts_with(key))
}

/// Whether a text holds one of the phrases, however its words are parted.
pub fn has_phrase(text: &str, phrases: &[&str]) -> bool {
    let words = words(text);
    let mut runs = (1..=3).flat_map(|count| words.windows(count).map(<[_]>::concat));
    runs.any(|run| {
        phrases
            .iter()
            .any(|it| it.bytes().filter(|&byte| byte != b' ').eq(run.bytes()))
    })
}

/// Only a pair is taken off, since `3'` is three feet.
fn unquoted(item: &str) -> &str {
    let inside = |quote| item.strip_prefix(quote)?.strip_suffix(quote);
    inside('\'').or_else(|| inside('"')).unwrap_or(item).trim()
}

fn least_number(text: &str) -> Option<f64> {
    let numbers = text.split(|it: char| !it.is_ascii_digit() && it != '.');
    let numbers = numbers.filter_map(|it| it.parse().ok());
    numbers.filter(|&it| it > 0.0).reduce(f64::min)
}

/// The feet in `3'`, `36"` or `3'6"`.
fn feet_and_inches(text: &str) -> Option<f64> {
    let (feet, inches) = text.split_once('\'').unwrap_or(("0", text));
    let inches = inches.trim_matches([' ', '"', '\'', '\\']);
    let inches = if inches.is_empty() { "0" } else { inches };
    let [feet, inches] = [feet, inches].map(|part| part.trim_matches([' ', '\\']).parse::<f64>());
    Some(feet.ok()? + inches.ok()? / 12.0)
}
