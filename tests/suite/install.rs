//! `cargo install`, from outside the checkout.

use crate::docs;
use crate::support::{Sandbox, project, run, values};

/// A build without optimisation proves the same in a fraction of the time.
fn with_quick_install(script: &str) -> String {
    let script = script.replace("cargo install", "cargo install --debug --root installed");
    let target = project().join("target/install");
    format!(
        "export CARGO_PROFILE_DEV_OPT_LEVEL=0 CARGO_PROFILE_DEV_DEBUG=false CARGO_INCREMENTAL=0
         export CARGO_TARGET_DIR={target:?} PATH=\"$PWD/installed/bin:$PATH\"\n{script}"
    )
}

#[test]
#[ignore = "builds the crate again"]
fn it_installs_from_its_package() {
    let files = Sandbox::copy_of(&project().join("examples/set-env"));
    let (root, version) = (project(), env!("CARGO_PKG_VERSION"));
    let script = format!(
        "cargo package --allow-dirty --no-verify --manifest-path {root:?}/Cargo.toml
         tar -xzmf \"$CARGO_TARGET_DIR/package/krm-replace-{version}.crate\"
         cargo install --locked --path krm-replace-{version}
         installed/bin/krm-replace -c rules.yaml resources.yaml"
    );
    let ran = files.shell(&with_quick_install(&script));
    assert_eq!(ran.succeeded().out, files.read("expected.yaml"));
}

#[test]
#[ignore = "needs git and actionlint, and builds the crate again"]
fn the_job_for_github_installs_from_git_and_commits_a_tag() {
    const WORKFLOW: &str = ".github/workflows/deploy.yml";
    let (workflow, pod) =
        (docs::file("docs/running.md", WORKFLOW), docs::file("README.md", "pod.yaml"));
    let files = Sandbox::with(&[(WORKFLOW, &workflow), ("app/pod.yaml", &pod)]);
    let checkout = "git init --quiet --bare .origin; git init --quiet; git add app .github
        git -c user.name=test -c user.email=test@example.com commit --quiet --message first
        git remote add origin .origin; git push --quiet --set-upstream origin HEAD; actionlint";
    files.shell(checkout).succeeded();

    let steps = values(&workflow)[0]["jobs"]["deploy"]["steps"].as_sequence().unwrap().clone();
    for script in steps.iter().filter_map(|step| step["run"].as_str()) {
        let mut bash = files.command("bash");
        bash.env("TAG", "1.20").env("KRM_REPLACE_GIT", format!("file://{}", project().display()));
        run(bash.args(["-ec", &with_quick_install(script)]), "").succeeded();
    }
    assert!(files.path("installed/bin/krm-replace").exists());
    let pushed = files.shell("git --git-dir .origin show HEAD:app/pod.yaml").succeeded().out;
    assert_eq!(pushed, pod.replace("1.19", "1.20"));
}
