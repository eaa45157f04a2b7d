//! The reference workload.

use std::fmt::Write;

pub const BROAD_RULES: usize = 10;
pub const HEADER: &str =
    "apiVersion: krm-replace.dev/v1\nkind: Replacements\nmetadata:\n  name: rules\n";

/// Applications of three resources each. The first ten rules edit every Deployment, the rest one each.
pub struct Workload {
    pub documents: Vec<String>,
    /// The `replacements` key, which is the same for us and for the built-in.
    pub rules: String,
    /// The same edits as a program that both yq and jaq run.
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

    pub fn list(&self) -> String {
        format!("apiVersion: v1\nkind: List\nitems:\n{}", self.items())
    }

    pub fn resource_list(&self) -> String {
        format!(
            "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n{}functionConfig:\n{}",
            self.items(),
            indent(&self.config())
        )
    }

    fn items(&self) -> String {
        repeat_over(&self.documents, |document| format!("-{}", &indent(document)[1..]))
    }
}

fn indent(text: &str) -> String {
    repeat_over(text.lines(), |line| format!("  {line}\n"))
}

pub fn application(number: usize, is_varied: bool) -> [String; 3] {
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
