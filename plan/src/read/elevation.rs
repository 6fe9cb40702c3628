//! The ground's heights, in metres on the map's grid.

use headstart_core::terrain::Moves;
use headstart_core::{Cell, Grid};
use headstart_geo::cellwise::par_update;
use headstart_geo::crs::Crs;
use headstart_geo::resample::bilinear;
use headstart_geo::text::words;
use headstart_geo::{Placement, Point, Source, grid_centre, units};
use rayon::prelude::*;

use super::rasters::Rasters;
use super::stated;
use crate::log::Log;
use crate::map::Map;
use crate::options::values::HeightUnit;
use crate::terrain::Terrain;
use crate::{Error, Result, Warning};

/// A ridge that is higher than this share of a cell takes longer to cross than the grid's error.
const RIDGE: f32 = 0.25;
/// From about this slope on, two steps at 45 degrees to it are quicker than one straight up.
const SWITCHBACK: f64 = 0.35;

pub fn read(
    layer: &Source,
    given: Option<HeightUnit>,
    rasters: &Rasters,
    log: &Log,
) -> Result<Grid<f32>> {
    let (map, mut raster) = (&rasters.map, rasters.quantities(layer, &[], log)?);
    let of_system = raster.crs.as_ref().and_then(|crs| crs.height_unit());
    let (own, given) = (
        stated::unit(layer, &raster, units::metres, log).or(of_system.map(f64::abs)),
        given.map(HeightUnit::metres),
    );
    if let Some((own, _)) = own
        .zip(given)
        .filter(|&(own, given)| !units::agree(own, given))
    {
        let stated = raster.unit.unwrap_or_else(|| format!("{own} m"));
        return Err(Error::OtherUnit {
            stated,
            option: "dem-unit",
        }
        .at(layer));
    }
    // With no vertical system, heights in feet are usual only where the coordinates are too.
    let own_unit = raster.crs.as_ref().and_then(|crs| crs.unit);
    let usual = |crs: &Crs| own_unit.filter(|_| own != Some(1.0) && !crs.keys.is_vertical());
    let expected = of_system.or(raster.crs.as_ref().map(|crs| usual(crs).unwrap_or(1.0)));
    let differs = |(own, other): (f64, f64)| !units::agree(own, other.abs());
    if given.is_none() && own.zip(expected).is_some_and(differs) {
        log.warn(Warning::TwoHeightUnits(layer.clone()));
    }
    if given.is_none() {
        // Metres in a name are most often the size of a cell.
        let is_foot = |named| units::agree(named, units::FOOT);
        let is_other = |named| is_foot(named) && !own.is_some_and(is_foot);
        stated::doubt_name(layer, &raster, units::metres, is_other, log);
    }
    let has_other_unit = map.unit != 1.0 || own_unit.is_some_and(|unit| unit != 1.0);
    if own.or(given).is_none() && map.grid.georeferenced && has_other_unit {
        log.warn(Warning::HeightsInMetres(layer.clone()));
    }
    // No ground is so high or low: such a value is nodata that the file does not declare.
    let is_real = |height: f32| -9999.0 < height && height < 32767.0 && height != -999.0;
    let is_depth = raster.is_depth || of_system.is_some_and(|unit| unit < 0.0);
    let suggests_depth =
        |word: &String| ["depth", "downward"].iter().any(|it| word.starts_with(it));
    if !is_depth && words(&raster.name).iter().any(suggests_depth) {
        log.warn(Warning::DepthsAsHeights(layer.clone()));
    }
    let unit = own.or(given).unwrap_or(1.0) as f32 * if is_depth { -1.0 } else { 1.0 };
    par_update(&mut raster.values, |_, height| {
        *height = if is_real(*height) {
            *height * unit
        } else {
            f32::NAN
        }
    });
    let placement = raster.placement();
    if let Some(at) = missed_step(&raster.values, &placement, map) {
        log.warn(Warning::MissedSteps(layer.clone(), at));
    }
    Ok(bilinear(raster.values, placement, map.grid))
}

/// A place on the map that is steeper than 1 in 2, if the map's cells are too large to show it.
fn missed_step(heights: &Grid<f32>, cells: &Placement, map: &Map) -> Option<Point> {
    let (run, size) = (cells.finest()? * map.unit, map.cell_size());
    if size.x.max(size.y) < 1.25 * run {
        return None;
    }
    let is_step = |&Cell { row, col }: &Cell| {
        let before = [(row.saturating_sub(1), col), (row, col.saturating_sub(1))];
        let own = heights[Cell::new(row, col)];
        (before.iter())
            .any(|&(row, col)| f64::from(heights[Cell::new(row, col)] - own).abs() > run / 2.0)
    };
    let steps = heights.cells().filter(is_step);
    let mut places = steps.filter_map(|cell| cells.to_map(grid_centre(cell)));
    places.find(|&place| map.grid.cell_at(place).is_some())
}

/// Warns of slopes that the moves on these heights do not see. `places` are where people are.
pub fn doubt(
    layer: &Source,
    (terrain, moves): (&Terrain, Moves),
    places: &[Option<Point>],
    map: &Map,
    log: &Log,
) {
    let Some(heights) = &terrain.elevation else {
        return;
    };
    let cells = places.iter().filter_map(|&it| map.grid.cell_at(it?));
    let unknown = cells.filter(|&cell| !terrain.given()[cell] && !heights[cell].is_finite());
    if let rows @ 1.. = unknown.count() {
        log.warn(Warning::PeopleWithoutHeight(layer.clone(), rows));
    }
    let size = map.cell_size();
    let least = RIDGE * size.x.min(size.y) as f32;
    if let Some(cell) = skipped_ridge(heights, &terrain.walkable, least, moves) {
        log.warn(Warning::SkippedRidge(layer.clone(), map.grid.centre(cell)));
    }
    let rise = (SWITCHBACK * size.x.hypot(size.y)) as f32;
    if terrain.has_lines
        && let Some(cell) = switchback(heights, &terrain.walkable, rise)
    {
        log.warn(Warning::Switchbacks(layer.clone(), map.grid.centre(cell)));
    }
}

/// A diagonal of more than this rise that can be climbed only by two steps, as on a line's cells.
fn switchback(heights: &Grid<f32>, walkable: &Grid<bool>, rise: f32) -> Option<Cell> {
    let is_one = |&Cell { row, col }: &Cell| {
        let [a, b, c, d] =
            [(0, 0), (0, 1), (1, 0), (1, 1)].map(|it| Cell::new(row + it.0, col + it.1));
        [[a, d, b, c], [b, c, a, d]]
            .into_iter()
            .any(|[from, to, left, right]| {
                walkable[from]
                    && walkable[to]
                    && walkable[left] != walkable[right]
                    && (heights[to] - heights[from]).abs() > rise
            })
    };
    first_cell(heights.rows() - 1, heights.cols() - 1, is_one)
}

/// The first cell in so many rows and columns that passes a test.
fn first_cell(rows: usize, cols: usize, test: impl Fn(&Cell) -> bool + Sync) -> Option<Cell> {
    let in_row = |row| (0..cols).map(|col| Cell::new(row, col)).find(&test);
    (0..rows).into_par_iter().find_map_first(in_row)
}

/// A move takes its slope from its two ends, and so steps over a ridge or a ditch between them.
fn skipped_ridge(
    heights: &Grid<f32>,
    walkable: &Grid<bool>,
    least: f32,
    moves: Moves,
) -> Option<Cell> {
    // The ends of a move and then the cells between, as rows and columns from a corner.
    const MOVES: [[(usize, usize); 4]; 5] = [
        [(0, 0), (1, 1), (0, 1), (1, 0)],
        [(0, 0), (1, 2), (0, 1), (1, 1)],
        [(1, 0), (0, 2), (0, 1), (1, 1)],
        [(0, 0), (2, 1), (1, 0), (1, 1)],
        [(0, 1), (2, 0), (1, 0), (1, 1)],
    ];
    let moves = match moves {
        Moves::Four => &[],
        Moves::Eight => &MOVES[..1],
        _ => &MOVES[..],
    };
    let skips = |&Cell { row, col }: &Cell| {
        moves.iter().any(|cells| {
            let cells = cells.map(|(down, across)| Cell::new(row + down, col + across));
            let [from, to, left, right] =
                cells.map(|it| heights.get(it).map_or(f32::NAN, |&it| it));
            (left + right - from - to).abs() > 2.0 * least && cells.iter().all(|&it| walkable[it])
        })
    };
    first_cell(heights.rows(), heights.cols(), skips)
}
