//! A priority queue that sorts no more than the search needs.
//!
//! No move takes less than some time `w`, so cells whose keys lie within `w` of each other cannot
//! improve on one another, and may be taken in any order. Keys are therefore cut into *ticks* of
//! that width, and a whole tick comes out at once.
//!
//! One bucket for each tick would do on smooth ground, but not where speeds span many orders of
//! magnitude or arrivals are scattered. So the buckets form wheels, as in a clock: an entry waits
//! on the wheel of the highest byte in which its tick differs from the present one, and moves to a
//! finer wheel when its turn comes.

const SLOTS: usize = 256;
const WHEELS: usize = 8;

pub(super) trait Keyed: Copy {
    fn key(&self) -> f64;
}

pub(super) struct Queue<T> {
    ticks_per_second: f64,
    now: u64,
    buckets: Vec<Vec<T>>,
    /// One bit for each bucket that holds something. Lower buckets come out first.
    occupied: [u64; WHEELS * SLOTS / 64],
    /// Emptied buckets' storage, which is still in the cache.
    spare: Vec<Vec<T>>,
}

impl<T: Keyed> Queue<T> {
    pub fn new(tick_seconds: f64) -> Self {
        Self {
            ticks_per_second: tick_seconds.recip().clamp(f64::MIN_POSITIVE, f64::MAX),
            now: 0,
            buckets: vec![Vec::new(); WHEELS * SLOTS],
            occupied: [0; _],
            spare: Vec::new(),
        }
    }

    /// Never falls as `key` rises. Adding 2^52 leaves a whole number in a float's low bits, and
    /// past that the bits still rise with the value, so that even infinite keys have a tick.
    #[inline(always)]
    fn tick(&self, key: f64) -> u64 {
        const WHOLE: f64 = (1u64 << 52) as f64;
        let size = (key.abs() * self.ticks_per_second + WHOLE).to_bits() - WHOLE.to_bits();
        if key < 0.0 {
            (1 << 63) - size
        } else {
            (1 << 63) + size
        }
    }

    /// Adds an entry. One whose tick has passed comes out next.
    #[inline(always)]
    pub fn push(&mut self, entry: T) {
        let tick = self.tick(entry.key()).max(self.now);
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
    pub fn pop_tick(&mut self, batch: &mut Vec<T>) -> bool {
        while let Some(word) = self.occupied.iter().position(|&bits| bits != 0) {
            let slot = word * 64 + self.occupied[word].trailing_zeros() as usize;
            self.occupied[word] &= self.occupied[word] - 1;
            batch.clear();
            let bucket = std::mem::take(&mut self.buckets[slot]);
            self.spare.push(std::mem::replace(batch, bucket));
            if slot < SLOTS {
                self.now = self.now & !(SLOTS as u64 - 1) | slot as u64;
                return true;
            }
            let ticks = batch.iter().map(|entry| self.tick(entry.key()));
            self.now = ticks.min().unwrap_or(self.now);
            for &entry in batch.iter() {
                self.push(entry);
            }
        }
        false
    }
}
