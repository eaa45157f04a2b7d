//! Documents that SOPS has encrypted.

use crate::diagnostic::{Diagnostic, Result};
use crate::text::Patterns;
use crate::tree::{Map, Node};

const HELP: &str = "decrypt the file with sops first, and encrypt the result";

pub fn is_encrypted(node: &Node) -> bool {
    node.text().is_some_and(|text| text.starts_with("ENC[AES256_GCM,"))
}

/// Fails if `node` holds an encrypted value, which a rule is about to `use`.
pub fn refuse_encrypted(node: &Node, usage: &str) -> Result<()> {
    let fault = || Diagnostic::error(format!("a value that SOPS has encrypted cannot be {usage}"));
    if node.holds(&is_encrypted) { Err(fault().help(HELP)) } else { Ok(()) }
}

/// What SOPS has recorded in a document.
pub struct SopsSettings<'a> {
    map: &'a Node,
    /// An env file has no maps, and so has the settings at its top, each after this.
    prefix: &'static str,
}

impl<'a> SopsSettings<'a> {
    pub fn of(root: &'a Node) -> Option<Self> {
        let nested = root.get("sops").map(|map| Self { map, prefix: "" });
        let settings = nested.unwrap_or(Self { map: root, prefix: "sops_" });
        let mac = if settings.prefix.is_empty() { "mac" } else { "sops_mac" };
        settings.map.get(mac).map(|_| settings)
    }

    fn get(&self, name: &str) -> Option<&'a str> {
        self.map.text_of(&[self.prefix, name].concat()).filter(|text| !text.is_empty())
    }

    /// Fails if `new`, which takes the place of `old` under `keys`, brings plain text that SOPS
    /// would have encrypted, or replaces what it has.
    pub fn check_write<'n>(
        &self,
        keys: &mut Vec<&'n str>,
        old: Option<&Node>,
        new: &'n Node,
        patterns: &mut Patterns,
    ) -> Result<()> {
        if old == Some(new) {
            return Ok(());
        }
        if let Some(old) = old.filter(|old| old.is_scalar() || old.shape() != new.shape()) {
            refuse_encrypted(old, "overwritten")?;
        }
        let is_plain = new.text().is_some_and(|text| !text.is_empty()) && !is_encrypted(new);
        if is_plain && self.encrypts(keys, patterns)? {
            let fault = "this would write plain text where the file's SOPS settings encrypt";
            return Err(Diagnostic::error(fault).help(HELP));
        }
        for (key, child) in new.as_map().into_iter().flat_map(Map::iter) {
            keys.push(key);
            self.check_write(keys, old.and_then(|old| old.get(key)), child, patterns)?;
            keys.pop();
        }
        for (index, item) in new.as_list().into_iter().flatten().enumerate() {
            self.check_write(keys, old.and_then(|old| old.as_list()?.get(index)), item, patterns)?;
        }
        Ok(())
    }

    /// A file has at most one of these settings, and each looks at every key on the way to a value.
    fn encrypts(&self, keys: &[&str], patterns: &mut Patterns) -> Result<bool> {
        let any_ends_with = |suffix: &str| keys.iter().any(|key| key.ends_with(suffix));
        let mut any_matches = |pattern: &str| -> Result<bool> {
            let pattern = patterns.unanchored(pattern)?;
            Ok(keys.iter().any(|key| pattern.is_match(key)))
        };
        Ok(if keys.first().is_some_and(|first| *first == "sops" || first.starts_with("sops_")) {
            false
        } else if let Some(pattern) = self.get("encrypted_regex") {
            any_matches(pattern)?
        } else if let Some(pattern) = self.get("unencrypted_regex") {
            !any_matches(pattern)?
        } else if let Some(suffix) = self.get("encrypted_suffix") {
            any_ends_with(suffix)
        } else if self.get("encrypted_comment_regex").is_some() {
            // A value that we write has no comment to ask for it.
            false
        } else {
            !any_ends_with(self.get("unencrypted_suffix").unwrap_or("_unencrypted"))
        })
    }

    /// The warning for an edit that is allowed. If the checksum covers only what is encrypted, it
    /// is due only when the edit `removes_encrypted` values.
    pub fn checksum_warning(&self, removes_encrypted: bool) -> Option<Diagnostic> {
        (removes_encrypted || self.get("mac_only_encrypted") != Some("true")).then(|| {
            Diagnostic::warning(
                "the document is encrypted with SOPS, whose checksum may no longer match",
            )
            .help(HELP)
        })
    }
}
