//! A ConfigMap as the config, which is what `kpt fn eval -- key=value` sends.

use super::location::At;
use crate::diagnostic::{Diagnostic, Source, nearest, quoted};
use crate::krm::parse_stream;
use crate::limits::Budget;
use crate::yaml::{Map, Node, Type};

const SETTINGS: [&str; 2] = ["strict", "explain"];
const SELECT: [&str; 7] =
    ["group", "version", "kind", "name", "namespace", "labelSelector", "annotationSelector"];
const OPTIONS: [&str; 8] =
    ["create", "optional", "delimiter", "index", "placeholder", "pattern", "encoding", "coerce"];
const OTHERS: [&str; 5] = ["replacements", "fieldPath", "sourceValue", "format", "delete"];
const SOURCE_OPTIONS: [&str; 7] =
    ["default", "optional", "encoding", "pattern", "delimiter", "index", "coerce"];
const FLAGS: [&str; 6] = ["strict", "explain", "create", "optional", "delete", "self"];
const HELP: &str =
    "give `replacements`, or one rule as `kind=Deployment fieldPath=spec.replicas sourceValue=3`";

/// The `Replacements` config that the ConfigMap at `at` stands for.
pub fn config(at: &At<'_>, budget: &Budget) -> Option<Node> {
    let at = at.key("data");
    let Some(data) = at.node.and_then(Node::as_map).filter(|data| !data.is_empty()) else {
        at.fail("the ConfigMap has no rules", HELP);
        return None;
    };
    let mut config = pick(data, "", &SETTINGS);
    let rules = match data.get("replacements") {
        Some(rules) => {
            for key in data.keys().filter(|key| *key != "replacements" && !SETTINGS.contains(key)) {
                at.key(key).fail(
                    format!("{} cannot be combined with `replacements`", quoted(key)),
                    "move it into a rule there",
                );
            }
            parsed(rules, &at.key("replacements"), budget)?
        }
        None => Node::list([rule(data, &at)?]),
    };
    config.set("apiVersion", Node::string("krm-replace.dev/v1"));
    config.set("replacements", rules);
    Some(Node::map(config))
}

/// The rules in a string: a list, one rule, or a map with `replacements`.
fn parsed(rules: &Node, at: &At<'_>, budget: &Budget) -> Option<Node> {
    let Some(text) = rules.text() else { return Some(rules.detached()) };
    let stream = at.check(parse_stream(Source::new(None, text.to_owned()), "the text", budget))?;
    let roots = stream.documents().map(|document| document.root).filter(|root| !root.is_null());
    let lists = roots.map(|root| {
        root.get("replacements").filter(|_| root.children().count() == 1).unwrap_or(root)
    });
    let rules: Vec<_> = lists
        .flat_map(|list| list.as_list().unwrap_or(std::slice::from_ref(list)))
        .map(Node::detached)
        .collect();
    Some(if text.trim().is_empty() { Node::null() } else { Node::list(rules) })
}

fn rule(data: &Map, at: &At<'_>) -> Option<Node> {
    let source_keys = SELECT
        .iter()
        .chain(&["fieldPath", "self"])
        .chain(&SOURCE_OPTIONS)
        .map(|key| format!("source.{key}"));
    let known: Vec<_> = SETTINGS
        .iter()
        .chain(&SELECT)
        .chain(&OPTIONS)
        .chain(&OTHERS)
        .map(ToString::to_string)
        .chain(source_keys)
        .collect();
    let mut is_sound = true;
    let mut fail = |at: At<'_>, fault: Diagnostic| {
        at.report(fault);
        is_sound = false;
    };
    for key in data.keys().filter(|key| !known.iter().any(|known| known == key)) {
        let meant =
            nearest(key, known.iter().map(String::as_str)).map(|meant| format!("`{meant}`"));
        fail(
            at.key(key),
            Diagnostic::error(format!("unknown key {}", quoted(key))).help(HELP).suggest(meant),
        );
    }
    let (select, mut rule) = (pick(data, "", &SELECT), pick(data, "", &["sourceValue", "format"]));
    if select.is_empty() {
        fail(
            at.clone(),
            Diagnostic::error("no resource is selected")
                .help("give `kind`, `name` or another selector; `name=.*` selects all"),
        );
    }
    if data.get("fieldPath").is_none() {
        fail(at.clone(), Diagnostic::error("`fieldPath` is missing").help(HELP));
    }
    match pick(data, "", &["delete"]).get("delete").map(|flag| (flag.kind(), flag.text())) {
        None | Some((Some(Type::Bool), Some("false"))) => {}
        Some((Some(Type::Bool), _)) if rule.get("sourceValue").is_none() => {
            rule.set("sourceValue", Node::null())
        }
        Some((Some(Type::Bool), _)) => fail(
            at.key("delete"),
            Diagnostic::error("`delete` and `sourceValue` exclude each other"),
        ),
        Some(_) => fail(at.key("delete"), Diagnostic::error("expected true or false")),
    }
    if data.keys().any(|key| key.starts_with("source.")) {
        let mut source = pick(data, "source.", &[&SELECT[..], &["fieldPath", "self"]].concat());
        source.set("options", Node::map(pick(data, "source.", &SOURCE_OPTIONS)));
        rule.set("source", Node::map(source));
    }
    let paths = Node::list(data.get("fieldPath").map(Node::detached));
    let target = [
        ("select", Node::map(select)),
        ("fieldPaths", paths),
        ("options", Node::map(pick(data, "", &OPTIONS))),
    ];
    rule.set("targets", Node::list([Node::map(Map::from_iter(target))]));
    is_sound.then(|| Node::map(rule))
}

/// The entries for `keys` under `prefix`. A ConfigMap holds only strings, so flags become booleans here.
fn pick(data: &Map, prefix: &str, keys: &[&str]) -> Map {
    let entry = |key: &&str| {
        let value = data.get(&[prefix, key].concat())?;
        let flag = value.text().filter(|text| {
            matches!(*text, "true" | "false") && (FLAGS.contains(key) || *key == "coerce")
        });
        Some((
            (*key).to_owned(),
            flag.map_or_else(|| value.detached(), |text| Node::scalar(Type::Bool, text)),
        ))
    };
    keys.iter().filter_map(entry).collect()
}
