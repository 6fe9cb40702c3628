//! The ground as a network of roads.
//!
//! The order matters. Exits join the roads as they were given, and only then are closures and
//! unknown ground marked.

mod capacities;
mod closures;
mod corners;
mod exits;
mod lines;
mod open;
mod tags;

use headstart_core::Grid;
use headstart_geo::cellwise::par_zip;
use headstart_geo::outline::Outline;
use headstart_geo::scatter::Sites;
use headstart_geo::segment::Segment;
use headstart_geo::{GridSpec, Placement, Point};
use rayon::prelude::*;

pub use capacities::warn_of_idle_capacities;
pub use open::{Drawn, Extracts, layers, open};
pub use tags::is_tag;

use super::hazard::{self, Setting};
use super::pockets;
use super::rasters::Rasters;
use super::vectors::Vectors;
use crate::hazard::{Hazard, Unknown};
use crate::inputs::{Ground, RoadGround};
use crate::log::{Log, Stage};
use crate::map::Map;
use crate::options::{HazardOptions, RoadOptions};
use crate::roads::pieces::{Piece, along, spans};
use crate::roads::profile::By;
use crate::roads::{Roads, Span};
use crate::{Error, Options, Result, Warning};

/// How many metres from a road a person or an exit may be by default.
pub const USUAL_SNAP: f64 = 50.0;
/// A shape touches the roads that are within so many metres, which allows for rounded degrees.
const TOUCHING: f64 = 0.1;

/// The people of an area are put at places this many metres apart.
const HOME_SPACING: f64 = 5.0;
/// A road within so many metres of an area is in it, since blocks are drawn along their streets.
const BLOCK_MARGIN: f64 = 5.0;

/// Where the people of an area may be put. Nobody lives on a motorway, a bridge or in a tunnel.
pub fn sites(roads: &Roads) -> Sites<'static> {
    let sections = roads.originals().into_iter().enumerate();
    let streets = sections.filter(|&(it, first)| it == first && !roads.street(it).is_fenced);
    let segments = Vec::from_iter(streets.map(|it| roads.segment(it.0)));
    Sites::along(
        &segments,
        HOME_SPACING / roads.unit,
        BLOCK_MARGIN / roads.unit,
    )
}

/// The hazard, and the roads. `places` are where people are, and `snap` is in metres.
pub fn read(
    (options, listed): (&Options, &HazardOptions),
    Drawn { drawing, edge }: Drawn,
    (places, snap): (&[Option<Point>], f64),
    rasters: &Rasters,
    vectors: &Vectors,
    log: &Log,
) -> Result<(Hazard, Ground)> {
    log.observer.stage(Stage::Hazard);
    let floor = &cells_of(&drawing.roads, &rasters.map);
    let setting = Setting {
        floor,
        has_lines: true,
        unexplored: None,
        doors: &[],
        fire: &[],
        places,
    };
    let (hazard, unreached) = hazard::read(listed, &options.exits, setting, rasters, vectors, log)?;
    let mut exit_cells = floor.clone();
    unreached
        .iter()
        .for_each(|cells| par_zip(&mut exit_cells, cells, |road, exit| road & exit));
    pockets::warn(options, &rasters.map, &hazard, &exit_cells, log);

    log.observer.stage(Stage::Exits);
    let RoadOptions {
        files,
        profile,
        join,
        ..
    } = drawing.options;
    let (mut roads, grid) = (drawing.roads, rasters.map.grid);
    let top_speed = drawing.top_speed;
    // Someone's own speed is that on the fastest road, and no walk may be faster.
    let walking = if profile.by == By::Foot {
        profile.walking.min(top_speed)
    } else {
        profile.walking
    };
    roads.mark_dead_ends(drawing.dead_ends.into_iter());
    if *join > 0.0 {
        roads.join(*join, &drawing.left_out_points);
    }
    exits::doubt_copies(
        &options.exits,
        drawing.left_out_points,
        roads.unit,
        vectors,
        log,
    );
    corners::warn(&roads, grid, hazard.arrival(), log);
    if options.questions.queues.mode.is_some() {
        capacities::warn_of_repeats(&options.exits.refuges, roads.unit, vectors, log);
        if drawing.gates > 0 {
            log.warn(Warning::GatesInQueues(drawing.gates));
        }
    }
    let faults = roads.faults(grid.bounds());
    let named = exits::add_named(&mut roads, options, (snap, walking), rasters, vectors, log)?;
    let closures = closures::close(
        &mut roads,
        &options.ground.closed,
        snap,
        rasters,
        vectors,
        log,
    )?;
    let stops = closures::put_up(&mut roads, &drawing.barriers);
    closures::trim_exits(&mut roads);
    mark_unknown(&mut roads, grid, &hazard, options.hazard.unknown, log);
    let (exits, unusable) = exits::gather(
        &mut roads,
        &options.exits,
        named,
        unreached,
        (grid, edge, rasters.outline.as_ref()),
    )?;
    if exits.vertices.is_empty() && !roads.sections.iter().any(|it| it.marks.is_way_out()) {
        return Err(Error::NoExit {
            ground: files[0].clone(),
            unusable,
        });
    }
    if !unusable.is_empty() {
        log.warn(Warning::UnusableExits(unusable));
    }
    let ground = RoadGround {
        roads,
        closures,
        exits,
        faults,
        stops,
        by: profile.by,
        left_out: drawing.left_out,
        top_speed,
        walking,
    };
    Ok((hazard, Ground::Roads(Box::new(ground))))
}

/// The cells that the roads' pieces take their arrivals from.
fn cells_of(roads: &Roads, map: &Map) -> Grid<bool> {
    let mut cells = map.filled(false);
    let pieces = (0..roads.sections.len()).flat_map(|section| roads.pieces(map.grid, section));
    pieces.for_each(|piece| piece.mark(&mut cells));
    cells
}

fn mark_unknown(roads: &mut Roads, grid: GridSpec, hazard: &Hazard, rule: Unknown, log: &Log) {
    let is_known = |piece: Piece| piece.is_all(hazard.unknown(), false);
    let unknown = where_pieces(roads, grid, |piece| is_known(piece) != Some(true));
    let mut metres = 0.0;
    for section in roads.isolate(unknown.into_iter()).into_iter().flatten() {
        metres += roads.metres(section);
        let marks = &mut roads.sections[section].marks;
        (marks.is_unknown, marks.is_barred) = (true, rule == Unknown::Block);
    }
    if metres > 0.0 {
        log.warn(Warning::UnknownRoads(metres, rule));
    }
    if rule == Unknown::Walk {
        let off_grid = where_pieces(roads, grid, |piece| is_known(piece).is_none());
        for section in roads.isolate(off_grid.into_iter()).into_iter().flatten() {
            roads.sections[section].marks.is_barred = true;
        }
    }
}

/// The stretches of all roads whose pieces pass a test.
fn where_pieces(roads: &Roads, grid: GridSpec, test: impl Fn(Piece) -> bool + Sync) -> Vec<Span> {
    let of_section = |section| spans(section, roads.pieces(grid, section), &test);
    (0..roads.sections.len())
        .into_par_iter()
        .flat_map_iter(of_section)
        .collect()
}

/// The stretches of road in the marked cells of a raster, whatever the map's cells are.
fn where_marked(roads: &Roads, marks: &Grid<bool>, cells: &Placement) -> Vec<Span> {
    let of_section = |section| {
        let Segment { from, to } = roads.segment(section);
        let own = Segment::new(cells.to_own(from)?, cells.to_own(to)?);
        let is_marked = |it: Piece| it.is_all(marks, true) == Some(true);
        Some(spans(section, along(cells.grid, own), is_marked))
    };
    let all = (0..roads.sections.len()).into_par_iter();
    all.filter_map(of_section).flatten_iter().collect()
}

/// The stretches of road that a shape holds or touches.
fn covered(roads: &Roads, outline: &Outline) -> Vec<Span> {
    let reach = TOUCHING / roads.unit;
    let near = outline
        .sides
        .bounds()
        .map(|area| roads.index().meeting(area.grown(reach)));
    let of_section = |section| {
        let stretches = outline.covered(roads.segment(section), reach).into_iter();
        stretches.map(move |(from, to)| Span { section, from, to })
    };
    near.into_iter().flatten().flat_map(of_section).collect()
}
