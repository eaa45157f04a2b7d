//! An edit goes to every line among the inputs that sets the field, or names the line in its way.

use crate::builds::{WEB, patch, tree};
use crate::support::{Ran, Sandbox};

const PROD: &str = "prod/kustomization.yaml";
const MIRROR: &str = "set '@images.*.registry' m.example";

fn edit(files: &Sandbox, arguments: &str) -> Ran {
    files.shell(&format!("krm-replace {arguments} -i"))
}

fn operation(fields: &str) -> String {
    format!("patches:\n- target: {{kind: Deployment}}\n  patch: |\n    - {{{fields}}}\n")
}

fn inline(spec: &str) -> String {
    format!(
        "patches:\n- patch: |\n{}",
        crate::support::indent(&crate::support::indent(&patch(spec)))
    )
}

#[test]
fn a_change_is_carried_to_each_spelling() {
    let container = "/spec/template/spec/containers/0";
    let merging = "configMapGenerator: [{name: c, literals: ['A=\"a b\"', B=b]}]\n";
    for (prod, arguments, old, new) in [
        ("replicas: [{name: web, count: 5}]\n".into(), "set spec.replicas 7", "5", "7"),
        (
            "replicas: [{name: web, count: 5}]\n".into(),
            "delete spec.replicas",
            "{name: web, count: 5}",
            "",
        ),
        (
            "replicas: [{name: web, count: 5}]\n".into(),
            "set --name web metadata.name api",
            "web",
            "api",
        ),
        (inline("{replicas: 3}"), "set spec.replicas 7", "3", "7"),
        (inline("{replicas: 3}"), "set --name web metadata.name api", "web", "api"),
        (
            inline("{template: {spec: {hostname: a}}}"),
            "set @podSpec.hostname b",
            "hostname: a",
            "hostname: b",
        ),
        (operation("op: replace, path: /spec/replicas, value: 3"), "set spec.replicas 7", "3", "7"),
        (
            operation(&format!("op: add, path: {container}/args/-, value: --workers=4")),
            "set '@containers.*.args.--workers' 8",
            "=4",
            "=8",
        ),
        (
            operation(&format!("op: replace, path: {container}/args/1, value: -v")),
            "delete '@containers.*.args.--workers'",
            "args/1",
            "args/0",
        ),
        (
            operation(&format!("op: remove, path: {container}/env/1")),
            "delete '@containers.*.env.[name=LOG]'",
            "env/1",
            "env/0",
        ),
        (
            operation("op: add, path: /spec/template/spec/containers/-, value: {name: p}"),
            "set --overwrite false '@containers.*.workingDir' /srv",
            "{name: p}",
            "{name: p, workingDir: /srv}",
        ),
        (
            "commonAnnotations: {team: a}\n".into(),
            "set --kind Deployment metadata.annotations.team b",
            "team: a",
            "team: b",
        ),
        (
            "labels: [{pairs: {team: a}}]\n".into(),
            "rename --kind Deployment metadata.labels.team owner",
            "team",
            "owner",
        ),
        (merging.into(), "set --kind ConfigMap data.A c", "a b", "c"),
        (merging.into(), "rename --kind ConfigMap data.B C", "B=", "C="),
        (merging.into(), "set --kind ConfigMap --create data.D d", "B=b", "B=b, D=d"),
        (
            merging.into(),
            "set --kind ConfigMap --create metadata.labels.k v",
            "B=b]",
            "B=b], options: {labels: {k: v}}",
        ),
        (
            "images: [{name: ghcr.io/acme/api, newTag: v5}]\n".into(),
            "set --kind Deployment '@containers.*.image.tag' v9",
            "v5",
            "v9",
        ),
        (
            "images: [{name: ghcr.io/acme/api, newTag: v5}]\n".into(),
            "set '**.image.registry' m.example",
            "ghcr.io",
            "m.example",
        ),
        (
            "images: [{name: ghcr.io/acme/api, newName: own.example/api}]\n".into(),
            "set '@images.[name=ghcr.io/acme/api].name' ghcr.io/acme/new",
            "acme/api",
            "acme/new",
        ),
    ] {
        let prod: String = prod;
        let files = tree(&prod, &[]);
        edit(&files, &format!("{arguments} --strict .")).succeeded();
        assert_eq!(
            files.read(PROD),
            format!("resources: [../base]\n{}", prod.replace(old, new)),
            "{arguments}"
        );
    }
}

#[test]
fn a_new_field_goes_once_to_the_line_that_made_its_parent() {
    let prod = inline("{template: {spec: {containers: [{name: app, image: a}]}}}")
        + "labels: [{pairs: {team: a}}]\n";
    let files = tree(&prod, &[]);
    edit(&files, "set --create '@containers.*.env.[name=TZ].value' UTC .").succeeded();
    edit(&files, "set --create --kind Deployment metadata.labels.tier web .").succeeded();
    assert!(["TZ", "tier: web"].iter().all(|it| files.read("base/web.yaml").contains(it)));
    assert!(files.read(PROD).ends_with(&prod));
}

#[test]
fn what_would_not_build_as_asked_is_refused_with_the_line_in_the_way() {
    let both = "resources: [web.yaml, worker.yaml]\n";
    let (worker, three) = (WEB.replace("web", "worker"), patch("{replicas: 3}"));
    let copy = "replacements: [{source: {name: worker}, targets: [{select: {name: web}, fieldPaths: ['spec.template.spec.containers.0.env.0.value']}]}]\n";
    let secret = inline(
        "{template: {spec: {containers: [{name: app, env: [{name: DB, valueFrom: {secretKeyRef: {name: s}}}]}]}}}",
    );
    for (prod, arguments, words) in [
        (
            "patches: [{path: p.yaml, target: {kind: Deployment}}]\n",
            "set --name web spec.replicas 7 .",
            &["prod/p.yaml:4", "worker", "--built"][..],
        ),
        (
            "namespace: shop\n",
            "set -n shop --name web spec.replicas 7 .",
            &["base/web.yaml:5", "in base", "--built"],
        ),
        (
            "commonLabels: {app: a}\n",
            "set metadata.labels.app b .",
            &["kustomization.yaml:2", "selector"],
        ),
        (
            copy,
            "set --name web '@containers.*.env.0.value' x .",
            &["copied from base/worker.yaml:3"],
        ),
        (
            copy,
            "delete --name web '@containers.*.env' base",
            &["would no longer build", "kustomization.yaml:2"],
        ),
        (
            "patches: [{path: p.yaml, target: {name: w.b}}]\n",
            "set --name web metadata.name api base",
            &["prod/p.yaml:4 would no longer set"],
        ),
        (
            "images: [{name: ghcr.io/acme/.*, newTag: v5}]\n",
            &format!("{MIRROR} ."),
            &["kustomization.yaml:2"],
        ),
        (
            "images: [{name: ghcr.io/acme/api, newTag: v5}]\n",
            &format!("{MIRROR} base"),
            &["kustomization.yaml:2 would no longer set"],
        ),
        (
            "images: [{name: m.example/acme/api, newTag: v5}]\n",
            &format!("{MIRROR} base"),
            &["kustomization.yaml:2 would now set"],
        ),
        (
            &secret,
            "set --overwrite false '@containers.*.env.[name=DB].value' a .",
            &["`valueFrom`", "prod/kustomization.yaml"],
        ),
        (
            "patches: [{path: p.yaml}]\n",
            "delete spec.replicas prod",
            &["base/web.yaml:5", "--built"],
        ),
        ("", "set spec.replicas 3 --exclude p.yaml prod", &["--built"]),
        ("patches: [{path: p.yaml}]\n", "delete --name web . base", &["prod/p.yaml"]),
    ] {
        let files = tree(
            prod,
            &[
                ("base/kustomization.yaml", both),
                ("base/worker.yaml", &worker),
                ("prod/p.yaml", &three),
            ],
        );
        edit(&files, arguments).refused(words);
        assert_eq!(files.read("base/web.yaml"), WEB, "{arguments}");
    }
}

#[test]
fn an_overlay_outside_the_inputs_may_override_and_a_broken_one_is_in_nobodys_way() {
    let broken =
        "resources: [../base, gone.yaml]\nimages: [{name: ghcr.io/acme/api, newTag: v5}]\n";
    let files = tree("replicas: [{name: web, count: 5}]\n", &[("old/kustomization.yaml", broken)]);
    for arguments in ["set spec.replicas 2", MIRROR] {
        assert_eq!(edit(&files, &format!("{arguments} --strict base")).succeeded().err, "");
    }
    assert!(files.read(PROD).contains("count: 5"));
}

#[test]
fn a_field_that_is_created_without_a_selector_is_for_the_one_document() {
    let prod = inline("{replicas: 3}") + "configMapGenerator: [{name: c, literals: [A=a]}]\n";
    let files = tree(&prod, &[]);
    edit(&files, "set --built --create spec.paused true prod").refused(&["each of 2 documents"]);
    assert_eq!(edit(&files, "set --create namespace shop prod").succeeded().err, "");
    assert!(files.read(PROD).ends_with(&(prod + "namespace: shop\n")));
}

#[test]
fn a_file_is_the_same_however_it_is_reached() {
    let files = tree("images: [{name: ghcr.io/acme/api, newTag: v5}]\n", &[(".git/HEAD", "")]);
    files
        .shell(&format!("cd base && krm-replace {MIRROR} -i web.yaml"))
        .refused(&["../prod/kustomization.yaml:2"]);
    files.shell(&format!("cd base && krm-replace {MIRROR} -i ../*/*.yaml")).succeeded();
    assert!(files.read(PROD).contains("{name: m.example/acme/api, newTag: v5}"));
}

#[test]
fn an_image_is_edited_where_a_replacement_takes_it_from() {
    let rule = |options| {
        format!(
            "replacements: [{{source: {{name: p, fieldPath: data.I}}, targets: [{{select: {{name: web}}, fieldPaths: [spec.template.spec.containers.0.image], options: {{{options}}}}}]}}]\n"
        )
    };
    for (literal, options) in [("I=ghcr.io/acme/api:v5", ""), ("I=v5", "delimiter: ':', index: 1")]
    {
        let prod = format!(
            "configMapGenerator: [{{name: p, literals: ['{literal}']}}]\n{}",
            rule(options)
        );
        let files = tree(&prod, &[]);
        edit(&files, "set '@images.*.tag' v6 .").succeeded();
        assert!(files.read(PROD).ends_with(&prod.replace("v5", "v6")));
    }
}

#[test]
fn a_source_is_read_from_the_build_of_its_target() {
    let rule = "[{source: {name: c, fieldPath: data.N}, targets: [{select: {kind: Deployment}, fieldPaths: [spec.replicas]}]}]";
    let base = "resources: [web.yaml]\nconfigMapGenerator: [{name: c, literals: [N=2]}]\n";
    let prod = "configMapGenerator: [{name: c, behavior: merge, literals: [N=8]}]\nreplicas: [{name: web, count: 5}]\n";
    let files = tree(prod, &[("base/kustomization.yaml", base), ("rules.yaml", rule)]);
    edit(&files, "-c rules.yaml .").succeeded();
    assert!(
        files.read("base/web.yaml").contains("replicas: 2")
            && files.read(PROD).contains("count: 8")
    );
}

#[test]
fn a_generators_files_are_its_lines() {
    let kustomization = "configMapGenerator: [{name: c, files: [app.yaml], envs: [a.env]}]\n";
    let files = Sandbox::with(&[
        ("kustomization.yaml", kustomization),
        ("app.yaml", "port: 1 # why\ncontainers: [{name: a}]\n"),
        ("a.env", "A=a\n"),
    ]);
    edit(&files, "set --name c 'data.[app.yaml].port' 2 .").succeeded();
    edit(&files, "set --name c data.A b .").succeeded();
    edit(&files, "set --create --optional '@containers.*.image' b .").succeeded();
    assert_eq!(
        [files.read("app.yaml"), files.read("a.env")],
        ["port: 2 # why\ncontainers: [{name: a}]\n", "A=b\n"]
    );
}

#[test]
fn values_over_a_chart_are_edited_and_audited() {
    let files = Sandbox::with(&[
        ("c/Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}"),
        (
            "c/values.yaml",
            "global: {imageRegistry: old.example}\nimage: {registry: ghcr.io, repository: acme/api, tag: v1}\n",
        ),
        ("c/values-prod.yaml", "image: {tag: latest}\n"),
    ]);
    files
        .shell("krm-replace get --check '@images.[tag=latest]' .")
        .exited(3, &["values-prod.yaml:1"]);
    edit(&files, "set '@images.[repository=acme/api].tag' v9 --strict .").succeeded();
    edit(&files, &format!("{MIRROR} --strict .")).succeeded();
    assert_eq!(files.read("c/values-prod.yaml"), "image: {tag: v9}\n");
    assert_eq!(files.read("c/values.yaml").matches("m.example").count(), 2);
}

#[test]
fn get_prints_each_line_once_and_an_audit_sees_what_is_deployed() {
    let prod = operation(
        "op: add, path: /spec/template/spec/containers/0/securityContext, value: {privileged: true}",
    );
    let files = tree(
        &(prod + "replicas: [{name: web, count: 5}]\n"),
        &[("eu/kustomization.yaml", "resources: [../prod]\nnamespace: eu\n")],
    );
    assert_eq!(files.shell("krm-replace get spec.replicas .").succeeded().out, "1\n5\n");
    assert_eq!(
        files.shell("krm-replace get '@containers.*.args.--workers' .").succeeded().out,
        "2\n"
    );
    for inputs in [".", "eu"] {
        let ran = files.shell(&format!(
            "krm-replace get --check '@containers.*.securityContext.privileged' {inputs}"
        ));
        assert_eq!(ran.exited(3, &["prod/kustomization.yaml:5"]).err.matches("error").count(), 1);
    }
}

#[test]
fn the_images_in_an_inline_patch_of_a_flux_kustomization_are_mirrored() {
    let flux = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: f}\nspec: {path: ./base}\n";
    let prod = "patches:\n- patch: |\n    apiVersion: kustomize.toolkit.fluxcd.io/v1\n    kind: Kustomization\n    metadata: {name: f}\n    \
        spec: {images: [{name: ghcr.io/acme/api, newTag: v5}]}\n";
    let files = tree(
        "",
        &[
            ("flux/kustomization.yaml", &format!("resources: [f.yaml]\n{prod}")),
            ("flux/f.yaml", flux),
        ],
    );
    edit(&files, &format!("{MIRROR} .")).succeeded();
    let patched = files.read("flux/kustomization.yaml");
    assert!(patched.contains("{name: m.example/acme/api, newTag: v5}"), "{patched}");
}

#[test]
fn an_entry_that_no_build_applies_gets_a_copy_for_the_new_name() {
    let set = "kind: ApplicationSet\nspec: {template: {spec: {source: {path: '{{path}}', kustomize: {images: ['ghcr.io/acme/api:v5']}}}}}\n";
    let files = tree("", &[("set.yaml", set)]);
    edit(&files, &format!("{MIRROR} .")).succeeded();
    assert!(
        files
            .read("set.yaml")
            .contains("['ghcr.io/acme/api=m.example/acme/api:v5', 'm.example/acme/api:v5']"),
        "{}",
        files.read("set.yaml")
    );
}

const APPLICATION: &str =
    "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: a}\nspec:\n  source:\n";

#[test]
fn an_edit_of_a_base_cannot_roll_back_what_flux_or_argo_cd_deploys() {
    let flux = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a}\n\
        spec: {path: ./prod, images: [{name: ghcr.io/acme/api, newTag: v5}]}\n";
    let argo = format!(
        "{APPLICATION}    path: base\n    kustomize: {{images: ['ghcr.io/acme/api:v5']}}\n"
    );
    for deployer in [flux, &argo] {
        let files = tree("", &[("cluster/apps.yaml", deployer)]);
        edit(&files, &format!("{MIRROR} base")).refused(&["cluster/apps.yaml"]);
        edit(&files, "set spec.replicas 2 base").succeeded();
    }
}

#[test]
fn a_transformer_is_not_left_without_its_setting() {
    let config = "apiVersion: builtin\nkind: ReplicaCountTransformer\nmetadata: {name: r}\n\
        replica: {name: web, count: 7}\nfieldSpecs: [{path: spec/replicas, kind: Deployment, create: true}]\n";
    let files = tree("transformers: [t.yaml]\n", &[("prod/t.yaml", config)]);
    edit(&files, "delete --kind Deployment spec.replicas .").refused(&["is set by prod/t.yaml:4"]);
}

fn chart(more: &[(&str, &str)]) -> Sandbox {
    let values = "image: {repository: acme/api, tag: v1}\nenv: [{name: A, value: a}]\n";
    Sandbox::with(&[&[("c/Chart.yaml", "name: c\n"), ("c/values.yaml", values)], more].concat())
}

#[test]
fn a_parameter_with_an_index_is_a_line_like_any_other() {
    let application = |value| {
        format!(
            "{APPLICATION}    path: c\n    helm:\n      parameters: [{{name: 'env[0].value', value: {value}}}]\n"
        )
    };
    let files = chart(&[("a.yaml", &application("old"))]);
    // Helm does not merge into a list of the chart's own.
    let built = files.shell("krm-replace get --built --strict -o json env a.yaml").succeeded();
    assert_eq!(built.out, "[{\"value\":\"old\"}]\n");
    edit(&files, "set env.0.value new .").succeeded();
    assert_eq!(files.read("a.yaml"), application("new"));
}

#[test]
fn a_tag_over_a_chart_is_edited_without_a_word_and_decides_its_image() {
    let files = chart(&[("c/values-prod.yaml", "image:\n  pullPolicy: Always\n  tag: v5\n")]);
    let ran = edit(&files, "set '@images.[name=acme/api].tag' v6 c/values-prod.yaml").succeeded();
    assert_eq!(ran.err, "");
    let found = files.shell("krm-replace get --built -o wide '@images.*' c/values-prod.yaml").out;
    assert!(found.contains("c/values-prod.yaml:3") && found.contains("acme/api:v6"), "{found}");
}

const FLUX: &str =
    "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a}\n";

#[test]
fn flux_builds_with_the_settings_that_an_overlay_gives_its_kustomization() {
    let patch = |count| {
        format!(
            "{FLUX}spec:\n  patches:\n  - target: {{kind: Deployment}}\n    patch: |\n      - {{op: replace, path: /spec/replicas, value: {count}}}\n"
        )
    };
    let inline = |count| {
        format!(
            "resources: [../common]\npatches:\n- patch: |\n{}",
            crate::support::indent(&crate::support::indent(&patch(count)))
        )
    };
    let files = tree(
        "",
        &[
            ("common/kustomization.yaml", "resources: [apps.yaml]\n"),
            ("common/apps.yaml", &format!("{FLUX}spec: {{path: ./base}}\n")),
            ("eu/kustomization.yaml", "resources: [../common]\npatches: [{path: p.yaml}]\n"),
            ("eu/p.yaml", &patch(4)),
            ("us/kustomization.yaml", &inline(5)),
        ],
    );
    files
        .shell("krm-replace get --check --where spec.replicas=4 spec.replicas .")
        .exited(3, &["eu/p.yaml:8"]);
    edit(&files, "set --kind Deployment spec.replicas 9 .").succeeded();
    assert_eq!(
        (files.read("eu/p.yaml"), files.read("us/kustomization.yaml")),
        (patch(9), inline(9))
    );
}

#[test]
fn the_top_of_an_artifact_is_not_the_top_of_this_repository() {
    let other = format!(
        "{FLUX}spec:\n  sourceRef: {{kind: OCIRepository, name: a}}\n  path: ./\n  images: [{{name: ghcr.io/acme/api, newTag: v5}}]\n"
    );
    let files = tree("", &[("other.yaml", &other)]);
    edit(&files, "set --kind Deployment --name web '@images.*.tag' v2 .").succeeded();
    assert_eq!(files.read("other.yaml"), other);
}

#[test]
fn a_json_patch_is_not_left_empty_where_kustomize_refuses_that() {
    let entry = "patchesJson6902: [{target: {kind: Deployment, name: web}, path: j.yaml}]\n";
    let files = tree(entry, &[("prod/j.yaml", "- {op: add, path: /spec/paused, value: true}\n")]);
    edit(&files, "delete spec.paused .").refused(&["would no longer build"]);
}

#[test]
fn a_component_takes_a_new_field_although_its_overlay_is_not_among_the_inputs() {
    let container =
        |more| patch(&format!("{{template: {{spec: {{containers: [{{name: extra{more}}}]}}}}}}"));
    let files = tree(
        "components: [../part]\nnamespace: shop\n",
        &[
            ("part/kustomization.yaml", "kind: Component\npatches: [{path: p.yaml}]\n"),
            ("part/p.yaml", &container("")),
        ],
    );
    edit(&files, "set --kind Deployment --create '@containers.[name=extra].tty' true part")
        .succeeded();
    assert_eq!(files.read("part/p.yaml"), container(", tty: true"));
}

#[test]
fn the_settings_of_an_application_are_steps_although_a_kustomization_lists_it() {
    let application = |count, image| {
        format!(
            "{APPLICATION}    path: base\n    kustomize:\n      replicas: [{{name: web, count: {count}}}]\n      images: ['{image}/acme/api:v5']\n"
        )
    };
    let files = tree(
        "",
        &[
            ("apps/kustomization.yaml", "resources: [a.yaml]\nnamespace: argocd\n"),
            ("apps/a.yaml", &application(2, "ghcr.io")),
        ],
    );
    edit(&files, "set --kind Deployment spec.replicas 7 .").succeeded();
    edit(&files, &format!("{MIRROR} .")).succeeded();
    assert_eq!(files.read("apps/a.yaml"), application(7, "m.example"));
}

#[test]
fn a_patch_that_is_named_is_not_said_to_be_passed_over() {
    let container =
        |more| patch(&format!("{{template: {{spec: {{containers: [{{name: a{more}}}]}}}}}}"));
    let files = Sandbox::with(&[
        (PROD, "resources: [../gone]\npatches: [{path: p.yaml}]\n"),
        ("prod/p.yaml", &container("")),
    ]);
    let ran =
        edit(&files, "set --overwrite false '@containers.*.tty' true prod/p.yaml").succeeded();
    assert_eq!((ran.err, files.read("prod/p.yaml")), (String::new(), container(", tty: true")));
}

#[test]
fn an_operation_for_an_unseen_resource_takes_nothing_beside_it_and_goes_with_its_field() {
    let remote = "resources: ['https://git.example/base']\n";
    let add = operation(
        "op: add, path: /spec/template/spec/containers/0/resources, value: {limits: {cpu: 1}}",
    );
    let files = Sandbox::with(&[(PROD, &format!("{remote}{add}"))]);
    let before = files.read(PROD);
    edit(&files, "set --yaml --merge @podSpec '{containers: [{name: b, image: b}]}' prod")
        .succeeded();
    assert_eq!(files.read(PROD), before);
    edit(&files, "delete '@containers.*.resources' prod").succeeded();
    assert_eq!(files.read(PROD), format!("{remote}patches: []\n"));
}

#[test]
fn a_key_is_not_the_name_of_a_resource() {
    edit(&tree("", &[]), "rename --name web metadata.name api .")
        .exited(1, &["set the value of metadata.name"]);
}

#[test]
fn what_only_the_base_sets_is_said_to_stay() {
    let both = format!("{WEB}---\n{}", WEB.replace("web", "worker"));
    let files = tree("replicas: [{name: web, count: 5}]\n", &[("base/web.yaml", &both)]);
    edit(&files, "set spec.replicas 7 prod")
        .exited(0, &["every field", "such as Deployment/worker", "--built"]);
}

#[test]
fn no_part_of_a_patch_changes_for_just_one_of_its_resources() {
    let both = format!("{WEB}---\n{}", WEB.replace("web", "worker"));
    let limits =
        "op: add, path: /spec/template/spec/containers/0/resources, value: {limits: {cpu: 1}}";
    let shared = inline("{template: {spec: {containers: [{name: app, workingDir: /srv}]}}}")
        .replace("- patch", "- target: {kind: Deployment}\n  patch");
    for (prod, arguments) in [
        (operation(limits), "delete --name web '@containers.*.resources'"),
        (operation(limits), "set --name web --create '@containers.*.resources.limits.memory' 1Gi"),
        (shared, "delete --name web '@containers.[name=app]'"),
    ] {
        let files = tree(&prod, &[("base/web.yaml", &both)]);
        edit(&files, &format!("{arguments} ."))
            .exited(1, &["prod/kustomization.yaml:", "Deployment/worker", "not chosen"]);
    }
}

#[test]
fn a_generator_of_the_base_takes_no_key_that_is_for_one_overlay() {
    let base = "configMapGenerator: [{name: c, literals: [LOG=info]}]\n";
    let files = tree("namespace: prod\n", &[("base/kustomization.yaml", base)]);
    edit(&files, "set -n prod --create data.NEW x .")
        .exited(1, &["base/kustomization.yaml:1", "not chosen"]);
}

#[test]
fn a_literal_is_not_renamed_from_under_the_overlay_that_overrides_it() {
    let base = "configMapGenerator: [{name: c, literals: [LOG=info]}]\n";
    let prod = "configMapGenerator: [{name: c, behavior: merge, literals: [LOG=warn]}]\n";
    let files = tree(prod, &[("base/kustomization.yaml", base)]);
    edit(&files, "rename --kind ConfigMap data.LOG LEVEL base")
        .exited(1, &["in prod", "data.LEVEL"]);
    edit(&files, "rename --kind ConfigMap data.LOG LEVEL .").succeeded();
    assert!(files.read(PROD).contains("[LEVEL=warn]"));
}

#[test]
fn the_patch_that_deletes_an_element_is_named_when_that_is_to_be_made() {
    let prod = inline(
        "{template: {spec: {containers: [{name: app, env: [{name: LOG, $patch: delete}]}]}}}",
    );
    edit(&tree(&prod, &[]), "set --create '@containers.*.env.[name=LOG].value' warn .")
        .exited(1, &["a step in prod/kustomization.yaml removes it"]);
}

#[test]
fn a_container_that_a_patch_puts_first_gets_a_new_variable_like_the_others() {
    let prod =
        inline("{template: {spec: {containers: [{name: side, env: [{name: A, value: a}]}]}}}");
    let files = tree(&prod, &[]);
    edit(&files, "set --create '@containers.*.env.[name=TZ].value' UTC .").succeeded();
    assert!(files.read(PROD).contains("TZ") && files.read("base/web.yaml").contains("TZ"));
}

fn application(helm: &str) -> Sandbox {
    let app = format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: a}}\nspec:\n  source:\n    path: c\n    helm: {helm}\n"
    );
    let values = "image: {registry: ghcr.io, repository: acme/api, tag: v1}\n";
    chart(&[("c/values.yaml", values), ("app.yaml", &app)])
}

#[test]
fn an_application_is_edited_by_the_values_that_helm_gets() {
    let parameter = "{parameters: [{name: image.tag, value: v3}]}";
    for (helm, arguments, image) in [
        (
            "{valuesObject: {image: {repository: acme/b}}}",
            format!("{MIRROR} ."),
            "m.example/acme/b:v1",
        ),
        (parameter, "set '@images.*.tag' 42 app.yaml".into(), "ghcr.io/acme/api:42"),
        (parameter, format!("{MIRROR} --built app.yaml"), "m.example/acme/api:v3"),
    ] {
        let files = application(helm);
        edit(&files, &arguments).succeeded();
        let built = files.shell("krm-replace get --built '@images.*' app.yaml").succeeded();
        assert_eq!(built.out.trim(), image, "{}", files.read("app.yaml"));
    }
}

#[test]
fn the_overlay_that_patches_the_settings_of_flux_counts_from_either_side() {
    let flux = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a}\nspec: {path: ./base}\n";
    let entry = "op: add, path: /spec/images, value: [{name: ghcr.io/acme/api, newTag: v8}]";
    let cluster = format!(
        "resources: [../apps]\n{}",
        operation(entry).replace("Deployment", "Kustomization")
    );
    let files = tree(
        "",
        &[
            ("apps/kustomization.yaml", "resources: [a.yaml]\n"),
            ("apps/a.yaml", flux),
            ("cluster/kustomization.yaml", &cluster),
        ],
    );
    edit(&files, &format!("{MIRROR} base")).refused(&["cluster/kustomization.yaml:5"]);
    files
        .shell("krm-replace get --check '@containers.*.env.[name=OLD]' cluster")
        .exited(3, &["base/web.yaml"]);
}

#[test]
fn a_base_takes_no_value_whose_source_an_overlay_overrides() {
    let base = "resources: [web.yaml]\nconfigMapGenerator: [{name: c, literals: [L=base]}]\n";
    let prod = "configMapGenerator: [{name: c, behavior: merge, literals: [L=prod]}]\n";
    let rule = "- source: {kind: ConfigMap, fieldPath: data.L}\n  \
        targets: [{select: {name: web}, fieldPaths: ['@containers.*.env.[name=LOG].value']}]\n";
    let files = tree(prod, &[("base/kustomization.yaml", base), ("rule.txt", rule)]);
    edit(&files, "-c rule.txt .").refused(&["both base and prod", "--built"]);
    edit(&files, "-c rule.txt --built prod").succeeded();
    assert!(files.read(PROD).contains("value: prod"));
}
