//! Finds scripts that are valid, but say something other than their card does.
//!
//! Both are turned into terms by `outline`, if the card's text imports, and `meaning` compares
//! those. For paragraphs that do not, `clues` looks for the words that one has and the other lacks.

mod accounting;
mod clues;
mod cues;
mod frame;
mod meaning;
mod outline;
mod price;
mod prose;
mod quote;
mod simplify;
mod term;
#[cfg(test)]
mod tests;
mod texts;

use crate::host::{Library, LibraryBuilder};
use crate::import::{CardReader, ImportError, PrintedCard, PrintedFace};
use crate::ir::{CardDef, CardRole};
use crate::lint::Levels;
use crate::syntax::ast::{Item, ItemKind, Line, LineKind};
use crate::text::{BUILT_IN, Diagnostic, Diagnostics, Span, fold_name};
use frame::Frame;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io::Read;
use std::sync::Arc;

/// Printed cards, to compare scripts with.
///
/// ```
/// use cardscript::{Levels, Library, Oracle};
///
/// let mut oracle = Oracle::default();
/// oracle.read("cards.txt", "Zap {R}\nInstant\nZap deals 2 damage to any target.".as_bytes())?;
/// let script = r#"card "Zap" { cost {R}; type Instant; spell { deal(this, 3, target(any)) } }"#;
/// let scripts = Library::builder().script("zap.card", script);
/// let found = oracle.compare(scripts, &Levels::default(), |_| true);
/// assert_eq!(found.problems.iter().next().unwrap().0.code(), "number-mismatch");
/// # Ok::<(), cardscript::ImportError>(())
/// ```
#[derive(Default)]
pub struct Oracle {
    /// By the folded full name and, where that is free, the front face's.
    cards: HashMap<String, Arc<PrintedCard>>,
    /// The names among those that a real card in a later file would take over.
    provisional: Vec<String>,
    reader: CardReader,
}

/// What a comparison found.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Comparison {
    /// Where scripts differ from their cards, or from their own `text` lines.
    pub problems: Diagnostics,
    /// The names of the scripted cards that are not among the printed ones.
    pub unknown: Vec<String>,
    /// How many paragraphs were compared by their meaning, since they import.
    pub by_meaning: usize,
    /// How many were compared by the words that they have or lack.
    pub by_words: usize,
}

/// One difference, before it is put into words.
struct Mismatch {
    code: &'static str,
    difference: String,
    /// The place in the script, if one is to blame.
    span: Option<Span>,
    /// The place in the script that the card imports as.
    imported: Option<Span>,
    /// Words by which to find the card's paragraph.
    cue: String,
}

impl Mismatch {
    fn new(code: &'static str, difference: String, span: Option<Span>) -> Mismatch {
        Mismatch { code, difference, span, imported: None, cue: String::new() }
    }
}

/// A face of a script, and a text that it should say.
struct Claim {
    /// The face's place, which is the same each time that the scripts are compiled.
    file: String,
    start: u32,
    printed: PrintedFace,
    /// "the card", or "its `text`".
    speaker: &'static str,
}

impl Oracle {
    /// Adds the cards of a file that [`Importer::read`](crate::Importer::read) would take. Of two
    /// cards with one name, a real one is kept, and otherwise the first.
    ///
    /// # Errors
    ///
    /// The file is damaged, or holds no card.
    pub fn read(&mut self, name: &str, file: impl Read) -> Result<(), ImportError> {
        for name in self.provisional.drain(..) {
            self.cards.remove(&name);
        }
        let cards = &mut self.cards;
        let read = self.reader.read(name, file, &mut |card| {
            let (whole, card) = (fold_name(&card.name()), Arc::new(card));
            cards.entry(fold_name(&card.faces[0].name)).or_insert_with(|| card.clone());
            if cards.get(&whole).is_none_or(|known| fold_name(&known.name()) != whole) {
                cards.insert(whole, card);
            }
            Ok(())
        });
        for card in self.reader.held_back().into_iter().map(Arc::new) {
            for name in [fold_name(&card.name()), fold_name(&card.faces[0].name)] {
                if let Entry::Vacant(free) = self.cards.entry(name) {
                    self.provisional.push(free.key().clone());
                    free.insert(card.clone());
                }
            }
        }
        read
    }

    /// Whether [`Oracle::compare`] could find anything in the scripts that a check has read.
    pub fn has_work(&self, checked: &Diagnostics) -> bool {
        let has_text_line = |text: &str| {
            let mut places = text.match_indices("text");
            places.any(|(at, word)| text[at + word.len()..].trim_start().starts_with(['"', '“']))
        };
        let mut files = checked.sources.files().filter(|(_, it)| !it.name.starts_with(BUILT_IN));
        !self.cards.is_empty() || files.any(|(_, file)| has_text_line(&file.text))
    }

    /// Compares each card that has no error, in the scripts whose names pass a test, with the
    /// printed card of its name and with its own `text` lines.
    pub fn compare(
        &self,
        scripts: LibraryBuilder,
        levels: &Levels,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Comparison {
        let (library, _) = scripts.clone().build_lenient();
        let mut comparison = Comparison::default();
        let (items, mut found, mut claims) = (parse(&library), Vec::new(), Vec::new());
        let cards = library.catalog().program.cards.iter().filter(|it| it.role == CardRole::Card);
        let cards: HashMap<_, _> = cards.map(|card| (card.faces[0].span, card)).collect();
        for item in items.iter().filter(|it| is_wanted(&library.sources().file(it.span.file).name))
        {
            let Some(card) = cards.get(&item.span) else { continue };
            let names = [card.full_name(), card.faces[0].name.to_string()];
            let printed = names.iter().find_map(|name| self.cards.get(&fold_name(name)));
            if printed.is_none() && !self.cards.is_empty() {
                comparison.unknown.push(card.full_name());
            }
            gather(
                &frames(item, card),
                card,
                printed.map(|it| &**it),
                &library,
                &mut found,
                &mut claims,
            );
        }
        found.extend(texts::compare(&claims, scripts, &library, &mut comparison));
        let found = crate::lint::with_levels(found, levels, &items, library.sources());
        Comparison { problems: Diagnostics::new(library.sources().clone(), found), ..comparison }
    }
}

fn parse(library: &Library) -> Vec<Item> {
    let files = library.sources().files().filter(|(_, it)| !it.name.starts_with(BUILT_IN));
    files.flat_map(|(id, file)| crate::syntax::parse(id, &file.text, &mut Vec::new())).collect()
}

fn frames<'a>(item: &'a Item, card: &'a CardDef) -> Vec<Frame<'a>> {
    let ItemKind::Card(name, lines) = &item.kind else { return Vec::new() };
    let second = lines.iter().find_map(|line: &'a Line| match &line.kind {
        LineKind::Face(_, name, lines) => Some((name, lines)),
        _ => None,
    });
    let written = [(name, lines)].into_iter().chain(second).zip(&card.faces);
    written.map(|((name, lines), face)| Frame { face, name: name.span, lines }).collect()
}

/// Compares the frames, and notes the texts to compare.
fn gather(
    frames: &[Frame],
    card: &CardDef,
    printed: Option<&PrintedCard>,
    library: &Library,
    found: &mut Vec<Diagnostic>,
    claims: &mut Vec<Claim>,
) {
    let (program, sources) = (&library.catalog().program, library.sources());
    found.extend(
        printed.zip(frames.first()).and_then(|(it, front)| frame::layout(card, it, front.name)),
    );
    for (at, frame) in frames.iter().enumerate() {
        let Span { file, start, .. } = frame.face.span;
        let mut claim = |printed, speaker| {
            claims.push(Claim { file: sources.file(file).name.clone(), start, printed, speaker });
        };
        // A face that the file lacks has no type line.
        if let Some(face) =
            printed.and_then(|it| it.faces.get(at)).filter(|it| !it.type_line.is_empty())
        {
            found.extend(frame.compare(face, program, sources));
            claim(face.clone(), "the card");
        }
        let (mut paragraphs, mut type_line) = (Vec::new(), "");
        for line in frame.lines {
            match &line.kind {
                LineKind::Text(text) => paragraphs.push(text.text.as_str()),
                LineKind::Type(text) => type_line = &text.text,
                _ => {}
            }
        }
        if !paragraphs.is_empty() {
            claim(
                PrintedFace::typed(&frame.face.name, type_line, &paragraphs.join("\n")),
                "its `text`",
            );
        }
    }
}
