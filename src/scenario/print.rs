//! Prints lines in their canonical form, which parses back to the same line.

use super::ast::*;
use super::parse::QUOTES;
use std::fmt::{Display, Formatter, Result, Write, from_fn};

pub(super) fn quoted(name: &Name) -> impl Display {
    from_fn(move |f| {
        f.write_char('"')?;
        for letter in name.text.chars() {
            if letter == '\\' || QUOTES.contains(&letter) {
                f.write_char('\\')?;
            }
            f.write_char(if matches!(letter, '\n' | '\r') { ' ' } else { letter })?;
        }
        f.write_char('"')
    })
}

/// A keyword or type, in quotes only where it needs them.
fn word(name: &Name) -> String {
    let text = &name.text;
    let plain = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'))
        && text != "not";
    if plain { text.clone() } else { quoted(name).to_string() }
}

fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

fn symbols(mana: &[Mana]) -> String {
    mana.iter().map(Mana::to_string).collect()
}

fn can(expected: bool) -> &'static str {
    if expected { "can" } else { "cannot" }
}

/// `ending` is the verb's: "s" in a play line, nothing after `can`.
fn conjugated(action: &Action, ending: &str) -> String {
    match action {
        Action::PlayLand(land) => format!("play{ending} {land}"),
        Action::Cast(card, how) => format!("cast{ending} {card}{how}"),
        Action::Activate(source, how) => format!("activate{ending} {source}{how}"),
        Action::TurnUp(permanent) => format!("turn{ending} up {permanent}"),
        Action::Attack { defender, attackers } => {
            format!("attack{ending} {defender} with {}", list(attackers))
        }
        Action::Block { attacker, blockers } => {
            format!("block{ending} {attacker} with {}", list(blockers))
        }
    }
}

#[cfg(test)]
impl Display for Scenario {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        writeln!(f, "scenario {} {{", quoted(&self.name))?;
        self.lines.iter().try_for_each(|line| writeln!(f, "  {line}"))?;
        writeln!(f, "}}")
    }
}

impl Display for Name {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.write_str(&self.text)
    }
}

impl Display for Line {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        self.statement.fmt(f)
    }
}

impl Display for Statement {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Statement::Setup(setup) => setup.fmt(f),
            Statement::Play(play) => play.fmt(f),
            Statement::Answer { player, answer } => write!(f, "{player} {answer}"),
            Statement::Meanwhile(check) => write!(f, "meanwhile {check}"),
            Statement::Expect(check) => write!(f, "expect {check}"),
        }
    }
}

impl Display for Thing {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Thing::Bare(name) => name.fmt(f),
            Thing::Named { player, name, nth } => {
                player.iter().try_for_each(|player| write!(f, "{player}'s "))?;
                quoted(name).fmt(f)?;
                nth.iter().try_for_each(|nth| write!(f, "@{nth}"))
            }
        }
    }
}

impl Display for Setup {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Setup::Players(names) => {
                f.write_str("players")?;
                names.iter().try_for_each(|name| write!(f, " {name}"))
            }
            Setup::Start(step) => write!(f, "start {step}"),
            Setup::Life { player, life } => write!(f, "{player} life {life}"),
            Setup::Zone { player, zone, items } if items.is_empty() => {
                write!(f, "{player} {zone} none")
            }
            Setup::Zone { player, zone, items } => write!(f, "{player} {zone} {}", list(items)),
            Setup::Seed(seed) => write!(f, "seed {seed}"),
            Setup::Loose => f.write_str("loose"),
            Setup::Deal => f.write_str("deal"),
        }
    }
}

impl Display for Item {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        if self.count != 1 {
            write!(f, "{} ", self.count)?;
        }
        quoted(&self.card).fmt(f)?;
        if let Some(label) = &self.label {
            write!(f, " as {label}")?;
        }
        if self.tapped {
            f.write_str(" tapped")?;
        }
        if self.new {
            f.write_str(" new")?;
        }
        if let Some(host) = &self.on {
            write!(f, " on {host}")?;
        }
        self.counters.iter().try_for_each(|(n, kind)| write!(f, " with {n} {}", quoted(kind)))
    }
}

impl Display for Play {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Play::Act { player, action } => write!(f, "{player} {}", conjugated(action, "s")),
            Play::Mana { player, mana } => write!(f, "{player} mana {}", symbols(mana)),
            Play::Concede(player) => write!(f, "{player} concedes"),
            Play::Mulligan(player) => write!(f, "{player} mulligans"),
            Play::Keep(player) => write!(f, "{player} keeps"),
            Play::Pass(player) => write!(f, "{player} passes"),
            Play::Pick { player, option } => write!(f, "{player} picks {option}"),
            Play::Payment { manual: true } => f.write_str("payment manual"),
            Play::Payment { manual: false } => f.write_str("payment auto"),
            Play::Resolve(None) => f.write_str("resolve"),
            Play::Resolve(Some(count)) => write!(f, "resolve {count}"),
            Play::GoTo { turn: None, step } => write!(f, "go to {step}"),
            Play::GoTo { turn: Some(turn), step } => write!(f, "go to turn {turn} {step}"),
        }
    }
}

/// Each clause, with a space before it.
impl Display for Announcement {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        [
            ("ability", list(self.ability)),
            ("using", list(self.using.iter().map(word))),
            ("modes", list(&self.modes)),
            ("x", list(self.x)),
            ("targeting", list(&self.targets)),
        ]
        .iter()
        .filter(|(_, values)| !values.is_empty())
        .try_for_each(|(clause, values)| write!(f, " {clause} {values}"))
    }
}

impl Display for Answer {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Answer::Choose(choices) if choices.is_empty() => f.write_str("chooses nothing"),
            Answer::Choose(choices) => write!(f, "chooses {}", list(choices)),
            Answer::Order(sources) => {
                let sources = sources.iter().map(|(source, nth)| match nth {
                    Some(nth) => format!("{source}#{nth}"),
                    None => source.to_string(),
                });
                write!(f, "orders {}", list(sources))
            }
            Answer::Assign(shares) => {
                let shares = shares.iter().map(|(amount, to)| format!("{amount} to {to}"));
                write!(f, "assigns {}", list(shares))
            }
            Answer::Flip { heads: true } => f.write_str("flips heads"),
            Answer::Flip { heads: false } => f.write_str("flips tails"),
            Answer::Roll(result) => write!(f, "rolls {result}"),
        }
    }
}

impl Display for Choice {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Choice::Yes => f.write_str("yes"),
            Choice::No => f.write_str("no"),
            Choice::Nothing => f.write_str("nothing"),
            Choice::Mana(mana) => f.write_str(&symbols(mana)),
            Choice::Number(number) => number.fmt(f),
            Choice::Thing(thing) => thing.fmt(f),
        }
    }
}

impl Display for Check {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Check::Life { player, life } => write!(f, "{player} life {life}"),
            Check::Count { player, zone, count, card } => {
                let player = player.as_ref().map_or("all", |player| &player.text);
                write!(f, "{player} {zone} {count}")?;
                card.iter().try_for_each(|card| write!(f, " {}", quoted(card)))
            }
            Check::Pool { player, mana } if mana.is_empty() => write!(f, "{player} pool empty"),
            Check::Pool { player, mana } => write!(f, "{player} pool {}", symbols(mana)),
            Check::Counters { holder, count, kind } => {
                write!(f, "{holder} counters {count} {}", quoted(kind))
            }
            Check::Standing { player, standing } => write!(f, "{player} {standing}"),
            Check::Stack(count) => write!(f, "stack {count}"),
            Check::Size { object, power, toughness } => {
                write!(f, "{object} is {power}/{toughness}")
            }
            Check::Is { object, word: quality, expected } => {
                write!(f, "{object} {} {}", if *expected { "is" } else { "is not" }, word(quality))
            }
            Check::Has { object, keyword, expected } => {
                write!(f, "{object} {} {}", if *expected { "has" } else { "lacks" }, word(keyword))
            }
            Check::Damage { object, damage } => write!(f, "{object} damage {damage}"),
            Check::In { label, zone } => write!(f, "{label} in {zone}"),
            Check::On { object, host } => write!(f, "{object} on {host}"),
            Check::CouldProduce { object, mana } if mana.is_empty() => {
                write!(f, "{object} could produce nothing")
            }
            Check::CouldProduce { object, mana } => {
                write!(f, "{object} could produce {}", symbols(mana))
            }
            Check::Can { player, action, expected } => {
                write!(f, "{player} {} {}", can(*expected), conjugated(action, ""))
            }
            Check::CanChoose { player, choice, expected } => {
                write!(f, "{player} {} choose {choice}", can(*expected))
            }
        }
    }
}
