//! The doors of `--open`, and those that may have stayed shut.

use std::collections::BTreeSet;
use std::ops::Range;

use headstart_core::{Cell, Grid};
use headstart_geo::cellwise::par_zip;
use headstart_geo::rasterize::{Cover, rasterize};
use headstart_geo::regions::{Joined, Regions, Runs};
use headstart_geo::vector::Features;
use headstart_geo::{GridSpec, Point};

use super::rasters::Rasters;
use super::vectors::Vectors;
use crate::log::Log;
use crate::map::Map;
use crate::options::GroundOptions;
use crate::terrain::Terrain;
use crate::{Result, Warning};

/// In metres: floor that is this near a door may be just behind its wall.
const THICKEST_WALL: f64 = 1.0;
/// In metres: floor that is narrower may be the hollow of a wall.
const NARROWEST_ROOM: f64 = 0.5;
/// In square metres.
const SMALLEST_ROOM: f64 = 1.0;
/// In square metres: a wall of 0.2 m, for over a metre.
const SMALLEST_HOLLOW: f64 = 0.25;
/// In cells. What is longer is an area that is cleared, and is not checked as a door.
const LONGEST_DOOR: usize = 512;

/// Clears the doors, and gives the cells that were shut.
pub fn open(
    terrain: &mut Terrain,
    options: &GroundOptions,
    rasters: &Rasters,
    vectors: &Vectors,
    log: &Log,
) -> Result<Vec<Cell>> {
    let (map, mut opened) = (&rasters.map, Vec::new());
    let mut all: Option<(Grid<bool>, Grid<bool>)> = None;
    for layer in &options.open {
        if let Some(at) = vectors
            .get(layer)
            .and_then(|it| opened_by_mistake(it, terrain, map.grid))
        {
            log.warn(Warning::DoorOpensMore(layer.clone(), at));
        }
        let mask = rasters.mask(layer, Cover::Touched, vectors, log)?;
        let (doors, _) = all.get_or_insert_with(|| (mask.clone(), terrain.walkable.clone()));
        par_zip(doors, &mask, |earlier, door| earlier | door);
        let shut = terrain.open(&mask);
        if shut.is_empty() {
            log.warn(Warning::OpensNothing(layer.clone()));
        }
        opened.extend(shut);
    }
    if let Some((doors, floor)) = all {
        if let Some(cell) = stops_short(&doors, &floor, map.cell_size()) {
            log.warn(Warning::DoorStopsShort(map.grid.centre(cell)));
        }
        if options.body.is_none_or(|it| it < NARROWEST_ROOM)
            && let Some(cell) = opened_hollow(&doors, &floor, map.cell_size())
        {
            log.warn(Warning::OpenedHollow(map.grid.centre(cell)));
        }
    }
    terrain.stated_speeds = None;
    Ok(opened)
}

/// Warns of floor that the hazard spares, in a room with an exit. A room with none is told of as sealed off.
pub fn doubt_spared(
    spared: &Grid<bool>,
    floor: &Grid<bool>,
    exits: &Grid<bool>,
    map: &Map,
    log: &Log,
) {
    let (rooms, size) = (pieces(floor), map.cell_size());
    let mut has_exit = vec![false; rooms.sizes.len()];
    for (row, mut cols, room) in rooms.runs() {
        has_exit[room] |= cols.any(|col| exits[Cell::new(row, col)]);
    }
    let found = pieces(spared).sizes.into_iter().find(|&(first, cells)| {
        cells as f64 * size.x * size.y >= SMALLEST_ROOM
            && rooms.of(first).is_some_and(|room| has_exit[room])
    });
    if let Some((first, _)) = found {
        log.warn(Warning::SparedRoom(map.grid.centre(first)));
    }
}

/// Where a door shares its cell with a wall that it does not touch.
fn opened_by_mistake(doors: &Features, terrain: &Terrain, grid: GridSpec) -> Option<Point> {
    let fences = terrain.fences.as_ref()?;
    let cell = doors.shapes().find_map(|door| {
        let mut cells = Vec::new();
        rasterize(door, grid, Cover::Touched, |cell| cells.push(cell));
        cells.retain(|&cell| !terrain.walkable[cell]);
        fences.beside_door(door, &cells, grid)
    });
    cell.map(|cell| grid.centre(cell))
}

/// A cell of a door that does not join two rooms, though it is near floor that it misses.
fn stops_short(doors: &Grid<bool>, floor: &Grid<bool>, cell_size: Point) -> Option<Cell> {
    let each = pieces(doors);
    let mut spans = Vec::from_iter(each.sizes.iter().map(|(it, _)| (it.row, it.col..it.col)));
    for (row, cols, door) in each.runs() {
        let own = &spans[door].1;
        spans[door] = (row, own.start.min(cols.start)..own.end.max(cols.end));
    }
    let grown = |span: Range<usize>, size: f64, count: usize| {
        let reach = ((THICKEST_WALL / size).ceil() as usize).min(LONGEST_DOOR) + 1;
        let around = span.start.saturating_sub(reach)..(span.end + reach).min(count);
        (span.len() <= LONGEST_DOOR).then_some(around)
    };
    let width = room_width(cell_size);
    spans.into_iter().enumerate().find_map(|(door, span)| {
        let first = each.sizes[door].0;
        let rows = grown(first.row..span.0 + 1, cell_size.y, floor.rows())?;
        let cols = grown(span.1, cell_size.x, floor.cols())?;
        let around = |test: &dyn Fn(Cell) -> bool| {
            Grid::from_fn(rows.len(), cols.len(), |it| {
                test(Cell::new(rows.start + it.row, cols.start + it.col))
            })
        };
        let own = around(&|it| each.of(it) == Some(door));
        let is_apart = || pieces(&around(&|it| floor[it] || doors[it])).sizes.len() > 1;
        (sides(&own, &around(&|it| floor[it]), width) < 2 && is_apart()).then_some(first)
    })
}

/// How many rooms a door lies on or beside. A room is so many cells wide, and goes on to the
/// edge of what is around the door, as the floor inside its arc does not.
fn sides(door: &Grid<bool>, floor: &Grid<bool>, width: usize) -> usize {
    let (floors, rows, cols) = (pieces(floor), floor.rows(), floor.cols());
    let at_edge = |(row, run, piece): (usize, Range<usize>, usize)| {
        (row == 0 || row + 1 == rows || run.start == 0 || run.end == cols).then_some(piece)
    };
    let long = BTreeSet::from_iter(floors.runs().filter_map(at_edge));
    let rooms = &wide(&floors, cols, width) & &long;
    (&touched(door, floor, &floors) & &rooms).len()
}

/// A cell of some floor that a door opens, and that is too narrow to be a room. Architects draw a wall
/// as two lines, and a door's rectangle takes away the jamb that closes them.
fn opened_hollow(doors: &Grid<bool>, floor: &Grid<bool>, cell_size: Point) -> Option<Cell> {
    let floors = pieces(floor);
    let width = room_width(cell_size);
    let narrow = &touched(doors, floor, &floors) - &wide(&floors, floor.cols(), width);
    let is_long =
        |&(_, cells): &(Cell, usize)| cells as f64 * cell_size.x * cell_size.y >= SMALLEST_HOLLOW;
    Some(
        narrow
            .into_iter()
            .map(|it| floors.sizes[it])
            .find(is_long)?
            .0,
    )
}

/// That of the narrowest room, in cells.
fn room_width(cell_size: Point) -> usize {
    (NARROWEST_ROOM / cell_size.x.max(cell_size.y)).ceil() as usize
}

/// The pieces that hold a square of so many cells a side.
fn wide(floors: &Regions, cols: usize, width: usize) -> BTreeSet<usize> {
    // For each column, the last row of floor, and how many rows of floor end there.
    let mut columns = vec![(0, 0); cols];
    let mut found = BTreeSet::new();
    for (row, run, piece) in floors.runs() {
        let mut tall = 0;
        for (last, height) in &mut columns[run] {
            (*last, *height) = (row, if *last + 1 == row { *height + 1 } else { 1 });
            tall = if *height >= width { tall + 1 } else { 0 };
            found.extend((tall == width).then_some(piece));
        }
    }
    found
}

/// The pieces of floor that doors lie on or beside.
fn touched(door: &Grid<bool>, floor: &Grid<bool>, floors: &Regions) -> BTreeSet<usize> {
    let beside = door.cells().filter(|&it| door[it]).flat_map(|it| {
        let step = |(row, col)| {
            Cell::new(
                it.row.wrapping_add_signed(row),
                it.col.wrapping_add_signed(col),
            )
        };
        [(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)].map(step)
    });
    let touched = beside.filter(|&it| floor.contains(it));
    touched.filter_map(|it| floors.of(it)).collect()
}

fn pieces(cells: &Grid<bool>) -> Regions {
    Regions::new(Runs::new(cells, |it| it), Joined::BySides)
}
