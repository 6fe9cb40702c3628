//! Who asks for a route, and what they get.

use crate::Cell;

/// Someone to be routed: where they are, when they leave, and how fast they walk.
///
/// ```
/// use headstart_core::Cell;
/// use headstart_core::terrain::Person;
///
/// let person = Person::new(Cell::new(3, 4)).with_delay(600.0).with_speed(0.9);
/// assert_eq!((person.delay, person.speed), (600.0, Some(0.9)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Person {
    /// The cell that they leave from.
    pub start: Cell,
    /// The clock time at which they leave, in seconds.
    pub delay: f64,
    /// Their own speed on the fastest ground; they are slower elsewhere in proportion. `None` is
    /// the ground's [top speed](super::Ground::top_speed).
    pub speed: Option<f64>,
}

impl Person {
    /// Someone who leaves `start` at time 0, at the ground's own speeds.
    pub fn new(start: Cell) -> Self {
        Self {
            start,
            delay: 0.0,
            speed: None,
        }
    }

    /// Sets the clock time at which they leave.
    #[must_use]
    pub fn with_delay(self, delay: f64) -> Self {
        Self { delay, ..self }
    }

    /// Sets their speed on the fastest ground, in metres a second.
    #[must_use]
    pub fn with_speed(self, speed: f64) -> Self {
        Self {
            speed: Some(speed),
            ..self
        }
    }
}

/// A way from a start to an exit. The [module's example](super) shows one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// The start, then the end of each move. The last is the exit.
    pub cells: Vec<Cell>,
    /// The seconds after leaving at which each of `cells` is reached. The first is 0.
    pub seconds: Vec<f64>,
    /// The clock time before which one must leave to take this route; infinity if there is none.
    pub leave_by: f64,
    /// The first cell whose arrival sets `leave_by`, unless that is infinite. It is on the route,
    /// or brushed by one of its moves.
    pub tightest: Option<Cell>,
}

impl Route {
    /// The seconds from the start to the exit.
    pub fn duration(&self) -> f64 {
        self.seconds.last().copied().unwrap_or(0.0)
    }
}
