//! Puts decisions, and the things that they name, into words.

use super::Game;
use crate::engine::{Choice, Keywords, Kind, ObjectId, PlayerId, Question, Thing, Way};
use crate::ir::{AbilityKind, Manner, Zone};

impl Game {
    /// The open decision as a question, such as `A: choose targets for Shock`.
    pub fn prompt(&self) -> Option<String> {
        let decision = self.decision()?;
        self.prompt_with(&|thing| self.name_of(thing, Some(decision.player)))
    }

    pub(crate) fn prompt_with(&self, name: &dyn Fn(Thing) -> String) -> Option<String> {
        let decision = self.decision()?;
        let mut text = match decision.question {
            Question::Priority => "act or pass".to_owned(),
            Question::Way => "choose a way to cast".to_owned(),
            Question::OptionalCost => "choose whether to pay an optional cost".to_owned(),
            Question::Modes => "choose modes".to_owned(),
            Question::X => "choose X".to_owned(),
            Question::Targets => "choose targets".to_owned(),
            Question::Divide(to) => format!("choose the share of {}", name(to)),
            Question::Cost => "choose which cost to pay".to_owned(),
            Question::Substitute(way) => {
                format!(
                    "choose what pays by {}",
                    self.keyword_of(way.keywords).unwrap_or("its ability")
                )
            }
            Question::Payment => "activate mana abilities".to_owned(),
            Question::May => "choose yes or no".to_owned(),
            Question::Choose => "choose".to_owned(),
            Question::OrderTriggers => "order triggers, first onto the stack first".to_owned(),
            Question::OrderCards => "order cards, top first".to_owned(),
            Question::Replacement => "choose the replacement effect to apply first".to_owned(),
            Question::Attack(id) => format!("choose what {} attacks", name(Thing::Object(id))),
            Question::Block(id) => format!("choose what {} blocks", name(Thing::Object(id))),
            Question::AssignDamage(to) => format!("assign combat damage to {}", name(to)),
            Question::Mulligan => "choose whether to take a mulligan".to_owned(),
            Question::Coin => "say whether the flip is won".to_owned(),
            Question::Die => "say what the die shows".to_owned(),
        };
        match decision.pick {
            Some(pick) if pick.most <= 1 && pick.least == pick.most => {}
            Some(pick) if pick.least == pick.most => text += &format!(" ({})", pick.most),
            Some(pick) if pick.most >= pick.picked + decision.options.len() => {
                text += &format!(" ({} or more)", pick.least);
            }
            Some(pick) => text += &format!(" ({} to {})", pick.least, pick.most),
            None => {}
        }
        let is_named = matches!(decision.question, Question::Attack(_) | Question::Block(_));
        if let Some(source) = decision.source.filter(|_| !is_named) {
            text += &format!(" for {}", name(Thing::Object(source)));
        }
        let mut who = name(Thing::Player(decision.player));
        if decision.on_behalf_of != decision.player {
            who += &format!(", controlling {}", name(Thing::Player(decision.on_behalf_of)));
        }
        Some(format!("{who}: {text}"))
    }

    /// One of the open decision's options in words, such as `cast Shock`, for the player who
    /// decides.
    pub fn describe(&self, choice: &Choice) -> String {
        let viewer = self.decision().map(|open| open.player);
        let name = |id| self.name_of(Thing::Object(id), viewer);
        match choice {
            Choice::Pass => "pass".to_owned(),
            Choice::Play { card, face } => format!("play {}", self.face_name(*card, *face)),
            Choice::Cast(card) => format!("cast {}", self.name_of(Thing::Object(*card), None)),
            Choice::Activate { source, index } => {
                let label = self.describe_activation(*source, *index);
                match self.activated(*source, *index).and_then(|it| self.library().label_of(it)) {
                    Some(text) => format!("{label}: {text}"),
                    None => label,
                }
            }
            Choice::Yes => "yes".to_owned(),
            Choice::No => "no".to_owned(),
            Choice::Done => "no more".to_owned(),
            Choice::Thing(Thing::Object(id)) => match self.object(*id) {
                Some(object) if object.zone() == Zone::Battlefield => {
                    let controller = self.name_of(Thing::Player(object.controller()), None);
                    format!("{controller}'s {}", name(*id))
                }
                _ => name(*id),
            },
            Choice::Thing(player) => self.name_of(*player, None),
            Choice::Number(number) => {
                let modes = self.decision().filter(|open| open.question == Question::Modes);
                match modes.and_then(|open| self.mode_text(open, *number)) {
                    Some(text) => format!("{number}: {text}"),
                    None => number.to_string(),
                }
            }
            Choice::Numbers(low, high) => format!("{low} to {high}"),
            Choice::Color(color) => color.to_string(),
            Choice::Mana(mana) => mana.to_string(),
            Choice::Word(word) => word.to_string(),
            Choice::Way(way) => self.describe_way(*way),
            Choice::Ability { source, nth: 0 } => name(*source),
            Choice::Ability { source, nth } => {
                format!("{} #{}", name(*source), u32::from(*nth) + 1)
            }
        }
    }

    /// What to call a player or an object in front of a viewer.
    pub(crate) fn name_of(&self, thing: Thing, viewer: Option<PlayerId>) -> String {
        let view = match thing {
            Thing::Player(id) => {
                return self.player(id).map_or("a player", |p| p.name()).to_owned();
            }
            Thing::Object(id) => self.object(id),
        };
        let Some(view) = view else { return "an object".to_owned() };
        let known = viewer.is_none_or(|viewer| view.is_known_to(viewer));
        self.wording_of(view.id(), view.name(), known, view.is_face_down())
    }

    pub(super) fn wording_of(
        &self,
        id: ObjectId,
        name: Option<&str>,
        known: bool,
        face_down: bool,
    ) -> String {
        let object = self.state().object(id);
        match (name, object.printed.name.as_deref()) {
            (name, _) if object.kind == Kind::Ability => {
                format!("{}'s ability", name.unwrap_or("an object"))
            }
            _ if !known && face_down => "a face-down card".to_owned(),
            _ if !known => "a card".to_owned(),
            (Some(name), _) if object.kind == Kind::SpellCopy => format!("a copy of {name}"),
            (Some(name), _) => name.to_owned(),
            (None, Some(printed)) if face_down => format!("face-down {printed}"),
            _ if object.kind == Kind::Emblem => "an emblem".to_owned(),
            _ => "a nameless object".to_owned(),
        }
    }

    fn keyword_of(&self, keywords: Keywords) -> Option<&str> {
        keywords.outer.or(keywords.inner).map(|id| self.library().catalog().keyword_name(id))
    }

    pub(crate) fn face_name(&self, id: ObjectId, face: u8) -> String {
        let card = self.object(id).and_then(|_| self.state().object(id).card);
        match card.and_then(|card| self.library().catalog().face(card, face).name.as_deref()) {
            Some(name) => name.to_owned(),
            None => self.name_of(Thing::Object(id), None),
        }
    }

    fn describe_way(&self, way: Way) -> String {
        let keyword = self.keyword_of(way.keywords);
        let Some(decision) = self.decision().filter(|open| open.question == Question::Way) else {
            return format!("pay {}", keyword.unwrap_or("the additional cost"));
        };
        let face = decision.source.map_or("it".to_owned(), |card| self.face_name(card, way.face));
        match keyword {
            Some(keyword) => format!("{face} using {keyword}"),
            None if way.special => format!("{face} using alternative"),
            None => face,
        }
    }

    pub(crate) fn describe_activation(&self, source: ObjectId, index: u16) -> String {
        let name = self.name_of(Thing::Object(source), self.decision().map(|open| open.player));
        let manners = self.object(source).map(|_| self.manners(source)).unwrap_or_default();
        let Some((manner, keywords)) = manners.get(usize::from(index)) else {
            return format!("activate {name}");
        };
        let number = manners[..=usize::from(index)].iter().filter(|(m, _)| is_ability(*m)).count();
        match self.keyword_of(*keywords) {
            _ if *manner == Manner::FaceDown => format!("turn up {name}"),
            Some(keyword) => format!("activate {name} using {keyword}"),
            None if is_ability(*manner) => format!("activate {name} ability {number}"),
            None => format!("take the special action of {name}"),
        }
    }

    /// The kind and the keywords of all that `Choice::Activate` can name on an object, by index.
    pub(crate) fn manners(&self, source: ObjectId) -> Vec<(Manner, Keywords)> {
        let program = &self.library().catalog().program;
        let abilities = self.consult(|engine| Ok(engine.activatable(source))).unwrap_or_default();
        let manners =
            abilities.iter().map(|ability| match ability.def.map(|def| &program[def].kind) {
                Some(AbilityKind::Activated { manner, .. }) => (*manner, ability.keywords),
                _ => (Manner::Special, ability.keywords),
            });
        manners.collect()
    }
}

/// Whether it is an activated ability, and not a special action (116).
pub(crate) fn is_ability(manner: Manner) -> bool {
    matches!(manner, Manner::Ordinary | Manner::Loyalty)
}
