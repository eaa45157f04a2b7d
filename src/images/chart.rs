//! Fits the parts of an image to what the templates of its chart read.

use super::reference::{DIGEST_KEYS, is_digest};
use super::template;
use crate::diagnostic::{Diagnostic, Result};
use crate::krm::Resource;
use crate::krm::Selectable;
use crate::path::{Change, Op, Step};
use crate::tree::Node;

/// A field that a line of a template reads, as in `.Values.image.sha` or `$image.sha`.
struct Reading<'t> {
    keys: Vec<&'t str>,
    /// The keys start at the values. Otherwise only the last one tells anything.
    is_rooted: bool,
    line: &'t str,
}

/// Gives a digest for an empty key the form that the chart expects, and refuses to fill in a key
/// that the chart would not read. `change` comes from a write to an image of `resource`.
pub fn fit(resources: &[Resource<'_>], resource: &Resource<'_>, change: &mut Change) -> Result<()> {
    let (Change { place, op: Op::Set(new), .. }, root) = (change, &resource.root) else {
        return Ok(());
    };
    let (key, old) = (place.last_key().unwrap_or_default(), place.get(root));
    let is_empty = old.and_then(Node::text).is_none_or(str::is_empty);
    if !is_empty || !(key == "tag" || DIGEST_KEYS.contains(&key)) {
        return Ok(());
    }
    let keys = Vec::from_iter(place.steps.iter().filter_map(Step::key));
    let uses = uses(resources, resource, &keys);
    check_is_read(&uses, &keys)?;
    let Some(digest) = new.text().filter(|it| key != "tag" && is_digest(it)) else { return Ok(()) };
    let first = place.get(resource.original).and_then(Node::text).filter(|it| !it.is_empty());
    let is_bare = match first {
        Some(first) => !first.contains(':'),
        // A key that is yet to be made is that of a kustomization's entry.
        None => old.is_some() && is_bare(&uses, &keys)?,
    };
    if is_bare {
        let bare = digest.strip_prefix("sha256:");
        *new = new
            .derive_string(bare.ok_or_else(|| Diagnostic::error("the chart takes only SHA-256"))?);
    }
    Ok(())
}

/// Whether the templates put `sha256:` before the field at `keys`. Charts differ on `sha`.
fn is_bare(uses: &[Reading<'_>], keys: &[&str]) -> Result<bool> {
    let prints = |it: &&Reading<'_>| {
        it.reads(keys) && (it.line.contains('@') || it.line.contains("sha256:"))
    };
    let has_rooted = uses.iter().filter(prints).any(|it| it.is_rooted);
    let mut forms = uses
        .iter()
        .filter(prints)
        .filter(|it| it.is_rooted == has_rooted)
        .map(|it| it.line.contains("sha256:") && !it.line.contains("Prefix \"sha256:\""));
    match forms.next() {
        Some(first) if forms.all(|it| it == first) => Ok(first),
        None if keys.last() == Some(&"digest") => Ok(false),
        _ => Err(Diagnostic::error("it is not known whether the chart expects `sha256:` in this key")
            .help("name the chart's directory, so that its templates are read, or write the key by its own path")),
    }
}

/// The part at `keys` is not read if the templates take its map only key by key, and never that one.
fn check_is_read(uses: &[Reading<'_>], keys: &[&str]) -> Result<()> {
    let map = &keys[..keys.len().saturating_sub(1)];
    let reads_name = ["repository", "repo", "name"].iter().any(|key| {
        let name = [map, &[key]].concat();
        uses.iter().any(|it| it.is_rooted && it.reads(&name))
    });
    if reads_name && !uses.iter().any(|it| it.reads(keys) || (it.is_rooted && it.reads(map))) {
        let key = keys.last().unwrap_or(&"tag");
        return Err(Diagnostic::error(format!(
            "the chart's templates read no `{key}` for this image"
        ))
        .help(
            "edit the field that they take the tag from, or leave the image out with [name!=...]",
        ));
    }
    Ok(())
}

impl Reading<'_> {
    fn reads(&self, keys: &[&str]) -> bool {
        if self.is_rooted { keys.ends_with(&self.keys) } else { keys.last() == self.keys.last() }
    }
}

/// Those of the nearest chart around the file of `values`, and of its subcharts that `keys` name.
fn uses<'r>(
    resources: &'r [Resource<'_>],
    values: &Resource<'_>,
    keys: &[&str],
) -> Vec<Reading<'r>> {
    let mut templates = Vec::from_iter(resources.iter().filter_map(|it| {
        let chart = it.file().rsplit_once("templates/")?.0;
        (chart.is_empty() || chart.ends_with('/')).then_some((chart, it))
    }));
    templates.dedup_by_key(|(_, it)| it.file());
    let charts = templates.iter().map(|(chart, _)| *chart);
    let own = charts.filter(|it| values.file().starts_with(it)).max_by_key(|it| it.len());
    let directory = own.unwrap_or(values.file().trim_end_matches(|c| c != '/'));
    let is_meant = |chart: &str| {
        let subchart = chart.strip_prefix(directory).and_then(|it| it.strip_prefix("charts/"));
        Some(chart) == own || subchart.is_some_and(|it| keys.contains(&it.trim_end_matches('/')))
    };
    let texts = templates.iter().filter(|it| is_meant(it.0)).map(|(_, it)| template::text_of(it));
    texts.flat_map(str::lines).flat_map(uses_in).collect()
}

fn uses_in(line: &str) -> impl Iterator<Item = Reading<'_>> {
    let words = line.split(|c: char| !c.is_alphanumeric() && !"._".contains(c));
    // `index` takes its keys between quotes.
    words.filter(|word| word.contains('.') || line.contains(&format!("\"{word}\""))).map(
        move |word| {
            let rooted = word.split_once(".Values.").map(|(_, rest)| rest);
            Reading {
                keys: rooted.unwrap_or(word).split('.').collect(),
                is_rooted: rooted.is_some(),
                line,
            }
        },
    )
}
