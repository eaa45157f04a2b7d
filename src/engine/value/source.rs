//! Reads one source.

use super::no_value::{NoValue, Reason};
use super::rule_value::{Progress, RuleValue, check_is_copyable};
use super::steps::run_steps;
use crate::config::plan::{ALL_PARAMS, IfMissing, Provider, Source};
use crate::diagnostic::{Diagnostic, Result, Severity, message};
use crate::embedded::Format;
use crate::engine::locate::{Finder, IfAbsent};
use crate::engine::state::State;
use crate::krm::{FieldType, Resource, Schema, host_annotations};
use crate::path::{self, Misses, Mode, Pairing, Path, Place};
use crate::secrets::{self, Scope};
use crate::tree::{Encoded, Node, Oddity, ScalarType};

pub struct Lookup<'a, 'p> {
    pub source: &'a Source,
    /// The resource that the source names, if there is one.
    pub position: Option<usize>,
    /// For `self`, the target's path and the field that is being written.
    pub beside: Option<(&'p Path, &'p Place)>,
    /// The value is to bring its comments and quotes.
    pub keeps_decor: bool,
    /// The value is on its way to a Secret.
    pub is_secret: bool,
    /// Every match is wanted, as by `get`, and a resource need not have one.
    pub takes_all: bool,
}

impl<'a> Lookup<'a, '_> {
    pub fn new(source: &'a Source, position: Option<usize>) -> Self {
        Self {
            source,
            position,
            beside: None,
            keeps_decor: false,
            is_secret: false,
            takes_all: false,
        }
    }

    pub fn read(&self, state: &mut State<'_>) -> Result<Result<RuleValue, NoValue<'a>>> {
        let source = self.source;
        let found = match &source.provider {
            Provider::Inline(node) => self.given(Some(node.clone()), state)?,
            Provider::Param(name) if name == ALL_PARAMS => {
                self.given(Some(state.params.all()), state)?
            }
            Provider::Param(name) => self.given(state.params.get(name).cloned(), state)?,
            Provider::Resource(..) | Provider::Itself(_) => self.field(state)?,
            Provider::Counterpart(_) => self.counterpart(state)?,
        };
        let (value, is_default) = match (found, &source.if_missing) {
            (Ok(value), _) => (value, false),
            (Err(_), IfMissing::Use(default)) => (self.default(default), true),
            (Err(reason), _) => {
                return Ok(Err(NoValue { source, position: self.position, reason }));
            }
        };
        state.report.secrets.touch(&value.node);
        state.report.explain(&source.origin, || {
            let whence = match (&source.provider, self.path().zip(self.position)) {
                _ if is_default => message!("the source is missing, so the value is its default"),
                (Provider::Counterpart(_), Some((path, _))) => {
                    message!("the value comes from the counterpart of {}", path)
                }
                (_, Some((path, position))) => {
                    message!("the value comes from {} {}", state.store[position], path)
                }
                (Provider::Param(name), _) => message!("the value is the parameter {}", name),
                _ => message!("the value is inline"),
            };
            message!("{}: {}", whence, value.node.show_whole())
        });
        Ok(Ok(value))
    }

    pub(super) fn path(&self) -> Option<&Path> {
        match &self.source.provider {
            Provider::Resource(_, path) | Provider::Itself(path) => Some(path),
            Provider::Counterpart(path) => path.as_ref().or(self.beside.map(|(path, _)| path)),
            Provider::Inline(_) | Provider::Param(_) => None,
        }
    }

    fn marked(&self, mut node: Node) -> Node {
        secrets::mark(&mut node, if self.is_secret { Scope::Value } else { Scope::Outside });
        node
    }

    /// A default is taken as it stands, so a string is not serialised again.
    fn default(&self, node: &Node) -> RuleValue {
        let is_text = node.kind() == Some(ScalarType::String);
        let stage = if is_text { Progress::Text } else { Progress::Read };
        RuleValue::new(self.marked(node.clone()), self.source.coerce, stage)
    }

    pub(super) fn given(
        &self,
        node: Option<Node>,
        state: &mut State<'_>,
    ) -> Result<Result<RuleValue, Reason>> {
        let Some(node) = node else { return Ok(Err(Reason::Provider)) };
        let value = run_steps(self.source, self.marked(node), false, &mut state.report);
        let mut value = value.map_err(|fault| self.source.origin.blame(fault))?;
        if let Ok(value) = &mut value {
            (value.is_inline, value.format) = (true, self.source.strings.format);
        }
        Ok(value.map_err(Reason::Step))
    }

    pub(super) fn field(&self, state: &mut State<'_>) -> Result<Result<RuleValue, Reason>> {
        let Some((path, position)) = self.path().zip(self.position) else {
            return Ok(Err(Reason::Provider));
        };
        let (matches, misses) = self.matches(state)?;
        let (places, mut nodes): (Vec<_>, Vec<_>) = matches.into_iter().unzip();
        let Some(first) = places.first() else { return Ok(Err(Reason::Field(misses))) };
        let is_list = self.gathers(path, first);
        let node = if is_list { Node::list(nodes) } else { nodes.swap_remove(0) };
        let is_decoded = places.iter().any(|place| !place.is_direct());
        let value = run_steps(self.source, node, is_decoded, &mut state.report)
            .map_err(|fault| self.blame(fault, &state.store[position], path, first))?;
        Ok(value.map_err(Reason::Step).map(|mut value| {
            let named = self.source.strings.format.filter(|_| !is_decoded);
            let named = state.store[position].format_for_strings(named);
            value.format = named.or_else(|| Format::of_name(first.last_key()?));
            value.home = (!is_list).then(|| first.clone());
            value
        }))
    }

    fn shared(&self, path: &Path) -> usize {
        self.beside.map_or(0, |(target, _)| path.shared_with(target))
    }

    /// Whether the value is the list of the matches, given one of them.
    fn gathers(&self, path: &Path, place: &Place) -> bool {
        let shared = &path.segments()[..self.shared(path)];
        path.gathers_from(shared.len())
            || place.has_search_after(shared.iter().filter(|it| it.is_search()).count())
    }

    /// The values that the path leads to, ready to be copied, and why it led nowhere else.
    pub fn matches(&self, state: &mut State<'_>) -> Result<(Vec<(Place, Node)>, Misses)> {
        let Some((path, position)) = self.path().zip(self.position) else {
            return Ok(Default::default());
        };
        let Source { origin, strings, .. } = self.source;
        let pairing = self.beside.map(|(_, place)| Pairing { place, shared: self.shared(path) });
        let mode = if self.takes_all { Mode::ReadAll } else { Mode::Read(pairing) };
        let if_absent = if self.takes_all { IfAbsent::Count } else { IfAbsent::Fail };
        let finder = Finder {
            position,
            path,
            mode,
            strings: *strings,
            if_absent,
            origin,
            selector: None,
            task: None,
        };
        let (walk, schema) = (finder.walk(state)?, state.store.kind_schema(position));
        let (resource, report) = (&state.store[position], &mut state.report);

        let misses = if walk.places.is_empty() { walk.misses } else { Misses::default() };
        let mut places = walk.places;
        places.retain(|place| place.get(&resource.root).is_some_and(|node| !node.is_null()));
        path::keep_outermost(&mut places, |place| place);
        if places.first().is_some_and(|first| !self.takes_all && !self.gathers(path, first)) {
            places.truncate(1);
        }
        let mut matches = Vec::new();
        for place in places {
            let blame = |fault| self.blame(fault, resource, path, &place);
            let node =
                place.get(&resource.root).map_or(Ok(Node::null()), Node::closed).map_err(blame)?;
            check_is_copyable(&node).map_err(blame)?;
            if node.holds(&|it| it.meta().oddity == Oddity::Tag) {
                report.add(Diagnostic::warning("the value is copied without its YAML tags"), blame);
            }
            if let Some((document, keys)) = resource.document_at(&place) {
                let counts = |it: &Diagnostic| {
                    self.source.coerce.is_none() || it.severity() == Severity::Error
                };
                let caution = document.caution(&keys, None).filter(counts);
                report.add_all(caution, blame);
            }
            let copy = if self.keeps_decor {
                resource.copy_with_decor(&place, &node, &state.store)
            } else {
                node.detached()
            };
            let Some(mut node) = host_annotations::strip(&place.steps, copy) else {
                continue;
            };
            mark_base64(&mut node, &schema.at(&resource.root, &place.steps));
            matches.push((place, node.secret_if(self.is_secret)));
        }
        Ok((matches, misses))
    }

    fn blame(
        &self,
        fault: Diagnostic,
        resource: &Resource<'_>,
        path: &Path,
        place: &Place,
    ) -> Diagnostic {
        let (fault, field) =
            (fault.context(message!("{} {}", resource, path)), place.spell(&resource.root));
        // The line of a value that is on its way to a Secret is not quoted.
        let fault = if self.is_secret {
            resource.mention(fault, field)
        } else {
            resource.blame(fault, field, place)
        };
        self.source.origin.blame(fault)
    }
}

fn mark_base64(node: &mut Node, schema: &Schema) {
    match (schema.field(), node.map_mut()) {
        (FieldType::Map, Some(map)) => {
            map.iter_mut().for_each(|(key, value)| mark_base64(value, &schema.key(key)));
        }
        (FieldType::List, _) => {
            node.children_mut().for_each(|it| mark_base64(it, &schema.element()))
        }
        (FieldType::Base64, _) => node.meta_mut().encoded = Encoded::Copied,
        _ => {}
    }
}
