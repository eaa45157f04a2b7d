//! A real kube-apiserver and etcd on loopback, for as long as the value lives.

use std::fs::File;
use std::net::TcpListener;
use std::process::Child;
use std::time::Duration;

use crate::support::{Ran, Sandbox};

pub struct Server {
    processes: Vec<Child>,
    home: Sandbox,
}

impl Server {
    /// It serves every alpha and beta API, so that the table of types has them too.
    pub fn start() -> Self {
        let listeners = [(); 3].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [client, peer, secure] =
            listeners.each_ref().map(|listener| listener.local_addr().unwrap().port());
        let mut server = Self {
            processes: Vec::new(),
            home: Sandbox::with(&[("tokens.csv", "test-token,admin,admin,system:masters\n")]),
        };
        server.home.run("openssl genrsa -out accounts.key 2048", "").succeeded();
        let authority = server.home.path("certs/apiserver.crt");
        server.home.write(
            "kubeconfig",
            format!(
                "apiVersion: v1\nkind: Config\ncurrent-context: test\n\
                 clusters: [{{name: test, cluster: {{server: 'https://127.0.0.1:{secure}', certificate-authority: {authority:?}}}}}]\n\
                 users: [{{name: test, user: {{token: test-token}}}}]\n\
                 contexts: [{{name: test, context: {{cluster: test, user: test}}}}]\n"
            ),
        );
        drop(listeners);
        let etcd = format!("http://127.0.0.1:{client}");
        server.spawn("etcd", &format!("--data-dir etcd --listen-client-urls {etcd} --advertise-client-urls {etcd} --listen-peer-urls http://127.0.0.1:{peer}"));
        server.spawn(
            "kube-apiserver",
            &format!(
                "--etcd-servers {etcd} --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --secure-port {secure} --cert-dir certs \
                 --token-auth-file tokens.csv --service-account-key-file accounts.key --service-account-signing-key-file accounts.key \
                 --service-account-issuer https://localhost --endpoint-reconciler-type none --service-cluster-ip-range 10.96.0.0/16 \
                 --runtime-config api/all=true --feature-gates AllAlpha=true,AllBeta=true"
            ),
        );
        for _ in 0..240 {
            if server
                .shell(&server.home, "kubectl get --raw /readyz && kubectl get namespace default")
                .code
                == Some(0)
            {
                return server;
            }
            std::thread::sleep(Duration::from_millis(500));
        }
        panic!("kube-apiserver did not get ready:\n{}", server.home.read("kube-apiserver.log"));
    }

    fn spawn(&mut self, program: &str, arguments: &str) {
        let log = File::create(self.home.path(format!("{program}.log"))).unwrap();
        let spawned = self
            .home
            .command(program)
            .args(arguments.split(' '))
            .stdout(log.try_clone().unwrap())
            .stderr(log)
            .spawn();
        self.processes
            .push(spawned.unwrap_or_else(|error| panic!("cannot run {program}: {error}")));
    }

    /// Runs a script whose kubectl talks to this server.
    pub fn shell(&self, sandbox: &Sandbox, script: &str) -> Ran {
        sandbox.shell(&format!(
            "export KUBECONFIG={:?} KUBECACHEDIR={:?}\n{script}",
            self.home.path("kubeconfig"),
            self.home.path("cache")
        ))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        for process in self.processes.iter_mut().rev() {
            process.kill().and_then(|()| process.wait()).ok();
        }
    }
}
