//! The cells where a route may end.

mod seek;
mod slivers;

use headstart_core::{Cell, Grid};
use headstart_geo::cellwise::{par_count, par_grid, par_zip};
use headstart_geo::raster::Marks;
use headstart_geo::resample::Overlap;
use headstart_geo::{Bounds, GridSpec, Placement};

pub use seek::{name_of, name_of_file, seek};
pub use slivers::warn_of_slivers;

use crate::error::require;
use crate::hazard::Hazard;
use crate::inputs::Exits;
use crate::log::Log;
use crate::map::Map;
use crate::options::values::ExitChoice;
use crate::terrain::Terrain;
use crate::{Error, ExitFault, Options, Result, Warning};
use seek::Sought;

/// The grid, the area of any vector ground, and the outline of a raster that is not upright on it.
type Extent<'a> = (GridSpec, Option<Bounds>, Option<&'a Placement>);

/// Gathers the exits of every kind. The walk to one that is off the walkable ground is added to the
/// ground, so that it takes time and must stay ahead of the hazard like any other.
pub fn gather(
    options: &Options,
    sought: Vec<Sought>,
    unreached: Option<Grid<bool>>,
    marks: &Marks,
    extent: Extent,
    terrain: &mut Terrain,
    log: &Log,
) -> Result<Exits> {
    let grid = extent.0;
    let (choices, cells) = (
        &options.exits.exits,
        Grid::filled(grid.rows, grid.cols, false),
    );
    let (mut exits, mut unusable) = (
        Exits {
            cells,
            refuges: Vec::new(),
            names: Vec::new(),
        },
        Vec::new(),
    );
    if choices.contains(&ExitChoice::Edge) && !exits.add(terrain, border(extent)) {
        unusable.push(("edge".to_owned(), ExitFault::NoEdge));
    }
    if choices.contains(&ExitChoice::Unreached)
        && !exits.add(terrain, unreached.ok_or(Error::UnreachedWithoutHazard)?)
    {
        unusable.push(("unreached".to_owned(), ExitFault::NothingUnreached));
    }
    // Without `--exits`, a plain map's are its `E`s, or else its edge.
    if choices.is_empty() {
        marks
            .exits
            .iter()
            .for_each(|&cell| exits.cells[cell] = terrain.walkable[cell]);
        if marks.exits.is_empty() && options.exits.refuges.is_empty() {
            require(*marks != Marks::default(), Error::ExitsNotGiven)?;
            exits.add(terrain, border(extent));
        }
    }
    for Sought {
        name,
        is_refuge,
        shape,
        found,
    } in sought
    {
        match found.and_then(|found| found.cells(grid, terrain)) {
            Ok(cells) => {
                if let Some(shape) = shape.filter(|_| is_refuge) {
                    terrain.shelters.add(&shape, &cells);
                }
                exits.add_named(name, &cells, is_refuge);
            }
            Err(fault) => unusable.push((name, fault)),
        }
    }
    if !exits.cells.values().contains(&true) {
        let ground = options.layers().next().ok_or(Error::NoMap)?.clone();
        return Err(Error::NoExit { ground, unusable });
    }
    if !unusable.is_empty() {
        log.warn(Warning::UnusableExits(unusable));
    }
    Ok(exits)
}

impl Exits {
    /// Adds those of the cells that are walkable, and says whether there were any.
    fn add(&mut self, terrain: &Terrain, mut cells: Grid<bool>) -> bool {
        par_zip(&mut cells, &terrain.walkable, |exit, walkable| {
            exit & walkable
        });
        par_zip(&mut self.cells, &cells, |one, other| one | other);
        par_count(&cells, |exit| exit) > 0
    }

    fn add_named(&mut self, name: String, cells: &[Cell], is_refuge: bool) {
        cells.iter().for_each(|&cell| self.cells[cell] = true);
        self.refuges.extend(cells.iter().filter(|_| is_refuge));
        self.names.extend(cells.first().map(|&cell| (cell, name)));
    }
}

/// Ground that was cropped may end in the hazard's path, which the door of a building does not.
pub fn doubt_cropped_ground(
    options: &Options,
    (map, extent): (&Map, Extent),
    exits: &Exits,
    hazard: &Hazard,
    log: &Log,
) {
    let is_model = !options.hazard.layers().is_empty() || options.hazard.perimeters().is_some();
    let is_building = map.is_floor_plan && map.crs.is_none() || options.hazard.is_indoors();
    if !is_model || is_building || !options.exits.exits.contains(&ExitChoice::Edge) {
        return;
    }
    let mut reached = border(extent);
    par_zip(&mut reached, &exits.cells, |edge, exit| edge & exit);
    par_zip(&mut reached, hazard.arrival(), |exit, time| {
        exit & time.is_finite()
    });
    if par_count(&reached, |exit| exit) > 0 {
        log.warn(Warning::EdgeInHazard);
    }
}

fn border((grid, drawn, outline): Extent) -> Grid<bool> {
    outline.map_or_else(|| edge(grid, drawn), |it| edge_of(it, grid))
}

/// The border of a raster that is not upright on the grid: the last cells that it wholly covers,
/// and those beyond them.
fn edge_of(raster: &Placement, grid: GridSpec) -> Grid<bool> {
    let outside = Overlap::new(raster.clone(), grid.padded(1)).uncovered();
    par_grid(grid.rows, grid.cols, |cell| {
        let around = [(1, 1), (0, 1), (2, 1), (1, 0), (1, 2)];
        (around.iter()).any(|(row, col)| outside[Cell::new(cell.row + row, cell.col + col)])
    })
}

/// The grid's border. A grid for vector ground also covers people, so there it is the border of
/// the area that is `drawn`.
pub fn edge(grid: GridSpec, drawn: Option<Bounds>) -> Grid<bool> {
    let area = drawn.unwrap_or(grid.bounds());
    let (one, other) = (grid.to_grid(area.min), grid.to_grid(area.max));
    // The first and last whose centres are inside; a line's end may take one more.
    let inner = |a: f64, b: f64| {
        (
            (a.min(b) - 0.5).ceil() as usize,
            (a.max(b) - 0.5).floor() as usize,
        )
    };
    let (rows, cols) = (inner(one.y, other.y), inner(one.x, other.x));
    par_grid(grid.rows, grid.cols, move |cell| {
        cell.row <= rows.0 || cell.row >= rows.1 || cell.col <= cols.0 || cell.col >= cols.1
    })
}
