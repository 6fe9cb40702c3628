//! The sixteen moves, numbered so that the first 4 and the first 8 are the smaller sets.
//!
//! ```text
//!     .  8  . 10  .
//!    12  4  0  6 14
//!     .  2  *  3  .
//!    15  7  1  5 13
//!     . 11  .  9  .
//! ```
//!
//! Move `k ^ 1` undoes move `k`.

/// How many neighbours a walker can move to.
///
/// ```
/// use headstart_core::terrain::Moves;
///
/// assert_eq!(Moves::from_count(8), Some(Moves::Eight));
/// assert_eq!(Moves::default().count(), 16);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Moves {
    /// Along rows and columns. Overstates distance on open ground by up to 41%.
    Four,
    /// Diagonals too: by up to 8.2%.
    Eight,
    /// Knight's moves too: by up to 2.8%.
    #[default]
    Sixteen,
}

impl Moves {
    /// The set of 4, 8 or 16 moves.
    pub fn from_count(count: usize) -> Option<Self> {
        [Self::Four, Self::Eight, Self::Sixteen]
            .into_iter()
            .find(|moves| moves.count() == count)
    }

    /// The number of moves.
    pub fn count(self) -> usize {
        match self {
            Self::Four => 4,
            Self::Eight => 8,
            Self::Sixteen => 16,
        }
    }
}

pub(super) const FIRST_DIAGONAL: usize = 4;
pub(super) const FIRST_KNIGHT: usize = 8;

/// Each move's rows down and columns across.
#[rustfmt::skip]
pub(super) const STEPS: [(isize, isize); 16] = [
    (-1, 0), (1, 0), (0, -1), (0, 1),
    (-1, -1), (1, 1), (-1, 1), (1, -1),
    (-2, -1), (2, 1), (-2, 1), (2, -1), (-1, -2), (1, 2), (-1, 2), (1, -2),
];

/// The moves that end on the two cells which each move brushes. A straight move brushes none,
/// and names itself.
#[rustfmt::skip]
pub(super) const BRUSHED: [[usize; 2]; 16] = [
    [0, 0], [1, 1], [2, 2], [3, 3],
    [0, 2], [1, 3], [0, 3], [1, 2],
    [0, 4], [1, 5], [0, 6], [1, 7], [2, 4], [3, 5], [3, 6], [2, 7],
];

/// The numbers of the bits that are set, lowest first.
#[inline(always)]
pub(super) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
