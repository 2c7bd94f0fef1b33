//! Objects (109). One that has left its zone stays in the table, as its last known information.

use super::{Ability, Characteristics, Frame, Keywords, ObjectId, PlayerId, Thing, Value};
use crate::ir::{AbilityDef, AbilityId, CardId, Counter, LinkId, Mana, Set, Trait, Zone};
use smallvec::SmallVec;
use std::sync::Arc;

/// The zones, besides the battlefield and the hand, where a card's own abilities can be used.
pub(crate) const AFAR: [Zone; 3] = [Zone::Graveyard, Zone::Exile, Zone::Command];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Card,
    Token,
    SpellCopy,
    Ability,
    Emblem,
    /// The abilities of a designation. It is in no zone's list.
    Designation,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Object {
    /// The id of its first incarnation, which names the physical card.
    pub identity: ObjectId,
    pub kind: Kind,
    pub card: Option<CardId>,
    pub face: u8,
    /// As printed, or as the effect that made it says.
    pub printed: Arc<Characteristics>,
    /// What it entered as a copy of (707.5).
    pub copied: Option<Arc<Characteristics>>,
    pub merged: Option<Arc<Merged>>,
    pub face_down: Option<Arc<FaceDown>>,
    pub zone: Zone,
    pub owner: PlayerId,
    /// Before control-changing effects (110.2).
    pub default_controller: PlayerId,
    /// As of the last time that the layers were applied.
    pub controller: PlayerId,
    /// The turn in which it came under that controller's control.
    pub controlled_since: u32,
    pub timestamp: u32,
    pub transformed_at: u32,
    /// The players who know which card it is, one bit each.
    pub known_to: u8,
    /// It is about to enter the battlefield, and replacement effects are looking at it (614.12).
    pub entering: bool,
    /// It was exiled face down (406.3).
    pub concealed: bool,
    /// The player in whose untap step it phases in (702.26a).
    pub phased_out: Option<PlayerId>,
    pub tapped: bool,
    pub damage: i64,
    pub lethally_touched: bool,
    pub counters: Counters,
    /// Set by `State::attach`.
    pub host: Option<Thing>,
    /// Something has been attached to it, which spares a search for most objects.
    pub was_host: bool,
    pub protector: Option<PlayerId>,
    pub attack: Option<Attack>,
    /// `Some` while it is a blocking creature, even with nothing left to block.
    pub blocking: Option<SmallVec<[ObjectId; 2]>>,
    pub traits: Set<Trait>,
    pub links: Links,
    pub uses: Vec<Use>,
    pub cast: Option<Arc<Cast>>,
    pub stack: Option<Arc<StackEntry>>,
    pub departure: Option<Arc<Departure>>,
}

/// What a permanent is made of, once spells have merged with it (730).
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Merged {
    /// The top component's, with the abilities of all (702.140e).
    pub characteristics: Arc<Characteristics>,
    /// Top first.
    pub components: Vec<super::Form>,
    /// The spells, as they last were.
    pub others: Vec<ObjectId>,
    /// What its first component is. The permanent is what the top one is (730.2d).
    pub own_kind: Kind,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FaceDown {
    pub characteristics: Arc<Characteristics>,
    /// Special actions that the effect which turned it down allows.
    pub actions: Vec<Ability>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Attack {
    pub target: Thing,
    pub defender: PlayerId,
    /// `None` until blockers are declared.
    pub blocked: Option<bool>,
}

/// How often one ability of an object has been used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Use {
    pub ability: AbilityId,
    instance: u32,
    pub ever: u32,
    pub turn: u32,
    pub in_turn: u32,
    /// The modes chosen so far, one bit each.
    pub modes: u64,
    pub modes_turn: u32,
}

/// How a spell was cast. It follows copies, and the permanent (400.7d, 707.10).
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Cast {
    /// `None` for a copy, which was not cast.
    pub from: Option<Zone>,
    /// One entry each time that an alternative or optional cost was chosen.
    pub paid: Vec<Keywords>,
    pub x: i64,
    pub spent: Mana,
    pub face: u8,
    /// What stood in for mana, as it then was (702.51c, 702.66a).
    pub paid_with: Vec<(Keywords, ObjectId)>,
    /// How many Phyrexian symbols were paid with life.
    pub with_life: u32,
    pub mana_sources: Vec<ObjectId>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StackEntry {
    /// A permanent spell has none, unless it is an Aura.
    pub ability: Option<AbilityId>,
    pub frame: Frame,
    pub modes: SmallVec<[u16; 4]>,
    pub targets: Vec<Target>,
    /// The "for as long as" conditions that have been false while it waited (611.2b).
    pub lapsed: Vec<crate::ir::NodeId>,
    /// Instructions that other cards have added (702.47b). Their targets count on from the modes'.
    pub added: Vec<AbilityId>,
}

impl StackEntry {
    pub fn new(ability: Option<AbilityId>, frame: Frame) -> StackEntry {
        StackEntry {
            ability,
            frame,
            modes: SmallVec::new(),
            targets: Vec::new(),
            lapsed: Vec::new(),
            added: Vec::new(),
        }
    }

    /// The targets of one instance of the word "target".
    pub fn targets_in(&self, instance: Option<u16>, slot: u16) -> impl Iterator<Item = &Target> {
        self.targets.iter().filter(move |target| (target.instance, target.slot) == (instance, slot))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Target {
    /// Which of the chosen modes it is for.
    pub instance: Option<u16>,
    pub slot: u16,
    pub thing: Thing,
    pub share: i64,
    /// If there is a target for each player, whose this is.
    pub player: Option<PlayerId>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Departure {
    pub successor: Option<ObjectId>,
    pub batch: u32,
    /// The lineage of the ability that moved it.
    pub moved_by: u32,
    pub last_known: Arc<Characteristics>,
    pub copiable: Arc<Characteristics>,
    pub attachments: Vec<ObjectId>,
    /// Whatever could find it finds its successor (400.7k).
    pub is_followed: bool,
}

/// Each kind with its number and its timestamp (613.7c).
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Counters(Vec<(Counter, i64, u32)>);

impl Counters {
    pub fn iter(&self) -> impl Iterator<Item = (Counter, i64, u32)> + '_ {
        self.0.iter().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn count(&self, kind: Counter) -> i64 {
        self.iter().find(|(held, ..)| *held == kind).map_or(0, |(_, count, _)| count)
    }

    /// How many +1/+1 counters have a -1/-1 counter to cancel them (704.5q).
    pub fn opposed_pairs(&self) -> i64 {
        self.count(Counter::Size(1, 1)).min(self.count(Counter::Size(-1, -1)))
    }

    /// Adds or removes some, and gives the new number.
    pub fn change(&mut self, kind: Counter, by: i64, now: u32) -> i64 {
        let total = self.count(kind).saturating_add(by).max(0);
        match self.0.iter_mut().find(|(held, ..)| *held == kind) {
            Some(entry) => *entry = (kind, total, if by > 0 { now } else { entry.2 }),
            None => self.0.push((kind, total, now)),
        }
        self.0.retain(|(_, count, _)| *count > 0);
        total
    }
}

/// Links and marks, by scope and name.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Links(Vec<(u32, LinkId, Value)>);

impl Links {
    pub fn iter(&self) -> impl Iterator<Item = (LinkId, &Value)> {
        self.0.iter().map(|(_, link, value)| (*link, value))
    }

    pub fn get(&self, scope: u32, link: LinkId) -> Value {
        let found = self.0.iter().find(|entry| (entry.0, entry.1) == (scope, link));
        found.map(|entry| entry.2.clone()).unwrap_or_default()
    }

    pub fn set(&mut self, scope: u32, link: LinkId, value: Value) {
        self.0.retain(|entry| (entry.0, entry.1) != (scope, link));
        self.0.push((scope, link, value));
    }
}

impl Object {
    pub const NO_IDENTITY: ObjectId = ObjectId(u32::MAX);

    /// An object with no history. `State::add_object` gives it its identity and timestamp.
    pub fn new(kind: Kind, printed: Arc<Characteristics>, owner: PlayerId, zone: Zone) -> Object {
        Object {
            identity: Object::NO_IDENTITY,
            kind,
            card: None,
            face: 0,
            printed,
            copied: None,
            merged: None,
            face_down: None,
            zone,
            owner,
            default_controller: owner,
            controller: owner,
            controlled_since: 0,
            timestamp: 0,
            transformed_at: 0,
            known_to: match zone {
                Zone::Library => 0,
                Zone::Hand | Zone::Outside => 1 << owner.0,
                _ => u8::MAX,
            },
            entering: false,
            concealed: false,
            phased_out: None,
            tapped: false,
            damage: 0,
            lethally_touched: false,
            counters: Counters::default(),
            host: None,
            was_host: false,
            protector: None,
            attack: None,
            blocking: None,
            traits: Set::default(),
            links: Links::default(),
            uses: Vec::new(),
            cast: None,
            stack: None,
            departure: None,
        }
    }

    pub fn under(self, controller: PlayerId) -> Object {
        Object { controller, default_controller: controller, ..self }
    }

    /// Its characteristics before any continuous effect.
    #[inline]
    pub fn base(&self) -> &Arc<Characteristics> {
        match (&self.face_down, &self.merged) {
            (Some(down), _) => &down.characteristics,
            (None, Some(merged)) => &merged.characteristics,
            (None, None) => self.copied.as_ref().unwrap_or(&self.printed),
        }
    }

    /// Whether it still exists, and is not phased out.
    pub fn is_present(&self) -> bool {
        self.departure.is_none() && self.phased_out.is_none()
    }

    pub fn is_permanent(&self) -> bool {
        self.zone == Zone::Battlefield && self.is_present()
    }

    /// Whether one of its abilities functions now, where it is (113.6, 702.169).
    pub fn can_use(&self, ability: &Ability, def: &AbilityDef) -> bool {
        (self.is_rules() || def.zones.contains(self.zone) && !self.concealed)
            && (!ability.is_dormant || self.traits.contains(Trait::Awake))
    }

    /// Whether all of its abilities work, wherever they say that they do (114.4).
    pub fn is_rules(&self) -> bool {
        matches!(self.kind, Kind::Emblem | Kind::Designation)
    }

    /// Whether it lies in a graveyard, exile or the command zone, and can be used from there.
    pub fn is_usable_afar(&self) -> bool {
        let summary = &self.base().summary;
        AFAR.contains(&self.zone)
            && ((summary.casts_from | summary.activates_from).contains(self.zone)
                || self.face_down.is_some())
    }

    fn place_of_use(&self, ability: AbilityId, instance: u32) -> Option<usize> {
        self.uses.iter().position(|it| (it.ability, it.instance) == (ability, instance))
    }

    pub fn use_of(&self, ability: AbilityId, instance: u32) -> Option<&Use> {
        self.place_of_use(ability, instance).map(|at| &self.uses[at])
    }

    pub fn use_of_mut(&mut self, ability: AbilityId, instance: u32) -> &mut Use {
        let at = self.place_of_use(ability, instance).unwrap_or_else(|| {
            let unused =
                Use { ability, instance, ever: 0, turn: 0, in_turn: 0, modes: 0, modes_turn: 0 };
            self.uses.push(unused);
            self.uses.len() - 1
        });
        &mut self.uses[at]
    }
}
