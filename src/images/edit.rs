//! What writing its parts makes of an image, however that is spelled.

use ecow::{EcoString, eco_format};

use super::digests::{Digests, NewTag};
use super::reference::{self, Image, is_digest, is_name, is_path, is_registry, is_tag};
use crate::diagnostic::{Diagnostic, Result, message};
use crate::path::PartWrite;
use crate::tree::Node;

pub fn edited(old: &Image, writes: &[PartWrite<'_>], digests: &Digests) -> Result<Image> {
    let given = |key: Option<&str>| writes.iter().rfind(|it| it.key == key).map(|it| it.value);
    let part = |key| given(Some(key)).map(|value| value.map(|it| valid(key, it)).transpose());
    let required = |key| part(key).map(|text| text?.ok_or_else(irremovable)).transpose();
    let mut new = old.clone();
    if let Some(value) = given(None) {
        let value = value.ok_or_else(irremovable)?;
        new = value
            .text()
            .and_then(Image::parse)
            .filter(|it| it.digest.as_deref().is_none_or(is_digest))
            .ok_or_else(|| {
                Diagnostic::error(message!("{} is not an image reference", value)).help(
                    "give a whole one, such as ghcr.io/acme/api:1.2, or end the path at a part",
                )
            })?;
    }
    new.name = required("name")?.unwrap_or(new.name);
    let is_new = |key, text: &EcoString| old.part(key).as_ref() != Some(text);
    if let Some(registry) = required("registry")?.filter(|it| is_new("registry", it)) {
        new.name = with_registry(new.name, &registry);
    }
    if let Some(repository) = required("repository")?.filter(|it| is_new("repository", it)) {
        new.name = with_repository(&new.name, repository)?;
    }
    // A tag may bring its digest, as in `1.2@sha256:...`.
    let pinned =
        given(Some("tag")).flatten().and_then(|it| Some((it, it.text()?.split_once('@')?)));
    if let Some((value, (tag, digest))) = pinned {
        new.tag = Some(valid("tag", &value.derive_string(tag))?);
        new.digest = Some(valid("digest", &value.derive_string(digest))?);
    } else {
        new.tag = part("tag").transpose()?.unwrap_or(new.tag);
    }
    let is_whole_given = writes.iter().any(|it| it.key.is_none() && !it.keeps_text);
    if is_whole_given
        || pinned.is_some()
        || given(Some("digest")).is_some()
        || new.digest != old.digest
    {
        new.digest = part("digest").transpose()?.unwrap_or(new.digest);
        new.digest.iter().for_each(|digest| digests.add(digest));
    } else {
        let [old, tag] = [&old.tag, &new.tag].map(|it| it.as_deref().unwrap_or_default());
        let tag = NewTag { old, new: tag, keeps_text: writes.iter().all(|it| it.keeps_text) };
        new.digest.take_if(|it| digests.drops(it, &tag));
    }
    match is_name(&new.name) {
        true => Ok(new),
        false => {
            Err(Diagnostic::error("the name of an image cannot be longer than 255 characters"))
        }
    }
}

fn irremovable() -> Diagnostic {
    Diagnostic::error("only the tag and the digest of an image can be removed")
}

/// The text of `value`, if it can be this part of an image.
fn valid(key: &str, value: &Node) -> Result<EcoString> {
    let text = value.text().unwrap_or_default();
    let (is_valid, help) = match key {
        "registry" => (
            text.split_once('/')
                .map_or(is_registry(text), |(it, path)| is_registry(it) && is_path(path)),
            "a registry is `localhost` or a host with a dot or a port, and may go on with a path",
        ),
        "repository" => (is_path(text), "a repository has lower-case letters, digits and /._-"),
        "name" => (
            is_name(text),
            "a name is in lower case and has no tag or digest; write `image` to set those too",
        ),
        "tag" => {
            (is_tag(text), "a tag has up to 128 letters, digits and _.-, and starts with no . or -")
        }
        _ => (is_digest(text), "a digest is `sha256:` and 64 lower-case hexadecimal digits"),
    };
    match is_valid {
        true => Ok(text.into()),
        false => Err(Diagnostic::error(message!("{} is not a valid {}", value, key)).help(help)),
    }
}

/// An image that is there already is left alone, so that a second run adds no second path.
fn with_registry(name: EcoString, registry: &str) -> EcoString {
    let is_there = name.strip_prefix(registry).is_some_and(|rest| rest.starts_with('/'));
    if is_there { name } else { eco_format!("{registry}/{}", reference::repository(&name)) }
}

fn with_repository(name: &str, repository: EcoString) -> Result<EcoString> {
    match reference::split(name).0 {
        Some(registry) => Ok(eco_format!("{registry}/{repository}")),
        None if reference::split(&repository).0.is_none() => Ok(repository),
        None => {
            Err(Diagnostic::error("the start of the new repository would be read as a registry")
                .help("write `image.name` to set both"))
        }
    }
}
