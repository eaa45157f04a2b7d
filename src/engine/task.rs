//! One path of one target in one resource.

use crate::config::Origin;
use crate::config::plan::Target;
use crate::diagnostic::{Diagnostic, message};
use crate::krm::Resource;
use crate::path::{Path, Place};

#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub target: &'a Target,
    pub origin: &'a Origin,
    pub path: &'a Path,
    /// Which of the target's paths it is.
    pub number: usize,
    pub position: usize,
    /// The path did not lead to the fields. They change because an anchor did.
    pub is_for_aliases: bool,
}

impl<'a> Task<'a> {
    pub fn all(target: &'a Target, position: usize) -> impl Iterator<Item = Self> {
        target.paths.iter().enumerate().map(move |(number, (origin, path))| Self {
            target,
            origin,
            path,
            number,
            position,
            is_for_aliases: false,
        })
    }

    /// Names the rule, the resource and the path, and the field if a wildcard leaves that open.
    pub fn blame(
        &self,
        fault: Diagnostic,
        resource: &Resource<'_>,
        place: Option<&Place>,
    ) -> Diagnostic {
        let field = place.map_or_else(|| self.path.to_string(), |it| it.spell(&resource.root));
        let is_open = place.is_some() && (self.path.gathers_from(0) || self.path.searches());
        let fault = fault.context(match is_open {
            _ if self.is_for_aliases => {
                message!("{} {} (an alias that follows {})", resource, field, self.path)
            }
            true => message!("{} {} (at {})", resource, self.path, field),
            false => message!("{} {}", resource, self.path),
        });
        self.origin.blame(resource.blame(fault, field, place.unwrap_or(&Place::default())))
    }
}
