//! Edits part of a string: a piece, a placeholder or the matches of a pattern.

use super::editor::Editor;
use super::field::{Field, misfit};
use crate::config::plan::{Index, Part, PartEdit};
use crate::diagnostic::{Diagnostic, Result, message, quoted};
use crate::engine::locate::Sought;
use crate::engine::value::{Preparation, idle_group, replace_all};
use crate::images;
use crate::path::{Change, Mode};
use crate::text::Limit;
use crate::tree::Node;

impl Editor for PartEdit {
    fn changes(&self, field: &mut Field<'_>) -> Result<Vec<Change>> {
        let (given, is_piece) = (field.given(), matches!(self.part, Part::Piece(..)));
        // In a search, only the field's text can tell that the value goes there.
        let is_bound_here = is_piece || !field.task.path.searches();
        if is_bound_here {
            field.inspect(given);
        }
        let is_joined = self.delimiter.is_some() && given.as_list().is_some();
        let coerce = field.coerce.filter(|to| is_joined || (to.serialises() && !given.is_null()));
        let new = field.prepared(Preparation {
            coerce,
            delimiter: self.delimiter.clone(),
            ..Preparation::default()
        })?;
        if !new.is_scalar() {
            let help = "join a list with `delimiter`, or serialise it with `coerce: json`";
            return Err(misfit("part of a string needs text", &new, help));
        } else if self.delimiter.is_some() && given.text().is_some() && !is_piece {
            let need = "beside `pattern` or `placeholder`, `delimiter` joins a list";
            return Err(misfit(need, given, "remove `delimiter`"));
        }
        field.start_from_seed();
        if field.existing.is_none() && new.is_null() {
            return Ok(Vec::new());
        }
        let Some(old) = field.old_text(!is_piece)? else { return Ok(Vec::new()) };
        let Some(text) = edit(&self.part, &old, new.text(), &mut field.remarks)? else {
            return Ok(Vec::new());
        };
        if !is_bound_here {
            field.inspect(given);
        }
        Limit::ValueSize.check(text.len())?;
        let edited = field.edited(Node::string(text.as_str()).secret_if(new.is_secret()));
        if let Part::Piece(delimiter, index) = &self.part {
            field.note(piece_in_empty_field(&old, *index, &edited));
            if delimiter == ":" && !matches!(index, Index::BeforeFirst) {
                let (key, is_first) = (field.place.last_key(), matches!(index, Index::At(0)));
                let mistake = images::mistaken_tag(key, [&old, &text], new.text(), is_first);
                field.remarks.extend(mistake.map(|it| field.task.refuse(it)).transpose()?);
            }
        }
        field.text_change(&edited, field.existing, field.target.typing)
    }

    /// An empty field has no placeholder or pattern to replace.
    fn mode(&self, creates: bool) -> Mode<'static> {
        Mode::Write { creates: creates && matches!(self.part, Part::Piece(..)), enters: false }
    }

    fn sought(&self) -> Option<Sought> {
        let name = match &self.part {
            Part::Piece(delimiter, _) => format!("piece there between {}", quoted(delimiter)),
            Part::Placeholder(placeholder) => format!("placeholder {}", quoted(placeholder)),
            Part::Pattern(pattern) => format!("match of the pattern {}", quoted(pattern.source())),
        };
        Some(Sought { name, may_be_absent: false })
    }

    fn is_sought_in(&self, text: &str, _: &Node) -> bool {
        matches!(&self.part, Part::Placeholder(placeholder) if text.contains(placeholder))
    }
}

/// `text` with the part replaced by `new`, or else removed. It gives nothing if there is no such part.
fn edit(
    part: &Part,
    text: &str,
    new: Option<&str>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Option<String>> {
    match part {
        Part::Piece(delimiter, index) => piece(text, delimiter, *index, new),
        Part::Placeholder(placeholder) => {
            let ranges =
                text.match_indices(placeholder.as_str()).map(|(at, _)| at..at + placeholder.len());
            replace_all(text, ranges, new.unwrap_or_default())
        }
        Part::Pattern(pattern) => {
            let mut is_idle = false;
            let groups = pattern.find_groups(text).inspect(|group| is_idle |= group.is_none());
            let edited = replace_all(text, groups.flatten(), new.unwrap_or_default());
            warnings.extend(is_idle.then(|| idle_group(pattern)));
            edited
        }
    }
}

fn piece(text: &str, delimiter: &str, index: Index, new: Option<&str>) -> Result<Option<String>> {
    let mut pieces = text.split(delimiter).scan(0, |start, piece| {
        let range = *start..*start + piece.len();
        *start = range.end + delimiter.len();
        Some(range)
    });
    let range = match index {
        Index::At(index) => pieces.nth(index),
        Index::Last => pieces.last(),
        Index::BeforeFirst => None,
    };
    Ok(Some(match (range, new, index) {
        (Some(range), Some(new), _) => [&text[..range.start], new, &text[range.end..]].concat(),
        (Some(range), None, _) if range.start > 0 => {
            [&text[..range.start - delimiter.len()], &text[range.end..]].concat()
        }
        (Some(range), None, _) => {
            text.get(range.end + delimiter.len()..).unwrap_or_default().to_owned()
        }
        (None, Some(new), Index::BeforeFirst) => [new, delimiter, text].concat(),
        (None, Some(new), _) => [text, delimiter, new].concat(),
        (None, None, Index::BeforeFirst) => {
            return Err(Diagnostic::error("a negative `index` has no piece to delete"));
        }
        (None, None, _) => return Ok(None),
    }))
}

fn piece_in_empty_field(old: &str, index: Index, edited: &Node) -> Option<Diagnostic> {
    (old.is_empty() && matches!(index, Index::BeforeFirst | Index::At(1..))).then(|| {
        Diagnostic::note(message!("the field had no pieces, and becomes {}", edited)).help(
            "write the whole value without `delimiter`, or set `coerce: string` if that is meant",
        )
    })
}
