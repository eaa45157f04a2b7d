//! JSON with comments and trailing commas, and what only looks like it.

use crate::support::{Ran, Sandbox};

const SETTINGS: &str = "\
// Settings: see the manual.
{
\t// how many
\t\"count\": 1, // at least one
\t/* off */ \"debug\": false,

\t// Hosts.

\t\"hosts\": [\"a\" /* first */, /* second */ \"b\",],
\t\"none\": {
\t\t// yet
\t},
}
";

fn piped(command: &str, text: &str) -> Ran {
    Sandbox::new().run(&format!("krm-replace {command}"), text)
}

#[test]
fn each_edit_changes_only_its_member() {
    for (command, from, to) in [
        ("set count 2", ": 1,", ": 2,"),
        ("set --create name yes", "\t},\n", "\t},\n\t\"name\": \"yes\",\n"),
        ("set --create none.a b", "yet\n", "yet\n\t\t\"a\": \"b\"\n"),
        ("set hosts.- c", "\"b\",]", "\"b\", \"c\",]"),
        ("delete count", "\t// how many\n\t\"count\": 1, // at least one\n", ""),
        ("delete debug", "\t/* off */ \"debug\": false,\n", ""),
        ("delete hosts.0", "\"a\" /* first */, ", ""),
        ("delete hosts.1", " /* second */ \"b\",", ""),
    ] {
        let expected = SETTINGS.replace(from, to);
        assert_eq!(piped(command, SETTINGS).succeeded().out, expected, "{command}");
        for name in ["appsettings.json", "settings.JSONC"] {
            let files = Sandbox::with(&[(name, SETTINGS)]);
            files.run(&format!("krm-replace {command} --strict -i ."), "").succeeded();
            assert_eq!(files.read(name), expected, "{command} {name}");
        }
    }
}

#[test]
fn a_comment_before_a_leading_comma_stays() {
    let text = "{ \"a\": 1\n  // about b\n, \"b\": 2\n}\n";
    assert_eq!(piped("delete a", text).succeeded().out, "{\n  // about b\n \"b\": 2\n}\n");
}

#[test]
fn a_comment_does_not_hide_a_secret() {
    let secret = "{\"apiVersion\": \"v1\", \"kind\": \"Secret\", \"metadata\": {\"name\": \"a\"},\n\
                  // the login\n\"stringData\": {\"pw\": \"opensesame\"}}\n";
    let files = Sandbox::with(&[("s.json", secret)]);
    let diff = files.run("krm-replace set metadata.name b --diff s.json", "").out;
    assert!(diff.contains("\"pw\": \"***\"") && !diff.contains("opensesame"), "{diff}");
}

#[test]
fn yaml_that_looks_like_it_stays_yaml() {
    for text in [
        "{url: http://x, a: old}\n",
        "{url: http://x/*/y/*/z,\n a: old,\n}\n",
        "{\"url\": //cdn/x,\n a: \"old\"}\n",
        "{paths: [/*, /*/x], a: old}\n",
        "{path: /* , a: old}\n",
        "{jq: .x // 1,\n a: old}\n",
        "{\"b\": 1, # not // this\n a: \"old\"}\n",
        "{b: 'it''s // x',\n a: old}\n",
        "//pkg:target: 1\na: old\n",
        "/*: x\n/b/*/: [1]\na: old\n",
    ] {
        assert_eq!(piped("set a new", text).succeeded().out, text.replace("old", "new"));
    }
}

#[test]
fn json5_is_refused_by_name() {
    for (text, name) in [
        ("{a:1}", "unquoted key"),
        ("{\"a\": 'x'}", "single quotes"),
        ("{\"a\": 0x1F}", "hexadecimal"),
        ("{\"a\": -Infinity}", "Infinity"),
        ("{\"a\": .5}", "bare point"),
        ("{\"a\": +1}", "leading `+`"),
        ("{\"a\": \"x\\\ny\"}", "escape"),
    ] {
        for file in ["a.json", "a.jsonc", "a.json5"] {
            let files = Sandbox::with(&[(file, text)]);
            files.run(&format!("krm-replace get a {file}"), "").refused(&[name, "JSON5"]);
            let holder = format!("{file}: {}\n", serde_json::json!(text));
            piped(&format!("get [{file}].a"), &holder).refused(&[name, "JSON5"]);
        }
        for commented in [format!("//c\n{text}"), text.replace('}', "/*c*/}")] {
            piped("get a", &commented).refused(&[name, "JSON5"]);
        }
    }
}

#[test]
fn broken_json_with_comments_is_not_read_as_yaml() {
    for (text, words) in [
        ("{\"a\": 1 // c\n \"b\": 2}", "line 2, column 2: JSON needs a `,`"),
        ("{\"b\": x, \"a\": 1 // c\n}", "line 1, column 7: JSON needs double quotes"),
        ("{\"a\": 1 /* c\n}", "needs its `*/`"),
        ("{\"a\": 1 // c }", "never closed"),
        ("{# c\n\"a\": 1 // c\n}", "a `#` comment"),
    ] {
        piped("get a", text).refused(&[words]);
    }
}

#[test]
fn several_files_are_one_stream_unless_yaml_would_get_the_comments() {
    let files = Sandbox::with(&[
        ("a.jsonc", "{\"a\": 1} // last"),
        ("b.json", "/* first */ {\"a\": 1}\n"),
        ("c.json", "{\"a\": 1,}\n"),
        ("d.yaml", "a: 1\n"),
    ]);
    let print = |names: &str| files.run(&format!("krm-replace set a 2 {names}"), "");
    let json = print("a.jsonc b.json").succeeded().out;
    assert_eq!(json, "{\"a\": 2} // last\n/* first */ {\"a\": 2}\n");
    assert_eq!(print("d.yaml c.json").succeeded().out, "a: 2\n---\n{\"a\": 2,}\n");
    for names in ["a.jsonc d.yaml", "d.yaml b.json"] {
        print(names).refused(&["JSON with comments", "--in-place"]);
    }
}
