//! One run, from parsed texts to edited ones. Every way in goes through here.

mod inputs;
mod replacements;

pub use inputs::{Edited, Failure, Inputs, Purpose, Success};
