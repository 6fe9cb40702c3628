//! One person's search, forward from where they stand.
//!
//! It is A*, guided by the time to an exit with no hazard, and it never enters a cell too late for
//! its deadline. Most people need no search at all, because the guide's own route is safe for
//! them. Those who do can stop as soon as the guide's route is safe from where they have got to.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::fan::{Fan, Stepper, after};
use super::moves::BRUSHED;
use super::router::AT_EXIT;
use super::search::REPORT_EVERY;
use super::visits::Visits;
use super::{Error, Moves, Route, Router};
use crate::Cell;

/// One way of reaching a cell.
#[derive(Clone, Copy)]
struct Trail {
    /// The least is taken first.
    rank: (f64, f64),
    cell: Cell,
    seconds: f64,
    leave_by: f64,
}

pub(super) struct Forward<'a> {
    pub router: &'a Router<'a>,
    pub stepper: Stepper<'a>,
    /// What turns the guide's seconds into this walker's.
    pub slowing: f64,
    /// Whether the router's deadlines are for someone at least as fast, and so bound this walker's.
    pub bounded: bool,
    pub visits: &'a mut Visits,
    pub report: &'a dyn Fn() -> Result<(), Error>,
}

impl Forward<'_> {
    /// The quickest route whose leave-by time is after `need`.
    pub fn quickest(&mut self, start: Cell, need: f64) -> Result<Option<Route>, Error> {
        let first = self.first_trail(start);
        if first.leave_by.min(self.latest_at(self.index(start))) <= need {
            return Ok(None);
        }
        if let Ok(route) = self.follow(first, &[], need) {
            return Ok(Some(route));
        }
        self.visits.clear();
        self.visits.record(start, 0.0, 0);
        let mut heap = BinaryHeap::from([first]);
        let (mut taken, mut followed) = (0usize, 0);
        while let Some(trail) = heap.pop() {
            if trail.seconds > self.visits.seconds(trail.cell) {
                continue;
            }
            taken += 1;
            if taken.is_multiple_of(REPORT_EVERY / 8) {
                (self.report)()?;
            }
            // Following the guide in vain must not cost more than the search does.
            if followed <= taken || self.router.guide_moves[self.index(trail.cell)] == AT_EXIT {
                match self.follow(trail, &[], need) {
                    Ok(_) => {
                        return Ok(self
                            .follow(first, &self.moves_to(trail.cell, start), need)
                            .ok());
                    }
                    Err(steps) => followed += steps,
                }
            }
            self.extend(trail, need, |this, mut next, k| {
                this.visits.record(next.cell, next.seconds, k);
                // Open ground has many routes of one length. Press on along one of them.
                let estimate = this.estimate(&next);
                let tied = estimate <= trail.rank.0 * (1.0 + 1e-12);
                next.rank = (if tied { trail.rank.0 } else { estimate }, -next.seconds);
                heap.push(next);
            });
        }
        Ok(None)
    }

    /// The latest leave-by time of any route, for a walker who has no map of deadlines.
    ///
    /// Trails are taken by the latest start that they might yet allow. So a later one to the same
    /// cell is of use only if it is quicker.
    pub fn deadline(&mut self, start: Cell) -> Result<f64, Error> {
        self.visits.clear();
        let mut first = self.first_trail(start);
        first.rank.0 = -first.leave_by.min(self.latest_at(self.index(start)));
        let mut heap = BinaryHeap::from([first]);
        let (mut best, mut taken, mut followed) = (f64::NEG_INFINITY, 0usize, 0);
        while let Some(trail) = heap.pop().filter(|trail| -trail.rank.0 > best) {
            if trail.seconds >= self.visits.seconds(trail.cell) {
                continue;
            }
            self.visits.record(trail.cell, trail.seconds, 0);
            taken += 1;
            if taken.is_multiple_of(REPORT_EVERY / 8) {
                (self.report)()?;
            }
            if followed <= taken || self.router.guide_moves[self.index(trail.cell)] == AT_EXIT {
                let outcome = self.follow(trail, &[], best);
                best = outcome.as_ref().map_or(best, |route| route.leave_by);
                followed += outcome.map_or_else(|steps| steps, |route| route.cells.len());
            }
            self.extend(trail, best, |this, mut next, _| {
                let hope = next
                    .leave_by
                    .min(this.latest_at(this.index(next.cell)) - next.seconds);
                next.rank = (-hope, this.estimate(&next));
                heap.push(next);
            });
        }
        Ok(best)
    }

    fn first_trail(&self, cell: Cell) -> Trail {
        let leave_by = self.router.scenario.safe_until(self.index(cell));
        let mut trail = Trail {
            rank: (0.0, 0.0),
            cell,
            seconds: 0.0,
            leave_by,
        };
        trail.rank.0 = self.estimate(&trail);
        trail
    }

    fn index(&self, cell: Cell) -> usize {
        cell.row * self.router.deadlines.cols() + cell.col
    }

    /// No route that begins with this trail is quicker.
    fn estimate(&self, trail: &Trail) -> f64 {
        trail.seconds + self.router.guide[self.index(trail.cell)] * self.slowing
    }

    /// This walker's deadline on a cell is no later.
    fn latest_at(&self, index: usize) -> f64 {
        if self.bounded {
            self.router.deadlines.values()[index]
        } else {
            f64::INFINITY
        }
    }

    /// Calls `reach` with each move that makes a quicker trail to its end, and might yet allow a
    /// start after `need`.
    fn extend(&mut self, trail: Trail, need: f64, reach: impl FnMut(&mut Self, Trail, usize)) {
        match self.router.scenario.ground.moves {
            Moves::Four => self.extend_by::<4>(trail, need, reach),
            Moves::Eight => self.extend_by::<8>(trail, need, reach),
            Moves::Sixteen => self.extend_by::<16>(trail, need, reach),
        }
    }

    fn extend_by<const N: usize>(
        &mut self,
        trail: Trail,
        need: f64,
        mut reach: impl FnMut(&mut Self, Trail, usize),
    ) {
        let index = self.index(trail.cell);
        let Fan { ends, flat } = self.stepper.fan::<N>(index);
        let slopes = self.stepper.slopes(index, &ends, 1.0);
        for k in (0..N).filter(|&k| flat[k].is_finite()) {
            let cell = after(trail.cell, k);
            let seconds = trail.seconds + flat[k] * slopes.map_or(1.0, |powers| powers[k].exp());
            if seconds < self.visits.seconds(cell) && self.latest_at(ends[k]) - seconds > need {
                let arrivals = [k, BRUSHED[k][0], BRUSHED[k][1]]
                    .map(|k| self.router.scenario.arrival_at(ends[k]));
                let leave_by = arrivals
                    .iter()
                    .fold(trail.leave_by, |by, at| by.min(at - seconds));
                if leave_by > need {
                    reach(
                        self,
                        Trail {
                            cell,
                            seconds,
                            leave_by,
                            ..trail
                        },
                        k,
                    );
                }
            }
        }
    }

    /// The moves of the quickest trail found from `start` to `cell`.
    fn moves_to(&self, mut cell: Cell, start: Cell) -> Vec<usize> {
        let mut moves = Vec::new();
        while cell != start {
            let k = self.visits.last_move(cell);
            moves.push(k);
            cell = after(cell, k ^ 1);
        }
        moves.reverse();
        moves
    }

    /// The route on from `trail` by `moves` and then by the guide. If its leave-by time is not
    /// after `need`, the number of moves that it took to find that out.
    fn follow(&self, trail: Trail, moves: &[usize], need: f64) -> Result<Route, usize> {
        let Trail {
            mut cell,
            mut seconds,
            leave_by,
            ..
        } = trail;
        let tightest = leave_by.is_finite().then_some(cell);
        let mut route = Route {
            cells: vec![cell],
            seconds: vec![seconds],
            leave_by,
            tightest,
        };
        let (mut index, mut moves) = (self.index(cell), moves.iter().copied());
        while self.router.guide_moves[index] != AT_EXIT {
            let k = moves
                .next()
                .unwrap_or(self.router.guide_moves[index].into());
            if k >= BRUSHED.len() {
                return Err(route.cells.len());
            }
            seconds += self.stepper.seconds(index, k);
            let touched = self.stepper.touched(index, k);
            for index in touched {
                let leave_by = self.router.scenario.arrival_at(index) - seconds;
                if leave_by < route.leave_by {
                    route.leave_by = leave_by;
                    route.tightest = Some(self.router.scenario.ground.speed.cell(index));
                }
            }
            if route.leave_by <= need {
                return Err(route.cells.len());
            }
            (index, cell) = (touched[0], after(cell, k));
            route.cells.push(cell);
            route.seconds.push(seconds);
        }
        Ok(route)
    }
}

impl Ord for Trail {
    fn cmp(&self, other: &Self) -> Ordering {
        other
            .rank
            .partial_cmp(&self.rank)
            .unwrap_or(Ordering::Equal)
    }
}

impl PartialOrd for Trail {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Trail {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Trail {}
