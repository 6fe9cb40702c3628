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
/// Ticks are joined into batches of up to this many entries.
const SMALL_BATCH: usize = 64;
/// A coarse bucket with no more entries comes out whole: sorting it would cost more than it saves.
const SPARSE: usize = 2048;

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
                let least = bucket.iter().map(|entry| self.tick(entry.label)).min();
                self.now = least.unwrap_or(self.now);
            }
            if slot >= SLOTS && bucket.len() > SPARSE {
                bucket.iter().for_each(|&entry| self.push(entry));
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
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Enough entries that coarse buckets overflow, and are sorted onto finer wheels.
    #[test]
    fn every_entry_comes_out_once_and_batches_never_go_back() {
        let label = |n: u32| f64::from(n * 7919 % 20_011) - 5000.0;
        let mut labels: Vec<f64> = (0..60_000)
            .map(|n| label(n) * [0.01, 1.0, 1e9][n as usize % 3])
            .collect();
        labels.extend([f64::INFINITY, f64::NEG_INFINITY, f64::MAX, -0.0]);
        let mut queue = Queue::new(1.0);
        (0..)
            .zip(&labels)
            .for_each(|(index, &label)| queue.push(Entry { label, index }));

        let (mut batch, mut seen, mut reached) = (Vec::new(), Vec::new(), f64::NEG_INFINITY);
        while queue.pop_batch(&mut batch) {
            assert!(batch.len() <= SPARSE && batch.iter().all(|entry| entry.label >= reached));
            reached = batch
                .iter()
                .fold(reached, |most, entry| most.max(entry.label));
            seen.extend(batch.iter().map(|entry| entry.index as usize));
        }
        seen.sort_unstable();
        assert!(seen.into_iter().eq(0..labels.len()));
    }
}
