//! Recognises the text of a secret in a value that does not carry the mark.

use aho_corasick::{AhoCorasick, MatchKind};
use ecow::EcoString;
use foldhash::HashSet;

/// What stands in for a secret.
pub const MASK: &str = "***";

/// Inside another text, anything shorter is more likely a coincidence.
const SHORTEST_SEARCHED: usize = 4;
/// This much of a text is enough to recognise it by.
const LONGEST_SEARCHED: usize = 256;

/// The default one knows no text.
#[derive(Default)]
pub struct Redactor {
    whole: HashSet<EcoString>,
    parts: Option<AhoCorasick>,
    /// There were too many secrets to search for, so every text counts as one.
    hides_all: bool,
    keys: Option<AhoCorasick>,
}

impl Redactor {
    /// Hides each of `secrets`, and every text that has one of them in it.
    pub fn new(secrets: HashSet<EcoString>) -> Self {
        if secrets.is_empty() {
            return Self::default();
        }
        let parts = secrets
            .iter()
            .map(|secret| secret.trim().as_bytes())
            .filter(|part| part.len() >= SHORTEST_SEARCHED)
            .map(|part| &part[..part.len().min(LONGEST_SEARCHED)]);
        let parts = AhoCorasick::new(parts).ok();
        Self { whole: secrets, hides_all: parts.is_none(), parts, keys: None }
    }

    /// Also hides a value that is exactly `secret`.
    pub fn add_whole(&mut self, secret: EcoString) {
        self.whole.insert(secret);
    }

    /// Has [`Self::without_keys`] hide these, which were made from secrets.
    pub fn with_keys(self, keys: &HashSet<String>) -> Self {
        let build =
            || AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(keys).ok();
        Self { keys: (!keys.is_empty()).then(build).flatten(), ..self }
    }

    /// A key carries no mark and is part of paths, so it is known by its text, wherever that is a word.
    pub fn without_keys(&self, text: &str) -> String {
        let (mut shown, mut done) = (String::new(), 0);
        for found in self.keys.iter().flat_map(|keys| keys.find_iter(text)) {
            let (before, after) = (&text[..found.start()], &text[found.end()..]);
            if !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric)
            {
                shown.extend([&before[done..], MASK]);
                done = found.end();
            }
        }
        shown + &text[done..]
    }

    /// Whether `text` is a secret, and does not just have one in it.
    pub fn knows(&self, text: &str) -> bool {
        self.whole.contains(text)
    }

    pub fn hides(&self, text: &str) -> bool {
        self.hides_all
            || self.whole.contains(text)
            || self.parts.as_ref().is_some_and(|parts| parts.is_match(text))
    }
}
