//! A text in parts, so that the documents that did not change are never copied.

use std::borrow::Cow;

use super::{common_end, common_start};

#[derive(Debug, Default)]
pub struct Rope<'a>(pub Vec<Cow<'a, str>>);

impl<'a> Rope<'a> {
    /// The same text, in which each part borrows the ends that it has in common with its original.
    pub fn sharing(self, mut originals: impl Iterator<Item = &'a str>) -> Self {
        let mut parts = Vec::with_capacity(self.0.len());
        for part in self.0 {
            match (part, originals.next()) {
                (Cow::Owned(new), Some(old)) => {
                    let (start, rest) = old.split_at(common_start(old, &new));
                    let end = common_end(rest, &new[start.len()..]);
                    // To save so little, a long list would be in memory once more while it is copied.
                    if start.len() + end < new.len() / 8 {
                        parts.push(new.into());
                        continue;
                    }
                    let middle = new[start.len()..new.len() - end].to_owned();
                    parts.extend([start.into(), middle.into(), rest[rest.len() - end..].into()]);
                }
                (part, _) => parts.push(part),
            }
        }
        Self(parts)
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
