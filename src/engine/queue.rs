//! Lets jobs wait, to do those of one resource together.
//!
//! A rule that sweeps thousands of resources finds each one gone from the cache when the next rule
//! comes by, which costs more than the edit. A job may wait as long as nothing could tell:
//! until its resource is read as a source, or a job comes that may change what selectors or schemas
//! see. The result, and the error that is reported, are those of doing every job in order.

use std::sync::Arc;

use foldhash::HashSet;

use super::Engine;
use super::editor::Editor;
use super::value::{Supply, Value};
use super::workbench::Workbench;
use crate::config::plan::{Origin, Target};
use crate::diagnostic::{Diagnostic, Result};
use crate::krm::{Resource, Schema, Schemas};
use crate::parallel;
use crate::path::Path;

/// A job takes about as long as parsing this much text.
const BYTES_PER_JOB: usize = 128;
/// Rules times resources can be more jobs than memory holds.
const MOST_JOBS: usize = 1 << 20;

/// One path of one target, and its value.
#[derive(Clone)]
pub struct Task<'a> {
    pub target: &'a Target,
    pub origin: &'a Origin,
    pub path: &'a Path,
    pub supply: Arc<Supply<'a>>,
}

/// A task in one resource.
#[derive(Clone, Copy)]
struct Job {
    /// Among all jobs.
    order: usize,
    position: usize,
    task: usize,
}

#[derive(Default)]
pub struct Queue<'a> {
    tasks: Vec<Task<'a>>,
    jobs: Vec<Job>,
    positions: HashSet<usize>,
}

impl<'a> Queue<'a> {
    pub fn holds(&self, position: usize) -> bool {
        self.positions.contains(&position)
    }

    fn push(&mut self, task: &Task<'a>, position: usize) {
        let is_same = |known: &Task<'_>| {
            std::ptr::eq(known.path, task.path) && Arc::ptr_eq(&known.supply, &task.supply)
        };
        let mut latest = self.tasks.iter().enumerate().rev().take(task.target.paths.len());
        let task =
            latest.find(|(_, known)| is_same(known)).map(|(index, _)| index).unwrap_or_else(|| {
                self.tasks.push(task.clone());
                self.tasks.len() - 1
            });
        self.jobs.push(Job { order: self.jobs.len(), position, task });
        self.positions.insert(position);
    }
}

/// The jobs of one resource, in order.
struct Batch<'a> {
    resource: &'a mut Resource,
    schema: Schema,
    jobs: &'a [Job],
}

/// The error of the earliest job that failed.
type Failure = Option<(usize, Diagnostic)>;

fn earliest(failures: impl Iterator<Item = Failure>) -> Failure {
    failures.flatten().min_by_key(|&(order, _)| order)
}

impl Batch<'_> {
    fn run(&mut self, tasks: &[Task<'_>], bench: &mut Workbench) -> Failure {
        self.jobs.iter().find_map(|job| {
            let editor = Editor::new(self.resource, &self.schema, &tasks[job.task], bench);
            Some((job.order, editor.run().err()?))
        })
    }
}

impl<'a> Engine<'a> {
    pub(super) fn submit(&mut self, task: &Task<'a>, position: usize) -> Result<()> {
        if self.is_visible(task, position) || self.bench.report.explains() {
            return self.run_now(task, position).map(drop);
        }
        self.queue.push(task, position);
        if self.queue.jobs.len() < MOST_JOBS { Ok(()) } else { self.flush() }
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
        let Queue { tasks, mut jobs, .. } = std::mem::take(&mut self.queue);
        jobs.sort_by_key(|job| job.position);
        let groups: Vec<_> = jobs.chunk_by(|a, b| a.position == b.position).collect();
        let positions = groups.iter().map(|jobs| jobs[0].position);
        let schemas: Vec<_> = positions
            .clone()
            .map(|position| self.schemas.of(&mut self.resources, position))
            .collect();
        let parts = self.resources.several_mut(positions).zip(schemas).zip(&groups);
        let mut batches: Vec<_> =
            parts.map(|((resource, schema), jobs)| Batch { resource, schema, jobs }).collect();

        let run_all = |batches: &mut [Batch<'_>], bench: &mut Workbench| {
            earliest(batches.iter_mut().map(|batch| batch.run(&tasks, bench)))
        };
        let bytes = jobs.len() * BYTES_PER_JOB;
        let failure = if bytes < 2 * parallel::LEAST_BYTES || batches.len() == 1 {
            run_all(&mut batches, &mut self.bench)
        } else {
            let runs = parallel::runs(&mut batches, bytes, |batches| {
                let mut bench = self.bench.fork();
                (run_all(batches, &mut bench), bench)
            });
            earliest(runs.into_iter().map(|(failure, bench)| {
                self.bench.absorb(bench);
                failure
            }))
        };
        failure.map_or(Ok(()), |(_, fault)| Err(fault))
    }
}
