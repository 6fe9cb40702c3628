//! Routes for one person at a time, from maps that everyone shares.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use super::fan::Stepper;
use super::forward::Forward;
use super::search::{Direction, Search};
use super::visits::Visits;
use super::{Error, Person, Route, Scenario, TIE};
use crate::Grid;

/// Stand in `guide_moves` where there is no move to make.
pub(super) const AT_EXIT: u8 = 16;
const NO_WAY: u8 = 17;

/// Gives routes in a [`Scenario`]. Threads can share it: each question costs time and memory for
/// the cells that it looks at, not for the grid. For many people, [`Router::answer_all`] is quickest.
///
/// ```
/// use headstart_core::terrain::{Ground, Person, Scenario};
/// use headstart_core::{Cell, Grid};
///
/// // The near exit closes after 5 s, and the far one after 20 s.
/// let speed = Grid::filled(1, 4, 1.0);
/// let arrival = Grid::from_values(1, 4, vec![5.0, 99.0, 99.0, 20.0]).unwrap();
/// let scenario = Scenario::new(Ground::new(&speed)?, [Cell::new(0, 0), Cell::new(0, 3)])?;
/// let router = scenario.with_arrival(&arrival)?.router()?;
///
/// let person = Person::new(Cell::new(0, 1));
/// assert_eq!(router.quickest(person)?.unwrap().duration(), 1.0);
/// assert_eq!(router.quickest(person.with_delay(4.0))?.unwrap().duration(), 2.0);
/// assert_eq!(router.quickest(person.with_delay(18.0))?, None);
/// assert_eq!(router.latest(person)?.unwrap().leave_by, 18.0);
/// assert_eq!(router.deadline(person.with_speed(0.5))?, 16.0);
/// # Ok::<(), headstart_core::terrain::Error>(())
/// ```
pub struct Router<'a> {
    pub(super) scenario: Scenario<'a>,
    pub(super) deadlines: Grid<f64>,
    /// The top speed that `deadlines` are for.
    pub(super) deadline_speed: f64,
    /// The seconds from each cell to an exit if there were no hazard, and the first move to make.
    pub(super) guide: Vec<f64>,
    pub(super) guide_moves: Vec<u8>,
    idle_visits: Mutex<Vec<Visits>>,
}

impl<'a> Router<'a> {
    pub(super) fn new(scenario: Scenario<'a>) -> Result<Self, Error> {
        let deadlines = scenario.deadlines()?;
        let (mut guide, mut guide_moves) = (Vec::new(), vec![NO_WAY; deadlines.values().len()]);
        scenario
            .exits
            .iter()
            .for_each(|exit| guide_moves[exit] = AT_EXIT);
        let mut search = Search::new(&scenario.ground, Direction::Inward);
        search.back = Some(&mut guide_moves);
        search.run(&scenario.exits, &|_| 0.0, &mut guide)?;
        let (deadline_speed, idle_visits) = (scenario.ground.top_speed(), Mutex::default());
        Ok(Self {
            scenario,
            deadlines,
            deadline_speed,
            guide,
            guide_moves,
            idle_visits,
        })
    }

    /// Every cell's deadline, as [`Scenario::deadlines`] gives it.
    pub fn deadlines(&self) -> &Grid<f64> {
        &self.deadlines
    }

    /// Keeps the deadlines, and frees the rest.
    pub fn into_deadlines(self) -> Grid<f64> {
        self.deadlines
    }

    /// The time before which this person must leave, at their own speed. Their delay plays no part.
    pub fn deadline(&self, person: Person) -> Result<f64, Error> {
        self.deadline_reporting(person, 0.0)
    }

    /// The quickest route that is safe for this person, or `None` if they cannot escape. They
    /// reach the exit at their delay plus its [duration](Route::duration).
    pub fn quickest(&self, person: Person) -> Result<Option<Route>, Error> {
        self.quickest_given(person, self.deadline(person)?, 0.0)
    }

    /// The quickest of the routes that allow this person the latest start, or `None` if there is
    /// no route at any time. Their delay plays no part.
    pub fn latest(&self, person: Person) -> Result<Option<Route>, Error> {
        self.latest_given(person, self.deadline(person)?, 0.0)
    }

    pub(super) fn deadline_reporting(&self, person: Person, done: f64) -> Result<f64, Error> {
        let speed = self.speed_of(person)?;
        let mapped = self.deadlines[person.start];
        // Only a finite deadline depends on speed.
        if speed == self.deadline_speed || !mapped.is_finite() {
            return Ok(mapped);
        }
        self.search(person, done, |forward| forward.deadline(person.start))
    }

    pub(super) fn quickest_given(
        &self,
        person: Person,
        deadline: f64,
        done: f64,
    ) -> Result<Option<Route>, Error> {
        if !super::escapes(deadline, person.delay) {
            return Ok(None);
        }
        match self.search(person, done, |forward| {
            forward.quickest(person.start, person.delay + TIE)
        })? {
            // Summed forwards, a margin of just over a tie can round to just under.
            None => self.latest_given(person, deadline, done),
            route => Ok(route),
        }
    }

    fn latest_given(
        &self,
        person: Person,
        deadline: f64,
        done: f64,
    ) -> Result<Option<Route>, Error> {
        if deadline.is_nan() || deadline == f64::NEG_INFINITY {
            return Ok(None);
        }
        // The deadline was summed backwards, so allow for rounding, and for more if that fails.
        let mut slack = 1e-7 + 1e-12 * deadline.abs();
        loop {
            let need = if deadline.is_finite() {
                deadline - slack
            } else {
                f64::MAX
            };
            let route =
                self.search(person, done, |forward| forward.quickest(person.start, need))?;
            if route.is_some() || slack.is_infinite() {
                return Ok(route);
            }
            slack *= 1e3;
        }
    }

    /// Checks a person, and gives their top speed.
    pub(super) fn speed_of(&self, person: Person) -> Result<f64, Error> {
        let ground = &self.scenario.ground;
        ground.speed.index(person.start)?;
        Error::unless_finite("delay", person.delay)?;
        Error::unless_positive("speed", person.speed.unwrap_or(ground.top_speed()))
    }

    fn search<T>(
        &self,
        person: Person,
        done: f64,
        search: impl FnOnce(&mut Forward) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let ground = self
            .scenario
            .ground
            .with_top_speed(self.speed_of(person)?)?;
        let idle = || {
            self.idle_visits
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        let spare = idle().pop();
        let mut visits = spare.unwrap_or_else(|| Visits::new(ground.speed.rows, ground.speed.cols));
        let result = search(&mut Forward {
            router: self,
            stepper: Stepper::new(&ground),
            slowing: self.scenario.ground.top_speed() / ground.top_speed(),
            bounded: ground.top_speed() <= self.deadline_speed,
            visits: &mut visits,
            report: &|| ground.report(done),
        });
        idle().push(visits);
        result
    }
}

impl fmt::Debug for Router<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Router")
            .field("scenario", &self.scenario)
            .finish_non_exhaustive()
    }
}
