//! Lends the engine to the builds, for the `replacements` of kustomizations.

use std::sync::Arc;

use crate::build::{Built, Replaced, Write};
use crate::config::{Compiler, Params, Plan};
use crate::diagnostic::Diagnostic;
use crate::engine::{self, State};
use crate::krm::{Input, Resource};
use crate::text::{Budget, Text};
use crate::tree::Node;

pub fn replace(rules: &[Node], resources: &[Built]) -> Replaced {
    let no_files = |_: &Text, _: &str| -> Result<Arc<Text>, _> {
        Err(Diagnostic::error("a replacement cannot include another"))
    };
    let compile = |rule: &Node| {
        let compiler = Compiler::new(&no_files);
        compiler.add_built_in(rule.detached());
        compiler.finish().ok()
    };
    let plans = Vec::from_iter(rules.iter().map(compile));
    let (text, params, no_plan) = (Text::unnamed(""), Params::new(), Plan::default());
    let resources =
        resources.iter().map(|it| Resource::new(&it.root, Input::of(&text)).once_named(&it.names));
    let mut state = State::new(&no_plan, &params, resources.collect(), &Budget::default());
    let mut replaced = Replaced::default();
    for (rule, plan) in plans.iter().enumerate() {
        match plan.as_ref().and_then(|it| engine::copy(&mut state, it.rules.first()?).ok()) {
            Some(copies) => replaced.writes.extend(copies.into_iter().map(|it| Write {
                rule,
                target: it.target,
                field: it.field,
                source: it.source,
            })),
            None => replaced.failed.push(rule),
        }
    }
    let closed = |root: Option<Node>| root.and_then(|it| it.closed().ok()).unwrap_or_default();
    Replaced { roots: state.finish(None).roots.into_iter().map(closed).collect(), ..replaced }
}
