//! Breadth-first search, one cell at a time, for fronts too narrow for tiles.
//!
//! The textbook loop asks of each of four neighbours whether it is free. In a maze the
//! answers are random, and each wrong guess costs the processor more than the rest of the
//! cell's work. This loop has no such branch:
//!
//! - Cells are bytes, 1 if unclaimed, so the four neighbours add up to a number below 16.
//! - That number picks a row of a table: the steps to the free neighbours, packed first.
//! - All four entries are written to the queue at once, and its end moves by the number
//!   that were free. All four neighbours are claimed, free or not.
//!
//! An entry holds a time, a side and a cell, so there is no loop over minutes either.

use fearless_simd::{mask8x32, prelude::*, u8x32, u64x4};

use super::field::{Field, Seed, Side};
use super::{Tuning, lanes};
use crate::Cell;
use crate::step::map::SIDE;

/// From the top: a time in 31 bits, a [`Side`] in 1, and a cell's place in the bytes in 32.
/// Apart from the places, the queue is always in order.
pub(super) type Entry = u64;
pub(super) const MINUTE: Entry = 1 << 33;
pub(super) const PERSON: Entry = 1 << 32;

pub(super) const UNCLAIMED: u8 = 1;
/// A cell beyond the border. It takes the neighbours' sum to 16 or more.
const OUTSIDE: u8 = 16;
/// The most entries between two looks at the front, unless the front itself has more.
const LONGEST_RUN: usize = 2048;

#[derive(Default)]
pub(super) struct Queue {
    /// The field's cells row by row, with a ring of [`OUTSIDE`] around them.
    cells: Vec<u8>,
    stride: usize,
    entries: Vec<Entry>,
    head: usize,
    tail: usize,
}

impl Queue {
    #[inline(always)]
    pub fn race<S: Simd>(&mut self, simd: S, field: &mut Field, tuning: &Tuning) -> Option<u32> {
        self.unpack(simd, field);
        let steps = self.steps();
        field
            .seeds
            .sort_unstable_by_key(|seed| std::cmp::Reverse((seed.time, seed.side)));
        let mut persons = field
            .seeds
            .iter()
            .filter(|seed| seed.side == Side::Person)
            .count();
        let mut run = tuning.first_look;
        while persons > 0 || self.front().iter().any(|entry| entry & PERSON != 0) {
            // A seed joins the queue once all that can come before it have.
            let seed = field.seeds.last().map(|seed| self.entry(seed));
            let turn = seed.map_or(Entry::MAX, |seed| {
                (seed & !(PERSON - 1)).saturating_sub(MINUTE)
            });
            let length = run.max(self.tail - self.head);
            if let Some(seed) = seed
                && self.front().first().is_none_or(|&first| first >= turn)
            {
                field.seeds.pop();
                persons -= usize::from(seed & PERSON != 0);
                self.make_room(1);
                self.offer(seed);
            } else if let Some(moves) = self.advance(simd, &steps, length, turn) {
                return Some(moves);
            } else if seed.is_none() && (1..=lanes::WIDEST).contains(&self.front().len()) {
                // Finish the minute, so that the whole front has one time.
                let next_minute = (self.front()[0] | (MINUTE - 1)) + 1;
                if let Some(moves) = self.advance(simd, &steps, lanes::WIDEST, next_minute) {
                    return Some(moves);
                }
                let front = &mut self.entries[self.head..self.tail];
                let skipped = lanes::skip(simd, field, &mut self.cells, self.stride, front);
                run = if skipped {
                    tuning.first_look
                } else {
                    LONGEST_RUN.min(4 * run)
                };
            } else {
                run = LONGEST_RUN.min(4 * run);
            }
        }
        None
    }

    /// Takes up to `count` entries that are less than `before`. If one is the person on the
    /// border, gives its time.
    #[inline(always)]
    fn advance<S: Simd>(
        &mut self,
        simd: S,
        steps: &[[Entry; 4]; 16],
        count: usize,
        before: Entry,
    ) -> Option<u32> {
        self.make_room(4 * count);
        let (cells, entries, stride) = (&mut self.cells[..], &mut self.entries[..], self.stride);
        let (mut head, mut tail, end) = (self.head, self.tail, self.head + count);
        while head < tail.min(end) && entries[head] < before {
            let entry = entries[head];
            head += 1;
            let at = entry as u32 as usize;
            let near = &mut cells[at - stride..=at + stride];
            let places = [0, stride - 1, stride + 1, 2 * stride];
            let [north, west, east, south] = places.map(|place| usize::from(near[place]));
            let mut free = north + 2 * west + 4 * east + 8 * south;
            if free < 16 {
                places.into_iter().for_each(|place| near[place] = 0);
            } else if entry & PERSON != 0 {
                return Some((entry / MINUTE) as u32);
            } else {
                places.into_iter().for_each(|place| near[place] &= OUTSIDE);
                free %= 16;
            }
            (u64x4::load_array_ref(simd, &steps[free]) + entry)
                .store_slice(&mut entries[tail..][..4]);
            tail += free.count_ones() as usize;
        }
        (self.head, self.tail) = (head, tail);
        None
    }

    /// For each set of free neighbours, what to add to a cell's entry to get theirs.
    #[inline(always)]
    fn steps(&self) -> [[Entry; 4]; 16] {
        let stride = self.stride as Entry;
        let ways = [MINUTE - stride, MINUTE - 1, MINUTE + 1, MINUTE + stride];
        let mut steps = [[0; 4]; 16];
        for free in 1..16usize {
            let [second, third, fourth, _] = steps[free & (free - 1)];
            steps[free] = [ways[free.trailing_zeros() as usize], second, third, fourth];
        }
        steps
    }

    #[inline(always)]
    fn unpack<S: Simd>(&mut self, simd: S, field: &Field) {
        (self.head, self.tail, self.stride) = (0, 0, field.cols + 1);
        let (stride, end) = (self.stride, (field.rows + 1) * self.stride);
        // Whole vectors are written, and each row mends what the one before ran over.
        self.cells
            .resize(self.cells.len().max(end + stride + 2 * SIDE), 0);
        self.cells[..stride].fill(OUTSIDE);
        let (unclaimed, claimed) = (u8x32::splat(simd, UNCLAIMED), u8x32::splat(simd, 0));
        for row in 0..field.rows {
            let band = &field.unclaimed[field.tile_of(Cell::new(row, 0))..][..field.stride];
            let cells = &mut self.cells[(row + 1) * stride..];
            for (pair, cells) in band.chunks_exact(2).zip(cells.chunks_exact_mut(2 * SIDE)) {
                let bits = u64::from(pair[0][row % SIDE]) | u64::from(pair[1][row % SIDE]) << SIDE;
                mask8x32::from_bitmask(simd, bits)
                    .select(unclaimed, claimed)
                    .store_slice(cells);
            }
            cells[field.cols] = OUTSIDE;
        }
        self.cells[end..][..stride].fill(OUTSIDE);
    }

    #[inline(always)]
    fn entry(&self, seed: &Seed) -> Entry {
        let at = (seed.row as usize + 1) * self.stride + seed.col as usize;
        Entry::from(seed.time) * MINUTE + seed.side as Entry * PERSON + at as Entry
    }

    #[inline(always)]
    fn offer(&mut self, entry: Entry) {
        self.entries[self.tail] = entry;
        self.tail += usize::from(std::mem::take(&mut self.cells[entry as u32 as usize]));
    }

    #[inline(always)]
    fn front(&self) -> &[Entry] {
        &self.entries[self.head..self.tail]
    }

    /// Moves the front to the start, which keeps the queue small enough to stay in cache.
    #[inline(always)]
    fn make_room(&mut self, more: usize) {
        if self.head > 0 {
            self.entries.copy_within(self.head..self.tail, 0);
            (self.head, self.tail) = (0, self.tail - self.head);
        }
        if self.entries.len() < self.tail + more {
            self.entries.resize(self.tail + more, 0);
        }
    }
}
