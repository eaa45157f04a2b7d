//! A text in parts, so that the documents that did not change are never copied.

use std::borrow::Cow;

#[derive(Debug, Default)]
pub struct Rope<'a>(Vec<Cow<'a, str>>);

impl<'a> Rope<'a> {
    pub fn push(&mut self, part: impl Into<Cow<'a, str>>) {
        self.0.push(part.into());
    }

    pub fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn parts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|part| &**part)
    }

    pub fn len(&self) -> usize {
        self.parts().map(str::len).sum()
    }

    pub fn joined(&self) -> String {
        self.0.concat()
    }
}

impl PartialEq<str> for Rope<'_> {
    fn eq(&self, text: &str) -> bool {
        self.parts().try_fold(text, |rest, part| rest.strip_prefix(part)) == Some("")
    }
}
