//! A shortcut through the lines that manifests mostly consist of: `key:`, `key: word` and
//! `- key: word`. It gives the tokens that the lexer would give, with fewer questions asked.

use super::{Key, Lexer};
use crate::yaml::read::Result;
use crate::yaml::read::flow_scalar::word_end;
use crate::yaml::read::outline::{Kind, SCALAR};
use crate::yaml::{Style, lines};

const WORD: Kind = Kind::Verbatim(Style::Plain);

impl Lexer<'_> {
    /// Takes such lines for as long as they last, and returns whether there was one.
    pub(super) fn everyday_lines(&mut self) -> Result<bool> {
        let start = self.at;
        if self.flow == 0 && self.hole.is_none() {
            while self.fresh_line && self.everyday_key()? {
                self.everyday_value();
                self.count_node(1)?;
            }
        }
        Ok(self.at > start)
    }

    fn everyday_key(&mut self) -> Result<bool> {
        let bytes = self.text.as_bytes();
        let key = self.at + if bytes[self.at..].starts_with(b"- ") { 2 } else { 0 };
        let Some(colon) = self.word(key).filter(|&end| bytes.get(end) == Some(&b':')) else {
            return Ok(false);
        };
        self.out.start_line(self.at - self.line);
        if key > self.at {
            self.open_block(self.at - self.line)?;
            self.push(Kind::Indicator(b'-'), self.at + 1, "- ");
            self.at = key;
        }
        self.push(WORD, colon, SCALAR);
        self.open_block(key - self.line)?;
        self.push(Kind::Indicator(b':'), colon + 1, ":");
        (self.fresh_line, self.key) = (false, Key::Impossible);
        Ok(true)
    }

    /// Goes on to the next line, if at most a word is left of this one.
    fn everyday_value(&mut self) {
        let bytes = self.text.as_bytes();
        let word = (bytes.get(self.at) == Some(&b' ')).then(|| self.word(self.at + 1)).flatten();
        let end = word.unwrap_or(self.at);
        if bytes.get(end) != Some(&b'\n') {
            return;
        }
        let (line, next) = (end + 1, lines::skip_spaces(self.text, end + 1));
        if word.is_some() {
            let may_go_on = self.out.indents.last() < Some(&(next - line))
                || !bytes.get(next).is_some_and(u8::is_ascii_graphic);
            if may_go_on {
                return;
            }
            self.out.text.push(' ');
            self.at += 1;
            self.push(WORD, end, SCALAR);
            self.out.nodes += 1;
        }
        (self.at, self.line, self.fresh_line, self.key) = (next, line, true, Key::Allowed);
    }

    /// The end of the word at `start`, if it begins with a letter or a digit.
    #[inline(always)]
    fn word(&self, start: usize) -> Option<usize> {
        self.text.as_bytes().get(start).filter(|first| first.is_ascii_alphanumeric())?;
        Some(word_end(self.text, start, false))
    }
}
