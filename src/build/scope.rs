//! What kustomize knows of Kubernetes' kinds. Its schema is that of 1.21, and it ignores CRDs.

/// Each group that it has a schema for, with its versions and the kinds that have no namespace.
const GROUPS: [(&str, &[&str], &[&str]); 20] = [
    ("", &["v1"], &["ComponentStatus", "Namespace", "Node", "PersistentVolume"]),
    (
        "admissionregistration.k8s.io",
        &["v1", "v1beta1"],
        &["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"],
    ),
    ("apiextensions.k8s.io", &["v1", "v1beta1"], &["CustomResourceDefinition"]),
    ("apiregistration.k8s.io", &["v1", "v1beta1"], &["APIService"]),
    ("apps", &["v1"], &[]),
    ("autoscaling", &["v1", "v2beta1", "v2beta2"], &[]),
    ("batch", &["v1", "v1beta1"], &[]),
    ("certificates.k8s.io", &["v1", "v1beta1"], &["CertificateSigningRequest"]),
    ("coordination.k8s.io", &["v1", "v1beta1"], &[]),
    ("discovery.k8s.io", &["v1", "v1beta1"], &[]),
    ("events.k8s.io", &["v1", "v1beta1"], &[]),
    ("extensions", &["v1beta1"], &[]),
    ("flowcontrol.apiserver.k8s.io", &["v1beta1"], &["FlowSchema", "PriorityLevelConfiguration"]),
    ("networking.k8s.io", &["v1", "v1beta1"], &["IngressClass"]),
    ("node.k8s.io", &["v1", "v1beta1"], &["RuntimeClass"]),
    ("policy", &["v1"], &[]),
    ("policy", &["v1beta1"], &["PodSecurityPolicy"]),
    ("rbac.authorization.k8s.io", &["v1", "v1beta1"], &["ClusterRole", "ClusterRoleBinding"]),
    ("scheduling.k8s.io", &["v1", "v1beta1"], &["PriorityClass"]),
    (
        "storage.k8s.io",
        &["v1", "v1beta1"],
        &["CSIDriver", "CSINode", "StorageClass", "VolumeAttachment"],
    ),
];

fn cluster_kinds(api_version: &str) -> Option<&'static [&'static str]> {
    let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
    GROUPS.iter().find(|it| it.0 == group && it.1.contains(&version)).map(|it| it.2)
}

pub fn is_cluster_scoped(api_version: &str, kind: &str) -> bool {
    cluster_kinds(api_version).is_some_and(|kinds| kinds.contains(&kind))
}

/// Where a merge patch has got to in a resource: the last two keys, if its kind has a schema.
#[derive(Clone, Copy)]
pub struct ListScope<'k>(Option<[&'k str; 2]>);

impl<'k> ListScope<'k> {
    pub fn root(api_version: &str, kind: &'k str) -> Self {
        // The group `extensions` has kept only its Ingress.
        let is_gone = api_version.starts_with("extensions/") && kind != "Ingress";
        Self(cluster_kinds(api_version).filter(|_| !is_gone).map(|_| ["", kind]))
    }

    pub fn key(self, key: &'k str) -> Self {
        Self(self.0.map(|[_, parent]| [parent, key]))
    }

    pub fn is_at(self, key: &str) -> bool {
        self.0.is_some_and(|[_, own]| own == key)
    }

    /// The keys that pair the elements of the list here. Scalars pair by no key, and any other list is replaced.
    pub fn merge_keys(self) -> Option<&'static [&'static str]> {
        Some(match self.0? {
            [
                "spec",
                "containers" | "initContainers" | "ephemeralContainers" | "imagePullSecrets",
            ]
            | ["spec", "volumes" | "drivers"]
            | ["ServiceAccount", "secrets"]
            | [_, "env" | "webhooks"] => &["name"],
            [_, "volumeMounts"] => &["mountPath"],
            [_, "volumeDevices"] => &["devicePath"],
            ["containers" | "initContainers", "ports"] => &["containerPort", "protocol"],
            ["spec", "ports"] => &["port", "protocol"],
            ["spec", "hostAliases"] => &["ip"],
            ["spec", "topologySpreadConstraints"] => &["topologyKey", "whenUnsatisfiable"],
            ["metadata", "ownerReferences"] => &["uid"],
            ["metadata", "finalizers"] => &[],
            _ => return None,
        })
    }
}
