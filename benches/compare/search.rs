//! One rule that searches every resource, beside the 50 rules of the reference workload.

use anyhow::{Result, ensure};

use crate::report::Report;
use crate::scratch::{FILTER, Scratch, expect_count};
use crate::workload::{BROAD_RULES, Workload, repeat};

const NAMES: usize = 200;
const VARIABLES: &str = "krm-replace --strict -c variables.yaml template.yaml";
const CONTAINERS: &str = "krm-replace --strict -c containers.yaml resources.yaml";
const IMAGES: &str = "krm-replace --strict -c images.yaml resources.yaml";
const WHERE: &str = "krm-replace --strict -c where.yaml resources.yaml";

pub fn run(scratch: &Scratch, report: &mut Report) -> Result<()> {
    let apps = report.size(1000);
    let workload = Workload::new(apps, 50, false);
    let stream = workload.stream();
    scratch.load(".", &workload)?;
    expect_count(&scratch.output(FILTER)?, "value: value-", apps * BROAD_RULES)?;

    // Each env value that the reference rules write is a variable here, so the edits are as many.
    let pieces: Vec<_> = stream.split("unset").collect();
    let with_values = |value: fn(usize) -> String| {
        pieces[0].to_owned() + &repeat(pieces.len() - 1, |k| value(k % NAMES) + pieces[k + 1])
    };
    scratch.write("template.yaml", with_values(|k| format!("${{V{k}}}")))?;
    let entries = repeat(NAMES, |k| format!("    V{k}: value-{k}\n"));
    let target = "{select: {}, fieldPaths: ['**'], options: {variables: '${NAME}'}}";
    scratch.write("variables.yaml", format!("- sourceValue:\n{entries}  targets: [{target}]\n"))?;
    ensure!(
        scratch.output(VARIABLES)? == with_values(|k| format!("value-{k}")),
        "the variables were not filled in"
    );

    let target = "{select: {}, fieldPaths: ['@containers.*.image.tag']}";
    scratch.write("containers.yaml", format!("- {{sourceValue: 2.0.0, targets: [{target}]}}\n"))?;
    expect_count(&scratch.output(CONTAINERS)?, ":2.0.0\n", apps)?;

    let target = "{select: {}, fieldPaths: ['@images.*.tag']}";
    scratch.write("images.yaml", format!("- {{sourceValue: 2.0.0, targets: [{target}]}}\n"))?;
    expect_count(&scratch.output(IMAGES)?, ":2.0.0\n", apps)?;

    let select = "{where: ['@containers.*.env.*.value=unset', no spec.paused]}";
    let target =
        format!("{{select: {select}, fieldPaths: [spec.paused], options: {{create: true}}}}");
    scratch.write("where.yaml", format!("- {{sourceValue: true, targets: [{target}]}}\n"))?;
    expect_count(&scratch.output(WHERE)?, "paused: true\n", apps)?;

    let [reference, variables, containers, images, chosen] =
        scratch.time(report.runs(15), [FILTER, VARIABLES, CONTAINERS, IMAGES, WHERE])?;
    println!("  the 50 reference rules: {reference:.1} ms");
    for (name, time) in [
        (format!("one variables rule with {NAMES} names over **"), variables),
        ("one @containers rule".to_owned(), containers),
    ] {
        let ratio = time / reference;
        report.at_most(3.0, ratio, &format!("{name}: {time:.1} ms, {ratio:.2} times that"));
    }
    let (to_containers, to_reference) = (images / containers, chosen / reference);
    let line =
        format!("one @images rule: {images:.1} ms, {to_containers:.2} times the @containers rule");
    report.at_most(2.0, to_containers, &line);
    let line =
        format!("one rule with a where: {chosen:.1} ms, {to_reference:.2} times the 50 rules");
    report.at_most(1.0, to_reference, &line);
    Ok(())
}
