//! The sites for refuges, and the zones with the people in them.

use headstart_geo::outline::Outline;
use headstart_geo::segment::{Segment, SegmentIndex};
use headstart_geo::vector::{Features, Shape};
use headstart_geo::{Point, Source};
use rayon::prelude::*;

use super::areas;
use super::exits::name_of;
use super::vectors::Vectors;
use crate::advice::{Asked, Zone};
use crate::error::{require, within};
use crate::log::Log;
use crate::map::Map;
use crate::options::HazardSource;
use crate::results::{Areas, Evacuee, tidy};
use crate::{Error, OptionError, Options, Result, Warning};

pub fn read(
    options: &Options,
    (people, spread): (&[Evacuee], Option<&Areas>),
    vectors: &Vectors,
    map: &Map,
    log: &Log,
) -> Result<Asked> {
    let advice = &options.questions.advice;
    if let Some(key) = advice.first().filter(|_| people.is_empty()) {
        let any_of = vec!["people", "from"];
        return Err(OptionError::Needs { key, any_of }.into());
    }
    let is_crowded =
        options.questions.queues.mode.is_some() || options.questions.response.is_some();
    if is_crowded && advice.refuges.or(advice.closures).is_some() {
        log.warn(Warning::AdviceAlone);
    }
    let features = |layer: &Source, wanted| {
        let found = vectors.get(layer).filter(|it| it.points().next().is_some());
        within(layer, found.ok_or(Error::NoFeatures(wanted)))
    };
    let mut asked = Asked {
        sites: None,
        zones: Vec::new(),
        standoff: options.hazard.standoff,
        is_stepped: matches!(
            options.hazard.source,
            HazardSource::Slices(_) | HazardSource::Perimeters(_)
        ),
    };
    if let Some(layer) = &advice.sites {
        let features = features(layer, "points, lines or polygons")?;
        asked.sites = Some(sites(layer, features));
    }
    if let Some(layer) = &advice.zones {
        let mut homes = Vec::from_iter(people.iter().map(|person| person.place));
        // Only on roads is anyone put outside their area.
        if let Some(spread) = spread.filter(|_| options.ground.roads.is_some()) {
            let each = spread
                .list
                .par_iter()
                .flat_map_iter(|it| areas::homes(it, people, map.unit));
            let own: Vec<_> = each.collect();
            homes[..own.len()].copy_from_slice(&own);
        }
        asked.zones = within(
            layer,
            zones(layer, features(layer, "polygons")?, (people, &homes), log),
        )?;
    }
    Ok(asked)
}

/// A line or a polygon stands at its middle.
fn sites(layer: &Source, features: &Features) -> Vec<(String, Option<Point>)> {
    let mut sites = Vec::new();
    for feature in &features.features {
        let places = feature.shapes.iter().map(Shape::middle);
        let places = places.chain(feature.shapes.is_empty().then_some(None));
        sites.extend(places.map(|place| (name_of(layer, features, feature), place)));
    }
    sites
}

/// Whoever is in two zones counts in both, so that each zone's time to order is right by itself.
fn zones(
    layer: &Source,
    features: &Features,
    (people, homes): (&[Evacuee], &[Option<Point>]),
    log: &Log,
) -> Result<Vec<Zone>> {
    let placed = homes.iter().zip(0..);
    let placed = placed.filter_map(|(&it, row)| Some((row, Segment::new(it?, it?))));
    let (rows, places): (Vec<usize>, Vec<_>) = placed.unzip();
    let index = SegmentIndex::new(places);
    let zone = |number: usize| {
        let feature = &features.features[number - 1];
        let is_area = |shape: &Shape| matches!(shape, Shape::Polygon(_));
        require(
            !feature.shapes.is_empty() && feature.shapes.iter().all(is_area),
            Error::ZoneNotPolygon.at(features.place_of(feature)),
        )?;
        let mut members = Vec::new();
        for outline in feature.shapes.iter().map(Outline::new) {
            let bounds = outline.sides.bounds().into_iter();
            let near = bounds.flat_map(|bounds| index.meeting(bounds));
            let inside = near.filter(|&at| outline.holds(index.segments[at].from));
            members.extend(inside.map(|at| rows[at]));
        }
        members.sort_unstable();
        members.dedup();
        Ok(Zone {
            name: name_of(layer, features, feature),
            number: Some(number),
            shapes: feature.shapes.clone(),
            members,
        })
    };
    let zones = (1..=features.features.len()).into_par_iter().map(zone);
    let zones: Vec<Result<Zone>> = zones.collect();
    let mut zones = zones.into_iter().collect::<Result<Vec<_>>>()?;

    let mut counts = vec![0usize; people.len()];
    for &member in zones.iter().flat_map(|zone| &zone.members) {
        counts[member] += 1;
    }
    let those = |test: fn(usize) -> bool| {
        let rows = Vec::from_iter((0..people.len()).filter(|&row| test(counts[row])));
        (tidy(rows.iter().map(|&row| people[row].heads).sum()), rows)
    };
    let ((outside, members), (shared, _)) = (those(|it| it == 0), those(|it| it > 1));
    if shared > 0.0 {
        log.warn(Warning::ZonesOverlap(layer.clone(), shared));
    }
    if outside > 0.0 {
        log.warn(Warning::InNoZone(layer.clone(), outside));
        zones.push(Zone {
            name: "(in no zone)".into(),
            number: None,
            shapes: Vec::new(),
            members,
        });
    }
    Ok(zones)
}
