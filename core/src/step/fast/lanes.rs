//! Skips the length of straight corridors.
//!
//! In a corridor the front keeps its shape: one *runner* in each lane, each a cell ahead
//! of or behind the next, and all moving on a cell a minute.
//!
//! ```text
//!     ####################          ####################
//!     ---o................          ..............-o....      o runner
//!     --o.................    ->    .............-o.....      - claimed
//!     ####################          ####################
//! ```
//!
//! If every cell of the front is such a runner, they can all jump by the shortest of their
//! clear runs, which the tiles' bits give sixteen cells at a time. The cells jumped over
//! need no claiming, since claimed cells seal both of their ends.

use fearless_simd::Simd;

use super::field::Field;
use super::queue::{Entry, MINUTE, PERSON, UNCLAIMED};
use super::tile::{self, WAYS};
use crate::Cell;
use crate::step::bits::SIDE;

/// The most runners. A jump also stops this far short of a corridor's end, so that the
/// walls reach past every runner that shares the corridor.
pub(super) const WIDEST: usize = 8;

#[derive(Clone, Copy, Default)]
struct Runner {
    row: isize,
    col: isize,
    is_person: bool,
}

impl Runner {
    /// How far another is ahead of this one when it runs this way, and how far to one side.
    #[inline(always)]
    fn sees(&self, other: &Self, (down, across): (isize, isize)) -> (isize, isize) {
        let (rows, cols) = (other.row - self.row, other.col - self.col);
        (
            rows * down + cols * across,
            rows * across.abs() + cols * down.abs(),
        )
    }

    #[inline(always)]
    fn is_partner(&self, other: &Self) -> bool {
        self.is_person == other.is_person
            && self.row.abs_diff(other.row) == 1
            && self.col.abs_diff(other.col) == 1
    }
}

/// Jumps a front whose entries all have one time, and says whether it could.
#[inline(always)]
pub(super) fn skip<S: Simd>(
    simd: S,
    field: &Field,
    cells: &mut [u8],
    stride: usize,
    front: &mut [Entry],
) -> bool {
    if front.is_empty() || front.len() > WIDEST {
        return false;
    }
    let offsets = WAYS.map(|(down, across)| down * stride as isize + across);
    let mut runners = [Runner::default(); WIDEST];
    let mut runs = [[0; 4]; WIDEST];
    for ((runner, runs), &entry) in runners.iter_mut().zip(&mut runs).zip(&*front) {
        let at = entry as u32 as usize;
        let (row, col) = (at / stride, at % stride);
        if row == 0 || col == 0 || row == field.rows - 1 || col == field.cols - 1 {
            return false;
        }
        *runner = Runner {
            row: row as isize,
            col: col as isize,
            is_person: entry & PERSON != 0,
        };
        let is_free = |offset| cells[at.wrapping_add_signed(offset)] == UNCLAIMED;
        *runs = offsets.map(|ahead| {
            if is_free(ahead) && !is_free(-ahead) {
                usize::MAX
            } else {
                0
            }
        });
    }
    let runners = &runners[..front.len()];
    share_with_partners(runners, &mut runs);
    for (runner, runs) in runners.iter().zip(&mut runs) {
        for (run, way) in runs.iter_mut().zip(WAYS).filter(|(run, _)| **run > 0) {
            *run = clear_run(simd, field, runner, runners, way);
        }
        if runs.iter().all(|&run| run <= WIDEST) {
            return false;
        }
    }
    share_with_partners(runners, &mut runs);
    let ways = runs.map(|runs| (0..4).max_by_key(|&way| runs[way]).unwrap_or(0));
    let shortest = (0..runners.len())
        .map(|runner| runs[runner][ways[runner]])
        .min();
    let Some(jump @ 1..) = shortest.and_then(|run| run.checked_sub(WIDEST)) else {
        return false;
    };
    for (entry, way) in front.iter_mut().zip(ways) {
        *entry = (*entry + jump as Entry * MINUTE)
            .wrapping_add_signed((jump as isize * offsets[way]) as i64);
        let at = *entry as u32 as usize;
        (cells[at], cells[at.wrapping_add_signed(-offsets[way])]) = (0, 0);
    }
    true
}

/// Lowers each runner's runs to the least among all that share its corridor.
#[inline(always)]
fn share_with_partners(runners: &[Runner], runs: &mut [[usize; 4]]) {
    for _ in 1..runners.len() {
        for (first, runner) in runners.iter().enumerate() {
            for second in (0..runners.len()).filter(|&other| runner.is_partner(&runners[other])) {
                runs[first] = std::array::from_fn(|way| runs[first][way].min(runs[second][way]));
            }
        }
    }
}

/// How far a runner's lane goes on, with a wall or a partner's lane on each side.
#[inline(always)]
fn clear_run<S: Simd>(
    simd: S,
    field: &Field,
    runner: &Runner,
    all: &[Runner],
    way: (isize, isize),
) -> usize {
    let (mut run, mut walled) = (usize::MAX, [true; 2]);
    for other in all {
        match runner.sees(other, way) {
            // It may be coming this way, and they would meet in the middle.
            (ahead @ 1.., 0) => run = run.min(ahead as usize / 2),
            (_, aside) if runner.is_partner(other) => walled[usize::from(aside > 0)] = false,
            _ => {}
        }
    }
    for (aside, walled) in [-1, 1].into_iter().zip(walled) {
        let (row, col) = (
            runner.row + aside * way.1.abs(),
            runner.col + aside * way.0.abs(),
        );
        if walled {
            run = stretch(
                simd,
                field,
                Cell::new(row as usize, col as usize),
                way,
                false,
                run,
            );
        }
    }
    stretch(
        simd,
        field,
        Cell::new(runner.row as usize, runner.col as usize),
        way,
        true,
        run,
    )
}

/// How many cells in a line, from this one on, were all open (or all not) when the queue
/// took over. It counts no further than `most`, or the map's edge.
#[inline(always)]
fn stretch<S: Simd>(
    simd: S,
    field: &Field,
    from: Cell,
    (down, across): (isize, isize),
    open: bool,
    most: usize,
) -> usize {
    let (along, side) = if down == 0 {
        (from.col, field.cols)
    } else {
        (from.row, field.rows)
    };
    let forward = down + across > 0;
    let most = most.min(if forward { side - along } else { along + 1 });
    let mut behind = if forward {
        along % SIDE
    } else {
        SIDE - 1 - along % SIDE
    };
    let (mut at, mut length) = (field.tile_of(from), 0);
    while length < most {
        let bits = &field.unclaimed[at];
        let line = if down == 0 {
            bits[from.row % SIDE]
        } else {
            tile::column(tile::load(simd, bits), from.col % SIDE)
        };
        let unlike = if open { !line } else { line };
        let unlike = if forward {
            unlike >> behind
        } else {
            unlike << behind
        };
        if unlike != 0 {
            length += if forward {
                unlike.trailing_zeros()
            } else {
                unlike.leading_zeros()
            } as usize;
            break;
        }
        (length, behind) = (length + SIDE - behind, 0);
        at = at.wrapping_add_signed(down * field.stride as isize + across);
    }
    length.min(most)
}
