//! The questions that take further searches: how fast must one go, and in how many runs?

use std::sync::Mutex;

use anyhow::Result;
use headstart_core::Grid;
use headstart_core::terrain::{EscapeShare, Scenario, escapes};

use super::hazard::{add_caution, each_run, read_run};
use super::layers::Layers;
use super::study::Person;
use super::terrain::Terrain;
use super::walkers::Walker;

const NO_PANIC: &str = "counting does not panic";

pub struct Questions<'a> {
    pub layers: &'a Layers<'a>,
    pub terrain: &'a Terrain,
    /// The ground and the exits, with no hazard.
    pub scenario: &'a Scenario<'a>,
    pub walkers: &'a [Walker],
    /// The engine's speed on the fastest ground.
    pub top_speed: f64,
}

impl Questions<'_> {
    /// The slowest of `--speeds` that escapes, for every cell and person.
    pub fn min_speed(
        &self,
        arrival: &Grid<f32>,
        people: &mut [Person],
    ) -> Result<Option<Grid<f32>>> {
        let (speeds, delay) = (
            &self.layers.options.people.speeds,
            self.layers.options.people.delay,
        );
        if speeds.is_empty() {
            return Ok(None);
        }
        self.layers.log.stage("Trying each speed");
        let paces: Vec<f64> = speeds
            .iter()
            .map(|speed| speed / self.terrain.top_speed)
            .collect();
        let top_speeds: Vec<f64> = paces.iter().map(|pace| pace * self.top_speed).collect();
        let scenario = self.scenario.clone().with_arrival(arrival)?;
        let slowest = scenario.slowest_speeds(&top_speeds, delay, |tried, deadlines| {
            for walker in self.walkers {
                let enough = escapes(
                    walker.deadline(deadlines, arrival, paces[tried]),
                    walker.delay,
                );
                let least = people[walker.person]
                    .outcome
                    .min_speed
                    .get_or_insert(f64::INFINITY);
                *least = if enough {
                    least.min(speeds[tried])
                } else {
                    *least
                };
            }
        })?;
        Ok(Some(self.layers.map.grid(|cell| match slowest[cell] {
            Some(position) => speeds[usize::from(position)] as f32,
            None if self.terrain.walkable[cell] => f32::INFINITY,
            None => f32::NAN,
        })))
    }

    /// The share of the runs in which someone who knew that run could escape.
    pub fn escape_share(&self, people: &mut [Person]) -> Result<Option<Grid<f32>>> {
        let (options, frame) = (self.layers.options, self.layers.map.frame);
        let runs = options.hazard.arrival.len();
        if runs < 2 {
            return Ok(None);
        }
        self.layers.log.stage("Trying each run");
        let mut by_pace: Vec<&Walker> = self.walkers.iter().collect();
        by_pace.sort_by(|a, b| a.pace.total_cmp(&b.pace));
        let share = Mutex::new(EscapeShare::new(
            frame.rows,
            frame.cols,
            options.people.delay,
        )?);
        let escaped = Mutex::new(vec![0u32; people.len()]);
        each_run(self.layers, |path| {
            let mut arrival = read_run(self.layers, path, frame)?.arrival;
            add_caution(&mut arrival, &options.hazard);
            let scenario = self.scenario.clone().with_arrival(&arrival)?;
            let mut open = vec![by_pace.clone()];
            // The map's own pace comes first, since the cells need it too.
            let mut for_cells = Some(1.0);
            while let Some(group) = open.pop() {
                let middle = group.get(group.len() / 2).map(|walker| walker.pace);
                let Some(pace) = for_cells.or(middle) else {
                    continue;
                };
                let paced = scenario.clone().with_top_speed(pace * self.top_speed)?;
                let deadlines = paced.deadlines()?;
                if for_cells.take().is_some() {
                    share.lock().expect(NO_PANIC).add(&deadlines)?;
                }
                let mut escaped = escaped.lock().expect(NO_PANIC);
                open.extend(settle(group, pace, &mut escaped, |walker| {
                    escapes(walker.deadline(&deadlines, &arrival, pace), walker.delay)
                }));
            }
            Ok(())
        })?;
        let escaped = escaped.into_inner()?;
        for walker in self.walkers {
            people[walker.person].outcome.escape_share =
                Some(f64::from(escaped[walker.person]) / runs as f64);
        }
        Ok(Some(share.into_inner()?.finish()))
    }
}

/// Whoever gets out at one pace does at any faster, and whoever does not, at no slower. So one
/// search settles most of a group. Counts their escapes, and gives the slower and faster rest.
fn settle<'a>(
    group: Vec<&'a Walker>,
    pace: f64,
    escaped: &mut [u32],
    gets_out: impl Fn(&Walker) -> bool,
) -> [Vec<&'a Walker>; 2] {
    let [mut slower, mut faster] = [Vec::new(), Vec::new()];
    for walker in group {
        match gets_out(walker) {
            true if walker.pace < pace => slower.push(walker),
            true => escaped[walker.person] += 1,
            false if walker.pace > pace => faster.push(walker),
            false => {}
        }
    }
    [slower, faster]
}
