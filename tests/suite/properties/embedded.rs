//! Edits to documents inside strings.

use std::ops::Range;

use serde_json::{Value, json};

use super::oracle::{
    AWKWARD, Edit, Embedded, Operation, apply, is_beyond_its_reader, read_file, read_yaml,
};
use super::reached::Reached;
use super::{resaved, seeds};
use crate::env_files::can_be_spelled;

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

/// The ways to spell each piece of a line that assigns a value.
struct Format {
    key: &'static str,
    comment: &'static str,
    leads: &'static [&'static str],
    signs: &'static [&'static str],
    values: &'static [&'static str],
    ends: &'static [&'static str],
    has_sections: bool,
}

const YAML: Format = Format {
    key: "a.yaml",
    comment: "# café\n",
    leads: &[""],
    signs: &[": ", " :   "],
    values: &["old", "'old'", "\"\\u00e9\"", "0x10"],
    ends: &["\n", "  # why\n"],
    has_sections: false,
};

const FORMATS: [Format; 6] = [
    YAML,
    Format {
        key: "a.json",
        comment: "\n",
        leads: &["  ", "\t"],
        values: &["\"old\"", "\"\\u00e9\\/\"", "1.50", "[1,  2]"],
        ends: &[",\n", " ,\n"],
        ..YAML
    },
    Format {
        key: "a.toml",
        leads: &["", "  "],
        signs: &[" = ", "="],
        values: &["'old'", "\"\\u00e9\"", "0x10", "1_000"],
        has_sections: true,
        ..YAML
    },
    Format {
        key: "a.properties",
        comment: "! note\n",
        signs: &[" = ", "=", ": "],
        values: &["old", "\\u00e9", "a \\\n  b"],
        ends: &["\n"],
        ..YAML
    },
    Format {
        key: "a.env",
        leads: &["", "export "],
        signs: &["="],
        values: &["old", "'o d'", "\"o\\\"d\""],
        ..YAML
    },
    Format {
        key: "a.ini",
        comment: "; café\n",
        signs: &[" = ", "=", ": "],
        values: &["old", "\"o d\""],
        ends: &["\n", " ; why\n"],
        has_sections: true,
        ..YAML
    },
];

struct Field {
    path: Vec<Value>,
    /// With the comment above it.
    lines: Range<usize>,
    value: Range<usize>,
}

impl Format {
    fn any_file(&self, random: &mut fastrand::Rng) -> (String, Vec<Field>) {
        let is_json = self.key.ends_with("json");
        // A literal block whose first line is indented needs another header, so TOML has a title.
        let mut text = match self.key {
            "a.json" => "{\n",
            "a.toml" => "# Title\n\n",
            _ => "",
        }
        .to_owned();
        let (mut fields, mut section) = (Vec::new(), None);
        for key in ["a", "b", "c", "d"] {
            if self.has_sections && random.u8(..3) == 0 {
                text += &format!("[s{key}]\n");
                section = Some(json!(format!("s{key}")));
            }
            let start = text.len();
            text += if random.bool() { self.comment } else { "" };
            text += random.choice(self.leads).unwrap();
            text += &if is_json { format!("\"{key}\"") } else { key.to_owned() };
            text += random.choice(self.signs).unwrap();
            let value_start = text.len();
            text += random.choice(self.values).unwrap();
            let value = value_start..text.len();
            text += random.choice(self.ends).unwrap();
            let path = section.iter().cloned().chain([json!(key)]).collect();
            fields.push(Field { path, lines: start..text.len(), value });
        }
        text += if is_json { "  \"z\": 0\n}\n" } else { "" };
        (text, fields)
    }
}

/// The start of a text, as it stands in a literal block or between double quotes.
fn spelled(text: &str, is_literal: bool) -> String {
    if is_literal {
        let indented = |line| if line == "\n" { "\n".to_owned() } else { format!("    {line}") };
        return text.split_inclusive('\n').map(indented).collect();
    }
    let quoted = json!(text).to_string().replace('é', "\\xe9");
    quoted[1..quoted.len() - 1].to_owned()
}

/// Whether `edited` is `text` with something put in at one place.
fn is_insertion(text: &str, edited: &str) -> bool {
    let same = text.bytes().zip(edited.bytes()).take_while(|(old, new)| old == new).count();
    edited.as_bytes()[same..].ends_with(&text.as_bytes()[same..])
}

#[test]
fn an_edit_inside_a_string_keeps_the_bytes_around_it() {
    let mut reached = Reached::default();
    for (seed, mut random) in seeds() {
        let format = random.choice(&FORMATS).unwrap();
        let (key, (file, fields)) = (format.key, format.any_file(&mut random));
        let Field { mut path, lines, value: old } = random.choice(fields).unwrap();
        let operation = random.choice([Operation::Set, Operation::Delete, Operation::Add]).unwrap();
        if operation == Operation::Add {
            *path.last_mut().unwrap() = json!("added");
        }
        let value = if random.bool() { "new" } else { random.choice(AWKWARD).unwrap() };
        let edit = Edit { operation, path, value: json!(value) };

        let is_literal = random.bool();
        let (open, close) = if is_literal { ("| # file\n", "") } else { ("\"", "\" # file\n") };
        let head = format!("kind: Holder\n{key}: {open}");
        let resource = format!("{head}{}{close}last:   1\n", spelled(&file, is_literal));
        let edited = match apply(&[edit.rule(&format!("[{key}]"))], &resource) {
            Err(error)
                if (key == "a.ini" && value.contains(['\n', '"']))
                    || (key == "a.env" && !can_be_spelled(value)) =>
            {
                assert!(error.to_string().contains("no escape for"), "seed {seed}: {error}");
                continue;
            }
            result => result.unwrap_or_else(|error| panic!("seed {seed}: {error}\n{resource}")),
        };
        let context = format!("seed {seed}: {edit:?}\n{resource}\n=====\n{edited}");
        let new_file = read_yaml(&edited).expect(&context)[key].as_str().unwrap().to_owned();
        if !is_beyond_its_reader(key, &new_file) {
            let mut expected = read_file(key, &file).expect(&context);
            edit.apply(&mut expected);
            assert_eq!(read_file(key, &new_file), Some(expected), "{context}");
        }

        // A YAML block scalar moves the comment of its line, and may begin on the line below.
        let own = match operation {
            Operation::Set if key == "a.yaml" && value.contains('\n') => old.start..lines.end,
            Operation::Set => old,
            _ => lines,
        };
        let is_local = |text: &str, edited: &str, own: Range<usize>| match operation {
            Operation::Add => is_insertion(text, edited),
            _ => edited.starts_with(&text[..own.start]) && edited.ends_with(&text[own.end..]),
        };
        assert!(is_local(&file, &new_file, own.clone()), "{context}");
        // A literal block cannot hold every character, so it may have to become a quoted string. A
        // quoted one is spelled again if the text that is replaced has an unusual escape.
        let is_respelled = match is_literal {
            true => new_file.contains(['\u{1}', '\u{85}', '\u{2028}', '\r']),
            false => operation != Operation::Add && file[own.clone()].contains('é'),
        };
        if !is_respelled {
            let outer = |at| head.len() + spelled(&file[..at], is_literal).len();
            assert!(is_local(&resource, &edited, outer(own.start)..outer(own.end)), "{context}");
            reached.count(format!("{key} {operation:?} {is_literal}"));
        }
    }
    for operation in ["Set", "Delete", "Add"] {
        for is_literal in [false, true] {
            reached.at_least(10, FORMATS.map(|it| format!("{} {operation} {is_literal}", it.key)));
        }
    }
}
