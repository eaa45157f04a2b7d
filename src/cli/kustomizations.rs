//! Asks the kustomizations on the disk which files they read, whatever the names of those say.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::input::{self, FileReader};
use crate::build::joined;
use crate::build::listing::{self, ListedAs};
use crate::diagnostic::{Diagnostic, Result};
use crate::embedded::Format;
use crate::krm::{kustomization, parse_stream};
use crate::secrets::Scope;
use crate::text::{Budget, Text};
use crate::tree::Node;

/// Those of each directory that has been looked at.
#[derive(Default)]
pub struct Kustomizations(HashMap<PathBuf, Vec<Kustomization>>);

enum Kustomization {
    /// The files that its generators read, and its patches, with links resolved.
    Parsed(HashMap<PathBuf, Vec<ListedAs>>),
    /// It has no text if it cannot even be read.
    Broken(Option<Arc<Text>>, Diagnostic),
}

impl Kustomization {
    fn purposes(&self, real: &Path) -> &[ListedAs] {
        match self {
            Self::Parsed(files) => files.get(real).map_or(&[], Vec::as_slice),
            Self::Broken(..) => &[],
        }
    }
}

impl Kustomizations {
    /// Whether one that is beside or above `file` lists it as an env file. `real` is its path
    /// with links resolved.
    pub fn have_env_file(&mut self, file: &Path, real: &Path) -> Result<bool> {
        let mut doubt = None;
        for kustomization in self.above(file, real) {
            match kustomization {
                it if it.purposes(real).iter().any(|it| matches!(it, ListedAs::Env { .. })) => {
                    return Ok(true);
                }
                Kustomization::Broken(text, fault)
                    if text.as_ref().is_none_or(|text| mentions(text, file)) =>
                {
                    doubt = Some(fault.clone());
                }
                _ => {}
            }
        }
        let Some(fault) = doubt else { return Ok(false) };
        Err(fault
            .context(format!("cannot tell whether kustomize reads {}", input::name(file)))
            .also_help("to name its format, give --as env or --as env-literal"))
    }

    /// Whether one that is beside or above `file` generates a Secret from it, or may do so.
    pub fn have_secret_file(&mut self, file: &Path, real: &Path) -> bool {
        self.above(file, real).any(|kustomization| match kustomization {
            Kustomization::Parsed(_) => {
                kustomization.purposes(real).iter().any(|it| it.is_secret())
            }
            Kustomization::Broken(text, _) => text
                .as_ref()
                .is_some_and(|it| it.content.contains("secretGenerator") && mentions(it, file)),
        })
    }

    /// What the `target`s of those that list `file` as a patch say of it, unless they disagree.
    pub fn scope_of_patch(&mut self, file: &Path, real: &Path) -> Option<Scope> {
        let purposes = self.above(file, real).flat_map(|it| it.purposes(real));
        let scopes =
            Vec::from_iter(purposes.filter_map(|it| {
                if let ListedAs::Patch(scope) = it { Some(*scope) } else { None }
            }));
        match scopes.contains(&Scope::SecretPatch) {
            true => Some(Scope::SecretPatch),
            false => scopes.first().copied().filter(|_| !scopes.contains(&Scope::Outside)),
        }
    }

    /// Those beside or above a file. A link counts from both of its ends.
    fn above(&mut self, file: &Path, real: &Path) -> impl Iterator<Item = &Kustomization> {
        let named_in = Path::new(".").join(file).parent().and_then(|it| fs::canonicalize(it).ok());
        let ends = named_in.as_deref().into_iter().chain(real.parent());
        let directories: Vec<_> = ends.flat_map(Path::ancestors).map(Path::to_owned).collect();
        for directory in &directories {
            let read_all = || files_in(directory).map(|path| read(directory, &path)).collect();
            self.0.entry(directory.clone()).or_insert_with(read_all);
        }
        directories.into_iter().filter_map(|directory| self.0.get(&directory)).flatten()
    }
}

fn mentions(text: &Text, file: &Path) -> bool {
    text.content.contains(&*file.file_name().unwrap_or_default().to_string_lossy())
}

/// The kustomization of `directory` and the files that it lists, each with whether it is only data for a generator. One that cannot be read lists
/// none here, and is reported when it is loaded.
pub fn listed_by(directory: &Path) -> Vec<(PathBuf, bool)> {
    let mut all = Vec::new();
    for path in files_in(directory) {
        let roots = text_of(&path).and_then(|text| roots_of(&text)).unwrap_or_default();
        for (purpose, listed) in roots.iter().flat_map(listing::paths) {
            let is_data = match purpose {
                ListedAs::Inclusion | ListedAs::Patch(_) => false,
                ListedAs::Env { .. } => true,
                ListedAs::Text { .. }
                    if Format::of_file(listed).is_some_and(|it| !it.is_yaml_or_json()) =>
                {
                    true
                }
                ListedAs::Text { .. } | ListedAs::Settings => continue,
            };
            all.push((joined(directory, listed), is_data));
        }
        all.push((path, false));
    }
    all
}

/// The files that the generators of Secrets in `text` read, if it is in `directory`.
pub fn secret_files_of(text: &Arc<Text>, directory: &Path) -> Vec<PathBuf> {
    // A kustomization's keys count in any letter case, and no other large file is to be copied for that.
    let is_kustomization = text.path.as_deref().is_some_and(kustomization::is_kustomization_file);
    let may_generate = match is_kustomization {
        true => text.content.to_ascii_lowercase().contains("secretgenerator"),
        false => text.content.contains("SecretGenerator"),
    };
    if !may_generate {
        return Vec::new();
    }
    let roots = roots_of(text).unwrap_or_default();
    let paths = roots.iter().flat_map(listing::paths).filter(|it| it.0.is_secret());
    paths.filter_map(|(_, path)| resolve(directory, path)).collect()
}

fn resolve(directory: &Path, path: &str) -> Option<PathBuf> {
    fs::canonicalize(joined(directory, path)).ok()
}

fn files_in(directory: &Path) -> impl Iterator<Item = PathBuf> {
    kustomization::FILE_NAMES.into_iter().map(|name| directory.join(name)).filter(|it| it.is_file())
}

fn text_of(path: &Path) -> Result<Arc<Text>> {
    Ok(FileReader::default().read(Path::new(&input::relative(path)))?.1)
}

fn roots_of(text: &Arc<Text>) -> Result<Vec<Node>> {
    Ok(parse_stream(text, "the kustomization", &Budget::default())?.roots())
}

fn read(directory: &Path, path: &Path) -> Kustomization {
    let text = text_of(path);
    let mut roots = match text.clone().and_then(|text| roots_of(&text)) {
        Ok(roots) => roots,
        Err(fault) => return Kustomization::Broken(text.ok(), fault),
    };
    let resolved = |path: &str| resolve(directory, path);
    let config = |entry: &str| match resolved(entry) {
        Some(path) if path.is_file() => text_of(&path).and_then(|text| roots_of(&text)).ok(),
        _ => roots_of(&Text::unnamed(entry)).ok(),
    };
    let generators = roots.iter().flat_map(|it| kustomization::elements(it, "generators"));
    roots.extend(Vec::from_iter(generators.filter_map(Node::text).filter_map(config).flatten()));
    let listed = roots
        .iter()
        .flat_map(listing::paths)
        .filter(|it| !matches!(it.0, ListedAs::Inclusion | ListedAs::Settings));
    Kustomization::Parsed(
        listed.filter_map(|(purpose, path)| Some((resolved(path)?, purpose))).fold(
            HashMap::default(),
            |mut all, (path, purpose)| {
                all.entry(path).or_default().push(purpose);
                all
            },
        ),
    )
}
