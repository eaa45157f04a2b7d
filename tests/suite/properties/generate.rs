//! Writes random YAML in every style, and remembers which bytes belong to which field.

use std::collections::HashMap;
use std::ops::Range;

use serde_json::{Value, json};

#[derive(Default)]
pub struct Generated {
    pub text: String,
    /// In the order of the text.
    pub aliases: Vec<Alias>,
    pub block_scalars: Vec<Range<usize>>,
    /// By path: the member with its own comments, and what follows its colon or dash.
    pub members: HashMap<Vec<Value>, (Range<usize>, Range<usize>)>,
}

pub struct Alias {
    /// The field that the alias is, or the map that it is merged into.
    pub path: Vec<Value>,
    /// The field that has the anchor.
    pub anchor: Vec<Value>,
    pub is_merge: bool,
    /// What may change if it has to be spelled out.
    pub bytes: Range<usize>,
}

#[derive(Clone)]
struct Anchor {
    name: String,
    path: Vec<Value>,
    is_map: bool,
}

struct Generator<'a> {
    random: &'a mut fastrand::Rng,
    out: Generated,
    path: Vec<Value>,
    /// The anchors that are complete. Nothing, if none are to be made.
    anchors: Option<Vec<Anchor>>,
    serial: u32,
}

pub fn document(random: &mut fastrand::Rng) -> Generated {
    let out = Generated {
        text: random.choice(["", "# header\n", "---\n", "%YAML 1.1\n---\n"]).unwrap().to_owned(),
        ..Generated::default()
    };
    let anchors = (random.u8(..4) == 0).then(Vec::new);
    let mut generator = Generator { random, out, path: Vec::new(), anchors, serial: 0 };
    generator.push("kind: Generated\n");
    generator.block(true, 0, false, 3);
    generator.out
}

impl Generator<'_> {
    fn push(&mut self, text: &str) {
        self.out.text.push_str(text);
    }

    fn one_in(&mut self, chances: u8) -> bool {
        self.random.u8(..chances) == 0
    }

    fn pick(&mut self, choices: &[&str]) {
        let choice = self.random.choice(choices).unwrap();
        self.push(choice);
    }

    /// A word that no other part of the document has.
    fn word(&mut self, first: char) -> String {
        self.serial += 1;
        std::iter::once(first)
            .chain(self.serial.to_string().bytes().map(|digit| char::from(digit - b'0' + b'a')))
            .collect()
    }

    fn end_line(&mut self) {
        self.pick(&["\n", "\n", "\n", " # note\n", "  \n"]);
    }

    /// Writes one member. `content` returns where its value begins.
    fn member(&mut self, step: Value, start: usize, content: impl FnOnce(&mut Self) -> usize) {
        self.path.push(step);
        let lead = content(self);
        let end = self.out.text.len();
        self.out.members.insert(self.path.clone(), (start..end, lead..end));
        self.path.pop();
    }

    fn block(&mut self, is_map: bool, column: usize, mut follows_dash: bool, depth: u32) {
        let indent = " ".repeat(column);
        for index in 0..self.random.usize(1..4) {
            if !follows_dash && self.one_in(6) {
                self.push("\n");
            }
            let mut start = self.out.text.len();
            if !std::mem::take(&mut follows_dash) {
                if self.one_in(4) {
                    self.push(&format!("{indent}# above\n"));
                }
                self.push(&indent);
            }
            let key = self.word('k');
            let merged = self.anchors.iter().flatten().rfind(|anchor| anchor.is_map).cloned();
            if let Some(anchor) = merged.filter(|_| is_map && index == 0 && self.one_in(2)) {
                let merge_start = start;
                self.push(&format!("<<: *{}\n", anchor.name));
                start = self.out.text.len();
                self.push(&indent);
                self.record_alias(anchor, true, merge_start);
            }
            self.member(if is_map { json!(key) } else { json!(index) }, start, |this| {
                match this.random.u8(..8) {
                    _ if !is_map => this.push("-"),
                    0 => this.push(&format!("\"{key}\" :")),
                    1 => this.push(&format!("? {key}\n{indent}:")),
                    _ => this.push(&format!("{key}:")),
                }
                let lead = this.out.text.len();
                this.block_value(column, is_map, depth);
                lead
            });
        }
    }

    fn block_value(&mut self, column: usize, in_map: bool, depth: u32) {
        let start = self.out.text.len();
        if let Some(anchor) = self.any_anchor() {
            self.push(&format!(" *{}", anchor.name));
            self.end_line();
            return self.record_alias(anchor, false, start);
        }
        let anchor = (self.anchors.is_some() && self.one_in(3)).then(|| self.word('a'));
        anchor.iter().for_each(|name| self.push(&format!(" &{name}")));
        let (step, is_map, form) = (
            self.random.usize(1..5),
            self.random.bool(),
            self.random.u8(..if depth == 0 { 6 } else { 14 }),
        );
        let inner = " ".repeat(column + step);
        match form {
            0 => self.end_line(),
            1 => {
                self.pick(&[" |", " |-", " >", " >-", " |+"]);
                let keeps = self.out.text.ends_with('+');
                self.end_line();
                self.push(&format!(
                    "{inner}first é\n{inner}# text\n\n{inner}  deeper\n{inner}last: line\n"
                ));
                // The blank lines that follow would be part of it.
                if keeps {
                    self.push(&format!("\n{}# ends\n\n", &inner[..column]));
                }
                self.out.block_scalars.push(start..self.out.text.len());
            }
            2 => {
                let (open, close) =
                    self.random.choice([("", ""), ("\"", "\""), ("'", "'")]).unwrap();
                let indent =
                    if open.is_empty() { &inner } else { &inner[..self.random.usize(..=column)] };
                let before = self
                    .random
                    .choice([" ".to_owned(), format!("\n{inner}"), format!(" # why\n{inner}")])
                    .unwrap();
                self.push(&format!("{before}{open}one\n{indent}two{close}"));
                self.end_line();
            }
            3..6 => {
                self.pick(&[" ", " ", "   "]);
                self.scalar();
                self.end_line();
            }
            6..8 => {
                self.push(" ");
                let spread = self.one_in(2).then_some(inner.as_str());
                self.flow(is_map, spread, depth - 1);
                self.end_line();
            }
            _ if !in_map && anchor.is_none() && !self.one_in(4) => {
                self.push(&inner[..step]);
                self.block(is_map, column + 1 + step, true, depth - 1);
            }
            _ => {
                self.end_line();
                let step = if in_map && !is_map && self.one_in(2) { 0 } else { step };
                self.block(is_map, column + step, false, depth - 1);
            }
        }
        if let (Some(anchors), Some(name)) = (&mut self.anchors, anchor) {
            anchors.push(Anchor { name, path: self.path.clone(), is_map: is_map && form >= 6 });
        }
    }

    fn any_anchor(&mut self) -> Option<Anchor> {
        self.random.choice(self.anchors.as_ref()?).cloned().filter(|_| self.one_in(4))
    }

    /// Records the alias that was written since `start`.
    fn record_alias(&mut self, anchor: Anchor, is_merge: bool, start: usize) {
        let (path, bytes) = (self.path.clone(), start..self.out.text.len());
        self.out.aliases.push(Alias { path, anchor: anchor.path, is_merge, bytes });
    }

    fn scalar(&mut self) {
        let word = self.word('v');
        let spellings = [
            format!("'{word}'"),
            format!("\"{word} \\u00e9\""),
            format!("!!str {word}"),
            self.serial.to_string(),
            format!("{}.25", self.serial),
            self.random.bool().to_string(),
            "~".to_owned(),
            format!("{word} é"),
        ];
        let spelling = self.random.choice(spellings).filter(|_| self.random.bool()).unwrap_or(word);
        self.push(&spelling);
    }

    /// If it is `spread`, each member has a line with that indentation.
    fn flow(&mut self, is_map: bool, spread: Option<&str>, depth: u32) {
        self.push(if is_map { "{" } else { "[" });
        let (count, mut start) = (self.random.usize(..4), self.out.text.len());
        for index in 0..count {
            match spread {
                Some(indent) => {
                    self.end_line();
                    self.push(indent);
                }
                None => self.pick(&["", " "]),
            }
            let key = self.word('k');
            self.member(if is_map { json!(key) } else { json!(index) }, start, |this| {
                if is_map {
                    this.pick(&[&format!("{key}: "), &format!("\"{key}\": ")]);
                }
                let lead = this.out.text.len();
                match this.any_anchor() {
                    Some(anchor) => {
                        this.push(&format!("*{} ", anchor.name));
                        this.record_alias(anchor, false, lead);
                    }
                    None if depth > 0 && this.one_in(3) => {
                        let is_map = this.random.bool();
                        this.flow(is_map, None, depth - 1);
                    }
                    None => this.scalar(),
                }
                lead
            });
            start = self.out.text.len();
            if index + 1 < count || self.one_in(4) {
                self.push(",");
            }
        }
        if spread.is_some() {
            self.end_line();
        }
        self.push(if is_map { "}" } else { "]" });
    }
}
