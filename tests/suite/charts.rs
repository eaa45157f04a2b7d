//! The images in a chart's values, whose templates say how they are read.

use crate::support::Sandbox;

fn chart(values: &str, image: &str, is_yaml: bool) -> Sandbox {
    let head = if is_yaml { "" } else { "{{- if true }}{{ end }}\n" };
    Sandbox::with(&[
        ("c/Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}"),
        ("c/values.yaml", values),
        ("c/templates/a.yaml", &format!("{head}kind: A\nimage: '{image}'\n")),
        ("other/Chart.yaml", "{apiVersion: v2, name: other, version: 1.0.0}"),
        (
            "other/templates/a.yaml",
            "kind: A\nimage: '{{ .Values.image.tag }}@{{ .Values.image.sha }}'\n",
        ),
    ])
}

#[test]
fn an_empty_digest_takes_the_form_that_the_templates_expect() {
    let hex = "a".repeat(64);
    for (key, action, prefix) in [
        ("sha", "@{{ .Values.image.sha }}", "sha256:"),
        ("sha", "@sha256:{{ .Values.image.sha }}", ""),
        ("sha", "{{ with $.Values.image }}@sha256:{{ .sha }}{{ end }}", ""),
        ("digest", "@sha256:{{ .Values.image.digest }}", ""),
        ("digest", "@{{ .Values.image.digest }}", "sha256:"),
        ("digest", "@sha256:{{ index .Values.image \"digest\" }}", ""),
    ] {
        for is_yaml in [true, false] {
            let values = format!("image: {{repository: a, tag: v1, {key}: ''}}\n");
            let files =
                chart(&values, &format!("{{{{ .Values.image.repository }}}}{action}"), is_yaml);
            files
                .run(&format!("krm-replace set @images.*.digest sha256:{hex} -i ."), "")
                .succeeded();
            assert_eq!(
                files.read("c/values.yaml"),
                values.replace("''", &format!("'{prefix}{hex}'"))
            );
        }
    }
}

#[test]
fn a_tag_is_created_only_if_the_templates_may_read_it() {
    let set = |image| {
        chart("image: {repository: a}\n", image, false)
            .run("krm-replace set @images.*.tag v2 -i .", "")
    };
    set("{{ .Values.image.repository }}:{{ .Chart.AppVersion }}").refused(&["read no `tag`"]);
    set("{{ .Values.image.repository }}:{{ .Values.image.tag }}").succeeded();
    set("{{ .Values.image.repository }}:{{ include \"tag\" .Values.image }}").succeeded();
}

#[test]
fn an_empty_key_that_the_templates_do_not_read_is_not_filled_in() {
    let values = "image: {repository: a, tag: '', version: v1, digest: ''}\n";
    let files = chart(values, "{{ .Values.image.repository }}:{{ .Values.image.version }}", false);
    for (part, value) in
        [("tag", "v2".to_owned()), ("digest", format!("sha256:{}", "a".repeat(64)))]
    {
        let ran = files.run(&format!("krm-replace set @images.*.{part} {value} -i ."), "");
        ran.refused(&[&format!("read no `{part}`")]);
    }
}

#[test]
fn a_digest_that_the_run_replaces_gets_no_note() {
    let [old, new] = ["1", "2"].map(|digit| format!("sha256:{}", digit.repeat(64)));
    let rule = |part, value| {
        format!(
            "- {{sourceValue: '{value}', targets: [{{select: {{}}, fieldPaths: ['@images.*.{part}']}}]}}\n"
        )
    };
    let input = format!(
        "kind: A\na: {{image: 'a:1@{old}'}}\nimage: {{repository: b, tag: v1, sha: '{}'}}\n",
        &old[7..]
    );
    let ran =
        crate::support::replace(&(rule("tag", "v2") + &rule("digest", &new)), input).succeeded();
    assert_eq!(ran.err, "");
    assert!(ran.out.contains(&format!("sha: '{}'", &new[7..])), "{}", ran.out);
}

#[test]
fn a_named_image_gets_remarks_only_on_what_may_belong_to_it() {
    for (file, text, is_meant) in [
        ("logs/values.yaml", "global: {imageRegistry: m.io}\nimage: {tag: v7}", false),
        ("logs/values.yaml", "image: ${REGISTRY}/logs:v7", false),
        ("logs/values.yaml", "image: ${REGISTRY}/app:v7", true),
        ("logs/values.yaml", "image: ${IMAGE}", true),
        ("shop/prod.yaml", "image: {tag: v7}", true),
        ("shop/prod.yaml", "redis: {sidecarImage: {tag: v7}}", false),
        ("shop/prod.yaml", "global: {imageRegistry: m.io}", true),
        ("prod/values.yaml", "shop: {image: {tag: v7}}", true),
        ("prod/release.yaml", "chart: ./shop\nvalues: {image: {tag: v7}}", true),
    ] {
        let own = ("shop/values.yaml", "image: {repository: a.io/app, tag: v1}");
        let line = "krm-replace set @images.[name=a.io/app].tag v2 -i .";
        let said = Sandbox::with(&[own, (file, text)]).run(line, "").succeeded().err;
        assert_eq!(!said.is_empty(), is_meant, "{file}: {text}: {said}");
    }
}
