//! The bounds on what a stranger's files can make a host do.

/// How large things may get. The defaults are well above real use; `docs/limits.md` lists them.
///
/// ```
/// let mut limits = cardscript::Limits::default();
/// limits.file_bytes = 8;
/// let builder = cardscript::Library::builder().limits(limits);
/// let refusal = builder.script("ox.card", "value oxen = 2").build().unwrap_err();
/// assert!(refusal.to_string().contains("limit of 8 bytes"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Limits {
    /// The size of a script, a scenario file or a decklist.
    pub file_bytes: usize,
    /// The size of a bundle or an IR file.
    pub bundle_bytes: usize,
    /// How deep the brackets and operators of one statement go. With every call written out, code
    /// may go five times as deep. Deeper code needs more stack in the thread that plays it.
    pub nesting: usize,
    /// The longest chain of definitions that use one another.
    pub definition_depth: usize,
    /// The nodes of one piece of code, with every call written out. A use of a keyword may stand
    /// for a hundredth as many abilities.
    pub expansion: usize,
    /// The players in a game. The rules are implemented for up to eight, whatever this says.
    pub players: usize,
    /// The cards of a decklist, sideboard included.
    pub deck_cards: usize,
    /// The objects that a game has held. A card is a new object each time that it changes zones.
    /// Tokens may bring the permanents up to a twentieth as many.
    pub objects: usize,
    /// The interpreter's work between one decision and the next, in units of about one call.
    pub work_per_decision: usize,
    /// The size of a request to `cardscript serve`, or of a saved game.
    pub request_bytes: usize,
}

impl Limits {
    pub(crate) const DEFAULT: Limits = Limits {
        file_bytes: 128 << 20,
        bundle_bytes: 1 << 30,
        nesting: 100,
        definition_depth: 64,
        expansion: 100_000,
        players: 8,
        deck_cards: 10_000,
        objects: 200_000,
        work_per_decision: 5_000_000,
        request_bytes: 16 << 20,
    };

    /// The bounds on code, none of them lower than the standard library may need.
    pub(crate) fn for_stdlib(self) -> Limits {
        Limits {
            nesting: self.nesting.max(Limits::DEFAULT.nesting),
            definition_depth: self.definition_depth.max(Limits::DEFAULT.definition_depth),
            expansion: self.expansion.max(Limits::DEFAULT.expansion),
            ..self
        }
    }

    /// How deep nodes may go, with every call written out.
    pub(crate) fn code_depth(&self) -> usize {
        self.nesting.max(Limits::DEFAULT.nesting).saturating_mul(5)
    }

    /// An ability costs the interpreter far more than a node does.
    pub(crate) fn keyword_abilities(&self) -> usize {
        (self.expansion / 100).max(100)
    }
}

impl Default for Limits {
    fn default() -> Limits {
        Limits::DEFAULT
    }
}
