//! What a kustomization says about the files around it.

mod keys;
mod layout;
mod patch;
mod patch_lists;

pub use keys::{FILE_NAMES, elements, field, is_kustomization_file, spelling};
pub use layout::{Include, Layout};
pub use patch::{Patch, PatchId};
pub use patch_lists::{identities, is_in_patch, is_inline_patch, subject};
