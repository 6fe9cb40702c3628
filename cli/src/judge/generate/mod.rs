//! Valid, seeded cases in any format.

mod ground;
mod problem;
mod puzzle;
mod random;
mod stage;

use std::ops::RangeInclusive;

use clap::ValueEnum;
pub use problem::Problem;
pub use puzzle::{NEVER, Puzzle};
pub use random::Random;

/// A kind of map, named for what it tests.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Family {
    /// Open ground: wide fronts, and many routes of the same length
    Open,
    /// Scattered walls: pockets and detours
    Rubble,
    /// Rooms joined by doors
    Rooms,
    /// A maze with one way between any two cells
    Maze,
    /// One winding corridor: the longest routes
    Snake,
    /// Many fires at once
    ManyFires,
    /// No fire at all
    NoFire,
    /// A fire that is walled in, so most cells never burn
    SealedFire,
    /// A fire that ties with the person, or is one step too late
    Tie,
    /// A start on the edge
    Edge,
    /// One row or one column
    Line,
    /// The largest size that the judge allows
    Full,
}

impl Family {
    /// Why a judge would never give a map of this family, if that is so.
    pub fn misfit(self, problem: Problem) -> Option<&'static str> {
        match self {
            Self::NoFire | Self::SealedFire if problem.format.limits.connected => {
                Some("always lets the hazard reach the person")
            }
            Self::Rubble | Self::Rooms | Self::Maze | Self::Snake | Self::SealedFire
                if !problem.has_walls() =>
            {
                Some("has no walls")
            }
            _ => None,
        }
    }

    /// Any family that suits the judge and can be small.
    pub fn any(problem: Problem, random: &mut Random) -> Self {
        let suits = |family: &Self| *family != Self::Full && family.misfit(problem).is_none();
        let families: Vec<_> = Self::value_variants()
            .iter()
            .copied()
            .filter(suits)
            .collect();
        random.pick(&families)
    }
}

/// What to make.
#[derive(Clone, Copy)]
pub struct Recipe {
    pub problem: Problem,
    pub family: Family,
    pub size: (usize, usize),
    /// The outcome to aim at. Some families and sizes allow only one.
    pub escapes: bool,
}

impl Recipe {
    /// A recipe with sides in this range, as far as the judge and the family allow.
    pub fn new(
        problem: Problem,
        family: Family,
        sides: &RangeInclusive<usize>,
        random: &mut Random,
    ) -> Self {
        let limits = &problem.format.limits;
        let [rows, cols] = [(); 2].map(|()| random.between(*sides.start(), *sides.end()));
        let (rows, cols) = match family {
            Family::Full => {
                let rows = random.between(limits.max_cells / limits.max_side, limits.max_side);
                problem.fit(rows, limits.max_side)
            }
            Family::Line => problem.fit(1, cols),
            _ => problem.fit(rows, cols),
        };
        let size = random.pick(&[(rows, cols), (cols, rows)]);
        Self {
            problem,
            family,
            size,
            escapes: random.one_in(2),
        }
    }

    /// Drafts cases until one is as meant. Failing that it settles for one that is valid.
    pub fn make(mut self, random: &mut Random) -> Puzzle {
        let tries = if self.size.0 * self.size.1 > 10_000 {
            4
        } else {
            16
        };
        let off_limits =
            self.problem.format.limits.connected && self.family.misfit(self.problem).is_some();
        let mut drafts = 0;
        loop {
            let (puzzle, as_meant) = stage::draft(self, random);
            drafts += 1;
            if (as_meant || drafts >= tries) && (off_limits || self.problem.allows(&puzzle)) {
                return puzzle;
            } else if drafts >= tries {
                self.escapes = !self.escapes;
            }
            // A family may have no valid map of a tiny size; open ground always has.
            if drafts == 4 * tries {
                self.family = Family::Open;
            }
        }
    }
}
