//! Knows a command line that runs a script, as `sh -c` does.

use crate::tree::Node;

const SHELLS: [&str; 7] = ["sh", "ash", "bash", "dash", "ksh", "mksh", "zsh"];

/// What a script does with the words after it, the first of which is its `$0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Script {
    Ignores,
    /// It hands those from this index on to a program, with `"$@"`.
    PassesOn(usize),
}

/// The script that `command` and `args` run together, if they do. An index counts in `args`.
pub fn script(command: &[Node], args: &[Node]) -> Option<Script> {
    let mut words = command.iter().chain(args).map(|it| it.text().unwrap_or_default()).enumerate();
    // A shell may follow a wrapper such as `tini --`, but is not the value of a flag.
    let mut is_value = false;
    words.find(|(_, word)| {
        let is_shell = !is_value && word.rsplit('/').next().is_some_and(|it| SHELLS.contains(&it));
        is_value = word.starts_with("--") && word.len() > 2 && !word.contains('=');
        is_shell
    })?;
    let mut has_script = false;
    while let Some((at, word)) = words.next() {
        if !word.starts_with(['-', '+']) {
            let start = at + 2;
            let passes_on = ["$@", "${@", "$*"].iter().any(|it| word.contains(it))
                && start <= command.len() + args.len();
            let passed = Script::PassesOn(start.saturating_sub(command.len()));
            return has_script.then_some(if passes_on { passed } else { Script::Ignores });
        } else if !word.starts_with("--") {
            has_script |= word.contains('c');
            // `-o` takes the name of an option, as in `-euo pipefail`.
            if word.contains(['o', 'O']) {
                words.next();
            }
        }
    }
    has_script.then_some(Script::Ignores)
}
