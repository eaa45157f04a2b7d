//! The "found" and "did you mean" parts of a message.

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
pub fn listed(items: impl IntoIterator<Item = impl AsRef<str>>) -> Option<String> {
    const MOST: usize = 12;
    let mut items = items.into_iter();
    let shown: Vec<_> = items.by_ref().take(MOST).map(|item| item.as_ref().to_owned()).collect();
    match items.count() {
        _ if shown.is_empty() => None,
        0 => Some(shown.join(", ")),
        more => Some(format!("{} and {more} more", shown.join(", "))),
    }
}
