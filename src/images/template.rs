//! A stand-in for a chart's template, which is not YAML and which no rule can edit.

use super::reference::Image;
use crate::krm::Resource;

const ACTIONS: &str = "actions";

/// A list in YAML of the images that it spells out, each on the line that it has in the template.
/// The last element has the lines that may read the values of an image.
pub fn spelled_in(template: &str) -> Option<String> {
    let element = |line: &str| {
        let value = line.trim_start().trim_start_matches("- ").strip_prefix("image:")?;
        let whole = value.split(" #").next()?.trim().trim_matches(['"', '\'']);
        // In `{{ .Values.tag | default "latest" }}`, a lone word may be any part of an image.
        let default = value.split_once("default \"").and_then(|(_, rest)| rest.split('"').next());
        let default = default.filter(|it| Image::parse(it).is_some_and(|it| it.has_version()));
        let image = Image::parse_leniently(whole).map(|_| whole).or(default)?;
        Some(format!("- image: {}", serde_json::Value::from(image)))
    };
    let mut lines: Vec<_> =
        template.lines().map(|line| element(line).unwrap_or_default()).collect();
    let may_read = |line: &&str| {
        ["mage", ".repo", ".tag", ".sha", ".digest"].iter().any(|word| line.contains(word))
    };
    let actions = template.lines().filter(may_read).collect::<Vec<_>>().join("\n");
    let actions = actions.replace(|c: char| !c.is_ascii_graphic() && c != '\n', " ");
    lines.push(format!("- {ACTIONS}: {}", serde_json::Value::from(actions.as_str())));
    (!actions.is_empty()).then(|| lines.join("\n"))
}

/// What is known of the text of a template, which is all of it if it is YAML too.
pub(super) fn text_of<'r>(template: &'r Resource<'_>) -> &'r str {
    match template.is_template {
        true => template
            .original
            .children()
            .last()
            .and_then(|it| it.text_of(ACTIONS))
            .unwrap_or_default(),
        false => &template.input.text.content,
    }
}
