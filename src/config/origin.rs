//! The part of a config that a diagnostic is about.

use std::sync::{Arc, OnceLock};

use super::{inline_secrets, keys};
use crate::diagnostic::{Diagnostic, Severity, Site};
use crate::text::Text;
use crate::tree::Node;

/// A part of a config, such as `replacements[2].targets[0]`.
#[derive(Clone, Debug)]
pub struct Origin {
    /// A rule that was made from a command line has none, since the user never saw it.
    pub(super) label: Option<String>,
    pub(super) text: Arc<ConfigText>,
    pub(super) offset: usize,
}

/// A config as it is written.
#[derive(Debug)]
pub(super) struct ConfigText {
    pub text: Arc<Text>,
    /// Where the config's document starts in the text.
    pub base: usize,
    pub root: Node,
    /// The root with its inline secrets marked, which is needed only to quote a line.
    pub marked: OnceLock<Node>,
}

impl Origin {
    /// Names the rule. For a command line, it spells the options in the message as flags instead.
    pub fn blame(&self, diagnostic: Diagnostic) -> Diagnostic {
        let is_placed = diagnostic.severity() != Severity::Info;
        match &self.label {
            Some(label) => diagnostic.in_rule(label, || is_placed.then(|| self.site()).flatten()),
            None => diagnostic.with_options_as(keys::as_flag),
        }
    }

    fn site(&self) -> Option<Site> {
        let ConfigText { text, base, root, marked } = &*self.text;
        text.path.as_ref()?;
        marked.get_or_init(|| inline_secrets::marked(root)).site(text, *base, self.offset)
    }
}
