//! The corners of lines and polygons that cells cut.
//!
//! At a bend or a junction, the cells of the two legs may share a side, so that nobody needs those at
//! the tip. That saves only a few steps, until a closure or the hazard takes the tip. So may the cells on
//! either side of a sharp notch in a polygon.

mod forks;
mod notches;

use std::collections::{BTreeSet, VecDeque};

use headstart_core::{Cell, Grid};
use headstart_geo::rasterize::{Cover, rasterize};
use headstart_geo::vector::Shape;

use crate::Warning;
use crate::map::Map;
use forks::forks;
use notches::notches;

/// A longer way round, in cells, is a gap, and is told of as one.
const LONGEST: usize = 10;
/// In seconds. A tip that is taken no sooner than this before its legs are last used is within the grid's error.
const SOONER: f32 = 60.0;
/// In cells. Shapes that are no farther apart are taken to meet.
const SEAM: f64 = 1e-3;

/// Bits of a cell: a line leads on to the next cell in its row or its column, it is in a polygon, it is on a line,
/// or a line ends in it.
const ACROSS: u8 = 1;
const DOWN: u8 = 2;
const AREA: u8 = 4;
const LINE: u8 = 8;
const END: u8 = 16;

/// For each corner, the cells along the ground from one leg to the other.
#[derive(Default)]
pub struct Corners(Vec<Vec<Cell>>);

impl Corners {
    /// From shapes and their speeds.
    pub fn new(shapes: &[(&Shape, f32)], map: &Map) -> Self {
        let ground = || shapes.iter().filter(|it| it.1 > 0.0).map(|it| it.0);
        let is_line = |shape: &&Shape| matches!(shape, Shape::Line(_));
        let (mut links, mut cells, mut entries) = (map.filled(0u8), Vec::new(), Vec::new());
        for area in ground().filter(|it| !is_line(it)) {
            rasterize(area, map.grid, Cover::Centres, |cell| links[cell] |= AREA);
        }
        for line in ground().filter(is_line) {
            // Where a line passes through a corner, its cells are not in the order of their sides.
            let (mut last, mut trace) = ([None; 2], Vec::new());
            rasterize(line, map.grid, Cover::Touched, |cell| {
                cells.extend((links[cell] & LINE == 0).then_some(cell));
                links[cell] |= LINE;
                for (first, bit) in last.iter().filter_map(|&it| link(it?, cell)) {
                    links[first] |= bit;
                }
                last = [Some(cell), last[0]];
                trace.extend((trace.last() != Some(&cell)).then_some(cell));
            });
            for &end in trace.first().into_iter().chain(trace.last()) {
                links[end] |= END;
            }
            // A line may be in a polygon's cell a little before it is in the polygon.
            for _ in 0..2 {
                let is_entry = |&at: &usize| links[trace[at]] & AREA > links[trace[at - 1]] & AREA;
                let way = |at: usize| [&trace[at..trace.len().min(at + 3)], &[trace[at]]].concat();
                entries.extend((1..trace.len()).filter(is_entry).map(way));
                trace.reverse();
            }
        }
        let is_area = |cell: Cell| links[cell] & AREA != 0;
        let pairs = cells
            .iter()
            .flat_map(|&cell| map.grid.around(cell).map(move |other| [cell, other]));
        let cut = pairs.filter(|&[one, other]| {
            let is_ground = is_area(other) || one < other && links[other] & LINE != 0;
            !is_area(one)
                && is_ground
                && link(one, other).is_some()
                && !are_linked(&links, one, other)
        });
        // A line may end on a polygon's side, in a cell that is not the polygon's.
        let is_drawn = |a, b| {
            are_linked(&links, a, b)
                || links[a] & (AREA | END) != 0 && is_area(b) && link(a, b).is_some()
        };
        let bends = cut.filter_map(|ends| way_round(ends, map, is_drawn));
        let mut forks = forks(ground(), map.grid);
        forks.retain(|way| !(is_area(way[0]) && is_area(way[way.len() - 1])));
        let notches = notches(&Vec::from_iter(ground()), &links, map.grid);
        let is_step = |a: Cell, b: Cell| {
            link(a, b).is_some() && is_area(b) && !notches.contains(&[a.min(b), a.max(b)])
        };
        let tips = notches
            .iter()
            .filter_map(|&ends| way_round(ends, map, is_step));
        Self(bends.chain(forks).chain(tips).chain(entries).collect())
    }

    /// Of the corners whose legs are still a way out once the tip is shut or taken.
    pub fn warning(
        &self,
        walkable: &Grid<bool>,
        arrival: &Grid<f32>,
        deadline: &Grid<f32>,
        map: &Map,
    ) -> Option<Warning> {
        let tips = BTreeSet::from_iter(self.0.iter().filter_map(|way| {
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
