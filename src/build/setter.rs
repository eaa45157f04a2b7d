//! Which line gave a built node its value.
//!
//! A built tree is made of many files, so an offset would not say where a node is from. Its span
//! holds a *stamp* instead: which node of a document it is, and which entry of [`Setters`] tells the
//! rest. Clones and edits keep spans, so stamps last through every step and every rule.

use std::iter::successors;
use std::path::Path;
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use ecow::EcoString;

use crate::diagnostic::Site;
use crate::embedded::Format;
use crate::krm::site_in;
use crate::path::{Place, Step};
use crate::text::{Budget, Span, Text, lines};
use crate::tree::{Entry, Map, Node, Style};
use crate::yaml::Stream;

/// One document of a file.
#[derive(Clone)]
pub struct Document {
    pub root: Node,
    /// The file, with links resolved.
    pub path: Arc<Path>,
    /// What messages call the file.
    pub name: EcoString,
    pub number: usize,
    pub text: Arc<Text>,
    /// Where the document starts in the text.
    pub offset: usize,
    pub format: Format,
    /// Its position among the resources of the run, if it is one of them.
    pub read_at: Option<usize>,
    /// The same, if it may be edited.
    pub position: Option<usize>,
}

/// Tells a line from all others. It stays the same when documents are edited and built again.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Line {
    pub path: Arc<Path>,
    pub document: usize,
    /// The span of the line, after that of the string that it is in.
    spans: [Span; 2],
}

impl Line {
    pub fn of_document(document: &Document) -> Self {
        Self { path: Arc::clone(&document.path), document: document.number, spans: [Span::NONE; 2] }
    }

    /// The line at `place`, or else the nearest one around it that has been written.
    pub fn at(document: &Document, place: &Place) -> Self {
        let (mut line, mut inside) = (Self::of_document(document), 0);
        for (node, step) in place.nodes(&document.root).skip(1).zip(&place.steps) {
            inside = inside.max(usize::from(step.is_document()));
            if !node.span().is_none() {
                line.spans[inside] = node.span();
            }
        }
        line
    }
}

/// A tree whose nodes have been stamped: a document, or one in a string of that.
struct Sheet {
    document: Document,
    /// What leads from the document's root to the tree.
    way: Vec<Step>,
    root: Node,
    /// For each node below the root, the number of its parent and the step from there.
    links: OnceLock<Vec<(usize, Step)>>,
}

/// How a line spells the value that it gives.
#[derive(Clone)]
pub enum Role {
    /// The line is the node itself.
    Plain,
    /// It is a map or a list that was merged into the one before it.
    Merged,
    /// It is the `value` of an operation of a JSON patch.
    Operation,
    /// It is a label, an annotation or a namespace, and may write several fields of a resource.
    Pair,
    /// It is one key of a list's element, which is of no use without it: a `count`, or a parameter's `value`.
    Setting,
    /// It is the `global` registry of a chart's values, and the node is that of one image.
    Global,
    /// It is an entry of `images`.
    Entry,
    /// It is a generator, and the node is the resource that it makes or adds to.
    Generator,
    Generated {
        from: Generated,
        is_base64: bool,
    },
    /// It is the whole text of a file, which this `entry` of a generator's `files` names.
    File {
        entry: Arc<Setter>,
        is_base64: bool,
    },
    /// The node is a map that a step made on the way to a field, and no line spells it.
    Implied,
    /// It is a replacement or a `copy` of a JSON patch, which took `source` for the whole value or for the piece between two delimiters.
    Replacement {
        source: Node,
        piece: Option<(EcoString, usize)>,
    },
}

impl Role {
    /// Whether the line spells the one field that it sets, as it is built.
    pub fn is_one_field(&self) -> bool {
        matches!(self, Self::Plain | Self::Merged | Self::Operation)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Generated {
    Literal,
    /// A line of an env file.
    Variable,
}

/// A line that gave a built field a value.
#[derive(Clone)]
pub struct Setter {
    sheet: Arc<Sheet>,
    /// Which node of the sheet the line is, counted in the order of the text.
    number: usize,
    pub role: Role,
    /// What the field held before.
    pub overridden: Option<Node>,
}

/// What the stamps of one run stand for.
#[derive(Default)]
pub struct Setters(RwLock<Vec<Setter>>);

impl Setters {
    /// A copy of a document's tree in which each node is its own setter.
    pub fn stamp(&self, document: &Document) -> Node {
        self.stamp_sheet(document.clone(), Vec::new(), &document.root)
    }

    /// The same for a document that `step` leads to in the stamped `string`.
    pub fn stamp_inner(&self, string: &Node, step: Step, root: &Node) -> Option<Node> {
        let setter = self.of(string)?;
        Some(self.stamp_sheet(setter.document().clone(), setter.place().then(step).steps, root))
    }

    fn stamp_sheet(&self, document: Document, way: Vec<Step>, root: &Node) -> Node {
        let sheet = Arc::new(Sheet { document, way, root: root.clone(), links: OnceLock::new() });
        let index = self.add(Setter { sheet, number: 0, role: Role::Plain, overridden: None });
        stamped(root, index, &mut 0)
    }

    fn add(&self, setter: Setter) -> usize {
        let mut all = self.0.write().unwrap_or_else(PoisonError::into_inner);
        all.push(setter);
        all.len() - 1
    }

    /// `value`, as the stamped `line` gives it to a field that held `overridden`.
    pub fn set(&self, mut value: Node, line: &Node, role: Role, overridden: Option<&Node>) -> Node {
        if let Some(setter) = self.of(line) {
            let number = setter.number;
            let index = self.add(Setter { role, overridden: overridden.cloned(), ..setter });
            value.meta_mut().span = Span::new(number..index);
        }
        value
    }

    /// The setter that decides a built node. There is none for a node that a rule made.
    pub fn of(&self, node: &Node) -> Option<Setter> {
        let all = self.0.read().unwrap_or_else(PoisonError::into_inner);
        Some(Setter { number: node.span().start(), ..all.get(node.span().end())?.clone() })
    }

    pub fn is_implied(&self, node: &Node) -> bool {
        self.of(node).is_some_and(|it| matches!(it.role, Role::Implied))
    }

    /// The setter that decides a node, and then those that it overrides.
    pub fn all(&self, node: &Node) -> impl Iterator<Item = Setter> + use<'_> {
        successors(self.of(node), |it| self.of(it.overridden.as_ref()?))
    }

    /// Those of them that have a part in a map or a list, the last first.
    pub fn contributing(&self, node: &Node) -> impl Iterator<Item = Setter> + use<'_> {
        successors(self.of(node), |it| {
            let adds = matches!(it.role, Role::Merged | Role::Generator);
            self.of(it.overridden.as_ref().filter(|_| adds)?)
        })
    }
}

fn stamped(node: &Node, index: usize, count: &mut usize) -> Node {
    let span = Span::new(*count..index);
    *count += 1;
    let mut copy = if let Some(items) = node.as_list() {
        Node::list(items.iter().map(|item| stamped(item, index, count)))
    } else if let Some(map) = node.as_map() {
        let entry = |it: &Entry| (it.key.clone(), stamped(&it.value, index, count));
        Node::map(map.entries().map(entry).collect::<Map>())
    } else {
        node.clone()
    };
    *copy.meta_mut() = *node.meta();
    copy.meta_mut().span = span;
    // kustomize and Helm spell every alias out.
    if node.style() == Style::Alias {
        copy.meta_mut().style =
            if node.meta().is_quoted { Style::DoubleQuoted } else { Style::Plain };
    }
    copy
}

fn link(node: &Node, links: &mut Vec<(usize, Step)>) {
    let number = links.len();
    for (step, child) in Step::to_children(node) {
        links.push((number, step));
        link(child, links);
    }
}

impl Setter {
    pub fn document(&self) -> &Document {
        &self.sheet.document
    }

    /// The line that gives the field its key. For a generator's file, that is the entry which names it.
    pub fn key_line(&self) -> &Self {
        if let Role::File { entry, .. } = &self.role { entry } else { self }
    }

    /// Where the line is in its document.
    pub fn place(&self) -> Place {
        let links = self.sheet.links.get_or_init(|| {
            let mut links = Vec::new();
            link(&self.sheet.root, &mut links);
            links
        });
        let link_of = |number: usize| links.get(number.checked_sub(1)?);
        let upwards =
            Vec::from_iter(successors(link_of(self.number), |(parent, _)| link_of(*parent)));
        let mut place = Place::at(&self.sheet.way);
        place.steps.extend(upwards.into_iter().rev().map(|(_, step)| step.clone()));
        place
    }

    /// Whether nothing but white space follows the line in the string of a `patch`.
    pub fn ends_inline_patch(&self) -> bool {
        let [.., key, Step::Document { embedded, .. }] = &self.sheet.way[..] else { return false };
        let place = self.place();
        let line = place.get(&self.document().root);
        let last = line.and_then(|it| it.text()?.trim_end().lines().last());
        key.key() == Some("patch")
            && line.zip(last_value(&self.sheet.root)).is_some_and(|(a, b)| a.span() == b.span())
            && last.is_some_and(|it| embedded.text().content.trim_end().ends_with(it))
    }

    pub fn line(&self) -> Line {
        Line::at(self.document(), &self.place())
    }

    /// The line, and then each one that it is a part of.
    pub fn enclosing_lines(&self) -> impl Iterator<Item = Line> {
        let (document, steps) = (self.document(), self.place().steps);
        (0..=steps.len()).rev().map(move |len| Line::at(document, &Place::at(&steps[..len])))
    }

    /// Whether an edit has made the line.
    pub fn is_added(&self) -> bool {
        self.place().nodes(&self.document().root).skip(1).any(|it| it.span().is_none())
    }

    /// Whether an edit has made the line, or given it a value.
    pub fn is_new(&self) -> bool {
        self.is_added()
            || self
                .place()
                .get(&self.document().root)
                .is_some_and(|it| it.meta().hints.is_assigned())
    }

    pub fn site(&self) -> Option<Site> {
        let (Document { root, text, offset, .. }, place) = (self.document(), self.place());
        let site = site_in(root, &place, text, *offset)?;
        Some(self.site_in_block(&place).unwrap_or(site))
    }

    /// The lines of a document in a literal block are lines of the file, one for one.
    fn site_in_block(&self, place: &Place) -> Option<Site> {
        let (Document { root, text, offset, .. }, (embedded, depth)) =
            (self.document(), place.inner()?);
        let string = place.nodes(root).nth(depth).filter(|it| it.style() == Style::Literal)?;
        let inner = Text::new(text.path.clone(), embedded.text().content.clone());
        let stream = Stream::parse(&inner, &Budget::default()).ok()?;
        let start = stream.documents().nth(place.steps[depth].index()?)?.offset;
        let (line, _) =
            site_in(&self.sheet.root, &Place::at(&place.steps[depth + 1..]), &inner, start)?
                .position();
        let header = offset + string.span().start();
        let (end, _) = text.content.get(header..)?.match_indices('\n').nth(line - 1)?;
        Site::new(text, lines::skip_blanks(&text.content, header + end + 1))
    }

    /// The file and the line, for a message.
    pub fn spell(&self) -> String {
        let name = &self.document().name;
        self.site().map_or_else(|| name.to_string(), |it| format!("{name}:{}", it.position().0))
    }
}

/// The value that the text of a tree ends with.
pub fn last_value(node: &Node) -> Option<&Node> {
    successors(Some(node), |it| it.children().last()).last()
}
