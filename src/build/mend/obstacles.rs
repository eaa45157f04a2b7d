//! Gathers all that stands in the way of an edit.

use super::trial::{FOLLOW, Trial};

use super::ledger::Ledger;
use super::refusal::Refusal;
use super::verdict::Judge;
use crate::build::builds::Builds;
use crate::diagnostic::Diagnostic;

/// `now` are the builds as the edit leaves them.
pub fn gather(judge: &Judge<'_>, now: &Builds<'_>, ledger: &Ledger) -> Vec<Refusal> {
    let mut all = Vec::new();
    for (build, old, new) in judge
        .compared(now)
        .into_iter()
        .filter(|it| judge.is_judged(it.0) && it.2.build.gaps.len() > it.1.build.gaps.len())
    {
        let gap = new.build.gaps.iter().find(|it| !old.build.gaps.contains(it));
        all.extend(gap.map(|gap| {
            Refusal {
                fault: Diagnostic::error(format!(
                    "{} would no longer build: {} would be {}",
                    judge.build_name(build),
                    gap.line,
                    gap.reason
                ))
                .help(FOLLOW),
                stage: judge.request.stages.iter().position(|it| it.build == build),
                shared: None,
            }
        }));
    }
    let failures = all.len();
    for outcome in judge.outcomes(now, ledger).into_iter().filter(|it| judge.is_judged(it.build)) {
        let trial = Trial { judge, ledger, outcome: &outcome };
        all.extend(trial.of_resource().into_iter().chain(outcome.deviations.iter().filter_map(
            |it| if it.is_asked() { trial.of_unmet(it) } else { trial.of_side_effect(it) },
        )));
    }
    // The step that fails may be our own last try at an override, which the user has never seen.
    if !ledger.lessons.need_new_patch.is_empty() {
        all.rotate_left(failures);
    }
    all
}
