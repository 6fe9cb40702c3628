//! Floods one level of the A* search in [`flood`](super::flood), a tile at a time.
//!
//! A *visit* takes a tile's pending cells downhill until they stop growing. What that paint
//! touches is pending in turn: downhill in the next tile, for this level; uphill anywhere,
//! for the next level.
//!
//! The tile listed last is visited first. On open ground that runs straight to the exit,
//! and the rest of the level is never painted.

use fearless_simd::prelude::*;

use super::compass::{Compass, EVEN_SLOPES, Slopes};
use super::field::{Field, Seed, Side};
use crate::Cell;
use crate::step::tile::{self, Bits, SIDE, Tile, count, is_empty, load};

/// The cells claimed are counted on one visit in so many.
const SAMPLE: usize = 7;

/// What is kept for each tile.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
struct Slot {
    /// The cells to flood from in this level.
    now: Bits,
    /// The cells that each side reaches in the next level.
    next: [Bits; 2],
    /// The tile's place in [`Paint::slopes`], if `aim` is the current one.
    slopes: u32,
    aim: u32,
    on_border: bool,
    listed_now: bool,
    listed_next: [bool; 2],
}

#[derive(Default)]
pub(super) struct Paint {
    pub compass: Compass,
    /// The border cells that are still unclaimed.
    pub exits: usize,
    pub visits: usize,
    pub claimed: usize,
    slots: Vec<Slot>,
    slopes: Vec<Slopes>,
    aim: u32,
    /// The tiles with pending cells: in this level, and in the next for each side.
    now: Vec<u32>,
    next: [Vec<u32>; 2],
}

impl Paint {
    /// Forgets all that is pending, and aims at the exits that are left.
    #[inline(always)]
    pub fn aim<S: Simd>(&mut self, simd: S, field: &Field, person: Cell) {
        let tiles = field.unclaimed.len();
        let [hazard, other] = &mut self.next;
        // Only listed tiles have pending cells, so the rest need no clearing.
        for at in self
            .now
            .drain(..)
            .chain(hazard.drain(..))
            .chain(other.drain(..))
        {
            self.slots[at as usize] = Slot::default();
        }
        self.aim = self.aim.checked_add(1).unwrap_or_else(|| {
            self.slots.clear();
            1
        });
        self.slots
            .resize(tiles.max(self.slots.len()), Slot::default());
        self.slopes.clear();
        self.slopes.extend(EVEN_SLOPES);
        self.exits = self.compass.aim(simd, field, person);
    }

    /// Whether a side has nothing pending for the next level.
    #[inline(always)]
    pub fn is_spent(&self, side: Side) -> bool {
        self.next[side as usize].is_empty()
    }

    /// Starts a side's next level from the cells that its last one left pending.
    #[inline(always)]
    pub fn begin_level(&mut self, side: Side) {
        std::mem::swap(&mut self.now, &mut self.next[side as usize]);
        for &at in &self.now {
            let slot = &mut self.slots[at as usize];
            slot.now = std::mem::take(&mut slot.next[side as usize]);
            (slot.listed_now, slot.listed_next[side as usize]) = (true, false);
        }
    }

    /// Adds a cell to this level.
    #[inline(always)]
    pub fn sow(&mut self, field: &Field, cell: Cell) {
        let at = field.tile_of(cell);
        let slot = &mut self.slots[at];
        slot.now[cell.row % SIDE] |= 1 << (cell.col % SIDE);
        list(&mut self.now, &mut slot.listed_now, at);
    }

    /// Floods one side's level. If that is the person's, gives the highest exit in it.
    #[inline(always)]
    pub fn flood_level<S: Simd>(&mut self, simd: S, field: &mut Field, side: Side) -> Option<u32> {
        let mut exit_height = None;
        while let Some(at) = self.now.pop() {
            let at = at as usize;
            let claimed = self.visit(simd, field, at, side);
            if self.slots[at].on_border {
                let exits = claimed & field.border(simd, field.top_left(at));
                if side == Side::Hazard {
                    self.exits -= count(exits.as_array());
                } else if is_empty(exits) {
                    continue;
                } else if is_empty(exits & load(simd, &self.compass.odd_cells())) {
                    exit_height = Some(0);
                } else {
                    return Some(1);
                }
            }
        }
        exit_height
    }

    /// Floods one tile from its pending cells, and gives the cells that it claims.
    #[inline(always)]
    fn visit<S: Simd>(&mut self, simd: S, field: &mut Field, at: usize, side: Side) -> Tile<S> {
        let unclaimed = load(simd, &field.unclaimed[at]);
        let slot = &mut self.slots[at];
        let pending = load(simd, &std::mem::take(&mut slot.now)) & unclaimed;
        slot.listed_now = false;
        if is_empty(pending) {
            return pending;
        } else if slot.aim != self.aim {
            self.survey(simd, field, at);
        }
        let [north, west, east, south] = &self.slopes[self.slots[at].slopes as usize];
        let slopes = [
            load(simd, north),
            load(simd, west),
            load(simd, east),
            load(simd, south),
        ];
        let claimed = run_downhill(pending, slopes, unclaimed);
        let unclaimed = unclaimed & !claimed;
        unclaimed.store_array(&mut field.unclaimed[at]);
        self.visits += 1;
        if self.visits.is_multiple_of(SAMPLE) {
            self.claimed += SAMPLE * count(claimed.as_array());
        }

        self.add_next(simd, at, side, tile::step(claimed) & unclaimed);
        let (spills, downhill) = (
            tile::spill([claimed; 4]),
            tile::spill(both(slopes, claimed)),
        );
        for (way, beside) in field.around(at).into_iter().enumerate() {
            let reached = spills[way] & load(simd, &field.unclaimed[beside]);
            if is_empty(reached) {
                continue;
            }
            let now = reached & downhill[way];
            if !is_empty(now) {
                let slot = &mut self.slots[beside];
                (load(simd, &slot.now) | now).store_array(&mut slot.now);
                list(&mut self.now, &mut slot.listed_now, beside);
            }
            self.add_next(simd, beside, side, reached ^ now);
        }
        claimed
    }

    #[inline(always)]
    fn add_next<S: Simd>(&mut self, simd: S, at: usize, side: Side, cells: Tile<S>) {
        if !is_empty(cells) {
            let (slot, side) = (&mut self.slots[at], side as usize);
            (load(simd, &slot.next[side]) | cells).store_array(&mut slot.next[side]);
            list(&mut self.next[side], &mut slot.listed_next[side], at);
        }
    }

    /// Works out what a tile needs on its first visit.
    #[inline(always)]
    fn survey<S: Simd>(&mut self, simd: S, field: &Field, at: usize) {
        let top_left = field.top_left(at);
        let place = match self.compass.even_slope(top_left) {
            Some(place) => place,
            None => {
                self.slopes.push(self.compass.slopes(simd, top_left));
                self.slopes.len() - 1
            }
        };
        let slot = &mut self.slots[at];
        (slot.slopes, slot.aim) = (place as u32, self.aim);
        slot.on_border = !is_empty(field.border(simd, top_left));
    }

    /// Moves the next level's cells to the field's seeds, all with this time.
    #[inline(always)]
    pub fn return_seeds<S: Simd>(&mut self, simd: S, field: &mut Field, time: u32) {
        for side in [Side::Hazard, Side::Person] {
            self.begin_level(side);
            for &at in &self.now {
                let at = at as usize;
                let cells = load(simd, &self.slots[at].now) & load(simd, &field.unclaimed[at]);
                for cell in tile::cells(cells, field.top_left(at)) {
                    field.seeds.push(Seed::new(time, side, cell));
                }
                let slot = &mut self.slots[at];
                (slot.now, slot.listed_now) = ([0; SIDE], false);
            }
            self.now.clear();
        }
    }
}

/// The cells, and all of the unclaimed ones that lie downhill of them in the tile.
#[inline(always)]
fn run_downhill<S: Simd>(mut cells: Tile<S>, slopes: [Tile<S>; 4], unclaimed: Tile<S>) -> Tile<S> {
    // Each step waits for the last, so all that can be is worked out beforehand.
    let none = tile::empty(cells.simd);
    let [north, west, east, south] = both(tile::moved(slopes), unclaimed);
    loop {
        let [a, b, c, d] = tile::moved([cells; 4]);
        let new = (b & west | c & east) | (a & north | d & south);
        if is_empty(new & !cells) {
            return cells;
        }
        cells |= new;
        // Moving rows between a vector's two halves is slow, so most steps leave that out.
        for _ in 0..3 {
            let (up, down) = (
                cells.slide_within_blocks::<1>(none),
                none.slide_within_blocks::<7>(cells),
            );
            cells = (cells | cells >> 1 & west | cells << 1 & east) | (up & north | down & south);
        }
    }
}

#[inline(always)]
fn both<S: Simd>([north, west, east, south]: [Tile<S>; 4], cells: Tile<S>) -> [Tile<S>; 4] {
    [cells & north, cells & west, cells & east, cells & south]
}

#[inline(always)]
fn list(tiles: &mut Vec<u32>, listed: &mut bool, at: usize) {
    if !std::mem::replace(listed, true) {
        tiles.push(at as u32);
    }
}
