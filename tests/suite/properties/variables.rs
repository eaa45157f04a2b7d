//! No variable's text changes the structure around it, and what is written is not searched again.

use serde_json::{Value, json};

use super::oracle::{AWKWARD, any_value, apply, read_file, read_yaml};
use super::reached::Reached;
use super::{generate, resaved, seeds};

const SPELLINGS: [&str; 3] = ["${NAME}", "$(NAME)", "__NAME__"];

/// `A` and `B` stand inside strings, `WHOLE` is an unquoted field, and `UNKNOWN` has no entry.
struct Variables {
    spelling: &'static str,
    entries: Value,
}

impl Variables {
    fn any(random: &mut fastrand::Rng) -> Self {
        let spelling = random.choice(SPELLINGS).unwrap();
        let mut text = || match random.u8(..8) {
            0 => spelling.replace("NAME", random.choice(["A", "B", "WHOLE"]).unwrap()),
            1 => random.choice(["${", "$", "}", "7", "true", "'", "\""]).unwrap().to_owned(),
            _ => (*random.choice(AWKWARD).unwrap()).to_owned(),
        };
        let mut entries = json!({"A": text(), "B": text(), "WHOLE": text()});
        if random.u8(..3) == 0 {
            entries["WHOLE"] = any_value(random, 2);
        }
        Self { spelling, entries }
    }

    fn spell(&self, name: &str) -> String {
        self.spelling.replace("NAME", name)
    }

    /// A generated document, with variables in its scalars of every style and in its comments.
    fn document(&self, random: &mut fastrand::Rng) -> String {
        let generate::Generated { mut text, members, .. } = generate::document(random);
        let mut words: Vec<_> = members.into_values().map(|(_, value)| value).collect();
        words.retain(|value| {
            let spelled = &text[value.clone()];
            // Between brackets, an unquoted scalar cannot have braces.
            let is_allowed = spelled.ends_with('\n') || !self.spelling.contains('{');
            is_allowed
                && spelled.trim().starts_with('v')
                && spelled.trim().chars().all(|c| c.is_ascii_alphabetic())
        });
        words.sort_by_key(|value| std::cmp::Reverse(value.start));
        let [a, b, whole, unknown] = ["A", "B", "WHOLE", "UNKNOWN"].map(|name| self.spell(name));
        for value in words {
            let new = random.choice([whole.clone(), format!("x{a}"), format!("'{b}'")]).unwrap();
            let old = &text[value.clone()];
            text.replace_range(value, &old.replace(old.trim(), &new));
        }
        text.replace("first é", &format!("{a} é {unknown}"))
            .replace("last: line", &format!("last: {b}"))
            .replace("two", &format!("two {a}{b}"))
            .replace("'v", &format!("'{a}v"))
            .replace("\"v", &format!("\"{b}v"))
            .replace("# above", &format!("# above {a}"))
    }

    fn filled_text(&self, text: &str) -> String {
        let find = |name| Some((text.find(&self.spell(name))?, name));
        let Some((start, name)) = ["A", "B"].into_iter().filter_map(find).min() else {
            return text.to_owned();
        };
        let rest = self.filled_text(&text[start + self.spell(name).len()..]);
        format!("{}{}{rest}", &text[..start], self.entries[name].as_str().unwrap())
    }

    fn filled(&self, value: &Value) -> Value {
        match value {
            Value::String(text) if *text == self.spell("WHOLE") => match &self.entries["WHOLE"] {
                entry if entry == "7" => json!(7),
                entry if entry == "true" => json!(true),
                entry => entry.clone(),
            },
            Value::String(text) => json!(self.filled_text(text)),
            Value::Array(items) => items.iter().map(|item| self.filled(item)).collect(),
            Value::Object(map) => map.iter().map(|(key, it)| (key, self.filled(it))).collect(),
            other => other.clone(),
        }
    }

    fn rule(&self, path: &str) -> Value {
        json!({"sourceValue": self.entries, "targets": [{"select": {}, "fieldPaths": [path], "options": {"variables": self.spelling, "optional": true}}]})
    }
}

#[test]
fn a_variable_changes_its_own_scalar_only_and_in_one_pass() {
    let mut reached = Reached::default();
    for (seed, mut random) in seeds() {
        let variables = Variables::any(&mut random);
        let text = variables.document(&mut random);
        let text = resaved(&text, &mut random);
        let (before, rule) = (read_yaml(&text).expect(&text), variables.rule("**"));
        let context = format!("seed {seed}: {rule}\n{text}");
        let edited = apply(&[rule], &text).unwrap_or_else(|error| panic!("{error}\n{context}"));
        let expected = variables.filled(&before);
        assert_eq!(read_yaml(&edited).as_ref(), Some(&expected), "{context}\n=====\n{edited}");
        let comment = format!("# above {}", variables.spell("A"));
        assert_eq!(
            edited.matches(&comment).count(),
            text.matches(&comment).count(),
            "{context}\n=====\n{edited}"
        );

        reached.count_if(expected != before, variables.spelling);
        reached.count_if(variables.filled(&expected) != expected, "a second pass would differ");
        let has_whole = text.contains("WHOLE");
        reached.count_if(has_whole && !variables.entries["WHOLE"].is_string(), "not a string");
    }
    reached
        .at_least(20, SPELLINGS.into_iter().chain(["a second pass would differ", "not a string"]));
}

#[test]
fn a_variable_in_a_document_inside_a_string_leaves_that_document_sound() {
    let files = [
        ("a.json", r#"{"a": "<A>", "<A>": ["x <B> <A>"]}"#),
        ("a.yaml", "a: x<A>\n'<A>':\n- '<B>'\n- |\n  <A>\n  <B>\n"),
        ("a.toml", "a = '<A>'\n[t]\n'<A>' = [\"x <B>\", '''\n<A>''']\n"),
    ];
    for (seed, mut random) in seeds().step_by(3) {
        let variables = Variables::any(&mut random);
        let (key, text) = random.choice(files).unwrap();
        let text = text.replace("<A>", &variables.spell("A")).replace("<B>", &variables.spell("B"));
        let resource = serde_yaml::to_string(&json!({"kind": "Holder", key: text})).unwrap();
        let rule = variables.rule(&format!("[{key}].*.**"));
        let context = format!("seed {seed}: {rule}\n{resource}");
        let edited = apply(&[rule], &resource).unwrap_or_else(|error| panic!("{error}\n{context}"));
        let expected = variables.filled(&read_file(key, &text).unwrap());
        let actual = read_file(key, read_yaml(&edited).unwrap()[key].as_str().unwrap());
        assert_eq!(actual, Some(expected), "{context}\n=====\n{edited}");
    }
}
