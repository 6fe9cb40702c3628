//! Attributes of the ground and the exits that are not read, but would make an answer worse.

use headstart_geo::vector::{Features, column_key, is_blank, is_number};
use headstart_geo::{Source, units};

use super::columns::{is_cut_in, suggests_speed};
use super::vectors::Vectors;
use super::{roads, speeds};
use crate::log::Log;
use crate::options::values::{ExitChoice, Place};
use crate::roads::profile::By;
use crate::roads::tags::{has_phrase, is_ban, starts_ban};
use crate::{Options, Warning};

/// The commonest bans, which are known by their start if a shapefile cuts them short.
const OFTEN_SHUT: &[&str] = &["closed", "closure", "blocked", "flooded", "impassable"];
#[rustfmt::skip]
const OPEN: &[&str] = &["open", "passable", "walkable", "usable", "available", "active", "access", "accessible", "operational", "enabled", "inservice"];
#[rustfmt::skip]
const STATUS: &[&str] = &["status", "life cycle", "statut", "etat", "état", "estado", "stato", "zustand"];
#[rustfmt::skip]
const IN_USE: &[&str] = &[
    "open", "active", "existing", "built", "operational", "inservice", "inuse", "available",
    "passable", "normal", "ok",
];
/// As in `foot_left` or `tags.motorcar`, which joins make of access tags.
const TRAVELLERS: &[&str] = &["foot", "vehicle", "motorcar"];
const YES: &[&str] = &["yes", "y", "true", "t", "1", "x", "ja", "oui", "si"];
const NO: &[&str] = &["no", "n", "false", "f", "0", "nein", "non", "nee"];

/// What a column's name says of it. Where that is clear, a value that is not understood is doubted.
#[derive(Clone, Copy)]
enum Meaning {
    Shut,
    MaybeShut,
    Open,
    Status,
    MaybeStatus,
    Other,
}

impl Meaning {
    fn of(name: &str) -> Self {
        let key = column_key(name);
        let key = key.strip_prefix("is").unwrap_or(&key);
        let is_cut = |words: &[&str]| words.iter().any(|word| is_cut_in(name, word));
        let has_part = |parts: &[&str]| parts.iter().any(|part| key.contains(part));
        match () {
            () if is_ban(name)
                || is_ban(key)
                || [
                    "full",
                    "construction",
                    "ferry",
                    "damaged",
                    "inundated",
                    "planned",
                ]
                .contains(&key)
                || key.ends_with("closed") =>
            {
                Self::Shut
            }
            () if is_cut(OFTEN_SHUT) || starts_ban(key) => Self::MaybeShut,
            () if has_phrase(name, OPEN) || OPEN.contains(&key) || is_cut(OPEN) => Self::Open,
            () if has_phrase(name, TRAVELLERS) || key.starts_with("motorve") => Self::Open,
            () if has_phrase(name, STATUS) || has_part(&["statu"]) => Self::Status,
            () if is_cut(STATUS) || has_part(&["stat", "cond", "clos", "restri", "flags"]) => {
                Self::MaybeStatus
            }
            () => Self::Other,
        }
    }

    fn may_close(self, cell: &str) -> bool {
        let key = column_key(cell.trim_end_matches(".0"));
        let says = |words: &[&str]| words.contains(&&*key) || has_phrase(cell, words);
        let is = |words: &[&str]| words.contains(&&*key);
        let bans = || is_ban(cell) || says(&["full"]);
        !is_blank(cell)
            && match self {
                Self::Shut => !is(NO) && !is(IN_USE),
                Self::MaybeShut => says(YES) || bans(),
                Self::Open => says(NO) || bans(),
                Self::Status => !is(IN_USE) && !is(&["yes", "true"]),
                Self::MaybeStatus => bans(),
                Self::Other => is(OFTEN_SHUT) || is(&["destroyed", "collapsed", "washedout"]),
            }
    }
}

pub fn warn(options: &Options, vectors: &Vectors, log: &Log) {
    let ground = &options.ground;
    let roads = ground.roads.iter().flat_map(|roads| &roads.files);
    let exits = options.exits.exits.iter().filter_map(ExitChoice::place);
    let exits = exits.chain(&options.exits.refuges).filter_map(Place::layer);
    let drawn = |layer| Some((layer, vectors.get(layer)?));
    let others = ground
        .walkable
        .iter()
        .chain(ground.speed.layer())
        .chain(exits)
        .chain(&options.questions.advice.sites);
    let all = (roads.clone().map(|it| (it, true))).chain(others.map(|it| (it, false)));
    for (layer, has_tags) in all {
        if let Some(features) = vectors.get(layer) {
            warn_of_shut(layer, features, has_tags, log);
        }
    }
    for (layer, features) in roads.chain(&ground.walkable).filter_map(drawn) {
        let used = ground.speed_attribute.as_deref();
        let used = used.and_then(|it| features.column(it).ok());
        if let Some(column) = speed_column(features, used, ground.by()) {
            log.warn(Warning::UnusedSpeedAttribute(layer.clone(), column.clone()));
        }
    }
}

/// Roads have tags, which are read elsewhere.
fn warn_of_shut(layer: &Source, features: &Features, has_tags: bool, log: &Log) {
    let columns = features.columns.iter().enumerate();
    for (at, name) in columns.filter(|(_, name)| !(has_tags && roads::is_tag(name))) {
        let meaning = Meaning::of(name);
        let shut = (features.features.iter()).filter(|row| meaning.may_close(&row.attributes[at]));
        let rows = Vec::from_iter(shut.map(|row| features.place_of(row)));
        if !rows.is_empty() {
            log.warn(Warning::UnusedStatus(layer.clone(), name.clone(), rows));
        }
    }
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
