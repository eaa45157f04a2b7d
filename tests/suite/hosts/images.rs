//! Gives the same image edits to kustomize's `images:` and to us.

use fastrand::Rng;
use serde_json::{Value, json};

use super::{built_with, stream};
use crate::support::{replace, values};

const REGISTRIES: [&str; 7] =
    ["", "", "ghcr.io/", "localhost/", "localhost:5000/", "r.example.com:443/", "10.0.0.1:80/"];
const FOLDERS: [&str; 5] = ["", "", "team/", "a/b/c/", "my_team/sub.group/"];
const OLD_TAGS: [&str; 5] = ["latest", "1.2.3", "5000", "v1_RC-2", "1.10"];
const NEW_TAGS: [&str; 6] = ["2.0.0", "1.20", "7", "012", "true", "sha-0A1b_c"];
/// kustomize takes time for each pair of an entry and an image, so many small builds are quicker.
const NAMES: usize = 12;

fn name(last: &str, random: &mut Rng) -> String {
    [random.choice(REGISTRIES).unwrap(), random.choice(FOLDERS).unwrap(), last].concat()
}

fn digest(random: &mut Rng) -> String {
    "sha256:".chars().chain((0..64).map(|_| random.digit(16))).collect()
}

/// The name in each of its four forms, and the names that a careless match would take for it.
fn references(name: &str, random: &mut Rng) -> [String; 7] {
    let (tag, digest) = (random.choice(OLD_TAGS).unwrap(), digest(random));
    [
        name.to_owned(),
        format!("{name}:{tag}"),
        format!("{name}@{digest}"),
        format!("{name}:{tag}@{digest}"),
        format!("{name}-proxy:{tag}"),
        format!("{name}/tools"),
        format!("not{name}:{tag}"),
    ]
}

fn workload(number: usize, images: &[String], random: &mut Rng) -> Value {
    let container = |(k, image)| json!({"name": format!("c{k}"), "image": image});
    let containers: Vec<_> = images.iter().enumerate().map(container).collect();
    let (init, main) = containers.split_at(random.usize(..containers.len()));
    // kustomize sorts the keys, and the images are compared in order.
    let pod = json!({"containers": main, "initContainers": init});
    let template = json!({"template": {"spec": pod}});
    let (api_version, kind, spec) = match number % 4 {
        0 => ("v1", "Pod", pod),
        1 => ("apps/v1", "Deployment", template),
        2 => ("batch/v1", "CronJob", json!({"jobTemplate": {"spec": template}})),
        _ => ("example.com/v1", "Rollout", template),
    };
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": format!("w{number}")}, "spec": spec})
}

fn rule(name: &str, path: &str, value: Value) -> Value {
    let options = if value.is_object() { json!({"merge": true, "as": "image"}) } else { json!({}) };
    let paths = [format!("@containers.[image.name={name}].{path}")];
    json!({"sourceValue": value, "targets": [{"select": {}, "fieldPaths": paths, "options": options}]})
}

/// An entry of `images:`, and our rules that mean the same.
fn edit(number: usize, old: &str, random: &mut Rng) -> (Value, Vec<Value>) {
    let (mut entry, mut parts) = (json!({"name": old}), Vec::new());
    let wanted = random.u8(1..8);
    let [has_tag, has_digest, has_name] = [1, 2, 4].map(|bit| wanted & bit != 0);
    if has_tag {
        entry["newTag"] = json!(random.choice(NEW_TAGS));
        parts.push(("tag", entry["newTag"].clone()));
    } else if has_digest {
        // kustomize drops the tag beside a new digest, which we do only when asked.
        parts.push(("tag", Value::Null));
    }
    if has_digest {
        entry["digest"] = json!(digest(random));
        parts.push(("digest", entry["digest"].clone()));
    }
    if has_name {
        entry["newName"] = json!(name(&format!("new{number}"), random));
        parts.push(("name", entry["newName"].clone()));
    }
    let parts = parts.into_iter();
    let rules = match random.bool() {
        true => vec![rule(old, "image", parts.collect())],
        false => parts.map(|(part, value)| rule(old, &format!("image.{part}"), value)).collect(),
    };
    (entry, rules)
}

fn images_of(resources: &[serde_yaml::Value]) -> Vec<String> {
    let text = serde_yaml::to_string(resources).unwrap();
    text.lines().filter_map(|line| Some(line.split_once("image: ")?.1.to_owned())).collect()
}

#[test]
#[ignore = "needs kustomize"]
fn edits_of_generated_references_agree() {
    (0..12).for_each(agree_on);
}

fn agree_on(seed: u64) {
    let random = &mut Rng::with_seed(seed);
    let names: Vec<_> = (0..NAMES).map(|number| name(&format!("app{number}"), random)).collect();
    let mut images: Vec<_> = names.iter().flat_map(|name| references(name, random)).collect();
    random.shuffle(&mut images);
    let workloads = images.chunks(21).enumerate().map(|(k, images)| workload(k, images, random));
    let resources = stream(&workloads.collect::<Vec<_>>());
    let (entries, rules): (Vec<_>, Vec<_>) =
        names.iter().enumerate().map(|(number, name)| edit(number, name, random)).unzip();

    let theirs = built_with(json!({"images": entries}), &resources);
    let ours = replace(&format!("  {}", json!(rules.concat())), &resources).succeeded();
    let ours = values(&ours.out);
    let (before, mut changed) = (images_of(&values(&resources)), 0);
    for (old, (ours, theirs)) in before.iter().zip(images_of(&ours).iter().zip(images_of(&theirs)))
    {
        assert_eq!(*ours, theirs, "seed {seed}, from {old}");
        changed += usize::from(ours != old);
    }
    assert_eq!(changed, 4 * NAMES, "seed {seed}");
    assert!(ours == theirs, "seed {seed}: a field other than an image differs");
}

#[test]
#[ignore = "needs kustomize"]
fn the_deliberate_differences_are_real() {
    let digest = digest(&mut Rng::with_seed(1));
    let images =
        ["pinned:1".to_owned(), format!("same:1@{digest}"), "docker.io/library/nginx:1".into()];
    let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p"},
        "spec": {"containers": images.map(|image| json!({"image": image}))}});
    let resources = stream(&[pod]);
    let entries = json!([
        {"name": "pinned", "digest": digest},
        {"name": "same", "newTag": "1"},
        {"name": "nginx", "newTag": "2"},
    ]);
    let rules = json!([
        rule("pinned", "image.digest", json!(digest)),
        rule("same", "image.tag", json!("1")),
        rule("nginx", "image.tag", json!("2")),
    ]);
    assert_eq!(
        images_of(&built_with(json!({"images": entries}), &resources)),
        [&format!("pinned@{digest}"), "same:1", "docker.io/library/nginx:1"]
    );
    assert_eq!(
        images_of(&values(&replace(&format!("  {rules}"), &resources).succeeded().out)),
        [&format!("pinned:1@{digest}"), &format!("same:1@{digest}"), "docker.io/library/nginx:2"]
    );
}
