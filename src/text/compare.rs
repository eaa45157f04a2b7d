//! Compares two texts.

/// The same as `==`, whose call to `memcmp` takes longer than to compare both ends of a word.
#[inline]
pub fn is_same_word(a: &str, b: &str) -> bool {
    fn ends<const N: usize>(word: &str) -> Option<(&[u8; N], &[u8; N])> {
        word.as_bytes().first_chunk().zip(word.as_bytes().last_chunk())
    }
    match a.len() {
        len if len != b.len() => false,
        4..=8 => ends::<4>(a) == ends(b),
        9..=16 => ends::<8>(a) == ends(b),
        // A call, even one that is seldom made, would cost every caller its registers.
        _ => a.bytes().zip(b.bytes()).all(|(a, b)| a == b),
    }
}

pub fn ends_in_any_case(text: &str, word: &str) -> bool {
    let ending = text.len().checked_sub(word.len()).map(|start| &text.as_bytes()[start..]);
    ending.is_some_and(|it| it.eq_ignore_ascii_case(word.as_bytes()))
}

/// The bytes of the characters that both start with.
pub fn common_start(a: &str, b: &str) -> usize {
    let same = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    (0..=same).rfind(|&len| a.is_char_boundary(len)).unwrap_or(0)
}

/// The bytes of the characters that both end with.
pub fn common_end(a: &str, b: &str) -> usize {
    let same = a.bytes().rev().zip(b.bytes().rev()).take_while(|(a, b)| a == b).count();
    (0..=same).rfind(|&len| a.is_char_boundary(a.len() - len)).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn characters_that_share_some_bytes_have_nothing_in_common() {
        assert_eq!((common_start("üé", "üè"), common_end("éü", "ĩü")), (2, 2));
    }

    #[test]
    fn a_difference_is_seen_at_every_position() {
        for len in 0..20 {
            let word = "a".repeat(len);
            assert!(
                is_same_word(&word, &word.clone()) && !is_same_word(&word, &"a".repeat(len + 1))
            );
            for at in 0..len {
                assert!(!is_same_word(&word, &[&word[..at], "b", &word[at + 1..]].concat()));
            }
        }
    }
}
