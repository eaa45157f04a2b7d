//! `--diff`.

use std::time::Duration;

use clap::builder::styling::{AnsiColor, Style};
use similar::{Algorithm, TextDiff};

use crate::diagnostic::{Redactor, Result};
use crate::run::Edited;

/// After this long, a diff makes do with hunks that are larger than they need be.
const PATIENCE: Duration = Duration::from_secs(3);

/// The unified diff of a manifest, in colour, with secrets masked on both sides.
pub fn unified(name: &str, edited: &Edited<'_>, redactor: &Redactor) -> Result<String> {
    let [before, after] =
        edited.manifest.masked(&edited.documents, redactor)?.map(|it| redactor.without_keys(&it));
    let mut settings = TextDiff::configure();
    let diff =
        settings.algorithm(Algorithm::Patience).timeout(PATIENCE).diff_lines(&before, &after);
    let text = diff.unified_diff().header(name, name).to_string();
    Ok(text.split_terminator('\n').enumerate().map(painted).collect())
}

fn painted((number, line): (usize, &str)) -> String {
    let style = match line.as_bytes() {
        _ if number < 2 => Style::new().bold(),
        [b'@', ..] => AnsiColor::Cyan.on_default(),
        [b'-', ..] => AnsiColor::Red.on_default(),
        [b'+', ..] => AnsiColor::Green.on_default(),
        _ => Style::new(),
    };
    format!("{style}{line}{style:#}\n")
}
