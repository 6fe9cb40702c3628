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
        let (usual, others): (Vec<&Walker>, Vec<&Walker>) =
            by_pace.into_iter().partition(|walker| walker.pace == 1.0);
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
            let count = |walkers: &[&Walker], pace: f64| {
                let deadlines = scenario
                    .clone()
                    .with_top_speed(pace * self.top_speed)?
                    .deadlines()?;
                let mut escaped = escaped.lock().expect("counting does not panic");
                for walker in walkers {
                    escaped[walker.person] += u32::from(escapes(
                        walker.deadline(&deadlines, &arrival, pace),
                        walker.delay,
                    ));
                }
                anyhow::Ok(deadlines)
            };
            for group in others.chunk_by(|a, b| a.pace == b.pace) {
                count(group, group[0].pace)?;
            }
            let deadlines = count(&usual, 1.0)?;
            Ok(share
                .lock()
                .expect("counting does not panic")
                .add(&deadlines)?)
        })?;
        let escaped = escaped.into_inner()?;
        for walker in self.walkers {
            people[walker.person].outcome.escape_share =
                Some(f64::from(escaped[walker.person]) / runs as f64);
        }
        Ok(Some(share.into_inner()?.finish()))
    }
}
