//! Checks a source.

use super::cursor::Cursor;
use super::options::{self, note_if_blank};
use super::plan::{IfMissing, Index, Provider, Source, SourceStep};
use super::syntax::{SelectorSpec, SourceOptions, SourceSpec};
use super::transform::transforms;
use crate::krm::IdTest;
use crate::path::Path;

pub fn source(name: String, mut spec: SourceSpec, at: &Cursor<'_>) -> Option<Source> {
    let (mut options, options_at) = (spec.options.take().unwrap_or_default(), at.key("options"));
    if options.create.is_some() {
        options_at
            .key("create")
            .fail("`create` is not an option of a source", "move it to the target");
    }
    note_if_blank(options.default.as_ref(), "default", &options_at);
    let if_missing = match (options.default.take(), options.optional) {
        (Some(_), true) => {
            let help = "keep `default` to write it, or `optional` to skip the rule";
            options_at.fail("`default` and `optional` exclude each other", help);
            IfMissing::Skip
        }
        (Some(default), false) => IfMissing::Use(default),
        (None, true) => IfMissing::Skip,
        (None, false) => IfMissing::Fail,
    };
    let strings = options::strings(options.encoding.as_ref(), options.format);
    let (coerce, steps) = (options.coerce, steps(options, &options_at));
    let provider = provider(spec, at)?;
    Some(Source { origin: at.origin(), name, provider, if_missing, strings, steps, coerce })
}

fn steps(options: SourceOptions, at: &Cursor<'_>) -> Vec<SourceStep> {
    let decode = options.encoding.map(|_| SourceStep::Decode { allows_binary: false });
    let pattern = options::pattern(options.pattern, at).map(SourceStep::Pattern);
    let cut = match options::delimiter_and_index(options.delimiter, options.index, at) {
        (None, _) => None,
        (Some(_), Some(Index::BeforeFirst)) => {
            let help = "count from 0, or write `last`";
            at.key("index").fail("a source's index cannot be negative", help);
            None
        }
        (Some(delimiter), Some(index)) => Some(SourceStep::Piece(delimiter, index)),
        (Some(delimiter), None) => Some(SourceStep::SplitOrJoin(delimiter)),
    };
    let transforms = transforms(options.transforms, at).into_iter().map(SourceStep::Transform);
    [decode, pattern, cut].into_iter().flatten().chain(transforms).collect()
}

fn provider(spec: SourceSpec, at: &Cursor<'_>) -> Option<Provider> {
    let SourceSpec { group, version, kind, name, namespace, file, tests, .. } = spec;
    let SourceSpec { label_selector, annotation_selector, field_path, itself, counterpart, .. } =
        spec;
    let keys = SelectorSpec {
        group,
        version,
        kind,
        name,
        namespace,
        label_selector,
        annotation_selector,
        file,
        tests,
    };
    let selector = options::selector(keys, at, |key, text| {
        let is_default = key == "namespace" && text == "default";
        Some(if is_default { IdTest::DefaultNamespace } else { IdTest::Exact(text) })
    });
    let reads_a_field = !selector.is_empty() || itself || counterpart || field_path.is_some();
    let stands_alone = |key: &str, has_rival: bool| {
        if reads_a_field || has_rival {
            let fault = format!(
                "`{key}` cannot be combined with a resource, a `fieldPath` or another value"
            );
            at.fail(fault, "for a fallback, use `options.default`");
        }
    };
    if let Some(value) = spec.value {
        stands_alone("value", spec.param.is_some());
        note_if_blank(
            Some(&value),
            at.last_key().filter(|key| *key == "sourceValue").unwrap_or("value"),
            at,
        );
        return Some(Provider::Inline(value));
    } else if spec.param.is_some() {
        stands_alone("param", false);
        return options::not_empty(spec.param, "param", at).map(Provider::Param);
    } else if itself && counterpart {
        at.fail("`self` and `counterpart` exclude each other", "keep one");
    } else if (itself || counterpart) && !selector.is_empty() {
        let key = if itself { "self" } else { "counterpart" };
        let help = "the target's `select` chooses the resources";
        at.fail(format!("`{key}` cannot be combined with a resource"), help);
    }
    let default_path = if selector.is_only_a_file() { "." } else { "metadata.name" };
    let (text, syntax) = (field_path.as_deref().unwrap_or(default_path), at.kind().source_syntax());
    let path = at.key("fieldPath").with_patterns(|patterns| Path::parse(text, syntax, patterns))?;
    if counterpart {
        return Some(Provider::Counterpart(field_path.map(|_| path)));
    }
    Some(if itself { Provider::Itself(path) } else { Provider::Resource(Box::new(selector), path) })
}
