//! Read-only views of a game, for its host. They show everything, and cost nothing to make.

use super::Game;
use crate::engine::{Characteristics, Counters, Kind, Object, ObjectId, PlayerId, Status, Thing};
use crate::ir::{CardType, Closed, Color, Mana, Step, Zone};

/// A player, as they are now. It shows hidden cards too: see [`Game::observe`].
#[derive(Clone, Copy)]
pub struct PlayerView<'a> {
    game: &'a Game,
    id: PlayerId,
}

/// An object as it is now or, once it has left its zone, as it last was. It shows a hidden card
/// too: see [`Game::observe`].
#[derive(Clone, Copy)]
pub struct ObjectView<'a> {
    game: &'a Game,
    id: ObjectId,
}

impl Game {
    /// Every player, in turn order.
    pub fn players(&self) -> impl Iterator<Item = PlayerView<'_>> {
        self.state().seats_from(PlayerId(0)).map(|id| PlayerView { game: self, id })
    }

    /// A player, unless the id is from a larger game.
    pub fn player(&self, id: PlayerId) -> Option<PlayerView<'_>> {
        self.players().nth(id.seat())
    }

    /// An object, unless the id is from another game or a later moment.
    pub fn object(&self, id: ObjectId) -> Option<ObjectView<'_>> {
        self.state().has_object(id).then_some(self.view(id))
    }

    /// The permanents, oldest first.
    pub fn battlefield(&self) -> impl Iterator<Item = ObjectView<'_>> {
        self.state().battlefield.iter().map(|id| self.view(*id))
    }

    /// The spells and abilities on the stack, bottom first.
    pub fn stack(&self) -> impl Iterator<Item = ObjectView<'_>> {
        self.state().stack.iter().map(|id| self.view(*id))
    }

    /// The turn's number, from 1 across all players. It is 0 until the first turn begins.
    pub fn turn(&self) -> u32 {
        self.state().turn.number
    }

    /// The current step or main phase.
    pub fn step(&self) -> Step {
        self.state().turn.step
    }

    /// Whose turn it is.
    pub fn active_player(&self) -> PlayerId {
        self.state().turn.active
    }

    /// How many actions were begun and then undone as illegal (733). Only options that can be
    /// completed are offered, so any number but 0 shows a fault in the interpreter.
    #[cfg(test)]
    pub(crate) fn undone_actions(&self) -> u32 {
        self.state().notes.undone
    }

    pub(crate) fn view(&self, id: ObjectId) -> ObjectView<'_> {
        ObjectView { game: self, id }
    }

    fn named_counters(&self, counters: &Counters) -> Vec<(String, i64)> {
        let program = &self.library().catalog().program;
        counters.iter().map(|(kind, count, _)| (program.counter_name(kind), count)).collect()
    }
}

impl<'a> PlayerView<'a> {
    /// The id that decisions use.
    pub fn id(self) -> PlayerId {
        self.id
    }

    /// Their name.
    pub fn name(self) -> &'a str {
        &self.game.player_names()[self.id.seat()]
    }

    /// Their life total.
    pub fn life(self) -> i64 {
        self.game.state().player(self.id).life
    }

    /// Whether they have lost or left the game.
    pub fn has_lost(self) -> bool {
        self.game.state().player(self.id).status == Status::Lost
    }

    /// Their unspent mana.
    pub fn pool(self) -> Mana {
        self.game.state().player(self.id).pooled_mana()
    }

    /// Each kind of counter that they have, and how many.
    pub fn counters(self) -> Vec<(String, i64)> {
        self.game.named_counters(&self.game.state().player(self.id).counters)
    }

    /// What they control on the battlefield or the stack, or own in another zone. A library is
    /// top first, and a graveyard bottom first.
    pub fn zone(self, zone: Zone) -> impl Iterator<Item = ObjectView<'a>> {
        let objects = self.game.state().zone(zone, self.id).iter().map(|id| self.game.view(*id));
        let shared = matches!(zone, Zone::Battlefield | Zone::Stack);
        objects.filter(move |object| !shared || object.controller() == self.id)
    }
}

impl<'a> ObjectView<'a> {
    fn object(self) -> &'a Object {
        self.game.state().object(self.id)
    }

    fn now(self) -> &'a Characteristics {
        self.game.state().characteristics(self.id)
    }

    /// The id that decisions use.
    pub fn id(self) -> ObjectId {
        self.id
    }

    /// Its name, if it has one. An ability bears its source's.
    pub fn name(self) -> Option<&'a str> {
        self.now().name.as_deref()
    }

    /// Whether a player may know which card it is.
    pub fn is_known_to(self, player: PlayerId) -> bool {
        self.game.state().knows(player, self.id)
    }

    /// Where it is.
    pub fn zone(self) -> Zone {
        self.object().zone
    }

    /// Its owner.
    pub fn owner(self) -> PlayerId {
        self.object().owner
    }

    /// Its controller or, where it has none, its owner (108.4a).
    pub fn controller(self) -> PlayerId {
        self.game.state().controller(self.id)
    }

    /// Its mana cost, if it has one.
    pub fn mana_cost(self) -> Option<&'a Mana> {
        self.now().mana_cost.as_deref()
    }

    /// Its colours.
    pub fn colors(self) -> Vec<Color> {
        self.now().colors.iter().collect()
    }

    /// Its types, such as `Legendary Creature - Elf Druid`.
    pub fn type_line(self) -> String {
        let (now, program) = (self.now(), &self.game.library().catalog().program);
        let types =
            now.supertypes.iter().map(Closed::word).chain(now.types.iter().map(Closed::word));
        let mut words: Vec<_> = types.map(|word| word[..1].to_uppercase() + &word[1..]).collect();
        if !now.subtypes.is_empty() {
            words.push("-".to_owned());
        }
        words.extend(now.subtypes.iter().map(|s| program.subtypes.word(s.0).replace('_', " ")));
        words.join(" ")
    }

    /// Its power and toughness, if it is a creature.
    pub fn size(self) -> Option<(i64, i64)> {
        self.now().is(CardType::Creature).then_some((self.now().power, self.now().toughness))
    }

    /// The names of its keywords, each once.
    pub fn keywords(self) -> Vec<&'a str> {
        let catalog = self.game.library().catalog();
        let mut names = Vec::new();
        for keyword in self.now().abilities.iter().filter_map(|ability| ability.keywords.outer) {
            if !names.contains(&catalog.keyword_name(keyword)) {
                names.push(catalog.keyword_name(keyword));
            }
        }
        names
    }

    /// Whether it is a token.
    pub fn is_token(self) -> bool {
        self.object().kind == Kind::Token
    }

    /// Whether it is an ability on the stack.
    pub fn is_ability(self) -> bool {
        self.object().kind == Kind::Ability
    }

    /// Whether it is tapped.
    pub fn is_tapped(self) -> bool {
        self.object().tapped
    }

    /// The objects of its name that its controller has in its zone, oldest first.
    pub(crate) fn namesakes(self) -> Vec<ObjectId> {
        let is_namesake = |id: &ObjectId| {
            let other = self.game.view(*id);
            other.controller() == self.controller() && other.name() == self.name()
        };
        let zone = self.game.state().zone(self.zone(), self.owner());
        let mut namesakes: Vec<_> = zone.iter().copied().filter(is_namesake).collect();
        namesakes.sort_unstable();
        namesakes
    }

    /// Its place among those, from 1, and how many there are. A scenario writes it after an `@`.
    pub(crate) fn rank_among_namesakes(self) -> (usize, usize) {
        let namesakes = self.namesakes();
        (namesakes.partition_point(|other| *other <= self.id), namesakes.len())
    }

    /// Whether it is a creature that is too new to attack or to pay {T} (302.6).
    pub fn is_summoning_sick(self) -> bool {
        self.game.state().is_summoning_sick(self.id)
    }

    /// Whether it is face down.
    pub fn is_face_down(self) -> bool {
        self.object().face_down.is_some()
    }

    /// The damage marked on it.
    pub fn damage(self) -> i64 {
        self.object().damage
    }

    /// Each kind of counter on it, and how many.
    pub fn counters(self) -> Vec<(String, i64)> {
        self.game.named_counters(&self.object().counters)
    }

    /// What it is attached to.
    pub fn attached_to(self) -> Option<Thing> {
        self.object().host
    }

    /// What it attacks.
    pub fn attacking(self) -> Option<Thing> {
        self.object().attack.map(|attack| attack.target)
    }

    /// What it blocks, if it is a blocking creature.
    pub fn blocking(self) -> Option<&'a [ObjectId]> {
        self.object().blocking.as_deref()
    }

    /// The targets of a spell or ability.
    pub fn targets(self) -> Vec<Thing> {
        self.object().stack.iter().flat_map(|entry| &entry.targets).map(|t| t.thing).collect()
    }
}
