//! The "found" and "did you mean" parts of a message.

use super::message::{Message, Phrase};

/// The candidate that `wrong` is probably a misspelling of.
pub fn nearest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_NAME: usize = 256;
    // Long names share much, such as a registry, without being alike.
    const MOST_SLIPS: usize = 4;
    if wrong.len() > LONGEST_NAME {
        return None;
    }
    let tolerance = wrong.len().div_ceil(3).min(MOST_SLIPS);
    candidates
        .into_iter()
        .filter(|&candidate| {
            candidate != wrong && candidate.len().abs_diff(wrong.len()) <= tolerance
        })
        .map(|candidate| (distance(wrong, candidate), candidate))
        .filter(|&(distance, _)| distance <= tolerance && distance < wrong.len())
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// How many slips of the hand turn one into the other. Letter case does not count.
pub fn distance(a: &str, b: &str) -> usize {
    strsim::osa_distance(&a.to_lowercase(), &b.to_lowercase())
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
