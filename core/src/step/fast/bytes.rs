//! The field's unclaimed cells as one byte each, for the [`queue`](super::queue).

use std::cell::Cell as Shared;

use fearless_simd::{mask8x32, prelude::*, u8x16, u8x32};

use super::field::Field;
use crate::Cell;
use crate::step::tile::{SIDE, WAYS};

const CLAIMED: u8 = 0;
const UNCLAIMED: u8 = 1;
/// A cell beyond the border. It takes the sum of a cell's neighbours to 16 or more.
pub(super) const OUTSIDE: u8 = 16;

/// A cell's *place* is `row * stride + col`.
#[derive(Default)]
pub(super) struct Bytes {
    /// A row of [`OUTSIDE`], then each row of the map followed by one more, then another row.
    cells: Vec<u8>,
    rows: usize,
    stride: usize,
    /// Every border cell before this place is claimed.
    claimed_to: usize,
}

/// Views of the cells, shifted so that one place finds a cell's neighbours in all of them.
#[derive(Clone, Copy)]
pub(super) struct Neighbours<'a> {
    north: &'a [Shared<u8>],
    row: &'a [Shared<u8>],
    south: &'a [Shared<u8>],
}

impl<'a> Neighbours<'a> {
    #[inline(always)]
    pub fn of(self, place: usize) -> [&'a Shared<u8>; 4] {
        [
            &self.north[place],
            &self.row[place],
            &self.row[place + 2],
            &self.south[place],
        ]
    }
}

impl Bytes {
    #[inline(always)]
    pub fn unpack<S: Simd>(&mut self, simd: S, field: &Field) {
        (self.rows, self.stride, self.claimed_to) = (field.rows, field.cols + 1, 0);
        let (stride, end) = (self.stride, (field.rows + 1) * self.stride);
        // Whole vectors are written, and each row mends what the one before ran over.
        self.cells
            .resize(self.cells.len().max(end + stride + 2 * SIDE), CLAIMED);
        self.cells[..stride].fill(OUTSIDE);
        let (unclaimed, claimed) = (u8x32::splat(simd, UNCLAIMED), u8x32::splat(simd, CLAIMED));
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

    /// Clears the field's bit for each cell that has been claimed since it was unpacked.
    #[inline(always)]
    pub fn pack<S: Simd>(&self, simd: S, field: &mut Field) {
        for row in 0..field.rows {
            let first = field.tile_of(Cell::new(row, 0));
            let band = &mut field.unclaimed[first..][..field.cols.div_ceil(SIDE)];
            for (bits, cells) in band
                .iter_mut()
                .zip(self.cells[(row + 1) * self.stride..].chunks_exact(SIDE))
            {
                bits[row % SIDE] &= u8x16::from_slice(simd, cells)
                    .simd_eq(UNCLAIMED)
                    .to_bitmask() as u16;
            }
        }
    }

    #[inline(always)]
    pub fn neighbours(&mut self) -> Neighbours<'_> {
        let cells = Shared::from_mut(&mut self.cells[..]).as_slice_of_cells();
        let (stride, length) = (self.stride, cells.len() - 2 * self.stride);
        Neighbours {
            north: &cells[..length],
            row: &cells[stride - 1..][..length + 2],
            south: &cells[2 * stride..][..length],
        }
    }

    /// What a move each way adds to a place.
    #[inline(always)]
    pub fn offsets(&self) -> [isize; 4] {
        std::array::from_fn(|way| WAYS[way].0 * self.stride as isize + WAYS[way].1)
    }

    #[inline(always)]
    pub fn place_of(&self, cell: Cell) -> usize {
        cell.row * self.stride + cell.col
    }

    #[inline(always)]
    pub fn cell_at(&self, place: usize) -> Cell {
        Cell::new(place / self.stride, place % self.stride)
    }

    #[inline(always)]
    pub fn is_unclaimed(&self, place: usize) -> bool {
        self.cells[self.stride + place] == UNCLAIMED
    }

    /// Claims a cell, and says whether it was free to claim.
    #[inline(always)]
    pub fn claim(&mut self, place: usize) -> bool {
        std::mem::replace(&mut self.cells[self.stride + place], CLAIMED) == UNCLAIMED
    }

    #[inline(always)]
    pub fn release(&mut self, place: usize) {
        self.cells[self.stride + place] = UNCLAIMED;
    }

    #[inline(always)]
    pub fn is_on_border(&self, place: usize) -> bool {
        let beside = |offset| self.cells[(self.stride + place).wrapping_add_signed(offset)];
        self.offsets()
            .into_iter()
            .any(|offset| beside(offset) == OUTSIDE)
    }

    /// Whether no way out is left. Over a whole race this looks at each border cell once.
    pub fn is_border_claimed(&mut self) -> bool {
        let end = self.rows * self.stride;
        while self.claimed_to < end && !self.is_unclaimed(self.claimed_to) {
            let Cell { row, col } = self.cell_at(self.claimed_to);
            let inner_row = row > 0 && row + 1 < self.rows;
            self.claimed_to += if inner_row && col == 0 {
                (self.stride - 2).max(1)
            } else {
                1
            };
        }
        self.claimed_to >= end
    }
}
