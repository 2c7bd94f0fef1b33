//! Compares the frame of a script with that of its card, exactly.

use crate::import::{PrintedCard, PrintedFace};
use crate::ir::{CardDef, Closed, Color, Face, Mana, Program, Set};
use crate::syntax::ast::{Line, LineKind};
use crate::text::{Diagnostic, Sources, Span, fold_name};

fn mismatch(span: Span, what: &str, printed: &str, written: &str) -> Diagnostic {
    let shown =
        |text: &str| if text.is_empty() { "none".to_owned() } else { format!("\"{text}\"") };
    let (printed, written) = (shown(printed), shown(written));
    let message = format!("the card's {what} is {printed}, but the script's is {written}");
    Diagnostic::error("frame-mismatch", span, message)
}

/// How the faces differ, if they do, so that they cannot be compared one by one.
pub(super) fn layout(card: &CardDef, printed: &PrintedCard, name: Span) -> Option<Diagnostic> {
    if fold_name(&card.full_name()) != fold_name(&printed.name()) {
        return Some(mismatch(name, "full name", &printed.name(), &card.full_name()));
    }
    let layout = printed.layout.as_ref().ok().filter(|it| **it != card.layout)?;
    if (*layout, card.layout) == (crate::ir::Layout::Normal, crate::ir::Layout::Meld) {
        return None; // Card data lists what it melds into apart.
    }
    let word = |layout| format!("{layout:?}").to_lowercase();
    Some(mismatch(name, "layout", &word(layout), &word(&card.layout)))
}

pub(super) struct Frame<'a> {
    pub face: &'a Face,
    pub name: Span,
    pub lines: &'a [Line],
}

impl Frame<'_> {
    pub fn compare(
        &self,
        printed: &PrintedFace,
        program: &Program,
        sources: &Sources,
    ) -> Vec<Diagnostic> {
        let (face, mut found) = (self.face, Vec::new());
        let line = |is: fn(&LineKind) -> bool| self.lines.iter().find(|it| is(&it.kind));
        let mut require = |is_same: bool, what, printed: &str, line: Option<&Line>| {
            let written = line.and_then(|it| sources.text(it.span).split_once([' ', '\t']));
            let span = line.map_or(self.name, |it| it.span);
            found.extend(
                (!is_same)
                    .then(|| mismatch(span, what, printed, written.map_or("", |it| it.1.trim()))),
            );
        };

        let cost = Mana::parse(&printed.mana_cost).filter(|_| !printed.mana_cost.is_empty());
        let is_same_cost = cost.as_ref() == face.mana_cost.as_deref();
        require(
            is_same_cost,
            "mana cost",
            &printed.mana_cost,
            line(|it| matches!(it, LineKind::Cost(_))),
        );

        // A script may give a card an indicator for a colour that its cost has anyway.
        let from_cost = cost.map(|it| it.colors()).unwrap_or_default();
        let is_same = printed.color_indicator | from_cost == face.color_indicator | from_cost;
        let indicator = color_words(printed.color_indicator);
        require(
            is_same,
            "colour indicator",
            &indicator,
            line(|it| matches!(it, LineKind::Color(_))),
        );

        let words = (face.supertypes.iter().map(|it| -> &str { it.word() }))
            .chain(face.types.iter().map(|it| -> &str { it.word() }))
            .chain(face.subtypes.iter().map(|it| program.subtypes.word(it.0)));
        let is_same =
            sorted_words(&words.collect::<Vec<_>>().join(" ")) == sorted_words(&printed.type_line);
        require(
            is_same,
            "type line",
            &printed.type_line,
            line(|it| matches!(it, LineKind::Type(_))),
        );

        let size = line(|it| matches!(it, LineKind::Size(..)));
        let written = size.and_then(|it| sources.text(it.span).strip_prefix("pt")?.split_once('/'));
        let wanted = printed.size.as_ref().map(|(power, toughness)| (&**power, &**toughness));
        let both = |(power, toughness): (&str, &str)| (stat(power), stat(toughness));
        let shown = wanted.map(|(power, toughness)| format!("{power}/{toughness}"));
        require(written.map(both) == wanted.map(both), "size", &shown.unwrap_or_default(), size);

        let number = printed.loyalty.as_ref().or(printed.defense.as_ref());
        // A loyalty of X is 0 in a script, with an ability that adds the counters.
        let value = number.and_then(|it| it.parse().ok()).unwrap_or(0);
        let what = if printed.is("Battle") { "defense" } else { "loyalty" };
        let counters = line(|it| matches!(it, LineKind::Loyalty(_) | LineKind::Defense(_)));
        require(
            value == face.starting_counters.unwrap_or(0),
            what,
            number.map_or("", |it| it),
            counters,
        );
        found
    }
}

fn color_words(colors: Set<Color>) -> String {
    colors.iter().map(Closed::word).collect::<Vec<_>>().join(" ")
}

fn sorted_words(line: &str) -> Vec<String> {
    let line = fold_name(line);
    let mut words: Vec<_> =
        line.split([' ', '_']).filter(|it| *it != "-").map(str::to_owned).collect();
    words.sort();
    words
}

/// The sum of its numbers, and whether it has a `*`.
fn stat(text: &str) -> (i64, bool) {
    let terms = text.replace(' ', "").replace('-', "+-");
    (
        terms.split('+').filter_map(|it| it.parse::<i32>().ok()).map(i64::from).sum(),
        text.contains('*'),
    )
}
