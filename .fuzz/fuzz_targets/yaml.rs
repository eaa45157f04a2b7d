//! Span recovery and editing, against libyaml.
#![no_main]

use krm_replace_fuzz::oracle::{Embedded, apply};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let unedited = apply(&[], text);
    if let Ok(unedited) = &unedited {
        assert_eq!(unedited, text);
    }
    if !krm_replace_fuzz::libyaml_can_judge(text) {
        return;
    }
    if let Err(error) = unedited {
        assert!(error.to_string().contains("the limit on"), "{error}\n{text:?}");
        return;
    }
    let mut random = krm_replace_fuzz::random_for(text);
    for _ in 0..3 {
        Embedded { key: "fuzz.yaml", text }.check(&mut random);
    }
    Embedded { key: "fuzz.yaml", text }.check_merge(&mut random);
});
