//! A study on real ground: from an analyst's files to a [`Study`], and from that to results.
//!
//! The layers are brought to one map (`layers`), which gives the ground (`terrain`), the hazard
//! and the exits. People are put on the ground (`walkers`), and the engine does the rest
//! (`routing`, `questions`).

mod choose_map;
mod doubts;
mod exits;
mod hazard;
mod layers;
mod log;
pub mod map;
pub mod options;
mod output;
mod people;
mod placing;
mod questions;
mod routing;
mod snap;
pub mod study;
mod tally;
mod terrain;
pub mod values;
mod walkers;
pub mod words;

use anyhow::{Result, ensure};
use headstart_core::terrain::Scenario;

pub use log::Log;
pub use options::Options;
pub use output::{Folder, describe, write};
pub use study::Study;

use crate::geo::align::par_update;
use crate::geo::regions::{Joined, Regions, Runs};
use exits::Exits;
use hazard::{Hazard, rounded_down};
use layers::Layers;
use questions::Questions;
use routing::{Routed, Routing};
use snap::Snapper;
use study::Person;
use terrain::Terrain;
use values::Unknown;

/// The ground, the hazard and the exits, once every option has had its say.
struct Scene {
    terrain: Terrain,
    hazard: Hazard,
    exits: Exits,
    /// Whether the hazard reaches each person's own place, whatever the horizon.
    reached: Vec<bool>,
}

impl Scene {
    fn read(layers: &Layers, people: &[Person]) -> Result<Self> {
        let mut terrain = Terrain::read(layers)?;
        let opened = terrain.open_doors(layers)?;
        layers.log.stage("Finding the hazard's arrival");
        let (mut hazard, too_near) = Hazard::read(layers, &terrain, &opened)?;
        layers.log.stage("Finding the exits");
        terrain.restrict(layers)?;
        doubts::unknown_ground(layers, &terrain, &hazard);
        if layers.options.hazard.unknown == Unknown::Block {
            terrain.bar_unknown(&hazard.unknown);
        }
        let exits = Exits::find(layers, &mut terrain, &hazard, too_near)?;
        doubts::pockets(layers, &hazard, &exits);
        let cells = people
            .iter()
            .map(|person| layers.map.frame.cell_at(person.place?));
        let reached = cells
            .map(|cell| cell.is_some_and(|cell| hazard.arrival[cell].is_finite()))
            .collect();
        hazard::add_caution(&mut hazard.arrival, &layers.options.hazard);
        Ok(Self {
            terrain,
            hazard,
            exits,
            reached,
        })
    }
}

/// Reads the inputs and answers every question that the options ask.
pub fn study(options: Options, log: &Log) -> Result<Study> {
    ensure!(
        options.people.speeds.len() <= 256,
        "--speeds may list 256 speeds at most"
    );
    log.stage("Reading the ground");
    let layers = Layers::open(&options, log)?;
    let (map, frame) = (layers.map.clone(), layers.map.frame);
    let (columns, mut people) = people::read(&layers)?;
    let Scene {
        terrain,
        hazard,
        exits,
        reached,
    } = Scene::read(&layers, &people)?;
    let walkers = walkers::snap_all(
        &mut people,
        &Snapper::new(&layers, &terrain, &hazard),
        terrain.top_speed,
    );
    let regions = Regions::new(
        Runs::new(frame.rows, frame.cols, |cell| exits.cells[cell]),
        Joined::ByCorners,
    );

    let progress = |done| log.progress(done);
    let ground = terrain.ground(&layers)?.with_progress(&progress);
    let top_speed = ground.top_speed();
    let scenario =
        Scenario::new(ground, exits.all())?.with_refuges(exits.refuges.iter().copied())?;
    let threatened = scenario.clone().with_arrival(&hazard.arrival)?;
    log.stage("Finding the deadlines");
    let (deadlines, routes, flow, ends) = if people.is_empty() {
        (threatened.deadlines()?, Vec::new(), None, Vec::new())
    } else {
        let mut router = threatened.router()?;
        log.stage("Finding the routes");
        let routing = Routing {
            map: &map,
            arrival: &hazard.arrival,
            exits: &regions,
            walkers: &walkers,
            top_speed,
        };
        let Routed { flow, ends, routes } =
            routing.answer(&mut router, &mut people, options.people.routes)?;
        (router.into_deadlines(), routes, Some(flow), ends)
    };
    let flow = flow.map(|flow| {
        map.grid(|cell| {
            if terrain.walkable[cell] {
                flow.at(cell)
            } else {
                f32::NAN
            }
        })
    });
    let deadline = map.grid(|cell| rounded_down(deadlines[cell]));
    let status = map.grid(|cell| {
        tally::cell_status(
            deadlines[cell],
            hazard.unknown[cell] && terrain.is_ground(cell),
            options.people.delay,
        ) as u8
    });
    drop(deadlines);

    let questions = Questions {
        layers: &layers,
        terrain: &terrain,
        scenario: &scenario,
        walkers: &walkers,
        top_speed,
    };
    let escape_share = questions.escape_share(&mut people)?;
    let min_speed = questions.min_speed(&hazard.arrival, &mut people)?;
    let counts = tally::counts(&layers, &people, &reached, &status);
    doubts::sealed_regions(&layers, &status, &counts.cells);
    doubts::longitudes(&layers);
    let Hazard {
        mut arrival,
        unknown,
    } = hazard;
    par_update(&mut arrival, |cell, time| {
        *time = if unknown[cell] && time.is_infinite() {
            f32::NAN
        } else {
            *time
        }
    });
    let used = tally::exits(&layers, &exits, &regions, &people, &ends);
    let is_floor_plan = layers.is_floor_plan;
    drop(layers);
    Ok(Study {
        exits: used,
        delay_curve: tally::delay_curve(&people),
        warnings: log.warnings(),
        exit_cells: exits.cells,
        map,
        is_floor_plan,
        options,
        arrival,
        deadline,
        status,
        min_speed,
        flow,
        escape_share,
        columns,
        people,
        routes,
        counts,
    })
}
