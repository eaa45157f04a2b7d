//! Makes a rule's value of those of its sources.

use std::rc::Rc;

use super::no_value::NoValue;
use super::rule_value::{Progress, RuleValue};
use super::source::Lookup;
use super::transform;
use crate::config::plan::{
    Composition, FormatString, Provider, Rule, Source, Target, Transform, Written,
};
use crate::diagnostic::{Diagnostic, Result, message};
use crate::engine::locate;
use crate::engine::report::Report;
use crate::engine::state::State;
use crate::engine::task::Task;
use crate::engine::typing::coerce;
use crate::path::{Change, Place};
use crate::text::Limit;
use crate::tree::{Encoded, Node};

/// Gives each field of a rule its value.
pub struct ValueProvider<'a> {
    rule: &'a Rule,
    is_secret: bool,
    /// Each source with its value, which `self` lacks until a field is chosen. Missing optional ones are left out.
    sources: Vec<(&'a Source, Option<RuleValue>)>,
    /// The rule's value, if it is the same for every field.
    fixed: Option<Rc<RuleValue>>,
    /// The resource that the last source has read.
    home: Option<usize>,
}

impl<'a> ValueProvider<'a> {
    /// Reads every source but `self`. It gives nothing if the rule is to be skipped.
    pub fn read(
        state: &mut State<'_>,
        rule: &'a Rule,
        build: Option<usize>,
    ) -> Result<Option<Self>> {
        let is_secret = rule.targets.iter().any(|target| locate::writes_secret(state, target));
        let (mut sources, mut home, mut is_skipped) = (Vec::new(), None, false);
        for source in &rule.sources {
            let position = match &source.provider {
                Provider::Itself(_) | Provider::Counterpart(_) => {
                    sources.push((source, None));
                    continue;
                }
                Provider::Resource(selector, _) => {
                    locate::source(state, selector, &source.origin, build)
                        .map_err(|fault| source.origin.blame(fault))?
                }
                Provider::Inline(_) | Provider::Param(_) => None,
            };
            home = position;
            let keeps_decor = rule.targets.iter().any(|target| target.keeps_decor);
            match (Lookup { keeps_decor, is_secret, ..Lookup::new(source, position) })
                .read(state)?
            {
                Ok(value) => sources.push((source, Some(value))),
                Err(missing) => {
                    missing.report(state)?;
                    is_skipped |= !matches!(rule.composition, Composition::Map);
                }
            }
        }
        if is_skipped {
            return Ok(None);
        }
        let known = sources.iter().map(|(source, value)| Some((*source, value.clone()?)));
        let known: Option<Vec<_>> = known.collect();
        let fixed = known.map(|it| compose(rule, it, is_secret, &mut state.report)).transpose()?;
        Ok(Some(Self { rule, is_secret, sources, fixed: fixed.map(Rc::new), home }))
    }

    /// The value, if it is the same for every field.
    pub fn fixed(&self) -> Option<&Node> {
        self.fixed.as_ref().map(|value| &value.node)
    }

    /// The one field that the value was read from, if it was.
    pub fn source(&self) -> Option<(usize, Place)> {
        self.home.zip(self.fixed.as_ref()?.home.clone())
    }

    /// Whether every field of `target` is to be removed.
    pub fn deletes(&self, target: &Target) -> bool {
        self.fixed().is_some_and(Node::is_null)
            && !target.keeps_null
            && target.written != Written::Keys
    }

    /// The value for the field that `place` leads to, or towards.
    pub fn at(
        &self,
        state: &mut State<'_>,
        task: &Task<'_>,
        place: &Place,
    ) -> Result<Result<Rc<RuleValue>, NoValue<'a>>> {
        if let Some(value) = &self.fixed {
            return Ok(Ok(Rc::clone(value)));
        }
        let (mut values, mut missing) = (Vec::new(), Vec::new());
        for (source, known) in &self.sources {
            let (beside, is_secret) = (Some((task.path, place)), self.is_secret);
            let keeps_decor = task.target.keeps_decor;
            let lookup = Lookup {
                beside,
                keeps_decor,
                is_secret,
                ..Lookup::new(source, Some(task.position))
            };
            match known.clone().map_or_else(|| lookup.read(state), |value| Ok(Ok(value)))? {
                Ok(value) => values.push((*source, value)),
                Err(it)
                    if it.is_optional() && matches!(self.rule.composition, Composition::Map) => {}
                Err(it) => missing.push(it),
            }
        }
        match missing.into_iter().min_by_key(NoValue::is_optional) {
            Some(missing) => Ok(Err(missing)),
            None => Ok(Ok(Rc::new(compose(self.rule, values, self.is_secret, &mut state.report)?))),
        }
    }

    /// Whether this is a live rule, and `changes` write to the field that its value came from.
    pub fn is_changed_by(&self, position: usize, changes: &[Change]) -> bool {
        let home = self
            .fixed
            .as_ref()
            .filter(|_| self.rule.is_live && self.home == Some(position))
            .and_then(|it| it.home.as_ref());
        home.is_some_and(|home| changes.iter().any(|it| it.place.steps == home.steps))
    }

    pub fn read_again(&mut self, state: &State<'_>) -> Result<()> {
        if let (Some(position), Some(value)) = (self.home, &mut self.fixed)
            && let Some(home) = &value.home
            && let Some(now) = state.store.field(position, home)?
        {
            *value = Rc::new(value.rewritten(now.detached()));
        }
        Ok(())
    }
}

fn compose(
    rule: &Rule,
    mut values: Vec<(&Source, RuleValue)>,
    is_secret: bool,
    report: &mut Report,
) -> Result<RuleValue> {
    let is_map = matches!(rule.composition, Composition::Map);
    if !is_map && values.iter().any(|(_, value)| value.node.is_null()) {
        return Ok(RuleValue::default());
    } else if matches!(rule.composition, Composition::Single) && rule.transforms.is_empty() {
        return Ok(values.pop().map(|(_, value)| value).unwrap_or_default());
    }
    let mut nodes = Vec::new();
    for (source, value) in &values {
        report.add_all(value.dropped_pieces(), |it| rule.origin.blame(it));
        let coerced = value
            .coerce(None)
            .filter(|_| !value.node.is_null())
            .map(|to| coerce::apply(to, &value.node));
        let coerced = coerced.transpose().map_err(|fault| source.origin.blame(fault))?;
        nodes.push((*source, coerced.unwrap_or_else(|| value.node.clone())));
    }
    let (mut node, has_one_source) = match &rule.composition {
        Composition::Single => {
            (nodes.first().map(|(_, node)| node.clone()).unwrap_or_default(), true)
        }
        Composition::Map => {
            (Node::map(nodes.iter().map(|(it, node)| (&*it.name, node.clone())).collect()), false)
        }
        Composition::Format(format) => (formatted(rule, format, &nodes)?, format.maps_lists),
    };
    node = node.secret_if(is_secret);
    report.secrets.touch(&node);
    if let Composition::Format(_) = rule.composition {
        report.explain(&rule.origin, || message!("the format gives: {}", node.show_whole()));
    }
    for step in &rule.transforms {
        node = transformed(step, &node, report).map_err(|fault| rule.origin.blame(fault))?;
    }
    if !rule.transforms.is_empty() {
        report.explain(&rule.origin, || message!("the transforms give: {}", node.show_whole()));
    }
    let has_lookup = rule.transforms.iter().any(|step| matches!(step, Transform::Map(_)));
    let coerce = values.pop().filter(|_| has_one_source).and_then(|(_, value)| value.coerce(None));
    Ok(RuleValue::new(node, coerce, Progress::Composed { has_lookup }))
}

fn transformed(step: &Transform, node: &Node, report: &mut Report) -> Result<Node> {
    let output = transform::apply(step, node)?.map_err(|reason| {
        Diagnostic::error(reason)
            .help("add the entry; in a source's `transforms`, a `default` can stand in")
    })?;
    Limit::ValueSize.check(output.size())?;
    report.secrets.derive(node, &output);
    Ok(output)
}

fn formatted(rule: &Rule, format: &FormatString, nodes: &[(&Source, Node)]) -> Result<Node> {
    let [(source, list)] = nodes else { return render(rule, format, nodes) };
    let Some(items) = list.as_list().filter(|_| format.maps_lists) else {
        return render(rule, format, nodes);
    };
    let mut size = 0;
    let formatted = items.iter().map(|item| {
        let text = render(rule, format, &[(*source, item.clone())])?;
        size += text.size();
        Limit::ValueSize.check(size).map_err(|limit| rule.origin.blame(limit.into()))?;
        Ok(text)
    });
    formatted.collect::<Result<Vec<_>>>().map(Node::list)
}

fn render(rule: &Rule, format: &FormatString, nodes: &[(&Source, Node)]) -> Result<Node> {
    let texts = nodes.iter().map(|(source, node)| {
        node.text().ok_or_else(|| {
            let fault = Diagnostic::error(message!(
                "`format` needs text, but the value is {}",
                node.shape()
            ));
            let help = "join a list with `delimiter`, or serialise it with `coerce: json`";
            source.origin.blame(fault.help(help))
        })
    });
    let texts = texts.collect::<Result<Vec<_>>>()?;
    let text = format.render(&texts).map_err(|fault| rule.origin.blame(fault))?;
    let has_base64 = nodes.iter().any(|(_, node)| node.encoded() == Encoded::Copied);
    Ok(Node::string(text)
        .secret_if(nodes.iter().any(|(_, node)| node.is_secret()))
        .with_encoded(if has_base64 { Encoded::InPart } else { Encoded::No }))
}
