//! What one person's search knows of the cells that it has reached. Storage is handed out a tile
//! at a time, so memory and the cost of clearing follow the search, not the grid.

use fearless_simd::{Simd, f64x4, prelude::*};

use super::around::{Around, Spot};
use super::moves::after;
use crate::Cell;

const SIDE: usize = 32;
/// Set in a cell's last move once the search has gone on from there.
const EXPANDED: u8 = 0x80;

#[derive(Clone)]
struct Tile {
    seconds: [f64; SIDE * SIDE],
    moves: [u8; SIDE * SIDE],
}

pub(super) struct Visits {
    tiles_across: usize,
    /// Each place's position in `tiles`. The first tile is never written, and stands for the rest.
    directory: Vec<u32>,
    tiles: Vec<Tile>,
    used_places: Vec<usize>,
}

impl Visits {
    pub fn new(rows: usize, cols: usize) -> Self {
        let tiles_across = cols.div_ceil(SIDE);
        Self {
            tiles_across,
            directory: vec![0; tiles_across * rows.div_ceil(SIDE)],
            tiles: vec![Tile {
                seconds: [f64::INFINITY; _],
                moves: [0; _],
            }],
            used_places: Vec::new(),
        }
    }

    pub fn clear(&mut self) {
        self.used_places
            .drain(..)
            .for_each(|place| self.directory[place] = 0);
        self.tiles.truncate(1);
    }

    /// The least seconds in which the cell has been reached, or infinity.
    #[inline(always)]
    pub fn seconds(&self, cell: Cell) -> f64 {
        self.tile(cell).seconds[within(cell).index()]
    }

    /// As [`Self::seconds`], for each neighbour.
    #[inline(always)]
    pub fn seconds_around<S: Simd, const G: usize>(&self, simd: S, spot: Spot) -> Around<S, G> {
        if within(spot.cell).is_inner::<G>() {
            return within(spot.cell)
                .around(simd, &self.tile(spot.cell).seconds, |seconds| seconds);
        }
        let mut around = [f64x4::splat(simd, f64::NAN); G];
        for k in 0..4 * G {
            let cell = after(spot.cell, k);
            if cell.row < spot.rows && cell.col < spot.cols {
                around[k / 4].as_mut_slice()[k % 4] = self.seconds(cell);
            }
        }
        around
    }

    /// The move by which the cell was reached soonest.
    pub fn last_move(&self, cell: Cell) -> usize {
        (self.tile(cell).moves[within(cell).index()] & !EXPANDED).into()
    }

    #[inline(always)]
    pub fn record(&mut self, cell: Cell, seconds: f64, last_move: usize) {
        let (tile, index) = (self.tile_mut(cell), within(cell).index());
        tile.seconds[index] = seconds;
        tile.moves[index] = last_move as u8;
    }

    /// True only the first time after each [`Self::record`].
    #[inline(always)]
    pub fn expand(&mut self, cell: Cell) -> bool {
        let last_move = &mut self.tile_mut(cell).moves[within(cell).index()];
        std::mem::replace(last_move, *last_move | EXPANDED) & EXPANDED == 0
    }

    #[inline(always)]
    fn tile(&self, cell: Cell) -> &Tile {
        &self.tiles[self.directory[self.place(cell)] as usize]
    }

    #[inline(always)]
    fn tile_mut(&mut self, cell: Cell) -> &mut Tile {
        let place = self.place(cell);
        if self.directory[place] == 0 {
            self.add_tile(place);
        }
        &mut self.tiles[self.directory[place] as usize]
    }

    #[cold]
    fn add_tile(&mut self, place: usize) {
        self.directory[place] = self.tiles.len() as u32;
        self.tiles.extend_from_within(..1);
        self.used_places.push(place);
    }

    #[inline(always)]
    fn place(&self, cell: Cell) -> usize {
        cell.row / SIDE * self.tiles_across + cell.col / SIDE
    }
}

#[inline(always)]
fn within(cell: Cell) -> Spot {
    Spot {
        cell: Cell::new(cell.row % SIDE, cell.col % SIDE),
        rows: SIDE,
        cols: SIDE,
    }
}
