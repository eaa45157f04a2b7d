//! Time and memory at ten times the resources and rules of the reference workload.

use anyhow::Result;

use crate::report::Report;
use crate::scratch::{FILTER, Scratch, expect_count};
use crate::workload::{BROAD_RULES, Workload};

const STREAM: &str = "krm-replace -c large/rules.yaml large/resources.yaml";

pub fn run(scratch: &Scratch, report: &mut Report) -> Result<()> {
    let (apps, rules) = (report.size(1000), 50);
    let large = Workload::new(10 * apps, 10 * rules, false);
    scratch.load(".", &Workload::new(apps, rules, false))?;
    scratch.load("large", &large)?;
    scratch.write("list.yaml", large.list())?;
    scratch.write("resource-list.yaml", large.resource_list())?;
    let check = |line: &str, times: usize| {
        let output = scratch.output(line)?;
        expect_count(&output, "value: value-", times * apps * BROAD_RULES)?;
        expect_count(&output, "image: value-", times * rules - BROAD_RULES)
    };

    check(FILTER, 1)?;
    let [small, tenfold] = scratch.time(report.runs(31), [FILTER, STREAM])?;
    let ratio = tenfold / small;
    let line = format!("ten times as much: {tenfold:.0} ms, {ratio:.1} times {small:.1} ms");
    report.at_most(12.0, ratio, &line);

    for (form, line, input, limit) in [
        ("stream", STREAM, "large/resources.yaml", 12.0),
        ("List", "krm-replace -c large/rules.yaml list.yaml", "list.yaml", 13.0),
        ("ResourceList", "krm-replace < resource-list.yaml", "resource-list.yaml", 13.0),
    ] {
        check(line, 10)?;
        let peak = scratch.peak_memory(line)?;
        let (megabytes, ratio) = (peak / 1e6, peak / scratch.read(input)?.len() as f64);
        let line = format!("memory as a {form}: {megabytes:.0} MB, {ratio:.1} times the input");
        report.at_most(limit, ratio, &line);
    }
    Ok(())
}
