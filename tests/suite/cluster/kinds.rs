//! The kinds that the tests of `merge` generate, each as a shape that the server accepts.

use serde_json::{Value, json};

use super::shapes::{Judge, Shape, items};

pub const CRD: &str = "
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: routers.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Router, plural: routers}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              zones: {type: array, x-kubernetes-list-type: set, items: {type: string}}
              codes: {type: array, x-kubernetes-list-type: set, items: {type: integer}}
              steps:
                type: array
                x-kubernetes-list-type: atomic
                items: &step {type: object, properties: {name: {type: string}, wait: {type: integer}}}
              hooks: {type: array, items: *step}
              routes:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [host, priority]
                items:
                  type: object
                  required: [host]
                  properties:
                    host: {type: string}
                    priority: {type: integer, default: 1}
                    name: {type: string}
                    methods: {type: array, x-kubernetes-list-type: set, items: {type: string}}
                    backends:
                      type: array
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [id]
                      items:
                        type: object
                        required: [id]
                        properties: {id: {type: integer}, name: {type: string}, weight: {type: integer}}
";

macro_rules! one_of {
    ($($values:tt)*) => { Shape::Value(items(&json!([$($values)*])).to_vec()) };
}

fn map<const N: usize>(fields: [(&'static str, Shape); N]) -> Shape {
    Shape::Map(fields.into())
}

fn set(values: Value) -> Shape {
    Shape::Set(items(&values).to_vec())
}

fn list(elements: impl IntoIterator<Item = (Value, Shape)>) -> Shape {
    Shape::Keyed { elements: Vec::from_iter(elements), required: 0 }
}

fn keyed(key: &str, values: Value, shape: Shape) -> Shape {
    list(items(&values).iter().map(|it| (json!({key: it}), shape.clone())))
}

fn named<const N: usize>(elements: [(&str, Shape); N], required: usize) -> Shape {
    let elements = elements.map(|(name, shape)| (json!({"name": name}), shape)).into();
    Shape::Keyed { elements, required }
}

/// The apiVersion, the kind and the shape of each.
pub fn all(judge: Judge) -> [(&'static str, &'static str, Shape); 3] {
    let resource = |spec| {
        let metadata = map([
            ("labels", map([("tier", one_of!["a", "b"]), ("team", one_of!["1", "true"])])),
            ("finalizers", set(json!(["example.com/a", "example.com/b", "example.com/c"]))),
        ]);
        map([("metadata!", metadata), ("spec!", spec)])
    };
    [
        ("apps/v1", "Deployment", resource(deployment(judge))),
        ("v1", "Service", resource(service(judge))),
        match judge {
            Judge::Kubectl => ("v1", "Pod", resource(pod(judge))),
            // The server lets almost nothing change in a Pod.
            Judge::Server => ("example.com/v1", "Router", resource(router())),
        },
    ]
}

fn deployment(judge: Judge) -> Shape {
    let labels = || map([("app!", one_of!["web"])]);
    let pace = map([("maxSurge", one_of![1, "50%"]), ("maxUnavailable", one_of![1, 2])]);
    let rolling = map([("type!", one_of!["RollingUpdate"]), ("rollingUpdate", pace)]);
    let strategy = match judge {
        Judge::Kubectl => Shape::Either(vec![rolling, map([("type", one_of!["Recreate"])])]),
        Judge::Server => rolling,
    };
    // The server replaces a selector whole, so a patch must not have an empty one.
    let selector = one_of![{"matchLabels": {"app": "web"}}];
    let template = map([("metadata!", map([("labels!", labels())])), ("spec!", pod(judge))]);
    map([
        ("replicas", one_of![1, 2, 3]),
        ("selector!", selector),
        ("strategy", strategy),
        ("template!", template),
    ])
}

fn pod(judge: Judge) -> Shape {
    let toleration = |key| json!({"key": key, "operator": "Exists"});
    let mut spreads = vec![("zone", "DoNotSchedule"), ("rack", "ScheduleAnyway")];
    spreads.extend((judge == Judge::Server).then_some(("zone", "ScheduleAnyway")));
    let spreads = spreads.into_iter().map(|(key, when)| {
        (json!({"topologyKey": key, "whenUnsatisfiable": when}), map([("maxSkew!", one_of![1, 2])]))
    });
    let hostnames = map([("hostnames!", one_of![["a"], ["b", "c"]])]);
    map([
        ("containers!", keyed("name", json!(["web", "agent", "proxy"]), container(judge))),
        ("initContainers", keyed("name", json!(["migrate", "wait"]), container(judge))),
        ("volumes!", volumes(judge)),
        ("imagePullSecrets", keyed("name", json!(["hub", "quay", "own"]), map([]))),
        ("hostAliases", keyed("ip", json!(["192.0.2.1", "192.0.2.2"]), hostnames)),
        ("topologySpreadConstraints", list(spreads)),
        ("tolerations", one_of![[toleration("a")], [toleration("b"), toleration("c")], []]),
        ("securityContext", map([("supplementalGroups", one_of![[1], [2, 3]])])),
    ])
}

fn volumes(judge: Judge) -> Shape {
    let files = one_of![[{"key": "a", "path": "a"}], [{"key": "b", "path": "b"}]];
    let sources = [
        ("emptyDir!", map([("medium", one_of!["Memory"]), ("sizeLimit", one_of!["1Gi", "2Gi"])])),
        ("configMap!", map([("name!", one_of!["a", "b"]), ("items", files)])),
        ("persistentVolumeClaim!", map([("claimName!", one_of!["a", "b"])])),
    ]
    .map(|source| map([source]));
    let [scratch, files, data] = match judge {
        Judge::Kubectl => [(); 3].map(|()| Shape::Either(sources.to_vec())),
        Judge::Server => sources,
    };
    // The mounts refer to the first two.
    named([("scratch", scratch), ("files", files), ("data", data)], 2)
}

fn container(judge: Judge) -> Shape {
    let text = || map([("value", one_of!["x", "1", "true"])]);
    let field = one_of![{"fieldPath": "metadata.name"}, {"fieldPath": "status.podIP"}];
    let reference = map([("valueFrom!", map([("fieldRef!", field)]))]);
    let mount = map([("name!", one_of!["scratch", "files"]), ("readOnly", one_of![true, false])]);
    let limits = map([("cpu", one_of!["1", "500m"]), ("memory", one_of!["1Gi", "2Gi"])]);
    let sources = one_of![[{"configMapRef": {"name": "a"}}], [{"secretRef": {"name": "b"}}]];
    map([
        ("image!", one_of!["web:1", "web:2"]),
        ("args", one_of![["a"], ["b", "a"], ["-v", "-v"]]),
        ("env", named([("A", text()), ("B", text()), ("C", text()), ("POD", reference)], 0)),
        ("envFrom", sources),
        ("ports", ports("containerPort", judge, |name| map([("name", one_of![name])]))),
        ("volumeMounts", keyed("mountPath", json!(["/a", "/b", "/c"]), mount)),
        ("resources", map([("limits", limits)])),
    ])
}

fn ports(key: &str, judge: Judge, shape: fn(String) -> Shape) -> Shape {
    let udp = if judge == Judge::Server { 53 } else { 54 };
    let port = |(number, protocol): (u16, &str)| {
        let name = format!("{}-{number}", protocol.to_lowercase());
        (json!({key: number, "protocol": protocol}), shape(name))
    };
    list([(53, "TCP"), (udp, "UDP"), (80, "TCP")].map(port))
}

fn service(judge: Judge) -> Shape {
    let port = |name: String| {
        let names = one_of![name, format!("{name}-b")];
        map([("name!", names), ("targetPort", one_of![8080, "http"])])
    };
    map([
        ("clusterIP!", one_of!["None"]),
        ("ports!", ports("port", judge, port)),
        ("externalIPs", one_of![["192.0.2.1"], ["192.0.2.2", "192.0.2.3"]]),
    ])
}

fn router() -> Shape {
    // The names repeat, since they are not what tells these elements apart.
    let name = || ("name", one_of!["a", "b"]);
    let route = map([
        name(),
        ("methods", set(json!(["GET", "PUT", "POST"]))),
        ("backends", keyed("id", json!([1, 2, 3]), map([name(), ("weight", one_of![1, 2])]))),
    ]);
    let routes = [("a", 1), ("a", 2), ("b", 1)]
        .map(|(host, priority)| (json!({"host": host, "priority": priority}), route.clone()));
    let steps = || one_of![[{"name": "a", "wait": 1}], [{"name": "a"}, {"name": "b"}], []];
    map([
        ("zones", set(json!(["a", "b", "1"]))),
        ("codes", set(json!([200, 404, 503]))),
        ("steps", steps()),
        ("hooks", steps()),
        ("routes", list(routes)),
    ])
}
