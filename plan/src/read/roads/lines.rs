//! The lines of `--roads`, from OpenStreetMap and from layers of features, as one network.

use std::collections::{BTreeMap, BTreeSet};

use headstart_geo::crs::Crs;
use headstart_geo::osm::{self, Extract, Node};
use headstart_geo::segment::Segment;
use headstart_geo::vector::{Features, Shape};
use headstart_geo::{Point, Source};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::capacities;
use super::tags::TagColumns;
use crate::error::within;
use crate::log::Log;
use crate::options::RoadOptions;
use crate::read::speeds;
use crate::roads::profile::By;
use crate::roads::tags::Tags;
use crate::roads::{Roads, SAME_PLACE};
use crate::{Error, Result, Warning};

/// The side of the squares by which vertices are found, in multiples of [`SAME_PLACE`].
const SQUARE: f64 = 64.0;
/// In metres. A longer line that is marked as a bridge or a tunnel may well include the roads to it.
const LONG_BRIDGE: f64 = 100.0;

/// A node's id and place, since the ids of unsaved nodes repeat from file to file.
type NodeKey = (i64, [u64; 2]);

/// Roads as they are being read.
pub struct Drawing<'a> {
    pub options: &'a RoadOptions,
    pub roads: Roads,
    /// The seconds that it takes to pass a vertex, or `None` if it cannot be passed.
    pub barriers: FxHashMap<usize, Option<f64>>,
    /// The gates, stiles and the like that can be passed.
    pub gates: usize,
    /// Lines that are not for this way of travel.
    pub left_out: usize,
    /// Their points.
    pub left_out_points: Vec<Point>,
    /// The vertices where a tag or a barrier shows that there is no way on.
    pub dead_ends: Vec<usize>,
    /// The sides of those among features that may be meant to close a road under them.
    pub banned: Vec<Segment>,
    /// The tags that may close a road but are not understood, on what is left open.
    pub odd_access: BTreeSet<String>,
    /// Whether any line goes at `--speed`.
    pub uses_speed: bool,
    /// Whether tags make any line faster than that.
    pub exceeds_speed: bool,
    /// That of the fastest road, even if it is shut: a closure must not make anyone faster.
    pub top_speed: f64,
    /// Whether a faster road may have been left unread.
    pub may_lack_fastest: bool,
    /// Whether any layer is neither OpenStreetMap nor OSMnx's, where a shared node is always a junction.
    pub may_be_noded: bool,
    nodes: FxHashMap<NodeKey, usize>,
    /// The nodes that may be barriers.
    tagged_nodes: Vec<(NodeKey, osm::Tags)>,
    /// The last vertex in each square, and the one before each in its square.
    squares: FxHashMap<[i64; 2], usize>,
    earlier: Vec<Option<usize>>,
}

impl<'a> Drawing<'a> {
    pub fn new(options: &'a RoadOptions, unit: f64) -> Self {
        Self {
            options,
            roads: Roads::new(unit),
            barriers: FxHashMap::default(),
            gates: 0,
            left_out: 0,
            left_out_points: Vec::new(),
            dead_ends: Vec::new(),
            banned: Vec::new(),
            odd_access: BTreeSet::new(),
            uses_speed: false,
            exceeds_speed: false,
            top_speed: f64::MIN_POSITIVE,
            may_lack_fastest: false,
            may_be_noded: false,
            nodes: FxHashMap::default(),
            tagged_nodes: Vec::new(),
            squares: FxHashMap::default(),
            earlier: Vec::new(),
        }
    }

    /// Ways meet only at a shared node.
    pub fn add_extract(&mut self, file: usize, extract: &Extract, crs: &Crs) -> Result<()> {
        let (profile, first) = (self.options.profile, self.roads.vertices.len());
        let street = |tags: &osm::Tags| {
            let street = profile
                .street(Tags(tags))
                .filter(|_| Tags(tags).has_class())?;
            self.odd_access
                .extend(profile.odd_line(Tags(tags)).filter(|_| !street.is_shut));
            Some((street.speed?, street.is_shut, self.roads.add_street(street)))
        };
        let streets = Vec::from_iter(extract.tags.iter().map(street));
        // On foot, no class of road is faster than a walk.
        match profile.by {
            By::Foot => self.top_speed = self.top_speed.max(profile.walking),
            By::Car => self.may_lack_fastest |= extract.is_cropped,
        }
        let first_left_out = self.left_out_points.len();
        let is_open = |tags: usize| streets[tags].is_some_and(|(_, is_shut, _)| !is_shut);
        let twins = twins_of_barriers(extract, is_open);
        let key = |node: &Node| {
            let id = twins.get(&node.id).unwrap_or(&node.id);
            (*id, [node.at.x, node.at.y].map(f64::to_bits))
        };
        for way in &extract.ways {
            let Some((speed, is_shut, street)) = streets[way.tags] else {
                self.leave_out(way.nodes.iter().map(|node| node.at));
                continue;
            };
            self.top_speed = self.top_speed.max(speed);
            let speed = if is_shut { 0.0 } else { speed };
            let vertex = |node| {
                *self
                    .nodes
                    .entry(key(node))
                    .or_insert_with(|| self.roads.add_vertex(node.at))
            };
            let path = Vec::from_iter(way.nodes.iter().map(vertex));
            self.roads
                .add_line(Some((file, way.id)), street, speed, &path);
        }
        let barriers = extract.barriers.iter();
        self.tagged_nodes
            .extend(barriers.map(|(node, tags)| (key(node), extract.tags[*tags].clone())));
        let wgs84 = Crs::wgs84();
        let project = |at: &mut Point| wgs84.project(*at, crs).map(|moved| *at = moved);
        Ok(self.roads.vertices[first..]
            .par_iter_mut()
            .chain(&mut self.left_out_points[first_left_out..])
            .try_for_each(project)?)
    }

    /// Once all the extracts are in, since a barrier may be tagged in another than its way is.
    pub fn add_barriers(&mut self) {
        let profile = self.options.profile;
        for (key, tags) in std::mem::take(&mut self.tagged_nodes) {
            let (Some(&vertex), tags) = (self.nodes.get(&key), Tags(&tags)) else {
                continue;
            };
            let seconds = profile.barrier(tags);
            if seconds.is_none() || tags.is_dead_end() {
                self.dead_ends.push(vertex);
            }
            if seconds.is_some() {
                self.odd_access.extend(profile.odd_access(tags));
                self.gates += usize::from(tags.is_barrier());
            }
            if seconds != Some(0.0) {
                let wait = self.barriers.entry(vertex).or_insert(seconds);
                *wait = wait.zip(seconds).map(|(one, other)| one.max(other));
            }
        }
    }

    /// Lines meet one another, and the ways before them, where they have a vertex in one place.
    pub fn add_features(
        &mut self,
        file: usize,
        layer: &Source,
        features: &Features,
        [speed_column, capacity_column]: [Option<usize>; 2],
        log: &Log,
    ) -> Result<()> {
        let profile = self.options.profile;
        let speeds = speeds::read(layer, features, speed_column, profile.by, log)?;
        let columns = TagColumns::new(layer, features, profile.by, log);
        self.may_be_noded |= !columns.has_nodes;
        let (mut classless, mut long_bridges) = (Vec::new(), Vec::new());
        let (mut streets, mut drawn, mut not_lines) = (
            FxHashMap::default(),
            FxHashMap::<Vec<usize>, (usize, usize)>::default(),
            Vec::new(),
        );
        // The rows that have no twin yet, by their lines.
        let mut lone = BTreeMap::new();
        for (feature, own_speed) in features.features.iter().zip(speeds) {
            let (tags, place) = (columns.tags(feature), || features.place_of(feature));
            if columns.has_classes && !Tags(&tags).has_class() {
                // OpenStreetMap's lines are rivers and fences too.
                if columns.is_osm {
                    self.leave_out(feature.shapes.iter().flat_map(Shape::points));
                    continue;
                }
                classless.push(place());
            }
            if profile.by == By::Car && Tags(&tags).directions().is_none() {
                return Err(Error::BadOneway(Tags(&tags).get("oneway").to_owned()).at(place()));
            }
            // In OpenStreetMap a path may lie on a road, but elsewhere it may be meant to replace it.
            let may_replace = !columns.is_osm || profile.access(Tags(&tags)) == Some(false);
            let new = |tags: &osm::Tags| {
                let street = profile.street(Tags(tags))?;
                self.odd_access
                    .extend(profile.odd_line(Tags(tags)).filter(|_| !street.is_shut));
                Some(self.roads.add_street(street))
            };
            let Some(street) = *streets.entry(tags).or_insert_with_key(new) else {
                for shape in feature.shapes.iter().filter(|_| may_replace) {
                    let points = Vec::from_iter(shape.points());
                    self.banned
                        .extend(points.array_windows().map(|&[a, b]| Segment::new(a, b)));
                }
                self.leave_out(feature.shapes.iter().flat_map(Shape::points));
                continue;
            };
            let is_shut = self.roads.streets[street].is_shut || own_speed == Some(0.0);
            let stated = own_speed.filter(|&it| it > 0.0);
            let stated = stated.or(self.roads.streets[street].speed);
            if profile.by == By::Foot && own_speed.is_none() && stated.is_some() {
                self.top_speed = self.top_speed.max(profile.walking);
            }
            let if_open = stated.or(self.options.speed);
            let speed = is_shut.then_some(0.0).or(if_open);
            let speed = speed.ok_or_else(|| Error::NoDrivingSpeed.at(place()))?;
            self.uses_speed |= !is_shut && stated.is_none();
            self.exceeds_speed |=
                own_speed.is_none() && self.options.speed.is_some_and(|it| speed > it);
            let capacity = capacity_column.filter(|_| speed > 0.0);
            let capacity = capacity.map(|column| capacities::of_line(features, feature, column));
            let (capacity, before) = (capacity.transpose()?.flatten(), self.roads.lines.len());
            let is_line = |shape: &Shape| matches!(shape, Shape::Line(line) if line.len() > 1);
            if feature.shapes.is_empty() || !feature.shapes.iter().all(is_line) {
                not_lines.push(place());
            }
            for line in feature.shapes.iter().filter(|shape| is_line(shape)) {
                let path = Vec::from_iter(line.points().map(|at| self.vertex_at(at)));
                let length =
                    |[a, b]: &[usize; 2]| self.roads.vertices[*a].distance(self.roads.vertices[*b]);
                let own = &self.roads.streets[street];
                if (own.stands || own.is_fenced && !own.class.contains("motorway"))
                    && path.array_windows().map(length).sum::<f64>() * self.roads.unit > LONG_BRIDGE
                {
                    long_bridges.push(place());
                }
                // A table of directed edges, such as OSMnx's, lists a two-way street once each way.
                if columns.has_twins && self.roads.streets[street].directions == [true; 2] {
                    let back = Vec::from_iter(path.iter().rev().copied());
                    if let Some(&twin) = drawn.get(&back) {
                        self.top_speed = self.top_speed.max(stated.unwrap_or(speed));
                        lone.remove(&twin.0);
                        self.merge(twin, street, speed, capacity);
                        continue;
                    }
                    if path.iter().any(|&vertex| vertex != path[0]) {
                        lone.insert(self.roads.lines.len(), feature);
                        drawn.insert(
                            path.clone(),
                            (self.roads.lines.len(), self.roads.sections.len()),
                        );
                    }
                }
                self.roads
                    .add_line(Some((file, feature.number as i64)), street, speed, &path);
            }
            for line in &mut self.roads.lines[before..] {
                line.capacity = capacity;
                // `--speed` says nothing of a line that gives itself a speed of 0.
                self.top_speed = self.top_speed.max(stated.unwrap_or(speed));
            }
        }
        if profile.by == By::Car && (1..drawn.len()).contains(&lone.len()) {
            let rows = lone.values().map(|row| features.place_of(row));
            log.warn(Warning::LoneDirections(layer.clone(), rows.collect()));
        }
        if !classless.is_empty() {
            log.warn(Warning::Classless(layer.clone(), classless));
        }
        if !long_bridges.is_empty() {
            log.warn(Warning::LongBridges(
                layer.clone(),
                long_bridges,
                profile.bridges_stand,
            ));
        }
        if !not_lines.is_empty() {
            log.warn(Warning::NotLines(layer.clone(), not_lines));
        }
        Ok(())
    }

    fn leave_out(&mut self, points: impl Iterator<Item = Point>) {
        self.left_out += 1;
        self.left_out_points.extend(points);
    }

    /// Gives a line, with its first section, the lesser of its own and its twin's speed and capacity.
    fn merge(
        &mut self,
        (at, first): (usize, usize),
        street: usize,
        speed: f64,
        capacity: Option<f64>,
    ) {
        let own = self.roads.lines[at].street;
        if own != street {
            let worse = self.roads.streets[own].worse(&self.roads.streets[street]);
            self.roads.lines[at].street = self.roads.add_street(worse);
        }
        let line = &mut self.roads.lines[at];
        line.speed = line.speed.min(speed);
        line.capacity = line.capacity.into_iter().chain(capacity).reduce(f64::min);
        let sections = self.roads.sections[first..].iter_mut();
        for section in sections.take_while(|it| it.line == at) {
            (section.speed, section.marks.is_closed) = (line.speed, line.speed <= 0.0);
        }
    }

    fn vertex_at(&mut self, at: Point) -> usize {
        let reach = SAME_PLACE / self.roads.unit;
        // The squares are offset, so that round coordinates are not on their borders.
        let index = |value: f64| (value / (reach * SQUARE) + 0.3).floor() as i64;
        for (vertex, at) in self
            .roads
            .vertices
            .iter()
            .enumerate()
            .skip(self.earlier.len())
        {
            self.earlier
                .push(self.squares.insert([index(at.x), index(at.y)], vertex));
        }
        let around = |value: f64| index(value - reach)..=index(value + reach);
        let squares = around(at.x).flat_map(|x| around(at.y).map(move |y| [x, y]));
        let in_square = |square| {
            std::iter::successors(self.squares.get(&square).copied(), |&it| self.earlier[it])
        };
        let same = squares
            .flat_map(in_square)
            .find(|&it| self.roads.vertices[it].distance(at) <= reach);
        same.unwrap_or_else(|| self.roads.add_vertex(at))
    }
}

/// The nodes that are next to a barrier in an open way and at its place, each with that barrier. Each
/// pair becomes one vertex, or else a walk could join the road at the twin and so pass the barrier.
fn twins_of_barriers(extract: &Extract, is_open: impl Fn(usize) -> bool) -> FxHashMap<i64, i64> {
    let barriers = FxHashSet::from_iter(extract.barriers.iter().map(|(node, _)| node.id));
    let mut twins = FxHashMap::default();
    for way in extract.ways.iter().filter(|way| is_open(way.tags)) {
        for run in way
            .nodes
            .chunk_by(|a, b| a.at == b.at)
            .filter(|it| it.len() > 1)
        {
            let ids = run.iter().map(|node| node.id);
            if let Some(barrier) = ids.clone().filter(|id| barriers.contains(id)).min() {
                twins.extend(ids.map(|id| (id, barrier)));
            }
        }
    }
    twins
}

/// Each layer's column of this name. Of several layers, some may lack it.
pub fn columns_named(
    layers: &[(usize, &Source, &Features)],
    name: Option<&str>,
    no_layers: Error,
) -> Result<Vec<Option<usize>>> {
    let Some(name) = name else {
        return Ok(vec![None; layers.len()]);
    };
    let columns = Vec::from_iter(
        layers
            .iter()
            .map(|(.., features)| features.column(name).ok()),
    );
    if columns.iter().all(Option::is_none) {
        let (_, layer, features) = layers.first().ok_or(no_layers)?;
        within(layer, features.column(name))?;
    }
    Ok(columns)
}
