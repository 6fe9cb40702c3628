//! Arrival times from outlines of the hazard at several times.
//!
//! The hazard may have come at any time after an outline was drawn, so a cell is taken at the time
//! of the outline before the first that touches it.

use headstart_core::Grid;
use headstart_core::rounding::rounded_down;
use headstart_geo::rasterize::{Cover, rasterize};
use headstart_geo::time::{Stamp, are_padded_clock_times};
use headstart_geo::vector::{Feature, Features, Interior, Shape};
use headstart_geo::{GridSpec, Point, units};

use super::members::{doubt_time_name, doubt_zones, seconds};
use crate::error::{require, within};
use crate::hazard::{Caution, Hazard};
use crate::log::Log;
use crate::options::Perimeters;
use crate::read::vectors::warn_of_rows;
use crate::warning::RowFault;
use crate::{Error, Result, Warning};

pub fn read(
    given: &Perimeters,
    outlines: &Features,
    grid: GridSpec,
    caution: Caution,
    log: &Log,
) -> Result<Hazard> {
    require(!outlines.features.is_empty(), Error::NoOutlines)?;
    let column = outlines.column(&given.attribute)?;
    let stamp = |feature| {
        within(
            outlines.cell_of(feature, column),
            stamp(outlines, feature, column),
        )
    };
    let stamps = outlines
        .features
        .iter()
        .map(stamp)
        .collect::<Result<Vec<_>>>()?;
    // A shapefile cuts FARSITE's `Elapsed_Minutes` to `Elapsed_Mi`.
    let size = |word: &str| units::seconds(if word == "mi" { "min" } else { word });
    let named = units::in_name(&outlines.columns[column], size);
    if let Some((own, given)) = named.zip(given.unit) {
        require(
            units::agree(own, given.seconds()),
            Error::OtherTimeUnit(own),
        )?;
    }
    doubt_time_name(
        &given.layer,
        &outlines.columns[column],
        &stamps,
        given.unit,
        log,
    );
    let mut timed = Vec::from_iter(
        seconds(&given.layer, &stamps, given.unit, log)?
            .into_iter()
            .zip(&outlines.features),
    );
    timed.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut arrival = Grid::filled(grid.rows, grid.cols, f32::INFINITY);
    let (mut before, mut has_grown, mut done) = (0.0, false, 0);
    // Some points in each area of the outline before, which may lie off the map.
    let (mut samples, mut partial) = (Vec::<Vec<Point>>::new(), Vec::new());
    for together in timed.chunk_by(|a, b| a.0 == b.0) {
        let mut outline = Vec::new();
        let had_grown = std::mem::take(&mut has_grown);
        for (_, feature) in together {
            log.step(done, timed.len())?;
            done += 1;
            for area in within(outlines.place_of(feature), areas(feature))? {
                rasterize(&area, grid, Cover::Touched, |cell| {
                    has_grown |= arrival[cell] > before;
                    arrival[cell] = arrival[cell].min(before);
                });
                // Growth off the map counts too, since it may be coming this way.
                has_grown |= area.points().any(|at| grid.cell_at(at).is_none());
                outline.push(area);
            }
        }
        before = rounded_down(together[0].0);
        let held = Interior::new(outline.iter());
        let is_left_out = |points: &Vec<Point>| {
            2 * points.iter().filter(|&&at| held.contains(at)).count() < points.len()
        };
        if samples.iter().any(is_left_out) {
            // The last one does no harm unless it adds ground.
            let is_harmful = done < timed.len() || has_grown;
            partial.extend(is_harmful.then(|| outlines.place_of(together[0].1)));
            // What it leaves out may be growing still.
            has_grown |= had_grown;
        }
        samples = outline.iter().map(Shape::samples).collect();
    }
    let is_midnight = |stamp: &Stamp| matches!(stamp, Stamp::Date(date) if date % 86_400.0 == 0.0);
    if stamps.len() > 1 && stamps.iter().all(is_midnight) {
        log.warn(Warning::DatesOnly(given.layer.clone()));
    }
    let texts = outlines.features.iter().map(|it| &*it.attributes[column]);
    if are_padded_clock_times(texts.clone()) {
        log.warn(Warning::ClockTimes(given.layer.clone()));
    }
    doubt_zones(&given.layer, texts, &stamps, log);
    let is_open = |shape: &Shape| matches!(shape, Shape::Line(line) if line.first() != line.last());
    let has_gap = |row: &Feature| row.shapes.iter().any(is_open);
    warn_of_rows(&given.layer, outlines, RowFault::OpenOutline, has_gap, log);
    if !partial.is_empty() {
        log.warn(Warning::PartialOutlines(given.layer.clone(), partial));
    }
    if has_grown && caution.horizon.is_none_or(|it| rounded_down(it) > before) {
        log.warn(Warning::LastOutline);
    }
    Ok(Hazard::outlined(grid, arrival))
}

/// Tells a hazard of the outlines that go beyond the `grid` that they were drawn on.
pub fn add_beyond(
    hazard: &mut Hazard,
    outlines: &Features,
    grid: GridSpec,
    places: &[Option<Point>],
) {
    let all = outlines
        .features
        .iter()
        .filter_map(|it| areas(it).ok())
        .flatten();
    let beyond =
        Vec::from_iter(all.filter(|area| area.points().any(|at| grid.cell_at(at).is_none())));
    if !beyond.is_empty() {
        let held = Interior::new(beyond.iter());
        hazard.reach_beyond(places, |at| grid.cell_at(at).is_none() && held.contains(at));
    }
}

fn stamp(outlines: &Features, feature: &Feature, column: usize) -> Result<Stamp> {
    let text = &feature.attributes[column];
    let number = outlines.amount(feature, column).ok().flatten();
    match (Stamp::parse(text), number) {
        // The table knows its own decimal mark.
        (None | Some(Stamp::Bare(_)), Some(number)) => Ok(Stamp::Bare(number)),
        (stamp, _) => stamp.ok_or_else(|| Error::NotATime(text.clone())),
    }
}

/// All that a closed line surrounds counts as taken, since a line does not say which side is.
fn areas(feature: &Feature) -> Result<Vec<Shape>> {
    let area = |shape: &Shape| match shape {
        Shape::Polygon(rings) if rings.first().is_some_and(|ring| ring.len() > 2) => {
            Ok(shape.clone())
        }
        Shape::Line(line) if is_closed(line) => Ok(Shape::Polygon(vec![line.clone()])),
        _ => Err(Error::NotAnOutline),
    };
    require(!feature.shapes.is_empty(), Error::NotAnOutline)?;
    feature.shapes.iter().map(area).collect()
}

/// Some programs leave out the last side.
fn is_closed(line: &[Point]) -> bool {
    let sides = line.array_windows().map(|[a, b]| a.distance(*b));
    line.len() > 3 && line[0].distance(line[line.len() - 1]) <= sides.fold(0.0, f64::max)
}
