//! Which fields each of kustomize's steps writes: its own lists, and what `configurations` add.

use std::sync::LazyLock;

use ecow::EcoString;

use crate::krm::kustomization::{elements, field};
use crate::path::{Place, Step};
use crate::tree::Node;

#[derive(Clone, PartialEq, Eq)]
pub struct FieldSpec {
    /// The group, the version and the kind. One that is empty stands for any.
    ids: [EcoString; 3],
    /// A key that ends in `[]` is never created.
    pub keys: Vec<EcoString>,
    creates: bool,
}

/// A build holds only what `configurations` have added, so that one without any has nothing to copy.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct FieldSpecs {
    pub namespace: Vec<FieldSpec>,
    pub prefix: Vec<FieldSpec>,
    pub suffix: Vec<FieldSpec>,
    pub labels: Vec<FieldSpec>,
    pub template_labels: Vec<FieldSpec>,
    pub claim_labels: Vec<FieldSpec>,
    pub common_labels: Vec<FieldSpec>,
    pub annotations: Vec<FieldSpec>,
    pub replicas: Vec<FieldSpec>,
    pub images: Vec<FieldSpec>,
}

/// Each of `kinds`, written as `group/version/kind`, with each of `paths`. A `+` says that it is created.
pub fn specs(kinds: &str, paths: &str) -> Vec<FieldSpec> {
    let spec = |kind: &str, path: &str| {
        let mut ids = kind.rsplit('/').map(EcoString::from);
        let [kind, version, group] = [(); 3].map(|()| ids.next().unwrap_or_default());
        let keys = keys(path.trim_end_matches('+'));
        FieldSpec { ids: [group, version, kind], keys, creates: path.ends_with('+') }
    };
    kinds
        .split(' ')
        .flat_map(|kind| paths.split_whitespace().map(move |path| spec(kind, path)))
        .collect()
}

fn keys(path: &str) -> Vec<EcoString> {
    let path = path.trim_start_matches('/').replace("\\/", "\0");
    path.split('/').map(|key| key.replace('\0', "/").into()).collect()
}

/// The metadata of a resource and of the pods that it makes.
fn metadata(key: &str, stateful_set: &str) -> Vec<FieldSpec> {
    let workloads = format!(
        "v1/ReplicationController Deployment ReplicaSet DaemonSet batch//Job {stateful_set}"
    );
    let in_job =
        format!("spec/jobTemplate/metadata/{key}+ spec/jobTemplate/spec/template/metadata/{key}+");
    [
        specs("", &format!("metadata/{key}+")),
        specs(&workloads, &format!("spec/template/metadata/{key}+")),
        specs("batch//CronJob", &in_job),
    ]
    .concat()
}

fn selectors() -> Vec<FieldSpec> {
    let mut in_pod =
        "spec/template/spec/topologySpreadConstraints/labelSelector/matchLabels".to_owned();
    for affinity in ["podAffinity", "podAntiAffinity"] {
        for term in [
            "preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm",
            "requiredDuringSchedulingIgnoredDuringExecution",
        ] {
            in_pod += &format!(
                " spec/template/spec/affinity/{affinity}/{term}/labelSelector/matchLabels"
            );
        }
    }
    let of_policy = "spec/podSelector/matchLabels spec/ingress/from/podSelector/matchLabels \
        spec/egress/to/podSelector/matchLabels";
    [
        specs("v1/Service v1/ReplicationController", "spec/selector+"),
        specs("Deployment ReplicaSet DaemonSet apps//StatefulSet", "spec/selector/matchLabels+"),
        specs("apps//Deployment apps//StatefulSet", &in_pod),
        specs("batch//Job policy//PodDisruptionBudget", "spec/selector/matchLabels"),
        specs("batch//CronJob", "spec/jobTemplate/spec/selector/matchLabels"),
        specs("networking.k8s.io//NetworkPolicy", of_policy),
    ]
    .concat()
}

static BUILT_IN: LazyLock<FieldSpecs> = LazyLock::new(|| {
    let template_labels = metadata("labels", "apps//StatefulSet");
    let claim_labels = specs("apps//StatefulSet", "spec/volumeClaimTemplates[]/metadata/labels+");
    let images = ["spec", "spec/template/spec"].map(|pod| {
        specs("", &format!("{pod}/containers[]/image {pod}/initContainers[]/image {pod}/volumes[]/image/reference"))
    });
    FieldSpecs {
        namespace: [
            specs("Namespace", "metadata/name+"),
            specs("apiregistration.k8s.io//APIService", "spec/service/namespace+"),
            specs(
                "apiextensions.k8s.io//CustomResourceDefinition",
                "spec/conversion/webhook/clientConfig/service/namespace",
            ),
        ]
        .concat(),
        prefix: specs("", "metadata/name"),
        suffix: specs("", "metadata/name"),
        labels: Vec::new(),
        common_labels: [selectors(), template_labels.clone(), claim_labels.clone()].concat(),
        template_labels: [template_labels, claim_labels.clone()].concat(),
        claim_labels,
        annotations: metadata("annotations", "StatefulSet"),
        replicas: specs(
            "Deployment ReplicationController ReplicaSet StatefulSet",
            "spec/replicas+",
        ),
        images: images.concat(),
    }
});

impl FieldSpecs {
    fn lists(&mut self) -> [(&'static str, &mut Vec<FieldSpec>); 10] {
        [
            ("namespace", &mut self.namespace),
            ("namePrefix", &mut self.prefix),
            ("nameSuffix", &mut self.suffix),
            ("labels", &mut self.labels),
            ("templateLabels", &mut self.template_labels),
            ("volumeClaimTemplateLabels", &mut self.claim_labels),
            ("commonLabels", &mut self.common_labels),
            ("commonAnnotations", &mut self.annotations),
            ("replicas", &mut self.replicas),
            ("images", &mut self.images),
        ]
    }

    /// What a file under `configurations` adds.
    pub fn read(root: &Node) -> Self {
        let mut all = Self::default();
        all.lists().into_iter().for_each(|(key, list)| *list = listed(root, key));
        all
    }

    pub fn add(&mut self, mut other: Self) {
        for ((_, own), (_, more)) in self.lists().into_iter().zip(other.lists()) {
            more.retain(|it| !own.contains(it));
            own.append(more);
        }
    }

    /// The built-in specs of one step, and those that were added to it.
    pub fn of(&self, list: fn(&Self) -> &Vec<FieldSpec>) -> Vec<&FieldSpec> {
        list(&BUILT_IN).iter().chain(list(self)).collect()
    }
}

/// The specs in the list under `key`.
pub fn listed(map: &Node, key: &str) -> Vec<FieldSpec> {
    let spec = |node: &Node| {
        let text = |key| field(node, key).and_then(Node::text).unwrap_or_default().to_owned();
        let ids = ["group", "version", "kind"].map(|key| text(key).into());
        FieldSpec {
            ids,
            keys: keys(&text("path")),
            creates: text("create").eq_ignore_ascii_case("true"),
        }
    };
    elements(map, key).iter().map(spec).collect()
}

impl FieldSpec {
    pub fn is_for(&self, root: &Node) -> bool {
        let [group, version, kind] = &self.ids;
        let is = |wanted: &str, own: &str| wanted.is_empty() || wanted == own;
        let api_version = || {
            let text = root.text_of("apiVersion").unwrap_or_default();
            text.split_once('/').unwrap_or(("", text))
        };
        is(kind, root.text_of("kind").unwrap_or_default())
            && is(group, api_version().0)
            && is(version, api_version().1)
    }

    /// Whether kustomize takes `other` to be there already once it has this one.
    pub fn stands_for(&self, other: &Self) -> bool {
        self.keys == other.keys
            && self.ids.iter().zip(&other.ids).all(|(own, it)| it.is_empty() || own == it)
    }

    pub fn is_at(&self, keys: [&str; 2]) -> bool {
        self.keys == keys
    }

    fn gather(
        &self,
        node: Option<&Node>,
        keys: &[EcoString],
        way: &mut Vec<Step>,
        places: &mut Vec<Place>,
    ) {
        let Some((key, rest)) = keys.split_first() else { return places.push(Place::at(way)) };
        if let Some(items) = node.and_then(Node::as_list) {
            for (index, item) in items.iter().enumerate().filter(|(_, it)| !it.is_null()) {
                way.push(Step::Index(index));
                self.gather(Some(item), keys, way, places);
                way.pop();
            }
            return;
        }
        let name = key.strip_suffix("[]").unwrap_or(key);
        let child = node.and_then(|it| it.get(name)).filter(|it| !it.is_null());
        if child.is_some()
            || (self.creates && name == key && node.is_none_or(|it| it.as_map().is_some()))
        {
            way.push(Step::Key(name.into()));
            self.gather(child, rest, way, places);
            way.pop();
        }
    }
}

/// The fields of `root` that `specs` lead to, each once. Some may have to be created.
pub fn places<'s>(specs: impl IntoIterator<Item = &'s FieldSpec>, root: &Node) -> Vec<Place> {
    let mut places = Vec::new();
    for spec in specs.into_iter().filter(|it| it.is_for(root)) {
        spec.gather(Some(root), &spec.keys, &mut Vec::new(), &mut places);
    }
    places.sort_by(|a, b| a.steps.cmp(&b.steps));
    places.dedup_by(|a, b| a.steps == b.steps);
    places
}
