//! The whole function, on mutated ResourceLists.
#![no_main]

use krm_replace_fuzz::oracle::read_yaml;

libfuzzer_sys::fuzz_target!(|text: &str| {
    // libyaml reads some tags and directives otherwise than the hosts do.
    let before = read_yaml(text).filter(|_| !text.contains(['!', '%', '\u{feff}']));
    let items = |list: &serde_json::Value| list["items"].as_array().cloned().unwrap_or_default();
    match krm_replace::run_function(text) {
        Ok(output) => {
            let Some(before) = before else { return };
            let after: serde_yaml::Value = serde_yaml::from_str(&output.text)
                .unwrap_or_else(|error| panic!("{error}\n{text:?}"));
            assert_eq!(
                after["items"].as_sequence().map_or(0, Vec::len),
                items(&before).len(),
                "{text:?}"
            );
        }
        Err(error) => {
            assert!(!error.to_string().contains("bug in"), "{error}\n{text:?}");
            if let (Some(before), Some(reply)) = (before, error.reply) {
                assert_eq!(items(&read_yaml(&reply).expect(text)), items(&before), "{text:?}");
            }
        }
    }
});
