//! The state of a race, in the form in which one way of searching hands it to the next.

use fearless_simd::Simd;

use super::window::Window;
use crate::Cell;
use crate::step::tile::{self, Bits, SIDE, Tile};

/// Who claims a cell. The hazard comes first, because it wins ties.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Side {
    Hazard,
    Person,
}

/// A side reaches this cell at this time, and claims it unless it is claimed by then.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seed {
    pub time: u32,
    pub side: Side,
    pub row: u32,
    pub col: u32,
}

impl Seed {
    #[inline(always)]
    pub fn new(time: u32, side: Side, cell: Cell) -> Self {
        Self {
            time,
            side,
            row: cell.row as u32,
            col: cell.col as u32,
        }
    }

    /// Earlier seeds first, and the hazard's before the person's.
    #[inline(always)]
    pub fn order(&self) -> u64 {
        u64::from(self.time) << 1 | self.side as u64
    }

    #[inline(always)]
    pub fn cell(&self) -> Cell {
        Cell::new(self.row as usize, self.col as usize)
    }
}

#[derive(Default)]
pub(super) struct Field {
    pub rows: usize,
    pub cols: usize,
    /// The tiles from one row of them to the next.
    pub stride: usize,
    /// The open cells that neither side has claimed. A ring of empty tiles surrounds the
    /// map's own, so that every one of those has four neighbours.
    pub unclaimed: Vec<Bits>,
    pub seeds: Vec<Seed>,
}

impl Field {
    /// Starts over with every open cell unclaimed, and no seeds.
    #[inline(always)]
    pub fn load(&mut self, window: &Window) {
        (self.rows, self.cols) = (window.rows, window.cols);
        // The last tile of one row is also the one before the first of the next.
        // An odd stride keeps a column of tiles from crowding into a few cache sets.
        self.stride = (self.cols.div_ceil(SIDE) + 1) | 1;
        self.seeds.clear();
        self.unclaimed.clear();
        self.unclaimed.resize(self.stride, [0; SIDE]);
        for band in window.bands() {
            self.unclaimed.extend_from_slice(band);
            let padding = self.stride - band.len();
            self.unclaimed
                .resize(self.unclaimed.len() + padding, [0; SIDE]);
        }
        self.unclaimed
            .resize(self.unclaimed.len() + self.stride, [0; SIDE]);
    }

    /// Adds the hazards and the person as seeds at time 0.
    #[inline(always)]
    pub fn sow<S: Simd>(&mut self, simd: S, window: &Window) {
        for (top_left, hazards) in window.hazards() {
            for cell in tile::cells(tile::load(simd, hazards), top_left) {
                self.seeds.push(Seed::new(0, Side::Hazard, cell));
            }
        }
        self.seeds.push(Seed::new(0, Side::Person, window.start));
    }

    /// How many of the seeds are the person's.
    #[inline(always)]
    pub fn count_persons(&self) -> usize {
        self.seeds
            .iter()
            .filter(|seed| seed.side == Side::Person)
            .count()
    }

    /// Puts the seeds in the order in which to take them from the end.
    pub fn sort_seeds(&mut self) {
        self.seeds
            .sort_unstable_by_key(|seed| std::cmp::Reverse(seed.order()));
    }

    /// The tile that holds a cell.
    #[inline(always)]
    pub fn tile_of(&self, cell: Cell) -> usize {
        (cell.row / SIDE + 1) * self.stride + cell.col / SIDE
    }

    #[inline(always)]
    pub fn top_left(&self, tile: usize) -> Cell {
        let (tile, stride) = (tile as u32, self.stride as u32);
        Cell::new(
            (tile / stride - 1) as usize * SIDE,
            (tile % stride) as usize * SIDE,
        )
    }

    /// The tile next to this one each way.
    #[inline(always)]
    pub fn around(&self, tile: usize) -> [usize; 4] {
        [tile - self.stride, tile - 1, tile + 1, tile + self.stride]
    }

    /// The cells of a tile that lie on the map's border.
    #[inline(always)]
    pub fn border<S: Simd>(&self, simd: S, top_left: Cell) -> Tile<S> {
        let ends = |first: usize, side: usize| {
            u16::from(first == 0) | (1u32 << (side - 1 - first).min(SIDE)) as u16
        };
        let rows = tile::crossing(simd, ends(top_left.row, self.rows), u16::MAX);
        rows | ends(top_left.col, self.cols)
    }
}
