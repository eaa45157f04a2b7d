//! Says why a path led nowhere.

use super::{Holds, Kind, Path, Segment, Step, Test, spell, spell_key};
use crate::diagnostic::{Diagnostic, listed, nearest};
use crate::yaml::{Node, Type};

const NEVER_CREATES: &str =
    "set `optional: true` to skip it; `*` and patterns match only the elements that exist";
const START_A_DOCUMENT: &str =
    "end the path there; to go on inside a string, first write its document, such as \"{}\"";
const EDIT_A_PART: &str = "edit part of it with `delimiter`, `pattern` or `placeholder`; \
                           if it is base64, set `encoding: base64`";

pub struct Miss {
    /// What the path had reached: nothing, if that is missing or null.
    pub(super) node: Option<Node>,
    pub(super) steps: Vec<Step>,
    /// The segment that could not be followed.
    pub(super) segment: usize,
    pub(super) obstacle: Obstacle,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Obstacle {
    Absent,
    Scalar,
    /// A key was asked of a list, or an element of a map.
    Shape,
    /// An index lies more than one past the end.
    Gap,
    /// The field is missing, and must be this instead of what the path needs.
    Schema(Holds),
}

/// Whether a key of the map at some steps is not the user's concern.
type Hides = fn(&[Step], &str) -> bool;

impl Miss {
    /// The way to where the path stopped.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Whether the path is wrong for this resource, and not just ahead of what it has.
    pub fn is_wrong_shape(&self, path: &Path) -> bool {
        self.obstacle == Obstacle::Shape
            && !path.0[..self.segment].iter().any(|segment| matches!(segment.kind, Kind::All))
    }

    /// Adds what was found, and the likely fix, to `fault`. `remedy` applies to a field that is just absent.
    pub fn explain(
        &self,
        fault: Diagnostic,
        path: &Path,
        remedy: &str,
        hides: Hides,
    ) -> Diagnostic {
        let (reached, segment) = (self.reached(path), &path.0[self.segment]);
        let is_plain_key =
            |segment: &Segment| matches!(&segment.kind, Kind::Key(key) if *key == segment.spelling);
        let tail = &path.0[self.segment.saturating_sub(1)..];
        let dotted = tail.iter().all(is_plain_key).then(|| format!("the key [{}]", spell(tail)));
        let say =
            |found: &str, help: &str| fault.clone().found(format!("{reached} {found}")).help(help);
        match (self.obstacle, &self.node) {
            (Obstacle::Schema(Holds::List), _) => say(
                "is missing, and must be a list",
                "choose an element with an index or [name=...]",
            ),
            (Obstacle::Schema(Holds::Map), _) => {
                say("is missing, and must be a map", "name a key of that map")
            }
            (Obstacle::Schema(_), _) => {
                say("is missing, and must be a scalar", START_A_DOCUMENT).suggest(dotted)
            }
            (Obstacle::Gap, node) => {
                let len = node.as_ref().map_or(0, |list| list.children().count());
                say(
                    &format!("has {len} elements"),
                    &format!("only index {len} can be created; `-` appends"),
                )
            }
            (Obstacle::Scalar, Some(node)) if node.kind() == Some(Type::String) => {
                let found = format!("is {}, which is text and not a document", node.describe());
                say(&found, EDIT_A_PART).suggest(dotted.filter(|key| key.contains('/')))
            }
            (Obstacle::Scalar, Some(node)) => {
                say(&format!("is {}", node.describe()), "end the path there")
            }
            (Obstacle::Shape, Some(node)) if node.as_list().is_some() => {
                say("is a list", "choose elements with an index, [name=...] or *")
            }
            (Obstacle::Shape, _) => {
                say("is a map", &format!("{} needs a list; name a key, or use *", segment.spelling))
            }
            // The keys of a document inside a Secret's value are part of that value.
            (_, Some(node)) if node.is_secret() => fault.help(remedy),
            (_, Some(node)) => {
                let remedy = if never_creates(segment) && remedy.contains("create") {
                    NEVER_CREATES
                } else {
                    remedy
                };
                let (neighbours, meant) = self.neighbours(node, path, hides);
                let found = match listed(neighbours) {
                    Some(all) if self.segment + 1 == path.0.len() => all,
                    Some(all) => format!("{all} (in {reached})"),
                    None => format!("{reached} has nothing to match"),
                };
                fault.found(found).help(remedy).suggest(meant)
            }
            (_, None) => say("is missing or null", remedy),
        }
    }

    /// A key with dots that the rest of the path spells without brackets, or with a `*` for its end.
    pub fn dotted_key(&self, path: &Path) -> Option<&str> {
        let rest = spell(&path.0[self.segment..]) + ".";
        let stem = rest.strip_suffix("*.").filter(|stem| !stem.is_empty());
        let is_meant = |key: &&str| {
            key.contains('.')
                && (rest.strip_prefix(key).is_some_and(|after| after.starts_with('.'))
                    || stem.is_some_and(|stem| key.starts_with(stem)))
        };
        self.node.as_ref().filter(|node| !node.is_secret())?.as_map()?.keys().find(is_meant)
    }

    /// The part of the path that could be followed.
    fn reached(&self, path: &Path) -> String {
        if self.segment == 0 { "the resource".to_owned() } else { spell(&path.0[..self.segment]) }
    }

    /// What the map or list has instead, and which of that was probably meant.
    fn neighbours(&self, node: &Node, path: &Path, hides: Hides) -> (Vec<String>, Option<String>) {
        let segment = &path.0[self.segment];
        if let Some(map) = node.as_map() {
            let keys = map.keys().filter(|key| !hides(&self.steps, key));
            let rest = spell(&path.0[self.segment..]);
            let meant = self
                .dotted_key(path)
                .or_else(|| nearest(segment.key()?, keys.clone()))
                .or_else(|| nearest(&rest, keys.clone()));
            return (keys.map(str::to_owned).collect(), meant.map(spell_key));
        }
        let Kind::Match(matcher) = &segment.kind else {
            return (vec![format!("{} elements", node.children().count())], None);
        };
        let subjects = node.children().filter_map(|item| matcher.subject(item));
        let values: Vec<_> =
            subjects.filter(|subject| !subject.is_secret()).filter_map(Node::text).collect();
        let meant = nearest(&matcher.value, values.iter().copied())
            .map(|value| format!("[{}={value}]", matcher.key));
        let shown =
            |value: &str| format!("{}={}", matcher.key, value.chars().take(60).collect::<String>());
        (values.into_iter().map(shown).collect(), meant)
    }
}

fn never_creates(segment: &Segment) -> bool {
    match &segment.kind {
        Kind::Match(matcher) => matches!(matcher.test, Test::Pattern(_) | Test::Loose(Some(_))),
        kind => matches!(kind, Kind::All),
    }
}
