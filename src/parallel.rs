//! Work on several cores.

use std::num::NonZero;
use std::sync::{LazyLock, Mutex};
use std::thread;

/// Less text than this is dealt with before a thread would have started.
pub const LEAST_BYTES: usize = 64 << 10;
const MOST_THREADS: usize = 4;

/// Asking means reading several files.
static CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));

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
    let waiting = Mutex::new(items.chunks_mut(items.len().div_ceil(count)).enumerate());
    let next = || waiting.lock().ok()?.next();
    let worker =
        || std::iter::from_fn(next).map(|(order, run)| (order, work(run))).collect::<Vec<_>>();
    let threads = CORES.min(MOST_THREADS).min(count);
    let mut done = thread::scope(|scope| {
        // If a container is not allowed another thread, this one does it all.
        let helpers: Vec<_> = (1..threads)
            .filter_map(|_| thread::Builder::new().spawn_scoped(scope, worker).ok())
            .collect();
        let mut done = worker();
        for helper in helpers {
            done.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        done
    });
    done.sort_by_key(|&(order, _)| order);
    done.into_iter().map(|(_, result)| result).collect()
}
