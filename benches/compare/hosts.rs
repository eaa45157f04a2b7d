//! Under kustomize and kpt, beside the built-in and a function that does nothing.

use anyhow::{Result, ensure};
use serde_yaml::Value;

use crate::report::Report;
use crate::scratch::{BINARY, Scratch};
use crate::workload::{HEADER, Workload};

pub fn run(scratch: &Scratch, report: &mut Report) -> Result<()> {
    let workload = Workload::new(report.size(100), 50, false);
    let resources = workload.documents.len();
    for (directory, program) in [("ours", BINARY), ("cat", "cat")] {
        scratch.load(directory, &workload)?;
        let function = format!(
            "  annotations:\n    config.kubernetes.io/function: 'exec: {{path: {program}}}'\n"
        );
        scratch.write(
            &format!("{directory}/rules.yaml"),
            [HEADER, &function, &workload.rules].concat(),
        )?;
        scratch.write(
            &format!("{directory}/kustomization.yaml"),
            "resources: [resources.yaml]\ntransformers: [rules.yaml]\n",
        )?;
        scratch.write(&format!("{directory}/.krmignore"), "kustomization.yaml\n")?;
        let pipeline =
            format!("pipeline:\n  mutators:\n  - {{exec: {program}, configPath: rules.yaml}}\n");
        scratch.write(
            &format!("{directory}/Kptfile"),
            format!("apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata: {{name: p}}\n{pipeline}"),
        )?;
    }
    for (directory, rules) in [("built-in", workload.rules.as_str()), ("plain", "")] {
        scratch.load(directory, &workload)?;
        scratch.write(
            &format!("{directory}/kustomization.yaml"),
            format!("resources: [resources.yaml]\n{rules}"),
        )?;
    }
    scratch.write("pipe.sh", format!("kustomize build plain | {BINARY:?} -c plain/rules.yaml"))?;
    let [ours, cat] = ["ours", "cat"].map(|directory| {
        format!("kustomize build --enable-alpha-plugins --enable-exec {directory}")
    });
    let expected = scratch.values("kustomize build built-in")?;
    ensure!(
        scratch.values(&ours)? == expected && scratch.values("sh pipe.sh")? == expected,
        "the built-in gives other values"
    );
    let [ours, cat, built_in, pipe] =
        scratch.time(report.runs(5), [&ours, &cat, "kustomize build built-in", "sh pipe.sh"])?;
    println!(
        "  kustomize build, {resources} resources: {ours:.0} ms; with cat {cat:.0} ms; the built-in {built_in:.0} ms; piped to us {pipe:.0} ms"
    );
    let [ours, cat] = ["ours", "cat"]
        .map(|directory| format!("kpt fn render --allow-exec -o unwrap {directory}"));
    let specs = |resources: &[Value]| -> Vec<Value> {
        let deployments = resources.iter().filter(|resource| resource["kind"] == "Deployment");
        let mut deployments: Vec<_> = deployments.collect();
        deployments.sort_by_key(|resource| resource["metadata"]["name"].as_str());
        deployments.into_iter().map(|resource| resource["spec"].clone()).collect()
    };
    ensure!(specs(&scratch.values(&ours)?) == specs(&expected), "kpt gives other values");
    let [ours, cat] = scratch.time(report.runs(5), [&ours, &cat])?;
    println!("  kpt fn render, {resources} resources: {ours:.0} ms; with cat {cat:.0} ms");
    Ok(())
}
