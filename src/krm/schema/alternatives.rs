//! The keys of which Kubernetes allows only one in a map. Its schemas do not say so.

use super::lookup::Schema;
use crate::path::Step;
use crate::text::ends_in_any_case;

const HANDLERS: &[&str] = &["exec", "grpc", "httpGet", "sleep", "tcpSocket"];

/// These are known by the ending of the map's key, since charts and custom kinds have them too.
const BY_KEY: [(&str, &[&str]); 4] = [
    ("probe", HANDLERS),
    ("poststart", HANDLERS),
    ("prestop", HANDLERS),
    (
        "valuefrom",
        &["configMapKeyRef", "fieldRef", "fileKeyRef", "resourceFieldRef", "secretKeyRef"],
    ),
];

const BY_TYPE: [(&str, &[&str]); 7] = [
    ("EnvFromSource", &["configMapRef", "secretRef"]),
    ("IngressBackend", &["resource", "service"]),
    ("PodDisruptionBudgetSpec", &["maxUnavailable", "minAvailable"]),
    ("PodResourceClaim", &["resourceClaimName", "resourceClaimTemplateName"]),
    ("ServiceBackendPort", &["name", "number"]),
    (
        "VolumeProjection",
        &[
            "clusterTrustBundle",
            "configMap",
            "downwardAPI",
            "podCertificate",
            "secret",
            "serviceAccountToken",
        ],
    ),
    ("WebhookClientConfig", &["service", "url"]),
];

/// A type, one of its keys, and the only `type` that may stand beside that.
const FOR_ONE_TYPE: [[&str; 3]; 3] = [
    ["AppArmorProfile", "localhostProfile", "Localhost"],
    ["SeccompProfile", "localhostProfile", "Localhost"],
    ["StatefulSetUpdateStrategy", "rollingUpdate", "RollingUpdate"],
];

impl Schema {
    /// The keys that exclude each other in this map, which `steps` lead to.
    pub fn alternatives(&self, steps: &[Step]) -> &'static [&'static str] {
        let (key, name) = (steps.last().and_then(Step::key).unwrap_or_default(), self.type_name());
        let by_key = BY_KEY.iter().find(|(ending, _)| ends_in_any_case(key, ending));
        by_key.or_else(|| BY_TYPE.iter().find(|it| Some(it.0) == name)).map_or(&[], |it| it.1)
    }

    /// Whether Kubernetes rejects `key` in this map if its `type` is `sort`.
    pub fn is_for_other_type(&self, key: &str, sort: &str) -> bool {
        let name = self.type_name();
        FOR_ONE_TYPE.iter().any(|it| Some(it[0]) == name && it[1] == key && it[2] != sort)
    }
}
