//! Cells for lines and polygons: fine enough to keep them apart, or else a warning that they are not.

use headstart_core::{Cell, Grid};
use headstart_geo::gaps::{self, Gap, GapKind, REACH};
use headstart_geo::rasterize::{Crossing, trace};
use headstart_geo::vector::Shape;
use headstart_geo::{Bounds, Point};

use crate::Warning;
use crate::log::Log;
use crate::map::Map;

/// A grid of this many cells takes a few seconds.
pub const CHEAP_CELLS: usize = 16_000_000;
/// In metres. Cells of this size put a walker's times out by under a minute.
const COARSEST: f64 = 10.0;
/// A spreading hazard should cross a cell in this many seconds.
const SPREAD_CROSSING: f64 = 60.0;
/// In metres. Shapes that are nearer than this touch.
const TOUCHING: f64 = 1e-3;

/// A cell for ground that has no raster to follow, in the map's units: a round size of which some
/// hundreds span it.
pub fn for_area(ground: Bounds, unit: f64) -> f64 {
    let metres = (ground.diagonal() * unit / 200.0).clamp(0.01, COARSEST);
    let power = 10f64.powf(metres.log10().floor());
    let round = [5.0, 2.0, 1.0]
        .map(|digit| digit * power)
        .into_iter()
        .find(|&size| size <= metres);
    round.unwrap_or(power) / unit
}

/// Into how many parts each way to divide a cell, so that the shapes stay apart. `rate` is that of
/// a spreading hazard, in m/s, and `unit` the metres in one of the map's units.
pub fn divisions(
    shapes: &[&Shape],
    cell: Point,
    area: Bounds,
    unit: f64,
    rate: Option<f64>,
) -> f64 {
    let side = cell.x.max(cell.y);
    let cells = ((area.max.x - area.min.x) / cell.x).max(1.0)
        * ((area.max.y - area.min.y) / cell.y).max(1.0);
    // With an odd number of parts, the centre of a cell is still that of one.
    let odd = |parts: f64| 2.0 * ((parts - 1.0) / 2.0 - 1e-9).ceil().max(0.0) + 1.0;
    let most = odd((CHEAP_CELLS as f64 / cells).sqrt() - 2.0);
    let parts = |size: f64| odd(side / size);
    let coarsest = rate.map_or(COARSEST, |rate| COARSEST.min(rate * SPREAD_CROSSING));
    let least = parts(coarsest / unit).min(most);
    let needed = |gap: &Gap| match gap.kind {
        GapKind::Apart | GapKind::Neck => parts(gap.width() / REACH),
        GapKind::Winding => 5.0 * least,
        GapKind::Crossing => least,
    };
    // A gap that no affordable cell keeps open is left to the warning.
    let found = gaps::find(shapes, &[], side / least, TOUCHING / unit).unwrap_or_default();
    found
        .iter()
        .map(needed)
        .filter(|&parts| parts <= most)
        .fold(least, f64::max)
}

/// Warns wherever the cells that were made of shapes, each with its speed, join what is apart.
pub fn warn_of_gaps(shapes: &[(&Shape, f32)], walkable: &Grid<bool>, map: &Map, log: &Log) {
    let [ground, water] = [true, false].map(|moves| {
        Vec::from_iter(
            shapes
                .iter()
                .filter(|it| (it.1 > 0.0) == moves)
                .map(|it| it.0),
        )
    });
    let (grid, cell) = (map.grid, map.grid.step.x.abs().max(map.grid.step.y.abs()));
    let beside = match water.is_empty() {
        true => Some(Vec::new()),
        false => gaps::beside(&ground, &water, cell, TOUCHING / map.unit),
    };
    let found = gaps::find(&ground, &water, cell, TOUCHING / map.unit);
    let Some(found) = found.zip(beside).map(|(gaps, more)| [gaps, more].concat()) else {
        return log.warn(Warning::GapsNotChecked);
    };
    // A shape on the grid's very edge is drawn in the last cell, though it traces beyond it.
    let is_walkable = |at: Crossing| grid.cell(at.row, at.col).is_none_or(|cell| walkable[cell]);
    let is_wrong = |gap: &&Gap| match gap.kind {
        // A way that cells shut stops people, which is cautious, but indoors the hazard too.
        GapKind::Neck => {
            map.is_floor_plan
                && (!trace(grid.to_grid(gap.from), grid.to_grid(gap.to)).any(is_walkable)
                    || walls_meet(gap, walkable, map))
        }
        _ => trace(grid.to_grid(gap.from), grid.to_grid(gap.to)).all(is_walkable),
    };
    for kind in [
        GapKind::Apart,
        GapKind::Crossing,
        GapKind::Winding,
        GapKind::Neck,
    ] {
        let wrong = Vec::from_iter(
            found
                .iter()
                .filter(|gap| gap.kind == kind)
                .filter(is_wrong)
                .copied(),
        );
        if let Some(gap) = wrong.iter().min_by(|a, b| a.width().total_cmp(&b.width())) {
            log.warn(Warning::Joined {
                kind,
                places: gaps::places(&wrong, cell),
                at: gap.from.towards(gap.to, 0.5),
            });
        }
    }
}

/// Whether the walls' cells on the two sides of a gap touch near it, as they may at a slant even
/// though a cell between them is open.
fn walls_meet(gap: &Gap, walkable: &Grid<bool>, map: &Map) -> bool {
    let Some((from, to)) = map.grid.cell_at(gap.from).zip(map.grid.cell_at(gap.to)) else {
        return false;
    };
    let is_near_wall = |cell: Cell| {
        let is_near = |at: usize, a: usize, b: usize| a.min(b) <= at + 1 && at <= a.max(b) + 1;
        !walkable[cell]
            && is_near(cell.row, from.row, to.row)
            && is_near(cell.col, from.col, to.col)
    };
    if walkable[from] {
        return false;
    }
    let (mut wall, mut done) = (vec![from], 0);
    while let Some(&cell) = wall.get(done) {
        for next in map.grid.around(cell) {
            if is_near_wall(next) && !wall.contains(&next) {
                wall.push(next);
            }
        }
        done += 1;
    }
    wall.contains(&to)
}
