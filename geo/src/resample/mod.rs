//! Brings a raster's values onto another grid, which may be rotated or in another system.

mod mesh;
#[cfg(test)]
mod warped_tests;

use std::ops::Range;

use headstart_core::{Cell, Grid};

use super::cellwise::par_grid;
use crate::{GridSpec, Placement, Point, grid_centre};
use mesh::{Footprint, Mesh};

/// An overlap thinner than this share of a cell is a shared edge, blurred by the rounding of
/// the coordinates in a file's header.
const SLIVER: f64 = 1e-4;

/// The source cells that one target row or column overlaps.
struct Span {
    cells: Range<usize>,
    covered: bool,
}

/// How the cells of a target grid lie over those of a source grid.
pub struct Overlap(Layout);

enum Layout {
    /// Rows lie along rows, and columns along columns.
    Aligned {
        rows: Vec<Span>,
        cols: Vec<Span>,
    },
    Warped(Mesh),
}

impl Overlap {
    pub fn new(source: impl Into<Placement>, target: impl Into<Placement>) -> Self {
        let (source, target) = (source.into(), target.into());
        if !source.is_upright() || !target.is_upright() {
            return Self(Layout::Warped(Mesh::new(&source, &target)));
        }
        let (source, target) = (source.grid, target.grid);
        let edge =
            |index: usize| source.to_grid(target.to_map(Point::new(index as f64, index as f64)));
        Self(Layout::Aligned {
            rows: spans(target.rows, source.rows, |row| edge(row).y),
            cols: spans(target.cols, source.cols, |col| edge(col).x),
        })
    }

    /// The target's rows and columns.
    fn shape(&self) -> (usize, usize) {
        match &self.0 {
            Layout::Aligned { rows, cols } => (rows.len(), cols.len()),
            Layout::Warped(mesh) => mesh.shape,
        }
    }

    fn each<T: Copy + Send + Sync>(&self, value: impl Fn(Cell) -> T + Sync) -> Grid<T> {
        let (rows, cols) = self.shape();
        par_grid(rows, cols, value)
    }

    pub fn is_empty(&self) -> bool {
        let none = |spans: &[Span]| spans.iter().all(|span| span.cells.is_empty());
        match &self.0 {
            Layout::Aligned { rows, cols } => none(rows) || none(cols),
            Layout::Warped(mesh) => (mesh.cells().filter_map(|cell| mesh.footprint(cell)))
                .all(|footprint| footprint.runs().next().is_none()),
        }
    }

    /// Whether a target cell may overlap more than one source cell.
    pub fn mixes(&self) -> bool {
        match &self.0 {
            Layout::Aligned { rows, cols } => rows.iter().chain(cols).any(|it| it.cells.len() > 1),
            Layout::Warped(_) => true,
        }
    }

    /// Whether the source covers the whole of this target cell.
    pub fn covers(&self, cell: Cell) -> bool {
        match &self.0 {
            Layout::Aligned { rows, cols } => rows[cell.row].covered && cols[cell.col].covered,
            Layout::Warped(mesh) => mesh.footprint(cell).is_some_and(|it| it.is_covered()),
        }
    }

    pub fn covers_all(&self) -> bool {
        match &self.0 {
            Layout::Aligned { rows, cols } => rows.iter().chain(cols).all(|span| span.covered),
            Layout::Warped(mesh) => mesh.cells().all(|cell| self.covers(cell)),
        }
    }

    /// The target cells that the source does not wholly cover.
    pub fn uncovered(&self) -> Grid<bool> {
        let (rows, cols) = self.shape();
        match self.covers_all() {
            true => Grid::filled(rows, cols, false),
            false => self.each(|cell| !self.covers(cell)),
        }
    }

    /// Whether the two grids are upright and have the same cells.
    pub fn is_identity<T>(&self, source: &Grid<T>) -> bool {
        let same = |spans: &[Span], count: usize| {
            spans.len() == count && (0..count).all(|at| spans[at].cells == (at..at + 1))
        };
        match &self.0 {
            Layout::Aligned { rows, cols } => {
                same(rows, source.rows()) && same(cols, source.cols())
            }
            Layout::Warped(_) => false,
        }
    }

    /// Gives each target cell the `choose` of all source cells that overlap it, or `none`.
    pub fn gather<T>(&self, source: Grid<T>, none: T, choose: impl Fn(T, T) -> T + Sync) -> Grid<T>
    where
        T: Copy + Send + Sync,
    {
        if self.is_identity(&source) {
            return source;
        }
        let run = |row: usize, cols: Range<usize>| &source.values()[row * source.cols()..][cols];
        match &self.0 {
            Layout::Aligned { rows, cols } => self.each(|cell| {
                let (rows, cols) = (rows[cell.row].cells.clone(), &cols[cell.col].cells);
                let under = rows.flat_map(|row| run(row, cols.clone()));
                under.copied().reduce(&choose).unwrap_or(none)
            }),
            Layout::Warped(mesh) => self.each(|cell| {
                let chosen = mesh.footprint(cell).and_then(|footprint| {
                    let under = footprint.runs().flat_map(|(row, cols)| run(row, cols));
                    under.copied().reduce(&choose)
                });
                chosen.unwrap_or(none)
            }),
        }
    }

    /// Gives each target cell the source cell in the middle of those that overlap it, or `none`.
    pub fn sample<T: Copy + Send + Sync>(&self, source: &Grid<T>, none: T) -> Grid<T> {
        let middle = |span: &Span| span.cells.clone().nth(span.cells.len() / 2);
        self.each(|cell| match &self.0 {
            Layout::Aligned { rows, cols } => {
                let under = middle(&rows[cell.row]).zip(middle(&cols[cell.col]));
                under.map_or(none, |(row, col)| source[Cell::new(row, col)])
            }
            Layout::Warped(mesh) => {
                let under = mesh.footprint(cell).map(|it| it.centre());
                let value = under.and_then(|at| value_at(source, at.x.floor(), at.y.floor()));
                value.unwrap_or(none)
            }
        })
    }

    /// Walkable ground on the target, which joins no two places that are apart on the source.
    pub fn passable(&self, source: Grid<bool>) -> Grid<bool> {
        match &self.0 {
            Layout::Aligned { .. } => self.gather(source, false, |one, other| one & other),
            Layout::Warped(mesh) => {
                self.each(|cell| mesh.footprint(cell).is_some_and(|it| is_open(&it, &source)))
            }
        }
    }
}

/// A cell that is smaller than the source's takes the one under its centre, which keeps narrow
/// roads, and cannot step over a wall. But it could slip through where two cells touch only at a
/// corner, so it is closed near such a corner. A larger cell is open only if all under it are.
fn is_open(footprint: &Footprint, source: &Grid<bool>) -> bool {
    let (centre, reach) = (footprint.centre(), footprint.reach());
    if reach.x.max(reach.y) > 0.9 {
        let mut under = footprint.runs();
        return footprint.is_covered()
            && under.all(|(row, mut cols)| cols.all(|col| source[Cell::new(row, col)]));
    }
    let open = |x: f64, y: f64| value_at(source, x, y) == Some(true);
    let is_pinched = |x: f64, y: f64| {
        let (one, other) = (open(x - 1.0, y - 1.0), open(x, y - 1.0));
        one != other && open(x, y) == one && open(x - 1.0, y) == other
    };
    let near = |at: f64, reach: f64| {
        let corners = [at.floor(), at.floor() + 1.0].into_iter();
        corners.filter(move |corner| (corner - at).abs() <= reach)
    };
    open(centre.x.floor(), centre.y.floor())
        && !near(centre.x, reach.x).any(|x| near(centre.y, reach.y).any(|y| is_pinched(x, y)))
}

/// The value in a column and a row, which may be off the grid.
fn value_at<T: Copy>(grid: &Grid<T>, col: f64, row: f64) -> Option<T> {
    let cell = (col >= 0.0 && row >= 0.0).then(|| Cell::new(row as usize, col as usize))?;
    grid.get(cell).copied()
}

fn spans(targets: usize, sources: usize, edge: impl Fn(usize) -> f64) -> Vec<Span> {
    let span = |index| {
        let (one, other) = (edge(index), edge(index + 1));
        let sliver = SLIVER * (one - other).abs().min(1.0);
        let (low, high) = (one.min(other) + sliver, one.max(other) - sliver);
        let clamped = |at: f64| (at as usize).min(sources);
        Span {
            cells: clamped(low.floor())..clamped(high.ceil()),
            covered: low >= 0.0 && high <= sources as f64,
        }
    };
    (0..targets).map(span).collect()
}

/// The grid without so many cells on every side.
pub fn crop<T: Copy + Send + Sync>(grid: Grid<T>, border: usize) -> Grid<T> {
    if border == 0 {
        return grid;
    }
    let (rows, cols) = (grid.rows() - 2 * border, grid.cols() - 2 * border);
    par_grid(rows, cols, |cell| {
        grid[Cell::new(cell.row + border, cell.col + border)]
    })
}

/// The source at each target cell's centre; NaN outside it, or beside a cell that is NaN. A slope
/// goes on through the outer half of the outermost cells.
pub fn bilinear(values: Grid<f32>, source: impl Into<Placement>, target: GridSpec) -> Grid<f32> {
    let source: Placement = source.into();
    let mesh = (!source.is_upright()).then(|| Mesh::new(&source, &target.into()));
    let source = source.grid;
    if mesh.is_none() && source == target {
        return values;
    }
    // The two source cells around a coordinate, and their weights.
    let between = |at: f64, count: usize| {
        let (inner, own) = (at - 0.5, (at as usize).min(count - 1));
        let low = (inner as usize).min(count.saturating_sub(2));
        let weight = inner - low as f64;
        let pair = match count == 1 || (inner - own as f64).abs() < SLIVER {
            true => [(own, 1.0), (own, 0.0)],
            false => [(low, 1.0 - weight), (low + 1, weight)],
        };
        (0.0..=count as f64).contains(&at).then_some(pair)
    };
    par_grid(target.rows, target.cols, |cell| {
        let at = match &mesh {
            Some(mesh) => mesh.footprint(cell).map(|it| it.centre()),
            None => Some(source.to_grid(target.to_map(grid_centre(cell)))),
        };
        let Some(at) = at else {
            return f32::NAN;
        };
        let (Some(rows), Some(cols)) = (between(at.y, source.rows), between(at.x, source.cols))
        else {
            return f32::NAN;
        };
        let along = |row| cols.map(|(col, weight)| f64::from(values[Cell::new(row, col)]) * weight);
        rows.iter()
            .map(|&(row, weight)| along(row).iter().sum::<f64>() * weight)
            .sum::<f64>() as f32
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Frames on a lattice of quarters, so that edges are often shared and always exact.
    fn grids() -> impl Strategy<Value = GridSpec> {
        (1..7usize, 1..7usize, -8..8, -8..8, 1..9, 1..9).prop_map(|(rows, cols, x, y, w, h)| {
            let point = |x: i32, y: i32| Point::new(f64::from(x) / 4.0, f64::from(y) / 4.0);
            GridSpec::north_up(rows, cols, point(x, y), point(w, h))
        })
    }

    proptest! {
        #[test]
        fn a_cell_takes_the_least_of_those_that_overlap_it(source in grids(), target in grids()) {
            let values = Grid::from_fn(source.rows, source.cols, |c| (c.row * 31 + c.col * 17) % 23);
            let gathered = Overlap::new(source, target).gather(values.clone(), usize::MAX, usize::min);
            for cell in gathered.cells() {
                let overlaps = |other: &Cell| {
                    let (a, b) = (target.centre(cell), source.centre(*other));
                    2.0 * (a.x - b.x).abs() < source.step.x + target.step.x
                        && 2.0 * (a.y - b.y).abs() < -source.step.y - target.step.y
                };
                let least = values.cells().filter(overlaps).map(|other| values[other]).min();
                prop_assert_eq!(gathered[cell], least.unwrap_or(usize::MAX));
            }
        }

        #[test]
        fn interpolation_keeps_a_plane(source in grids(), target in grids()) {
            let plane = |point: Point| (3.0 * point.x - point.y) as f32;
            let values = Grid::from_fn(source.rows, source.cols, |cell| plane(source.centre(cell)));
            let found = bilinear(values, source, target);
            for cell in found.cells() {
                let at = target.centre(cell);
                prop_assert_eq!(found[cell].is_nan(), !source.bounds().contains(at));
                if source.rows.min(source.cols) > 1 && source.bounds().contains(at) {
                    prop_assert!((found[cell] - plane(at)).abs() < 1e-4);
                }
            }
        }
    }
}
