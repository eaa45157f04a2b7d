//! Trees of kustomizations: reading what they build, and editing them.

use anyhow::Result;

use crate::report::Report;
use crate::scratch::{Scratch, expect_count};
use crate::workload::repeat;

pub fn run(scratch: &Scratch, report: &mut Report) -> Result<()> {
    let apps = report.size(200);
    applications(scratch, "tree", apps)?;
    let get = "krm-replace get --built spec.replicas tree";
    expect_count(&scratch.output(get)?, "\n", 2 * apps)?;
    scratch.write(
        "all.sh",
        "find tree -name kustomization.yaml -printf '%h\\n' | xargs -P 2 -n 1 kustomize build",
    )?;
    let ([ours], [theirs]) =
        (scratch.time(report.runs(15), [get])?, scratch.time(1, ["sh all.sh"])?);
    let line = format!(
        "{} kustomizations: {ours:.0} ms; kustomize {theirs:.0} ms, {:.0} times that",
        3 * apps,
        theirs / ours
    );
    report.at_least(50.0, theirs / ours, &line);

    let size = report.size(200);
    for (name, write) in
        [("overlays", overlays as fn(&Scratch, &str, usize) -> Result<()>), ("patches", patches)]
    {
        let mut lines = Vec::new();
        for count in [size, 10 * size] {
            write(scratch, &format!("{name}-{count}"), count)?;
            lines.push(format!("krm-replace get --built spec.replicas {name}-{count}"));
            expect_count(&scratch.output(&lines[lines.len() - 1])?, "5\n", count)?;
        }
        tenfold(scratch, report, &format!("get --built, {size} {name}"), &lines)?;
    }
    edits(scratch, report, size)
}

fn edits(scratch: &Scratch, report: &mut Report, size: usize) -> Result<()> {
    let (mut rules, mut copies) = (Vec::new(), Vec::new());
    for count in [size, 10 * size] {
        // Without a work tree of its own, an edit would look for overlays in all the other trees.
        for top in ["apps", "overlays"] {
            scratch.write(&format!("{top}-{count}/.git/HEAD"), "")?;
        }
        applications(scratch, &format!("apps-{count}"), count)?;
        let rule = |it: usize| {
            format!(
                "- {{sourceValue: v9, targets: [{{select: {{}}, fieldPaths: ['@images.[name=ghcr.io/acme/app-{}].tag']}}]}}\n",
                5 * it
            )
        };
        scratch.write(&format!("rules-{count}.yaml"), repeat(count / 5, rule))?;
        rules.push(format!("krm-replace -c rules-{count}.yaml apps-{count}"));
        expect_count(&scratch.output(&rules[rules.len() - 1])?, "v9", 3 * (count / 5))?;
        overlays(scratch, &format!("from-{count}"), count)?;
        (0..count).try_for_each(|it| {
            scratch.write(
                &format!("from-{count}/{it}/kustomization.yaml"),
                "resources: [../base]\nreplicas: [{name: app-0, count: 8}]\n",
            )
        })?;
        copies.push(format!("krm-replace copy spec.replicas --from from-{count} overlays-{count}"));
        expect_count(&scratch.output(&copies[copies.len() - 1])?, "count: 8", count)?;
    }
    tenfold(
        scratch,
        report,
        &format!("{} @images rules over {size} applications", size / 5),
        &rules,
    )?;
    tenfold(scratch, report, &format!("copy between two trees of {size} overlays"), &copies)?;

    applications(scratch, "work/apps", report.size(334))?;
    scratch.write("work/.git/HEAD", "")?;
    let lines = ["work/apps", "work/apps/0/base/app.yaml"]
        .map(|it| format!("krm-replace set @images.*.tag v9 {it}"));
    expect_count(&scratch.output(&lines[1])?, "v9", 1)?;
    let [all, one] = scratch.time(report.runs(7), [&lines[0], &lines[1]])?;
    println!(
        "  a new tag in a work tree of {} kustomizations: {all:.0} ms for all, {one:.0} ms for one file",
        3 * report.size(334)
    );
    Ok(())
}

fn tenfold(scratch: &Scratch, report: &mut Report, name: &str, lines: &[String]) -> Result<()> {
    let [small, large] = scratch.time(report.runs(7), [&lines[0], &lines[1]])?;
    let ratio = large / small;
    report.at_most(
        12.0,
        ratio,
        &format!("{name}: {small:.0} ms; ten times as many {large:.0} ms, {ratio:.1} times that"),
    );
    Ok(())
}

fn deployment(number: usize) -> String {
    format!(
        "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: app-{number}\n  labels: {{id: i{number}}}\n\
         spec:\n  replicas: 1\n  template:\n    spec:\n      containers:\n      - name: main\n        \
         image: ghcr.io/acme/app-{number}:v1\n        env:\n        - {{name: MODE, value: dev}}\n"
    )
}

fn patch(number: usize) -> String {
    format!(
        "apiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: app-{number}}}\nspec: {{replicas: 5}}\n"
    )
}

/// Each application has a base and two overlays, with a namespace, a label, a patch and an entry.
fn applications(scratch: &Scratch, top: &str, count: usize) -> Result<()> {
    for number in 0..count {
        let service = format!(
            "apiVersion: v1\nkind: Service\nmetadata: {{name: app-{number}}}\nspec: {{ports: [{{port: 80}}]}}\n"
        );
        scratch.write(
            &format!("{top}/{number}/base/app.yaml"),
            deployment(number) + "---\n" + &service,
        )?;
        scratch
            .write(&format!("{top}/{number}/base/kustomization.yaml"), "resources: [app.yaml]\n")?;
        for (overlay, tag) in [("staging", "v3"), ("prod", "v2")] {
            let kustomization = format!(
                "resources: [../base]\nnamespace: {overlay}\nlabels: [{{pairs: {{env: {overlay}}}}}]\n\
                 patches: [{{path: patch.yaml}}]\nimages:\n- {{name: ghcr.io/acme/app-{number}, newTag: {tag}}}\n"
            );
            scratch
                .write(&format!("{top}/{number}/{overlay}/kustomization.yaml"), kustomization)?;
            scratch.write(&format!("{top}/{number}/{overlay}/patch.yaml"), patch(number))?;
        }
    }
    Ok(())
}

fn overlays(scratch: &Scratch, top: &str, count: usize) -> Result<()> {
    scratch.write(&format!("{top}/base/app.yaml"), deployment(0))?;
    scratch.write(&format!("{top}/base/kustomization.yaml"), "resources: [app.yaml]\n")?;
    let kustomization = "resources: [../base]\nreplicas: [{name: app-0, count: 5}]\n";
    (0..count)
        .try_for_each(|it| scratch.write(&format!("{top}/{it}/kustomization.yaml"), kustomization))
}

/// One kustomization with a patch for each of its resources, half by name and half by label.
fn patches(scratch: &Scratch, top: &str, count: usize) -> Result<()> {
    scratch.write(
        &format!("{top}/all.yaml"),
        repeat(count, |it| format!("---\n{}", deployment(it))),
    )?;
    let entry = |number: usize| match number % 2 {
        0 => format!("- patch: {:?}\n", patch(number)),
        _ => format!("- {{patch: {:?}, target: {{labelSelector: id=i{number}}}}}\n", patch(0)),
    };
    scratch.write(
        &format!("{top}/kustomization.yaml"),
        format!("resources: [all.yaml]\npatches:\n{}", repeat(count, entry)),
    )
}
