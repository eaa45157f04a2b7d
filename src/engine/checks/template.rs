//! Warns of an image in a chart's template that the edit would have changed.

use super::proposal::{Memory, Proposal};
use crate::diagnostic::{Diagnostic, Result, message};
use crate::krm::Selectable;

pub fn check<'a>(proposal: &Proposal<'_, 'a>, _: &mut Memory<'a>) -> Result<Option<Diagnostic>> {
    let Proposal { resource, old, .. } = proposal;
    Ok(old.filter(|_| resource.is_template).map(|old| {
        let (line, _) = resource.input.text.position(resource.input.offset + old.span().start());
        let warning = message!(
            "{}:{} is in a chart's template, so its {} is not edited",
            resource.file(),
            line,
            old
        );
        Diagnostic::warning(warning)
            .help("move the image to the chart's values, or edit that line by hand")
    }))
}
