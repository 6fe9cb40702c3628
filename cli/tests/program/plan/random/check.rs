//! Compares each result of a random study with what brute force gives.

use headstart_core::{Cell, Grid};
use serde_json::Value;

use super::{CELL, Person, SNAP, SPEEDS, World, centre};
use crate::plan::brute::{NEVER, in_time, leaves};
use crate::plan::{Row, Site};

/// The straight walk to the walkable ground.
pub struct Walk {
    pub to: Cell,
    pub metres: f64,
    /// The metres that it is timed by.
    timed: f64,
    /// Each cell on the way, and the share of the walk at which it is left.
    pub cells: Vec<(Cell, f64)>,
}

#[track_caller]
pub fn assert_close(found: f64, expected: f64, what: impl std::fmt::Debug) {
    let same =
        found == expected || found.is_nan() && expected.is_nan() || (found - expected).abs() < 2e-3;
    assert!(same, "{what:?}: found {found}, expected {expected}");
}

fn slowest(escapes_at: impl Fn(f64) -> bool) -> f64 {
    SPEEDS
        .into_iter()
        .find(|&speed| escapes_at(speed))
        .unwrap_or(NEVER)
}

fn share<T>(runs: &[T], escapes_in: impl Fn(&T) -> bool) -> f64 {
    runs.iter().filter(|run| escapes_in(run)).count() as f64 / runs.len() as f64
}

impl World {
    pub fn check(&self, site: &Site) {
        self.check_rasters(site);
        let rows = site.people();
        assert_eq!(rows.len(), self.people.len());
        self.people
            .iter()
            .zip(&rows)
            .for_each(|(person, row)| self.check_person(person, row));
        self.check_routes(site, &rows);
        self.check_summary(&site.json("summary.json"), &rows);
    }

    /// Whoever is at the refuge has no deadline.
    fn deadlines(&self, arrival: &Grid<f64>, pace: f64) -> Grid<f64> {
        let mut solved = self.solved.borrow_mut();
        let solve = || self.ground.at_pace(pace).deadlines(&self.exits, arrival);
        let mut deadlines = solved
            .entry((std::ptr::from_ref(arrival), pace.to_bits()))
            .or_insert_with(solve)
            .clone();
        deadlines[self.refuge] = NEVER;
        deadlines
    }

    fn check_rasters(&self, site: &Site) {
        let compare = |name: &str, expected: &dyn Fn(Cell) -> f64| {
            let found = site.raster(name);
            self.arrival
                .cells()
                .for_each(|cell| assert_close(found[cell], expected(cell), (name, cell)));
        };
        let deadlines = self.deadlines(&self.arrival, 1.0);
        compare("deadline.tif", &|cell| deadlines[cell]);
        let stored = site.raster("deadline.tif");
        assert!(
            !stored
                .cells()
                .any(|cell| stored[cell] > deadlines[cell] + 1e-9),
            "a deadline was rounded up"
        );
        compare("arrival.tif", &|cell| {
            if self.unknown[cell] {
                f64::NAN
            } else {
                self.arrival[cell]
            }
        });
        compare("status.tif", &|cell| match deadlines[cell] {
            _ if self.unknown_ground[cell] => 5.0,
            NEVER => 4.0,
            deadline if in_time(deadline, self.delay) => 3.0,
            deadline if deadline.is_finite() => 2.0,
            deadline => f64::from(!deadline.is_nan()),
        });
        let if_walkable = |cell, value| {
            if deadlines[cell].is_nan() {
                f64::NAN
            } else {
                value
            }
        };
        let at_speeds =
            SPEEDS.map(|speed| (speed, self.deadlines(&self.arrival, speed / self.top_speed)));
        let escapes = |cell, speed| {
            at_speeds
                .iter()
                .any(|tried| tried.0 == speed && in_time(tried.1[cell], self.delay))
        };
        compare("min_speed.tif", &|cell| {
            if_walkable(cell, slowest(|speed| escapes(cell, speed)))
        });
        assert_eq!(
            site.path("out/escape_share.tif").exists(),
            self.runs.len() > 1
        );
        if self.runs.len() > 1 {
            let runs: Vec<_> = self
                .runs
                .iter()
                .map(|run| self.deadlines(run, 1.0))
                .collect();
            compare("escape_share.tif", &|cell| {
                if_walkable(cell, share(&runs, |run| in_time(run[cell], self.delay)))
            });
        }
    }

    pub fn walk(&self, person: &Person) -> Result<Walk, &'static str> {
        let own = Cell::new(person.at[1] as usize, person.at[0] as usize);
        let speed = &self.ground.speed;
        if speed[own] > 0.0 {
            // The refuge is at the centre of its cell, and whoever is within 1.5 m is in it.
            let away = (centre(own)[0] - person.at[0]).hypot(centre(own)[1] - person.at[1]) * CELL;
            let is_outside = own == self.refuge && away > 1.5;
            let metres = if is_outside { away } else { 0.0 };
            return Ok(Walk {
                to: own,
                metres,
                timed: metres,
                cells: Vec::from_iter(is_outside.then_some((own, 1.0))),
            });
        }
        if self.unknown[own] && !self.walks_unknown {
            return Err("unknown");
        }
        let walk_to = |to: Cell| {
            let cells = speed
                .cells()
                .filter_map(|cell| Some((cell, leaves(person.at, centre(to), cell)?)));
            let metres = (centre(to)[0] - person.at[0]).hypot(centre(to)[1] - person.at[1]) * CELL;
            Walk {
                to,
                metres,
                timed: metres,
                cells: cells.collect(),
            }
        };
        let crosses = |walk: &Walk, barred: &dyn Fn(Cell) -> bool| {
            walk.cells.iter().any(|&(cell, _)| barred(cell))
        };
        let is_wall = |cell| cell != own && self.walls[cell];
        let is_unknown = |cell| self.unknown[cell] && !self.walks_unknown;
        // The ground is chosen as it was given.
        let walks = speed.cells().filter(|&to| self.given[to]).map(walk_to);
        let allowed = walks.filter(|walk| walk.metres <= SNAP && !crosses(walk, &is_wall));
        let nearest = allowed
            .min_by(|a, b| a.metres.total_cmp(&b.metres))
            .ok_or("off_map")?;
        let target = nearest.to;
        if speed[target] > 0.0 {
            let is_barred = crosses(&nearest, &|cell| self.closed[cell] || is_unknown(cell));
            return if is_barred {
                Err("off_map")
            } else {
                Ok(nearest)
            };
        }
        if is_unknown(target) {
            return Err("unknown");
        }
        // Whoever is wholly to one side of the closed cell goes to the next on that side.
        let is_on_own_side = |walk: &Walk| {
            let axis = [0, 1].map(|at| centre(walk.to)[at] - centre(target)[at]);
            let along = |at: [f64; 2]| at[0] * axis[0] + at[1] * axis[1];
            let is_behind =
                |cell| along(centre(cell)) + 0.5 < along(person.at).min(along(centre(walk.to)));
            let is_barred =
                |cell| self.closed[cell] && !is_behind(cell) || is_unknown(cell) || is_wall(cell);
            is_behind(target) && !crosses(walk, &is_barred)
        };
        let is_beside = |to: &Cell| {
            speed[*to] > 0.0 && to.row.abs_diff(target.row) + to.col.abs_diff(target.col) == 1
        };
        let beside = speed
            .cells()
            .filter(is_beside)
            .map(walk_to)
            .filter(is_on_own_side);
        let walk = beside
            .min_by(|a, b| a.metres.total_cmp(&b.metres))
            .ok_or("no_route")?;
        Ok(Walk {
            timed: nearest.metres + CELL,
            ..walk
        })
    }

    pub fn pace(&self, person: &Person) -> f64 {
        person.speed.map_or(1.0, |speed| speed / self.top_speed)
    }

    /// A walk's seconds, and the time by which it must start.
    pub fn timing(&self, walk: &Walk, arrival: &Grid<f64>, pace: f64) -> (f64, f64) {
        let seconds = walk.timed / self.ground.speed[walk.to] / pace;
        let limits = walk
            .cells
            .iter()
            .map(|&(cell, share)| arrival[cell] - share * seconds);
        (seconds, limits.fold(NEVER, f64::min))
    }

    fn check_person(&self, person: &Person, row: &Row) {
        let found = |column: &str| row[column].parse().unwrap_or(f64::NAN);
        let walk = match self.walk(person) {
            Ok(walk) => walk,
            Err(status) => {
                return assert_eq!(
                    (&*row["status"], &*row["deadline_s"]),
                    (status, ""),
                    "{row:?}"
                );
            }
        };
        let deadline_in = |arrival: &Grid<f64>, pace| {
            let (seconds, limit) = self.timing(&walk, arrival, pace);
            limit.min(self.deadlines(arrival, pace)[walk.to] - seconds)
        };
        let (pace, escapes) = (self.pace(person), |deadline| {
            in_time(deadline, person.delay)
        });
        let deadline = deadline_in(&self.arrival, pace);
        let (status, escape) = if escapes(deadline) {
            let start = person.delay + self.timing(&walk, &self.arrival, pace).0;
            let times = self
                .ground
                .at_pace(pace)
                .reached(walk.to, start, &self.arrival);
            (
                "escapes",
                self.exits
                    .iter()
                    .map(|&exit| times[exit])
                    .fold(NEVER, f64::min),
            )
        } else {
            (
                if deadline == -NEVER {
                    "no_route"
                } else {
                    "too_late"
                },
                f64::NAN,
            )
        };
        assert_eq!(row["status"], status, "{row:?}");
        assert_close(
            found("deadline_s"),
            if deadline == -NEVER {
                f64::NAN
            } else {
                deadline
            },
            row,
        );
        assert_close(found("escape_s"), escape, row);
        assert_close(found("snap_m"), walk.metres, row);
        assert_close(
            found("min_speed"),
            slowest(|speed| escapes(deadline_in(&self.arrival, speed / self.top_speed))),
            row,
        );
        if self.runs.len() > 1 {
            assert_close(
                found("escape_share"),
                share(&self.runs, |run| escapes(deadline_in(run, pace))),
                row,
            );
        }
    }

    fn check_summary(&self, summary: &Value, rows: &[Row]) {
        let heads = |test: &dyn Fn(&Row) -> bool| -> f64 {
            self.people
                .iter()
                .zip(rows)
                .filter(|(_, row)| test(row))
                .map(|(person, _)| person.heads)
                .sum()
        };
        for status in ["escapes", "too_late", "no_route", "unknown", "off_map"] {
            assert_eq!(
                summary["counts"]["people"][status],
                heads(&|row| row["status"] == status)
            );
        }
        for point in summary["delay_curve"].as_array().unwrap() {
            let escapes = |row: &Row| {
                row["deadline_s"]
                    .parse()
                    .is_ok_and(|deadline: f64| deadline > point["delay_s"].as_f64().unwrap())
            };
            assert_eq!(point["escapes"], heads(&escapes), "{point}");
        }
        let mut total = 0.0;
        for exit in summary["exits"].as_array().unwrap() {
            assert_eq!(
                exit["people"],
                heads(&|row| row["exit"].parse().ok() == exit["id"].as_u64())
            );
            total += exit["people"].as_f64().unwrap();
        }
        assert_eq!(summary["counts"]["people"]["escapes"], total);
    }
}
