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

/// A note, if a format without bare words has made a boolean of one such as `NO`.
pub fn switch_as_boolean(given: &Node, fitted: &Node) -> Option<Diagnostic> {
    if given.as_switch().is_none() || fitted.kind() != Some(ScalarType::Bool) {
        let mut pairs = given.children().zip(fitted.children());
        return pairs.find_map(|(given, fitted)| switch_as_boolean(given, fitted));
    }
    let note = message!(
        "a bare {} is written as a boolean, which it is to kubectl and Helm",
        given.show_bare()
    );
    Some(
        Diagnostic::note(note)
            .help("put it in quotes to keep the text, or set `coerce: keep` if a boolean is meant"),
    )
}

pub fn piece_in_empty_field(old: &str, index: Index, edited: &Node) -> Option<Diagnostic> {
    (old.is_empty() && matches!(index, Index::BeforeFirst | Index::At(1..))).then(|| {
        Diagnostic::note(message!("the field had no pieces, and becomes {}", edited)).help(
            "write the whole value without `delimiter`, or set `coerce: string` if that is meant",
        )
    })
}

/// A warning, if an image was cut at a colon as if its tag came after that, which it does not.
pub fn mistaken_tag(
    old: &str,
    new: Option<&str>,
    edited: &str,
    index: Index,
) -> Option<Diagnostic> {
    let image = Reference::parse(old)?;
    let now = Reference::parse(edited);
    let is_mistaken = match index {
        Index::BeforeFirst => false,
        // The first piece is the name only if the tag follows it.
        Index::At(0) => {
            old.split(':').next() != Some(image.name)
                && now.is_none_or(|now| (now.tag, now.digest) != (image.tag, image.digest))
        }
        Index::Last | Index::At(1..) => {
            let keeps_digest = |it: &str| Some(it) == image.digest || is_digest(it);
            new.is_none_or(is_tag)
                && now.is_none_or(|now| {
                    now.name != image.name || !now.digest.is_none_or(keeps_digest)
                })
        }
    };
    is_mistaken.then(|| {
        Diagnostic::warning("the piece that is taken for the image's tag is not its tag, but its name, a port or a digest")
            .help("end the path with `image.tag` or `image.name`, and remove `delimiter` and `index`")
    })
}

/// A warning, because the match looks as if it had been used.
pub fn idle_group(pattern: &Pattern) -> Diagnostic {
    let pattern = quoted(pattern.source());
    Diagnostic::warning(format!("the pattern {pattern} matches, but its first group takes no part"))
        .help("only that group is used; write (?:...) for a group that is not, or (...|) for one that may be empty")
}
