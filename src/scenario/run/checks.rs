//! The checks that follow `expect` and `meanwhile`.

use super::driver::{Driver, Manner, describe_options};
use super::failure::{Failure, Kind, Tried};
use super::fit::matching;
use super::names::{self, Names, fold_word};
use crate::engine::{Choice, ObjectId, PlayerId, Status};
use crate::host::Game;
use crate::ir::{CardType, Closed, Color, Mana, Subtype, Supertype, Zone};
use crate::scenario::ast::{self, Action, Check, Name, Standing};
use crate::text::{Span, suggest};

pub(super) struct Checker<'a> {
    pub game: &'a Game,
    pub names: &'a Names,
    pub span: Span,
}

/// Whether a check holds, and what was found.
type Finding = (bool, String);

fn compare(found: i64, expected: impl Into<i64>) -> Finding {
    (found == expected.into(), format!("found {found}"))
}

fn compare_mana(found: &Mana, expected: &Mana) -> Finding {
    let shown = if found.is_empty() { "no mana".to_owned() } else { found.to_string() };
    (found == expected, format!("found {shown}"))
}

impl Checker<'_> {
    pub fn verify(&self, check: &Check) -> Tried {
        let failure = match self.examine(check) {
            Ok((true, _)) => return Ok(()),
            Ok((false, found)) => {
                Failure::new(Kind::Check, self.span, format!("expected `{check}`, but {found}"))
            }
            Err(failure) => failure,
        };
        Err(failure.during(self.game))
    }

    fn examine(&self, check: &Check) -> Tried<Finding> {
        let Checker { game, names, .. } = *self;
        let (state, catalog) = (game.state(), game.library().catalog());
        let subject = |object| names.subject(game, object);
        Ok(match check {
            Check::Life { player, life } => {
                compare(state.player(names.player(player)?).life, *life)
            }
            Check::Count { player, zone, count, card } => {
                compare(self.count(player.as_ref(), names::zone(*zone), card.as_ref())?, *count)
            }
            Check::Pool { player, mana } => {
                compare_mana(&state.player(names.player(player)?).pooled_mana(), &names::mana(mana))
            }
            Check::Counters { holder, count, kind } => {
                let counters = state.counters(names.subject_or_player(game, holder)?);
                compare(counters.count(names::counter(catalog, kind)?), *count)
            }
            Check::Standing { player, standing } => {
                let (found, words) = match state.player(names.player(player)?).status {
                    Status::Playing => (Standing::Playing, "is still playing"),
                    Status::Won => (Standing::Won, "has won"),
                    Status::Lost => (Standing::Lost, "has lost"),
                };
                (found == *standing, format!("{player} {words}"))
            }
            Check::Stack(count) => compare(state.stack.len() as i64, *count),
            Check::Size { object, power, toughness } => {
                let id = subject(object)?;
                let now = state.characteristics(id);
                if state.object(id).zone == Zone::Battlefield && !now.is(CardType::Creature) {
                    return Ok((false, "it is not a creature".to_owned())); // 208.3
                }
                let holds = (now.power, now.toughness) == ((*power).into(), (*toughness).into());
                (holds, format!("found {}/{}", now.power, now.toughness))
            }
            Check::Is { object, word, expected } => {
                let id = subject(object)?;
                (self.is(id, word)? == *expected, format!("found {}", self.portrait(id)))
            }
            Check::Has { object, keyword, expected } => {
                let (id, variant) = (subject(object)?, names::variant(catalog, keyword));
                let keyword = match &variant {
                    Some(_) => names::spelling(&keyword.text),
                    None => names::keyword(catalog, keyword)?,
                };
                let abilities = &state.characteristics(id).abilities;
                let mut has = abilities.iter().any(|a| catalog.is_called(a.keywords, &keyword));
                if let Some((subtype, ending)) = variant {
                    has = game
                        .consult(|engine| engine.has_variant(id, subtype, &ending))
                        .unwrap_or(has);
                }
                let all = game.view(id).keywords();
                let found = if all.is_empty() { "no keyword".to_owned() } else { all.join(", ") };
                (has == *expected, format!("it has {found}"))
            }
            Check::Damage { object, damage } => {
                compare(state.object(subject(object)?).damage, *damage)
            }
            Check::In { label, zone } => {
                let card = state.object(state.latest(names.label(label)?));
                match card.zone {
                    found if found != Zone::Outside && card.departure.is_none() => {
                        (found == names::zone(*zone), format!("it is in {found}"))
                    }
                    _ => (false, "it has left the game".to_owned()),
                }
            }
            Check::On { object, host } => {
                names.vet(host)?;
                match state.object(subject(object)?).host {
                    Some(found) => (
                        names.means(game, host, found),
                        format!("it is on {}", game.name_of(found, None)),
                    ),
                    None => (false, "it is attached to nothing".to_owned()),
                }
            }
            Check::CouldProduce { object, mana } => {
                let found = game
                    .could_produce(subject(object)?)
                    .map_err(|error| Failure::new(Kind::Fault, self.span, error.to_string()))?;
                compare_mana(&found.iter().collect(), &names::mana(mana).types().iter().collect())
            }
            Check::Can { player, action, expected } => {
                let obstacle = self.obstacle(names.player(player)?, action)?;
                (obstacle.is_none() == *expected, obstacle.unwrap_or("it is possible".to_owned()))
            }
            Check::CanChoose { player, choice, expected } => {
                (self.can_choose(player, choice)? == *expected, describe_options(game))
            }
        })
    }

    fn count(&self, player: Option<&Name>, zone: Zone, card: Option<&Name>) -> Tried<i64> {
        let player = player.map(|name| self.names.player(name)).transpose()?;
        card.into_iter().try_for_each(|name| names::known_name(self.game, name))?;
        let players = self.game.players().filter(|view| player.is_none_or(|id| view.id() == id));
        let objects = players.flat_map(|view| view.zone(zone));
        Ok(objects
            .filter(|o| card.is_none_or(|name| names::is_named(self.game, o.id(), &name.text)))
            .count() as i64)
    }

    fn states(&self, id: ObjectId) -> [(&'static str, bool); 6] {
        let object = self.game.view(id);
        [
            ("tapped", object.is_tapped()),
            ("untapped", !object.is_tapped()),
            ("attacking", object.attacking().is_some()),
            ("blocking", object.blocking().is_some()),
            ("token", object.is_token()),
            ("colorless", object.colors().is_empty()),
        ]
    }

    fn is(&self, id: ObjectId, word: &Name) -> Tried<bool> {
        let (now, wanted) = (self.game.state().characteristics(id), fold_word(&word.text));
        let (program, states) = (&self.game.library().catalog().program, self.states(id));
        let subtype = || program.subtypes.words().position(|known| fold_word(known) == wanted);
        (states.iter().find(|(name, _)| *name == wanted).map(|(_, holds)| *holds))
            .or_else(|| Color::from_word(&wanted).map(|color| now.colors.contains(color)))
            .or_else(|| CardType::from_word(&wanted).map(|kind| now.is(kind)))
            .or_else(|| Supertype::from_word(&wanted).map(|kind| now.supertypes.contains(kind)))
            .or_else(|| subtype().map(|at| now.has_subtype(Subtype(at as u16), program)))
            .ok_or_else(|| {
                let known = (states.iter().map(|(name, _)| *name))
                    .chain(Color::ALL.iter().map(|color| color.word()))
                    .chain(CardType::ALL.iter().map(|kind| kind.word()))
                    .chain(program.subtypes.words());
                Failure::invalid(word.span, format!("`{word}` is not a state, a colour or a type"))
                    .suggesting(suggest(&word.text, known))
            })
    }

    fn portrait(&self, id: ObjectId) -> String {
        let object = self.game.view(id);
        let states = self.states(id).into_iter().filter(|(_, holds)| *holds).map(|(name, _)| name);
        let words: Vec<_> = states.chain(object.colors().into_iter().map(Closed::word)).collect();
        format!("{} {}", words.join(" "), object.type_line())
    }

    /// Why the action could not be done, if it could not.
    fn obstacle(&self, player: PlayerId, action: &Action) -> Tried<Option<String>> {
        let mut driver = Driver::new(self.game, self.names, Manner::Open, &[], self.span);
        driver.vet(action)?;
        let tried = driver.require_playing(player).and_then(|()| match action {
            Action::Attack { .. } | Action::Block { .. } => driver.declare(&[(player, action)]),
            _ => {
                driver.game.give_priority(player).map_err(|error| driver.refused(&error))?;
                driver.act_now(player, action)
            }
        });
        match tried {
            Ok(()) => Ok(None),
            Err(failure) if failure.kind == Kind::Illegal => Ok(Some(failure.diagnostic.message)),
            Err(failure) => Err(failure),
        }
    }

    fn can_choose(&self, player: &Name, choice: &ast::Choice) -> Tried<bool> {
        let asked = self.names.player(player)?;
        let Some(decision) = self.game.decision().filter(|open| open.player == asked) else {
            let question = self.game.prompt().unwrap_or_default();
            let message = format!("the open question is not for {player}: \"{question}\"");
            return Err(Failure::invalid(player.span, message));
        };
        if !matching(self.game, self.names, choice).is_empty() {
            return Ok(true);
        }
        let is_about_words =
            matches!(decision.options[0], Choice::Word(_) | Choice::Color(_) | Choice::Way(_));
        match choice {
            ast::Choice::Thing(ast::Thing::Named { .. }) if is_about_words => {}
            ast::Choice::Thing(thing) => self.names.require(self.game, thing)?,
            _ => {}
        }
        Ok(false)
    }
}
