//! Rules text, both ways: IR → terms ⇄ words ⇄ text, and terms → script.
//!
//! `grammar/english` holds the sentence structure, and `says` clauses the vocabulary.

mod discourse;
mod generate;
mod grammar;
mod lexicon;
mod lift;
mod matching;
mod names;
mod paragraphs;
mod parse;
mod read;
mod render;
mod rules;
mod script;
mod sense;
mod shape;
mod spelling;
mod term;
#[cfg(test)]
mod tests;
mod text;
mod tokens;
mod vocabulary;

pub(crate) use rules::categories;
pub use text::{RulesText, WordingError};
pub(crate) use vocabulary::{LABELS, slot_category};

use crate::ir::Program;
use crate::text::Sources;
use grammar::{Category, Grammar};
use lexicon::Lexicon;

/// The grammar of one program's words.
pub(crate) struct English {
    lexicon: Lexicon,
    grammar: Grammar,
    /// The categories of a paragraph: an ability, and the instructions of a spell.
    line: Category,
    instructions: Category,
}

impl English {
    /// A rule about a word that the program lacks is left out.
    pub fn new(program: &Program, sources: &Sources) -> English {
        English::with_rules(program, sources, &rules::built_in()).0
    }

    /// With these files of rules, each a name and a text. Also gives what is wrong with them.
    pub fn with_rules(
        program: &Program,
        sources: &Sources,
        files: &[(String, &str)],
    ) -> (English, Vec<String>) {
        let lexicon = Lexicon::new(program);
        let mut builder =
            rules::Builder { grammar: Grammar::new(), lexicon: &lexicon, is_own: false };
        let mut faults = builder.add_vocabulary(program, sources);
        for (name, text) in files {
            faults.extend(builder.add_file(name, text));
        }
        let mut grammar = builder.grammar;
        let [line, instructions] = ["line", "instructions"].map(|name| grammar.category(name));
        grammar.finish();
        faults.extend(grammar.empty_categories().map(|name| format!("no rule supplies `{name}`")));
        (English { lexicon, grammar, line, instructions }, faults)
    }
}
