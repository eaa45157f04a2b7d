//! The inputs of the benchmark.

use std::fmt::Write;

const BROAD_RULES: usize = 10;
pub const HEADER: &str =
    "apiVersion: krm-replace.dev/v1\nkind: Replacements\nmetadata:\n  name: rules\n";

/// Applications of three resources each. The first ten rules edit every Deployment, the rest one each.
pub struct Workload {
    pub documents: Vec<String>,
    /// The `replacements` key, which is the same for us and for the built-in.
    pub rules: String,
    pub yq: String,
}

impl Workload {
    /// With `is_varied`, no two Deployments have the same structure.
    pub fn new(apps: usize, rules: usize, is_varied: bool) -> Self {
        let settings = repeat(rules, |k| format!("  k{k}: value-{k}\n"));
        let mut documents = vec![format!(
            "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\ndata:\n{settings}"
        )];
        documents.extend((0..apps).flat_map(|number| application(number, is_varied)));
        let (mut config, mut yq) = ("replacements:\n".to_owned(), Vec::new());
        for k in 0..rules {
            let main = r#".spec.template.spec.containers[] | select(.name == "main")"#;
            let (name, path, filter) = match k {
                ..BROAD_RULES => (
                    ".*".to_owned(),
                    format!("env.[name=VAR_{k}_X].value"),
                    format!(r#"{main} | .env[] | select(.name == "VAR_{k}_X") | .value"#),
                ),
                _ => (format!("app-{}", k % apps), "image".to_owned(), format!("{main} | .image")),
            };
            let (ours, theirs) = if k < BROAD_RULES {
                Default::default()
            } else {
                (format!(", name: {name}"), format!(r#" and .metadata.name == "{name}""#))
            };
            config += &format!(
                "- source: {{kind: ConfigMap, name: settings, fieldPath: data.k{k}}}\n  targets:\n  - select: {{kind: Deployment{ours}}}\n"
            );
            config += &format!(
                "    fieldPaths:\n    - spec.template.spec.containers.[name=main].{path}\n"
            );
            yq.push(format!(r#"(select(.kind == "Deployment"{theirs}) | {filter}) = "value-{k}""#));
        }
        Self { documents, rules: config, yq: yq.join(" |\n") }
    }

    pub fn stream(&self) -> String {
        self.documents.join("---\n")
    }

    pub fn config(&self) -> String {
        [HEADER, &self.rules].concat()
    }

    pub fn resource_list(&self) -> String {
        let indent = |text: &str| repeat_over(text.lines(), |line| format!("  {line}\n"));
        let items = repeat_over(&self.documents, |document| format!("-{}", &indent(document)[1..]));
        format!(
            "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n{items}functionConfig:\n{}",
            indent(&self.config())
        )
    }
}

fn application(number: usize, is_varied: bool) -> [String; 3] {
    let name = format!("app-{number}");
    let variable = |k: usize| match is_varied && number >> k & 1 == 1 {
        true => format!("        - {{name: VAR_{k}_X, value: unset}}\n"),
        false => format!("        - name: VAR_{k}_X\n          value: unset\n"),
    };
    let env = repeat(BROAD_RULES, variable);
    [
        format!(
            "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: {name}\n  labels:\n    app: {name}\n\
             spec:\n  replicas: 2 # the usual two\n  selector:\n    matchLabels:\n      app: {name}\n  \
             template:\n    metadata:\n      labels:\n        app: {name}\n    spec:\n      containers:\n      \
             - name: main\n        image: registry.example.com/{name}:1.0.0\n        args: [\"--port=8080\", \"--verbose\"]\n        \
             env:\n{env}        resources:\n          limits: {{cpu: 500m, memory: 256Mi}}\n"
        ),
        format!(
            "apiVersion: v1\nkind: Service\nmetadata:\n  name: {name}\n\
             spec:\n  selector:\n    app: {name}\n  ports:\n  - name: http\n    port: 80\n    targetPort: 8080\n"
        ),
        format!(
            "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\n\
             data:\n  app.conf: |\n    listen = 8080\n    workers = 4\n    upstream = {name}.default.svc\n"
        ),
    ]
}

pub fn repeat(count: usize, part: impl Fn(usize) -> String) -> String {
    repeat_over(0..count, part)
}

fn repeat_over<T>(items: impl IntoIterator<Item = T>, part: impl Fn(T) -> String) -> String {
    items.into_iter().fold(String::new(), |mut text, item| {
        write!(text, "{}", part(item)).ok();
        text
    })
}

/// Inputs that are large in one direction, by `n`: a name, the files, and the rules.
pub fn extremes(n: usize) -> Vec<(&'static str, Vec<String>, String)> {
    let rule = |value: &str, path: &str| {
        format!(
            "- {{sourceValue: {value}, targets: [{{select: {{kind: A}}, fieldPaths: ['{path}']}}]}}\n"
        )
    };
    let one_in_ten =
        |path: &dyn Fn(usize) -> String| repeat(n / 10, |k| rule("edited", &path(k * 10)));
    let keys = |indent: &str| repeat(n, |k| format!("{indent}k{k}: v\n"));
    let properties = repeat(n, |k| format!("            field{k}: {{type: string}}\n"));
    let crd = format!(
        "kind: CustomResourceDefinition\nspec:\n  group: a.b\n  names: {{kind: A}}\n  versions:\n  - name: v1\n    schema:\n      \
         openAPIV3Schema:\n        properties:\n         spec:\n          properties:\n{properties}"
    );
    let named = |k| {
        format!(
            "kind: A\nmetadata: {{name: n{k}, labels: {{id: i{k}}}}}\nspec: {{field1: 1}}\napiVersion: a.b/v1\n"
        )
    };
    let rename = |k| {
        let target = |select: String, path: &str| {
            format!(
                "- {{sourceValue: edited{k}, targets: [{{select: {select}, fieldPaths: [{path}]}}]}}\n"
            )
        };
        target(format!("{{labelSelector: id=i{k}}}"), "metadata.name")
            + &target(format!("{{name: edited{k}}}"), "spec.field1")
    };
    vec![
        (
            "A map of N keys, N/10 rules",
            vec![format!("kind: A\nm:\n{}", keys("  "))],
            one_in_ten(&|k| format!("m.k{k}")),
        ),
        (
            "A list of N elements, half deleted",
            vec![format!(
                "kind: A\nl:\n{}",
                repeat(n, |k| format!("- {{n: {k}, odd: {}}}\n", k % 2))
            )],
            rule("null", "l.[odd=1]") + &rule("edited", "l.0.n"),
        ),
        (
            "A document of N keys in a string, N/10 rules",
            vec![format!("kind: A\ns: |\n{}", keys("  "))],
            one_in_ten(&|k| format!("s.k{k}")),
        ),
        (
            "N edits on one line",
            vec![format!("{{\"kind\": \"A\", \"l\": [{}0]}}", "0,".repeat(n))],
            rule("edited", "l.*"),
        ),
        (
            "A CRD of N fields (5 MB), N/10 resources",
            vec![crd + &repeat(n / 10, |k| format!("---\n{}", named(k)))],
            rule("edited", "spec.field1"),
        ),
        (
            "N/10 resources, each renamed and then selected",
            vec![repeat(n / 10, |k| format!("---\n{}", named(k)))],
            repeat(n / 10, rename),
        ),
        (
            "N/10 resources, N/200 rules that select by pattern",
            vec![repeat(n / 10, |k| format!("---\n{}", named(k)))],
            repeat(n / 200, |k| {
                rule("edited", "spec.field1").replace("kind: A", &format!("name: 'n{k}(-old)?'"))
            }),
        ),
        (
            "A list of N/10 elements, N/200 rules that match one",
            vec![format!("kind: A\nl:\n{}", repeat(n / 10, |k| format!("- {{n: {k}, v: a}}\n")))],
            repeat(n / 200, |k| rule("edited", &format!("l.[n={k}].v"))),
        ),
        ("N/10 files", (0..n / 10).map(named).collect(), rule("edited", "spec.field1")),
    ]
}
