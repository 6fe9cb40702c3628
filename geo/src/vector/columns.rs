//! Finds columns by name, and the pair that holds the coordinates.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};

/// The words for x and for y, and whether they mean degrees.
const AXES: [(&[&str], &[&str], bool); 3] = [
    (
        &["longitude", "long", "lon", "lng"],
        &["latitude", "lat"],
        true,
    ),
    (&["easting", "east"], &["northing", "north"], false),
    (&["x"], &["y"], false),
];

/// What the user said of a table's coordinates.
#[derive(Clone, Copy, Debug)]
pub enum CoordinateColumns<'a> {
    Unnamed,
    /// These x and y columns must be there.
    Named(&'a str, &'a str),
    /// They are used if they are there.
    Preferred(&'a str, &'a str),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair {
    pub x: usize,
    pub y: usize,
    pub degrees: bool,
}

/// A name without its case, spaces and punctuation: `Speed (m/s)` is `speedms`.
pub fn column_key(name: &str) -> String {
    name.chars()
        .filter(|symbol| symbol.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

pub fn find(header: &[String], name: &str) -> Result<usize> {
    let exact: Vec<_> = (0..header.len())
        .filter(|&at| header[at].trim() == name)
        .collect();
    let key = column_key(name);
    let alike: Vec<_> = (0..header.len())
        .filter(|&at| column_key(&header[at]) == key)
        .collect();
    match (&exact[..], &alike[..]) {
        (&[only], _) | (_, &[only]) => Ok(only),
        (_, []) => bail!("there is no column {name}, only: {}", header.join(", ")),
        _ => bail!("several columns are named {name}; rename all but one"),
    }
}

/// What stands before and after an axis word in a name: `OriginLat` gives `origin` and nothing.
fn affixes<'a>(key: &'a str, words: &[&str]) -> Option<(&'a str, &'a str)> {
    words.iter().find_map(|word| {
        let after = key.strip_prefix(word).map(|after| ("", after));
        after.or_else(|| key.strip_suffix(word).map(|before| (before, "")))
    })
}

/// Every two columns whose names may be those of coordinates.
pub fn coordinate_pairs(header: &[String]) -> Vec<Pair> {
    let keys: Vec<_> = header.iter().map(|name| column_key(name)).collect();
    let mut pairs = Vec::new();
    for (x_words, y_words, degrees) in AXES {
        let with = |words| {
            keys.iter()
                .enumerate()
                .filter_map(move |(at, key)| Some((at, affixes(key, words)?)))
        };
        let mut ys: HashMap<_, Vec<_>> = HashMap::new();
        with(y_words).for_each(|(y, around)| ys.entry(around).or_default().push(y));
        for (x, around) in with(x_words) {
            let partners = ys.get(&around).into_iter().flatten();
            pairs.extend(partners.take(2).map(|&y| Pair { x, y, degrees }));
        }
    }
    pairs
}

/// Whether some pair has no prefix or suffix, and so is surely the row's own place.
pub(super) fn has_plain_pair(header: &[String]) -> bool {
    let is_plain = |key: String| AXES.iter().any(|axes| axes.0.contains(&&*key));
    let mut pairs = coordinate_pairs(header).into_iter();
    pairs.any(|pair| is_plain(column_key(&header[pair.x])))
}

impl CoordinateColumns<'_> {
    /// The pair in this row, or `None` if it is not the header.
    pub(super) fn in_header(self, header: &[String]) -> Result<Option<Pair>> {
        if let Self::Named(x, y) | Self::Preferred(x, y) = self {
            if let (Ok(x), Ok(y)) = (find(header, x), find(header, y)) {
                let is = |at: usize, words| affixes(&column_key(&header[at]), words).is_some();
                let (longitudes, latitudes, _) = AXES[0];
                ensure!(x != y, "--x-column and --y-column name the same column");
                ensure!(
                    !(is(x, latitudes) && is(y, longitudes)),
                    "x and y are swapped: --x-column is the longitude"
                );
                return Ok(Some(Pair {
                    x,
                    y,
                    degrees: is(x, longitudes) && is(y, latitudes),
                }));
            }
            if matches!(self, Self::Named(..)) {
                return Ok(None);
            }
        }
        let found = coordinate_pairs(header);
        if let [first, second, ..] = found[..] {
            let names = |pair: Pair| [&header[pair.x], &header[pair.y]];
            ensure!(
                names(first) != names(second),
                "several columns are named {} or {}; rename those that are not to be used",
                header[first.x],
                header[first.y]
            );
        }
        let flags = |pair: &Pair| {
            format!(
                "\n  --x-column \"{}\" --y-column \"{}\"",
                header[pair.x], header[pair.y]
            )
        };
        ensure!(
            found.len() < 2,
            "it has more than one pair of coordinates; choose one with:{}",
            found.iter().take(5).map(flags).collect::<String>()
        );
        Ok(found.first().copied())
    }
}
