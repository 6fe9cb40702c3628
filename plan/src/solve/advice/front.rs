//! The trigger line: the edge of the ground that the hazard has surely taken when the order is due.
//!
//! Runs that start in the same place share one line, around the ground that *each* has taken by its
//! own time to order. That is the line farthest out from the people, and every run touches it in time.

use headstart_core::{Cell, Grid};
use headstart_geo::Point;
use headstart_geo::buffer::least_within;
use headstart_geo::cellwise::par_map;
use rustc_hash::FxHashMap;

use crate::advice::TriggerLine;
use crate::solve::Study;

/// The ground behind one line.
struct Front {
    runs: Vec<usize>,
    order_by: f64,
    /// In reading order.
    cells: Vec<u32>,
}

#[derive(Default)]
pub struct Fronts {
    fronts: Vec<Front>,
    /// The runs in which the order is due before the hazard can be seen.
    pub unseen: usize,
}

impl Fronts {
    /// Adds a run, which is counted from 1.
    pub fn add(&mut self, run: usize, arrival: &Grid<f32>, order_by: f64, study: &Study) {
        if order_by == f64::INFINITY {
            return;
        }
        let taken = taken(arrival, order_by, study);
        let (taken, times) = (taken.values(), arrival.values());
        let cells = Vec::from_iter((0..taken.len() as u32).filter(|&at| taken[at as usize]));
        let time = |at: &u32| times[*at as usize];
        let Some(start) = cells.iter().min_by(|a, b| time(a).total_cmp(&time(b))) else {
            self.unseen += 1;
            return;
        };
        let mut fronts = self.fronts.iter_mut();
        match fronts.find(|front| front.cells.binary_search(start).is_ok()) {
            Some(front) => {
                front.cells.retain(|&at| taken[at as usize]);
                front.order_by = front.order_by.min(order_by);
                front.runs.push(run);
            }
            None => self.fronts.push(Front {
                runs: vec![run],
                order_by,
                cells,
            }),
        }
    }

    pub fn lines(self, study: &Study) -> Vec<TriggerLine> {
        let line = |front: Front| {
            let mut inside = study.map.filled(false);
            for at in front.cells {
                inside.values_mut()[at as usize] = true;
            }
            let on_map = |[x, y]: Corner| study.map.grid.to_map(Point::new(x as f64, y as f64));
            let paths = edges(&inside).into_iter();
            TriggerLine {
                runs: front.runs,
                order_by_s: front.order_by,
                paths: Vec::from_iter(paths.map(|it| it.into_iter().map(on_map).collect())),
            }
        };
        self.fronts.into_iter().map(line).collect()
    }
}

/// The arrivals are early on purpose, which is safe for a route. But someone who watches for the
/// hazard itself would give the order late by as much, so all that is taken back here.
fn taken(arrival: &Grid<f32>, time: f64, study: &Study) -> Grid<bool> {
    let mut until = time - study.assumptions.caution.margin;
    if study.asked.is_stepped {
        // What is gained after one step is sure to be there only at the next.
        let times = arrival.values().iter().map(|&it| f64::from(it));
        let last = times.filter(|&it| it <= until).fold(f64::MIN, f64::max);
        until = last.next_down();
    }
    let taken = par_map(arrival, move |it| f64::from(it) <= until);
    let size = study.map.cell_size();
    let widening = f64::from(study.hazard.is_widened()) * size.x.min(size.y);
    let retreats = [study.asked.standoff, widening]
        .into_iter()
        .filter(|&it| it > 0.0);
    retreats.fold(taken, |taken, metres| least_within(&taken, size, metres))
}

/// A column and a row of the lines between cells.
type Corner = [usize; 2];

/// The sides that have a set cell on one side and another cell on the other, joined into paths.
fn edges(inside: &Grid<bool>) -> Vec<Vec<Corner>> {
    // Each goes clockwise round its cell.
    let mut sides = Vec::new();
    for Cell { row, col } in inside.cells().filter(|&cell| inside[cell]) {
        let corners = [
            [col, row],
            [col + 1, row],
            [col + 1, row + 1],
            [col, row + 1],
        ];
        let (above, left) = (row.wrapping_sub(1), col.wrapping_sub(1));
        let beside = [(above, col), (row, col + 1), (row + 1, col), (row, left)];
        for (side, (row, col)) in beside.into_iter().enumerate() {
            let other = Cell::new(row, col);
            if inside.contains(other) && !inside[other] {
                sides.push((corners[side], corners[(side + 1) % 4]));
            }
        }
    }
    let mut onward = FxHashMap::<Corner, Vec<Corner>>::default();
    for &(from, to) in &sides {
        onward.entry(from).or_default().push(to);
    }
    // Paths that end at the map's border must be followed from their starts.
    let is_inner =
        |[x, y]: Corner| (1..inside.cols()).contains(&x) && (1..inside.rows()).contains(&y);
    sides.sort_by_key(|side| is_inner(side.0));
    let mut paths = Vec::new();
    for (mut at, _) in sides {
        let mut path = vec![at];
        while let Some(next) = onward.get_mut(&at).and_then(Vec::pop) {
            if let [.., before, _] = path[..]
                && (before[0] == next[0] || before[1] == next[1])
            {
                path.pop();
            }
            path.push(next);
            at = next;
        }
        paths.extend((path.len() > 1).then_some(path));
    }
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edge_goes_round_an_island_but_not_along_the_border() {
        let cells = "##... #.... ...#. .....".bytes().filter(|&it| it != b' ');
        let inside = Grid::from_values(4, 5, cells.map(|it| it == b'#').collect()).unwrap();
        let shore = vec![[2, 0], [2, 1], [1, 1], [1, 2], [0, 2]];
        let island = vec![[3, 2], [4, 2], [4, 3], [3, 3], [3, 2]];
        assert_eq!(edges(&inside), [shore, island]);
    }
}
