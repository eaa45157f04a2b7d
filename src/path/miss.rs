//! Says why a path led nowhere.

use super::{Kind, Matcher, Path, Segment, Step, Test, spell, spell_key};
use crate::diagnostic::{Diagnostic, listed, nearest};
use crate::yaml::{Node, Type};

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
    Schema(&'static str),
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
        let (reached, segment) = (spell(&path.0[..self.segment]), &path.0[self.segment]);
        let reached = if reached.is_empty() { "the resource" } else { &reached };
        let shape = self.node.as_ref().map_or("missing or null", Node::shape);
        let found = |what: &str| format!("{reached} {what}");
        let is_plain_key =
            |segment: &Segment| matches!(&segment.kind, Kind::Key(key) if *key == segment.spelling);
        let tail = &path.0[self.segment.saturating_sub(1)..];
        let dotted = tail.iter().all(is_plain_key).then(|| format!("the key [{}]", spell(tail)));
        match (self.obstacle, &self.node) {
            (Obstacle::Schema("a scalar"), _) => fault
                .found(found("is missing, and must be a scalar"))
                .help("end the path there; to go on inside a string, first write its document, such as \"{}\"")
                .suggest(dotted),
            (Obstacle::Schema(shape), _) => fault.found(found(&format!("is missing, and must be {shape}"))).help(match shape {
                "a list" => "choose an element with an index or [name=...]",
                _ => "name a key of that map",
            }),
            (Obstacle::Gap, node) => {
                let len = node.as_ref().map_or(0, |list| list.children().count());
                fault.found(found(&format!("has {len} elements"))).help(format!("only index {len} can be created; `-` appends"))
            }
            (Obstacle::Scalar, Some(node)) if node.kind() == Some(Type::String) => fault
                .found(found(&format!("is {}, which is text and not a document", node.describe())))
                .help("edit part of it with `delimiter`, `pattern` or `placeholder`; if it is base64, set `encoding: base64`").suggest(dotted.filter(|key| key.contains('/'))),
            (Obstacle::Scalar, Some(node)) => fault.found(found(&format!("is {}", node.describe()))).help("end the path there"),
            (Obstacle::Shape, Some(node)) if node.as_list().is_some() => {
                fault.found(found("is a list")).help("choose elements with an index, [name=...] or *")
            }
            (Obstacle::Shape, _) => fault.found(found("is a map")).help(format!("{} needs a list; name a key, or use *", segment.spelling)),
            // The keys of a document inside a Secret's value are part of that value.
            (_, Some(node)) if node.is_secret() => fault.help(remedy),
            (_, Some(node)) => {
                let (neighbours, meant) = self.neighbours(node, path, hides);
                let is_last = self.segment + 1 == path.0.len();
                let neighbours = listed(neighbours).map(|all| if is_last { all } else { format!("{all} (in {reached})") });
                let never_creates = matches!(&segment.kind, Kind::All | Kind::Match(Matcher { test: Test::Pattern(_) | Test::Loose(Some(_)), .. }));
                let remedy = if never_creates && remedy.contains("create") { NEVER_CREATES } else { remedy };
                fault.found(neighbours.unwrap_or_else(|| found("has nothing to match"))).help(remedy).suggest(meant)
            }
            (_, None) => fault.found(found(&format!("is {shape}"))).help(remedy),
        }
    }

    /// What the map or list has instead, and which of that was probably meant.
    fn neighbours(&self, node: &Node, path: &Path, hides: Hides) -> (Vec<String>, Option<String>) {
        let segment = &path.0[self.segment];
        if let Some(map) = node.as_map() {
            let keys = map.keys().filter(|key| !hides(&self.steps, key));
            // A key with dots is easily written without its brackets.
            let rest = spell(&path.0[self.segment..]);
            let dotted = keys.clone().find(|key| key.contains('.') && rest.starts_with(key));
            let meant = dotted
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

const NEVER_CREATES: &str =
    "set `optional: true` to skip it; `*` and patterns match only the elements that exist";
