//! Finds the comments and quotes of each assignment and section.

use super::file::AssignmentFile;
use super::line::{line_end, line_start, next_line};
use crate::text::{Decor, Decors, Span, lines};

/// A repeated key or section has those of its first line, as it has that span.
pub fn decors(file: &AssignmentFile) -> Decors {
    let (text, markers) = (file.source.content.as_str(), file.format.comment_markers());
    let (mut decors, mut floor) = (Decors::default(), 0);
    let mut add = |name: Span, end: usize, value_quote: Option<char>| {
        let line = line_start(text, name.start());
        let head = lines::comments_above(text, line, floor, markers, 0..usize::MAX);
        let above = text[head..line].split(['\n', '\r']).map(str::trim).filter(|it| !it.is_empty());
        let above = above.flat_map(Decor::lines_of).collect();
        let mut decor = Decor { above, value_quote, ..Decor::default() };
        let rest = &text[end..line_end(text, end)];
        if let Some(at) = rest.find(markers) {
            decor.add_beside(at - lines::skip_blanks_back(rest, at), &rest[at..]);
        }
        decors.add(name, decor);
        floor = next_line(text, end);
    };
    for section in &file.sections {
        if section.name.is_some() {
            add(Span::new(section.name_span.clone()), section.name_span.end, None);
        }
        for assignment in &section.assignments {
            let spelling = &text[assignment.value_span.clone()];
            // In some formats a quote is part of the value.
            let is_syntax = |c: &char| matches!(c, '"' | '\'') && !assignment.value.starts_with(*c);
            let quote = spelling.chars().next().filter(is_syntax);
            add(Span::new(assignment.key_span.clone()), assignment.value_span.end, quote);
        }
    }
    decors
}
