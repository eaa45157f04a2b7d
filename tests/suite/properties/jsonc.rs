//! Edits to JSON with comments and trailing commas, judged by the jsonc-parser crate.

use jsonc_parser::ParseOptions;
use serde_json::{Value, json};

use super::oracle::{Edit, Operation, apply, read_jsonc, read_yaml};
use super::reached::Reached;
use super::{resaved, seeds};

/// What a careless reader would take for the end of a comment, or for structure.
const NOISE: &[&str] =
    &["", " \"", " it's", " a: b,", " }]", " # é", " // /*", " \\", " \u{2028}x"];
const SCALARS: &[&str] =
    &["1", "-2.5", "true", "\"v\"", "\"v // x\"", "\"/* v */\"", "\"v\\\\\"", "\"\\\" # \\u00e9\""];

#[derive(Default)]
struct Document {
    text: String,
    /// The path of the member that each comment belongs to, or else of the collection that it is in.
    comments: Vec<Vec<Value>>,
    with_trailing_comma: Vec<Vec<Value>>,
}

impl Document {
    /// Writes a comment now and then. `{}` in `form` stands for its words.
    fn comment(&mut self, forms: &[&str], owner: &[Value], random: &mut fastrand::Rng) {
        if random.u8(..4) == 0 {
            let words = format!("<{}>{}", self.comments.len(), random.choice(NOISE).unwrap());
            self.text += &random.choice(forms).unwrap().replace("{}", &words);
            self.comments.push(owner.to_vec());
        }
    }

    fn collection(&mut self, path: &[Value], indent: Option<&str>, random: &mut fastrand::Rng) {
        let (is_map, count) = (path.is_empty() || random.bool(), random.usize(..4));
        let indent = indent.filter(|_| random.u8(..4) > 0);
        let inner = indent.map(|it| format!("{it}{}", random.choice(["  ", "\t"]).unwrap()));
        let has_trailing_comma = count > 0 && random.bool();
        self.with_trailing_comma.extend(has_trailing_comma.then(|| path.to_vec()));
        self.text += if is_map { "{" } else { "[" };
        match inner {
            Some(_) => self.comment(&[" // {}", " /* {} */"], path, random),
            None if count == 0 => self.comment(&["/*{}*/", "//{}\n"], path, random),
            None => {}
        }
        for (index, key) in ["a", "b", "c"].into_iter().enumerate().take(count) {
            let own = [path, &[if is_map { json!(key) } else { json!(index) }]].concat();
            if let Some(inner) = &inner {
                self.comment(&[&format!("\n{inner}// {{}}\n")], path, random);
                let above = ["//{}", "/* {} */", "/* {}\n * more\n */", "/* x */ // {}"];
                let above = above.map(|form| format!("\n{inner}{form}"));
                self.comment(&above.each_ref().map(String::as_str), &own, random);
                self.text += &format!("\n{inner}");
            }
            self.comment(&["/* {} */ ", "/*{}*/"], &own, random);
            if is_map {
                self.text += &format!("\"{key}\"");
                self.comment(&["/*{}*/"], &own, random);
                self.text += random.choice([":", ": "]).unwrap();
            }
            if path.len() < 2 && random.bool() {
                self.collection(&own, inner.as_deref(), random);
            } else {
                self.text += random.choice(SCALARS).unwrap();
            }
            self.comment(&[" /* {} */", "/*{}*/"], &own, random);
            self.text += if index + 1 < count || has_trailing_comma { "," } else { "" };
            if inner.is_some() {
                self.comment(&[" // {}", "//{}", " /* {}\n*/"], &own, random);
            }
        }
        if let (Some(indent), Some(inner)) = (indent, inner) {
            self.comment(&[&format!("\n{inner}// {{}}")], path, random);
            self.text += &format!("\n{indent}");
        }
        self.text += if is_map { "}" } else { "]" };
    }

    fn any(random: &mut fastrand::Rng) -> Self {
        let mut document = Self::default();
        document.comment(&["// {}\n", "/* {} */ ", "\t/*\n{}\n*/\n"], &[], random);
        document.collection(&[], Some(""), random);
        document.comment(&[" // {}", "\n\t/* {} */"], &[], random);
        document.text.push('\n');
        document
    }
}

fn trailing_commas(text: &str) -> usize {
    use jsonc_parser::tokens::Token;
    let options = jsonc_parser::CollectOptions { tokens: true, ..Default::default() };
    let text = text.trim_start_matches('\u{feff}');
    let parsed = jsonc_parser::parse_to_ast(text, &options, &ParseOptions::default()).unwrap();
    let tokens = parsed.tokens.unwrap().into_iter().map(|it| it.token);
    let tokens: Vec<_> =
        tokens.filter(|it| !matches!(it, Token::CommentLine(_) | Token::CommentBlock(_))).collect();
    let is_trailing = |pair: &&[Token<'_>]| {
        matches!(pair, [Token::Comma, Token::CloseBrace | Token::CloseBracket])
    };
    tokens.windows(2).filter(is_trailing).count()
}

#[test]
fn an_edit_to_json_keeps_the_comments_of_others_and_the_trailing_commas() {
    let mut reached = Reached::default();
    for (seed, mut random) in seeds() {
        let document = Document::any(&mut random);
        let text = resaved(&document.text, &mut random);
        let mut expected = read_jsonc(&text).unwrap_or_else(|| panic!("seed {seed}:\n{text}"));
        let Some(edit) = Edit::any(&expected, &mut random) else { continue };
        let is_in_string = random.bool();
        let edited = match is_in_string {
            true => {
                let holder = format!("kind: Holder\nfile: {}\n", json!(text));
                let holder = holder.replace('\u{2028}', "\\L").replace('\u{feff}', "\\ufeff");
                let edited = apply(&[edit.rule("file")], &holder);
                edited.map(|it| read_yaml(&it).unwrap()["file"].as_str().unwrap().to_owned())
            }
            false => {
                let mut rule = edit.rule("");
                let target = &mut rule["targets"][0];
                target["select"] = json!({"file": "-"});
                target["fieldPaths"][0] = target["fieldPaths"][0].as_str().unwrap()[1..].into();
                apply(&[rule], &text)
            }
        };
        let edited =
            edited.unwrap_or_else(|error| panic!("seed {seed}: {error}\n{edit:?}\n{text}"));
        let context = format!("seed {seed}: {edit:?}\n{text}\n=====\n{edited}");
        edit.apply(&mut expected);
        assert_eq!(read_jsonc(&edited).as_ref(), Some(&expected), "{context}");

        let is_deleted =
            |path: &[Value]| edit.operation == Operation::Delete && path.starts_with(&edit.path);
        let is_replaced =
            |path: &[Value]| edit.operation == Operation::Set && path.starts_with(&edit.path);
        for (number, owner) in document.comments.iter().enumerate() {
            let count = edited.matches(&format!("<{number}>")).count();
            // Of a value that is replaced, the parts that the new one has too keep their comments.
            assert!(
                is_replaced(owner) || count == usize::from(!is_deleted(owner)),
                "comment {number}, {context}"
            );
            reached.count_if(is_deleted(owner), "a comment is deleted");
        }
        if !document.with_trailing_comma.iter().any(|path| is_replaced(path)) {
            let is_emptied = |path: &[Value]| {
                let node = path.iter().fold(&expected, |node, step| match step.as_str() {
                    Some(key) => &node[key],
                    None => &node[step.as_u64().unwrap() as usize],
                });
                *node == json!([]) || *node == json!({})
            };
            let parent = &edit.path[..edit.path.len() - 1];
            let is_gone = |path: &[Value]| is_deleted(path) || (path == parent && is_emptied(path));
            let kept = document.with_trailing_comma.iter().filter(|path| !is_gone(path));
            assert_eq!(trailing_commas(&edited), kept.count(), "{context}");
        }
        reached.count(format!("{:?}", edit.operation));
    }
    reached.at_least(100, ["Set", "Delete", "Add", "a comment is deleted"]);
}
