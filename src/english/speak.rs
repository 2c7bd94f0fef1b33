//! Says the abilities of a card. Words are kept only if they read back with the same meaning.

use super::discourse::Discourse;
use super::lift::Lifter;
use super::listen::Printed;
use super::say::Speaker;
use super::spelling::Voice;
use super::term::Term;
use super::{English, RulesText, WordingError, names, script};
use crate::ir::{AbilityUse, CardDef, Face, Program, Supertype};
use crate::text::Sources;

/// How many rules are tried without, one at a time, when words read back wrongly.
const MOST_RETRIES: usize = 48;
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
        let (mut banned, mut misread, mut work) = (vec![0], None, 0);
        while let Some(ban) = banned.pop().filter(|_| work < MOST_WORK) {
            let mut speaker =
                Speaker::new(&self.grammar, speech.saying.clone(), speech.said.clone(), ban);
            let is_said = speaker.say(goal, term) || speaker.say_longhand(goal, term);
            work += speaker.work;
            if !is_said {
                match ban {
                    0 => return Err(self.smallest_call(&speaker)),
                    _ => continue,
                }
            }
            let words: Vec<&str> = speaker.words.iter().map(|it| &**it).collect();
            let (text, mut reading) = (speech.voice.spell(&words, true), speech.reading.clone());
            let read = self.lines(speech.card, &text, &mut reading).or_else(|_| {
                // The card may be named for a word that its text uses.
                reading = speech.reading.clone();
                self.lines(Printed { name: "", ..speech.card }, &text, &mut reading)
            });
            if read.is_ok_and(|it| matches!(&it[..], [read] if names::meaning(&self.lexicon, &reading.values, read) == meant)) {
                if let ["Enchant", noun @ ("creature" | "land" | "artifact")] | ["Enchant", noun @ "creature", "you", "control"] = words[..] {
                    speech.voice.bearer = Some(noun.to_owned());
                }
                let is_listed = line.word().is_some() && words[0].starts_with(|it: char| it.is_ascii_lowercase()) && !text.ends_with('.');
                (speech.saying, speech.said, speech.reading) = (speaker.discourse, speaker.said, reading);
                return Ok((text, is_listed));
            }
            if ban == 0 {
                for origin in speaker.used {
                    banned.extend(
                        (banned.len() < MOST_RETRIES && !banned.contains(&origin))
                            .then_some(origin),
                    );
                }
                banned.reverse();
                misread = Some(WordingError::Ambiguous(text));
            }
        }
        Err(misread)
    }

    /// The innermost call that has no wording, or none for its arguments.
    fn smallest_call(&self, speaker: &Speaker) -> Option<WordingError> {
        let is_to_blame = |it: &&Term| {
            let is_unworded = self.lexicon.entry(it).is_some_and(|it| it.wordings.is_empty());
            !speaker.spoken.contains(it) && (is_unworded || !it.parts().is_empty())
        };
        let call = speaker.tried.iter().filter(is_to_blame).min_by_key(|it| (it.size(), *it))?;
        Some(WordingError::Unsayable(script::quote(&self.lexicon, call, &speaker.discourse.values)))
    }
}
