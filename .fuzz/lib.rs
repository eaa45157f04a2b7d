//! What the fuzz targets share with the property tests.

#[path = "../tests/suite/properties/oracle.rs"]
pub mod oracle;

/// The choices that go with an input are a function of it, so that a finding can be replayed.
pub fn random_for(text: &str) -> fastrand::Rng {
    fastrand::Rng::with_seed(
        text.bytes().fold(0, |seed: u64, byte| seed.wrapping_mul(31).wrapping_add(byte.into())),
    )
}

/// Whether libyaml accepts the text, and reads it as the hosts do. It refuses a repeated key.
pub fn libyaml_can_judge(text: &str) -> bool {
    // Where go-yaml, which the hosts use, and libyaml differ, we follow go-yaml.
    let differ =
        text.contains(['%', '!', '\u{feff}']) || text.contains("<<\"") || text.contains("<<'");
    !differ && !reuses_an_anchor(text) && oracle::read_yaml(text).is_some()
}

/// serde_yaml confuses anchors of the same name.
fn reuses_an_anchor(text: &str) -> bool {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
    let mut seen = std::collections::HashSet::new();
    text.split('&').skip(1).any(|rest| !seen.insert(rest.split(|c| !is_in_name(c)).next()))
}
