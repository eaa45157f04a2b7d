//! Documents that SOPS has encrypted.

use super::sops_comments::SopsComments;
use crate::diagnostic::{Diagnostic, Result};
use crate::path::{Place, Step};
use crate::text::{Pattern, Patterns};
use crate::tree::Node;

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
    root: &'a Node,
    map: &'a Node,
    /// An env file has no maps, and so has the settings at its top, each after this.
    prefix: &'static str,
}

/// What a document encrypts. It has one such setting, which covers all below a key or a comment.
struct Coverage<'a> {
    sign: Sign<'a>,
    /// Whether the sign marks what is encrypted, and not what stays plain.
    encrypts: bool,
}

enum Sign<'a> {
    Suffix(&'a str),
    Key(Pattern),
    Comment(Pattern, SopsComments<'a>),
}

impl<'a> SopsSettings<'a> {
    pub fn of(root: &'a Node) -> Option<Self> {
        let nested = root.get("sops").filter(|map| map.get("mac").is_some());
        let flat = || root.get("sops_mac").map(|_| Self { root, map: root, prefix: "sops_" });
        nested.map(|map| Self { root, map, prefix: "" }).or_else(flat)
    }

    fn get(&self, name: &str) -> Option<&'a str> {
        self.map.text_of(&[self.prefix, name].concat()).filter(|text| !text.is_empty())
    }

    /// Whether `steps` lead from the root of the document to these settings.
    pub fn is_own(&self, steps: &[Step]) -> bool {
        steps.first().and_then(Step::key).is_some_and(|key| match self.prefix {
            "" => key == "sops",
            prefix => key.starts_with(prefix),
        })
    }

    /// Whether `steps` lead to what says who may decrypt, which the checksum does not cover.
    pub fn is_about_keys(&self, steps: &[Step]) -> bool {
        let setting = steps.get(usize::from(self.prefix.is_empty())).and_then(Step::key);
        let is_checked =
            |key: &str| ["mac", "lastmodified", "crypted_"].iter().any(|it| key.contains(it));
        self.is_own(steps) && setting.is_some_and(|key| !is_checked(key))
    }

    /// All the documents of a file have the same one, which covers them together.
    pub fn checksum(&self) -> Option<&'a str> {
        self.get("mac")
    }

    /// Fails if `new` brings plain text that SOPS would have encrypted to `place`, or if `old` holds
    /// what it has. The first `depth` steps lead to the root of this document.
    pub fn check_write<'t>(
        &'t self,
        comments: impl FnOnce() -> SopsComments<'t>,
        (place, depth): (&Place, usize),
        (old, new): (Option<&Node>, &Node),
        patterns: &mut Patterns,
    ) -> Result<()> {
        let (steps, coverage) = (&place.steps[depth..], self.coverage(comments, patterns)?);
        let (mut node, mut is_marked) = (Some(self.root), false);
        for step in steps.iter().take_while(|step| !step.is_document()) {
            is_marked |= coverage.marks(node, step);
            node = node.and_then(|node| step.follow(node));
        }
        let may_be_plain = self.is_own(steps);
        coverage.check(old, new, is_marked, may_be_plain)
    }

    /// Fails if a comment decides whether the field at `place` is encrypted. That comment may stay
    /// when the field goes, and then be about the next one.
    pub fn check_removal<'t>(
        &'t self,
        comments: impl FnOnce() -> SopsComments<'t>,
        (place, depth): (&Place, usize),
        patterns: &mut Patterns,
    ) -> Result<()> {
        let coverage = self.coverage(comments, patterns)?;
        let parent = Place::at(place.parent().get(depth..).unwrap_or_default());
        let is_marked = |step| coverage.marks(parent.get(self.root), step);
        let is_own = !place.steps[depth..].iter().any(Step::is_document);
        if is_own
            && matches!(coverage.sign, Sign::Comment(..))
            && place.steps.last().is_some_and(is_marked)
        {
            return Err(
                Diagnostic::error("a comment on this field tells SOPS what to encrypt").help(HELP)
            );
        }
        Ok(())
    }

    fn coverage<'t>(
        &'t self,
        comments: impl FnOnce() -> SopsComments<'t>,
        patterns: &mut Patterns,
    ) -> Result<Coverage<'t>> {
        let either = |name: &str| {
            let encrypted = self.get(&format!("encrypted_{name}")).map(|it| (it, true));
            encrypted.or(self.get(&format!("unencrypted_{name}")).map(|it| (it, false)))
        };
        let (sign, encrypts) = if let Some((pattern, encrypts)) = either("comment_regex") {
            (Sign::Comment(patterns.unanchored(pattern)?, comments()), encrypts)
        } else if let Some((pattern, encrypts)) = either("regex") {
            (Sign::Key(patterns.unanchored(pattern)?), encrypts)
        } else {
            let (suffix, encrypts) = either("suffix").unwrap_or(("_unencrypted", false));
            (Sign::Suffix(suffix), encrypts)
        };
        Ok(Coverage { sign, encrypts })
    }

    /// The warning for an edit that is allowed. If the checksum covers only what is encrypted, it
    /// is due only when the edit `touches_encrypted` values, or the settings that unlock them.
    pub fn checksum_warning(&self, touches_encrypted: bool) -> Option<Diagnostic> {
        (touches_encrypted || self.get("mac_only_encrypted") != Some("true")).then(|| {
            Diagnostic::warning(
                "the document is encrypted with SOPS, whose checksum may no longer match",
            )
            .help(HELP)
        })
    }
}

impl Coverage<'_> {
    /// Whether the sign is on the member of `parent` that `step` leads to. Either may be missing.
    fn marks(&self, parent: Option<&Node>, step: &Step) -> bool {
        match &self.sign {
            Sign::Suffix(suffix) => step.key().is_some_and(|key| key.ends_with(suffix)),
            Sign::Key(pattern) => step.key().is_some_and(|key| pattern.is_match(key)),
            Sign::Comment(pattern, comments) => parent.is_some_and(|parent| {
                comments.about(parent, step).iter().any(|comment| pattern.is_match(comment))
            }),
        }
    }

    fn check(
        &self,
        old: Option<&Node>,
        new: &Node,
        is_marked: bool,
        may_be_plain: bool,
    ) -> Result<()> {
        if old == Some(new) {
            return Ok(());
        }
        if let Some(old) = old.filter(|old| old.is_scalar() || old.shape() != new.shape()) {
            refuse_encrypted(old, "overwritten")?;
        }
        let is_plain = new.text().is_some_and(|text| !text.is_empty()) && !is_encrypted(new);
        if is_plain && is_marked == self.encrypts && !may_be_plain {
            let fault = "this would write plain text where the file's SOPS settings encrypt";
            return Err(Diagnostic::error(fault).help(HELP));
        }
        for (step, child) in Step::to_children(new) {
            let is_marked = is_marked || self.marks(old, &step);
            self.check(old.and_then(|old| step.follow(old)), child, is_marked, may_be_plain)?;
        }
        Ok(())
    }
}
