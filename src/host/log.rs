//! Tells the story of a game from its history.

use super::Game;
use super::position_text::step_name;
use crate::engine::{Event, ObjectId, PlayerId, Thing, Value};
use crate::ir::{Cause, EventKind, Field, Word, Zone};
use std::collections::{BTreeMap, BTreeSet};

/// How far ahead to look for the event that explains a tap.
const NEARBY: usize = 64;

impl Game {
    /// What has happened so far, a line for each event, under headings for turns and steps.
    /// Cards that `viewer` may not know go unnamed; with no viewer, nothing is hidden.
    #[doc(hidden)]
    pub fn log(&self, viewer: Option<PlayerId>) -> String {
        self.log_from(0, viewer)
    }

    /// The part of the log that came after an earlier moment of the same game.
    #[doc(hidden)]
    pub fn log_since(&self, earlier: &Game, viewer: Option<PlayerId>) -> String {
        self.log_from(earlier.state().history.len(), viewer)
    }

    fn log_from(&self, first: usize, viewer: Option<PlayerId>) -> String {
        let events = self.history_from(0);
        let mut teller = Teller::new(self, viewer, &events);
        let turns = events.iter().filter(|event| event.kind == EventKind::TURN_BEGINS).count();
        let mut turn = (self.turn() as usize).saturating_sub(turns);
        let (mut text, mut headed_turn, mut heading) = (String::new(), 0, None);
        for (at, event) in events.iter().enumerate() {
            match event.kind {
                EventKind::TURN_BEGINS => turn += 1,
                // Dealing an opening hand is not told card by card.
                EventKind::MOVES if turn == 0 && event.is_by(Cause::RULE) => continue,
                EventKind::BEGINS => heading = Some(*event),
                _ => {}
            }
            let Some(line) = teller.tell(at).filter(|_| at >= first) else { continue };
            if let Some(begins) = heading.take() {
                if std::mem::replace(&mut headed_turn, turn) != turn {
                    text += &format!("Turn {turn} ({})\n", teller.name(begins, Field::WHO));
                }
                if let Some(Word::Step(step)) = begins.get(Field::STEP).word() {
                    text += &format!("  {}\n", step_name(step));
                }
            }
            text += &format!("    {line}\n");
        }
        text
    }
}

pub(super) struct Teller<'a> {
    game: &'a Game,
    viewer: Option<PlayerId>,
    events: &'a [&'a Event],
    /// Each player's life, as of the event being told.
    lives: Vec<i64>,
    /// The first targets of each spell and activated ability, which its own line names.
    targets: BTreeMap<ObjectId, Vec<&'a Event>>,
    /// The events that another line covers.
    covered: BTreeSet<usize>,
}

fn life_change(event: &Event) -> Option<(usize, i64)> {
    match event.kind {
        EventKind::GAINS_LIFE => Some((event.who()?.seat(), event.amount())),
        EventKind::LOSES_LIFE => Some((event.who()?.seat(), event.amount().saturating_neg())),
        _ => None,
    }
}

/// What a cast or an activation put on the stack.
fn announced(event: &Event) -> Option<ObjectId> {
    match event.kind {
        EventKind::CASTS => event.what(),
        EventKind::ACTIVATES => event.get(Field::ABILITY).object(),
        _ => None,
    }
}

impl<'a> Teller<'a> {
    pub fn new(game: &'a Game, viewer: Option<PlayerId>, events: &'a [&'a Event]) -> Self {
        let mut lives: Vec<_> = game.players().map(|player| player.life()).collect();
        for (seat, change) in events.iter().rev().filter_map(|event| life_change(event)) {
            lives[seat] = lives[seat].saturating_sub(change);
        }
        let mut targets: BTreeMap<_, _> =
            events.iter().filter_map(|event| Some((announced(event)?, Vec::new()))).collect();
        let mut covered = BTreeSet::new();
        for (at, event) in events.iter().enumerate().filter(|(_, e)| e.kind == EventKind::TARGETED)
        {
            if let Some(list) = event.get(Field::BY).object().and_then(|by| targets.get_mut(&by))
                && (list.is_empty() || covered.contains(&(at - 1)))
            {
                list.push(*event);
                covered.insert(at);
            }
        }
        Teller { game, viewer, events, lives, targets, covered }
    }

    fn name(&self, event: &Event, field: Field) -> String {
        let names: Vec<_> =
            event.get(field).things().map(|thing| self.name_of(thing, event)).collect();
        names.join(", ")
    }

    /// What the viewer would have called it at the time of the event.
    fn name_of(&self, thing: Thing, event: &Event) -> String {
        let Thing::Object(id) = thing else { return self.game.name_of(thing, self.viewer) };
        if !self.game.can_follow(id, self.viewer) {
            return "a card".to_owned();
        }
        let object = self.game.state().object(id);
        let was_face_down = event.snapshot(id).map_or(object.face_down.is_some(), |seen| {
            seen.known_to.is_some() && !object.concealed
        });
        let was_known = self.game.was_in_sight(id, event, self.viewer);
        self.game.wording_of(id, self.game.name_then(id, event), was_known, was_face_down)
    }

    fn quoted(&self, ability: Option<ObjectId>) -> String {
        let text = ability.and_then(|id| self.game.stack_text(id));
        text.map(|text| format!(": {text}")).unwrap_or_default()
    }

    fn targeting(&self, event: &Event) -> String {
        match announced(event).and_then(|id| self.targets.get(&id)).filter(|all| !all.is_empty()) {
            Some(all) => {
                let names: Vec<_> = all.iter().map(|it| self.name(it, Field::WHAT)).collect();
                format!(" targeting {}", names.join(", "))
            }
            None => String::new(),
        }
    }

    pub fn tell(&mut self, at: usize) -> Option<String> {
        let event = self.events[at];
        if let Some((seat, change)) = life_change(event) {
            self.lives[seat] = self.lives[seat].saturating_add(change);
            let verb = if event.kind == EventKind::GAINS_LIFE { "gains" } else { "loses" };
            let who = self.name(event, Field::WHO);
            return Some(format!("{who} {verb} {} life ({})", event.amount(), self.lives[seat]));
        }
        let program = &self.game.library().catalog().program;
        let name = |field| self.name(event, field);
        let (who, what, amount) = (name(Field::WHO), name(Field::WHAT), event.amount());
        Some(match event.kind {
            _ if self.covered.contains(&at) => return None,
            EventKind::MOVES => return self.tell_move(event),
            EventKind::ARRIVES => {
                let to_battlefield = event.get(Field::TO).zone() == Some(Zone::Battlefield);
                if !to_battlefield || event.is_by(Cause::PLAYING) {
                    return None;
                }
                format!("{what} enters")
            }
            EventKind::DRAWS => match event.get(Field::NOW) {
                Value::Nothing => format!("{who} has no card to draw"),
                _ => format!("{who} draws {}", name(Field::NOW)),
            },
            EventKind::DAMAGE => {
                format!("{} deals {amount} damage to {}", name(Field::FROM), name(Field::TO))
            }
            EventKind::TAPS if !self.is_explained_tap(at) => format!("{what} becomes tapped"),
            EventKind::UNTAPS if !event.flag(Field::IN_STEP) => format!("{what} untaps"),
            EventKind::GETS_COUNTERS | EventKind::LOSES_COUNTERS => {
                let verb = if event.kind == EventKind::GETS_COUNTERS { "gets" } else { "loses" };
                let kind = program.counter_name(event.get(Field::KIND).counter()?);
                let (plural, total) = (if amount == 1 { "" } else { "s" }, event.get(Field::TOTAL));
                format!("{what} {verb} {amount} {kind} counter{plural} ({})", total.int())
            }
            EventKind::COUNTERED => format!("{what} is countered"),
            EventKind::PRODUCES => {
                format!("{who} adds {} with {what}", event.get(Field::MANA).mana()?)
            }
            EventKind::CASTS => format!("{who} casts {what}{}", self.targeting(event)),
            EventKind::PLAYS => {
                let card = self.game.state().object(event.what()?);
                let land = card.departure.as_ref().filter(|_| card.zone != Zone::Battlefield);
                let played = land.and_then(|gone| gone.successor).or(event.what())?;
                format!("{who} plays {}", self.name_of(Thing::Object(played), event))
            }
            EventKind::ACTIVATES if !event.flag(Field::FOR_MANA) => {
                // 602.2a
                let card = event.what().filter(|id| self.game.view(*id).zone().is_hidden());
                let what = card.map_or(what, |id| self.game.name_of(Thing::Object(id), None));
                let text = self.quoted(announced(event));
                format!("{who} activates {what}{}{text}", self.targeting(event))
            }
            EventKind::COPIES => format!("{who} puts {what} on the stack"),
            EventKind::TARGETED => format!("{} targets {what}", name(Field::BY)),
            EventKind::ATTACKS => format!("{what} attacks {}", name(Field::TO)),
            EventKind::BLOCKS => format!("{what} blocks {}", name(Field::ATTACKER)),
            EventKind::ATTACHES => format!("{what} is attached to {}", name(Field::TO)),
            EventKind::DETACHES => format!("{what} is unattached from {}", name(Field::FROM)),
            EventKind::TRANSFORMS => format!("{what} transforms"),
            EventKind::TURNS_FACE_UP => format!("{what} is turned face up"),
            EventKind::PHASES_OUT => format!("{what} phases out"),
            EventKind::PHASES_IN => format!("{what} phases in"),
            EventKind::CHANGES_CONTROL => format!("{} gains control of {what}", name(Field::TO)),
            EventKind::SEARCHES => format!("{who} searches {}'s library", name(Field::OWNER)),
            EventKind::SHUFFLES => format!("{who} shuffles"),
            EventKind::REVEALS => {
                let id = event.what()?;
                let printed = self.game.state().object(id).printed.name.as_deref();
                let shown = self.game.name_then(id, event).or(printed);
                format!("{who} reveals {}", shown.unwrap_or("a card"))
            }
            EventKind::FLIPS if event.flag(Field::WON) => format!("{who} wins a coin flip"),
            EventKind::FLIPS => format!("{who} loses a coin flip"),
            EventKind::ROLLS => format!("{who} rolls {amount}"),
            EventKind::WINS => format!("{who} wins the game"),
            EventKind::LOSES => format!("{who} loses the game"),
            EventKind::DESIGNATED => match event.get(Field::TITLE) {
                Value::Word(Word::Definition(title)) => {
                    format!("{who} takes the designation {}", program[*title].full_name())
                }
                _ => return None,
            },
            EventKind::RESOLVES if event.flag(Field::FAILED) => {
                format!("{what} has no legal target left")
            }
            EventKind::RESOLVES => {
                // An activated ability has been quoted already.
                let trigger = event.what().filter(|id| !self.targets.contains_key(id));
                format!("{what} resolves{}", self.quoted(trigger))
            }
            EventKind::MULLIGANS => format!("{who} takes a mulligan"),
            EventKind(kind) if usize::from(kind) < EventKind::KNOWN.len() => return None,
            // Scripts name their events with a verb, such as `explores`.
            kind => {
                let verb = self.game.event_name(kind).replace('_', " ");
                let words = if who.is_empty() { [what, verb, who] } else { [who, verb, what] };
                words.join(" ").trim().to_owned()
            }
        })
    }

    /// Whether the permanent was tapped to attack, or for an ability of its own.
    fn is_explained_tap(&self, at: usize) -> bool {
        let later = self.events[at + 1..].iter().take(NEARBY);
        later
            .take_while(|event| ![EventKind::RESOLVES, EventKind::BEGINS].contains(&event.kind))
            .any(|event| {
                [EventKind::ATTACKS, EventKind::ACTIVATES, EventKind::PRODUCES]
                    .contains(&event.kind)
                    && event.what() == self.events[at].what()
            })
    }

    fn tell_move(&self, event: &Event) -> Option<String> {
        let (from, to) = (event.get(Field::FROM).zone()?, event.get(Field::TO).zone()?);
        let is_told_otherwise = matches!(to, Zone::Battlefield | Zone::Stack)
            || event.is_by(Cause::DRAWING)
            || from == Zone::Stack && matches!(to, Zone::Graveyard | Zone::Outside);
        if is_told_otherwise {
            return None;
        }
        let was = self.game.object(event.what()?)?;
        let is_unknown = !self.game.was_in_sight(was.id(), event, self.viewer);
        let shown = event.get(Field::NOW).object().filter(|_| is_unknown).unwrap_or(was.id());
        let what = self.name_of(Thing::Object(shown), event);
        let [owner, controller] =
            [was.owner(), was.controller()].map(|id| self.game.name_of(Thing::Player(id), None));
        let place = |zone| match zone {
            Zone::Hand | Zone::Library | Zone::Graveyard => format!("{owner}'s {zone}"),
            Zone::Exile => "exile".to_owned(),
            Zone::Command => "the command zone".to_owned(),
            Zone::Outside => "outside the game".to_owned(),
            Zone::Battlefield | Zone::Stack => format!("the {zone}"),
        };
        let deed = match event.get(Field::BY).word() {
            Some(Word::Cause(Cause::DISCARDING)) => format!("{owner} discards {what}"),
            // A script's own cause for this move, such as cycling, is a kind of discarding.
            Some(Word::Cause(cause))
                if from == Zone::Hand
                    && to == Zone::Graveyard
                    && usize::from(cause.0) >= Cause::KNOWN.len() =>
            {
                format!("{owner} discards {what}")
            }
            Some(Word::Cause(Cause::SACRIFICING)) => format!("{controller} sacrifices {what}"),
            Some(Word::Cause(Cause::DESTROYING)) => format!("{what} is destroyed"),
            _ if from == to => return Some(format!("{what} moves within {}", place(to))),
            _ => return Some(format!("{what} goes from {} to {}", place(from), place(to))),
        };
        Some(if to == Zone::Graveyard {
            deed
        } else {
            format!("{deed}, and it goes to {}", place(to))
        })
    }
}
