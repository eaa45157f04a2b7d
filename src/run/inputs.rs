//! What a run is given, and the calls that do a job with it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::replacements::replace;
use crate::build::{Disk, Model, Wishes};
use crate::config::{Compiler, Include, Params, Plan};
use crate::diagnostic::{Diagnostic, Redactor, Result, Severity};
use crate::embedded::Format;
use crate::engine::{self, Drift, Match, State};
use crate::images;
use crate::krm::{Manifest, Resource, ResourceList};
use crate::text::{Budget, Limit, Rope, Text};
use crate::tree::Node;

type EngineCall<T> = fn(&mut State<'_>) -> Result<T>;
/// Those of the resources after a job. A deleted one has none.
type Roots = Vec<Option<Node>>;

/// Why a run failed.
pub struct Failure {
    pub diagnostics: Vec<Diagnostic>,
    /// What a function still has to print: its items as they came, and the results.
    pub reply: Option<String>,
}

impl From<Vec<Diagnostic>> for Failure {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics, reply: None }
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        vec![diagnostic].into()
    }
}

/// What one run is given, besides its rules.
#[derive(Default)]
pub struct Inputs {
    pub manifests: Vec<Manifest>,
    /// Rules may read these, and nothing else happens to them.
    pub sources: Vec<Manifest>,
    /// Stand-ins for the images that the templates of charts spell out.
    templates: Vec<Manifest>,
    pub params: Params,
    /// What lies around the files that we opened.
    pub disk: Option<Box<dyn Disk>>,
    /// With `--built`, the paths that stand for their builds.
    pub built: Option<Vec<PathBuf>>,
    /// The paths that the sources were found by.
    pub source_paths: Vec<PathBuf>,
    budget: Budget,
}

/// A manifest as the rules left it.
pub struct Edited<'a> {
    pub manifest: &'a Manifest,
    /// There is nothing in the place of one that was deleted.
    pub documents: Vec<Option<Node>>,
    pub text: Rope<'a>,
    /// A line for each field that changed, if the run was for a check.
    pub changes: Vec<Diagnostic>,
}

/// What the edited manifests are for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// A ResourceList gets results.
    Print,
    Rewrite,
    Check,
}

impl Edited<'_> {
    pub fn is_changed(&self) -> bool {
        self.text != *self.manifest.text().content
    }
}

pub struct Success<T> {
    pub result: T,
    pub diagnostics: Vec<Diagnostic>,
    pub redactor: Arc<Redactor>,
}

impl Inputs {
    pub fn new(params: Params) -> Self {
        Self { params, ..Self::default() }
    }

    /// Sets the limits for texts of `size` bytes together, before the first is parsed.
    pub fn allow_for(&mut self, size: usize) -> Result<()> {
        self.budget = Budget::for_input(size);
        Ok(Limit::InputSize.check(size)?)
    }

    /// `file` is the path by which selectors know a file, and `name` what errors call any other text.
    pub fn parse(
        &self,
        text: Arc<Text>,
        file: Option<String>,
        format: Option<Format>,
        name: &str,
    ) -> Result<Manifest> {
        Manifest::parse(text, file, format, name, &self.budget)
    }

    /// Has the rules warn of the images in a chart's `template` that they would have changed.
    pub fn add_template(&mut self, template: &Text, file: String) -> Result<()> {
        if let Some(content) = images::spelled_in(&template.content) {
            let text = Text::new(template.path.clone(), content);
            self.templates.push(self.parse(text, Some(file), None, "the template")?);
        }
        Ok(())
    }

    /// The ResourceList, if that is the only manifest. It gets the diagnostics as its results.
    fn envelope(&self) -> Result<Option<ResourceList<'_>>> {
        if let [only] = self.manifests.as_slice() { ResourceList::find(only) } else { Ok(None) }
    }

    /// Whether kpt runs us as a function, and so prints the results.
    pub fn are_from_kpt(&self) -> bool {
        self.envelope().ok().flatten().is_some_and(|it| it.is_from_kpt())
    }

    /// Compiles the functionConfig of the ResourceList.
    pub fn function_config(&self, include: Include<'_>) -> Result<Plan, Failure> {
        let Some(envelope) = self.envelope()? else {
            let help = "kustomize and kpt send one; to edit plain manifests, give the rules with \
                        -c FILE, or use `set`";
            return Err(Diagnostic::error("the input is not a ResourceList").help(help).into());
        };
        let Some(config) = envelope.function_config() else {
            let help = "give the function a config of kind Replacements: \
                        `configPath` in a Kptfile, or --fn-config";
            let fault = Diagnostic::error("the ResourceList has no functionConfig").help(help);
            return Err(self.refuse(vec![fault]));
        };
        let compiler = Compiler::new(include);
        compiler.add_function_config(&config);
        compiler.finish().map_err(|faults| self.refuse(faults))
    }

    pub fn refuse(&self, diagnostics: Vec<Diagnostic>) -> Failure {
        let diagnostics = redacted(diagnostics, &Arc::new(self.params.redactor()));
        let reply = self.envelope().ok().flatten().and_then(|it| it.refusal(&diagnostics).ok());
        Failure { diagnostics, reply }
    }

    /// Edits the manifests.
    pub fn apply<'a>(
        &'a self,
        plan: &Plan,
        purpose: Purpose,
    ) -> Result<Success<Vec<Edited<'a>>>, Failure> {
        let envelope = self.envelope()?.filter(|_| purpose == Purpose::Print);
        let job = match purpose {
            Purpose::Check => engine::check,
            _ => |state: &mut State<'_>| engine::apply(state).map(|()| Vec::new()),
        };
        let Success { result: (drift, roots), mut diagnostics, redactor } =
            self.run(plan, job, true)?;
        diagnostics.extend(envelope.as_ref().and_then(ResourceList::missing_items));
        let (mut roots, size) = (roots.into_iter(), AtomicUsize::new(0));
        let documents: Vec<_> =
            self.manifests.iter().map(|it| it.documents_with(&mut roots)).collect();
        let add = |len| {
            self.budget.check(Limit::OutputSize, size.fetch_add(len, Ordering::Relaxed) + len)
        };
        let write = |(manifest, documents): (&'a Manifest, Vec<Option<Node>>)| {
            // Past the limit, no more is written.
            add(0)?;
            let text = manifest.check_has_items(&documents).and_then(|()| match &envelope {
                Some(envelope) => envelope.reply(documents.clone(), &diagnostics),
                None => manifest.write(&documents),
            });
            let text =
                text.map_err(|fault| manifest.text().path.iter().fold(fault, Diagnostic::context))?;
            add(text.len())?;
            // Every text is kept until all are written, so copies would double the input.
            let originals = manifest.stream().into_iter().flat_map(|it| it.documents());
            let text = text.sharing(originals.map(|it| it.content));
            Ok(Edited { manifest, documents, text, changes: Vec::new() })
        };
        // Gathering every result first makes the error that of the earliest manifest.
        let edited: Vec<_> = self.manifests.par_iter().zip(documents).map(write).collect();
        let edited = edited.into_iter().collect::<Result<_>>();
        let mut result: Vec<_> =
            edited.map_err(|fault| self.refuse(vec![fault.redacted_by(&redactor)]))?;
        let mut changes: HashMap<_, _> = result
            .iter_mut()
            .map(|it| (Arc::as_ptr(it.manifest.text()), &mut it.changes))
            .collect();
        for Drift { text, message } in drift {
            if let Some(changes) = changes.get_mut(&Arc::as_ptr(&text)) {
                changes.push(message.redacted_by(&redactor));
            }
        }
        Ok(Success { result, diagnostics, redactor })
    }

    /// Reads what the sources of `plan` lead to, and edits nothing.
    pub fn query(&self, plan: &Plan) -> Result<Success<Vec<Match>>, Failure> {
        self.read(plan, engine::query)
    }

    /// The same, as an error for each match.
    pub fn forbid(&self, plan: &Plan) -> Result<Success<Vec<Diagnostic>>, Failure> {
        let success = self.read(plan, engine::forbid)?;
        Ok(Success { result: redacted(success.result, &success.redactor), ..success })
    }

    fn read<T: Default>(&self, plan: &Plan, job: EngineCall<T>) -> Result<Success<T>, Failure> {
        let Success { result: (result, _), diagnostics, redactor } =
            self.run(plan, job, false).map_err(|failure| Failure::from(failure.diagnostics))?;
        Ok(Success { result, diagnostics, redactor })
    }

    /// What `job` gives, and the roots of the resources after it.
    fn run<T: Default>(
        &self,
        plan: &Plan,
        job: EngineCall<T>,
        is_edit: bool,
    ) -> Result<Success<(T, Roots)>, Failure> {
        let manifests = || self.manifests.iter().chain(&self.sources);
        let read_only =
            self.sources.iter().flat_map(Manifest::resources).map(Resource::into_read_only);
        let resources = self.manifests.iter().flat_map(Manifest::resources).chain(read_only);
        let templates =
            self.templates.iter().flat_map(Manifest::resources).map(Resource::into_template);
        // Growing by steps would leave the list in memory twice.
        let mut all = Vec::with_capacity(manifests().map(|it| it.roots().len()).sum());
        all.extend(resources.chain(templates));
        let wishes = Wishes {
            disk: self.disk.as_deref(),
            named: self.built.as_deref(),
            counterparts: plan.has_counterparts().then_some(&self.source_paths),
            is_edit,
            replace,
        };
        let model = plan.goes_through_builds().then(|| Model::new(&all, &wishes)).transpose();
        let model = model.map_err(|fault| self.refuse(vec![fault]))?.flatten();
        model.iter().for_each(|it| it.add_to(&mut all));
        let mut state = State::new(plan, &self.params, all, &self.budget);
        model.iter().for_each(|it| state.use_model(it, is_edit));
        let (result, error) =
            job(&mut state).map_or_else(|it| (T::default(), Some(it)), |it| (it, None));
        let outcome = state.finish(error);

        let built = model.iter().flat_map(Model::secrets);
        let with_secrets = manifests().flat_map(Manifest::roots_with_secrets).chain(built);
        let redactor = Arc::new(outcome.secrets.into_redactor(with_secrets));
        let diagnostics = redacted(outcome.diagnostics, &redactor);
        if diagnostics.iter().any(|it| it.severity() == Severity::Error) {
            return Err(self.refuse(diagnostics));
        }
        Ok(Success { result: (result, outcome.roots), diagnostics, redactor })
    }
}

fn redacted(diagnostics: Vec<Diagnostic>, redactor: &Arc<Redactor>) -> Vec<Diagnostic> {
    diagnostics.into_iter().map(|diagnostic| diagnostic.redacted_by(redactor)).collect()
}
