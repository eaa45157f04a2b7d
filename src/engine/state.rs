//! What a run keeps from one rule to the next.

use std::collections::{BTreeMap, BTreeSet};
use std::convert::identity;

use foldhash::HashMap;

use super::lists::ListIndexes;
use super::report::Report;
use super::strings::{ParsedStrings, repeated_key};
use crate::config::plan::{ALL_PARAMS, Provider};
use crate::config::{Origin, Params, Plan};
use crate::diagnostic::{Diagnostic, Result, nearest, quoted};
use crate::krm::{Resource, Resources, Schema, Schemas, SecretLog};
use crate::path::{Place, Step};
use crate::text::{Budget, PatternSyntax, Patterns};
use crate::tree::Node;

/// Wherever a resource is a number, that is its position among `resources`.
pub struct State<'a> {
    pub(super) plan: &'a Plan,
    pub(super) params: &'a Params,
    pub(super) resources: Resources<'a>,
    pub(super) report: Report,
    pub(super) schemas: Schemas,
    pub(super) strings: ParsedStrings,
    pub(super) lists: ListIndexes,
    pub(super) sops_patterns: Patterns,
    /// The resources whose SOPS checksum has had its warning.
    pub(super) with_stale_checksum: BTreeSet<usize>,
    /// How much larger the edits have made the resources.
    pub(super) growth: isize,
    /// The resources that have open strings, each with the target that edited them if only one did.
    pub(super) with_open_strings: BTreeMap<usize, Option<&'a Origin>>,
    /// The resources whose env variables may have changed, each with the last target that did that.
    pub(super) with_edited_env: BTreeMap<usize, &'a Origin>,
    /// The documents whose anchors were edited without a word about their aliases. Each comes with
    /// the first target that did so, and its root before that.
    pub(super) edited_anchors: BTreeMap<(usize, Vec<Step>), (&'a Origin, Node)>,
    /// The first and the latest text of each field that was edited in part.
    pub(super) part_edits: HashMap<(usize, Vec<Step>), [Node; 2]>,
}

pub struct Outcome {
    /// Those of the resources, in their order.
    pub roots: Vec<Node>,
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
            resources: Resources::new(resources),
            report,
            schemas: Schemas::default(),
            strings: ParsedStrings::new(budget.clone()),
            lists: ListIndexes::default(),
            sops_patterns: Patterns::new(PatternSyntax::Go),
            with_stale_checksum: BTreeSet::new(),
            growth: 0,
            with_open_strings: BTreeMap::new(),
            with_edited_env: BTreeMap::new(),
            edited_anchors: BTreeMap::new(),
            part_edits: HashMap::default(),
        }
    }

    /// What a resource's kind says about its fields.
    pub(super) fn kind_schema(&mut self, position: usize) -> Schema {
        self.schemas.of(&mut self.resources, position)
    }

    /// What a resource is held to, which may be nothing.
    pub(super) fn schema(&mut self, position: usize) -> Schema {
        let is_held = self.resources[position].is_held_to_schema();
        if is_held { self.kind_schema(position) } else { Schema::default() }
    }

    /// Turns the strings that were edited as documents back into text.
    pub(super) fn close_strings(&mut self) -> Result<()> {
        for (position, origin) in std::mem::take(&mut self.with_open_strings) {
            let resource = &mut self.resources[position];
            resource.root.close().map_err(|fault| {
                let fault =
                    resource.blame(fault.context(&*resource), String::new(), &Place::default());
                origin.into_iter().fold(fault, |fault, origin| origin.blame(fault))
            })?;
        }
        Ok(())
    }

    pub fn finish(self, error: Option<Diagnostic>) -> Outcome {
        let (diagnostics, mut secrets) = self.report.finish(error, self.plan.strict);
        self.strings.log_in(&mut secrets);
        self.part_edits.values().for_each(|[first, latest]| secrets.extract(first, latest));
        let roots = self.resources.iter().map(|resource| resource.root.clone()).collect();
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
    let extras = resource.provenance.extras.into_iter();
    let repeated = extras.flat_map(|extras| extras.overridden_within(resource.root.span()));
    let mut noted = BTreeSet::new();
    for entry in repeated.filter(|entry| noted.insert(&entry.key)) {
        report.add(repeated_key(quoted(&entry.key)), |note| {
            let note = resource.mention(note.context(resource), String::new());
            note.at(resource.site(entry.span.start()))
        });
    }
}
