//! A* on tiles of bits.
//!
//! Breadth-first search takes one ring of cells at a time, and a ring crosses a tile as a
//! thin line, so most of a vector would be idle. A* orders cells by *level*, their time
//! plus their height above the nearest exit (see [`compass`](super::compass)). A downhill
//! move keeps the level, and an uphill move adds 2:
//!
//! ```text
//!     6 4 2 2 2 2 2       each cell's level, less the person's own
//!     4 2 J 0 0 # 2
//!     4 2 0 # 0 0 0
//!     4 2 0 0 0 0 0 -> exit
//! ```
//!
//! So a level is not a thin ring but a whole region: all that lies downhill of its seeds.
//! Order inside a level does not matter, and it is flooded like paint, a tile at a time.
//! The cells just uphill of the paint are the next level's seeds. In each level the hazard
//! floods first and so wins the ties, and a hazard far from every exit never starts at all.
//!
//! Now and then the flood is reviewed. If exits have burnt, the compass is aimed at those
//! that are left. If the levels have become thin, the race is handed to the queue.

use fearless_simd::prelude::*;

use super::compass::{Compass, EVEN_SLOPES, Slopes};
use super::field::{Field, Seed, Side};
use super::tile::{self, Tile, is_empty};
use super::{Tuning, Verdict};
use crate::step::bits::{Bits, SIDE, cells_of, count};

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Pending {
    /// The cells to flood from in this level.
    now: Bits,
    /// The cells that each side reaches in the next level.
    next: [Bits; 2],
}

#[derive(Clone, Copy, Default)]
struct Status {
    /// One more than the tile's place in [`Flood::slopes`], or 0 until it is first visited.
    slopes: u32,
    on_border: bool,
    listed_now: bool,
    listed_next: [bool; 2],
}

#[derive(Default)]
pub(super) struct Flood {
    compass: Compass,
    slopes: Vec<Slopes>,
    pending: Vec<Pending>,
    status: Vec<Status>,
    /// The tiles with pending cells: in this level, and in the next for each side.
    now: Vec<u32>,
    next: [Vec<u32>; 2],
    /// The border cells that are still unclaimed.
    exits: usize,
    visits: usize,
    claimed: usize,
}

/// Whether enough of the map is wider than one cell for a flood to be worth setting up.
#[inline(always)]
fn has_room<S: Simd>(simd: S, field: &Field, tuning: &Tuning) -> bool {
    const SAMPLES: usize = 48;
    let (mut open, mut squares) = (0, 0);
    for bits in field
        .unclaimed
        .iter()
        .step_by((field.unclaimed.len() / SAMPLES) | 1)
    {
        let cells = tile::load(simd, bits);
        let pairs = cells & cells >> 1;
        open += count(bits);
        squares += count((pairs & pairs.slide::<1>(tile::empty(simd))).as_array());
    }
    squares * 16 >= open * tuning.roomy as usize
}

impl Flood {
    #[inline(always)]
    pub fn race<S: Simd>(&mut self, simd: S, field: &mut Field, tuning: &Tuning) -> Verdict {
        let is_person = |seed: &&Seed| seed.side == Side::Person;
        let Some(&person) = field.seeds.iter().find(is_person) else {
            return Verdict::Decided(None);
        };
        if !has_room(simd, field, tuning) {
            return Verdict::Undecided;
        }
        // A hazard on the other colour always leads or trails the person by an odd time, so
        // delaying it by 1 changes no winner. Then all the levels are 2 apart.
        for seed in &mut field.seeds {
            seed.time +=
                (seed.time + seed.row + seed.col + person.time + person.row + person.col) % 2;
        }
        (self.visits, self.claimed) = (0, 0);
        let mut review = tuning.first_review;
        loop {
            self.reset(field);
            self.exits = self.compass.aim(simd, field, person.cell());
            let aimed_at = self.exits;
            if aimed_at == 0 {
                return Verdict::Decided(None);
            }
            let mut persons = field.seeds.iter().filter(is_person).count();
            let level_of = |compass: &Compass, seed: &Seed| seed.time + compass.height(seed.cell());
            // Until it is sown, a seed holds its level in place of its time.
            field
                .seeds
                .iter_mut()
                .for_each(|seed| seed.time = level_of(&self.compass, seed));
            field
                .seeds
                .sort_unstable_by_key(|seed| std::cmp::Reverse((seed.time, seed.side)));
            let mut level = 0;
            let thin = loop {
                if self.next.iter().all(Vec::is_empty) {
                    level = field.seeds.last().map_or(level, |seed| seed.time);
                }
                for side in [Side::Hazard, Side::Person] {
                    let sown = self.begin_level(field, level, side);
                    persons -= if side == Side::Person { sown } else { 0 };
                    if let Some(height) = self.flood_level(simd, field, side) {
                        return Verdict::Decided(Some(level - height));
                    }
                }
                if self.exits == 0 || (persons == 0 && self.next[1].is_empty()) {
                    return Verdict::Decided(None);
                }
                level += 2;
                self.visits += 1;
                if self.visits >= review {
                    review = 2 * self.visits;
                    let thin = self.claimed < self.visits * tuning.cells_per_visit;
                    if thin || self.exits < aimed_at {
                        break thin;
                    }
                }
            };
            self.return_seeds(simd, field, level);
            if thin {
                return Verdict::Undecided;
            }
        }
    }

    #[inline(always)]
    fn reset(&mut self, field: &Field) {
        // Only listed tiles have pending cells, so the rest need no clearing.
        let [hazard, person] = &mut self.next;
        for at in self
            .now
            .drain(..)
            .chain(hazard.drain(..))
            .chain(person.drain(..))
        {
            self.pending[at as usize] = Pending::default();
        }
        let tiles = field.unclaimed.len();
        self.pending
            .resize(tiles.max(self.pending.len()), Pending::default());
        self.status.clear();
        self.status.resize(tiles, Status::default());
        self.slopes.clear();
        self.slopes.extend(EVEN_SLOPES);
    }

    /// Makes a side's next cells the current ones, adds this level's seeds, and counts those.
    #[inline(always)]
    fn begin_level(&mut self, field: &mut Field, level: u32, side: Side) -> usize {
        std::mem::swap(&mut self.now, &mut self.next[side as usize]);
        for &at in &self.now {
            let (pending, status) = (
                &mut self.pending[at as usize],
                &mut self.status[at as usize],
            );
            pending.now = std::mem::take(&mut pending.next[side as usize]);
            (status.listed_now, status.listed_next[side as usize]) = (true, false);
        }
        let waiting = field.seeds.len();
        while let Some(seed) = field
            .seeds
            .pop_if(|seed| (seed.time, seed.side) == (level, side))
        {
            let (cell, at) = (seed.cell(), field.tile_of(seed.cell()));
            self.pending[at].now[cell.row % SIDE] |= 1 << (cell.col % SIDE);
            list(&mut self.now, &mut self.status[at].listed_now, at);
        }
        waiting - field.seeds.len()
    }

    /// Floods one side's level. If that is the person's, gives the highest exit in it.
    #[inline(always)]
    fn flood_level<S: Simd>(&mut self, simd: S, field: &mut Field, side: Side) -> Option<u32> {
        let (mut exit_height, mut head) = (None, 0);
        while let Some(&at) = self.now.get(head) {
            head += 1;
            let at = at as usize;
            let claimed = self.visit(simd, field, at, side);
            if self.status[at].on_border {
                let exits = claimed & field.border(simd, field.top_left(at));
                if is_empty(exits) {
                    continue;
                } else if side == Side::Hazard {
                    self.exits -= count(exits.as_array());
                } else if is_empty(exits & tile::load(simd, &self.compass.odd_cells())) {
                    exit_height = Some(0);
                } else {
                    return Some(1);
                }
            }
        }
        self.visits += head;
        self.now.clear();
        exit_height
    }

    /// Floods one tile from its pending cells, and gives the cells that it claims.
    #[inline(always)]
    fn visit<S: Simd>(&mut self, simd: S, field: &mut Field, at: usize, side: Side) -> Tile<S> {
        let unclaimed = tile::load(simd, &field.unclaimed[at]);
        let mut claimed = tile::load(simd, &std::mem::take(&mut self.pending[at].now)) & unclaimed;
        self.status[at].listed_now = false;
        if is_empty(claimed) {
            return claimed;
        }
        if self.status[at].slopes == 0 {
            self.survey(simd, field, at);
        }
        let [north, west, east, south] = &self.slopes[self.status[at].slopes as usize - 1];
        let slopes = [
            tile::load(simd, north),
            tile::load(simd, west),
            tile::load(simd, east),
            tile::load(simd, south),
        ];
        loop {
            let once = claimed | tile::step(downhill(claimed, slopes)) & unclaimed;
            claimed = once | tile::step(downhill(once, slopes)) & unclaimed;
            if is_empty(claimed ^ once) {
                break;
            }
        }
        let unclaimed = unclaimed & !claimed;
        unclaimed.store_array(&mut field.unclaimed[at]);
        self.claimed += count(claimed.as_array());

        self.add_next(simd, at, side, tile::step([claimed; 4]) & unclaimed);
        let (spills, downhill) = (
            tile::spill([claimed; 4]),
            tile::spill(downhill(claimed, slopes)),
        );
        let around = field.around(at);
        for way in 0..4 {
            let beside = around[way];
            let reached = spills[way] & tile::load(simd, &field.unclaimed[beside]);
            if is_empty(reached) {
                continue;
            }
            let now = reached & downhill[way];
            if !is_empty(now) {
                let pending = &mut self.pending[beside].now;
                (tile::load(simd, pending) | now).store_array(pending);
                list(&mut self.now, &mut self.status[beside].listed_now, beside);
            }
            self.add_next(simd, beside, side, reached ^ now);
        }
        claimed
    }

    #[inline(always)]
    fn add_next<S: Simd>(&mut self, simd: S, at: usize, side: Side, cells: Tile<S>) {
        if !is_empty(cells) {
            let side = side as usize;
            let pending = &mut self.pending[at].next[side];
            (tile::load(simd, pending) | cells).store_array(pending);
            list(
                &mut self.next[side],
                &mut self.status[at].listed_next[side],
                at,
            );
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
        self.status[at].slopes = place as u32 + 1;
        self.status[at].on_border = !is_empty(field.border(simd, top_left));
    }

    /// Turns the next level's cells back into seeds, and every seed's level into its time.
    #[inline(always)]
    fn return_seeds<S: Simd>(&self, simd: S, field: &mut Field, level: u32) {
        for side in [Side::Hazard, Side::Person] {
            for &at in &self.next[side as usize] {
                let at = at as usize;
                let next = tile::load(simd, &self.pending[at].next[side as usize]);
                let next = next & tile::load(simd, &field.unclaimed[at]);
                let cells = cells_of(next.as_array(), field.top_left(at));
                field
                    .seeds
                    .extend(cells.map(|cell| Seed::new(level, side, cell)));
            }
        }
        for seed in &mut field.seeds {
            seed.time -= self.compass.height(seed.cell());
        }
    }
}

#[inline(always)]
fn downhill<S: Simd>(cells: Tile<S>, [north, west, east, south]: [Tile<S>; 4]) -> [Tile<S>; 4] {
    [cells & north, cells & west, cells & east, cells & south]
}

#[inline(always)]
fn list(tiles: &mut Vec<u32>, listed: &mut bool, at: usize) {
    if !std::mem::replace(listed, true) {
        tiles.push(at as u32);
    }
}
