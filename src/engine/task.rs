//! One path of one target in one resource.

use crate::config::Origin;
use crate::config::plan::{Target, Written};
use crate::diagnostic::{Diagnostic, Result, Severity, message};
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

    pub is_for_keys: bool,
    /// The path did not lead to the fields. They change because an anchor did.
    pub is_for_aliases: bool,
}

impl<'a> Task<'a> {
    /// A resource that is not selected is only searched for pods and images.
    pub fn all(
        target: &'a Target,
        position: usize,
        is_selected: bool,
    ) -> impl Iterator<Item = Self> {
        let paths = target.paths.iter().enumerate();
        paths.filter(move |(_, (_, path))| is_selected || path.named_search().is_some()).flat_map(
            move |(number, (origin, path))| {
                let (is_for_keys, is_for_aliases) = (target.written == Written::Keys, false);
                let task =
                    Self { target, origin, path, number, position, is_for_keys, is_for_aliases };
                let has_second = target.written == Written::Both && path.ends_by_descending();
                [task].into_iter().chain(has_second.then_some(Self { is_for_keys: true, ..task }))
            },
        )
    }

    /// Fails with a result that nobody can have meant, unless kustomize's built-in gives it too.
    pub fn refuse(&self, fault: Diagnostic) -> Result<Diagnostic> {
        if self.target.is_lenient { Ok(fault.with_severity(Severity::Warning)) } else { Err(fault) }
    }

    /// Names the rule, the resource and the path, and the field if a wildcard leaves that open.
    pub fn blame(
        &self,
        fault: Diagnostic,
        resource: &Resource<'_>,
        place: Option<&Place>,
    ) -> Diagnostic {
        let field = place.map_or_else(|| self.path.to_string(), |it| it.spell(&resource.root));
        let is_open = place.is_some()
            && !resource.is_template
            && (self.path.gathers_from(0) || self.path.searches());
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
