//! Reads MTGO's `.dek` and Cockatrice's `.cod`.

use super::Section;
use super::rows::{Listed, Row, Rows};
use roxmltree::{Document, Node};

pub(super) fn read(text: &str, rows: &mut Rows) {
    // XML allows nothing before its declaration, but a pasted list often has a blank line there.
    let body = text.trim_start();
    let offset = text.len() - body.len();
    let document = match Document::parse(body) {
        Ok(document) => document,
        Err(error) => {
            let at = offset + byte_offset(body, error.pos());
            return rows.fail(rows.span(at, 0), format!("this XML cannot be read: {error}"));
        }
    };
    let place =
        |rows: &Rows, node: Node| rows.span(offset + node.range().start, node.range().len());
    let add = |rows: &mut Rows, section: Section, card: Node, count: &str, name: &str| {
        let span = place(rows, card);
        match (card.attribute(count), card.attribute(name)) {
            (Some(count), Some(name)) => {
                let listed = rows.card(count.trim(), name.trim(), span);
                rows.push(Row::Card(Listed { section: Some(section), ..listed }));
            }
            _ => rows.fail(span, format!("a card needs the attributes `{count}` and `{name}`")),
        }
    };
    let root = document.root_element();
    match root.tag_name().name() {
        "Deck" => {
            for card in root.children().filter(|node| node.has_tag_name("Cards")) {
                let side = card.attribute("Sideboard").unwrap_or("").eq_ignore_ascii_case("true");
                let section = if side { Section::Sideboard } else { Section::Main };
                add(rows, section, card, "Quantity", "Name");
            }
        }
        "cockatrice_deck" => {
            for zone in root.children().filter(|node| node.has_tag_name("zone")) {
                let section = match zone.attribute("name") {
                    Some("main") => Section::Main,
                    Some("side") => Section::Sideboard,
                    Some("tokens" | "maybeboard") => Section::LeftOut,
                    _ => {
                        let message = "expected a zone named `main`, `side` or `tokens`";
                        rows.fail(place(rows, zone), message);
                        continue;
                    }
                };
                for card in zone.children().filter(|node| node.has_tag_name("card")) {
                    add(rows, section, card, "number", "name");
                }
            }
        }
        other => {
            let at = offset + root.range().start;
            let message = format!("expected an MTGO or Cockatrice deck, found `<{other}>`");
            rows.fail(rows.span(at, 1), message);
        }
    }
}

fn byte_offset(text: &str, position: roxmltree::TextPos) -> usize {
    let rows = text.split_inclusive('\n').take(position.row.saturating_sub(1) as usize);
    let start: usize = rows.map(str::len).sum();
    let columns = text[start..].chars().take(position.col.saturating_sub(1) as usize);
    start + columns.map(char::len_utf8).sum::<usize>()
}
