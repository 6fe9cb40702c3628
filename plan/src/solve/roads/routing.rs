//! Everyone's deadline and route along the roads.

use headstart_core::network::{Answer, Person, Route, Scenario};
use headstart_core::terrain::escapes;
use headstart_geo::GridSpec;
use headstart_geo::segment::Segment;

use super::exits::Groups;
use super::{Run, Walker};
use crate::Result;
use crate::hazard::Hazard;
use crate::results::{EscapeRoute, Evacuee, Status};
use crate::roads::pieces::along;
use crate::solve::Study;
use crate::solve::grid_error::GridError;
use crate::solve::shortlist::Shortlist;

/// Progress is reported once in so many people.
const REPORT_EVERY: usize = 1 << 12;

/// What routing finds, besides each person's outcome.
pub struct Routed {
    /// The heads on each section, forth and back.
    pub flow: Vec<[f64; 2]>,
    /// The vertex where each person ends.
    pub ends: Vec<Option<usize>>,
    /// Of those with the least time to spare, in that order.
    pub routes: Vec<EscapeRoute>,
    pub error: GridError,
}

/// Fills in each walker's outcome.
pub fn answer(
    run: &Run,
    scenario: &Scenario,
    groups: &Groups,
    study: &Study,
    walkers: &[Walker],
    people: &mut [Evacuee],
) -> Result<Routed> {
    let (engine, roads) = (run.engine, &run.engine.ground.roads);
    let on_road_at =
        |walker: &Walker| walker.delay + engine.walking_seconds(&walker.walk, walker.pace);
    let start = |walker: &Walker| {
        Person::new(walker.walk.to)
            .with_delay(on_road_at(walker))
            .with_pace(walker.pace)
    };
    let (arrived, travelling): (Vec<_>, Vec<_>) =
        (0..walkers.len()).partition(|&at| run.inside_exit(walkers[at].walk.to).is_some());
    let starts = travelling.iter().map(|&at| &walkers[at]).map(|walker| {
        // Whoever is caught on their walk adds to no road's flow.
        let gets_there = escapes(
            run.deadline(&walker.walk, f64::INFINITY, walker.pace),
            walker.delay,
        );
        start(walker).with_heads(if gets_there {
            people[walker.person].heads
        } else {
            0.0
        })
    });
    let starts = Vec::from_iter(starts);

    let mut shortlist = Shortlist::new(study.questions.routes);
    let (mut ends, mut error) = (vec![None; people.len()], GridError::on(study.map));
    let mut done = 0;
    // Someone who is at an exit already has no answer of the engine's.
    let mut record = |at: usize, road_deadline: f64, answer: Option<Answer>| {
        let walker = &walkers[at];
        let deadline = run.deadline(&walker.walk, road_deadline, walker.pace);
        if deadline == f64::NEG_INFINITY {
            return;
        }
        let out = match &answer {
            Some(answer) => answer.escape().zip(answer.exit()),
            None => Some((
                on_road_at(walker),
                roads.sections[walker.walk.to.road].ends[0],
            )),
        };
        let out = out.filter(|_| escapes(deadline, walker.delay));
        let route = || {
            run.on_map(
                walker,
                answer.as_ref().and_then(Answer::route).as_ref(),
                groups,
            )
        };
        shortlist.offer(deadline - walker.delay, at, || {
            (out.is_some() || answer.is_none()).then(route)
        });
        let person = &mut people[walker.person];
        (person.outcome.status, person.outcome.deadline) = (Status::TooLate, Some(deadline));
        let Some((escape, exit)) = out else { return };
        (person.outcome.status, person.outcome.escape) = (Status::Escapes, Some(escape));
        (person.outcome.exit, ends[walker.person]) = (Some(groups.id(exit)), Some(exit));
        if deadline.is_finite() {
            // Only a spreading hazard has an error of its own, and routes are slow to find.
            let route = study.hazard.is_spread().then(route);
            let tightest = route.as_ref().and_then(|it| it.tightest);
            let places = tightest
                .map(|it| it.0)
                .into_iter()
                .chain([walker.walk.way.to]);
            error.add_person(
                study.hazard,
                person,
                route.map_or(0.0, |it| {
                    shortfall(study.hazard, engine.grid, &it, deadline)
                }),
                places.filter_map(|it| engine.grid.cell_at(it)),
            );
        }
    };
    let flow = match starts.is_empty() {
        true => vec![[0.0; 2]; roads.sections.len()],
        false => scenario.quickest(&starts, |at, answer| {
            record(travelling[at], answer.deadline(), Some(answer));
            done += 1;
            if done % REPORT_EVERY == 0 {
                study.log.step(done, starts.len())
            } else {
                Ok(())
            }
        })?,
    };
    for at in arrived {
        run.inside_exit(walkers[at].walk.to)
            .inspect(|&deadline| record(at, deadline, None));
    }

    // Those who are too late get the route that allows the latest start.
    let latest = |&(_, at): &(i64, usize)| {
        let walker = &walkers[at];
        let deadline = people[walker.person].outcome.deadline.unwrap_or_default();
        let walking = engine.walking_seconds(&walker.walk, walker.pace);
        start(walker).just_before(deadline + walking)
    };
    while let Some(keys) = shortlist.take_late() {
        scenario.quickest(&Vec::from_iter(keys.iter().map(latest)), |at, answer| {
            let route = answer
                .route()
                .map(|route| run.on_map(&walkers[keys[at].1], Some(&route), groups));
            shortlist.fill(keys[at], route);
            Result::<()>::Ok(())
        })?;
    }
    let routes = shortlist.into_routes();
    Ok(Routed {
        flow,
        ends,
        routes,
        error,
    })
}

impl Run<'_> {
    /// The walk to the road, and then the engine's route, if one is needed.
    fn on_map(&self, walker: &Walker, route: Option<&Route>, groups: &Groups) -> EscapeRoute {
        let (roads, walk) = (&self.engine.ground.roads, &walker.walk);
        let legs = route.map_or(&[][..], Route::legs);
        let start = (walk.metres > 0.0).then_some(walk.way.from);
        let turns = legs.iter().map(|leg| roads.point(leg.to));
        let points = Vec::from_iter(start.into_iter().chain([walk.way.to]).chain(turns));
        let (leave_by, tightest, exit) = match route {
            Some(route) => (route.leave_by(), route.tightest(), route.exit()),
            None => {
                let arrival = self.inside_exit(walk.to).unwrap_or(f64::INFINITY);
                let tightest = arrival.is_finite().then_some((walk.to, arrival));
                (arrival, tightest, roads.sections[walk.to.road].ends[0])
            }
        };
        let walking = self.engine.walking_seconds(walk, walker.pace);
        let mut tightest_street = tightest.map(|(place, _)| &roads.street(place.road).name);
        let (leave_by, tightest) = match walk.leave_by(self.engine.grid, self.arrival, walking) {
            on_walk if on_walk.0 < leave_by - walking => {
                tightest_street = None;
                on_walk
            }
            _ => (
                leave_by - walking,
                tightest.map(|(place, arrival)| (roads.point(place), arrival)),
            ),
        };
        let names = legs.iter().map(|leg| &roads.street(leg.to.road).name);
        let mut streets = Vec::from_iter(names.filter(|name| !name.is_empty()));
        streets.dedup();
        EscapeRoute {
            person: walker.person,
            metres: EscapeRoute::length(&points) * roads.unit,
            points,
            duration: walking + route.map_or(0.0, Route::duration),
            leave_by,
            tightest,
            exit: Some(groups.id(exit)),
            streets: streets.into_iter().cloned().collect(),
            tightest_street: tightest_street.cloned().unwrap_or_default(),
        }
    }
}

/// The greatest of the hazard's along a route, if it is started at the deadline and taken at one speed.
fn shortfall(hazard: &Hazard, grid: GridSpec, route: &EscapeRoute, deadline: f64) -> f64 {
    let (length, mut done, mut most) = (EscapeRoute::length(&route.points), 0.0, 0.0);
    for &[from, to] in route.points.array_windows() {
        let (leg, mut start) = (Segment::new(from, to), 0.0);
        for piece in along(grid, leg) {
            let passed = deadline + route.duration * (done + piece.end * leg.length()) / length;
            let cell = grid.cell_at(leg.at(f64::midpoint(start, piece.end)));
            most = cell
                .map_or(0.0, |cell| hazard.shortfall(cell, passed))
                .max(most);
            start = piece.end;
        }
        done += leg.length();
    }
    most
}
