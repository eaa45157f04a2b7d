//! Lets jobs wait, to do those of one resource together.
//!
//! A rule that sweeps thousands of resources finds each one gone from the cache when the next rule
//! comes by, which costs more than the edit. A job may wait as long as nothing could tell:
//! until its resource is read as a source, or a job comes that may change what selectors or schemas
//! see. The result, and the error that is reported, are those of doing every job in order.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Engine;
use super::editor::{Editor, Workbench};
use super::value::{Supply, Value};
use crate::config::plan::{Origin, Target};
use crate::diagnostic::Result;
use crate::krm::{Resource, Schema, Schemas};
use crate::parallel;
use crate::path::Path;

/// A job takes about as long as parsing this much text.
const BYTES_PER_JOB: usize = 64;

/// One path of one target, and its value.
pub struct Task<'a> {
    pub target: &'a Target,
    pub origin: &'a Origin,
    pub path: &'a Path,
    pub supply: Arc<Supply<'a>>,
}

#[derive(Default)]
pub struct Queue<'a> {
    tasks: Vec<Task<'a>>,
    /// For the position of each resource, the positions of its tasks, in order.
    jobs: BTreeMap<usize, Vec<u32>>,
    len: usize,
}

impl Queue<'_> {
    pub fn holds(&self, position: usize) -> bool {
        self.jobs.contains_key(&position)
    }
}

impl<'a> Engine<'a> {
    pub(super) fn submit(&mut self, task: Task<'a>, position: usize) -> Result<()> {
        if self.is_visible(&task, position) || self.bench.report.explains() {
            return self.run_now(&task, position).map(drop);
        }
        let Queue { tasks, jobs, len } = &mut self.queue;
        let is_same = |known: &Task<'_>| {
            std::ptr::eq(known.path, task.path) && Arc::ptr_eq(&known.supply, &task.supply)
        };
        let known = tasks
            .iter()
            .enumerate()
            .rev()
            .take(task.target.paths.len())
            .find(|(_, known)| is_same(known));
        let index = known.map_or(tasks.len(), |(index, _)| index);
        tasks.extend((index == tasks.len()).then_some(task));
        jobs.entry(position).or_default().push(index as u32);
        *len += 1;
        Ok(())
    }

    /// Whether selectors or schemas may see what the job does.
    fn is_visible(&self, task: &Task<'_>, position: usize) -> bool {
        ["apiVersion", "kind", "metadata"].iter().any(|key| task.path.may_start_with(key))
            || self.resources[position].kind() == Schemas::CRD
    }

    /// Returns the rule's value as it is now, if the job wrote to the field that it came from.
    pub(super) fn run_now(&mut self, task: &Task<'a>, position: usize) -> Result<Option<Value>> {
        self.flush()?;
        let (schema, was_crd) = (
            self.schemas.of(&mut self.resources, position),
            self.resources[position].kind() == Schemas::CRD,
        );
        let rewritten =
            Editor::new(&mut self.resources[position], &schema, task, &mut self.bench).run()?;
        if was_crd || self.resources[position].kind() == Schemas::CRD {
            self.schemas.forget();
        }
        self.resources.reindex(position);
        Ok(rewritten)
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        let Queue { tasks, jobs, len } = std::mem::take(&mut self.queue);
        let schemas: Vec<_> =
            jobs.keys().map(|&position| self.schemas.of(&mut self.resources, position)).collect();
        let mut work: Vec<_> = self
            .resources
            .several_mut(jobs.keys().copied())
            .zip(schemas)
            .zip(jobs.values())
            .collect();
        let edit_all = |work: &mut [((&mut Resource, Schema), &Vec<u32>)],
                        bench: &mut Workbench| {
            let failures = work.iter_mut().filter_map(|((resource, schema), jobs)| {
                jobs.iter().find_map(|&index| {
                    Some((
                        index,
                        Editor::new(resource, schema, &tasks[index as usize], bench).run().err()?,
                    ))
                })
            });
            failures.min_by_key(|&(index, _)| index)
        };
        let failure = if len * BYTES_PER_JOB < 2 * parallel::LEAST_BYTES || work.len() == 1 {
            edit_all(&mut work, &mut self.bench)
        } else {
            let runs = parallel::runs(&mut work, len * BYTES_PER_JOB, |work| {
                let mut bench = self.bench.fork();
                (edit_all(work, &mut bench), bench)
            });
            let failures = runs.into_iter().filter_map(|(failure, bench)| {
                self.bench.absorb(bench);
                failure
            });
            failures.min_by_key(|&(index, _)| index)
        };
        failure.map_or(Ok(()), |(_, fault)| Err(fault))
    }
}
