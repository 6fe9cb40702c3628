//! The cells that a point, a line or a polygon takes.

use headstart_core::Cell;

use super::vector::rings::{Winding, area, sides};
use super::vector::{Interior, Shape};
use crate::{Bounds, GridSpec, Point};

/// Less than this many cells is rounding error.
const NOTHING: f64 = 1e-7;

/// An area whose mean width is under this many cells may fall apart if only centres count.
const THIN: f64 = 2.0;

/// One cell on a segment's way, and the shares of the segment at which it is entered and left.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    pub row: i64,
    pub col: i64,
    pub entered: f64,
    pub left: f64,
}

/// The cells along a segment in grid space, in order. They are joined by sides: where the
/// segment passes through a corner, both cells beside it are included.
pub fn trace(from: Point, to: Point) -> impl Iterator<Item = Crossing> {
    let cell = |point: Point| (point.y.floor() as i64, point.x.floor() as i64);
    let ((mut row, mut col), last) = (cell(from), cell(to));
    let (down, across) = ((last.0 - row).signum(), (last.1 - col).signum());
    let tolerance = NOTHING / from.distance(to).max(1.0);
    let (mut entered, mut done) = (0.0, false);
    let steps = std::iter::from_fn(move || {
        if done {
            return None;
        }
        let leaves = |at: i64, last: i64, from: f64, to: f64| match last.cmp(&at) {
            std::cmp::Ordering::Equal => f64::INFINITY,
            std::cmp::Ordering::Less => (at as f64 - from) / (to - from),
            std::cmp::Ordering::Greater => (at as f64 + 1.0 - from) / (to - from),
        };
        let (by_row, by_col) = (
            leaves(row, last.0, from.y, to.y),
            leaves(col, last.1, from.x, to.x),
        );
        let left = by_row.min(by_col).min(1.0);
        let here = Crossing {
            row,
            col,
            entered,
            left,
        };
        let corner = (by_row - by_col).abs() < tolerance;
        let beside = |row, col| {
            corner.then_some(Crossing {
                row,
                col,
                entered: left,
                left,
            })
        };
        let found = [
            Some(here),
            beside(row + down, col),
            beside(row, col + across),
        ];
        done = (row, col) == last;
        row += if corner || by_row < by_col { down } else { 0 };
        col += if corner || by_col < by_row { across } else { 0 };
        entered = left;
        Some(found)
    });
    steps.flatten().flatten()
}

/// Which cells a polygon takes. A line always takes all that it crosses.
#[derive(Clone, Copy, PartialEq)]
pub enum Cover {
    /// Every cell that it overlaps at all.
    Touched,
    /// The cells whose centres it holds. So that a path stays connected and a wall stays a
    /// wall, a thin polygon takes all that it overlaps, and a thin hole removes all that it does.
    Centres,
}

/// Calls `take` with each cell of the shape that is on the grid, perhaps more than once.
pub fn rasterize(shape: &Shape, grid: GridSpec, cover: Cover, mut take: impl FnMut(Cell)) {
    let in_grid = |line: &[Point]| {
        line.iter()
            .map(|&point| grid.to_grid(point))
            .collect::<Vec<_>>()
    };
    match shape {
        // A point on an edge or a corner touches all the cells that meet there.
        Shape::Point(point) if cover == Cover::Touched => {
            let corners =
                Bounds::around([grid.to_grid(*point)]).map(|at| at.grown(NOTHING).corners());
            corners
                .into_iter()
                .flatten()
                .filter_map(|at| grid.cell(at.y.floor() as i64, at.x.floor() as i64))
                .for_each(take);
        }
        Shape::Point(point) => grid.cell_at(*point).into_iter().for_each(take),
        Shape::Line(line) => {
            // A line of one point is a segment from that point to itself.
            for (from, to) in sides(&in_grid(line)).take(line.len().max(2) - 1) {
                crossings(from, to, grid).for_each(|(cell, _)| take(cell));
            }
        }
        Shape::Polygon(rings) => {
            let rings: Vec<_> = rings.iter().map(|ring| in_grid(ring)).collect();
            polygon(&rings, grid, cover, &mut take);
        }
    }
}

/// Whether a ring, with no holes, is so thin that it takes every cell that it overlaps.
pub fn is_thin(ring: &[Point], grid: GridSpec) -> bool {
    let ring = Vec::from_iter(ring.iter().map(|&point| grid.to_grid(point)));
    is_narrow(area(&ring).abs(), length(&ring))
}

fn is_narrow(area: f64, outline: f64) -> bool {
    2.0 * area < THIN * outline
}

fn polygon(rings: &[Vec<Point>], grid: GridSpec, cover: Cover, take: &mut impl FnMut(Cell)) {
    let Some((shell, holes)) = rings.split_first() else {
        return;
    };
    // A wall that is seen from above has no area, and would vanish if it ran along the cells' edges.
    if cover == Cover::Touched && area(shell).abs() < NOTHING {
        let cells = sides(shell).flat_map(|(from, to)| crossings(from, to, grid));
        cells.for_each(|(cell, _)| take(cell));
    }
    let inside = area(shell).abs() - holes.iter().map(|hole| area(hole).abs()).sum::<f64>();
    if cover == Cover::Touched || is_narrow(inside, rings.iter().map(|ring| length(ring)).sum()) {
        fill(rings, grid, take);
        return rings
            .iter()
            .flat_map(|ring| outline(ring, grid))
            .for_each(take);
    }
    let thin_holes = holes
        .iter()
        .filter(|hole| is_narrow(area(hole).abs(), length(hole)));
    let mut walls: Vec<Cell> = thin_holes.flat_map(|hole| outline(hole, grid)).collect();
    walls.sort_unstable();
    fill(rings, grid, &mut |cell| {
        if walls.binary_search(&cell).is_err() {
            take(cell);
        }
    });
}

/// The cells whose centres are inside.
fn fill(rings: &[Vec<Point>], grid: GridSpec, take: &mut impl FnMut(Cell)) {
    let first_centre = |at: f64, count: usize| ((at - 0.5).ceil() as usize).min(count);
    let mut cuts: Vec<(usize, f64, bool, bool)> = Vec::new();
    for (at, ring) in rings.iter().enumerate() {
        for (a, b) in sides(ring) {
            let rows = first_centre(a.y.min(b.y), grid.rows)..first_centre(a.y.max(b.y), grid.rows);
            let x = |row: usize| a.towards(b, (row as f64 + 0.5 - a.y) / (b.y - a.y)).x;
            cuts.extend(rows.map(|row| (row, x(row), a.y < b.y, at > 0)));
        }
    }
    cuts.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let mut winding = Winding::default();
    for &[(row, from, is_rising, is_hole), (_, to, ..)] in cuts.array_windows() {
        winding.cross(is_rising, is_hole);
        if winding.is_inside() {
            let cols = first_centre(from, grid.cols)..first_centre(to, grid.cols);
            cols.for_each(|col| take(Cell::new(row, col)));
        }
    }
}

/// The cells that a ring passes through. Running along a cell's edge is not passing through it.
fn outline(ring: &[Point], grid: GridSpec) -> impl Iterator<Item = Cell> {
    let on_edge = |a: f64, b: f64| (a - a.round()).abs().max((b - a.round()).abs()) < NOTHING;
    sides(ring)
        .filter(move |(a, b)| !on_edge(a.x, b.x) && !on_edge(a.y, b.y))
        .flat_map(move |(a, b)| crossings(a, b, grid))
        .filter_map(|(cell, length)| (length > NOTHING).then_some(cell))
}

/// The cells of the grid along a segment, each with the length that lies in it.
fn crossings(from: Point, to: Point, grid: GridSpec) -> impl Iterator<Item = (Cell, f64)> {
    let far = Point::new(grid.cols as f64, grid.rows as f64);
    let around = Bounds {
        min: Point::default(),
        max: far,
    }
    .grown(1.0);
    // The grid's edges belong to it, as they do for a point, whatever rounding has made of them.
    let inward = move |at: Point| {
        let nudged = |at: f64, edge: f64| match (-NOTHING..=edge + NOTHING).contains(&at) {
            true => at.clamp(0.0, edge.next_down()),
            false => at,
        };
        Point::new(nudged(at.x, far.x), nudged(at.y, far.y))
    };
    clip(inward(from), inward(to), around)
        .into_iter()
        .flat_map(move |(from, to)| {
            let length = from.distance(to);
            trace(from, to).filter_map(move |at| {
                Some((grid.cell(at.row, at.col)?, (at.left - at.entered) * length))
            })
        })
}

/// The corners of the part of a shape that lies within bounds.
pub fn corners_within(shape: &Shape, bounds: Bounds) -> Vec<Point> {
    let mut corners = Vec::from_iter(shape.points().filter(|&point| bounds.contains(point)));
    let all: Vec<_> = match shape {
        Shape::Point(_) => Vec::new(),
        Shape::Line(line) => line.array_windows().map(|&[from, to]| (from, to)).collect(),
        Shape::Polygon(rings) => rings.iter().flat_map(|ring| sides(ring)).collect(),
    };
    let parts = all
        .into_iter()
        .filter_map(|(from, to)| clip(from, to, bounds));
    corners.extend(parts.flat_map(|(from, to)| [from, to]));
    let interior = Interior::new([shape].into_iter());
    corners.extend(
        bounds
            .corners()
            .into_iter()
            .filter(|&corner| interior.contains(corner)),
    );
    corners
}

/// The part of a segment within bounds, so that a far-away end costs nothing.
fn clip(from: Point, to: Point, bounds: Bounds) -> Option<(Point, Point)> {
    let (mut start, mut end) = (0.0f64, 1.0f64);
    let (min, max) = (bounds.min, bounds.max);
    for (from, to, min, max) in [(from.x, to.x, min.x, max.x), (from.y, to.y, min.y, max.y)] {
        let (one, other) = ((min - from) / (to - from), (max - from) / (to - from));
        (start, end) = (start.max(one.min(other)), end.min(one.max(other)));
    }
    let cut = |whole: Point, share| {
        if bounds.contains(whole) {
            whole
        } else {
            from.towards(to, share)
        }
    };
    let (from, to) = (cut(from, start), cut(to, end));
    let near = bounds.grown(1.0);
    (start <= end && near.contains(from) && near.contains(to)).then_some((from, to))
}

fn length(ring: &[Point]) -> f64 {
    sides(ring).map(|(a, b)| a.distance(b)).sum()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::super::regions::{Joined, Regions, Runs};
    use super::*;

    const SIDE: usize = 12;

    fn cells(shape: &Shape, cover: Cover) -> BTreeSet<Cell> {
        let grid = GridSpec {
            origin: Point::default(),
            ..GridSpec::of_pixels(SIDE, SIDE)
        };
        let mut cells = BTreeSet::new();
        rasterize(shape, grid, cover, |cell| _ = cells.insert(cell));
        cells
    }

    fn pieces(holds: impl Fn(Cell) -> bool + Sync) -> Regions {
        Regions::new(
            Runs::new(&headstart_core::Grid::from_fn(SIDE, SIDE, holds), |held| {
                held
            }),
            Joined::BySides,
        )
    }

    fn rectangle(left: f64, top: f64, right: f64, bottom: f64) -> Vec<Point> {
        let (min, max) = (Point::new(left, top), Point::new(right, bottom));
        Bounds { min, max }.corners().to_vec()
    }

    #[test]
    fn a_polygon_with_no_area_touches_what_a_line_does() {
        let ring = rectangle(3.0, 1.5, 3.0, 6.5);
        let [flat, line] = [Shape::Polygon(vec![ring.clone()]), Shape::Line(ring)]
            .map(|it| cells(&it, Cover::Touched));
        assert_eq!((flat.len(), flat), (6, line));
    }

    /// Points on a lattice of quarters, which often fall on edges and corners.
    fn points() -> impl Strategy<Value = Point> {
        (0..=48, 0..=48).prop_map(|(x, y)| Point::new(f64::from(x) / 4.0, f64::from(y) / 4.0))
    }

    proptest! {
        #[test]
        fn a_line_is_joined_by_sides_and_holds_all_its_points(line in prop::collection::vec(points(), 2..5)) {
            let taken = cells(&Shape::Line(line.clone()), Cover::Centres);
            prop_assert_eq!(pieces(|cell| taken.contains(&cell)).sizes.len(), 1);
            for (pair, step) in line.windows(2).flat_map(|pair| (0..=32).map(move |step| (pair, step))) {
                let point = Shape::Point(pair[0].towards(pair[1], f64::from(step) / 32.0));
                prop_assert!(cells(&point, Cover::Centres).is_subset(&taken));
            }
        }

        #[test]
        fn a_thin_polygon_stays_in_one_piece(from in points(), to in points()) {
            prop_assume!((from.y - to.y).abs() > 1.0 && from.x.max(to.x) < 11.0);
            let beside = |point: Point| Point::new(point.x + 0.3, point.y);
            let taken = cells(&Shape::Polygon(vec![vec![from, to, beside(to), beside(from)]]), Cover::Centres);
            prop_assert_eq!(pieces(|cell| taken.contains(&cell)).sizes.len(), 1);
        }
    }

    #[test]
    fn a_polygon_that_shares_an_edge_with_a_cell_does_not_take_it() {
        let square = Shape::Polygon(vec![rectangle(2.0, 2.0, 5.0, 4.0)]);
        assert_eq!(cells(&square, Cover::Touched).len(), 6);
    }

    #[test]
    fn holes_stay_open_however_thin() {
        let shell = rectangle(-1e9, -1e9, 1e9, 1e9);
        let pond = Shape::Polygon(vec![shell.clone(), rectangle(3.0, 3.0, 9.0, 9.0)]);
        assert_eq!(cells(&pond, Cover::Centres).len(), SIDE * SIDE - 36);
        let wall = cells(
            &Shape::Polygon(vec![shell, rectangle(6.1, -5.0, 6.2, 20.0)]),
            Cover::Centres,
        );
        assert_eq!(pieces(|cell| wall.contains(&cell)).sizes.len(), 2);
    }
}
