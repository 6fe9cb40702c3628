//! Arrival rasters: one run of a hazard model, or many.

use headstart_core::Grid;
use headstart_core::rounding::rounded_down;
use headstart_geo::cellwise::{par_count, par_update};
use headstart_geo::raster::Raster;
use headstart_geo::{Source, time, units};
use rayon::prelude::*;

use super::clock_times::run_starts_late;
use crate::ensemble::{self, each_run};
use crate::error::within;
use crate::hazard::Hazard;
use crate::log::Log;
use crate::options::values::{NodataMeans, TimeUnit};
use crate::options::{HazardOptions, HazardSource, Nodata, Runs};
use crate::read::rasters::Rasters;
use crate::read::stated;
use crate::{Error, Result, Warning, written};

/// Each cell's earliest arrival in any run. It is unknown if any run leaves it out.
pub fn earliest(
    runs: &Runs,
    nodata: &Nodata,
    rasters: &Rasters,
    onto_map: impl Fn(Hazard) -> Hazard + Sync,
    log: &Log,
) -> Result<Hazard> {
    let work = |run: usize| {
        // Warnings are passed on in the runs' order, and not as threads happen to finish.
        let own = Log::silent();
        let hazard = read(&runs.layers[run], runs, nodata, rasters, &own)?;
        Ok((onto_map(hazard), own.warnings()))
    };
    let mut all: Option<Hazard> = None;
    each_run(
        runs.layers.len(),
        rasters.map.grid,
        log,
        work,
        |(run, warnings)| {
            warnings.into_iter().for_each(|warning| log.warn(warning));
            match &mut all {
                Some(all) => all.merge(&run),
                None => all = Some(run),
            }
        },
    )?;
    Ok(all.expect("there is a run"))
}

/// The number of runs and a way to read each again, if there are several.
pub fn several_runs(options: &HazardOptions, rasters: Rasters) -> Option<(usize, ensemble::Runs)> {
    let HazardSource::Runs(runs) = &options.source else {
        return None;
    };
    let (count, runs, nodata, map) = (
        runs.layers.len(),
        runs.clone(),
        options.nodata.clone(),
        rasters.map.grid,
    );
    let (standoff, size) = (options.standoff, rasters.map.cell_size());
    let border = (standoff / size.x.min(size.y)).ceil() as usize;
    let again = move |run: usize| {
        let hazard = read(&runs.layers[run], &runs, &nodata, &rasters, &Log::silent())?;
        let mut hazard = hazard.resampled(map.padded(border), map, &[]);
        hazard.stand_off(standoff, size, border, &[]);
        Ok(hazard.cropped(border))
    };
    (count > 1).then_some((count, Box::new(again)))
}

/// Warns of what a run says of itself that would make its times late.
pub fn doubt_run(raster: &Raster, log: &Log) {
    stated::doubt_means(raster, "maximum", log);
    stated::doubt_nodata(raster, log);
    if let Some(unit) = raster.unit.as_ref().filter(|unit| time::is_dated(unit)) {
        log.warn(Warning::DatedArrival(unit.clone()));
    }
}

/// One run, on its own grid.
fn read(
    layer: &Source,
    runs: &Runs,
    nodata: &Nodata,
    rasters: &Rasters,
    log: &Log,
) -> Result<Hazard> {
    let mut raster = rasters.quantities(layer, &nodata.values, log)?;
    let has_gaps = || par_count(&raster.values, f32::is_nan) > 0;
    let given = runs.unit.unwrap_or(TimeUnit::S);
    let is_own = within(layer, written::check(&raster.description, given, has_gaps))?;
    if is_own {
        par_update(&mut raster.values, |_, time| {
            *time = written::taken_back(*time)
        });
    }
    let unit = if runs.unit.is_some() || is_own {
        stated::check_unit(
            layer,
            &raster,
            units::seconds,
            ("time-unit", given.seconds()),
            log,
        )?;
        given.seconds()
    } else {
        let own = raster.unit.as_deref().and_then(units::seconds);
        own.ok_or_else(|| Error::NoTimeUnit.at(layer))?
    };
    stated::doubt_name(
        layer,
        &raster,
        units::hinted_seconds,
        |named| named < unit,
        log,
    );
    if let Some(stated) = raster.unit.as_ref().filter(|unit| time::is_dated(unit)) {
        let times = raster.values.values().iter().filter(|&&time| time >= 0.0);
        let earliest = times.fold(f32::INFINITY, |least, &time| least.min(time));
        within(layer, time::check_start(earliest.into(), stated))?;
    }
    doubt_run(&raster, log);
    let is_burnt = |nodata: f64| {
        runs.burnt
            .is_some_and(|burnt| burnt as f32 == nodata as f32)
    };
    let is_nodata_burnt = raster
        .nodata
        .iter()
        .chain(&nodata.values)
        .copied()
        .any(is_burnt);
    let at_nodata = if is_nodata_burnt {
        if !nodata.values.is_empty() {
            return Err(Error::BurntIsNodata(runs.burnt.unwrap_or_default()).at(layer));
        }
        log.warn(Warning::NodataIsBurnt(layer.clone()));
        0.0
    } else if stated::nodata_meaning(&raster, nodata, "arrival", log) == NodataMeans::Never {
        // Cells are compared in single precision, where the least double is 0.
        if raster.nodata.is_some_and(|it| it as f32 == 0.0) {
            log.warn(Warning::ZeroIsNodata(layer.clone()));
        }
        f32::INFINITY
    } else {
        f32::NAN
    };
    let burnt = runs.burnt.map_or(f32::NAN, |value| value as f32);
    if runs.burnt.is_some() && !is_nodata_burnt && raster.find(|time| time == burnt).is_none() {
        log.warn(Warning::NothingBurnt(layer.clone()));
    }
    if let Some(found) = raster.find(|time| (time < 0.0) & (time != burnt)) {
        return Err(Error::NegativeArrival(found).at(layer));
    }
    let is_undeclared = |time: f32| (1e19 < time) & (time < f32::INFINITY) & (time != burnt);
    stated::refuse_sentinels(layer, &raster, is_undeclared, stated::BY_FLAG)?;
    if runs.burnt.is_none_or(|burnt| burnt < 9999.0) {
        stated::doubt_highest(layer, &raster, stated::BY_FLAG, log);
    }
    par_update(&mut raster.values, move |_, time| {
        *time = match *time {
            time if time == burnt => 0.0,
            time if time.is_nan() => at_nodata,
            time => rounded_down(f64::from(time) * unit),
        };
    });
    match span(&raster.values) {
        Some([first, last]) if run_starts_late(first.into(), last.into()) => {
            log.warn(Warning::LateSeries(layer.clone()));
        }
        None if runs.layers.len() > 1 => log.warn(Warning::BlankRun(layer.clone())),
        _ => {}
    }
    Ok(Hazard::new(raster.placement(), raster.values))
}

/// The first and the last arrival, if there is any.
fn span(times: &Grid<f32>) -> Option<[f32; 2]> {
    let none = [f32::INFINITY, 0.0];
    let wider = |[a, b]: [f32; 2], [c, d]: [f32; 2]| [a.min(c), b.max(d)];
    let own = |&time: &f32| if time.is_finite() { [time; 2] } else { none };
    let rows = times.values().par_chunks(times.cols());
    let rows = rows.map(|row| row.iter().map(own).fold(none, wider));
    Some(rows.reduce(|| none, wider)).filter(|[first, _]| first.is_finite())
}
