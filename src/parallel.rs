//! Work on several cores.

use std::num::NonZero;
use std::thread;

/// Less text than this is dealt with before a thread would have started.
pub const LEAST_BYTES_PER_THREAD: usize = 32 << 10;
const MOST_THREADS: usize = 4;

/// Does `work` on consecutive runs of `items`, which are about `bytes` of text together. The results
/// are in order, and the error is that of the first run to have one.
pub fn try_runs<T: Sync, R: Send, E: Send>(
    items: &[T],
    bytes: usize,
    work: impl Fn(&[T]) -> Result<R, E> + Sync,
) -> Result<Vec<R>, E> {
    let threads = match (bytes / LEAST_BYTES_PER_THREAD).min(items.len()).min(MOST_THREADS) {
        0 | 1 => 1,
        useful => thread::available_parallelism().map_or(1, NonZero::get).min(useful),
    };
    let mut runs = items.chunks(items.len().div_ceil(threads).max(1));
    thread::scope(|scope| {
        let first = runs.next();
        let others: Vec<_> = runs
            .map(|run| (run, thread::Builder::new().spawn_scoped(scope, || work(run))))
            .collect();
        let finished = others.into_iter().map(|(run, spawned)| match spawned {
            Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            // A container may not be allowed another thread.
            Err(_) => work(run),
        });
        first.map(&work).into_iter().chain(finished).collect()
    })
}
