//! `--built` edits one overlay by what it builds, and `copy` promotes completely.

use crate::builds::{WEB, patch, tree};
use crate::support::Sandbox;

const PROD: &str = "prod/kustomization.yaml";

/// Runs each edit on `prod`, and gives what its kustomization has after its first line.
fn edited(files: &Sandbox, edits: &[&str]) -> String {
    let base = files.read("base/web.yaml");
    for edit in edits {
        files.shell(&format!("krm-replace {edit} --built --strict -i prod")).succeeded();
        files.shell(&format!("krm-replace {edit} --built --optional --check prod")).succeeded();
    }
    assert_eq!(files.read("base/web.yaml"), base);
    files.read(PROD).split_once('\n').unwrap().1.to_owned()
}

fn inline(lines: &str) -> String {
    let patch = format!("apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\n{lines}");
    format!("patches:\n- patch: |-\n{}", crate::support::indent(&crate::support::indent(&patch)))
}

#[test]
fn an_image_becomes_an_entry_and_then_changes_there() {
    let (files, tag) = (tree("", &[]), "set '@images.[name=ghcr.io/acme/api].tag'");
    assert_eq!(
        edited(&files, &[&format!("{tag} 1.20")]),
        "images:\n- name: ghcr.io/acme/api\n  newTag: \"1.20\"\n"
    );
    let all = edited(&files, &["set '@images.*.registry' m.example", &format!("{tag} v3")]);
    assert_eq!(
        all,
        "images:\n- name: ghcr.io/acme/api\n  newTag: \"v3\"\n  newName: m.example/acme/api\n"
    );
}

#[test]
fn an_image_that_another_container_shares_becomes_a_patch() {
    let files =
        tree("", &[("base/web.yaml", &format!("{WEB}---\n{}", WEB.replace("web", "worker")))]);
    let pod = "spec:\n  template:\n    spec:\n      containers:\n      - name: app\n        image: ghcr.io/acme/api:v2\n";
    assert_eq!(edited(&files, &["set --name web '@images.*.tag' v2"]), inline(pod));
}

#[test]
fn several_edits_make_one_patch() {
    let edits = [
        "set spec.replicas 2",
        "delete '@containers.*.env.[name=OLD]'",
        "set '@containers.*.args.--workers' 8",
        "set spec.replicas 3",
    ];
    let spec = "spec:\n  replicas: 3\n  template:\n    spec:\n      containers:\n      - name: app\n        env:\n        \
        - name: OLD\n          $patch: delete\n        args:\n        - --workers=8\n        - --debug\n";
    assert_eq!(edited(&tree("", &[]), &edits), inline(spec));
}

#[test]
fn the_line_or_the_patch_that_the_overlay_has_is_used() {
    let prod = "replicas: [{name: web, count: 5}]\npatches: [{path: p.yaml}]\n";
    let files = tree(prod, &[("prod/p.yaml", &patch("{paused: true}"))]);
    assert_eq!(
        edited(&files, &["set spec.replicas 6", "set --create spec.minReadySeconds 5"]),
        prod.replace('5', "6")
    );
    assert_eq!(files.read("prod/p.yaml"), patch("{paused: true, minReadySeconds: 5}"));
}

#[test]
fn a_shared_patch_stays_and_is_overridden() {
    let prod = "patches:\n- path: p.yaml\n  target: {kind: Deployment}\n";
    let both = format!("{WEB}---\n{}", WEB.replace("web", "worker"));
    let files = tree(prod, &[("base/web.yaml", &both), ("prod/p.yaml", &patch("{replicas: 3}"))]);
    let own = inline("spec:\n  replicas: 7\n").replacen("patches:\n", prod, 1);
    assert_eq!(edited(&files, &["set --name web spec.replicas 7"]), own);
    assert_eq!(files.read("prod/p.yaml"), patch("{replicas: 3}"));
}

#[test]
fn a_resource_is_deleted_and_a_key_renamed_by_a_patch() {
    let files = tree("", &[("eu/kustomization.yaml", "resources: [../prod]\n")]);
    assert_eq!(edited(&files, &["delete --name web ."]), inline("$patch: delete\n"));
    let files =
        tree("", &[("base/web.yaml", &WEB.replace("{name: web}", "{name: web, labels: {a: x}}"))]);
    assert_eq!(
        edited(&files, &["rename metadata.labels.a b"]),
        inline("  labels:\n    b: x\n    a: null\n")
    );
}

#[test]
fn what_includes_the_overlay_follows_it() {
    let files = tree("", &[("eu/kustomization.yaml", "resources: [../prod]\nnamespace: eu\n")]);
    edited(
        &files,
        &[
            "set '@images.*.tag' v2",
            "set --create spec.paused true",
            "set spec.replicas 4",
            "delete '@containers.*.args'",
        ],
    );
    let read = |path| files.shell(&format!("krm-replace get --built {path} eu")).out;
    assert_eq!(
        ["'@images.*.tag'", "spec.paused", "spec.replicas", "'@containers.*.args'"].map(read),
        ["v2\n", "true\n", "4\n", ""]
    );
}

#[test]
fn an_override_repeats_no_secret_and_one_that_would_not_hold_is_refused() {
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData: {a.json: '{\"user\": \"a\", \"pw\": \"hunter2\"}'}\n";
    let files = tree("namespace: shop\n", &[("base/web.yaml", &format!("{WEB}---\n{secret}"))]);
    let before = files.read(PROD);
    let edit =
        |arguments: &str| files.shell(&format!("krm-replace set --built {arguments} -i prod"));
    assert!(!edit("'stringData.[a.json].user' b").refused(&["secret"]).err.contains("hunter2"));
    edit("--name web metadata.namespace other").refused(&["cannot change the namespace"]);
    assert_eq!(files.read(PROD), before);
}

#[test]
fn promotion_adds_what_prod_lacks_wherever_staging_has_it_from() {
    let pod = |name: &str, image: &str| WEB.replace("web", name).replace("api:v1", image);
    let base = [pod("web", "api:v1"), pod("worker", "job:v3"), pod("cron", "api:v1")].join("---\n");
    let staging = "resources: [../base]\npatches: [{path: p.yaml}]\n";
    let files = tree(
        "images: [{name: ghcr.io/acme/job, newName: own.example/job, newTag: v2}]\n",
        &[
            ("base/web.yaml", &base),
            ("staging/kustomization.yaml", staging),
            ("staging/p.yaml", &pod("web", "api:v6")),
        ],
    );
    files.shell("krm-replace copy '@images.*' --from staging --strict -i prod").succeeded();
    let images = files.shell("krm-replace get --built '@images.*' prod").out;
    assert_eq!(images, "ghcr.io/acme/api:v6\nown.example/job:v3\nghcr.io/acme/api:v1\n");
}

#[test]
fn trees_of_overlays_are_paired_by_path() {
    let files = tree("", &[]);
    for (path, count) in [("from/a", 2), ("from/b", 3), ("to/a", 1), ("to/b", 1)] {
        files.write(
            format!("{path}/kustomization.yaml"),
            format!("resources: [../../base]\nreplicas: [{{name: web, count: {count}}}]\n"),
        );
    }
    files.shell("krm-replace copy spec.replicas --from from -i to").succeeded();
    assert_eq!(files.shell("krm-replace get --built spec.replicas to").out, "2\n3\n");
}

#[test]
fn a_file_of_values_gains_only_the_key_that_differs() {
    let files = Sandbox::with(&[
        ("c/Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}"),
        ("c/values.yaml", "image: {repository: acme/api, tag: v1}\nreplicas: 1\n"),
        ("c/values-prod.yaml", "replicas: 3\n"),
    ]);
    files.shell("krm-replace set --built '@images.*.tag' v2 -i c/values-prod.yaml").succeeded();
    assert_eq!(files.read("c/values-prod.yaml"), "replicas: 3\nimage:\n  tag: v2\n");
}

#[test]
fn a_new_patch_is_a_block_however_the_kustomization_ends() {
    let expected = inline("spec:\n  replicas: 2\n");
    assert_eq!(edited(&tree("patches: []\n", &[]), &["set spec.replicas 2"]), expected);
    let files = tree("", &[(PROD, "resources: [../base]")]);
    assert_eq!(edited(&files, &["set spec.replicas 2"]), expected.trim_end());
}

#[test]
fn a_renamed_key_does_not_bring_its_secret_into_the_overlay() {
    let generator = ("base/kustomization.yaml", "secretGenerator: [{name: s, envs: [s.env]}]\n");
    let files = tree("", &[generator, ("base/s.env", "TOKEN=hunter2\n")]);
    files
        .shell("krm-replace rename --built data.TOKEN OTHER -i prod")
        .refused(&["repeat a secret"]);
}

#[test]
fn an_overlay_of_a_remote_base_is_promoted_by_its_entries() {
    let overlay = |tag| {
        format!(
            "resources: ['https://git.example/a//b']\nimages:\n- name: nginx\n  newTag: {tag}\n"
        )
    };
    let files =
        Sandbox::with(&[(PROD, &overlay("v1")), ("staging/kustomization.yaml", &overlay("v3"))]);
    files.shell("krm-replace copy '@images.*' --from staging -i prod").succeeded();
    assert_eq!(files.read(PROD), overlay("v3"));
    files.shell("krm-replace set --built '@images.*.tag' v4 -i prod").succeeded();
    assert_eq!(files.read(PROD), overlay("v4"));
}

#[test]
fn a_namespace_is_not_a_matter_for_a_patch() {
    let ran = tree("", &[]).shell("krm-replace set --built --create metadata.namespace a -i prod");
    ran.refused(&["cannot change the namespace", "kustomization's `namespace`"]);
}

#[test]
fn a_file_of_values_that_is_still_empty_takes_an_override() {
    let files = Sandbox::with(&[
        ("Chart.yaml", "name: c\n"),
        ("values.yaml", "replicas: 1\n"),
        ("values-prod.yaml", "# None yet.\n"),
    ]);
    files.shell("krm-replace set --built replicas 5 -i values-prod.yaml").succeeded();
    assert_eq!(files.read("values-prod.yaml"), "# None yet.\nreplicas: 5\n");
}

#[test]
fn a_plain_directory_of_argo_cd_has_no_place_for_an_override() {
    let application = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: a}\nspec: {source: {path: plain}}\n";
    let files = Sandbox::with(&[("plain/web.yaml", WEB), ("apps/a.yaml", application)]);
    files.shell("krm-replace set --built spec.replicas 3 -i apps").refused(&["plain/web.yaml:5"]);
}

#[test]
fn two_instances_of_one_base_are_promoted_each_from_its_own() {
    let instance = |name, more: &str| format!("resources: [../../base]\nnamespace: {name}\n{more}");
    let tag = |it| format!("images:\n- name: ghcr.io/acme/api\n  newTag: {it}\n");
    let (a, b, both) = (tag("a1"), tag("b1"), "resources: [a, b]\n");
    let files = tree(
        "",
        &[
            (PROD, both),
            ("prod/a/kustomization.yaml", &instance("a", &tag("a0"))),
            ("prod/b/kustomization.yaml", &instance("b", &tag("b0"))),
            ("staging/kustomization.yaml", both),
            ("staging/a/kustomization.yaml", &instance("a", &a)),
            ("staging/b/kustomization.yaml", &instance("b", &b)),
        ],
    );
    files.shell("krm-replace copy '@images.*' --from staging -i prod").succeeded();
    assert_eq!(files.read("prod/a/kustomization.yaml"), instance("a", &a));
    assert_eq!(files.read("prod/b/kustomization.yaml"), instance("b", &b));
}

#[test]
fn a_list_that_kustomize_would_replace_is_not_repeated() {
    let rollout = WEB.replace("apps/v1", "argoproj.io/v1alpha1").replace("Deployment", "Rollout");
    let edits = [
        "set '@containers.*.env.[name=LOG].value' warn",
        "delete '@containers.*.env.[name=OLD]'",
        "set --create '@containers.*.env.[name=NEW].value' a",
        "set '@containers.*.env.[name=LOG].value' error",
    ];
    let env = "/spec/template/spec/containers/0/env";
    assert_eq!(
        edited(&tree("", &[("base/web.yaml", &rollout)]), &edits),
        format!(
            "patches:\n- target:\n    kind: Rollout\n    name: web\n  patch: |-\n    \
            - op: replace\n      path: {env}/0/value\n      value: error\n    - op: remove\n      path: {env}/1\n    \
            - op: add\n      path: {env}/-\n      value:\n        name: NEW\n        value: a\n"
        )
    );
}

#[test]
fn a_dropped_digest_gets_one_note_wherever_it_stood() {
    let digest = format!("sha256:{}", "a".repeat(64));
    let pinned = WEB.replace(":v1", &format!(":v1@{digest}"));
    let entry = format!("images: [{{name: ghcr.io/acme/api, digest: '{digest}'}}]\n");
    for files in [
        tree("", &[("base/web.yaml", &pinned)]),
        tree(&entry, &[]),
        tree("patches: [{path: p.yaml}]\n", &[("prod/p.yaml", &pinned)]),
    ] {
        let ran = files.shell("krm-replace set --built '@images.*.tag' v2 -i prod");
        ran.exited(0, &["dropped the digest of an image in prod\n"]);
    }
}

#[test]
fn a_key_of_a_chart_is_renamed_for_one_environment() {
    let files = Sandbox::with(&[
        ("c/Chart.yaml", "name: c\n"),
        ("c/values.yaml", "limits: {cpu: 1, memory: 1Gi}\n"),
        ("c/values-prod.yaml", "limits:\n  memory: 2Gi\n"),
    ]);
    files.shell("krm-replace rename --built limits requests -i c/values-prod.yaml").succeeded();
    assert_eq!(
        files.read("c/values-prod.yaml"),
        "requests:\n  memory: 2Gi\n  cpu: 1\nlimits: null\n"
    );
}

#[test]
fn a_global_registry_does_not_hide_an_image_from_its_counterpart() {
    let files = Sandbox::with(&[
        ("c/Chart.yaml", "name: c\n"),
        ("c/values.yaml", "image: {registry: ghcr.io, repository: acme/api, tag: v1}\n"),
        ("c/values-staging.yaml", "image: {tag: v5}\n"),
        ("c/values-prod.yaml", "global: {imageRegistry: m.example}\nimage: {tag: v2}\n"),
    ]);
    files
        .shell("krm-replace copy '@images.*' --from c/values-staging.yaml -i c/values-prod.yaml")
        .succeeded();
    assert_eq!(
        files.read("c/values-prod.yaml"),
        "global: {imageRegistry: m.example}\nimage: {tag: v5}\n"
    );
}

#[test]
fn overlays_that_want_different_tags_of_one_entry_each_gain_an_entry() {
    let entry = |base: &str, tag: &str| {
        format!("resources: [{base}]\nimages:\n- name: ghcr.io/acme/api\n  newTag: {tag}\n")
    };
    let files = tree(
        "",
        &[
            ("base/web.yaml", &format!("{WEB}---\n{}", WEB.replace("web", "worker"))),
            ("from/eu/kustomization.yaml", &entry("../../base", "v5")),
            ("from/us/kustomization.yaml", &entry("../../base", "v6")),
            ("to/all/kustomization.yaml", &entry("../../base", "v2")),
            ("to/eu/kustomization.yaml", "resources: [../all]\n"),
            ("to/us/kustomization.yaml", "resources: [../all]\n"),
            ("spare/kustomization.yaml", "resources: [../to/all]\n"),
        ],
    );
    files.shell("krm-replace copy '@images.*' --from from -i to").succeeded();
    assert_eq!(files.read("to/eu/kustomization.yaml"), entry("../all", "v5"));
    assert_eq!(files.read("to/us/kustomization.yaml"), entry("../all", "v6"));
}

#[test]
fn a_patch_whose_target_names_no_kind_may_be_for_a_secret() {
    let prod = "patches:\n- target: {name: db}\n  patch: |\n    kind: Any\n    metadata: {name: any}\n    data: {a: aHVudGVyMg==}\n";
    let ran =
        tree(prod, &[]).shell("krm-replace set --built spec.replicas 3 --diff prod").succeeded();
    assert!(ran.out.contains("***") && !ran.out.contains("aHVudGVyMg"), "{}", ran.out);
}
