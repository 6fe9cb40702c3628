//! How long moves take. A *fan* is all the moves from one cell, worked out together and without
//! branches: a blocked move takes infinity or NaN, and so never improves on anything.

use super::layer::each;
use super::moves::{BRUSHED, FIRST_DIAGONAL, FIRST_KNIGHT, STEPS};
use super::{Ground, Layer};
use crate::Cell;

/// A ground's moves, with all that is the same at every cell worked out once.
pub(super) struct Stepper<'a> {
    speed: Layer<'a>,
    elevation: Option<Layer<'a>>,
    cuts_corners: bool,
    /// What each move adds to a cell's index, wrapping.
    pub offsets: [usize; 16],
    /// What turns the sum of 1/speed over a move's cells into seconds.
    weights: [f64; 16],
    per_metre: [f64; 16],
    /// No move is quicker than this.
    pub least_seconds: f64,
}

/// The first `N` moves from one cell.
pub(super) struct Fan<const N: usize> {
    /// Where each ends. A move off the grid is blocked, and ends where it began.
    pub ends: [usize; N],
    /// The seconds that each would take on the flat.
    pub flat: [f64; N],
}

impl<'a> Stepper<'a> {
    pub fn new(ground: &Ground<'a>) -> Self {
        let (width, height) = (ground.cell_width, ground.cell_height);
        let metres =
            STEPS.map(|(down, across)| (down as f64 * height).hypot(across as f64 * width));
        let slowing = ground.fastest / ground.top_speed();
        let cols = ground.speed.cols as isize;
        let best_slope = ground.elevation.map_or(1.0, |_| tobler_power(-0.05).exp());
        Self {
            speed: ground.speed,
            elevation: ground.elevation,
            cuts_corners: ground.cuts_corners,
            offsets: STEPS.map(|(down, across)| (down * cols + across) as usize),
            weights: each(|k| metres[k] * slowing / if k < FIRST_KNIGHT { 2.0 } else { 4.0 }),
            per_metre: metres.map(f64::recip),
            least_seconds: width.min(height) / ground.top_speed() * best_slope,
        }
    }

    #[inline(always)]
    pub fn fan<const N: usize>(&self, index: usize) -> Fan<N> {
        let Cell { row, col } = self.speed.cell(index);
        let (rows, cols) = (self.speed.rows, self.speed.cols);
        let mut ends = each(|k| index.wrapping_add(self.offsets[k]));
        let speeds = if row >= 2 && col >= 2 && row + 2 < rows && col + 2 < cols {
            self.speed.gather(&ends)
        } else {
            ends = self.ends_near_border(index);
            let speeds = self.speed.gather(&ends);
            each(|k| if ends[k] == index { 0.0 } else { speeds[k] })
        };
        let here = pace(self.speed.at(index));
        let paces: [f64; N] = each(|k| pace(speeds[k]));
        let flat = each(|k| {
            self.flat(
                k,
                here + paces[k],
                paces[BRUSHED[k][0]] + paces[BRUSHED[k][1]],
            )
        });
        Fan { ends, flat }
    }

    #[cold]
    fn ends_near_border<const N: usize>(&self, index: usize) -> [usize; N] {
        let cell = self.speed.cell(index);
        each(|k| self.speed.index(after(cell, k)).unwrap_or(index))
    }

    /// Move `k`'s seconds on the flat, from the summed paces of its ends and its brushed cells.
    #[inline(always)]
    fn flat(&self, k: usize, ends: f64, brushed: f64) -> f64 {
        let paces = if k >= FIRST_KNIGHT {
            ends + brushed
        } else if k >= FIRST_DIAGONAL && !self.cuts_corners {
            ends + brushed * 0.0 // NaN if a corner is blocked
        } else {
            ends
        };
        self.weights[k] * paces
    }

    /// The end of move `k` from `index`, then the cells that it brushes. It must stay on the grid.
    #[inline(always)]
    pub fn touched(&self, index: usize, k: usize) -> [usize; 3] {
        [k, BRUSHED[k][0], BRUSHED[k][1]].map(|k| index.wrapping_add(self.offsets[k]))
    }

    /// The seconds of move `k` from `index`. It must stay on the grid.
    #[inline]
    pub fn seconds(&self, index: usize, k: usize) -> f64 {
        let [end, left, right] = self.touched(index, k);
        let paces = self.speed.gather(&[index, end, left, right]).map(pace);
        let flat = self.flat(k, paces[0] + paces[1], paces[2] + paces[3]);
        self.elevation.map_or(flat, |elevation| {
            let rise = elevation.at(end) - elevation.at(index);
            flat * tobler_power(rise * self.per_metre[k]).exp()
        })
    }

    /// The logarithm of Tobler's factor for each move, or `None` on flat ground. `sign` is 1 for
    /// walking from `index` to the ends, and -1 for walking back.
    #[inline(always)]
    pub fn slopes<const N: usize>(
        &self,
        index: usize,
        ends: &[usize; N],
        sign: f64,
    ) -> Option<[f64; N]> {
        let elevation = self.elevation.as_ref()?;
        let (here, heights) = (elevation.at(index), elevation.gather(ends));
        Some(each(|k| {
            tobler_power(sign * (heights[k] - here) * self.per_metre[k])
        }))
    }
}

/// Where move `k` from `cell` ends. Past the top or left edge, it wraps to far off the grid.
pub(super) fn after(cell: Cell, k: usize) -> Cell {
    let (down, across) = STEPS[k];
    Cell::new(
        cell.row.wrapping_add_signed(down),
        cell.col.wrapping_add_signed(across),
    )
}

/// Seconds a metre. Minus zero is as blocked as zero.
#[inline(always)]
fn pace(speed: f64) -> f64 {
    1.0 / speed.abs()
}

#[inline(always)]
fn tobler_power(slope: f64) -> f64 {
    3.5 * ((slope + 0.05).abs() - 0.05)
}

/// A little less than `power.exp()`, for any of Tobler's powers, and far cheaper.
#[inline(always)]
pub(super) fn exp_from_below(power: f64) -> f64 {
    (1.0 - 1e-12) + power * (1.0 + power * (0.5 + power * (1.0 / 6.0)))
}
