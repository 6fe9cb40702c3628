//! The hazard's layers, as a [`Hazard`] on the map.

mod clock_times;
mod members;
mod perimeters;
mod runs;
mod slice_name;
mod slice_times;
mod slices;
mod spread;

use headstart_core::{Cell, Grid};
use headstart_geo::cellwise::{par_count, par_zip};
use headstart_geo::resample::crop;
use headstart_geo::time::LONGEST_WAIT;
use headstart_geo::{Point, check_size};

pub use clock_times::run_starts_late;
pub use members::{check_given_times, check_times, listed};
pub use runs::{doubt_run, several_runs};
pub use slice_times::in_order as slices_in_order;
pub use slices::span as slice_span;

use super::rasters::Rasters;
use super::vectors::Vectors;
use crate::error::{require, within};
use crate::hazard::Hazard;
use crate::log::Log;
use crate::options::values::ExitChoice;
use crate::options::{ExitOptions, HazardOptions, HazardSource};
use crate::{Error, Options, Result, Warning};

/// However small the map, the hazard may be looked for this far around it.
const WIDE_SETBACK_CELLS: usize = 2000;

/// What is on the map before the hazard is.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub floor: &'a Grid<bool>,
    /// Whether any of the floor was drawn as lines.
    pub has_lines: bool,
    /// Ground that may or may not be floor.
    pub unexplored: Option<&'a Grid<bool>>,
    /// The cells that `--open` cleared.
    pub doors: &'a [Cell],
    /// A plain map's ignitions.
    pub fire: &'a [Cell],
    /// Where people are, on the map or off it.
    pub places: &'a [Option<Point>],
}

/// The hazard, and the unreached cells if those are to be exits.
pub fn read(
    options: &HazardOptions,
    exits: &ExitOptions,
    setting: Setting,
    rasters: &Rasters,
    vectors: &Vectors,
    log: &Log,
) -> Result<(Hazard, Option<Grid<bool>>)> {
    require(
        setting.fire.is_empty() || options.spread().is_some(),
        Error::FireWithoutSpread,
    )?;
    let (map, size) = (rasters.map.grid, rasters.map.cell_size());
    // A hazard beyond the map's edge can be within the setback or the standoff too.
    let beyond = ((exits.setback + options.standoff) / size.x.min(size.y)).ceil() as usize;
    let border = if options.spread().is_none() {
        beyond
    } else {
        0
    };
    let flags = match (exits.setback > 0.0, options.standoff > 0.0) {
        (true, true) => "--setback plus --standoff",
        (true, false) => "--setback",
        (false, _) => "--standoff",
    };
    require(
        border <= map.rows.max(map.cols).max(WIDE_SETBACK_CELLS),
        Error::WideSetback(flags, WIDE_SETBACK_CELLS),
    )?;
    let padded = map.padded(border);
    check_size(padded.rows, padded.cols)?;
    let onto_map = |hazard: Hazard| hazard.resampled(padded, map, setting.places);
    let mut hazard = match &options.source {
        HazardSource::None => return Ok((Hazard::absent(map), None)),
        HazardSource::Runs(runs) => runs::earliest(runs, &options.nodata, rasters, onto_map, log)?,
        HazardSource::Slices(slices) => onto_map(slices::read(slices, options, rasters, log)?),
        HazardSource::Perimeters(given) => {
            let outlines = vectors.get(&given.layer).ok_or(Error::NoOutlines);
            // One more cell shows whether the hazard leaves the map.
            let (outlines, grid) = (within(&given.layer, outlines)?, padded.padded(1));
            let own = perimeters::read(given, outlines, grid, options.caution, log);
            let mut hazard = onto_map(within(&given.layer, own)?);
            perimeters::add_beyond(&mut hazard, outlines, grid, setting.places);
            hazard
        }
        HazardSource::Spread(spread) => {
            let own = spread::read(spread, &options.nodata, setting, rasters, vectors, log)?;
            if !spread.indoors && options.standoff == 0.0 {
                spread::doubt_bare_ground(&own, setting.floor, map, log);
            }
            onto_map(own)
        }
    };
    hazard.stand_off(options.standoff, size, border, setting.places);
    if options.standoff > 0.0 && border > 0 {
        let mut doubtful = hazard.near_edge(options.standoff, size, border);
        par_zip(&mut doubtful, setting.floor, |near, floor| near & floor);
        if let cells @ 1.. = par_count(&doubtful, |near| near) {
            log.warn(Warning::StandoffFromEdge(cells));
        }
    }
    let is_soon = |time: f32| f64::from(time) <= LONGEST_WAIT;
    if let HazardSource::Runs(_) = options.source
        && let Some(layer) = options.layers().first()
        && par_count(hazard.arrival(), is_soon) == 0
        && hazard.reaches_any()
    {
        log.warn(Warning::LateSeries(layer.clone()));
    }
    if !hazard.reaches_any() {
        log.warn(Warning::HazardMissesMap);
    }
    let set_back = || {
        let [clear, mut doubtful] =
            hazard.set_back(exits.setback, size, border, setting.unexplored);
        par_zip(&mut doubtful, setting.floor, |exit, floor| exit & floor);
        if let cells @ 1.. = par_count(&doubtful, |exit| exit) {
            log.warn(Warning::SetbackFromEdge(cells));
        }
        clear
    };
    let are_exits = exits.exits.contains(&ExitChoice::Unreached);
    let unreached = are_exits.then(|| {
        if exits.setback > 0.0 {
            set_back()
        } else {
            crop(hazard.unreached(), border)
        }
    });
    Ok((hazard.cropped(border), unreached))
}

/// With no ground of its own, the map ends only because the model's data do.
pub fn doubt_edge(options: &Options, hazard: &Hazard, log: &Log) {
    let is_model = !options.hazard.layers().is_empty();
    let has_ground = !options.ground.walkable.is_empty() || options.ground.speed.layer().is_some();
    if !is_model || has_ground || !options.exits.exits.contains(&ExitChoice::Edge) {
        return;
    }
    let (arrival, unknown) = (hazard.arrival(), hazard.unknown());
    // A row or a column before the first wraps round, and so is off the grid too.
    let is_beyond = |row: usize, col: usize| {
        row >= arrival.rows() || col >= arrival.cols() || unknown[Cell::new(row, col)]
    };
    let is_at_edge = |Cell { row, col }| {
        [usize::MAX, 1].into_iter().any(|step| {
            is_beyond(row.wrapping_add(step), col) || is_beyond(row, col.wrapping_add(step))
        })
    };
    let is_reached = |&cell: &Cell| arrival[cell].is_finite() && !unknown[cell];
    if arrival.cells().filter(is_reached).any(is_at_edge) {
        log.warn(Warning::EdgeInHazard);
    }
}
