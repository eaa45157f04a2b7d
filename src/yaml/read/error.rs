//! Why a text does not parse.

use crate::text::{Limit, Text};

#[derive(Debug)]
pub struct SyntaxError {
    pub offset: usize,
    pub cause: Box<Cause>,
}

#[derive(Debug)]
pub enum Cause {
    /// The reason never quotes the text, which may be a secret.
    Invalid(String),
    Past(Limit),
}

impl SyntaxError {
    pub fn new(offset: usize, reason: impl Into<String>) -> Self {
        Self { offset, cause: Box::new(Cause::Invalid(reason.into())) }
    }

    pub fn past(limit: Limit, offset: usize) -> Self {
        Self { offset, cause: Box::new(Cause::Past(limit)) }
    }

    /// The error of a part, as an error of the text in which that part starts at `offset`.
    pub fn after(self, offset: usize) -> Self {
        Self { offset: offset + self.offset, ..self }
    }

    /// The position in `text`, and the cause.
    pub fn describe(&self, text: &Text) -> String {
        let (line, column) = text.position(self.offset);
        let cause = match &*self.cause {
            Cause::Invalid(reason) => reason.clone(),
            Cause::Past(limit) => limit.to_string(),
        };
        format!("line {line}, column {column}: {cause}")
    }
}

pub type Result<T> = std::result::Result<T, SyntaxError>;
