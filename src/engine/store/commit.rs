//! The one way in which a resource changes.

use super::resources::Store;
use super::{delete, views};
use crate::diagnostic::Result;
use crate::engine::checks::Proposal;
use crate::engine::report::Report;
use crate::engine::task::Task;
use crate::engine::typing;
use crate::krm::{Schemas, host_annotations};
use crate::path::{self, Change, Op, Place, Step};
use crate::secrets::{self, Scope};
use crate::text::Limit;
use crate::tree::Node;

impl<'a> Store<'a> {
    /// Makes the changes that one task has worked out, and then those that their aliases are due.
    pub fn apply(
        &mut self,
        task: &Task<'a>,
        changes: Vec<Change>,
        report: &mut Report,
    ) -> Result<()> {
        if let Some(edits) = &mut self.edits {
            edits.record(task, &self.resources[task.position], &changes);
        }
        if delete::is_asked(task, &changes) {
            self.delete(task, report)
        } else {
            self.change(task, changes, report)
        }
    }

    /// The same for changes that delete no resource, which those that are carried to a line never do.
    pub fn change(
        &mut self,
        task: &Task<'a>,
        changes: Vec<Change>,
        report: &mut Report,
    ) -> Result<()> {
        let changes = views::resolve(task, &self[task.position], changes, report)?;
        self.commit(task, changes, report)?;
        while let Some((position, mut changes)) = self.aliases.next_due(&self.resources)? {
            let task = Task { position, is_for_aliases: true, ..*task };
            let schema = self.schema(position);
            self.spare_other_images(&task, &mut changes);
            for Change { place, op, .. } in &mut changes {
                let Op::Set(node) = op else { continue };
                *node = typing::for_alias(
                    node,
                    &schema.at(&self[position].root, &place.steps),
                    task.target,
                )
                .map_err(|fault| task.blame(fault, &self[position], Some(place)))?;
            }
            self.commit(&task, changes, report)?;
        }
        Ok(())
    }

    /// Turns the strings that were edited as documents back into text.
    pub fn close_strings(&mut self) -> Result<()> {
        for (position, origin) in std::mem::take(&mut self.with_open_strings) {
            self.resources.edit(position, false, Node::close).map_err(|fault| {
                let resource = &self[position];
                let fault =
                    resource.blame(fault.context(resource), String::new(), &Place::default());
                origin.into_iter().fold(fault, |fault, origin| origin.blame(fault))
            })?;
        }
        Ok(())
    }

    /// Runs the checks that wait for all rules.
    pub fn finish(&mut self, report: &mut Report) -> Result<()> {
        self.close_strings()?;
        report.add_all(self.digests.note(), |it| it);
        self.checks.finish(&self.resources, report)
    }

    fn commit(
        &mut self,
        task: &Task<'a>,
        mut changes: Vec<Change>,
        report: &mut Report,
    ) -> Result<()> {
        self.fit_images(task, &mut changes)?;
        let Some(first) = changes.first() else { return Ok(()) };
        self.images.forget(task.position);
        let blame = |store: &Self, fault, change: &Change| {
            task.blame(fault, &store[task.position], Some(&change.place))
        };
        for change in &changes {
            self.admit(task, change, report).map_err(|fault| blame(self, fault, change))?;
        }
        if task.target.follows_aliases != Some(false) {
            self.aliases.watch(task.position, &self.resources[task.position], &changes);
        }
        self.make(task.position, &changes).map_err(|fault| blame(self, fault, first))?;
        self.lists.follow(task.position, &changes);
        if changes.iter().any(|change| change.place.inner().is_some()) {
            let origin = self.with_open_strings.entry(task.position).or_insert(Some(task.origin));
            origin.take_if(|earlier| !std::ptr::eq(*earlier, task.origin));
        }
        Ok(())
    }

    /// Checks a change, and records it.
    fn admit(&mut self, task: &Task<'a>, change: &Change, report: &mut Report) -> Result<()> {
        let (schema, place) = (self.schema(task.position), &change.place);
        let old = match change.op {
            Op::Insert(..) => None,
            _ => self.field(task.position, place)?,
        };
        if let Op::Rename(key) = &change.op {
            // To the checks, an entry goes and another comes.
            let new =
                Change::new(Place::at(place.parent()).child(key), Op::Set(old.unwrap_or_default()));
            let halves = [Change::new(place.clone(), Op::Remove), new];
            let mut halves = halves.iter().skip(usize::from(place.last_key() == Some(key)));
            return halves.try_for_each(|half| self.admit(task, half, report));
        }
        let (resource, old, new) = (&self.resources[task.position], old.as_ref(), change.node());
        old.into_iter().chain(new).for_each(|node| report.secrets.touch(node));
        if let (Some(old), Some(new), true) = (old, new, change.keeps_text) {
            let texts = self.part_edits.entry((task.position, place.steps.clone()));
            texts.or_insert_with(|| [old.clone(), Node::null()])[1] = new.clone();
        }
        self.checks.run(&Proposal { task, resource, schema: &schema, change, old }, report)?;
        report.explain_change(task, resource, place, old, new);
        let size = |node: Option<&Node>| node.map_or(0, Node::size) as isize;
        self.growth += size(new) - size(old);
        Ok(self.strings.budget.check(Limit::OutputSize, self.growth.try_into().unwrap_or(0))?)
    }

    fn make(&mut self, position: usize, changes: &[Change]) -> Result<()> {
        let resource = &self.resources[position];
        let (scope, was_crd) = (resource.scope(), Schemas::depend_on(resource));
        let in_identity = || changes.iter().map(|it| &it.place).filter(|it| is_in_identity(it));
        // Deeper down, a change cannot replace the annotations.
        let before = in_identity().any(|it| it.steps.len() <= 2).then(|| resource.root.clone());
        let mut new = changes.iter().filter_map(Change::node);
        let makes_secret =
            scope == Scope::Secret || new.any(|it| it.holds(&|it| it.text() == Some("Secret")));
        self.resources.edit(position, in_identity().next().is_some(), |root| {
            path::make_all(root, changes)?;
            // Selectors read the metadata as text, so no string in it can stay open.
            if in_identity().any(|place| place.inner().is_some()) {
                root.close()?;
            }
            if makes_secret {
                secrets::mark(root, scope);
            }
            before.map_or(Ok(()), |before| host_annotations::restore(&before, root))
        })?;
        if was_crd || in_identity().next().is_some() {
            self.last_schemas = None;
        }
        if was_crd || Schemas::depend_on(&self.resources[position]) {
            self.schemas = Schemas::default();
        }
        Ok(())
    }
}

fn is_in_identity(place: &Place) -> bool {
    place
        .steps
        .first()
        .map(Step::key)
        .is_none_or(|it| matches!(it, Some("apiVersion" | "kind" | "metadata")))
}
