//! Everyone's deadline and route, and where those routes crowd together.

use std::num::NonZero;
use std::sync::Mutex;

use anyhow::Result;
use headstart_core::terrain::{self, Answer, Router, escapes};
use headstart_core::{Cell, Grid};
use rayon::prelude::*;

use super::map::Map;
use super::study::{Person, Route, Status};
use super::values::RouteCount;
use super::walkers::Walker;
use crate::geo::frame::{Point, grid_centre};
use crate::geo::regions::Regions;

/// What routing needs to know of the study.
pub struct Routing<'a> {
    pub map: &'a Map,
    pub arrival: &'a Grid<f32>,
    pub exits: &'a Regions,
    pub walkers: &'a [Walker],
    /// The engine's speed on the fastest ground.
    pub top_speed: f64,
}

/// The heads that pass each cell. They are summed as whole numbers of a small unit, so that the
/// order in which threads add them makes no difference.
pub struct Flow {
    units: Grid<u32>,
    units_a_head: f64,
}

impl Flow {
    fn new(map: &Map, people: &[Person]) -> Self {
        let total: f64 = people.iter().map(|person| person.heads + 1.0).sum();
        let units_a_head = (f64::from(u32::MAX) / total.max(1.0))
            .log10()
            .floor()
            .max(0.0);
        Self {
            units: map.filled(0),
            units_a_head: 10f64.powf(units_a_head),
        }
    }

    /// A knight's move also passes through the two cells that it crosses.
    fn add(&mut self, route: &[Cell], heads: f64) {
        let units = (heads * self.units_a_head).round() as u32;
        let mut add = |cell: Cell| self.units[cell] = self.units[cell].saturating_add(units);
        route.iter().copied().for_each(&mut add);
        for &[from, to] in route.array_windows() {
            let (rows, cols) = (from.row + to.row, from.col + to.col);
            if from.row.abs_diff(to.row) + from.col.abs_diff(to.col) == 3 {
                add(Cell::new(rows / 2, cols / 2));
                add(Cell::new(rows.div_ceil(2), cols.div_ceil(2)));
            }
        }
    }

    pub fn at(&self, cell: Cell) -> f32 {
        (f64::from(self.units[cell]) / self.units_a_head) as f32
    }
}

impl Routing<'_> {
    /// Fills in each walker's outcome. Gives the flow, and the cell where each person ends.
    pub fn answer(
        &self,
        router: &mut Router,
        people: &mut [Person],
    ) -> Result<(Flow, Vec<Option<Cell>>)> {
        let starts: Vec<_> = self
            .walkers
            .iter()
            .map(|walker| walker.start(self.top_speed))
            .collect();
        let threads = NonZero::new(rayon::current_num_threads()).unwrap_or(NonZero::<usize>::MIN);
        let shared = Mutex::new((
            Flow::new(self.map, people),
            vec![None; people.len()],
            people,
        ));
        router.answer_all(
            &starts,
            threads,
            |index,
             Answer {
                 deadline, route, ..
             }| {
                let walker = &self.walkers[index];
                let deadline = walker.walk.deadline(deadline, self.arrival, walker.pace);
                let route = route.filter(|_| escapes(deadline, walker.delay));
                let (flow, ends, people) = &mut *shared.lock().expect("recording does not panic");
                let Person { outcome, heads, .. } = &mut people[walker.person];
                if deadline > f64::NEG_INFINITY {
                    (outcome.status, outcome.deadline) = (Status::TooLate, Some(deadline));
                }
                if let Some(route) = route {
                    (outcome.status, outcome.escape) = (
                        Status::Escapes,
                        Some(starts[index].delay + route.duration()),
                    );
                    outcome.exit = self.exit_of(&route);
                    ends[walker.person] = route.cells.last().copied();
                    flow.add(&route.cells, *heads);
                }
            },
        )?;
        let (flow, ends, _) = shared.into_inner().expect("recording does not panic");
        Ok((flow, ends))
    }

    /// The routes of those with the least time to spare, in that order.
    pub fn most_urgent(
        &self,
        router: &Router,
        people: &[Person],
        count: RouteCount,
    ) -> Result<Vec<Route>> {
        let spare = |walker: &Walker| {
            people[walker.person]
                .outcome
                .deadline
                .map(|deadline| deadline - walker.delay)
        };
        let mut chosen: Vec<_> = self
            .walkers
            .iter()
            .filter_map(|walker| Some((spare(walker)?, walker)))
            .collect();
        chosen.sort_by(|a, b| a.0.total_cmp(&b.0));
        if let RouteCount::First(count) = count {
            chosen.truncate(count);
        }
        let route = |&(_, walker): &(f64, &Walker)| {
            let start = walker.start(self.top_speed);
            let found = match people[walker.person].outcome.status {
                Status::Escapes => router.quickest(start)?,
                _ => router.latest(start)?,
            };
            anyhow::Ok(found.map(|route| self.on_map(walker, &route)))
        };
        chosen
            .par_iter()
            .filter_map(|chosen| route(chosen).transpose())
            .collect()
    }

    fn exit_of(&self, route: &terrain::Route) -> Option<usize> {
        Some(self.exits.of(*route.cells.last()?)? + 1)
    }

    /// The engine's route with the walk to its start put in front.
    fn on_map(&self, walker: &Walker, route: &terrain::Route) -> Route {
        let (frame, walk) = (self.map.frame, &walker.walk);
        let start = (walk.metres > 0.0).then_some(walk.from);
        let points: Vec<Point> = start
            .into_iter()
            .chain(turns(&route.cells).map(grid_centre))
            .map(|at| frame.to_map(at))
            .collect();
        let walking = walk.seconds / walker.pace;
        let (leave_by, tightest) = match walk.leave_by(self.arrival, walker.pace) {
            (limit, cell) if limit < route.leave_by - walking => (limit, Some(cell)),
            _ => (route.leave_by - walking, route.tightest),
        };
        Route {
            person: walker.person,
            metres: points
                .array_windows()
                .map(|[a, b]| a.distance(*b))
                .sum::<f64>()
                * self.map.unit,
            points,
            duration: walking + route.duration(),
            leave_by,
            tightest: tightest.map(|cell| (frame.centre(cell), self.arrival[cell].into())),
            exit: self.exit_of(route),
        }
    }
}

/// A route's ends, and the cells where it changes direction.
fn turns(cells: &[Cell]) -> impl Iterator<Item = Cell> {
    let is_turn = |&index: &usize| match cells.get(index.wrapping_sub(1)..index + 2) {
        Some([before, at, after]) => {
            (before.row + after.row, before.col + after.col) != (2 * at.row, 2 * at.col)
        }
        _ => true,
    };
    (0..cells.len()).filter(is_turn).map(|index| cells[index])
}
