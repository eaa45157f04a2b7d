//! Image references are put together from known parts, so the test needs no parser for them.

use serde_json::{Value, json};

use super::oracle::{apply, read_yaml};
use super::reached::Reached;
use super::seeds;

const PARTS: [&str; 5] = ["registry", "repository", "name", "tag", "digest"];

#[derive(Clone, Debug)]
struct Image {
    registry: Option<String>,
    repository: String,
    tag: Option<String>,
    digest: Option<String>,
}

fn any_of(choices: &[&str], random: &mut fastrand::Rng) -> String {
    (*random.choice(choices).unwrap()).to_owned()
}

fn any_registry(random: &mut fastrand::Rng) -> String {
    let hosts = [
        "docker.io",
        "localhost",
        "localhost:5000",
        "a-b.example",
        "host:443",
        "10.0.0.1:80",
        "[::1]:5000",
    ];
    any_of(&hosts, random)
}

fn any_repository(random: &mut fastrand::Rng) -> String {
    // A dot in the first of several components would make it a registry.
    let parent = any_of(&["", "", "library/", "team/", "a_b/c.d/", "a--b/x__y/0/"], random);
    parent + &any_of(&["nginx", "app", "my-app", "app.v2", "k8s"], random)
}

fn any_tag(random: &mut fastrand::Rng) -> String {
    any_of(
        &["latest", "1.20", "5000", "v1.2.3-rc.1", "_X", "012", "true", &"t".repeat(128)],
        random,
    )
}

fn any_digest(random: &mut fastrand::Rng) -> String {
    format!("sha256:{}", any_of(&["0a", "12", "ef"], random).repeat(32))
}

impl Image {
    fn any(random: &mut fastrand::Rng) -> Self {
        Self {
            registry: random.bool().then(|| any_registry(random)),
            repository: any_repository(random),
            tag: random.bool().then(|| any_tag(random)),
            digest: random.bool().then(|| any_digest(random)),
        }
    }

    fn name(&self) -> String {
        self.registry.iter().map(|it| format!("{it}/")).collect::<String>() + &self.repository
    }

    fn text(&self) -> String {
        let mut text = self.name();
        text.extend(self.tag.iter().map(|tag| format!(":{tag}")));
        text.extend(self.digest.iter().map(|digest| format!("@{digest}")));
        text
    }

    /// The registry and the repository, with what Docker assumes spelled out.
    fn full_name(&self) -> (String, String) {
        let registry = self.registry.as_deref().unwrap_or("docker.io");
        let is_official = registry == "docker.io" && !self.repository.contains('/');
        (
            registry.to_owned(),
            format!("{}{}", if is_official { "library/" } else { "" }, self.repository),
        )
    }

    fn part(&self, part: &str) -> Option<String> {
        match part {
            "registry" => Some(self.full_name().0),
            "repository" => Some(self.full_name().1),
            "name" => Some(self.name()),
            "tag" => self.tag.clone(),
            _ => self.digest.clone(),
        }
    }

    /// The image after `part` is given the value that it has in `other`.
    fn with(&self, part: &str, other: &Self) -> Self {
        let mut new = self.clone();
        match part {
            // Writing the value that is there changes nothing.
            _ if self.part(part) == other.part(part) => {}
            "registry" => (new.registry, new.repository) = (other.part(part), self.full_name().1),
            "repository" => new.repository = other.full_name().1,
            "name" => {
                (new.registry, new.repository) = (other.registry.clone(), other.repository.clone())
            }
            "tag" if other.tag.is_none() => new.tag = None,
            "tag" => (new.tag, new.digest) = (other.tag.clone(), None),
            _ => new.digest = other.digest.clone(),
        }
        new
    }
}

fn pod(images: &[Image]) -> String {
    let container = |image: &Image| format!("  - image: '{}' # pinned\n", image.text());
    format!("kind: Pod\nspec:\n  containers:\n{}", images.iter().map(container).collect::<String>())
}

fn rule(value: Value, path: &str) -> Value {
    json!({"sourceValue": value, "targets": [{"select": {}, "fieldPaths": [path]}]})
}

#[test]
fn each_part_reads_as_it_was_put_in() {
    let mut reached = Reached::default();
    for (seed, mut random) in seeds().step_by(3) {
        let image = Image::any(&mut random);
        let rules = PARTS.map(|part| {
            let path = format!("spec.containers.0.image.{part}");
            json!({
                "source": {"kind": "Pod", "fieldPath": path, "options": {"optional": true}},
                "targets": [{"select": {}, "fieldPaths": [format!("parts.{part}")], "options": {"create": true}}],
            })
        });
        let edited = apply(&rules, &pod(std::slice::from_ref(&image))).unwrap();
        let expected: Value =
            PARTS.into_iter().filter_map(|it| Some((it, image.part(it)?))).collect();
        assert_eq!(read_yaml(&edited).unwrap()["parts"], expected, "seed {seed}: {}", image.text());
        reached.count_if(image.name().contains(':') && image.tag.is_none(), "a port and no tag");
        reached.count_if(image.full_name().1 != image.repository, "official");
    }
    reached.at_least(20, ["a port and no tag", "official"]);
}

#[test]
fn writing_a_part_keeps_the_others_and_a_second_run_changes_nothing() {
    let mut reached = Reached::default();
    for (seed, mut random) in seeds() {
        let images = [(); 3].map(|()| Image::any(&mut random));
        let (part, other) = (random.choice(PARTS).unwrap(), Image::any(&mut random));
        let search = random.choice(["spec.containers.*", "@containers.*", "**"]).unwrap();
        let rule = rule(json!(other.part(part)), &format!("{search}.image.{part}"));
        let expected = pod(&images.each_ref().map(|image| image.with(part, &other)));
        for text in [&pod(&images), &expected] {
            let edited =
                apply(std::slice::from_ref(&rule), text).map_err(|error| error.to_string());
            assert_eq!(edited.as_ref(), Ok(&expected), "seed {seed}: {rule}\n{text}");
        }
        let verb = if other.part(part).is_some() { "write" } else { "remove" };
        reached.count_if(expected != pod(&images), format!("{verb} {part}"));
    }
    reached.at_least(50, PARTS.map(|part| format!("write {part}")));
    reached.at_least(50, ["remove tag", "remove digest"]);
}

#[test]
fn a_matcher_compares_full_names() {
    let mut reached = Reached::default();
    for (seed, mut random) in seeds().step_by(3) {
        let images = [(); 12].map(|()| Image::any(&mut random));
        let (registry, repository) = images[0].full_name();
        let name =
            if random.bool() { images[0].name() } else { format!("{registry}/{repository}") };
        let escaped = name.replace('[', "\\[").replace(']', "\\]");
        let rule = rule(Value::Null, &format!("@containers.[image.name!={escaped}]"));
        let mut kept = images.to_vec();
        kept.retain(|image| image.full_name() == images[0].full_name());
        let edited = apply(&[rule], &pod(&images)).map_err(|error| error.to_string());
        assert_eq!(edited, Ok(pod(&kept)), "seed {seed}: {name}");
        reached.count_if(kept.iter().any(|image| image.name() != name), "spelled otherwise");
    }
    reached.at_least(50, ["spelled otherwise"]);
}

#[test]
fn a_value_that_would_spill_into_another_part_is_refused() {
    for (seed, mut random) in seeds().step_by(3) {
        let (part, other) = (random.choice(PARTS).unwrap(), Image::any(&mut random));
        let Some(valid) = other.part(part) else { continue };
        let spill = any_of(
            &[":a:b", "@x", " x", "/", "\n", "//x", "é", &format!("@{}", any_digest(&mut random))],
            &mut random,
        );
        // A tag may bring a digest, which is then judged as one.
        if part == "tag" && spill.starts_with('@') {
            continue;
        }
        let rule = rule(json!(valid + &spill), &format!("spec.containers.0.image.{part}"));
        let result = apply(std::slice::from_ref(&rule), &pod(&[Image::any(&mut random)]));
        let error = result.expect_err(&format!("seed {seed}: {rule}")).to_string();
        assert!(error.contains(&format!("not a valid {part}")), "seed {seed}: {error}");
    }
}
