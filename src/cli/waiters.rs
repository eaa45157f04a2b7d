//! Threads that wait for the disk, and so outnumber the cores.
//!
//! They sleep between jobs. The idle threads of rayon spin, and so many would crowd out the work.

use std::sync::mpsc::{self, SendError, Sender};
use std::thread::{self, Scope};

type Wait<'a> = Box<dyn FnOnce() + Send + 'a>;

/// The threads end when this is dropped.
pub struct Waiters<'a>(Vec<Sender<Wait<'a>>>);

impl<'a> Waiters<'a> {
    pub fn start(scope: &'a Scope<'a, '_>, count: usize) -> Self {
        let start = |_| {
            let (sender, jobs) = mpsc::channel::<Wait<'a>>();
            let work = move || jobs.into_iter().for_each(|job| job());
            // If the thread cannot be started, its channel gives every job back.
            thread::Builder::new().spawn_scoped(scope, work).ok();
            sender
        };
        Self((0..count.max(1)).map(start).collect())
    }

    /// What `job` gives for each of `items`, in their order.
    pub fn map<T: Send + 'a, R: Send + 'a>(
        &self,
        items: impl IntoIterator<Item = T>,
        job: impl FnOnce(T) -> R + Clone + Send + 'a,
    ) -> Vec<R> {
        let (sender, results) = mpsc::channel();
        for ((position, item), waiter) in items.into_iter().enumerate().zip(self.0.iter().cycle()) {
            let (sender, job) = (sender.clone(), job.clone());
            let run = move || drop(sender.send((position, job(item))));
            if let Err(SendError(run)) = waiter.send(Box::new(run)) {
                run();
            }
        }
        drop(sender);
        let mut results = Vec::from_iter(results);
        results.sort_by_key(|(position, _)| *position);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
