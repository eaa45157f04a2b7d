//! Generates the table of built-in types from the server's OpenAPI document.

use std::collections::BTreeMap;

use serde_json::Value;

use super::server::Server;
use crate::support::{Sandbox, project};

#[test]
#[ignore = "needs kube-apiserver, etcd and kubectl"]
fn the_table_of_types_is_what_the_server_publishes() {
    let published =
        Server::start().shell(&Sandbox::new(), "kubectl get --raw /openapi/v2").succeeded();
    let generated = table(&serde_json::from_str(&published.out).unwrap());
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

fn spelling(schema: &Value, definitions: &Value, lines: &mut BTreeMap<String, String>) -> String {
    if let Some(reference) = schema["$ref"].as_str() {
        return named(reference.trim_start_matches("#/definitions/"), definitions, lines);
    }
    match (schema["type"].as_str(), schema["format"].as_str()) {
        (Some("array"), _) => format!("[]{}", spelling(&schema["items"], definitions, lines)),
        (Some("object"), _) if schema["additionalProperties"].is_object() => {
            format!("{{}}{}", spelling(&schema["additionalProperties"], definitions, lines))
        }
        (Some("object") | None, _) => "any".to_owned(),
        (_, Some("byte")) => "bytes".to_owned(),
        (_, Some(format @ ("int32" | "int64" | "int-or-string"))) => format.to_owned(),
        (Some(plain), _) => plain.to_owned(),
    }
}
