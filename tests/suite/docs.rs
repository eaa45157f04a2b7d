//! Runs the examples in the README and in `docs/`.
//!
//! A `yaml` block opens with a comment that names its file. In a `console` block, each `$` line is
//! run beside those files and must print what follows it. Blocks of `sh` are how to build and test
//! the project, which is what runs these tests.

use std::path::{Path, PathBuf};

use crate::support::{self, Ran, Sandbox};

/// A page runs whole or not at all, since its later steps build on the earlier ones.
const NEED_TOOLS: [&str; 5] =
    ["README.md", "leaving-vars.md", "migrating.md", "running.md", "tutorial.md"];

fn pages() -> impl Iterator<Item = PathBuf> {
    support::entries("docs").into_iter().chain([support::project().join("README.md")])
}

fn needs_tools(page: &Path) -> bool {
    NEED_TOOLS.iter().any(|name| page.ends_with(name))
}

/// The language and the text of each block of code.
fn blocks(page: &Path) -> Vec<(String, String)> {
    let text = std::fs::read_to_string(page).unwrap();
    let blocks = text.split("```").skip(1).step_by(2).map(|it| it.split_once('\n').unwrap());
    blocks.map(|(language, block)| (language.to_owned(), block.to_owned())).collect()
}

/// The file `name`, as the page shows it.
pub fn file(page: &str, name: &str) -> String {
    let blocks = blocks(&support::project().join(page));
    let contents = blocks.iter().find_map(|(_, it)| it.strip_prefix(&format!("# {name}\n")));
    contents.unwrap().to_owned()
}

/// Returns how many commands the page has.
fn run_page(page: &Path, shell: impl Fn(&Sandbox, &str) -> Ran) -> usize {
    let (files, mut count) = (Sandbox::new(), 0);
    for (language, block) in blocks(page) {
        match (language.as_str(), block.split_once('\n').unwrap()) {
            ("yaml", (comment, contents)) if comment.starts_with("# ") => {
                assert!(!support::values(contents).is_empty());
                files.write(&comment[2..], contents);
            }
            ("console", _) if block.starts_with("$ ") => {
                for step in block[2..].split("\n$ ") {
                    let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
                    let ran = shell(&files, &format!("exec 2>&1; {command}"));
                    assert_eq!(ran.out.trim_end(), expected.trim_end(), "{page:?}: {command}");
                    let code =
                        i32::from(expected.starts_with("error: ") && !command.contains("|| echo"));
                    assert_eq!(ran.code, Some(code), "{page:?}: {command}");
                    count += 1;
                }
            }
            ("sh", _) => {}
            _ => panic!("{page:?} has a block that no test runs:\n{block}"),
        }
    }
    count
}

#[test]
fn the_pages_that_need_no_tools_print_what_they_show() {
    let pages = pages().filter(|page| !needs_tools(page));
    assert!(pages.map(|page| run_page(&page, Sandbox::shell)).sum::<usize>() > 25);
}

#[test]
#[ignore = "needs kustomize, kpt, kubectl, Helm, kube-apiserver and etcd"]
fn the_pages_that_need_tools_print_what_they_show() {
    let server = crate::cluster::with_crds();
    let shell = |files: &Sandbox, command: &str| {
        let homes = "export XDG_CONFIG_HOME=$PWD/.config XDG_DATA_HOME=$PWD/.data";
        server.shell(files, &format!("{homes}; helm() {{ helm4 \"$@\"; }}; {command}"))
    };
    for page in pages().filter(|page| needs_tools(page)) {
        assert!(run_page(&page, shell) > 0, "{page:?}");
    }
}

#[test]
fn the_command_in_the_text_of_the_readme_is_one_that_the_how_to_runs() {
    let read = |page| std::fs::read_to_string(support::project().join(page)).unwrap();
    let readme = read("README.md");
    let command = readme.split('`').find(|it| it.starts_with("krm-replace set ")).unwrap();
    assert!(read("docs/how-to.md").contains(&format!("$ {command}\n")), "{command}");
}

#[test]
fn links_lead_somewhere() {
    for page in pages().chain([support::project().join("examples/README.md")]) {
        let text = std::fs::read_to_string(&page).unwrap();
        for (link, _) in text.split("](").skip(1).filter_map(|rest| rest.split_once(')')) {
            let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if path.is_empty() { page.clone() } else { page.with_file_name(path) };
            assert!(target.exists(), "{page:?} links to {link}");
            if !anchor.is_empty() {
                let headings = std::fs::read_to_string(target).unwrap().to_lowercase();
                let heading = format!("## {}\n", anchor.replace('-', " "));
                assert!(headings.contains(&heading), "{page:?} links to {link}");
            }
        }
    }
}
