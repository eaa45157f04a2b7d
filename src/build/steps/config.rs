//! The configs of kustomize's built-in steps, under `generators` and `transformers`.

use super::{affix, generate, images, metadata, namespace, patch, replacements, replicas};
use crate::build::draft::Draft;
use crate::build::field_specs;
use crate::krm::kustomization::{elements, field};
use crate::tree::Node;

fn built_in_kind(config: &Node) -> &str {
    config
        .text_of("kind")
        .filter(|_| config.text_of("apiVersion") == Some("builtin"))
        .unwrap_or_default()
}

fn skip(draft: &mut Draft<'_>, config: &Node) {
    draft.skip(
        config,
        format!("the plugin or function {}", config.text_of("kind").unwrap_or_default()),
    );
}

pub fn generate(draft: &mut Draft<'_>, config: &Node) {
    match built_in_kind(config) {
        "ConfigMapGenerator" => generate::apply(draft, "ConfigMap", config, None),
        "SecretGenerator" => generate::apply(draft, "Secret", config, None),
        _ => {
            draft.build.has_unseen = true;
            skip(draft, config);
        }
    }
}

pub fn transform(draft: &mut Draft<'_>, config: &Node) {
    let own = field_specs::listed(config, "fieldSpecs");
    let (specs, get) = (Vec::from_iter(&own), |key| field(config, key));
    match built_in_kind(config) {
        "PatchTransformer" => patch::apply(draft, config),
        "PatchJson6902Transformer" => patch::json_6902(draft, config),
        "PatchStrategicMergeTransformer" => {
            elements(config, "paths")
                .iter()
                .chain(get("patches"))
                .for_each(|it| patch::strategic_merge(draft, it));
        }
        "NamespaceTransformer" => {
            let line = get("metadata").and_then(|it| it.get("namespace"));
            line.into_iter().for_each(|line| namespace::apply(draft, line, &specs, config));
        }
        "PrefixTransformer" | "SuffixTransformer" | "PrefixSuffixTransformer" => {
            affix::apply(draft, get("prefix"), affix::Affix::Prefix, &specs);
            affix::apply(draft, get("suffix"), affix::Affix::Suffix, &specs);
        }
        "LabelTransformer" => metadata::pairs(draft, get("labels"), &specs),
        "AnnotationsTransformer" => metadata::pairs(draft, get("annotations"), &specs),
        "ReplicaCountTransformer" => {
            replicas::apply(draft, get("replica").unwrap_or(config), &specs)
        }
        "ImageTagTransformer" => images::apply(draft, get("imageTag").cloned().as_slice(), &specs),
        "ReplacementTransformer" => replacements::apply(draft, elements(config, "replacements")),
        "HashTransformer" | "SortOrderTransformer" => {}
        _ => skip(draft, config),
    }
}
