//! No result depends on how much else the input has, or on `--explain`.

use serde_json::{Value, json};

use super::oracle::{config, read_yaml};
use super::reached::Reached;
use super::{any_edit, generate, seeds};
use crate::support::{Ran, Sandbox, as_items, replace};

#[derive(Clone, Copy, Debug)]
enum Form {
    Stream,
    List,
    ResourceList,
}

const FORMS: [Form; 3] = [Form::Stream, Form::List, Form::ResourceList];

/// How many bytes of other resources surround the item.
#[derive(Clone, Copy, Debug, Default)]
struct Padding {
    before: usize,
    after: usize,
}

/// What became of the item, and what was said about it.
#[derive(Debug, PartialEq)]
struct Outcome {
    item: Option<String>,
    messages: Vec<Value>,
    explanation: Vec<Value>,
}

impl Form {
    fn item(self, document: &str) -> String {
        match self {
            Self::Stream => format!("---\n{document}"),
            _ => as_items(document),
        }
    }

    fn head(self, config: &str) -> String {
        match self {
            Self::Stream => String::new(),
            Self::List => "apiVersion: v1\nkind: List\nitems:\n".to_owned(),
            Self::ResourceList => format!(
                "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nfunctionConfig: {config}\nitems:\n"
            ),
        }
    }

    fn fillers(self, name: &str, bytes: usize) -> String {
        let text = "x".repeat(150);
        let filler = |number| {
            self.item(&format!(
                "kind: Filler\nmetadata:\n  name: {name}{number}\nstate: before # kept\ntext: [{text}]\n"
            ))
        };
        (0..bytes.div_ceil(filler(0).len())).map(filler).collect()
    }

    /// `item` is spelled for this form. A last rule edits the padding, so that the run has work to
    /// share out, and the padding must come back with just that edit.
    fn run(self, rules: &[Value], item: &str, padding: Padding, explains: bool) -> Outcome {
        let for_fillers = json!({"sourceValue": "after", "targets": [
            {"select": {"kind": "Filler"}, "fieldPaths": ["state"], "options": {"optional": true}},
        ]});
        // A ResourceList is YAML, in which a raw U+0085 is a line break.
        let config = config(&[rules, &[for_fillers]].concat()).replace('\u{85}', "\\u0085");
        let before = self.head(&config) + &self.fillers("a", padding.before);
        let after = self.fillers("b", padding.after);
        let mut line = "krm-replace --message-format json".to_owned();
        line += if matches!(self, Self::ResourceList) { "" } else { " -c rules.json" };
        line += if explains { " --explain" } else { "" };
        let Ran { code, out, err, .. } =
            Sandbox::with(&[("rules.json", &config)]).run(&line, format!("{before}{item}{after}"));

        let context = format!("{self:?}, {padding:?}: {config}\n{item}\n{err:.2000}");
        assert!(matches!(code, Some(0 | 1)), "{context}");
        let items = out.find("\nresults:").map_or(&*out, |end| &out[..=end]);
        let edited = |fillers: &str| fillers.replace("state: before", "state: after");
        let item = (code == Some(0)).then(|| {
            let rest = items.strip_prefix(&edited(&before)).expect(&context);
            rest.strip_suffix(&edited(&after)).expect(&context).to_owned()
        });
        let last_rule = format!("replacements[{}]", rules.len());
        let (explanation, messages) = err
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).expect(&context))
            .filter(|it| it["rule"].as_str().is_some_and(|rule| !rule.starts_with(&last_rule)))
            .map(|it| json!([it["severity"], it["rule"], it["message"], it["help"], it["field"]]))
            .partition(|it| it[0] == "info");
        Outcome { item, messages, explanation }
    }

    fn read(self, item: &str) -> Value {
        let value = read_yaml(item).expect(item);
        if matches!(self, Self::Stream) { value } else { value[0].clone() }
    }
}

fn rule(path: &str, options: Value) -> Value {
    json!({"sourceValue": "x", "targets": [{"select": {"kind": "Generated"}, "fieldPaths": [path], "options": options}]})
}

#[test]
fn padding_changes_neither_the_item_nor_the_messages() {
    let mut reached = Reached::default();
    for (round, (seed, mut random)) in seeds().step_by(100).enumerate() {
        let text = std::iter::repeat_with(|| generate::document(&mut random).text)
            .find(|text| text.starts_with("kind"))
            .unwrap();
        let (mut expected, mut rules) = (read_yaml(&text).unwrap(), Vec::new());
        while rules.len() < 3 {
            let Some(edit) = any_edit(&expected, &mut random) else {
                if expected.as_object().unwrap().len() == 1 {
                    break;
                }
                continue;
            };
            edit.apply(&mut expected);
            let mut rule = edit.rule("");
            rule["targets"][0]["select"] = json!({"kind": "Generated"});
            rules.push(rule);
        }
        rules.push(rule("kind", json!({"placeholder": "absent"})));
        let fails = round % 4 == 3;
        rules.extend(fails.then(|| rule("absent.field", json!({}))));

        // The largest size takes long, so only the first round has it.
        let bytes = if round == 0 { 2 << 20 } else { [1, 5 << 10, 140 << 10][round % 3] };
        let before = random.choice([0, bytes / 2, bytes]).unwrap();
        let padding = Padding { before, after: bytes - before };
        let mut said = Vec::new();
        for form in FORMS {
            let run = |padding, explains| form.run(&rules, &form.item(&text), padding, explains);
            let context = format!("seed {seed}, {form:?}, {padding:?}: {}\n{text}", json!(rules));
            let (plain, explained) =
                (run(Padding::default(), false), run(Padding::default(), true));
            let item = plain.item.as_ref().map(|item| form.read(item));
            assert_eq!(item.as_ref(), (!fails).then_some(&expected), "{context}");
            assert_eq!(plain.item, explained.item, "{context}");
            assert_eq!(plain.messages, explained.messages, "{context}");
            assert_eq!(run(padding, false), plain, "{context}");
            assert_eq!(run(padding, true), explained, "{context}");
            plain.messages.iter().for_each(|it| reached.count(it[0].as_str().unwrap()));
            reached.count_if(!explained.explanation.is_empty(), "explanation");
            said.push(explained.messages);
        }
        assert!(said.iter().all(|it| *it == said[0]), "seed {seed}: {said:#?}");
    }
    reached.at_least(9, ["warning", "error", "explanation"]);
}

/// The hosts accept these layouts, although the specification does not.
#[test]
fn the_last_item_of_a_long_list_may_be_laid_out_leniently() {
    for layout in [
        "  list: [\n    a,\n    b\n]\n",
        "  text: \"one\ntwo\"\n",
        "  text: 'one\n two'\n",
        "  word: plain\n\t\n  next: 1\n",
        "  word: plain\n\t\n",
    ] {
        let item = format!("- kind: Generated\n  field: old\n{layout}");
        for form in [Form::List, Form::ResourceList] {
            for before in [0, 140 << 10] {
                let padding = Padding { before, after: 0 };
                let outcome = form.run(&[rule("field", json!({}))], &item, padding, false);
                assert_eq!(outcome.item, Some(item.replace("old", "x")), "{form:?}, {padding:?}");
            }
        }
    }
}

#[test]
fn a_piece_of_a_secret_is_masked_among_any_number_of_resources_in_any_order() {
    // The ConfigMap's text is known to be a secret only because the rule also reads the Secret.
    let cut = |kind: &str, field: &str| {
        format!(
            "- source: {{self: true, fieldPath: {field}.url, options: {{delimiter: ':', index: 1}}}}
  targets:
  - {{select: {{kind: {kind}}}, fieldPaths: [metadata.annotations.piece], options: {{create: true}}}}\n"
        )
    };
    let two_rules = cut("ConfigMap", "data") + &cut("Secret", "stringData");
    let one_rule = cut("ConfigMap|Secret", "stringData");
    let resource = |kind: &str, name: &str, field: &str, url: &str| {
        format!("---\nkind: {kind}\nmetadata:\n  name: {name}\n{field}:\n  url: {url}\n")
    };
    for (rules, field) in [(two_rules, "data"), (one_rule, "stringData")] {
        let secret = resource("Secret", "secret", "stringData", "user:hunter2:host");
        let copy = resource("ConfigMap", "copy", field, "user:hunter2:host");
        let files = Sandbox::with(&[("rules.yaml", &rules)]);
        for count in [2, 1023, 1024] {
            let others: String = (2..count)
                .map(|number| resource("ConfigMap", &format!("c{number}"), field, "a:public:c"))
                .collect();
            for input in [format!("{secret}{others}{copy}"), format!("{copy}{others}{secret}")] {
                for flags in ["--diff", "--diff --explain"] {
                    let line = format!("krm-replace -c rules.yaml {flags}");
                    let Ran { out, err, .. } = files.run(&line, &input).succeeded();
                    assert_eq!(out.matches("+    piece: ").count(), count);
                    assert_eq!(out.matches("piece: public").count(), count - 2);
                    assert!(!(out + &err).contains("hunter2"), "{count} resources, {flags}");
                }
            }
        }
    }
}

#[test]
fn rules_after_a_failed_one_print_no_warnings() {
    let warns =
        "- {sourceValue: x, targets: [{select: {}, fieldPaths: [a], options: {placeholder: P}}]}\n";
    let fails = "- {sourceValue: x, targets: [{select: {}, fieldPaths: [absent]}]}\n";
    for count in [1, 1023, 1024] {
        let input: String =
            (0..count).map(|n| format!("---\nkind: A\nmetadata: {{name: a{n}}}\na: b\n")).collect();
        replace(&format!("{warns}{fails}"), &input)
            .refused(&["warning: replacements[0]", "error: replacements[1]"]);
        let ran = replace(&format!("{fails}{warns}"), &input).refused(&["error: replacements[0]"]);
        assert!(!ran.err.contains("replacements[1]"), "{}", ran.err);
    }
}
