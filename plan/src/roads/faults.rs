//! Where a network may be broken, and mending it with `--join`.

use std::collections::BTreeSet;

use headstart_core::network::Place;
use headstart_geo::segment::Nearest;
use headstart_geo::{Bounds, Point};
use rayon::prelude::*;
use serde::Serialize;

use super::profile::Street;
use super::{Roads, SAME_PLACE, Section};

/// A dead end that is no more metres than this from another line may be meant to meet it.
const NEAR_MISS: f64 = 10.0;
/// But not if the two meet within so many metres of it anyway.
const DETOUR: f64 = 30.0;

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "fault", rename_all = "snake_case")]
pub enum FaultKind {
    NearMiss {
        /// The least `--join` that mends it.
        gap_m: f64,
    },
    Crossing,
    /// Roads from which no exit can be reached at any time.
    Fragment {
        fragment: usize,
        length_m: f64,
        /// The heads that were snapped to it, and their rows of `people.csv`.
        people: f64,
        rows: Vec<usize>,
    },
    /// One that cannot be passed, with a fragment behind it.
    Barrier {
        fragment: usize,
    },
}

#[derive(Clone, Debug)]
pub struct Fault {
    pub kind: FaultKind,
    pub at: Point,
    /// One of the lines that have it.
    pub line: usize,
}

impl Roads {
    /// Links each line's ends to every other line within so many metres. An end that is at a point of
    /// a line which was `left_out`, such as steps for a car, has no gap to mend.
    pub fn join(&mut self, metres: f64, left_out: &[Point]) {
        self.index();
        // Where a bridge or a motorway goes on, any line that is near is over it or under it.
        let (degrees, mut goes_on) = (self.degrees(), vec![false; self.vertices.len()]);
        for section in (0..self.sections.len()).filter(|&it| self.street(it).is_fenced) {
            for end in self.sections[section].ends {
                goes_on[end] = degrees[end] > 1;
            }
        }
        let reach = SAME_PLACE / self.unit;
        for &point in left_out {
            let near = self.index().within(point, reach).into_iter();
            for end in near.flat_map(|it| self.sections[it.segment].ends) {
                goes_on[end] |= self.vertices[end].distance(point) <= reach;
            }
        }
        let gaps = self.lines.par_iter().flat_map_iter(|line| {
            let (roads, own) = (&*self, &self.streets[line.street]);
            let of_end = move |end| roads.gaps(end, own, metres).map(move |it| (end, it));
            let ends = line.ends.into_iter().filter(|&end| !goes_on[end]);
            ends.flat_map(of_end)
        });
        let (ends, places): (Vec<_>, Vec<_>) = gaps.unzip();
        let mut slowest = vec![f64::INFINITY; self.vertices.len()];
        for section in &self.sections {
            section
                .ends
                .iter()
                .for_each(|&end| slowest[end] = slowest[end].min(section.speed));
        }
        let (street, mut linked) = (self.add_street(Street::link(Street::JOIN)), BTreeSet::new());
        for (end, cut) in ends.into_iter().zip(self.cut(&places)) {
            if linked.insert((end.min(cut.vertex), end.max(cut.vertex))) {
                self.add_line(None, street, slowest[end], &[end, cut.vertex]);
            }
        }
    }

    /// The nearest point of each line that a vertex may be joined to. A link to one that it meets
    /// anyway would only go round a gate or a one-way street.
    fn gaps(&self, vertex: usize, own: &Street, metres: f64) -> impl Iterator<Item = Place> {
        let (apart, mut met) = self.apart(vertex, metres);
        let apart = apart.into_iter().filter(move |it| {
            let other = self.street(it.segment);
            let may_meet = match own.level == other.level {
                true => own.is_fenced || !other.is_fenced,
                false => own.is_fenced && !other.is_fenced,
            };
            may_meet && met.insert(self.sections[it.segment].line)
        });
        apart.map(|it| self.place(it))
    }

    /// Of the sections within so many metres of a vertex: those that the others do not lead to from
    /// it, the nearest first; and the lines of the rest.
    fn apart(&self, vertex: usize, metres: f64) -> (Vec<Nearest>, BTreeSet<usize>) {
        let mut apart = self
            .index()
            .within(self.vertices[vertex], metres / self.unit);
        let (mut reached, mut met) = (vec![vertex], BTreeSet::new());
        while let Some(vertex) = reached.pop() {
            for joined in
                apart.extract_if(.., |it| self.sections[it.segment].ends.contains(&vertex))
            {
                reached.extend(self.sections[joined.segment].ends);
                met.insert(self.sections[joined.segment].line);
            }
        }
        (apart, met)
    }

    /// The near misses and the crossings with no junction, within an area.
    pub fn faults(&self, area: Bounds) -> Vec<Fault> {
        let (degrees, _) = (self.degrees(), self.index());
        let of_section = |section: usize| {
            let dead_ends = self.sections[section]
                .ends
                .into_iter()
                .filter(|&end| degrees[end] == 1);
            let misses = dead_ends.filter_map(move |end| self.near_miss(section, end));
            let line = self.sections[section].line;
            misses
                .chain(self.crossings(section))
                .map(move |(kind, at)| Fault { kind, at, line })
        };
        let all = (0..self.sections.len())
            .into_par_iter()
            .flat_map_iter(of_section);
        let mut faults: Vec<Fault> = all.filter(|fault| area.contains(fault.at)).collect();
        // A crossing at a vertex is found from the sections on both sides of it.
        let mut seen = BTreeSet::new();
        faults.retain(|fault| {
            seen.insert([fault.at.x, fault.at.y].map(|it| (it / SAME_PLACE).round() as i64))
        });
        faults
    }

    fn near_miss(&self, section: usize, end: usize) -> Option<(FaultKind, Point)> {
        let (at, (apart, _)) = (self.vertices[end], self.apart(end, DETOUR));
        let is_other = |other: usize| {
            self.sections[other].line != self.sections[section].line
                && self.is_level_with(section, other)
        };
        let metres = apart.iter().find(|it| is_other(it.segment))?.distance * self.unit;
        let gap_m = ((metres * 100.0).floor() + 1.0) / 100.0;
        (metres <= NEAR_MISS).then_some((FaultKind::NearMiss { gap_m }, at))
    }

    /// Those with later sections. A line that only ends on another is a near miss instead.
    fn crossings(&self, section: usize) -> impl Iterator<Item = (FaultKind, Point)> {
        let (own, ends) = (self.segment(section), self.sections[section].ends);
        let later = self
            .index()
            .meeting(own.bounds())
            .into_iter()
            .filter(move |&other| {
                other > section
                    && !self.sections[other]
                        .ends
                        .iter()
                        .any(|end| ends.contains(end))
            });
        later.filter_map(move |other| {
            let at = own.at(own.crossing(self.segment(other))?);
            let lines = [section, other].map(|it| self.lines[self.sections[it].line]);
            let is_here = |&end: &usize| self.vertices[end].distance(at) * self.unit <= SAME_PLACE;
            let passes = lines
                .iter()
                .all(|line| line.origin.is_some() && !line.ends.iter().any(is_here));
            (passes && self.is_level_with(section, other)).then_some((FaultKind::Crossing, at))
        })
    }

    /// Gives sections that have the same ends, and a direction in common, the least of their speeds.
    /// Those before `first` are OpenStreetMap's, where ways that share nodes are different roads.
    pub fn slow_copies(&mut self, first: usize) {
        if first == self.sections.len() {
            return;
        }
        let key = |(at, section): (usize, &Section)| {
            let [from, to] = section.ends;
            ([from.min(to), from.max(to)], at)
        };
        let mut order = Vec::from_iter(self.sections.iter().enumerate().map(key));
        order.par_sort_unstable();
        let copies = order.chunk_by(|a, b| a.0 == b.0);
        for copies in copies.filter(|it| it.len() > 1 && it[it.len() - 1].1 >= first) {
            // The ways that each is travelled: 0 from its lower vertex, and 1 towards it.
            let ways = |&(ends, at): &([usize; 2], usize)| {
                let (directions, is_turned) =
                    (self.street(at).directions, self.sections[at].ends != ends);
                (0..2).filter(move |way| directions[way ^ usize::from(is_turned)])
            };
            let mut slowest = [f64::INFINITY; 2];
            for copy in copies {
                ways(copy)
                    .for_each(|way| slowest[way] = slowest[way].min(self.sections[copy.1].speed));
            }
            let least = |copy| ways(copy).map(|way| slowest[way]).reduce(f64::min);
            for (speed, &(_, at)) in Vec::from_iter(copies.iter().map(least))
                .into_iter()
                .zip(copies)
            {
                let section = &mut self.sections[at];
                section.speed = speed.unwrap_or(section.speed);
                section.marks.is_closed = section.speed <= 0.0;
            }
        }
    }

    /// The vertices through which roads go on at two levels, as if an overpass had been noded.
    pub fn stacked(&self) -> Vec<usize> {
        let degrees = self.degrees();
        let ends = (0..self.sections.len()).flat_map(|section| {
            let level = self.street(section).level;
            self.sections[section].ends.map(|end| (end, level))
        });
        let mut ends = Vec::from_iter(ends.filter(|&(end, _)| degrees[end] >= 4));
        ends.sort_unstable();
        let through = ends.chunk_by(|a, b| a == b).filter(|it| it.len() > 1);
        let through = Vec::from_iter(through.map(|it| it[0].0));
        let stacks = through.chunk_by(|a, b| a == b).filter(|it| it.len() > 1);
        stacks.map(|it| it[0]).collect()
    }

    fn is_level_with(&self, one: usize, other: usize) -> bool {
        self.street(one).level == self.street(other).level
    }
}

impl Street {
    /// The class of the links that `--join` adds.
    pub const JOIN: &str = "join";

    /// That of a line which is in no file.
    pub fn link(class: &str) -> Self {
        Self {
            class: class.to_owned(),
            directions: [true; 2],
            ..Self::default()
        }
    }
}
