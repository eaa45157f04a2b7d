//! What `get --built` reads, and which line it names. `hosts::builds` compares the values with kustomize's.

use crate::support::{Ran, Sandbox};

pub const WEB: &str = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec:\n  replicas: 1\n  template:\n    \
    spec:\n      containers:\n      - name: app\n        image: ghcr.io/acme/api:v1\n        args: [--workers=2, --debug]\n        \
    env: [{name: LOG, value: info}, {name: OLD, value: '1'}]\n";

/// A base with `WEB`, an overlay `prod` with these further keys, and some more files.
pub fn tree(prod: &str, more: &[(&str, &str)]) -> Sandbox {
    let prod = format!("resources: [../base]\n{prod}");
    let own = [
        ("base/kustomization.yaml", "resources: [web.yaml]\n"),
        ("base/web.yaml", WEB),
        ("prod/kustomization.yaml", &prod),
    ];
    Sandbox::with(&[&own, more].concat())
}

pub fn patch(spec: &str) -> String {
    format!("apiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: web}}\nspec: {spec}\n")
}

fn get(files: &Sandbox, arguments: &str) -> Ran {
    files.shell(&format!("krm-replace get --built {arguments}"))
}

#[test]
fn a_value_comes_with_the_line_that_decides_it_and_those_that_it_overrides() {
    let inline = "patches:\n- target: {kind: Deployment}\n  patch: |\n    - op: replace\n      path: /spec/replicas\n      value: 3\n";
    let files = tree(
        inline,
        &[("eu/kustomization.yaml", "resources: [../prod]\nreplicas:\n- name: web\n  count: 5\n")],
    );
    assert_eq!(
        get(&files, "-o wide spec.replicas prod").out,
        "prod\tprod/kustomization.yaml:7\tDeployment/web\tspec.replicas\t3\n"
    );
    let record = get(&files, "-o records spec.replicas .").out;
    assert!(
        record.starts_with(r#"{"build":"eu","file":"./eu/kustomization.yaml","line":4,"#),
        "{record}"
    );
    get(&files, "--explain spec.replicas eu")
        .exited(0, &["over 3 from prod/kustomization.yaml:7, over 1 from base/web.yaml:5"]);
}

#[test]
fn a_directory_stands_for_the_builds_that_nothing_in_it_includes() {
    let component = "kind: Component\nreplicas: [{name: web, count: 9}]\n";
    let more = [("part/kustomization.yaml", component), ("alone.yaml", &patch("{replicas: 2}"))];
    let files = tree("namePrefix: p-\nreplicas: [{name: web, count: 5}]\n", &more);
    assert_eq!(get(&files, "spec.replicas .").succeeded().out, "2\n5\n");
    assert_eq!(get(&files, "spec.replicas base prod/kustomization.yaml").succeeded().out, "1\n5\n");
    assert_eq!(get(&files, "--name p-web metadata.name prod").succeeded().out, "web\n");
}

#[test]
fn one_warning_names_all_that_was_not_seen() {
    let kustomization = "resources: [gone.yaml, 'https://me:hunter2@git.example/a?ref=v1']\nhelmCharts: [{name: c}]\n\
        patches: [{path: p.yaml}]\nimages: [{name: db, newTag: v2}]\n";
    let files = Sandbox::with(&[
        ("kustomization.yaml", kustomization),
        ("p.yaml", &patch("{replicas: 3}")),
    ]);
    let ran = get(&files, "spec.replicas .").exited(0, &["gone.yaml", "git.example", "Helm chart"]);
    assert_eq!(
        (&*ran.out, ran.err.matches("warning").count(), ran.err.contains("hunter2")),
        ("3\n", 1, false)
    );
    assert_eq!(get(&files, "'@images.*' .").out, "db:v2\n");
    get(&files, "--strict spec.replicas .").refused(&["gone.yaml"]);
}

#[cfg(unix)]
#[test]
fn no_file_is_read_from_outside_the_work_tree_or_from_git() {
    let generator = "configMapGenerator: [{name: c, literals: [A=a], files: [../../secret.txt, link.txt, ../.git/config, ../ok.txt]}]\n";
    let files = Sandbox::with(&[
        ("r/app/kustomization.yaml", generator),
        ("secret.txt", "s"),
        ("r/.git/config", "g"),
        ("r/ok.txt", "ok"),
    ]);
    std::os::unix::fs::symlink(files.path("secret.txt"), files.path("r/app/link.txt")).unwrap();
    let ran = get(&files, "-o json data r/app").exited(0, &["outside the work tree"]);
    assert_eq!(ran.out, "{\"A\":\"a\",\"ok.txt\":\"ok\"}\n");
}

#[test]
fn flux_and_argo_cd_write_their_settings_into_the_kustomization() {
    let flux = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: f}\n\
        spec: {path: ./prod, targetNamespace: shop, images: [{name: ghcr.io/acme/api, newTag: v3}]}\n";
    let argo = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: a}\n\
        spec: {sources: [{path: prod, kustomize: {images: ['ghcr.io/acme/api:v4'], replicas: [{name: web, count: '6'}]}}]}\n";
    let files = tree(
        "images: [{name: ghcr.io/acme/api, newName: own/api, newTag: v2}]\n",
        &[("flux.yaml", flux), ("argo.yaml", argo)],
    );
    assert_eq!(get(&files, "-n shop '@containers.*.image' flux.yaml").out, "own/api:v3\n");
    assert_eq!(get(&files, "'@containers.*.image' argo.yaml").out, "ghcr.io/acme/api:v4\n");
    assert_eq!(get(&files, "-o json --kind Deployment spec.replicas .").out, "6\n1\n");
}

#[test]
fn a_file_of_values_stands_over_its_chart() {
    let argo = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: a}\n\
        spec: {source: {path: c, helm: {valueFiles: [prod.yaml], parameters: [{name: image.tag, value: v3}]}}}\n";
    let files = Sandbox::with(&[
        ("c/Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}"),
        ("c/values.yaml", "image: {registry: ghcr.io, repository: acme/api, tag: v1}\n"),
        ("c/prod.yaml", "global: {imageRegistry: m.example}\nimage: {tag: v2}\n"),
        ("argo.yaml", argo),
    ]);
    assert_eq!(get(&files, "'@images.*' c/prod.yaml").out, "m.example/acme/api:v2\n");
    assert_eq!(get(&files, "'@images.*' .").out, "m.example/acme/api:v3\n");
}

#[test]
fn a_long_chain_and_a_doubling_diamond_name_their_limit_and_a_cycle_fails() {
    let chain = |count: usize, includes: fn(usize) -> String| {
        let files = tree("", &[("0/kustomization.yaml", "resources: [../base]\n")]);
        (1..=count)
            .for_each(|it| files.write(format!("{it}/kustomization.yaml"), includes(it - 1)));
        files
    };
    let files = chain(2000, |it| format!("resources: [../{it}]\n"));
    for directory in [".", "2000"] {
        get(&files, &format!("kind {directory}")).refused(&["the limit on the depth of inclusion"]);
    }
    get(&chain(40, |it| format!("resources: [../{it}, ../{it}/]\n")), "kind 40")
        .refused(&["the limit on the size of all builds"]);
    let files = tree("", &[("base/kustomization.yaml", "resources: [web.yaml, ../prod]\n")]);
    get(&files, "kind .").exited(0, &["cycle"]);
}

#[test]
fn a_built_secret_stays_out_of_messages() {
    let kustomization = "secretGenerator: [{name: s, envs: [a.env]}]\npatches:\n- target: {name: s}\n  \
        patch: '[{op: add, path: /data/A, value: c3dvcmRmaXNo}]'\n";
    let files = Sandbox::with(&[
        ("kustomization.yaml", kustomization),
        ("a.env", "A=hunter2hunter2\nB=hunter2hunter2\n"),
    ]);
    let ran = get(&files, "--check --explain 'data.*' .").exited(3, &["Secret/s", "a.env:1"]);
    assert!(
        !["hunter2", "aHVudGVy", "c3dvcmRmaXNo"].iter().any(|it| ran.err.contains(it)),
        "{}",
        ran.err
    );
}
