//! Where kustomize does what nobody would expect, we still read and edit what it builds.

use serde_json::{Value, json};

use super::stream;

use crate::builds::{WEB, patch, tree};
use crate::support::Sandbox;

fn resources(output: &str) -> Vec<Value> {
    let mut all =
        Vec::from_iter(output.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    all.sort_by_key(|it| it["metadata"]["name"].to_string());
    all
}

fn assert_is_read_as_built(files: &Sandbox) {
    let [ours, theirs] = [
        "krm-replace get --built --strict -o json . prod",
        "kustomize build prod | krm-replace get -o json .",
    ]
    .map(|line| resources(&files.shell(line).succeeded().out));
    assert_eq!(ours.len(), theirs.len());
    for (ours, theirs) in ours.iter().zip(&theirs) {
        assert!(ours == theirs, "{ours}\n{theirs}\n{}", files.read("prod/kustomization.yaml"));
    }
}

/// The edit, made at `inputs`, builds as it does when it is made to the output.
fn assert_builds_as_asked(files: &Sandbox, edit: &str, inputs: &str) {
    let output = |pipe: &str| {
        let line = format!("kustomize build prod | {pipe} | krm-replace get -o json .");
        resources(&files.shell(&line).succeeded().out)
    };
    let wanted = output(&format!("krm-replace {edit}"));
    assert_ne!(wanted, output("cat"), "{edit}");
    files.shell(&format!("krm-replace {edit} -i {inputs}")).succeeded();
    assert_eq!(output("cat"), wanted, "{edit}\n{}", files.read("prod/kustomization.yaml"));
}

#[test]
#[ignore = "needs kustomize"]
fn ports_merge_as_kustomize_merges_them_with_and_without_a_protocol() {
    let ports = [53, 80].into_iter().flat_map(|port| {
        let with = |protocol| json!({"port": port, "protocol": protocol});
        [json!({"port": port}), with("TCP"), with("UDP")]
    });
    let ports = Vec::from_iter(ports);
    let (mut base, mut patches) = (Vec::new(), Vec::new());
    for (first, second) in ports[..3].iter().flat_map(|a| ports.iter().map(move |b| (a, b))) {
        for (port, (key, value)) in
            ports.iter().flat_map(|it| [(it, ("name", "new")), (it, ("$patch", "delete"))])
        {
            let (name, mut port) = (format!("s{}", base.len()), port.clone());
            let service = |ports| json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": name}, "spec": {"ports": ports}});
            port[key] = json!(value);
            base.push(service(if first == second {
                json!([first])
            } else {
                json!([first, second])
            }));
            patches.push(service(json!([port])));
        }
    }
    let files = [("base/web.yaml", &*stream(&base)), ("prod/p.yaml", &stream(&patches))];
    assert_is_read_as_built(&tree("patches: [{path: p.yaml}]\n", &files));
}

#[test]
#[ignore = "needs kustomize"]
fn an_element_is_not_replaced_and_an_inline_patch_is_trimmed() {
    let element = "{template: {spec: {containers: [{name: app, $patch: replace, image: new}]}}}";
    assert_is_read_as_built(&tree(
        "patches: [{path: p.yaml}]\n",
        &[("prod/p.yaml", &patch(element))],
    ));
    let block = "patches:\n- patch: |\n    kind: Deployment\n    apiVersion: apps/v1\n    metadata:\n      \
        name: web\n      annotations:\n        text: |\n          a: 1\n";
    let files = tree(block, &[]);
    assert_is_read_as_built(&files);
    assert_builds_as_asked(&files, "set metadata.annotations.text.a 2 --as yaml", ".");
    assert_eq!(
        files.read("prod/kustomization.yaml"),
        format!("resources: [../base]\n{}", block.replace("a: 1", "a: 2"))
    );
}

#[test]
#[ignore = "needs kustomize"]
fn an_override_builds_as_asked() {
    let more = "        ports: [{name: a, containerPort: 80}, {name: b, containerPort: 90, protocol: UDP}]\n      \
        - {name: side, image: side}\n      volumes: [{name: v, emptyDir: {}}]\n\
                ---\napiVersion: v1\nkind: Service\nmetadata: {name: s}\nspec: {ports: [{name: tcp, port: 53}, {port: 53, protocol: UDP}]}\n\
        ---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata:\n  f.yaml: |\n    a: 1\n";
    for edit in [
        "delete '@containers.*.ports.[name=a]'",
        "set '@containers.*.ports.[name=a].containerPort' 81",
        "set --kind Deployment --create '@containers.[name=side].workingDir' /a",
        "set --yaml '@podSpec.volumes.[name=v]' '{name: v, secret: {secretName: s}}'",
        "set 'data.[f.yaml].a' 2",
        "set 'spec.ports.[name=tcp].name' dns",
        "set --yaml '@containers.[name=app].env' '[{name: A}, {name: LOG, value: info}, {name: B}]'",
    ] {
        let files = tree("", &[("base/web.yaml", &format!("{WEB}{more}"))]);
        assert_builds_as_asked(&files, edit, "prod --built");
    }
}

#[test]
#[ignore = "needs kustomize"]
fn a_generators_file_and_the_generator_itself_follow_an_edit() {
    let base = "resources: [web.yaml]\ngeneratorOptions: {disableNameSuffixHash: true}\n\
        configMapGenerator:\n- name: c\n  files: [a.yaml, b.conf, key=c.txt]\n";
    for edit in [
        "set 'data.[a.yaml]' 'a: 2\n'",
        "delete 'data.[a.yaml]'",
        "delete 'data.[b.conf]'",
        "rename 'data.[b.conf]' d.conf",
        "rename data.key other",
        "delete --kind ConfigMap .",
    ] {
        let more = [
            ("base/kustomization.yaml", base),
            ("base/a.yaml", "a: 1\n"),
            ("base/b.conf", "b;\n"),
            ("base/c.txt", &"c\n".repeat(60)),
        ];
        assert_builds_as_asked(&tree("", &more), edit, ".");
        let secret = base.replace("configMapGenerator", "secretGenerator");
        assert_is_read_as_built(&tree(
            "",
            &[&more[..], &[("base/kustomization.yaml", &secret)]].concat(),
        ));
    }
}

#[test]
#[ignore = "needs kustomize"]
fn the_fields_that_one_pair_creates_change_together() {
    let set = |map: &str| json!({"metadata": {"name": "web", map: {"tier": "b"}}});
    let in_template =
        |map: &str| json!({"metadata": {"name": "web"}, "spec": {"template": set(map)}});
    let merge = |mut patch: Value| {
        (patch["apiVersion"], patch["kind"]) = (json!("apps/v1"), json!("Deployment"));
        json!({"patch": patch.to_string()})
    };
    let operation =
        json!({"target": {"name": "web"}, "patch": "- {op: add, path: /spec/paused, value: true}"});
    let replacement = json!({"source": {"name": "web"}, "targets": [{"select": {"name": "web"}, "fieldPaths": ["metadata.labels.tier"]}]});
    let base = "resources: [web.yaml]\ncommonLabels: {tier: a}\ncommonAnnotations: {tier: a}\n";
    for keys in [
        json!({"patches": [merge(set("labels"))]}),
        json!({"patches": [merge(in_template("labels"))]}),
        json!({"patches": [merge(set("annotations"))]}),
        json!({"patches": [merge(in_template("annotations"))]}),
        json!({"patches": [operation, merge(set("labels"))]}),
        json!({"patches": [merge(set("labels"))], "labels": [{"pairs": {"tier": "c"}}]}),
        json!({"replacements": [replacement]}),
    ] {
        let keys = serde_yaml::to_string(&keys).unwrap();
        assert_is_read_as_built(&tree(&keys, &[("base/kustomization.yaml", base)]));
    }
    let own = format!("patches: [{}]\n", merge(set("labels")));
    for (prod, map) in [("", "labels"), ("", "annotations"), (&own, "labels")] {
        let files = tree(prod, &[("base/kustomization.yaml", base)]);
        assert_builds_as_asked(&files, &format!("set metadata.{map}.tier c"), "prod --built");
    }
    let files = tree(&own, &[("base/kustomization.yaml", base)]);
    files.shell("krm-replace set metadata.labels.tier c -i prod").refused(&["selector"]);
    let files = tree("commonAnnotations: {tier: b}\n", &[("base/kustomization.yaml", base)]);
    files
        .shell("krm-replace delete --built metadata.annotations.tier -i prod")
        .refused(&["prod/kustomization.yaml:2"]);
}

#[test]
#[ignore = "needs kustomize"]
fn an_element_that_the_overlay_patches_can_be_renamed_there() {
    let own =
        patch("{template: {spec: {containers: [{name: app, env: [{name: LOG, value: warn}]}]}}}");
    for edit in
        ["set '@containers.[name=app].name' main", "set '@containers.*.env.[name=LOG].name' LEVEL"]
    {
        let files = tree("patches: [{path: p.yaml}]\n", &[("prod/p.yaml", &own)]);
        assert_builds_as_asked(&files, edit, "prod --built");
        assert_eq!(
            files.read("prod/kustomization.yaml"),
            "resources: [../base]\npatches: [{path: p.yaml}]\n"
        );
    }
}

#[test]
#[ignore = "needs kustomize"]
fn a_deleted_resource_takes_along_the_steps_that_would_fail_without_it() {
    let both = format!("{WEB}---\n{}", WEB.replace("web", "worker"));
    for inputs in [".", "prod --built"] {
        let (own, other) = (patch("{minReadySeconds: 1}"), patch("{paused: true}"));
        let several = format!("{other}---\n{}", other.replace("web", "worker"));
        let more = [("base/web.yaml", &*both), ("prod/p.yaml", &own), ("prod/m.yaml", &several)];
        let files = tree(
            "patches: [{path: p.yaml}, {path: m.yaml}]\nreplicas: [{name: web, count: 2}]\n",
            &more,
        );
        assert_builds_as_asked(&files, "delete --name web .", inputs);
    }
}

#[test]
#[ignore = "needs kustomize"]
fn a_kind_gets_a_namespace_unless_kustomize_knows_it_to_have_none() {
    let table = include_str!("../../../src/krm/schema/builtin.txt");
    let kinds = table.lines().skip(1).filter_map(|it| it.split_once(' ')?.0.split_once(','));
    let mut all = Vec::new();
    for (api_version, kind) in kinds.filter(|it| !it.1.ends_with("List") && it.1 != "Namespace") {
        let group = api_version.trim_end_matches(|it| it != '/');
        for version in ["v1", "v1beta1", "v1alpha1"] {
            let metadata = json!({"name": format!("r{}", all.len())});
            all.push(json!({"apiVersion": format!("{group}{version}"), "kind": kind, "metadata": metadata}));
        }
    }
    assert!(all.len() > 200);
    assert_is_read_as_built(&tree("namespace: prod\n", &[("base/web.yaml", &stream(&all))]));
}

#[test]
#[ignore = "needs kustomize"]
fn a_null_deletes_a_label_only_in_a_patch_of_patches_without_a_target() {
    let web =
        WEB.replace("{name: web}", "{name: web, labels: {a: x, b: x}, annotations: {a: x, b: x}}");
    let with = |metadata: &str| patch("{paused: true}").replace("{name: web}", metadata);
    for prod in [
        "patches: [{path: p.yaml}]\n",
        "patches: [{path: p.yaml, target: {name: web}}]\n",
        "patchesStrategicMerge: [p.yaml]\n",
    ] {
        let files =
            |metadata| tree(prod, &[("base/web.yaml", &web), ("prod/p.yaml", &with(metadata))]);
        assert_is_read_as_built(&files(
            "{name: web, labels: {a: null, b: 1}, annotations: {a: ~}}",
        ));
        assert_is_read_as_built(&files("{name: web, labels: null, annotations: null}"));
        for edit in ["delete metadata.labels.a", "rename metadata.annotations.a c"] {
            assert_builds_as_asked(&files("{name: web}"), edit, "prod --built");
        }
    }
}

#[test]
#[ignore = "needs kustomize"]
fn an_override_takes_one_resource_out_of_a_shared_patch() {
    let both = format!("{WEB}---\n{}", WEB.replace("web", "worker"));
    let limits = "- {op: add, path: /spec/template/spec/containers/0/resources, value: {limits: {cpu: 1}}}\n";
    let more = [
        ("base/web.yaml", &*both),
        ("prod/m.yaml", &patch("{replicas: 2}")),
        ("prod/j.yaml", limits),
    ];
    let prod = "patches:\n- {path: m.yaml, target: {kind: Deployment}}\n- {path: j.yaml, target: {kind: Deployment}}\n";
    for edit in [
        "delete --name web spec.replicas",
        "delete --name web '@containers.*.resources'",
        "set --name web --create '@containers.*.resources.limits.memory' 1Gi",
    ] {
        assert_builds_as_asked(&tree(prod, &more), edit, "prod --built");
    }
}

#[test]
#[ignore = "needs kustomize"]
fn an_override_does_not_repeat_what_a_later_transformer_adds() {
    let transformer = "apiVersion: builtin\nkind: PatchTransformer\nmetadata: {name: t}\ntarget: {name: web}\npatch: |\n  \
        - {op: add, path: /spec/template/spec/containers/0/env/0, value: {name: T, value: t}}\n";
    let files = tree("transformers: [t.yaml]\n", &[("prod/t.yaml", transformer)]);
    assert_builds_as_asked(&files, "set '@containers.[name=app].name' main", "prod --built");
}

#[test]
#[ignore = "needs kustomize"]
fn one_of_two_copies_of_a_base_can_be_deleted() {
    for gone in ["a", "b"] {
        let files = tree(
            "",
            &[
                ("prod/kustomization.yaml", "resources: [a, b]\n"),
                ("prod/a/kustomization.yaml", "resources: [../../base]\nnamespace: a\n"),
                ("prod/b/kustomization.yaml", "resources: [../../base]\nnamespace: b\n"),
            ],
        );
        assert_builds_as_asked(&files, &format!("delete -n {gone} --name web ."), "prod --built");
    }
}
