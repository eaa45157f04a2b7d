//! Text as files hold it: UTF-8, or UTF-16 with a byte order mark.

use std::borrow::Cow;

use anyhow::{Context, Result, anyhow, ensure};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

/// A byte order mark stays in the text, as its first character, and so is written back too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Encoding {
    pub fn decode(bytes: Vec<u8>) -> Result<(Self, String)> {
        let encoding = encoding_rs::Encoding::for_bom(&bytes).map_or(UTF_8, |(it, _)| it);
        let text = match encoding == UTF_8 {
            true => String::from_utf8(bytes).map_err(|error| {
                let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                anyhow!(
                    "line {} is not valid UTF-8; save it as UTF-8",
                    valid.split(|&b| b == b'\n').count()
                )
            })?,
            false => encoding
                .decode_without_bom_handling_and_without_replacement(&bytes)
                .context("it is not valid UTF-16; save it as UTF-8")?
                .into_owned(),
        };
        ensure!(
            !text.contains('\0'),
            "it has a NUL character (U+0000), as UTF-32 does and UTF-16 without a byte order mark; save it as UTF-8"
        );
        Ok((Self(encoding), text))
    }

    /// The library writes no UTF-16, since the web does not.
    pub fn encode(self, text: &str) -> Cow<'_, [u8]> {
        match self.0 {
            it if it == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            it if it == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.as_bytes().into(),
        }
    }
}
