//! The rules text of single abilities, for labels and logs.

use super::{Game, Library};
use crate::engine::{Decision, ObjectId};
use crate::ir::{AbilityId, AbilityUse, CardDef, CardRole, Face, Layout};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

/// What has been put into English so far, as a game asks for the same few again and again.
#[derive(Default)]
pub(super) struct Spoken(Mutex<HashMap<AbilityId, Option<Arc<str>>>>);

impl Library {
    /// Some of the lines of a face in English, if they all have a wording.
    pub(crate) fn lines_text(&self, lines: Vec<AbilityUse>, face: &Face) -> Option<String> {
        let faces = vec![Face { abilities: lines, ..face.clone() }];
        let card = CardDef { role: CardRole::Card, layout: Layout::Normal, faces };
        let text = self.english().rules_text(&card, &self.catalog().program, self.sources());
        Some(text.to_string()).filter(|it| !it.is_empty() && text.gaps().next().is_none())
    }

    /// The same on one line, for an ability that is a line of any card or token.
    pub(crate) fn label_of(&self, ability: AbilityId) -> Option<Arc<str>> {
        let mut spoken = self.spoken().0.lock().unwrap_or_else(PoisonError::into_inner);
        let speak = || {
            let mut faces = self.catalog().program.cards.iter().flat_map(|card| &card.faces);
            let face = faces.find(|face| face.abilities.contains(&AbilityUse::Ability(ability)))?;
            Some(
                self.lines_text(vec![AbilityUse::Ability(ability)], face)?
                    .replace('\n', " ")
                    .into(),
            )
        };
        spoken.entry(ability).or_insert_with(speak).clone()
    }
}

impl Game {
    /// What an ability on the stack says, or said when it was there.
    pub(super) fn stack_text(&self, ability: ObjectId) -> Option<Arc<str>> {
        let entry = self.state().object(ability).stack.as_ref();
        self.library().label_of(entry.filter(|_| self.view(ability).is_ability())?.ability?)
    }

    /// The ability that a `Choice::Activate` names.
    pub(crate) fn activated(&self, source: ObjectId, index: u16) -> Option<AbilityId> {
        self.object(source)?;
        let abilities = self.consult(|engine| Ok(engine.activatable(source))).ok()?;
        abilities.get(usize::from(index))?.def
    }

    /// The ability whose modes a decision asks for.
    pub(crate) fn modal(&self, decision: &Decision) -> Option<AbilityId> {
        let (state, program) = (self.state(), &self.library().catalog().program);
        let source = decision.source?;
        let on_stack = state.object(source).stack.as_ref().and_then(|entry| entry.ability);
        let own = state.characteristics(source).abilities.iter().filter_map(|ability| ability.def);
        on_stack.into_iter().chain(own).find(|def| program[*def].modal.is_some())
    }

    /// What one of those modes says. They count from 1.
    pub(crate) fn mode_text(&self, decision: &Decision, number: i64) -> Option<String> {
        let ability = self.modal(decision)?;
        let count = self.library().catalog().program[ability].modal.as_ref()?.modes.len();
        let text = self.library().label_of(ability)?;
        let modes: Vec<_> = text.split('•').skip(1).collect();
        let mode = modes.get(usize::try_from(number).ok()?.checked_sub(1)?)?;
        (modes.len() == count).then(|| mode.trim().to_owned())
    }
}
