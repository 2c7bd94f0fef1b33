//! Draws the position, as far as the person may know it.

use super::styled;
use crate::cli::output::{counted, printable};
use cardscript::{ObjectView, PlayerView, Playthrough, Thing, Zone};

const WIDTH: usize = 100;
/// The width of the column of headings, such as `  Creatures `.
const INDENT: usize = 13;
/// A longer graveyard or exile is cut to its newest cards.
const MOST_BURIED: usize = 8;

/// The person's side comes last, nearest the prompt. `in_full` cuts no list short.
pub fn draw(play: &Playthrough, in_full: bool) -> String {
    let game = play.game();
    let heading = match game.turn() {
        0 => format!("Opening hands; {} plays first", name(play, game.active_player())),
        turn => format!("Turn {turn} ({}), {}", name(play, game.active_player()), game.step_name()),
    };
    let mut text = styled("1", &format!("== {heading} ==")) + "\n";
    let mut players: Vec<_> = game.players().collect();
    players.rotate_left(play.seat().map_or(0, |seat| seat.seat() + 1));
    for player in players {
        text += &styled("1;36", &standing(play, player));
        text += &printable(&format!("\n{}", zones(play, player, in_full)));
    }
    let stack: Vec<_> = game.stack().collect();
    if !stack.is_empty() {
        text += &(styled("1;33", "Stack, top first") + "\n");
    }
    for object in stack.into_iter().rev() {
        let line = format!(
            "  {}: {}{}\n",
            name(play, object.controller()),
            called(play, object),
            notes(play, object)
        );
        text += &printable(&line);
    }
    text
}

fn name(play: &Playthrough, player: cardscript::PlayerId) -> String {
    play.name_of(Thing::Player(player))
}

fn called(play: &Playthrough, object: ObjectView) -> String {
    play.name_of(Thing::Object(object.id()))
}

fn standing(play: &Playthrough, player: PlayerView) -> String {
    let mut facts = vec![format!("{} life", player.life())];
    facts.extend(player.counters().iter().map(|(kind, count)| format!("{count} {kind}")));
    facts.extend(
        [Zone::Hand, Zone::Library].map(|zone| format!("{} in {zone}", player.zone(zone).count())),
    );
    facts.extend((!player.pool().is_empty()).then(|| format!("pool {}", player.pool())));
    facts.extend(player.has_lost().then(|| "lost".to_owned()));
    let you = if play.seat() == Some(player.id()) { " (you)" } else { "" };
    format!("{}{you}: {}", player.name(), facts.join(", "))
}

fn zones(play: &Playthrough, player: PlayerView, in_full: bool) -> String {
    let is_known = |card: &ObjectView| play.seat().is_none_or(|seat| card.is_known_to(seat));
    let (creatures, others): (Vec<_>, Vec<_>) =
        player.zone(Zone::Battlefield).partition(|o| o.size().is_some());
    let (lands, others): (Vec<_>, Vec<_>) = others.into_iter().partition(|o| {
        o.type_line().split(' ').take_while(|word| *word != "-").any(|word| word == "Land")
    });
    let mut text = row("Lands", &land_groups(play, &lands));
    text += &row(
        "Other",
        &others.iter().map(|o| called(play, *o) + &notes(play, *o)).collect::<Vec<_>>(),
    );
    for (at, creature) in creatures.iter().enumerate() {
        let (power, toughness) = creature.size().unwrap_or_default();
        let keywords: String = creature
            .keywords()
            .iter()
            .map(|k| format!(" {}", k.replace('_', " ")))
            .collect::<Vec<_>>()
            .join(",");
        let entry = format!(
            "{} {power}/{toughness}{keywords}{}",
            called(play, *creature),
            notes(play, *creature)
        );
        text += &row(if at == 0 { "Creatures" } else { "" }, &[entry]);
    }
    for (heading, zone) in
        [("Graveyard", Zone::Graveyard), ("Exile", Zone::Exile), ("Command", Zone::Command)]
    {
        let mut cards =
            tally(player.zone(zone).map(|card| called(play, card) + &notes(play, card)));
        if !in_full && cards.len() > MOST_BURIED {
            cards.drain(..cards.len() - MOST_BURIED);
            cards.insert(
                0,
                format!("({}; `board` shows all)", counted(player.zone(zone).count(), "card")),
            );
        }
        text += &row(heading, &cards);
    }
    let with_cost = |card: ObjectView| {
        called(play, card) + &card.mana_cost().map(|cost| format!(" {cost}")).unwrap_or_default()
    };
    if in_full && play.seat().is_none() {
        let library: Vec<_> = player.zone(Zone::Library).map(|card| called(play, card)).collect();
        text += &row(
            "Library",
            &library
                .chunk_by(|a, b| a == b)
                .map(|run| times(run.len(), &run[0]))
                .collect::<Vec<_>>(),
        );
    }
    text + &row("Hand", &tally(player.zone(Zone::Hand).filter(is_known).map(with_cost)))
}

/// Lands of one name are counted, unless there is more to say of one than that it is tapped.
fn land_groups(play: &Playthrough, lands: &[ObjectView]) -> Vec<String> {
    let mut groups: Vec<(String, usize, usize)> = Vec::new();
    for land in lands {
        let (called, notes) = (called(play, *land), notes(play, *land));
        let (entry, tapped) = match &*notes {
            "" | " (tapped)" => (
                called.rsplit_once('@').map_or(&*called, |(name, _)| name).to_owned(),
                land.is_tapped(),
            ),
            _ => (called + &notes, false),
        };
        match groups.iter_mut().find(|group| group.0 == entry) {
            Some((_, all, spent)) => (*all, *spent) = (*all + 1, *spent + usize::from(tapped)),
            None => groups.push((entry, 1, usize::from(tapped))),
        }
    }
    let entry = |(name, all, tapped): (String, usize, usize)| match tapped {
        0 => times(all, &name),
        _ if tapped == all => times(all, &name) + " (tapped)",
        _ => format!("{} ({tapped} tapped)", times(all, &name)),
    };
    groups.into_iter().map(entry).collect()
}

/// An object's status in brackets, with a space before it, or nothing.
fn notes(play: &Playthrough, object: ObjectView) -> String {
    let mut notes = Vec::new();
    notes.extend(object.is_tapped().then(|| "tapped".to_owned()));
    let is_sick = object.zone() == Zone::Battlefield && object.is_summoning_sick();
    notes.extend(
        (is_sick && object.controller() == play.game().active_player()).then(|| "new".to_owned()),
    );
    notes.extend(object.notes(&|thing| play.name_of(thing)));
    if notes.is_empty() { String::new() } else { format!(" ({})", notes.join(", ")) }
}

fn times(count: usize, entry: &str) -> String {
    if count == 1 { entry.to_owned() } else { format!("{count} x {entry}") }
}

fn tally(entries: impl Iterator<Item = String>) -> Vec<String> {
    let mut counts: Vec<(String, usize)> = Vec::new();
    for entry in entries {
        match counts.iter_mut().find(|(earlier, _)| *earlier == entry) {
            Some((_, count)) => *count += 1,
            None => counts.push((entry, 1)),
        }
    }
    counts.iter().map(|(entry, count)| times(*count, entry)).collect()
}

/// A heading and its entries, broken into lines between entries.
fn row(heading: &str, entries: &[String]) -> String {
    let Some((first, rest)) = entries.split_first() else { return String::new() };
    let mut text = format!("{:INDENT$}{first}", format!("  {heading}"));
    for entry in rest {
        let used = text.rsplit('\n').next().unwrap_or_default().chars().count();
        if used + entry.chars().count() + 3 > WIDTH {
            text += &format!(",\n{:INDENT$}{entry}", "");
        } else {
            text += &format!(", {entry}");
        }
    }
    text + "\n"
}
