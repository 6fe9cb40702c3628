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

use std::cell::Cell as Shared;

use fearless_simd::{prelude::*, u64x4};

use super::bytes::{Bytes, OUTSIDE};
use super::field::{Field, Seed, Side};
use super::{Tuning, Verdict, lanes};

/// From the top: a time in 31 bits, a [`Side`] in 1, and a cell's place in 32. Apart from
/// the places, the queue is always in order.
pub(super) type Entry = u64;
pub(super) const MINUTE: Entry = 1 << 33;
pub(super) const PERSON: Entry = 1 << 32;

/// The most entries between two looks at the front, unless the front is far wider.
const LONGEST_RUN: usize = 2048;

#[derive(Default)]
pub(super) struct Queue {
    bytes: Bytes,
    /// For each set of free neighbours, what to add to a cell's entry to get theirs.
    steps: [[Entry; 4]; 16],
    entries: Vec<Entry>,
    head: usize,
    tail: usize,
}

impl Queue {
    /// Races until that is decided, or until the front has more than `widest` cells.
    #[inline(always)]
    pub fn race<S: Simd>(
        &mut self,
        simd: S,
        field: &mut Field,
        tuning: &Tuning,
        widest: usize,
    ) -> Verdict {
        self.start(simd, field);
        let (mut persons, mut run) = (field.count_persons(), tuning.first_look);
        while persons > 0 || self.front().iter().any(|entry| entry & PERSON != 0) {
            // Each turn of this loop costs as much as the front, so all seeds that are due join in one.
            while let Some(seed) = field
                .seeds
                .pop_if(|seed| self.front().first().is_none_or(|&first| first >= due(seed)))
            {
                persons -= usize::from(seed.side == Side::Person);
                self.sow(&seed);
            }
            let before = field.seeds.last().map_or(Entry::MAX, due);
            let all_sown = field.seeds.is_empty();
            if all_sown && self.front().len() > widest {
                self.hand_back(simd, field);
                return Verdict::Undecided;
            } else if all_sown && run > tuning.first_look * 16 && self.bytes.is_border_claimed() {
                return Verdict::Decided(self.person_on_border());
            }
            if let Some(moves) = self.advance(simd, run.max(self.front().len() / 4), before) {
                return Verdict::Decided(Some(moves));
            }
            run = LONGEST_RUN.min(4 * run);
            if all_sown && (1..=lanes::WIDEST).contains(&self.front().len()) {
                // Finish the minute, so that the whole front has one time.
                let next_minute = (self.front()[0] | (MINUTE - 1)) + 1;
                if let Some(moves) = self.advance(simd, 4 * lanes::WIDEST, next_minute) {
                    return Verdict::Decided(Some(moves));
                }
                let front = &mut self.entries[self.head..self.tail];
                if lanes::skip(simd, field, &mut self.bytes, front) {
                    run = tuning.first_look;
                }
            }
        }
        Verdict::Decided(None)
    }

    /// Takes entries that are less than `before`, until it has added about `count`. If one
    /// is the person on the border, gives its time.
    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S, count: usize, before: Entry) -> Option<u32> {
        self.make_room(count + 4);
        let entries = &mut self.entries[..self.tail + count + 4];
        let (near, steps) = (self.bytes.neighbours(), self.steps);
        let (mut head, mut tail) = (self.head, self.tail);
        // Every test here is also a bounds check. Registers are scarce, so there are no others.
        while let Some((queue, rest)) = entries.split_at_mut_checked(tail)
            && let (Some(&entry), Some(room)) = (queue.get(head), rest.first_chunk_mut())
            && entry < before
        {
            head += 1;
            let near = near.of(place(entry));
            let value = |way: usize| u32::from(near[way].get());
            let mut free = value(0) + 2 * value(1) + 4 * value(2) + 8 * value(3);
            if free < 16 {
                near.iter().for_each(|cell| cell.set(0));
            } else if entry & PERSON != 0 {
                return Some(time(entry));
            } else {
                std::hint::cold_path();
                free = leave_outside(near);
            }
            (u64x4::load_array_ref(simd, &steps[free as usize % 16]) + entry).store_array(room);
            tail += free.count_ones() as usize;
        }
        (self.head, self.tail) = (head, tail);
        None
    }

    #[inline(always)]
    fn start<S: Simd>(&mut self, simd: S, field: &mut Field) {
        (self.head, self.tail) = (0, 0);
        self.bytes.unpack(simd, field);
        field.sort_seeds();
        let ways = self.bytes.offsets();
        for free in 1..16usize {
            let [second, third, fourth, _] = self.steps[free & (free - 1)];
            let first = MINUTE.wrapping_add_signed(ways[free.trailing_zeros() as usize] as i64);
            self.steps[free] = [first, second, third, fourth];
        }
    }

    #[inline(always)]
    fn sow(&mut self, seed: &Seed) {
        if self.tail == self.entries.len() {
            self.make_room(self.front().len() + 1);
        }
        let at = self.bytes.place_of(seed.cell());
        self.entries[self.tail] = seed.order() * PERSON + at as Entry;
        self.tail += usize::from(self.bytes.claim(at));
    }

    /// Brings the field up to date, with the front as its seeds.
    #[inline(always)]
    fn hand_back<S: Simd>(&mut self, simd: S, field: &mut Field) {
        for &entry in &self.entries[self.head..self.tail] {
            let side = if entry & PERSON == 0 {
                Side::Hazard
            } else {
                Side::Person
            };
            field.seeds.push(Seed::new(
                time(entry),
                side,
                self.bytes.cell_at(place(entry)),
            ));
            self.bytes.release(place(entry));
        }
        self.bytes.pack(simd, field);
    }

    fn person_on_border(&self) -> Option<u32> {
        let mut persons = self.front().iter().filter(|&entry| entry & PERSON != 0);
        persons
            .find(|&&entry| self.bytes.is_on_border(place(entry)))
            .map(|&entry| time(entry))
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

/// A seed joins the queue when this entry is reached, as all that come before it have by then.
#[inline(always)]
fn due(seed: &Seed) -> Entry {
    (seed.order() * PERSON).saturating_sub(MINUTE)
}

#[inline(always)]
pub(super) fn place(entry: Entry) -> usize {
    entry as u32 as usize
}

#[inline(always)]
fn time(entry: Entry) -> u32 {
    (entry / MINUTE) as u32
}

/// Claims the neighbours of a border cell, and gives the set of those that were free.
#[inline(always)]
fn leave_outside(near: [&Shared<u8>; 4]) -> u32 {
    let claim = |cell: &Shared<u8>| u32::from(cell.replace(cell.get() & OUTSIDE) & 1);
    claim(near[0]) + 2 * claim(near[1]) + 4 * claim(near[2]) + 8 * claim(near[3])
}
