//! Seeded property tests of the library.

mod generate;
mod oracle;

use oracle::{Edit, Embedded, Operation, apply, read_yaml};
use serde_json::json;

/// `SEEDS=100000 cargo test --release properties` searches further.
fn seeds() -> impl Iterator<Item = (u64, fastrand::Rng)> {
    let count = std::env::var("SEEDS").map_or(1500, |count| count.parse().unwrap());
    (0..count).map(|seed| (seed, fastrand::Rng::with_seed(seed)))
}

/// The text as an editor may have saved it.
fn resaved(text: &str, random: &mut fastrand::Rng) -> String {
    let text = if random.bool() { text.strip_suffix('\n').unwrap_or(text) } else { text };
    let text = if random.bool() { text.replace('\n', "\r\n") } else { text.to_owned() };
    if random.bool() { format!("\u{feff}{text}") } else { text }
}

fn any_edit(root: &serde_json::Value, random: &mut fastrand::Rng) -> Option<Edit> {
    Edit::any(root, random).filter(|edit| edit.path != [json!("kind")])
}

#[test]
fn an_edit_changes_its_own_bytes_only() {
    let mut checked = 0;
    for (seed, mut random) in seeds() {
        let generate::Generated { text, has_aliases, members } = generate::document(&mut random);
        let Some(edit) =
            any_edit(&read_yaml(&text).expect(&text), &mut random).filter(|_| !has_aliases)
        else {
            continue;
        };
        let (parent, is_in_flow) =
            (&edit.path[..edit.path.len() - 1], |member: &std::ops::Range<usize>| {
                !text[member.clone()].ends_with('\n')
            });
        let whole = |path| members.get(path).map_or(0..text.len(), |(_, value)| value.clone());
        let siblings: Vec<_> = members
            .iter()
            .filter(|(path, _)| path[..path.len() - 1] == *parent)
            .map(|(_, (member, _))| member)
            .collect();
        // Commas and the last member's indicator belong to the collection.
        let own = match (edit.operation, members.get(&edit.path)) {
            (Operation::Set, Some((_, value))) => value.clone(),
            (Operation::Delete, Some((member, _))) if siblings.len() > 1 && !is_in_flow(member) => {
                let next = text[member.end..].len() - text[member.end..].trim_start().len();
                member.start..member.end + next
            }
            (Operation::Add, _) if !siblings.is_empty() => {
                siblings.iter().map(|member| member.start).max().unwrap()..whole(parent).end
            }
            _ => whole(parent),
        };
        let edited = apply(&[edit.rule("")], &text)
            .unwrap_or_else(|error| panic!("seed {seed}: {error}\n{edit:?}\n{text}"));
        // A block scalar that would take in its new neighbour's comment or blank line is spelled again.
        let respelled = edited.matches("\\n# text").count() + edited.matches("\"first").count() > 0;
        let is_local = edited.starts_with(&text[..own.start]) && edited.ends_with(&text[own.end..]);
        assert!(is_local || respelled, "seed {seed}: {edit:?}\n{text}\n=====\n{edited}");
        if edit.operation == Operation::Add && !siblings.is_empty() && !respelled {
            let mut rest = edited.chars();
            assert!(
                text.chars().all(|c| rest.any(|other| other == c)),
                "seed {seed}: an addition removed something\n{text}\n=====\n{edited}"
            );
        }
        checked += usize::from(is_local);
    }
    assert!(checked > 500, "only {checked} edits were checked");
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

#[test]
fn a_long_list_is_edited_as_its_items_are_on_their_own() {
    let mut random = fastrand::Rng::with_seed(1);
    let generated = std::iter::repeat_with(|| generate::document(&mut random).text)
        .filter(|text| text.starts_with("kind"));
    // serde_yaml confuses anchors of the same name.
    let distinct = |(number, text): (usize, String)| {
        text.replace("&a", &format!("&a{number}")).replace("*a", &format!("*a{number}"))
    };
    let documents: Vec<_> = generated.take(2500).enumerate().map(distinct).collect();
    let add = Edit {
        operation: Operation::Add,
        path: vec![json!("added")],
        value: json!({"a": ["x\ny\n"]}),
    };
    let rules = [add.rule("")];
    for with_aliases in [false, true] {
        let documents = documents.iter().filter(|text| with_aliases || !text.contains('*'));
        let mut expected: Vec<_> = documents.clone().map(|text| read_yaml(text).unwrap()).collect();
        let yaml = format!(
            "kind: List\nitems:\n{}end: here\n",
            documents.map(|text| crate::support::as_items(text)).collect::<String>()
        );
        let json = json!({"kind": "List", "items": expected, "end": "here"});
        expected.iter_mut().for_each(|item| add.apply(item));
        for text in [yaml, json.to_string(), format!("{json:#}\n")] {
            assert!(
                text.len() > 128 << 10,
                "{} bytes are too few to be read in pieces",
                text.len()
            );
            assert!(apply(&[], &text).unwrap() == text);
            assert!(
                read_yaml(&apply(&rules, &text).unwrap()).unwrap()
                    == json!({"kind": "List", "items": expected, "end": "here"})
            );
        }
    }
}

#[test]
fn an_edit_inside_a_string_reads_back_in_every_format() {
    for path in crate::support::entries("testdata/embedded") {
        let (key, text) =
            (path.file_name().unwrap().to_str().unwrap(), std::fs::read_to_string(&path).unwrap());
        let edits = seeds().step_by(5).filter(|(_, random)| {
            let mut random = random.clone();
            let text = resaved(&text, &mut random);
            Embedded { key, text: text.trim_start_matches('\u{feff}') }.check(&mut random)
        });
        assert!(edits.count() > 50, "{key}");
    }
}
