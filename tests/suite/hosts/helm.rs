//! `examples/helm-post-renderer`, under the real Helm 3 and Helm 4.

use crate::support::{Ran, Sandbox, config, project, run};

const RULES: &str = "--post-renderer krm-replace --post-renderer-args --config=rules.yaml";
const FILENAME_ANNOTATION: &str = "postrender-filename";

struct Helm {
    program: &'static str,
    files: Sandbox,
}

impl Helm {
    fn three() -> Self {
        Self::in_example("helm3")
    }

    fn four() -> Self {
        let helm = Self::in_example("helm4");
        helm.run("plugin install ./plugin").succeeded();
        helm
    }

    fn in_example(program: &'static str) -> Self {
        Self { program, files: Sandbox::copy_of(&project().join("examples/helm-post-renderer")) }
    }

    /// Helm 3 complains about Helm 4's plugins, and neither may touch those of the user.
    fn run(&self, arguments: &str) -> Ran {
        let mut command = self.files.command(self.program);
        for home in ["HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME"] {
            command.env(home, self.files.path(".helm").join(home));
        }
        run(command.env_remove("HELM_PLUGINS").args(arguments.split_whitespace()), "")
    }

    fn template(&self, more: &str) -> Ran {
        self.run(&format!("template shop ./chart {RULES} {more}"))
    }

    fn with_rules(self, rules: &str) -> Self {
        self.files.write("rules.yaml", config(rules));
        self
    }
}

fn hook(rendered: &str) -> &str {
    rendered.split("---\n").find(|document| document.contains("helm.sh/hook:")).unwrap()
}

#[test]
#[ignore = "needs Helm 3"]
fn helm_3_sends_everything_but_the_hooks() {
    let helm = Helm::three();
    let rendered = helm.template("").succeeded().out;
    assert_eq!(rendered, helm.files.read("expected-helm3.yaml"));
    assert!(hook(&rendered).contains("image: example.com/shop"), "{rendered}");
}

#[test]
#[ignore = "needs Helm 4"]
fn helm_4_sends_the_hooks_too() {
    let helm = Helm::four();
    let rendered = helm.template("").succeeded().out;
    assert_eq!(rendered, helm.files.read("expected-helm4.yaml"));
    assert!(hook(&rendered).contains("image: mirror.example.com/shop"), "{rendered}");
}

#[test]
#[ignore = "needs Helm 3 and 4"]
fn a_pipe_reaches_the_hooks_and_notes_the_repeated_label() {
    for helm in [Helm::three(), Helm::four()] {
        let rendered = helm.run("template shop ./chart").succeeded().out;
        let piped =
            helm.files.run("krm-replace -c rules.yaml", rendered).exited(0, &["note", "app"]);
        assert!(hook(&piped.out).contains("image: mirror.example.com/shop"), "{}", piped.out);
        assert_eq!(
            piped.out.matches("    app: shop\n    app: shop\n    team: payments\n").count(),
            1
        );
    }
}

#[test]
#[ignore = "needs Helm 3 and 4"]
fn a_parameter_is_one_more_argument() {
    let rules = "- {source: {param: tag}, targets: [{select: {}, fieldPaths: ['@containers.[name=shop].image.tag']}]}";
    for helm in [Helm::three(), Helm::four()] {
        let ran =
            helm.with_rules(rules).template("--post-renderer-args --set=tag=1.10").succeeded();
        assert!(ran.out.contains("image: example.com/shop:1.10\n"), "{}", ran.out);
    }
}

/// Helm reads its annotation back to name each document's template, so the `# Source:` lines show
/// whether it survived.
#[test]
#[ignore = "needs Helm 4"]
fn the_annotation_of_helm_4_is_not_the_users() {
    let copy = "- source: {kind: Job, fieldPath: metadata.annotations}\n  \
                targets: [{select: {kind: Deployment}, fieldPaths: [spec.template.metadata.annotations], options: {create: true}}]";
    let target = |value: &str, path: &str| {
        format!(
            "- {{sourceValue: {value}, targets: [{{select: {{kind: Job}}, fieldPaths: ['{path}']}}]}}"
        )
    };
    for (rules, text, count) in [
        (copy.to_owned(), "helm.sh/hook: pre-install", 2),
        (target("post-install", "metadata.annotations.*"), "post-install", 1),
        (target("{owner: me}", "metadata.annotations"), "owner: me", 1),
        (target("null", "metadata.annotations"), "helm.sh/hook", 0),
    ] {
        let rendered = Helm::four().with_rules(&rules).template("").succeeded().out;
        assert_eq!(rendered.matches(text).count(), count, "{rules}\n{rendered}");
        assert!(!rendered.contains(FILENAME_ANNOTATION), "{rules}\n{rendered}");
        for template in ["deployment", "migrate"] {
            let source = format!("# Source: shop/templates/{template}.yaml\n");
            assert!(rendered.contains(&source), "{rules}\n{rendered}");
        }
    }
}

#[test]
#[ignore = "needs Helm 3 and 4"]
fn a_chart_that_renders_nothing_needs_allow_empty() {
    const NOTHING: &str = "--set enabled=false";
    let allowed = format!("{NOTHING} --post-renderer-args --allow-empty");
    let helm = Helm::three();
    helm.template(NOTHING).exited(1, &["--allow-empty"]);
    assert_eq!(helm.template(&allowed).succeeded().out.trim(), "");

    // Helm 4 refuses empty output from any post-renderer, so there only a pipe can succeed.
    let helm = Helm::four();
    helm.template(&allowed).exited(1, &["empty output"]);
    let rendered = helm.run(&format!("template shop ./chart {NOTHING}")).succeeded().out;
    let piped = helm.files.run("krm-replace -c rules.yaml --allow-empty", rendered).succeeded();
    assert_eq!(piped.out.trim(), "");
}

#[test]
#[ignore = "needs Helm 3 and 4"]
fn a_failure_shows_under_helm_3_and_in_the_log_file_under_helm_4() {
    const CAUSE: &str = "Deployment/shop has no spec.replicas";
    let rules =
        "- {sourceValue: 3, targets: [{select: {kind: Deployment}, fieldPaths: [spec.replicas]}]}";
    Helm::three().with_rules(rules).template("").exited(1, &[CAUSE]);

    let helm = Helm::four().with_rules(rules);
    let failed = helm.template("--post-renderer-args --log-file=krm-replace.log").refused(&[]);
    assert!(!failed.err.contains(CAUSE), "Helm 4 now shows stderr:\n{}", failed.err);
    let log = helm.files.read("krm-replace.log");
    assert!(log.contains(CAUSE), "{log}");
}
