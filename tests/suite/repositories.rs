//! Images, patches and promotion among the files of a repository.

use crate::support::Sandbox;

const DIGEST: &str = "sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef";
const MIRROR: &str = "krm-replace set '@images.*.registry' m.example -i";

fn pod(name: &str, image: &str) -> String {
    format!(
        "apiVersion: v1\nkind: Pod\nmetadata: {{name: {name}}}\nspec:\n  containers:\n  - name: c\n    image: {image}\n"
    )
}

fn overlay(resources: &str) -> Sandbox {
    let kustomization =
        format!("resources: [{resources}]\nimages:\n- name: a.io/web # pinned\n  newTag: v5\n");
    Sandbox::with(&[
        ("base/kustomization.yaml", "resources: [web.yaml]\n"),
        ("base/web.yaml", &pod("web", "a.io/web:v1")),
        ("prod/kustomization.yaml", &kustomization),
    ])
}

fn entries(files: &Sandbox) -> String {
    files.read("prod/kustomization.yaml").split_once("images:\n").unwrap().1.to_owned()
}

#[test]
fn a_write_goes_back_into_the_spelling_that_is_there() {
    let bare = &DIGEST["sha256:".len()..];
    for (before, edit, after) in [
        (
            "image: {repository: a.io/b, name: c}",
            "name a.io/b/d",
            "image: {repository: a.io/b, name: d}",
        ),
        ("{image: a, labels: {image: a}}", "tag 2", "{image: a:2, labels: {image: a}}"),
        ("image: a/b:${TAG}", "tag 2", "image: a/b:2"),
        ("image: {repository: a/b}", "tag 2", "image: {repository: a/b, tag: \"2\"}"),
        ("{image: a/b, imageTag: v1}", "tag v2", "{image: a/b, imageTag: v2}"),
        (
            "{registry: a.io, image: b/c, tag: v1}",
            "registry m.io",
            "{registry: m.io, image: b/c, tag: v1}",
        ),
        (
            "{repository: a.io/x, image: c, version: v1}",
            "registry m.io",
            "{repository: m.io/x, image: c, version: v1}",
        ),
        (
            "image: {registry: docker.io, name: redis}",
            "registry m.io",
            "image: {registry: m.io, name: library/redis}",
        ),
        (
            "image: {registry: a.io, repo: b}",
            "registry m.io/cache",
            "image: {registry: m.io/cache, repo: b}",
        ),
        (
            &format!("image: {{repo: b, tag: v1, sha: '{}'}}", bare.replace('0', "f")),
            &format!("digest {DIGEST}"),
            &format!("image: {{repo: b, tag: v1, sha: '{bare}'}}"),
        ),
        (
            "image: {repo: b, tag: v1}",
            &format!("digest {DIGEST}"),
            &format!("image: {{repo: b, tag: v1@{DIGEST}}}"),
        ),
        (
            "kustomize: {images: ['a.io/b:1']}",
            "registry m.io",
            "kustomize: {images: ['a.io/b=m.io/b:1']}",
        ),
        (
            "[{op: add, path: /v/image, value: {repo: a}}]",
            "tag v2",
            "[{op: add, path: /v/image, value: {repo: a, tag: v2}}]",
        ),
        ("helm: {values: 'image: a/b:1'}", "tag 2", "helm: {values: 'image: a/b:2'}"),
        (
            "[{op: add, path: /c/0/image, value: a/b}]",
            "tag 2",
            "[{op: add, path: /c/0/image, value: a/b:2}]",
        ),
        (
            "{image: a/b, status: {image: a/b}, bgImage: red}",
            "tag 2",
            "{image: a/b:2, status: {image: a/b}, bgImage: red}",
        ),
    ] {
        let line = format!("krm-replace set --strict @images.*.{edit}");
        assert_eq!(Sandbox::new().run(&line, before).succeeded().out, after);
        assert_eq!(Sandbox::new().run(&line, after).succeeded().out, after);
    }
}

#[test]
fn a_tag_drops_only_a_digest_that_this_run_did_not_write() {
    let input = format!("image: {{repository: a, tag: v1, digest: '{DIGEST}'}}\n");
    for path in ["@images.*", "image"] {
        let rule = |key, value| {
            format!(
                "- {{sourceValue: '{value}', targets: [{{select: {{file: '*'}}, fieldPaths: ['{path}.{key}']}}]}}\n"
            )
        };
        let retagged = crate::support::replace(&rule("tag", "v2"), &input).succeeded().out;
        assert_eq!(retagged, "image: {repository: a, tag: v2, digest: ''}\n");
        let pinned =
            crate::support::replace(&(rule("digest", DIGEST) + &rule("tag", "v2")), &input);
        assert_eq!(pinned.succeeded().out, input.replace("v1", "v2"));
    }
}

#[test]
fn what_cannot_be_read_or_edited_is_reported() {
    let files = Sandbox::with(&[
        ("Chart.yaml", "name: a\n"),
        ("values.yaml", "a: {image: redis}\nb: {image: '${IMAGE}'}\nc: {image: {tag: v1}}\n"),
        (
            "templates/_h.tpl",
            "{{- define \"h\" }}\nimage: {{ .a | default \"alpine:3\" }}\n{{- end }}\n",
        ),
        (
            "templates/a.yaml",
            "{{- if .Values.a }}\nimage: \"busybox:{{ .Values.tag }}\"\n{{- end }}\n",
        ),
    ]);
    files
        .shell(&format!("{MIRROR} ."))
        .exited(0, &["${IMAGE}", "c.image", "templates/a.yaml:2", "templates/_h.tpl:2"]);
    let other =
        files.shell("krm-replace set '@images.[name=redis].tag' 2 --optional -i .").succeeded();
    assert!(!other.err.contains("templates/"), "{}", other.err);
    let search = "krm-replace set **.image.registry m.io";
    files.run(search, "{a: {image: b}, image: {repository: c}}").exited(0, &["warning", "@images"]);
}

#[test]
fn an_entry_follows_its_containers_and_stays_for_those_out_of_sight() {
    let followed = "- name: m.example/web # pinned\n  newTag: v5\n";
    let stayed = "- name: a.io/web # pinned\n  newTag: v5\n  newName: m.example/web\n";
    for (resources, inputs, expected) in [
        ("../base", ".", followed.to_owned()),
        ("../base", "prod", stayed.to_owned()),
        ("../base", "prod --sources base", stayed.to_owned()),
        (
            "../base, https://example.com/more",
            ".",
            format!("{stayed}- name: m.example/web\n  newTag: v5\n"),
        ),
    ] {
        let files = overlay(resources);
        for _ in 0..2 {
            files.shell(&format!("{MIRROR} {inputs} --strict")).succeeded();
            assert_eq!(entries(&files), expected, "{inputs}");
        }
    }
}

#[test]
fn the_entries_of_flux_and_argo_follow_too() {
    let flux = "{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, spec: {path: ./apps, images: [{name: a.io/web, newTag: v5}]}}";
    let argo =
        "{kind: Application, spec: {source: {path: apps, kustomize: {images: ['a.io/web:v6']}}}}";
    let files = Sandbox::with(&[
        ("apps/web.yaml", &pod("web", "a.io/web")),
        ("flux.yaml", flux),
        ("argo.yaml", argo),
    ]);
    files.shell(&format!("{MIRROR} .")).succeeded();
    assert_eq!(
        [files.read("flux.yaml"), files.read("argo.yaml")],
        [flux, argo].map(|it| it.replace("a.io", "m.example"))
    );
}

#[test]
fn what_a_patch_lacks_is_left_alone_unless_its_file_is_named() {
    let inline = "patches:\n- path: patch.yaml\n- patch: '{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: c, env: [{name: N, value: a}]}]}}'\n";
    let files = Sandbox::with(&[
        ("kustomization.yaml", inline),
        ("patch.yaml", &pod("a", "x")),
        ("a.yaml", &pod("a", "x")),
    ]);
    files
        .shell("krm-replace get --check '@containers.[no workingDir].name' .")
        .exited(3, &["a.yaml:6", "note"]);
    let default = "krm-replace set --kind Pod --overwrite false '@containers.*.workingDir' /srv -i";
    files.shell(&format!("{default} .")).exited(0, &["kustomization.yaml, patch.yaml"]);
    assert_eq!(
        [files.read("patch.yaml"), files.read("kustomization.yaml")],
        [pod("a", "x"), inline.into()]
    );
    files.shell(&format!("{default} patch.yaml --sources kustomization.yaml")).succeeded();
    assert_eq!(files.read("patch.yaml"), files.read("a.yaml"));

    let typed = |kind| {
        files
            .shell(&format!(
                "krm-replace set --kind {kind} --optional '@containers.*.env.0.value' 7 -i ."
            ))
            .succeeded()
    };
    typed("Job");
    assert_eq!(files.read("kustomization.yaml"), inline);
    typed("Pod");
    assert_eq!(files.read("kustomization.yaml"), inline.replace("value: a", "value: \"7\""));
}

#[test]
fn a_tag_and_its_digest_are_promoted_together_and_entries_count_first() {
    let files = overlay("../base");
    files.write("next/web.yaml", pod("web", &format!("a.io/web:v0@{DIGEST}")));
    files.shell("krm-replace copy '@images.*.tag' --from next -i prod").succeeded();
    assert!(entries(&files).ends_with(&format!("newTag: v0\n  digest: {DIGEST}\n")));
    files.write("next/web.yaml", pod("web", "a.io/web:v0"));
    files.shell("krm-replace copy '@images.*' --from base --from prod -i next").succeeded();
    assert_eq!(files.read("next/web.yaml"), pod("web", &format!("a.io/web:v0@{DIGEST}")));
}

#[test]
fn counterparts_are_found_by_name_namespace_path_and_merge_key() {
    let app = |namespace, env| {
        format!(
            "{{apiVersion: v1, kind: Pod, metadata: {{name: a, namespace: {namespace}}}, spec: {{containers: [{{name: c, env: {env}}}]}}}}\n"
        )
    };
    let files = Sandbox::with(&[
        (
            "from/a.yaml",
            &[
                app("x", "[{name: B, value: xb}, {name: A, value: xa}]"),
                app("z", "[{name: A, value: za}]"),
            ]
            .join("---\n"),
        ),
        ("from/one/values.yaml", "n: 1\n"),
        ("from/two/values.yaml", "n: 2\n"),
        ("to/a.yaml", &app("x", "[{name: A, value: old}, {name: C, value: own}]")),
        ("to/two/values.yaml", "n: 0\n"),
    ]);
    let copy =
        |path| files.shell(&format!("krm-replace copy --explain '{path}' --from from -i to"));
    copy("@containers.*.env.*.value")
        .exited(0, &["env.1.value: skipped, because it has no counterpart"]);
    assert_eq!(files.read("to/a.yaml"), app("x", "[{name: A, value: xa}, {name: C, value: own}]"));
    copy("n").succeeded();
    assert_eq!(files.read("to/two/values.yaml"), "n: 2\n");
    copy("@containers.*.env.[name=C].value").refused(&["no field at", "counterpart"]);
    files.write("from/b.yaml", app("x", "[{name: A, value: other}]"));
    copy("@containers.*.env.*.value").refused(&["disagree", "from/a.yaml", "from/b.yaml"]);
}

#[test]
fn only_what_the_sources_render_is_promoted() {
    let files = overlay("../base");
    files.write("next/web.yaml", pod("web", "a.io/web:v0"));
    files.write(
        "unused/kustomization.yaml",
        "{kind: Component, images: [{name: a.io/web, newTag: TAG}]}",
    );
    let copy = |from: &str| files.shell(&format!("krm-replace copy '@images.*' {from} -i next"));
    copy("--from base --from unused").succeeded();
    assert_eq!(files.read("next/web.yaml"), pod("web", "a.io/web:v1"));

    files.write("dev/kustomization.yaml", "resources: [../base]\n");
    copy("--from base --from prod --from dev").refused(&["disagree", "a.io/web:v1", "a.io/web:v5"]);

    let pins =
        "resources: [../base]\nimages: [{name: a.io/web, newTag: v7}, {name: db, newTag: v2}]\n";
    files.write("dev/kustomization.yaml", pins);
    files.write("next/kustomization.yaml", "images: [{name: a.io/web, tagSuffix: -arm}]\n");
    copy("--from dev").succeeded();
    assert!(
        files.read("next/web.yaml").ends_with(":v7\n")
            && !files.read("next/kustomization.yaml").contains("v7")
    );
}

#[test]
fn an_entry_whose_new_name_is_a_variable_still_follows() {
    let files = overlay("../base");
    files.write(
        "prod/kustomization.yaml",
        files.read("prod/kustomization.yaml") + "  newName: ${HOST}/web\n",
    );
    files
        .shell(&format!("{MIRROR} ."))
        .exited(0, &["warning", "prod/kustomization.yaml", "${HOST}/web"]);
    assert_eq!(
        entries(&files),
        "- name: m.example/web # pinned\n  newTag: v5\n  newName: ${HOST}/web\n"
    );
}

#[test]
fn a_copied_entry_comes_with_its_comments_and_quotes() {
    let new = "  # why\n  b: \"x\" # how\n";
    let staging = format!("a:\n{new}  c: 2 # theirs\n");
    let files = Sandbox::with(&[("staging.yaml", &staging), ("prod.yaml", "a:\n  c: 1 # own\n")]);
    for (path, c) in [("a", 2), ("--create a.b", 1)] {
        let copied =
            files.run(&format!("krm-replace copy {path} --from staging.yaml prod.yaml"), "");
        assert_eq!(copied.succeeded().out, format!("a:\n  c: {c} # own\n{new}"));
    }
}

#[test]
fn kustomizations_that_include_each_other_end() {
    let files = overlay("../base, ../loop");
    files.write("loop/kustomization.yaml", "{resources: [../prod], components: [../part]}");
    files.write("part/kustomization.yaml", "{kind: Component, components: [../part, .]}");
    files.shell(&format!("{MIRROR} .")).succeeded();
    assert!(entries(&files).contains("name: m.example/web"));
}

#[test]
fn a_patch_gets_no_list_that_would_replace_that_of_its_resource() {
    let base = pod("a", "x") + "    args: [--port=80]\n";
    let files = Sandbox::with(&[
        ("kustomization.yaml", "patches: [{path: p.yaml}]"),
        ("p.yaml", &pod("a", "x")),
        ("a.yaml", &base),
    ]);
    for edit in ["args.--v 4", "args.- last"] {
        files
            .run(&format!("krm-replace set --create @containers.*.{edit} -i ."), "")
            .exited(0, &["note", "p.yaml"]);
    }
    assert_eq!(
        [files.read("a.yaml"), files.read("p.yaml")],
        [base.replace("80", "80, --v=4, last"), pod("a", "x")]
    );
    files.run("krm-replace set --create @containers.*.env.[name=A].value a -i .", "").succeeded();
    assert!(files.read("p.yaml").contains("name: A"));
}

#[test]
fn an_image_transformer_is_an_entry() {
    let transformer = "{apiVersion: builtin, kind: ImageTagTransformer, metadata: {name: t}, imageTag: {name: a.io/web, newTag: v5}}";
    let files = Sandbox::with(&[("t.yaml", transformer), ("a.yaml", &pod("a", "a.io/web"))]);
    files.shell(&format!("{MIRROR} .")).succeeded();
    assert_eq!(files.read("t.yaml"), transformer.replace("a.io", "m.example"));
}

#[test]
fn what_may_override_a_chosen_image_gets_a_note() {
    let image = "image: {repository: acme/a, tag: v1}\n";
    for (more, word) in [
        ("global: {imageRegistry: a.io}", "imageRegistry"),
        ("helm: {parameters: [{name: web.image.tag, value: v0}]}", "parameters"),
        ("images: {repository: acme, tag: v1}", "only the start"),
    ] {
        Sandbox::new()
            .run("krm-replace set @images.[name=acme/a].tag v2", [image, more].concat())
            .exited(0, &["note", word]);
    }
}

#[test]
fn an_audit_sees_templates_and_fails_on_a_slip() {
    let template = "{{- if .Values.a }}\nimage: nginx:latest\n{{- end }}\n";
    let files = Sandbox::with(&[
        ("Chart.yaml", "name: a\n"),
        ("templates/a.yaml", template),
        ("a.yaml", &pod("a", "x:1")),
    ]);
    let check = |arguments: &str| files.shell(&format!("krm-replace get --check {arguments} ."));
    check("'@images.[tag=latest]'").exited(3, &["templates/a.yaml:2"]);
    check("'@images.[tag=2]'").succeeded();
    check("'@image.[tag=1]'").refused(&["did you mean @images"]);
    check("'@images.[tags=1]'").refused(&["no part named tags"]);
    check("'@containers.*.[no readinessProbe]'").refused(&["[if no readinessProbe]"]);
    check("'**.[name=a].name'").refused(&["[if name=a]"]);
    check("--where 'if kind=Pod' kind").refused(&["write kind=Pod"]);
    check("--where '[kind=Pod]' kind").refused(&["write kind=Pod"]);
    check("--kind Pod spec.hostNetwrk").refused(&["hostNetwork"]);
    check("--kind pod metadata").refused(&["kind: Pod"]);
}

#[test]
fn a_directory_has_the_files_that_its_kustomizations_list() {
    let listed = ["a/web.manifest", "a/p.txt", "a/.more/p.yaml"];
    let files = Sandbox::with(&[(
        "a/Kustomization",
        "resources: [web.manifest]\npatches: [{path: p.txt}, {path: .more/p.yaml}, {path: kept.txt}]\n",
    )]);
    let unlisted = ["a/other.txt", "a/.more/other.yaml", "a/kept.txt"];
    listed.iter().chain(&unlisted).for_each(|it| files.write(it, pod("web", "x:1")));
    files.shell("krm-replace set '@images.*.tag' 2 --exclude kept.txt -i .").succeeded();
    assert_eq!(listed.map(|it| files.read(it)), [(); 3].map(|()| pod("web", "x:2")));
    assert_eq!(unlisted.map(|it| files.read(it)), [(); 3].map(|()| pod("web", "x:1")));
}

#[test]
fn a_patch_escapes_a_reject_only_by_what_it_has() {
    let rule = |test| {
        format!(
            "[{{sourceValue: x:2, targets: [{{select: {{kind: Pod}}, reject: [{{where: '{test}'}}], fieldPaths: ['@containers.*.image']}}]}}]"
        )
    };
    let patches = "patches: [{path: p.yaml}, {patch: '{kind: Pod, metadata: {name: a}, spec: {containers: [{name: c, image: x:1}]}}'}]";
    for (test, image) in
        [("has spec.hostname", "x:1"), ("no spec.subdomain", "x:1"), ("metadata.name=b", "x:2")]
    {
        let files = Sandbox::with(&[
            ("kustomization.yaml", patches),
            ("p.yaml", &pod("a", "x:1")),
            ("a.yaml", &(pod("a", "x:1") + "  hostname: a\n")),
            ("b.yaml", &(pod("c", "x:1") + "  subdomain: c\n")),
            ("rules.yaml", &rule(test)),
        ]);
        files.shell("krm-replace -c rules.yaml -i .").succeeded();
        assert_eq!(
            [files.read("p.yaml"), files.read("kustomization.yaml")],
            [pod("a", image), patches.replace("x:1", image)],
            "{test}"
        );
    }
}

#[test]
fn a_components_entry_does_not_catch_an_image_of_another_overlay() {
    let kustomization = "{resources: [web.yaml], components: [../part]}";
    for images in [["a.io/web", "b.io/web"], ["b.io/web", "a.io/web"]] {
        let files = Sandbox::with(&[
            ("one/kustomization.yaml", kustomization),
            ("one/web.yaml", &pod("web", images[0])),
            ("two/kustomization.yaml", kustomization),
            ("two/web.yaml", &pod("web", images[1])),
            (
                "part/kustomization.yaml",
                "{kind: Component, images: [{name: a.io/web, newTag: v5}]}",
            ),
        ]);
        files.shell(&format!("{MIRROR} .")).refused(&["part/kustomization.yaml:1 would now set"]);
    }
}

#[test]
fn a_new_tag_with_a_new_digest_keeps_that() {
    let new = DIGEST.replace('0', "f");
    for spelling in [
        "image: {repository: a/b, tag: TAG, digest: 'DIGEST'}",
        "{image: a/b, tag: TAG, sha: 'DIGEST'}",
        "image: {repository: a/b, tag: 'TAG@DIGEST'}",
        "{kind: Kustomization, images: [{name: a/b, newTag: TAG, digest: 'DIGEST'}]}",
    ] {
        let pinned = |tag, digest| spelling.replace("TAG", tag).replace("DIGEST", digest);
        let files = Sandbox::with(&[
            ("old.yaml", &pinned("v1", DIGEST)),
            ("new.yaml", &pinned("v2", &new)),
        ]);
        for edit in [format!("set @images.* a/b:v2@{new}"), "copy @images.* --from new.yaml".into()]
        {
            assert_eq!(
                files.run(&format!("krm-replace {edit} old.yaml"), "").succeeded().out,
                pinned("v2", &new)
            );
        }
    }
}

fn patched(patches: &str) -> Sandbox {
    let base = pod("a", "x").replace("{name: a}", "{name: a, labels: {old: v}}");
    let kustomization = format!("resources: [a.yaml]\npatches: [{patches}]\n");
    Sandbox::with(&[
        ("kustomization.yaml", &kustomization),
        ("p.yaml", &pod("a", "x")),
        ("a.yaml", &base),
    ])
}

#[test]
fn what_has_to_come_last_is_added_to_the_resource_and_not_to_its_patch() {
    for edit in [
        "--yaml --merge @podSpec '{containers: [{name: new}]}'",
        "--yaml --create @podSpec.initContainers.- '{name: new}'",
        "--yaml --create --insert after @podSpec.initContainers.0 '{name: new}'",
        "--create '@containers.*.env.[name=new].value' '$(HOST)'",
    ] {
        let files = patched("{path: p.yaml}");
        files.shell(&format!("krm-replace set {edit} -i .")).succeeded();
        assert!(
            files.read("a.yaml").contains("new") && !files.read("p.yaml").contains("new"),
            "{edit}"
        );
    }
}

#[test]
fn a_renamed_label_does_not_cut_a_patch_loose() {
    let files = patched(
        "{target: {labelSelector: old=v}, patch: '[{op: add, path: /spec/hostname, value: h}]'}",
    );
    let rename = "krm-replace rename metadata.labels.old new --optional -i .";
    files.run(rename, "").refused(&["kustomization.yaml:2 would no longer set spec.hostname"]);
    files
        .run("krm-replace set --name a metadata.labels.old w .", "")
        .refused(&["would no longer set"]);
    let both = "- {sourceValue: new=v, targets: [{select: {file: '*'}, fieldPaths: ['**.labelSelector']}]}\n\
- {sourceValue: new, targets: [{select: {kind: Pod}, fieldPaths: [metadata.labels.old], options: {key: true, optional: true}}]}";
    files.run("krm-replace -c - -i .", both).succeeded();
}

#[test]
fn the_keys_of_a_kustomization_count_in_any_letter_case() {
    let files = overlay("../base");
    let kustomization = "Resources: [../base]\nImages: [{Name: a.io/web, newtag: v5}]\n";
    files.write("prod/kustomization.yaml", kustomization);
    files.shell(&format!("{MIRROR} . && krm-replace set '@images.*.tag' v6 -i .")).succeeded();
    assert_eq!(
        files.read("prod/kustomization.yaml"),
        kustomization.replace("a.io", "m.example").replace("v5", "v6")
    );
}

#[test]
fn inline_patches_correspond_by_what_they_patch() {
    let patch = |name, image| {
        format!(
            "- patch: '{{kind: Pod, metadata: {{name: {name}}}, spec: {{containers: [{{name: c, image: {image}}}]}}}}'\n"
        )
    };
    let files = Sandbox::with(&[
        (
            "from/kustomization.yaml",
            &["patches:\n".into(), patch("b", "b2"), patch("a", "a2")].concat(),
        ),
        (
            "to/kustomization.yaml",
            &["patches:\n".into(), patch("a", "a1"), patch("b", "b1")].concat(),
        ),
    ]);
    let copied = files.run("krm-replace copy @containers.*.image --from from to", "").succeeded();
    assert_eq!(copied.out, files.read("to/kustomization.yaml").replace('1', "2"));
}

#[test]
fn the_literals_of_a_secret_generator_are_masked() {
    let kustomization = "secretGenerator:\n- name: s\n  literals:\n  - pw=hunter22\nnamespace: a\n";
    let files = Sandbox::with(&[("kustomization.yaml", kustomization)]);
    for edit in ["namespace b", "secretGenerator.0.literals.pw hunter33"] {
        let ran = files.run(&format!("krm-replace set {edit} --diff --explain ."), "").succeeded();
        let shown = ran.out + &ran.err;
        assert!(shown.contains("name: s") && !shown.contains("hunter"), "{shown}");
    }
}

#[test]
fn the_files_of_a_secret_generator_are_masked() {
    let whole =
        "secretGenerator:\n- {name: s, envs: [keys/db.env], files: [app.toml, key=app.yaml]}\n";
    let broken = &format!("{whole}[");
    for (kustomization, file, text, edited) in [
        (
            whole,
            "keys/db.env",
            "#pw=hunter0\nold=hunter1\nold=hunter2\npw=hunter3\n",
            "pw=hunter9\n",
        ),
        (whole, "app.toml", "old = 'hunter1' # hunter2\npw = 'hunter3'\n", "pw = 'hunter9'\n"),
        (whole, "app.yaml", "# hunter0\nold: {a: hunter1}\npw: hunter3\n", "pw: hunter9\n"),
        (broken, "app.yaml", "old: hunter1\npw: hunter3\n", "pw: hunter9\n"),
    ] {
        let files = Sandbox::with(&[("kustomization.yaml", kustomization), (file, text)]);
        let run = |line: &str| files.run(&format!("krm-replace {line} {file}"), "");
        let ran = run("set pw hunter9 --diff --explain").succeeded();
        let diff = " old: \"***\"\n-pw: \"***\"\n+pw: \"*** (changed)\"\n";
        assert!(ran.out.ends_with(diff), "{}", ran.out);
        let others = ["set pw.a.b hunter9", "get --check pw", "set --placeholder 3 pw y --diff"];
        for ran in others.map(run).into_iter().chain([ran]) {
            let shown = ran.out + &ran.err;
            assert!(shown.contains("pw") && !shown.contains("hunter"), "{shown}");
        }
        assert!(run("set pw hunter9").succeeded().out.ends_with(edited));
    }
    let files = Sandbox::with(&[("kustomization.yaml", whole), ("app.yaml", "a: b: hunter1\n")]);
    let ran = files.run("krm-replace get a .", "");
    assert!(ran.err.contains("app.yaml:1:") && !ran.err.contains("hunter"), "{}", ran.err);
}

#[test]
fn a_digest_that_was_only_carried_along_is_still_stale() {
    let rule = |path, value, options| {
        format!(
            "- {{sourceValue: {value}, targets: [{{select: {{file: '*'}}, fieldPaths: ['{path}'], options: {{{options}}}}}]}}\n"
        )
    };
    let input = format!("image: a.io/b:v1@{DIGEST}\n");
    for rules in [
        rule("@images.*.registry", "m.io", "") + &rule("@images.*.tag", "v2", ""),
        rule("image.registry", "m.io", "") + &rule("image.tag", "v2", ""),
        rule("@images.*", "m.io", "placeholder: a.io") + &rule("@images.*.tag", "v2", ""),
        rule("@images.*", "m.io/b:v2", "placeholder: 'a.io/b:v1'"),
    ] {
        assert_eq!(
            crate::support::replace(&rules, &input).succeeded().out,
            "image: m.io/b:v2\n",
            "{rules}"
        );
    }
}

#[test]
fn a_digest_outlives_its_tag_and_is_a_default_for_an_entry_with_one() {
    let unpinned = "{kind: Kustomization, images: [{name: a, newTag: v1}]}";
    for (edit, before, after) in [
        (
            "delete @images.*.tag",
            "image: {repo: a, tag: 'v1', digest: 'D'}",
            "image: {repo: a, tag: '', digest: 'D'}",
        ),
        (
            "delete @images.*.tag",
            "image: {repo: a, tag: 'v1@D', digest: ''}",
            "image: {repo: a, tag: '', digest: 'D'}",
        ),
        (
            "set --overwrite false @images.*.digest D",
            unpinned,
            &unpinned.replace("v1", "v1, digest: \"D\""),
        ),
    ] {
        let [edit, before, after] = [edit, before, after].map(|it| it.replace('D', DIGEST));
        let edited = Sandbox::new().run(&format!("krm-replace {edit}"), before).succeeded().out;
        assert_eq!(crate::support::values(&edited), crate::support::values(&after));
    }
}

#[test]
fn images_that_share_an_anchor_change_each_on_its_own() {
    let input = "a: {image: {repository: a, tag: &t v1}}\nb: {image: {repository: b, tag: *t}}\nlabel: *t\n";
    let set = |arguments| {
        Sandbox::new().run(&format!("krm-replace set {arguments} v2"), input).succeeded().out
    };
    let all = input.replace("v1", "v2");
    assert_eq!(set("@images.*.tag"), all);
    assert_eq!(set("--follow-aliases @images.[name=a].tag"), all);
    assert_eq!(set("@images.[name=a].tag"), all.replace("tag: *t", "tag: v1"));
    let shared = "a: {image: {repository: &r a/b}}\nb: {image: {registry: q.io, repository: *r}}\n";
    let mirrored = Sandbox::new().shell(&format!(
        "echo '{shared}' | krm-replace set '@images.*.registry' m.io | krm-replace get '@images.*'"
    ));
    assert_eq!(mirrored.succeeded().out, "m.io/a/b\nm.io/a/b\n");
}

#[test]
fn a_patch_is_edited_only_where_its_resource_is() {
    let inline = "{patch: '{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: c, image: x}]}}'}";
    for (edit, is_edited) in [
        // kustomize puts the container that is patched first.
        ("--kind Pod @podSpec.containers.0.image", true),
        ("-l old!=v --optional @containers.*.image", false),
        ("-l old=v @containers.*.image", true),
        ("--where metadata.labels.old=v @containers.*.image", true),
    ] {
        let files = patched(&format!("{{path: p.yaml}}, {inline}"));
        files.write(
            "a.yaml",
            files.read("a.yaml").replace("  - name: c", "  - {name: first, image: x}\n  - name: c"),
        );
        let said = files.run(&format!("krm-replace set {edit} new -i ."), "").succeeded().err;
        let edited = ["p.yaml", "kustomization.yaml"].map(|it| files.read(it).contains("new"));
        assert_eq!(edited, [is_edited; 2], "{edit}");
        assert_eq!(said, "", "{edit}");
    }
    let files = patched(inline);
    let rule = "[{source: {self: true, fieldPath: metadata.name}, targets: [{select: {kind: Pod}, fieldPaths: ['@containers.*.workingDir'], options: {create: true}}]}]";
    files.run("krm-replace -c - -i .", rule).succeeded();
    assert!(files.read("a.yaml").contains("workingDir: a"));
}

#[test]
fn the_comments_of_a_copied_list_stay_with_their_elements() {
    let files = Sandbox::with(&[
        (
            "from.yaml",
            "env:\n# seconds\n- {name: NEW, value: n}\n- {name: A, value: b}\n- {name: C}\n",
        ),
        ("to.yaml", "env:\n# never\n- {name: OLD, value: o}\n# why\n- {name: A, value: a}\n"),
    ]);
    let copied = files.run("krm-replace copy env --from from.yaml to.yaml", "").succeeded().out;
    assert!(
        copied.contains("# why\n- {name: A, value: b}")
            && copied.contains("# seconds")
            && !copied.contains("never"),
        "{copied}"
    );
}
