//! OpenStreetMap's tags, as lists, switches and quantities.

use headstart_geo::text::words;
use headstart_geo::units;

/// All that a profile looks at.
#[rustfmt::skip]
pub const KEYS: &[&str] = &[
    "highway", "name", "ref", "route", "barrier", "locked", "impassable", "smoothness", "status",
    "access", "foot", "vehicle", "motor_vehicle", "motorcar", "emergency", "motorroad",
    "oneway", "oneway:motorcar", "oneway:motor_vehicle", "oneway:vehicle", "junction",
    "motor_vehicle:forward", "motor_vehicle:backward", "motorcar:forward", "motorcar:backward",
    "vehicle:forward", "vehicle:backward", "access:forward", "access:backward", "disused", "abandoned", "ford",
    "maxspeed", "maxspeed:forward", "maxspeed:backward",
    "bridge", "tunnel", "layer", "lanes", "lanes:forward", "lanes:backward", "width", "width_m", "est_width",
];

/// Every other value, such as `private` or `emergency`, lets people out.
#[rustfmt::skip]
const NO_ACCESS: &[&str] = &[
    "no", "n", "false", "f", "0", "0.0", "none", "military", "bus", "psv", "discouraged",
];
#[rustfmt::skip]
const PLAIN_BANS: &[&str] = &[
    "closed", "blocked", "locked", "impassable", "prohibited", "forbidden", "denied",
    "no access", "no entry", "not allowed", "not permitted", "not open",
    "shut", "flooded", "destroyed", "collapsed", "washed out", "under construction",
];

/// The tags of a way or a node, or the attributes of a line, by their [`KEYS`].
#[derive(Clone, Copy)]
pub struct Tags<'a>(pub &'a [(&'static str, String)]);

impl<'a> Tags<'a> {
    pub fn get(self, key: &str) -> &'a str {
        self.0
            .iter()
            .find(|tag| tag.0 == key)
            .map_or("", |tag| tag.1.trim())
    }

    /// OpenStreetMap writes several as `a;b`, OSMnx as `['a', 'b']`, NumPy as `['a' 'b']`, and
    /// GDAL as `(2:a,b)`.
    pub(super) fn list(self, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let value = self.get(key);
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

    pub(super) fn words(self, key: &str) -> Vec<String> {
        self.list(key).map(str::to_lowercase).collect()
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
        let words = self.words(key);
        let mut items = words.iter().flat_map(|it| it.split([',', '{', '}']));
        items.any(|it| NO_ACCESS.contains(&it.trim())) || self.says_shut(key)
    }

    pub(super) fn says_shut(self, key: &str) -> bool {
        let words = words(self.get(key));
        let pairs = words
            .array_windows()
            .map(|[one, other]| format!("{one} {other}"));
        let mut phrases = words.iter().cloned().chain(pairs);
        phrases.any(|it| PLAIN_BANS.contains(&&*it))
    }

    /// The least of its quantities that are above zero. One with no unit is in `usual` ones.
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
        self.list(key)
            .flat_map(parts)
            .filter_map(amount)
            .filter(|it| it.is_normal() && *it > 0.0)
            .reduce(f64::min)
    }
}

/// Only a pair is taken off, since `3'` is three feet.
fn unquoted(item: &str) -> &str {
    let inside = |quote| item.strip_prefix(quote)?.strip_suffix(quote);
    inside('\'').or_else(|| inside('"')).unwrap_or(item).trim()
}

/// The feet in `3'`, `36"` or `3'6"`.
fn feet_and_inches(text: &str) -> Option<f64> {
    let (feet, inches) = text.split_once('\'').unwrap_or(("0", text));
    let inches = inches.trim_matches([' ', '"', '\'', '\\']);
    let inches = if inches.is_empty() { "0" } else { inches };
    let [feet, inches] = [feet, inches].map(|part| part.trim_matches([' ', '\\']).parse::<f64>());
    Some(feet.ok()? + inches.ok()? / 12.0)
}
