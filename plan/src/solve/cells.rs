//! A study's answers on ground that is made of cells. It asks the engine in an order that keeps few
//! large grids in memory at once.

use headstart_core::rounding::rounded_down;
use headstart_core::terrain::Scenario;
use headstart_geo::cellwise::{par_count, par_map, par_update};
use headstart_geo::regions::{Joined, Regions, Runs};

use super::grid_error::GridError;
use super::questions::Trials;
use super::routing::{Routed, Routing};
use super::{Answers, Cells, Study, advice, tally, walkers, warnings};
use crate::Result;
use crate::ensemble::{Runs as HazardRuns, SmallEscapes};
use crate::inputs::Exits;
use crate::log::Stage;
use crate::results::{CellStatus, Evacuee};
use crate::snap::Snapper;
use crate::terrain::Terrain;

/// On a larger map the report would have no room for every cell's way out, which costs a search.
const MAX_WAYS_CELLS: usize = 16_000_000;

pub fn answer(
    terrain: &Terrain,
    exits: Exits,
    study: &Study,
    runs: Option<(usize, HazardRuns)>,
    people: &mut [Evacuee],
) -> Result<Answers> {
    let Study {
        map,
        hazard,
        questions,
        assumptions,
        log,
        ..
    } = *study;
    let (observer, arrival) = (log.observer, hazard.arrival());
    let snapper = Snapper::new(map, terrain, hazard, study.snap, assumptions.unknown);
    let walkers = &walkers::snap_all(people, &snapper, terrain.top_speed);
    drop(snapper);
    // Exit cells that touch are one exit.
    let groups = Regions::new(Runs::new(&exits.cells, |exit| exit), Joined::ByCorners);
    let progress = |done| observer.progress(done);
    let threads = crate::terrain::threads();
    let ground = terrain
        .ground(map.cell_size())?
        .with_progress(&progress)
        .with_threads(threads);
    let (top_speed, delay) = (ground.top_speed(), questions.delay);
    let scenario =
        Scenario::new(ground, groups.cells())?.with_refuges(exits.refuges.iter().copied())?;

    // These come first, while the router and its results take no memory.
    let trials = Trials {
        terrain,
        scenario: &scenario,
        walkers,
        top_speed,
        delay,
    };
    let (mut escapes, mut min_speed) = (None, None);
    if let Some(runs) = &runs {
        observer.stage(Stage::Runs);
        escapes = Some(trials.escapes(runs, study, people)?);
    }
    if !questions.speeds.is_empty() {
        observer.stage(Stage::Speeds);
        min_speed = Some(trials.min_speed(&questions.speeds, arrival, people)?);
    }

    observer.stage(Stage::Deadlines);
    let threatened = scenario.with_arrival(arrival)?;
    let routing = Routing {
        map,
        terrain,
        arrival,
        spreading: Some(hazard).filter(|it| it.is_spread()),
        exits: &groups,
        walkers,
        top_speed,
    };
    let (deadlines, routes, flow, ends, tightest) = if people.is_empty() {
        (
            threatened.deadlines()?,
            Vec::new(),
            None,
            Vec::new(),
            Vec::new(),
        )
    } else {
        let mut router = threatened.router()?;
        observer.stage(Stage::Routes);
        let Routed {
            flow,
            ends,
            tightest,
            routes,
        } = routing.answer(&mut router, people, questions.routes)?;
        (router.into_deadlines(), routes, Some(flow), ends, tightest)
    };
    let flow = flow.map(|flow| flow.into_heads(&terrain.walkable));
    let mut status = par_map(&deadlines, |time| tally::cell_status(time, delay) as u8);
    if hazard.has_unknown() {
        par_update(&mut status, |cell, status| {
            if hazard.unknown()[cell] && terrain.given()[cell] && !terrain.closures.contains(cell) {
                *status = CellStatus::Unknown as u8;
            }
        });
    }
    let deadline = par_map(&deadlines, rounded_down);
    drop(deadlines);
    let corners = &terrain.corners;
    if let Some(warning) = corners.warning(&terrain.walkable, arrival, &deadline, map) {
        log.warn(warning);
    }
    let is_small = arrival.values().len() <= MAX_WAYS_CELLS;
    let ways_out = is_small.then(|| threatened.ways_out()).transpose()?;
    let share = |escapes: SmallEscapes| {
        let escapes = escapes.widened(map.grid);
        escapes.share(&terrain.walkable, |share| share as f32)
    };

    let advice = advice::on_cells::answer(
        (terrain, &threatened),
        &routing,
        study,
        runs.as_ref(),
        people,
    )?;
    let error = GridError::new(map, terrain, hazard, walkers, people, &tightest, &ends);
    if par_count(&status, |status| status == CellStatus::NoRoute as u8) > 0
        && let Some(warning) = warnings::corners(map, terrain, &status)
    {
        log.warn(warning);
    }
    let describe = |cell| {
        groups
            .of(cell)
            .map(|at| (at + 1, map.grid.centre(cell), groups.sizes[at].1))
    };
    Ok(Answers {
        exits: tally::exits(&exits.names, &exits.refuges, describe, people, &ends),
        cells: Cells {
            deadline,
            status,
            min_speed,
            flow,
            escape_share: escapes.map(share),
            exit_cells: exits.cells,
            ways_out,
        },
        routes,
        error,
        roads: None,
        queues: None,
        advice,
    })
}
