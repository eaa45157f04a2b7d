//! Checks a rule.

use super::cursor::Cursor;
use super::plan::{Composition, Edit, FormatString, Provider, Rule, Source, SourceStep, Target};
use super::source::source;
use super::syntax::{RuleSpec, SourceSpec};
use super::target::target;
use super::transform::transforms;
use crate::images;

/// The name that `format` has for a single source.
const SINGLE: &str = "value";

pub fn rule(mut spec: RuleSpec, at: &Cursor<'_>) -> Option<Rule> {
    at.kind().normalize(&mut spec);
    check_has_one_value(&spec, at);
    let is_single = spec.sources.is_none();
    let specs = source_specs(&mut spec, at);
    let names: Vec<_> = specs.iter().map(|(name, ..)| name.as_str()).collect();
    let composition = match spec.format.as_deref().filter(|_| !names.is_empty()) {
        Some(format) => FormatString::parse(format, &names, is_single)
            .map_err(|faults| faults.into_iter().for_each(|it| at.key("format").report(it)))
            .map_or(Composition::Single, Composition::Format),
        None if is_single => Composition::Single,
        None => Composition::Map,
    };
    let sources: Vec<_> =
        specs.into_iter().map(|(name, spec, at)| source(name, spec, &at)).collect();
    let transforms = transforms(spec.transforms, at);

    let deletes = !matches!(composition, Composition::Map)
        && matches!(&sources[..], [Some(Source { provider: Provider::Inline(it), .. })] if it.is_null());
    for (key, is_given) in
        [("format", spec.format.is_some()), ("transforms", !transforms.is_empty())]
    {
        if deletes && is_given {
            let fault = format!("a null value deletes, so there is nothing for `{key}` to work on");
            at.key(key).fail(fault, format!("remove `{key}`"));
        }
    }
    let targets_at = at.key("targets");
    if spec.targets.as_ref().is_none_or(|it| it.is_empty() && !at.kind().allows_no_targets()) {
        targets_at.fail("the rule has no targets", "add one with `select` and `fieldPaths`");
    }
    let targets = spec.targets.into_iter().flatten().enumerate();
    let targets: Vec<_> =
        targets.map(|(index, it)| target(it, deletes, &targets_at.index(index))).collect();

    let mut rule = Rule {
        origin: at.origin(),
        sources: sources.into_iter().collect::<Option<_>>()?,
        composition,
        transforms,
        targets: targets.into_iter().collect::<Option<_>>()?,
        is_live: false,
    };
    allow_binary(&mut rule);
    promote_whole_images(&mut rule);
    let copies = rule.sources.iter().any(|it| matches!(it.provider, Provider::Counterpart(_)));
    rule.targets.iter_mut().for_each(|target| target.keeps_decor |= copies);
    at.kind().adapt(&mut rule);
    Some(rule)
}

/// The sources in all three spellings, in the order in which they are written.
fn source_specs<'a>(rule: &mut RuleSpec, at: &Cursor<'a>) -> Vec<(String, SourceSpec, Cursor<'a>)> {
    let inline =
        rule.source_value.take().map(|it| SourceSpec { value: Some(it), ..SourceSpec::default() });
    let single = [("source", rule.source.take()), ("sourceValue", inline)];
    let single =
        single.into_iter().filter_map(|(key, it)| Some((SINGLE.to_owned(), it?, at.key(key))));
    let (mut named, named_at) = (rule.sources.take().unwrap_or_default(), at.key("sources"));
    let names = named_at.node.and_then(|it| it.as_map()).into_iter().flat_map(|map| map.keys());
    let named =
        names.filter_map(|name| Some((name.to_owned(), named.remove(name)?, named_at.key(name))));
    single.chain(named).collect()
}

fn check_has_one_value(rule: &RuleSpec, at: &Cursor<'_>) {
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
    if rule.sources.as_ref().is_some_and(|sources| sources.is_empty()) {
        at.key("sources").fail("no source is given", "name each: `host: {kind: ...}`");
    }
}

/// A tag and its digest travel together, so a plain copy of either is one of the image.
fn promote_whole_images(rule: &mut Rule) {
    if let (Composition::Single, [], [Source { provider: Provider::Counterpart(None), steps, .. }]) =
        (&rule.composition, &rule.transforms[..], &rule.sources[..])
        && steps.is_empty()
    {
        let targets =
            rule.targets.iter_mut().filter(|it| matches!(it.edit, Edit::Replace) && it.overwrites);
        targets.flat_map(|it| &mut it.paths).for_each(|(_, path)| images::paths::widen(path));
    }
}

/// Bytes that are decoded only to be encoded again need not be text.
fn allow_binary(rule: &mut Rule) {
    let only_encodes = |target: &Target| {
        target.strings.is_base64
            && target.coerce.is_none()
            && matches!(target.edit, Edit::Replace | Edit::Merge)
    };
    if let (Composition::Single, [], [Source { steps, coerce: None, .. }]) =
        (&rule.composition, &rule.transforms[..], &mut rule.sources[..])
        && let [SourceStep::Decode { allows_binary }] = &mut steps[..]
    {
        *allows_binary = rule.targets.iter().all(only_encodes);
    }
}
