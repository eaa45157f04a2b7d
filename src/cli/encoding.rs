//! Text as files hold it.

use std::borrow::Cow;

use anyhow::{Result, anyhow, ensure};

/// A byte order mark stays in the text, as its first character, and so is written back too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    pub fn decode(bytes: Vec<u8>) -> Result<(Self, String)> {
        let (encoding, unit): (_, fn([u8; 2]) -> u16) = match bytes.as_slice() {
            [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
                return Err(anyhow!("it is UTF-32; save it as UTF-8"));
            }
            [0xFF, 0xFE, ..] | [1..=0x7F, 0, 1..=0x7F, 0, ..] => {
                (Self::Utf16Le, u16::from_le_bytes)
            }
            [0xFE, 0xFF, ..] | [0, 1..=0x7F, 0, 1..=0x7F, ..] => {
                (Self::Utf16Be, u16::from_be_bytes)
            }
            _ => {
                return String::from_utf8(bytes).map(|text| (Self::Utf8, text)).map_err(|error| {
                    let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                    anyhow!(
                        "line {} is not valid UTF-8; save it as UTF-8",
                        valid.split(|&b| b == b'\n').count()
                    )
                });
            }
        };
        let (pairs, rest) = bytes.as_chunks();
        ensure!(
            rest.is_empty(),
            "it is not valid UTF-8, and as UTF-16 it ends in the middle of a character"
        );
        let text: Result<_, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
        Ok((encoding, text.map_err(|_| anyhow!("it is neither valid UTF-8 nor valid UTF-16"))?))
    }

    pub fn encode(self, text: &str) -> Cow<'_, [u8]> {
        match self {
            Self::Utf8 => text.as_bytes().into(),
            Self::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}
