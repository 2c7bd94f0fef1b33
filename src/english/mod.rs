//! Rules text, both ways: IR ⇄ terms ⇄ terms with pronouns ⇄ tokens ⇄ text.
//!
//! `grammar/english.rules` holds the sentence structure, and `says` clauses the vocabulary.

mod discourse;
mod grammar;
mod lexicon;
mod lift;
mod read;
mod say;
mod script;
mod term;
#[cfg(test)]
mod tests;
mod text;
mod tokens;
mod vocabulary;

pub use text::{RulesText, WordingError};

use crate::ir::{AbilityUse, CardDef, CardType, Face, Program, Supertype};
use crate::text::{Sources, Span};
use discourse::Discourse;
use grammar::{Category, Grammar};
use lexicon::Lexicon;
use lift::Lifter;
use read::Stuck;
use std::collections::BTreeMap;
use term::{Term, form, list};
use tokens::Voice;

/// The grammar of one program's words.
pub(crate) struct English {
    lexicon: Lexicon,
    grammar: Grammar,
    /// The categories of a paragraph: on a permanent, and on an instant or sorcery.
    paragraphs: [Category; 2],
}

impl English {
    pub fn new(program: &Program) -> English {
        let (lexicon, mut grammar) = (Lexicon::new(program), Grammar::new());
        vocabulary::add_vocabulary(&mut grammar, &lexicon, program);
        grammar.add_structure(&lexicon);
        let paragraphs = ["permanent_line", "spell_line"].map(|name| grammar.category(name));
        English { lexicon, grammar, paragraphs }
    }

    pub fn rules_text(&self, card: &CardDef, program: &Program, sources: &Sources) -> RulesText {
        let faces = card
            .faces
            .iter()
            .map(|face| (face.name.to_string(), self.face(face, program, sources)));
        RulesText { faces: faces.collect() }
    }

    fn face(
        &self,
        face: &Face,
        program: &Program,
        sources: &Sources,
    ) -> Vec<Result<String, WordingError>> {
        let mut voice = voice(face, program);
        let quote = |span| WordingError::Unsayable(sources.text(span).to_owned());
        let keyword = self.grammar.find("keyword");
        let mut lines: Vec<(Span, Result<Term, WordingError>)> = Vec::new();
        for line in &face.abilities {
            let span =
                if let AbilityUse::Ability(id) = line { program[*id].span } else { face.span };
            let mut lifter = Lifter::new(program, &self.lexicon);
            let mut term = lifter.line(line, span).map_err(quote).and_then(|term| {
                Discourse::new(&self.lexicon, Some(lifter.values))
                    .walk(&term)
                    .map_err(|_| quote(span))
            });
            if let Ok(call) = &term
                && keyword.is_some_and(|it| say::say(&self.grammar, it, call).is_ok())
            {
                let earlier = lines.pop_if(|it| it.1.as_ref().is_ok_and(|it| it.is("keywords")));
                let earlier = earlier.and_then(|it| it.1.ok()).map(|it| it.parts[0].items());
                let keywords = earlier.into_iter().flatten().chain([call.clone()]);
                term = Ok(form("keywords", [list(keywords.collect())]));
            }
            lines.push((span, term));
        }
        let mut say = |span, term: Term| {
            let goal = self.paragraphs[usize::from(voice.is_spell)];
            let tokens = say::say(&self.grammar, goal, &term)
                .map_err(|stuck| self.smallest_call(&stuck).unwrap_or_else(|| quote(span)))?;
            if let [enchant, noun] = &tokens[..]
                && enchant == "Enchant"
                && ["creature", "land", "artifact"].contains(&noun.as_str())
            {
                voice.bearer = Some(noun.clone());
            }
            // Text that could be read in another way would mislead.
            let text = voice.speak(&tokens);
            let read = self.paragraph(&text, &voice)?;
            let is_faithful = self.lexicon.meaning(&read) == self.lexicon.meaning(&term)
                && Discourse::new(&self.lexicon, None).walk(&read).is_ok();
            if is_faithful { Ok(text) } else { Err(WordingError::Ambiguous(text)) }
        };
        lines.into_iter().map(|(span, term)| say(span, term?)).collect()
    }

    /// The innermost call that has no wording, or none for its arguments.
    fn smallest_call(&self, stuck: &[Term]) -> Option<WordingError> {
        let is_to_blame = |term: &&Term| {
            self.lexicon.entry(term).is_some_and(|it| !it.is_worded() || !term.parts.is_empty())
        };
        let call = stuck.iter().filter(is_to_blame).min_by_key(|it| (it.size(), *it))?;
        Some(WordingError::Unsayable(script::write(&self.lexicon, call, BTreeMap::new())))
    }

    /// The one meaning of a paragraph, in its shortest form.
    fn paragraph(&self, text: &str, voice: &Voice) -> Result<Term, WordingError> {
        let goal = self.paragraphs[usize::from(voice.is_spell)];
        let tokens = voice.hear(text);
        let ambiguous = || WordingError::Ambiguous(text.to_owned());
        let mut readings =
            read::read(&self.grammar, goal, &tokens).map_err(|stuck| match stuck {
                Stuck::Ambiguous => ambiguous(),
                Stuck::At(at) if at >= tokens.len() => WordingError::Unreadable(text.to_owned()),
                Stuck::At(at) => {
                    let length = tokens[at + 1..].iter().take_while(|it| *it != ".").count();
                    WordingError::Unreadable(voice.spell(&tokens[at..=at + length], false))
                }
            })?;
        // "Exile it instead" changes the event, and is not a second one (614.6).
        let edits = |reading: &Term| reading.count(&|it| it.is("edit")) > 0;
        if readings.iter().any(edits) {
            readings.retain(edits);
        }
        let best = readings.iter().min_by_key(|it| (it.size(), *it)).ok_or_else(ambiguous)?;
        let meaning = self.lexicon.meaning(best);
        if readings.iter().any(|other| self.lexicon.meaning(other) != meaning) {
            return Err(ambiguous());
        }
        Ok(best.clone())
    }

    /// The ability lines of a script for one face's rules text.
    pub fn script(&self, name: &str, type_line: &str, text: &str) -> Result<String, WordingError> {
        let is_spell = type_line.split_whitespace().any(|it| it == "Instant" || it == "Sorcery");
        let voice =
            Voice { name: name.to_owned(), itself: name.to_owned(), is_spell, bearer: None };
        let text = text.trim_start_matches('\u{feff}').replace("\n•", " •");
        let mut lines: Vec<(Term, String)> = Vec::new();
        for paragraph in text.lines().map(str::trim).filter(|it| !voice.hear(it).is_empty()) {
            let term = self.paragraph(paragraph, &voice)?;
            // All the instructions of a spell are one ability.
            match lines.iter_mut().find(|it| it.0.is("spell") && term.is("spell")) {
                Some((spell, words)) => {
                    *spell = form(
                        "spell",
                        [list([&*spell, &term].map(|it| it.parts[0].items()).concat())],
                    );
                    *words = format!("{words} {paragraph}");
                }
                None => lines.push((term, paragraph.to_owned())),
            }
        }
        let write = |(term, words): (Term, String)| {
            let mut discourse = Discourse::new(&self.lexicon, None);
            let term = discourse.walk(&term).map_err(|_| WordingError::Ambiguous(words))?;
            Ok(script::write(&self.lexicon, &term, discourse.values) + "\n")
        };
        lines.into_iter().map(write).collect()
    }
}

fn voice(face: &Face, program: &Program) -> Voice {
    let is_spell = [CardType::Instant, CardType::Sorcery].iter().any(|it| face.types.contains(*it));
    let name = face.name.to_string();
    let mut subtypes = face.subtypes.iter().map(|it| program.subtypes.word(it.0));
    let noun =
        subtypes.find(|it| ["Aura", "Equipment", "Vehicle", "Saga", "Class", "Siege"].contains(it));
    let types = [CardType::Creature, CardType::Land, CardType::Artifact, CardType::Enchantment];
    let card_type = types.into_iter().find(|it| face.types.contains(*it)).map(|it| it.to_string());
    let itself = match noun.map(str::to_owned).or(card_type) {
        _ if is_spell => name.clone(),
        Some(noun) if !face.supertypes.contains(Supertype::Legendary) => format!("this {noun}"),
        _ => name.split(',').next().unwrap_or_default().to_owned(),
    };
    Voice { name, itself, is_spell, bearer: None }
}
