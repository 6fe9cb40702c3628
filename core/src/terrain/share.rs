//! The share of a hazard model's runs in which each cell can be escaped.

use super::{Error, Layer, escapes};
use crate::Grid;

/// Counts escapes over any number of runs, in 4 bytes a cell. The order of the runs does not
/// matter, so threads can each find a run's deadlines and add them under a lock.
///
/// ```
/// use headstart_core::terrain::{EscapeShare, Ground, Scenario};
/// use headstart_core::{Cell, Grid};
///
/// let speed = Grid::filled(1, 3, 1.0);
/// let scenario = Scenario::new(Ground::new(&speed)?, [Cell::new(0, 0)])?;
/// let mut share = EscapeShare::new(1, 3, 60.0)?;
/// for seconds in [61.5, 90.0] {
///     let arrival = Grid::filled(1, 3, seconds);
///     share.add(&scenario.clone().with_arrival(&arrival)?.deadlines()?)?;
/// }
/// assert_eq!(share.finish().values(), [1.0, 1.0, 0.5]);
/// # Ok::<(), headstart_core::terrain::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct EscapeShare {
    counts: Grid<f32>,
    runs: u32,
    delay: f64,
}

/// Past this, an `f32` no longer counts exactly.
const MOST_RUNS: u32 = 1 << f32::MANTISSA_DIGITS;

impl EscapeShare {
    /// No runs yet, for people who leave at `delay`.
    pub fn new(rows: usize, cols: usize, delay: f64) -> Result<Self, Error> {
        u32::try_from(rows.saturating_mul(cols)).map_err(|_| Error::TooLarge)?;
        let delay = Error::unless_finite("delay", delay)?;
        Ok(Self {
            counts: Grid::filled(rows, cols, 0.0),
            runs: 0,
            delay,
        })
    }

    /// Counts one run, given its own deadlines.
    pub fn add(&mut self, deadlines: &Grid<f64>) -> Result<(), Error> {
        Layer::from(&self.counts).matching(deadlines.into())?;
        let runs = self.runs + 1;
        Error::unless(
            runs <= MOST_RUNS,
            "number of runs",
            runs.into(),
            "at most 16,777,216",
        )?;
        self.runs = runs;
        for (count, &deadline) in self.counts.values_mut().iter_mut().zip(deadlines.values()) {
            let escaped = f32::from(escapes(deadline, self.delay));
            *count += if deadline.is_nan() { f32::NAN } else { escaped };
        }
        Ok(())
    }

    /// Each cell's share, from 0 to 1. It is NaN where the cell is not walkable, or if there were
    /// no runs.
    pub fn finish(mut self) -> Grid<f32> {
        self.counts
            .values_mut()
            .iter_mut()
            .for_each(|count| *count /= self.runs as f32);
        self.counts
    }
}
