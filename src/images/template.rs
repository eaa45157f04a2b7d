//! The images that a chart's template spells out, and that no rule can edit.

use super::reference::Image;

/// A list of them in YAML, each on the line that it has in the template.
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
    let lines: Vec<_> = template.lines().map(|line| element(line).unwrap_or_default()).collect();
    lines.iter().any(|line| !line.is_empty()).then(|| lines.join("\n"))
}
