//! Results that are probably mistakes. A `coerce` states the intent, and silences each of the notes.

use crate::config::plan::{Index, Transform};
use crate::diagnostic::{Diagnostic, message, quoted};
use crate::embedded::image::{Reference, is_digest, is_tag};
use crate::krm::{FieldType, Schema};
use crate::path::spell_key;
use crate::text::Pattern;
use crate::tree::{Encoded, Node, ScalarType};

pub fn encoded_twice(value: &Node) -> Option<Diagnostic> {
    value.holds(&|it| matches!(it.encoded(), Encoded::Copied | Encoded::Made)).then(|| {
        Diagnostic::note("the value is base64 already, and is encoded again").help(
            "remove the target's `encoding`, or give the source `encoding: base64` too; \
             set `coerce: keep` if twice is meant",
        )
    })
}

pub fn transformed_twice(step: &Transform, value: &Node) -> Option<Diagnostic> {
    let is_twice =
        matches!(step, Transform::Base64) && value.holds(&|it| it.encoded() == Encoded::Copied);
    is_twice.then(|| {
        Diagnostic::note("the value is base64 already, and is encoded again").help(
            "give the source `encoding: base64`; list `base64` twice after that if twice is meant",
        )
    })
}

pub fn undecoded(value: &Node) -> Option<Diagnostic> {
    value.holds(&|it| matches!(it.encoded(), Encoded::Copied | Encoded::InPart)).then(|| {
        Diagnostic::note("base64 is copied undecoded into `stringData`, which takes plain text")
            .help("give the source `encoding: base64`, or set `coerce: keep` if base64 is meant")
    })
}

/// A note, if the scalar that was there has made a number of text such as "2.0".
pub fn shortened_number(given: &Node, typed: &Node, schema: &Schema) -> Option<Diagnostic> {
    if let (Some(given), Some(typed)) = (given.as_map(), typed.as_map()) {
        return given
            .iter()
            .find_map(|(key, it)| shortened_number(it, typed.get(key)?, &schema.key(key)));
    } else if given.as_list().is_some() {
        let mut pairs = given.children().zip(typed.children());
        return pairs.find_map(|(given, typed)| shortened_number(given, typed, &schema.element()));
    }
    let is_shortened = (given.kind(), typed.kind())
        == (Some(ScalarType::String), Some(ScalarType::Float))
        && typed.text()?.ends_with(".0")
        && schema.field() == FieldType::Unknown;
    is_shortened.then(|| {
        Diagnostic::note(message!(
            "{} is written as a number like the old value, and readers drop its .0",
            given
        ))
        .help("set `coerce: string` to keep the text, or `coerce: float` if a number is meant")
    })
}

/// A note, if merging `value` turns a field of `old` into another shape that no schema asks for.
pub fn reshaped(old: &Node, value: &Node, schema: &Schema) -> Option<Diagnostic> {
    if let (Some(old_items), Some(items)) = (old.as_list(), value.as_list()) {
        let named: foldhash::HashMap<_, _> =
            old_items.iter().filter_map(|it| Some((it.text_of("name")?, it))).collect();
        return items
            .iter()
            .find_map(|it| reshaped(named.get(it.text_of("name")?)?, it, &schema.element()));
    }
    value.as_map()?.iter().filter(|(_, new)| !new.is_null()).find_map(|(key, new)| {
        let (was, schema) = (old.get(key).filter(|was| !was.is_null())?, schema.key(key));
        if was.shape() == new.shape() || schema.field() != FieldType::Unknown {
            return new.as_map().and_then(|_| reshaped(was, new, &schema));
        }
        let key = old.derive_key(&spell_key(key)).show_bare();
        let note = Diagnostic::note(message!(
            "`merge` changes {} from {} to {}",
            key,
            was.shape(),
            new.shape()
        ));
        Some(note.help("set `coerce: keep` if that is meant"))
    })
}

pub fn piece_in_empty_field(old: &str, index: Index, edited: &Node) -> Option<Diagnostic> {
    (old.is_empty() && matches!(index, Index::BeforeFirst | Index::At(1..))).then(|| {
        Diagnostic::note(message!("the field had no pieces, and becomes {}", edited)).help(
            "write the whole value without `delimiter`, or set `coerce: string` if that is meant",
        )
    })
}

/// A warning, if a piece after a colon of an image was taken for its tag, and is something else.
pub fn mistaken_tag(
    old: &str,
    new: Option<&str>,
    edited: &str,
    index: Index,
) -> Option<Diagnostic> {
    let image = Reference::parse(old)?;
    let means_tag = matches!(index, Index::Last | Index::At(1..)) && new.is_none_or(is_tag);
    let is_intact = Reference::parse(edited).is_some_and(|now| {
        now.name == image.name
            && now.digest.is_none_or(|it| Some(it) == image.digest || is_digest(it))
    });
    (means_tag && !is_intact).then(|| {
        Diagnostic::warning(
            "that piece of the image is not its tag, but its name, a port or a digest",
        )
        .help("end the path with `image.tag`, and remove `delimiter` and `index`")
    })
}

/// A warning, because the match looks as if it had been used.
pub fn idle_group(pattern: &Pattern) -> Diagnostic {
    let pattern = quoted(pattern.source());
    Diagnostic::warning(format!("the pattern {pattern} matches, but its first group takes no part"))
        .help("only that group is used; write (?:...) for a group that is not, or (...|) for one that may be empty")
}
