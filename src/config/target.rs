//! Checks a target.

use super::location::At;
use super::plan::{Coerce, Edit, Index, Part, Target, Typing};
use super::source::{delimiter_and_index, not_empty, requirements};
use super::{Compiler, syntax};
use crate::krm::{Id, Selector, Vocabulary};
use crate::path::{Matching, Path};
use crate::pattern::Pattern;

impl Compiler<'_> {
    /// `deletes` says that the rule's value is a literal null.
    pub(super) fn target(
        &mut self,
        target: syntax::Target,
        deletes: bool,
        at: &At<'_>,
    ) -> Option<Target> {
        let is_compatible = at.document.is_compatible;
        if target.select.is_none() {
            at.key("select")
                .fail("the target has no `select`", "`select: {}` selects every resource");
        }
        let select = target.select.map(|select| self.selector(select, &at.key("select")));
        let mut reject = Vec::new();
        for (position, entry) in target.reject.into_iter().flatten().enumerate() {
            let mut entry = self.selector(entry, &at.key("reject").index(position));
            // In kustomize the ids reject on their own, and so do the selectors.
            let selectors = is_compatible.then(|| Selector {
                labels: entry.labels.take(),
                annotations: entry.annotations.take(),
                ..Selector::default()
            });
            reject.extend(
                [entry]
                    .into_iter()
                    .chain(selectors)
                    .filter(|entry| !entry.is_empty())
                    .map(|entry| (position, entry)),
            );
        }

        let options = target.options.unwrap_or_default();
        let (create, optional, is_base64, coerce) =
            (options.create, options.optional, options.encoding.is_some(), options.coerce);
        let edit = self.edit(options, &at.key("options"));
        if deletes {
            check_delete(&edit, create, &at.key("options"));
        }
        let texts = target.field_paths.filter(|texts| !texts.is_empty()).unwrap_or_else(|| {
            if !is_compatible {
                at.key("fieldPaths").fail(
                    "the target has no `fieldPaths`",
                    "list the fields to write, such as [spec.replicas]",
                );
            }
            vec!["metadata.name".to_owned()]
        });
        let mut paths = Vec::new();
        for (position, text) in texts.iter().enumerate() {
            let path_at = at.key("fieldPaths").index(position);
            paths.extend(
                self.path(text, &edit, deletes, &path_at)
                    .map(|path| (at.origin_at(&path_at), path)),
            );
        }
        let typing = if is_compatible { Typing::Text } else { Typing::Schema };
        Some(Target {
            origin: at.origin(),
            select: select?,
            reject,
            paths,
            create,
            optional,
            is_base64,
            edit,
            coerce,
            typing,
        })
    }

    fn selector(&mut self, selector: syntax::Selector, at: &At<'_>) -> Selector {
        let mut id = |text: Option<String>, key: &str| match text.filter(|text| !text.is_empty())? {
            text if Pattern::is_literal(&text) => Some(Id::Exact(text)),
            text => at.key(key).check(self.patterns.anchored(&text)).map(Id::Pattern),
        };
        Selector {
            group: id(selector.group, "group"),
            version: id(selector.version, "version"),
            kind: id(selector.kind, "kind"),
            name: id(selector.name, "name"),
            namespace: id(selector.namespace, "namespace"),
            labels: requirements(selector.label_selector, Vocabulary::Labels, at),
            annotations: requirements(selector.annotation_selector, Vocabulary::Annotations, at),
        }
    }

    fn edit(&mut self, options: syntax::TargetOptions, at: &At<'_>) -> Edit {
        let (delimiter, index) = delimiter_and_index(options.delimiter, options.index, at);
        let ways = [
            ("index", index.is_some() && delimiter.is_some()),
            ("placeholder", options.placeholder.is_some()),
            ("pattern", options.pattern.is_some()),
            ("delimiter", options.merge && delimiter.is_some() && index.is_none()),
            (
                "coerce",
                options.merge && matches!(options.coerce, Some(Coerce::Json | Coerce::Yaml)),
            ),
            ("merge", options.merge),
        ];
        let given: Vec<_> = ways
            .iter()
            .filter(|(_, is_given)| *is_given)
            .map(|(key, _)| format!("`{key}`"))
            .collect();
        if given.len() > 1 {
            at.fail(
                format!("{} contradict each other", given.join(" and ")),
                "use one in each target",
            );
        }
        let placeholder = not_empty(options.placeholder, "placeholder", at).map(Part::Placeholder);
        match (
            self.pattern(options.pattern, at).map(Part::Pattern).or(placeholder),
            delimiter,
            index,
        ) {
            _ if options.merge => Edit::Merge,
            (Some(part), delimiter, _) => Edit::Part(part, delimiter),
            (None, Some(delimiter), Some(index)) => {
                Edit::Part(Part::Piece(delimiter.clone(), index), Some(delimiter))
            }
            (None, Some(delimiter), None) => {
                let first_piece =
                    at.document.is_compatible.then(|| Part::Piece(delimiter.clone(), Index::At(0)));
                Edit::Join(delimiter, first_piece)
            }
            (None, None, _) => Edit::Replace,
        }
    }

    fn path(&mut self, text: &str, edit: &Edit, deletes: bool, at: &At<'_>) -> Option<Path> {
        let matching =
            if at.document.is_compatible && !deletes { Matching::Loose } else { Matching::Exact };
        let path = at.check(Path::parse(text, matching, &mut self.patterns))?;
        if path.has_inner_dash() {
            at.fail(
                format!("in {path}, `-` appends, so it must come last"),
                "choose an element with an index or [name=...]",
            );
        } else if path.appends() && deletes {
            at.fail(
                format!("in {path}, `-` appends, so there is nothing to delete"),
                "choose an element with an index or [name=...]",
            );
        } else if path.appends() && matches!(edit, Edit::Merge | Edit::Part(..)) {
            at.fail(
                format!("in {path}, `-` appends, so there is no field to edit or merge into"),
                "remove the `-` or the option",
            );
        }
        Some(path)
    }
}

fn check_delete(edit: &Edit, create: bool, options: &At<'_>) {
    if create {
        options
            .key("create")
            .fail("a null value deletes, which contradicts `create`", "remove `create`");
    }
    match edit {
        Edit::Merge => options.key("merge").fail(
            "a null value deletes, which contradicts `merge`",
            "merge {key: null} to remove a key",
        ),
        Edit::Join(..) => options.key("index").fail(
            "deleting with a `delimiter` needs an `index`",
            "say which piece goes: a number, or `last`",
        ),
        Edit::Part(Part::Piece(_, Index::BeforeFirst), _) => {
            options
                .key("index")
                .fail("a negative `index` has no piece to delete", "count from 0, or write `last`");
        }
        _ => {}
    }
}
