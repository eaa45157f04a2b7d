//! Catches a `delimiter` edit that cuts an image at a colon as if its tag came after that.

use super::reference::{Image, is_digest, is_tag};
use super::string::names_one;
use crate::diagnostic::Diagnostic;

/// An error, if `new` in the place of a piece of `old` has changed another part than was meant.
pub fn mistaken_tag(
    key: Option<&str>,
    [old, edited]: [&str; 2],
    new: Option<&str>,
    is_first: bool,
) -> Option<Diagnostic> {
    let (image, now) =
        (Image::parse(old).filter(|_| key.is_some_and(names_one))?, Image::parse(edited));
    let is_mistaken = if is_first {
        // The first piece is the name only if the tag follows it.
        old.split(':').next() != Some(&image.name)
            && now.is_none_or(|now| (now.tag, now.digest) != (image.tag, image.digest))
    } else {
        let keeps_digest =
            |now: &Image| now.digest == image.digest || now.digest.as_deref().is_none_or(is_digest);
        new.is_none_or(is_tag)
            && now.is_none_or(|now| now.name != image.name || !keeps_digest(&now))
    };
    is_mistaken.then(|| {
        Diagnostic::error("the piece that is taken for the image's tag is not its tag, but its name, a port or a digest")
            .help("end the path with `image.tag` or `image.name`, and remove `delimiter` and `index`")
    })
}
