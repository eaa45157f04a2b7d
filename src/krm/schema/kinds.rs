//! Finds the schema of a resource.

use ecow::EcoString;
use foldhash::HashMap;

use super::lookup::Schema;
use super::{builtin, custom};
use crate::krm::Selectable;
use crate::krm::index::is_crd;
use crate::krm::resource::Resource;
use crate::krm::resources::Resources;

/// Looks for the schema of each apiVersion and kind once.
#[derive(Default)]
pub struct Schemas(HashMap<(EcoString, EcoString), Schema>);

impl Schemas {
    pub fn of(&mut self, resources: &mut Resources<'_>, position: usize) -> Schema {
        let resource = &resources[position];
        if resource.is_kustomization() {
            return Schema::builtin(&builtin::KUSTOMIZATION);
        } else if resource.input.embedded.is_some() {
            return Schema::embedded();
        } else if resource.kind().is_empty() {
            return Schema::default();
        }
        let key = (resource.api_version().into(), resource.kind().into());
        let find = |(api_version, kind): &(EcoString, EcoString)| {
            builtin::kind(api_version, kind).map(Schema::builtin).unwrap_or_else(|| {
                let group = api_version.split('/').next().unwrap_or_default();
                let mut crds = resources.definitions(group, kind);
                Schema::custom(crds.find_map(|crd| custom::root(&crd.root, api_version, kind)))
            })
        };
        self.0.entry(key).or_insert_with_key(find).clone()
    }

    /// Whether schemas are read from `resource`, so that an edit to it calls for new `Schemas`.
    pub fn depend_on(resource: &Resource<'_>) -> bool {
        is_crd(resource)
    }
}
