//! A line's attributes as OpenStreetMap's tags, under the names that exports give them.

use headstart_geo::vector::{Feature, Features, column_key, is_blank};
use headstart_geo::{Source, osm};

use crate::Warning;
use crate::log::Log;
use crate::read::pairs::pairs;
use crate::roads::profile::{ACCESS_KEYS, By};
use crate::roads::tags::{KEYS, UNBUILT};

/// A shapefile cuts its columns' names to this length.
const SHAPEFILE_NAME: usize = 10;
/// And its texts to this many bytes, or up to three fewer so as not to split a letter.
const SHAPEFILE_TEXT: usize = 254;

/// How columns of directions mark a line that is driven one way only.
const ONE_WAY: [&str; 8] = [
    "tf", "ft", "tofrom", "fromto", "against", "reverse", "backward", "ba",
];

/// Classes that some may not use, or that are slow.
#[rustfmt::skip]
const NOT_FOR_ALL: [&str; 10] =
    ["motorway", "footway", "path", "cycleway", "pedestrian", "steps", "rail", "ferry", "standardgauge", "construction"];

const YES: [&str; 5] = ["yes", "y", "true", "t", "1"];

/// The name that a shapefile gives a key's column, unless other keys share it.
fn short_name(key: &str) -> Option<&str> {
    key.get(..SHAPEFILE_NAME)
        .filter(|_| !key.starts_with("motor_vehicle:"))
}

/// A column such as `status` or `closed` is seldom OpenStreetMap's, so it is doubted and not read.
fn column_keys() -> impl Iterator<Item = &'static str> {
    KEYS.iter()
        .copied()
        .filter(|key| *key != "status" && !UNBUILT.contains(key))
}

/// Whether a column is read as a tag.
pub fn is_tag(name: &str) -> bool {
    is_among(name, column_keys())
}

/// Whether a column is read as one of these tags.
fn is_among<'a>(name: &str, keys: impl Iterator<Item = &'a str>) -> bool {
    let names = keys.flat_map(|key| [Some(key), short_name(key)]);
    names.flatten().any(|it| column_key(it) == column_key(name))
}

/// Whether a column's key is that of the level at a line's start, as `F_ZLEV` and `FromElev` are.
fn is_level(key: &str) -> bool {
    let rests = ["f", "from"]
        .into_iter()
        .filter_map(|it| key.strip_prefix(it));
    rests
        .map(|rest| rest.trim_start_matches(['z', 'e']))
        .any(|rest| rest.starts_with("lev"))
}

fn is_direction(key: &str) -> bool {
    let has = |parts: &[&str]| parts.iter().any(|part| key.contains(part));
    let is_one = key.starts_with("dir") || key.ends_with("dir") || key.ends_with("direction");
    // The prefix of an address, such as North, is no direction of travel.
    (is_one || has(&["oneway", "trafficdi"])) && !has(&["pre", "post"])
}

pub struct TagColumns {
    columns: Vec<(&'static str, usize)>,
    /// GDAL puts the tags that have no column in one, as `"oneway"=>"yes","lanes"=>"2"`.
    /// Other programs write JSON there.
    others: Vec<usize>,
    /// The columns that have cut names, and so may be those of other tags.
    cut: Vec<usize>,
    is_geofabrik: bool,
    /// It has a column for the class of road.
    pub has_classes: bool,
    /// It was exported from OpenStreetMap.
    pub is_osm: bool,
    /// It is OSMnx's, which lists a two-way street once in each direction.
    pub has_twins: bool,
    /// Its lines share a vertex only where OpenStreetMap has a junction.
    pub has_nodes: bool,
}

impl TagColumns {
    pub fn new(layer: &Source, features: &Features, by: By, log: &Log) -> Self {
        let names = Vec::from_iter(features.columns.iter().map(|name| column_key(name)));
        let column = |key: &str| names.iter().position(|name| *name == column_key(key));
        // Geofabrik's, BBBike's and Overture's.
        let class = column("fclass")
            .or(column("osm_id").and(column("type")))
            .or(column("connectors").and(column("class")));
        // A merged layer may have `oneway` and `ONE_WAY`, or a name both whole and cut.
        let find = |key: &'static str| {
            let own = (0..names.len()).filter(|&at| is_among(&names[at], [key].into_iter()));
            let mut own = Vec::from_iter(own);
            own.extend(class.filter(|_| key == "highway" && own.is_empty()));
            own.into_iter().map(move |at| (key, at))
        };
        let (columns, others) = (
            Vec::from_iter(column_keys().flat_map(find)),
            Vec::from_iter(
                ["other_tags", "all_tags", "tags"]
                    .into_iter()
                    .filter_map(column),
            ),
        );
        let has = |key: &str| columns.iter().any(|it| it.0 == key);
        let is_among_others = |key: &str| {
            let rows = features.features.iter();
            let mut cells = rows.flat_map(|row| others.iter().map(|&at| &row.attributes[at]));
            cells.any(|cell| cell.contains(key) && pairs(cell).iter().any(|it| it.0 == key))
        };
        let has_classes = has("highway") || is_among_others("highway");
        if !has_classes {
            doubt_classes(layer, features, &names, log);
        }
        let is_osm = has_classes
            && (!others.is_empty()
                || column("osm_id").is_some()
                || features.columns.iter().any(|it| it == "@id"));
        // Ids have many names, and are often dropped.
        if is_osm || column("highway").is_some() {
            log.warn(Warning::ExportedOsm(layer.clone()));
        }
        // Beside `oneway`, a column is doubted only if it says which way a line is driven, or says more.
        let says_which_way = |at: usize| {
            features.features.iter().any(|row| {
                let says =
                    |at: usize, words: &[&str]| words.contains(&&*column_key(&row.attributes[at]));
                let is_known = || {
                    columns
                        .iter()
                        .any(|it| it.0 == "oneway" && says(it.1, &YES))
                };
                says(at, &ONE_WAY) || names[at].contains("oneway") && says(at, &YES) && !is_known()
            })
        };
        let is_unused = |&at: &usize| {
            is_direction(&names[at])
                && !is_tag(&features.columns[at])
                && (!has("oneway") || says_which_way(at))
        };
        match (by, (0..names.len()).find(is_unused)) {
            (By::Car, Some(at)) => log.warn(Warning::UnusedDirections(
                layer.clone(),
                features.columns[at].clone(),
            )),
            (By::Car, None)
                if !has("oneway")
                    && (others.is_empty() || !is_osm && !is_among_others("oneway")) =>
            {
                log.warn(Warning::NoDirections(layer.clone()));
            }
            _ => {}
        }
        doubt_cut_tags(layer, features, &others, log);
        doubt_unread_tags(layer, features, &others, log);
        if let Some(at) = names.iter().position(|name| is_level(name)) {
            log.warn(Warning::UnusedLevels(
                layer.clone(),
                features.columns[at].clone(),
            ));
        }
        let is_cut =
            |&&(key, at): &&(&str, usize)| names[at] != column_key(key) && Some(at) != class;
        // Several of OpenStreetMap's keys start like each of these, and one that is let in may be another.
        let may_lift = |&&(key, at): &&(&str, usize)| {
            let mut cells = features.features.iter().map(|row| &row.attributes[at]);
            ["motor_vehicle", "oneway:", "maxspeed:"]
                .iter()
                .any(|it| key.starts_with(it))
                && cells.any(|cell| !is_blank(cell) && cell != "no")
        };
        for &(key, at) in columns
            .iter()
            .filter(is_cut)
            .filter(may_lift)
            .filter(|_| by == By::Car)
        {
            log.warn(Warning::CutName(
                layer.clone(),
                features.columns[at].clone(),
                key,
            ));
        }
        // Geofabrik's T is "to", but a shapefile's is "true". Only the former comes with B, for "both".
        let has_letter = |letter: &str| {
            let mut rows = features.features.iter();
            column("oneway").is_some_and(|at| rows.any(|row| row.attributes[at] == letter))
        };
        Self {
            cut: columns.iter().filter(is_cut).map(|it| it.1).collect(),
            is_geofabrik: is_osm
                && column("fclass").is_some()
                && (has_letter("B") || !has_letter("T")),
            has_classes,
            has_twins: column("reversed").is_some(),
            has_nodes: column("reversed").and(column("osmid")).is_some(),
            is_osm,
            columns,
            others,
        }
    }

    pub fn tags(&self, feature: &Feature) -> osm::Tags {
        let own = |&(key, column): &(&'static str, usize)| match (key, &*feature.attributes[column])
        {
            ("oneway", "F") if self.is_geofabrik => (key, "yes"),
            ("oneway", "T") if self.is_geofabrik => (key, "-1"),
            ("oneway", "B") if self.is_geofabrik => (key, "no"),
            ("maxspeed", "0") if self.is_geofabrik => (key, ""),
            // A shapefile's Booleans. Elsewhere the letters may stand for "to" and "from".
            ("oneway", "T") if self.has_nodes => (key, "yes"),
            ("oneway", "F") if self.has_nodes => (key, "no"),
            tag => tag,
        };
        // These would lift a restriction, but may be `oneway:motorcycle` or a conditional tag.
        let is_doubtful = |&(key, column): &(&str, usize)| {
            let value = &feature.attributes[column];
            self.cut.contains(&column)
                && (value.contains('@') || key.starts_with("oneway:") && value == "no")
        };
        let own = self
            .columns
            .iter()
            .filter(|column| !is_doubtful(column))
            .map(own)
            .map(|(key, value)| (key, value.to_owned()));
        let others = self
            .others
            .iter()
            .flat_map(|&column| pairs(&feature.attributes[column]));
        let others =
            others.filter_map(|(key, value)| Some((*KEYS.iter().find(|&&it| it == key)?, value)));
        let mut tags = osm::Tags::new();
        for tag in own.chain(others) {
            // Python's blank is `None`, with a capital.
            let is_ban = tag.1 == "none" && ACCESS_KEYS.iter().any(|keys| keys.contains(&tag.0));
            if (is_ban || !is_blank(&tag.1)) && !tags.contains(&tag) {
                tags.push(tag);
            }
        }
        tags
    }
}

/// Warns of a column that seems to hold classes of road. `names` are the columns' keys.
fn doubt_classes(layer: &Source, features: &Features, names: &[String], log: &Log) {
    let is_class = |&at: &usize| {
        let mut cells = features
            .features
            .iter()
            .map(|row| column_key(&row.attributes[at]));
        if ["waterway", "railway", "barrier", "mtfcc"].contains(&&*names[at]) {
            return cells.any(|cell| !is_blank(&cell) && cell != "no");
        }
        ["class", "type", "kind", "highway"]
            .iter()
            .any(|it| names[at].contains(it))
            && cells.any(|cell| NOT_FOR_ALL.contains(&&*cell))
    };
    if let Some(at) = (0..names.len()).find(is_class) {
        log.warn(Warning::UnusedClasses(
            layer.clone(),
            features.columns[at].clone(),
        ));
    }
}

/// Warns of a column of tags that is not among the `others`, such as `other_tags_left`. After a join,
/// it may as well hold those of the other layer.
fn doubt_unread_tags(layer: &Source, features: &Features, others: &[usize], log: &Log) {
    let holds_tags = |&(at, name): &(usize, &String)| {
        let is_named = column_key(name).contains("tag");
        let mut cells = features.features.iter().map(|row| &row.attributes[at]);
        let is_tags = |cell: &String| {
            (is_named || cell.contains("=>") || cell.starts_with('{'))
                && pairs(cell).iter().any(|it| KEYS.contains(&&*it.0))
        };
        !others.contains(&at) && cells.any(is_tags)
    };
    if let Some((_, name)) = features.columns.iter().enumerate().find(holds_tags) {
        log.warn(Warning::UnreadTags(layer.clone(), name.clone()));
    }
}

/// Warns of rows that fill one of the columns of `others` tags as far as a shapefile allows.
fn doubt_cut_tags(layer: &Source, features: &Features, others: &[usize], log: &Log) {
    let is_full = |row: &&Feature| {
        let mut cells = others.iter().map(|&at| &row.attributes[at]);
        cells.any(|cell| (SHAPEFILE_TEXT - 3..=SHAPEFILE_TEXT).contains(&cell.len()))
    };
    let full = features.features.iter().filter(is_full);
    let full = Vec::from_iter(full.map(|row| features.place_of(row)));
    let mut cells = features
        .features
        .iter()
        .flat_map(|row| others.iter().map(|&at| &row.attributes[at]));
    if !full.is_empty() && cells.all(|cell| cell.len() <= SHAPEFILE_TEXT) {
        log.warn(Warning::CutTags(layer.clone(), full));
    }
}
