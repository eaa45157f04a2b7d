//! Checks a target.

use super::cursor::Cursor;
use super::options;
use super::plan::{
    Coerce, Edit, Index, Join, Optional, Part, PartEdit, Target, Typing, VariableSyntax, Written,
};
use super::syntax::{SelectorSpec, TargetOptions, TargetSpec};
use crate::diagnostic::{message, quoted};
use crate::krm::{IdTest, Selector};
use crate::path::Path;
use crate::text::Pattern;
use crate::tree::Node;

/// `deletes` says that the rule's value is a literal null.
pub fn target(spec: TargetSpec, deletes: bool, at: &Cursor<'_>) -> Option<Target> {
    if spec.select.is_none() {
        at.key("select").fail("the target has no `select`", "`select: {}` selects every resource");
    }
    let select = spec.select.map(|select| selector(select, &at.key("select")));
    let reject = spec.reject.into_iter().flatten().enumerate();
    let reject = reject.map(|(index, it)| (index, selector(it, &at.key("reject").index(index))));
    let reject = reject.filter(|(_, entry)| !entry.is_empty()).collect();

    let (options, options_at) = (spec.options.unwrap_or_default(), at.key("options"));
    let overwrites = options.overwrite.unwrap_or(true);
    let TargetOptions { create, coerce, format, follow_aliases, keep_null, .. } = options;
    let deletes = deletes && !keep_null;
    let written = match options.key {
        true => Written::Keys,
        false if options.exhaustive => Written::Both,
        false => Written::Values,
    };
    check_rename(&options, deletes, &options_at);
    let strings = options::strings(options.encoding.as_ref(), format);
    let optional = optional(options.optional.as_ref(), &options_at.key("optional"));
    let edit = edit(options, &options_at);
    if deletes {
        check_delete(&edit, create, overwrites, &options_at);
    }

    let (texts, paths_at) = (spec.field_paths.unwrap_or_default(), at.key("fieldPaths"));
    if texts.is_empty() {
        let help = "list the fields to write, such as [spec.replicas]";
        paths_at.fail("the target has no `fieldPaths`", help);
    }
    let paths = texts.iter().enumerate().filter_map(|(index, text)| {
        let path_at = paths_at.index(index);
        let path = path(text, &edit, deletes, &path_at)?;
        if deletes && path.segments().is_empty() {
            select
                .iter()
                .filter_map(|it| it.check_may_delete().err())
                .for_each(|it| path_at.report(it));
        }
        Some((at.origin_at(&path_at), path))
    });
    Some(Target {
        origin: at.origin(),
        paths: paths.collect(),
        select: select?,
        reject,
        keeps_decor: matches!(edit, Edit::Merge | Edit::Insert(_)),
        edit,
        creates: create || !overwrites,
        overwrites,
        optional,
        keeps_null: keep_null,
        written,
        follows_aliases: follow_aliases,
        strings,
        coerce,
        typing: Typing::Schema,
        is_lenient: false,
    })
}

fn selector(spec: SelectorSpec, at: &Cursor<'_>) -> Selector {
    options::selector(spec, at, |key, text| match Pattern::is_literal(&text) {
        true => Some(IdTest::Exact(text)),
        false => at.key(key).with_patterns(|it| it.anchored(&text)).map(IdTest::Pattern),
    })
}

fn optional(value: Option<&Node>, at: &Cursor<'_>) -> Optional {
    let Some(value) = value else { return Optional::No };
    match value.text().map(str::to_ascii_lowercase).as_deref() {
        Some("false") => Optional::No,
        Some("some") => Optional::Some,
        Some("true") => Optional::Yes,
        _ => {
            at.fail(message!("unknown value {}", value), "write true, false or some");
            Optional::No
        }
    }
}

fn edit(options: TargetOptions, at: &Cursor<'_>) -> Edit {
    let (delimiter, index) = options::delimiter_and_index(options.delimiter, options.index, at);
    let takes_no_delimiter =
        options.merge || options.insert.is_some() || options.variables.is_some();
    let edits_text = options.placeholder.is_some()
        || options.pattern.is_some()
        || options.variables.is_some()
        || index.is_some();
    let ways = [
        ("`index`", index.is_some() && delimiter.is_some()),
        ("`placeholder`", options.placeholder.is_some()),
        ("`pattern`", options.pattern.is_some()),
        ("`delimiter`", takes_no_delimiter && delimiter.is_some() && index.is_none()),
        ("`coerce`", options.merge && matches!(options.coerce, Some(Coerce::Json | Coerce::Yaml))),
        ("`merge`", options.merge),
        ("`insert`", options.insert.is_some()),
        ("`variables`", options.variables.is_some()),
        (
            "`keepNull`",
            options.keep_null && (edits_text || delimiter.is_some() || options.insert.is_some()),
        ),
        (
            "`overwrite: false`",
            (edits_text || options.insert.is_some()) && options.overwrite == Some(false),
        ),
    ];
    let given: Vec<_> =
        ways.into_iter().filter_map(|(key, is_given)| is_given.then_some(key)).collect();
    if given.len() > 1 {
        at.fail(format!("{} contradict each other", given.join(" and ")), "use one in each target");
    }
    if options.exhaustive && options.variables.is_none() {
        let help = "say how a variable is spelled: `variables: \"${NAME}\"`";
        at.key("exhaustive").fail("`exhaustive` needs `variables`", help);
    }
    if let Some(spelling) = options.variables {
        return variables(&spelling, options.exhaustive, &at.key("variables"));
    }
    if let Some(side) = options.insert {
        return Edit::Insert(side);
    }
    let placeholder = options::not_empty(options.placeholder, "placeholder", at);
    let part = options::pattern(options.pattern, at).map(Part::Pattern);
    match (part.or(placeholder.map(Part::Placeholder)), delimiter, index) {
        _ if options.merge => Edit::Merge,
        (Some(part), delimiter, _) => Edit::Part(PartEdit { part, delimiter }),
        (None, Some(delimiter), Some(index)) => Edit::Part(PartEdit {
            part: Part::Piece(delimiter.clone(), index),
            delimiter: Some(delimiter),
        }),
        (None, Some(delimiter), None) => Edit::Join(Join { delimiter, for_scalar: None }),
        (None, None, _) => Edit::Replace,
    }
}

/// Refuses the options that contradict `key`.
fn check_rename(options: &TargetOptions, deletes: bool, at: &Cursor<'_>) {
    let others = [
        ("`create`", options.create),
        ("`overwrite: false`", options.overwrite == Some(false)),
        ("`merge`", options.merge),
        ("`insert`", options.insert.is_some()),
        ("`keepNull`", options.keep_null),
        ("`coerce`", options.coerce.is_some()),
        ("a null value", deletes && options.pattern.is_none() && options.placeholder.is_none()),
    ];
    for (other, _) in others.iter().filter(|(_, is_given)| *is_given && options.key) {
        let fault = format!("`key` renames an entry, which contradicts {other}");
        at.key("key").fail(fault, "rename in one target, and edit the value in another");
    }
}

fn variables(spelling: &str, is_exhaustive: bool, at: &Cursor<'_>) -> Edit {
    if spelling.matches("NAME").count() != 1 {
        let help =
            "show how a variable is spelled, such as \"${NAME}\", \"$(NAME)\" or \"__NAME__\"";
        at.fail(format!("{} must have NAME in it once", quoted(spelling)), help);
    }
    let (prefix, suffix) = spelling.split_once("NAME").unwrap_or_default();
    Edit::Variables(VariableSyntax { prefix: prefix.into(), suffix: suffix.into(), is_exhaustive })
}

fn path(text: &str, edit: &Edit, deletes: bool, at: &Cursor<'_>) -> Option<Path> {
    const CHOOSE: &str = "choose an element with an index or [name=...]";
    let syntax = at.kind().target_syntax(deletes);
    let path = at.with_patterns(|patterns| Path::parse(text, syntax, patterns))?;
    let edits_in_place =
        matches!(edit, Edit::Merge | Edit::Insert(_) | Edit::Part(..) | Edit::Variables(_));
    if path.has_misplaced_dash() {
        at.fail(message!("in {}, `-` appends, so it must come last", path), CHOOSE);
    } else if path.appends() && deletes {
        at.fail(message!("in {}, `-` appends, so there is nothing to delete", path), CHOOSE);
    } else if path.appends() && edits_in_place && !syntax.is_lenient {
        let fault = message!(
            "in {}, `-` appends, so there is no field to edit, merge into or insert beside",
            path
        );
        at.fail(fault, "remove the `-` or the option");
    }
    Some(path)
}

fn check_delete(edit: &Edit, creates: bool, overwrites: bool, options: &Cursor<'_>) {
    let contradicts = |key: &str, help: &str| {
        options.key(key).fail(format!("a null value deletes, which contradicts `{key}`"), help);
    };
    if creates {
        contradicts("create", "remove `create`");
    }
    if !overwrites {
        contradicts("overwrite", "remove `overwrite`");
    }
    match edit {
        Edit::Merge => contradicts("merge", "merge {key: null} to remove a key"),
        Edit::Insert(_) => contradicts("insert", "give the element as the value"),
        Edit::Variables(_) => contradicts("variables", "give a map of the variables as the value"),
        Edit::Join(..) => options.key("index").fail(
            "deleting with a `delimiter` needs an `index`",
            "say which piece goes: a number, or `last`",
        ),
        Edit::Part(PartEdit { part: Part::Piece(_, Index::BeforeFirst), .. }) => options
            .key("index")
            .fail("a negative `index` has no piece to delete", "count from 0, or write `last`"),
        Edit::Replace | Edit::Part(..) => {}
    }
}
