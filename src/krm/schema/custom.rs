//! The types of custom kinds, read straight from their CRD's tree, however large that is.

use super::field::FieldType;
use super::list::{ListKey, ListType};
use crate::tree::Node;

/// The schema that `crd` gives to this version of this kind.
pub fn root<'a>(crd: &'a Node, api_version: &str, kind: &str) -> Option<&'a Node> {
    let (group, version) = api_version.split_once('/')?;
    let spec = crd.get("spec").filter(|spec| spec.text_of("group") == Some(group))?;
    spec.get("names").filter(|names| names.text_of("kind") == Some(kind))?;
    let listed = spec
        .get("versions")
        .and_then(|versions| versions.children().find(|it| it.text_of("name") == Some(version)));
    // apiextensions.k8s.io/v1beta1 has one schema for all versions.
    let shared = || {
        spec.get("validation")
            .filter(|_| listed.is_some() || spec.text_of("version") == Some(version))
    };
    listed.and_then(|it| it.get("schema")).or_else(shared)?.get("openAPIV3Schema")
}

fn is_set(schema: &Node, flag: &str) -> bool {
    schema.text_of(flag).is_some_and(|value| value.eq_ignore_ascii_case("true"))
}

pub fn is_resource(schema: &Node) -> bool {
    is_set(schema, "x-kubernetes-embedded-resource")
}

pub fn field(schema: &Node) -> FieldType {
    match (schema.text_of("type"), schema.text_of("format")) {
        _ if is_set(schema, "x-kubernetes-int-or-string") => FieldType::IntOrString,
        (Some("string"), Some("byte")) => FieldType::Base64,
        (Some("string"), _) => FieldType::String,
        (Some("integer"), Some("int32")) => FieldType::Int32,
        (Some("integer"), _) => FieldType::Int64,
        (Some("number"), _) => FieldType::Number,
        (Some("boolean"), _) => FieldType::Boolean,
        (Some("array"), _) => FieldType::List,
        (Some("object"), _) => FieldType::Map,
        _ => FieldType::Unknown,
    }
}

pub fn key<'a>(schema: &'a Node, key: &str) -> Option<&'a Node> {
    let named = schema.get("properties").and_then(|properties| properties.get(key));
    named.or_else(|| schema.get("additionalProperties").filter(|any| any.as_map().is_some()))
}

/// The only keys that the server keeps, if it prunes others.
pub fn keys(schema: &Node) -> Option<Vec<&str>> {
    let is_open = is_set(schema, "x-kubernetes-preserve-unknown-fields")
        || is_set(schema, "additionalProperties");
    Some(schema.get("properties").filter(|_| !is_open)?.as_map()?.keys().collect())
}

pub fn has_patch_strategy(schema: &Node, strategy: &str) -> bool {
    let strategies = schema.text_of("x-kubernetes-patch-strategy").unwrap_or_default();
    strategies.split(',').any(|it| it == strategy)
}

/// The list type comes before the patch strategy, whose one key cannot tell TCP 53 from UDP 53.
pub fn list_type(schema: &Node) -> Option<ListType> {
    let list_key = |name: &str| {
        let default = schema.get("items").and_then(|items| key(items, name)?.get("default"));
        ListKey { name: name.into(), default: default.filter(|it| !it.is_null()).cloned() }
    };
    let merge_key = schema.text_of("x-kubernetes-patch-merge-key").map(list_key);
    match schema.text_of("x-kubernetes-list-type") {
        Some("atomic") => Some(ListType::Atomic),
        Some("set") => Some(ListType::Set),
        Some("map") => {
            let names = schema.get("x-kubernetes-list-map-keys")?.as_list()?;
            let keys = names.iter().map(|name| name.text().map(list_key));
            keys.collect::<Option<_>>().filter(|_| !names.is_empty()).map(ListType::Map)
        }
        None if has_patch_strategy(schema, "merge") => {
            Some(merge_key.map_or(ListType::Set, |key| ListType::Map(vec![key])))
        }
        _ => None,
    }
}
