//! A line's attributes as OpenStreetMap's tags, under the names that exports give them.

use headstart_geo::vector::{Feature, Features, column_key, is_blank};
use headstart_geo::{Source, osm};

use crate::Warning;
use crate::log::Log;
use crate::roads::profile::By;
use crate::roads::tags::KEYS;

/// A shapefile cuts its columns' names to this length.
const SHAPEFILE_NAME: usize = 10;

pub struct TagColumns {
    columns: Vec<(&'static str, usize)>,
    /// GDAL puts the tags that have no column in one, as `"oneway"=>"yes","lanes"=>"2"`.
    /// Other programs write JSON there.
    others: Option<usize>,
    is_geofabrik: bool,
    /// It has a column for the class of road.
    pub has_classes: bool,
    /// It was exported from OpenStreetMap.
    pub is_osm: bool,
    /// It is OSMnx's, which lists a two-way street once in each direction.
    pub has_twins: bool,
}

impl TagColumns {
    pub fn new(layer: &Source, features: &Features, by: By, log: &Log) -> Self {
        let names = Vec::from_iter(features.columns.iter().map(|name| column_key(name)));
        let column = |key: &str| names.iter().position(|name| *name == column_key(key));
        let find = |&key: &&'static str| {
            let short = || column(key.get(..SHAPEFILE_NAME)?).filter(|_| !key.contains("vehicle:"));
            let other = || column("fclass").filter(|_| key == "highway");
            Some((key, column(key).or_else(short).or_else(other)?))
        };
        let (columns, others) = (
            Vec::from_iter(KEYS.iter().filter_map(find)),
            ["other_tags", "all_tags", "tags"]
                .into_iter()
                .find_map(column),
        );
        let has = |key: &str| columns.iter().any(|it| it.0 == key);
        let is_osm = has("highway") && column("other_tags").or(column("osm_id")).is_some();
        if is_osm {
            log.warn(Warning::ExportedOsm(layer.clone()));
        }
        let is_direction = |name: &String| {
            name.contains("oneway")
                || name.starts_with("dir")
                || name.ends_with("dir")
                || name.ends_with("direction")
        };
        // The prefix of an address, such as North, is no direction of travel.
        let is_unused =
            |name: &String| is_direction(name) && !name.contains("pre") && !name.contains("post");
        if let Some(at) = names
            .iter()
            .position(is_unused)
            .filter(|_| by == By::Car && !has("oneway"))
        {
            log.warn(Warning::UnusedDirections(
                layer.clone(),
                features.columns[at].clone(),
            ));
        }
        Self {
            is_geofabrik: is_osm && column("fclass").is_some(),
            has_classes: has("highway"),
            has_twins: column("reversed").is_some(),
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
            tag => tag,
        };
        let own = self
            .columns
            .iter()
            .map(own)
            .map(|(key, value)| (key, value.to_owned()));
        let others = self
            .others
            .iter()
            .flat_map(|&column| pairs(&feature.attributes[column]));
        let others =
            others.filter_map(|(key, value)| Some((*KEYS.iter().find(|&&it| it == key)?, value)));
        own.chain(others)
            .filter(|(_, value)| !is_blank(value))
            .collect()
    }
}

/// The quoted keys and values in `"a"=>"b","c"=>"d"` or `{"a": "b"}`, even if that is cut short.
fn pairs(text: &str) -> Vec<(String, String)> {
    // An escaped quote, which stands for inches, ends nothing.
    let text = text.replace("\\\"", "\u{2033}");
    let parts = Vec::from_iter(text.split('"'));
    let pairs = parts
        .array_windows()
        .filter(|[_, sign, _]| ["=>", ":"].contains(&sign.trim()));
    pairs
        .map(|&[key, _, value]| (key.to_owned(), value.replace('\u{2033}', "\"")))
        .collect()
}
