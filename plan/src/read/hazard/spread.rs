//! A hazard that spreads from ignitions at a given rate.

use headstart_core::rounding::rounded_down;
use headstart_core::terrain::{Ground, Layer};
use headstart_core::{Cell, Grid};
use headstart_geo::cellwise::{par_count, par_map, par_update, par_zip};
use headstart_geo::raster::Raster;
use headstart_geo::rasterize::Cover;
use headstart_geo::regions::{Joined, Regions, Runs};
use headstart_geo::resample::Overlap;
use headstart_geo::vector::{Feature, Shape};
use headstart_geo::{GridSpec, Point, Source, grid_centre, units};
use rayon::prelude::*;

use super::Setting;
use crate::error::{require, within};
use crate::hazard::Hazard;
use crate::log::Log;
use crate::options::values::{Amount, NodataMeans, Place};
use crate::options::{Nodata, Spread};
use crate::read::rasters::Rasters;
use crate::read::stated;
use crate::read::vectors::{Vectors, warn_of_rows};
use crate::warning::RowFault;
use crate::{Error, Result, Warning};

/// A hazard that stays in less than this share of the floor may be held by what is no wall.
const SHUT_IN: f64 = 0.05;
/// In seconds. Fuel that takes longer to cross a cell is worth a warning.
const SLOW: f64 = 180.0;

/// The hazard on the map's grid.
pub fn read(
    spread: &Spread,
    nodata: &Nodata,
    setting: Setting,
    rasters: &Rasters,
    vectors: &Vectors,
    log: &Log,
) -> Result<Hazard> {
    let map = &rasters.map;
    let insets = lit(&spread.ignitions, rasters, vectors, log)?;
    let mut ignitions = Vec::from_iter(insets.iter().map(|it| it.0));
    ignitions.extend(setting.fire);
    require(!ignitions.is_empty(), Error::NoIgnition)?;
    // Round the steps of a line's cells, the way would be up to 41% longer than the line.
    let is_along_lines = spread.indoors && setting.has_lines && setting.unexplored.is_none();
    let (mut fuel, mut rates, patchiness);
    let (rate, unknown) = match &spread.rate {
        Amount::Everywhere(rate) | Amount::MetresASecond(rate) => {
            (fuel, patchiness) = (map.filled(true), 0.0);
            if is_along_lines {
                fuel.clone_from(setting.floor);
            }
            (Layer::masked(&fuel, *rate), map.filled(false))
        }
        Amount::Layer(layer) => {
            let unknown;
            (rates, unknown, patchiness) = rate_raster(
                (layer, spread.unit),
                nodata,
                &ignitions,
                setting.doors,
                rasters,
                log,
            )?;
            hasten(&mut rates, &insets);
            if is_along_lines {
                par_zip(
                    &mut rates,
                    setting.floor,
                    |rate, floor| if floor { rate } else { 0.0 },
                );
            }
            (Layer::from(&rates), unknown)
        }
    };
    let (size, progress) = (map.cell_size(), |done| log.observer.progress(done));
    let fuel = Ground::new(rate)?
        .with_cell_size(size.x, size.y)?
        .with_progress(&progress)
        .with_threads(crate::terrain::threads());
    let fuel = fuel.with_top_speed(fuel.top_speed() * spread.unit)?;
    let starts = ignitions.iter().copied();
    let arrival = match (spread.indoors && !is_along_lines, setting.unexplored) {
        (false, _) => fuel.spread(starts)?,
        (true, None) => fuel.spread_indoors(starts, setting.floor)?,
        (true, Some(unexplored)) => {
            let mut open = unexplored.clone();
            par_zip(&mut open, setting.floor, |unexplored, floor| {
                unexplored | floor
            });
            fuel.spread_indoors(starts, &open)?
        }
    };
    let arrival = par_map(&arrival, rounded_down);
    if let inert @ [first, ..] = &inert(&arrival, map.grid)[..] {
        log.warn(Warning::InertIgnitions(
            inert.len(),
            map.grid.centre(*first),
        ));
    }
    if spread.indoors && is_shut_in(&arrival, setting.floor) {
        log.warn(Warning::ShutIn);
    }
    // Going round a wall's corner by way of cells' centres loses time too, and more on larger cells.
    let corners = if spread.indoors { size.x.min(0.5) } else { 0.0 };
    let mut hazard = Hazard::spread(map.grid, arrival, corners.max(patchiness));
    hazard.doubt(&unknown);
    if matches!(spread.rate, Amount::Layer(_)) {
        doubt_slow_fuel(&hazard, setting.floor, map.grid, log);
    }
    Ok(hazard)
}

/// Whether the hazard of any ignition stays in a small part of the floor, whatever the others reach.
fn is_shut_in(arrival: &Grid<f32>, floor: &Grid<bool>) -> bool {
    let fires = Regions::new(Runs::new(arrival, f32::is_finite), Joined::BySides);
    let mut reached = vec![0; fires.sizes.len()];
    for (row, cols, fire) in fires.runs() {
        let times = cols.map(|col| arrival[Cell::new(row, col)]);
        reached[fire] += times.filter(|time| time.is_normal()).count();
    }
    let few = 1.0..SHUT_IN * par_count(floor, |floor| floor) as f64;
    reached.iter().any(|&cells| few.contains(&(cells as f64)))
}

/// Warns of ground where the hazard is long in getting from the edge of a cell to its centre. Any of
/// it may be on a route that sets a deadline.
fn doubt_slow_fuel(hazard: &Hazard, floor: &Grid<bool>, grid: GridSpec, log: &Log) {
    let lag = |cell: Cell| (hazard.shortfall(cell, f64::INFINITY), cell);
    let in_row = |row| (0..grid.cols).map(move |col| Cell::new(row, col));
    let cells = (0..grid.rows).into_par_iter().flat_map_iter(in_row);
    let slow = cells
        .filter(|&it| floor[it])
        .map(lag)
        .filter(|it| it.0 > SLOW);
    if let Some((seconds, cell)) = slow.max_by(|a, b| a.0.total_cmp(&b.0)) {
        log.warn(Warning::SlowFuel(grid.centre(cell), seconds));
    }
}

/// Warns of ground that is spared for want of fuel, as roads often are, though it may be beside the flames.
pub fn doubt_bare_ground(hazard: &Hazard, floor: &Grid<bool>, grid: GridSpec, log: &Log) {
    let spared = hazard.spared(floor);
    if let Some(first) = spared.cells().find(|&cell| spared[cell]) {
        let cells = par_count(&spared, |spared| spared);
        log.warn(Warning::BareGround(cells, grid.centre(first)));
    }
}

/// The cells that are lit, each with how far in the ignition is: 0 at a side, and 1 at the centre.
fn lit(
    places: &[Place],
    rasters: &Rasters,
    vectors: &Vectors,
    log: &Log,
) -> Result<Vec<(Cell, f32)>> {
    let (map, mut cells) = (&rasters.map, Vec::new());
    let inset = |point: Point| {
        let (at, to_side) = (map.grid.to_grid(point), |at: f64| (at - at.round()).abs());
        2.0 * to_side(at.x).min(to_side(at.y)) as f32
    };
    for place in places {
        match place {
            Place::Point(point) => {
                cells.push((within("--ignite", map.cell_at(*point))?, inset(*point)))
            }
            Place::Layer(layer) => {
                let mask = rasters.mask(layer, Cover::Touched, vectors, log)?;
                within(
                    layer,
                    require(mask.values().contains(&true), Error::IgnitionsOffMap),
                )?;
                if let Some(point) = off_map(layer, rasters, vectors)? {
                    log.warn(Warning::IgnitionOffMap(layer.clone(), point));
                }
                if let Some(features) = vectors.get(layer) {
                    warn_of_rows(layer, features, RowFault::LitRing, has_ring, log);
                }
                let is_point = |shape: &Shape| matches!(shape, Shape::Point(_));
                let points = vectors.get(layer).filter(|it| it.shapes().all(is_point));
                let usual = if points.is_some() { 1.0 } else { 0.0 };
                cells.extend(
                    mask.cells()
                        .filter(|&cell| mask[cell])
                        .map(|cell| (cell, usual)),
                );
                for point in points.iter().flat_map(|it| it.points()) {
                    cells.extend(map.grid.cell_at(point).map(|cell| (cell, inset(point))));
                }
            }
        }
    }
    Ok(cells)
}

fn has_ring(feature: &Feature) -> bool {
    feature.shapes.iter().any(|shape| match shape {
        Shape::Line(line) => line.len() > 3 && line.first() == line.last(),
        _ => false,
    })
}

/// An ignition that is off the map: a feature's vertex, or the centre of a raster's cell.
fn off_map(layer: &Source, rasters: &Rasters, vectors: &Vectors) -> Result<Option<Point>> {
    let is_off = |&point: &Point| rasters.map.grid.cell_at(point).is_none();
    if let Some(features) = vectors.get(layer) {
        return Ok(features.points().find(is_off));
    }
    let raster = rasters.read(layer, &[], &Log::silent())?;
    let (placement, values) = (raster.placement(), &raster.values);
    let lit = values.cells().filter(|&cell| values[cell] > 0.0);
    Ok(lit
        .filter_map(|cell| placement.to_map(grid_centre(cell)))
        .find(is_off))
}

/// A cell of each ignition from which the hazard goes nowhere.
fn inert(arrival: &Grid<f32>, grid: GridSpec) -> Vec<Cell> {
    let ignitions = Regions::new(Runs::new(arrival, |time| time == 0.0), Joined::ByCorners);
    let mut spreads = vec![false; ignitions.sizes.len()];
    for (row, cols, ignition) in ignitions.runs() {
        let mut around = cols.flat_map(|col| grid.around(Cell::new(row, col)));
        spreads[ignition] = spreads[ignition] || around.any(|cell| arrival[cell].is_normal());
    }
    let each = ignitions.sizes.iter().zip(spreads);
    each.filter(|(_, spreads)| !spreads)
        .map(|(&(cell, _), _)| cell)
        .collect()
}

/// The rates on the map's grid, and the cells for which they are not known. Those get the fastest.
/// Last comes how patchy they are: 0 if they are all alike, and 1 if they may change at every cell.
fn rate_raster(
    (layer, unit): (&Source, f64),
    nodata: &Nodata,
    ignitions: &[Cell],
    doors: &[Cell],
    rasters: &Rasters,
    log: &Log,
) -> Result<(Grid<f32>, Grid<bool>, f64)> {
    let (map, mut raster) = (
        rasters.map.grid,
        rasters.quantities(layer, &nodata.values, log)?,
    );
    if let Some(found) = raster.find(|rate| rate < 0.0 || rate.is_infinite()) {
        return Err(Error::BadRate(found).at(layer));
    }
    stated::refuse_sentinels(layer, &raster, stated::is_sentinel, stated::BY_FLAG)?;
    stated::doubt_nodata(&raster, log);
    stated::check_unit(
        layer,
        &raster,
        units::metres_a_second,
        ("spread-unit", unit),
        log,
    )?;
    let is_faster = |named| named > unit && !units::agree(named, unit);
    stated::doubt_name(layer, &raster, units::metres_a_second, is_faster, log);
    if !Overlap::new(map, raster.placement()).covers_all() {
        log.warn(Warning::FuelBeyondMap(layer.clone()));
    }
    let overlap = Overlap::new(raster.placement(), map);
    let mut unknown = overlap.uncovered();
    if stated::nodata_meaning(&raster, nodata, "spread", log) == NodataMeans::Unknown {
        unknown = overlap.gather(par_map(&raster.values, f32::is_nan), true, |one, other| {
            one | other
        });
        par_zip(&mut unknown, &overlap.uncovered(), |one, other| one | other);
    }
    par_update(&mut raster.values, |_, rate| *rate = rate.max(0.0));
    kindle(&mut raster, ignitions, map);
    let first = raster.values.values()[0];
    let patch = raster
        .placement()
        .finest()
        .filter(|_| par_count(&raster.values, |rate| rate != first) > 0);
    let patchiness = patch.map_or(0.0, |side| (map.cell_sides().x / side).min(1.0));
    let mut rates = overlap.gather(raster.values, 0.0, f32::max);
    let fastest = rates.values().iter().copied().fold(0.0, f32::max);
    within(layer, require(fastest > 0.0, Error::NoRate))?;
    for &door in doors {
        rates[door] = if rates[door] > 0.0 {
            rates[door]
        } else {
            fastest
        };
    }
    if let cells @ 1.. = par_count(&unknown, |unknown| unknown) {
        log.warn(Warning::SpreadOverUnknown(cells));
        par_zip(
            &mut rates,
            &unknown,
            move |rate, unknown| if unknown { fastest } else { rate },
        );
    }
    Ok((rates, unknown, patchiness))
}

/// Gives each ignition that has no rate its fastest neighbour's. That is done on the rates' own
/// grid, since on a finer one its neighbours would lie in the same cell.
fn kindle(rates: &mut Raster, ignitions: &[Cell], map: GridSpec) {
    let (cells, grid, values) = (rates.placement(), rates.grid, &mut rates.values);
    let own = ignitions
        .iter()
        .filter_map(|&cell| cells.cell_at(map.centre(cell)));
    let fastest = |cell| {
        grid.around(cell)
            .map(|other| values[other])
            .fold(0.0, f32::max)
    };
    let lit = Vec::from_iter(
        own.filter(|&cell| values[cell] == 0.0)
            .map(|cell| (cell, fastest(cell))),
    );
    lit.into_iter().for_each(|(cell, rate)| values[cell] = rate);
}

/// The engine starts from a cell's centre, but an ignition may be at its side, and half a cell of
/// slow fuel can take hours. So the cell burns as much faster as the ignition is nearer to a side.
fn hasten(rates: &mut Grid<f32>, ignitions: &[(Cell, f32)]) {
    let fastest = rates.values().iter().copied().fold(0.0, f32::max);
    let burning = ignitions.iter().filter(|it| rates[it.0] > 0.0);
    let raised =
        Vec::from_iter(burning.map(|&(cell, inset)| (cell, fastest.min(rates[cell] / inset))));
    for (cell, rate) in raised {
        rates[cell] = rates[cell].max(rate);
    }
}
