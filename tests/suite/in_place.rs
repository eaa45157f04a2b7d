//! `--in-place` beside other runs, signals, and what a file has besides its contents.
#![cfg(unix)]

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::os::unix::fs::symlink;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Stdio};

use crate::support::{BINARY, Sandbox};

const OLD: &str = "a: old\nb: old\nc: old\n";
const SET_A: &str = "krm-replace set a new -i";

/// So many files in `tree`, each in a directory of its own.
fn tree(count: usize) -> (Sandbox, Vec<String>) {
    let names: Vec<_> = (0..count).map(|number| format!("tree/{number}/app.yaml")).collect();
    (Sandbox::with(&Vec::from_iter(names.iter().map(|name| (&**name, OLD)))), names)
}

fn start(files: &Sandbox, line: &str) -> Child {
    let mut command = files.command("krm-replace");
    command.args(line.split(' ').skip(1)).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

fn has_temporary_file(files: &Sandbox) -> bool {
    let mut entries = walkdir::WalkDir::new(files.path(".")).into_iter().flatten();
    entries.any(|it| it.file_name().to_string_lossy().starts_with(".krm-replace-"))
}

/// Starts all the commands at once, and fails unless each succeeds.
fn together(commands: &[&str]) -> String {
    let started = commands.iter().map(|it| format!("(timeout 300 {it}) & runs+=($!); "));
    format!("{}for run in ${{runs[@]}}; do wait $run; done", String::from_iter(started))
}

#[test]
fn runs_that_reach_the_same_files_in_different_ways_all_land() {
    let files = Sandbox::with(&[("tree/x/1.yaml", OLD), ("tree/y/2.yaml", OLD)]);
    fs::create_dir(files.path("links")).unwrap();
    symlink("../tree/x/1.yaml", files.path("links/1.yaml")).unwrap();
    for round in 0..30 {
        let set = |key, paths| format!("krm-replace set {key} v{round} -i {paths}");
        let runs = match round % 2 {
            0 => [set("a", "tree/x/1.yaml"), set("b", "links"), set("c", "tree")],
            _ => [set("a", "tree/x tree/y"), set("b", "tree/y tree/x"), set("c", "links/1.yaml")],
        };
        files.shell(&together(&runs.each_ref().map(String::as_str))).succeeded();
        assert_eq!(files.read("tree/x/1.yaml"), OLD.replace("old", &format!("v{round}")));
    }
    let listed = files.shell("find . -type f | sort").succeeded().out;
    assert_eq!(listed, "./tree/x/1.yaml\n./tree/y/2.yaml\n");
}

#[test]
fn runs_take_turns_over_more_files_than_they_may_open() {
    let (files, names) = tree(1200);
    let runs = together(&["krm-replace set a new -i tree", "krm-replace set b new -i tree/*"]);
    files.shell(&format!("ulimit -n 64; export RAYON_NUM_THREADS=4; {runs}")).succeeded();
    names.iter().for_each(|name| assert_eq!(files.read(name), "a: new\nb: new\nc: old\n"));
}

#[test]
fn a_run_says_what_it_waits_for_and_holds_up_no_other_directory() {
    let (files, names) = tree(2);
    let lock = File::open(files.path("tree/0")).unwrap();
    lock.lock().unwrap();
    let mut run = start(&files, &format!("{SET_A} {}", names[0]));
    let line = BufReader::new(run.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
    assert!(line.starts_with("info: waiting for") && line.ends_with("tree/0"), "{line}");
    files.run(&format!("{SET_A} {}", names[1]), "").succeeded();
    files.write(&names[0], "a: old\nlate: 1\n");
    lock.unlock().unwrap();
    assert!(run.wait().unwrap().success());
    assert_eq!(files.read(&names[0]), "a: new\nlate: 1\n");
}

#[test]
fn what_writes_a_source_may_edit_in_place_itself() {
    let files = Sandbox::with(&[("app.yaml", OLD)]);
    // More than a pipe holds, so the reader has started before the edit does.
    let source = "{ printf '#%200000s\\n'; timeout 60 krm-replace set b new -i app.yaml; }";
    files.shell(&format!("{source} | {SET_A} --sources - app.yaml")).succeeded();
    assert_eq!(files.read("app.yaml"), "a: new\nb: new\nc: old\n");
}

#[test]
fn a_file_that_another_program_changed_after_it_was_read_is_refused() {
    let long = format!("a: {}\n", "x".repeat(1 << 20));
    let files = Sandbox::with(&[("1.yaml", &long), ("2.yaml", OLD)]);
    // The diff is more than a pipe holds, so the run waits for us between reading and writing.
    let mut run = start(&files, &format!("{SET_A} --diff ."));
    run.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    files.write("2.yaml", "a: mine\n");
    let err = String::from_utf8(run.wait_with_output().unwrap().stderr).unwrap();
    assert!(err.contains("2.yaml has changed since it was read"), "{err}");
    assert!(files.read("1.yaml") == long && files.read("2.yaml") == "a: mine\n");
    assert!(!has_temporary_file(&files));
}

/// Sends `signal` once `is_due`. Gives the signal that ended the run, having checked the files.
fn signalled(signal: &str, is_due: fn(&Sandbox) -> bool) -> Option<i32> {
    let (files, names) = tree(400);
    let mut run = start(&files, &format!("{SET_A} tree"));
    while run.try_wait().unwrap().is_none() {
        if is_due(&files) {
            files.shell(&format!("kill -{signal} {}", run.id())).succeeded();
            break;
        }
    }
    let status = run.wait().unwrap();
    let edited = names.iter().filter(|name| files.read(name) != OLD).count();
    assert_eq!(edited, if status.success() { names.len() } else { 0 }, "{signal}: {status}");
    assert!(!has_temporary_file(&files), "{signal}");
    assert!(status.success() || status.signal().is_some(), "{signal}: {status}");
    status.signal()
}

#[test]
fn a_signal_leaves_all_files_changed_or_none_and_no_others() {
    for (name, number) in [("INT", 2), ("TERM", 15)] {
        // A run may be done before the signal arrives.
        assert_eq!((0..20).find_map(|_| signalled(name, has_temporary_file)), Some(number));
        assert_eq!(signalled(name, |files| files.read("tree/0/app.yaml") != OLD), None);
    }
    assert_eq!(signalled("HUP", has_temporary_file), None);
}

#[test]
fn a_hard_link_keeps_the_old_contents() {
    let files = Sandbox::with(&[("app.yaml", "a: old\n")]);
    fs::hard_link(files.path("app.yaml"), files.path("backup")).unwrap();
    files.run(&format!("{SET_A} app.yaml"), "").exited(0, &["note: app.yaml", "hard links"]);
    assert_eq!([files.read("app.yaml"), files.read("backup")], ["a: new\n", "a: old\n"]);
}

#[test]
#[ignore = "needs setfacl and setfattr"]
fn acls_and_extended_attributes_stay_as_they_were() {
    let files = Sandbox::with(&[("with.yaml", OLD), ("without.yaml", OLD)]);
    let prepare =
        "setfattr -n user.team -v shop with.yaml; setfacl -m u::r,u:1234:rw,m::r with.yaml
                   chmod 640 without.yaml; setfacl -d -m u:4321:rwx .";
    let show = "getfacl -n *.yaml; getfattr -d -m - *.yaml";
    let before = files.shell(&format!("{prepare}; {show}")).succeeded().out;
    assert!(before.contains("user:1234:rw-") && before.contains("shop"), "{before}");
    assert_eq!(files.shell(&format!("{SET_A} .; {show}")).succeeded().out, before);
    assert!(files.read("with.yaml").contains("new") && files.read("without.yaml").contains("new"));
}

const AS_ROOT: &str = "as_root=; [ $(id -u) = 0 ] || as_root='sudo -n'";

#[test]
#[ignore = "needs root or sudo, and setpriv"]
fn another_users_file_in_a_sticky_directory_stops_the_whole_run() {
    let files = Sandbox::with(&[("tree/1.yaml", OLD), ("tree/2.yaml", OLD)]);
    fs::copy(BINARY, files.path("copy")).unwrap();
    let prepare = "chmod 755 .; chmod 1777 tree; chmod 666 tree/*; $as_root chown 1234 tree/1.yaml";
    files.shell(&format!("{AS_ROOT}; {prepare}")).succeeded();
    let as_other = "$as_root setpriv --reuid 1234 --regid 1234 --clear-groups";
    let set = |path| files.shell(&format!("{AS_ROOT}; {as_other} ./copy set a new -i {path}"));
    set("tree").refused(&["2.yaml, so no file was changed", "sticky"]);
    assert_eq!([files.read("tree/1.yaml"), files.read("tree/2.yaml")], [OLD; 2]);
    assert!(!has_temporary_file(&files));
    set("tree/1.yaml").succeeded();
    assert!(files.read("tree/1.yaml").contains("new"));
}

#[test]
#[ignore = "needs root or sudo, and chattr"]
fn a_rename_that_fails_undoes_all_others_and_the_earliest_is_named() {
    let (files, names) = tree(200);
    let chattr = |change| format!("$as_root chattr {change} {} {}", names[150], names[70]);
    let script = format!("{AS_ROOT}; {}; trap '{}' EXIT; {SET_A} tree", chattr("+i"), chattr("-i"));
    files.shell(&script).refused(&["150/app.yaml, so no file was changed"]);
    names.iter().for_each(|name| assert_eq!(files.read(name), OLD));
    assert!(!has_temporary_file(&files));
}
