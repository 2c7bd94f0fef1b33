//! Reads MTGO's `.dek` and Cockatrice's `.cod`.

use super::{Builder, Section};
use roxmltree::{Document, Node};

pub(super) fn read(text: &str, deck: &mut Builder) {
    // XML allows nothing before its declaration, but a pasted list often has a blank line there.
    let body = text.trim_start();
    let offset = text.len() - body.len();
    let document = match Document::parse(body) {
        Ok(document) => document,
        Err(error) => {
            let at = offset + byte_offset(body, error.pos());
            return deck.fail(deck.span(at, at), format!("this XML cannot be read: {error}"));
        }
    };
    let place = |deck: &Builder, node: Node| {
        deck.span(offset + node.range().start, offset + node.range().end)
    };
    let add = |deck: &mut Builder, section, card: Node, count: &str, name: &str| {
        let span = place(deck, card);
        match (card.attribute(count), card.attribute(name)) {
            (Some(count), Some(name)) => deck.add(section, count.trim(), name.trim(), span),
            _ => deck.fail(span, format!("a card needs the attributes `{count}` and `{name}`")),
        }
    };
    let root = document.root_element();
    match root.tag_name().name() {
        "Deck" => {
            for card in root.children().filter(|node| node.has_tag_name("Cards")) {
                let side = card.attribute("Sideboard").unwrap_or("").eq_ignore_ascii_case("true");
                let section = if side { Section::Sideboard } else { Section::Main };
                add(deck, section, card, "Quantity", "Name");
            }
            deck.promote_commanders(0);
        }
        "cockatrice_deck" => {
            for zone in root.children().filter(|node| node.has_tag_name("zone")) {
                let section = match zone.attribute("name") {
                    Some("main") => Section::Main,
                    Some("side") => Section::Sideboard,
                    Some("tokens" | "maybeboard") => Section::LeftOut,
                    _ => {
                        let message = "expected a zone named `main`, `side` or `tokens`";
                        deck.fail(place(deck, zone), message);
                        continue;
                    }
                };
                for card in zone.children().filter(|node| node.has_tag_name("card")) {
                    add(deck, section, card, "number", "name");
                }
            }
        }
        other => {
            let at = offset + root.range().start;
            let message = format!("expected an MTGO or Cockatrice deck, found `<{other}>`");
            deck.fail(deck.span(at, at + 1), message);
        }
    }
}

fn byte_offset(text: &str, position: roxmltree::TextPos) -> usize {
    let rows = text.split_inclusive('\n').take(position.row.saturating_sub(1) as usize);
    let start: usize = rows.map(str::len).sum();
    let columns = text[start..].chars().take(position.col.saturating_sub(1) as usize);
    start + columns.map(char::len_utf8).sum::<usize>()
}
