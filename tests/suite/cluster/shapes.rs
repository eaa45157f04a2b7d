//! Generates valid resources, and partial documents to merge into them.

use fastrand::Rng;
use serde_json::{Value, json};

/// What a field may hold. The choices are few, so that a resource and its patch often meet.
#[derive(Clone)]
pub enum Shape {
    /// One of these values, which are scalars or lists that are replaced whole.
    Value(Vec<Value>),
    /// The name of a required field ends in `!`.
    Map(Vec<(&'static str, Shape)>),
    /// One of these maps, whose keys exclude each other.
    Either(Vec<Shape>),
    /// Some of these elements, each with the fields that identify it. A whole value has the first
    /// `required` of them.
    Keyed {
        elements: Vec<(Value, Shape)>,
        required: usize,
    },
    Set(Vec<Value>),
}

/// Each judge has its gaps, which the inputs stay out of.
#[derive(Clone, Copy, PartialEq)]
pub enum Judge {
    /// It lets UDP 53 overwrite TCP 53, and knows no custom kinds.
    Kubectl,
    /// It takes no null for a deletion, and would leave a volume with two sources.
    Server,
}

pub const RETAIN: &str = "$retainKeys";

impl Shape {
    /// A whole value, or given `old` a patch for it.
    pub fn generate(&self, old: &Value, judge: Judge, random: &mut Rng) -> Value {
        match self {
            Self::Value(values) => random.choice(values).unwrap().clone(),
            Self::Map(fields) => {
                let mut map = json!({});
                for (spelling, shape) in fields {
                    let key = spelling.trim_end_matches('!');
                    let (is_required, is_there) = (key != *spelling, !old[key].is_null());
                    if judge == Judge::Kubectl && is_there && !is_required && random.u8(..10) == 0 {
                        map[key] = Value::Null;
                    } else if (is_required && !is_there) || random.u8(..4) > 0 {
                        map[key] = shape.generate(&old[key], judge, random);
                    }
                }
                map
            }
            Self::Either(shapes) => {
                let shape = random.choice(shapes).unwrap();
                // A patch names all keys of its choice, as `kubectl apply` does.
                let mut map = json!({});
                for (key, shape) in shape.fields() {
                    map[key] = shape.generate(&old[key], judge, random);
                }
                if !old.is_null() {
                    map[RETAIN] = shape.fields().map(|(key, _)| key).collect();
                }
                map
            }
            Self::Keyed { elements, required } => {
                some(elements, if old.is_null() { *required } else { 0 }, random)
                    .into_iter()
                    .map(|(identity, shape)| {
                        let mut element = shape.generate(find(old, identity), judge, random);
                        for (key, value) in identity.as_object().unwrap() {
                            if !is_default(key, value) || random.bool() {
                                element[key] = value.clone();
                            }
                            if let Some(Value::Array(retained)) = element.get_mut(RETAIN) {
                                retained.push(json!(key));
                            }
                        }
                        element
                    })
                    .collect()
            }
            Self::Set(values) => some(values, 0, random).into_iter().cloned().collect(),
        }
    }

    pub fn fields(&self) -> impl Iterator<Item = (&'static str, &Self)> {
        let fields = if let Self::Map(fields) = self { fields.as_slice() } else { &[] };
        fields.iter().map(|(key, shape)| (key.trim_end_matches('!'), shape))
    }

    /// Puts a judge's result in our order, which has the old elements first and the new ones last.
    pub fn reorder(&self, merged: &mut Value, old: &Value, patch: &Value) {
        let order = || items(old).iter().chain(items(patch));
        match (self, merged) {
            (Self::Set(_), Value::Array(list)) => {
                list.sort_by_key(|value| order().position(|it| it == value));
            }
            (Self::Keyed { elements, .. }, Value::Array(list)) => {
                let known = |element: &Value| {
                    elements.iter().find(|(identity, _)| has(element, identity)).unwrap()
                };
                list.sort_by_key(|element| order().position(|it| has(it, &known(element).0)));
                for element in list {
                    let (identity, shape) = known(element);
                    shape.reorder(element, find(old, identity), find(patch, identity));
                }
            }
            (_, merged) => {
                for (key, shape) in self.fields() {
                    if let Some(field) = merged.get_mut(key) {
                        shape.reorder(field, &old[key], &patch[key]);
                    }
                }
            }
        }
    }
}

/// At least one, and the first `required`, in any order.
fn some<'a, T>(all: &'a [T], required: usize, random: &mut Rng) -> Vec<&'a T> {
    let mut chosen = Vec::from_iter(all);
    random.shuffle(&mut chosen[required..]);
    chosen.truncate(random.usize(required.max(1)..=all.len()));
    random.shuffle(&mut chosen);
    chosen
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn is_default(key: &str, value: &Value) -> bool {
    (key == "protocol" && value == "TCP") || (key == "priority" && value == 1)
}

fn has(element: &Value, identity: &Value) -> bool {
    let mut keys = identity.as_object().unwrap().iter();
    keys.all(|(key, value)| element.get(key).map_or(is_default(key, value), |it| it == value))
}

pub fn find<'a>(list: &'a Value, identity: &Value) -> &'a Value {
    items(list).iter().find(|element| has(element, identity)).unwrap_or(&Value::Null)
}
