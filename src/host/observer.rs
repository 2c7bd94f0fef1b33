//! Builds an [`Observation`], so that nothing in it depends on what its viewer may not know.

use super::Game;
use super::observation::*;
use crate::engine::{Choice, Decision, Kind, ObjectId, PlayerId, Question, State, Thing};
use crate::ir::{EventKind, Field, Zone};
use std::collections::BTreeMap;

/// Stand-in ids count from here, far above any that a game gives out.
const FIRST_ALIAS: u32 = 1 << 30;

impl Game {
    /// The position and the open decision, as far as a viewer may know them. Unlike the rest of a
    /// game's methods, this and [`events`](Game::events) give data that is safe to show to them.
    ///
    /// ```
    /// use cardscript::{Game, Library, Setup, Viewer};
    ///
    /// let library = Library::builder().samples(false).build()?;
    /// let game = Game::new(&library, &Setup::new().position(r#"A hand "Wastes""#))?;
    /// let seen = game.observe(Viewer::Public);
    /// assert_eq!((seen.players[0].hand_size, seen.players[0].hand.len()), (1, 0));
    /// assert_eq!(game.observe(seen.players[0].id).players[0].hand.len(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn observe(&self, viewer: impl Into<Viewer>) -> Observation {
        let (state, eyes) = (self.state(), viewer.into().eyes());
        let mut observer = Observer::new(self, eyes);
        let permanents = state.battlefield.iter().chain(&state.notes.phased_out);
        let is_asked = |open: &&Decision| eyes.is_none_or(|viewer| viewer == open.player);
        // It comes first, so that it has the same stand-in ids as when it is asked for alone.
        let decision = self.decision().filter(is_asked).map(|open| observer.decision(open));
        Observation {
            turn: self.turn(),
            step: self.step(),
            active_player: self.active_player(),
            players: self.players().map(|player| observer.player(player.id())).collect(),
            battlefield: permanents.map(|id| observer.object(*id)).collect(),
            stack: state.stack.iter().map(|id| observer.object(*id)).collect(),
            decision,
            outcome: self.outcome(),
            seed: eyes.is_none().then(|| self.seed()),
        }
    }

    /// The open decision as the player who makes it may know it: the `decision` of their
    /// [observation](Game::observe), and quicker to get.
    pub fn seen_decision(&self) -> Option<SeenDecision> {
        self.decision().map(|open| Observer::new(self, Some(open.player)).decision(open))
    }

    /// Whether a viewer may follow an object by its id. That of a card in a library tells where it
    /// came from, through any shuffle, and that of a card in a hand tells when it was drawn.
    pub(super) fn can_follow(&self, id: ObjectId, eyes: Option<PlayerId>) -> bool {
        let object = self.state().object(id);
        eyes.is_none_or(|viewer| match object.zone {
            _ if object.kind != Kind::Card => true,
            Zone::Library => false,
            zone => !zone.is_hidden() || object.owner == viewer,
        })
    }
}

struct Observer<'a> {
    game: &'a Game,
    state: &'a State,
    eyes: Option<PlayerId>,
    aliases: BTreeMap<ObjectId, ObjectId>,
}

impl<'a> Observer<'a> {
    fn new(game: &'a Game, eyes: Option<PlayerId>) -> Self {
        Observer { game, state: game.state(), eyes, aliases: BTreeMap::new() }
    }

    fn knows(&self, id: ObjectId) -> bool {
        self.eyes.is_none_or(|viewer| self.state.knows(viewer, id))
    }

    fn id(&mut self, id: ObjectId) -> ObjectId {
        if self.game.can_follow(id, self.eyes) {
            return id;
        }
        let next = ObjectId(FIRST_ALIAS + self.aliases.len() as u32);
        *self.aliases.entry(id).or_insert(next)
    }

    fn thing(&mut self, thing: Thing) -> Thing {
        match thing {
            Thing::Object(id) => Thing::Object(self.id(id)),
            Thing::Player(_) => thing,
        }
    }

    fn player(&mut self, id: PlayerId) -> SeenPlayer {
        let (state, game) = (self.state, self.game);
        let player = game.player(id).expect("the id is from this game");
        let held = |kind| {
            let is_held = move |object: &ObjectId| {
                state.object(*object).kind == kind && state.controller(*object) == id
            };
            state.notes.watchers.iter().copied().filter(is_held)
        };
        let designations = held(Kind::Designation).filter_map(|it| game.view(it).name());
        let mut command = self.pile(Zone::Command, id);
        command.extend(held(Kind::Emblem).map(|emblem| self.object(emblem)));
        SeenPlayer {
            id,
            name: player.name().to_owned(),
            life: player.life(),
            has_lost: player.has_lost(),
            pool: if player.pool().is_empty() { String::new() } else { player.pool().to_string() },
            counters: player.counters().into_iter().collect(),
            designations: designations.map(str::to_owned).collect(),
            hand_size: state.zone(Zone::Hand, id).len(),
            hand: self.known_part(Zone::Hand, id),
            library_size: state.zone(Zone::Library, id).len(),
            library: self.library(id),
            graveyard: self.pile(Zone::Graveyard, id),
            exile: self.pile(Zone::Exile, id),
            command,
            outside: self.known_part(Zone::Outside, id),
        }
    }

    fn pile(&mut self, zone: Zone, owner: PlayerId) -> Vec<SeenObject> {
        self.state.zone(zone, owner).iter().map(|id| self.object(*id)).collect()
    }

    /// Another player's cards are sorted by name, as the options among them are.
    fn known_part(&mut self, zone: Zone, owner: PlayerId) -> Vec<SeenObject> {
        let cards = self.state.zone(zone, owner).iter().copied();
        let mut known: Vec<_> = cards.filter(|id| self.knows(*id)).collect();
        if self.eyes.is_some_and(|viewer| viewer != owner) {
            known.sort_by_key(|id| self.game.view(*id).name());
        }
        known.into_iter().map(|id| self.object(id)).collect()
    }

    fn library(&mut self, owner: PlayerId) -> Vec<SeenObject> {
        let cards = self.state.zone(Zone::Library, owner).iter().copied().enumerate();
        let mut known: Vec<_> = cards.filter(|(_, id)| self.knows(*id)).collect();
        let is_unordered = self.eyes.is_some() && !known.is_empty() && self.is_searched(owner);
        if is_unordered {
            known.sort_by_key(|(_, id)| (self.game.view(*id).name(), *id));
        }
        let place = |(at, id)| SeenObject {
            position: Some(at).filter(|_| !is_unordered),
            ..self.object(id)
        };
        known.into_iter().map(place).collect()
    }

    /// Whether a library has been searched, and not shuffled since.
    fn is_searched(&self, owner: PlayerId) -> bool {
        let latest = self.state.history.iter().rev().find_map(|event| match event.kind {
            EventKind::SEARCHES if event.get(Field::OWNER).player() == Some(owner) => Some(true),
            EventKind::SHUFFLES if event.who() == Some(owner) => Some(false),
            _ => None,
        });
        latest.unwrap_or(false)
    }

    fn object(&mut self, id: ObjectId) -> SeenObject {
        let (view, object, known) = (self.game.view(id), self.state.object(id), self.knows(id));
        // A face-down permanent or spell has characteristics of its own, which are public (708.2).
        let face = Some(view).filter(|_| known || object.face_down.is_some());
        let size = face.and_then(|face| face.size());
        let printed = object.printed.name.as_deref().filter(|_| known && object.kind == Kind::Card);
        SeenObject {
            id: self.id(id),
            name: face.and_then(|face| face.name()).map(str::to_owned),
            card: printed.map(str::to_owned),
            owner: view.owner(),
            controller: view.controller(),
            position: None,
            mana_cost: face.and_then(|face| face.mana_cost()).map(ToString::to_string),
            colors: face.map(|face| face.colors()).unwrap_or_default(),
            type_line: face.map(|face| face.type_line()).unwrap_or_default(),
            power: size.map(|(power, _)| power),
            toughness: size.map(|(_, toughness)| toughness),
            keywords: face.iter().flat_map(|face| face.keywords()).map(str::to_owned).collect(),
            token: view.is_token(),
            ability: view.is_ability(),
            tapped: view.is_tapped(),
            face_down: view.is_face_down() || object.concealed,
            phased_out: object.phased_out.is_some(),
            summoning_sick: view.zone() == Zone::Battlefield && view.is_summoning_sick(),
            damage: view.damage(),
            counters: view.counters().into_iter().collect(),
            attached_to: view.attached_to().map(|host| self.thing(host)),
            attacking: view.attacking(),
            blocking: view.blocking().map(<[_]>::to_vec),
            targets: view.targets().into_iter().map(|target| self.thing(target)).collect(),
        }
    }

    fn decision(&mut self, decision: &Decision) -> SeenDecision {
        let game = self.game;
        let option =
            |choice| SeenOption { choice: self.choice(choice), text: game.describe(choice) };
        SeenDecision {
            options: decision.options.iter().map(option).collect(),
            player: decision.player,
            on_behalf_of: decision.on_behalf_of,
            question: match decision.question {
                Question::Divide(target) => Question::Divide(self.thing(target)),
                other => other,
            },
            text: game.prompt().unwrap_or_default(),
            source: decision.source.map(|source| self.id(source)),
            default: decision.default,
            pick: decision.pick,
        }
    }

    fn choice(&mut self, choice: &Choice) -> Choice {
        let mut seen = choice.clone();
        match &mut seen {
            Choice::Play { card: id, .. }
            | Choice::Cast(id)
            | Choice::Activate { source: id, .. }
            | Choice::Ability { source: id, .. }
            | Choice::Thing(Thing::Object(id)) => *id = self.id(*id),
            _ => {}
        }
        seen
    }
}
