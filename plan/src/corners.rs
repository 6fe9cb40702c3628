//! The corners of lines and polygons that cells cut.
//!
//! At a bend or a junction, the cells of the two legs may share a side, so that nobody needs those at
//! the tip. That saves only a few steps, until a closure or the hazard takes the tip. So may the cells on
//! either side of a sharp notch in a polygon.

use std::collections::{BTreeSet, VecDeque};

use headstart_core::{Cell, Grid};
use headstart_geo::rasterize::{Cover, rasterize};
use headstart_geo::vector::{Interior, Shape};
use headstart_geo::{GridSpec, Point};
use rayon::prelude::*;

use crate::Warning;
use crate::map::Map;

/// A longer way round, in cells, is a gap, and is told of as one.
const LONGEST: usize = 10;
/// In seconds. A tip that is taken no sooner than this before its legs are last used is within the grid's error.
const SOONER: f32 = 60.0;
/// In cells. Polygons that are no farther apart are taken to meet.
const SEAM: f64 = 1e-3;

/// Bits of a cell: a line leads on to the next cell in its row or its column, it is in a polygon, or it is on a line.
const ACROSS: u8 = 1;
const DOWN: u8 = 2;
const AREA: u8 = 4;
const LINE: u8 = 8;

/// For each corner, the cells along the ground from one leg to the other.
#[derive(Default)]
pub struct Corners(Vec<Vec<Cell>>);

impl Corners {
    /// From shapes and their speeds.
    pub fn new(shapes: &[(&Shape, f32)], map: &Map) -> Self {
        let ground = || shapes.iter().filter(|it| it.1 > 0.0).map(|it| it.0);
        let is_line = |shape: &&Shape| matches!(shape, Shape::Line(_));
        let (mut links, mut cells) = (map.filled(0u8), Vec::new());
        for line in ground().filter(is_line) {
            // Where a line passes through a corner, its cells are not in the order of their sides.
            let mut last = [None; 2];
            rasterize(line, map.grid, Cover::Touched, |cell| {
                cells.extend((links[cell] & LINE == 0).then_some(cell));
                links[cell] |= LINE;
                for (first, bit) in last.iter().filter_map(|&it| link(it?, cell)) {
                    links[first] |= bit;
                }
                last = [Some(cell), last[0]];
            });
        }
        for area in ground().filter(|it| !is_line(it)) {
            rasterize(area, map.grid, Cover::Centres, |cell| links[cell] |= AREA);
        }
        let pairs = cells.iter().flat_map(|&cell| {
            [(0, 1), (1, 0)]
                .map(|(down, across)| [cell, Cell::new(cell.row + down, cell.col + across)])
        });
        let is_bare_line = |cell| links.get(cell).is_some_and(|it| it & (LINE | AREA) == LINE);
        let cut = pairs.filter(|&[one, other]| {
            is_bare_line(one) && is_bare_line(other) && !are_linked(&links, one, other)
        });
        let linked = |cell| Vec::from_iter(linked(&links, cell, map));
        // Both legs may reach the tip through one cell.
        let spurs = cells.iter().filter_map(|&tip| match linked(tip)[..] {
            [fork] if is_bare_line(fork) && linked(fork).len() > 2 => Some(vec![fork, tip, fork]),
            _ => None,
        });
        let bends = cut.filter_map(|ends| way_round(ends, map, |a, b| are_linked(&links, a, b)));
        let notches = notches(&Vec::from_iter(ground()), &links, map.grid);
        let is_step = |a: Cell, b: Cell| {
            link(a, b).is_some() && links[b] & AREA != 0 && !notches.contains(&[a.min(b), a.max(b)])
        };
        let tips = notches
            .iter()
            .filter_map(|&ends| way_round(ends, map, is_step));
        Self(bends.chain(spurs).chain(tips).collect())
    }

    /// Of the corners whose legs are still a way out once the tip is shut or taken.
    pub fn warning(
        &self,
        walkable: &Grid<bool>,
        arrival: &Grid<f32>,
        deadline: &Grid<f32>,
        map: &Map,
    ) -> Option<Warning> {
        let tips = Vec::from_iter(self.0.iter().filter_map(|way| {
            let ends = [way[0], way[way.len() - 1]];
            let is_used_after = |time: f32| ends.iter().all(|&end| deadline[end] >= time);
            way.iter().find(|&&cell| match walkable[cell] {
                true => arrival[cell].is_finite() && is_used_after(arrival[cell] + SOONER),
                false => is_used_after(0.0),
            })
        }));
        let first = map.grid.centre(**tips.first()?);
        Some(Warning::CutCorners(tips.len(), first))
    }
}

/// The earlier of two cells that share a side, and its bit for the other.
fn link(one: Cell, other: Cell) -> Option<(Cell, u8)> {
    let bit = match (one.row.abs_diff(other.row), one.col.abs_diff(other.col)) {
        (0, 1) => ACROSS,
        (1, 0) => DOWN,
        _ => return None,
    };
    Some((one.min(other), bit))
}

fn are_linked(links: &Grid<u8>, one: Cell, other: Cell) -> bool {
    link(one, other).is_some_and(|(first, bit)| links[first] & bit != 0)
}

/// The cells to which a line leads on from one.
fn linked(links: &Grid<u8>, cell: Cell, map: &Map) -> impl Iterator<Item = Cell> {
    let around = map.grid.around(cell);
    around.filter(move |&next| are_linked(links, cell, next))
}

/// The cells that share a side and have their centres in polygons, but something else between them.
fn notches(ground: &[&Shape], links: &Grid<u8>, grid: GridSpec) -> BTreeSet<[Cell; 2]> {
    let land = Interior::new(ground.iter().copied());
    let rings = ground.iter().flat_map(|shape| match shape {
        Shape::Polygon(rings) => &rings[..],
        _ => &[],
    });
    let sides = Vec::from_iter(rings.flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1))));
    // Where a side crosses the middle of each row or, with x and y swapped, of each column.
    let across = |(&from, &to): (&Point, &Point), is_swapped: bool| {
        let turned = move |at: Point| if is_swapped { at.swapped() } else { at };
        let [a, b] = [from, to].map(|at| turned(grid.to_grid(at)));
        let count = if is_swapped { grid.cols } else { grid.rows };
        let first = move |y: f64| ((y - 0.5).ceil() as usize).min(count);
        let land = &land;
        (first(a.y.min(b.y))..first(a.y.max(b.y))).filter_map(move |row| {
            let y = row as f64 + 0.5;
            let x = a.towards(b, (y - a.y) / (b.y - a.y)).x;
            let on_map = |x| grid.to_map(turned(Point::new(x, y)));
            let centres = [0.5, 1.5].map(|by| on_map((x - 0.5).floor() + by));
            let [one, other] =
                centres.map(|at| grid.cell_at(at).filter(|&it| links[it] & AREA != 0));
            let (one, other) = one.zip(other)?;
            let is_gap = [-SEAM, SEAM]
                .iter()
                .any(|by| !land.contains(on_map(x + by)));
            (is_gap && centres.iter().all(|&at| land.contains(at))).then_some([one, other])
        })
    };
    let each = sides.into_par_iter();
    each.flat_map_iter(|side| across(side, false).chain(across(side, true)))
        .collect()
}

/// The shortest way by steps that pass a test, by a breadth-first search.
fn way_round(
    [from, to]: [Cell; 2],
    map: &Map,
    is_step: impl Fn(Cell, Cell) -> bool,
) -> Option<Vec<Cell>> {
    let (mut seen, mut open) = (vec![from], VecDeque::from([vec![from]]));
    while let Some(way) = open.pop_front().filter(|way| way.len() <= LONGEST) {
        let last = way[way.len() - 1];
        for next in map.grid.around(last).filter(|&next| is_step(last, next)) {
            let longer = || [&way[..], &[next]].concat();
            if next == to {
                return Some(longer());
            } else if !seen.contains(&next) {
                seen.push(next);
                open.push_back(longer());
            }
        }
    }
    None
}
