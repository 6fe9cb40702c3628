//! Where a network may be broken.

use std::collections::BTreeSet;

use headstart_geo::segment::Nearest;
use headstart_geo::{Bounds, Point};
use rayon::prelude::*;
use serde::Serialize;

use super::{Roads, SAME_PLACE};

/// A dead end that is no more metres than this from another line may be meant to meet it.
const NEAR_MISS: f64 = 10.0;
/// But not if the two meet within so many metres of it anyway.
pub(super) const DETOUR: f64 = 30.0;
/// Lines that are within so many metres are one road, whose coordinates were rounded.
pub(super) const OVERLAID: f64 = 0.2;
/// Two roads whose middles are within so many metres have no room for two streams.
const DOUBLED: f64 = 0.5;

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
    /// Of the sections within so many metres of a vertex: those that the others do not lead to from
    /// it, the nearest first; and the lines of the rest.
    pub(super) fn apart(&self, vertex: usize, metres: f64) -> (Vec<Nearest>, BTreeSet<usize>) {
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

    /// Takes the gaps to be real at those of these vertices, and of the ends of streets with `noexit`,
    /// where only one section ends.
    pub fn mark_dead_ends(&mut self, vertices: impl Iterator<Item = usize>) {
        let tagged = self
            .lines
            .iter()
            .filter(|it| self.streets[it.street].is_dead_end);
        let (all, degrees) = (
            vertices.chain(tagged.flat_map(|it| it.ends)),
            self.degrees(),
        );
        self.dead_ends = all.filter(|&it| degrees[it] == 1).collect();
    }

    /// Whether the gap from a vertex to a line starts at a dead end that is meant, or ends near one.
    pub(super) fn is_real_gap(&self, from: usize, to: Nearest) -> bool {
        let (ends, at) = (
            self.lines[self.sections[to.segment].line].ends,
            self.point(self.place(to)),
        );
        let is_near = |&end: &usize| self.vertices[end].distance(at) * self.unit <= NEAR_MISS;
        let mut ends = ends.into_iter().filter(is_near).chain([from]);
        ends.any(|it| self.dead_ends.contains(&it))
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
        let is_missed = |it: &&Nearest| is_other(it.segment) && !self.is_real_gap(end, **it);
        let metres = apart.iter().find(is_missed)?.distance * self.unit;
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

    /// The middles of open sections that lie along another, which can be travelled the same way.
    /// Sections before `first` are OpenStreetMap's, whose forks may be very sharp, so they must coincide.
    pub fn doubled(&self, first: usize) -> Vec<Point> {
        let of_section = |section: usize| {
            let (own, ways) = (self.segment(section), self.street(section).directions);
            let is_twin = |it: &Nearest| {
                let (its, open) = (self.segment(it.segment), self.street(it.segment).directions);
                let cosine = own.cosine(its);
                it.segment != section
                    && (section.max(it.segment) >= first || it.distance * self.unit < SAME_PLACE)
                    && 0.0 < it.share
                    && it.share < 1.0
                    && cosine.abs() > 0.99
                    && [section, it.segment]
                        .iter()
                        .all(|&it| self.sections[it].speed > 0.0)
                    && (0..2).any(|way| ways[way] && open[way ^ usize::from(cosine < 0.0)])
            };
            let near = self.index().within(own.at(0.5), DOUBLED / self.unit);
            near.iter().any(is_twin).then(|| own.at(0.5))
        };
        self.index();
        let all = (0..self.sections.len()).into_par_iter();
        let mut middles: Vec<_> = all.filter_map(of_section).collect();
        middles.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        middles.dedup();
        middles
    }

    /// Where a section from `first` on passes a barrier's vertex without meeting it, on the same level.
    pub fn bypassed(&self, first: usize, barriers: impl Iterator<Item = usize>) -> Vec<Point> {
        let is_passed = |&vertex: &usize| {
            let near = self
                .index()
                .within(self.vertices[vertex], OVERLAID / self.unit);
            let near = near.into_iter().map(|it| it.segment);
            let (own, others): (Vec<_>, Vec<_>) =
                near.partition(|&it| self.sections[it].ends.contains(&vertex));
            let is_level = |other| {
                own.iter()
                    .any(|&it| self.street(it).level == self.street(other).level)
            };
            others
                .into_iter()
                .any(|it| it >= first && self.sections[it].speed > 0.0 && is_level(it))
        };
        let mut passed =
            Vec::from_iter(barriers.filter(|it| first < self.sections.len() && is_passed(it)));
        passed.sort_unstable();
        passed.into_iter().map(|it| self.vertices[it]).collect()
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
