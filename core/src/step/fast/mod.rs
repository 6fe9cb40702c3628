//! The fast search, for the original rules.

use fearless_simd::Level;

use super::{Goal, Map, Rules, Study};
use crate::Cell;

pub(super) struct Search;

impl Search {
    pub fn new(_: Level) -> Self {
        Self
    }

    pub fn moves_to_border(&mut self, map: &Map, start: Cell) -> Option<u32> {
        let minutes = Study::new(map, &Rules::new().goal(Goal::Border)).escape_time(start);
        minutes.map(|minutes| minutes as u32)
    }
}
