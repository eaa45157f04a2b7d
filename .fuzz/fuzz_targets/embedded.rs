//! The other formats that a string can hold.
#![no_main]

use krm_replace_fuzz::oracle::Embedded;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut random = krm_replace_fuzz::random_for(text);
    for key in ["fuzz.json", "fuzz.toml", "fuzz.properties", "fuzz.env", "fuzz.ini"] {
        Embedded { key, text }.check(&mut random);
    }
});
