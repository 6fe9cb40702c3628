//! The rules played out literally, a minute at a time, with every place that the person could
//! be in. It knows nothing of arrival times or deadlines, and lets the person pause.

use headstart_core::step::{Goal, Kind, Rules};
use headstart_core::{Cell, Grid};

pub struct Game {
    pub kinds: Grid<Kind>,
    pub rules: Rules,
}

#[derive(Debug, PartialEq)]
pub enum End {
    OutIn(u64),
    CaughtIn(u64),
    Never,
}

impl Game {
    pub fn goal(&self) -> Goal {
        match self.rules.goal {
            Goal::ExitsOrEdge if self.kinds.values().contains(&Kind::Exit) => Goal::Exits,
            Goal::ExitsOrEdge => Goal::OffEdge,
            goal => goal,
        }
    }

    pub fn is_border(&self, Cell { row, col }: Cell) -> bool {
        [0, self.kinds.rows() - 1].contains(&row) || [0, self.kinds.cols() - 1].contains(&col)
    }

    pub fn is_goal(&self, cell: Cell) -> bool {
        match self.goal() {
            Goal::Exits => self.kinds[cell] == Kind::Exit,
            Goal::Border => self.is_border(cell),
            _ => false,
        }
    }

    /// A time by which the hazard has stopped, and anyone has walked anywhere.
    pub fn long(&self) -> u64 {
        self.kinds.values().len() as u64 * u64::from(self.rules.minutes_per_spread.get()) + 1
    }

    /// What has burnt at the end of each minute from 0, until after nothing more does.
    pub fn fires(&self) -> Vec<Grid<bool>> {
        let goals = Grid::from_fn(self.kinds.rows(), self.kinds.cols(), |cell| {
            self.is_goal(cell)
        });
        let mut fires = vec![self.kinds.map(|&kind| kind == Kind::Hazard)];
        for minute in 1..=self.long() {
            let burnt = fires.last().unwrap();
            let spreads = minute % u64::from(self.rules.minutes_per_spread.get()) == 0;
            let catches = |cell| spreads && !(self.rules.shelter && goals[cell]);
            fires.push(self.grow(burnt, self.rules.diagonal, catches));
        }
        fires
    }

    /// What becomes of someone who stands still for `wait` minutes and then does their best.
    pub fn play(&self, fires: &[Grid<bool>], start: Cell, wait: u64) -> End {
        let burnt = |minute: u64| &fires[(minute as usize).min(fires.len() - 1)];
        let any = |here: &Grid<bool>, test: &dyn Fn(Cell) -> bool| {
            here.cells().any(|cell| here[cell] && test(cell))
        };
        let at_goal = |here: &Grid<bool>| any(here, &|cell| self.is_goal(cell));
        let mut here = self.kinds.map(|_| false);
        here[start] = true;
        if wait == 0 && at_goal(&here) {
            return End::OutIn(0);
        }
        let mut stuck = false;
        for minute in 1.. {
            let before = here.clone();
            for _ in 0..if minute > wait {
                self.rules.moves_per_minute.get()
            } else {
                0
            } {
                let steps_off =
                    self.goal() == Goal::OffEdge && any(&here, &|cell| self.is_border(cell));
                if steps_off || at_goal(&here) {
                    return End::OutIn(minute);
                }
                here = self.grow(&here, false, |cell| !burnt(minute - 1)[cell]);
            }
            let ties = self.rules.tie && at_goal(&here);
            here.cells()
                .for_each(|cell| here[cell] &= !burnt(minute)[cell]);
            if minute >= wait && (ties || at_goal(&here)) {
                return End::OutIn(minute);
            } else if !here.values().contains(&true) {
                return End::CaughtIn(minute);
            } else if stuck {
                break;
            }
            stuck = minute > wait && here == before && burnt(minute) == burnt(u64::MAX);
        }
        End::Never
    }

    /// These cells, and their neighbours that are not walls and are `allowed`.
    fn grow(
        &self,
        cells: &Grid<bool>,
        diagonal: bool,
        allowed: impl Fn(Cell) -> bool,
    ) -> Grid<bool> {
        let mut grown = cells.clone();
        for from in cells.cells().filter(|&cell| cells[cell]) {
            for row in from.row.saturating_sub(1)..=from.row + 1 {
                for col in from.col.saturating_sub(1)..=from.col + 1 {
                    let to = Cell::new(row, col);
                    let open = self.kinds.get(to).is_some_and(|&kind| kind != Kind::Wall);
                    if open && (diagonal || row == from.row || col == from.col) && allowed(to) {
                        grown[to] = true;
                    }
                }
            }
        }
        grown
    }
}
