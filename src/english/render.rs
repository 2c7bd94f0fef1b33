//! Says the abilities of a card. Words are kept only if they read back with the same meaning.

use super::discourse::Discourse;
use super::generate::Generator;
use super::lift::Lifter;
use super::paragraphs::Printed;
use super::spelling::Voice;
use super::term::Term;
use super::{English, RulesText, WordingError, names, script};
use crate::ir::{AbilityUse, CardDef, Face, Program, Supertype};
use crate::text::Sources;

/// How many rules are done without at once, when words read back wrongly.
const MOST_BANNED: usize = 2;
/// Bounds the rules tried for one way of saying an ability.
const MOST_TRIES: usize = 200_000;
/// Bounds the rules tried for one ability, as a game waits for its label.
const MOST_WORK: usize = 1_000_000;

/// A face's text so far.
struct Speech<'a> {
    card: Printed<'a>,
    voice: Voice,
    saying: Discourse<'a>,
    said: Vec<usize>,
    reading: Discourse<'a>,
}

impl English {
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
        let voice = Voice::of(face, program);
        let is_legendary = face.supertypes.contains(Supertype::Legendary);
        let card = Printed { name: &face.name, is_spell: voice.is_spell, is_legendary };
        let quote = |span| WordingError::Unsayable(sources.text(span).to_owned());
        let mut lifter = Lifter::new(program, &self.lexicon);
        let lifted = face.abilities.iter().map(|line| {
            let span =
                if let AbilityUse::Ability(id) = line { program[*id].span } else { face.span };
            (span, lifter.printed(line, span))
        });
        let lifted: Vec<_> = lifted.collect();
        let mut speech = Speech {
            card,
            voice,
            saying: self.discourse(card),
            said: Vec::new(),
            reading: self.discourse(card),
        };
        speech.saying.values = lifter.values;
        let mut paragraphs: Vec<Result<String, WordingError>> = Vec::new();
        let mut is_list = false;
        for (span, term) in lifted {
            let said = term.map_err(quote).and_then(|it| {
                self.line(&it, &mut speech).map_err(|it| it.unwrap_or_else(|| quote(span)))
            });
            // Keywords without a capital share a line.
            let is_listed = said.as_ref().is_ok_and(|it| it.1);
            match (said, paragraphs.last_mut()) {
                (Ok((text, _)), Some(Ok(list))) if is_list && is_listed => {
                    *list = format!("{list}, {}{}", text[..1].to_lowercase(), &text[1..]);
                }
                (said, _) => paragraphs.push(said.map(|it| it.0)),
            }
            is_list = is_listed;
        }
        paragraphs
    }

    /// The words of one ability, and whether they can join a list of keywords.
    fn line<'a>(
        &'a self,
        line: &Term,
        speech: &mut Speech<'a>,
    ) -> Result<(String, bool), Option<WordingError>> {
        let (goal, term) = match line.view() {
            ("spell", [_, body, rest @ ..]) if rest.iter().all(|it| it.is("nil")) => {
                (self.instructions, body)
            }
            _ => (self.line, line),
        };
        speech.saying.start_ability();
        let meant = names::meaning(&self.lexicon, &speech.saying.values, line);
        // Each entry is the rules to do without, and the last is tried next.
        let (mut attempts, mut misread, mut work) = (vec![Vec::new()], None, 0);
        let mut most_tries = MOST_TRIES;
        while let Some(banned) = attempts.pop().filter(|_| work < MOST_WORK) {
            let (discourse, said) = (speech.saying.clone(), speech.said.clone());
            let mut generator =
                Generator::new(&self.grammar, discourse, said, banned.clone(), most_tries);
            let is_said = generator.generate(goal, term) || generator.generate_longhand(goal, term);
            work += generator.work;
            match is_said {
                false if banned.is_empty() => return Err(self.smallest_call(&generator)),
                false => continue,
                // Other words, if there are any, are not much harder to find than the first.
                true if banned.is_empty() => most_tries = most_tries.min(5_000 + 2 * work),
                true => {}
            }
            let words: Vec<&str> = generator.words.iter().map(|it| &**it).collect();
            let (text, mut reading) = (speech.voice.spell(&words, true), speech.reading.clone());
            let read = self.lines(speech.card, &text, &mut reading).or_else(|_| {
                // The card may be named for a word that its text uses.
                reading = speech.reading.clone();
                self.lines(Printed { name: "", ..speech.card }, &text, &mut reading)
            });
            let is_meant = |it: &Term| names::meaning(&self.lexicon, &reading.values, it) == meant;
            if read.is_ok_and(|it| matches!(&it[..], [only] if is_meant(only))) {
                speech.voice.note_bearer(&words);
                let is_lower = words[0].starts_with(|it: char| it.is_ascii_lowercase());
                let is_listed = line.word().is_some() && is_lower && !text.ends_with('.');
                (speech.saying, speech.said, speech.reading) =
                    (generator.discourse, generator.said, reading);
                return Ok((text, is_listed));
            }
            attempts.extend(retries(&banned, &generator.discourse.used, &reading.used));
            misread.get_or_insert(WordingError::Ambiguous(text));
        }
        Err(misread)
    }

    /// The innermost call that has no wording, or none for its arguments.
    fn smallest_call(&self, generator: &Generator) -> Option<WordingError> {
        let is_to_blame = |it: &&Term| {
            let is_unworded = self.lexicon.entry(it).is_some_and(|it| it.wordings.is_empty());
            !generator.spoken.contains(it) && (is_unworded || !it.parts().is_empty())
        };
        let call = generator.tried.iter().filter(is_to_blame).min_by_key(|it| (it.size(), *it))?;
        Some(WordingError::Unsayable(script::quote(
            &self.lexicon,
            call,
            &generator.discourse.values,
        )))
    }
}

/// What to do without next, the likeliest last. Words read back wrongly where a rule that said them
/// is not the one that read them.
fn retries(banned: &[usize], said: &[usize], read: &[usize]) -> Vec<Vec<usize>> {
    let uses = |rules: &[usize], origin: &usize| rules.iter().filter(|it| *it == origin).count();
    let firsts = said.iter().enumerate().filter(|(at, origin)| !said[..*at].contains(origin));
    let (suspects, others): (Vec<_>, Vec<_>) =
        firsts.map(|it| *it.1).partition(|origin| uses(said, origin) > uses(read, origin));
    let candidates = match banned.len() {
        0 => [suspects, others].concat(),
        1..MOST_BANNED => suspects,
        _ => Vec::new(),
    };
    candidates.into_iter().rev().map(|origin| [banned, &[origin]].concat()).collect()
}
