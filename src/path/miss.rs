//! Says why a path led nowhere.

use super::syntax::{Path, Search, Segment, SegmentKind, Test, spell, spell_key};
use super::terms::Room;
use super::terms::{Place, Step};
use crate::diagnostic::{Diagnostic, Message, distance, listed, message, nearest};
use crate::tree::{Node, ScalarType, Shape};

const START_A_DOCUMENT: &str = "end the path there; to go on inside a string, first write it whole: an image, or a document such as \"{}\"";
const EDIT_A_PART: &str = "edit part of it with `delimiter`, `pattern` or `placeholder`; \
                           if it is base64, set `encoding: base64`; `as` names its format";
/// A search can miss at every node, and a few are enough to find a suggestion among.
const MOST_KEPT: usize = 100;

/// Where one branch of a walk came to nothing.
pub struct Miss {
    /// What the path had reached, unless that is missing or null.
    pub(super) node: Option<Node>,
    pub place: Place,
    /// The segment that could not be followed.
    pub segment: usize,
    pub(super) kind: MissKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MissKind {
    Absent,
    Scalar,
    /// A key was asked of a list, or an element of a map.
    Shape,
    /// The node did not pass an `[if]`.
    Test,
    /// An index lies more than one past the end.
    Gap,
    /// The field is missing, and must be this instead of what the path needs.
    Schema(Shape),
}

/// The misses of the branches that got furthest.
#[derive(Default)]
pub struct Misses(Vec<Miss>);

/// What the user can do about a field that is just absent.
pub struct Remedies {
    pub creatable: &'static str,
    /// This is for a segment that only matches what exists.
    pub uncreatable: &'static str,
    /// `create` is set, so the user has to be told where it does not apply.
    pub is_creating: bool,
}

/// Whether a key of the map at some steps is not the user's concern.
type Hides = fn(&[Step], &str) -> bool;

impl Misses {
    pub(super) fn record(&mut self, segment: usize, miss: impl FnOnce() -> Miss) {
        if self.first().is_some_and(|known| known.segment < segment) {
            self.0.clear();
        }
        if self.0.len() < MOST_KEPT && self.first().is_none_or(|known| known.segment == segment) {
            self.0.push(miss());
        }
    }

    pub fn first(&self) -> Option<&Miss> {
        self.0.first()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Miss> {
        self.0.iter()
    }

    /// The one that tells most.
    pub fn best(&self, path: &Path, hides: Hides) -> Option<&Miss> {
        self.iter().min_by_key(|miss| miss.distance(path, hides))
    }
}

impl Miss {
    /// Whether the path is wrong for this resource, and not just ahead of what it has.
    pub fn is_wrong_shape(&self, path: &Path) -> bool {
        let is_wildcard = |segment: &Segment| matches!(segment.kind, SegmentKind::All);
        self.kind == MissKind::Shape && !path.segments[..self.segment].iter().any(is_wildcard)
    }

    /// Adds what was found, and the likely fix, to `fault`.
    pub fn explain(
        &self,
        fault: Diagnostic,
        path: &Path,
        remedies: &Remedies,
        hides: Hides,
    ) -> Diagnostic {
        let (reached, segment) = (self.reached(path), &path.segments[self.segment]);
        let is_plain_key = |it: &Segment| it.key() == Some(it.spelling.as_str());
        let tail = &path.segments[self.segment.saturating_sub(1)..];
        let dotted = tail.iter().all(is_plain_key).then(|| format!("the key [{}]", spell(tail)));
        let say = |found: Message, help: &str| {
            fault.clone().found(message!("{} {}", reached, found)).help(help)
        };
        let remedy = if self.can_create(path) { remedies.creatable } else { remedies.uncreatable };
        match (self.kind, &self.node) {
            _ if segment.is_foreign => fault.help(format!(
                "that is another tool's syntax; write {}",
                path.respelled.as_deref().unwrap_or_default()
            )),
            (MissKind::Schema(shape), _) => {
                let found = message!("is missing, and must be {}", shape);
                match shape {
                    Shape::List => say(found, "choose an element with an index or [name=...]"),
                    Shape::Map => say(found, "name a key of that map"),
                    _ => say(found, START_A_DOCUMENT).suggest(dotted),
                }
            }
            (MissKind::Gap, node) => {
                let len = node.as_ref().map_or(0, |list| list.children().count());
                let help = format!("only index {len} can be created; `-` appends");
                say(message!("has {} elements", len), &help)
            }
            (MissKind::Scalar, Some(node)) if node.kind() == Some(ScalarType::String) => {
                say(message!("is {}, which is text and not a document", node), EDIT_A_PART)
                    .suggest(dotted.filter(|key| key.contains('/')))
            }
            (MissKind::Scalar, Some(node)) => say(message!("is {}", node), "end the path there"),
            (MissKind::Shape, Some(node)) if node.as_list().is_some() => {
                say(message!("is a list"), "choose elements with an index, [name=...] or *")
            }
            (MissKind::Test, _) => {
                say(message!("does not pass {}", &*segment.spelling), remedies.uncreatable)
            }
            (MissKind::Shape, _) if matches!(segment.kind, SegmentKind::Match(_)) => {
                let help = format!(
                    "{} needs a list; write {} to test the map itself",
                    segment.spelling,
                    as_if(segment)
                );
                say(message!("is a map"), &help)
            }
            (MissKind::Shape, _) => {
                let help = format!("{} needs a list; name a key, or use *", segment.spelling);
                say(message!("is a map"), &help)
            }
            _ if remedies.is_creating && self.follows_descent(path) => fault.help(format!(
                "`create` does not make what directly follows `**`, since every map would get it; \
                 name the map that is to have it, as in **.PARENT.{}",
                segment.spelling
            )),
            (_, None) => say(message!("is missing or null"), remedy),
            // The keys of a document inside a Secret's value are part of that value.
            (_, Some(node)) if node.is_secret() || segment.is_search() => fault.help(remedy),
            (_, Some(node)) => {
                let found = match listed(self.neighbours(node, segment, hides)) {
                    Some(all) if self.segment + 1 == path.segments.len() => all,
                    Some(all) => message!("{} (in {})", all, reached),
                    None => message!("{} has nothing to match", reached),
                };
                fault
                    .found(found)
                    .help(remedy)
                    .suggest(self.meant(path, hides).map(|(_, meant)| meant))
            }
        }
    }

    fn follows_descent(&self, path: &Path) -> bool {
        matches!(
            path.segments[..self.segment].last(),
            Some(Segment { kind: SegmentKind::Search(Search::Descendants), .. })
        )
    }

    /// Whether the path is surely misspelled, and not just one that leads to nothing here.
    pub fn is_slip(&self, path: &Path, hides: Hides) -> bool {
        let segment = &path.segments[self.segment];
        let tests_a_map = self.kind == MissKind::Shape
            && matches!(segment.kind, SegmentKind::Match(_))
            && (!path.descends() || self.meant(path, hides).is_some());
        let is_like_a_search =
            segment.spelling.starts_with('@') && self.meant(path, hides).is_some();
        segment.is_foreign || tests_a_map || is_like_a_search
    }

    /// Whether there is more to say of it than what else its resource happens to have.
    pub fn is_telling(&self, path: &Path, hides: Hides) -> bool {
        !matches!(self.kind, MissKind::Absent | MissKind::Test)
            || path.segments[self.segment].is_foreign
            || self.meant(path, hides).is_some()
    }

    /// How unlike the path the likest of the neighbours is.
    pub fn distance(&self, path: &Path, hides: Hides) -> usize {
        self.meant(path, hides).map_or(usize::MAX, |(distance, _)| distance)
    }

    /// Whether `create` would have made what the segment did not find.
    fn can_create(&self, path: &Path) -> bool {
        let must_exist = path.segments[..self.segment].last().is_some_and(|previous| {
            matches!(
                previous.kind,
                SegmentKind::Search(Search::Descendants | Search::Containers | Search::Images)
            )
        });
        let room = self.place.view().zip(path.segments[self.segment].key());
        !must_exist
            && room.is_none_or(|((view, _), key)| view.room(key) != Room::Never)
            && match &path.segments[self.segment].kind {
                SegmentKind::Match(matchers) => super::condition::seed(matchers, &[]).is_some(),
                SegmentKind::Index(index) => {
                    let list = self.node.as_ref().and_then(Node::as_list);
                    list.is_none_or(|items| *index <= items.len())
                }
                other => {
                    !matches!(other, SegmentKind::All | SegmentKind::Search(_) | SegmentKind::If(_))
                }
            }
    }

    /// What a delete that found nothing was all but certainly meant to be.
    pub fn misspelling(&self, path: &Path) -> Option<String> {
        match path.segments[self.segment].is_foreign {
            true => path.respelled.clone(),
            false => self.dotted_key(path).map(|key| format!("the key {}", spell_key(key))),
        }
    }

    /// A key with dots that the rest of the path spells without brackets, or with a `*` for its end.
    fn dotted_key(&self, path: &Path) -> Option<&str> {
        let rest = spell(&path.segments[self.segment..]) + ".";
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
        let followed = &path.segments[..self.segment];
        if followed.is_empty() { "the document".to_owned() } else { spell(followed) }
    }

    /// What the map or list has instead.
    fn neighbours(&self, node: &Node, segment: &Segment, hides: Hides) -> Vec<Message> {
        if let Some(map) = node.as_map() {
            let keys = map.keys().filter(|key| !hides(&self.place.steps, key));
            return keys.map(|key| message!("{}", key)).collect();
        }
        let SegmentKind::Match(matchers) = &segment.kind else {
            return vec![message!("{} elements", node.children().count())];
        };
        let show = |element: &Node| {
            let fields = matchers.iter().filter_map(|matcher| {
                Some(message!("{}={}", &*matcher.key, compared(matcher, element)?.show_bare()))
            });
            fields.reduce(|all, next| message!("{} {}", all, next))
        };
        node.children().filter_map(show).collect()
    }

    /// Which of the neighbours was probably meant, and how many letters it is off.
    fn meant(&self, path: &Path, hides: Hides) -> Option<(usize, Message)> {
        let node = self.node.as_ref().filter(|node| !node.is_secret())?;
        let segment = &path.segments[self.segment];
        let tests =
            if let SegmentKind::Match(tests) = &segment.kind { tests.as_slice() } else { &[] };
        if let Some(map) = node.as_map() {
            if self.kind == MissKind::Shape {
                let would_pass =
                    |test: &Test| compared(test, node).is_some_and(|it| test.accepts(it));
                return tests.iter().any(would_pass).then(|| (0, message!("{}", as_if(segment))));
            }
            let keys = map.keys().filter(|key| !hides(&self.place.steps, key));
            let searches =
                ["@containers", "@podSpec", "@images"].into_iter().filter(|_| self.segment == 0);
            let like = |wrong: &str, key| (distance(wrong, key), key);
            let rest = spell(&path.segments[self.segment..]);
            let meant = (self.dotted_key(path).map(|key| (0, key)))
                .or_else(|| {
                    Some(like(
                        segment.key()?,
                        nearest(segment.key()?, keys.clone().chain(searches))?,
                    ))
                })
                .or_else(|| Some(like(&rest, nearest(&rest, keys)?)));
            return meant.map(|(distance, key)| (distance, message!("{}", spell_key(key))));
        }
        let [test] = tests else { return None };
        let values = || node.children().filter_map(|it| compared(test, it));
        let text =
            nearest(&test.value, values().filter_map(Node::text)).filter(|_| !test.gathers())?;
        let meant = values().find(|value| value.text() == Some(text))?;
        Some((distance(&test.value, text), message!("[{}={}]", &*test.key, meant.show_bare())))
    }
}

fn as_if(segment: &Segment) -> String {
    segment.spelling.as_str().replacen('[', "[if ", 1)
}

fn compared<'n>(test: &Test, element: &'n Node) -> Option<&'n Node> {
    test.own_field(element).filter(|field| field.text().is_some())
}
