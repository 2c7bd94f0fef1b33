//! Finds the names in scenarios that can mean nothing, without playing.

use super::failure::{Failure, Kind, Tried};
use super::names::{self, Names};
use super::setup::{DEFAULT_PLAYERS, lay_out};
use crate::engine::ObjectId;
use crate::host::Library;
use crate::scenario::ast::*;
use crate::text::{Diagnostic, fold_name};
use std::cell::OnceCell;
use std::collections::HashSet;

/// A name, and what it must be.
enum Mention<'a> {
    Player(&'a Name),
    Label(&'a Name),
    Thing(&'a Thing),
    /// In an answer, a name in quotes may be any word.
    Choice(&'a Thing),
    /// A card to set up.
    Card(&'a Name),
    /// A card, a face or a token.
    Named(&'a Name),
    Keyword(&'a Name),
    Counter(&'a Name),
}

pub(crate) fn vet(scenarios: &[Scenario], library: &Library) -> Vec<Diagnostic> {
    let vetter = Vetter { library, known: OnceCell::new() };
    scenarios.iter().flat_map(|scenario| vetter.scenario(scenario)).collect()
}

struct Vetter<'a> {
    library: &'a Library,
    /// Every name that an object could have.
    known: OnceCell<HashSet<String>>,
}

impl Vetter<'_> {
    fn scenario(&self, scenario: &Scenario) -> Vec<Diagnostic> {
        // A line that was not read may be the one that gives a label.
        if !scenario.errors.is_empty() {
            return scenario.errors.clone();
        }
        let players = Vec::from(DEFAULT_PLAYERS.map(String::from));
        let mut names = Names { players, ..Names::default() };
        let mut mentions = Vec::new();
        for line in &scenario.lines {
            match &line.statement {
                Statement::Setup(Setup::Players(players)) => {
                    names.players = players.iter().map(|name| name.text.clone()).collect();
                }
                Statement::Setup(Setup::Zone { items, .. }) => {
                    let labels = items.iter().filter_map(|item| item.label.as_ref());
                    names.labels.extend(labels.map(|label| (label.text.clone(), ObjectId(0))));
                }
                _ => {}
            }
            statement(&line.statement, &mut mentions);
        }
        let mut failures: Vec<_> =
            mentions.iter().filter_map(|it| self.mention(it, &names).err()).collect();
        if failures.is_empty() {
            failures.extend(lay_out(scenario, self.library.catalog()).err());
        }
        let mut seen = HashSet::new();
        failures.retain(|it| {
            seen.insert(it.diagnostic.message.clone()) && !self.blames_broken_card(it)
        });
        failures.into_iter().map(|failure| failure.diagnostic).collect()
    }

    /// A card whose script has an error is not loaded, and that error has been reported.
    fn blames_broken_card(&self, failure: &Failure) -> bool {
        let name = failure.diagnostic.message.split('`').nth(1).unwrap_or_default();
        let heading = format!("card \"{}\"", name.trim_matches('"'));
        failure.kind == Kind::UnknownCard
            && self
                .library
                .sources()
                .files()
                .any(|(_, file)| file.text.lines().any(|it| it.starts_with(&heading)))
    }

    fn mention(&self, mention: &Mention, names: &Names) -> Tried {
        let catalog = self.library.catalog();
        match *mention {
            Mention::Player(name) => names.player(name).map(drop),
            Mention::Label(name) => names.label(name).map(drop),
            Mention::Thing(thing @ Thing::Named { name, .. }) => {
                names.vet(thing).and_then(|()| self.mention(&Mention::Named(name), names))
            }
            Mention::Thing(thing) | Mention::Choice(thing) => names.vet(thing),
            Mention::Card(name) | Mention::Named(name)
                if catalog.find_card(&name.text).is_some() =>
            {
                Ok(())
            }
            Mention::Named(name) if self.could_name_an_object(&name.text) => Ok(()),
            Mention::Card(name) | Mention::Named(name) => Err(names::unknown_card(catalog, name)),
            Mention::Keyword(name) if names::variant(catalog, name).is_some() => Ok(()),
            Mention::Keyword(name) => names::keyword(catalog, name).map(drop),
            Mention::Counter(name) => names::counter(catalog, name).map(drop),
        }
    }

    fn could_name_an_object(&self, name: &str) -> bool {
        let (name, program) = (fold_name(name), &self.library.catalog().program);
        names::is_made_in_play(&name)
            || self.library.catalog().find_face(&name).is_some()
            || self.known.get_or_init(|| program.names().map(fold_name).collect()).contains(&name)
    }
}

fn statement<'a>(statement: &'a Statement, all: &mut Vec<Mention<'a>>) {
    match statement {
        Statement::Setup(Setup::Zone { player, items, .. }) => {
            all.push(Mention::Player(player));
            for item in items {
                all.push(Mention::Card(&item.card));
                all.extend(item.on.iter().map(Mention::Thing));
                all.extend(item.counters.iter().map(|(_, kind)| Mention::Counter(kind)));
            }
        }
        Statement::Play(Play::Act { player, action: done }) => {
            all.push(Mention::Player(player));
            action(done, all);
        }
        Statement::Setup(Setup::Life { player, .. })
        | Statement::Play(
            Play::Mana { player, .. }
            | Play::Concede(player)
            | Play::Mulligan(player)
            | Play::Keep(player)
            | Play::Pass(player)
            | Play::Pick { player, .. },
        ) => all.push(Mention::Player(player)),
        Statement::Answer { player, answer } => {
            all.push(Mention::Player(player));
            match answer {
                Answer::Choose(choices) => all.extend(choices.iter().filter_map(choice)),
                Answer::Order(sources) => {
                    all.extend(sources.iter().map(|(it, _)| Mention::Choice(it)))
                }
                Answer::Assign(shares) => {
                    all.extend(shares.iter().map(|(_, to)| Mention::Thing(to)))
                }
                _ => {}
            }
        }
        Statement::Meanwhile(it) | Statement::Expect(it) => check(it, all),
        _ => {}
    }
}

fn choice(choice: &Choice) -> Option<Mention<'_>> {
    if let Choice::Thing(thing) = choice { Some(Mention::Choice(thing)) } else { None }
}

fn action<'a>(action: &'a Action, all: &mut Vec<Mention<'a>>) {
    all.extend(action.keywords().map(Mention::Keyword));
    all.extend(action.things().map(Mention::Thing));
}

fn check<'a>(check: &'a Check, all: &mut Vec<Mention<'a>>) {
    match check {
        Check::Life { player, .. }
        | Check::Pool { player, .. }
        | Check::Standing { player, .. } => {
            all.push(Mention::Player(player));
        }
        Check::Count { player, card, .. } => {
            all.extend(player.iter().map(Mention::Player).chain(card.iter().map(Mention::Named)));
        }
        Check::Counters { holder, kind, .. } => {
            all.extend([Mention::Thing(holder), Mention::Counter(kind)])
        }
        Check::Stack(_) => {}
        Check::Size { object, .. }
        | Check::Is { object, .. }
        | Check::Damage { object, .. }
        | Check::CouldProduce { object, .. } => {
            all.push(Mention::Thing(object));
        }
        Check::Has { object, keyword, .. } => {
            all.extend([Mention::Thing(object), Mention::Keyword(keyword)])
        }
        Check::In { label, .. } => all.push(Mention::Label(label)),
        Check::On { object, host } => all.extend([object, host].map(Mention::Thing)),
        Check::Can { player, action: asked, .. } => {
            all.push(Mention::Player(player));
            action(asked, all);
        }
        Check::CanChoose { player, choice: asked, .. } => {
            all.extend([Mention::Player(player)].into_iter().chain(choice(asked)));
        }
    }
}
