//! Edits to generated YAML have the intended value, and change no bytes but their own.

use std::ops::Range;

use serde_json::{Value, json};

use super::generate::{self, Generated};
use super::oracle::{Edit, Operation, apply, read_yaml};
use super::reached::Reached;
use super::{any_edit, resaved, seeds};

/// Whether all of `text` outside the ranges is in `edited`, in order and from end to end.
fn changes_only(text: &str, edited: &str, mut ranges: Vec<Range<usize>>) -> bool {
    ranges.sort_by_key(|range| range.start);
    let Some(mut rest) = edited.strip_prefix(&text[..ranges[0].start]) else { return false };
    let mut done = ranges[0].end;
    for range in &ranges[1..] {
        let Some((_, after)) = rest.split_once(&text[done..range.start.max(done)]) else {
            return false;
        };
        (rest, done) = (after, done.max(range.end));
    }
    rest.ends_with(&text[done..])
}

/// The bytes that belong to the field that is edited.
fn own_bytes(Generated { text, members, .. }: &Generated, edit: &Edit) -> Range<usize> {
    let parent = &edit.path[..edit.path.len() - 1];
    // A field that comes through an alias belongs to the nearest one that is written out.
    let whole = |path: &[Value]| {
        let written = (1..=path.len()).rev().find_map(|len| members.get(&path[..len]));
        written.map_or(0..text.len(), |(_, value)| value.clone())
    };
    let siblings: Vec<_> = members
        .iter()
        .filter(|(path, _)| path[..path.len() - 1] == *parent)
        .map(|(_, (member, _))| member)
        .collect();
    let is_in_block = |member: &Range<usize>| text[member.clone()].ends_with('\n');
    // Commas and the last member's indicator belong to the collection.
    match (edit.operation, members.get(&edit.path)) {
        (Operation::Set, Some((_, value))) => value.clone(),
        (Operation::Delete, Some((member, _))) if siblings.len() > 1 && is_in_block(member) => {
            member.start..text.len() - text[member.end..].trim_start().len()
        }
        (Operation::Add, _) if !siblings.is_empty() => {
            siblings.iter().map(|member| member.start).max().unwrap()..whole(parent).end
        }
        _ => whole(parent),
    }
}

/// The blank lines and comments that end the last entry of a block map.
fn end_of_map(Generated { text, members, .. }: &Generated, path: &[Value]) -> Range<usize> {
    let end = members.get(path).map_or(text.len(), |(_, value)| value.end);
    text[..end].trim_end_matches("# ends\n\n").trim_end().len()..end
}

/// A block scalar that would take in its new neighbour's comment or blank line is spelled again.
fn respelled_block_scalars(document: &Generated, edited: &str) -> Vec<Range<usize>> {
    let is_respelled = edited.contains("\\n# text") || edited.contains("\"first");
    document.block_scalars.iter().filter(|_| is_respelled).cloned().collect()
}

fn with_aliases(random: &mut fastrand::Rng) -> Generated {
    std::iter::repeat_with(|| generate::document(random)).find(|it| !it.aliases.is_empty()).unwrap()
}

#[test]
fn an_edit_changes_its_own_bytes_and_the_aliases_of_what_it_changes() {
    let mut reached = Reached::default();
    for (seed, mut random) in seeds() {
        for document in [generate::document(&mut random), with_aliases(&mut random)] {
            let text = &document.text;
            let mut expected = read_yaml(text).expect(text);
            let Some(edit) = any_edit(&expected, &mut random) else { continue };
            let edited = apply(&[edit.rule("")], text)
                .unwrap_or_else(|error| panic!("seed {seed}: {error}\n{edit:?}\n{text}"));
            let context = format!("seed {seed}: {edit:?}\n{text}\n=====\n{edited}");
            edit.apply(&mut expected);
            assert_eq!(read_yaml(&edited), Some(expected), "{context}");

            let (stale, sound): (Vec<_>, Vec<_>) = document.aliases.iter().partition(|alias| {
                alias.anchor.starts_with(&edit.path) || edit.path.starts_with(&alias.anchor)
            });
            let mut ranges = respelled_block_scalars(&document, &edited);
            let parent = &edit.path[..edit.path.len() - 1];
            let has_siblings = document.members.keys().any(|it| it[..it.len() - 1] == *parent);
            if edit.operation == Operation::Add
                && has_siblings
                && stale.is_empty()
                && ranges.is_empty()
            {
                let mut rest = edited.chars();
                let keeps_all = text.chars().all(|c| rest.any(|other| other == c));
                assert!(keeps_all, "an addition removed something, {context}");
            }
            let own = own_bytes(&document, &edit);
            // The comment above a merge key moves with the entries that it stood for.
            let comments = |text: &str| text.matches("# above").count();
            let kept = comments(&text[..own.start]) + comments(&text[own.end..]);
            assert!(comments(&edited) >= kept, "a comment was lost, {context}");
            ranges.push(own);
            ranges.extend(stale.iter().map(|alias| alias.bytes.clone()));
            // The entries that a merge key stood for are added to its map like any new ones.
            ranges.extend(
                stale.iter().filter(|it| it.is_merge).map(|it| end_of_map(&document, &it.path)),
            );
            assert!(changes_only(text, &edited, ranges), "{context}");

            reached.count(format!("{:?}", edit.operation));
            reached.count_if(stale.iter().any(|alias| !alias.is_merge), "stale alias");
            reached.count_if(stale.iter().any(|alias| alias.is_merge), "stale merge key");
            reached.count_if(!sound.is_empty(), "sound alias");
            let is_written = document.members.contains_key(&edit.path);
            reached.count_if(edit.operation != Operation::Add && !is_written, "through an alias");
        }
    }
    reached.at_least(100, ["Set", "Delete", "Add", "sound alias"]);
    reached.at_least(20, ["stale alias", "stale merge key", "through an alias"]);
}

#[test]
fn an_edit_shows_through_the_aliases_that_it_is_told_to_follow() {
    let mut reached = Reached::default();
    for (seed, mut random) in seeds() {
        let document = with_aliases(&mut random);
        let Generated { text, members, aliases, .. } = &document;
        let mut expected = read_yaml(text).expect(text);
        // The edit is made where the anchor is written, and leaves every anchor in place.
        let is_at_anchor = |edit: &Edit| {
            let parent = &edit.path[..edit.path.len() - 1];
            let is_written = match edit.operation {
                Operation::Add => {
                    members.contains_key(parent)
                        && !aliases.iter().any(|it| it.path == parent && !it.is_merge)
                }
                _ => members.contains_key(&edit.path),
            };
            let mut inside = aliases.iter().filter(|alias| alias.anchor.starts_with(&edit.path));
            is_written
                && aliases.iter().any(|alias| edit.path.starts_with(&alias.anchor))
                && inside.all(|it| {
                    it.anchor == edit.path && edit.operation == Operation::Set && !it.is_merge
                })
        };
        let edits = (0..20).filter_map(|_| any_edit(&expected, &mut random));
        let Some(edit) = edits.into_iter().find(is_at_anchor) else { continue };

        // An alias comes after its anchor, so one pass also finds the aliases of aliases.
        let mut paths = vec![edit.path.clone()];
        for alias in aliases {
            let below = paths.iter().filter_map(|path| path.strip_prefix(&alias.anchor[..]));
            let shown: Vec<_> = below.map(|rest| [&alias.path, rest].concat()).collect();
            reached.count_if(!shown.is_empty(), if alias.is_merge { "merge key" } else { "alias" });
            paths.extend(shown);
        }
        for path in paths {
            Edit { path, value: edit.value.clone(), operation: edit.operation }
                .apply(&mut expected);
        }
        let mut rule = edit.rule("");
        rule["targets"][0]["options"]["followAliases"] = json!(null);
        let edited = apply(&[rule], text)
            .unwrap_or_else(|error| panic!("seed {seed}: {error}\n{edit:?}\n{text}"));
        let context = format!("seed {seed}: {edit:?}\n{text}\n=====\n{edited}");
        assert_eq!(read_yaml(&edited), Some(expected), "{context}");
        let mut ranges = respelled_block_scalars(&document, &edited);
        ranges.push(own_bytes(&document, &edit));
        assert!(changes_only(text, &edited, ranges), "{context}");
        reached.count(format!("{:?}", edit.operation));
    }
    reached.at_least(30, ["Set", "Delete", "Add", "alias", "merge key"]);
}

#[test]
fn an_independent_parser_reads_what_several_edits_intended() {
    for (seed, mut random) in seeds() {
        let text = generate::document(&mut random).text;
        let text = resaved(&text, &mut random);
        let (mut expected, mut rules) = (read_yaml(&text).expect(&text), Vec::new());
        assert_eq!(
            apply(&[], &text).unwrap_or_else(|error| panic!("seed {seed}: {error}\n{text}")),
            text
        );
        for _ in 0..random.usize(1..6) {
            if let Some(edit) = any_edit(&expected, &mut random) {
                edit.apply(&mut expected);
                rules.push(edit.rule(""));
            }
        }
        let edited = apply(&rules, &text)
            .unwrap_or_else(|error| panic!("seed {seed}: {error}\n{}\n{text}", json!(rules)));
        assert_eq!(
            read_yaml(&edited),
            Some(expected),
            "seed {seed}: {}\n{text}\n=====\n{edited}",
            json!(rules)
        );
        assert!(
            !text.contains('\r') || !edited.replace("\r\n", "").contains('\n'),
            "seed {seed}: mixed line ends"
        );
    }
}
