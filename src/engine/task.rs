//! One path of one target in one resource.

use crate::config::Origin;
use crate::config::plan::Target;
use crate::diagnostic::{Diagnostic, message};
use crate::krm::Resource;
use crate::path::{Path, Place};

pub struct Task<'a> {
    pub target: &'a Target,
    pub origin: &'a Origin,
    pub path: &'a Path,
    /// Which of the target's paths it is.
    pub number: usize,
    pub position: usize,
}

impl Task<'_> {
    /// Names the rule, the resource and the path, and the field if a wildcard leaves that open.
    pub fn blame(
        &self,
        fault: Diagnostic,
        resource: &Resource<'_>,
        place: Option<&Place>,
    ) -> Diagnostic {
        let field = place.map_or_else(|| self.path.to_string(), |it| it.spell(&resource.root));
        let is_open = place.is_some() && (self.path.gathers_from(0) || self.path.searches());
        let exact = if is_open { format!(" (at {field})") } else { String::new() };
        let fault = fault.context(message!("{} {}{}", resource, self.path, exact));
        self.origin.blame(resource.blame(fault, field, place.unwrap_or(&Place::default())))
    }
}
