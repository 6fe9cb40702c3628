//! Walks every route of a random study, and adds up the flow.

use headstart_core::Cell;
use serde_json::Value;

use super::check::assert_close;
use super::{CELL, Person, World};
use crate::plan::brute::{NEVER, in_time};
use crate::plan::{Row, Site};

impl World {
    /// Walks a route move by move. Gives the cells passed, its seconds, and each cell's limit on
    /// the time of leaving.
    fn replay(&self, person: &Person, turns: &[Cell]) -> (Vec<Cell>, f64, Vec<(Cell, f64)>) {
        let (walk, pace) = (self.walk(person).unwrap(), self.pace(person));
        let (ground, mut seconds) = (
            self.ground.at_pace(pace),
            self.timing(&walk, &self.arrival, pace).0,
        );
        let mut limits: Vec<_> = walk
            .cells
            .iter()
            .map(|&(cell, share)| (cell, self.arrival[cell] - share * seconds))
            .collect();
        limits
            .extend((walk.to != self.refuge).then_some((walk.to, self.arrival[walk.to] - seconds)));
        let (mut at, mut passed) = (walk.to, vec![walk.to]);
        for &turn in &turns[usize::from(walk.metres > 0.0)..] {
            let (down, across) = (
                turn.row as i64 - at.row as i64,
                turn.col as i64 - at.col as i64,
            );
            let count = (1..=down.abs().max(across.abs()))
                .rfind(|count| down % count == 0 && across % count == 0);
            for _ in 0..count.unwrap_or(0) {
                let (down, across) = (down / count.unwrap(), across / count.unwrap());
                let step = ground.step(at, down, across).expect("a legal move");
                (at, seconds) = (step.to, seconds + step.seconds);
                limits.extend(
                    step.needs
                        .iter()
                        .map(|&cell| (cell, self.arrival[cell] - seconds)),
                );
                passed.extend(&step.needs[..if down.abs() + across.abs() == 3 { 3 } else { 1 }]);
            }
        }
        assert!(self.exits.contains(&at), "the route ends at {at:?}");
        (passed, seconds, limits)
    }

    pub fn check_routes(&self, site: &Site, rows: &[Row]) {
        let number = |value: &Value| value.as_f64().unwrap_or(NEVER);
        let cell = |x: &Value, y: &Value| {
            Cell::new(
                (self.arrival.rows() as f64 - number(y) / CELL) as usize,
                (number(x) / CELL) as usize,
            )
        };
        let routes = site.json("routes.geojson")["features"]
            .as_array()
            .unwrap()
            .clone();
        assert_eq!(
            routes.len(),
            rows.iter()
                .filter(|row| !row["deadline_s"].is_empty())
                .count()
        );
        let mut flow = self
            .ground
            .speed
            .map(|&speed| if speed > 0.0 { 0.0 } else { f64::NAN });
        let mut last_spare = -NEVER;
        for route in &routes {
            let (said, line) = (
                &route["properties"],
                route["geometry"]["coordinates"].as_array().unwrap(),
            );
            let index = number(&said["row"]) as usize - 1;
            let (person, column) = (&self.people[index], |name: &str| {
                rows[index][name].parse::<f64>().unwrap()
            });
            let (passed, seconds, limits) = self.replay(
                person,
                &Vec::from_iter(line.iter().map(|at| cell(&at[0], &at[1]))),
            );
            let leave_by = limits.iter().map(|limit| limit.1).fold(NEVER, f64::min);
            assert_close(number(&said["leave_by_s"]), leave_by, route);
            assert_close(number(&said["duration_s"]), seconds, route);
            if leave_by.is_finite() {
                let tightest = cell(&said["tightest_x"], &said["tightest_y"]);
                assert!(
                    limits
                        .iter()
                        .any(|&(cell, limit)| cell == tightest && limit < leave_by + 1e-3),
                    "{route}"
                );
            }
            if rows[index]["status"] == "escapes" {
                assert!(
                    said["kind"] == "quickest" && in_time(leave_by, person.delay),
                    "{route}"
                );
                assert_close(person.delay + seconds, column("escape_s"), route);
                passed.iter().for_each(|&cell| flow[cell] += person.heads);
            } else {
                assert_eq!(said["kind"], "latest_start");
                assert_close(leave_by, column("deadline_s"), route);
            }
            assert!(
                std::mem::replace(&mut last_spare, column("spare_s")) <= column("spare_s") + 1.5e-3
            );
        }
        let found = site.raster("flow.tif");
        flow.cells()
            .for_each(|cell| assert_close(found[cell], flow[cell], ("flow", cell)));
    }
}
