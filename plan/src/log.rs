//! What a study tells its caller while it runs: warnings and progress.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use headstart_core::terrain;
use headstart_geo::Source;

use crate::warning::RowFault;
use crate::{Result, Warning};

/// Any thread may call these. `()` observes nothing.
pub trait Observer: Sync {
    fn warn(&self, _warning: &Warning) {}

    fn stage(&self, _stage: Stage) {}

    /// Is told what share of the stage is done, and may cancel the study.
    fn progress(&self, _done: f64) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

impl Observer for () {}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Ground,
    Hazard,
    Exits,
    Runs,
    Speeds,
    Deadlines,
    Routes,
    Queues,
    Refuges,
    Closures,
    Order,
    Writing(&'static str),
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Ground => "Reading the ground",
            Self::Hazard => "Finding the hazard's arrival",
            Self::Exits => "Finding the exits",
            Self::Runs => "Trying each run",
            Self::Speeds => "Trying each speed",
            Self::Deadlines => "Finding the deadlines",
            Self::Routes => "Finding the routes",
            Self::Queues => "Playing the queues",
            Self::Refuges => "Choosing the refuges",
            Self::Closures => "Ranking the closures",
            Self::Order => "Timing the order",
            Self::Writing(name) => return write!(f, "Writing {name}"),
        })
    }
}

/// Passes each warning on once, and keeps it for the results.
pub struct Log<'a> {
    pub observer: &'a dyn Observer,
    warnings: Mutex<Vec<Warning>>,
}

impl<'a> Log<'a> {
    pub fn new(observer: &'a dyn Observer, earlier: Vec<Warning>) -> Self {
        let warnings = Mutex::new(earlier);
        Self { observer, warnings }
    }

    /// One that only collects.
    pub fn silent() -> Self {
        Self::new(&(), Vec::new())
    }

    pub fn warn(&self, warning: Warning) {
        let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        if !warnings.contains(&warning) {
            self.observer.warn(&warning);
            warnings.push(warning);
        }
    }

    /// Warns of a fault in these rows, if there are any.
    pub fn warn_of(&self, layer: &Source, fault: RowFault, rows: Vec<String>) {
        if !rows.is_empty() {
            let layer = layer.clone();
            self.warn(Warning::Rows { layer, fault, rows });
        }
    }

    /// Reports that so many of a stage's steps are done, and fails if the study is cancelled.
    pub fn step(&self, done: usize, steps: usize) -> Result<()> {
        match self.observer.progress(done as f64 / steps as f64) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(terrain::Error::Cancelled.into()),
        }
    }

    pub fn warnings(&self) -> Vec<Warning> {
        self.warnings
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }
}
