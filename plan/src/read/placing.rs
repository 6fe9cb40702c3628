//! Brings features into the map's coordinate system, and notices when they miss the map.

use std::sync::Arc;

use headstart_geo::crs::Crs;
use headstart_geo::vector::{Features, System};
use headstart_geo::{Bounds, Point, Source};

use super::named_system;
use crate::log::Log;
use crate::options::values::AssumedCrs;
use crate::{Error, Result, Warning};

/// A datum shift that may be off by more metres than this gets a warning.
const ROUGH_SHIFT: f64 = 5.0;

/// What is known of the map when features are placed on it.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub crs: Option<&'a Crs>,
    /// The area of the raster that the map is built on, if there is one.
    pub area: Option<Bounds>,
    pub assumed: Option<&'a AssumedCrs>,
}

impl Target<'_> {
    /// The system that a file's coordinates are in, or `None` if they are the map's own.
    pub fn system_of(self, features: &Features) -> Result<Option<Crs>> {
        let Some(bounds) = Bounds::around(features.points()) else {
            return Ok(None);
        };
        let fits = features.points().all(Point::could_be_degrees);
        let on_map = self.area.is_some_and(|area| area.meets(bounds));
        let assumed = match self.assumed {
            Some(AssumedCrs::Known(crs)) if fits || !crs.is_degrees() => Some(Crs::clone(crs)),
            _ => None,
        };
        let degrees = || {
            assumed
                .clone()
                .filter(Crs::is_degrees)
                .unwrap_or_else(Crs::wgs84)
        };
        let system = match &features.system {
            System::Stated(crs) => Some(completed(crs, self.assumed)),
            System::Degrees => Some(degrees()),
            _ if matches!(self.assumed, Some(AssumedCrs::Local)) => None,
            System::DegreesIfTheyFit if fits && (self.crs.is_some() || !on_map) => Some(degrees()),
            _ => assumed,
        };
        if !fits && system.as_ref().is_some_and(Crs::is_degrees) {
            let swapped = features
                .points()
                .all(|point| point.swapped().could_be_degrees());
            return Err(if swapped {
                Error::SwappedDegrees(bounds)
            } else {
                Error::NotDegrees(bounds)
            });
        }
        Ok(system)
    }

    pub fn place(self, layer: &Source, features: &mut Features, log: &Log) -> Result<()> {
        let Some(bounds) = Bounds::around(features.points()) else {
            return Ok(());
        };
        let system = self.system_of(features)?;
        let is_other = |own: &&Crs| own.is_degrees() && !own.agrees_with(&Crs::wgs84(), bounds);
        if let (System::DegreesIfTheyFit, Some(own)) =
            (&features.system, system.as_ref().filter(is_other))
        {
            log.warn(Warning::NotWgs84(layer.clone(), own.name.clone()));
        }
        if let Some(used) = system.as_ref().or(self.crs)
            && let Some(column) = named_system::other(features, used, bounds)
        {
            log.warn(Warning::NamedSystem(
                layer.clone(),
                column.clone(),
                used.name.clone(),
            ));
        }
        match (system, self.crs) {
            // A table has no place to state one.
            (None, Some(map)) if self.assumed.is_none() && !features.is_table => {
                log.warn(Warning::UnstatedCrs(layer.to_string(), map.name.clone()));
            }
            (None, _) => {}
            (Some(own), Some(map)) if !must_move(layer, &own, map, bounds, log)? => {}
            (Some(own), Some(map)) => {
                self.check_order(features, |point| own.project(point, map).ok())?;
                return Ok(features.reproject(&own, map)?);
            }
            (Some(own), None) if own.is_degrees() => {
                return Err(Error::DegreesOnPlainMap {
                    utm: Crs::utm_at(bounds.centre()).name,
                });
            }
            (Some(own), None) => log.warn(Warning::CrsIgnored(layer.clone(), own.name)),
        }
        self.check_order(features, Some)
    }

    /// Refuses features of which more would be near the map with x and y exchanged.
    pub fn check_order(
        self,
        features: &Features,
        to_map: impl Fn(Point) -> Option<Point>,
    ) -> Result<()> {
        let firsts: Vec<Point> = features
            .shapes()
            .filter_map(|shape| shape.points().next())
            .take(1000)
            .collect();
        self.area
            .map_or(Ok(()), |area| check_order(&firsts, area, to_map))
    }
}

/// A file's system, with what it leaves unsaid taken from `--crs`.
pub fn completed(own: &Crs, assumed: Option<&AssumedCrs>) -> Crs {
    match assumed.and_then(AssumedCrs::known) {
        Some(known) => own.clone().completed_by(known),
        None => own.clone(),
    }
}

/// Whether a layer that lies in `area` of its own system has the same coordinates on the map.
fn agrees(layer: &Source, own: &Crs, map: &Crs, area: Bounds, log: &Log) -> bool {
    let agrees = own.agrees_with(map, area);
    if agrees && own.lacks_datum() != map.lacks_datum() {
        log.warn(Warning::DatumShared(layer.clone()));
    }
    agrees
}

/// Whether such a layer must be moved, which it then can be.
pub fn must_move(layer: &Source, own: &Crs, map: &Crs, area: Bounds, log: &Log) -> Result<bool> {
    if agrees(layer, own, map, area, log) {
        return Ok(false);
    }
    check_shift(own, map, own.shift_error(area.centre(), map), log)?;
    Ok(true)
}

/// The two systems between which a raster that lies in `area` must be reprojected, if it must be.
/// `centre` is the map's.
pub fn reprojection(
    layer: &Source,
    (own, area): (&Crs, Bounds),
    (map, centre): (&Crs, Point),
    log: &Log,
) -> Result<Option<Arc<[Crs; 2]>>> {
    if agrees(layer, own, map, area, log) {
        return Ok(None);
    }
    check_shift(own, map, map.shift_error(centre, own), log)?;
    map.project(centre, own)?;
    Ok(Some(Arc::new([own.clone(), map.clone()])))
}

/// Refuses a datum shift that is not known, and warns of one that may be `error` metres off.
pub fn check_shift(own: &Crs, map: &Crs, error: f64, log: &Log) -> Result<()> {
    for crs in [own, map].into_iter().filter(|crs| crs.is_disputed()) {
        log.warn(Warning::DisputedCrs(crs.name.clone()));
    }
    let is_known = own.shares_datum(map);
    let (own, map) = (own.name.clone(), map.name.clone());
    if !is_known {
        return Err(Error::UnknownShift { own, map });
    }
    if error > ROUGH_SHIFT {
        let error = Some(error).filter(|it| it.is_finite());
        log.warn(Warning::RoughShift { own, map, error });
    }
    Ok(())
}

/// Refuses points that are mostly far from the map, and would mostly be on it if swapped.
pub fn check_order(
    points: &[Point],
    area: Bounds,
    to_map: impl Fn(Point) -> Option<Point>,
) -> Result<()> {
    let within = |area: Bounds, point| to_map(point).is_some_and(|at| area.contains(at));
    let near = area.grown(area.diagonal());
    let is_swapped = |point: &&Point| !within(near, **point) && within(area, point.swapped());
    let swapped: Vec<_> = points.iter().filter(is_swapped).collect();
    if 2 * swapped.len() > points.len() {
        return Err(Error::Swapped(*swapped[0]));
    }
    Ok(())
}
