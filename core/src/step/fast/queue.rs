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
use crate::step::bits::SIDE;

/// From the top: a time in 31 bits, a [`Side`] in 1, and a cell's place in 32.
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
            .sort_unstable_by_key(|seed| std::cmp::Reverse(seed.order()));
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
                if let Some(moves) = self.advance(simd, &steps, 4 * lanes::WIDEST, next_minute) {
                    return Some(moves);
                }
                let front = &mut self.entries[self.head..self.tail];
                let skipped = lanes::skip(
                    simd,
                    field,
                    &mut self.cells[self.stride..],
                    self.stride,
                    front,
                );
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

    /// Takes entries that are less than `before`, until it has added about `count`. If one
    /// is the person on the border, gives its time.
    #[inline(always)]
    fn advance<S: Simd>(
        &mut self,
        simd: S,
        steps: &[[Entry; 4]; 16],
        count: usize,
        before: Entry,
    ) -> Option<u32> {
        self.make_room(count + 4);
        let entries = &mut self.entries[..self.tail + count + 4];
        // Four views of the cells, shifted so that one index finds all of a cell's neighbours.
        let cells = std::cell::Cell::from_mut(&mut self.cells[..]).as_slice_of_cells();
        let (stride, length) = (self.stride, cells.len() - 2 * self.stride);
        let (north, south) = (&cells[..length], &cells[2 * stride..][..length]);
        let (west, east) = (
            &cells[stride - 1..][..length],
            &cells[stride + 1..][..length],
        );
        let (mut head, mut tail, last) = (self.head, self.tail, entries.len() - 4);
        while head < tail && tail <= last && entries[head] < before {
            let entry = entries[head];
            head += 1;
            let at = entry as u32 as usize;
            let near = [&north[at], &west[at], &east[at], &south[at]];
            let value = |way: usize| u32::from(near[way].get());
            let mut free = (value(0) + 2 * value(1)) + 4 * (value(2) + 2 * value(3));
            if free < 16 {
                near.iter().for_each(|cell| cell.set(0));
            } else if entry & PERSON != 0 {
                return Some((entry / MINUTE) as u32);
            } else {
                std::hint::cold_path();
                near.iter().for_each(|cell| cell.set(cell.get() & OUTSIDE));
                free %= 16;
            }
            let next = u64x4::load_array_ref(simd, &steps[free as usize]) + entry;
            next.store_slice(&mut entries[tail..tail + 4]);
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
        let at = seed.row as usize * self.stride + seed.col as usize;
        seed.order() * PERSON + at as Entry
    }

    #[inline(always)]
    fn offer(&mut self, entry: Entry) {
        self.entries[self.tail] = entry;
        self.tail += usize::from(std::mem::take(
            &mut self.cells[self.stride + entry as u32 as usize],
        ));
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
