//! What a run keeps from one rule to the next.

use std::collections::BTreeSet;
use std::convert::identity;

use super::report::Report;
use super::store::{Store, repeated_key};
use crate::build::Model;
use crate::config::plan::{ALL_PARAMS, Provider};
use crate::config::{Params, Plan};
use crate::diagnostic::{Diagnostic, nearest, quoted};
use crate::images::Promotions;
use crate::krm::Selectable;
use crate::krm::{Counterparts, Resource};
use crate::secrets::SecretLog;
use crate::text::Budget;
use crate::tree::Node;

pub struct State<'a> {
    pub(super) plan: &'a Plan,
    pub(super) params: &'a Params,
    pub(super) store: Store<'a>,
    pub(super) report: Report,
    /// It is built when a rule first asks for a counterpart.
    pub(super) counterparts: Option<(Counterparts, Promotions)>,
    pub(super) model: Option<&'a Model<'a>>,
}

pub struct Outcome {
    /// Those of the resources, in their order. A deleted one has none.
    pub roots: Vec<Option<Node>>,
    /// Errors come first, because kpt shows only four lines of stderr.
    pub diagnostics: Vec<Diagnostic>,
    pub secrets: SecretLog,
}

impl<'a> State<'a> {
    pub fn new(
        plan: &'a Plan,
        params: &'a Params,
        resources: Vec<Resource<'a>>,
        budget: &Budget,
    ) -> Self {
        let mut report = Report::new(plan.explain);
        report.secrets.touch(&params.all());
        plan.notes.iter().for_each(|note| report.add(note.clone(), identity));
        warn_of_unused(params, plan, &mut report);
        resources.iter().for_each(|resource| note_repeated_keys(resource, &mut report));
        Self {
            plan,
            params,
            store: Store::new(resources, budget),
            report,
            counterparts: None,
            model: None,
        }
    }

    /// Has the rules go through the builds, whose stages are among the resources.
    pub fn use_model(&mut self, model: &'a Model<'a>, is_edit: bool) {
        self.report.add_all(model.unseen(is_edit, self.plan.explain), identity);
        (self.model, self.store.edits) = (Some(model), Some(Default::default()));
        self.store.has_named_builds = model.is_named();
    }

    pub fn finish(mut self, error: Option<Diagnostic>) -> Outcome {
        // A patch that is named was edited itself, although its stages were passed over.
        for named in self.store.iter().filter(|it| it.input.argument.is_some_and(|it| it.is_named))
        {
            self.report.spared_patches.remove(named.file());
        }
        let (diagnostics, mut secrets) = self.report.finish(error, self.plan.strict);
        self.store.log_in(&mut secrets);
        let roots = self.store.iter().map(|it| (!it.is_deleted).then(|| it.root.clone())).collect();
        Outcome { roots, diagnostics, secrets }
    }
}

fn warn_of_unused(params: &Params, plan: &Plan, report: &mut Report) {
    let sources = plan.rules.iter().flat_map(|rule| &rule.sources);
    let used: BTreeSet<_> = sources
        .filter_map(
            |it| if let Provider::Param(name) = &it.provider { Some(&**name) } else { None },
        )
        .collect();
    for name in params.names().filter(|name| !used.contains(name) && !used.contains(ALL_PARAMS)) {
        let warning = Diagnostic::warning(format!("no rule reads the parameter {}", quoted(name)))
            .help(format!("read it with `source: {{param: {name}}}`, or leave it out"));
        report.add(warning, |it| it.suggest(nearest(name, used.iter().copied())));
    }
}

fn note_repeated_keys(resource: &Resource<'_>, report: &mut Report) {
    let extras = resource.input.extras.into_iter();
    let repeated = extras.flat_map(|extras| extras.overridden_within(resource.root.span()));
    let mut noted = BTreeSet::new();
    for entry in repeated.filter(|entry| noted.insert(&entry.key)) {
        report.add(repeated_key(quoted(&entry.key)), |note| {
            let note = resource.mention(note.context(resource), String::new());
            note.at(resource.site(entry.span.start()))
        });
    }
}
