//! What a kustomization says about the files around it.

mod files;
mod keys;
mod layout;
mod patch;
mod patch_lists;

pub use files::{
    FILE_NAMES, env_files, generator_configs, is_kustomization_file, join, manifests, patch_files,
    secret_files,
};
pub use keys::{field, spelling};
pub use layout::{Include, Layout};
pub use patch::{Patch, PatchId};
pub use patch_lists::{identities, is_in_patch, is_inline_patch, subject};
