//! Runs so small that starting the program is most of their cost.

use anyhow::{Result, ensure};

use crate::report::Report;
use crate::scratch::{FILTER, Scratch, expect_count};
use crate::workload::{BROAD_RULES, Workload};

const GET: &str = "krm-replace get image.tag values.yaml";

pub fn run(scratch: &Scratch, report: &mut Report) -> Result<()> {
    scratch.load(".", &Workload::new(3, BROAD_RULES, false))?;
    scratch.write("values.yaml", "replicas: 2\nimage:\n  repository: app\n  tag: 1.2.3\n")?;
    expect_count(&scratch.output(FILTER)?, "value: value-", 3 * BROAD_RULES)?;
    ensure!(scratch.output(GET)? == "1.2.3\n", "get printed another value");

    let [rules, get, nothing] = scratch.time(report.runs(301), [FILTER, GET, "/bin/true"])?;
    println!("  /bin/true: {nothing:.2} ms");
    println!("  ten resources, ten rules: {rules:.2} ms");
    let more = get - nothing;
    report.at_most(5.0, more, &format!("get from one file: {get:.2} ms, {more:.2} ms more"));
    Ok(())
}
