//! Reads and writes the parts of a reference.

use std::sync::Arc;

use super::reference::{PARTS, Reference, is_digest, is_path, is_registry, is_tag};
use crate::diagnostic::{Diagnostic, Result, message, nearest};
use crate::embedded::syntax::{ParsedText, Syntax};
use crate::text::Text;
use crate::tree::{Map, Node};
use crate::yaml::SyntaxError;

#[derive(Debug)]
struct Image(Arc<Text>);

pub fn parse(text: &Arc<Text>) -> Result<ParsedText, SyntaxError> {
    let reference = Reference::parse(&text.content)
        .ok_or_else(|| SyntaxError::new(0, "expected an image reference"))?;
    let parts = PARTS.into_iter().filter_map(|key| Some((key, Node::string(reference.part(key)?))));
    Ok((Box::new(Image(Arc::clone(text))), vec![Node::map(parts.collect())]))
}

pub fn not_a_reference(string: &Node) -> Diagnostic {
    Diagnostic::error(message!("{} is not an image reference", string))
        .help("write the whole `image`, or fill in its variables with an earlier rule")
}

impl Syntax for Image {
    fn write(&self, original: &[Node], edited: &[Node]) -> Result<String> {
        let ([old], [new]) = (original, edited) else { return Ok(self.0.content.clone()) };
        let part = |key: &str| new.text_of(key);
        let changed = |key: &str| part(key).filter(|_| part(key) != old.text_of(key));
        let (Some(name), Some(_), Some(_)) = (part("name"), part("registry"), part("repository"))
        else {
            return Err(Diagnostic::error(
                "only the tag and the digest of an image can be removed",
            ));
        };
        let mut text = name.to_owned();
        if let Some(registry) = changed("registry") {
            text = with_registry(&text, registry)?;
        }
        if let Some(repository) = changed("repository") {
            text = with_repository(&text, repository)?;
        }
        // Beside a new tag, the old digest would go on pinning the old image.
        let digest = changed("digest").or(part("digest").filter(|_| changed("tag").is_none()));
        text.extend(part("tag").into_iter().flat_map(|tag| [":", tag]));
        text.extend(digest.into_iter().flat_map(|digest| ["@", digest]));
        reference(&text)?;
        Ok(text)
    }

    fn conform(&self, keys: &[&str], value: Node, merges: bool) -> Result<Node> {
        match (keys, value.as_map()) {
            ([key], _) if !(merges && value.is_null()) => conform_part(key, &value),
            ([], Some(map)) => {
                let conform = |(key, value): (&str, &Node)| {
                    Ok((key.to_owned(), self.conform(&[key], value.clone(), merges)?))
                };
                let parts = map.iter().map(conform).collect::<Result<Map>>()?;
                Ok(Node::map(self.with_pinned_tag(parts)))
            }
            ([_], _) => Ok(value),
            _ => Err(Diagnostic::error("a part has no keys of its own").help("end the path there")),
        }
    }
}

impl Image {
    /// A tag that is merged together with the digest that is there would seem to drop that digest.
    /// So the two are written as one part.
    fn with_pinned_tag(&self, mut parts: Map) -> Map {
        let old = Reference::parse(&self.0.content).and_then(|old| old.tag.zip(old.digest));
        if let (Some(tag), Some(digest)) = (parts.get("tag").cloned(), parts.get("digest"))
            && let (Some(new_tag), Some(digest)) = (tag.text(), digest.text())
            && old.is_none_or(|(old_tag, _)| old_tag != new_tag)
            && self.0.content.ends_with(digest)
        {
            parts.set("tag", tag.derive_string(&format!("{new_tag}@{digest}")));
        }
        parts
    }
}

fn conform_part(key: &str, value: &Node) -> Result<Node> {
    let text = value.text().unwrap_or_default();
    let (is_valid, help) = match key {
        "registry" => (
            match text.split_once('/') {
                Some((host, path)) => is_registry(host) && is_path(path),
                None => is_registry(text),
            },
            "a registry is `localhost` or a host with a dot or a port, and may go on with a path",
        ),
        "repository" => (is_path(text), "a repository has lower-case letters, digits and /._-"),
        "name" => (
            Reference::parse(text).is_some_and(|reference| reference.name == text),
            "a name is in lower case and has no tag or digest; write `image` to set those too",
        ),
        "tag" => {
            (is_tag(text), "a tag has up to 128 letters, digits and _.-, and starts with no . or -")
        }
        "digest" => (is_digest(text), "a digest is `sha256:` and 64 lower-case hexadecimal digits"),
        _ => {
            return Err(Diagnostic::error(format!("there is no part named {key}"))
                .help(format!("the parts are {}", PARTS.join(", ")))
                .suggest(nearest(key, PARTS)));
        }
    };
    if is_valid {
        Ok(value.derive_string(text))
    } else {
        Err(Diagnostic::error(message!("{} is not a valid {}", value, key)).help(help))
    }
}

fn reference(text: &str) -> Result<Reference<'_>> {
    Reference::parse(text).ok_or_else(|| {
        Diagnostic::error("the name of an image cannot be longer than 255 characters")
    })
}

/// An image that is there already is left alone, so that a second run adds no second path.
fn with_registry(name: &str, registry: &str) -> Result<String> {
    let prefix = format!("{registry}/");
    Ok(if name.starts_with(&prefix) {
        name.into()
    } else {
        prefix + &reference(name)?.repository()
    })
}

fn with_repository(name: &str, repository: &str) -> Result<String> {
    match reference(name)?.registry {
        Some(registry) => Ok(format!("{registry}/{repository}")),
        None if reference(repository)?.registry.is_none() => Ok(repository.to_owned()),
        None => {
            Err(Diagnostic::error("the start of the new repository would be read as a registry")
                .help("write `image.name` to set both"))
        }
    }
}
