//! The ground's layers, each on the map's grid.

use std::cell::LazyCell;

use headstart_core::Grid;
use headstart_geo::buffer::{MeasuredTo, buffer};
use headstart_geo::cellwise::{par_count, par_map, par_update, par_zip};
use headstart_geo::raster::{Kind, Raster};
use headstart_geo::rasterize::{Cover, rasterize};
use headstart_geo::resample::Overlap;
use headstart_geo::vector::{Feature, Features, Shape, is_blank};
use headstart_geo::{Point, Source, units};

use super::paint::{Drawn, painted, slow_lines, top_speed, with_speeds};
use super::passed_closures::can_be_passed;
use super::people::People;
use super::rasters::Rasters;
use super::vectors::{Vectors, warn_of_rows};
use super::{cell_size, elevation, speeds, stated};
use crate::corners::Corners;
use crate::error::{require, within};
use crate::fences::Fences;
use crate::log::Log;
use crate::map::Map;
use crate::options::GroundOptions;
use crate::options::values::{Amount, ExitChoice};
use crate::roads::profile::By;
use crate::terrain::{Edge, Terrain};
use crate::warning::RowFault;
use crate::{Error, Options, Result, Warning};

/// The speed where `--speed` names a file that does not say.
const DEFAULT_SPEED: f64 = 1.1;

/// What the ground's rasters leave unsaid, as [`Terrain`] keeps it.
#[derive(Default)]
struct Missing {
    unexplored: Option<Grid<bool>>,
    gaps: Option<Grid<bool>>,
    /// The speed on the fastest ground, of which resampling may keep none.
    top_speed: f32,
}

impl Missing {
    fn add_gaps(&mut self, mut cells: Grid<bool>, walkable: &Grid<bool>) {
        par_zip(&mut cells, walkable, |gap, walkable| gap & walkable);
        if let Some(others) = &self.gaps {
            par_zip(&mut cells, others, |one, other| one | other);
        }
        self.gaps = Some(cells);
    }
}

/// The ground as it is drawn.
pub fn read(
    options: &GroundOptions,
    rasters: &Rasters,
    vectors: &Vectors,
    log: &Log,
) -> Result<Terrain> {
    let (map, attribute) = (&rasters.map, options.speed_attribute.as_deref());
    let usual = match options.speed {
        Amount::Everywhere(speed) | Amount::MetresASecond(speed) => speed,
        Amount::Layer(_) => DEFAULT_SPEED,
    };
    speeds::doubt_flag(&options.speed, By::Foot, log);
    let drawn = all_drawn(&options.walkable, vectors);
    let (mut shapes, mut missing) = (Vec::new(), Missing::default());
    let walkable = match (&drawn, &options.walkable[..]) {
        (Some(drawn), _) => {
            // A layer of speeds overrules the ground's own, but does not take its rivers away.
            let has_it = |name: &&str| drawn.iter().any(|(_, it)| it.column(name).is_ok());
            let own = attribute
                .filter(has_it)
                .filter(|_| options.speed.layer().is_some());
            shapes = with_speeds(drawn, own, usual, log)?;
            par_map(&painted(&shapes, map), |speed| speed > 0.0)
        }
        (None, []) => map.filled(true),
        (None, [layer]) => walkable_raster(layer, &mut missing, rasters, log)?,
        (None, _) => return Err(Error::SeveralGroundRasters),
    };
    let (own, mut outlines) = (options.speed.layer(), vec![shapes]);
    let drawn = own.map_or(drawn, |layer| {
        all_drawn(std::slice::from_ref(layer), vectors)
    });
    let speeds = match (own, drawn, attribute) {
        (_, Some(drawn), Some(_)) => {
            let own_shapes = with_speeds(&drawn, attribute, usual, log)?;
            if let (Some(name), Some(_)) = (attribute, own) {
                let (layer, features) = drawn[0];
                let column = within(layer, features.column(name))?;
                let is_blank = |row: &Feature| is_blank(&row.attributes[column]);
                warn_of_rows(layer, features, RowFault::NoSpeed, is_blank, log);
            }
            let mut speeds = painted(&own_shapes, map);
            if own.is_some() && !options.walkable.is_empty() {
                slow_lines(&mut speeds, &outlines[0], &own_shapes, map);
                missing.add_gaps(par_map(&speeds, f32::is_nan), &walkable);
            }
            outlines.truncate(usize::from(own.is_some()));
            outlines.push(own_shapes);
            Some(speeds)
        }
        (_, None, Some(_)) => return Err(Error::NoFeaturesForSpeeds),
        (Some(layer), Some(_), None) => return Err(Error::NoSpeedAttribute.at(layer)),
        (Some(layer), None, None) => {
            Some(speed_raster(layer, &walkable, &mut missing, rasters, log)?)
        }
        (None, _, None) => None,
    };
    let stated_speeds = speeds
        .as_ref()
        .filter(|_| !options.open.is_empty())
        .cloned();
    let mut terrain = Terrain::new(walkable, speeds, usual, options.moves)?;
    terrain.stated_speeds = stated_speeds;
    (terrain.unexplored, terrain.gaps) = (missing.unexplored, missing.gaps);
    terrain.top_speed = terrain.top_speed.max(missing.top_speed.into());
    if let (Some(shapes), Some(_)) = (outlines.last(), attribute) {
        terrain.top_speed = top_speed(shapes, terrain.top_speed, &terrain.walkable, map);
    }
    let is_drawn = outlines.iter().any(|shapes| !shapes.is_empty());
    terrain.fences = is_drawn.then(|| Fences::new(outlines.iter().flatten(), map.grid));
    let names = Vec::from_iter(options.layers().map(Source::to_string));
    within(
        names.join(" and "),
        require(!terrain.is_empty(), Error::NothingWalkable),
    )?;
    let ground = outlines.iter().find(|shapes| !shapes.is_empty());
    terrain.has_lines = (ground.into_iter().flatten())
        .any(|&(shape, speed)| speed > 0.0 && matches!(shape, Shape::Line(_)));
    if let Some(shapes) = ground {
        terrain.corners = Corners::new(shapes, map);
    }
    for shapes in outlines {
        cell_size::warn_of_gaps(&shapes, &terrain.walkable, map, log);
        let walked = shapes.iter().filter(|it| it.1 > 0.0);
        let has = |is_line| {
            walked
                .clone()
                .any(|it| matches!(it.0, Shape::Line(_)) == is_line)
        };
        terrain.has_trails |= has(true) && has(false);
        // Slow ground between two lines is lost like any other gap.
        let (lines, areas): (Vec<_>, Vec<_>) = shapes
            .into_iter()
            .partition(|it| matches!(it.0, Shape::Line(_)));
        let fastest = lines.iter().map(|it| it.1).fold(0.0, f32::max);
        if areas.iter().any(|it| it.1 > 0.0 && it.1 < fastest / 2.0) {
            cell_size::warn_of_gaps(&lines, &terrain.walkable, map, log);
        }
    }
    Ok(terrain)
}

/// Warns if a gap in the ground's data may have changed where someone joins it or how fast they are,
/// or stops a hazard.
pub fn doubt_gaps(
    terrain: &mut Terrain,
    (people, snap): (&People, f64),
    options: &Options,
    map: &Map,
    log: &Log,
) {
    let Some(gaps) = terrain.gaps.take() else {
        return;
    };
    let (count, size) = (par_count(&gaps, |gap| gap), map.cell_size());
    let near = LazyCell::new(|| buffer(&gaps, size, snap + size.x.max(size.y), MeasuredTo::Edge));
    let mut cells = (people.people.iter()).filter_map(|it| map.grid.cell_at(it.place?));
    let moves_anyone = people.areas.is_some() || cells.any(|it| !terrain.walkable[it] && near[it]);
    let is_indoors = options.hazard.is_indoors();
    if count > 0 && (is_indoors || moves_anyone) {
        log.warn(Warning::GroundGaps(count, is_indoors));
    }
    if count > 0 && options.ground.speed.layer().is_some() {
        people.doubt_own_speeds(options, terrain.top_speed, log);
    }
}

/// Takes away what stops people but not the hazard: closures, narrow gaps and unknown heights.
pub fn restrict(
    terrain: &mut Terrain,
    Options {
        ground: options,
        exits,
        ..
    }: &Options,
    rasters: &Rasters,
    vectors: &Vectors,
    log: &Log,
) -> Result<()> {
    let map = &rasters.map;
    if map.is_floor_plan {
        terrain.build_walls();
    }
    if let Some(body) = options.body {
        let cell = map.cell_size().x.max(map.cell_size().y);
        if terrain.fences.is_some() && 0.0 < body && body < 2.0 * cell {
            log.warn(Warning::CellsWiderThanBody(cell));
        }
        let edge = match terrain.fences {
            _ if exits.exits.contains(&ExitChoice::Edge) => Edge::Open,
            // A grid that fits lines and polygons ends at their outer walls.
            Some(_) => Edge::Wall,
            None => Edge::Side,
        };
        terrain.fit_body(body, map.cell_size(), edge);
        require(!terrain.is_empty(), Error::BodyTooWide(body))?;
    }
    for layer in &options.open {
        let cell = map.grid.cell_sides();
        let is_narrow = |shape: &Shape| {
            (options.body)
                .is_some_and(|body| may_be_narrow(shape, body / map.unit, cell.x.max(cell.y)))
        };
        if let Some(doors) = vectors.get(layer) {
            let is_narrow = |door: &Feature| door.shapes.iter().any(is_narrow);
            warn_of_rows(layer, doors, RowFault::NarrowDoor, is_narrow, log);
        }
    }
    for layer in &options.closed {
        let features = vectors.get(layer);
        if let Some(features) = features {
            let idle = off_ground(features, terrain, map);
            if (1..features.features.len()).contains(&idle.len()) {
                log.warn(Warning::IdleClosures(layer.clone(), idle));
            }
            let is_floor = |cell| terrain.is_floor(cell);
            let is_passed = |row: &Feature| {
                row.shapes
                    .iter()
                    .any(|it| can_be_passed(it, map, &is_floor))
            };
            warn_of_rows(layer, features, RowFault::PassedClosure, is_passed, log);
        }
        let (cells, shapes) = (
            rasters.mask(layer, Cover::Touched, vectors, log)?,
            features.map(|it| it.shapes().cloned().collect()),
        );
        if terrain.close(cells, shapes, map.cell_size()) == 0 {
            log.warn(Warning::ClosesNothing(layer.clone()));
        }
    }
    if let Some(layer) = &options.dem
        && let lost @ 1.. =
            terrain.set_elevation(elevation::read(layer, options.dem_unit, rasters, log)?)
    {
        log.warn(Warning::NoElevation(layer.clone(), lost));
    }
    Ok(())
}

/// Whether a door may be narrower than a body. A point states no width. A rectangle over the arc is
/// deeper than it is wide, so any side counts that its cells could widen enough.
fn may_be_narrow(door: &Shape, body: f64, cell: f64) -> bool {
    let sides = |path: &[Point]| Vec::from_iter(path.array_windows().map(|[a, b]| a.distance(*b)));
    let widened = body - 3.0 * cell..body * (1.0 - 1e-9);
    match door {
        Shape::Point(_) => false,
        Shape::Line(line) => sides(line).iter().sum::<f64>() < widened.end,
        Shape::Polygon(rings) => rings.first().map(|ring| sides(ring)).is_some_and(|sides| {
            sides.iter().all(|&it| it < widened.end) || sides.iter().any(|it| widened.contains(it))
        }),
    }
}

/// The features that touch no walkable cell.
fn off_ground(features: &Features, terrain: &Terrain, map: &Map) -> Vec<String> {
    let misses = |feature: &&Feature| {
        let mut hits = false;
        for shape in &feature.shapes {
            rasterize(shape, map.grid, Cover::Touched, |cell| {
                hits |= terrain.is_floor(cell)
            });
        }
        !hits
    };
    let idle = features.features.iter().filter(misses);
    idle.map(|feature| features.place_of(feature)).collect()
}

/// The layers' features, if there are some and none is a raster.
fn all_drawn<'a>(layers: &'a [Source], vectors: &'a Vectors) -> Option<Drawn<'a>> {
    let each = layers
        .iter()
        .map(|layer| Some((layer, vectors.get(layer)?)));
    each.collect::<Option<Drawn>>()
        .filter(|drawn| !drawn.is_empty())
}

/// In a scan, even paper that is off-white is as light as this.
const PAPER: f32 = 200.0;

fn walkable_raster(
    layer: &Source,
    missing: &mut Missing,
    rasters: &Rasters,
    log: &Log,
) -> Result<Grid<bool>> {
    let raster = rasters.read(layer, &[], log)?;
    stated::refuse_undeclared(layer, &raster)?;
    stated::doubt_mask(layer, &raster, log);
    if raster.stored.has_transparency && raster.grid.georeferenced {
        log.warn(Warning::TransparentGround(layer.clone()));
    }
    doubt_doors(layer, &raster, 1.9, &rasters.map, log);
    if let Some(found) = raster.find(|value| value < 0.0) {
        log.warn(Warning::NegativeGround(layer.clone(), found));
    }
    let overlap = Overlap::new(raster.placement(), rasters.map.grid);
    let has_gaps = || par_count(&raster.values, f32::is_nan) > 0 || !overlap.covers_all();
    if raster.kind == Kind::FloorPlan && has_gaps() {
        let gaps = par_map(&raster.values, f32::is_nan);
        missing.unexplored = Some(overlap.gather(gaps, true, |one, other| one | other));
    }
    // Where no cell is 0, nodata is just what lies between the roads.
    let has = |test: fn(f32) -> bool| raster.find(test).is_some();
    if stated::lacks_zero(&raster) {
        log.warn(Warning::AllWalkable(layer.clone()));
    }
    if raster.stored.is_colour || has_grey_on_white(&raster.values) {
        log.warn(Warning::GreyWalls(layer.clone()));
    }
    if raster.kind == Kind::Values && has(f32::is_nan) && has(|value| value == 0.0) {
        missing.gaps = Some(overlap.sample(&par_map(&raster.values, f32::is_nan), false));
    }
    Ok(overlap.passable(par_map(&raster.values, |value| value.abs() > 0.0)))
}

/// Whether most of what is not zero is white paper, in 8 bits, in 16 or as a share, and some is grey.
fn has_grey_on_white(values: &Grid<f32>) -> bool {
    let open = par_count(values, |it| it > 0.0);
    [255.0, 65535.0, 1.0].into_iter().any(|white: f32| {
        let (black, paper) = (white / 255.0, white * PAPER / 255.0);
        2 * par_count(values, |it| (paper..=white).contains(&it)) > open
            && par_count(values, |it| it > black && it < paper) > 0
    })
}

/// Warns of a raster with walls, if resampling may shut a door to a hazard. A door of one cell stays
/// open if that is as wide as so many `cells` of the map.
fn doubt_doors(layer: &Source, raster: &Raster, cells: f64, map: &Map, log: &Log) {
    let (placement, size) = (raster.placement(), map.cell_size());
    if map.is_floor_plan
        && placement
            .finest()
            .is_some_and(|own| own * map.unit < cells * size.x.max(size.y))
        && !Overlap::new(placement, map.grid).is_identity(&raster.values)
        && raster
            .find(|value| value == 0.0 || value.is_nan())
            .is_some()
    {
        log.warn(Warning::ResampledIndoors(layer.clone()));
    }
}

fn speed_raster(
    layer: &Source,
    walkable: &Grid<bool>,
    missing: &mut Missing,
    rasters: &Rasters,
    log: &Log,
) -> Result<Grid<f32>> {
    let mut raster = rasters.quantities(layer, &[], log)?;
    if let Some(found) = raster.find(|speed| (speed < 0.0) | speed.is_infinite()) {
        return Err(Error::BadSpeed(found).at(layer));
    }
    stated::refuse_undeclared(layer, &raster)?;
    stated::doubt_zeros(layer, &raster, log);
    doubt_doors(layer, &raster, 3.0, &rasters.map, log);
    let unit = stated::unit(layer, &raster, units::metres_a_second, log);
    let scale = unit.unwrap_or(1.0) as f32;
    let is_slower = |named| named < scale.into() && !units::agree(named, scale.into());
    stated::doubt_name(layer, &raster, units::hinted_speed, is_slower, log);
    let overlap = Overlap::new(raster.placement(), rasters.map.grid);
    if par_count(&raster.values, f32::is_nan) > 0 {
        missing.add_gaps(
            overlap.sample(&par_map(&raster.values, f32::is_nan), false),
            walkable,
        );
    }
    par_update(&mut raster.values, move |_, speed| {
        *speed = speed.max(0.0) * scale
    });
    if !overlap.is_identity(&raster.values) {
        let mut most = overlap.gather(raster.values.clone(), 0.0, f32::max);
        par_zip(
            &mut most,
            walkable,
            |it, walkable| if walkable { it } else { 0.0 },
        );
        missing.top_speed = most.values().iter().copied().fold(0.0, f32::max);
    }
    let mut speeds = overlap.gather(raster.values, 0.0, f32::min);
    let fastest = speeds.values().iter().copied().fold(0.0, f32::max);
    let remedy = unit.is_none().then_some("a GeoTIFF can state its unit");
    speeds::doubt(&layer.to_string(), fastest.into(), By::Foot, remedy, log);
    if !overlap.covers_all() {
        log.warn(Warning::PartialSpeeds(layer.clone()));
        missing.add_gaps(overlap.uncovered(), walkable);
        missing
            .unexplored
            .get_or_insert_with(|| overlap.uncovered());
        par_update(&mut speeds, |cell, speed| {
            *speed = if overlap.covers(cell) { *speed } else { 0.0 }
        });
    }
    Ok(speeds)
}
