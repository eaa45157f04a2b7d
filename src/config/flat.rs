//! A ConfigMap as the config, which is what `kpt fn eval -- key=value` sends.

use std::sync::Arc;

use super::cursor::Cursor;
use super::keys::{SELECTOR_KEYS, SOURCE_OPTIONS, TARGET_OPTIONS};
use crate::diagnostic::{Diagnostic, Result, nearest, quoted};
use crate::text::Text;
use crate::tree::{Map, Node, ScalarType};
use crate::yaml::Stream;

const SETTINGS: [&str; 2] = ["strict", "explain"];
const OTHERS: [&str; 6] =
    ["replacements", "fieldPath", "sourceValue", "format", "transforms", "delete"];
const SOURCE: [&str; 4] = ["fieldPath", "self", "counterpart", "param"];
/// Those of the keys above that are true or false.
const SWITCHES: [&str; 5] = ["strict", "explain", "delete", "self", "counterpart"];
const HELP: &str =
    "give `replacements`, or one rule as `kind=Deployment fieldPath=spec.replicas sourceValue=3`";

type Parse<'a> = &'a dyn Fn(&Arc<Text>) -> Result<Stream>;

/// The `Replacements` config that the ConfigMap at `at` stands for.
pub fn config(at: &Cursor<'_>, parse: Parse<'_>) -> Option<Node> {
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
            parsed(rules, &at.key("replacements"), parse)?
        }
        None => Node::list([rule(&with_parsed_lists(data, &at, parse)?, &at)?]),
    };
    config.set("replacements", rules);
    Some(Node::map(config))
}

/// The rules in a string: a list, one rule, or a map with `replacements`.
fn parsed(rules: &Node, at: &Cursor<'_>, parse: Parse<'_>) -> Option<Node> {
    let Some(text) = rules.text() else { return Some(rules.detached()) };
    let stream = at.check(parse(&Text::unnamed(text)))?;
    let repeated =
        stream.documents().filter_map(|it| it.extras?.overridden_within(it.root.span()).next());
    repeated.for_each(|entry| at.fail(format!("duplicate key {}", quoted(&entry.key)), "keep one"));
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

/// Steps are written as a YAML list, whose outer brackets may be left out: `trim,{truncate: 63}`.
/// Several tests are a YAML list too, which no single test reads as.
fn with_parsed_lists(data: &Map, at: &Cursor<'_>, parse: Parse<'_>) -> Option<Map> {
    let mut parsed = data.clone();
    for key in ["transforms", "source.transforms"] {
        let Some(text) = data.get(key).and_then(Node::text).map(str::trim) else { continue };
        let list = if text.starts_with(['[', '-']) { text.to_owned() } else { format!("[{text}]") };
        let stream = at.key(key).check(parse(&Text::unnamed(list)))?;
        parsed.set(key, stream.roots().first()?.detached());
    }
    for key in ["where", "source.where"] {
        let stream =
            data.get(key).and_then(Node::text).and_then(|it| parse(&Text::unnamed(it)).ok());
        if let Some(list) =
            stream.and_then(|it| it.roots().pop()).filter(|it| it.as_list().is_some())
        {
            parsed.set(key, list.detached());
        }
    }
    Some(parsed)
}

fn rule(data: &Map, at: &Cursor<'_>) -> Option<Node> {
    let [select_keys, options, source_options] = [&SELECTOR_KEYS, &TARGET_OPTIONS, &SOURCE_OPTIONS]
        .map(|keys| Vec::from_iter(keys.iter().map(|key| key.name.as_str())));
    let source_keys = [&select_keys[..], &SOURCE].concat();
    let known =
        [&SETTINGS[..], &select_keys, &options, &OTHERS].concat().into_iter().map(str::to_owned);
    let of_source = source_keys.iter().chain(&source_options).map(|key| format!("source.{key}"));
    let known: Vec<_> = known.chain(of_source).collect();
    let mut is_sound = true;
    let mut fail = |at: Cursor<'_>, fault: Diagnostic| {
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
    let (select, mut rule) =
        (pick(data, "", &select_keys), pick(data, "", &["sourceValue", "format", "transforms"]));
    let text = |key| data.get(key).and_then(Node::text);
    if (text("sourceValue"), text("keepNull")) == (Some("null"), Some("true")) {
        rule.set("sourceValue", Node::null());
    }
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
        None | Some((Some(ScalarType::Bool), Some("false"))) => {}
        Some((Some(ScalarType::Bool), _)) if rule.get("sourceValue").is_none() => {
            rule.set("sourceValue", Node::null())
        }
        Some((Some(ScalarType::Bool), _)) => fail(
            at.key("delete"),
            Diagnostic::error("`delete` and `sourceValue` exclude each other"),
        ),
        Some(_) => fail(at.key("delete"), Diagnostic::error("expected true or false")),
    }
    if data.keys().any(|key| key.starts_with("source.")) {
        let mut source = pick(data, "source.", &source_keys);
        source.set("options", Node::map(pick(data, "source.", &source_options)));
        rule.set("source", Node::map(source));
    }
    let paths = Node::list(data.get("fieldPath").map(Node::detached));
    let target = [
        ("select", Node::map(select)),
        ("fieldPaths", paths),
        ("options", Node::map(pick(data, "", &options))),
    ];
    rule.set("targets", Node::list([Node::map(Map::from_iter(target))]));
    is_sound.then(|| Node::map(rule))
}

/// The entries for `keys` under `prefix`. A ConfigMap holds only strings, so flags become booleans here.
fn pick(data: &Map, prefix: &str, keys: &[&str]) -> Map {
    let entry = |key: &&str| {
        let value = data.get(&[prefix, key].concat())?;
        let mut options = TARGET_OPTIONS.iter().chain(&*SOURCE_OPTIONS);
        let is_flag =
            SWITCHES.contains(key) || options.any(|it| it.name == *key && it.takes_boolean);
        let flag = value.text().filter(|text| is_flag && matches!(*text, "true" | "false"));
        Some((
            (*key).to_owned(),
            flag.map_or_else(|| value.detached(), |text| Node::scalar(ScalarType::Bool, text)),
        ))
    };
    keys.iter().filter_map(entry).collect()
}
