//! Recognises the text of a secret in a value that does not carry the mark.

use aho_corasick::AhoCorasick;
use ecow::EcoString;
use foldhash::HashSet;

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
        Self { whole: secrets, hides_all: parts.is_none(), parts }
    }

    /// Also hides a value that is exactly `secret`.
    pub fn add_whole(&mut self, secret: EcoString) {
        self.whole.insert(secret);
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
