//! An edit of a repository's sources renders as that edit of the output, under kustomize and Helm.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{Sandbox, values};

/// Entries give new names only to the first of these, and only the last of them.
const NAMES: [&str; 6] =
    ["app", "nginx", "acme/worker", "ghcr.io/acme/api", "localhost:5000/web", "quay.io/acme/app"];
const TAGS: [&str; 4] = ["v1", "1.10", "7", "sha-0a1b"];
const OVERLAYS: [&str; 2] = ["staging", "prod"];

struct Generator {
    random: Rng,
    files: Sandbox,
}

impl Generator {
    fn pick(&mut self, all: &[&'static str]) -> &'static str {
        all[self.random.usize(..all.len())]
    }

    fn digest(&mut self) -> String {
        "sha256:".chars().chain((0..64).map(|_| self.random.digit(16))).collect()
    }

    fn image(&mut self) -> String {
        let (name, tag, digest) = (self.pick(&NAMES), self.pick(&TAGS), self.digest());
        match self.random.usize(..5) {
            0 => name.to_owned(),
            1 => format!("{name}:{tag}@{digest}"),
            _ => format!("{name}:{tag}"),
        }
    }

    fn write(&self, path: &str, value: &Value) {
        self.files.write(path, serde_yaml::to_string(value).unwrap());
    }

    fn entries(&mut self) -> Vec<Value> {
        let mut entries = Vec::new();
        for name in NAMES {
            let (tag, digest) = (self.pick(&TAGS), self.digest());
            entries.extend(match self.random.usize(..6) {
                0 => Some(json!({"name": name, "newTag": tag})),
                1 => Some(json!({"name": name, "newTag": tag, "digest": digest})),
                2 | 3 if name == NAMES[0] => {
                    Some(json!({"name": name, "newName": NAMES[5], "newTag": tag}))
                }
                _ => None,
            });
        }
        entries
    }

    /// The kustomization's lists of patches, in all their forms.
    fn patches(&mut self, directory: &str) -> Value {
        let mut lists = json!({"patches": [], "patchesStrategicMerge": [], "patchesJson6902": []});
        for number in 0..self.random.usize(..4) {
            let (name, file) =
                (format!("w{}", self.random.usize(..3)), format!("patch{number}.yaml"));
            let container = match self.random.bool() {
                true => json!({"name": "c0", "image": self.image()}),
                false => json!({"name": "c1", "args": ["-v"]}),
            };
            let merge = deployment(&name, &[container]);
            let path = "/spec/template/spec/containers/0/image";
            let operations = json!([{"op": "replace", "path": path, "value": self.image()}]);
            let target =
                json!({"group": "apps", "version": "v1", "kind": "Deployment", "name": name});
            let inline = |patch| serde_yaml::to_string(patch).unwrap();
            let (list, entry, content) = match self.random.usize(..6) {
                0 => ("patches", json!({"path": file}), Some(&merge)),
                1 => ("patches", json!({"patch": inline(&merge)}), None),
                2 => ("patchesStrategicMerge", json!(file), Some(&merge)),
                3 => ("patchesStrategicMerge", json!(inline(&merge)), None),
                4 => ("patches", json!({"patch": inline(&operations), "target": target}), None),
                _ => {
                    ("patchesJson6902", json!({"path": file, "target": target}), Some(&operations))
                }
            };
            content.into_iter().for_each(|it| self.write(&format!("{directory}/{file}"), it));
            lists[list].as_array_mut().unwrap().push(entry);
        }
        lists
    }

    fn kustomization(&mut self, directory: &str, fields: Value) {
        let mut kustomization = self.patches(directory);
        kustomization["images"] = json!(self.entries());
        kustomization.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        self.write(&format!("{directory}/kustomization.yaml"), &kustomization);
    }

    fn kustomize_tree(&mut self) {
        for name in ["w0", "w1", "w2"] {
            let containers = ["c0", "c1"].map(|name| match self.random.bool() {
                true => json!({"name": name, "image": self.image()}),
                false => json!({"name": name, "image": self.image(), "resources": {"limits": {"memory": "8Gi"}}}),
            });
            self.write(&format!("base/{name}.yaml"), &deployment(name, &containers));
        }
        self.kustomization("base", json!({"resources": ["w0.yaml", "w1.yaml", "w2.yaml"]}));
        self.kustomization(
            "extra",
            json!({"apiVersion": "kustomize.config.k8s.io/v1alpha1", "kind": "Component"}),
        );
        for (position, overlay) in OVERLAYS.into_iter().enumerate() {
            let components = &["../extra"][..usize::from(position == 0 || self.random.bool())];
            self.kustomization(
                overlay,
                json!({"resources": ["../base"], "components": components}),
            );
        }
    }

    /// Each spelling of an image in values, and what a template makes of it.
    fn chart(&mut self) {
        let (mut all, mut containers) = (json!({}), String::new());
        let pinned = "{{ with .digest }}@{{ . }}{{ end }}";
        for number in 0..7 {
            let (name, tag, digest) = (self.pick(&NAMES), self.pick(&TAGS), self.digest());
            let (registry, path) = split(name);
            let digest = if self.random.bool() { digest.as_str() } else { "" };
            let in_map = |template: &str| format!("{{{{ with .image }}}}{template}{{{{ end }}}}");
            let (spelled, template) = match number {
                0 => (json!({"image": self.image()}), "{{ .image }}".to_owned()),
                1 => (json!({"image": name, "tag": tag}), "{{ .image }}:{{ .tag }}".to_owned()),
                2 => (json!({"jobImage": format!("{name}:{tag}")}), "{{ .jobImage }}".to_owned()),
                3 => (
                    json!({"image": {"registry": registry, "repository": path, "tag": tag, "digest": digest}}),
                    in_map(&format!(
                        "{{{{ .registry }}}}/{{{{ .repository }}}}:{{{{ .tag }}}}{pinned}"
                    )),
                ),
                4 => (
                    json!({"image": {"registry": "", "repo": name, "tag": tag, "sha": digest.trim_start_matches("sha256:")}}),
                    in_map(
                        "{{ with .registry }}{{ . }}/{{ end }}{{ .repo }}:{{ .tag }}{{ with .sha }}@sha256:{{ . }}{{ end }}",
                    ),
                ),
                5 => (
                    json!({"image": {"repository": name}}),
                    in_map("{{ .repository }}:{{ .tag | default 0 }}"),
                ),
                _ => (
                    json!({"registry": registry, "image": path, "tag": tag, "digest": digest}),
                    format!("{{{{ .registry }}}}/{{{{ .image }}}}:{{{{ .tag }}}}{pinned}"),
                ),
            };
            all[format!("part{number}")] = spelled;
            containers += &format!(
                "      - name: c{number}\n        image: \"{{{{ with .Values.part{number} }}}}{template}{{{{ end }}}}\"\n"
            );
        }
        self.write("chart/values.yaml", &all);
        self.write(
            "chart/Chart.yaml",
            &json!({"apiVersion": "v2", "name": "chart", "version": "1.0.0"}),
        );
        let head = "{{- if true }}\nkind: Job\nmetadata: {name: job}\nspec:\n  template:\n    spec:\n      containers:\n";
        self.files.write("chart/templates/job.yaml", format!("{head}{containers}{{{{- end }}}}\n"));
    }
}

fn deployment(name: &str, containers: &[Value]) -> Value {
    let spec = json!({"template": {"spec": {"containers": containers}}});
    json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name}, "spec": spec})
}

fn repository(seed: u64) -> Sandbox {
    let mut generator = Generator { random: Rng::with_seed(seed), files: Sandbox::new() };
    generator.kustomize_tree();
    generator.chart();
    generator.files
}

fn split(name: &str) -> (&str, &str) {
    name.split_once('/')
        .filter(|(first, _)| first.contains(['.', ':']))
        .unwrap_or(("docker.io", name))
}

/// A rendered container, with its image in the spelling that Docker gives it.
#[derive(Clone, Debug, PartialEq)]
struct Container {
    registry: String,
    path: String,
    /// The tag and the digest, with the signs before them.
    version: String,
    memory: Option<String>,
}

fn rendered(files: &Sandbox) -> BTreeMap<String, Container> {
    let mut all = BTreeMap::new();
    for command in OVERLAYS
        .map(|it| format!("kustomize build {it}"))
        .into_iter()
        .chain(["helm4 template chart".into()])
    {
        for resource in values(&files.run(&command, "").succeeded().out) {
            for container in
                resource["spec"]["template"]["spec"]["containers"].as_sequence().unwrap()
            {
                let (registry, rest) = split(container["image"].as_str().unwrap());
                let (path, version) = rest.split_at(rest.find([':', '@']).unwrap_or(rest.len()));
                let is_official = registry == "docker.io" && !path.contains('/');
                let path = if is_official { format!("library/{path}") } else { path.to_owned() };
                let memory = container["resources"]["limits"]["memory"].as_str().map(str::to_owned);
                let key =
                    format!("{command} {:?} {:?}", resource["metadata"]["name"], container["name"]);
                all.insert(
                    key,
                    Container { registry: registry.into(), path, version: version.into(), memory },
                );
            }
        }
    }
    all
}

#[test]
#[ignore = "needs kustomize and Helm"]
fn an_edit_of_the_sources_renders_as_that_edit_of_the_output() {
    type Edit = fn(&str, &mut Container);
    let edits: [(&str, Edit); 5] = [
        ("'@images.*.registry' m.example", |_, it| it.registry = "m.example".into()),
        ("'@images.*.tag' 8.0", |_, it| it.version = ":8.0".into()),
        ("'@images.[name=docker.io/library/nginx].tag' v9 --optional", |_, it| {
            if it.path == "library/nginx" {
                it.version = ":v9".into();
            }
        }),
        ("'@images.[name=acme/worker].name' ghcr.io/new/worker --optional", |_, it| {
            if it.path == "acme/worker" {
                (it.registry, it.path) = ("ghcr.io".into(), "new/worker".into());
            }
        }),
        (
            "--kind Deployment --overwrite false '@containers.*.resources.limits.memory' 64Mi",
            |key, it| {
                if key.starts_with("kustomize") {
                    it.memory.get_or_insert("64Mi".into());
                }
            },
        ),
    ];
    for seed in 0..16 {
        let before = rendered(&repository(seed));
        assert_eq!(before.len(), 19);
        for (arguments, edit) in edits {
            let (files, mut expected) = (repository(seed), before.clone());
            expected.iter_mut().for_each(|(key, container)| edit(key, container));
            files.shell(&format!("krm-replace set {arguments} --strict -i .")).succeeded();
            assert_eq!(rendered(&files), expected, "seed {seed}: {arguments}");
            files.shell(&format!("krm-replace set {arguments} --check .")).succeeded();
        }
    }
}

#[test]
#[ignore = "needs kustomize and Helm"]
fn a_pinned_image_renders_alike_whether_it_is_set_or_promoted() {
    let (api, version) =
        ("'@images.[name=ghcr.io/acme/api]'", format!(":v9@sha256:{}", "f".repeat(64)));
    let mut pinned = 0;
    for seed in 0..16 {
        let files = repository(seed);
        let mut expected = rendered(&files);
        for container in expected.values_mut().filter(|it| it.path == "acme/api") {
            container.version = version.clone();
            pinned += 1;
        }
        let set = format!("krm-replace set {api} ghcr.io/acme/api{version} --optional -i");
        let copy = format!("krm-replace copy {api} --optional --from .next");
        files
            .shell(&format!("mkdir .next && cp -r ./* .next && {set} .next && {copy} -i ."))
            .succeeded();
        assert_eq!(rendered(&files), expected, "seed {seed}");
        files.shell(&format!("{copy}  --check .")).succeeded();
    }
    assert!(pinned >= 20, "{pinned}");
}

#[test]
#[ignore = "needs kustomize"]
fn a_sidecar_renders_last() {
    let names = |files: &Sandbox| {
        let line = "kustomize build prod | krm-replace get --name w0 '@containers.*.name'";
        files.shell(line).succeeded().out
    };
    for seed in 0..16 {
        let files = repository(seed);
        let before = names(&files);
        let merge = "--yaml --merge @podSpec '{containers: [{name: last, image: agent}]}'";
        files.shell(&format!("krm-replace set --kind Deployment {merge} -i .")).succeeded();
        assert_eq!(names(&files), before + "last\n", "seed {seed}");
    }
}

#[test]
#[ignore = "needs Helm"]
fn helm_reads_switches_versions_and_null_as_they_were_typed() {
    let template = "kind: A\nread: '{{ if .Values.a }}on{{ end }}{{ if .Values.b }}on{{ end }}|{{ .Values.tag }}|{{ .Values.gitSHA }}|{{ .Values.limits }}'\n";
    let files = Sandbox::with(&[
        ("chart/Chart.yaml", "{apiVersion: v2, name: chart, version: 1.0.0}"),
        ("chart/values.yaml", "limits: {cpu: 1, memory: 2}\n"),
        ("chart/templates/a.yaml", template),
        ("own.yaml", "a: true\nb: yes\ntag: 7.4\ngitSHA: 512\nlimits: {cpu: 3}\n"),
    ]);
    for edit in ["a False", "b off", "tag 8.0", "gitSHA 4815162", "--keep-null limits.cpu null"] {
        files.run(&format!("krm-replace set {edit} --strict -i own.yaml"), "").succeeded();
    }
    let read = values(&files.run("helm4 template chart -f own.yaml", "").succeeded().out);
    assert_eq!(read[0]["read"], "|8.0|4815162|map[memory:2]");
}
