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

use super::bytes::Bytes;
use super::field::Field;
use super::queue::{Entry, MINUTE, PERSON, place};
use crate::Cell;
use crate::step::tile::{self, SIDE, WAYS};

/// The most runners.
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
    bytes: &mut Bytes,
    front: &mut [Entry],
) -> bool {
    if front.is_empty() || front.len() > WIDEST {
        return false;
    }
    let offsets = bytes.offsets();
    let mut runners = [Runner::default(); WIDEST];
    let mut runs = [[0; 4]; WIDEST];
    for ((runner, runs), &entry) in runners.iter_mut().zip(&mut runs).zip(&*front) {
        let at = place(entry);
        let Cell { row, col } = bytes.cell_at(at);
        if bytes.is_on_border(at) {
            return false;
        }
        *runner = Runner {
            row: row as isize,
            col: col as isize,
            is_person: entry & PERSON != 0,
        };
        let is_free = |offset| bytes.is_unclaimed(at.wrapping_add_signed(offset));
        for (run, ahead) in runs.iter_mut().zip(offsets) {
            *run = usize::from(is_free(ahead) & !is_free(-ahead));
        }
    }
    let runners = &runners[..front.len()];
    share_with_partners(runners, &mut runs);
    for (runner, runs) in runners.iter().zip(&mut runs) {
        for (run, way) in runs.iter_mut().zip(WAYS).filter(|(run, _)| **run > 0) {
            *run = clear_run(simd, field, runner, runners, way);
        }
        if runs.iter().all(|&run| run <= runners.len()) {
            return false;
        }
    }
    share_with_partners(runners, &mut runs);
    let runs = &runs[..runners.len()];
    let best_way = |runs: &[usize; 4]| (0..4).max_by_key(|&way| runs[way]).unwrap_or(0);
    let shortest = runs.iter().map(|runs| runs[best_way(runs)]).min();
    // Stopping short leaves walls beside every runner that shares a corridor, leader or not.
    let Some(jump @ 1..) = shortest.and_then(|run| run.checked_sub(runners.len())) else {
        return false;
    };
    for (entry, way) in front.iter_mut().zip(runs.iter().map(best_way)) {
        *entry = (*entry + jump as Entry * MINUTE)
            .wrapping_add_signed((jump as isize * offsets[way]) as i64);
        bytes.claim(place(*entry));
        bytes.claim(place(*entry).wrapping_add_signed(-offsets[way]));
    }
    true
}

/// Lowers each runner's runs to the least among all that share its corridor.
#[inline(always)]
fn share_with_partners(runners: &[Runner], runs: &mut [[usize; 4]]) {
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (first, runner) in runners.iter().enumerate() {
            for second in (0..first).filter(|&other| runner.is_partner(&runners[other])) {
                changed |= runs[first] != runs[second];
                runs[first] = std::array::from_fn(|way| runs[first][way].min(runs[second][way]));
                runs[second] = runs[first];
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
    let behind = if forward {
        along % SIDE
    } else {
        SIDE - 1 - along % SIDE
    };
    let (mut at, step) = (field.tile_of(from), down * field.stride as isize + across);
    let (rows, cols) = (1 << (from.row % SIDE), 1 << (from.col % SIDE));
    let whole_line = if down == 0 {
        tile::crossing(simd, rows, u16::MAX)
    } else {
        tile::crossing(simd, u16::MAX, cols)
    };
    let alike = if open { u16::MAX } else { 0 };
    let (mut ahead, mut length) = (
        if forward {
            u16::MAX << behind
        } else {
            u16::MAX >> behind
        },
        0,
    );
    while length < most + behind {
        let bits = &field.unclaimed[at];
        let line = if down == 0 {
            bits[from.row % SIDE]
        } else {
            tile::column(tile::load(simd, bits), from.col % SIDE)
        };
        let unlike = (line ^ alike) & ahead;
        if unlike != 0 {
            length += if forward {
                unlike.trailing_zeros()
            } else {
                unlike.leading_zeros()
            } as usize;
            break;
        }
        (ahead, length, at) = (u16::MAX, length + SIDE, at.wrapping_add_signed(step));
        while length < most + behind
            && tile::is_empty((tile::load(simd, &field.unclaimed[at]) ^ alike) & whole_line)
        {
            (length, at) = (length + SIDE, at.wrapping_add_signed(step));
        }
    }
    most.min(length - behind)
}
