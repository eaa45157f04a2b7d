//! The types of custom kinds, read straight from their CRD's tree, however large that is.

use super::field::FieldType;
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
