//! The type that is written, against a model of the rules in the reference.

use serde_json::{Value, json};

use super::oracle::{AWKWARD, Edit, Operation, any_value, apply, read_yaml};
use super::reached::Reached;
use super::{any_edit, generate, seeds};

fn one_of_each_type(random: &mut fastrand::Rng) -> [Value; 3] {
    [json!(random.i32(-99..99)), json!(f64::from(random.i8(..)) + 0.5), json!(random.bool())]
}

/// A string is often the spelling of another type, plain or not.
fn any_scalar(random: &mut fastrand::Rng) -> Value {
    let typed = one_of_each_type(random);
    match (random.u8(..3), random.choice(typed).unwrap()) {
        (0, value) => value,
        (1, value) => json!(value.to_string()),
        _ => json!(random.choice(AWKWARD)),
    }
}

fn text_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "bool",
        Value::Number(number) if number.is_f64() => "float",
        Value::Number(_) => "int",
        Value::String(_) => "string",
        Value::Array(_) => "list",
        Value::Object(_) => "map",
    }
}

fn is_collection(value: &Value) -> bool {
    value.is_array() || value.is_object()
}

/// The scalar as another type, if its text is the plain spelling of a value of that type.
fn as_type(scalar: &Value, name: &str) -> Option<Value> {
    let text = text_of(scalar);
    if name == "string" {
        return Some(json!(text));
    }
    let words = [("y yes on true", true), ("n no off false", false)];
    let switch = words
        .into_iter()
        .find(|(words, _)| words.split(' ').any(|it| text.eq_ignore_ascii_case(it)));
    if let Some((_, is_on)) = switch.filter(|_| name == type_of(&json!(true))) {
        return Some(json!(is_on));
    }
    let value: Value = serde_json::from_str(&text).ok()?;
    let plain = value.to_string();
    (type_of(&value) == name && plain == text).then_some(value)
}

/// A field of a generated document.
struct Field {
    text: String,
    root: Value,
    path: Vec<Value>,
}

impl Field {
    fn any(random: &mut fastrand::Rng) -> Self {
        loop {
            let text = generate::document(random).text;
            let root = read_yaml(&text).unwrap();
            if let Some(Edit { operation: Operation::Set, path, .. }) = any_edit(&root, random) {
                return Self { text, root, path };
            }
        }
    }

    fn within(&self, root: &Value) -> Option<Value> {
        let pointer: String = self.path.iter().map(|step| format!("/{}", text_of(step))).collect();
        root.pointer(&pointer).cloned()
    }

    /// Gives what the field holds afterwards. Nothing else may change.
    fn write(&self, value: &Value, options: Value) -> Result<Value, String> {
        let Self { text, root, path } = self;
        let mut edit = Edit { operation: Operation::Set, path: path.clone(), value: value.clone() };
        let mut rule = edit.rule("");
        rule["targets"][0]["options"] = options;
        rule["targets"][0]["options"]["followAliases"] = json!(false);
        let new = apply(&[rule], text).map_err(|error| error.to_string()).map(|edited| {
            let (actual, mut expected) = (read_yaml(&edited).expect(&edited), root.clone());
            edit.value = self.within(&actual).expect(&edited);
            edit.apply(&mut expected);
            assert_eq!(actual, expected, "{text}\n=====\n{edited}");
            edit.value
        });
        assert!(!new.as_ref().is_err_and(|error| error.contains("bug in")), "{new:?}\n{text}");
        new
    }
}

#[test]
fn without_coerce_a_field_keeps_its_shape_and_if_it_can_its_type() {
    let mut reached = Reached::default();
    for (seed, mut random) in seeds() {
        // Few fields hold a number or a boolean, so some seeds look for one.
        let (field, old) = loop {
            let field = Field::any(&mut random);
            let old = field.within(&field.root).unwrap();
            if seed % 10 > 0 || old.is_number() || old.is_boolean() {
                break (field, old);
            }
        };
        // By chance alone, a string would seldom spell a value of the field's own type.
        let alike =
            one_of_each_type(&mut random).into_iter().find(|it| type_of(it) == type_of(&old));
        let value = match (random.u8(..4), alike) {
            (0, _) => any_value(&mut random, 1),
            (1 | 2, Some(alike)) => json!(alike.to_string()),
            _ => any_scalar(&mut random),
        };
        let new = field.write(&value, json!({"create": true}));
        let (branch, expected) = match (is_collection(&old), is_collection(&value)) {
            _ if old.is_null() => ("null", Some(value.clone())),
            // Any number suits a field that holds one.
            (false, false) => match as_type(&value, type_of(&old)).or_else(|| {
                as_type(&value, "int").or(as_type(&value, "float")).filter(|_| old.is_number())
            }) {
                Some(typed) if typed != value => (type_of(&old), Some(typed)),
                _ => ("own type", Some(value.clone())),
            },
            _ if type_of(&old) == type_of(&value) => ("same shape", Some(value.clone())),
            _ => ("other shape", None),
        };
        assert_eq!(
            new.as_ref().ok(),
            expected.as_ref(),
            "seed {seed}: {value} over {old}: {new:?}"
        );
        reached.count(branch);
    }
    reached.at_least(3, ["null", "own type", "same shape", "other shape"]);
    reached.at_least(15, ["string", "int", "float", "bool"]);
}

#[test]
fn coerce_gives_its_type_or_refuses_to_lose_something() {
    const TYPES: [&str; 6] = ["string", "int", "float", "bool", "json", "yaml"];
    let mut reached = Reached::default();
    for (seed, mut random) in seeds() {
        let name = random.choice(TYPES).unwrap();
        let serialises = matches!(name, "string" | "json" | "yaml");
        let value = if serialises && random.bool() {
            any_value(&mut random, 2)
        } else {
            any_scalar(&mut random)
        };
        let new = Field::any(&mut random).write(&value, json!({"create": true, "coerce": name}));
        let context = format!("seed {seed}: {value} as {name}: {new:?}");
        let number = text_of(&value).trim().parse::<f64>().ok();
        match (name, &new) {
            ("string", Ok(Value::String(text))) if !is_collection(&value) => {
                assert_eq!(*text, text_of(&value), "{context}");
            }
            ("string" | "json", Ok(Value::String(text))) => {
                assert_eq!(serde_json::from_str(text).ok(), Some(value), "{context}");
            }
            ("yaml", Ok(Value::String(text))) => {
                assert_eq!(read_yaml(text), Some(value), "{context}")
            }
            ("int" | "float", Ok(new)) => {
                assert_eq!((type_of(new), new.as_f64()), (name, number), "{context}");
            }
            ("bool", Ok(new)) => assert_eq!(Some(new), as_type(&value, name).as_ref(), "{context}"),
            // A word such as `yes` is a boolean only to a field that is one.
            ("bool", Err(_)) => assert!(text_of(&value).parse::<bool>().is_err(), "{context}"),
            ("int" | "float", Err(_)) => assert_eq!(as_type(&value, name), None, "{context}"),
            _ => panic!("{context}"),
        }
        reached.count(if new.is_ok() { name } else { "refused" });
    }
    reached.at_least(20, TYPES.into_iter().chain(["refused"]));
}

#[test]
fn a_built_in_field_gets_the_type_that_kubernetes_requires() {
    let fields = [
        ("metadata.labels.a", "string"),
        ("spec.template.spec.hostname", "string"),
        ("spec.replicas", "int"),
        ("spec.paused", "bool"),
    ];
    let mut reached = Reached::default();
    for (seed, mut random) in seeds() {
        let (path, name) = random.choice(fields).unwrap();
        let (old, value) = (any_scalar(&mut random), any_scalar(&mut random));
        // A spelling that is not plain, such as `012`, is left to the cases.
        if old == value || ["012", "1.10", "yes"].contains(&&*text_of(&value)) {
            continue;
        }
        let mut resource = path.rsplit('.').fold(old, |inner, key| json!({key: inner}));
        (resource["apiVersion"], resource["kind"]) = (json!("apps/v1"), json!("Deployment"));
        let rule = json!({"sourceValue": value, "targets": [{"select": {}, "fieldPaths": [path]}]});
        let edited = apply(&[rule], &serde_yaml::to_string(&resource).unwrap());
        let pointer = format!("/{}", path.replace('.', "/"));
        let new =
            edited.ok().map(|text| read_yaml(&text).unwrap().pointer(&pointer).unwrap().clone());
        assert_eq!(new, as_type(&value, name), "seed {seed}: {value} into {resource}");
        reached.count_if(new.is_none(), "refused");
        reached.count_if(new.is_some_and(|new| new != value), name);
    }
    reached.at_least(20, ["string", "int", "bool", "refused"]);
}
