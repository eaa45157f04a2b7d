//! Makes sure that values which were pasted into the text of a file read back from it.
//!
//! With a number in the place of each value, the text shows the structure that its author meant.

use std::ops::Range;

use super::format::Format;
use super::parsed::{Embedded, looks_like_json};
use crate::diagnostic::{Diagnostic, Result};
use crate::text::Budget;
use crate::tree::{Codec, Map, Node, ScalarType, scalar};

/// A stand-in has a mark and an index, and so few enough digits for every format's integers.
const INDEX_DIGITS: usize = 8;

/// `pasted` is `template` with values at `ranges`. Those that need it are quoted or escaped.
pub fn with_whole_values(
    format: Format,
    template: &str,
    pasted: &str,
    ranges: &[Range<usize>],
) -> Result<String> {
    if matches!(ranges, [only] if pasted[only.clone()].trim() == pasted.trim()) {
        // The value is the whole file.
        return Ok(pasted.to_owned());
    }
    let parse = |text: &str| {
        Embedded::parse(&Node::string(text), format, false, &Budget::default()).ok()?
    };
    let stand_ins = StandIns::new(pasted, ranges, parse(template).is_some());
    let (outline, as_pasted) = (parse(&stand_ins.outline), parse(pasted));
    let reads_back = |file: &Embedded| {
        outline.as_ref().is_some_and(|it| {
            stand_ins.all_agree(it.documents().iter().map(|it| (None, it)), file.documents())
        })
    };
    let is_no_such_file = !stand_ins.template_parses && outline.is_none() && as_pasted.is_none();
    if is_no_such_file || as_pasted.as_ref().is_some_and(reads_back) {
        return Ok(pasted.to_owned());
    }
    let quoted = outline.as_ref().filter(|_| stand_ins.template_parses).and_then(|outline| {
        let mut documents = outline.documents().to_vec();
        documents
            .iter_mut()
            .try_for_each(|root| stand_ins.assign_values(None, root, format))
            .ok()?;
        // What is left stands in keys and comments.
        Some(stand_ins.filled(&outline.render(&documents).ok()?).0)
    });
    quoted.filter(|text| parse(text).as_ref().is_some_and(reads_back)).ok_or_else(|| {
        Diagnostic::error(format!("a variable's value would not read back from this field as {format}")).help(
            "put the variable in quotes, as a value, so that the file parses before it is filled in",
        )
    })
}

struct StandIns<'t> {
    mark: String,
    values: Vec<&'t str>,
    outline: String,
    template_parses: bool,
}

impl<'t> StandIns<'t> {
    fn new(pasted: &'t str, ranges: &[Range<usize>], template_parses: bool) -> Self {
        // With 9 only at its start, a mark cannot overlap itself or the digits before it.
        let mut marks = (0..).map(|number: u32| format!("9{:06o}", number.wrapping_add(0o731_452)));
        let mark = marks.find(|mark| !pasted.contains(mark)).unwrap_or_default();
        let (mut outline, mut done) = (String::new(), 0);
        for (index, range) in ranges.iter().enumerate() {
            outline += &format!("{}{mark}{index:0INDEX_DIGITS$}", &pasted[done..range.start]);
            done = range.end;
        }
        let values = ranges.iter().map(|range| &pasted[range.clone()]).collect();
        Self { mark, values, outline: outline + &pasted[done..], template_parses }
    }

    fn value_at<'r>(&self, rest: &'r str) -> Option<(&'t str, &'r str)> {
        let (index, after) = rest.split_at_checked(INDEX_DIGITS)?;
        Some((self.values.get(index.parse::<usize>().ok()?)?, after))
    }

    /// `text` with the values pasted in, and where they are.
    fn filled(&self, text: &str) -> (String, Vec<Range<usize>>) {
        let mut pieces = text.split(&self.mark);
        let (mut filled, mut ranges) = (pieces.next().unwrap_or_default().to_owned(), Vec::new());
        for (value, after) in pieces.map(|it| self.value_at(it).unwrap_or((&self.mark, it))) {
            ranges.push(filled.len()..filled.len() + value.len());
            filled.extend([value, after]);
        }
        (filled, ranges)
    }

    /// The same for the string under `key`, which may be a file in its turn.
    fn filled_whole(&self, key: Option<&str>, text: &str) -> Result<String> {
        let (pasted, ranges) = self.filled(text);
        let format = key.and_then(Format::of_name).filter(|_| text.contains('\n'));
        match format.or(looks_like_json(text).then_some(Format::Json)) {
            Some(format) => {
                with_whole_values(format, &text.replace(&self.mark, "$V"), &pasted, &ranges)
            }
            None => Ok(pasted),
        }
    }

    /// The value that a scalar with stand-ins is meant to have.
    fn meant(&self, key: Option<&str>, node: &Node) -> Result<Option<Node>> {
        let Some(text) = node.text().filter(|text| text.contains(&self.mark)) else {
            return Ok(None);
        };
        let text = self.filled_whole(key, text)?;
        let kind = match scalar::of_untyped(&text) {
            _ if node.meta().is_quoted => ScalarType::String,
            ScalarType::String => scalar::plainly_spelled(&text),
            kind => kind,
        };
        let is_text =
            key.is_some_and(scalar::names_a_version) && scalar::is_printed_otherwise(kind, &text);
        Ok(Some(Node::scalar(if is_text { ScalarType::String } else { kind }, text)))
    }

    fn assign_values(&self, key: Option<&str>, node: &mut Node, format: Format) -> Result<()> {
        match self.meant(key, node)? {
            Some(value) if format.has_only_text() => {
                node.assign(Node::string(value.text().unwrap_or_default()))
            }
            Some(value) => node.assign(value),
            None => {
                let unfilled = node.clone();
                for ((key, _), child) in keyed_children(&unfilled).zip(node.children_mut()) {
                    self.assign_values(key, child, format)?;
                }
            }
        }
        Ok(())
    }

    fn all_agree<'n>(
        &self,
        mut outline: impl Iterator<Item = (Option<&'n str>, &'n Node)>,
        read: impl IntoIterator<Item = &'n Node>,
    ) -> bool {
        let mut read = read.into_iter();
        outline.all(|(key, it)| read.next().is_some_and(|read| self.agrees(key, it, read)))
            && read.next().is_none()
    }

    fn agrees(&self, key: Option<&str>, outline: &Node, read: &Node) -> bool {
        let Ok(meant) = self.meant(key, outline) else { return false };
        let Some(meant) = meant else {
            let keys = |node: &Node, fill: &dyn Fn(&str) -> String| {
                node.as_map().map(|map| Vec::from_iter(map.keys().map(fill)))
            };
            return match outline.is_scalar() {
                true => outline == read,
                false => {
                    outline.shape() == read.shape()
                        && keys(outline, &|key| self.filled(key).0) == keys(read, &str::to_owned)
                        && self.all_agree(keyed_children(outline), read.children())
                }
            };
        };
        // Where the template does not parse, a bare variable stands for a literal such as `[1, 2]`.
        let is_literal = || {
            let literal =
                serde_json::from_str::<serde::de::IgnoredAny>(meant.text().unwrap_or_default());
            !self.template_parses && outline.kind() == Some(ScalarType::Int) && literal.is_ok()
        };
        let has_its_type = read.kind() == meant.kind() || read.kind() == Some(ScalarType::String);
        (read.text() == meant.text() && has_its_type && read.as_switch().is_none()) || is_literal()
    }
}

fn keyed_children(node: &Node) -> impl Iterator<Item = (Option<&str>, &Node)> {
    let mut keys = node.as_map().into_iter().flat_map(Map::keys);
    node.children().map(move |child| (keys.next(), child))
}
