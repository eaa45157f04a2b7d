//! One run, from parsed texts to edited ones. Every way in goes through here.

use std::sync::Arc;

use crate::config::{Compiler, Include, Plan};
use crate::diagnostic::{Diagnostic, Source};
use crate::engine;
use crate::krm::{Manifest, Resource, ResourceList, Secrets, parse_stream};
use crate::limits::{Budget, Limit};
use crate::yaml::{Node, Rope};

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

/// The texts of one run.
#[derive(Default)]
pub struct Inputs {
    pub manifests: Vec<Manifest>,
    /// Rules may read these, and nothing else happens to them.
    pub sources: Vec<Manifest>,
    budget: Budget,
}

/// A manifest as the rules left it.
pub struct Edited<'a> {
    pub manifest: &'a Manifest,
    pub documents: Vec<Node>,
    pub text: Rope<'a>,
}

impl Edited<'_> {
    pub fn is_changed(&self) -> bool {
        self.text != *self.manifest.0.source().text
    }
}

pub struct Success<'a> {
    pub edited: Vec<Edited<'a>>,
    pub diagnostics: Vec<Diagnostic>,
    pub secrets: Secrets,
}

impl Inputs {
    /// `name` is what errors call a text that is not a file.
    pub fn parse(&self, source: Arc<Source>, name: &str) -> Result<Manifest, Diagnostic> {
        Limit::InputSize.check(source.text.len())?;
        parse_stream(source, name, &self.budget).map(Manifest)
    }

    /// The ResourceList, if that is the only manifest. It gets the diagnostics as its results.
    fn envelope(&self) -> Result<Option<ResourceList<'_>>, Diagnostic> {
        if let [only] = self.manifests.as_slice() { ResourceList::find(only) } else { Ok(None) }
    }

    /// Compiles the functionConfig of the ResourceList.
    pub fn function_config(&self, include: Include<'_>) -> Result<Plan, Failure> {
        let Some(envelope) = self.envelope()? else {
            let help =
                "kustomize and kpt send one; to edit plain manifests, give the rules with -c FILE";
            return Err(Diagnostic::error("the input is not a ResourceList").help(help).into());
        };
        let Some(config) = envelope.function_config() else {
            let help = "give the function a config of kind Replacements: \
                        `configPath` in a Kptfile, or --fn-config";
            return Err(self.refuse(vec![
                Diagnostic::error("the ResourceList has no functionConfig").help(help),
            ]));
        };
        let mut compiler = Compiler::new(include);
        compiler.add_function_config(config);
        compiler.finish().map_err(|faults| self.refuse(faults))
    }

    pub fn refuse(&self, diagnostics: Vec<Diagnostic>) -> Failure {
        let reply =
            self.envelope().ok().flatten().and_then(|envelope| envelope.refusal(&diagnostics).ok());
        Failure { diagnostics, reply }
    }

    /// If `reports`, a ResourceList gets results.
    pub fn apply<'a>(&'a self, plan: &Plan, reports: bool) -> Result<Success<'a>, Failure> {
        let envelope = self.envelope()?.filter(|_| reports);
        let read_only =
            self.sources.iter().flat_map(Manifest::resources).map(Resource::into_read_only);
        let mut resources: Vec<_> =
            self.manifests.iter().flat_map(Manifest::resources).chain(read_only).collect();
        let outcome = engine::apply(plan, &mut resources, &self.budget);
        if outcome.is_failure() {
            return Err(self.refuse(outcome.diagnostics));
        }
        let (mut roots, mut size) = (resources.into_iter().map(|resource| resource.root), 0);
        let write = |manifest: &'a Manifest| {
            let documents = manifest.documents_with(&mut roots);
            let text = match &envelope {
                Some(envelope) => envelope.reply(documents.clone(), &outcome.diagnostics),
                None => manifest.0.write(&documents),
            };
            let text = text.map_err(|fault| {
                manifest.0.source().path.iter().fold(fault, Diagnostic::context)
            })?;
            size += text.len();
            Limit::OutputSize.check(size)?;
            Ok(Edited { manifest, documents, text })
        };
        let edited = self
            .manifests
            .iter()
            .map(write)
            .collect::<Result<_, Diagnostic>>()
            .map_err(|fault| self.refuse(vec![fault]))?;
        Ok(Success { edited, diagnostics: outcome.diagnostics, secrets: outcome.secrets })
    }
}
