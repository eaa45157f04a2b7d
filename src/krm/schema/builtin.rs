//! The types of Kubernetes' own kinds, from a generated table.
//!
//! `builtin.txt` is sorted, and has lines of two forms:
//!
//! ```text
//! apps.v1.Deployment kind:string metadata:meta.v1.ObjectMeta spec:apps.v1.DeploymentSpec
//! apps/v1,Deployment apps.v1.Deployment
//! ```
//!
//! A type is a scalar's name, `[]TYPE`, `{}TYPE` or the name of a line. A line is parsed when a
//! path first goes through it, so the table costs nothing at start-up.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::{LazyLock, Mutex, OnceLock};

use super::Field;

pub enum Type {
    Scalar(Field),
    List(Box<Type>),
    Map(Box<Type>),
    Object(&'static str, OnceLock<Option<Fields>>),
}

pub static STRING: Type = Type::Scalar(Field::String);

/// A kind's line has one field, without a name.
type Fields = &'static [(&'static str, Type)];

/// Each line is parsed once, and stays for as long as the process does.
fn line(name: &str) -> Option<Fields> {
    static PARSED: Mutex<BTreeMap<&str, Fields>> = Mutex::new(BTreeMap::new());
    let (name, rest) = search(include_str!("builtin.txt"), name)?;
    let field = |field: &'static str| {
        let (name, spelling) = field.split_once(':').unwrap_or(("", field));
        (name, Type::parse(spelling))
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

pub fn kind(api_version: &str, kind: &str) -> Option<&'static Type> {
    line(&format!("{api_version},{kind}"))?.first().map(|(_, root)| root)
}

pub fn object_meta() -> Option<&'static Type> {
    static TYPE: LazyLock<Option<&'static Type>> =
        LazyLock::new(|| kind("v1", "Namespace")?.key("metadata"));
    *TYPE
}

impl Type {
    fn parse(spelling: &'static str) -> Self {
        if let Some(element) = spelling.strip_prefix("[]") {
            return Self::List(Box::new(Self::parse(element)));
        } else if let Some(value) = spelling.strip_prefix("{}") {
            return Self::Map(Box::new(Self::parse(value)));
        }
        Self::Scalar(match spelling {
            "string" => Field::String,
            "int32" => Field::Int32,
            "int64" => Field::Int64,
            "number" => Field::Number,
            "boolean" => Field::Boolean,
            "int-or-string" => Field::IntOrString,
            "quantity" => Field::Quantity,
            "bytes" => Field::Base64,
            "any" => Field::Unknown,
            name => return Self::Object(name, OnceLock::new()),
        })
    }

    pub fn field(&self) -> Field {
        match self {
            Self::Scalar(field) => *field,
            Self::List(_) => Field::List,
            Self::Map(_) | Self::Object(..) => Field::Map,
        }
    }

    fn fields(&self) -> Option<Fields> {
        let Self::Object(name, fields) = self else { return None };
        *fields.get_or_init(|| line(name))
    }

    pub fn key(&'static self, key: &str) -> Option<&'static Self> {
        if let Self::Map(value) = self {
            return Some(value);
        }
        self.fields()?.iter().find(|(name, _)| *name == key).map(|(_, field)| field)
    }

    pub fn element(&'static self) -> Option<&'static Self> {
        if let Self::List(element) = self { Some(element) } else { None }
    }

    pub fn keys(&self) -> Option<Vec<&'static str>> {
        Some(self.fields()?.iter().map(|(name, _)| *name).collect())
    }
}
