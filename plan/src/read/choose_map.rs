//! Chooses the map: its coordinate system, and its grid.

use headstart_geo::crs::Crs;
use headstart_geo::raster::Kind;
use headstart_geo::vector::{Features, System};
use headstart_geo::{Bounds, GridSpec, Point, Source, check_size};

use super::cell_size::{self, CHEAP_CELLS};
use super::placing::Target;
use super::rasters::Base;
use super::reproject;
use super::vectors::Vectors;
use crate::error::{require, within};
use crate::log::Log;
use crate::map::Map;
use crate::options::GroundOptions;
use crate::options::values::{Amount, AssumedCrs, Place};
use crate::{Error, Options, Result, Warning};

/// A projection that misstates lengths by more than this is not used, and by half of it, warned
/// of. Equal-area systems for a whole continent, such as LANDFIRE's, stay under it.
pub const MAX_DISTORTION: f64 = 0.02;

/// Smaller cells than this are more often degrees than metres. A robot's map has 0.05 m.
const DEGREE_CELL: f64 = 0.045;
/// The same for an image, which may be a fine floor plan.
const DEGREE_PIXEL: f64 = 0.002;
/// Ground that is less across than this is more often in degrees than in metres.
const DEGREE_AREA: f64 = 5.0;

/// The map's system: the base's own, or else `--crs`, or else what another layer states. A base
/// that is not in true metres is marked for reprojection.
pub fn system(
    options: &Options,
    base: Option<&mut Base>,
    vectors: &mut Vectors,
    log: &Log,
) -> Result<Option<Crs>> {
    let assumed = options.ground.crs.as_ref();
    let known = assumed.and_then(AssumedCrs::known).cloned();
    let Some(base) = base else {
        return match known.filter(|crs| !crs.is_degrees()) {
            // OpenStreetMap's extracts have tried it already.
            known @ Some(_) if vectors.ground(&options.ground).is_none() => Ok(known),
            known => system_of_ground(&options.ground, known, vectors, log),
        };
    };
    let Base { layer, raster, .. } = &*base;
    if !raster.grid.georeferenced {
        return Ok(None);
    }
    if counts_cells(raster.grid) && !matches!(assumed, Some(AssumedCrs::Local)) {
        log.warn(Warning::CountedCells(layer.clone()));
    }
    let area = raster.grid.bounds();
    let known = known.filter(|crs| !crs.is_degrees() || area.centre().could_be_degrees());
    let may_be_degrees = raster.kind == Kind::Values || raster.grid.cell_sides().x < DEGREE_PIXEL;
    if let Some(own) = raster.crs.as_ref().filter(|it| !it.is_degrees())
        && may_be_degrees
        && looks_like_degrees(raster.grid)
    {
        log.warn(Warning::MislabelledDegrees(layer.clone(), own.name.clone()));
    }
    let crs = match (raster.crs.clone(), known) {
        (Some(own), Some(known)) if own.lacks_datum() && own.agrees_with(&known, area) => {
            Some(known)
        }
        (Some(own), Some(known)) => Some(own.completed_by(&known)),
        (Some(crs), _) => Some(crs),
        (None, Some(known)) => {
            let refused =
                (may_be_degrees && !known.is_degrees()).then(|| refuse_degrees(raster.grid));
            within(layer, refused.transpose())?;
            Some(known)
        }
        (None, None) if matches!(assumed, Some(AssumedCrs::Local)) => return Ok(None),
        (None, None) => {
            borrowed_system(options.layers(), layer, area, vectors, may_be_degrees, log)?
        }
    };
    let Some(crs) = crs else {
        let refused = may_be_degrees.then(|| refuse_degrees(raster.grid));
        return within(layer, refused.transpose()).map(|_| None);
    };
    let (name, distortion) = (crs.name.clone(), crs.distortion(area));
    if crs.is_degrees() || distortion.is_some_and(|off| off > MAX_DISTORTION) {
        return reproject::into_true_metres(options, base, crs, vectors, log).map(Some);
    }
    match distortion {
        Some(off) if off > MAX_DISTORTION / 2.0 => log.warn(Warning::Distortion(name, off)),
        Some(_) => {}
        None => log.warn(Warning::NotOnEarth(name)),
    }
    Ok(Some(crs))
}

/// Whether a grid has cells of 1 from the origin, as libraries give to a raster that has no place.
fn counts_cells(grid: GridSpec) -> bool {
    let is_origin = |corner: &Point| corner.x.abs() <= 1.0 && corner.y.abs() <= 1.0;
    grid.cell_sides() == Point::new(1.0, 1.0) && grid.bounds().corners().iter().any(is_origin)
}

/// The system of another layer that lies on the same numbers as a base that states none.
fn borrowed_system<'a>(
    layers: impl Iterator<Item = &'a Source>,
    base: &Source,
    area: Bounds,
    vectors: &Vectors,
    may_be_degrees: bool,
    log: &Log,
) -> Result<Option<Crs>> {
    for layer in layers {
        let stated = match vectors.get(layer) {
            // A file that cannot be read is reported when its turn comes.
            None => layer.raster_crs().ok().flatten(),
            Some(features) => match (&features.system, Bounds::around(features.points())) {
                (System::Stated(crs), Some(own)) if own.meets(area) => Some(Crs::clone(crs)),
                _ => None,
            },
        };
        if let Some(crs) = stated
            .filter(|crs| !crs.is_degrees() || may_be_degrees && area.centre().could_be_degrees())
        {
            log.warn(Warning::BorrowedCrs {
                base: base.clone(),
                crs: crs.name.clone(),
                like: layer.clone(),
            });
            return Ok(Some(crs));
        }
    }
    Ok(None)
}

/// Whether a system misstates lengths too much to be used, over an area that is given in another.
pub fn distorts(crs: &Crs, own: &Crs, area: Bounds) -> bool {
    let corners = area.corners().map(|corner| own.project(corner, crs).ok());
    let off = Bounds::around(corners.into_iter().flatten()).and_then(|area| crs.distortion(area));
    off.is_some_and(|off| off > MAX_DISTORTION)
}

/// With no raster at all: the `known` system or the ground's own if it measures true metres, or else UTM.
fn system_of_ground(
    ground: &GroundOptions,
    known: Option<Crs>,
    vectors: &Vectors,
    log: &Log,
) -> Result<Option<Crs>> {
    let (layer, features) = vectors.ground(ground).ok_or(Error::NoMap)?;
    let target = Target {
        crs: None,
        area: None,
        assumed: ground.crs.as_ref(),
    };
    let own = within(layer, target.system_of(features))?;
    let Some(area) = Bounds::around(features.points()) else {
        return Ok(known);
    };
    let Some(own) = own else {
        let is_degrees =
            area.could_be_degrees() && area.diagonal() < DEGREE_AREA && !is_at_origin(area);
        let is_local = matches!(ground.crs, Some(AssumedCrs::Local));
        within(
            layer,
            require(is_local || !is_degrees, Error::ShapesInDegrees(area)),
        )?;
        return Ok(known);
    };
    if !own.is_degrees() && own.distortion(area).is_none() {
        log.warn(Warning::NotOnEarth(own.name.clone()));
    }
    if known.as_ref().is_some_and(|crs| !distorts(crs, &own, area)) {
        return Ok(known);
    }
    if !own.is_degrees()
        && own
            .distortion(area)
            .is_none_or(|off| off <= MAX_DISTORTION / 2.0)
    {
        return Ok(Some(own));
    }
    let utm = Crs::utm_at(within(layer, own.locate(area.centre()))?);
    log.warn(Warning::DrawnInUtm(layer.clone(), utm.name.clone()));
    Ok(Some(utm))
}

/// Plain metres mostly start near zero, and degrees seldom do.
fn is_at_origin(area: Bounds) -> bool {
    area.grown(area.diagonal()).contains(Point::default())
}

fn looks_like_degrees(grid: GridSpec) -> bool {
    let bounds = grid.bounds();
    bounds.could_be_degrees() && !is_at_origin(bounds) && grid.cell_sides().x <= DEGREE_CELL
}

/// Refuses a raster that states no system, and whose numbers look like degrees.
fn refuse_degrees(grid: GridSpec) -> Result<()> {
    require(
        !looks_like_degrees(grid),
        Error::UnstatedDegrees(grid.cell_sides().x),
    )
}

/// The map on a raster's own grid, or on an upright one that covers it.
pub fn on_raster(base: &Base, cell_size: Option<f64>, crs: Option<Crs>) -> Result<Map> {
    let raster = &base.raster;
    let unit = match (raster.grid.georeferenced, &raster.kind) {
        (true, _) => unit_of(crs.as_ref()),
        (false, Kind::TextMap(_)) => cell_size.unwrap_or(1.0),
        (false, _) => cell_size.ok_or(Error::NoPixelSize)?,
    };
    let grid = reproject::grid(base, cell_size.map(|metres| metres / unit), None)?;
    check_size(grid.rows, grid.cols).map_err(Error::TooManyCells)?;
    let map = Map {
        grid,
        crs,
        unit,
        is_floor_plan: false,
        divisions: 1.0,
    };
    let own = map.cell_size().x;
    require(
        cell_size.is_none_or(|given| (given / own - 1.0).abs() <= 1e-3),
        Error::OtherCellSize(own),
    )?;
    Ok(map)
}

/// A map aligned with the base that covers the ground, and the people and places near it.
pub fn on_vectors(
    options: &Options,
    base: Option<GridSpec>,
    crs: Option<Crs>,
    vectors: &Vectors,
) -> Result<Map> {
    require(
        base.is_none_or(|grid| grid.georeferenced),
        Error::VectorsOnPixels,
    )?;
    let unit = unit_of(crs.as_ref());
    let given = options
        .ground
        .cell_size
        .map(|metres| Point::new(metres / unit, metres / unit));
    let cell = given.or(base.map(|grid| Point::new(grid.step.x.abs(), grid.step.y.abs())));
    let ground = vectors
        .ground_area(&options.ground)
        .ok_or(Error::NoShapes)?;
    let side = cell_size::for_area(ground, unit);
    let cell = cell.unwrap_or(Point::new(side, side));
    // One mistyped coordinate must not stretch the grid across the world.
    let near = ground.grown(
        (options.people.snap.unwrap_or(0.0) / unit).max(ground.diagonal() / 2.0)
            + 2.0 * cell.x.max(cell.y),
    );
    let layers = options
        .places()
        .filter_map(Place::layer)
        .chain(&options.people.people);
    let points = layers
        .filter_map(|layer| vectors.get(layer))
        .flat_map(Features::points);
    let area = points
        .chain(options.points())
        .filter(|&point| near.contains(point))
        .fold(ground, Bounds::including);
    let anchor = base.map_or(Point::default(), |grid| grid.origin);
    // A fire may leave the ground's rectangle and come back, so take in its fuel if that is cheap.
    let fuel = base.filter(|_| {
        options
            .hazard
            .spread()
            .is_some_and(|it| it.rate.layer().is_some())
    });
    let wider = fuel.map(|fuel| {
        fuel.bounds()
            .corners()
            .into_iter()
            .fold(area, Bounds::including)
    });
    let is_cheap = |area: &Bounds, cell| {
        grid_over(*area, anchor, cell).is_ok_and(|it| it.rows * it.cols <= CHEAP_CELLS)
    };
    let area = wider.filter(|wider| is_cheap(wider, cell)).unwrap_or(area);
    let divisions = match given {
        Some(_) => 1.0,
        None => {
            let drawn = options
                .ground
                .layers()
                .filter_map(|layer| vectors.get(layer));
            let rate = options
                .hazard
                .spread()
                .and_then(|spread| match spread.rate {
                    Amount::Everywhere(rate) | Amount::MetresASecond(rate) => {
                        Some(rate * spread.unit)
                    }
                    Amount::Layer(_) => None,
                });
            cell_size::divisions(
                &Vec::from_iter(drawn.flat_map(Features::shapes)),
                cell,
                area,
                unit,
                rate,
            )
        }
    };
    let grid = grid_over(
        area,
        anchor,
        Point::new(cell.x / divisions, cell.y / divisions),
    )?;
    Ok(Map {
        grid,
        crs,
        unit,
        is_floor_plan: false,
        divisions,
    })
}

/// The smallest grid with north up that covers `area`, with a cell's corner on `anchor`.
pub fn grid_over(area: Bounds, anchor: Point, cell: Point) -> Result<GridSpec> {
    let span = |min: f64, max: f64, anchor: f64, size: f64| {
        let first = ((min - anchor) / size + 1e-9).floor();
        let count = (((max - anchor) / size - 1e-9).ceil() - first).max(1.0);
        (anchor + first * size, count as usize)
    };
    let (left, cols) = span(area.min.x, area.max.x, anchor.x, cell.x);
    let (bottom, rows) = span(area.min.y, area.max.y, anchor.y, cell.y);
    check_size(rows, cols).map_err(Error::TooManyCells)?;
    Ok(GridSpec::north_up(
        rows,
        cols,
        Point::new(left, bottom),
        cell,
    ))
}

pub fn unit_of(crs: Option<&Crs>) -> f64 {
    crs.and_then(|crs| crs.unit).unwrap_or(1.0)
}
