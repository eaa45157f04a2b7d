//! The other formats that a string can hold.
#![no_main]

use krm_replace_fuzz::oracle::Embedded;

libfuzzer_sys::fuzz_target!(|text: &str| {
    // Deleting the lines before a byte order mark would make it the file's.
    if text.contains('\u{feff}') {
        return;
    }
    let mut random = krm_replace_fuzz::random_for(text);
    // Reading the last two takes a rule for each word, so they take turns.
    let slow =
        random.choice(["fuzz.env", "fuzz.ini", "", "", "", ""]).filter(|key| !key.is_empty());
    for key in ["fuzz.json", "fuzz.toml", "fuzz.properties"].into_iter().chain(slow) {
        Embedded { key, text }.check(&mut random);
    }
});
