//! A priority queue that sorts no more than the search needs.
//!
//! No move takes less than some time `w`, so cells whose labels lie within `w` of each other cannot
//! improve on one another, and may be taken in any order. Labels are therefore cut into *ticks* of
//! that width, and a whole tick comes out at once.
//!
//! One bucket for each tick would do on smooth ground, but not where speeds span many orders of
//! magnitude or arrivals are scattered. So the buckets form wheels, as in a clock: an entry waits
//! on the wheel of the highest byte in which its tick differs from the present one, and moves to a
//! finer wheel when its turn comes.

const SLOTS: usize = 256;
const WHEELS: usize = 8;
const SMALL_BATCH: usize = 32;

/// A cell, and the label that it had when it was queued.
#[derive(Clone, Copy, Default)]
#[repr(C, packed(4))]
pub(super) struct Entry {
    pub label: f64,
    pub index: u32,
}

pub(super) struct Queue {
    ticks_per_second: f64,
    now: u64,
    buckets: Vec<Vec<Entry>>,
    /// One bit for each bucket that holds something. Lower buckets come out first.
    occupied: [u64; WHEELS * SLOTS / 64],
    /// Emptied buckets' storage, which is still in the cache.
    spare: Vec<Vec<Entry>>,
}

impl Queue {
    pub fn new(tick_seconds: f64) -> Self {
        Self {
            ticks_per_second: tick_seconds.recip().clamp(f64::MIN_POSITIVE, f64::MAX),
            now: 0,
            buckets: vec![Vec::new(); WHEELS * SLOTS],
            occupied: [0; _],
            spare: Vec::new(),
        }
    }

    /// Never falls as `label` rises. Adding 2^52 leaves a whole number in a float's low bits, and
    /// past that the bits still rise with the value, so that even infinite labels have a tick.
    #[inline(always)]
    fn tick(&self, label: f64) -> u64 {
        const WHOLE: f64 = (1u64 << 52) as f64;
        let size = (label.abs() * self.ticks_per_second + WHOLE).to_bits() - WHOLE.to_bits();
        if label < 0.0 {
            (1 << 63) - size
        } else {
            (1 << 63) + size
        }
    }

    /// Adds an entry. One whose tick has passed comes out next.
    #[inline(always)]
    pub fn push(&mut self, entry: Entry) {
        let tick = self.tick(entry.label).max(self.now);
        let wheel = ((tick ^ self.now) | 1).ilog2() as usize / 8;
        let slot = wheel * SLOTS + (tick >> (8 * wheel)) as usize % SLOTS;
        let bucket = &mut self.buckets[slot];
        if bucket.capacity() == 0 {
            *bucket = self.spare.pop().unwrap_or_default();
            self.occupied[slot / 64] |= 1 << (slot % 64);
        }
        bucket.push(entry);
    }

    /// Replaces `batch` with the entries of the lowest tick. False if there are none.
    ///
    /// Tiny batches waste the search's time, so the next few ticks may come too. The search puts
    /// right whatever it takes too early.
    pub fn pop_batch(&mut self, batch: &mut Vec<Entry>) -> bool {
        batch.clear();
        while let Some(word) = self.occupied.iter().position(|&bits| bits != 0) {
            let slot = word * 64 + self.occupied[word].trailing_zeros() as usize;
            if !batch.is_empty()
                && (slot >= SLOTS || batch.len() + self.buckets[slot].len() > SMALL_BATCH)
            {
                break;
            }
            self.occupied[word] &= self.occupied[word] - 1;
            let mut bucket = std::mem::take(&mut self.buckets[slot]);
            if slot >= SLOTS {
                self.advance(&bucket);
            } else if batch.is_empty() {
                std::mem::swap(batch, &mut bucket);
            } else {
                batch.extend_from_slice(&bucket);
            }
            bucket.clear();
            self.spare.push(bucket);
        }
        !batch.is_empty()
    }

    /// Moves the lowest bucket's entries to finer wheels.
    fn advance(&mut self, entries: &[Entry]) {
        let least = entries.iter().map(|entry| self.tick(entry.label)).min();
        self.now = least.unwrap_or(self.now);
        entries.iter().for_each(|&entry| self.push(entry));
    }
}
