//! Remembers the secrets of a run, to recognise them where they carry no mark.
//!
//! The same text may have been written by an earlier run, or be read by a later rule on its way into
//! a Secret. What is hidden is decided once all rules have run, so their order makes no difference.

use ecow::EcoString;
use foldhash::HashSet;

use super::marks;
use crate::diagnostic::Redactor;
use crate::path::spell_key;
use crate::text::base64;
use crate::tree::Node;
use crate::yaml::double_quoted;

/// A shorter value that no rule has touched, such as `admin`, is hidden only inside its Secret.
const SHORTEST_UNTOUCHED: usize = 8;

#[derive(Default)]
pub struct SecretLog {
    touched: HashSet<EcoString>,
    derivations: HashSet<Derivation>,
    keys: HashSet<String>,
}

/// A value that carried no mark, and one that was computed from it.
#[derive(PartialEq, Eq, Hash)]
struct Derivation {
    input: Node,
    output: Node,
    /// The output is secret only if the input is a secret, and not if it just has one in it.
    needs_whole: bool,
}

impl SecretLog {
    /// Records the marked values in what a rule has read, written or overwritten.
    pub fn touch(&mut self, node: &Node) {
        node.for_each_scalar(&mut |scalar, text| {
            if scalar.is_secret() && !self.touched.contains(text) {
                self.touched.extend(spellings(text));
            }
        });
    }

    /// Records a new key if it is secret, as it is spelled in a file and in a path.
    pub fn touch_key(&mut self, key: &Node) {
        self.touch(key);
        if let Some(text) = key.text().filter(|_| key.is_secret()) {
            let in_single_quotes = text.replace('\'', "''");
            self.keys.extend([
                text.to_owned(),
                in_single_quotes,
                double_quoted(text),
                spell_key(text),
            ]);
        }
    }

    /// Records that `output` is as secret as `input` turns out to be.
    pub fn derive(&mut self, input: &Node, output: &Node) {
        self.touch(output);
        self.record(input, output, false);
    }

    /// Records the same for a string and a value that keeps the string's secrets recognisable, such
    /// as a field inside it.
    pub fn extract(&mut self, string: &Node, output: &Node) {
        self.record(string, output, true);
    }

    fn record(&mut self, input: &Node, output: &Node, needs_whole: bool) {
        if !input.is_wholly_secret() {
            self.derivations.insert(Derivation {
                input: input.clone(),
                output: output.clone(),
                needs_whole,
            });
        }
    }

    /// `documents` are the inputs that have Secrets, which are marked.
    pub fn into_redactor<'a>(mut self, documents: impl Iterator<Item = &'a Node>) -> Redactor {
        let untouched: Vec<_> = documents.flat_map(values_of).collect();
        loop {
            let (mut redactor, count) = (Redactor::new(self.touched.clone()), self.touched.len());
            untouched.iter().for_each(|text| redactor.add_whole(text.clone()));
            self.derivations.retain(|Derivation { input, output, needs_whole }| {
                let is_hidden = |text: &str| {
                    if *needs_whole { redactor.knows(text) } else { redactor.hides(text) }
                };
                let is_secret = input.holds(&|it| it.text().is_some_and(is_hidden));
                if is_secret {
                    output.for_each_scalar(&mut |_, text| {
                        spellings(text).for_each(|text| redactor.add_whole(text));
                        self.touched.extend(spellings(text));
                    });
                }
                !is_secret
            });
            if self.touched.len() == count {
                return redactor.with_keys(&self.keys);
            }
        }
    }
}

/// A secret as it is, and decoded if it could be base64.
fn spellings(text: &str) -> impl Iterator<Item = EcoString> {
    let decoded = base64::decode(text).and_then(|bytes| String::from_utf8(bytes).ok());
    [text.into()].into_iter().chain(decoded.map(EcoString::from)).filter(|it| !it.is_empty())
}

/// What a Secret borrows through an alias is written at the anchor, and is hidden however short.
fn values_of(root: &Node) -> Vec<EcoString> {
    let mut texts = Vec::new();
    marks::for_each_with_borrowed(root, false, &mut |node, text, is_borrowed| {
        if node.is_wholly_secret() {
            texts
                .extend(spellings(text).filter(|it| is_borrowed || it.len() >= SHORTEST_UNTOUCHED));
        }
    });
    texts
}
