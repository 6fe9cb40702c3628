//! `roads.geojson` and `road_faults.geojson`.

use std::io::Write;
use std::ops::Range;

use anyhow::Result;
use serde::Serialize;

use super::geojson::{self, Feature, Geometry};
use crate::Plan;
use crate::results::{CellStatus, RoadResults, milliseconds, tidy};
use crate::roads::Roads;
use crate::roads::faults::{Fault, FaultKind};
use crate::solve::cell_status;

const BATCH: usize = 1 << 12;

/// The line that a road or a fault belongs to.
#[derive(Serialize)]
struct Origin<'a> {
    /// Its way id, or its number in its file. A link that was added has none.
    line: Option<i64>,
    /// Its file's position among those of `--roads`, from 1, unless that is the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<usize>,
    #[serde(skip_serializing_if = "str::is_empty")]
    name: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    class: &'a str,
}

/// The worst of a road's values. JSON has no infinity, so a time that never comes is null.
#[derive(Serialize)]
struct Road<'a> {
    #[serde(flatten)]
    origin: Origin<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    oneway: Option<&'static str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    bridge: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    lanes: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    width_m: Option<f64>,
    length_m: f64,
    duration_s: f64,
    status: &'static str,
    arrival_s: f64,
    deadline_s: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    flow: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    capacity: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    min_speed: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    escape_share: Option<f32>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    exit: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    fragment: Option<u32>,
}

#[derive(Serialize)]
struct FaultOn<'a> {
    #[serde(flatten)]
    kind: &'a FaultKind,
    #[serde(flatten)]
    origin: Origin<'a>,
}

pub fn write(sink: impl Write, plan: &Plan) -> Result<()> {
    let Some(results @ RoadResults { roads, .. }) = &plan.roads else {
        return Ok(());
    };
    let position = geojson::positions(&plan.map);
    geojson::write(sink, &roads.stretches(), BATCH, |sections| {
        let line = roads.path(sections.clone()).map(&position);
        Ok(Feature {
            properties: road(results, sections.clone(), plan.questions.delay),
            geometry: Geometry::LineString(line.collect::<Result<_>>()?),
        })
    })
}

pub fn write_faults(sink: impl Write, plan: &Plan) -> Result<()> {
    let Some(RoadResults { roads, faults, .. }) = &plan.roads else {
        return Ok(());
    };
    let position = geojson::positions(&plan.map);
    geojson::write(
        sink,
        &Vec::from_iter(faults),
        BATCH,
        |&Fault { kind, at, line }| {
            let properties = FaultOn {
                kind,
                origin: origin(roads, *line),
            };
            Ok(Feature {
                properties,
                geometry: Geometry::Point(position(*at)?),
            })
        },
    )
}

fn origin(roads: &Roads, line: usize) -> Origin<'_> {
    let line = roads.lines[line];
    let street = &roads.streets[line.street];
    Origin {
        line: line.origin.map(|(_, number)| number),
        file: line
            .origin
            .map(|(file, _)| file + 1)
            .filter(|&file| file > 1),
        name: &street.name,
        class: &street.class,
    }
}

fn road(results: &RoadResults, sections: Range<usize>, delay: f64) -> Road<'_> {
    let roads = &results.roads;
    let (first, street) = (roads.sections[sections.start], roads.street(sections.start));
    let pieces = results.pieces.of(sections.start).start..results.pieces.of(sections.end - 1).end;
    let worst = |values: &[f32], pick: fn(f32, f32) -> f32| {
        values[pieces.clone()].iter().copied().fold(f32::NAN, pick)
    };
    let deadline = worst(&results.deadline, f32::min).into();
    let seconds = sections.clone().map(|at| roads.seconds(at));
    Road {
        origin: origin(roads, first.line),
        oneway: match street.directions {
            [true, true] => None,
            [true, false] => Some("yes"),
            [false, true] => Some("-1"),
            [false, false] => Some("reversible"),
        },
        bridge: street.is_bridge,
        lanes: street.lanes,
        width_m: street.width,
        length_m: (sections.clone().map(|at| roads.metres(at)).sum::<f64>() * 1e3).round() / 1e3,
        duration_s: milliseconds(seconds.sum(), false),
        status: match cell_status(deadline, delay) {
            _ if first.marks.is_closed => "closed",
            _ if first.marks.is_unknown => "unknown",
            CellStatus::NoDeadline => "no_deadline",
            CellStatus::Deadline => "with_deadline",
            CellStatus::TooLate => "too_late",
            _ => "no_route",
        },
        arrival_s: milliseconds(worst(&results.arrival, f32::min).into(), true),
        deadline_s: milliseconds(deadline, true),
        flow: sections
            .clone()
            .filter_map(|at| results.heads(at))
            .reduce(f64::max)
            .map(tidy),
        capacity: results
            .capacity
            .as_ref()
            .map(|flows| tidy(flows[sections.start] * 3600.0)),
        min_speed: results
            .min_speed
            .as_ref()
            .map(|values| worst(values, f32::max)),
        escape_share: results
            .escape_share
            .as_ref()
            .map(|values| worst(values, f32::min)),
        exit: first.marks.is_way_out(),
        fragment: Some(results.fragments[sections.start]).filter(|&it| it > 0),
    }
}
