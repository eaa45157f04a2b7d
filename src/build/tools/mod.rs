//! The tools that build more than a kustomization says: Flux, Argo CD and Helm.

pub mod argo;
pub mod flux;
pub mod helm;
pub mod rewrite;
