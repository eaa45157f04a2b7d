//! `format`: text with `${name}` in it.

use crate::diagnostic::{Diagnostic, Result, listed, nearest, quoted};
use crate::text::Limit;

#[derive(Debug)]
pub struct FormatString {
    parts: Vec<FormatPart>,
    /// With a single source, a list is formatted element by element.
    pub maps_lists: bool,
}

#[derive(Debug)]
enum FormatPart {
    Text(String),
    /// The position of a source.
    Value(usize),
}

impl FormatString {
    /// The text itself is never quoted in an error: it may be most of a password.
    pub(super) fn parse(
        mut rest: &str,
        names: &[&str],
        maps_lists: bool,
    ) -> Result<Self, Vec<Diagnostic>> {
        let (mut parts, mut faults) = (Vec::new(), Vec::new());
        while let Some((before, after)) = rest.split_once("${") {
            if let Some(before) = before.strip_suffix('$') {
                parts.push(FormatPart::Text([before, "${"].concat()));
                rest = after;
                continue;
            }
            let Some((name, after)) = after.split_once('}') else {
                faults.push(
                    Diagnostic::error("a `${` is never closed").help("write $${ for a literal ${"),
                );
                break;
            };
            parts.push(FormatPart::Text(before.to_owned()));
            match names.iter().position(|known| *known == name) {
                Some(position) => parts.push(FormatPart::Value(position)),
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
        parts.push(FormatPart::Text(rest.to_owned()));
        if faults.is_empty() { Ok(Self { parts, maps_lists }) } else { Err(faults) }
    }

    /// `values` has one text for each name that was given to `parse`.
    pub fn render(&self, values: &[&str]) -> Result<String> {
        let texts = self.parts.iter().map(|part| match part {
            FormatPart::Text(text) => text.as_str(),
            FormatPart::Value(position) => values.get(*position).copied().unwrap_or_default(),
        });
        Limit::ValueSize.check(texts.clone().map(str::len).sum())?;
        Ok(texts.collect())
    }
}

#[cfg(test)]
mod tests {
    use super::FormatString;

    #[test]
    fn only_a_dollar_with_a_brace_is_special() {
        let format = FormatString::parse("$${a} $(b) $${b}${b}:${a}", &["a", "b"], false).unwrap();
        assert_eq!(format.render(&["1", "2"]).unwrap(), "${a} $(b) ${b}2:1");
    }

    #[test]
    fn every_fault_is_reported() {
        assert_eq!(FormatString::parse("${x}${y}${a", &["a"], false).unwrap_err().len(), 3);
    }
}
