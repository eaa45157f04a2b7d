//! The images that a chart's template spells out, and that no rule can edit.

use super::reference::Image;

/// A list of them in YAML, each on the line that it has in the template.
pub fn spelled_in(template: &str) -> Option<String> {
    let element = |line: &str| {
        let value = line.trim_start().trim_start_matches("- ").strip_prefix("image:")?;
        let value = value.split(" #").next()?.trim().trim_matches(['"', '\'']);
        Image::parse_leniently(value)
            .map(|_| format!("- image: {}", serde_json::Value::from(value)))
    };
    let lines: Vec<_> = template.lines().map(|line| element(line).unwrap_or_default()).collect();
    lines.iter().any(|line| !line.is_empty()).then(|| lines.join("\n"))
}
