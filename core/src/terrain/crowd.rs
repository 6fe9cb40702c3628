//! Routes for many people at once.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::{Error, Person, Route, Router};
use crate::Grid;

/// What [`Router::answer_all`] finds for one person.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Answer {
    /// As [`Router::deadline`] gives it.
    pub deadline: f64,
    /// As [`Router::quickest`] gives it: `None` if they cannot escape.
    pub route: Option<Route>,
}

impl Router<'_> {
    /// Finds everyone's deadline and quickest safe route, on up to `threads` threads.
    ///
    /// `each` is called once for each person, with their position in `people`, in no fixed order
    /// and from any of the threads. The answers are the same for any number of threads. Routes are
    /// handed over one at a time, because all of them together might not fit in memory.
    ///
    /// The router is borrowed whole so that its maps can be redrawn for people with speeds of
    /// their own. They are put back afterwards.
    ///
    /// ```
    /// use headstart_core::terrain::{Ground, Person, Scenario};
    /// use headstart_core::{Cell, Grid};
    /// use std::sync::Mutex;
    ///
    /// let speed = Grid::filled(1, 5, 1.0);
    /// let mut router = Scenario::new(Ground::new(&speed)?, [Cell::new(0, 0)])?.router()?;
    /// let people = [Person::new(Cell::new(0, 4)), Person::new(Cell::new(0, 3)).with_speed(0.5)];
    ///
    /// let seconds = Mutex::new([None; 2]);
    /// router.answer_all(&people, std::thread::available_parallelism()?, |n, answer| {
    ///     seconds.lock().unwrap()[n] = answer.route.map(|route| route.duration());
    /// })?;
    /// assert_eq!(seconds.into_inner()?, [Some(4.0), Some(6.0)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn answer_all(
        &mut self,
        people: &[Person],
        threads: NonZero<usize>,
        each: impl Fn(usize, Answer) + Sync,
    ) -> Result<(), Error> {
        let speeds: Vec<f64> = people
            .iter()
            .map(|&p| self.speed_of(p))
            .collect::<Result<_, _>>()?;
        let mut order: Vec<usize> = (0..people.len()).collect();
        order.sort_by(|&a, &b| {
            speeds[b]
                .total_cmp(&speeds[a])
                .then(people[a].start.cmp(&people[b].start))
        });
        let mut result = Ok(());
        for group in order.chunk_by(|&a, &b| speeds[a] == speeds[b]) {
            self.redraw_deadlines(speeds[group[0]])?;
            result = in_parallel(group.len(), threads, &|turn| {
                let (person, done) = (people[group[turn]], turn as f64 / group.len() as f64);
                self.scenario.ground.report(done)?;
                let deadline = self.deadline_reporting(person, done)?;
                let route = self.quickest_given(person, deadline, done)?;
                each(group[turn], Answer { deadline, route });
                Ok(())
            });
            if result.is_err() {
                break;
            }
        }
        self.redraw_deadlines(self.scenario.ground.top_speed())?;
        result
    }

    fn redraw_deadlines(&mut self, speed: f64) -> Result<(), Error> {
        if speed != self.deadline_speed {
            let scenario = self.scenario.clone().with_top_speed(speed)?;
            self.deadlines = Grid::filled(0, 0, 0.0);
            self.deadlines = scenario.deadlines()?;
            self.deadline_speed = speed;
        }
        Ok(())
    }
}

/// Runs `job` on each number below `count`, until one fails.
fn in_parallel(
    count: usize,
    threads: NonZero<usize>,
    job: &(dyn Fn(usize) -> Result<(), Error> + Sync),
) -> Result<(), Error> {
    let next = AtomicUsize::new(0);
    let work = || {
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let result = turns.take_while(|&turn| turn < count).try_for_each(job);
        next.store(count, Ordering::Relaxed);
        result
    };
    thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
        let helpers: Vec<_> = (1..threads.get().min(count)).filter_map(spawn).collect();
        helpers.into_iter().fold(work(), |result, helper| {
            result.and(
                helper
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            )
        })
    })
}
