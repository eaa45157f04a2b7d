//! Work on several cores.

use std::num::NonZero;
use std::sync::{LazyLock, Mutex};
use std::thread;

use rayon_core::{ThreadPool, ThreadPoolBuilder};

/// Less text than this is dealt with before a thread would have started.
pub const LEAST_BYTES: usize = 64 << 10;
const MOST_THREADS: usize = 4;

/// They are kept between the steps of a run, because a new thread is slow to find a free core.
/// There are none on one core, or if a container is not allowed another thread.
static HELPERS: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let threads = thread::available_parallelism().map_or(1, NonZero::get).min(MOST_THREADS);
    let helpers =
        ThreadPoolBuilder::new().num_threads(NonZero::new(threads - 1)?.get()).build().ok()?;
    // They start on this thread's core. Waiting for them once has the scheduler part them.
    helpers.broadcast(|_| ());
    Some(helpers)
});

/// Does `work` on consecutive runs of `items`, which take about as long as `bytes` of text take to
/// parse. The results are in order, and do not depend on the number of cores.
pub fn runs<T: Send, R: Send>(
    items: &mut [T],
    bytes: usize,
    work: impl Fn(&mut [T]) -> R + Sync,
) -> Vec<R> {
    let count = (bytes / LEAST_BYTES).min(items.len());
    if count <= 1 {
        return vec![work(items)];
    }
    let runs = items.chunks_mut(items.len().div_ceil(count));
    let mut results: Vec<_> = (0..runs.len()).map(|_| None).collect();
    let waiting = Mutex::new(runs.zip(&mut results));
    let next = || waiting.lock().ok()?.next();
    let worker = || std::iter::from_fn(next).for_each(|(run, result)| *result = Some(work(run)));
    match &*HELPERS {
        Some(helpers) => helpers.in_place_scope(|scope| {
            (0..helpers.current_num_threads()).for_each(|_| scope.spawn(|_| worker()));
            worker();
        }),
        None => worker(),
    }
    results.into_iter().flatten().collect()
}
