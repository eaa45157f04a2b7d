//! The choices that a config spells as one word, and that the plan keeps as they are.

use std::fmt;

use serde::Deserialize;

/// The type to write, whatever the field's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Coerce {
    /// A scalar's text as spelled; a list or map as compact JSON.
    #[serde(alias = "true")]
    String,
    /// An integer, or a list of them.
    Int,
    /// A floating-point number, or a list of them.
    Float,
    /// A boolean, or a list of them.
    Bool,
    /// The value as JSON, in a string.
    Json,
    /// The value as YAML, in a string.
    Yaml,
    /// The value's own type and shape.
    Keep,
}

impl Coerce {
    /// Whether every value becomes one string.
    pub fn serialises(self) -> bool {
        matches!(self, Self::String | Self::Json | Self::Yaml)
    }

    /// What is left of it once the value is text, which must not be serialised again.
    pub fn for_text(self) -> Self {
        if self.serialises() { Self::String } else { self }
    }
}

impl fmt::Display for Coerce {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "coerce: {}", format!("{self:?}").to_lowercase())
    }
}

/// Which side of an element a new one goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// In front of it, and above its comment.
    Before,
    /// Behind it.
    After,
}
