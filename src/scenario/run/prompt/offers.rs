//! The open decision's options, as a list for a person to pick from.

use super::super::actions::object_of;
use super::Playthrough;
use crate::engine::{Choice, Decision, ObjectId, Question, Thing};
use crate::ir::{AbilityDef, AbilityKind, Node, Step, Zone};
use crate::text::Span;

/// How much of a script is quoted beside an option.
const MOST_QUOTED: usize = 60;

/// One entry of the list that a prompt shows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Offer {
    /// What the person types. Where the option is itself a number, it is that number.
    pub number: i64,
    /// The index among the decision's options.
    pub option: usize,
    /// The option in words.
    pub text: String,
    /// It is a mana ability that costs only {T}, offered with priority. These come last.
    pub is_plain_mana: bool,
}

impl Playthrough {
    /// The open decision as a question, unless the game is over.
    pub fn question(&self) -> Option<String> {
        let decision = self.game.decision()?;
        let question = self.game.prompt_with(&|thing| self.name_of(thing))?;
        let is_in_hand = |option: &Choice| match option {
            Choice::Thing(Thing::Object(id)) => self.game.view(*id).zone() == Zone::Hand,
            _ => false,
        };
        // The rules themselves ask for cards from a hand in two places (103.5, 514.1).
        let is_by_rule = decision.question == Question::Choose
            && decision.source.is_none()
            && decision.options.iter().all(is_in_hand);
        let purpose = match self.game.step() {
            _ if is_by_rule && self.game.turn() == 0 => " to put on the bottom of the library",
            Step::Cleanup if is_by_rule => " to discard",
            _ => return Some(question),
        };
        let left = decision.pick.map_or(1, |pick| pick.least.saturating_sub(pick.picked));
        let cards = if left == 1 { "a card".to_owned() } else { format!("{left} cards") };
        Some(format!("{}: choose {cards}{purpose}", self.name_of(Thing::Player(decision.player))))
    }

    /// The open decision's options. Of those that differ only in which copy of a card they take
    /// from a hand or a library, the first stands for all.
    pub fn offers(&self) -> Vec<Offer> {
        let Some(decision) = self.game.decision() else { return Vec::new() };
        let mut offers: Vec<Offer> = Vec::new();
        for (option, choice) in decision.options.iter().enumerate() {
            let text = self.words(decision, choice);
            let object = match choice {
                Choice::Thing(Thing::Object(id)) => Some(self.game.view(*id)),
                _ => object_of(choice).map(|id| self.game.view(id)),
            };
            let may_be_copy = object.is_some_and(|card| {
                matches!(card.zone(), Zone::Hand | Zone::Library)
                    && card.is_known_to(decision.player)
            });
            if !(may_be_copy && offers.iter().any(|earlier| earlier.text == text)) {
                let is_plain_mana =
                    decision.question == Question::Priority && self.is_plain_mana(choice);
                offers.push(Offer { number: 0, option, text, is_plain_mana });
            }
        }
        offers.sort_by_key(|offer| offer.is_plain_mana);
        let own_number = |offer: &Offer| match decision.options[offer.option] {
            Choice::Number(number) => Some(number),
            _ => None,
        };
        let mut last = offers.iter().filter_map(own_number).max().unwrap_or(0);
        for offer in &mut offers {
            offer.number = own_number(offer).unwrap_or_else(|| {
                last = last.saturating_add(1);
                last
            });
        }
        offers
    }

    /// What to call an object in front of the person: its name, with its label or, among
    /// permanents and spells of one name, the `@N` that tells it from the others.
    pub fn name_of(&self, thing: Thing) -> String {
        let name = self.game.name_of(thing, self.seat());
        let Thing::Object(id) = thing else { return name };
        let Some(object) = self.game.object(id) else { return name };
        match (super::spell::label(&self.game, &self.names, object.id()), object.zone()) {
            (Some(label), _) => format!("{name} as {label}"),
            (None, Zone::Battlefield | Zone::Stack) => match object.rank_among_namesakes() {
                (rank @ 1.., 2..) if self.game.state().object(object.id()).departure.is_none() => {
                    format!("{name}@{rank}")
                }
                _ => name,
            },
            _ => name,
        }
    }

    /// The script that defines a card.
    pub fn script_of(&self, card: &str) -> Option<String> {
        let library = self.game.library();
        let def = &library.catalog().program[library.catalog().find_face(card)?];
        let mut faces: Vec<_> =
            def.faces.iter().map(|face| library.sources().text(face.span)).collect();
        faces.dedup();
        Some(faces.join("\n"))
    }

    pub(super) fn is_plain_mana(&self, choice: &Choice) -> bool {
        let program = &self.game.library().catalog().program;
        self.ability(choice).is_some_and(|def| {
            let AbilityKind::Activated { cost, .. } = def.kind else { return false };
            let only_taps = match &program[cost] {
                Node::Costs(parts) => parts.iter().all(|part| program[*part] == Node::TapSymbol),
                node => *node == Node::TapSymbol,
            };
            def.derived.mana_ability && only_taps
        })
    }

    fn ability(&self, choice: &Choice) -> Option<&AbilityDef> {
        let Choice::Activate { source, index } = *choice else { return None };
        Some(&self.game.library().catalog().program[self.game.activated(source, index)?])
    }

    fn words(&self, decision: &Decision, choice: &Choice) -> String {
        let game = &self.game;
        let plain = game.describe(choice);
        match (choice, decision.question) {
            (Choice::Cast(card) | Choice::Play { card, .. }, _) => {
                let card = game.view(*card);
                let cost = card
                    .mana_cost()
                    .filter(|_| matches!(choice, Choice::Cast(_)) && card.zone() == Zone::Hand);
                plain
                    + &cost.map(|cost| format!(" {cost}")).unwrap_or_default()
                    + &self.whereabouts(card.id(), Zone::Hand)
            }
            (Choice::Activate { source, index }, _) => {
                let plain = game.describe_activation(*source, *index);
                let source_name = game.name_of(Thing::Object(*source), None);
                let mut text =
                    plain.replacen(&source_name, &self.name_of(Thing::Object(*source)), 1);
                text += &self.whereabouts(*source, Zone::Battlefield);
                match game.activated(*source, *index).filter(|_| !plain.contains(" using ")) {
                    Some(id) => match game.library().label_of(id) {
                        Some(english) => format!("{text}: {english}"),
                        None => {
                            let code = self.excerpt(game.library().catalog().program[id].span);
                            format!("{text}: {code}")
                        }
                    },
                    None => text,
                }
            }
            (Choice::Thing(thing @ Thing::Object(id)), _) => {
                let object = game.view(*id);
                let mut text = self.name_of(*thing);
                if object.zone() != Zone::Library
                    && (object.zone() != Zone::Hand || object.owner() != decision.on_behalf_of)
                {
                    text = format!("{}'s {text}", self.name_of(Thing::Player(object.controller())));
                }
                if let (Zone::Battlefield, Some((power, toughness))) =
                    (object.zone(), object.size())
                {
                    text += &format!(" {power}/{toughness}");
                }
                text += if object.is_tapped() { " (tapped)" } else { "" };
                text + &self.whereabouts(*id, Zone::Battlefield)
            }
            (Choice::Number(mode), Question::Modes) => {
                self.mode(decision, *mode).unwrap_or(format!("mode {mode}"))
            }
            (Choice::Yes, Question::Mulligan) => "take a mulligan".to_owned(),
            (Choice::No, Question::Mulligan) => "keep".to_owned(),
            (Choice::No, Question::Attack(_) | Question::Block(_)) => "nothing".to_owned(),
            (Choice::Done, Question::Payment) => "pay the rest automatically".to_owned(),
            _ => plain,
        }
    }

    fn mode(&self, decision: &Decision, number: i64) -> Option<String> {
        let ability = &self.game.library().catalog().program[self.game.modal(decision)?];
        let mode = ability.modal.as_ref()?.modes.get(usize::try_from(number - 1).ok()?)?;
        Some(self.game.mode_text(decision, number).unwrap_or_else(|| self.excerpt(mode.span)))
    }

    fn whereabouts(&self, id: ObjectId, usual: Zone) -> String {
        let zone = self.game.view(id).zone();
        if zone == usual { String::new() } else { format!(" ({zone})") }
    }

    fn excerpt(&self, span: Span) -> String {
        let words: Vec<_> = self.game.library().sources().text(span).split_whitespace().collect();
        let text = words.strip_prefix(&["activated"]).unwrap_or(&words).join(" ");
        match text.char_indices().nth(MOST_QUOTED) {
            Some((end, _)) => format!("{}...", &text[..end]),
            None => text,
        }
    }
}
