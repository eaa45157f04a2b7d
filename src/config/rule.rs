//! Checks a rule.

use super::location::At;
use super::plan::{Edit, Format, From, Rule, Source, Target};
use super::{Compiler, syntax};

impl Compiler<'_> {
    pub(super) fn rule(&mut self, mut rule: syntax::Rule, at: &At<'_>) -> Option<Rule> {
        let is_compatible = at.document.is_compatible;
        if is_compatible && rule.source.is_some() {
            rule.source_value.take_if(|value| value.is_null());
        }
        check_value(&rule, at);
        let maps_lists = rule.sources.is_none();
        let (names, sources) = self.sources(&mut rule, at);
        let format = rule.format.filter(|_| !names.is_empty()).and_then(|format| {
            let names: Vec<_> = names.iter().map(String::as_str).collect();
            let report =
                |faults: Vec<_>| faults.into_iter().for_each(|it| at.key("format").report(it));
            Format::parse(&format, &names, maps_lists).map_err(report).ok()
        });

        let deletes = match sources.as_slice() {
            [Some(Source { from: From::Inline(value), .. })] => value.is_null(),
            _ => false,
        };
        if deletes && format.is_some() {
            at.key("format")
                .fail("a null value deletes, so there is nothing to format", "remove `format`");
        }
        let targets_at = at.key("targets");
        if rule.targets.as_ref().is_none_or(|targets| targets.is_empty() && !is_compatible) {
            targets_at.fail("the rule has no targets", "add one with `select` and `fieldPaths`");
        }
        let targets = rule.targets.into_iter().flatten().enumerate();
        let targets: Vec<_> = targets
            .map(|(index, target)| self.target(target, deletes, &targets_at.index(index)))
            .collect();

        let mut sources: Vec<_> = sources.into_iter().collect::<Option<_>>()?;
        let targets: Vec<_> = targets.into_iter().collect::<Option<_>>()?;
        let mut is_live = false;
        if let ([source @ Source { pattern: None, cut: None, .. }], None) =
            (sources.as_mut_slice(), &format)
        {
            source.may_be_binary = source.coerce.is_none() && targets.iter().all(only_encodes);
            is_live = is_compatible && !source.is_base64;
        }
        Some(Rule { origin: at.origin(), sources, format, targets, is_live })
    }

    /// The sources in all three spellings, and the names that a format has for them.
    fn sources(
        &mut self,
        rule: &mut syntax::Rule,
        at: &At<'_>,
    ) -> (Vec<String>, Vec<Option<Source>>) {
        let inline = rule
            .source_value
            .take()
            .map(|value| syntax::Source { value: Some(value), ..Default::default() });
        let single = [("source", rule.source.take()), ("sourceValue", inline)];
        let single = single
            .into_iter()
            .filter_map(|(key, source)| Some((source?, at.key(key), "value".to_owned())));
        let named = rule.sources.take().into_iter().flatten();
        let named = named.map(|(name, source)| (source, at.key("sources").key(&name), name));
        single.chain(named).map(|(source, at, name)| (name, self.source(source, &at))).unzip()
    }
}

fn check_value(rule: &syntax::Rule, at: &At<'_>) {
    let ways = [
        ("`source`", rule.source.is_some()),
        ("`sourceValue`", rule.source_value.is_some()),
        ("`sources`", rule.sources.is_some()),
    ];
    let given: Vec<_> =
        ways.into_iter().filter_map(|(key, is_given)| is_given.then_some(key)).collect();
    match given.len() {
        0 => at.fail("the rule has no value", "give one of `source`, `sourceValue` and `sources`"),
        1 => {}
        _ => at.fail(format!("{} exclude each other", given.join(" and ")), "keep one"),
    }
    match (&rule.sources, &rule.format) {
        (Some(sources), _) if sources.is_empty() => {
            at.key("sources").fail("no source is given", "name each: `host: {kind: ...}`")
        }
        (Some(_), None) => at
            .key("format")
            .fail("`sources` needs a `format`", "say how they go together: \"${host}:${port}\""),
        _ => {}
    }
}

fn only_encodes(target: &Target) -> bool {
    target.is_base64
        && target.coerce.is_none()
        && matches!(target.edit, Edit::Replace | Edit::Merge)
}
