//! How the time of `copy` grows with the two trees.

use anyhow::Result;

use crate::report::Report;
use crate::scratch::{Scratch, expect_count};

pub fn run(scratch: &Scratch, report: &mut Report) -> Result<()> {
    let sizes = [report.size(500), 10 * report.size(500)];
    for (size, side) in sizes.into_iter().flat_map(|size| [(size, "old"), (size, "new")]) {
        for app in 0..size {
            let pod = format!(
                "apiVersion: v1\nkind: Pod\nmetadata: {{name: app-{app}}}\nspec:\n  containers:\n  \
                 - name: app\n    image: ghcr.io/acme/app-{app}:{side}\n"
            );
            scratch.write(&format!("{side}-{size}/{app}.yaml"), pod)?;
        }
    }
    for path in ["@images", "spec.containers.[name=app].image"] {
        let lines =
            sizes.map(|size| format!("krm-replace copy {path} --from new-{size} old-{size}"));
        for (line, size) in lines.iter().zip(sizes) {
            expect_count(&scratch.output(line)?, ":new\n", size)?;
        }
        let [small, large] = scratch.time(report.runs(7), [&lines[0], &lines[1]])?;
        let ratio = large / small;
        let line = format!(
            "copy {path}, {sizes:?} files a side: {small:.0} ms, then {large:.0} ms, {ratio:.1} times that"
        );
        report.at_most(12.0, ratio, &line);
    }
    Ok(())
}
