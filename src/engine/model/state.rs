//! The whole state of a game. It is a value: a clone is a fork, and costs the same at any size.

use super::{
    Characteristics, Counters, CowBox, Derived, Effect, Event, Flow, Notes, Object, ObjectId,
    Player, PlayerId, Random, Scan, Shared, Status, Table, Thing, Turn, make_mut, remove_item,
};
use crate::ir::{CardType, Step, Supertype, Trait, Zone};
use arrayvec::ArrayVec;
use std::sync::Arc;

/// Who knows a card is kept in the bits of one byte.
pub(crate) const MOST_PLAYERS: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct State {
    /// Every incarnation of every object, by id.
    pub objects: Table<CowBox<Object>>,
    pub players: ArrayVec<CowBox<Player>, MOST_PLAYERS>,
    /// Oldest first, without phased-out permanents.
    pub battlefield: Shared<ObjectId>,
    /// Bottom first.
    pub stack: Shared<ObjectId>,
    pub effects: Shared<CowBox<Effect>>,
    /// Everything that has happened, oldest first.
    pub history: Table<Event>,
    pub derived: CowBox<Derived>,
    pub turn: CowBox<Turn>,
    pub notes: CowBox<Notes>,
    pub flow: Flow,
    /// The source of timestamps.
    pub clock: u32,
    /// `derived` is out of date.
    pub stale: bool,
    /// Only its index of who is listening is.
    pub unindexed: bool,
    pub version: Version,
    pub random: Random,
}

/// Tells whether anything has changed but the step, the history and who has priority.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Version {
    pub now: u32,
    /// The last one in which no state-based action applied.
    pub settled: Option<u32>,
    /// No permanent is one that a state-based action could apply to.
    pub is_calm: bool,
    /// Counts only what can change which permanents a player can tap for mana.
    pub board: u32,
}

/// It is no part of the position.
impl PartialEq for Version {
    fn eq(&self, _: &Version) -> bool {
        true
    }
}

/// An object as it now is, in one look.
#[derive(Clone, Copy)]
pub(crate) struct CurrentObject<'s> {
    pub object: &'s Object,
    pub now: &'s Arc<Characteristics>,
    pub controller: PlayerId,
}

impl CurrentObject<'_> {
    /// Whether any state-based action could apply to it, as a permanent.
    pub fn needs_state_based_check(self) -> bool {
        let CurrentObject { object, now, .. } = self;
        now.is(CardType::Creature) && object.damage >= now.toughness
            || object.lethally_touched
            || object.host.is_some()
            || !object.counters.is_empty()
            || now.is(CardType::Planeswalker)
            || now.is(CardType::Battle)
            || now.supertypes.contains(Supertype::Legendary)
            || now.supertypes.contains(Supertype::World)
            || now.is(CardType::Enchantment) && !now.subtypes.is_empty()
    }
}

impl State {
    pub fn new(lives: impl Iterator<Item = i64>, seed: u64) -> State {
        State {
            objects: Table::default(),
            players: lives.map(|life| CowBox::new(Player::new(life))).collect(),
            battlefield: Shared::new(),
            stack: Shared::new(),
            effects: Shared::new(),
            history: Table::default(),
            derived: CowBox::default(),
            turn: CowBox::new(Turn {
                number: 0,
                active: PlayerId(0),
                in_order: PlayerId(0),
                master: None,
                step: Step::Untap,
                remaining: Vec::new(),
                extra_turns: Vec::new(),
                history_from: 0,
                last_history_from: 0,
                attackers: Vec::new(),
                blockers: Vec::new(),
                struck_early: None,
            }),
            notes: CowBox::default(),
            flow: Flow::Deal,
            clock: 0,
            stale: true,
            unindexed: false,
            version: Version::default(),
            random: Random::new(seed),
        }
    }

    pub fn tick(&mut self) -> u32 {
        self.clock += 1;
        self.clock
    }

    pub fn note_change(&mut self) {
        self.version.now = self.version.now.wrapping_add(1);
    }

    pub fn note_board_change(&mut self) {
        self.version.board = self.version.board.wrapping_add(1);
    }

    #[inline(always)]
    pub fn object(&self, id: ObjectId) -> &Object {
        match id.in_sideboard() {
            None => &self.objects[id.0 as usize],
            Some((owner, at)) => self.sideboard_card(owner, at),
        }
    }

    #[cold]
    fn sideboard_card(&self, owner: PlayerId, at: usize) -> &Object {
        &self.player(owner).sideboard[at]
    }

    /// Whether the id is one of this game, so far.
    pub fn has_object(&self, id: ObjectId) -> bool {
        match id.in_sideboard() {
            None => (id.0 as usize) < self.objects.len(),
            Some((owner, at)) => {
                self.players.get(owner.seat()).is_some_and(|it| at < it.sideboard.len())
            }
        }
    }

    /// Every incarnation of every object.
    pub fn object_ids(&self) -> impl Iterator<Item = ObjectId> + use<> {
        let sizes: Vec<_> = self.players.iter().map(|player| player.sideboard.len()).collect();
        let sideboards = (0..)
            .map(PlayerId)
            .zip(sizes)
            .flat_map(|(owner, size)| (0..size).map(move |at| ObjectId::of_sideboard(owner, at)));
        sideboards.chain((0..self.objects.len() as u32).map(ObjectId))
    }

    pub fn object_mut(&mut self, id: ObjectId) -> &mut Object {
        self.note_change();
        make_mut(match id.in_sideboard() {
            None => &mut self.objects[id.0 as usize],
            Some((owner, at)) => &mut self.player_mut(owner).sideboard[at],
        })
    }

    #[inline]
    pub fn player(&self, id: PlayerId) -> &Player {
        &self.players[id.seat()]
    }

    pub fn player_mut(&mut self, id: PlayerId) -> &mut Player {
        self.note_change();
        make_mut(&mut self.players[id.seat()])
    }

    pub fn turn_mut(&mut self) -> &mut Turn {
        make_mut(&mut self.turn)
    }

    pub fn notes_mut(&mut self) -> &mut Notes {
        make_mut(&mut self.notes)
    }

    #[inline(always)]
    pub fn look_at(&self, id: ObjectId) -> CurrentObject<'_> {
        let object = self.object(id);
        let (now, controller) = match (&object.departure, self.derived.find(id)) {
            (Some(departure), _) => (&departure.last_known, object.controller),
            (None, Some(changed)) => (&changed.now, changed.controller),
            (None, None) => (object.base(), object.default_controller),
        };
        let controller = if object.phased_out.is_some() { object.controller } else { controller };
        CurrentObject { object, now, controller }
    }

    /// Its characteristics now, or its last known ones.
    #[inline]
    pub fn characteristics(&self, id: ObjectId) -> &Arc<Characteristics> {
        self.look_at(id).now
    }

    pub fn copiable(&self, id: ObjectId) -> &Arc<Characteristics> {
        let object = self.object(id);
        match (&object.departure, self.derived.find(id)) {
            (Some(departure), _) => &departure.copiable,
            (None, Some(changed)) => &changed.copiable,
            (None, None) => object.base(),
        }
    }

    /// Its controller or, where it has none, its owner (108.4a).
    pub fn controller(&self, id: ObjectId) -> PlayerId {
        self.look_at(id).controller
    }

    pub fn has_trait(&self, id: ObjectId, wanted: Trait) -> bool {
        let CurrentObject { object, now, .. } = self.look_at(id);
        (object.traits | now.summary.traits).contains(wanted)
    }

    /// 302.6
    pub fn is_summoning_sick(&self, id: ObjectId) -> bool {
        self.characteristics(id).is(CardType::Creature)
            && self.object(id).controlled_since >= self.player(self.controller(id)).latest_turn
            && !self.has_trait(id, Trait::NoSummoningSickness)
    }

    /// The same, for the costs of its abilities.
    pub fn is_too_new_to_tap(&self, id: ObjectId) -> bool {
        self.is_summoning_sick(id) && !self.has_trait(id, Trait::ActivatesAtOnce)
    }

    pub fn mana_value(&self, id: ObjectId) -> i64 {
        let (object, now) = (self.object(id), self.characteristics(id));
        let xs = now.mana_cost.as_ref().map_or(0, |cost| cost.count(crate::ir::Symbol::X));
        let x =
            object.cast.as_ref().filter(|_| object.zone == Zone::Stack).map_or(0, |cast| cast.x);
        now.mana_value.saturating_add(x.saturating_mul(xs.into()))
    }

    pub fn counters(&self, thing: Thing) -> &Counters {
        match thing {
            Thing::Player(player) => &self.player(player).counters,
            Thing::Object(object) => &self.object(object).counters,
        }
    }

    /// The newest incarnation of the same card.
    pub fn latest(&self, mut id: ObjectId) -> ObjectId {
        while let Some(next) = self.object(id).departure.as_ref().and_then(|gone| gone.successor) {
            id = next;
        }
        id
    }

    pub fn is_commander(&self, id: ObjectId) -> bool {
        let object = self.object(id);
        self.player(object.owner).commanders.iter().any(|(card, _)| *card == object.identity)
            || object
                .merged
                .iter()
                .flat_map(|merged| &merged.others)
                .any(|part| self.is_commander(*part))
    }

    pub fn is_playing(&self, player: PlayerId) -> bool {
        self.player(player).status == Status::Playing
    }

    /// Every seat in turn order, beginning with `first`.
    pub fn seats_from(&self, first: PlayerId) -> impl Iterator<Item = PlayerId> + use<> {
        let count = self.players.len() as u8;
        (first.0..count).chain(0..first.0).map(PlayerId)
    }

    /// The players still in the game, the active player first (101.4).
    pub fn playing(&self) -> impl Iterator<Item = PlayerId> {
        self.seats_from(self.turn.active).filter(|player| self.is_playing(*player))
    }

    /// The same, to go through while the game changes.
    pub fn in_turn_order(&self) -> ArrayVec<PlayerId, MOST_PLAYERS> {
        self.playing().collect()
    }

    pub fn players_left(&self) -> usize {
        self.players.iter().filter(|player| player.status == Status::Playing).count()
    }

    /// The next player still in the game.
    pub fn after(&self, player: PlayerId) -> PlayerId {
        let later = player.0 + 1..self.players.len() as u8;
        later.chain(0..player.0).map(PlayerId).find(|next| self.is_playing(*next)).unwrap_or(player)
    }

    pub fn this_turn(&self) -> impl Iterator<Item = &Event> {
        self.since(self.turn.history_from)
    }

    /// The history from this place in it on.
    pub fn since(&self, from: usize) -> impl Iterator<Item = &Event> {
        self.history.range(from..self.history.len())
    }

    /// A zone's objects. `owner` does not matter for the battlefield and the stack.
    pub fn zone(&self, zone: Zone, owner: PlayerId) -> &Shared<ObjectId> {
        match zone {
            Zone::Battlefield => &self.battlefield,
            Zone::Stack => &self.stack,
            Zone::Hand => &self.player(owner).hand,
            Zone::Library => &self.player(owner).library,
            Zone::Graveyard => &self.player(owner).graveyard,
            Zone::Exile => &self.player(owner).exile,
            Zone::Command => &self.player(owner).command,
            Zone::Outside => &self.player(owner).outside,
        }
    }

    pub fn zone_mut(&mut self, zone: Zone, owner: PlayerId) -> &mut Shared<ObjectId> {
        self.note_change();
        match zone {
            Zone::Battlefield => &mut self.battlefield,
            Zone::Stack => &mut self.stack,
            Zone::Hand => &mut self.player_mut(owner).hand,
            Zone::Library => &mut self.player_mut(owner).library,
            Zone::Graveyard => &mut self.player_mut(owner).graveyard,
            Zone::Exile => &mut self.player_mut(owner).exile,
            Zone::Command => &mut self.player_mut(owner).command,
            Zone::Outside => &mut self.player_mut(owner).outside,
        }
    }

    pub fn permanents_of(&self, player: PlayerId) -> Vec<ObjectId> {
        self.permanents_that(player, |_| true)
    }

    /// Those of a player's permanents that are `wanted`.
    pub fn permanents_that(
        &self,
        player: PlayerId,
        wanted: impl Fn(CurrentObject) -> bool,
    ) -> Vec<ObjectId> {
        let is_wanted = |seen: CurrentObject| seen.controller == player && wanted(seen);
        let mut found = Vec::new();
        for id in self.battlefield.scan() {
            if is_wanted(self.look_at(*id)) {
                found.push(*id);
            }
        }
        found
    }

    /// Adds an object to the table, but not yet to its zone.
    pub fn add_object(&mut self, mut object: Object) -> ObjectId {
        let id = ObjectId(self.objects.len() as u32);
        if object.identity == Object::NO_IDENTITY {
            object.identity = id;
        }
        object.timestamp = self.tick();
        object.controlled_since = self.turn.number;
        self.objects.push(CowBox::new(object));
        id
    }

    /// The same for a card that begins outside the game.
    pub fn add_to_sideboard(&mut self, card: Object) -> ObjectId {
        let sideboard = &mut self.player_mut(card.owner).sideboard;
        let id = ObjectId::of_sideboard(card.owner, sideboard.len());
        sideboard.push_back(CowBox::new(Object { identity: id, ..card }));
        id
    }

    /// Lists an object in its zone: at a position, or else last.
    pub fn place(&mut self, id: ObjectId, position: Option<usize>) {
        let object = self.object(id);
        let (zone, owner, rules) = (object.zone, object.owner, object.is_rules());
        let summary = &object.base().summary;
        let watches = rules || summary.watches_from.contains(zone);
        let is_afar = object.is_usable_afar();
        self.outdate_for(id);
        self.version.is_calm &=
            zone != Zone::Battlefield || !self.look_at(id).needs_state_based_check();
        match position.filter(|at| *at < self.zone(zone, owner).len()) {
            _ if rules => self.note_change(),
            Some(at) => super::insert_at(self.zone_mut(zone, owner), at, id),
            None => self.zone_mut(zone, owner).push_back(id),
        }
        if watches && zone != Zone::Battlefield {
            self.notes_mut().watchers.push(id);
        }
        if is_afar {
            self.notes_mut().afar.push(id);
        }
    }

    /// Marks what of `derived` depends on whether this object is in its zone.
    fn outdate_for(&mut self, id: ObjectId) {
        let object = self.object(id);
        let (zone, summary) = (object.zone, &object.base().summary);
        let is_permanent = zone == Zone::Battlefield;
        let acts = is_permanent && (summary.acts_from.contains(zone) || object.face_down.is_some());
        let watches = summary.watches_from.contains(zone) || acts;
        let is_source = is_permanent || summary.odd_mana_from.contains(zone);
        self.stale |= object.is_rules()
            || summary.changes_from.contains(zone)
            || !object.counters.is_empty()
            || is_permanent && self.derived.has_statics
            || self.derived.find(id).is_some();
        self.unindexed |= watches;
        if is_source {
            self.note_board_change();
        }
    }

    pub fn attach(&mut self, id: ObjectId, host: Option<Thing>) {
        self.object_mut(id).host = host;
        if let Some(Thing::Object(host)) = host {
            self.object_mut(host).was_host = true;
        }
    }

    pub fn attached_to(&self, host: ObjectId) -> Vec<ObjectId> {
        if !self.object(host).was_host {
            return Vec::new();
        }
        let is_attached = |id: &ObjectId| self.object(*id).host == Some(Thing::Object(host));
        self.battlefield.iter().copied().filter(is_attached).collect()
    }

    /// Takes an object out of its zone for good, and keeps its last known information (608.2h).
    pub fn retire(&mut self, id: ObjectId, successor: Option<ObjectId>, batch: u32, moved_by: u32) {
        let (last_known, copiable) = (self.characteristics(id).clone(), self.copiable(id).clone());
        let mut attachments = self.attached_to(id);
        if self.object(id).was_host {
            // What leaves at the same time was still attached (603.10a).
            let left_too = |it: &ObjectId| {
                let Object { host, departure, .. } = self.object(*it);
                *host == Some(Thing::Object(id))
                    && departure.as_ref().is_some_and(|it| it.batch == batch)
            };
            attachments.extend((0..self.objects.len() as u32).map(ObjectId).filter(left_too));
        }
        let departure = super::Departure {
            successor,
            batch,
            moved_by,
            last_known,
            copiable,
            attachments,
            is_followed: false,
        };
        self.outdate_for(id);
        let object = self.object_mut(id);
        object.departure = Some(Arc::new(departure));
        let (zone, owner) = (object.zone, object.owner);
        remove_item(self.zone_mut(zone, owner), &id);
        let Notes { watchers, phased_out, afar, .. } = &*self.notes;
        if [watchers, phased_out, afar].iter().any(|noted| noted.contains(&id)) {
            let Notes { watchers, phased_out, afar, .. } = self.notes_mut();
            for noted in [watchers, phased_out, afar] {
                noted.retain(|other| *other != id);
            }
        }
    }

    /// On a fork, makes an object look as it once did.
    pub fn show_as(&mut self, seen: &super::Snapshot) {
        let (id, now, controller) = (seen.id, seen.characteristics.clone(), seen.controller);
        let copiable = self.copiable(id).clone();
        let object = self.object_mut(id);
        object.controller = controller;
        if let Some(departure) = &mut object.departure {
            Arc::make_mut(departure).last_known = now.clone();
        }
        let changed = &mut make_mut(&mut self.derived).changed;
        changed.retain(|entry| entry.id != id);
        changed.insert(
            changed.partition_point(|entry| entry.id < id),
            super::Changed { id, now, copiable, controller },
        );
    }

    /// 506.4
    pub fn remove_from_combat(&mut self, id: ObjectId) {
        if self.object(id).attack.is_some() || self.object(id).blocking.is_some() {
            for blocker in self.blockers_of(id) {
                let blocked = &mut self.object_mut(blocker).blocking;
                blocked.iter_mut().for_each(|all| all.retain(|attacker| *attacker != id));
            }
            let object = self.object_mut(id);
            (object.attack, object.blocking) = (None, None);
        }
    }

    pub fn attackers(&self) -> Vec<ObjectId> {
        let attacks =
            |id: &ObjectId| self.object(*id).is_present() && self.object(*id).attack.is_some();
        self.turn.attackers.iter().copied().filter(attacks).collect()
    }

    pub fn blockers_of(&self, attacker: ObjectId) -> Vec<ObjectId> {
        let blocks = |id: &ObjectId| {
            let blocker = self.object(*id);
            blocker.is_present() && blocker.blocking.as_ref().is_some_and(|b| b.contains(&attacker))
        };
        self.turn.blockers.iter().copied().filter(blocks).collect()
    }
}
