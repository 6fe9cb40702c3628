//! The capacities that files give to roads and refuges.

use std::collections::{BTreeMap, HashSet};

use headstart_core::network::queues::Refuge;
use headstart_geo::segment::{Segment, SegmentIndex};
use headstart_geo::text::words;
use headstart_geo::vector::{Feature, Features, Shape, System, column_key, is_blank, is_number};
use headstart_geo::{Source, units};

use super::is_tag;
use crate::log::Log;
use crate::options::RoadOptions;
use crate::options::values::{ExitChoice, Place};
use crate::read::columns::is_cut_in;
use crate::read::vectors::Vectors;
use crate::roads::Roads;
use crate::roads::capacity::most_flow;
use crate::roads::profile::By;
use crate::warning::RowFault;
use crate::{Error, Options, Result, Warning};

/// In units an hour. Less would take a crowd past any time that can be told apart.
const LEAST_FLOW: f64 = 1e-3;
/// In metres. Two lists seldom put one refuge in exactly the same place.
const SAME_REFUGE: f64 = 10.0;

fn is_usual(name: &str) -> bool {
    column_key(name) == "capacity"
}

fn usual_columns(features: &Features) -> impl Iterator<Item = usize> {
    (0..features.columns.len()).filter(|&at| is_usual(&features.columns[at]))
}

fn usual_column(features: &Features) -> Option<usize> {
    usual_columns(features).next()
}

/// In units an hour, unless it is blank.
pub fn of_line(features: &Features, feature: &Feature, column: usize) -> Result<Option<f64>> {
    match features.amount(feature, column)? {
        Some(flow) if !(LEAST_FLOW..1e30).contains(&flow) => {
            let error = Error::BadCapacity(feature.attributes[column].clone());
            Err(error.at(features.cell_of(feature, column)))
        }
        flow => Ok(flow),
    }
}

/// The heads that a refuge takes: the least that its layer says, or else infinity.
pub fn of_refuge(features: &Features, feature: &Feature) -> Result<f64> {
    let Some(first) = usual_column(features) else {
        return Ok(f64::INFINITY);
    };
    let mut stated = Vec::new();
    for column in usual_columns(features) {
        stated.extend(features.amount(feature, column)?);
    }
    let blank = || Error::BlankRefugeCapacity.at(features.cell_of(feature, first));
    stated.into_iter().reduce(f64::min).ok_or_else(blank)
}

/// Whether a capacity's name suggests several hours, or both directions together.
fn is_summed(name: &str) -> bool {
    let is_hours = |[number, unit]: &[String; 2]| {
        number.parse().is_ok_and(|it: u32| it > 1) && units::seconds(unit) == Some(3600.0)
    };
    let parts = [
        "day", "daily", "24", "adt", "vpd", "both", "2way", "twoway", "bidir", "total",
    ];
    let runs = name
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let runs = Vec::from_iter(runs.map(|it| String::from_utf8_lossy(it).into_owned()));
    parts.iter().any(|it| column_key(name).contains(it)) || runs.array_windows().any(is_hours)
}

/// Warns of the roads' capacities that queues should not rest on in silence.
pub fn doubt(
    roads: &Roads,
    options: &RoadOptions,
    layers: &[(usize, &Source, &Features)],
    log: &Log,
) {
    let (by, name) = (options.profile.by, options.capacity_attribute.as_deref());
    for &(_, layer, features) in layers {
        match name.map(|name| features.column(name).ok()) {
            None if usual_column(features).is_some() => {
                log.warn(Warning::UnusedCapacityAttribute(layer.clone()));
            }
            Some(Some(column)) if let Some(doubt) = features.doubt_of(column) => {
                log.warn(Warning::Reader(layer.clone(), doubt.to_owned()));
            }
            _ => {}
        }
        if name.is_none()
            && let Some(column) = unused_width(features)
        {
            log.warn(Warning::UnusedWidth(layer.clone(), column.clone()));
        }
        if by == By::Foot && name.is_none() && may_be_in_feet(features, roads.unit) {
            log.warn(Warning::WidthInFeet(layer.clone()));
        }
        if let Some(name) = name.filter(|it| is_summed(it)) {
            log.warn(Warning::UnitInName(layer.clone(), name.to_owned()));
        }
    }
    let given = roads
        .lines
        .iter()
        .filter(|it| it.origin.is_some() && it.speed > 0.0);
    let stated = given.map(|line| line.capacity);
    if let blank @ 1.. = stated
        .clone()
        .filter(|it| name.is_some() && it.is_none())
        .count()
    {
        log.warn(Warning::BlankCapacities(blank));
    }
    if let Some(most) = stated
        .flatten()
        .reduce(f64::max)
        .filter(|&it| it > most_flow(by))
    {
        log.warn(Warning::HugeCapacity(most));
    }
    if let bare @ 1.. = roads.without_capacity(by) {
        log.warn(Warning::AssumedCapacities(bare, by));
    }
}

/// A column of numbers that is named like a width or a count of lanes, but is no tag.
fn unused_width(features: &Features) -> Option<&String> {
    let is_one = |&(at, name): &(usize, &String)| {
        // OpenStreetMap's other keys, such as `cycleway:width`, are those of something else.
        let is_alike = ["width", "lanes"]
            .iter()
            .any(|it| column_key(name).contains(it) || is_cut_in(name, it));
        let has_numbers = || {
            features
                .features
                .iter()
                .any(|row| is_number(&row.attributes[at]))
        };
        is_alike && !name.contains(':') && !is_tag(name) && has_numbers()
    };
    Some(features.columns.iter().enumerate().find(is_one)?.1)
}

/// Whether widths are bare numbers in a layer whose system, or some column of units, is in feet.
fn may_be_in_feet(features: &Features, map_unit: f64) -> bool {
    let unit = match &features.system {
        System::Stated(own) => own.unit,
        _ => Some(map_unit),
    };
    let is_foot = |metres: Option<f64>| metres.is_some_and(|it| units::agree(it, units::FOOT));
    let has = |is_named: fn(&str) -> bool, test: &dyn Fn(&str) -> bool| {
        let mut columns = features.columns.iter().enumerate();
        columns.any(|(at, name)| {
            is_named(&column_key(name))
                && features.features.iter().any(|it| test(&it.attributes[at]))
        })
    };
    has(|key| key == "width", &is_number)
        && (is_foot(unit) || has(|key| key.contains("unit"), &|it| is_foot(units::metres(it))))
}

/// Warns of refuges whose room may count twice, as after a join, a merge of two lists, or a split into parts.
pub fn warn_of_repeats(refuges: &[Place], unit: f64, vectors: &Vectors, log: &Log) {
    let layers = refuges.iter().filter_map(Place::layer);
    let layers = layers.filter_map(|layer| Some((layer, vectors.get(layer)?)));
    if !layers.clone().any(|(_, it)| usual_column(it).is_some()) {
        return;
    }
    let place = |row: &Feature| row.shapes.iter().find_map(Shape::middle);
    let places = layers
        .clone()
        .flat_map(|(_, it)| &it.features)
        .filter_map(place);
    let index = SegmentIndex::new(places.map(|at| Segment::new(at, at)).collect());
    let (mut names, mut earlier) = (HashSet::new(), 0);
    for (layer, features) in layers {
        let (name, mut rows) = (features.column("name").ok(), Vec::new());
        let is_label = |&at: &usize| {
            let key = column_key(&features.columns[at]);
            key == "id" || key.contains("name")
        };
        let labels = Vec::from_iter((0..features.columns.len()).filter(is_label));
        for row in &features.features {
            let Some(at) = place(row) else { continue };
            let cells = |columns: &[usize]| {
                let cells = columns.iter().map(|&it| &row.attributes[it]);
                Vec::from_iter(cells.filter(|it| !is_blank(it)))
            };
            let own = [cells(name.as_slice()), cells(&labels)];
            let near = index.within(at, SAME_REFUGE / unit);
            if own.iter().any(|it| names.contains(it)) || near.iter().any(|it| it.segment < earlier)
            {
                rows.push(features.place_of(row));
            }
            names.extend(own.into_iter().filter(|it| !it.is_empty()));
            earlier += 1;
        }
        log.warn_of(layer, RowFault::RepeatedRefuge, rows);
    }
}

/// Warns of a column `capacity` of exits, refuges or sites that has no effect.
pub fn warn_of_idle_capacities(options: &Options, vectors: &Vectors, log: &Log) {
    let exits = options.exits.exits.iter().filter_map(ExitChoice::place);
    let refuges = options.exits.refuges.iter();
    let refuges = refuges.filter(|_| options.questions.queues.mode.is_none());
    let layers = exits.chain(refuges).filter_map(Place::layer);
    for layer in layers.chain(&options.questions.advice.sites) {
        if vectors.get(layer).and_then(usual_column).is_some() {
            log.warn(Warning::IdleCapacity(layer.clone()));
        }
    }
    let is_alike = |name: &&String| {
        let key = column_key(name);
        key.contains("capac")
            || is_cut_in(name, "capacity")
            || key.contains("evac")
            || key.contains("kapaz")
            || key.starts_with("max")
            || key.contains("occup")
            || words(name).iter().any(|word| {
                "cap seats spaces places beds people persons"
                    .split(' ')
                    .any(|it| it == word)
            })
    };
    for layer in options.exits.refuges.iter().filter_map(Place::layer) {
        let Some(features) = vectors.get(layer) else {
            continue;
        };
        // GDAL keeps OpenStreetMap's tag among others in one column.
        let holds_tag = |at: usize| {
            let mut rows = features.features.iter();
            rows.any(|row| row.attributes[at].contains("capacity"))
        };
        let unused = features
            .columns
            .iter()
            .enumerate()
            .filter(|(at, name)| !is_usual(name) && (is_alike(name) || holds_tag(*at)));
        let warning = match usual_column(features) {
            None => Warning::UnusedRoom,
            Some(_) => Warning::OtherRoom,
        };
        for (_, name) in unused {
            log.warn(warning(layer.clone(), name.clone()));
        }
    }
}

/// Gives each limited refuge all its junctions. `given` has each feature's heads and vertices,
/// and `points` are the vertices that are refuges by themselves. Refuges that touch share their room.
pub fn limited(roads: &Roads, given: &[Refuge], points: &[usize]) -> Vec<Refuge> {
    if given.iter().all(|it| it.heads == f64::INFINITY) {
        return Vec::new();
    }
    let sections = roads.sections.iter().filter(|it| it.marks.is_refuge);
    let parts = given
        .iter()
        .flat_map(|it| it.junctions.array_windows().copied());
    let first = roads.joined_by(sections.map(|it| it.ends).chain(parts));
    let mut refuges = BTreeMap::new();
    for refuge in given {
        if let Some(&vertex) = refuge.junctions.first() {
            refuges.entry(first[vertex]).or_insert((0.0, Vec::new())).0 += refuge.heads;
        }
    }
    let mut is_exit = vec![false; first.len()];
    let open = roads.sections.iter().filter(|it| it.marks.is_way_out());
    open.flat_map(|it| it.ends)
        .chain(points.iter().copied())
        .for_each(|vertex| is_exit[vertex] = true);
    for vertex in (0..first.len()).filter(|&at| is_exit[at]) {
        refuges
            .entry(first[vertex])
            .and_modify(|it| it.1.push(vertex));
    }
    let all = refuges
        .into_values()
        .map(|(heads, junctions)| Refuge { junctions, heads });
    all.filter(|it| it.heads.is_finite()).collect()
}
