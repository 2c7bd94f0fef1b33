//! What a save writes for an answer and for a position. Neither rests on the order of options, on
//! ids or on English, which later versions may change. What is written here must never change.

use crate::engine::{Choice, Keywords, ObjectId, PlayerId, Thing};
use crate::host::json::question_word;
use crate::host::{Game, ObjectView};
use crate::ir::{Closed, Zone};
use crate::text::StableHash;
use std::collections::BTreeMap;

/// A mark for each option of the open decision, such as `0 priority 1: cast 0 hand Shock`: who is
/// asked what, a number that tells alike options apart by the age of their objects, and the option.
pub(super) fn of_options(game: &Game) -> Vec<String> {
    let Some(decision) = game.decision() else { return Vec::new() };
    let options: Vec<_> = decision.options.iter().map(|choice| of_choice(game, choice)).collect();
    let mut by_age: Vec<_> = (0..options.len()).collect();
    by_age.sort_by_key(|at| options[*at].1);
    let (mut marks, mut counts) = (vec![String::new(); options.len()], BTreeMap::new());
    let (seat, question) = (decision.player.seat(), question_word(decision.question));
    for at in by_age {
        let count = counts.entry(&options[at].0).or_insert(0);
        *count += 1;
        marks[at] = format!("{seat} {question} {count}: {}", options[at].0);
    }
    marks
}

fn of_choice(game: &Game, choice: &Choice) -> (String, Option<ObjectId>) {
    let on = |verb: &str, id: ObjectId| {
        let object = game.view(id);
        let (seat, zone) = (object.controller().seat(), object.zone());
        (format!("{verb} {seat} {zone} {}", printed_name(game, object)), Some(id))
    };
    let plain = match choice {
        Choice::Play { card, face } => return on(&format!("play {face}"), *card),
        Choice::Cast(card) => return on("cast", *card),
        Choice::Activate { source, index } => return on(&format!("activate {index}"), *source),
        Choice::Thing(Thing::Object(id)) => return on("object", *id),
        Choice::Ability { source, nth } => return on(&format!("ability {nth}"), *source),
        Choice::Pass => "pass".to_owned(),
        Choice::Yes => "yes".to_owned(),
        Choice::No => "no".to_owned(),
        Choice::Done => "done".to_owned(),
        Choice::Thing(Thing::Player(player)) => format!("player {}", player.seat()),
        Choice::Number(number) => format!("number {number}"),
        Choice::Numbers(low, high) => format!("numbers {low} {high}"),
        Choice::Color(color) => format!("color {color}"),
        Choice::Mana(mana) => format!("mana {mana}"),
        Choice::Word(word) => format!("word {word}"),
        Choice::Way(way) => {
            let Keywords { inner, outer, .. } = way.keywords;
            let keyword = outer.or(inner).map(|id| game.library().catalog().keyword_name(id));
            let usual = if way.special { "special" } else { "plain" };
            format!("way {} {}", way.face, keyword.unwrap_or(usual))
        }
    };
    (plain, None)
}

fn printed_name<'a>(game: &'a Game, object: ObjectView) -> &'a str {
    game.state().object(object.id()).printed.name.as_deref().unwrap_or("-")
}

/// A digest of the position, the open question and the random generator.
pub(super) fn of_position(game: &Game) -> String {
    let asked = game.decision().map(|open| (open.player.seat(), question_word(open.question)));
    let (asked, question) = asked.unwrap_or((0, "over"));
    let (turn, step, active) = (game.turn(), game.step(), game.active_player().seat());
    let next = game.state().random.clone().below(1 << 30);
    let mut facts = vec![format!("{turn} {step} {active} {asked} {question} {next}")];
    for player in game.players() {
        let (seat, lost) = (player.id().seat(), player.has_lost());
        facts.push(format!("{seat} {} {lost} {}", player.life(), player.pool().value()));
        facts
            .extend(player.counters().iter().map(|(kind, count)| format!("{seat} {kind} {count}")));
        for zone in Zone::ALL {
            for (at, object) in player.zone(*zone).enumerate() {
                let at = if matches!(zone, Zone::Library | Zone::Stack) { at } else { 0 };
                facts.push(format!("{seat} {zone} {at} {}", of_object(game, object)));
            }
        }
    }
    facts.sort();
    let mut hash = StableHash::new();
    facts.iter().flat_map(|fact| fact.bytes().chain([0])).for_each(|byte| hash.byte(byte));
    format!("{:016x}", hash.finish())
}

fn of_object(game: &Game, object: ObjectView) -> String {
    let name = |thing| match thing {
        Thing::Player(PlayerId(seat)) => seat.to_string(),
        Thing::Object(id) => printed_name(game, game.view(id)).to_owned(),
    };
    let blocked = object.blocking().into_iter().flatten().map(|id| Thing::Object(*id));
    let ties = object.attached_to().into_iter().chain(object.attacking()).chain(blocked);
    let mut details: Vec<_> = ties.chain(object.targets()).map(name).collect();
    details.extend(object.counters().iter().map(|(kind, count)| format!("{kind} {count}")));
    details.extend(object.size().map(|(power, toughness)| format!("{power}/{toughness}")));
    details.sort();
    let (tapped, damage) = (object.is_tapped(), object.damage());
    format!("{} {tapped} {damage} {}", printed_name(game, object), details.join(" "))
}
