//! Everyone on the roads at once: rows become cars or walkers, and the engine plays them.

mod describe;
pub(super) mod limited;
mod overload;
mod routes;

use headstart_core::network::queues::{Capacity, Fate, Outcome, Queues, Unit};
use headstart_core::network::{self, Person, Place, Scenario};
use headstart_core::terrain::{self, escapes};

use super::{Run, Walker};
use crate::error::require;
use crate::options::QueueMode;
use crate::queued::Cause;
use crate::results::{Evacuee, Status, tidy};
use crate::roads::profile::By;
use crate::solve::Study;
use crate::solve::advice::order::Heads;
use crate::{Error, Result};
use limited::Limited;

/// Each takes a few hundred bytes.
const MOST_UNITS: f64 = 1e7;

/// The roads and those who could leave by them, once each person's outcome alone is known.
pub struct Evacuation<'a> {
    run: &'a Run<'a>,
    scenario: &'a Scenario<'a>,
    study: &'a Study<'a>,
    walkers: &'a [Walker],
    people: &'a [Evacuee],
    /// For each section.
    pub capacities: Vec<Capacity>,
    /// The most heads in a unit.
    per_unit: f64,
}

/// Those of one row who travel together: in a car, or one on foot.
#[derive(Clone, Copy)]
struct Party<'a> {
    walker: &'a Walker,
    heads: f64,
    /// When it is ready to leave home. Infinity is never.
    ready: f64,
    /// Its position among the engine's units, if it needs the roads and is in time for them.
    unit: Option<usize>,
}

/// An evacuation that has come to its end.
pub struct Played<'a> {
    evacuation: &'a Evacuation<'a>,
    mode: QueueMode,
    /// Those of a row are together, the earliest first.
    parties: Vec<Party<'a>>,
    queues: Queues,
    outcome: Outcome,
}

/// What becomes of a party.
enum End {
    /// The time, and the vertex.
    Out(f64, usize),
    Home(Cause),
    /// Where it stops, and when the hazard takes that place.
    Road(Place, f64),
}

impl<'a> Evacuation<'a> {
    pub fn new(
        run: &'a Run<'a>,
        scenario: &'a Scenario<'a>,
        study: &'a Study<'a>,
        walkers: &'a [Walker],
        people: &'a [Evacuee],
    ) -> Self {
        let ground = run.engine.ground;
        Self {
            run,
            scenario,
            study,
            walkers,
            people,
            capacities: ground.roads.capacities(ground.by),
            per_unit: match ground.by {
                By::Foot => 1.0,
                By::Car => study.questions.queues.per_car.into(),
            },
        }
    }

    /// Plays it with every delay so many seconds longer. Each party draws the same response
    /// whatever `later` is, and whoever else takes part.
    pub fn play(&'a self, mode: QueueMode, later: f64) -> Result<Played<'a>> {
        let (parties, units) = self.parties(later)?;
        let limited = &self.run.engine.ground.exits.limited;
        let queues = Queues::new(self.scenario, &self.capacities, limited, units)?;
        let proceed = || self.study.log.step(0, 1).is_ok();
        let outcome = match mode {
            QueueMode::Unmanaged => queues.unmanaged(&proceed),
            QueueMode::Managed => queues.managed(&proceed),
        };
        let outcome = outcome.map_err(|error| match error {
            network::Error::Stopped => terrain::Error::Cancelled.into(),
            error => Error::from(error),
        })?;
        Ok(Played {
            evacuation: self,
            mode,
            parties,
            queues,
            outcome,
        })
    }

    /// Those who escape when alone. The others are taken to stay off the roads.
    fn leavers(&self) -> impl Iterator<Item = (&'a Walker, &'a Evacuee)> + Clone + use<'a> {
        let people = self.people;
        let all = self.walkers.iter().map(|it| (it, &people[it.person]));
        all.filter(|(_, person)| person.outcome.status == Status::Escapes)
    }

    fn parties(&self, later: f64) -> Result<(Vec<Party<'a>>, Vec<Unit>)> {
        let counts = self.leavers().map(|it| (it.1.heads / self.per_unit).ceil());
        let (units, most) = (counts.sum::<f64>(), MOST_UNITS);
        require(units <= most, Error::TooManyUnits { units, most })?;
        let limited = Limited::new(self.run.engine.ground);
        let mut random = fastrand::Rng::with_seed(self.study.questions.queues.seed);
        let seeds = Vec::from_iter(self.people.iter().map(|_| random.u64(..)));
        let (mut parties, mut units) = (Vec::new(), Vec::new());
        for (walker, person) in self.leavers() {
            random.seed(seeds[walker.person]);
            let party = |(heads, load)| {
                let wait = self.study.response.map_or(0.0, |it| it.time(random.f64()));
                (walker.delay + later + wait, heads, load)
            };
            let mut own = Vec::from_iter(split(person.heads, self.per_unit).map(party));
            own.sort_by(|a, b| a.0.total_cmp(&b.0));
            let (place, walking) = (self.place(walker, &limited), self.walking(walker));
            let ready_by = self.run.deadline(&walker.walk, f64::INFINITY, walker.pace) + walking;
            for (ready, heads, load) in own {
                let place = place.filter(|_| self.is_in_time(walker, ready));
                parties.push(Party {
                    walker,
                    heads,
                    ready,
                    unit: place.map(|_| units.len()),
                });
                units.extend(place.map(|place| Unit {
                    person: self.start(walker, place, ready).with_heads(heads),
                    load,
                    ready_by,
                }));
            }
        }
        Ok((parties, units))
    }

    /// Where someone joins the traffic. Whoever is inside an exit needs no road, but may need room.
    fn place(&self, walker: &Walker, limited: &Limited) -> Option<Place> {
        let place = walker.walk.to;
        match self.run.inside_exit(place) {
            None => Some(place),
            // The road was cut where they stand, so only rounding keeps them from its end.
            Some(_) => {
                (limited.holding(place)).map(|_| Place::new(place.road, place.share.round()))
            }
        }
    }

    fn start(&self, walker: &Walker, place: Place, ready: f64) -> Person {
        let person = Person::new(place).with_pace(walker.pace);
        person.with_delay(ready + self.walking(walker))
    }

    fn walking(&self, walker: &Walker) -> f64 {
        self.run.engine.walking_seconds(&walker.walk, walker.pace)
    }

    fn is_in_time(&self, walker: &Walker, ready: f64) -> bool {
        let deadline = self.people[walker.person].outcome.deadline;
        deadline.is_some_and(|deadline| escapes(deadline, ready))
    }
}

impl Played<'_> {
    /// For each person, the heads that get out, and those that leave or mean to and do not.
    pub fn fates(&self) -> Vec<Heads> {
        let mut fates = vec![Heads::default(); self.evacuation.people.len()];
        for party in &self.parties {
            let own = &mut fates[party.walker.person];
            match self.end(party) {
                End::Out(..) => own.out += party.heads,
                End::Home(Cause::NeverLeaves) => {}
                _ => own.lost += party.heads,
            }
        }
        fates
    }

    /// The heads that get out.
    pub fn heads_out(&self) -> f64 {
        let out = self
            .parties
            .iter()
            .filter(|it| matches!(self.end(it), End::Out(..)));
        tidy(out.map(|party| party.heads).sum())
    }

    fn end(
        &self,
        &Party {
            walker,
            ready,
            unit,
            ..
        }: &Party,
    ) -> End {
        let evacuation = self.evacuation;
        match unit.map(|unit| self.outcome.fates[unit]) {
            Some(Fate::Out { time, exit }) => End::Out(time, exit),
            Some(Fate::Caught { place, time }) => End::Road(place, time),
            Some(Fate::Stays) => End::Home(Cause::NoRoom),
            None if ready == f64::INFINITY => End::Home(Cause::NeverLeaves),
            None if !evacuation.is_in_time(walker, ready) => End::Home(Cause::LeavesLate),
            None => {
                let section = evacuation.run.engine.ground.roads.sections[walker.walk.to.road];
                End::Out(ready + evacuation.walking(walker), section.ends[0])
            }
        }
    }
}

/// The units that a row takes. A fraction is an average, and lies between the whole numbers.
fn units(heads: f64, per_unit: f64) -> f64 {
    let [fewer, more] = [heads.floor(), heads.ceil()].map(|whole| (whole / per_unit).ceil());
    fewer + (more - fewer) * heads.fract()
}

/// The heads and the load of each unit of a row. Whole heads fill whole cars, as evenly as they can.
fn split(heads: f64, per_unit: f64) -> impl Iterator<Item = (f64, f64)> {
    let count = (heads / per_unit).ceil();
    (0..count as usize).map(move |at| match heads.fract() == 0.0 {
        true => (((heads - at as f64) / count).ceil(), 1.0),
        false => (heads / count, (units(heads, per_unit) / count).min(1.0)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_fills_its_units_and_loses_nobody() {
        let units = |heads, per_unit| Vec::from_iter(split(heads, per_unit));
        assert_eq!(units(7.0, 3.0), [(3.0, 1.0), (2.0, 1.0), (2.0, 1.0)]);
        assert_eq!(units(2.5, 2.0), [(1.25, 0.75); 2]);
        assert_eq!(units(1.25, 2.0), [(1.25, 1.0)]);
        assert_eq!(units(0.25, 1.0), [(0.25, 0.25)]);
        assert_eq!(units(0.0, 2.0), []);
    }
}
