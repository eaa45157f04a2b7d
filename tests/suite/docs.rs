//! Runs the examples in the README and in `docs/`.
//!
//! A `yaml` block opens with a comment that names its file. In a `console` block, each `$` line is
//! run beside those files and must print what follows it. Blocks of `sh` are how to build and test
//! the project, which is what runs these tests.

use std::path::PathBuf;

use crate::support::{self, Ran, Sandbox};

fn pages() -> impl Iterator<Item = PathBuf> {
    support::entries("docs").into_iter().chain([support::project().join("README.md")])
}

/// Runs the commands that `shell` takes on, and returns how many those were.
fn run_pages(shell: impl Fn(&Sandbox, &str) -> Option<Ran>) -> usize {
    let mut count = 0;
    for page in pages() {
        let (text, files) = (std::fs::read_to_string(&page).unwrap(), Sandbox::new());
        for (language, block) in
            text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
        {
            if language == "yaml" {
                let (name, contents) = block
                    .strip_prefix("# ")
                    .and_then(|rest| rest.split_once('\n'))
                    .unwrap_or_else(|| panic!("{page:?} has a block without a name"));
                assert!(!support::values(contents).is_empty());
                files.write(name, contents);
            }
            for (command, expected) in format!("\n{block}")
                .split("\n$ ")
                .skip(1)
                .filter(|_| language == "console")
                .map(|step| step.split_once('\n').unwrap_or((step, "")))
            {
                let Some(ran) = shell(&files, &format!("exec 2>&1; {command}")) else { break };
                assert_eq!(ran.out.trim_end(), expected.trim_end(), "{page:?}: {command}");
                assert_eq!(
                    ran.code == Some(0),
                    !expected.starts_with("error: "),
                    "{page:?}: {command}"
                );
                count += 1;
            }
        }
    }
    count
}

#[test]
fn the_examples_that_need_no_tools_print_what_they_show() {
    let needs_tools = |command: &str| {
        ["kustomize", "kpt", "kubectl", "git"].iter().any(|tool| command.contains(tool))
    };
    assert!(run_pages(|files, command| (!needs_tools(command)).then(|| files.shell(command))) > 5);
}

#[test]
#[ignore = "needs kustomize, kpt, kubectl, kube-apiserver and etcd"]
fn all_examples_print_what_they_show() {
    let server = crate::cluster::with_crds();
    assert!(
        run_pages(|files, command| Some(
            server.shell(files, &format!("export XDG_CONFIG_HOME=$PWD/.config; {command}"))
        )) > 15
    );
}

#[test]
fn links_lead_somewhere() {
    for page in pages() {
        for link in std::fs::read_to_string(&page)
            .unwrap()
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next())
        {
            assert!(
                page.with_file_name(link).exists() || link.is_empty(),
                "{page:?} links to {link}"
            );
        }
    }
}
