//! Finds the comments and quotes of each assignment, header and element.

use toml_edit::{Item, Table};

use crate::embedded::assignments::line_start;
use crate::text::{Comments, Decors, Span, lines};
use crate::tree::Node;
use crate::yaml::DecorReader;

/// A header or an assignment, by the start of its first word.
enum Statement<'a> {
    /// It has the span by which its table is known, and the end of its brackets.
    Header(Span, usize),
    Assignment(&'a Node),
}

pub fn decors(table: &Table, root: &Node, text: &str) -> Decors {
    let mut statements = Vec::new();
    gather(table, root, text, &mut statements);
    statements.sort_by_key(|&(start, _)| start);
    // Double quotes are what every string has, and so are no choice.
    let mut reader = DecorReader::new(text, Comments::Hash, &['\'']);
    // What is set apart at the top is about the whole document.
    reader.skip_to(statements.first().map_or(0, |&(at, _)| Comments::Hash.head(text, at, 0)));
    for (start, statement) in statements {
        let mut decor = reader.before(start);
        let span = match statement {
            Statement::Header(span, end) => {
                reader.after(end, &mut decor);
                span
            }
            Statement::Assignment(value) => {
                reader.value(value, &mut decor);
                decor.value_quote = reader.quote(value.span().range());
                value.span()
            }
        };
        reader.decors.add(span, decor);
    }
    reader.decors
}

fn gather<'a>(table: &Table, node: &'a Node, text: &str, all: &mut Vec<(usize, Statement<'a>)>) {
    let entries = node.as_map().into_iter().flat_map(|map| map.entries());
    for ((_, item), entry) in table.iter().zip(entries) {
        let tables: Vec<_> = match item {
            Item::Table(table) => vec![(table, &entry.value, entry.span)],
            Item::ArrayOfTables(tables) => {
                let pairs = tables.iter().zip(entry.value.children());
                pairs.map(|(table, node)| (table, node, node.span())).collect()
            }
            Item::Value(_) => {
                let line = line_start(text, entry.value.span().start());
                all.push((lines::skip_blanks(text, line), Statement::Assignment(&entry.value)));
                continue;
            }
            Item::None => continue,
        };
        for (table, node, span) in tables {
            let header = table.span().filter(|_| !table.is_implicit() && !table.is_dotted());
            all.extend(header.map(|it| (it.start, Statement::Header(span, it.end))));
            gather(table, node, text, all);
        }
    }
}
