//! Time and memory for 250 MB of manifests in 10,000 files.

use anyhow::Result;

use crate::report::Report;
use crate::scratch::{Scratch, expect_count};
use crate::workload::{HEADER, application, repeat};

/// So many applications of three resources make a file of 25 kB.
const APPS: usize = 21;
/// Two edits to every Deployment, and so to every file. Each run gives a new tag.
const RULES: &str = "replacements:
- source: {param: tag}
  targets:
  - select: {kind: Deployment}
    fieldPaths:
    - spec.template.spec.containers.[name=main].image.tag
    - spec.template.spec.containers.[name=main].env.[name=VAR_0_X].value
";

pub fn run(scratch: &Scratch, report: &mut Report) -> Result<()> {
    let files = report.size(10_000);
    scratch.write("rules.yaml", [HEADER, RULES].concat())?;
    let size = write(scratch, "large", files)?;
    write(scratch, "small", files / 10)?;
    println!("  {:.0} MB in {files} files", size / 1e6);

    let mut tags = (0..).map(|number| format!("release-{number}"));
    let mut ratios = Vec::new();
    for tag in tags.by_ref().take(report.runs(3)) {
        let edit = |directory| format!("krm-replace -c rules.yaml --set tag={tag} -i {directory}");
        let [small, large] = scratch.time(1, [&edit("small"), &edit("large")])?;
        ratios.push((large / small, large));
        expect_edits(scratch, files, &tag)?;
    }
    ratios.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (ratio, large) = ratios[ratios.len() / 2];
    report.at_most(
        12.0,
        ratio,
        &format!("in place: {large:.0} ms, {ratio:.1} times a tenth of it"),
    );

    let mut memory = |form: &str, peak: f64| {
        let (megabytes, ratio) = (peak / 1e6, peak / size);
        let line = format!("memory {form}: {megabytes:.0} MB, {ratio:.1} times the input");
        report.at_most(8.0, ratio, &line);
    };
    memory("for get", scratch.peak_memory("krm-replace get kind large")?);
    memory("in place", scratch.peak_memory("krm-replace -c rules.yaml --set tag=last -i large")?);
    expect_edits(scratch, files, "last")
}

/// It gives the bytes that it wrote.
fn write(scratch: &Scratch, directory: &str, files: usize) -> Result<f64> {
    (0..files).try_fold(0.0, |size, file| {
        let resources = |k| format!("---\n{}", application(file * APPS + k, true).join("---\n"));
        let text = repeat(APPS, resources);
        scratch.write(&path(directory, file), &text).map(|()| size + text.len() as f64)
    })
}

fn path(directory: &str, file: usize) -> String {
    format!("{directory}/team-{}/apps-{file}.yaml", file / 50)
}

fn expect_edits(scratch: &Scratch, files: usize, tag: &str) -> Result<()> {
    (0..files).try_for_each(|it| expect_count(&scratch.read(&path("large", it))?, tag, 2 * APPS))
}
