//! The terrain rules in their plainest form: relax every move until nothing changes.

use headstart_core::{Cell, Grid};

pub const NEVER: f64 = f64::INFINITY;

pub fn in_time(deadline: f64, delay: f64) -> bool {
    delay + 1e-3 < deadline
}

#[derive(Clone)]
pub struct Ground {
    /// Zero where one cannot walk.
    pub speed: Grid<f64>,
    pub cell: f64,
    /// The longest move's squared length.
    pub reach: i64,
    pub cuts_corners: bool,
}

pub struct Move {
    pub from: Cell,
    pub to: Cell,
    pub seconds: f64,
    /// Its end, and the cells that it brushes.
    pub needs: Vec<Cell>,
}

impl Move {
    /// The time by which it must have ended.
    pub fn limit(&self, arrival: &Grid<f64>) -> f64 {
        self.needs
            .iter()
            .map(|&cell| arrival[cell])
            .fold(NEVER, f64::min)
    }
}

impl Ground {
    pub fn at_pace(&self, pace: f64) -> Self {
        Self {
            speed: self.speed.map(|speed| speed * pace),
            ..*self
        }
    }

    pub fn step(&self, from: Cell, down: i64, across: i64) -> Option<Move> {
        let squared = down * down + across * across;
        let brushed = match (down.abs(), across.abs()) {
            (0, 1) | (1, 0) => vec![],
            (1, 1) if self.cuts_corners => vec![],
            (1, 1) => vec![(down, 0), (0, across)],
            (2, 1) => vec![(down / 2, 0), (down / 2, across)],
            (1, 2) => vec![(0, across / 2), (down, across / 2)],
            _ => return None,
        };
        let walkable = |(down, across): (i64, i64)| {
            let cell = Cell::new(
                from.row.checked_add_signed(down as isize)?,
                from.col.checked_add_signed(across as isize)?,
            );
            (*self.speed.get(cell)? > 0.0).then_some(cell)
        };
        let needs: Vec<Cell> = [(down, across)]
            .into_iter()
            .chain(brushed)
            .map(walkable)
            .collect::<Option<_>>()?;
        let crossed = [
            &[walkable((0, 0))?],
            &needs[..if squared == 5 { 3 } else { 1 }],
        ]
        .concat();
        let slowness = crossed
            .iter()
            .map(|&cell| 1.0 / self.speed[cell])
            .sum::<f64>()
            / crossed.len() as f64;
        let seconds = self.cell * (squared as f64).sqrt() * slowness;
        (squared <= self.reach).then_some(Move {
            from,
            to: needs[0],
            seconds,
            needs,
        })
    }

    fn moves(&self) -> Vec<Move> {
        let from = |cell| (0..25).filter_map(move |k| self.step(cell, k / 5 - 2, k % 5 - 2));
        self.speed.cells().flat_map(from).collect()
    }

    /// The earliest time at which each cell can be reached ahead of the hazard.
    pub fn reached(&self, start: Cell, time: f64, arrival: &Grid<f64>) -> Grid<f64> {
        let (mut times, moves) = (self.speed.map(|_| NEVER), self.moves());
        times[start] = time;
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for step in &moves {
                let end = times[step.from] + step.seconds;
                if end < times[step.to] && in_time(step.limit(arrival), end) {
                    (times[step.to], changed) = (end, true);
                }
            }
        }
        times
    }

    pub fn deadlines(&self, exits: &[Cell], arrival: &Grid<f64>) -> Grid<f64> {
        let mut latest = self
            .speed
            .map(|&speed| if speed > 0.0 { -NEVER } else { f64::NAN });
        exits.iter().for_each(|&exit| latest[exit] = arrival[exit]);
        let (moves, mut changed) = (self.moves(), true);
        while std::mem::take(&mut changed) {
            for step in &moves {
                let by = (latest[step.to].min(step.limit(arrival)) - step.seconds)
                    .min(arrival[step.from]);
                if by > latest[step.from] {
                    (latest[step.from], changed) = (by, true);
                }
            }
        }
        latest
    }
}

/// The share of a segment at which it leaves a cell, if it meets it. Points are (column, row).
pub fn leaves(from: [f64; 2], to: [f64; 2], cell: Cell) -> Option<f64> {
    let (mut enters, mut leaves) = (0.0f64, 1.0f64);
    for (axis, low) in [cell.col as f64, cell.row as f64].into_iter().enumerate() {
        let [one, other] =
            [low, low + 1.0].map(|edge| (edge - from[axis]) / (to[axis] - from[axis]));
        (enters, leaves) = (enters.max(one.min(other)), leaves.min(one.max(other)));
    }
    (enters < leaves).then_some(leaves)
}
