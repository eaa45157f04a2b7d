//! Generates the table of built-in types from the server's OpenAPI document.

use std::collections::BTreeMap;

use serde_json::Value;

use super::server::Server;
use crate::support::{Sandbox, project};

#[test]
#[ignore = "needs kube-apiserver, etcd and kubectl"]
fn the_table_of_types_is_what_the_server_publishes() {
    let generated = table(&published(&Server::start()));
    let path = project().join("src/krm/schema/builtin.txt");
    if std::env::var_os("UPDATE_TABLE").is_some() {
        std::fs::write(&path, &generated).unwrap();
    }
    assert!(
        std::fs::read_to_string(&path).unwrap() == generated,
        "the table is out of date: run this test with UPDATE_TABLE=1"
    );
    assert!(generated.len() < 300_000);
}

/// The document of OpenAPI 2, with the defaults that only those of OpenAPI 3 have.
fn published(server: &Server) -> Value {
    let get = |path: &str| -> Value {
        let script = format!("kubectl get --raw /openapi/{path}");
        serde_json::from_str(&server.shell(&Sandbox::new(), &script).succeeded().out).unwrap()
    };
    let mut openapi = get("v2");
    for (path, _) in members(&get("v3")["paths"]) {
        for (name, schema) in members(&get(&format!("v3/{path}"))["components"]["schemas"]) {
            for (key, field) in members(&schema["properties"]) {
                if let Some(known) =
                    openapi.pointer_mut(&format!("/definitions/{name}/properties/{key}"))
                {
                    known["default"] = field["default"].clone();
                }
            }
        }
    }
    openapi
}

fn members(map: &Value) -> impl Iterator<Item = (&String, &Value)> {
    map.as_object().into_iter().flatten()
}

fn table(openapi: &Value) -> String {
    let definitions = &openapi["definitions"];
    let mut lines = BTreeMap::new();
    for (name, definition) in definitions.as_object().unwrap() {
        // Lists are unwrapped, and options and events belong to every group at once.
        if let Some([id]) =
            definition["x-kubernetes-group-version-kind"].as_array().map(Vec::as_slice)
            && definition["properties"]["metadata"]["$ref"]
                .as_str()
                .is_some_and(|name| name.ends_with("ObjectMeta"))
        {
            let [group, version, kind] =
                ["group", "version", "kind"].map(|key| id[key].as_str().unwrap());
            let api_version =
                if group.is_empty() { version.to_owned() } else { format!("{group}/{version}") };
            let root = named(name, definitions, &mut lines);
            lines.insert(format!("{api_version},{kind}"), root);
        }
    }
    let version = openapi["info"]["version"]
        .as_str()
        .unwrap()
        .split('.')
        .take(2)
        .collect::<Vec<_>>()
        .join(".");
    let header = format!(
        "# Generated from the OpenAPI document of Kubernetes {version} (Apache-2.0). Do not edit: see docs/development.md.\n"
    );
    lines.iter().fold(header, |table, (name, rest)| format!("{table}{name} {rest}\n"))
}

/// The spelling of a defined type, for which it adds a line if it has fields.
fn named(name: &str, definitions: &Value, lines: &mut BTreeMap<String, String>) -> String {
    let Some(properties) = definitions[name]["properties"].as_object() else {
        return if name.ends_with(".Quantity") {
            "quantity".to_owned()
        } else {
            spelling(&definitions[name], definitions, lines)
        };
    };
    let parts: Vec<_> = name.split('.').collect();
    let short = parts[parts.len() - 3..].join(".");
    if !lines.contains_key(&short) {
        // Types can contain themselves.
        lines.insert(short.clone(), String::new());
        let fields: Vec<_> = properties
            .iter()
            .map(|(key, schema)| format!("{key}:{}", spelling(schema, definitions, lines)))
            .collect();
        lines.insert(short.clone(), fields.join(" "));
    }
    short
}

fn referred(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.strip_prefix("#/definitions/")
}

fn has_patch_strategy(schema: &Value, strategy: &str) -> bool {
    let strategies = schema["x-kubernetes-patch-strategy"].as_str().unwrap_or_default();
    strategies.split(',').any(|it| it == strategy)
}

/// What stands between the brackets of a list.
fn list_type(schema: &Value, definitions: &Value) -> String {
    let keys = match (
        schema["x-kubernetes-list-type"].as_str(),
        &schema["x-kubernetes-patch-merge-key"],
    ) {
        (Some("map"), _) => schema["x-kubernetes-list-map-keys"].as_array().unwrap().as_slice(),
        (Some(other), _) => return other.to_owned(),
        (None, _) if !has_patch_strategy(schema, "merge") => return String::new(),
        (None, Value::Null) => return "set".to_owned(),
        (None, key) => std::slice::from_ref(key),
    };
    let element = &definitions[referred(&schema["items"]).unwrap()];
    keys.iter().fold("map".to_owned(), |text, key| {
        let name = key.as_str().unwrap();
        // The default of a required field is only Go's zero value, which the server rejects.
        let is_required = element["required"].as_array().is_some_and(|all| all.contains(key));
        match &element["properties"][name]["default"] {
            default if is_required || default.is_null() => format!("{text},{name}"),
            Value::String(word) if word.chars().all(char::is_alphanumeric) => {
                format!("{text},{name}={word}")
            }
            default => panic!("the table has no spelling for {default}, the default of {name}"),
        }
    })
}

fn spelling(schema: &Value, definitions: &Value, lines: &mut BTreeMap<String, String>) -> String {
    let mark = if has_patch_strategy(schema, "retainKeys") { "!" } else { "" };
    if let Some(name) = referred(schema) {
        return format!("{mark}{}", named(name, definitions, lines));
    }
    match (schema["type"].as_str(), schema["format"].as_str()) {
        (Some("array"), _) => {
            let element = spelling(&schema["items"], definitions, lines);
            format!("[{}]{mark}{element}", list_type(schema, definitions))
        }
        (Some("object"), _) if schema["additionalProperties"].is_object() => {
            format!("{{}}{}", spelling(&schema["additionalProperties"], definitions, lines))
        }
        (Some("object") | None, _) => "any".to_owned(),
        (_, Some("byte")) => "bytes".to_owned(),
        (_, Some(format @ ("int32" | "int64" | "int-or-string"))) => format.to_owned(),
        (Some(plain), _) => plain.to_owned(),
    }
}
