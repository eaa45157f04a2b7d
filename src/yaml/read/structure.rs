//! Asks yaml-rust2 for the structure of an outline.

use std::sync::{Arc, Mutex, RwLock, Weak};

use foldhash::HashMap;
use yaml_rust2::parser::{self, Parser};
use yaml_rust2::scanner::{ScanError, TScalarStyle};

use super::error::{Result, SyntaxError};
use super::items::Item;
use super::outline::{Outline, Token};

pub const MISPLACED: &str = "this does not belong here: check the indentation and the quotes";

/// A document for yaml-rust2 to skip. Until it has seen a flow map, it closes the pair in
/// `[a: [b, c]]` at the wrong comma.
const PRIMER: &str = "{}\n---";
const MOST_BYTES_REMEMBERED: usize = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// So many anchors and tags belong to the node that comes next.
    Properties(u8),
    /// A scalar or an alias.
    Scalar,
    /// A node that is not written at all.
    Absent,
    List,
    Map {
        has_braces: bool,
    },
    End,
}

/// The structures that have been parsed. An outline has no values, so resources of one build share
/// theirs, and so does a document with itself after its scalars were edited.
#[derive(Debug, Default)]
pub struct Structures(RwLock<Known>);

#[derive(Debug, Default)]
struct Known {
    events: HashMap<String, Arc<[Event]>>,
    bytes: usize,
}

impl Structures {
    /// Those of every text that is in memory. The files of a repository are much alike, and a set
    /// for each would be as large as the files.
    pub fn shared() -> Arc<Self> {
        static IN_USE: Mutex<Weak<Structures>> = Mutex::new(Weak::new());
        let Ok(mut in_use) = IN_USE.lock() else { return Arc::default() };
        let structures = in_use.upgrade().unwrap_or_default();
        *in_use = Arc::downgrade(&structures);
        structures
    }

    pub fn of_document(&self, outline: &Outline) -> Result<Arc<[Event]>> {
        let last = outline.tokens.last().map_or(0, |token| token.span.start());
        self.of(&outline.text, &outline.tokens, last)
    }

    pub fn of_item(&self, item: &Item) -> Result<Arc<[Event]>> {
        self.of(&item.outline, &item.tokens, item.end)
    }

    /// A fault that shows only after the last of `tokens` is reported at the offset `end`.
    fn of(&self, outline: &str, tokens: &[Token], end: usize) -> Result<Arc<[Event]>> {
        if let Some(events) =
            self.0.read().ok().and_then(|known| known.events.get(outline).cloned())
        {
            return Ok(events);
        }
        let offset = |at: usize| {
            tokens.iter().find(|it| it.at as usize >= at).map_or(end, |it| it.span.start())
        };
        let events: Arc<[Event]> =
            parse(outline).map_err(|(at, reason)| SyntaxError::new(offset(at), reason))?.into();
        if let Some(mut known) =
            self.0.write().ok().filter(|known| known.bytes + outline.len() <= MOST_BYTES_REMEMBERED)
        {
            known.bytes += outline.len();
            known.events.insert(outline.to_owned(), Arc::clone(&events));
        }
        Ok(events)
    }
}

/// The events of one node, or else a position in the outline and what is wrong there.
fn parse(outline: &str) -> std::result::Result<Vec<Event>, (usize, &'static str)> {
    let mut parser = Parser::new(PRIMER.chars().chain(outline.chars()));
    let mut next = || match parser.next_token() {
        Ok((event, marker)) => Ok((event, marker.index().saturating_sub(PRIMER.len()))),
        Err(error) => Err((error.marker().index().saturating_sub(PRIMER.len()), reason(&error))),
    };
    while next()?.0 != parser::Event::DocumentEnd {}
    next()?;
    let (mut events, mut last_brace) = (Vec::new(), None);
    loop {
        let (event, at) = next()?;
        let (event, anchor, tag) = match event {
            parser::Event::Scalar(_, TScalarStyle::Plain, anchor, tag) => {
                (Event::Absent, anchor, tag)
            }
            parser::Event::Scalar(_, _, anchor, tag) => (Event::Scalar, anchor, tag),
            parser::Event::SequenceStart(anchor, tag) => (Event::List, anchor, tag),
            parser::Event::MappingStart(anchor, tag) => {
                let has_braces = outline.as_bytes().get(at) == Some(&b'{');
                // The pair in `[{a: b}: c]` starts at the brace of its key.
                if let (true, Some(pair)) =
                    (has_braces && last_brace.replace(at) == Some(at), events.last_mut())
                {
                    *pair = Event::Map { has_braces: false };
                }
                (Event::Map { has_braces }, anchor, tag)
            }
            parser::Event::SequenceEnd | parser::Event::MappingEnd => (Event::End, 0, None),
            parser::Event::DocumentEnd if at >= outline.trim_end().len() => return Ok(events),
            _ => return Err((at, MISPLACED)),
        };
        let properties = u8::from(anchor > 0) + u8::from(tag.is_some());
        events.extend((properties > 0).then_some(Event::Properties(properties)));
        events.push(event);
    }
}

/// yaml-rust2's complaint is about the outline, so it is reworded to fit the text.
fn reason(error: &ScanError) -> &'static str {
    match error.info() {
        info if info.contains("simple key") => "a key needs a `:` after it",
        info if info.contains("flow") => "a `,` or a closing bracket is missing",
        _ => MISPLACED,
    }
}
