//! `image: ghcr.io/acme/api:1`.

use std::sync::Arc;

use super::reference::Image;
use super::view::{Fields, ImageView, Spelling};
use crate::diagnostic::{Diagnostic, Result, message};
use crate::embedded::decode_base64;
use crate::text::base64;
use crate::tree::Node;

pub const KEY: &str = "image";

#[derive(Debug)]
struct Whole {
    is_base64: bool,
}

/// The image that a closed string is the reference to.
pub fn in_string(string: &Node, is_base64: bool) -> Option<Arc<ImageView>> {
    let image = match is_base64 {
        true => Image::parse(&decode_base64(string).ok()?),
        false => Image::parse(string.text()?),
    };
    Some(ImageView::new(image?, Whole { is_base64 }, string))
}

pub fn not_a_reference(string: &Node) -> Diagnostic {
    Diagnostic::error(message!("{} is not an image reference", string))
        .help("write the whole `image`, or fill in its variables with an earlier rule")
}

impl Spelling for Whole {
    fn write(&self, old: &Image, new: &Image, fields: &mut Fields) -> Result<()> {
        if old != new {
            let text = new.to_string();
            fields.set_own(Node::string(if self.is_base64 { base64::encode(&text) } else { text }));
        }
        Ok(())
    }
}
