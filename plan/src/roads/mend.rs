//! Changes to the lines as they were given: the links of `--join`, and copies that disagree.

use std::collections::BTreeSet;

use headstart_core::network::Place;
use headstart_geo::Point;
use headstart_geo::segment::Nearest;
use rayon::prelude::*;

use super::profile::Street;
use super::{Roads, SAME_PLACE, Section};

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
        let may_meet = move |it: &Nearest| {
            let other = self.street(it.segment);
            match own.level == other.level {
                true => own.is_fenced || !other.is_fenced,
                false => own.is_fenced && !other.is_fenced,
            }
        };
        let (apart, mut met) = self.apart(vertex, metres);
        let apart = apart.into_iter().filter(move |it| {
            may_meet(it)
                && met.insert(self.sections[it.segment].line)
                && !self.is_real_gap(vertex, *it)
                && !self.is_bridged(self.vertices[vertex], *it, may_meet)
        });
        apart.map(|it| self.place(it))
    }

    /// Whether the gap from a point to a line holds another line that passes a test. That one gets
    /// the links, since it may be closed or slow.
    fn is_bridged(&self, from: Point, target: Nearest, test: impl Fn(&Nearest) -> bool) -> bool {
        let (to, same) = (self.point(self.place(target)), SAME_PLACE / self.unit);
        let line = |it: &Nearest| self.sections[it.segment].line;
        let ends = |it: &Nearest| self.lines[line(it)].ends.map(|end| self.vertices[end]);
        let [near_from, near_to] =
            [from, to].map(|at| self.index().within(at, (target.distance - same).max(0.0)));
        let is_inside = |at: Point| at.distance(from).max(at.distance(to)) < target.distance + same;
        // A longer line is linked to the target only by the target's own end.
        let is_at_end = ends(&target).iter().any(|end| end.distance(to) <= same);
        let is_between = |other: &Nearest| {
            ends(other).into_iter().all(is_inside)
                || is_at_end && near_to.iter().any(|it| line(it) == line(other))
        };
        near_from
            .iter()
            .any(|it| line(it) != line(&target) && test(it) && is_between(it))
    }

    /// Gives sections that have the same ends, and a direction in common, the least of their speeds.
    /// Those before `first` are OpenStreetMap's, where ways that share nodes are different roads.
    pub fn slow_copies(&mut self, first: usize) {
        if first == self.sections.len() {
            return;
        }
        let key = |(at, section): (usize, &Section)| (section.sorted_ends(), at);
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
