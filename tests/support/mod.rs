//! Runs programs in a scratch directory.
#![allow(dead_code, reason = "each test program uses only some of this")]

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::Deserialize;
use serde_yaml::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_krm-replace");

pub fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The entries of a directory of the project, in order.
pub fn entries(directory: &str) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(project().join(directory))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    assert!(!paths.is_empty(), "{directory} is empty");
    paths
}

/// A config of kind `Replacements`.
pub fn config(rules: &str) -> String {
    format!(
        "apiVersion: krm-replace.dev/v1\nkind: Replacements\nmetadata:\n  name: rules\nreplacements:\n{rules}\n"
    )
}

/// The documents of a stream as serde_yaml reads them, without the empty ones.
pub fn values(text: &str) -> Vec<Value> {
    let read = |document| {
        let mut value =
            Value::deserialize(document).unwrap_or_else(|error| panic!("{error} in\n{text}"));
        value.apply_merge().unwrap();
        value
    };
    serde_yaml::Deserializer::from_str(text.trim_start_matches('\u{feff}'))
        .map(read)
        .filter(|value| !value.is_null())
        .collect()
}

pub fn indent(text: &str) -> String {
    text.lines()
        .map(|line| if line.is_empty() { "\n".to_owned() } else { format!("  {line}\n") })
        .collect()
}

/// A stream of documents as the `items` of a list.
pub fn as_items(stream: &str) -> String {
    stream
        .replace("\n---\n", "\n\0")
        .split('\0')
        .map(|document| format!("-{}", &indent(document)[1..]))
        .collect()
}

pub fn resource_list(config: &str, stream: &str) -> String {
    format!(
        "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nfunctionConfig:\n{}items:\n{}",
        indent(config),
        as_items(stream)
    )
}

#[derive(Debug)]
pub struct Ran {
    /// Nothing, if a signal ended it.
    pub code: Option<i32>,
    pub bytes: Vec<u8>,
    pub out: String,
    pub err: String,
}

impl Ran {
    #[track_caller]
    pub fn succeeded(self) -> Self {
        self.exited(0, &[])
    }

    #[track_caller]
    pub fn exited(self, code: i32, words: &[&str]) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.err);
        words.iter().for_each(|word| {
            assert!(self.err.contains(word), "stderr lacks {word:?}:\n{}", self.err)
        });
        self
    }

    /// Exit 1, these words on stderr, and nothing on stdout.
    #[track_caller]
    pub fn refused(self, words: &[&str]) -> Self {
        assert_eq!(self.out, "");
        self.exited(1, words)
    }
}

pub fn run(command: &mut Command, stdin: impl AsRef<[u8]>) -> Ran {
    let spawned =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child =
        spawned.unwrap_or_else(|error| panic!("cannot run {:?}: {error}", command.get_program()));
    let (mut pipe, stdin) = (child.stdin.take().unwrap(), stdin.as_ref());
    let output = std::thread::scope(|scope| {
        scope.spawn(move || pipe.write_all(stdin));
        child.wait_with_output().unwrap()
    });
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ran {
        code: output.status.code(),
        out: text(&output.stdout),
        err: text(&output.stderr),
        bytes: output.stdout,
    }
}

pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self::new();
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        sandbox
    }

    pub fn copy_of(directory: &Path) -> Self {
        let sandbox = Self::new();
        for entry in walkdir::WalkDir::new(directory)
            .into_iter()
            .map(Result::unwrap)
            .filter(|entry| entry.file_type().is_file())
        {
            sandbox.write(
                entry.path().strip_prefix(directory).unwrap(),
                fs::read(entry.path()).unwrap(),
            );
        }
        sandbox
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(&name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A command that runs here, with the binary under test first on its PATH.
    pub fn command(&self, program: &str) -> Command {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let ours = [self.path(".bin"), Path::new(BINARY).parent().unwrap().to_owned()];
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env(
            "PATH",
            std::env::join_paths(ours.into_iter().chain(std::env::split_paths(&inherited)))
                .unwrap(),
        );
        command.env_remove("GITHUB_WORKSPACE");
        command
    }

    /// Runs the words of `line`, which has no quotes.
    pub fn run(&self, line: &str, stdin: impl AsRef<[u8]>) -> Ran {
        let mut words = line.split(' ');
        run(self.command(words.next().unwrap()).args(words), stdin)
    }

    pub fn shell(&self, script: &str) -> Ran {
        run(self.command("bash").args(["-euo", "pipefail", "-c", script]), "")
    }
}

/// `krm-replace -c` with these rules.
pub fn replace(rules: &str, input: impl AsRef<[u8]>) -> Ran {
    Sandbox::with(&[("rules.yaml", &config(rules))]).run("krm-replace -c rules.yaml", input)
}

pub const BUILD: &str = "kustomize build --enable-alpha-plugins --enable-exec .";
pub const RENDER: &str = "kpt fn render --allow-exec --truncate-output=false";
const AS_EXEC: &str = "  name: rules\n  annotations:\n    config.kubernetes.io/function: 'exec: {path: krm-replace}'\n";

/// A kustomization that is also a kpt package.
pub fn package(config: &str, resources: &str) -> Sandbox {
    let files = Sandbox::copy_of(&project().join("examples/set-env"));
    files.write("rules.yaml", config.replacen("  name: rules\n", AS_EXEC, 1));
    files.write("resources.yaml", resources);
    files
}
