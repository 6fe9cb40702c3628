//! Turns text into a map's bits, and checks it, with vector instructions.
//!
//! The slow way looks each byte up and sets a bit. This departs from it in three ways:
//!
//! - It takes sixteen rows at a time. Two rows of sixteen bytes fill a vector, and one
//!   comparison with a symbol yields the 32 bits of those two rows of a tile.
//! - Most tiles hold only floor and walls, so it looks for the rarer symbols only where
//!   those two leave a cell unexplained.
//! - It says only *whether* the text is clean. Finding the fault is the caller's slow path.
//!
//! These items are the `headstart` program's way in, and are not part of the promised API.

use fearless_simd::{Level, dispatch, prelude::*, u8x16, u8x32, u16x16};

use super::map::{Bits, Kind, Map, Marks, SIDE, cells_of, count};
use crate::Cell;

/// The byte that stands for each kind of cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbols([u8; 5]);

impl Symbols {
    /// Every kind, in the order of the symbols.
    pub const KINDS: [Kind; 5] = [
        Kind::Floor,
        Kind::Wall,
        Kind::Hazard,
        Kind::Person,
        Kind::Exit,
    ];
    /// The symbols of a plain map.
    pub const PLAIN: Self = Self::new(b".#FJE");

    /// Floor, wall, hazard, person and exit, in that order. A space stands for a kind that
    /// has no symbol; the floor must have one.
    pub const fn new(symbols: &[u8; 5]) -> Self {
        Self(*symbols)
    }

    /// The symbol of a kind.
    pub fn of(&self, kind: Kind) -> u8 {
        self.0[kind as usize]
    }

    /// Whether a kind has a symbol.
    pub fn has(&self, kind: Kind) -> bool {
        self.of(kind) != b' '
    }

    /// The kind that a character stands for, in either case.
    pub fn kind(&self, symbol: char) -> Option<Kind> {
        let symbol = u8::try_from(symbol).ok()?;
        let matches = |&kind: &Kind| self.has(kind) && self.of(kind).eq_ignore_ascii_case(&symbol);
        Self::KINDS.into_iter().find(matches)
    }
}

/// Up to [`Band::ROWS`] rows of text, one byte a cell.
pub struct Band<'a> {
    text: &'a [u8],
    rows: usize,
    line_end: &'a [u8],
}

impl<'a> Band<'a> {
    /// The rows in a full band.
    pub const ROWS: usize = SIDE;
    /// Text that goes on for this many bytes past its last row is read without a copy.
    pub const SLACK: usize = SIDE;

    /// The first `rows` rows of the text, each followed by `line_end`.
    #[inline]
    pub fn new(text: &'a [u8], rows: usize, line_end: &'a [u8]) -> Self {
        assert!((1..=Self::ROWS).contains(&rows));
        Self {
            text,
            rows,
            line_end,
        }
    }
}

#[doc(hidden)]
impl Map {
    /// Empties the map, keeping its memory, for rows of this length.
    #[inline]
    pub fn restart(&mut self, cols: usize) {
        (self.rows, self.cols, self.exits) = (0, cols, 0);
        self.open.clear();
        self.marks.clear();
        self.people.clear();
    }

    /// How many cells are of this kind. People and exits are counted already.
    #[inline]
    pub fn count(&self, kind: Kind) -> usize {
        let open = || self.open.iter().map(count).sum::<usize>();
        let hazards = || self.marks.iter().map(|marks| count(&marks.hazards)).sum();
        match kind {
            Kind::Person => self.people.len(),
            Kind::Exit => self.exits,
            Kind::Hazard => hazards(),
            Kind::Wall => self.rows * self.cols - open(),
            Kind::Floor => open() - hazards() - self.people.len() - self.exits,
        }
    }

    /// Adds rows, unless a symbol or a line end is not as expected. Only a map's last band
    /// may have fewer than [`Band::ROWS`].
    #[inline]
    pub fn push_band(&mut self, band: &Band, symbols: &Symbols) -> bool {
        self.push_band_with(Level::new(), band, symbols)
    }

    #[inline]
    pub(super) fn push_band_with(&mut self, level: Level, band: &Band, symbols: &Symbols) -> bool {
        assert!(
            self.rows.is_multiple_of(SIDE),
            "a short band must be the last"
        );
        let length = band.rows * (self.cols + band.line_end.len());
        if band.text.len() < length + Band::SLACK {
            return band.text.len() >= length && self.push_padded(level, band, symbols);
        }
        let before = (
            self.open.len(),
            self.marks.len(),
            self.people.len(),
            self.exits,
        );
        if !dispatch!(level, simd => classify(simd, self, band, symbols)) {
            self.open.truncate(before.0);
            self.marks.truncate(before.1);
            self.people.truncate(before.2);
            self.exits = before.3;
            return false;
        }
        if self.people.len() > before.2 + 1 {
            self.people[before.2..].sort_unstable();
        }
        self.rows += band.rows;
        true
    }

    #[cold]
    fn push_padded(&mut self, level: Level, band: &Band, symbols: &Symbols) -> bool {
        let text = &[band.text, &[0; Band::SLACK]].concat();
        self.push_band_with(level, &Band { text, ..*band }, symbols)
    }
}

#[inline(always)]
fn classify<S: Simd>(simd: S, map: &mut Map, band: &Band, symbols: &Symbols) -> bool {
    let (text, cols) = (band.text, map.cols);
    // A short band reads its last row again for those it lacks, so no loop's length varies.
    let stride = cols + band.line_end.len();
    let starts: [usize; SIDE] = std::array::from_fn(|row| row.min(band.rows - 1) * stride);
    for (at, &end) in band.line_end.iter().enumerate() {
        if starts
            .iter()
            .fold(0, |odd, start| odd | text[start + cols + at] ^ end)
            != 0
        {
            return false;
        }
    }
    let none = u16x16::splat(simd, 0);
    let in_band = u16x16::from_fn(simd, |row| row as u16).simd_lt(band.rows as u16);
    for left in (0..cols).step_by(SIDE) {
        let in_row = u16::MAX >> (left + SIDE).saturating_sub(cols);
        let inside = in_band.select(u16x16::splat(simd, in_row), none);
        let tile = Text::load(simd, &text[left..], &starts);
        let floor = tile.find(symbols, Kind::Floor) & inside;
        let open = !tile.find(symbols, Kind::Wall) & inside;
        map.open.push(open.to_array());
        if open.simd_eq(floor).all_true() {
            continue;
        }
        let hazards = tile.find(symbols, Kind::Hazard) & inside;
        let people = tile.find(symbols, Kind::Person) & inside;
        let exits = tile.find(symbols, Kind::Exit) & inside;
        if !open.simd_eq(floor | hazards | people | exits).all_true() {
            return false;
        }
        let top_left = Cell::new(map.rows, left);
        if symbols.has(Kind::Exit) {
            map.exits += count(exits.as_array());
        }
        map.people.extend(cells_of(people.as_array(), top_left));
        let (hazards, exits) = (hazards.to_array(), exits.to_array());
        map.marks.push(Marks {
            top_left,
            hazards,
            exits,
        });
    }
    true
}

/// A tile's 256 bytes of text, two rows to a vector.
struct Text<S: Simd>(S, [u8x32<S>; SIDE / 2]);

impl<S: Simd> Text<S> {
    #[inline(always)]
    fn load(simd: S, text: &[u8], starts: &[usize; SIDE]) -> Self {
        let mut pairs = [u8x32::splat(simd, 0); SIDE / 2];
        for (pair, starts) in pairs.iter_mut().zip(starts.chunks_exact(2)) {
            let upper = u8x16::from_slice(simd, &text[starts[0]..][..SIDE]);
            *pair = upper.combine(u8x16::from_slice(simd, &text[starts[1]..][..SIDE]));
        }
        Self(simd, pairs)
    }

    #[inline(always)]
    fn find(&self, symbols: &Symbols, kind: Kind) -> u16x16<S> {
        let mut bits: Bits = [0; SIDE];
        if symbols.has(kind) {
            for (rows, pair) in bits.chunks_exact_mut(2).zip(self.1) {
                let found = pair.simd_eq(symbols.of(kind)).to_bitmask();
                (rows[0], rows[1]) = (found as u16, (found >> SIDE) as u16);
            }
        }
        u16x16::load_array(self.0, bits)
    }
}
