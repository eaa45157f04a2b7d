//! Sentences in which our own words and the user's values are kept apart.

use ecow::EcoString;

use super::redactor::{MASK, Redactor};

/// Like `format!` with only `{}`, for arguments that are each a [`Phrase`].
macro_rules! message {
    ($template:literal $(, $phrase:expr)* $(,)?) => {
        $crate::diagnostic::Message::fill($template, &[$(&$phrase),*])
    };
}
pub(crate) use message;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Message(Vec<Piece>);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Piece {
    Words(String),
    Value(Datum, Notation),
}

/// The text of a scalar, with the mark that it had.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Datum {
    pub text: EcoString,
    pub is_string: bool,
    pub is_secret: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Notation {
    /// Within a sentence, where a string has quotes.
    Prose,
    /// Within a path, where it has none.
    Bare,
    Json,
}

/// Something that a message can mention.
pub trait Phrase {
    fn add_to(&self, message: &mut Message);
}

impl Message {
    pub fn fill(template: &str, phrases: &[&dyn Phrase]) -> Self {
        let (mut message, mut phrases) = (Self::default(), phrases.iter());
        for words in template.split("{}") {
            message.push(words);
            if let Some(phrase) = phrases.next() {
                phrase.add_to(&mut message);
            }
        }
        message
    }

    pub fn push(&mut self, phrase: impl Phrase) {
        phrase.add_to(self);
    }

    pub fn push_value(&mut self, datum: Datum, notation: Notation) {
        self.0.push(Piece::Value(datum, notation));
    }

    /// Our words name a target's option as a config has it, between backticks: "set `create: true`".
    /// This puts what `spell` makes of each in its place, to be given instead of set.
    pub(super) fn respell_options(&mut self, spell: fn(&str) -> Option<String>) {
        for piece in &mut self.0 {
            let Piece::Words(words) = piece else { continue };
            let (mut done, mut rest) = (String::new(), words.as_str());
            while let Some((before, (inside, after))) = rest
                .split_once('`')
                .and_then(|(before, open)| Some((before, open.split_once('`')?)))
            {
                let is_of_source = before.ends_with("source ") || before.ends_with("source's ");
                match (spell(inside).filter(|_| !is_of_source), before.strip_suffix("set ")) {
                    (Some(flag), Some(before)) => done.extend([before, "give ", &flag]),
                    (Some(flag), None) => done.extend([before, &flag]),
                    (None, _) => done.extend([before, "`", inside, "`"]),
                }
                rest = after;
            }
            *words = done + rest;
        }
    }

    pub(super) fn mentions_secret(&self, redactor: &Redactor) -> bool {
        self.0.iter().any(|piece| matches!(piece, Piece::Value(it, _) if it.is_hidden(redactor)))
    }

    pub(super) fn render(&self, redactor: &Redactor) -> String {
        let render = |piece: &Piece| match piece {
            Piece::Words(words) => redactor.without_keys(words),
            Piece::Value(datum, notation) => datum.render(*notation, redactor),
        };
        self.0.iter().map(render).collect()
    }
}

impl Datum {
    pub fn is_hidden(&self, redactor: &Redactor) -> bool {
        self.is_secret || redactor.hides(&self.text)
    }

    fn render(&self, notation: Notation, redactor: &Redactor) -> String {
        match (notation, self.is_hidden(redactor)) {
            (Notation::Prose, true) => format!("{MASK} (a secret value)"),
            (Notation::Bare, true) => MASK.to_owned(),
            (Notation::Json, true) => quoted(MASK),
            (Notation::Prose | Notation::Json, false) if self.is_string => quoted(&self.text),
            (_, false) => shortened(&self.text, str::to_owned),
        }
    }
}

/// `text` in quotes, cut to a length that fits in a message.
pub fn quoted(text: &str) -> String {
    shortened(text, |text| format!("{text:?}"))
}

fn shortened(text: &str, spell: fn(&str) -> String) -> String {
    const MOST_CHARACTERS: usize = 120;
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => spell(&text[..end]) + "...",
        None => spell(text),
    }
}

impl Phrase for str {
    fn add_to(&self, message: &mut Message) {
        match message.0.last_mut() {
            Some(Piece::Words(words)) => words.push_str(self),
            _ => message.0.push(Piece::Words(self.to_owned())),
        }
    }
}

impl Phrase for String {
    fn add_to(&self, message: &mut Message) {
        self.as_str().add_to(message);
    }
}

impl Phrase for usize {
    fn add_to(&self, message: &mut Message) {
        self.to_string().add_to(message);
    }
}

impl Phrase for Message {
    fn add_to(&self, message: &mut Message) {
        message.0.extend_from_slice(&self.0);
    }
}

impl<T: Phrase + ?Sized> Phrase for &T {
    fn add_to(&self, message: &mut Message) {
        (**self).add_to(message);
    }
}
