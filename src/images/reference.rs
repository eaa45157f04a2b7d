//! The grammar of image references, as the distribution project defines it.

use std::fmt;

use ecow::{EcoString, eco_format};

pub const PARTS: [&str; 5] = ["registry", "repository", "name", "tag", "digest"];

pub const KEY: &str = "image";
/// Of these, the first that a map has holds its tag.
pub const TAG_KEYS: [&str; 3] = ["tag", "imageTag", "version"];
pub const DIGEST_KEYS: [&str; 2] = ["digest", "sha"];

pub const DOCKER_HUB: &str = "docker.io";
const LONGEST_NAME: usize = 255;
const LONGEST_TAG: usize = 128;

/// The parts of `localhost:5000/a/b:1.2@sha256:...`, as they are written.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Image {
    pub name: EcoString,
    pub tag: Option<EcoString>,
    pub digest: Option<EcoString>,
}

impl Image {
    pub fn parse(text: &str) -> Option<Self> {
        let (rest, digest) = text.split_once('@').map_or((text, None), |(a, b)| (a, Some(b)));
        let (name, tag) = match rest.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')) {
            Some((name, tag)) => (name, Some(tag)),
            None => (rest, None),
        };
        let is_valid =
            is_name(name) && tag.is_none_or(is_tag) && digest.is_none_or(has_digest_form);
        is_valid.then(|| Self {
            name: name.into(),
            tag: tag.map(Into::into),
            digest: digest.map(Into::into),
        })
    }

    /// The same for one whose tag or digest has yet to be filled in, such as `acme/api:${TAG}`.
    pub fn parse_leniently(text: &str) -> Option<Self> {
        Self::parse(text).or_else(|| {
            let known = &text
                [..text.find(['$', '{', '<', '%', '(']).or(text.find(":__").map(|at| at + 1))?];
            let last = known.rfind('/').unwrap_or(0);
            let (name, rest) = text.split_at(last + known[last..].find([':', '@'])?);
            let (tag, digest) = rest.split_once('@').map_or((rest, None), |(a, b)| (a, Some(b)));
            // In `host:${PORT}/api`, it is the name that is not known.
            (is_name(name) && !rest.contains(['/', '\n'])).then(|| Self {
                name: name.into(),
                tag: tag.strip_prefix(':').map(Into::into),
                digest: digest.map(Into::into),
            })
        })
    }

    pub fn has_version(&self) -> bool {
        self.tag.is_some() || self.digest.is_some()
    }

    /// One of [`PARTS`], if the image has it.
    pub fn part(&self, key: &str) -> Option<EcoString> {
        match key {
            "registry" => Some(split(&self.name).0.unwrap_or(DOCKER_HUB).into()),
            "repository" => Some(repository(&self.name)),
            "name" => Some(self.name.clone()),
            "tag" => self.tag.clone(),
            "digest" => self.digest.clone(),
            _ => None,
        }
    }
}

impl fmt::Display for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.tag.iter().try_for_each(|tag| write!(f, ":{tag}"))?;
        self.digest.iter().try_for_each(|digest| write!(f, "@{digest}"))
    }
}

/// The registry of a name, if that is written, and its path.
pub fn split(name: &str) -> (Option<&str>, &str) {
    let halves = name.split_once('/').filter(|(first, _)| is_registry(first));
    halves.map_or((None, name), |(registry, path)| (Some(registry), path))
}

pub fn is_docker_hub(registry: &str) -> bool {
    matches!(registry, DOCKER_HUB | "index.docker.io")
}

/// The path of a name, with the `library/` that Docker Hub implies.
pub fn repository(name: &str) -> EcoString {
    let (registry, path) = split(name);
    let is_official = registry.is_none_or(is_docker_hub) && !path.contains('/');
    if is_official { eco_format!("library/{path}") } else { path.into() }
}

/// The one spelling that all names of an image share.
pub fn full_name(name: &str) -> EcoString {
    let registry = split(name).0.filter(|it| !is_docker_hub(it)).unwrap_or(DOCKER_HUB);
    eco_format!("{registry}/{}", repository(name))
}

pub fn is_name(text: &str) -> bool {
    text.len() <= LONGEST_NAME && is_path(split(text).1)
}

/// Whether the first component of a name is read as a registry, and not as the start of a path.
pub fn is_registry(text: &str) -> bool {
    let stands_out = text == "localhost" || text.contains(|c| matches!(c, '.' | ':' | 'A'..='Z'));
    stands_out && (is_host_and_port(text) || is_path_component(text))
}

fn is_host_and_port(text: &str) -> bool {
    let is_port = |port: &str| is_made_of(port, |c| c.is_ascii_digit());
    let host = text.rsplit_once(':').filter(|(_, port)| is_port(port)).map_or(text, |it| it.0);
    match host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(address) => is_made_of(address, |c| c.is_ascii_hexdigit() || c == ':'),
        None => host.split('.').all(|label| {
            is_made_of(label, |c| c.is_ascii_alphanumeric() || c == '-')
                && !label.starts_with('-')
                && !label.ends_with('-')
        }),
    }
}

pub fn is_path(text: &str) -> bool {
    text.split('/').all(is_path_component)
}

fn is_path_component(text: &str) -> bool {
    let is_letter = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    let is_separator =
        |run: &str| matches!(run, "." | "_" | "__") || run.bytes().all(|b| b == b'-');
    text.starts_with(is_letter)
        && text.ends_with(is_letter)
        && text.split(is_letter).all(is_separator)
}

pub fn is_tag(text: &str) -> bool {
    is_made_of(text, |c| c.is_ascii_alphanumeric() || "_.-".contains(c))
        && !text.starts_with(['.', '-'])
        && text.len() <= LONGEST_TAG
}

pub fn has_digest_form(text: &str) -> bool {
    let is_word = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_alphabetic())
            && is_made_of(word, |c| c.is_ascii_alphanumeric())
    };
    text.split_once(':').is_some_and(|(algorithm, hex)| {
        algorithm.split(['-', '_', '+', '.']).all(is_word)
            && hex.len() >= 32
            && is_made_of(hex, |c| c.is_ascii_hexdigit())
    })
}

/// Beyond the grammar, a runtime knows three algorithms, and checks the length and the letter case.
pub fn is_digest(text: &str) -> bool {
    let has_len = |hex: &str, len| hex.len() == len && !hex.contains(char::is_uppercase);
    has_digest_form(text)
        && match text.split_once(':') {
            Some(("sha256", hex)) => has_len(hex, 64),
            Some(("sha384", hex)) => has_len(hex, 96),
            Some(("sha512", hex)) => has_len(hex, 128),
            _ => false,
        }
}

fn is_made_of(text: &str, is_allowed: impl Fn(char) -> bool) -> bool {
    !text.is_empty() && text.chars().all(is_allowed)
}

/// Some charts leave out the algorithm.
pub fn full_digest(text: &str) -> EcoString {
    if text.contains(':') { text.into() } else { eco_format!("sha256:{text}") }
}

#[cfg(test)]
mod tests {
    use super::Image;

    #[test]
    fn a_colon_starts_a_tag_only_after_the_last_slash() {
        for (text, full_name, tag) in [
            ("nginx", "docker.io/library/nginx", None),
            ("index.docker.io/nginx:1", "docker.io/library/nginx", Some("1")),
            ("team/app:v1_a", "docker.io/team/app", Some("v1_a")),
            ("host:5000/app", "host:5000/app", None),
            ("host:5000", "docker.io/library/host", Some("5000")),
            ("localhost/a__b/c--d:1", "localhost/a__b/c--d", Some("1")),
            ("[::1]:5000/app", "[::1]:5000/app", None),
        ] {
            let reference = Image::parse(text).expect(text);
            assert_eq!(
                (super::full_name(&reference.name).as_str(), reference.tag.as_deref()),
                (full_name, tag)
            );
        }
    }

    #[test]
    fn other_text_is_no_reference() {
        for text in ["", "${IMAGE}", "App", "a:", "a:-1", "a//b", "a___b", "a@sha256:12", "a:b/c"] {
            assert_eq!(Image::parse(text), None, "{text}");
        }
    }
}
