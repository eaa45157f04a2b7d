//! Reports the files that cannot be read, with one error and one way out for each folder.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::directory::FoundFile;
use super::input;
use crate::diagnostic::{Diagnostic, Result};

#[derive(Default)]
pub struct Unreadable {
    failures: Vec<Unread>,
    /// The folders that have a readable file somewhere below them.
    readable: HashSet<PathBuf>,
}

struct Unread {
    path: PathBuf,
    depth: usize,
    fault: Diagnostic,
}

impl Unreadable {
    /// Gives what was read from `file`, or else keeps the fault.
    pub fn sift<T>(&mut self, file: &FoundFile, read: Result<T>) -> Option<T> {
        match read {
            Ok(read) => {
                self.readable.extend(file.path.ancestors().skip(1).map(Path::to_owned));
                Some(read)
            }
            Err(fault) => {
                self.failures.push(Unread { path: file.path.clone(), depth: file.depth, fault });
                None
            }
        }
    }

    pub fn finish(self) -> Result<(), Vec<Diagnostic>> {
        let (mut groups, mut numbers) = (Vec::<Vec<&Unread>>::new(), HashMap::new());
        for failure in &self.failures {
            let number = *numbers.entry(self.group_of(failure)).or_insert(groups.len());
            match groups.get_mut(number) {
                Some(group) => group.push(failure),
                None => groups.push(vec![failure]),
            }
        }
        let faults = Vec::from_iter(groups.iter().filter_map(|group| self.fault(group)));
        if faults.is_empty() { Ok(()) } else { Err(faults) }
    }

    /// The highest folder below the argument in which nothing can be read.
    fn lost_folder<'f>(&self, failure: &'f Unread) -> Option<&'f Path> {
        let folders = failure.path.ancestors().take(failure.depth).skip(1);
        folders.take_while(|it| !self.readable.contains(*it)).last()
    }

    /// A file that is named stands alone.
    fn group_of<'f>(&self, failure: &'f Unread) -> &'f Path {
        let parent = failure.path.parent().filter(|_| failure.depth > 0);
        self.lost_folder(failure).or(parent).unwrap_or(&failure.path)
    }

    fn fault(&self, group: &[&Unread]) -> Option<Diagnostic> {
        let (first, others) = group.split_first()?;
        let (fault, folder) = (first.fault.clone(), self.group_of(first));
        if first.depth == 0 {
            return Some(fault);
        } else if others.is_empty() {
            let path = input::relative(&first.path);
            return Some(fault.also_help(&format!(
                "to pass over the file, give --exclude {path} or list it in .krmignore"
            )));
        }
        // The glob must leave the readable files of the folder in, and spare folders of the same name.
        let names = group.iter().filter_map(|it| it.path.file_name());
        let names = Vec::from_iter(names.map(|it| escaped(&it.to_string_lossy())));
        let below = match self.lost_folder(first) {
            Some(_) => String::new(),
            None => format!("{{{}}}", names.join(",")),
        };
        let glob = match escaped(&input::relative(folder)) {
            path if path.is_empty() => format!("./{below}"),
            path if below.is_empty() && !path.contains('/') => format!("./{path}/"),
            path => format!("{path}/{below}"),
        };
        let context =
            format!("{} files in {} cannot be read, such as", group.len(), input::name(folder));
        let glob = for_shell(&glob);
        Some(fault.context(context).also_help(&format!(
            "to pass over them, give --exclude {glob} or list them in .krmignore"
        )))
    }
}

fn escaped(name: &str) -> String {
    let escape = |c| "\\*?[]{},".contains(c).then_some('\\').into_iter().chain([c]);
    name.chars().flat_map(escape).collect()
}

fn for_shell(word: &str) -> String {
    match word.chars().all(|c| c.is_alphanumeric() || "./_-".contains(c)) {
        true => word.to_owned(),
        false => format!("'{}'", word.replace('\'', "'\\''")),
    }
}
