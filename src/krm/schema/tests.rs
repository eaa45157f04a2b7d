//! What the tables and a CRD say about merging.

use super::{FieldType, ListKey, ListType, Schema, builtin};
use crate::text::{Budget, Text};
use crate::tree::{Map, Node};
use crate::yaml::Stream;

const CUSTOM: &str = "
type: object
properties:
  ports:
    type: array
    x-kubernetes-list-type: map
    x-kubernetes-list-map-keys: [port, protocol, weight]
    x-kubernetes-patch-strategy: merge
    x-kubernetes-patch-merge-key: port
    items:
      type: object
      properties:
        port: {type: integer}
        protocol: {type: string, default: TCP}
        weight: {type: integer, default: 1}
  zones: {type: array, x-kubernetes-list-type: set}
  steps: {type: array, x-kubernetes-list-type: atomic, x-kubernetes-patch-strategy: merge}
  plain: {type: array, items: {type: object}}
  disks:
    type: array
    x-kubernetes-patch-strategy: merge,retainKeys
    x-kubernetes-patch-merge-key: id
    items: {type: object, properties: {id: {type: string, default: root}, source: {type: object}}}
  tags: {type: array, x-kubernetes-patch-strategy: merge}
  keyOnly: {type: array, x-kubernetes-patch-merge-key: id}
  noKeys: {type: array, x-kubernetes-list-type: map}
  emptyKeys: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: []}
  oddKeys: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [id, [x]]}
  strategy: {type: object, x-kubernetes-patch-strategy: retainKeys}
  open: {type: object, x-kubernetes-preserve-unknown-fields: true}
  untyped: {x-kubernetes-preserve-unknown-fields: true}
  bare: {type: object, properties: {}, additionalProperties: true}
  partly: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {a: {type: string}}}
  counts: {type: object, additionalProperties: {type: integer}}
  size: {x-kubernetes-int-or-string: true}
";

fn custom() -> Schema {
    let stream = Stream::parse(&Text::unnamed(CUSTOM), &Budget::default()).unwrap();
    Schema::custom(stream.roots().first())
}

fn kind(api_version: &str, kind: &str) -> Schema {
    Schema::builtin(builtin::kind(api_version, kind).unwrap())
}

/// In `path`, `*` is an element of a list.
fn at(root: &Schema, path: &str) -> Schema {
    path.split('.')
        .fold(root.clone(), |it, key| if key == "*" { it.element() } else { it.key(key) })
}

#[track_caller]
fn assert_lists(root: &Schema, lists: &[(&str, &str)]) {
    let key = |ListKey { name, default }: &ListKey| match default {
        Some(node) => format!("{name}={:?} {}", node.kind().unwrap(), node.text().unwrap()),
        None => name.to_string(),
    };
    for (path, expected) in lists {
        let actual = match at(root, path).list_type() {
            None => "nothing".to_owned(),
            Some(ListType::Atomic) => "atomic".to_owned(),
            Some(ListType::Set) => "set".to_owned(),
            Some(ListType::Map(keys)) => keys.iter().map(key).collect::<Vec<_>>().join(", "),
        };
        assert_eq!(actual, *expected, "{path}");
    }
}

#[track_caller]
fn assert_tells_apart(root: &Schema, test: fn(&Schema) -> bool, yes: &[&str], no: &[&str]) {
    yes.iter().for_each(|path| assert!(test(&at(root, path)), "{path}"));
    no.iter().for_each(|path| assert!(!test(&at(root, path)), "{path}"));
}

#[test]
fn a_pod_spec_has_the_same_lists_wherever_it_is() {
    let lists = [
        ("containers", "name"),
        ("containers.*.env", "name"),
        ("containers.*.volumeMounts", "mountPath"),
        ("containers.*.ports", "containerPort, protocol=String TCP"),
        ("containers.*.args", "atomic"),
        ("tolerations", "atomic"),
        ("topologySpreadConstraints", "topologyKey, whenUnsatisfiable"),
        ("volumes", "name"),
        ("nodeSelector", "nothing"),
        ("unheardOf", "nothing"),
    ];
    for spec in [at(&kind("apps/v1", "Deployment"), "spec.template.spec"), pod_in_custom_kind()] {
        assert_lists(&spec, &lists);
        let others = ["volumes", "volumes.*.configMap", "containers.*"];
        assert_tells_apart(&spec, Schema::retains_keys, &["volumes.*"], &others);
        assert_eq!(at(&spec, "volumes.*.configMap.defaultMode").field(), FieldType::Int32);
    }
}

#[test]
fn other_built_in_fields_say_how_they_merge() {
    assert_lists(
        &kind("v1", "Service"),
        &[("spec.ports", "port, protocol=String TCP"), ("metadata.finalizers", "set")],
    );
    let deployment = kind("apps/v1", "Deployment");
    let others = ["spec", "spec.strategy.rollingUpdate"];
    assert_tells_apart(&deployment, Schema::retains_keys, &["spec.strategy"], &others);
}

#[test]
fn a_kustomization_has_keys_too() {
    assert_lists(
        &Schema::builtin(&builtin::KUSTOMIZATION),
        &[
            ("images", "name"),
            ("replicas", "name"),
            ("configMapGenerator", "name, namespace"),
            ("secretGenerator", "name, namespace"),
            ("resources", "set"),
            ("patches", "nothing"),
        ],
    );
}

#[test]
fn a_crd_gives_its_list_type_or_else_its_patch_strategy() {
    assert_lists(
        &custom(),
        &[
            ("ports", "port, protocol=String TCP, weight=Int 1"),
            ("zones", "set"),
            ("steps", "atomic"),
            ("disks", "id=String root"),
            ("tags", "set"),
            ("metadata.ownerReferences", "uid"),
        ],
    );
    let unsaid = ["plain", "keyOnly", "noKeys", "emptyKeys", "oddKeys", "open.list"];
    assert_lists(&custom(), &unsaid.map(|path| (path, "nothing")));
    let others = ["disks", "disks.*.source", "ports.*", "open"];
    assert_tells_apart(&custom(), Schema::retains_keys, &["strategy", "disks.*"], &others);
}

#[test]
fn an_assumed_pod_spec_rules_out_no_key() {
    let (real, assumed) = (kind("v1", "Pod").key("spec"), pod_in_custom_kind());
    assert!(real.keys_without("extra").is_some() && assumed.keys_without("extra").is_none());
    for path in ["securityContext", "containers.*", "containers.*.env.*.valueFrom"] {
        assert!(at(&real, path).keys_without("extra").is_some(), "{path}");
        assert_eq!(at(&assumed, path).keys_without("extra"), None, "{path}");
    }
}

fn pod_in_custom_kind() -> Schema {
    let containers = Node::list([Node::map(Map::default())]);
    let spec = Node::map(Map::from_iter([("containers", containers)]));
    Schema::custom(None).key("spec").seeing(Some(&spec))
}
