//! Says whether what `@images` cannot edit may be the image that a path names, or a part of it.

use ecow::EcoString;
use foldhash::HashMap;

use super::reference::is_path;
use super::split::value;
use super::spot::Spot;
use super::{search, settings};
use crate::krm::Resource;
use crate::krm::Selectable;
use crate::path::{Step, View};
use crate::tree::Node;

/// Where the images of each name that was asked about stood when the run began.
#[derive(Default)]
pub struct Namesakes(HashMap<String, Vec<Namesake>>);

struct Namesake {
    /// That of its file, with a final slash unless it is empty.
    directory: String,
    keys: Vec<EcoString>,
}

impl Namesakes {
    /// Whether a remark on `spot` concerns a path that asks for the image of this `name`.
    pub fn concern(&mut self, resources: &[Resource<'_>], spot: &Spot<'_>, name: &str) -> bool {
        let last = last_piece(name);
        let is_setting = settings::find(spot).is_some();
        if !matches!(search::find(spot), Some(Err(_))) {
            return true;
        } else if let Some(own) = own_name(spot.node).filter(|_| !is_setting).map(last_piece) {
            // A variable may stand for any name.
            return own == last || !is_path(own);
        }
        let all = self.0.entry(name.to_owned()).or_insert_with(|| namesakes(resources, name));
        let keys = keys(spot.steps);
        // Values override a chart's own from beside or below them, or else say which chart they are for.
        let overrides = |it: &Namesake| {
            let chart = it.directory.rsplit('/').nth(1);
            (is_setting || keys.ends_with(&it.keys) || it.keys.ends_with(&keys))
                && (spot.resource.file().starts_with(&it.directory)
                    || chart.is_some_and(|chart| mentions(spot, chart)))
        };
        let is_alone = || resources.iter().all(|it| it.file() == spot.resource.file());
        (all.is_empty() && is_alone()) || mentions(spot, last) || all.iter().any(overrides)
    }
}

fn namesakes(resources: &[Resource<'_>], name: &str) -> Vec<Namesake> {
    let mut all = Vec::new();
    for resource in resources {
        let images = search::all(resource, resource.original).into_iter();
        all.extend(images.filter(|(_, view)| view.is_also("name", name)).map(|(place, _)| {
            Namesake {
                directory: resource.file().trim_end_matches(|c| c != '/').to_owned(),
                keys: keys(&place.steps),
            }
        }));
    }
    all
}

fn keys(steps: &[Step]) -> Vec<EcoString> {
    steps.iter().filter_map(Step::key).map(Into::into).collect()
}

/// The text that ends the name of an image, however little of that can be read.
fn own_name(node: &Node) -> Option<&str> {
    let in_map =
        || ["newName", "repository", "repo", "name"].iter().find_map(|key| value(node, key));
    node.text().or_else(in_map)
}

/// The last piece of a reference's name.
fn last_piece(reference: &str) -> &str {
    let last = reference.rsplit('/').next().unwrap_or_default();
    last.split([':', '@']).next().unwrap_or_default()
}

/// Whether `word` is in the file's path or the keys that lead to `spot`, or names a chart there.
fn mentions(spot: &Spot<'_>, word: &str) -> bool {
    let has_word = |text: &str| text.split(['/', '.']).any(|it| it == word);
    let names_chart =
        |map: &Node| ["chart", "path"].iter().any(|key| map.text_of(key).is_some_and(has_word));
    let keys = spot.steps.iter().filter_map(Step::key);
    keys.chain([spot.resource.file()]).any(has_word) || spot.root.holds(&names_chart)
}
