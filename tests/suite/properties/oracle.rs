//! Properties that hold for any text, judged by independent parsers. The fuzz targets share this file.

use krm_replace::{Error, Rules};
use serde::Deserialize;
use serde_json::{Value, json};

/// Strings that a careless writer would retype, truncate or turn into structure.
pub const AWKWARD: &[&str] = &[
    "word",
    "two words",
    "",
    " lead",
    "trail ",
    "yes",
    "1.10",
    "012",
    "null",
    "a: b",
    "a #b",
    "- x",
    "*a",
    "&a",
    "!t",
    "{x}",
    "[x]",
    "x,y",
    "it's",
    "\"q\"",
    "back\\slash",
    "tab\there",
    "l1\nl2",
    "l1\nl2\n",
    "l1\n\n",
    "\nlate",
    "  indented\nx\n",
    "a\n# not a comment\n",
    "x\r\ny",
    "---",
    "...\n",
    "é😀",
    "\u{85}",
    "a\u{2028}b",
    "\u{1}",
    "<<",
    "?",
    "%x",
    "a=b",
    "$HOME",
    "k: v\nkind: Evil",
    "x ; y",
    "url:8080",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    Set,
    Delete,
    /// A new key in a map, or a new element in a list.
    Add,
}

#[derive(Debug)]
pub struct Edit {
    pub operation: Operation,
    /// Keys and indexes.
    pub path: Vec<Value>,
    pub value: Value,
}

pub fn any_value(random: &mut fastrand::Rng, depth: u32) -> Value {
    let children = |random: &mut fastrand::Rng| {
        (0..random.usize(..3)).map(|_| any_value(random, depth - 1)).collect::<Vec<_>>()
    };
    match random.u8(..if depth == 0 { 8 } else { 11 }) {
        0 => json!(random.i32(70_000..80_000)),
        1 => json!(random.bool()),
        2..8 => json!(random.choice(AWKWARD)),
        8 => children(random).into(),
        _ => children(random)
            .into_iter()
            .map(|child| (random.choice(AWKWARD).unwrap().replace("<<", "<"), child))
            .collect(),
    }
}

impl Edit {
    /// An edit to some field of `root`.
    pub fn any(root: &Value, random: &mut fastrand::Rng) -> Option<Self> {
        let (mut node, mut path) = (root, Vec::new());
        while path.is_empty() || random.u8(..4) > 0 {
            let is_spellable = |key: &String| {
                !key.is_empty() && key.chars().all(|c| c.is_ascii_alphabetic() || "_. ".contains(c))
            };
            let children: Vec<_> = match node {
                Value::Array(items) => {
                    items.iter().enumerate().map(|(index, item)| (json!(index), item)).collect()
                }
                Value::Object(map) => map
                    .iter()
                    .filter(|(key, _)| is_spellable(key))
                    .map(|(key, child)| (json!(key), child))
                    .collect(),
                _ => Vec::new(),
            };
            let Some((step, child)) = random.choice(children) else { break };
            path.push(step);
            node = child;
        }
        let operation = random.choice([Operation::Set, Operation::Delete, Operation::Add])?;
        match (operation, node) {
            (Operation::Add, Value::Array(items)) => path.push(json!(items.len())),
            (Operation::Add, Value::Object(map)) if !map.contains_key("added") => {
                path.push(json!("added"))
            }
            (Operation::Add, _) => return None,
            _ => {}
        }
        // A list that is a reshuffle of the old one has elements to keep, drop and insert.
        let value = match (operation, node) {
            (Operation::Set, Value::Array(items))
                if random.bool()
                    && items
                        .iter()
                        .all(|item| item.as_str().is_some_and(|text| text.starts_with('v'))) =>
            {
                let kept = items
                    .iter()
                    .flat_map(|item| [json!("new"), item.clone()])
                    .filter(|_| random.bool());
                kept.collect()
            }
            _ => any_value(random, 2),
        };
        (!path.is_empty()).then_some(Self { operation, path, value })
    }

    /// The rule that makes the edit, below `prefix`.
    pub fn rule(&self, prefix: &str) -> Value {
        let segments = self.path.iter().map(|step| {
            step.as_str().map_or_else(|| format!(".{step}"), |key| format!(".[{key}]"))
        });
        let (value, options) = match self.operation {
            Operation::Delete => (&Value::Null, json!({"followAliases": false})),
            _ => (&self.value, json!({"create": true, "coerce": "keep", "followAliases": false})),
        };
        json!({"sourceValue": value, "targets": [{"select": {}, "fieldPaths": [prefix.to_owned() + &segments.collect::<String>()], "options": options}]})
    }

    pub fn apply(&self, root: &mut Value) {
        let (last, parents) = self.path.split_last().unwrap();
        let parent = parents.iter().fold(root, |node, step| match step.as_str() {
            Some(key) => &mut node[key],
            None => &mut node[step.as_u64().unwrap() as usize],
        });
        let index = last.as_u64().unwrap_or_default() as usize;
        match (parent, self.operation) {
            (Value::Array(items), Operation::Delete) => drop(items.remove(index)),
            (Value::Array(items), Operation::Add) => items.push(self.value.clone()),
            (Value::Array(items), Operation::Set) => items[index] = self.value.clone(),
            (Value::Object(map), Operation::Delete) => drop(map.remove(last.as_str().unwrap())),
            (parent, _) => parent[last.as_str().unwrap()] = self.value.clone(),
        }
    }
}

pub fn config(rules: &[Value]) -> String {
    json!({"apiVersion": "krm-replace.dev/v1", "kind": "Replacements", "replacements": rules})
        .to_string()
}

pub fn apply(rules: &[Value], text: &str) -> Result<String, Error> {
    Ok(Rules::parse(&config(rules))?.apply(text)?.text)
}

/// One YAML document as libyaml reads it, with merge keys applied and tags dropped.
pub fn read_yaml(text: &str) -> Option<Value> {
    fn plain(value: serde_yaml::Value) -> Option<Value> {
        Some(match value {
            serde_yaml::Value::Tagged(tagged) => plain(tagged.value)?,
            serde_yaml::Value::Sequence(items) => {
                items.into_iter().map(plain).collect::<Option<_>>()?
            }
            serde_yaml::Value::Mapping(map) => {
                let entries = map.into_iter().map(|(key, value)| {
                    Some((
                        if let serde_yaml::Value::String(key) = key { key } else { None? },
                        plain(value)?,
                    ))
                });
                let mut map: serde_json::Map<_, _> = entries.collect::<Option<_>>()?;
                let merged = match map.get("<<") {
                    Some(Value::Array(maps)) if maps.iter().all(Value::is_object) => maps.clone(),
                    Some(one @ Value::Object(_)) => vec![one.clone()],
                    _ => return Some(map.into()),
                };
                map.remove("<<");
                for (key, value) in merged.iter().filter_map(Value::as_object).flatten() {
                    map.entry(key).or_insert_with(|| value.clone());
                }
                map.into()
            }
            scalar => serde_json::to_value(scalar).ok()?,
        })
    }
    let mut documents = serde_yaml::Deserializer::from_str(text.trim_start_matches('\u{feff}'));
    let value = serde_yaml::Value::deserialize(documents.next()?).ok()?;
    documents.next().is_none().then(|| plain(value))?
}

/// JSON with comments and trailing commas, and none of the rest of JSON5.
pub fn read_jsonc(text: &str) -> Option<Value> {
    let options = jsonc_parser::ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    jsonc_parser::parse_to_serde_value(text.trim_start_matches('\u{feff}'), &options).ok()
}

/// The crate that reads properties drops a last entry that ends in a backslash.
fn is_cut_short(properties: &str) -> bool {
    properties.trim_end().ends_with('\\')
}

fn is_name(line: &str) -> bool {
    !line.is_empty() && line.chars().all(|c| c.is_ascii_alphabetic())
}

fn read_env(text: &str) -> Option<Value> {
    // dotenvy keeps the carriage return of a line end between quotes.
    let text = text.replace("\r\n", "\n");
    let entries = dotenvy::from_read_iter(text.as_bytes()).filter(|entry| {
        // Nor does it know Compose's bare name, which has no value.
        !matches!(entry, Err(dotenvy::Error::LineParse(line, _)) if is_name(line.trim()))
    });
    entries.map(Result::ok).collect()
}

fn read_ini(text: &str) -> Option<Value> {
    // rust-ini knows no key without a value, and loses a character when it is asked to join
    // indented lines in a file with comments. So it is given one line with a sign for each key.
    const BREAK: &str = "\u{e000}";
    let lines = text.lines().map(|line| match line.trim_start_matches(' ') {
        rest if rest.len() < line.len() && is_name(rest) => format!("{BREAK}{rest}"),
        _ if is_name(line) => format!("\n{line} ="),
        _ => format!("\n{line}"),
    });
    let file = ini::Ini::load_from_str_noescape(&lines.collect::<String>()).ok()?;
    let mut root = json!({});
    for (section, entries) in &file {
        let map = match section {
            Some(name) => root.as_object_mut()?.entry(name).or_insert(json!({})),
            None => &mut root,
        };
        for (key, value) in entries {
            // It takes the comment after an empty value for the value.
            let value = if value.starts_with("; ") { "" } else { value };
            map.as_object_mut()?.insert(key.to_owned(), json!(value.replace(BREAK, "\n")));
        }
    }
    Some(root)
}

/// Nothing, if it holds a date, which JSON lacks, or an integer that TOML need not accept.
fn from_toml(item: &toml_spanner::Item) -> Option<Value> {
    use toml_spanner::Value as Toml;
    match item.value() {
        Toml::String(text) => Some(json!(text)),
        Toml::Integer(number) => Some(json!(i64::try_from(number.as_i128()).ok()?)),
        Toml::Float(number) => Some(json!(number)),
        Toml::Boolean(flag) => Some(json!(flag)),
        Toml::Array(items) => items.iter().map(from_toml).collect(),
        Toml::Table(table) => {
            table.into_iter().map(|(key, item)| Some((key.name, from_toml(item)?))).collect()
        }
        Toml::DateTime(_) => None,
    }
}

/// A file as another project's parser reads it. The ending of `name` gives the format.
pub fn read_file(name: &str, text: &str) -> Option<Value> {
    match name.rsplit('.').next()? {
        "json" => serde_json::from_str(text).ok(),
        "jsonc" => read_jsonc(text),
        "toml" => from_toml(
            toml_spanner::parse(text, &toml_spanner::Arena::new()).ok()?.table().as_item(),
        ),
        "properties" if is_cut_short(text) || !text.is_ascii() => None,
        "properties" => serde_json::to_value(java_properties::read(text.as_bytes()).ok()?).ok(),
        "env" => read_env(text),
        "ini" => read_ini(text),
        _ => read_yaml(text),
    }
}

/// Whether the text has an escape that is right, but that the parser for its format lacks.
pub fn is_beyond_its_reader(name: &str, text: &str) -> bool {
    match name.rsplit('.').next() {
        Some("properties") => !text.is_ascii() || text.contains("\\ud") || is_cut_short(text),
        Some("env") => text.contains("\\r"),
        _ => false,
    }
}

pub fn holds_only_text(name: &str) -> bool {
    [".properties", ".env", ".ini"].iter().any(|ending| name.ends_with(ending))
}

/// The text of a file as the one field of a resource.
pub struct Embedded<'a> {
    pub key: &'a str,
    pub text: &'a str,
}

impl Embedded<'_> {
    fn run(&self, edit: &Edit) -> Result<String, Error> {
        let resource = json!({"kind": "Holder", self.key: self.text});
        let edited = apply(&[edit.rule(&format!("[{}]", self.key))], &resource.to_string())?;
        let resource: Value = serde_json::from_str(&edited).expect("JSON stays JSON");
        Ok(resource[self.key].as_str().unwrap().to_owned())
    }

    /// A text that no other parser can judge may be edited or refused, but must not trip us up.
    pub fn probe(&self) {
        let edit =
            Edit { operation: Operation::Add, path: vec![json!("added")], value: json!("x") };
        let refusal = self.run(&edit).err().map(|error| error.to_string()).unwrap_or_default();
        assert!(!refusal.contains("bug in"), "{refusal}\n{:?}", self.text);
    }

    /// Merged into another file, with whatever comments it brings, the text gives its values and no
    /// others. Returns whether that could be judged.
    pub fn check_merge(&self, random: &mut fastrand::Rng) -> bool {
        let targets = [
            ("to.yaml", "into: {}\n"),
            ("to.yaml", "{\n  into: {},\n}\n"),
            ("to.jsonc", "{ // own\n  \"into\": {}\n}\n"),
            ("to.toml", "[into]\n"),
        ];
        let (to, target) = random.choice(targets).unwrap();
        let rule = json!({
            "source": {"kind": "Holder", "fieldPath": format!("[{}]", self.key)},
            "targets": [{"select": {}, "fieldPaths": [format!("[{to}].into")], "options": {"merge": true}}],
        });
        let merged = |source: &str| {
            let resource = json!({"kind": "Holder", self.key: source, to: target});
            let edited = apply(std::slice::from_ref(&rule), &resource.to_string());
            let refusal = edited.as_ref().err().map(Error::to_string).unwrap_or_default();
            let is_our_fault = refusal.contains("bug in") || refusal.contains("reads back");
            assert!(!is_our_fault, "{refusal}\n{source:?}");
            let resource: Value = serde_json::from_str(&edited.ok()?).expect("JSON stays JSON");
            Some(resource[to].as_str().unwrap().to_owned())
        };
        let (Some(edited), Some(expected)) = (merged(self.text), read_file(self.key, self.text))
        else {
            return false;
        };
        // A null is not merged, and a bare `yes` becomes a boolean in the other formats.
        let is_plain = |it: &Value| {
            let (text, words) =
                (it.to_string().to_lowercase(), ["y", "n", "yes", "no", "on", "off"]);
            !text.contains("null")
                && !words.iter().any(|word| text.contains(&format!("\"{word}\"")))
        };
        if !expected.is_object() || !is_plain(&expected) || expected.to_string().contains("<<") {
            return false;
        }
        let actual = read_file(to, &edited);
        assert_eq!(actual, Some(json!({"into": expected})), "\n{:?}\n{edited}", self.text);
        true
    }

    /// What the independent parser accepts, we accept; an edit reads back as intended; and nothing
    /// else changes. Returns whether an edit was made and read back.
    pub fn check(&self, random: &mut fastrand::Rng) -> bool {
        let Some((mut expected, mut edit)) = read_file(self.key, self.text)
            .and_then(|root| Some((root.clone(), Edit::any(&root, random)?)))
        else {
            self.probe();
            return false;
        };
        if holds_only_text(self.key) {
            edit.value = json!(random.choice(AWKWARD));
            // A section cannot become a string.
            if let ([key], Operation::Set) = (&edit.path[..], edit.operation)
                && expected[key.as_str().unwrap()].is_object()
            {
                return false;
            }
        }
        let edited = match self.run(&edit) {
            Ok(edited) => edited,
            Err(error) => {
                let is_stated = ["the limit on", "no escape for", "half a character"]
                    .iter()
                    .any(|reason| error.to_string().contains(reason));
                // An edit can make an indented line continue the one above it.
                let is_indented =
                    self.text.split(['\n', '\r']).any(|line| line.starts_with([' ', '\t']));
                let is_stated =
                    is_stated || (is_indented && error.to_string().contains("written as INI"));
                assert!(is_stated, "{error}\n{edit:?}\n{:?}", self.text);
                return false;
            }
        };
        if is_beyond_its_reader(self.key, &edited) {
            return false;
        }
        edit.apply(&mut expected);
        let actual = read_file(self.key, &edited);
        assert_eq!(actual, Some(expected), "\n{edit:?}\n{:?}\n{edited:?}", self.text);
        true
    }
}
