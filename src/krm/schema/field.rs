//! The types that a field can have.

use crate::diagnostic::{Message, Phrase};
use crate::tree::Shape;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldType {
    Unknown,
    String,
    Int32,
    Int64,
    Number,
    Boolean,
    IntOrString,
    Quantity,
    Base64,
    List,
    Map,
}

impl FieldType {
    pub fn shape(self) -> Option<Shape> {
        match self {
            Self::Unknown => None,
            Self::List => Some(Shape::List),
            Self::Map => Some(Shape::Map),
            _ => Some(Shape::Scalar),
        }
    }
}

impl Phrase for FieldType {
    fn add_to(&self, message: &mut Message) {
        message.push(match self {
            Self::Unknown => "any value",
            Self::String => "a string",
            Self::Int32 => "an integer (32 bits)",
            Self::Int64 => "an integer",
            Self::Number => "a number",
            Self::Boolean => "a boolean",
            Self::IntOrString => "an integer or a string",
            Self::Quantity => "a quantity such as 500m or 1Gi",
            Self::Base64 => "a base64 string",
            Self::List => "a list",
            Self::Map => "a map",
        });
    }
}
