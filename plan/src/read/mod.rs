//! From options, and the layers that they name, to [`Inputs`].
//!
//! The order matters. Doors are opened for people and hazard alike, but closures stop only people.
//! People are spread over the ground before any is closed.
//! Unreached exits are chosen before the horizon and the margin are applied.

mod advice;
mod areas;
mod cell_size;
mod choose_map;
mod columns;
mod count_raster;
mod doors;
mod elevation;
mod exits;
mod ground;
mod hazard;
mod named_system;
mod open;
mod paint;
mod pairs;
mod passed_closures;
mod people;
mod placing;
mod pockets;
mod rasters;
mod reproject;
mod response;
mod roads;
mod speeds;
mod stated;
mod unused;
mod vectors;

pub use exits::edge;
pub use hazard::{check_given_times, check_times, doubt_run, run_starts_late, slices_in_order};
pub use placing::reprojection;

use headstart_core::Cell;
use headstart_geo::Point;
use headstart_geo::raster::Marks;
use headstart_geo::scatter::Sites;

use crate::hazard::{Hazard, Unknown};
use crate::inputs::Ground;
use crate::log::{Log, Observer, Stage};
use crate::options::HazardOptions;
use crate::results::Assumptions;
use crate::terrain::Terrain;
use crate::{Inputs, Options, Result, Warning};
use open::Opened;
use people::People;
use rasters::Rasters;
use vectors::Vectors;

/// A walk is traced cell by cell, so one from a mistyped coordinate could take hours.
const MAX_SNAP_CELLS: f64 = 1e6;
/// Coordinates that are so far from zero are those of a projection, which may be in feet.
const PROJECTED: f64 = 1e5;

/// The ground as it was given, before the hazard is read and any of it is closed.
enum Given<'a> {
    Roads(Box<roads::Drawn<'a>>),
    /// With the cells that `--open` cleared.
    Cells(Box<Terrain>, Vec<Cell>),
}

pub fn read(options: &Options, observer: &dyn Observer) -> Result<Inputs> {
    let log = &Log::new(observer, Vec::new());
    observer.stage(Stage::Ground);
    for key in &options.dropped {
        log.warn(Warning::ListReplaced(key));
    }
    let response = options.questions.response.as_ref();
    let response = response.map(|it| response::read(it, log)).transpose()?;
    let listed = hazard::listed(&options.hazard, log)?;
    let Opened {
        rasters,
        vectors,
        marks,
        drawn,
    } = open::open(options, &listed, log)?;
    let (map, size) = (rasters.map.clone(), rasters.map.cell_size());
    let is_far = map.grid.bounds().centre().distance(Point::default()) > PROJECTED;
    // Too long a walk errs on the safe side, but too long a way for the hazard does not.
    if map.crs.is_none() && options.ground.crs.is_none() && is_far && listed.spread().is_some() {
        log.warn(Warning::UnstatedUnit);
    }
    let usual_snap = match drawn {
        Some(_) => roads::USUAL_SNAP,
        None => map.usual_snap(options.ground.body.unwrap_or(0.0)),
    };
    let snap = options
        .people
        .snap
        .unwrap_or(usual_snap)
        .min(MAX_SNAP_CELLS * size.x.min(size.y));

    let fastest = options.questions.speeds.iter().copied().fold(0.0, f64::max);
    speeds::doubt("--speeds", fastest, options.ground.by(), None, log);

    vectors.doubt_units(options, &map, log);
    roads::warn_of_idle_capacities(options, &vectors, log);
    exits::warn_of_slivers(&options.exits, &vectors, &map, log);
    let mut given = match drawn {
        Some(drawn) => Given::Roads(Box::new(drawn)),
        None => {
            let mut terrain = ground::read(&options.ground, &rasters, &vectors, log)?;
            let doors = doors::open(&mut terrain, &options.ground, &rasters, &vectors, log)?;
            Given::Cells(Box::new(terrain), doors)
        }
    };
    let sites = || match &given {
        Given::Roads(drawn) => roads::sites(&drawn.drawing.roads),
        Given::Cells(terrain, _) => Sites::Cells(map.grid, &terrain.walkable),
    };
    let people = people::read(options, &vectors, &marks.people, &map, &sites, log)?;
    match &mut given {
        Given::Cells(terrain, _) => {
            ground::doubt_gaps(terrain, (&people, snap), options, &map, log)
        }
        Given::Roads(drawn) => {
            if drawn.drawing.may_lack_fastest {
                people.doubt_own_speeds(options, drawn.drawing.top_speed, log);
            }
            people.doubt_queues(options, drawn.drawing.top_speed, log);
        }
    }
    let People {
        columns,
        mut people,
        areas,
    } = people;

    let asked = advice::read(options, (&people, areas.as_ref()), &vectors, &map, log)?;
    let places: Vec<_> = people.iter().map(|person| person.place).collect();
    let (all, who) = ((options, &listed), (&places[..], snap));
    let (mut hazard, ground) = match given {
        Given::Roads(drawn) => roads::read(all, *drawn, who, &rasters, &vectors, log)?,
        Given::Cells(terrain, doors) => on_cells(
            all,
            (*terrain, &doors),
            &marks,
            who,
            &rasters,
            &vectors,
            log,
        )?,
    };
    if let (Ground::Cells(terrain, _), Some(_)) = (&ground, &areas) {
        let places = people.iter_mut().filter_map(|person| person.place.as_mut());
        places.for_each(|place| terrain.shelters.step_outside(place, &map));
    }
    hazard::doubt_edge(options, &hazard, log);
    hazard.apply(options.hazard.caution);

    Ok(Inputs {
        runs: hazard::several_runs(&listed, rasters),
        assumptions: Assumptions {
            has_hazard: options.hazard.is_given(),
            caution: options.hazard.caution,
            unknown: options.hazard.unknown,
            slices: hazard::slice_span(&listed),
            report: options.report.clone(),
            options: options.record.clone(),
        },
        questions: options.questions.clone(),
        asked,
        warnings: log.warnings(),
        map,
        ground,
        hazard,
        columns,
        people,
        areas,
        snap,
        response,
    })
}

/// The hazard, and ground that is made of cells. `places` are where people are.
fn on_cells(
    (options, listed): (&Options, &HazardOptions),
    (mut terrain, doors): (Terrain, &[Cell]),
    marks: &Marks,
    (places, snap): (&[Option<Point>], f64),
    rasters: &Rasters,
    vectors: &Vectors,
    log: &Log,
) -> Result<(Hazard, Ground)> {
    let map = &rasters.map;
    log.observer.stage(Stage::Hazard);
    let setting = hazard::Setting {
        floor: &terrain.walkable,
        has_lines: terrain.has_lines,
        unexplored: terrain.unexplored.as_ref(),
        doors,
        fire: &marks.fire,
        places,
    };
    let (hazard, unreached) = hazard::read(listed, &options.exits, setting, rasters, vectors, log)?;

    log.observer.stage(Stage::Exits);
    ground::restrict(&mut terrain, options, rasters, vectors, log)?;
    if let Some(layer) = &options.ground.dem {
        elevation::doubt(layer, (&terrain, options.ground.moves), places, map, log);
    }
    let rule = options.hazard.unknown;
    if hazard.has_unknown() {
        let pairs = terrain
            .walkable
            .values()
            .iter()
            .zip(hazard.unknown().values());
        match (
            pairs
                .filter(|&(walkable, unknown)| walkable & unknown)
                .count(),
            rule,
        ) {
            (0, _) => {}
            (cells, Unknown::Walk) => log.warn(Warning::UnknownWalked(cells)),
            (cells, Unknown::Block) => {
                log.warn(Warning::UnknownBlocked(cells));
                terrain.take_away(hazard.unknown());
            }
        }
    }
    let snapper = crate::snap::Snapper::new(map, &terrain, &hazard, snap, rule);
    let sought = exits::seek(&options.exits, &snapper, rasters, vectors, log)?;
    let extent = (
        map.grid,
        vectors.ground_area(&options.ground),
        rasters.outline.as_ref(),
    );
    let spared = (options.hazard.is_indoors()).then(|| hazard.spared(&terrain.walkable));
    let exits = exits::gather(options, sought, unreached, marks, extent, &mut terrain, log)?;
    exits::doubt_cropped_ground(options, (map, extent), &exits, &hazard, log);
    if let Some(spared) = spared {
        doors::doubt_spared(&spared, &terrain.walkable, &exits.cells, map, log);
    }
    pockets::warn(options, map, &hazard, &exits.cells, log);
    Ok((hazard, Ground::Cells(Box::new(terrain), exits)))
}
