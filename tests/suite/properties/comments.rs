//! Comments stay with their members when a list gains elements, and when `merge` brings entries.
//!
//! Each member has a name such as `m7_`, and its comments are `above7.`, `beside7.` and `below7.`.
//! Other projects' parsers judge the values, and the order of those words judges the comments.

use serde_json::{Value, json};

use super::generate;
use super::oracle::{Embedded, apply, read_file, read_yaml};
use super::reached::Reached;
use super::{resaved, seeds};

/// What ends a comment, or is structure, in one format or another.
const NOISE: &[&str] = &["", " \"", " it's", " a: b,", " }]", " # é", " // */", " \\", "\t="];

struct Writer<'r> {
    random: &'r mut fastrand::Rng,
    marker: &'static str,
    text: String,
    members: usize,
    comments: Vec<(&'static str, usize)>,
    /// The keys and values in quotes that YAML does not need.
    quoted: Vec<String>,
}

impl<'r> Writer<'r> {
    fn new(file: &str, random: &'r mut fastrand::Rng) -> Self {
        let marker = if file.ends_with("jsonc") { "//" } else { "#" };
        Self { random, marker, text: String::new(), members: 0, comments: vec![], quoted: vec![] }
    }

    fn next(&mut self) -> usize {
        self.members += 1;
        self.members
    }

    fn comment(&mut self, place: &'static str, owner: usize, before: &str, after: &str) {
        if self.random.bool() {
            let noise = self.random.choice(NOISE).unwrap();
            self.text += &format!("{before}{} {place}{owner}.{noise}{after}", self.marker);
            self.comments.push((place, owner));
        }
    }

    fn end_line(&mut self, owner: usize) {
        self.comment("beside", owner, " ", "");
        self.text.push('\n');
    }

    fn maybe_quoted(&mut self, word: &str) -> String {
        let quote = self.random.choice(["", "", "'", "\""]).unwrap();
        let spelled = format!("{quote}{word}{quote}");
        self.quoted.extend((!quote.is_empty()).then(|| spelled.clone()));
        spelled
    }

    fn block(&mut self, is_map: bool, indent: &str, depth: u32) {
        for _ in 0..self.random.usize(1..4) {
            let own = self.next();
            self.comment("above", own, indent, "\n");
            let lead =
                if is_map { self.maybe_quoted(&format!("m{own}_")) + ":" } else { "-".into() };
            self.text += &format!("{indent}{lead}");
            match self.random.u8(..5) {
                0 | 1 if depth > 0 && is_map => {
                    self.end_line(own);
                    let is_map = self.random.bool();
                    let step = self.random.choice(["    ", if is_map { " " } else { "" }]).unwrap();
                    self.block(is_map, &format!("{indent}{step}"), depth - 1);
                }
                0 if depth > 0 => {
                    self.text += &format!(" m{own}_: 1");
                    self.end_line(own);
                    self.block(true, &format!("{indent}  "), depth - 1);
                }
                2 => {
                    self.text += " |";
                    if is_map {
                        self.comment("beside", own, " ", "");
                    }
                    self.text += &format!("\n{indent}  m{own}_\n{indent}  # text\n");
                }
                _ => {
                    let value = self.maybe_quoted(&format!("m{own}_v"));
                    self.text += &format!(" {value}");
                    self.end_line(own);
                    self.comment("below", own, &format!("{indent}  "), "\n");
                }
            }
        }
    }

    /// JSON, which is also YAML, and without maps also TOML.
    fn brackets(&mut self, is_map: bool, indent: &str, depth: u32) {
        let (inner, count) = (format!("{indent}  "), self.random.usize(1..4));
        self.text += if is_map { "{\n" } else { "[\n" };
        for left in (0..count).rev() {
            let own = self.next();
            self.comment("above", own, &inner, "\n");
            self.text += &format!("{inner}\"m{own}_\"{}", if is_map { ": " } else { "" });
            let nests = is_map && depth > 0 && self.random.bool();
            if nests {
                let is_map = self.random.bool();
                self.brackets(is_map, &inner, depth - 1);
            } else if is_map {
                self.text += "1";
            }
            self.text += if left > 0 || self.random.bool() { "," } else { "" };
            if nests { self.text.push('\n') } else { self.end_line(own) }
        }
        self.text += &format!("{indent}{}", if is_map { "}" } else { "]" });
    }

    fn table(&mut self, path: &str, depth: u32) {
        for _ in 0..self.random.usize(1..3) {
            let own = self.next();
            self.comment("above", own, "", "\n");
            self.text += &format!("m{own}_ = ");
            if self.random.bool() {
                self.brackets(false, "", 0);
                self.text.push('\n');
            } else {
                self.text +=
                    self.random.choice(["1", "'#'", "{ a.b = '#', c = 1, a.d = 2 }"]).unwrap();
                self.end_line(own);
            }
        }
        for _ in 0..self.random.u32(..=depth) {
            let own = self.next();
            let path = format!("{path}m{own}_");
            // The comments of `[[a]]` are those of an element, which has no name.
            if self.random.bool() {
                self.text += &format!("[[{path}]]\n");
            } else {
                self.comment("above", own, "\n", "\n");
                self.text += &format!("[{path}]");
                self.end_line(own);
            }
            self.table(&format!("{path}."), 0);
        }
    }

    /// A list under `list`, with several members on some lines.
    fn crowded(&mut self, count: usize, indent: &str) {
        let mut starts_line = self.random.bool();
        self.text += if starts_line { "[\n" } else { "[" };
        for left in (0..count).rev() {
            let own = self.next();
            if starts_line {
                let column = self.random.choice([indent, indent, " "]).unwrap();
                self.comment("above", own, column, "\n");
                self.text += indent;
            }
            let comma = if left > 0 || self.random.bool() { "," } else { "" };
            self.text += &format!("\"m{own}_\"{comma}");
            let ends_line = self.random.u8(..3) > 0;
            if ends_line {
                self.end_line(own);
            }
            if ends_line && starts_line {
                self.comment("below", own, &format!("{indent}    "), "\n");
            }
            starts_line = ends_line;
        }
        self.text += if starts_line { " ]" } else { "]" };
    }

    /// Checks that each comment is there once, and that no other member has come between it and its own.
    fn check(&self, edited: &str, context: &str) {
        let names = || {
            (1..=self.members + 9).flat_map(|it| {
                edited
                    .match_indices(&format!("m{it}_"))
                    .map(move |(at, _)| (at, it))
                    .collect::<Vec<_>>()
            })
        };
        let is_nested = |at: usize| {
            let line = edited[..at].rsplit('\n').next().unwrap().replace(['"', '\''], "");
            ["_ = [", "_: [", "_: {"].iter().any(|start| line.contains(start))
        };
        for &(place, owner) in &self.comments {
            let found: Vec<_> = edited.match_indices(&format!("{place}{owner}.")).collect();
            let [(at, _)] = found[..] else { panic!("{place}{owner}, {context}") };
            let nearest = match place {
                // A header of TOML starts with the names of the tables around it.
                "above" => names()
                    .filter(|it| {
                        it.0 > at && !edited[it.0..].split_once('_').unwrap().1.starts_with('.')
                    })
                    .min(),
                // Between brackets, a collection without comments is on the line of its key.
                _ => names().filter(|it| it.0 < at && !is_nested(it.0)).max(),
            };
            let (name_at, name) = nearest.unwrap();
            assert_eq!(name, owner, "{place}{owner}, {context}");
            let is_on_its_line = place != "beside" || !edited[name_at..at].contains('\n');
            assert!(is_on_its_line, "{place}{owner}, {context}");
        }
    }
}

/// Applies a rule to files in the strings of a resource, and gives the last one's new text.
fn edited(rule: Value, files: &[(&str, &str)]) -> String {
    let mut holder = json!({"kind": "Holder"});
    files.iter().for_each(|(name, text)| holder[name] = json!(text));
    let edited = apply(&[rule], &holder.to_string()).unwrap_or_else(|it| panic!("{it}\n{holder}"));
    let holder: Value = serde_json::from_str(&edited).unwrap();
    holder[files.last().unwrap().0].as_str().unwrap().to_owned()
}

fn read(file: &str, text: &str) -> Value {
    read_file(file, text.trim_start_matches('\u{feff}'))
        .unwrap_or_else(|| panic!("{file}:\n{text}"))
}

#[test]
fn an_inserted_element_takes_no_comment_from_another() {
    let mut reached = Reached::default();
    for (seed, mut random) in seeds() {
        let forms = [
            ("a.yaml", "block"),
            ("a.yaml", "top"),
            ("a.yaml", "flow"),
            ("a.jsonc", "flow"),
            ("a.toml", "flow"),
            ("a.toml", "tables"),
        ];
        let ((file, form), count) = (random.choice(forms).unwrap(), random.usize(1..5));
        let mut writer = Writer::new(file, &mut random);
        match (file, form) {
            (_, "block" | "top") => {
                writer.text += if form == "top" { "" } else { "list:\n" };
                let indent = writer.random.choice(["", "  "]).unwrap();
                for own in (0..count).map(|_| writer.next()).collect::<Vec<_>>() {
                    let column =
                        writer.random.choice([indent, "", if own == 1 { "   " } else { "" }]);
                    writer.comment("above", own, column.unwrap(), "\n");
                    let key = writer.random.choice(["", "name: ", "- "]).unwrap();
                    writer.text += &format!("{indent}- {key}m{own}_");
                    writer.end_line(own);
                    writer.comment("below", own, &format!("{indent}  "), "\n");
                    writer.text += writer.random.choice(["", "", "\n"]).unwrap();
                }
            }
            (_, "tables") => {
                for own in (0..count).map(|_| writer.next()).collect::<Vec<_>>() {
                    writer.comment("above", own, "", "\n");
                    writer.text += &format!("[[list]]\nname = 'm{own}_'");
                    writer.end_line(own);
                    writer.comment("below", own, "", "\n");
                    writer.text.push('\n');
                }
            }
            _ => {
                let (start, end) = match file {
                    "a.jsonc" => ("{\"list\": ", "}\n"),
                    "a.toml" => ("list = ", "\n"),
                    _ => ("list: ", "\n"),
                };
                writer.text += start;
                writer.crowded(count, "  ");
                writer.text += end;
            }
        }
        let text = resaved(&writer.text, writer.random);
        let mut expected = read(file, &text);
        let list = if form == "top" { &mut expected } else { &mut expected["list"] };
        let index = writer.random.usize(..=count);
        for extra in 1..=writer.random.usize(1..3) {
            let name = format!("m{}_", count + extra);
            let is_map = form == "tables" || writer.random.bool();
            list.as_array_mut()
                .unwrap()
                .insert(index, if is_map { json!({"name": name}) } else { json!(name) });
        }
        let path = format!(
            "[{file}]{}.{}",
            if form == "top" { "" } else { ".list" },
            index.min(count - 1)
        );
        let added = &list.as_array().unwrap()[index..][..list.as_array().unwrap().len() - count];
        let options = json!({"insert": if index == count { "after" } else { "before" }});
        let target = json!({"select": {}, "fieldPaths": [path], "options": options});
        let rule = json!({"sourceValue": added, "targets": [target]});
        let edited = edited(rule, &[(file, &text)]);
        let context = format!("seed {seed}:\n{text}\n=====\n{edited}");
        assert_eq!(read(file, &edited), expected, "{context}");
        writer.check(&edited, &context);
        reached.count(if index == 0 {
            "first"
        } else if index < count {
            "between"
        } else {
            "last"
        });
    }
    reached.at_least(100, ["first", "between", "last"]);
}

#[test]
fn a_merged_entry_comes_with_its_comments_and_quotes() {
    const TARGETS: [(&str, &str); 7] = [
        ("to.yaml", "# own\ninto:\n    own: 1 # own\nlast: 1\n"),
        ("to.yaml", "into: {} # own\n"),
        ("to.yaml", "first: |\n  text\n"),
        ("to.yaml", "into: {\n  own: 1 # own\n}\n"),
        ("to.jsonc", "{\n\t// own\n\t\"into\": {\n\t\t\"own\": 1}\n}\n"),
        ("to.jsonc", "{\n  \"into\": {}, // own\n}\n"),
        ("to.toml", "[into]\nown = 1 # own\n\n[last]\n"),
    ];
    let mut reached = Reached::default();
    for (seed, mut random) in seeds() {
        let from = random
            .choice(["from.yaml", "from.yaml", "flow.yaml", "from.jsonc", "from.toml"])
            .unwrap();
        let (to, target) = random.choice(TARGETS).unwrap();
        let target = resaved(target, &mut random);
        let mut writer = Writer::new(from, &mut random);
        match from {
            "from.yaml" => writer.block(true, "", 2),
            "from.toml" => writer.table("", 2),
            _ => writer.brackets(true, "", 2),
        }
        let source = resaved(&writer.text, writer.random);
        let rule = json!({
            "source": {"kind": "Holder", "fieldPath": format!("[{from}]")},
            "targets": [{"select": {}, "fieldPaths": [format!("[{to}].into")], "options": {"merge": true, "create": true}}],
        });
        let edited = edited(rule, &[(from, &source), (to, &target)]);
        let context = format!("seed {seed}:\n{source}\n=====\n{edited}");
        let mut expected = read(to, &target);
        for (key, value) in read(from, &source).as_object().unwrap() {
            expected["into"][key] = value.clone();
        }
        assert_eq!(read(to, &edited), expected, "{context}");
        assert_eq!(
            edited.matches(" own\n").count()
                + edited.matches(" own\r").count()
                + usize::from(edited.ends_with(" own")),
            target.matches("# own").count() + target.matches("// own").count(),
            "{context}"
        );
        // In TOML, a list of maps has no line for its key, or else none for its entries.
        if to == "to.toml" && from != "from.toml" && edited.contains("[[") || edited.contains("{ m")
        {
            continue;
        }
        writer.check(&edited, &context);
        for quoted in writer.quoted.iter().filter(|_| to == "to.yaml") {
            assert!(edited.contains(quoted), "{quoted}, {context}");
        }
        reached.count(to);
    }
    reached.at_least(100, ["to.yaml", "to.jsonc", "to.toml"]);
}

#[test]
fn a_secret_leaves_its_comments_behind() {
    for (seed, mut random) in seeds().step_by(5) {
        let mut writer = Writer::new("a.yaml", &mut random);
        writer.block(true, "  ", 0);
        let secret = format!("kind: Secret\n# above\nstringData: # beside\n{}", writer.text);
        let rule = json!({
            "source": {"kind": "Secret", "fieldPath": "stringData"},
            "targets": [{"select": {"kind": "Holder"}, "fieldPaths": ["into"], "options": {"merge": true, "create": true}}],
        });
        let edited = apply(&[rule], &format!("{secret}---\nkind: Holder\n")).unwrap();
        let holder = edited.strip_prefix(&secret).unwrap();
        assert_eq!(read_yaml(holder).unwrap()["into"], read_yaml(&secret).unwrap()["stringData"]);
        assert!(!holder.replace("# text", "").contains('#'), "seed {seed}:\n{edited}");
    }
}

#[test]
fn no_layout_lets_a_comment_change_a_merged_value() {
    let merged = seeds().step_by(3).filter(|(_, random)| {
        let mut random = random.clone();
        let text = resaved(&generate::document(&mut random).text, &mut random);
        Embedded { key: "from.yaml", text: &text }.check_merge(&mut random)
    });
    assert!(merged.count() > 100);
}
