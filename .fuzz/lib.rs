//! What the fuzz targets share with the property tests.

#[path = "../tests/suite/properties/oracle.rs"]
pub mod oracle;

/// The choices that go with an input are a function of it, so that a finding can be replayed.
pub fn random_for(text: &str) -> fastrand::Rng {
    fastrand::Rng::with_seed(
        text.bytes().fold(0, |seed: u64, byte| seed.wrapping_mul(31).wrapping_add(byte.into())),
    )
}
