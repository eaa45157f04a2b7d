//! How the time grows when an input is ten times as large in one direction.

use anyhow::{Context, Result};

use crate::report::Report;
use crate::scratch::{Scratch, expect_count};
use crate::shapes::{self, Shape};

pub fn run(scratch: &Scratch, report: &mut Report) -> Result<()> {
    let n = report.size(10_000);
    println!("  N = {n}, then {}", 10 * n);
    let targets = shapes::WITH_A_TARGET.map(|shape| (shape, Some(12.0)));
    let others = shapes::OTHERS.map(|shape| (shape, None));
    for (number, (shape, limit)) in targets.into_iter().chain(others).enumerate() {
        let (small, large) = (shape(n), shape(10 * n));
        let name = small.name;
        let small = prepare(scratch, &format!("{number}-small"), &small).context(name)?;
        let large = prepare(scratch, &format!("{number}-large"), &large).context(name)?;
        let [small, large] = scratch.time(report.runs(11), [&small, &large])?;
        let ratio = large / small;
        let line = format!("{name}: {small:.0} ms, then {large:.0} ms, {ratio:.1} times that");
        match limit {
            Some(limit) => report.at_most(limit, ratio, &line),
            None => println!("  {line}"),
        }
    }
    Ok(())
}

/// Writes the shape's files, checks its result, and gives its command.
fn prepare(scratch: &Scratch, directory: &str, shape: &Shape) -> Result<String> {
    scratch.write(&format!("{directory}.yaml"), &shape.rules)?;
    for (number, text) in shape.files.iter().enumerate() {
        scratch.write(&format!("{directory}/{number}.yaml"), text)?;
    }
    let explain = if shape.explained.is_some() { " --explain" } else { "" };
    let line = format!("krm-replace --strict{explain} -c {directory}.yaml {directory}");
    let (output, messages) = scratch.outputs(&line)?;
    expect_count(&output, shape.written.0, shape.written.1)?;
    if let Some((text, count)) = shape.explained {
        expect_count(&messages, text, count)?;
    }
    Ok(line)
}
