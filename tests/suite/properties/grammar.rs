//! Tests, renaming, inserting and flags, against the same edits of a JSON value. And the hints for paths.

use fastrand::Rng;
use serde_json::{Value, json};

use super::oracle::{apply, read_yaml};
use crate::support::Sandbox;

const WORDS: [&str; 3] = ["a", "ab", "c"];

fn word(random: &mut Rng) -> &'static str {
    WORDS[random.usize(..WORDS.len())]
}

fn edited(value: Value, select: Value, path: &str, options: Value, input: &Value) -> Option<Value> {
    let rule = json!({"sourceValue": value, "targets": [{"select": select, "fieldPaths": [path], "options": options}]});
    apply(&[rule], &serde_yaml::to_string(input).unwrap())
        .ok()
        .map(|text| read_yaml(&text).unwrap())
}

#[test]
fn a_test_chooses_the_same_in_all_three_places() {
    let mut outcomes = [0; 2];
    for seed in 0..600 {
        let random = &mut Rng::with_seed(seed);
        let inner = Vec::from_iter(
            (0..random.usize(..3)).map(|_| json!({"k": random.bool().then(|| word(random))})),
        );
        let (item, wanted) = (json!({"kind": "A", "list": inner, "mark": "old"}), word(random));
        let found = Vec::from_iter(inner.iter().filter_map(|it| it["k"].as_str()));
        let path = random.choice(["list.*.k", "**.k", "list.[has k].k"]).unwrap();
        let (test, holds) = match random.usize(..6) {
            0 => (format!("{path}={wanted}"), found.contains(&wanted)),
            1 => (format!("{path}!={wanted}"), !found.contains(&wanted)),
            2 => (format!("{path}~=^{wanted}"), found.iter().any(|it| it.starts_with(wanted))),
            3 => (format!("{path}!~=^{wanted}"), !found.iter().any(|it| it.starts_with(wanted))),
            4 => (format!("has {path}"), !found.is_empty()),
            _ => (format!("no {path}"), found.is_empty()),
        };
        outcomes[usize::from(holds)] += 1;
        let (optional, around) = (json!({"optional": true}), json!({"kind": "B", "all": [item]}));
        let run = |select, path: &str, input| {
            edited(json!("new"), select, path, optional.clone(), input).unwrap()
        };
        let marks = [
            run(json!({"where": test}), "mark", &item)["mark"].clone(),
            run(json!({}), &format!("[if {test}].mark"), &item)["mark"].clone(),
            run(json!({}), &format!("all.[{test}].mark"), &around)["all"][0]["mark"].clone(),
        ];
        assert_eq!(marks, [if holds { "new" } else { "old" }; 3], "{test} on {item}");
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}

#[test]
fn a_rename_moves_a_value_and_overwrites_none() {
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let map: serde_json::Map<_, _> =
            (0..3).map(|_| (word(random).to_owned(), json!([random.bool()]))).collect();
        let (old, new) = (word(random), word(random));
        let mut expected = map.clone();
        let moved =
            expected.remove(old).filter(|it| expected.get(new).is_none_or(|there| there == it));
        let expected = moved.map(|it| {
            expected.insert(new.into(), it);
            json!({"kind": "A", "map": expected})
        });
        let input = json!({"kind": "A", "map": map});
        assert_eq!(
            edited(json!(new), json!({}), &format!("map.{old}"), json!({"key": true}), &input),
            expected,
            "{input}"
        );
    }
}

#[test]
fn an_insert_adds_what_is_new_beside_its_element() {
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let mut list = Vec::from_iter(
            (0..random.usize(1..5)).map(|number| json!({"name": format!("n{number}")})),
        );
        let (index, is_after) = (random.usize(..list.len()), random.bool());
        let new = json!({"name": format!("n{}", random.usize(..8)), "more": 1});
        let input = json!({"kind": "A", "list": list});
        if list.iter().all(|it| it["name"] != new["name"]) {
            list.insert(index + usize::from(is_after), new.clone());
        }
        let options = json!({"insert": if is_after { "after" } else { "before" }});
        assert_eq!(
            edited(new, json!({}), &format!("list.[name=n{index}]"), options, &input).unwrap()["list"],
            json!(list)
        );
    }
}

#[test]
fn a_flag_is_set_or_deleted_in_its_own_form_and_no_other_moves() {
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let mut flags = Vec::from_iter(
            WORDS
                .into_iter()
                .filter_map(|key| Some((key, "old", random.bool())).filter(|_| random.bool())),
        );
        let spelled = |flags: &[(&str, &str, bool)]| {
            let spell = |&(key, value, is_split): &(&str, &str, bool)| {
                format!("--{key}{}{value}", if is_split { ' ' } else { '=' })
            };
            let line = Vec::from_iter(flags.iter().map(spell)).join(" ") + " -- --a=rest";
            json!({"kind": "A", "args": Vec::from_iter(line.split_whitespace())})
        };
        let (input, key, deletes) = (spelled(&flags), word(random), random.bool());
        match flags.iter_mut().find(|(it, ..)| *it == key) {
            _ if deletes => flags.retain(|(it, ..)| *it != key),
            Some((_, value, _)) => *value = "7",
            None => flags.push((key, "7", false)),
        }
        let value = if deletes { Value::Null } else { json!(7) };
        assert_eq!(
            edited(value, json!({}), &format!("args.--{key}"), json!({"create": !deletes}), &input),
            Some(spelled(&flags))
        );
    }
}

#[test]
fn a_suggested_spelling_gets_past_its_error() {
    let mut followed = 0;
    for seed in 0..60 {
        let random = &mut Rng::with_seed(seed);
        let key = random.choice(["a.b/c", "app.example.com/part-of", "x.y.z"]).unwrap();
        let name = random.choice(["server", "proxy-1"]).unwrap();
        let labels = json!({key: "v"});
        let input = json!({"apiVersion": "v1", "kind": "A", "metadata": {"name": "a", "labels": labels}, "list": [{"name": name, "k": 1}], "map": {"name": name, "k": 1}});
        let pointer = key.replace('/', "~1");
        // Each mistake, and the part of it that a hint about only that part replaces.
        let (wrong, part) = match random.usize(..9) {
            0 => (format!("metadata.labels.\"{key}\""), None),
            1 => (format!(".metadata.labels.'{key}'"), None),
            2 => (format!("metadata.labels[\"{key}\"]"), None),
            3 => (format!("/metadata/labels/{pointer}"), None),
            4 => (format!("{{.list[?(@.name=='{name}')].k}}"), None),
            5 => (format!("metadata.labels.{key}"), Some(key.to_owned())),
            6 => (format!("map.[name={name}].k"), Some(format!("[name={name}]"))),
            7 => (format!("list.[name={name}x].k"), Some(format!("[name={name}x]"))),
            _ => (format!("list.[name = {name}].k"), Some(format!("[name = {name}]"))),
        };
        let creates = if random.bool() && !wrong.contains("x]") { "--create" } else { "--strict" };
        let files = Sandbox::new();
        let set = |path: &str| {
            crate::support::run(
                files.command("krm-replace").args(["set", creates, path, "2"]),
                input.to_string(),
            )
        };
        let message = set(&wrong).exited(1, &["help:"]).err;
        let (_, hint) = ["did you mean ", "write "]
            .iter()
            .find_map(|it| message.split_once(it))
            .expect(&message);
        let end = [", or", "? ", " to ", " for ", "\n"]
            .iter()
            .filter_map(|it| hint.find(it))
            .min()
            .unwrap();
        let hint = &hint[..end];
        let right = part
            .filter(|_| hint.starts_with('['))
            .map_or(hint.to_owned(), |part| wrong.replace(&part, hint));
        let output = set(&right);
        assert_eq!(output.code, Some(0), "{wrong} gave {message}and {right} gave {}", output.err);
        followed += usize::from(output.out.len() <= input.to_string().len());
    }
    assert_eq!(followed, 60, "a hint has led to a new field");
}
