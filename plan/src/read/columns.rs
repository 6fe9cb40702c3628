//! Finds the columns of head counts, delays and speeds, and warns of those that it passes over.

use std::collections::HashSet;

use headstart_geo::text::words;
use headstart_geo::vector::{Features, Shape, column_key, is_blank, is_number};
use headstart_geo::{Source, units};

use super::pairs::pairs;
use super::speeds;
use crate::log::Log;
use crate::options::PeopleOptions;
use crate::options::values::TimeUnit;
use crate::{Error, Result, Warning};

/// A shapefile keeps this many bytes of a column's name.
const DBASE_NAME: usize = 10;

/// What a column may hold.
struct Role {
    option: &'static str,
    /// Whether a column with this key is used without being named.
    is_usual: fn(&str) -> bool,
    /// Parts of a name that suggest it.
    stems: &'static str,
    /// Whole words of a name that do.
    words: &'static str,
    /// Whether a whole name suggests it, as a unit does in the second row of a header.
    is_hint: fn(&str) -> bool,
}

const COUNT: Role = Role {
    option: "count-column",
    is_usual: |key| {
        "people persons count heads headcount population pop occupants residents householdsize"
            .split(' ')
            .any(|name| name == key)
    },
    stems: "pop people person resident habitant occupan household headcount hhsize family \
            evacuee enrol adult children patient guest staff worker student pupil employee visitor einwohner inwoner bewohner poblaci pessoa \
            passenger tourist inmate anzahl members abitanti bevolk befolk jinko 人口 人数 인구 населен",
    words: "count cnt heads total tot sum hh pers pax pob inw ew ewz ind num n size beds male female",
    is_hint: |name| {
        [
            "number",
            "individuals",
            "value",
            "gridcode",
            "0",
            "numberof",
        ]
        .contains(&&*column_key(name))
    },
};

const DELAY: Role = Role {
    option: "delay-column",
    is_usual: |key| {
        key.strip_prefix("delay")
            .is_some_and(|unit| unit.is_empty() || TimeUnit::named(unit).is_some())
    },
    stems: "delay milling premove preevac departure mobilis mobiliz",
    words: "depart response reaction wait prep preparation leave start lag",
    is_hint: |name| {
        [
            "min",
            "mins",
            "minutes",
            "sec",
            "seconds",
            "hours",
            "evacuation",
        ]
        .contains(&&*column_key(name))
    },
};

const SPEED: Role = Role {
    option: "speed-column",
    is_usual: speeds::is_usual_name,
    stems: "speed velocity",
    words: "pace spd",
    is_hint: |name| units::in_name(name, units::metres_a_second).is_some(),
};

/// Whether a shapefile has cut a name short in this word, as `walking_sp` and `WALKINGSPE` are in `speed`.
pub fn is_cut_in(name: &str, word: &str) -> bool {
    let (key, words) = (column_key(name), words(name));
    let ends_name = |start: &str| {
        key.ends_with(start) && (start.len() > 2 || words.last().is_some_and(|last| last == start))
    };
    name.len() == DBASE_NAME && (2..word.len()).flat_map(|n| word.get(..n)).any(ends_name)
}

pub fn suggests_speed(name: &str) -> bool {
    SPEED.is_suggested_by(name)
}

/// The positions of the columns that are used.
pub struct Columns {
    pub heads: Option<usize>,
    pub delays: Option<usize>,
    pub speeds: Option<usize>,
}

impl Columns {
    pub fn find(
        options: &PeopleOptions,
        layer: &Source,
        features: &Features,
        log: &Log,
    ) -> Result<Self> {
        let found = Self {
            heads: COUNT.find(features, &options.count_column)?,
            delays: DELAY.find(features, &options.delay_column)?,
            speeds: SPEED.find(features, &options.speed_column)?,
        };
        let unused = (0..features.columns.len())
            .filter(|&at| ![found.heads, found.delays, found.speeds].contains(&Some(at)));
        let name = |at: usize| features.columns[at].clone();
        let fills = |other: usize, used: usize| {
            let mut rows = features.features.iter().map(|row| &row.attributes);
            rows.any(|row| is_blank(&row[used]) && !is_blank(&row[other]))
        };
        for (what, role, named, used) in [
            ("delay", DELAY, &options.delay_column, found.delays),
            ("speed", SPEED, &options.speed_column, found.speeds),
        ] {
            // A second one may be meant to add to the first, or to fill its blanks.
            let is_alike = |&at: &usize| {
                role.is_suggested_by(&name(at))
                    && (named.is_none() || used.is_some_and(|used| fills(at, used)))
            };
            if let Some(column) = unused.clone().find(is_alike).map(name) {
                let layer = layer.clone();
                log.warn(Warning::UnusedColumn {
                    layer,
                    column,
                    what,
                });
            }
        }
        // A GIS adds a `count` of whatever it joins or dissolves, and of the cells in a zone.
        let is_sure = found
            .heads
            .is_some_and(|at| column_key(&name(at)) != "count");
        if options.count_column.is_none() {
            let others = unused
                .clone()
                .filter(|at| !is_sure || COUNT.is_suggested_by(&name(*at)));
            let columns = possible_counts(features, others, !is_sure);
            if !columns.is_empty() {
                log.warn(Warning::UnusedCounts {
                    layer: layer.clone(),
                    columns,
                    used: found.heads.map(name),
                });
            }
        }
        if let Some(name) = found.heads.map(name).filter(|it| is_scaled(it)) {
            log.warn(Warning::NotHeads(layer.clone(), name));
        }
        let missing = [
            (COUNT, found.heads),
            (DELAY, found.delays),
            (SPEED, found.speeds),
        ];
        let nested = nested_keys(features, unused);
        for (role, _) in missing.iter().filter(|(_, used)| used.is_none()) {
            if let Some((at, key)) = nested.iter().find(|it| (role.is_usual)(&column_key(&it.1))) {
                log.warn(Warning::NestedColumn(layer.clone(), name(*at), key.clone()));
            }
        }
        for column in found.heads.into_iter().chain(found.delays) {
            if let Some(doubt) = features.doubt_of(column) {
                log.warn(Warning::Reader(layer.clone(), doubt.to_owned()));
            }
        }
        Ok(found)
    }
}

/// The keys inside these columns, as in GDAL's `other_tags` or a JSON object, each once with its column.
fn nested_keys(features: &Features, columns: impl Iterator<Item = usize>) -> Vec<(usize, String)> {
    let of_column = |at: usize| {
        let cells = features.features.iter().map(move |row| &row.attributes[at]);
        let maps = cells.filter(|cell| cell.starts_with(['{', '"']));
        maps.flat_map(|cell| pairs(cell))
            .map(move |(key, _)| (at, key))
    };
    let mut seen = HashSet::new();
    let all = columns.flat_map(of_column);
    all.filter(|(_, key)| seen.insert(key.clone())).collect()
}

/// The columns of numbers that are named like head counts. An area is seldom one person, and
/// censuses use codes such as `P0010001`, so for areas without a sure count any name will do.
fn possible_counts(
    features: &Features,
    unused: impl Iterator<Item = usize> + Clone,
    is_uncounted: bool,
) -> Vec<String> {
    let numbers_named = |fits: &dyn Fn(&str) -> bool| {
        let fitting = unused.clone().filter(|&at| {
            let name = &features.columns[at];
            let cells = features.features.iter().map(|row| &row.attributes[at]);
            let mut cells = cells.filter(|cell| !is_blank(cell));
            fits(name) && !is_identifier(name) && cells.any(|cell| is_number(cell))
        });
        Vec::from_iter(fitting.map(|at| features.columns[at].clone()))
    };
    let named = numbers_named(&|name| COUNT.is_suggested_by(name) || is_census_code(name));
    let has_areas = || features.shapes().any(|it| matches!(it, Shape::Polygon(_)));
    if named.is_empty() && is_uncounted && has_areas() {
        return numbers_named(&|_| true);
    }
    named
}

/// Whether the name of a count suggests thousands, a share or a density.
fn is_scaled(name: &str) -> bool {
    let is_sign = |word: &String| {
        let starts = [
            "thousand", "hundred", "million", "percent", "dens", "sq", "hectare", "acre",
        ];
        [
            "k", "pct", "perc", "share", "frac", "ratio", "rate", "km", "ha",
        ]
        .contains(&&**word)
            || starts.iter().any(|it| word.starts_with(it))
    };
    let mut numbers = name.split(|it: char| !it.is_ascii_digit());
    name.contains(['%', '²'])
        || numbers.any(|it| ["000", "1000"].contains(&it))
        || words(name).iter().any(is_sign)
}

fn is_identifier(name: &str) -> bool {
    let last = words(name).pop().unwrap_or_default();
    ["id", "fid", "objectid", "geoid"].contains(&&*last)
}

/// The totals of the United States' census and of its community survey.
fn is_census_code(name: &str) -> bool {
    let key = column_key(name);
    ["p001", "p1001", "b01001", "b01003"]
        .iter()
        .any(|code| key.starts_with(code))
}

impl Role {
    /// The column that the flag names, or else the only one with a usual name.
    fn find(&self, features: &Features, named: &Option<String>) -> Result<Option<usize>> {
        match named.as_deref() {
            Some("none") => return Ok(None),
            Some(name) => return Ok(Some(features.column(name)?)),
            None => {}
        }
        let columns = &features.columns;
        let mut usual = (0..columns.len()).filter(|&at| (self.is_usual)(&column_key(&columns[at])));
        match (usual.next(), usual.next()) {
            // No flag can choose between two of one name, which is an error of its own.
            (Some(one), Some(other)) if columns[one] == columns[other] => {
                Ok(Some(features.column(columns[one].trim())?))
            }
            (Some(one), Some(other)) => Err(Error::TwoColumns {
                one: columns[one].clone(),
                other: columns[other].clone(),
                option: self.option,
            }),
            (only, _) => Ok(only),
        }
    }

    fn is_suggested_by(&self, name: &str) -> bool {
        let (key, words) = (column_key(name), words(name));
        let mut stems = self.stems.split_whitespace();
        (self.is_hint)(name)
            || stems.any(|stem| key.contains(stem) || is_cut_in(name, stem))
            || (self.words.split_whitespace()).any(|word| words.iter().any(|own| own == word))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_suggest_their_role_even_when_cut() {
        let cases = [
            (
                COUNT,
                "POP20 TOT_P TotPop household_ num_occupa Einwohner JINKO no_of_peop HH_SIZE",
            ),
            (DELAY, "delay_minu start_dela warning_de (min)"),
            (
                SPEED,
                "walking_sp WALKINGSPE speed_m_mi km/h walk_mps v_km_h",
            ),
        ];
        for (role, names) in cases {
            for name in names.split(' ') {
                assert!(role.is_suggested_by(name), "{name}");
            }
            for name in "county floors OriginLat postalcode building_s".split(' ') {
                assert!(!role.is_suggested_by(name), "{name}");
            }
        }
        assert!(is_identifier("household_id") && !is_identifier("pop_grid"));
    }
}
