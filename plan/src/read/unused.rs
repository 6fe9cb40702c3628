//! Attributes of the ground and the exits that are not read, but would make an answer worse.

use headstart_geo::text::words;
use headstart_geo::vector::{Features, column_key, is_blank, is_number};
use headstart_geo::{Source, units};

use super::columns::suggests_speed;
use super::vectors::Vectors;
use super::{roads, speeds};
use crate::log::Log;
use crate::options::values::{ExitChoice, Place};
use crate::roads::profile::By;
use crate::{Options, Warning};

/// As a cell, each says that a feature cannot be used. As a column, its "yes" does.
const SHUT: &str = "closed shut blocked locked impassable inactive unavailable full outofservice \
    destroyed collapsed washedout flooded proposed underconstruction notopen \
    abandoned decommissioned roadclosure denied";
/// The columns whose "no" says so.
const OPEN: &str = "open passable walkable usable available active access foot";

pub fn warn(options: &Options, vectors: &Vectors, log: &Log) {
    let ground = &options.ground;
    let roads = ground.roads.iter().flat_map(|roads| &roads.files);
    let exits = options.exits.exits.iter().filter_map(ExitChoice::place);
    let exits = exits.chain(&options.exits.refuges).filter_map(Place::layer);
    let drawn = |layer| Some((layer, vectors.get(layer)?));
    let others = ground.walkable.iter().chain(exits);
    let all = (roads.clone().map(|it| (it, true))).chain(others.map(|it| (it, false)));
    for (layer, has_tags) in all {
        if let Some(features) = vectors.get(layer) {
            warn_of_shut(layer, features, has_tags, log);
        }
    }
    for (layer, features) in roads.chain(&ground.walkable).filter_map(drawn) {
        // A layer that lacks the column altogether is told of elsewhere.
        let used = ground
            .speed_attribute
            .as_deref()
            .map(|it| features.column(it));
        if let Ok(used) = used.transpose()
            && let Some(column) = speed_column(features, used, ground.by())
        {
            log.warn(Warning::UnusedSpeedAttribute(layer.clone(), column.clone()));
        }
    }
}

/// A road's tags are obeyed already.
fn warn_of_shut(layer: &Source, features: &Features, has_tags: bool, log: &Log) {
    let is_in = |list: &str, word: &str| list.split(' ').any(|it| it == word);
    for (at, name) in features.columns.iter().enumerate() {
        let key = column_key(name);
        let key = key.strip_prefix("is").unwrap_or(&key);
        // A full name is no full shelter.
        let is_shut = |word: &String| word != "full" && (is_in(SHUT, word) || word == "closure");
        let signs = match key {
            _ if has_tags && roads::is_tag(name) => continue,
            _ if is_in(SHUT, key) || key.ends_with("closed") || words(name).iter().any(is_shut) => {
                "yes y true t 1"
            }
            _ if is_in(OPEN, key) || key.starts_with("motorve") => "no n false f 0",
            _ if is_status(name, key) => "",
            _ => continue,
        };
        let says_so = |cell: &str| {
            let cell = cell.trim_end_matches(".0");
            let words = words(cell);
            let runs = (1..=3).flat_map(|count| words.windows(count).map(<[_]>::concat));
            let mut phrases = runs.chain([column_key(cell)]);
            phrases.any(|it| !it.is_empty() && (is_in(signs, &it) || is_in(SHUT, &it)))
        };
        let shut = features
            .features
            .iter()
            .filter(|row| says_so(&row.attributes[at]));
        let rows = Vec::from_iter(shut.map(|row| features.place_of(row)));
        if !rows.is_empty() {
            log.warn(Warning::UnusedStatus(layer.clone(), name.clone(), rows));
        }
    }
}

fn is_status(name: &str, key: &str) -> bool {
    // A shapefile cuts `bridge_status` short.
    let is_cut =
        name.len() == 10 && matches!(words(name).pop().as_deref(), Some("s" | "st" | "sta"));
    is_cut
        || ["stat", "cond", "clos", "restri"]
            .iter()
            .any(|it| key.contains(it))
}

/// A column that seems to give speeds where the `used` one, if any, is blank.
fn speed_column(features: &Features, used: Option<usize>, by: By) -> Option<&String> {
    let is_one = |&(at, name): &(usize, &String)| {
        let key = column_key(name);
        // OpenStreetMap's limit is read as a tag, and no limit slows a walker.
        let is_limit = [
            "maxspeed",
            "maxspeedforward",
            "maxspeedbackward",
            "maxspeedf",
            "maxspeedb",
        ]
        .contains(&&*key)
            || by == By::Foot && (key.contains("lim") || key.contains("max"));
        let has_numbers = || {
            let rows = features
                .features
                .iter()
                .filter(|row| used.is_none_or(|it| is_blank(&row.attributes[it])));
            let mut cells = rows.map(|row| &row.attributes[at]);
            cells.any(|cell| is_number(units::split(cell).0))
        };
        let is_usual = speeds::is_usual_name(&key);
        is_usual && used.is_none()
            || (is_usual || suggests_speed(name)) && !is_limit && has_numbers()
    };
    Some(features.columns.iter().enumerate().find(is_one)?.1)
}
