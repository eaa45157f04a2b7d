//! What goes to stdout and stderr, and the exit code.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{MAIN_SEPARATOR, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};

use super::args::{CommonFlags, MessageFormat};
use crate::diagnostic::{Diagnostic, Severity};

const MOST_ERRORS: usize = 200;

#[derive(Clone, Copy)]
pub enum Exit {
    Success = 0,
    Error = 1,
    Usage = 2,
    /// `--check` has found something.
    FoundFile = 3,
}

pub fn print(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Result<()> {
    const PIPE_SIZE: usize = 64 << 10;
    write_all(BufWriter::with_capacity(PIPE_SIZE, io::stdout().lock()), parts)
}

/// Prints a text that has colours, which are dropped unless a terminal wants them.
pub fn print_styled(text: &str) -> Result<()> {
    write_all(anstream::stdout().lock(), [text])
}

/// A reader that has had enough, such as `head`, is no failure.
fn write_all(
    mut stdout: impl Write,
    parts: impl IntoIterator<Item = impl AsRef<[u8]>>,
) -> Result<()> {
    let written = parts.into_iter().try_for_each(|part| stdout.write_all(part.as_ref()));
    match written.and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Where diagnostics go, and in which format.
pub struct Messages {
    format: MessageFormat,
    log: Option<File>,
    host_shows_results: AtomicBool,
}

impl Messages {
    pub fn to_stderr(format: MessageFormat) -> Self {
        Self { format, log: None, host_shows_results: AtomicBool::new(false) }
    }

    pub fn open(flags: &CommonFlags) -> Result<Self> {
        let open = |path: &PathBuf| {
            let file = File::options().create(true).append(true).open(path);
            file.with_context(|| format!("cannot write {}", path.display()))
        };
        Ok(Self {
            log: flags.log_file.as_ref().map(open).transpose()?,
            ..Self::to_stderr(flags.message_format)
        })
    }

    /// Keeps all but errors off stderr, because the host prints them from the reply's `results`.
    pub fn leave_to_host(&self) {
        self.host_shows_results.store(true, Ordering::Relaxed);
    }

    /// Errors come first among `diagnostics`.
    pub fn report(&self, diagnostics: &[Diagnostic]) {
        let count = diagnostics.partition_point(|it| it.severity() == Severity::Error);
        let (errors, others) = diagnostics.split_at(count);
        let more = (count > MOST_ERRORS).then(|| {
            Diagnostic::error(format!("{} more errors are not shown", count - MOST_ERRORS))
        });
        self.write(errors.iter().take(MOST_ERRORS).chain(&more).chain(others));
    }

    /// Reports all that `--check` has found. To GitHub each is an error, since it fails the job.
    pub fn findings(&self, findings: impl IntoIterator<Item = Diagnostic>) -> Exit {
        let graded = |finding: Diagnostic| match self.format {
            MessageFormat::Github => finding.with_severity(Severity::Error),
            MessageFormat::Text | MessageFormat::Json => finding,
        };
        let mut findings = findings.into_iter().map(graded).peekable();
        let exit = if findings.peek().is_some() { Exit::FoundFile } else { Exit::Success };
        findings.for_each(|finding| self.write([&finding]));
        exit
    }

    fn write<'a>(&self, diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
        let render = |diagnostic: &Diagnostic| match self.format {
            MessageFormat::Text => diagnostic.to_string() + "\n",
            MessageFormat::Json => diagnostic.to_json() + "\n",
            MessageFormat::Github => diagnostic.to_github(in_workspace) + "\n",
        };
        let (mut all, mut shown) = (String::new(), String::new());
        let shows_all = !self.host_shows_results.load(Ordering::Relaxed);
        for diagnostic in diagnostics {
            let text = render(diagnostic);
            if shows_all || diagnostic.severity() == Severity::Error {
                shown += &text;
            }
            all += &text;
        }
        // If these fail there is nowhere to say so.
        io::stderr().write_all(shown.as_bytes()).ok();
        self.log.as_ref().map(|mut log| log.write_all(all.as_bytes()));
    }
}

/// A file's path from the root of GitHub's workspace, or without one from the working directory.
/// Links are followed, because the lines that GitHub shows are those of the real file.
fn in_workspace(file: &str) -> String {
    let roots = std::env::var_os("GITHUB_WORKSPACE").into_iter().chain([".".into()]);
    let root = roots.filter_map(|it| fs::canonicalize(it).ok()).next();
    // The path in a host's annotation may not exist from here.
    let Some((real, root)) = fs::canonicalize(file).ok().zip(root) else {
        return file.trim_start_matches("./").to_owned();
    };
    real.strip_prefix(root).unwrap_or(&real).to_string_lossy().replace(MAIN_SEPARATOR, "/")
}
