//! An edit of a tree's sources builds as that edit of what kustomize built before.

use serde_json::{Value, json};

use super::trees::{BUILDS, Resources, build, seeds, tree};

/// The arguments of a command, and the same edit of one built resource, which is known by its id.
type Edit = (&'static str, fn(&str, &mut Value));

fn containers(resource: &mut Value) -> Vec<&mut Value> {
    let pod = resource
        .pointer_mut("/spec/template/spec")
        .and_then(Value::as_object_mut)
        .into_iter()
        .flatten();
    pod.filter(|(key, _)| key.ends_with("ontainers"))
        .flat_map(|(_, list)| list.as_array_mut().unwrap())
        .collect()
}

fn app(resource: &mut Value) -> Option<&mut Value> {
    containers(resource).into_iter().find(|it| it["name"] == "app")
}

/// Has `edit` make a new image of the name and the rest of each.
fn images(resource: &mut Value, edit: fn(&str, &str) -> String) {
    let holders =
        if resource["kind"] == "Gate" { vec![&mut resource["spec"]] } else { containers(resource) };
    for holder in holders {
        let image = holder["image"].as_str().unwrap();
        let (name, version) = image.split_at(image.find([':', '@']).unwrap_or(image.len()));
        holder["image"] = json!(edit(name, version));
    }
}

fn set_variable(container: &mut Value, name: &str, value: &str) {
    let env = container
        .as_object_mut()
        .unwrap()
        .entry("env")
        .or_insert(json!([]))
        .as_array_mut()
        .unwrap();
    env.retain(|it| it["name"] != name);
    env.push(json!({"name": name, "value": value}));
}

const EDITS: [Edit; 12] = [
    ("set '@images.*.tag' v9", |_, it| images(it, |name, _| format!("{name}:v9"))),
    ("set '@images.*.registry' m.example", |_, it| {
        images(it, |name, version| {
            format!("m.example/{}{version}", name.split_once('/').unwrap().1)
        })
    }),
    ("set --kind Deployment spec.replicas 7", |_, it| {
        if it["kind"] == "Deployment" {
            it["spec"]["replicas"] = json!(7);
        }
    }),
    ("set --create '@containers.[name=app].resources.limits.memory' 9Gi", |_, it| {
        app(it).into_iter().for_each(|it| it["resources"]["limits"]["memory"] = json!("9Gi"))
    }),
    ("set --create '@containers.*.env.[name=TZ].value' UTC", |_, it| {
        containers(it).into_iter().for_each(|it| set_variable(it, "TZ", "UTC"))
    }),
    ("set --overwrite false '@containers.*.resources.limits.memory' 64Mi", |_, it| {
        let lacking =
            containers(it).into_iter().filter(|it| it["resources"]["limits"]["memory"].is_null());
        lacking.for_each(|it| it["resources"]["limits"]["memory"] = json!("64Mi"));
    }),
    ("delete '@containers.*.env.[name=MODE]'", |_, it| {
        let lists = containers(it).into_iter().filter_map(|it| it.get_mut("env")?.as_array_mut());
        lists.for_each(|env| env.retain(|it| it["name"] != "MODE"));
    }),
    ("set '@containers.[name=app].args.--workers' 8 --optional", |_, it| {
        let args = app(it).into_iter().flat_map(|it| it["args"].as_array_mut().unwrap());
        args.filter(|it| it.as_str().unwrap().starts_with("--workers="))
            .for_each(|it| *it = json!("--workers=8"));
    }),
    ("set --kind '.*' --create metadata.labels.tier gold", |_, it| {
        it["metadata"]["labels"]["tier"] = json!("gold")
    }),
    ("set --kind Deployment --create spec.template.metadata.annotations.note n", |_, it| {
        if it["kind"] == "Deployment" {
            it["spec"]["template"]["metadata"]["annotations"]["note"] = json!("n");
        }
    }),
    ("set --name conf --create data.SIZE xl", |id, it| {
        if id == "conf" {
            it["data"]["SIZE"] = json!("xl");
        }
    }),
    ("delete --kind Deployment spec.replicas", |_, it| {
        if it["kind"] == "Deployment" {
            it["spec"].as_object_mut().unwrap().remove("replicas");
        }
    }),
];

/// These choose one of several resources that a line may serve, which is what an overlay's overrides are for.
const OF_ONE_RESOURCE: [Edit; 6] = [
    ("delete --name worker '@containers.[name=app].resources'", |id, it| {
        app(it).filter(|_| id == "worker").into_iter().for_each(|it| it["resources"] = Value::Null)
    }),
    ("delete --name worker '@containers.[name=app].env'", |id, it| {
        app(it).filter(|_| id == "worker").into_iter().for_each(|it| it["env"] = Value::Null)
    }),
    ("set --name worker --create '@containers.[name=app].resources.limits.cpu' 3m", |id, it| {
        let app = app(it).filter(|_| id == "worker");
        app.into_iter().for_each(|it| it["resources"]["limits"]["cpu"] = json!("3m"))
    }),
    ("set --name worker spec.replicas 7", |id, it| {
        if id == "worker" {
            it["spec"]["replicas"] = json!(7);
        }
    }),
    ("set --name db --create '@containers.[name=app].env.[name=LOG].value' warn", |id, it| {
        app(it).filter(|_| id == "db").into_iter().for_each(|it| set_variable(it, "LOG", "warn"))
    }),
    ("delete --kind Service .", |id, it| {
        if id == "service" {
            *it = Value::Null;
        }
    }),
];

/// kustomize puts the elements of a merge patch first, and to Kubernetes an empty list is none.
fn normalized(value: &Value) -> Value {
    match value {
        Value::Object(map) => {
            let entries = map.iter().filter(|(_, it)| !it.is_null() && **it != json!([]));
            Value::Object(entries.map(|(key, it)| (key.clone(), normalized(it))).collect())
        }
        Value::Array(items) => {
            let mut items = Vec::from_iter(items.iter().map(normalized));
            items.sort_by_key(|it| it["name"].as_str().map(str::to_owned));
            Value::Array(items)
        }
        scalar => scalar.clone(),
    }
}

/// Runs each edit on each tree with `inputs`, and gives how many were made and how many refused.
fn hold_to_the_law(edits: &[Edit], inputs: &str, edited: &[&str]) -> (usize, usize) {
    let (mut made, mut refused) = (0, 0);
    for seed in seeds(8) {
        let files = tree(seed);
        let Some(before) =
            BUILDS.iter().map(|it| build(&files, it)).collect::<Option<Vec<Resources>>>()
        else {
            continue;
        };
        for (arguments, edit) in edits {
            let (files, line) = (tree(seed), format!("krm-replace {arguments} {inputs}"));
            let ran = files.shell(&format!("{line} -i"));
            if ran.code != Some(0) {
                eprintln!("seed {seed}: {line}\n{}", ran.exited(1, &[".yaml"]).err);
                refused += 1;
                continue;
            }
            for (directory, mut expected) in BUILDS.into_iter().zip(before.clone()) {
                expected
                    .iter_mut()
                    .filter(|_| edited.contains(&directory))
                    .for_each(|(id, it)| edit(id, it));
                let now = build(&files, directory)
                    .unwrap_or_else(|| panic!("seed {seed}: {line} broke {directory}"));
                for (id, expected) in &expected {
                    let [now, expected] =
                        [now.get(id).unwrap_or(&Value::Null), expected].map(normalized);
                    assert!(now == expected, "seed {seed}: {line}: {directory}\n{now}\n{expected}");
                }
            }
            let again = files.shell(&format!("{line} --check"));
            assert!(
                again.code == Some(0),
                "seed {seed}: a second {line} would change more\n{}",
                again.err
            );
            made += 1;
        }
    }
    println!("{made} edits were made, and {refused} refused");
    (made, refused)
}

#[test]
#[ignore = "needs kustomize"]
fn an_edit_of_a_tree_builds_as_that_edit_of_every_output() {
    let (made, refused) = hold_to_the_law(&EDITS, ".", &BUILDS);
    assert!(made >= 60 && refused * 20 <= made + refused, "{made} made, {refused} refused");
}

#[test]
#[ignore = "needs kustomize"]
fn an_edit_of_one_overlay_changes_that_alone() {
    let (made, refused) =
        hold_to_the_law(&[&EDITS[..], &OF_ONE_RESOURCE].concat(), "--built prod", &["prod"]);
    assert!(made >= 75 && refused * 20 <= made + refused, "{made} made, {refused} refused");
}

#[test]
#[ignore = "needs kustomize"]
fn an_edit_of_one_resource_is_refused_before_it_changes_another() {
    let (made, refused) = hold_to_the_law(&OF_ONE_RESOURCE, ".", &BUILDS);
    assert!(made > refused, "{made} made, {refused} refused");
}
