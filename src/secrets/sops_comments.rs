//! Which comments SOPS takes to be about a field.

use crate::embedded::Format;
use crate::path::Step;
use crate::text::{Budget, lines};
use crate::tree::{Map, Node, Style};
use crate::yaml::Stream;

/// The comments of one document.
pub struct SopsComments<'t> {
    /// The text from which its spans count.
    text: &'t str,
    is_ini: bool,
}

impl<'t> SopsComments<'t> {
    /// Those of the document that `way` leads to, from one in this `format` that `text` starts with.
    pub fn of(text: &'t str, format: Format, way: &'t [Step]) -> Self {
        let Some(Step::Document { index, embedded }) = way.last() else {
            return Self { text, is_ini: format == Format::Ini };
        };
        let offset = || {
            let stream = Stream::parse(embedded.text(), &Budget::default()).ok()?;
            stream.documents().nth(*index).map(|document| document.offset)
        };
        let text = &embedded.text().content[(*index > 0).then(offset).flatten().unwrap_or(0)..];
        Self { text, is_ini: embedded.format == Format::Ini }
    }

    /// Those above the member of `parent` that `step` leads to, and the one beside it.
    pub fn about(&self, parent: &Node, step: &Step) -> Vec<&'t str> {
        if self.is_ini {
            return self.about_ini_key(parent, step).unwrap_or_default();
        }
        let entry = step.key().and_then(|key| parent.as_map()?.entry(key));
        let member = step.follow(parent).map(|it| (entry.map_or(it.span(), |it| it.span), it));
        let Some((span, child)) = member.filter(|(span, _)| !span.is_none()) else {
            // SOPS takes its own entry out, which leaves the comments above that to the next.
            let mut entries = parent.as_map().into_iter().flat_map(Map::entries);
            let last = entries.rfind(|it| !it.span.is_none()).filter(|it| it.key == "sops");
            return last.map_or(Vec::new(), |last| self.above(last.span.start(), false));
        };
        let end = match child.span() {
            value if value.is_none() => None,
            value if child.style().is_block_scalar() => {
                self.text[value.range()].find([' ', '\n']).map(|len| value.start() + len)
            }
            value if child.style() != Style::Block => Some(value.end()),
            _ => entry.map(|_| span.end() + 1),
        };
        let rest = end.and_then(|end| self.text.get(end..)?.lines().next());
        let beside = rest.and_then(|rest| rest.trim_start().strip_prefix('#'));
        self.above(span.start(), entry.is_none()).into_iter().chain(beside).collect()
    }

    /// In INI, SOPS applies a comment to the key after the one that it stands above, and that of a
    /// section to its first key.
    fn about_ini_key(&self, section: &Node, step: &Step) -> Option<Vec<&'t str>> {
        let mut previous = None;
        for entry in section.as_map()?.entries().filter(|it| !it.span.is_none()) {
            if step.key() == Some(&entry.key) {
                entry.value.text()?;
                let header = || self.text[..entry.span.start()].rfind("\n[").map(|at| at + 1);
                return Some(self.above(previous.or_else(header)?, false));
            }
            previous = Some(entry.span.start());
        }
        Some(self.above(previous?, false))
    }

    /// The comments between the member at `start` and the one before it, but for those that are
    /// indented further and so end that one. An element starts at its dash.
    fn above(&self, start: usize, is_element: bool) -> Vec<&'t str> {
        let lead = self.text[..start].trim_end_matches([' ', '\t', '-']);
        let (margin, lead) = (&self.text[lead.len()..start], lead.trim_start_matches(lines::BOM));
        if !lead.is_empty() && !lead.ends_with('\n') {
            return Vec::new();
        }
        let (mut found, mut column) = (Vec::new(), margin.find('-').unwrap_or(margin.len()));
        let mut is_dash_above = is_element && !margin.contains('-');
        for line in lead.lines().rev() {
            let (content, indent) = (line.trim_start(), lines::skip_blanks(line, 0));
            let after_dash = content.strip_prefix("- ").map(str::trim_start);
            if let Some(comment) = content.strip_prefix(['#', ';']) {
                found.extend((indent <= column).then_some(comment));
            } else if let Some(comment) = after_dash.and_then(|it| it.strip_prefix('#')) {
                // This one is about the first key of the element.
                found.extend((!is_element).then_some(comment));
                if !std::mem::take(&mut is_dash_above) {
                    break;
                }
                column = indent;
            } else if !content.is_empty() {
                break;
            }
        }
        found
    }
}
