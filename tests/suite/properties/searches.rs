//! Searches and matchers, against a model that walks plain values.

use serde_json::{Value, json};

use super::oracle::{Edit, Operation, apply, read_yaml};
use super::reached::Reached;
use super::seeds;

#[derive(Clone, Debug, PartialEq)]
enum Segment {
    Key(&'static str),
    Every,
    AnyDepth,
    PodSpec,
    Containers,
    KeysStartingWith(char),
    /// Each condition is a key, whether it has to be equal, and a value.
    Matcher(Vec<(&'static str, bool, &'static str)>),
}

use Segment::*;

type Path = Vec<Value>;

const KEYS: [&str; 3] = ["a", "ab", "b"];
const WORDS: [&str; 2] = ["x", "y"];
const CONTAINER_LISTS: [&str; 2] = ["containers", "initContainers"];

fn any_map(random: &mut fastrand::Rng, depth: u32) -> Value {
    let mut map = json!({});
    for key in KEYS {
        match random.u8(..6) {
            0 => {}
            1 if depth > 0 => map[key] = any_map(random, depth - 1),
            2 if depth > 0 => map[key] = any_list(random, depth - 1),
            _ => map[key] = json!(random.choice(WORDS)),
        }
    }
    for key in CONTAINER_LISTS {
        match random.u8(..12) {
            0..3 if depth > 0 => map[key] = any_list(random, depth - 1),
            // These have the name of a list of containers, but not its shape.
            3 => map[key] = json!([1, 2]),
            4 => map[key] = json!({"a": "x"}),
            _ => {}
        }
    }
    map
}

fn any_list(random: &mut fastrand::Rng, depth: u32) -> Value {
    (0..random.usize(1..4)).map(|_| any_map(random, depth)).collect()
}

fn any_path(random: &mut fastrand::Rng) -> Vec<Segment> {
    let first = random.usize(..KEYS.len());
    let conditions = (0..random.usize(1..3))
        .map(|n| (KEYS[(first + n) % KEYS.len()], random.u8(..3) > 0, WORDS[random.usize(..2)]));
    let matcher = Matcher(conditions.collect());
    let [key, other] = [(); 2].map(|()| Key(random.choice(KEYS).unwrap()));
    let pattern = KeysStartingWith(random.choice(['a', 'b']).unwrap());
    match random.u8(..14) {
        0 => vec![AnyDepth, key],
        1 => vec![AnyDepth, key, other],
        2 => vec![AnyDepth, key, Every],
        3 => vec![AnyDepth, pattern],
        4 => vec![AnyDepth, key, matcher, other],
        5 => vec![Key("spec"), AnyDepth],
        6 => vec![PodSpec, key],
        7 => vec![Key("spec"), PodSpec, key],
        8 => vec![Containers, Every, key],
        9 => vec![Containers, matcher],
        10 => vec![Containers, matcher, key],
        11 => vec![Key("labels"), pattern],
        12 => vec![Key("ports"), matcher],
        _ => vec![Key("ports"), matcher, key],
    }
}

fn spelled(segment: &Segment) -> String {
    match segment {
        Key(key) => (*key).to_owned(),
        Every => "*".to_owned(),
        AnyDepth => "**".to_owned(),
        PodSpec => "@podSpec".to_owned(),
        Containers => "@containers".to_owned(),
        KeysStartingWith(letter) => format!("[~=^{letter}]"),
        Matcher(conditions) => conditions
            .iter()
            .map(|(key, is_equal, value)| {
                format!("[{key}{}={value}]", if *is_equal { "" } else { "!" })
            })
            .collect(),
    }
}

fn at<'a>(root: &'a Value, path: &[Value]) -> &'a Value {
    path.iter().fold(root, |node, step| match step.as_str() {
        Some(key) => &node[key],
        None => &node[step.as_u64().unwrap() as usize],
    })
}

fn children(root: &Value, path: &[Value]) -> Vec<Path> {
    let steps: Vec<_> = match at(root, path) {
        Value::Array(items) => (0..items.len()).map(|index| json!(index)).collect(),
        Value::Object(map) => map.keys().map(|key| json!(key)).collect(),
        _ => Vec::new(),
    };
    steps.into_iter().map(|step| [path, &[step]].concat()).collect()
}

/// The path and all below it, in document order.
fn descendants(root: &Value, path: &[Value]) -> Vec<Path> {
    let below = children(root, path).into_iter().flat_map(|child| descendants(root, &child));
    std::iter::once(path.to_vec()).chain(below).collect()
}

fn containers(root: &Value, pod: &[Value]) -> Vec<Path> {
    let lists = CONTAINER_LISTS.map(|key| [pod, &[json!(key)]].concat());
    let has_maps = |list: &&Path| at(root, list)[0].is_object() && list[0] != "status";
    lists.iter().filter(has_maps).flat_map(|list| children(root, list)).collect()
}

fn is_scalar(value: &Value) -> bool {
    !value.is_array() && !value.is_object()
}

/// Whether the child at `path` is one that `segment` chooses.
fn chooses(segment: &Segment, root: &Value, path: &[Value]) -> bool {
    let key = path.last().unwrap().as_str();
    match segment {
        Key(name) => key == Some(name),
        KeysStartingWith(letter) => key.is_some_and(|key| key.starts_with(*letter)),
        Matcher(conditions) => {
            key.is_none()
                && conditions
                    .iter()
                    .all(|(key, is_equal, value)| (at(root, path)[key] == *value) == *is_equal)
        }
        _ => true,
    }
}

fn matches(root: &Value, path: &[Value], segments: &[Segment]) -> Vec<Path> {
    let below = || descendants(root, path).into_iter();
    let (next, rest): (Vec<_>, _) = match segments {
        [] => return vec![path.to_vec()],
        [AnyDepth] => return below().filter(|it| is_scalar(at(root, it))).collect(),
        [AnyDepth, rest @ ..] => (below().collect(), rest),
        [PodSpec, rest @ ..] => {
            (below().filter(|it| !containers(root, it).is_empty()).collect(), rest)
        }
        [Containers, segment, rest @ ..] => {
            let all = below().flat_map(|pod| containers(root, &pod));
            (all.filter(|it| chooses(segment, root, it)).collect(), rest)
        }
        [segment, rest @ ..] => (
            children(root, path).into_iter().filter(|it| chooses(segment, root, it)).collect(),
            rest,
        ),
    };
    next.iter().flat_map(|path| matches(root, path, rest)).collect()
}

struct Case {
    root: Value,
    text: String,
    segments: Vec<Segment>,
    path: String,
    /// Every match, even one inside another.
    matches: Vec<Path>,
}

impl Case {
    fn any(random: &mut fastrand::Rng) -> Self {
        let labels: Value =
            KEYS.into_iter().filter(|_| random.bool()).map(|key| (key, "x")).collect();
        let root = json!({
            "kind": "Generated",
            "labels": labels,
            "ports": any_list(random, 0),
            "spec": any_map(random, 3),
            "status": any_map(random, 1),
        });
        let text =
            if random.bool() { serde_yaml::to_string(&root).unwrap() } else { root.to_string() };
        let segments = any_path(random);
        let path = segments.iter().map(spelled).collect::<Vec<_>>().join(".");
        let matches = matches(&root, &[], &segments);
        Self { root, text, segments, path, matches }
    }

    fn is_search(&self) -> bool {
        self.segments.iter().any(|it| matches!(it, AnyDepth | PodSpec | Containers))
    }

    /// The conditions of the path's matcher, if it has one and they all ask for equality.
    fn equalities(&self) -> Option<Value> {
        self.segments.iter().find_map(|segment| match segment {
            Matcher(all) if all.iter().all(|(_, is_equal, _)| *is_equal) => {
                Some(all.iter().map(|(key, _, value)| (*key, *value)).collect())
            }
            _ => None,
        })
    }

    /// The matches of a fitting shape that lie in no other such match, in document order.
    fn outermost(&self, fits: impl Fn(&Value) -> bool) -> Vec<Path> {
        let mut found: Vec<Path> = Vec::new();
        for path in descendants(&self.root, &[]) {
            let is_inside = found.last().is_some_and(|outer| path.starts_with(outer));
            if !is_inside && self.matches.contains(&path) && fits(at(&self.root, &path)) {
                found.push(path);
            }
        }
        found
    }

    fn edited(&self, paths: &[Path], operation: Operation, value: &Value) -> Value {
        let mut root = self.root.clone();
        for path in paths.iter().rev() {
            Edit { operation, path: path.clone(), value: value.clone() }.apply(&mut root);
        }
        root
    }

    /// Without an expected value, the rule has to fail.
    #[track_caller]
    fn check(&self, seed: u64, rule: Value, expected: Option<Value>, reached: &mut Reached) {
        let result = apply(std::slice::from_ref(&rule), &self.text);
        let actual = result.as_ref().ok().map(|text| read_yaml(text).expect(text));
        let said = result.unwrap_or_else(|error| error.to_string());
        assert!(
            actual == expected && !said.contains("bug in"),
            "seed {seed}: {rule}\n{}\n===== gave\n{said}\n===== and not\n{}",
            self.text,
            json!(expected)
        );
        let is_changed = expected.is_some_and(|it| it != self.root);
        reached.count_if(!is_changed, "no match");
        for spelling in SPELLINGS {
            reached.count_if(is_changed && self.path.contains(spelling), spelling);
        }
    }
}

const SPELLINGS: [&str; 6] = ["**", "@podSpec", "@containers", "[~=", "!=", "]["];

fn rule(value: Value, path: &str, options: Value) -> Value {
    json!({"sourceValue": value, "targets": [{"select": {}, "fieldPaths": [path], "options": options}]})
}

fn for_each_case(check: impl Fn(u64, &Case, &mut Reached)) {
    let mut reached = Reached::default();
    for (seed, mut random) in seeds() {
        check(seed, &Case::any(&mut random), &mut reached);
    }
    reached.at_least(10, SPELLINGS.into_iter().chain(["no match"]));
}

#[test]
fn a_source_gives_the_matches_in_document_order() {
    for_each_case(|seed, case, reached| {
        let mut found = case.outermost(|_| true);
        let gives_first = !case.is_search() && case.equalities().is_some();
        if gives_first {
            // That is the first element to match, whether or not it has the rest of the path.
            let elements = matches(&case.root, &[], &case.segments[..2]);
            found.retain(|path| path.starts_with(&elements[0]));
        }
        let mut values = found.iter().map(|path| at(&case.root, path).clone());
        let value = if gives_first { values.next() } else { Some(values.collect()) };
        let expected = value.filter(|_| !found.is_empty()).map(|value| {
            let mut root = case.root.clone();
            root["copy"] = value;
            root
        });
        let rule = json!({
            "source": {"kind": "Generated", "fieldPath": case.path},
            "targets": [{"select": {}, "fieldPaths": ["copy"], "options": {"create": true}}],
        });
        case.check(seed, rule, expected, reached);
    });
}

#[test]
fn a_write_reaches_every_match_that_has_the_right_shape() {
    for_each_case(|seed, case, reached| {
        let value = if seed % 3 == 0 { json!({"new": 1}) } else { json!("new") };
        let fits = |old: &Value| if value.is_object() { old.is_object() } else { is_scalar(old) };
        // Only a search passes over the wrong shape. Elsewhere, `coerce` allows any.
        let found = case.outermost(|old| !case.is_search() || fits(old));
        let options = if case.is_search() { json!({}) } else { json!({"coerce": "keep"}) };
        let expected = (!found.is_empty()).then(|| case.edited(&found, Operation::Set, &value));
        case.check(seed, rule(value, &case.path, options), expected, reached);
    });
}

#[test]
fn a_delete_removes_every_match() {
    for_each_case(|seed, case, reached| {
        let expected = case.edited(&case.outermost(|_| true), Operation::Delete, &Value::Null);
        case.check(seed, rule(Value::Null, &case.path, json!({})), Some(expected), reached);
    });
}

#[test]
fn create_adds_a_key_to_each_match_and_an_element_only_for_equalities() {
    let mut reached = Reached::default();
    for (seed, mut random) in seeds() {
        let case = Case::any(&mut random);
        let is_ports = match case.segments[..] {
            [Key("ports"), Matcher(_)] => true,
            [Containers, Matcher(_)] => false,
            _ => continue,
        };
        let keys: Vec<_> =
            case.matches.iter().map(|it| [&it[..], &[json!("added")]].concat()).collect();
        let mut expected =
            (!keys.is_empty()).then(|| case.edited(&keys, Operation::Add, &json!("new")));
        if let Some(mut element) = case.equalities().filter(|_| is_ports && keys.is_empty()) {
            element["added"] = json!("new");
            expected.insert(case.root.clone())["ports"].as_array_mut().unwrap().push(element);
            reached.count("new element");
        }
        let rule = rule(json!("new"), &format!("{}.added", case.path), json!({"create": true}));
        case.check(seed, rule, expected, &mut reached);
    }
    reached.at_least(10, ["new element", "no match", "@containers", "!=", "]["]);
}
