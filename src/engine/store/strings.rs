//! Parses each string that paths enter once, for as long as it stays the same.

use std::sync::Arc;

use foldhash::HashMap;

use crate::diagnostic::{Diagnostic, Phrase, Result, message};
use crate::embedded::{Embedded, Format};
use crate::path::Step;
use crate::secrets::SecretLog;
use crate::secrets::{self, Scope};
use crate::text::Budget;
use crate::tree::{Codec, Node};

/// A field has one entry, so what is kept grows with the input and not with the number of rules.
pub struct ParsedStrings {
    pub budget: Budget,
    by_field: HashMap<(usize, Vec<Step>), Arc<Embedded>>,
}

impl ParsedStrings {
    pub fn new(budget: Budget) -> Self {
        Self { budget, by_field: HashMap::default() }
    }

    /// The documents in the string at `steps` of a resource, or nothing if it is only text. What is
    /// worth saying about the string is added to `notes` the first time.
    pub fn parse(
        &mut self,
        (resource, steps): (usize, &[Step]),
        string: &Node,
        format: Format,
        is_base64: bool,
        notes: &mut Vec<Diagnostic>,
    ) -> Result<Option<Arc<Embedded>>> {
        let fits = |it: &Arc<Embedded>| (it.format, it.is_base64) == (format, is_base64);
        if let Some(open) = string.as_open().and_then(Embedded::of).filter(fits) {
            return Ok(Some(open));
        }
        let (string, field) = (string.closed()?, (resource, steps.to_vec()));
        let known =
            self.by_field.remove(&field).filter(|it| fits(it) && it.is_parsed_from(&string));
        let embedded = match known {
            Some(known) => known,
            None => {
                let Some(parsed) = Embedded::parse(&string, format, is_base64, &self.budget)?
                else {
                    return Ok(None);
                };
                let scope = Scope::inside(&string);
                let parsed = parsed.marked_by(|root| secrets::mark(root, scope));
                if ["apiVersion", "kind"]
                    .iter()
                    .all(|key| parsed.repeated_keys().any(|it| it == *key))
                {
                    return Err(Diagnostic::error(
                        "the text has a second `apiVersion` and `kind`: a `---` is missing",
                    ));
                }
                let repeated = parsed.repeated_keys();
                notes.extend(repeated.map(|key| repeated_key(string.derive_key(key))));
                Arc::new(parsed)
            }
        };
        self.by_field.insert(field, Arc::clone(&embedded));
        Ok(Some(embedded))
    }

    pub(super) fn log_in(&self, secrets: &mut SecretLog) {
        for embedded in self.by_field.values() {
            embedded.documents().iter().for_each(|root| secrets.extract(embedded.string(), root));
        }
    }
}

pub fn repeated_key(key: impl Phrase) -> Diagnostic {
    Diagnostic::note(message!("the key {} is repeated, and the last one counts", key))
        .help("remove the earlier ones")
}
