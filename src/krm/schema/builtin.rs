//! The types of Kubernetes' own kinds and of a kustomization, from tables.
//!
//! `builtin.txt`, which is generated, and `kustomize.txt` are sorted, and have lines of two forms:
//!
//! ```text
//! apps.v1.Deployment kind:string metadata:meta.v1.ObjectMeta spec:apps.v1.DeploymentSpec
//! apps/v1,Deployment apps.v1.Deployment
//! ```
//!
//! A type is a scalar's name, `[]TYPE`, `{}TYPE` or the name of a line. The field `*` says that
//! there may be others than those listed. A list's brackets may hold `atomic`, `set`, or `map` with
//! its keys and their defaults, as in `[map,port,protocol=TCP]`. A `!` before the name of a line
//! stands for the patch strategy `retainKeys`.
//!
//! A line is parsed when a path first goes through it, so the table costs nothing at start-up.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::{LazyLock, Mutex, OnceLock};

use super::field::FieldType;
use super::list::{ListKey, ListType};
use crate::text::is_same_word;
use crate::tree::Node;

pub enum TableType {
    Scalar(FieldType),
    /// With the text between its brackets.
    List(&'static str, Box<TableType>),
    Map(Box<TableType>),
    Object {
        name: &'static str,
        retains_keys: bool,
        fields: OnceLock<Option<TableFields>>,
    },
}

pub static STRING: TableType = TableType::Scalar(FieldType::String);
pub static KUSTOMIZATION: TableType = TableType::object("kustomize.Kustomization", false);
pub static POD_SPEC: TableType = TableType::object("core.v1.PodSpec", false);

/// A kind's line has one field, without a name.
type TableFields = &'static [(&'static str, TableType)];

/// Each line is parsed once, and stays for as long as the process does.
fn line(name: &str) -> Option<TableFields> {
    static PARSED: Mutex<BTreeMap<&str, TableFields>> = Mutex::new(BTreeMap::new());
    let (name, rest) = [include_str!("builtin.txt"), include_str!("kustomize.txt")]
        .into_iter()
        .find_map(|table| search(table, name))?;
    let field = |field: &'static str| {
        let (name, spelling) = field.split_once(':').unwrap_or(("", field));
        (name, TableType::parse(spelling))
    };
    let parse = || &*rest.split(' ').map(field).collect::<Vec<_>>().leak();
    Some(PARSED.lock().ok()?.entry(name).or_insert_with(parse))
}

/// The name and the rest of a line, found by halving.
fn search<'a>(mut lines: &'a str, wanted: &str) -> Option<(&'a str, &'a str)> {
    loop {
        let start = lines.get(..lines.len() / 2)?.rfind('\n').map_or(0, |at| at + 1);
        let (line, after) = lines[start..].split_once('\n')?;
        let (name, rest) = line.trim_end().split_once(' ')?;
        lines = match wanted.cmp(name) {
            Ordering::Less => &lines[..start],
            Ordering::Equal => return Some((name, rest)),
            Ordering::Greater => after,
        };
    }
}

pub fn kind(api_version: &str, kind: &str) -> Option<&'static TableType> {
    line(&format!("{api_version},{kind}"))?.first().map(|(_, root)| root)
}

pub fn object_meta() -> Option<&'static TableType> {
    static TYPE: LazyLock<Option<&'static TableType>> =
        LazyLock::new(|| kind("v1", "Namespace")?.key("metadata"));
    *TYPE
}

impl TableType {
    const fn object(name: &'static str, retains_keys: bool) -> Self {
        Self::Object { name, retains_keys, fields: OnceLock::new() }
    }

    fn parse(spelling: &'static str) -> Self {
        if let Some((list, element)) = spelling.strip_prefix('[').and_then(|it| it.split_once(']'))
        {
            return Self::List(list, Box::new(Self::parse(element)));
        } else if let Some(name) = spelling.strip_prefix('!') {
            return Self::object(name, true);
        } else if let Some(value) = spelling.strip_prefix("{}") {
            return Self::Map(Box::new(Self::parse(value)));
        }
        Self::Scalar(match spelling {
            "string" => FieldType::String,
            "int32" => FieldType::Int32,
            "int64" => FieldType::Int64,
            "number" => FieldType::Number,
            "boolean" => FieldType::Boolean,
            "int-or-string" => FieldType::IntOrString,
            "quantity" => FieldType::Quantity,
            "bytes" => FieldType::Base64,
            "any" => FieldType::Unknown,
            name => return Self::object(name, false),
        })
    }

    pub fn field(&self) -> FieldType {
        match self {
            Self::Scalar(field) => *field,
            Self::List(..) => FieldType::List,
            Self::Map(_) | Self::Object { .. } => FieldType::Map,
        }
    }

    fn fields(&self) -> Option<TableFields> {
        let Self::Object { name, fields, .. } = self else { return None };
        *fields.get_or_init(|| line(name))
    }

    pub fn key(&'static self, key: &str) -> Option<&'static Self> {
        if let Self::Map(value) = self {
            return Some(value);
        }
        self.fields()?.iter().find(|(name, _)| is_same_word(name, key)).map(|(_, field)| field)
    }

    pub fn element(&'static self) -> Option<&'static Self> {
        if let Self::List(_, element) = self { Some(element) } else { None }
    }

    pub fn list_type(&self) -> Option<ListType> {
        let Self::List(spelling, _) = self else { return None };
        let key = |key: &str| match key.split_once('=') {
            Some((name, text)) => ListKey { name: name.into(), default: Some(Node::string(text)) },
            None => ListKey { name: key.into(), default: None },
        };
        let mut words = spelling.split(',');
        match words.next()? {
            "atomic" => Some(ListType::Atomic),
            "set" => Some(ListType::Set),
            "map" => Some(ListType::Map(words.map(key).collect())),
            _ => None,
        }
    }

    /// The name of an object's line, without its group and version.
    pub fn name(&self) -> Option<&'static str> {
        if let Self::Object { name, .. } = self { name.rsplit('.').next() } else { None }
    }

    pub fn retains_keys(&self) -> bool {
        matches!(self, Self::Object { retains_keys: true, .. })
    }

    /// The only keys that it may have, if it is such a map.
    pub fn keys(&self) -> Option<Vec<&'static str>> {
        let keys: Vec<_> = self.fields()?.iter().map(|(name, _)| *name).collect();
        (!keys.contains(&"*")).then_some(keys)
    }
}
