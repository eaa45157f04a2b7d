//! The rounds in which the lines are changed, and the attempts that an overlay is given.

use foldhash::HashMap;

use super::additions;
use super::claims::Claims;
use super::deviations;
use super::entries::{self, FoundByEntry};
use super::ledger::Ledger;
use super::lessons::Lessons;
use super::obstacles;
use super::overrides::Overrides;
use super::reach::home;
use super::refusal::Refusal;
use super::request::Request;
use super::strays;
use super::ties::{self, Pointers};
use super::unmet::remover;
use super::verdict::Judge;
use crate::build::builds::Builds;
use crate::build::built::Applied;
use crate::build::built::Tie;
use crate::build::scope::ListScope;
use crate::build::setter::{Line, Setter};
use crate::krm::Selectable;
use crate::krm::kustomization::field;
use crate::path::{Change, Op, Place};
use crate::text::{PatternSyntax, Patterns};
use crate::tree::Node;

impl Request<'_> {
    /// Works out the changes that make the builds what is wanted. `roots` are the documents as the rules left them.
    pub fn mend(&self, roots: Vec<Node>) -> Result<Ledger, Refusal> {
        let (judge, mut lessons) = (Judge::new(self), Lessons::default());
        loop {
            let mut ledger = Ledger::new(roots.clone(), lessons.clone());
            let refusals = attempt(&judge, &mut ledger)?;
            if !(self.may_override && lessons.learn_from(&refusals)) {
                return refusals.into_iter().next().map_or(Ok(ledger), Err);
            }
        }
    }

    /// Compares once more if making the changes has led to others, as when an alias follows its anchor.
    pub fn confirm(&self, mut ledger: Ledger, roots: Vec<Node>) -> Result<(), Refusal> {
        if roots == ledger.roots {
            return Ok(());
        }
        ledger.roots = roots;
        let now = self.builds.again(&ledger.roots)?;
        obstacles::gather(&Judge::new(self), &now, &ledger).into_iter().next().map_or(Ok(()), Err)
    }
}

fn attempt(judge: &Judge<'_>, ledger: &mut Ledger) -> Result<Vec<Refusal>, Refusal> {
    let request = judge.request;
    change_lines(request, ledger);
    ledger.finish_round()?;
    let mut now = request.builds.again(&ledger.roots)?;
    let overrides = add_lines(judge, &now, ledger);
    // An override is folded into a patch as the new lines leave that.
    let has_additions = ledger.finish_round()?;
    overrides.write(ledger)?;
    if ledger.finish_round()? || has_additions {
        now = now.again(&ledger.roots)?;
    }
    Ok(obstacles::gather(judge, &now, ledger))
}

fn change_lines(request: &Request<'_>, ledger: &mut Ledger) {
    let setters = &*request.builds.setters;
    let stages = || {
        request
            .stages
            .iter()
            .zip(&request.wanted)
            .enumerate()
            .filter(|(_, (_, it))| !it.root.is_null())
    };
    for (stage, (it, wanted)) in stages() {
        Claims { ledger, setters, stage, is_claiming: true }.between(
            &it.built.root,
            &wanted.root,
            "",
            ListScope::root(it.built.api_version(), it.built.kind()),
        );
    }
    remove_steps(request, ledger);
    let (mut pointers, mut images) = (Pointers::default(), Vec::new());
    let mut numbers = HashMap::default();
    for (stage, (it, wanted)) in stages() {
        let has_unseen = request.builds.all[it.build].build.has_unseen;
        // Of a named build only the output is a stage, and so it stands for those before it.
        let earlier = it.built.stages().take(if request.may_override { usize::MAX } else { 1 });
        for tie in earlier.flat_map(|it| &it.ties) {
            match tie {
                Tie::Text { line, field } => {
                    _ = ties::follow_text(ledger, setters, stage, line, field)
                }
                Tie::Pointer { line, field }
                    if it.built.root != wanted.root
                        && it.built.root.holds(&|it| it.span() == field.span()) =>
                {
                    let nodes = [line, field, &wanted.root];
                    setters.of(line).and_then(|it| {
                        pointers.follow(ledger, &it, stage, nodes, !request.may_override)
                    });
                }
                Tie::Pointer { .. } => {}
                Tie::Image { field } => {
                    let Some(entry) = setters.of(field) else { continue };
                    let number = *numbers.entry(entry.line()).or_insert(images.len());
                    images.extend((number == images.len()).then(|| (entry, Vec::new())));
                    let is_last = it.built.root.holds(&|it| it.span() == field.span());
                    images[number].1.push(FoundByEntry {
                        field: field.clone(),
                        stage,
                        has_unseen,
                        is_last,
                    });
                }
            }
        }
    }
    pointers.finish(ledger);
    if !request.may_override {
        strays::follow(ledger, request, &numbers.into_keys().collect());
    }
    let mut patterns = Patterns::new(PatternSyntax::Go);
    for (entry, uses) in images {
        entries::mend(ledger, setters, &mut patterns, &entry, &uses);
    }
}

/// Removes the steps that exist only for the resources that are deleted, and would fail without them.
fn remove_steps(request: &Request<'_>, ledger: &mut Ledger) {
    let (setters, mut deleted) = (&*request.builds.setters, HashMap::default());
    let stages = request.stages.iter().zip(&request.wanted).enumerate();
    for (stage, (it, _)) in stages.filter(|(_, (_, it))| it.root.is_null()) {
        Claims { ledger, setters, stage, is_claiming: true }.remove_resource(&it.built.root);
        deleted.insert(&it.built.origin, stage);
    }
    // With an override, the resource is still there for every step before that.
    let builds = request.builds.all.iter().filter(|_| !deleted.is_empty() && !request.may_override);
    let is_same = |a: &Applied, b: &Applied| a.entry.span() == b.entry.span();
    for patches in builds.flat_map(|it| it.build.patches.chunk_by(is_same)) {
        let entry = &patches[0].entry;
        let stage_of = |it: &Applied| {
            deleted.get(it.origins.first()?).copied().filter(|_| field(entry, "target").is_none())
        };
        for (stage, setter) in
            patches.iter().filter_map(|it| stage_of(it).zip(setters.of(&it.patch)))
        {
            let position = ledger.writable(&setter).filter(|_| setter.place().steps.is_empty());
            position
                .into_iter()
                .for_each(|it| ledger.push(it, stage, Change::new(Place::default(), Op::Remove)));
        }
        if let Some((stages, setter)) =
            patches.iter().map(stage_of).collect::<Option<Vec<_>>>().zip(setters.of(entry))
        {
            Claims { ledger, setters, stage: stages[0], is_claiming: true }
                .remove_entry(&setter, entry);
        }
    }
}

/// Gives the overrides for what no line could take.
fn add_lines<'o>(judge: &'o Judge<'o>, now: &'o Builds<'o>, ledger: &mut Ledger) -> Overrides<'o> {
    let (request, mut overrides) = (judge.request, Overrides::new(judge, now));
    for mut outcome in judge.outcomes(now, ledger) {
        let Some((stage, built)) = outcome.stage.zip(outcome.now) else { continue };
        outcome.deviations.retain(|it| {
            let is_new = it.now.as_ref().is_none_or(Node::is_null) && it.wanted.is_some()
                // A step that has removed an element of this name would remove a second one too.
                && (it.place.last_key().is_some() || remover(&now.setters, built, it).is_none());
            it.is_asked()
                && !(is_new
                    && additions::add(
                        ledger,
                        &now.setters,
                        stage,
                        &built.root,
                        it,
                        !request.may_override,
                    )
                    .is_some())
        });
        if request.may_override {
            overrides.add(outcome);
        }
    }
    // A build outside the inputs may override a field, and so only the stages on its way ask for one.
    let stages = request.stages.iter().zip(&request.wanted).enumerate();
    for (stage, (it, wanted)) in
        stages.filter(|(_, (it, _))| !request.builds.is_inside(&request.builds.all[it.build]))
    {
        let (root, setters) = (&it.built.root, &*request.builds.setters);
        for deviation in deviations::between(setters, [root, &wanted.root, root]) {
            let is_patch = |home: &Setter| Line::of_document(home.document()) != it.built.origin;
            if deviation.now.is_none()
                && home(setters, root, &deviation.place.steps, &|it| ledger.writable(it).is_some())
                    .is_some_and(|it| is_patch(&it.0))
            {
                additions::add(ledger, setters, stage, root, &deviation, true);
            }
        }
    }
    overrides
}
