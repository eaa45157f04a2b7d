//! The config as users write it. The doc comments are the descriptions in the JSON Schema.
//!
//! This is the one definition of each option: the keys of the ConfigMap form and the flags of the
//! one-liners are read from the schema. `x-flag` names the value that a flag takes.
//!
//! Everything is optional here, so that `compile` can report all that is missing in one run.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use super::choices::{Coerce, Side};
use crate::tree::Node;

pub const API_VERSION: &str = "krm-replace.dev/v1";
pub const OWN_KIND: &str = "Replacements";

/// Rules for krm-replace. Each takes one value and writes it to fields.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(title = "krm-replace config", extend("anyOf" = [
    {"required": ["replacements"]},
    {"required": ["argsOneLiner"]},
    {"required": ["argsFromFile"]},
]))]
#[expect(dead_code, reason = "some keys only have to be accepted and described")]
#[schemars(rename = "Config")]
pub struct ConfigSpec {
    /// `krm-replace.dev/v1`. The two compatible kinds take any. It may be left out, along with `kind`.
    #[schemars(example = &"krm-replace.dev/v1")]
    pub api_version: Option<String>,
    /// `Replacements`, or one of the kinds that follow kustomize's built-in.
    #[schemars(extend("enum" = ["Replacements", "ReplacementTransformer", "ApplyReplacements"]))]
    pub kind: Option<String>,
    /// Any metadata. kustomize needs a name, and finds the function in an annotation.
    #[schemars(with = "Option<serde_json::Map<String, serde_json::Value>>")]
    pub metadata: Option<Node>,
    /// The rules, which run in order. Later ones see earlier writes.
    pub replacements: Option<Vec<RuleSpec>>,
    /// Turn warnings into errors.
    #[serde(default)]
    pub strict: bool,
    /// Report what each rule did.
    #[serde(default)]
    pub explain: bool,
    /// Flags that kustomize passes when it runs krm-replace as a legacy plugin.
    pub args_one_liner: Option<String>,
    /// A file with more such flags, one on each line.
    pub args_from_file: Option<String>,
}

/// One value, from exactly one of `source`, `sourceValue` and `sources`, and where to write it.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "Rule", extend("anyOf" = [
    {"required": ["source", "targets"]},
    {"required": ["sourceValue", "targets"]},
    {"required": ["sources", "targets"]},
    {"required": ["path"]},
]))]
pub struct RuleSpec {
    /// Where to read the value.
    pub source: Option<SourceSpec>,
    /// The value itself, of any type. `null` deletes.
    #[serde(default, deserialize_with = "present")]
    #[schemars(with = "serde_json::Value", skip_serializing_if = "Option::is_none")]
    pub source_value: Option<Node>,
    /// Several values by name: a map, or a string that `format` puts together.
    pub sources: Option<BTreeMap<String, SourceSpec>>,
    /// A string in which `${name}` stands for a value. A single source is `${value}`; `$${` is a literal `${`.
    pub format: Option<String>,
    /// Steps that change the value, after `format`.
    #[schemars(with = "Option<Vec<TransformSpec>>")]
    pub transforms: Option<Vec<Node>>,
    /// Where to write the value.
    pub targets: Option<Vec<TargetSpec>>,
    /// A file with one rule or a list of rules, instead of all the other keys.
    pub path: Option<String>,
}

/// One field of exactly one resource, of each target resource (`self`) or its `counterpart`, a `param`, or an inline `value`.
#[derive(Deserialize, JsonSchema, Default)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "Source")]
pub struct SourceSpec {
    /// The API group, exactly.
    pub group: Option<String>,
    /// The API version without its group, exactly.
    pub version: Option<String>,
    /// The kind, exactly.
    pub kind: Option<String>,
    /// The current or a previous name, exactly.
    pub name: Option<String>,
    /// The current or a previous namespace, exactly.
    pub namespace: Option<String>,
    /// A label selector, such as `tier=primary`.
    pub label_selector: Option<String>,
    /// A selector over annotations.
    pub annotation_selector: Option<String>,
    /// The file that the document came from, as a line of .gitignore. Alone, it also reaches documents without a kind.
    pub file: Option<String>,
    /// A test such as `spec.type=LoadBalancer` or `no spec.replicas`, or a list of tests that must all hold.
    #[serde(rename = "where")]
    #[schemars(with = "Option<Either<String, Vec<String>>>")]
    pub tests: Option<Node>,
    /// The field to read. The default is `metadata.name`, or the whole document if only `file` is given.
    pub field_path: Option<String>,
    /// Read from each target resource in turn.
    #[serde(default, rename = "self")]
    pub itself: bool,
    /// Read from the document of `--sources` that corresponds to each target resource. `fieldPath` defaults to the target's.
    #[serde(default)]
    pub counterpart: bool,
    /// The value itself, of any type.
    #[serde(default, deserialize_with = "present")]
    #[schemars(with = "serde_json::Value", skip_serializing_if = "Option::is_none")]
    pub value: Option<Node>,
    /// The name of a value that is given at run time, or `*` for the map of them all.
    pub param: Option<String>,
    /// What to do with the value once it is read.
    pub options: Option<SourceOptions>,
}

/// They apply in this order: default or optional, encoding, pattern, delimiter and index, transforms, coerce.
#[derive(Deserialize, JsonSchema, Default)]
#[serde(deny_unknown_fields)]
pub struct SourceOptions {
    /// The value, as it stands, when the resource or field is missing. `null` deletes.
    #[serde(default, deserialize_with = "present")]
    #[schemars(with = "serde_json::Value", skip_serializing_if = "Option::is_none")]
    pub default: Option<Node>,
    /// Skip the rule when the resource or field is missing.
    #[serde(default)]
    pub optional: bool,
    /// Decode the resource's field.
    pub encoding: Option<FieldEncoding>,
    /// Keep the first match of this regular expression, or its first group.
    pub pattern: Option<String>,
    /// With `index`, take one piece. Alone, split a string or join a list.
    pub delimiter: Option<String>,
    /// The piece to take: a number from 0, or `last`.
    #[schemars(with = "Option<Either<u64, LastWord>>")]
    pub index: Option<Node>,
    /// The type to write. `true` means `string`.
    #[schemars(with = "Option<Either<Coerce, bool>>")]
    pub coerce: Option<Coerce>,
    /// Steps that change the value.
    #[schemars(with = "Option<Vec<TransformSpec>>")]
    pub transforms: Option<Vec<Node>>,
    /// The format of the first string that the path enters, or of a whole file such as app.env.
    #[serde(rename = "as")]
    pub format: Option<StringFormat>,
    /// Accepted, and ignored, in the compatible kinds only.
    pub create: Option<bool>,
}

/// Fields of the selected resources.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "Target")]
pub struct TargetSpec {
    /// The resources to edit. `{}` selects all.
    #[schemars(required)]
    pub select: Option<SelectorSpec>,
    /// Resources to leave out. An entry rejects what matches all of its fields.
    pub reject: Option<Vec<SelectorSpec>>,
    /// The fields to write, such as `spec.containers.[name=app].image`.
    pub field_paths: Option<Vec<String>>,
    /// How to write them.
    pub options: Option<TargetOptions>,
}

/// Resources that match every field given. Ids are anchored regular expressions.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "Selector")]
pub struct SelectorSpec {
    /// The API group.
    pub group: Option<String>,
    /// The API version without its group.
    pub version: Option<String>,
    /// The kind.
    pub kind: Option<String>,
    /// The current or a previous name.
    pub name: Option<String>,
    /// The current or a previous namespace.
    pub namespace: Option<String>,
    /// A label selector, such as `tier in (web, api)`.
    pub label_selector: Option<String>,
    /// A selector over annotations.
    pub annotation_selector: Option<String>,
    /// The file that the document came from, as a line of .gitignore. Alone, it also reaches documents without a kind.
    pub file: Option<String>,
    /// A test such as `spec.type=LoadBalancer` or `no spec.replicas`, or a list of tests that must all hold.
    #[serde(rename = "where")]
    #[schemars(with = "Option<Either<String, Vec<String>>>")]
    pub tests: Option<Node>,
}

/// How a value is written.
#[derive(Deserialize, JsonSchema, Default)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct TargetOptions {
    /// Make what is missing: keys, `[k=v]` elements, the index one past the end.
    #[serde(default)]
    pub create: bool,
    /// With `true`, no resource, no field or no match is fine. With `some`, one resource must have the path.
    #[schemars(with = "Option<Either<bool, SomeWord>>")]
    pub optional: Option<Node>,
    /// With `false`, write only what is missing or null. That implies `create`.
    #[schemars(extend("x-flag" = "BOOL"))]
    pub overwrite: Option<bool>,
    /// Write null instead of deleting, also in a merge.
    #[serde(default)]
    pub keep_null: bool,
    /// Write the entry's key instead of its value.
    #[serde(default)]
    pub key: bool,
    /// With `false`, the aliases of an edited anchor keep the old value. With `true`, even a selector follows.
    pub follow_aliases: Option<bool>,
    /// Replace each variable of this spelling, such as `${NAME}`, with its entry in the value.
    #[schemars(pattern("NAME"))]
    #[schemars(extend("x-flag" = "SPELLING"))]
    pub variables: Option<String>,
    /// Fail if a variable would be left behind.
    #[serde(default)]
    pub exhaustive: bool,
    /// The format of the first string that the path enters, or of a whole file such as app.env.
    #[serde(rename = "as")]
    #[schemars(extend("x-flag" = "FORMAT"))]
    pub format: Option<StringFormat>,
    /// Join a list with this. With `index`, replace one piece of the field.
    #[schemars(extend("x-flag" = "TEXT"))]
    pub delimiter: Option<String>,
    /// The piece to replace: a number from 0, or `last`. Negative prepends; past the end appends.
    #[schemars(with = "Option<Either<i64, LastWord>>")]
    #[schemars(extend("x-flag" = "INDEX"))]
    pub index: Option<Node>,
    /// Replace each occurrence of this text in the field.
    #[schemars(extend("x-flag" = "TEXT"))]
    pub placeholder: Option<String>,
    /// Replace each match of this regular expression, or only its first group.
    #[schemars(extend("x-flag" = "REGEX"))]
    pub pattern: Option<String>,
    /// Put the value, or a list's elements, beside the element that the path ends at.
    #[schemars(extend("x-flag" = "SIDE"))]
    pub insert: Option<Side>,
    /// Merge a map into a map (null removes a key), or a list into a list.
    #[serde(default)]
    pub merge: bool,
    /// Decode the field first, and encode what is written to it.
    #[schemars(extend("x-flag" = "ENCODING"))]
    pub encoding: Option<FieldEncoding>,
    /// The type to write, in place of the one that the field needs. In a config, `true` means `string`.
    #[schemars(with = "Option<Either<Coerce, bool>>")]
    #[schemars(extend("x-flag" = "TYPE"))]
    pub coerce: Option<Coerce>,
}

/// Every match of a regular expression, and what to put in its place.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Replace")]
pub struct ReplaceSpec {
    /// The regular expression.
    #[schemars(required)]
    pub pattern: Option<String>,
    /// Literal text.
    #[schemars(required)]
    pub with: Option<String>,
}

/// One step. All but `sha256` apply to each element of a list.
#[derive(JsonSchema)]
#[schemars(rename = "Transform", rename_all = "lowercase")]
#[expect(dead_code, reason = "it only describes the steps to the schema")]
enum TransformSpec {
    /// The text in lower case.
    Lower,
    /// The text in upper case.
    Upper,
    /// The text without white space at its ends.
    Trim,
    /// At most this many characters.
    Truncate(u64),
    /// Every match replaced.
    Replace(ReplaceSpec),
    /// The entry for the value's text. No entry counts as missing.
    Map(serde_json::Map<String, serde_json::Value>),
    /// The bytes in base64.
    Base64,
    /// The bytes in hexadecimal.
    Hex,
    /// The bytes with percent escapes.
    UrlEncode,
    /// The SHA-256 of a scalar's text, or of a list or map as JSON with sorted keys.
    Sha256,
}

/// The format of a string.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Format")]
pub enum StringFormat {
    /// An image reference, with the keys registry, repository, name, tag and digest.
    Image,
    /// JSON.
    Json,
    /// YAML, or JSON, which stays JSON.
    Yaml,
    /// TOML.
    Toml,
    /// Java properties.
    Properties,
    /// Lines of NAME=value as dotenv and Compose read them, with quotes and `export`.
    Env,
    /// Lines of NAME=value as kustomize and kubectl read them: all after `=` is the value.
    EnvLiteral,
    /// Sections of key = value.
    Ini,
}

/// How a field's text is stored.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "Encoding")]
pub enum FieldEncoding {
    Base64,
}

#[derive(JsonSchema)]
#[schemars(untagged, inline)]
#[expect(dead_code, reason = "it only describes a choice to the schema")]
enum Either<A, B> {
    First(A),
    Second(B),
}

#[derive(JsonSchema)]
#[schemars(rename_all = "lowercase", inline)]
#[expect(dead_code, reason = "it only describes a choice to the schema")]
enum LastWord {
    Last,
}

#[derive(JsonSchema)]
#[schemars(rename_all = "lowercase", inline)]
#[expect(dead_code, reason = "it only describes a choice to the schema")]
enum SomeWord {
    Some,
}

/// Tells a null from a key that is absent.
fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Node>, D::Error> {
    Node::deserialize(deserializer).map(Some)
}
