//! A cell's neighbours in one layer, as `G` vectors of four: one vector for each group of moves.

use fearless_simd::{Level, Simd, f64x4, prelude::*};

use super::moves::{DIAGONAL, STEPS, STRAIGHT, after};
use crate::Cell;

pub(super) type Around<S, const G: usize> = [f64x4<S>; G];

/// Runs `$body` with the best vector instructions that the processor has as `$simd`, and the
/// number of groups in `$moves` as the constant `$G`.
macro_rules! with_vectors {
    ($moves:expr, |$simd:ident, $G:ident| $body:expr) => {
        match $moves {
            $crate::terrain::Moves::Four => with_vectors!(@ 1, $simd, $G, $body),
            $crate::terrain::Moves::Eight => with_vectors!(@ 2, $simd, $G, $body),
            $crate::terrain::Moves::Sixteen => with_vectors!(@ 4, $simd, $G, $body),
        }
    };
    (@ $groups:literal, $simd:ident, $G:ident, $body:expr) => {{
        const $G: usize = $groups;
        fearless_simd::dispatch!($crate::terrain::around::level(), $simd => $body)
    }};
}
pub(super) use with_vectors;

#[inline]
pub(super) fn level() -> Level {
    #[cfg(test)]
    if let Some(level) = tests::FORCED.get() {
        return level;
    }
    Level::new()
}

/// A cell, and the size of its grid.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub cell: Cell,
    pub rows: usize,
    pub cols: usize,
}

impl Spot {
    #[inline(always)]
    pub fn index(self) -> usize {
        self.cell.row * self.cols + self.cell.col
    }

    /// Whether every move stays on the grid.
    #[inline(always)]
    pub fn is_inner<const G: usize>(self) -> bool {
        let (Cell { row, col }, reach) = (self.cell, reach(G));
        (row >= reach) & (col >= reach) & (row + reach < self.rows) & (col + reach < self.cols)
    }

    /// What `read` makes of each neighbour's value. Off the grid is NaN, which every layer takes
    /// to mean "nothing here".
    #[inline(always)]
    pub fn around<S: Simd, T: Copy, const G: usize>(
        self,
        simd: S,
        values: &[T],
        read: impl Fn(T) -> f64,
    ) -> Around<S, G> {
        let mut around = [f64x4::splat(simd, 0.0); G];
        if self.is_inner::<G>() {
            // Narrowing shows the compiler that nothing overflows, so one bounds check does for all.
            let (reach, cols) = (reach(G), self.cols as u32 as usize);
            let block =
                &values[self.index() - reach * cols - reach..][..2 * reach * (cols + 1) + 1];
            for (group, vector) in around.iter_mut().enumerate() {
                let mut lanes = [0.0; 4];
                for (lane, value) in lanes.iter_mut().enumerate() {
                    let at = after(Cell::new(reach, reach), group * 4 + lane);
                    *value = read(block[at.row * cols + at.col]);
                }
                *vector = lanes.simd_into(simd);
            }
        } else {
            let all = near_border(self.index(), self.rows, self.cols, values, read);
            for (group, vector) in around.iter_mut().enumerate() {
                *vector = f64x4::from_slice(simd, &all[group * 4..][..4]);
            }
        }
        around
    }
}

#[cold]
#[inline(never)]
fn near_border<T: Copy>(
    index: usize,
    rows: usize,
    cols: usize,
    values: &[T],
    read: impl Fn(T) -> f64,
) -> [f64; STEPS.len()] {
    let cell = Cell::new(index / cols, index % cols);
    std::array::from_fn(|k| {
        let Cell { row, col } = after(cell, k);
        if row < rows && col < cols {
            read(values[row * cols + col])
        } else {
            f64::NAN
        }
    })
}

/// How many rows or columns the moves of this many groups can cross.
const fn reach(groups: usize) -> usize {
    if groups > 2 { 2 } else { 1 }
}

/// The values of the two cells that each of a group's moves brushes, as `moves::BRUSHED` lists them.
#[inline(always)]
pub(super) fn brushed<S: Simd>(around: &[f64x4<S>], group: usize) -> [f64x4<S>; 2] {
    let straight = around[STRAIGHT];
    let clockwise = straight.rotate_elements_left::<1>();
    match group {
        STRAIGHT => [straight, straight],
        DIAGONAL => [straight, clockwise],
        2 => [straight, around[DIAGONAL]],
        _ => [clockwise, around[DIAGONAL]],
    }
}

/// The larger. A NaN `value` (a blocked move) stays NaN, and a NaN `floor` (no hazard) is ignored.
#[inline(always)]
pub(super) fn at_least<S: Simd>(value: f64x4<S>, floor: f64x4<S>) -> f64x4<S> {
    floor.simd_gt(value).select(floor, value)
}

/// Asks for a cell's neighbourhood to be brought into the cache. A search's front is a thin ring,
/// so the processor cannot guess what comes next.
#[inline(always)]
pub(super) fn prefetch_around<T, const G: usize>(values: &[T], cols: usize, index: usize) {
    let top = index.wrapping_sub(reach(G) * cols);
    for down in 0..=2 * reach(G) {
        prefetch(values, top.wrapping_add(down * cols));
    }
}

/// Only a hint, so the index need not be in range.
#[inline(always)]
pub(super) fn prefetch<T>(values: &[T], index: usize) {
    let address: *const i8 = values.as_ptr().wrapping_add(index).cast();
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = Level::baseline().as_sse2() {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        fearless_simd::kernel!(
            fn hint(sse2: Sse2, address: *const i8) {
                _mm_prefetch::<_MM_HINT_T0>(address);
            }
        );
        hint(sse2, address);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

#[cfg(test)]
mod tests {
    use fearless_simd::Level;

    use crate::terrain::{Ground, Person, Scenario};
    use crate::{Cell, Grid};

    thread_local! {
        pub static FORCED: std::cell::Cell<Option<Level>> = const { std::cell::Cell::new(None) };
    }

    fn everything_at(level: Level) -> String {
        FORCED.set(Some(level));
        let rough = |salt| {
            Grid::from_fn(20, 40, |at| {
                ((at.row * 31 + at.col * at.col * salt) % 23) as f64
            })
        };
        let (speed, height, arrival) = (
            rough(7),
            rough(5).map(|h| h / 40.0),
            rough(3).map(|t| 9.0 + t),
        );
        let ground = Ground::new(&speed)
            .unwrap()
            .with_elevation(&height)
            .unwrap();
        let scenario = Scenario::new(ground, [Cell::new(1, 0), Cell::new(19, 39)]).unwrap();
        let router = scenario.with_arrival(&arrival).unwrap().router().unwrap();
        let routes: Vec<_> = speed
            .cells()
            .step_by(7)
            .map(|at| router.latest(Person::new(at)))
            .collect();
        format!("{:?} {routes:?}", router.deadlines())
    }

    #[test]
    fn every_vector_level_gives_the_same_bits() {
        let best = Level::new();
        let mut levels = vec![Level::baseline()];
        #[cfg(target_arch = "x86_64")]
        levels.extend(
            [
                best.as_sse4_2().map(Level::Sse4_2),
                best.as_avx2().map(Level::Avx2),
            ]
            .into_iter()
            .flatten(),
        );
        for level in levels {
            assert!(everything_at(level) == everything_at(best), "{level:?}");
        }
    }
}
