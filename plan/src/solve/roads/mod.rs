//! A study's answers on a network of roads.

mod advice;
mod closures;
mod exits;
mod questions;
mod queues;
mod refuges;
mod routing;
mod tally;

use headstart_core::Grid;
use headstart_core::network::{Arrivals, Deadlines, Network, Place, Scenario};
use headstart_core::rounding::rounded_down;
use headstart_core::terrain::escapes;
use headstart_geo::GridSpec;
use rayon::prelude::*;

use super::{Answers, Study};
use crate::Result;
use crate::ensemble::Runs;
use crate::inputs::RoadGround;
use crate::log::Stage;
use crate::results::{Evacuee, RoadResults, Status};
use crate::roads::pieces::Pieces;
use crate::roads::profile::By;
use crate::roads::snap::{Snapper, Walk};
use exits::Groups;

/// The report draws no larger network as lines, and so could not show its ways out.
const MAX_WAYS_SECTIONS: usize = 100_000;
/// People are snapped in bands of so many rows of cells.
const BAND: usize = 16;

/// Someone who is on a road, or can walk to one.
struct Walker {
    /// A position among all people.
    person: usize,
    walk: Walk,
    delay: f64,
    /// How many times as fast as the roads' own speeds they are.
    pace: f64,
}

/// The ground as the engine takes it, which is the same for every run and speed.
struct Engine<'a> {
    ground: &'a RoadGround,
    grid: GridSpec,
    network: Network,
    pieces: &'a Pieces,
}

/// One run of the hazard, on the map and on the roads.
struct Run<'a> {
    engine: &'a Engine<'a>,
    arrival: &'a Grid<f32>,
    arrivals: Arrivals,
}

pub fn answer(
    mut ground: RoadGround,
    study: &Study,
    runs: Option<(usize, Runs)>,
    people: &mut [Evacuee],
) -> Result<Answers> {
    let Study {
        map,
        hazard,
        questions,
        log,
        ..
    } = *study;
    queues::limited::add_junctions(&mut ground, study, people);
    let walkers = &snap_all(people, &ground, study);
    let speeding = walkers.iter().filter(|it| it.pace > 1.0 + 1e-9).count();
    if ground.by == By::Car && speeding > 0 {
        log.warn(crate::Warning::Speeding(speeding));
    }
    ground.roads.drop_index();
    let (network, pieces) = rayon::join(
        || ground.roads.network(),
        || Pieces::new(&ground.roads, map.grid),
    );
    let engine = Engine {
        ground: &ground,
        grid: map.grid,
        network: network?,
        pieces: &pieces,
    };
    let (mut escape_share, mut min_speed) = (None, None);
    if let Some(runs) = &runs {
        log.observer.stage(Stage::Runs);
        escape_share = Some(questions::escape_share(
            &engine, runs, study, walkers, people,
        )?);
    }
    let run = engine.run(hazard.arrival())?;
    let scenario = run.scenario()?;
    if !questions.speeds.is_empty() {
        log.observer.stage(Stage::Speeds);
        min_speed = Some(questions::min_speed(
            &run, &scenario, study, walkers, people,
        )?);
    }

    log.observer.stage(Stage::Routes);
    let groups = Groups::new(&ground, map.grid);
    let (deadline, routed) = rayon::join(
        || {
            scenario
                .deadlines(1.0)
                .map(|deadlines| run.along(&deadlines, rounded_down))
        },
        || routing::answer(&run, &scenario, &groups, study, walkers, people),
    );
    let (deadline, routed) = (deadline?, routed?);
    let traffic = queues::Evacuation::new(&run, &scenario, study, walkers, people);
    let (queued, capacity) = match questions.queues.mode {
        Some(mode) => {
            log.observer.stage(Stage::Queues);
            let late = people
                .iter()
                .filter(|it| it.outcome.status == Status::TooLate);
            let late = late.map(|it| it.heads).sum::<f64>();
            if runs.is_some() && late > 0.0 {
                log.warn(crate::Warning::QueuesOfRuns(late));
            }
            let queued = traffic.play(mode, 0.0)?.describe(&groups)?;
            (
                Some(queued),
                Some(traffic.capacities.iter().map(|it| it.flow).collect()),
            )
        }
        None => {
            traffic
                .overload(&routed.flow, &deadline)
                .into_iter()
                .for_each(|it| log.warn(it));
            (None, None)
        }
    };
    let queues = queued.map(|(results, rows)| {
        for (person, row) in people.iter_mut().zip(rows) {
            person.outcome.queued = row;
        }
        results
    });
    let solved = (&run, &scenario, &deadline[..]);
    let advice = advice::answer(solved, &groups, study, runs.as_ref(), walkers, people)?;
    let is_drawn = ground.roads.sections.len() <= MAX_WAYS_SECTIONS;
    let ways_out = is_drawn.then(|| scenario.ways_out()).transpose()?;
    drop(scenario);
    drop(run);
    drop(engine);

    let exits = groups.listed(&ground, people, &routed.ends);
    let exit_vertices = Vec::from_iter(
        ground
            .exits
            .vertices
            .iter()
            .map(|&it| ground.roads.vertices[it]),
    );
    let mut results = RoadResults {
        arrival: pieces
            .all
            .par_iter()
            .map(|piece| piece.arrival(hazard.arrival()))
            .collect(),
        flow: (!people.is_empty()).then_some(routed.flow),
        by: ground.by,
        roads: ground.roads,
        faults: ground.faults,
        fragments: Vec::new(),
        counts: Default::default(),
        capacity,
        ways_out,
        pieces,
        deadline,
        min_speed,
        escape_share,
    };
    tally::find_fragments(&mut results, &ground.stops, walkers, people);
    results.counts = tally::counts(&results, ground.left_out, questions.delay);
    let cells = tally::on_cells(&results, map, questions.delay, &exit_vertices);
    Ok(Answers {
        cells,
        exits,
        routes: routed.routes,
        error: routed.error,
        roads: Some(results),
        queues,
        advice,
    })
}

fn snapper<'a>(ground: &'a RoadGround, study: &Study<'a>) -> Snapper<'a> {
    Snapper {
        roads: &ground.roads,
        closures: &ground.closures,
        grid: study.map.grid,
        hazard: study.hazard,
        unknown: study.assumptions.unknown,
        reach: study.snap,
    }
}

/// Those who do not become walkers are given their status here.
fn snap_all(people: &mut [Evacuee], ground: &RoadGround, study: &Study) -> Vec<Walker> {
    let snapper = snapper(ground, study);
    if !people.is_empty() {
        ground.roads.index();
    }
    // Neighbours search the same part of the index, which then stays in the cache.
    let mut in_turn = Vec::from_iter(people.iter_mut().enumerate());
    in_turn.par_sort_by_cached_key(|(_, person)| {
        let cell = snapper.grid.cell_at(person.place?)?;
        Some((cell.row / BAND, cell.col))
    });
    let snap = |(index, person): (usize, &mut Evacuee)| {
        let snapped = snapper.snap(person.place?);
        (person.outcome.status, person.outcome.snap) = match snapped {
            Ok(walk) => (Status::NoRoute, Some(walk.metres)),
            Err(outcome) => outcome,
        };
        Some(Walker {
            person: index,
            walk: snapped.ok()?,
            delay: person.delay,
            pace: person.speed.map_or(1.0, |speed| speed / ground.top_speed),
        })
    };
    let mut walkers: Vec<_> = in_turn.into_par_iter().filter_map(snap).collect();
    walkers.par_sort_unstable_by_key(|walker| walker.person);
    walkers
}

impl Engine<'_> {
    fn run<'a>(&'a self, arrival: &'a Grid<f32>) -> Result<Run<'a>> {
        let arrivals = self.pieces.arrivals(arrival)?;
        Ok(Run {
            engine: self,
            arrival,
            arrivals,
        })
    }

    /// A driver's own speed is that of their car, and not of their walk to it.
    fn walking_seconds(&self, walk: &Walk, pace: f64) -> f64 {
        walk.metres
            / self.ground.walking
            / if self.ground.by == By::Foot {
                pace
            } else {
                1.0
            }
    }
}

impl Run<'_> {
    fn scenario(&self) -> Result<Scenario<'_>> {
        let exits = exits::timed(self.engine.ground, &self.arrivals);
        Ok(Scenario::new(&self.engine.network, &self.arrivals, exits)?)
    }

    /// The deadline of a place inside a section that is all exit, where no route is needed.
    fn inside_exit(&self, Place { road, share }: Place) -> Option<f64> {
        let marks = self.engine.ground.roads.sections[road].marks;
        (marks.is_way_out() && 0.0 < share && share < 1.0).then(|| {
            let pieces = self.arrivals.of(road);
            exits::open_until(
                marks,
                pieces[pieces.partition_point(|piece| piece.end < share)].arrival,
            )
        })
    }

    /// A walker's deadline, given that of the place where their walk ends.
    fn deadline(&self, walk: &Walk, on_road: f64, pace: f64) -> f64 {
        let seconds = self.engine.walking_seconds(walk, pace);
        walk.leave_by(self.engine.grid, self.arrival, seconds)
            .0
            .min(on_road - seconds)
    }

    /// Whether someone gets out at some pace, given the deadlines at that pace.
    fn escapes(&self, walker: &Walker, deadlines: &Deadlines, pace: f64) -> bool {
        let place = walker.walk.to;
        let on_road = self
            .inside_exit(place)
            .unwrap_or_else(|| deadlines.at(place));
        escapes(self.deadline(&walker.walk, on_road, pace), walker.delay)
    }

    /// What `store` makes of the earliest deadline in each piece, which is NaN if it cannot be used.
    fn along<T: Send>(&self, deadlines: &Deadlines, store: impl Fn(f64) -> T + Sync) -> Vec<T> {
        let sections = self.engine.ground.roads.sections.par_iter().enumerate();
        let times = sections.flat_map_iter(|(road, section)| {
            let pieces = self.arrivals.of(road).iter().zip(deadlines.along(road));
            pieces.map(|(piece, deadline)| match section.marks {
                marks if !marks.is_usable() => f64::NAN,
                marks if marks.is_exit => exits::open_until(marks, piece.arrival),
                _ => deadline,
            })
        });
        times.map(&store).collect()
    }
}
