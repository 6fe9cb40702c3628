//! Everyone's deadline and route, and where those routes crowd together.

use std::sync::Mutex;

use headstart_core::terrain::{self, Router, escapes};
use headstart_core::{Cell, Grid};

use super::NO_PANIC;
use super::flow::Flow;
use super::grid_error::gain;
use super::shortlist::Shortlist;
use super::walkers::Walker;
use crate::Result;
use crate::hazard::Hazard;
use crate::map::Map;
use crate::options::values::RouteCount;
use crate::results::{EscapeRoute, Evacuee, Status};
use crate::terrain::Terrain;
use headstart_geo::grid_centre;
use headstart_geo::regions::Regions;

/// What routing needs to know of the study.
pub struct Routing<'a> {
    pub map: &'a Map,
    pub terrain: &'a Terrain,
    pub arrival: &'a Grid<f32>,
    /// If it spreads, and so has an error of its own.
    pub spreading: Option<&'a Hazard>,
    pub exits: &'a Regions,
    pub walkers: &'a [Walker],
    /// The engine's speed on the fastest ground.
    pub top_speed: f64,
}

/// What routing finds, besides each person's outcome.
pub struct Routed {
    pub flow: Flow,
    /// The cell where each person ends.
    pub ends: Vec<Option<Cell>>,
    /// The cell that limits the route of each who escapes, and [`gain`] along it.
    pub tightest: Vec<(Option<Cell>, f64)>,
    /// Of those with the least time to spare, in that order.
    pub routes: Vec<EscapeRoute>,
}

impl Routing<'_> {
    /// Fills in each walker's outcome.
    pub fn answer(
        &self,
        router: &mut Router,
        people: &mut [Evacuee],
        count: RouteCount,
    ) -> Result<Routed> {
        let starts: Vec<_> = self
            .walkers
            .iter()
            .map(|walker| walker.start(self.top_speed))
            .collect();

        let (flow, shortlist) = (Flow::new(self.map, people), Shortlist::new(count));
        let shared = Mutex::new((vec![(None, (None, 0.0)); people.len()], people, shortlist));
        router.quickest_all(&starts, |index, answer| {
            let walker = &self.walkers[index];
            let deadline = walker
                .walk
                .deadline(answer.deadline(), self.arrival, walker.pace);
            if deadline == f64::NEG_INFINITY {
                return;
            }
            let route = answer
                .into_route()
                .filter(|_| escapes(deadline, walker.delay));
            let gain = route.as_ref().map_or(0.0, |route| {
                let own = gain(self.map, self.terrain, route.cells());
                own.max(self.shortfall(walker, route, deadline) * walker.pace)
            });
            let mut shared = shared.lock().expect(NO_PANIC);
            let (ends, people, shortlist) = &mut *shared;
            shortlist.offer(deadline - walker.delay, index, || {
                Some(self.on_map(walker, route.as_ref()?))
            });
            let Evacuee { outcome, heads, .. } = &mut people[walker.person];
            (outcome.status, outcome.deadline) = (Status::TooLate, Some(deadline));
            let Some(route) = route else { return };
            (outcome.status, outcome.exit) = (Status::Escapes, self.exit_of(&route));
            outcome.escape = Some(starts[index].delay() + route.duration());
            ends[walker.person] = (Some(route.exit()), (route.tightest(), gain));
            let heads = *heads;
            drop(shared);
            flow.add(&route, heads);
        })?;
        let (ends, _, shortlist) = shared.into_inner().expect(NO_PANIC);
        let (ends, tightest) = ends.into_iter().unzip();
        Ok(Routed {
            routes: self.completed(router, shortlist, &starts)?,
            flow,
            ends,
            tightest,
        })
    }

    /// The greatest of a spreading hazard's along a walk and a route, if they are started at the deadline.
    fn shortfall(&self, walker: &Walker, route: &terrain::Route, deadline: f64) -> f64 {
        let spreading = self.spreading.filter(|_| deadline.is_finite());
        spreading.map_or(0.0, |hazard| {
            let walking = walker.walk.seconds / walker.pace;
            let walk = walker
                .walk
                .crossings()
                .filter_map(|at| Some((self.map.grid.cell(at.row, at.col)?, at.left * walking)));
            let steps = route.cells().zip(route.seconds().map(|it| walking + it));
            let each = walk
                .chain(steps)
                .map(|(cell, seconds)| hazard.shortfall(cell, deadline + seconds));
            each.fold(0.0, f64::max)
        })
    }

    /// The shortlist's routes, once those who are too late have the one with the latest start.
    fn completed(
        &self,
        router: &mut Router,
        mut shortlist: Shortlist,
        starts: &[terrain::Person],
    ) -> Result<Vec<EscapeRoute>> {
        while let Some(keys) = shortlist.take_late() {
            let late = Vec::from_iter(keys.iter().map(|key| starts[key.1]));
            let shortlist = Mutex::new(&mut shortlist);
            router.latest_all(&late, |index, answer| {
                let walker = &self.walkers[keys[index].1];
                let route = answer.route().map(|route| self.on_map(walker, route));
                shortlist.lock().expect(NO_PANIC).fill(keys[index], route);
            })?;
        }
        Ok(shortlist.into_routes())
    }

    fn exit_of(&self, route: &terrain::Route) -> Option<usize> {
        Some(self.exits.of(route.exit())? + 1)
    }

    /// The engine's route with the walk to its start put in front.
    fn on_map(&self, walker: &Walker, route: &terrain::Route) -> EscapeRoute {
        let (grid, walk) = (self.map.grid, &walker.walk);
        let start = (walk.metres > 0.0).then_some(walk.from);
        // Many routes are kept, so their number of points must be known, to leave no spare room.
        let turns = Vec::from_iter(turns(&Vec::from_iter(route.cells())));
        let points = start.into_iter().chain(turns.into_iter().map(grid_centre));
        let points = Vec::from_iter(points.map(|at| grid.to_map(at)));
        let walking = walk.seconds / walker.pace;
        let (leave_by, tightest) = match walk.leave_by(self.arrival, walker.pace) {
            (limit, cell) if limit < route.leave_by() - walking => (limit, Some(cell)),
            _ => (route.leave_by() - walking, route.tightest()),
        };
        EscapeRoute {
            person: walker.person,
            metres: EscapeRoute::length(&points) * self.map.unit,
            points,
            duration: walking + route.duration(),
            leave_by,
            tightest: tightest.map(|cell| (grid.centre(cell), self.arrival[cell].into())),
            exit: self.exit_of(route),
            streets: Vec::new(),
            tightest_street: String::new(),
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
