//! The stretches of road whose loss would strand the most.
//!
//! The routes that set the deadlines form a tree. Closing a stretch changes only the deadlines of
//! the branch that hangs from it, so the heads on that branch bound the loss. The stretch with the
//! largest bound is looked at more closely, until the largest is exact:
//!
//! 1. If the last to come by can still go round, nobody on the branch is lost.
//! 2. Otherwise the branch alone is searched again.
//!
//! People of many paces share a few trees, each at the slowest pace of its class. That overstates
//! the loss, so it is a bound too, and whoever seems lost is then tried at their own pace.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use headstart_core::network::{Person, Place, Scenario};
use headstart_core::terrain::escapes;
use headstart_core::ways::{Way, Ways};

use super::micro;
use super::search::{Search, before};
use crate::Result;
use crate::log::Log;
use crate::solve::per_person::who_escapes;

const MOST_TREES: usize = 8;

/// Someone who escapes by road.
pub struct Traveller {
    pub place: Place,
    /// When they are there.
    pub ready: f64,
    pub pace: f64,
    pub heads: f64,
    /// The stretch that they cannot leave if it is closed.
    pub home: Option<usize>,
}

/// Roads of the network that follow one another, with no other joining them.
pub struct Stretch {
    pub roads: Range<usize>,
    /// The roads that run between the same junctions as those, in order. They are lost with them.
    pub copies: Vec<usize>,
    pub ends: [usize; 2],
}

/// What is known of a stretch's loss.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Loss {
    Bounded,
    /// Besides its residents, only these travellers may be lost.
    Suspects(Vec<usize>),
    Exact,
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// Its position in depth-first order from 1, and the size of its branch. 0 if it is in none.
    first: u32,
    size: u32,
    /// The road by which its route leaves, unless it is an exit.
    road: Option<u32>,
}

/// The routes that set the deadlines at one pace, and those who can escape by them.
struct Tree {
    pace: f64,
    deadlines: Vec<f64>,
    nodes: Vec<Node>,
    in_order: Vec<u32>,
    /// When the last of the riders comes by each junction.
    last: Vec<f64>,
    /// The position of each one's first junction, in order, and theirs among the travellers.
    riders: Vec<(u32, usize)>,
    /// The millionths of a head before each rider.
    sums: Vec<u64>,
}

/// The stretches with the largest losses above zero, each with the millionths of a head that are lost.
pub fn rank(
    scenario: &Scenario,
    stretches: &[Stretch],
    travellers: &[Traveller],
    count: usize,
    log: &Log,
) -> Result<Vec<(usize, u64)>> {
    let mut search = Search::new(scenario.places());
    let (mut trees, mut unplaced) = (Vec::new(), Vec::new());
    for class in classes(travellers) {
        let tree = Tree::new(scenario, travellers, &class, &mut unplaced, &mut search);
        trees.push(tree);
    }
    // Those who are too late at their class's pace can lose only the roads of their own route.
    let start = |&at: &usize| {
        let own = &travellers[at];
        let person = Person::new(own.place).with_delay(own.ready);
        person.with_pace(own.pace).with_heads(own.heads)
    };
    let starts = Vec::from_iter(unplaced.iter().map(start));
    let flow = scenario.quickest(&starts, |_, _| Result::<()>::Ok(()))?;
    let passing = |Stretch { roads, copies, .. }: &Stretch| {
        let on_copies: f64 = copies.iter().flat_map(|&road| flow[road]).sum();
        let heads = flow[roads.start][0] + flow[roads.end - 1][1] + on_copies;
        micro(heads) + u64::from(heads > 0.0) * unplaced.len() as u64
    };
    let mut residents = vec![0; stretches.len()];
    for own in travellers {
        own.home.inspect(|&at| residents[at] += micro(own.heads));
    }
    let bounded = |(at, stretch): (usize, &Stretch)| {
        let riders: u64 = trees.iter().map(|tree| tree.heads_behind(stretch)).sum();
        let most = residents[at] + riders + passing(stretch);
        (most, Reverse(at), Loss::Bounded)
    };
    let mut heap = BinaryHeap::from_iter(stretches.iter().enumerate().map(bounded));
    let mut ranked = Vec::new();
    while ranked.len() < count
        && let Some((most @ 1.., Reverse(at), loss)) = heap.pop()
    {
        log.step(ranked.len(), count)?;
        let stretch = &stretches[at];
        let is_visitor = |&one: &usize| travellers[one].home != Some(at);
        let with_residents = |those: &[usize]| {
            let heads = those.iter().map(|&one| micro(travellers[one].heads));
            residents[at] + heads.sum::<u64>()
        };
        match loss {
            Loss::Exact => ranked.push((at, most)),
            Loss::Bounded => {
                let (mut lost, mut is_exact) = (Vec::new(), passing(stretch) == 0);
                for tree in &trees {
                    let own = tree.lost(scenario, stretch, travellers, &mut search);
                    is_exact &= own.iter().all(|&one| travellers[one].pace == tree.pace);
                    lost.extend(own.into_iter().filter(is_visitor));
                }
                let most = with_residents(&lost) + passing(stretch);
                let loss = match is_exact {
                    true => Loss::Exact,
                    false => Loss::Suspects(lost),
                };
                heap.push((most, Reverse(at), loss));
            }
            Loss::Suspects(mut suspects) => {
                suspects.extend(unplaced.iter().copied().filter(is_visitor));
                let lost = really_lost(scenario, stretch, travellers, suspects)?;
                heap.push((with_residents(&lost), Reverse(at), Loss::Exact));
            }
        }
    }
    Ok(ranked)
}

/// The travellers in a few classes of pace, the slowest first in each.
fn classes(travellers: &[Traveller]) -> Vec<Vec<usize>> {
    let mut order = Vec::from_iter(0..travellers.len());
    order.sort_by(|&a, &b| travellers[a].pace.total_cmp(&travellers[b].pace));
    let alike = order.chunk_by(|&a, &b| travellers[a].pace == travellers[b].pace);
    let alike = Vec::from_iter(alike);
    let classes = alike.chunks(alike.len().div_ceil(MOST_TREES).max(1));
    classes.map(<[_]>::concat).collect()
}

/// Those of the suspects who do not escape without the stretch, by searches of the whole network.
fn really_lost(
    scenario: &Scenario,
    stretch: &Stretch,
    travellers: &[Traveller],
    suspects: Vec<usize>,
) -> Result<Vec<usize>> {
    let those = &Vec::from_iter(suspects.iter().map(|&one| &travellers[one]));
    let earliest = those
        .iter()
        .fold(f64::INFINITY, |it, one| it.min(one.ready));
    let paces = Vec::from_iter(those.iter().map(|one| one.pace));
    let mut escaped = who_escapes(&paces, |pace| {
        let mut search = Search::new(scenario.places());
        offer_exits(scenario, &mut search);
        search.deadlines(scenario, pace, |way, deadline| {
            deadline > earliest && stretch.spares(way)
        });
        Ok(move |one: usize| those[one].escapes(scenario, pace, |at| search.get(at)))
    })?;
    escaped.sort_unstable();
    let lost = (0..suspects.len()).filter(|one| escaped.binary_search(one).is_err());
    Ok(lost.map(|one| suspects[one]).collect())
}

fn offer_exits(scenario: &Scenario, search: &mut Search) {
    search.clear();
    for (junction, &time) in scenario.open_until().iter().enumerate() {
        search.offer(junction, time);
    }
}

impl Stretch {
    fn holds(&self, road: usize) -> bool {
        self.roads.contains(&road) || self.copies.binary_search(&road).is_ok()
    }

    fn spares(&self, way: &Way) -> bool {
        !self.holds(way.road)
    }
}

impl Traveller {
    fn escapes(&self, scenario: &Scenario, pace: f64, deadline: impl Fn(usize) -> f64) -> bool {
        let mut ways = scenario.ways_from(self.place, pace);
        ways.any(|way| escapes(before(&way, deadline(way.other)), self.ready))
    }
}

impl Tree {
    /// Adds to `unplaced` those of the class who do not escape at its pace.
    fn new(
        scenario: &Scenario,
        travellers: &[Traveller],
        class: &[usize],
        unplaced: &mut Vec<usize>,
        search: &mut Search,
    ) -> Self {
        let (pace, places) = (travellers[class[0]].pace, scenario.places());
        let ready = class.iter().map(|&one| travellers[one].ready);
        let earliest = ready.fold(f64::INFINITY, f64::min);
        // The first way of each junction's route. A junction is settled after the one it leads to.
        let (mut onward, mut settled) = (vec![None::<Way>; places], Vec::new());
        offer_exits(scenario, search);
        while let Some((other, time)) = search.settle() {
            settled.push(other);
            scenario.entering(other, pace, |way| {
                let deadline = before(&way, time);
                if deadline > earliest && search.offer(way.other, deadline) {
                    onward[way.other] = Some(Way { other, ..way });
                }
            });
        }
        let deadlines = Vec::from_iter((0..places).map(|at| search.get(at)));
        let (mut last, mut joins) = (vec![f64::NEG_INFINITY; places], Vec::new());
        for &one in class {
            let Traveller { place, ready, .. } = travellers[one];
            let mut ways = scenario.ways_from(place, pace);
            match ways.find(|way| escapes(before(way, deadlines[way.other]), ready)) {
                Some(way) => {
                    last[way.other] = last[way.other].max(ready + way.seconds);
                    joins.push((way.other, one));
                }
                None => unplaced.push(one),
            }
        }
        let mut nodes = vec![Node::default(); places];
        for &at in settled.iter().rev() {
            nodes[at].size += 1;
            if let Some(way) = onward[at] {
                nodes[at].road = Some(way.road as u32);
                nodes[way.other].size += nodes[at].size;
                last[way.other] = last[way.other].max(last[at] + way.seconds);
            }
        }
        // The next free position under each junction, and among the roots.
        let (mut free, mut free_root) = (vec![0; places], 1);
        let mut in_order = vec![0; settled.len() + 1];
        for at in settled {
            let next = onward[at].map_or(&mut free_root, |way| &mut free[way.other]);
            let first = std::mem::replace(next, *next + nodes[at].size);
            (nodes[at].first, free[at], in_order[first as usize]) = (first, first + 1, at as u32);
        }
        let mut riders = Vec::from_iter(joins.into_iter().map(|(at, one)| (nodes[at].first, one)));
        riders.sort_unstable();
        let mut sums = vec![0];
        for (at, rider) in riders.iter().enumerate() {
            sums.push(sums[at] + micro(travellers[rider.1].heads));
        }
        Self {
            pace,
            deadlines,
            nodes,
            in_order,
            last,
            riders,
            sums,
        }
    }

    /// The ends of a stretch whose routes lead into it, each with the positions of its branch.
    fn branches(&self, stretch: &Stretch) -> Vec<(usize, Range<u32>)> {
        let branch = |&end: &usize| {
            let Node { first, size, road } = self.nodes[end];
            let enters = stretch.holds(road? as usize);
            enters.then_some((end, first..first + size))
        };
        let mut branches = Vec::from_iter(stretch.ends.iter().filter_map(branch));
        branches.dedup();
        branches
    }

    fn riders_of(&self, branch: &Range<u32>) -> Range<usize> {
        let before = |position| self.riders.partition_point(|rider| rider.0 < position);
        before(branch.start)..before(branch.end)
    }

    fn heads_behind(&self, stretch: &Stretch) -> u64 {
        let branches = self.branches(stretch);
        let riders = branches.iter().map(|(_, branch)| self.riders_of(branch));
        riders
            .map(|it| self.sums[it.end] - self.sums[it.start])
            .sum()
    }

    /// The riders who do not escape at this pace without the stretch. Its residents may be missing.
    fn lost(
        &self,
        scenario: &Scenario,
        stretch: &Stretch,
        travellers: &[Traveller],
        search: &mut Search,
    ) -> Vec<usize> {
        let (branches, exits) = (self.branches(stretch), scenario.open_until());
        let is_cut = |at: usize| {
            branches
                .iter()
                .any(|it| it.1.contains(&self.nodes[at].first))
        };
        let kept = |at: usize| match is_cut(at) {
            true => exits[at],
            false => self.deadlines[at],
        };
        let goes_round = |(end, branch): &(usize, Range<u32>)| {
            self.riders_of(branch).is_empty() || {
                search.clear();
                search.start(*end, self.last[*end]);
                let is_out = |at, time| escapes(kept(at), time);
                search.reaches(scenario, self.pace, |way| stretch.spares(way), is_out)
            }
        };
        if branches.iter().all(goes_round) {
            return Vec::new();
        }
        search.clear();
        for position in branches.iter().flat_map(|it| it.1.clone()) {
            let at = self.in_order[position as usize] as usize;
            let mut deadline = exits[at];
            scenario.leaving(at, self.pace, |way| {
                if stretch.spares(&way) {
                    deadline = deadline.max(before(&way, kept(way.other)));
                }
            });
            search.offer(at, deadline);
        }
        search.deadlines(scenario, self.pace, |way, _| {
            is_cut(way.other) && stretch.spares(way)
        });
        let deadline = |at: usize| search.get(at).max(kept(at));
        let riders = branches.iter().flat_map(|it| self.riders_of(&it.1));
        let riders = riders.map(|at| self.riders[at].1);
        riders
            .filter(|&one| !travellers[one].escapes(scenario, self.pace, deadline))
            .collect()
    }
}
