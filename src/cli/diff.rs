//! `--diff`.

use std::io::IsTerminal;
use std::time::Duration;

use similar::{Algorithm, TextDiff};

use crate::diagnostic::Result;
use crate::krm::Mask;
use crate::run::Edited;

/// After this long, a diff settles for hunks that are larger than they need be.
const PATIENCE: Duration = Duration::from_secs(3);

/// The unified diff of a manifest, with secrets masked on both sides.
pub fn unified(
    name: &str,
    Edited { manifest, documents, .. }: &Edited<'_>,
    mask: &Mask<'_>,
) -> Result<String> {
    let pairs = manifest
        .0
        .documents()
        .zip(documents)
        .map(|(before, after)| mask.apply_to_both(before.root, after));
    let (before, after): (Vec<_>, Vec<_>) = pairs.unzip();
    let (before, after) = (manifest.0.write(&before)?.joined(), manifest.0.write(&after)?.joined());
    let diff = TextDiff::configure()
        .algorithm(Algorithm::Patience)
        .timeout(PATIENCE)
        .diff_lines(&before, &after);
    let text = diff.unified_diff().header(name, name).to_string();
    let is_coloured = std::io::stdout().is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    Ok(if is_coloured { coloured(&text) } else { text })
}

fn coloured(diff: &str) -> String {
    let paint = |(number, line): (usize, &str)| match line.as_bytes() {
        _ if number < 2 => format!("\x1b[1m{line}\x1b[0m\n"),
        [b'@', ..] => format!("\x1b[36m{line}\x1b[0m\n"),
        [b'-', ..] => format!("\x1b[31m{line}\x1b[0m\n"),
        [b'+', ..] => format!("\x1b[32m{line}\x1b[0m\n"),
        _ => format!("{line}\n"),
    };
    diff.lines().enumerate().map(paint).collect()
}
