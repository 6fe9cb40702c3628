//! With many hazards, race in a window around the person first.
//!
//! Leaving out the hazards beyond the window, and the routes that leave it, can only slow
//! the hazard down. So a person who cannot reach the window's border is lost for certain.
//! One who does so in `t` moves is truly out if the window holds all of the map within `2t`
//! of the start, as a hazard from farther off could not meet them. Otherwise it is widened.

use crate::Cell;
use crate::step::map::{Map, Marks};
use crate::step::tile::{Bits, SIDE, count};

/// A rectangle of whole tiles of a map. Its cells count from its own top left.
pub(super) struct Window<'a> {
    map: &'a Map,
    top_left: Cell,
    pub rows: usize,
    pub cols: usize,
    pub start: Cell,
}

/// Runs `race` on wider and wider windows until its answer holds for the whole map.
pub(super) fn widening(
    map: &Map,
    start: Cell,
    first_hazards: usize,
    mut race: impl FnMut(&Window) -> Option<u32>,
) -> Option<u32> {
    let longest = map.rows.max(map.cols);
    let whole = Window::around(map, start, longest);
    let hazards = whole.count_hazards();
    if hazards > 2 * first_hazards {
        let mut radius = (map.rows * map.cols / hazards * first_hazards).isqrt() / 2 + 1;
        while 2 * radius < longest {
            let moves = race(&Window::around(map, start, radius))?;
            if 2 * moves as usize <= radius {
                return Some(moves);
            }
            radius *= 2;
        }
    }
    race(&whole)
}

impl<'a> Window<'a> {
    fn around(map: &'a Map, start: Cell, radius: usize) -> Self {
        let first = |at: usize| at.saturating_sub(radius) / SIDE * SIDE;
        let end = |at: usize, side: usize| side.min((at + radius + 1).next_multiple_of(SIDE));
        let top_left = Cell::new(first(start.row), first(start.col));
        Self {
            map,
            top_left,
            rows: end(start.row, map.rows) - top_left.row,
            cols: end(start.col, map.cols) - top_left.col,
            start: Cell::new(start.row - top_left.row, start.col - top_left.col),
        }
    }

    /// Each row of tiles, as the cells that are not walls.
    pub fn bands(&self) -> impl Iterator<Item = &'a [Bits]> {
        let bands = self.map.open.chunks_exact(self.map.tiles_across());
        let bands = bands
            .skip(self.top_left.row / SIDE)
            .take(self.rows.div_ceil(SIDE));
        bands.map(|band| &band[self.top_left.col / SIDE..][..self.cols.div_ceil(SIDE)])
    }

    /// Each tile that may have hazards: its top left, and their bits.
    pub fn hazards(&self) -> impl Iterator<Item = (Cell, &'a Bits)> {
        self.map.marks.iter().filter_map(
            |Marks {
                 top_left, hazards, ..
             }| {
                let row = top_left.row.wrapping_sub(self.top_left.row);
                let col = top_left.col.wrapping_sub(self.top_left.col);
                (row < self.rows && col < self.cols).then_some((Cell::new(row, col), hazards))
            },
        )
    }

    #[inline(always)]
    pub fn count_hazards(&self) -> usize {
        self.hazards().map(|(_, bits)| count(bits)).sum()
    }
}
