//! How a host starts us: as a legacy plugin, with flags, and with files.

use crate::examples;
use crate::support::{BINARY, BUILD, RENDER, Ran, Sandbox, config, package, values};

const PLUGIN_HOSTS: [&str; 2] = ["kubectl kustomize", "kustomize build"];
const SETTINGS: &str =
    "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\ndata:\n  a: old\n  b: old\n";
const FROM_PARAMS: &str = "\
- {source: {param: a}, targets: [{select: {name: settings}, fieldPaths: [data.a]}]}
- {source: {param: b}, targets: [{select: {name: settings}, fieldPaths: [data.b]}]}";

fn build_with_plugin(files: &Sandbox, build: &str) -> Ran {
    let folder = ".plugins/krm-replace.dev/v1/replacements";
    files.shell(&format!(
        "mkdir -p {folder}; ln -sf {BINARY:?} {folder}/Replacements
         KUSTOMIZE_PLUGIN_HOME=$PWD/.plugins {build} --enable-alpha-plugins ."
    ))
}

#[track_caller]
fn assert_data(stream: &str, expected: &str) {
    let data: Vec<_> = values(stream).iter().map(|resource| resource["data"].clone()).collect();
    assert_eq!(data, values(expected));
}

#[test]
#[ignore = "needs kustomize and kubectl"]
fn the_examples_run_as_a_legacy_plugin() {
    for example in examples::all() {
        let files = Sandbox::copy_of(&example);
        let function =
            "    config.kubernetes.io/function: |\n      exec:\n        path: krm-replace\n";
        files.write(
            "rules.yaml",
            files.read("rules.yaml").replace(function, "") + "argsOneLiner: --strict\n",
        );
        for build in PLUGIN_HOSTS {
            assert_eq!(
                values(&build_with_plugin(&files, build).succeeded().out),
                values(&files.read("expected.yaml")),
                "{build} {example:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs kustomize and kubectl"]
fn a_legacy_plugin_runs_its_own_rules_and_then_those_of_a_file() {
    let own = "- {sourceValue: plugin, targets: [{select: {}, fieldPaths: [data.a]}]}";
    // Only if this runs second does it read what the plugin's rule wrote.
    let more = "- {source: {name: settings, fieldPath: data.a}, targets: [{select: {}, fieldPaths: [data.b]}]}\n\
                - {sourceValue: file, targets: [{select: {}, fieldPaths: [data.a]}]}";
    for arguments in ["argsOneLiner: -c more.yaml", "argsFromFile: arguments.txt"] {
        let files = package("", SETTINGS);
        files.write("rules.yaml", config(own) + arguments);
        files.write("more.yaml", config(more));
        files.write("arguments.txt", "-c\nmore.yaml\n");
        for build in PLUGIN_HOSTS {
            assert_data(&build_with_plugin(&files, build).succeeded().out, "{a: file, b: plugin}");
        }
    }
}

#[test]
#[ignore = "needs kustomize"]
fn kustomize_passes_parameters_in_exec_args() {
    let files = package(&config(FROM_PARAMS), SETTINGS);
    files.run(BUILD, "").refused(&["--set a="]);
    let exec =
        "path: krm-replace, args: [--set, a=1.10, --set-env, b=WORDS], envs: [WORDS=two words]";
    files.write("rules.yaml", files.read("rules.yaml").replace("path: krm-replace", exec));
    assert_data(&files.run(BUILD, "").succeeded().out, "{a: '1.10', b: two words}");
}

#[test]
#[ignore = "needs kpt"]
fn kpt_passes_parameters_in_its_exec_string() {
    let files = package(&config(FROM_PARAMS), SETTINGS);
    files.run(RENDER, "").exited(1, &["--set a="]);
    let exec = "exec: krm-replace --set a=1.10 --set 'b=two words'";
    files.write("Kptfile", files.read("Kptfile").replace("exec: krm-replace", exec));
    files.run(RENDER, "").succeeded();
    assert_data(&files.read("resources.yaml"), "{a: '1.10', b: two words}");
}

#[test]
#[ignore = "needs kpt"]
fn under_kpt_a_file_selector_reads_the_path_annotation() {
    let rules = "\
- sourceValue: by-path
  targets: [{select: {file: prod/*.yaml}, reject: [{file: frozen.yaml}], fieldPaths: [data.a]}]
- source: {file: staging/app.yaml, fieldPath: metadata.name}
  targets: [{select: {file: app.yaml}, fieldPaths: [data.b]}]";
    let expected = [
        ("prod/app.yaml", "{a: by-path, b: staging-app}"),
        ("prod/db.yaml", "{a: by-path, b: old}"),
        ("prod/frozen.yaml", "{a: old, b: old}"),
        ("staging/app.yaml", "{a: old, b: staging-app}"),
        ("resources.yaml", "{a: old, b: old}"),
    ];
    let files = package(&config(rules), "");
    for (path, _) in expected {
        let name = path.trim_end_matches(".yaml").replace('/', "-");
        files.write(path, SETTINGS.replace("settings", &name));
    }
    files.run(RENDER, "").succeeded();
    expected.into_iter().for_each(|(path, data)| assert_data(&files.read(path), data));
}
