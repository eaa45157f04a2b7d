//! Seeded property tests. What is expected comes from a model or from another project's parser.

mod comments;
mod edits;
mod embedded;
mod generate;
mod grammar;
mod images;
mod jsonc;
mod leaks;
mod long_lists;
mod oracle;
mod padding;
pub mod reached;
mod searches;
mod secrets;
mod typing;
mod variables;

use oracle::Edit;
use serde_json::json;

/// `SEEDS=100000 cargo test --release properties` searches further.
fn seeds() -> impl Iterator<Item = (u64, fastrand::Rng)> {
    let count = std::env::var("SEEDS").map_or(1500, |count| count.parse().unwrap());
    (0..count).map(|seed| (seed, fastrand::Rng::with_seed(seed)))
}

/// The text as an editor may have saved it.
fn resaved(text: &str, random: &mut fastrand::Rng) -> String {
    let text = if random.bool() { text.strip_suffix('\n').unwrap_or(text) } else { text };
    let text = if random.bool() { text.replace('\n', "\r\n") } else { text.to_owned() };
    if random.bool() { format!("\u{feff}{text}") } else { text }
}

fn any_edit(root: &serde_json::Value, random: &mut fastrand::Rng) -> Option<Edit> {
    Edit::any(root, random).filter(|edit| edit.path != [json!("kind")])
}
