//! Who is on the map: their places, head counts, and own delays and speeds.

use std::collections::HashMap;

use headstart_core::Cell;
use headstart_core::words::trimmed;
use headstart_geo::scatter::Sites;
use headstart_geo::text::words;
use headstart_geo::vector::{
    Feature, Features, Shape, column_key, coordinate_pairs, is_blank, is_number,
};
use headstart_geo::{Bounds, Source, units};

use super::areas::{Counted, extent, warn_if_large};
use super::columns::Columns;
use super::vectors::{Vectors, warn_of_rows};
use super::{count_raster, speeds};
use crate::error::{require, within};
use crate::log::Log;
use crate::map::Map;
use crate::options::values::{TimeUnit, split_duration};
use crate::options::{AreaRule, PeopleOptions};
use crate::results::{Areas, Evacuee, Outcome};
use crate::roads::profile::By;
use crate::warning::RowFault;
use crate::{Error, Options, Result, Warning};

/// So that sums of heads stay exact.
const MAX_HEADS: f64 = 4e9;

pub struct People {
    /// The names of their attributes.
    pub columns: Vec<String>,
    /// In the order given.
    pub people: Vec<Evacuee>,
    pub areas: Option<Areas>,
}

impl People {
    /// Warns, if anyone has a speed of their own, that faster ground than `top_speed` may be missing.
    pub fn doubt_own_speeds(&self, options: &Options, top_speed: f64, log: &Log) {
        if !options.questions.speeds.is_empty() || self.people.iter().any(|it| it.speed.is_some()) {
            log.warn(Warning::FastestGroundMissing(
                top_speed,
                options.ground.by(),
            ));
        }
    }

    /// Warns of those who queue at less than the speed for which the roads' capacities hold.
    pub fn doubt_queues(&self, options: &Options, top_speed: f64, log: &Log) {
        let speeds = self.people.iter().filter_map(|it| it.speed);
        let slow = speeds.filter(|&it| it < top_speed && !units::agree(it, top_speed));
        if let (Some(_), rows @ 1..) = (&options.questions.queues.mode, slow.count()) {
            log.warn(Warning::SlowInQueues(rows));
        }
    }
}

/// Unless `--areas` says, only the people of a raster are spread.
pub fn area_rule(options: &PeopleOptions, vectors: &Vectors) -> AreaRule {
    options.areas.unwrap_or_else(|| match &options.people {
        Some(layer) if vectors.get(layer).is_none() => AreaRule::Spread,
        _ => AreaRule::Middle,
    })
}

/// `marked` are a plain map's people. `sites` gives the ground that areas are spread over.
pub fn read<'a>(
    all: &Options,
    vectors: &Vectors,
    marked: &[Cell],
    map: &Map,
    sites: &dyn Fn() -> Sites<'a>,
    log: &Log,
) -> Result<People> {
    let (options, usual_delay, by) = (&all.people, all.questions.delay, all.ground.by());
    let (mut columns, mut people, mut lists_places) = (vec!["id".to_owned()], Vec::new(), false);
    let mut areas = None;
    if let Some(layer) = &options.people {
        let cells;
        let features = match vectors.get(layer) {
            Some(features) => features,
            None => {
                cells = count_raster::read(layer, map, all.ground.crs.as_ref(), log)?;
                &cells
            }
        };
        let rule = area_rule(options, vectors);
        let counted = within(
            layer,
            from_layer(options, (usual_delay, by, rule), layer, features, log),
        )?;
        let snap = options.snap.unwrap_or(0.0);
        within(layer, check_nearness(&counted.people, map, snap))?;
        (columns, lists_places) = (features.columns.clone(), features.is_table);
        if rule == AreaRule::Spread {
            let spread = counted.spread(&sites(), map, log);
            (people, areas) = (spread.0, Some(spread.1));
            columns.push("area_row".into());
        } else {
            people = counted.people;
            if options.areas.is_none() {
                warn_if_large(layer, features, map, log);
            }
        }
    }
    let mut typed = options.from.clone();
    if options.people.is_none() && typed.is_empty() {
        typed.extend(marked.iter().map(|&cell| map.grid.centre(cell)));
    }
    for (id, &place) in (1..).zip(&typed) {
        let attributes = if options.people.is_some() {
            vec![String::new(); columns.len()]
        } else {
            vec![format!("{id}")]
        };
        people.push(Evacuee {
            attributes,
            place: Some(place),
            heads: 1.0,
            delay: usual_delay,
            speed: None,
            outcome: Outcome::default(),
        });
    }
    if !lists_places || !typed.is_empty() {
        let taken = columns
            .iter()
            .any(|name| ["x", "y"].contains(&&*column_key(name)));
        columns.extend(
            if taken {
                ["map_x", "map_y"]
            } else {
                ["x", "y"]
            }
            .map(str::to_owned),
        );
        for person in &mut people {
            let place = person
                .place
                .map(|at| [at.x, at.y].map(|value| trimmed(value, 3)));
            person.attributes.extend(place.unwrap_or_default());
        }
    }
    Ok(People {
        columns,
        people,
        areas,
    })
}

/// Warns of a table whose only coordinates seem to be those of where its people go.
fn doubt_place(layer: &Source, columns: &[String], log: &Log) {
    let starts = [
        "near", "shelter", "refuge", "exit", "dest", "target", "safe", "hub", "dst", "goal",
        "assembly",
    ];
    for name in coordinate_pairs(columns)
        .iter()
        .map(|pair| &columns[pair.x])
    {
        let is_other = |word: &String| word == "to" || starts.iter().any(|it| word.starts_with(it));
        if words(name).iter().any(is_other) {
            log.warn(Warning::OtherPlace(layer.clone(), name.clone()));
        }
    }
}

/// The rows that share a place, though their columns put them apart, as homes do that were joined to shelters.
fn joined_rows(features: &Features, people: &[Evacuee]) -> Vec<String> {
    let pairs = coordinate_pairs(&features.columns);
    if features.is_table || pairs.is_empty() {
        return Vec::new();
    }
    let mut firsts = HashMap::new();
    let rows = features.features.iter().zip(people);
    let joined = rows.filter(|(_, person)| {
        person.place.is_some_and(|at| {
            let first = *firsts
                .entry([at.x, at.y].map(f64::to_bits))
                .or_insert(*person);
            pairs
                .iter()
                .flat_map(|pair| [pair.x, pair.y])
                .any(|column| {
                    let [one, other] = [first, person].map(|it| &it.attributes[column]);
                    one != other && is_number(one) && is_number(other)
                })
        })
    });
    joined.map(|(row, _)| features.place_of(row)).collect()
}

fn from_layer<'a>(
    options: &PeopleOptions,
    (usual_delay, by, rule): (f64, By, AreaRule),
    layer: &'a Source,
    features: &'a Features,
    log: &Log,
) -> Result<Counted<'a>> {
    let Columns {
        heads,
        delays,
        speeds: paces,
    } = Columns::find(options, layer, features, log)?;
    if features.is_table && options.coordinates.is_none() {
        doubt_place(layer, &features.columns, log);
    }
    let own_speeds = speeds::read(layer, features, paces, by, log)?;
    if let Some(column) = paces.filter(|_| by == By::Car) {
        let what = format!("{layer}: {}", features.columns[column]);
        speeds::doubt_drivers(what, &own_speeds, log);
    }
    let (mut people, mut placeless, mut uncounted) = (Vec::new(), Vec::new(), Vec::new());
    let (mut undelayed, mut hasty) = (Vec::new(), Vec::new());
    for (feature, speed) in features.features.iter().zip(own_speeds) {
        if let Some(column) =
            paces.filter(|_| speed.is_some_and(|speed| !(1e-6..1e6).contains(&speed)))
        {
            let error = Error::BadOwnSpeed(feature.attributes[column].clone());
            return Err(error.at(features.cell_of(feature, column)));
        }
        let place = feature.shapes.iter().find_map(Shape::middle);
        let counted = heads
            .map(|column| features.amount(feature, column))
            .transpose()?;
        placeless.extend(place.is_none().then(|| features.place_of(feature)));
        uncounted.extend((counted == Some(None)).then(|| features.place_of(feature)));
        let own_delay = delays
            .map(|column| delay(features, feature, column))
            .transpose()?;
        if own_delay == Some(None) && usual_delay == 0.0 {
            undelayed.push(features.place_of(feature));
        }
        if let Some((column, seconds)) = delays.zip(own_delay.flatten())
            && may_be_days(features.amount(feature, column).ok().flatten(), seconds)
        {
            hasty.push(features.place_of(feature));
        }
        people.push(Evacuee {
            attributes: feature.attributes.clone(),
            place,
            heads: counted.flatten().unwrap_or(1.0),
            delay: own_delay.flatten().unwrap_or(usual_delay),
            speed,
            outcome: Outcome::default(),
        });
    }
    require(
        people.iter().map(|person| person.heads).sum::<f64>() <= MAX_HEADS,
        Error::TooManyHeads,
    )?;
    let total = features
        .features
        .last()
        .filter(|_| discount_total(&mut people));
    let is_reduced = |feature: &Feature| {
        let is_spread = rule == AreaRule::Spread && extent(feature).is_some();
        !is_spread && !matches!(feature.shapes[..], [] | [Shape::Point(_)])
    };
    let place_of = |feature| features.place_of(feature);
    // The cells of a raster that are beyond the map have a warning of their own.
    if !layer.is_vector()? {
        placeless.clear();
    }
    for (fault, rows) in [
        (RowFault::Total, total.into_iter().map(place_of).collect()),
        (RowFault::NoPlace, placeless),
        (RowFault::NoCount, uncounted),
        (RowFault::NoDelay, undelayed),
        (RowFault::TinyDelay, hasty),
        (RowFault::SharedShape, joined_rows(features, &people)),
    ] {
        log.warn_of(layer, fault, rows);
    }
    warn_of_rows(layer, features, RowFault::NotPoint, is_reduced, log);
    if let Some(column) = heads {
        warn_of_rows(
            layer,
            features,
            RowFault::Thousands,
            features.may_be_thousands(column),
            log,
        );
    }
    if people.is_empty() {
        log.warn(Warning::Nobody(layer.clone()));
    }
    Ok(Counted {
        layer,
        features,
        people,
        heads,
    })
}

/// Whether a delay, and its cell's bare number, may be those of a duration that pandas saved as days.
fn may_be_days(number: Option<f64>, seconds: f64) -> bool {
    let is_whole = |it: f64| (it - it.round()).abs() < 1e-6;
    // People write 0.25, but not 0.0416667.
    let is_odd = |it: f64| it < 1.0 && is_whole(it * 1440.0) && !is_whole(it * 100.0);
    seconds < 5.0 && seconds.fract() > 0.0 || number.is_some_and(is_odd)
}

/// Takes the heads from a last row that is a spreadsheet's total, and says whether it was one.
fn discount_total(people: &mut [Evacuee]) -> bool {
    let Some((last, others)) = people.split_last_mut() else {
        return false;
    };
    let says_so =
        |cell: &String| ["total", "totals", "grandtotal", "sum"].contains(&&*column_key(cell));
    let sum: f64 = others.iter().map(|person| person.heads).sum();
    let is_total = last.attributes.iter().any(says_so) && (last.heads - sum).abs() < 1e-6;
    last.heads = if is_total { 0.0 } else { last.heads };
    is_total
}

/// A stray row is `off_map`, but a whole table that is far away is in another system.
fn check_nearness(people: &[Evacuee], map: &Map, snap: f64) -> Result<()> {
    let (area, places) = (
        map.grid.bounds(),
        people.iter().filter_map(|person| person.place),
    );
    let near = area.grown(10.0 * area.diagonal() + snap / map.unit);
    match Bounds::around(places.clone()) {
        Some(own) if places.count() > 1 && !own.meets(near) => Err(map.missed_by(own)),
        _ => Ok(()),
    }
}

/// The unit is in the cell, as in `5min`, or else in the column's name, as in `delay_min`.
fn delay(features: &Features, feature: &Feature, column: usize) -> Result<Option<f64>> {
    let (name, cell) = (&features.columns[column], &feature.attributes[column]);
    let (number, unit) = split_duration(cell);
    // "delays" is a plural, and not a delay in seconds. Nor is "delay_s1", which is a scenario's.
    let after_delay = || {
        let key = column_key(name);
        let is_unit = |&rest: &&str| rest != "s" && rest.chars().all(char::is_alphabetic);
        TimeUnit::named(key.strip_prefix("delay").filter(is_unit)?)
    };
    let unit = (unit.map(TimeUnit::seconds))
        .or_else(|| units::time_in_name(name))
        .or_else(|| after_delay().map(TimeUnit::seconds));
    if !is_blank(number) && !is_number(number) {
        return Err(Error::BadDelay(cell.clone()).at(features.cell_of(feature, column)));
    }
    let seconds = || match (features.decimal_mark(column).read(number)?, unit) {
        (Some(number), _) if number < 0.0 => Err(Error::NegativeDelay(cell.clone())),
        (Some(number), Some(unit)) => Ok(Some((number * unit).min(1e30))),
        (number @ (None | Some(0.0)), _) => Ok(number),
        (Some(_), None) => Err(Error::DelayWithoutUnit(cell.clone())),
    };
    seconds().map_err(|error| error.at(features.cell_of(feature, column)))
}
