//! The terrain rules by brute force: list every move, then relax them until nothing changes.

use headstart_core::terrain::TIE;
use headstart_core::{Cell, Grid};

pub const NEVER: f64 = f64::INFINITY;

#[derive(Clone, Debug)]
pub struct Land {
    pub speed: Grid<f64>,
    pub elevation: Option<Grid<f64>>,
    pub cell_size: (f64, f64),
    pub moves: usize,
    pub cuts_corners: bool,
}

pub struct Move {
    pub from: Cell,
    pub to: Cell,
    pub seconds: f64,
    /// Its end, and the cells that it brushes.
    pub touched: Vec<Cell>,
}

impl Land {
    pub fn walkable(&self, cell: Cell) -> bool {
        self.speed.get(cell).is_some_and(|&speed| speed > 0.0)
    }

    /// The move between two cells, if the rules allow one.
    pub fn between(&self, from: Cell, to: Cell) -> Option<Move> {
        let (down, across) = (from.row.abs_diff(to.row), from.col.abs_diff(to.col));
        let middle = Cell::new((from.row + to.row) / 2, (from.col + to.col) / 2);
        let mut touched = match (down, across, self.moves) {
            (0, 1, _) | (1, 0, _) => vec![],
            (1, 1, 8 | 16) if self.cuts_corners => vec![],
            (1, 1, 8 | 16) => vec![Cell::new(from.row, to.col), Cell::new(to.row, from.col)],
            (2, 1, 16) => vec![
                Cell::new(middle.row, from.col),
                Cell::new(middle.row, to.col),
            ],
            (1, 2, 16) => vec![
                Cell::new(from.row, middle.col),
                Cell::new(to.row, middle.col),
            ],
            _ => return None,
        };
        touched.push(to);
        if !self.walkable(from) || !touched.iter().all(|&cell| self.walkable(cell)) {
            return None;
        }
        let crossed = if down + across == 3 {
            [&touched[..], &[from]].concat()
        } else {
            vec![from, to]
        };
        let pace = crossed
            .iter()
            .map(|&cell| 1.0 / self.speed[cell])
            .sum::<f64>()
            / crossed.len() as f64;
        let run = (across as f64 * self.cell_size.0).hypot(down as f64 * self.cell_size.1);
        let slope = self
            .elevation
            .as_ref()
            .map_or(0.0, |height| (height[to] - height[from]) / run);
        let seconds = run * pace * (3.5 * ((slope + 0.05).abs() - 0.05)).exp();
        Some(Move {
            from,
            to,
            seconds,
            touched,
        })
    }

    pub fn all_moves(&self) -> Vec<Move> {
        let near = |n: usize| n.saturating_sub(2)..n + 3;
        let around = |at: Cell| {
            near(at.row).flat_map(move |row| near(at.col).map(move |col| Cell::new(row, col)))
        };
        let leaving = |from| around(from).filter_map(move |to| self.between(from, to));
        self.speed.cells().flat_map(leaving).collect()
    }

    pub fn with_top_speed(&self, top: f64) -> Self {
        let fastest = self.speed.values().iter().copied().fold(0.0, f64::max);
        Self {
            speed: self.speed.map(|speed| speed * top / fastest),
            ..self.clone()
        }
    }

    /// The earliest clock time at each cell, leaving any of `starts` at `delay`.
    pub fn earliest(&self, starts: &[Cell], delay: f64, arrival: Option<&Grid<f64>>) -> Grid<f64> {
        let safe = |cell: Cell, time: f64| arrival.is_none_or(|at| time + TIE < taken(at, cell));
        let mut times = self.unknown(NEVER);
        for &start in starts
            .iter()
            .filter(|&&start| self.walkable(start) && safe(start, delay))
        {
            times[start] = delay;
        }
        self.until_settled(|step| {
            let time = times[step.from] + step.seconds;
            let better = time < times[step.to] && step.touched.iter().all(|&cell| safe(cell, time));
            if better {
                times[step.to] = time;
            }
            better
        });
        times
    }

    pub fn deadlines(&self, exits: &[Cell], refuges: &[Cell], arrival: &Grid<f64>) -> Grid<f64> {
        let mut latest = self.unknown(-NEVER);
        for &exit in exits
            .iter()
            .chain(refuges)
            .filter(|&&exit| self.walkable(exit))
        {
            latest[exit] = taken(arrival, exit);
        }
        self.until_settled(|step| {
            let end_by = step
                .touched
                .iter()
                .fold(latest[step.to], |by, &cell| by.min(taken(arrival, cell)));
            let leave_by = (end_by - step.seconds).min(taken(arrival, step.from));
            let better = leave_by > latest[step.from];
            if better {
                latest[step.from] = leave_by;
            }
            better
        });
        for &refuge in refuges.iter().filter(|&&refuge| self.walkable(refuge)) {
            latest[refuge] = NEVER;
        }
        latest
    }

    fn unknown(&self, value: f64) -> Grid<f64> {
        self.speed
            .map(|&speed| if speed > 0.0 { value } else { f64::NAN })
    }

    fn until_settled(&self, mut improve: impl FnMut(&Move) -> bool) {
        let mut moves = self.all_moves();
        while moves.iter().filter(|step| improve(step)).count() > 0 {
            moves.reverse();
        }
    }
}

pub fn taken(arrival: &Grid<f64>, cell: Cell) -> f64 {
    if arrival[cell].is_nan() {
        NEVER
    } else {
        arrival[cell]
    }
}

pub fn close(a: f64, b: f64) -> bool {
    let near = (a - b).abs() <= 1e-6 + 1e-10 * a.abs().min(b.abs());
    a == b || near || (a.is_nan() && b.is_nan())
}

#[track_caller]
pub fn assert_same(found: &Grid<f64>, expected: &Grid<f64>) {
    assert_eq!(
        (found.rows(), found.cols()),
        (expected.rows(), expected.cols())
    );
    for cell in expected.cells() {
        assert!(
            close(found[cell], expected[cell]),
            "{cell:?}: {} for {}",
            found[cell],
            expected[cell]
        );
    }
}
