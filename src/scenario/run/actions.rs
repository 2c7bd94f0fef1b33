//! Finds the option that a `plays`, `casts`, `activates` or `turns up` line means.

use super::announce::Rest;
use super::driver::{Branches, Driver, Manner, open_options};
use super::failure::{Kind, Tried};
use super::names::{face_named, keyword, spelling};
use crate::engine::{Choice, Event, ObjectId, PlayerId, Thing};
use crate::host::is_ability;
use crate::ir::{self, EventKind, Zone};
use crate::scenario::ast::{self, Action, Announcement};
use std::collections::BTreeMap;

impl Driver<'_> {
    /// A loose cast that can wait for the stack does, rather than take a way that it does not name.
    pub fn act(&mut self, player: PlayerId, action: &Action) -> Tried {
        let (start, used) = (self.game.clone(), self.used.len());
        let Err(failure) = self.act_or_wait(player, action) else { return Ok(()) };
        if self.manner != Manner::Loose || !matches!(action, Action::Cast(..)) {
            return Err(failure);
        }
        let failure = failure.during(&self.game);
        self.game = start;
        self.used.truncate(used);
        self.takes_any_way = true;
        self.act_or_wait(player, action).map_err(|_| failure)
    }

    fn act_or_wait(&mut self, player: PlayerId, action: &Action) -> Tried {
        loop {
            self.settle()?;
            let (before, used) = (self.game.clone(), self.used.len());
            let tried = self.pass_to(player).and_then(|()| self.act_sparing(player, action));
            // What the line names may not exist until the stack has resolved.
            let may_wait =
                tried.as_ref().is_err_and(|f| matches!(f.kind, Kind::Illegal | Kind::Invalid));
            let can_wait = before.decision().is_some() && !before.state().stack.is_empty();
            if !(self.manner == Manner::Loose && may_wait && can_wait) {
                return tried;
            }
            self.game = before;
            self.used.truncate(used);
            self.resolve(Some(1))?;
        }
    }

    /// Fails on a name that matches nothing in the game, and on a keyword that does not exist.
    pub fn vet(&self, action: &Action) -> Tried {
        for thing in action.things() {
            self.names.require(&self.game, thing)?;
        }
        for name in action.keywords() {
            keyword(self.game.library().catalog(), name)?;
        }
        Ok(())
    }

    /// Takes an action for the player who has priority.
    pub fn act_now(&mut self, player: PlayerId, action: &Action) -> Tried {
        self.vet(action)?;
        let bare = Announcement::default();
        let (written, how) = match action {
            Action::PlayLand(object) | Action::TurnUp(object) => (object, &bare),
            Action::Cast(object, how) | Action::Activate(object, how) => (object, how),
            Action::Attack { .. } | Action::Block { .. } => {
                return self.declare(&[(player, action)]);
            }
        };
        let mut objects = self.names.objects(&self.game, written)?;
        // A face that is not showing names a card to cast or play, but not a source of abilities.
        if matches!(action, Action::Activate(..)) {
            let matcher = self.names.matcher(&self.game);
            objects.retain(|id| matcher.means(written, Thing::Object(*id)));
        }
        let mut offers: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (at, option) in open_options(&self.game).iter().enumerate() {
            offers.entry(object_of(option)).or_default().push((at, option));
        }
        let mut branches: Branches<Rest> = Vec::new();
        for object in &objects {
            let Some(offered) = offers.get(&Some(*object)) else { continue };
            for (choice, is_special) in self.meanings(action, written, *object) {
                let Some(&(option, _)) = offered.iter().find(|(_, it)| **it == choice) else {
                    continue;
                };
                let face = self.face_meant(written, *object);
                branches
                    .push((option, Rest::new(player, choice, is_special, face, how, self.mark())));
            }
        }
        if branches.is_empty() {
            return self.illegal(self.why_not(player, action, written, &objects));
        }
        if matches!(action, Action::Activate(..)) {
            self.narrow_by_mana(player, &mut branches);
        }
        self.explore(branches, Driver::announce)
    }

    fn face_meant(&self, written: &ast::Thing, card: ObjectId) -> Option<u8> {
        match written {
            ast::Thing::Named { name, .. } => face_named(&self.game, card, &name.text),
            ast::Thing::Bare(_) => None,
        }
    }

    /// What the line could mean for one object, offered or not, and whether each is a special action.
    fn meanings(
        &self,
        action: &Action,
        written: &ast::Thing,
        source: ObjectId,
    ) -> Vec<(Choice, bool)> {
        let how = match action {
            Action::Cast(..) => return vec![(Choice::Cast(source), false)],
            Action::PlayLand(_) => {
                let faces = self.face_meant(written, source).map_or(0..=1, |face| face..=face);
                return faces.map(|face| (Choice::Play { card: source, face }, true)).collect();
            }
            Action::Activate(_, how) => Some(how),
            _ => None,
        };
        let catalog = self.game.library().catalog();
        let mut number = 0;
        let mut found = Vec::new();
        for (index, (manner, keywords)) in (0..).zip(self.game.manners(source)) {
            number += u32::from(is_ability(manner));
            let is_meant = match how.map(|how| (how.using.first(), how.ability)) {
                Some((Some(name), _)) => catalog.is_called(keywords, &spelling(&name.text)),
                Some((None, wanted)) => is_ability(manner) && wanted.is_none_or(|n| n == number),
                None => {
                    manner == ir::Manner::FaceDown
                        || manner == ir::Manner::Special && self.game.view(source).is_face_down()
                }
            };
            found.extend(
                is_meant.then_some((Choice::Activate { source, index }, !is_ability(manner))),
            );
        }
        found
    }

    fn why_not(
        &self,
        player: PlayerId,
        action: &Action,
        written: &ast::Thing,
        objects: &[ObjectId],
    ) -> String {
        let (verb, usual_zone) = match action {
            Action::PlayLand(_) => ("play", Zone::Hand),
            Action::Cast(..) => ("cast", Zone::Hand),
            Action::TurnUp(_) => ("turn up", Zone::Battlefield),
            _ => ("activate", Zone::Battlefield),
        };
        let likeliest = objects.iter().map(|id| self.game.view(*id)).min_by_key(|object| {
            (
                object.controller() != player,
                object.zone() != usual_zone,
                object.zone() == Zone::Library,
            )
        });
        let meanings =
            likeliest.map(|o| self.meanings(action, written, o.id())).unwrap_or_default();
        let reason = match meanings.first() {
            Some((choice, _)) => {
                self.game.why_not(player, choice).unwrap_or("it is not possible now")
            }
            None => "it has no such ability",
        };
        format!("{} cannot {verb} {written}: {reason}", self.names.players[player.seat()])
    }
}

pub(super) fn object_of(action: &Choice) -> Option<ObjectId> {
    match action {
        Choice::Play { card, .. } | Choice::Cast(card) => Some(*card),
        Choice::Activate { source, .. } => Some(*source),
        _ => None,
    }
}

/// Whether an event is the one that ends this cast or activation (601.2i, 602.2b).
pub(super) fn completes(event: &Event, action: &Choice) -> bool {
    match action {
        Choice::Cast(_) => event.kind == EventKind::CASTS,
        _ => event.kind == EventKind::ACTIVATES && event.what() == object_of(action),
    }
}
