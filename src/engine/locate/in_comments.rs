//! Says where a placeholder or variable stands that no field has, but a comment does.

use crate::diagnostic::{Diagnostic, Site, listed};
use crate::krm::Resource;
use crate::krm::Selectable;

/// So many places are enough to show what kind of comment has it.
const MOST_PLACES: usize = 20;

#[derive(Default)]
pub struct InComments {
    places: Vec<String>,
    has_setter: bool,
}

impl InComments {
    pub fn search(&mut self, resource: &Resource<'_>, is_in: impl Fn(&str) -> bool) {
        let text = resource.input.text;
        if self.places.len() >= MOST_PLACES {
            return;
        }
        let all = resource.comments().into_iter().filter(|it| is_in(&text.content[it.clone()]));
        for comment in all.take(MOST_PLACES) {
            let place = match Site::new(text, comment.start) {
                Some(site) => format!("{}:{}", site.path(), site.position().0),
                None if resource.has_file() => format!("{resource} in {}", resource.file()),
                None => resource.to_string(),
            };
            self.has_setter |= text.content[comment].contains("kpt-set:");
            if !self.places.contains(&place) {
                self.places.push(place);
            }
        }
    }

    /// The warning that the fields lack something. `silencer` is the way to have none.
    pub fn warning(&self, lacks: &str, silencer: &str) -> Diagnostic {
        let Some(places) = listed(&self.places) else {
            return Diagnostic::warning(lacks)
                .help(format!("this is expected on a second run; {silencer}"));
        };
        let help = match self.has_setter {
            true => {
                "`# kpt-set:` is for kpt's apply-setters, so give the path of the field beside it"
            }
            false => "a rule does not edit comments",
        };
        Diagnostic::warning(format!("{lacks}: it stands only in comments"))
            .found(places)
            .help(format!("{help}; {silencer}"))
    }
}
