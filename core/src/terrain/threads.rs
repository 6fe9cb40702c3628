//! Sharing a list of jobs among threads.

use std::num::NonZero;
use std::sync::{Mutex, PoisonError};
use std::thread;

use super::Error;

/// Runs `job` on each item, until one fails. The calling thread takes part.
pub(super) fn for_each<T: Send>(
    items: &mut [T],
    threads: NonZero<usize>,
    job: impl Fn(&mut T) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let helpers = 1..threads.get().min(items.len());
    let waiting = Mutex::new(Some(items.iter_mut()));
    let waiting = || waiting.lock().unwrap_or_else(PoisonError::into_inner);
    let work = || {
        let mut turns = std::iter::from_fn(|| waiting().as_mut()?.next());
        turns.try_for_each(&job).inspect_err(|_| *waiting() = None)
    };
    thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
        let helpers: Vec<_> = helpers.filter_map(spawn).collect();
        helpers.into_iter().fold(work(), |result, helper| {
            result.and(
                helper
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            )
        })
    })
}
