//! Against a real API server.

mod kinds;
mod merge;
mod server;
mod shapes;
mod table;

pub use server::Server;

use crate::examples;
use crate::support::{Sandbox, config, project};

const DRY_RUN: &str = "kubectl apply --dry-run=server --validate=strict -f -";

/// A server that has the custom kinds of the examples.
pub fn with_crds() -> Server {
    let server = Server::start();
    let crds = project().join("testdata/crds.yaml");
    server
        .shell(
            &Sandbox::new(),
            &format!(
                "kubectl apply -f {crds:?} && kubectl wait --for condition=established -f {crds:?}"
            ),
        )
        .succeeded();
    server
}

#[test]
#[ignore = "needs kube-apiserver, etcd and kubectl"]
fn the_server_accepts_every_example_and_rejects_a_wrong_type() {
    let server = with_crds();
    for example in examples::all() {
        let applied = server.shell(
            &Sandbox::copy_of(&example),
            &format!("krm-replace -c rules.yaml resources.yaml | {DRY_RUN}"),
        );
        assert!(applied.succeeded().out.contains("(server dry run)"), "{example:?}");
    }
    let control = Sandbox::copy_of(&project().join("examples/set-env"));
    control.write("rules.yaml", control.read("rules.yaml") + "    options: {coerce: int}\n");
    server
        .shell(&control, &format!("krm-replace -c rules.yaml resources.yaml | {DRY_RUN}"))
        .exited(1, &["cannot unmarshal number"]);
}

#[test]
#[ignore = "needs kube-apiserver, etcd and kubectl"]
fn live_status_is_exported_again_when_it_changes() {
    let rules = "- source: {kind: DBInstance, fieldPath: status.endpoint.address}\n  targets: [{select: {kind: Service}, fieldPaths: [spec.externalName]}]\n\
                 - sources:\n    host: {kind: DBInstance, fieldPath: status.endpoint.address}\n    port: {kind: DBInstance, fieldPath: status.endpoint.port}\n  \
                 format: ${host}:${port}\n  targets: [{select: {kind: Secret}, fieldPaths: [data.address], options: {create: true, encoding: base64}}]";
    let files = Sandbox::with(&[
        ("rules.yaml", &config(rules)),
        ("db.yaml", "apiVersion: example.com/v1\nkind: DBInstance\nmetadata: {name: orders}\n"),
        (
            "app.yaml",
            "apiVersion: v1\nkind: Service\nmetadata: {name: db}\nspec: {type: ExternalName, externalName: unset}\n---\napiVersion: v1\nkind: Secret\nmetadata: {name: db}\n",
        ),
    ]);
    let server = with_crds();
    let export = "kubectl get dbinstance -o yaml | krm-replace -c rules.yaml --sources - app.yaml | kubectl apply -f -";
    server
        .shell(&files, &format!("kubectl apply -f db.yaml; {export}"))
        .exited(1, &["DBInstance/orders (namespace default) has no status"]);
    for (host, port) in [("one.example.net", 5432), ("two.example.net", 6543)] {
        let status = serde_json::json!({"status": {"endpoint": {"address": host, "port": port}}});
        server.shell(&files, &format!("kubectl patch dbinstance orders --subresource status --type merge -p '{status}'; {export}")).succeeded();
        let read = "kubectl get service db -o jsonpath='{.spec.externalName} '; kubectl get secret db -o jsonpath='{.data.address}' | base64 -d";
        assert_eq!(server.shell(&files, read).succeeded().out, format!("{host} {host}:{port}"));
    }
}
