//! A text in parts, so that the documents that did not change are never copied.

use std::borrow::Cow;

#[derive(Debug, Default)]
pub struct Rope<'a>(pub Vec<Cow<'a, str>>);

impl Rope<'_> {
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
