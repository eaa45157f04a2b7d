//! Which build includes which, and so in what order they are made.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::files::Files;
use super::listing::{self, ListedAs};
use super::recipe::Recipe;
use super::root::{Patched, Root};
use super::setter::Setters;
use crate::diagnostic::{Diagnostic, Result};
use crate::embedded::Format;
use crate::text::Limit;

pub struct Vertex {
    pub recipe: Option<Recipe>,
    /// The directories that it includes, as often as it does.
    pub includes: Vec<Arc<Path>>,
    /// The longest chain of inclusions below it.
    pub height: usize,
    /// Its resources and inclusions, with those of all that it includes.
    size: usize,
    is_measured: bool,
}

#[derive(Default)]
pub struct Graph {
    pub vertices: BTreeMap<Root, Vertex>,
    /// The inclusions that close a cycle. They are left out of `includes`.
    pub cycles: BTreeSet<(Arc<Path>, Arc<Path>)>,
}

impl Graph {
    /// Finds all that `roots` include. It fails before anything is built if they would be too large.
    pub fn of(
        files: &Files<'_>,
        setters: &Setters,
        patched: &Patched,
        roots: Vec<Root>,
    ) -> Result<Self> {
        let (mut graph, mut open) = (Self::default(), roots);
        for depth in 0.. {
            let Some(first) = open.first() else { break };
            Limit::InclusionDepth.check(depth).map_err(|it| past(it, first, files))?;
            let found: Vec<_> = open
                .into_par_iter()
                .map(|root| (vertex(files, root.recipe(files, setters, patched)), root))
                .collect();
            let included = found.iter().flat_map(|(it, _)| &it.includes).cloned();
            let included = BTreeSet::from_iter(included.map(Root::Directory));
            graph.vertices.extend(found.into_iter().map(|(vertex, root)| (root, vertex)));
            open = included.into_iter().filter(|it| !graph.vertices.contains_key(it)).collect();
        }
        let mut total = 0_usize;
        for root in Vec::from_iter(graph.vertices.keys().cloned()) {
            let measured = graph.measure(&root, &mut Vec::new());
            total = total.saturating_add(measured.map_err(|it| past(it, &root, files))?.1);
            Limit::BuildSize.check(total).map_err(|it| past(it, &root, files))?;
        }
        Ok(graph)
    }

    /// The height and the size of a root. `above` has those that are being measured.
    fn measure(&mut self, root: &Root, above: &mut Vec<Root>) -> Result<(usize, usize), Limit> {
        let Some(vertex) = self.vertices.get_mut(root) else { return Ok((0, 0)) };
        if vertex.is_measured {
            return Ok((vertex.height, vertex.size));
        }
        Limit::InclusionDepth.check(above.len())?;
        above.push(root.clone());
        let (mut height, mut size, mut includes) = (0, vertex.size, Vec::new());
        for directory in std::mem::take(&mut vertex.includes) {
            let inner = Root::Directory(Arc::clone(&directory));
            if above.contains(&inner) {
                self.cycles.insert((Arc::clone(root.path()), directory));
                continue;
            }
            let below = self.measure(&inner, above)?;
            (height, size) = (height.max(below.0 + 1), size.saturating_add(below.1));
            includes.push(directory);
        }
        above.pop();
        Limit::InclusionDepth.check(height)?;
        if let Some(it) = self.vertices.get_mut(root) {
            (it.height, it.size, it.includes, it.is_measured) = (height, size, includes, true);
        }
        Ok((height, size))
    }
}

fn past(limit: Limit, root: &Root, files: &Files<'_>) -> Diagnostic {
    Diagnostic::from(limit).context(root.name(files))
}

fn vertex(files: &Files<'_>, recipe: Option<Recipe>) -> Vertex {
    let (mut includes, mut size) = (Vec::new(), 1);
    if let Some(Recipe { root, directory, stands_for, .. }) = &recipe {
        includes.extend(stands_for.clone());
        for (_, path) in listing::paths(root).filter(|(purpose, _)| *purpose == ListedAs::Inclusion)
        {
            match files.locate(directory, path) {
                Some((inner, true)) if files.kustomization(&inner).is_some() => {
                    includes.push(inner.into())
                }
                _ => {
                    let count = files
                        .file(directory, path)
                        .ok()
                        .and_then(|it| Some(it.documents(Format::Yaml).ok()?.len()));
                    size += count.unwrap_or(0);
                }
            }
        }
    }
    Vertex { recipe, includes, height: 0, size, is_measured: false }
}
