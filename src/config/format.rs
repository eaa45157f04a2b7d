//! `format`: text with `${name}` in it.

use crate::diagnostic::{Diagnostic, Result, listed, nearest, quoted};
use crate::limits::Limit;

#[derive(Debug)]
pub struct Format {
    parts: Vec<Part>,
    /// With a single source, a list is formatted element by element.
    pub maps_lists: bool,
}

#[derive(Debug)]
enum Part {
    Text(String),
    /// The position of a source.
    Value(usize),
}

impl Format {
    /// The text itself is never quoted in an error: it may be most of a password.
    pub(super) fn parse(
        mut rest: &str,
        names: &[&str],
        maps_lists: bool,
    ) -> Result<Self, Vec<Diagnostic>> {
        let (mut parts, mut faults) = (Vec::new(), Vec::new());
        while let Some((before, after)) = rest.split_once("${") {
            if let Some(before) = before.strip_suffix('$') {
                parts.push(Part::Text([before, "${"].concat()));
                rest = after;
                continue;
            }
            let Some((name, after)) = after.split_once('}') else {
                faults.push(
                    Diagnostic::error("a `${` is never closed").help("write $${ for a literal ${"),
                );
                break;
            };
            parts.push(Part::Text(before.to_owned()));
            match names.iter().position(|known| *known == name) {
                Some(position) => parts.push(Part::Value(position)),
                None => faults.push(
                    Diagnostic::error(format!("no source is named {}", quoted(name)))
                        .found(listed(names))
                        .help("write $${ for a literal ${")
                        .suggest(
                            nearest(name, names.iter().copied())
                                .map(|meant| format!("${{{meant}}}")),
                        ),
                ),
            }
            rest = after;
        }
        parts.push(Part::Text(rest.to_owned()));
        if faults.is_empty() { Ok(Self { parts, maps_lists }) } else { Err(faults) }
    }

    /// `values` has one text for each name that was given to `parse`.
    pub fn render(&self, values: &[&str]) -> Result<String> {
        let texts = self.parts.iter().map(|part| match part {
            Part::Text(text) => text.as_str(),
            Part::Value(position) => values.get(*position).copied().unwrap_or_default(),
        });
        Limit::ValueSize.check(texts.clone().map(str::len).sum())?;
        Ok(texts.collect())
    }
}
