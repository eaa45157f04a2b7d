//! Matches the path of a file as a line of `.gitignore` would.

use std::fmt;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::diagnostic::{Diagnostic, Result, quoted};

#[derive(Clone, Debug)]
pub struct FileGlob {
    source: String,
    matcher: Gitignore,
}

impl FileGlob {
    pub fn parse(source: &str) -> Result<Self> {
        let invalid = |reason: &str| {
            Diagnostic::error(format!("{} is not a valid glob: {reason}", quoted(source)))
        };
        let line = match source.strip_prefix("./") {
            Some(anchored) => format!("/{anchored}"),
            None if source.trim().is_empty() => return Err(invalid("it is empty")),
            None if source.starts_with('!') => return Err(invalid("it cannot be negated")),
            None if source.starts_with('#') => format!("\\{source}"),
            None => source.to_owned(),
        };
        let matcher = GitignoreBuilder::new(".").add_line(None, &line).and_then(|it| it.build());
        let matcher = matcher.map_err(|error| invalid(&error.to_string()))?;
        Ok(Self { source: source.to_owned(), matcher })
    }

    /// Whether it matches the file, or a directory that the file is in.
    pub fn matches(&self, path: &str) -> bool {
        let path = path.trim_start_matches('/');
        let mut directories = path.match_indices('/').map(|(end, _)| &path[..end]);
        self.matches_entry(path, false) || directories.any(|it| self.matches_entry(it, true))
    }

    pub fn matches_all(&self) -> bool {
        matches!(self.source.trim_start_matches(['.', '/']), "*" | "**" | "**/*")
            && self.matches("a/b")
    }

    /// Whether it matches the path itself, whatever directories that is in.
    pub fn matches_entry(&self, path: &str, is_directory: bool) -> bool {
        self.matcher.matched(path, is_directory).is_ignore()
    }
}

impl fmt::Display for FileGlob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.source)
    }
}

#[cfg(test)]
mod tests {
    use super::FileGlob;

    #[test]
    fn a_slash_anchors_a_glob_at_the_working_directory() {
        for (glob, matched, unmatched) in [
            ("v.yaml", "a/b/v.yaml", "a/bv.yaml"),
            ("a/*.yaml", "a/v.yaml", "b/a/v.yaml"),
            ("./v.yaml", "v.yaml", "a/v.yaml"),
            ("prod/", "a/prod/b/v.yaml", "prod"),
            ("a/**/v.yaml", "a/b/c/v.yaml", "v.yaml"),
            ("-", "-", "v.yaml"),
        ] {
            let parsed = FileGlob::parse(glob).unwrap();
            assert!(parsed.matches(matched) && !parsed.matches(unmatched), "{glob}");
        }
    }
}
