//! The "found" and "did you mean" parts of a message.

use super::message::{Message, Phrase};

/// The candidate that `wrong` is probably a misspelling of.
pub fn nearest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_NAME: usize = 256;
    if wrong.len() > LONGEST_NAME {
        return None;
    }
    let folded = wrong.to_lowercase();
    let tolerance = wrong.len().div_ceil(3);
    candidates
        .into_iter()
        .filter(|&candidate| {
            candidate != wrong && candidate.len().abs_diff(wrong.len()) <= tolerance
        })
        .map(|candidate| (strsim::osa_distance(&folded, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= tolerance && distance < wrong.len())
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// The first few of `items`, and how many more there are; nothing if there are none.
pub fn listed(items: impl IntoIterator<Item = impl Phrase>) -> Option<Message> {
    const MOST: usize = 12;
    let (mut items, mut list) = (items.into_iter(), Message::default());
    list.push(items.next()?);
    for item in items.by_ref().take(MOST - 1) {
        list.push(", ");
        list.push(item);
    }
    if let more @ 1.. = items.count() {
        list.push(format!(" and {more} more"));
    }
    Some(list)
}
