//! Base64, as `!!binary` scalars and Kubernetes use it.

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, PAD};

/// Go's decoder, which the API server uses, ignores the spare bits of the last character.
const ENGINE: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::STANDARD, PAD.with_decode_allow_trailing_bits(true));

pub fn encode(bytes: impl AsRef<[u8]>) -> String {
    ENGINE.encode(bytes)
}

/// The bytes of `text`, which may be wrapped into lines.
pub fn decode(text: &str) -> Option<Vec<u8>> {
    ENGINE.decode(text.replace(['\r', '\n'], "")).ok()
}
