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
use crate::yaml::same_text;

pub enum Type {
    Scalar(Field),
    List(Box<Type>),
    Map(Box<Type>),
    Object(&'static Line),
}

pub static STRING: Type = Type::Scalar(Field::String);

pub struct Line {
    rest: &'static str,
    /// A kind's line has one field, without a name.
    fields: OnceLock<Vec<(&'static str, Type)>>,
}

/// Each line is set up once, and stays for as long as the process does.
fn line(name: &str) -> Option<&'static Line> {
    static KNOWN: Mutex<BTreeMap<&str, &Line>> = Mutex::new(BTreeMap::new());
    let (name, rest) = search(include_str!("builtin.txt"), name)?;
    let new = || &*Box::leak(Box::new(Line { rest, fields: OnceLock::new() }));
    Some(KNOWN.lock().ok()?.entry(name).or_insert_with(new))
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
    line(&format!("{api_version},{kind}"))?.fields().first().map(|(_, root)| root)
}

pub fn object_meta() -> Option<&'static Type> {
    static TYPE: LazyLock<Option<&'static Type>> =
        LazyLock::new(|| kind("v1", "Namespace")?.key("metadata"));
    *TYPE
}

impl Line {
    fn fields(&self) -> &[(&'static str, Type)] {
        let field = |field: &'static str| field.split_once(':').unwrap_or(("", field));
        self.fields.get_or_init(|| {
            self.rest
                .split(' ')
                .map(field)
                .map(|(name, spelling)| (name, Type::parse(spelling)))
                .collect()
        })
    }
}

impl Type {
    fn parse(spelling: &str) -> Self {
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
            name => return line(name).map_or(Self::Scalar(Field::Unknown), Self::Object),
        })
    }

    pub fn field(&self) -> Field {
        match self {
            Self::Scalar(field) => *field,
            Self::List(_) => Field::List,
            Self::Map(_) | Self::Object(_) => Field::Map,
        }
    }

    pub fn key(&'static self, key: &str) -> Option<&'static Self> {
        match self {
            Self::Map(value) => Some(value),
            Self::Object(line) => {
                line.fields().iter().find(|(name, _)| same_text(name, key)).map(|(_, field)| field)
            }
            _ => None,
        }
    }

    pub fn element(&'static self) -> Option<&'static Self> {
        if let Self::List(element) = self { Some(element) } else { None }
    }

    pub fn keys(&self) -> Option<Vec<&'static str>> {
        if let Self::Object(line) = self {
            Some(line.fields().iter().map(|(name, _)| *name).collect())
        } else {
            None
        }
    }
}
