//! Makes trees of kustomizations from a seed, with every step that kustomize has.

use std::collections::BTreeMap;
use std::ops::Range;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{Sandbox, values};

/// The directories that build. `extra` is a Component, which `mid` and the overlays may take.
pub const BUILDS: [&str; 4] = ["base", "mid", "staging", "prod"];
const WORKLOADS: [&str; 3] = ["web", "worker", "db"];
const IMAGES: [&str; 3] = ["ghcr.io/acme/api", "ghcr.io/acme/job", "quay.io/acme/proxy"];
const CONTAINER: &str = "/spec/template/spec/containers/0";

struct Generator {
    random: Rng,
    files: Sandbox,
    directory: &'static str,
    count: usize,
    /// What `base` puts before every name, so that a target can use either name.
    prefix: &'static str,
}

/// The seeds that a test tries. `TREES=100..200` asks for others, and `KEEP_TREE=DIR` for a copy of the last tree.
pub fn seeds(usual: u64) -> Range<u64> {
    let Ok(range) = std::env::var("TREES") else { return 0..usual };
    range.split_once("..").map(|(start, end)| start.parse().unwrap()..end.parse().unwrap()).unwrap()
}

pub fn tree(seed: u64) -> Sandbox {
    let mut it = Generator {
        random: Rng::with_seed(seed),
        files: Sandbox::new(),
        directory: "base",
        count: 0,
        prefix: "",
    };
    it.base();
    it.layer(
        "extra",
        json!({"apiVersion": "kustomize.config.k8s.io/v1alpha1", "kind": "Component"}),
    );
    it.layer("mid", json!({"resources": ["../base"]}));
    for overlay in ["staging", "prod"] {
        let base = it.pick(&["../base", "../mid"]);
        let components = &["../extra"][..usize::from(overlay == "staging" || it.random.bool())];
        let key = it.pick(&["resources", "resources", "bases"]);
        it.layer(overlay, json!({key: [base], "components": components}));
    }
    if let Ok(directory) = std::env::var("KEEP_TREE") {
        it.files.shell(&format!("rm -rf {directory:?} && cp -r . {directory:?}")).succeeded();
    }
    it.files
}

/// Resources by their annotation `id`, without their names, which prefixes and hashes change.
pub type Resources = BTreeMap<String, Value>;

pub fn by_id(resources: impl IntoIterator<Item = Value>) -> Resources {
    let keyed = |mut resource: Value| {
        resource["metadata"].as_object_mut().unwrap().remove("name");
        (resource["metadata"]["annotations"]["id"].as_str().unwrap().to_owned(), resource)
    };
    resources.into_iter().map(keyed).collect()
}

/// What the real kustomize builds, if it does.
pub fn build(files: &Sandbox, directory: &str) -> Option<Resources> {
    let ran = files.run(&format!("kustomize build {directory}"), "");
    (ran.code == Some(0))
        .then(|| by_id(values(&ran.out).iter().map(|it| serde_json::to_value(it).unwrap())))
}

fn kind_of(name: &str) -> &'static str {
    if name == "db" { "StatefulSet" } else { "Deployment" }
}

fn metadata(name: &str, id: &str) -> Value {
    json!({"name": name, "labels": {"app": name}, "annotations": {"id": id}})
}

fn yaml(value: &Value) -> String {
    serde_yaml::to_string(value).unwrap()
}

fn push(kustomization: &mut Value, key: &str, element: Value) {
    let list = kustomization.as_object_mut().unwrap().entry(key).or_insert(json!([]));
    list.as_array_mut().unwrap().push(element);
}

impl Generator {
    fn pick(&mut self, all: &[&'static str]) -> &'static str {
        all[self.random.usize(..all.len())]
    }

    fn word(&mut self) -> String {
        format!("w{}", self.random.usize(..90))
    }

    fn image(&mut self) -> String {
        format!("{}:v{}", self.pick(&IMAGES), self.random.usize(1..6))
    }

    fn file(&mut self, ending: &str, text: &str) -> String {
        self.count += 1;
        let name = format!("f{}.{ending}", self.count);
        self.files.write(format!("{}/{name}", self.directory), text);
        name
    }

    fn inline_or_file(&mut self, value: &Value) -> Value {
        json!(if self.random.bool() { yaml(value) } else { self.file("yaml", &yaml(value)) })
    }

    fn workload(&mut self, name: &str) -> Value {
        let env = json!([{"name": "MODE", "value": "dev"}, {"name": "OLD", "value": "1"}, {"name": "LOG", "value": "info"}]);
        let mut app = json!({"name": "app", "image": self.image(), "args": ["--workers=2", "--old", "--log=1"], "env": env});
        app["ports"] = json!([{"containerPort": 80, "name": "http"}]);
        if self.random.bool() {
            app["resources"] = json!({"limits": {"memory": "1Gi"}});
        }
        let pod = json!({"containers": [app, {"name": "side", "image": self.image()}], "tolerations": [{"key": "a"}]});
        let template = json!({"metadata": {"labels": {"app": name}}, "spec": pod});
        let spec = json!({"replicas": 1, "selector": {"matchLabels": {"app": name}}, "template": template});
        json!({"apiVersion": "apps/v1", "kind": kind_of(name), "metadata": metadata(name, name), "spec": spec})
    }

    fn base(&mut self) {
        let mut all = WORKLOADS.map(|name| self.workload(name)).to_vec();
        let (service, gate) = (
            json!({"ports": [{"port": 80}]}),
            json!({"image": self.image(), "listeners": [{"name": "a"}]}),
        );
        all.extend([
            json!({"apiVersion": "v1", "kind": "Service", "metadata": metadata("web", "service"), "spec": service}),
            json!({"apiVersion": "example.com/v1", "kind": "Gate", "metadata": metadata("gate", "gate"), "spec": gate}),
            json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata("plain", "plain"), "data": {"A": "a"}}),
            json!({"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole", "metadata": metadata("role", "role")}),
        ]);
        let listed = json!({"apiVersion": "v1", "kind": "List", "items": all.split_off(5)});
        let rest = all.split_off(1).iter().map(yaml).collect::<Vec<_>>().join("---\n");
        let resources = [yaml(&all[0]), rest, yaml(&listed)].map(|text| self.file("yaml", &text));

        let text = self.file("txt", "some\ntext\n");
        let mut generator = |name: &str| {
            let env = self.file("env", "# A comment\nSIZE=s\nQUOTED=\"q\"\n");
            let literals = ["MODE=dev", "FRUIT='apple pie'"];
            json!([{"name": name, "literals": literals, "envs": [env], "files": [format!("T={text}")], "options": {"annotations": {"id": name}}}])
        };
        let own = json!({"resources": resources, "configMapGenerator": generator("conf"), "secretGenerator": generator("keys")});
        let prefix = self.pick(&["", "shop-"]);
        self.layer(
            "base",
            if prefix.is_empty() { own } else { with(own, "namePrefix", json!(prefix)) },
        );
        self.prefix = prefix;
    }

    fn layer(&mut self, directory: &'static str, mut kustomization: Value) {
        self.directory = directory;
        for _ in 0..self.random.usize(2..8) {
            self.step(&mut kustomization);
        }
        self.files.write(format!("{directory}/kustomization.yaml"), yaml(&kustomization));
    }

    fn target(&mut self, name: &str) -> Value {
        match self.random.usize(..7) {
            0 => json!({"kind": "Deployment", "name": "w.*"}),
            1 => json!({"group": "apps", "labelSelector": format!("app={name}")}),
            2 => json!({"group": "apps", "annotationSelector": format!("id in ({name})")}),
            3 => json!({"kind": kind_of(name), "name": name, "namespace": "default"}),
            4 => json!({"kind": kind_of(name), "name": format!("{}{name}", self.prefix)}),
            _ => json!({"group": "apps", "version": "v1", "kind": kind_of(name), "name": name}),
        }
    }

    fn merge_patch(&mut self, name: &str) -> Value {
        let in_pod = |pod: Value| json!({"template": {"spec": pod}});
        let in_app =
            |key: &str, value: Value| in_pod(json!({"containers": [{"name": "app", key: value}]}));
        let spec = match self.random.usize(..12) {
            0 => json!({"replicas": self.random.usize(2..6)}),
            1 => in_app("image", json!(self.image())),
            2 => in_app(
                "env",
                json!([{"name": "LOG", "value": self.word()}, {"name": "NEW", "value": "n"}]),
            ),
            3 => in_app("env", json!([{"name": "OLD", "$patch": "delete"}])),
            4 => in_app("args", json!(["--workers=3", "--old"])),
            5 => in_app("resources", json!({"limits": {"memory": "2Gi", "cpu": "1"}})),
            6 => in_pod(json!({"containers": [{"name": self.word(), "image": self.image()}]})),
            7 => in_pod(json!({"tolerations": null, "serviceAccountName": self.word()})),
            8 => in_app("env", json!([{"name": "MODE", "value": "only"}, {"$patch": "replace"}])),
            9 => in_app(
                "ports",
                json!([{"containerPort": 81}, {"containerPort": 80, "name": self.word()}]),
            ),
            10 => in_pod(json!({"initContainers": [{"name": "init", "image": self.image()}]})),
            _ => json!({"template": {"metadata": {"annotations": {"note": self.word()}}}}),
        };
        json!({"apiVersion": "apps/v1", "kind": kind_of(name), "metadata": {"name": name}, "spec": spec})
    }

    fn json_patch(&mut self) -> Value {
        let operation = |it: &mut Self| {
            let (op, path, value) = match it.random.usize(..9) {
                0 => ("replace", "/spec/replicas".to_owned(), json!(it.random.usize(2..6))),
                1 => ("replace", format!("{CONTAINER}/image"), json!(it.image())),
                2 => ("add", format!("{CONTAINER}/args/-"), json!(format!("--{}=1", it.word()))),
                3 => (
                    "add",
                    "/spec/template/spec/containers/-".to_owned(),
                    json!({"name": it.word(), "image": it.image()}),
                ),
                4 => {
                    ("add", format!("{CONTAINER}/resources"), json!({"limits": {"memory": "3Gi"}}))
                }
                5 => ("replace", format!("{CONTAINER}/env/2/value"), json!(it.word())),
                6 => ("add", "/metadata/annotations/a.b~1c".to_owned(), json!(it.word())),
                7 => return json!({"op": "remove", "path": format!("{CONTAINER}/args/1")}),
                _ => {
                    return json!({"op": "copy", "from": "/metadata/labels/app", "path": "/metadata/labels/copy"});
                }
            };
            json!({"op": op, "path": path, "value": value})
        };
        json!((0..self.random.usize(1..3)).map(|_| operation(self)).collect::<Vec<_>>())
    }

    /// An element of `patches`, or the fields of a PatchTransformer.
    fn patch_entry(&mut self, patch: &Value, target: Option<Value>) -> Value {
        let text = self.inline_or_file(patch);
        let key = if text.as_str().unwrap().contains('\n') { "patch" } else { "path" };
        target.into_iter().fold(json!({key: text}), |entry, target| with(entry, "target", target))
    }

    fn entry(&mut self) -> Value {
        let (name, tag) = (self.pick(&IMAGES), format!("t{}", self.random.usize(..9)));
        match self.random.usize(..8) {
            0 => json!({"name": name, "newName": "ecr.example/own/api"}),
            1 => json!({"name": name, "newName": self.pick(&IMAGES), "newTag": tag}),
            2 => json!({"name": name, "digest": format!("sha256:{}", "a".repeat(64))}),
            3 => json!({"name": name, "tagSuffix": "-x"}),
            _ => json!({"name": name, "newTag": tag}),
        }
    }

    fn replacement(&mut self, name: &str) -> Value {
        let (source, field) = match self.random.usize(..3) {
            0 => (
                json!({"kind": "ConfigMap", "name": "conf", "fieldPath": "data.MODE"}),
                "metadata.labels.mode",
            ),
            1 => (
                json!({"kind": "Service"}),
                "spec.template.spec.containers.[name=app].env.[name=PEER].value",
            ),
            _ => (
                json!({"kind": "ConfigMap", "name": "plain", "fieldPath": "data.A"}),
                "spec.template.metadata.annotations.a",
            ),
        };
        let select = json!({"kind": kind_of(name), "name": name});
        json!({"source": source, "targets": [{"select": select, "fieldPaths": [field], "options": {"create": true}}]})
    }

    fn config(&mut self, name: &str) -> Value {
        let spec = |path: &str| json!([{"path": path, "create": true, "group": "apps"}]);
        let (kind, fields) = match self.random.usize(..8) {
            0 => (
                "LabelTransformer",
                json!({"labels": {"by": self.word()}, "fieldSpecs": spec("metadata/labels")}),
            ),
            1 => (
                "AnnotationsTransformer",
                json!({"annotations": {"by": self.word()}, "fieldSpecs": spec("metadata/annotations")}),
            ),
            2 => ("ImageTagTransformer", json!({"imageTag": self.entry()})),
            3 => (
                "ReplicaCountTransformer",
                json!({"replica": {"name": name, "count": 8}, "fieldSpecs": spec("spec/replicas")}),
            ),
            4 => (
                "PrefixSuffixTransformer",
                json!({"suffix": "-t", "fieldSpecs": [{"path": "metadata/name"}]}),
            ),
            5 => ("ReplacementTransformer", json!({"replacements": [self.replacement(name)]})),
            _ => {
                let patch = self.merge_patch(name);
                ("PatchTransformer", self.patch_entry(&patch, None))
            }
        };
        self.built_in(kind, fields)
    }

    fn built_in(&mut self, kind: &str, fields: Value) -> Value {
        self.count += 1;
        let named = with(fields, "metadata", json!({"name": format!("c{}", self.count)}));
        self.inline_or_file(&with(with(named, "apiVersion", json!("builtin")), "kind", json!(kind)))
    }

    fn step(&mut self, kustomization: &mut Value) {
        let name = self.pick(&WORKLOADS);
        let (key, element) = match self.random.usize(..24) {
            0..=3 => {
                let (patch, target) =
                    (self.merge_patch(name), self.random.bool().then(|| self.target(name)));
                ("patches", self.patch_entry(&patch, target))
            }
            4 => {
                let patch = self.merge_patch(name);
                ("patchesStrategicMerge", self.inline_or_file(&patch))
            }
            5..=7 => {
                let (patch, target) = (self.json_patch(), self.target(name));
                (
                    if target["name"].is_null() {
                        "patches"
                    } else {
                        self.pick(&["patches", "patchesJson6902"])
                    },
                    self.patch_entry(&patch, Some(target)),
                )
            }
            8 | 9 => ("replicas", json!({"name": name, "count": self.random.usize(2..6)})),
            10..=12 => ("images", self.entry()),
            // `quirks` has the keys that later steps write to only some of their fields.
            13 => {
                let key = self.pick(&["includeSelectors", "includeTemplates", "team"]);
                let entry = json!({"pairs": {key: self.word()}});
                ("labels", if key == "team" { entry } else { with(entry, key, json!(true)) })
            }
            14 if self.directory != "base" => {
                let (key, name) = [
                    ("configMapGenerator", "conf"),
                    ("secretGenerator", "keys"),
                    ("configMapGenerator", "plain"),
                ][self.random.usize(..3)];
                let literals = [format!("MODE={}", self.word()), "A=b".to_owned()];
                (
                    key,
                    json!({"name": name, "behavior": self.pick(&["merge", "replace"]), "literals": literals}),
                )
            }
            15 => {
                let rule = self.replacement(name);
                (
                    "replacements",
                    if self.random.bool() {
                        rule
                    } else {
                        json!({"path": self.file("yaml", &yaml(&rule))})
                    },
                )
            }
            16 | 17 => ("transformers", self.config(name)),
            18 => {
                let (images, labels) = (
                    json!([{"kind": "Gate", "path": "spec/image"}]),
                    json!([{"kind": "Gate", "path": "spec/labels", "create": true}]),
                );
                (
                    "configurations",
                    json!(
                        self.file(
                            "yaml",
                            &yaml(&json!({"images": images, "commonLabels": labels}))
                        )
                    ),
                )
            }
            19 => {
                let options =
                    json!({"annotations": {"id": format!("{}-{}", self.directory, self.count)}});
                (
                    "generators",
                    self.built_in(
                        "ConfigMapGenerator",
                        json!({"literals": ["K=v"], "options": options}),
                    ),
                )
            }
            20 => {
                let patch = json!({"apiVersion": "example.com/v1", "kind": "Gate", "metadata": {"name": "gate"}, "spec": {"listeners": [{"name": self.word()}]}});
                ("patches", self.patch_entry(&patch, None))
            }
            _ => {
                let (key, value) = match self.random.usize(..6) {
                    0 => ("namespace", json!(self.word())),
                    1 => ("nameSuffix", json!(format!("-{}", self.word()))),
                    2 => ("commonLabels", json!({"env": self.word()})),
                    3 => (
                        "generatorOptions",
                        json!({"labels": {"made": self.word()}, "disableNameSuffixHash": true}),
                    ),
                    _ => ("commonAnnotations", json!({"owner": self.word()})),
                };
                kustomization[key] = value;
                return;
            }
        };
        push(kustomization, key, element);
    }
}

fn with(mut map: Value, key: &str, value: Value) -> Value {
    map[key] = value;
    map
}
