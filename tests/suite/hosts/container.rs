//! The image that `.ci/build-image` makes.

use crate::examples;
use crate::support::{Sandbox, project, values};

const IMAGE: &str = "localhost/krm-replace:test";

fn with_podman(files: &Sandbox, script: &str) -> String {
    let settings = project().join(".ci/containers.conf");
    // kustomize knows no other runtime than `docker`.
    let prelude = format!(
        "export CONTAINERS_CONF={settings:?} KPT_FN_RUNTIME=podman; mkdir -p .bin; ln -sf \"$(command -v podman)\" .bin/docker"
    );
    files.shell(&format!("{prelude}\n{script}")).succeeded().out
}

#[test]
#[ignore = "needs podman, kpt and the image"]
fn the_image_is_small_and_documents_itself() {
    let size: u64 = with_podman(
        &Sandbox::new(),
        &format!("podman image inspect --format '{{{{.Size}}}}' {IMAGE}"),
    )
    .trim()
    .parse()
    .unwrap();
    assert!(size < 8_000_000, "the image has {size} bytes");
    assert!(
        with_podman(&Sandbox::new(), &format!("kpt fn doc --image {IMAGE}"))
            .contains("sourceValue")
    );
}

#[test]
#[ignore = "needs podman, kustomize, kpt and the image"]
fn the_examples_run_in_it() {
    for example in examples::all() {
        let files = Sandbox::copy_of(&example);
        let expected = files.read("expected.yaml");
        files.write(
            "rules.yaml",
            files.read("rules.yaml").replace(
                "exec:\n        path: krm-replace",
                &format!("container:\n        image: {IMAGE}"),
            ),
        );
        files.write(
            "Kptfile",
            files.read("Kptfile").replace("exec: krm-replace", &format!("image: {IMAGE}")),
        );
        assert_eq!(
            values(&with_podman(&files, "kustomize build --enable-alpha-plugins .")),
            values(&expected),
            "{example:?}"
        );
        for _ in 0..2 {
            with_podman(&files, "kpt fn render --image-pull-policy never");
            assert_eq!(files.read("resources.yaml"), expected, "{example:?}");
        }
    }
}
