//! Checks a `source`.

use super::location::At;
use super::plan::{Coerce, Cut, From, IfMissing, Index, Source};
use super::{Compiler, syntax};
use crate::krm::{Id, Requirements, Selector, Vocabulary};
use crate::path::{Matching, Path};
use crate::pattern::Pattern;
use crate::yaml::{Node, scalar};

impl Compiler<'_> {
    pub(super) fn source(&mut self, mut source: syntax::Source, at: &At<'_>) -> Option<Source> {
        let (options, options_at) = (source.options.take().unwrap_or_default(), at.key("options"));
        let is_compatible = at.document.is_compatible;
        if options.create.is_some() && !is_compatible {
            options_at
                .key("create")
                .fail("`create` is not an option of a source", "move it to the target");
        }
        let if_missing = match (options.default, options.optional) {
            (Some(_), true) => {
                options_at.fail(
                    "`default` and `optional` exclude each other",
                    "keep `default` to write it, or `optional` to skip the rule",
                );
                IfMissing::Skip
            }
            (Some(default), false) => IfMissing::Use(default),
            (None, true) => IfMissing::Skip,
            (None, false) => IfMissing::Fail,
        };
        let pattern = self.pattern(options.pattern, &options_at);
        let always_splits = !is_compatible || source.itself || options.coerce == Some(Coerce::Keep);
        let cut = match delimiter_and_index(options.delimiter, options.index, &options_at) {
            (None, _) => None,
            (Some(_), Some(Index::BeforeFirst)) => {
                options_at
                    .key("index")
                    .fail("a source's index cannot be negative", "count from 0, or write `last`");
                None
            }
            (Some(delimiter), Some(index)) => Some(Cut::Piece(delimiter, index)),
            (Some(delimiter), None) if always_splits => Some(Cut::SplitOrJoin(delimiter)),
            (Some(delimiter), None) => Some(Cut::FirstPiece(delimiter)),
        };
        let (from, is_base64) = (self.from(source, at)?, options.encoding.is_some());
        Some(Source {
            origin: at.origin(),
            from,
            if_missing,
            is_base64,
            may_be_binary: false,
            pattern,
            cut,
            coerce: options.coerce,
        })
    }

    fn from(&mut self, source: syntax::Source, at: &At<'_>) -> Option<From> {
        let exact = |text: Option<String>| text.filter(|text| !text.is_empty()).map(Id::Exact);
        let selector = Selector {
            group: exact(source.group),
            version: exact(source.version),
            kind: exact(source.kind),
            name: exact(source.name),
            namespace: if source.namespace.as_deref() == Some("default") {
                Some(Id::DefaultNamespace)
            } else {
                exact(source.namespace)
            },
            labels: requirements(source.label_selector, Vocabulary::Labels, at),
            annotations: requirements(source.annotation_selector, Vocabulary::Annotations, at),
        };
        if let Some(value) = source.value {
            if !selector.is_empty() || source.itself || source.field_path.is_some() {
                at.fail(
                    "`value` cannot be combined with a resource or a `fieldPath`",
                    "for a fallback, use `options.default`",
                );
            }
            return Some(From::Inline(value));
        }
        if source.itself && !selector.is_empty() {
            at.fail(
                "`self` cannot be combined with a resource",
                "the target's `select` chooses the resources",
            );
        }
        let text = source.field_path.filter(|text| !text.is_empty() || !at.document.is_compatible);
        let path = Path::parse(
            text.as_deref().unwrap_or("metadata.name"),
            Matching::Exact,
            &mut self.patterns,
        );
        let path = at.key("fieldPath").check(path)?;
        Some(if source.itself {
            From::Itself(path)
        } else {
            From::Resource(Box::new(selector), path)
        })
    }

    pub(super) fn pattern(&mut self, pattern: Option<String>, options: &At<'_>) -> Option<Pattern> {
        let source = not_empty(pattern, "pattern", options)?;
        options.key("pattern").check(self.patterns.unanchored(&source))
    }
}

pub(super) fn requirements(
    text: Option<String>,
    vocabulary: Vocabulary,
    selector: &At<'_>,
) -> Option<Requirements> {
    let text = text.filter(|text| !text.trim().is_empty())?;
    let key = if vocabulary == Vocabulary::Labels { "labelSelector" } else { "annotationSelector" };
    selector.key(key).check(Requirements::parse(&text, vocabulary))
}

/// To kustomize an empty option is one that is not set.
pub(super) fn not_empty(text: Option<String>, key: &str, options: &At<'_>) -> Option<String> {
    if text.as_deref() == Some("") && !(options.document.is_compatible && key == "delimiter") {
        options
            .key(key)
            .fail(format!("`{key}` is empty"), "give some text, in quotes, or remove the option");
    }
    text.filter(|text| !text.is_empty())
}

pub(super) fn delimiter_and_index(
    delimiter: Option<String>,
    index: Option<Node>,
    options: &At<'_>,
) -> (Option<String>, Option<Index>) {
    if delimiter.is_none() && index.is_some() && !options.document.is_compatible {
        options
            .key("delimiter")
            .fail("`index` needs a `delimiter`", "say what separates the pieces");
    }
    let index = index.map(|index| match (index.text(), index.text().and_then(scalar::integer)) {
        (Some("last"), _) => Index::Last,
        (_, Some(..0)) => Index::BeforeFirst,
        (_, Some(number)) => Index::At(usize::try_from(number).unwrap_or(usize::MAX)),
        _ => {
            options.key("index").fail(
                format!("{} is not an index", index.describe()),
                "write a whole number, or `last`",
            );
            Index::Last
        }
    });
    (not_empty(delimiter, "delimiter", options), index)
}
