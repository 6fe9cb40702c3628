//! The one search over the whole grid, behind travel times, spread and deadlines.
//!
//! It is Dijkstra's: take the cell with the least *label*, and offer each neighbour that label
//! plus the move's time. A deadline is such a label negated, since the latest comes first and
//! moves subtract. The hazard then only puts floors under the sum:
//!
//! ```text
//! label(u) = max(-A(u), max(label(v), -A(each brushed cell)) + seconds(u to v))
//! ```
//!
//! A cell whose label improves is always queued again, so the result does not depend on the order
//! in which cells are taken. Only the speed does.

use super::cell_set::CellSet;
use super::fan::{Fan, Stepper, exp_from_below};
use super::layer::each;
use super::moves::{BRUSHED, FIRST_DIAGONAL, set_bits};
use super::queue::{Keyed, Queue};
use super::{Error, Ground, Layer, Moves};

/// Cells taken between two reports of progress: a few milliseconds' worth.
pub(super) const REPORT_EVERY: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    /// The walker moves away from the seeds.
    Outward,
    /// The walker moves towards the seeds.
    Inward,
}

#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Entry {
    label: f64,
    index: u32,
}

impl Keyed for Entry {
    #[inline(always)]
    fn key(&self) -> f64 {
        self.label
    }
}

pub(super) struct Search<'a> {
    ground: &'a Ground<'a>,
    stepper: Stepper<'a>,
    direction: Direction,
    queue: Queue<Entry>,
    taken: usize,
    /// The hazard, which makes the labels negated deadlines.
    pub arrival: Option<Layer<'a>>,
    /// Receives, for each cell, the move that leads back towards the seeds.
    pub back: Option<&'a mut [u8]>,
}

impl<'a> Search<'a> {
    pub fn new(ground: &'a Ground<'a>, direction: Direction) -> Self {
        let stepper = Stepper::new(ground);
        let queue = Queue::new(stepper.least_seconds);
        Self {
            ground,
            stepper,
            direction,
            queue,
            taken: 0,
            arrival: None,
            back: None,
        }
    }

    /// Fills `labels`: infinity where no seed leads, and NaN where the cell is not walkable.
    pub fn run(
        mut self,
        seeds: &CellSet,
        seed_label: &dyn Fn(usize) -> f64,
        labels: &mut Vec<f64>,
    ) -> Result<(), Error> {
        self.ground.report(0.0)?;
        labels.clear();
        labels.reserve_exact(self.ground.speed.len());
        let unlabelled = |speed: f64| if speed > 0.0 { f64::INFINITY } else { f64::NAN };
        self.ground
            .speed
            .for_each(|speed| labels.push(unlabelled(speed)));
        seeds
            .iter()
            .for_each(|index| labels[index] = seed_label(index));

        // Seeds are taken straight away, since half the map would not fit in the queue.
        let mut seeds = seeds.iter();
        let mut batch = Vec::new();
        loop {
            batch.clear();
            let entry = |index| Entry {
                label: labels[index],
                index: index as u32,
            };
            batch.extend(seeds.by_ref().take(REPORT_EVERY).map(entry));
            if batch.is_empty() {
                break;
            }
            self.take_all(&batch, labels)?;
        }
        while self.queue.pop_tick(&mut batch) {
            self.take_all(&batch, labels)?;
        }
        self.ground.report(1.0)
    }

    fn take_all(&mut self, batch: &[Entry], labels: &mut [f64]) -> Result<(), Error> {
        match self.ground.moves {
            Moves::Four => self.take_each::<4>(batch, labels),
            Moves::Eight => self.take_each::<8>(batch, labels),
            Moves::Sixteen => self.take_each::<16>(batch, labels),
        }
    }

    fn take_each<const N: usize>(
        &mut self,
        batch: &[Entry],
        labels: &mut [f64],
    ) -> Result<(), Error> {
        for &Entry { label, index } in batch {
            if labels[index as usize] != label {
                continue;
            }
            self.take::<N>(index as usize, label, labels);
            self.taken += 1;
            if self.taken.is_multiple_of(REPORT_EVERY) {
                let done = self.taken as f64 / self.ground.walkable_cells as f64;
                self.ground.report(done.min(1.0))?;
            }
        }
        Ok(())
    }

    /// Offers a label to each of a cell's neighbours.
    #[inline(always)]
    fn take<const N: usize>(&mut self, index: usize, label: f64, labels: &mut [f64]) {
        let Fan { ends, flat } = self.stepper.fan::<N>(index);
        let (starts, floors) = self.bounds(label, &ends);
        let offer = |k: usize, seconds: f64| at_least(starts[k] + seconds, floors[k]);
        let sign = if self.direction == Direction::Outward {
            1.0
        } else {
            -1.0
        };
        let slopes = self.stepper.slopes(index, &ends, sign);
        // On slopes these are a little low. Few moves pass even so, and only they pay for `exp`.
        let offers: [f64; N] = match &slopes {
            None => each(|k| offer(k, flat[k])),
            Some(powers) => each(|k| offer(k, flat[k] * exp_from_below(powers[k]))),
        };
        let better = (0..N).fold(0, |bits, k| {
            bits | u64::from(offers[k] < labels[ends[k]]) << k
        });
        for k in set_bits(better) {
            let label = slopes
                .as_ref()
                .map_or(offers[k], |powers| offer(k, flat[k] * powers[k].exp()));
            if label < labels[ends[k]] {
                labels[ends[k]] = label;
                self.queue.push(Entry {
                    label,
                    index: ends[k] as u32,
                });
                if let Some(back) = &mut self.back {
                    back[ends[k]] = k as u8 ^ 1;
                }
            }
        }
    }

    /// For each move, the label that its time is added to, and the floor under the sum.
    #[inline(always)]
    fn bounds<const N: usize>(&self, label: f64, ends: &[usize; N]) -> ([f64; N], [f64; N]) {
        let Some(arrival) = &self.arrival else {
            return ([label; N], [f64::NEG_INFINITY; N]);
        };
        let arrivals = arrival.gather(ends);
        let floors: [f64; N] = each(|k| -arrivals[k]);
        let past =
            |[left, right]: [usize; 2]| at_least(at_least(label, floors[left]), floors[right]);
        (
            each(|k| {
                if k < FIRST_DIAGONAL {
                    label
                } else {
                    past(BRUSHED[k])
                }
            }),
            floors,
        )
    }
}

/// The larger. A NaN `value` (a blocked move) stays NaN, and a NaN `floor` (no hazard) is ignored.
#[inline(always)]
fn at_least(value: f64, floor: f64) -> f64 {
    if floor > value { floor } else { value }
}
