//! `namePrefix` and `nameSuffix`. A name stays as its file spells it, and the resource keeps what is added.

use ecow::{EcoString, eco_format};

use crate::build::draft::Draft;
use crate::build::field_specs::{FieldSpec, places};
use crate::build::setter::Role;
use crate::tree::Node;

#[derive(Clone, Copy)]
pub enum Affix {
    Prefix,
    Suffix,
}

pub fn apply(draft: &mut Draft<'_>, line: Option<&Node>, side: Affix, specs: &[&FieldSpec]) {
    let Some((line, affix)) = line.and_then(|it| Some((it, it.text()?))) else { return };
    let extended = |text: &str| -> EcoString {
        match side {
            Affix::Prefix => eco_format!("{affix}{text}"),
            Affix::Suffix => eco_format!("{text}{affix}"),
        }
    };
    let (of_name, others): (Vec<&FieldSpec>, Vec<_>) =
        specs.iter().partition(|it| it.is_at(["metadata", "name"]));
    for position in draft.positions() {
        let root = draft.resources[position].root.clone();
        if matches!(
            root.text_of("kind"),
            Some("CustomResourceDefinition" | "APIService" | "Namespace")
        ) {
            continue;
        } else if of_name.iter().any(|it| it.is_for(&root)) {
            draft.edit(position, |built| {
                built.affixes[side as usize] = extended(&built.affixes[side as usize])
            });
        }
        for place in places(others.iter().copied(), &root) {
            let old = place.get(&root).cloned().unwrap_or_default();
            let new = old.derive_string(&extended(old.text().unwrap_or_default()));
            draft.write(position, &place, new, line, Role::Implied);
        }
    }
}
