//! Chooses all the ways in which `ReplacementTransformer` and `ApplyReplacements` differ from `Replacements`.
//!
//! These kinds give the result of kustomize's built-in. A rule of theirs is first brought into the
//! form that `Replacements` accepts, and is adapted once it has been checked. `docs/migrating.md`
//! lists the same differences for users.

use super::plan::{
    Coerce, Composition, Edit, Index, Join, Part, PartEdit, Provider, Rule, Source, SourceStep,
    Target, Typing,
};
use super::syntax::RuleSpec;
use crate::krm::Selector;
use crate::path::PathSyntax;
use crate::text::PatternSyntax;
use crate::tree::Node;

pub const COMPATIBLE_KINDS: [&str; 2] = ["ReplacementTransformer", "ApplyReplacements"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ConfigKind {
    Own,
    Compatible,
}

impl ConfigKind {
    pub fn of(kind: &str) -> Self {
        if COMPATIBLE_KINDS.contains(&kind) { Self::Compatible } else { Self::Own }
    }

    pub fn takes_any_api_version(self) -> bool {
        self == Self::Compatible
    }

    pub fn allows_no_targets(self) -> bool {
        self == Self::Compatible
    }

    pub fn is_same_key(self, written: &str, key: &str) -> bool {
        written == key || (self == Self::Compatible && written.eq_ignore_ascii_case(key))
    }

    /// To kustomize, an option that is empty is one that is not set.
    pub fn is_unset(self, key: &str, value: &Node) -> bool {
        self == Self::Compatible
            && matches!(key, "delimiter" | "encoding" | "fieldPath")
            && value.text() == Some("")
    }

    pub fn pattern_syntax(self) -> PatternSyntax {
        if self == Self::Compatible { PatternSyntax::Go } else { PatternSyntax::Rust }
    }

    pub fn source_syntax(self) -> PathSyntax {
        PathSyntax { is_lenient: self == Self::Compatible, has_loose_matchers: false }
    }

    /// A delete keeps our syntax: the built-in cannot delete, and its loose matchers would remove too much.
    pub fn target_syntax(self, deletes: bool) -> PathSyntax {
        let is_lenient = self == Self::Compatible && !deletes;
        PathSyntax { is_lenient, has_loose_matchers: is_lenient }
    }

    /// Drops what the built-in ignores, and fills in what it assumes.
    pub fn normalize(self, rule: &mut RuleSpec) {
        if self == Self::Own {
            return;
        }
        if rule.source.is_some() {
            rule.source_value.take_if(|value| value.is_null());
        }
        let sources =
            rule.source.iter_mut().chain(rule.sources.iter_mut().flat_map(|it| it.values_mut()));
        for options in sources.filter_map(|source| source.options.as_mut()) {
            options.create = None;
            options.index.take_if(|_| options.delimiter.is_none());
        }
        for target in rule.targets.iter_mut().flatten() {
            if let Some(options) = &mut target.options {
                options.index.take_if(|_| options.delimiter.is_none());
            }
            if target.field_paths.as_ref().is_none_or(Vec::is_empty) {
                target.field_paths = Some(vec!["metadata.name".to_owned()]);
            }
        }
    }

    /// Gives a checked rule the behaviour of the built-in.
    pub fn adapt(self, rule: &mut Rule) {
        if self == Self::Own {
            return;
        }
        rule.sources.iter_mut().for_each(adapt_source);
        // The built-in holds on to the source's field, and not to a copy of its value.
        rule.is_live = matches!(rule.composition, Composition::Single)
            && rule.transforms.is_empty()
            && rule.sources.iter().all(|source| source.steps.is_empty());
        // The built-in has no parameters, and its guess would make a number of a commit hash.
        let has_param = rule.sources.iter().any(|it| matches!(it.provider, Provider::Param(_)));
        for target in &mut rule.targets {
            adapt_target(target);
            if !has_param {
                target.typing = Typing::Text;
            }
        }
    }
}

/// A missing `index` is 0 to the built-in.
fn adapt_source(source: &mut Source) {
    let splits = matches!(source.provider, Provider::Itself(_) | Provider::Counterpart(_))
        || source.coerce == Some(Coerce::Keep);
    for step in source.steps.iter_mut().filter(|_| !splits) {
        if let SourceStep::SplitOrJoin(delimiter) = step {
            *step = SourceStep::FirstPiece(std::mem::take(delimiter));
        }
    }
}

fn adapt_target(target: &mut Target) {
    target.is_lenient = true;
    // kustomize expands aliases before its built-in runs.
    target.follows_aliases.get_or_insert(false);
    if let Edit::Join(Join { delimiter, for_scalar }) = &mut target.edit {
        *for_scalar =
            Some(PartEdit { part: Part::Piece(delimiter.clone(), Index::At(0)), delimiter: None });
    }
    // The ids of an entry reject on their own, and so do its selectors. The built-in has no `where`.
    for (position, mut ids) in std::mem::take(&mut target.reject) {
        if ids.tests.is_some() {
            target.reject.push((position, ids));
            continue;
        }
        let (labels, annotations) = (ids.labels.take(), ids.annotations.take());
        let selectors = Selector { labels, annotations, ..Selector::default() };
        let halves = [ids, selectors].into_iter().filter(|half| !half.is_empty());
        target.reject.extend(halves.map(|half| (position, half)));
    }
}
