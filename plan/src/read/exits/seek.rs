//! Looks for an exit's place on the walkable ground.

use headstart_core::Cell;
use headstart_geo::outline::Outline;
use headstart_geo::rasterize::{Cover, rasterize};
use headstart_geo::segment::Segment;
use headstart_geo::vector::{Feature, Features, Shape, column_key, is_blank};
use headstart_geo::{GridSpec, Point, Source, grid_centre};

use crate::fences::Fences;
use crate::log::Log;
use crate::options::ExitOptions;
use crate::options::values::{ExitChoice, Place};
use crate::read::rasters::Rasters;
use crate::read::vectors::Vectors;
use crate::snap::{Snap, Snapper, Walk};
use crate::terrain::{Barrier, Terrain};
use crate::{ExitFault, Result, Warning};

/// An exit may lie this many cells beyond the grid, as a door in a plan's outer wall does.
const MAX_CELLS_OFF_GRID: f64 = 2.0;
/// One that is beside a wall may be moved this many cells towards the ground on its own side.
const MAX_CELLS_SHORT: usize = 3;
/// So many of an exit's cells may be too narrow for `--body` just by lying in sharp corners.
const MAX_CELLS_PINCHED: usize = 4;

/// An exit that was given by itself, once it has been looked for on the map.
pub struct Sought {
    pub name: String,
    pub is_refuge: bool,
    /// Unless it is a raster's cells.
    pub shape: Option<Shape>,
    pub found: Result<Found, ExitFault>,
}

pub enum Found {
    Cells(Vec<Cell>),
    /// It is off the walkable ground, at the start of this walk.
    Beside(Walk),
}

/// Looks for the exits and refuges that are given as places.
pub fn seek(
    options: &ExitOptions,
    snapper: &Snapper,
    rasters: &Rasters,
    vectors: &Vectors,
    log: &Log,
) -> Result<Vec<Sought>> {
    let exits = options
        .exits
        .iter()
        .filter_map(ExitChoice::place)
        .map(|place| (place, false));
    let mut sought = Vec::new();
    for (place, is_refuge) in exits.chain(options.refuges.iter().map(|place| (place, true))) {
        sought.extend(seek_one(place, is_refuge, snapper, rasters, vectors, log)?);
    }
    // Such a walk becomes ground for everyone, although it may cross a river or pass a closure.
    let usual = snapper.map.usual_snap(snapper.terrain.body);
    let long = sought.iter().filter_map(|exit: &Sought| match exit.found {
        Ok(Found::Beside(walk)) if walk.metres > usual => Some((exit.name.clone(), walk.metres)),
        _ => None,
    });
    let long = Vec::from_iter(long);
    if !long.is_empty() {
        log.warn(Warning::LongWalks(long));
    }
    let grid = snapper.map.grid;
    let named = |test: &dyn Fn(&Walk) -> bool| {
        let passes = |exit: &&Sought| matches!(&exit.found, Ok(Found::Beside(walk)) if test(walk));
        Vec::from_iter(sought.iter().filter(passes).map(|exit| exit.name.clone()))
    };
    let cramped = named(&|walk| snapper.is_cramped(walk));
    if !cramped.is_empty() {
        log.warn(Warning::CrampedExits(cramped));
    }
    let beyond = named(&|walk| grid.cell_holding(walk.from).is_none());
    if !beyond.is_empty() && snapper.hazard.is_unknown_beyond() {
        log.warn(Warning::ExitsOffMap(beyond));
    }
    Ok(sought)
}

fn seek_one(
    place: &Place,
    is_refuge: bool,
    snapper: &Snapper,
    rasters: &Rasters,
    vectors: &Vectors,
    log: &Log,
) -> Result<Vec<Sought>> {
    let (grid, terrain) = (snapper.map.grid, snapper.terrain);
    // The border cell that stands for a refuge beyond the grid is a way out, but no shelter.
    let sought = |name, shape: Option<&Shape>, found| Sought {
        name,
        shape: shape.cloned(),
        is_refuge: is_refuge
            && !matches!(found, Ok(Found::Beside(Walk { from, .. })) if grid.cell_holding(from).is_none()),
        found,
    };
    let layer = match place {
        Place::Point(point) => {
            let shape = &Shape::Point(*point);
            return Ok(vec![sought(
                point.to_string(),
                Some(shape),
                locate(snapper, shape),
            )]);
        }
        Place::Layer(layer) => layer,
    };
    let file = name_of_file(layer);
    let Some(features) = vectors.get(layer) else {
        let mask = rasters.mask(layer, Cover::Centres, vectors, log)?;
        let cells: Vec<_> = mask
            .cells()
            .filter(|&cell| mask[cell] && terrain.walkable[cell])
            .collect();
        let found = if cells.is_empty() {
            Err(ExitFault::NotWalkable)
        } else {
            Ok(Found::Cells(cells))
        };
        return Ok(vec![sought(file.to_string(), None, found)]);
    };
    let mut all = Vec::new();
    for feature in &features.features {
        let name = name_of(layer, features, feature);
        let placeless = feature
            .shapes
            .is_empty()
            .then(|| (None, Err(ExitFault::NoPlace)));
        let located = feature
            .shapes
            .iter()
            .map(|shape| (Some(shape), locate(snapper, shape)));
        let with_source =
            |fault| ExitFault::At(Box::new(fault), layer.clone(), features.place_of(feature));
        all.extend(
            located
                .chain(placeless)
                .map(|(shape, found)| sought(name.clone(), shape, found.map_err(with_source))),
        );
    }
    all.extend(
        all.is_empty()
            .then(|| sought(file.to_string(), None, Err(ExitFault::Empty))),
    );
    Ok(all)
}

pub fn name_of_file(layer: &Source) -> String {
    layer
        .name()
        .file_name()
        .unwrap_or_default()
        .display()
        .to_string()
}

/// What the user calls an exit.
pub fn name_of(layer: &Source, features: &Features, feature: &Feature) -> String {
    let label = |key| {
        let column = features
            .columns
            .iter()
            .position(|name| column_key(name) == key)?;
        Some(feature.attributes[column].trim()).filter(|label| !is_blank(label))
    };
    match (label("name"), label("id")) {
        (Some(name), _) => name.to_owned(),
        (None, Some(id)) => format!("{} id {id}", name_of_file(layer)),
        (None, None) => format!("{} {}", name_of_file(layer), features.place_of(feature)),
    }
}

/// A shape's walkable cells, or else the shortest walk to it, or else why there is none.
fn locate(snapper: &Snapper, shape: &Shape) -> Result<Found, ExitFault> {
    let (grid, terrain) = (snapper.map.grid, snapper.terrain);
    let mut cells = Vec::new();
    rasterize(shape, grid, Cover::Centres, |cell| cells.push(cell));
    if cells.iter().any(|&cell| terrain.walkable[cell]) {
        cells.retain(|&cell| terrain.walkable[cell]);
        return Ok(Found::Cells(cells));
    }
    if let Some(&cell) = cells.iter().find(|&&cell| terrain.given()[cell]) {
        return Err(if snapper.hazard.unknown()[cell] {
            ExitFault::Unknown
        } else {
            ExitFault::Closed
        });
    }
    // A line across a door that is too narrow must not be reached by way of its doorposts.
    let is_floor = |&cell: &Cell| terrain.barriers[cell] == Barrier::Tight;
    if cells.iter().any(is_floor) {
        cells.retain(is_floor);
        let mut narrow = cells.iter().filter(|&&cell| snapper.is_too_narrow(cell));
        if narrow
            .nth(MAX_CELLS_PINCHED.min((cells.len() - 1) / 2))
            .is_some()
        {
            return Err(ExitFault::Barred);
        }
    }
    let places: Vec<Point> = match shape {
        Shape::Line(_) | Shape::Polygon(_) if !cells.is_empty() => {
            let centres = Vec::from_iter(cells.iter().map(|&cell| grid.centre(cell)));
            match &terrain.fences {
                Some(fences) => own_side(shape, centres, fences, grid),
                None => centres,
            }
        }
        _ => shape.points().collect(),
    };
    let at_edge = grid
        .bounds()
        .grown(MAX_CELLS_OFF_GRID * grid.step.x.abs().max(grid.step.y.abs()));
    // Chosen on the ground as it was given, so that a closure cannot move it to another street.
    let near = places.into_iter().filter(|&place| at_edge.contains(place));
    let near = near.map(|place| (snapper.metres_to_ground(place), place));
    // Lengths are not negative, so their bits sort as they do.
    let Some((_, place)) = near.min_by_key(|it| it.0.map(f64::to_bits)) else {
        return Err(ExitFault::OffMap(grid.bounds()));
    };
    Err(match snapper.snap_exit(place) {
        Snap::Joined(walk) => return Ok(Found::Beside(walk)),
        Snap::TooFar(metres) => ExitFault::TooFar(metres),
        Snap::Closed(_) => ExitFault::Closed,
        Snap::Barred => ExitFault::Barred,
        Snap::Unknown if grid.cell_at(place).is_some() => ExitFault::Unknown,
        Snap::Unknown => ExitFault::BeyondWithHazard,
    })
}

/// The centres of a shape's cells. One that is across a fence from the shape gives way to the
/// shape's nearest point.
fn own_side(shape: &Shape, centres: Vec<Point>, fences: &Fences, grid: GridSpec) -> Vec<Point> {
    let outline = Outline::new(shape);
    let place = |centre: Point| {
        let is_across = |&own: &Point| {
            let way = Segment::new(grid.to_grid(own), grid.to_grid(centre));
            !outline.holds(centre) && fences.meet(way)
        };
        outline.nearest(centre).filter(is_across).unwrap_or(centre)
    };
    centres.into_iter().map(place).collect()
}

impl Found {
    /// The exit's cells, once the walk to it has been made walkable.
    pub fn cells(self, grid: GridSpec, terrain: &mut Terrain) -> Result<Vec<Cell>, ExitFault> {
        let walk = match self {
            Self::Cells(cells) => return Ok(cells),
            Self::Beside(walk) => walk,
        };
        let mut path: Vec<Cell> = walk
            .crossings()
            .filter_map(|at| grid.cell(at.row, at.col))
            .collect();
        if terrain
            .elevation
            .as_ref()
            .is_some_and(|heights| path.iter().any(|&cell| !heights[cell].is_finite()))
        {
            return Err(ExitFault::NoElevation);
        }
        if path.iter().any(|&cell| terrain.closures.contains(cell)) {
            return Err(ExitFault::Closed);
        }
        // A cell that holds a wall stays shut, or the exit could be reached from its far side.
        let line = Segment::new(walk.from, grid_centre(walk.to));
        let is_wall = |cell: &Cell| {
            let fences = terrain.fences.as_ref();
            !terrain.walkable[*cell] && fences.is_some_and(|it| it.need(*cell, line))
        };
        match path.iter().rposition(is_wall) {
            Some(MAX_CELLS_SHORT..) => return Err(ExitFault::Barred),
            Some(last) => drop(path.drain(..=last)),
            None => {}
        }
        let end = path.first().copied().unwrap_or(walk.to);
        let speed = terrain.speed_at(walk.to);
        for cell in path {
            if !terrain.walkable[cell] {
                terrain.add(cell, speed);
            }
        }
        Ok(vec![end])
    }
}
