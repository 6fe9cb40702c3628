//! A tile of 16 x 16 cells, one bit each.

use std::ops::{BitAnd, Not};

use crate::Cell;

/// A tile's side. Sixteen rows of sixteen bits fill one 256-bit vector register.
pub(super) const SIDE: usize = 16;

/// One bit for each cell of a tile: bit `col` of element `row`.
pub(super) type Bits = [u16; SIDE];

/// How many bits are set.
#[inline(always)]
pub(super) fn count(bits: &Bits) -> usize {
    Words::from_bits(bits).count()
}

/// The cells whose bits are set, in reading order.
#[inline(always)]
pub(super) fn cells_of(bits: &Bits, top_left: Cell) -> impl Iterator<Item = Cell> + use<> {
    Words::from_bits(bits).cells(top_left)
}

/// The same bits with four rows to a word, which suits ordinary registers.
#[derive(Clone, Copy)]
pub(super) struct Words(pub [u64; 4]);

impl Words {
    /// These columns of every row.
    #[inline(always)]
    pub fn each_row(cols: u16) -> Self {
        Self([u64::from(cols) * 0x0001_0001_0001_0001; 4])
    }

    /// All of the first so many rows.
    #[inline(always)]
    pub fn first_rows(rows: usize) -> Self {
        const FULL_THEN_EMPTY: [Bits; 2] = [[u16::MAX; SIDE], [0; SIDE]];
        let bits = FULL_THEN_EMPTY.as_flattened()[SIDE - rows..].first_chunk();
        Self::from_bits(bits.expect("a tile has 16 rows"))
    }

    #[inline(always)]
    fn from_bits(bits: &Bits) -> Self {
        let words: [u64; 4] = bytemuck::cast(*bits);
        Self(if cfg!(target_endian = "big") {
            words.map(reverse_rows)
        } else {
            words
        })
    }

    #[inline(always)]
    pub fn to_bits(self) -> Bits {
        bytemuck::cast(if cfg!(target_endian = "big") {
            self.0.map(reverse_rows)
        } else {
            self.0
        })
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        let [a, b, c, d] = self.0;
        a | b | c | d == 0
    }

    #[inline(always)]
    pub fn count(self) -> usize {
        let [a, b, c, d] = self.0;
        (a.count_ones() + b.count_ones() + c.count_ones() + d.count_ones()) as usize
    }

    /// The cells whose bits are set, in reading order. Empty rows cost no branch each.
    #[inline(always)]
    pub fn cells(self, top_left: Cell) -> impl Iterator<Item = Cell> + use<> {
        let mut words = self.0;
        let mut filled = (0..4).fold(0u32, |filled, at| filled | u32::from(words[at] != 0) << at);
        std::iter::from_fn(move || {
            let at = filled.trailing_zeros() as usize;
            let word = words.get_mut(at)?;
            let bit = at * 64 + word.trailing_zeros() as usize;
            *word &= *word - 1;
            filled ^= u32::from(*word == 0) << at;
            Some(Cell::new(
                top_left.row + bit / SIDE,
                top_left.col + bit % SIDE,
            ))
        })
    }
}

fn reverse_rows(word: u64) -> u64 {
    (0..4).fold(0, |reversed, row| {
        reversed << SIDE | word >> (SIDE * row) & 0xffff
    })
}

impl BitAnd for Words {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, Self(other): Self) -> Self {
        let [a, b, c, d] = self.0;
        Self([a & other[0], b & other[1], c & other[2], d & other[3]])
    }
}

impl Not for Words {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        let [a, b, c, d] = self.0;
        Self([!a, !b, !c, !d])
    }
}
