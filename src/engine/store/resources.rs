//! The resources of a run with all that is known about them, and the ways to read them.

use std::collections::BTreeMap;
use std::ops::Deref;

use foldhash::HashMap;

use super::edits::Edits;
use super::lists::ListIndexes;
use super::strings::ParsedStrings;
use crate::config::Origin;
use crate::diagnostic::Result;
use crate::engine::checks::Checks;
use crate::images::ImageIndex;
use crate::images::{Digests, Namesakes};
use crate::krm::{Aliases, Resource, Resources, Schema, Schemas, Selector};
use crate::path::{Place, Step};
use crate::secrets::SecretLog;
use crate::text::Budget;
use crate::tree::Node;

/// Wherever a resource is a number, that is its position here.
pub struct Store<'a> {
    pub(super) resources: Resources<'a>,
    pub(super) digests: Digests,
    pub(super) namesakes: Namesakes,
    pub(super) images: ImageIndex,
    /// They are kept only if there are builds to carry them through.
    pub edits: Option<Edits<'a>>,
    pub has_named_builds: bool,
    pub(super) schemas: Schemas,
    /// Those of the resource that was asked about last. They are dropped when an identity or a CRD changes.
    pub(super) last_schemas: Option<(usize, [Schema; 2])>,
    pub(super) strings: ParsedStrings,
    pub(super) lists: ListIndexes,
    pub(super) aliases: Aliases,
    pub(super) checks: Checks<'a>,
    /// How much larger the changes have made the resources.
    pub(super) growth: isize,
    /// The resources that have open strings, each with the target that edited them if only one did.
    pub(super) with_open_strings: BTreeMap<usize, Option<&'a Origin>>,
    /// The first and the latest text of each field that was edited in part.
    pub(super) part_edits: HashMap<(usize, Vec<Step>), [Node; 2]>,
}

impl<'a> Store<'a> {
    pub fn new(resources: Vec<Resource<'a>>, budget: &Budget) -> Self {
        Self {
            digests: Digests::default(),
            namesakes: Namesakes::default(),
            images: ImageIndex::default(),
            edits: None,
            has_named_builds: false,
            resources: Resources::new(resources),
            schemas: Schemas::default(),
            last_schemas: None,
            strings: ParsedStrings::new(budget.clone()),
            lists: ListIndexes::default(),
            aliases: Aliases::default(),
            checks: Checks::default(),
            growth: 0,
            with_open_strings: BTreeMap::new(),
            part_edits: HashMap::default(),
        }
    }

    pub fn select(&mut self, selector: &Selector) -> Vec<usize> {
        self.resources.select(selector)
    }

    /// What a resource's kind says about its fields.
    pub fn kind_schema(&mut self, position: usize) -> Schema {
        self.schemas_of(position)[0].clone()
    }

    /// The schema that writes must satisfy. It is empty for a resource such as a local config.
    pub fn schema(&mut self, position: usize) -> Schema {
        self.schemas_of(position)[1].clone()
    }

    fn schemas_of(&mut self, position: usize) -> &[Schema; 2] {
        self.last_schemas.take_if(|(last, _)| *last != position);
        let look_up = || {
            let of_kind = self.schemas.of(&mut self.resources, position);
            let is_held = self.resources[position].is_held_to_schema();
            (position, [of_kind.clone(), if is_held { of_kind } else { Schema::default() }])
        };
        &self.last_schemas.get_or_insert_with(look_up).1
    }

    /// What a field holds, with text in every string.
    pub fn field(&self, position: usize, place: &Place) -> Result<Option<Node>> {
        let field = place.get(&self.resources[position].root);
        match self.with_open_strings.contains_key(&position) {
            true => field.map(Node::closed).transpose(),
            false => Ok(field.cloned()),
        }
    }

    pub fn digests(&self) -> Digests {
        self.digests.clone()
    }

    /// A resource with the caches that a walk of it fills.
    pub fn for_walk(
        &mut self,
        position: usize,
    ) -> (&Resource<'a>, &mut ParsedStrings, &mut ListIndexes) {
        (&self.resources[position], &mut self.strings, &mut self.lists)
    }

    /// What was taken from a string is secret if the string turns out to be.
    pub fn log_in(&self, secrets: &mut SecretLog) {
        self.strings.log_in(secrets);
        self.part_edits.values().for_each(|[first, latest]| secrets.extract(first, latest));
    }
}

impl<'a> Deref for Store<'a> {
    type Target = Resources<'a>;

    fn deref(&self) -> &Self::Target {
        &self.resources
    }
}
