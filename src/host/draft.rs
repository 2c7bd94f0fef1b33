//! A grammar that is not built in, for `examples/wording.rs` to try without a rebuild.

use super::Library;
use crate::english::{English, RulesText, WordingError};

pub struct Draft<'l> {
    library: &'l Library,
    english: English,
    /// What is wrong with its rules, and with the library's `says` clauses.
    pub faults: Vec<String>,
}

impl Library {
    /// Each file is a name and a text. This is a tool for work on cardscript, and may change.
    #[doc(hidden)]
    pub fn draft_grammar(&self, files: &[(String, &str)]) -> Draft<'_> {
        let (english, faults) = English::with_rules(&self.catalog().program, self.sources(), files);
        Draft { library: self, english, faults }
    }
}

impl Draft<'_> {
    pub fn read(&self, name: &str, type_line: &str, text: &str) -> Result<String, WordingError> {
        self.english.script(name, type_line, text)
    }

    pub fn say(&self, name: &str) -> Option<RulesText> {
        let catalog = self.library.catalog();
        let card = &catalog.program[catalog.find_card(name)?];
        Some(self.english.rules_text(card, &catalog.program, self.library.sources()))
    }
}
