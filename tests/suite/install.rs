//! `cargo install`, from outside the checkout.

use crate::support::{Sandbox, project};

#[test]
#[ignore = "needs git, and builds the crate twice"]
fn it_installs_from_git_and_from_its_package() {
    let files = Sandbox::copy_of(&project().join("examples/set-env"));
    let (root, version) = (project(), env!("CARGO_PKG_VERSION"));
    // A debug build proves the same in a fraction of the time.
    let script = format!(
        "export CARGO_TARGET_DIR={:?}
         cargo install --debug --locked --root from-git --git file://{root:?}
         cargo package --allow-dirty --no-verify --manifest-path {root:?}/Cargo.toml
         tar -xzmf \"$CARGO_TARGET_DIR/package/krm-replace-{version}.crate\"
         cargo install --debug --locked --root from-package --path krm-replace-{version}",
        root.join("target/install"),
    );
    files.shell(&script).succeeded();
    for installed in ["from-git", "from-package"] {
        assert_eq!(
            files
                .shell(&format!("{installed}/bin/krm-replace -c rules.yaml resources.yaml"))
                .succeeded()
                .out,
            files.read("expected.yaml")
        );
    }
}
