//! `set` over a repository of small files, beside one `yq -i` for each file.

use anyhow::{Result, ensure};

use crate::report::Report;
use crate::scratch::{Scratch, median};

pub fn run(scratch: &Scratch, report: &mut Report) -> Result<()> {
    let (files, sample) = (report.size(5000), report.size(100));
    (0..files).try_for_each(|k| scratch.write(&path(k), deployment(k, 1)))?;
    let check = |count: usize, replicas: usize| {
        (0..count).try_for_each(|k| {
            ensure!(scratch.read(&path(k))? == deployment(k, replicas), "{} is wrong", path(k));
            Ok(())
        })
    };

    let (mut ours, mut yq) = (Vec::new(), Vec::new());
    // Every call writes a new number, so that none finds its work done.
    for replicas in (2..).step_by(2).take(report.runs(3)) {
        let line = format!("krm-replace set spec.replicas {replicas} -i repository");
        ours.extend(scratch.time(1, [&line])?);
        check(files, replicas)?;
        let mut total = 0.0;
        for k in 0..sample {
            let line = format!("yq -i .spec.replicas={} {}", replicas + 1, path(k));
            total += scratch.time(1, [&line])?[0];
        }
        check(sample, replicas + 1)?;
        yq.push(total / sample as f64 * files as f64);
    }

    let (ours, yq) = (median(ours), median(yq));
    println!("  set -i over {files} files: {ours:.0} ms");
    let ratio = yq / ours;
    let line =
        format!("yq -i for each, scaled up from {sample} files: {yq:.0} ms, {ratio:.1} times that");
    report.at_least(39.0, ratio, &line);
    Ok(())
}

fn path(number: usize) -> String {
    format!("repository/team-{}/app-{number}.yaml", number / 50)
}

/// Its list is indented as yq writes lists, so that both tools have to give the same bytes.
fn deployment(number: usize, replicas: usize) -> String {
    format!(
        "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: app-{number}\n\
         spec:\n  replicas: {replicas}\n  template:\n    spec:\n      containers:\n        \
         - name: main\n          image: registry.example.com/app-{number}:1.0.0\n"
    )
}
