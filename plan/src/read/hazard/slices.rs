//! Arrival times from a series of depth or intensity rasters.
//!
//! A cell is clear until the last of the unbroken run of slices in which it is under the threshold.
//! What ends that run may be the hazard, or nodata, which could hide it.

use headstart_core::Grid;
use headstart_core::rounding::rounded_down;
use headstart_geo::cellwise::{par_count, par_map, par_zip};
use headstart_geo::raster::Raster;
use headstart_geo::{Placement, Source, units};

use super::clock_times::{may_be_named_by_clock, starts_late};
use super::slice_name::{may_count_steps, span_months};
use super::slice_times::in_order;
use crate::hazard::Hazard;
use crate::log::Log;
use crate::options::values::{NodataMeans, Threshold};
use crate::options::{HazardOptions, HazardSource, Slices};
use crate::read::rasters::Rasters;
use crate::read::stated;
use crate::results::{SliceSpan, TimedSlice};
use crate::{Error, Result, Warning};

/// If more than this share of the hazard is seen in only one slice, much may be seen in none.
const FLEETING: f64 = 1.0 / 3.0;

/// A step between stored values that is under this share of the threshold is a packer's, and not the model's.
const FINE_STEP: f32 = 0.005;

/// What the slices so far show.
struct Series {
    cells: Placement,
    /// The unit of length that the first states.
    unit: Option<f64>,
    /// NaN until some slice has a value for the cell, and then infinity while it stays clear.
    clear_until: Grid<f32>,
    /// Where the first has no data.
    unknown: Grid<bool>,
    /// The cells that were clear, and then had no data.
    lapsed: usize,
}

/// The hazard on the slices' own grid.
pub fn read(
    given: &Slices,
    options: &HazardOptions,
    rasters: &Rasters,
    log: &Log,
) -> Result<Hazard> {
    let slices = timed(given)?;
    let is_by_names = given.stated.is_none() && given.times.is_none();
    if is_by_names && may_count_steps(&given.layers) {
        log.warn(Warning::CountedSlices(
            slices[slices.len() - 1].1.clone(),
            slices[slices.len() - 1].0,
        ));
    }
    if is_by_names && may_be_named_by_clock(&given.layers, given.unit) {
        log.warn(Warning::ClockTimes(slices[slices.len() - 1].1.clone()));
    }
    let times = Vec::from_iter(slices.iter().map(|it| it.0));
    if is_by_names && starts_late(&times) {
        log.warn(Warning::LateSeries(slices[0].1.clone()));
    }
    if given.times.is_some() && span_months(&given.layers) {
        log.warn(Warning::UnorderedMonths);
    }
    if let Some(before) = missing(&slices) {
        log.warn(Warning::MissingSlices(before.clone()));
    }
    let is_dry = options.nodata.meaning == Some(NodataMeans::Never);
    let (mut series, mut before, mut fleeting) = (None, 0.0, 0);
    let (mut doubt, mut previous, mut is_rising, mut has_blank) = (None, None, false, false);
    for (index, &(_, layer)) in slices.iter().enumerate() {
        log.step(index, slices.len())?;
        let slice = rasters.quantities(layer, &options.nodata.values, log)?;
        stated::refuse_sentinels(layer, &slice, stated::is_low_sentinel, stated::BY_FLAG)?;
        let doubted = stated::doubt_depths(layer, &slice)?;
        doubt = doubt.or(doubted);
        stated::doubt_means(&slice, "minimum", log);
        stated::doubt_nodata(&slice, log);
        if index == 0 {
            stated::doubt_levels(layer, &slice, log);
            let is_longer =
                |named| length_unit(&slice).is_some_and(|own| own < 1.0 && named == 1.0);
            stated::doubt_name(layer, &slice, units::metres, is_longer, log);
        }
        let series = series.get_or_insert_with(|| Series::new(&slice, is_dry));
        if !slice.placement().has_cells_of(&series.cells) {
            return Err(Error::OtherGrid(slices[0].1.clone()).at(layer));
        }
        let threshold = series.threshold(given.threshold, (layer, &slice), slices[0].1, log)?;
        if index > 1 {
            fleeting += series.clear_again(&slice.values, threshold, before, is_dry);
        }
        before = index
            .checked_sub(1)
            .map_or(0.0, |before| rounded_down(slices[before].0));
        series.add(&slice.values, threshold, before, is_dry);
        if let Some(previous) = previous.take() {
            is_rising = nears(&previous, &slice.values, threshold);
        }
        if !has_blank
            && slice.find(|value| value.abs() > 0.0).is_none()
            && par_count(&series.clear_until, f32::is_finite) > 0
        {
            log.warn(Warning::BlankSlice(layer.clone()));
            has_blank = true;
        }
        previous = (index + 2 == slices.len()).then_some(slice.values);
    }
    doubt.into_iter().for_each(|warning| log.warn(warning));
    let Series {
        cells,
        clear_until,
        unknown,
        lapsed,
        ..
    } = series.expect("there is a slice");
    let is_capped = (options.caution.horizon).is_some_and(|it| it <= slices[slices.len() - 1].0);
    if !is_capped && (is_rising || clear_until.values().contains(&before)) {
        log.warn(Warning::StillSpreading);
    }
    if fleeting as f64 > FLEETING * par_count(&clear_until, f32::is_finite) as f64 {
        log.warn(Warning::FleetingHazard);
    }
    // Ground that no slice covers is told of where it is walked, as is any other that is unknown.
    let late = par_count(&unknown, |unknown| unknown) - par_count(&clear_until, f32::is_nan);
    if late + lapsed > 0 {
        log.warn(Warning::SliceGaps {
            unknown: late,
            lapsed,
        });
    }
    let mut hazard = Hazard::new(cells, clear_until);
    hazard.doubt(&unknown);
    Ok(hazard)
}

/// The slice before a gap in a series that is otherwise evenly spaced.
fn missing<'a>(slices: &[(f64, &'a Source)]) -> Option<&'a Source> {
    let steps = Vec::from_iter(slices.array_windows().map(|[a, b]| b.0 - a.0));
    let is_gap = |&at: &usize| {
        // The first and the last step have both their neighbours on one side.
        let first = at.saturating_sub(1).min(steps.len() - 3);
        let others = Vec::from_iter(
            (first..first + 3)
                .filter(|&it| it != at)
                .map(|it| steps[it]),
        );
        units::agree(others[0], others[1]) && steps[at] > 1.5 * others[0]
    };
    Some(slices[(0..steps.len()).filter(|_| steps.len() > 2).find(is_gap)?].1)
}

/// Whether a cell that is under the threshold would pass it, if it rose as much once more.
fn nears(before: &Grid<f32>, last: &Grid<f32>, threshold: f32) -> bool {
    let mut cells = before.values().iter().zip(last.values());
    cells.any(|(&before, &last)| {
        last < threshold && 2.0 * last - before.max(0.0) >= threshold && last > before
    })
}

/// Each slice's seconds and layer, earliest first.
fn timed(given: &Slices) -> Result<Vec<(f64, &Source)>> {
    match (&given.stated, given.unit) {
        (Some(times), _) => Ok(times.iter().copied().zip(&given.layers).collect()),
        (None, Some(unit)) => in_order(&given.layers, given.times.as_ref(), unit),
        (None, None) => Err(Error::NoTimeUnit.at(&given.layers[0])),
    }
}

/// The first and the last slice, if the hazard is given as slices.
pub fn span(options: &HazardOptions) -> Option<SliceSpan> {
    let HazardSource::Slices(given) = &options.source else {
        return None;
    };
    let slices = timed(given).ok()?;
    let timed = |&(time_s, layer): &(f64, &Source)| TimedSlice {
        file: layer.to_string(),
        time_s,
    };
    Some(SliceSpan {
        count: slices.len(),
        first: timed(slices.first()?),
        last: timed(slices.last()?),
    })
}

fn length_unit(slice: &Raster) -> Option<f64> {
    units::metres(slice.unit.as_ref()?)
}

impl Series {
    fn new(first: &Raster, is_dry: bool) -> Self {
        let start = if is_dry { f32::INFINITY } else { f32::NAN };
        Self {
            cells: first.placement(),
            unit: length_unit(first),
            clear_until: par_map(&first.values, move |_| start),
            unknown: par_map(&first.values, move |value| value.is_nan() & !is_dry),
            lapsed: 0,
        }
    }

    /// The threshold in a slice's own unit.
    fn threshold(
        &self,
        given: Threshold,
        (layer, slice): (&Source, &Raster),
        first: &Source,
        log: &Log,
    ) -> Result<f32> {
        let (unit, is_first) = (length_unit(slice), layer == first);
        let stated = || slice.unit.clone().unwrap_or_default();
        let value = match given {
            Threshold::Metres(metres) => {
                let log = if is_first { log } else { &Log::silent() };
                metres / stated::unit(layer, slice, units::metres, log).unwrap_or(1.0)
            }
            Threshold::Plain(value) => {
                if unit
                    .zip(self.unit)
                    .is_some_and(|(one, other)| !units::agree(one, other))
                {
                    let (stated, other) = (stated(), first.clone());
                    return Err(Error::MixedUnits { stated, other }.at(layer));
                }
                if unit.is_some_and(|unit| unit != 1.0) && (is_first || self.unit.is_none()) {
                    log.warn(Warning::ThresholdUnit(layer.clone(), stated()));
                }
                value
            }
        };
        // Fine packing may leave a value that was on the threshold half a step under it.
        let (value, step) = (value as f32, slice.stored.step());
        Ok(value
            - if step < FINE_STEP * value {
                0.51 * step
            } else {
                0.0
            })
    }

    /// Counts the cells that were clear until this time, and are so again in a slice.
    fn clear_again(&self, values: &Grid<f32>, threshold: f32, until: f32, is_dry: bool) -> usize {
        let cells = self.clear_until.values().iter().zip(values.values());
        let is_clear = |value: f32| (value < threshold) | (is_dry & value.is_nan());
        cells
            .filter(|&(&time, &value)| (time == until) & is_clear(value))
            .count()
    }

    /// Takes in the next slice. `before` is the time of the last.
    fn add(&mut self, values: &Grid<f32>, threshold: f32, before: f32, is_dry: bool) {
        let clear = |times: &Grid<f32>| par_count(times, f32::is_infinite);
        if !is_dry && par_count(values, f32::is_nan) > 0 {
            let were_clear = clear(&self.clear_until);
            par_zip(&mut self.clear_until, values, move |time, value| {
                if value.is_nan() & time.is_infinite() {
                    before
                } else {
                    time
                }
            });
            self.lapsed += were_clear - clear(&self.clear_until);
        }
        par_zip(
            &mut self.clear_until,
            values,
            move |time, value| match value {
                _ if value >= threshold => time.min(before),
                _ if value < threshold => time.min(f32::INFINITY),
                _ => time,
            },
        );
    }
}
