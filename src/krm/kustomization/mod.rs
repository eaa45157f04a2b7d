//! What a kustomization says that tells how to read a document. What it builds is the business of `build`.

mod keys;
mod patch_lists;

pub use keys::{FILE_NAMES, elements, field, is_kustomization_file, spelling};
pub use patch_lists::{identities, is_in_patch, is_inline_patch};
