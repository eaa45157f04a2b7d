//! Which resources have an image of some name, so that many rules need not each search them all.

use std::collections::BTreeSet;

use ecow::EcoString;
use foldhash::HashMap;

use super::reference::full_name;
use super::search;
use crate::krm::Resource;

/// It may list a resource that no longer has the image, because candidates are searched.
#[derive(Default)]
pub struct ImageIndex {
    rows: HashMap<EcoString, BTreeSet<usize>>,
    /// Those with something that is meant as an image and has no name to go by.
    unreadable: BTreeSet<usize>,
    /// It is built only once a second rule asks. Until then nothing is known to have changed.
    changed: Option<BTreeSet<usize>>,
    is_asked: bool,
}

impl ImageIndex {
    pub fn forget(&mut self, position: usize) {
        self.changed.iter_mut().for_each(|it| _ = it.insert(position));
    }

    /// The positions at which a search for this name has anything to find or to say, if it will find an image.
    pub fn candidates(
        &mut self,
        resources: &[Resource<'_>],
        name: &str,
    ) -> Option<BTreeSet<usize>> {
        if !std::mem::replace(&mut self.is_asked, true) {
            return None;
        }
        for position in
            self.changed.replace(BTreeSet::new()).unwrap_or_else(|| (0..resources.len()).collect())
        {
            let resource = &resources[position];
            let root = resource.root.closed().ok();
            self.unreadable.extend(root.is_none().then_some(position));
            for (_, found) in root.iter().flat_map(|root| search::attempts(resource, root)) {
                match found {
                    Ok(view) => view.names().for_each(|it| {
                        _ = self.rows.entry(full_name(it)).or_default().insert(position)
                    }),
                    Err(_) => _ = self.unreadable.insert(position),
                }
            }
        }
        // A chart may have only the start of a name in its values.
        let starts =
            name.match_indices('/').filter_map(|(at, _)| self.rows.get(&full_name(&name[..at])));
        let own = self.rows.get(&full_name(name))?;
        Some(starts.chain([own, &self.unreadable]).flatten().copied().collect())
    }
}
