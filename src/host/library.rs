//! The cards that games are played with.

mod builder;
mod compile;
#[cfg(test)]
mod generated_tests;
mod needed;
mod pool;
#[cfg(test)]
mod tests;

pub use builder::LibraryBuilder;

use super::functions::Function;
use crate::Limits;
use crate::bundle::{self, ExportFormat, Extent};
use crate::engine::{Catalog, Lazily};
use crate::english::{English, RulesText, WordingError};
use crate::ir::{CardId, CardRole, ExternId};
use crate::text::{Diagnostics, Sources};
use std::fmt;
use std::sync::{Arc, OnceLock};

/// Compiled cards. Clones share them.
///
/// ```
/// let script = r#"card "Moss Ox" { cost {1}{G}; type Creature - Ox; pt 2/3 }"#;
/// let library = cardscript::Library::builder().samples(false).script("ox.card", script).build()?;
/// assert!(library.has_card("Moss Ox"));
/// # Ok::<(), cardscript::Diagnostics>(())
/// ```
#[derive(Clone)]
pub struct Library(Arc<Compiled>);

struct Compiled {
    catalog: Catalog,
    sources: Sources,
    english: OnceLock<English>,
    spoken: super::ability_text::Spoken,
    functions: Vec<Option<Function>>,
    /// By `CardId`.
    fingerprints: Lazily<u64>,
}

impl Library {
    /// Starts with the standard library and the built-in cards.
    pub fn builder() -> LibraryBuilder {
        LibraryBuilder::default()
    }

    fn new(catalog: Catalog, sources: Sources, functions: Vec<Option<Function>>) -> Library {
        let (fingerprints, english) = (Lazily::new(catalog.program.cards.len()), OnceLock::new());
        Library(Arc::new(Compiled {
            catalog,
            sources,
            english,
            spoken: Default::default(),
            functions,
            fingerprints,
        }))
    }

    /// Loads one bundle or IR file, and nothing else. To give it limits or functions, or other
    /// cards beside it, use [`LibraryBuilder::bundle`].
    ///
    /// # Errors
    ///
    /// The bytes are damaged, hold ill-typed code, or are from a newer version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Library, Diagnostics> {
        Library::builder().samples(false).bundle("<bytes>", bytes).build()
    }

    /// A bundle of every card, the built-in ones included, from which [`Library::from_bytes`] makes a
    /// library that plays the same games. Limits and functions are not in it.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.stored(ExportFormat::Bundle, self.catalog().cards())
    }

    /// The cards that are not built in, with all that they need, as `cardscript build` writes them.
    /// The same scripts always give the same bytes.
    ///
    /// ```
    /// use cardscript::{ExportFormat, Library};
    ///
    /// let script = r#"card "Moss Ox" { cost {1}{G}; type Creature - Ox; pt 2/3 }"#;
    /// let bytes = Library::builder().script("ox.card", script).build()?.export(ExportFormat::Json);
    /// assert!(Library::from_bytes(&bytes)?.has_card("Moss Ox"));
    /// # Ok::<(), cardscript::Diagnostics>(())
    /// ```
    pub fn export(&self, format: ExportFormat) -> Vec<u8> {
        let (sources, own) = (self.sources(), self.catalog().program.cards.early());
        let cards = (0..).map(CardId).zip(own).filter(|(_, card)| {
            let span = card.faces[0].span;
            card.role == CardRole::Card
                && (!sources.is_built_in(span)
                    || format == ExportFormat::Bundle && sources.is_stdlib(span))
        });
        self.stored(format, cards.map(|(id, _)| id))
    }

    fn stored(&self, format: ExportFormat, cards: impl Iterator<Item = CardId>) -> Vec<u8> {
        let program = &self.catalog().program;
        let extent = if format == ExportFormat::Bundle { Extent::Whole } else { Extent::Used };
        bundle::encode(&bundle::export(program, self.sources(), cards, extent), format)
    }

    /// A number that changes when a card's meaning does, or that of a definition of its own set
    /// that it uses. Layout, comments, other cards and the release of cardscript leave it alone.
    /// `None` if no card goes by this name.
    pub fn fingerprint(&self, name: &str) -> Option<u64> {
        self.catalog().find_card(name).map(|card| self.fingerprint_of(card))
    }

    pub(crate) fn fingerprint_of(&self, card: CardId) -> u64 {
        let Compiled { catalog, sources, fingerprints, .. } = &*self.0;
        *fingerprints.get(card.0, || bundle::fingerprint(&catalog.program, sources, card))
    }

    /// The limits that it was built with, which its games keep to.
    pub fn limits(&self) -> Limits {
        self.catalog().program.limits
    }

    /// Whether it has the [built-in cards](LibraryBuilder::samples).
    pub fn has_samples(&self) -> bool {
        self.catalog().has_pool()
    }

    /// Whether a card goes by this name: its full one, or its front face's.
    pub fn has_card(&self, name: &str) -> bool {
        self.catalog().find_card(name).is_some()
    }

    /// The name of every face of every card, sorted.
    pub fn card_names(&self) -> Vec<&str> {
        self.catalog().card_names().map(|name| &**name).collect()
    }

    /// A card's rules text, written from its script; `None` if no card goes by this name.
    pub fn rules_text(&self, name: &str) -> Option<RulesText> {
        let program = &self.catalog().program;
        let card = &program[self.catalog().find_card(name)?];
        Some(self.english().rules_text(card, program, self.sources()))
    }

    /// The name of the file that holds a card's script, and that script; `None` if no card goes by
    /// this name. Built-in cards that the importer wrote are in `<built in>/cards/imported/`.
    pub fn script_of(&self, name: &str) -> Option<(&str, &str)> {
        let span = self.catalog().program[self.catalog().find_face(name)?].faces[0].span;
        Some((&self.sources().file(span.file).name, self.sources().text(span)))
    }

    /// The rules text of the cards whose script's name passes a test, in the order written.
    #[doc(hidden)]
    pub fn rules_texts(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<RulesText> {
        let program = &self.catalog().program;
        let cards = program.cards.early().iter().filter(|card| {
            card.role == CardRole::Card
                && is_wanted(&self.sources().file(card.faces[0].span.file).name)
        });
        cards.map(|card| self.english().rules_text(card, program, self.sources())).collect()
    }

    /// Reads the rules text of one face, and gives the ability lines of its script, unchecked.
    ///
    /// # Errors
    ///
    /// The first phrase that has no meaning, or more than one.
    #[doc(hidden)]
    pub fn read_rules_text(
        &self,
        name: &str,
        type_line: &str,
        text: &str,
    ) -> Result<String, WordingError> {
        self.english().script(name, type_line, text)
    }

    pub(super) fn spoken(&self) -> &super::ability_text::Spoken {
        &self.0.spoken
    }

    pub(super) fn english(&self) -> &English {
        self.0.english.get_or_init(|| English::new(&self.catalog().program, self.sources()))
    }

    pub(crate) fn catalog(&self) -> &Catalog {
        &self.0.catalog
    }

    pub(super) fn function(&self, id: ExternId) -> Option<&Function> {
        self.0.functions.get(id.0 as usize)?.as_ref()
    }

    pub(crate) fn sources(&self) -> &Sources {
        &self.0.sources
    }
}

impl fmt::Debug for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Library").finish_non_exhaustive()
    }
}
