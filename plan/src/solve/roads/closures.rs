//! The stretches that may be lost, and those who would miss them.

use headstart_core::network::Scenario;

use super::{Run, Walker};
use crate::Result;
use crate::advice::CriticalRoad;
use crate::log::Log;
use crate::results::{Evacuee, tidy};
use crate::roads::Roads;
use crate::solve::advice::closures::{Stretch, Traveller, rank};
use crate::solve::advice::{MICRO, is_stranded};

pub fn critical(
    count: usize,
    (run, scenario): (&Run, &Scenario),
    walkers: &[Walker],
    people: &[Evacuee],
    log: &Log,
) -> Result<Vec<CriticalRoad>> {
    let roads = &run.engine.ground.roads;
    let origin = |section: usize| roads.lines[roads.sections[section].line].origin;
    let mut stretches = Vec::new();
    // The stretch of each section, and the only one at each vertex, where there is one.
    let mut of_section = vec![None; roads.sections.len()];
    let mut at_vertex = vec![None::<Option<usize>>; roads.vertices.len()];
    let originals = roads.originals();
    for sections in roads.stretches_of(|at| originals[at] == at) {
        let own = &roads.sections[sections.clone()];
        if !own[0].marks.is_usable() {
            continue;
        }
        // Whoever is on a road that is an exit is out already.
        let can_fail = origin(sections.start).is_some() && !own[0].marks.is_exit;
        let stretch = can_fail.then_some(stretches.len());
        of_section[sections.clone()].fill(stretch);
        for end in own.iter().flat_map(|section| section.ends) {
            let is_only = at_vertex[end].is_none_or(|other| other == stretch);
            at_vertex[end] = Some(stretch.filter(|_| is_only));
        }
        stretches.extend(can_fail.then(|| Stretch {
            ends: [own[0].ends[0], own[own.len() - 1].ends[1]],
            roads: sections,
            copies: Vec::new(),
        }));
    }
    for (at, &first) in originals.iter().enumerate().filter(|it| it.0 != *it.1) {
        of_section[at] = of_section[first];
        of_section[at].inspect(|&stretch| stretches[stretch].copies.push(at));
    }
    let travels =
        |it: &&Walker| !is_stranded(&people[it.person]) && run.inside_exit(it.walk.to).is_none();
    let travellers = Vec::from_iter(walkers.iter().filter(travels).map(|walker| {
        let place = walker.walk.to;
        Traveller {
            place,
            ready: walker.delay + run.engine.walking_seconds(&walker.walk, walker.pace),
            pace: walker.pace,
            heads: people[walker.person].heads,
            home: match place.share {
                0.0 | 1.0 => {
                    at_vertex[roads.sections[place.road].ends[place.share as usize]].flatten()
                }
                _ => of_section[place.road],
            },
        }
    }));
    let mut residents = vec![0.0; stretches.len()];
    for own in &travellers {
        own.home.inspect(|&at| residents[at] += own.heads);
    }
    let describe = |((at, lost), rank): ((usize, u64), usize)| {
        let sections = stretches[at].roads.clone();
        let (file, line) = origin(sections.start).unwrap_or_default();
        let metres: f64 = sections.clone().map(|at| roads.metres(at)).sum();
        CriticalRoad {
            rank,
            name: Some(roads.street(sections.start).name.clone()).filter(|it| !it.is_empty()),
            line,
            file: file + 1,
            place: point_after(roads, sections.start, metres / 2.0),
            length_m: (metres * 10.0).round() / 10.0,
            lost: tidy(lost as f64 / MICRO),
            on_it: tidy(residents[at]),
            path: roads.path(sections).collect(),
        }
    };
    let ranked = rank(scenario, &stretches, &travellers, count, log)?;
    Ok(ranked.into_iter().zip(1..).map(describe).collect())
}

/// The point so many metres along a line from the start of one of its sections.
fn point_after(roads: &Roads, mut section: usize, mut metres: f64) -> headstart_geo::Point {
    while metres > roads.metres(section) {
        metres -= roads.metres(section);
        section += 1;
    }
    let share = metres / roads.metres(section).max(f64::MIN_POSITIVE);
    roads.segment(section).at(share)
}
