//! Rules that find elements by name in a list that is long enough to be indexed, against a vector.

use serde_json::{Value, json};

use crate::support::{replace, values};

#[test]
fn a_name_finds_its_elements_through_any_run_of_edits() {
    for seed in 0..20 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut model: Vec<_> = (0..150).map(|v| (random.u32(..120), v)).collect();
        let as_list = |model: &[(u32, u32)]| -> Value {
            model.iter().map(|(name, v)| json!({"name": format!("n{name}"), "v": v})).collect()
        };
        let (input, mut rules) = (json!({"kind": "A", "l": as_list(&model)}), String::new());
        for turn in 1000..1150 {
            let (name, other) = (random.u32(..120), random.u32(..120));
            let named = model.iter_mut().filter(|element| element.0 == name);
            let (value, path, option) = match random.u8(..4) {
                0 => {
                    model.retain(|element| element.0 != name);
                    ("null".to_owned(), format!("[name=n{name}]"), "optional")
                }
                1 => {
                    named.for_each(|element| element.0 = other);
                    (format!("n{other}"), format!("[name=n{name}].name"), "optional")
                }
                2 => {
                    model.remove(other as usize / 2);
                    ("null".to_owned(), (other / 2).to_string(), "optional")
                }
                _ => {
                    if named.map(|element| element.1 = turn).count() == 0 {
                        model.push((name, turn));
                    }
                    (turn.to_string(), format!("[name=n{name}].v"), "create")
                }
            };
            let target =
                format!("select: {{}}, fieldPaths: ['l.{path}'], options: {{{option}: true}}");
            rules += &format!("- {{sourceValue: {value}, targets: [{{{target}}}]}}\n");
        }
        let out = replace(&rules, input.to_string()).succeeded().out;
        assert_eq!(
            serde_json::to_value(&values(&out)[0]["l"]).unwrap(),
            as_list(&model),
            "seed {seed}"
        );
    }
}
