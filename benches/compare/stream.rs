//! The reference workload in each of its forms, beside jaq and yq.

use std::time::Instant;

use anyhow::{Result, ensure};
use serde_yaml::Value;

use crate::report::Report;
use crate::scratch::{FILTER, Scratch, values};
use crate::workload::Workload;

const JAQ: &str = "jaq --from yaml --to yaml --from-file edits.yq resources.yaml";
const YQ: &str = "yq --from-file edits.yq resources.yaml";
const AS_LIST: &str = "krm-replace < list.yaml";
const AS_JSON: &str = "krm-replace < list.json";
const VARIED: &str = "krm-replace -c rules.yaml varied/resources.yaml";

pub fn run(scratch: &Scratch, report: &mut Report) -> Result<()> {
    let apps = report.size(1000);
    let workload = Workload::new(apps, 50, false);
    scratch.load(".", &workload)?;
    scratch.load("varied", &Workload::new(apps, 50, true))?;
    let list = workload.resource_list();
    scratch.write("list.json", serde_json::to_string(&serde_yaml::from_str::<Value>(&list)?)?)?;
    scratch.write("list.yaml", list)?;

    // yq is so slow that the run which gives the expected values is also the only one timed.
    let started = Instant::now();
    let expected = scratch.output(YQ)?;
    let yq = started.elapsed().as_secs_f64() * 1000.0;
    let expected = values(&expected)?;
    ensure!(expected != values(&workload.stream())?, "yq edited nothing");
    for line in [FILTER, VARIED, JAQ] {
        ensure!(scratch.values(line)? == expected, "{line} gives other values than yq");
    }
    for line in [AS_LIST, AS_JSON] {
        ensure!(
            scratch.values(line)?[0]["items"].as_sequence() == Some(&expected),
            "{line} gives other values than yq"
        );
    }

    let [ours, list, json, varied, cat, jaq] = scratch
        .time(report.runs(15), [FILTER, AS_LIST, AS_JSON, VARIED, "cat resources.yaml", JAQ])?;
    println!("  {} resources, 50 rules: {ours:.1} ms; cat {cat:.1} ms", workload.documents.len());
    report.at_least(15.0, jaq / ours, &format!("jaq: {jaq:.0} ms, {:.1} times that", jaq / ours));
    println!("  yq, one run: {yq:.0} ms, {:.0} times that", yq / ours);
    let line = format!("as a ResourceList: {list:.1} ms, {:.2} times the stream", list / ours);
    report.at_most(1.25, list / ours, &line);
    for (name, time) in [("as one-line JSON", json), ("no two Deployments alike", varied)] {
        println!("  {name}: {time:.1} ms, {:.2} times the stream", time / ours);
    }
    Ok(())
}
