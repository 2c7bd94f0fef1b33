//! Reads abilities, each just before the first node that holds it.

use super::{Checked, Importer, entry, ill_formed, within};
use crate::bundle::document::{self as doc, set};
use crate::bundle::shape::Shape;
use crate::check::Ty;
use crate::ir::*;

impl Importer<'_> {
    pub(super) fn ability(&mut self, at: doc::AbilityAt) -> Checked<AbilityId> {
        self.read_abilities(at as usize + 1)?;
        entry(&self.abilities, at, "ability").copied()
    }

    /// Goes on until `count` have been read, or all of them.
    pub(super) fn read_abilities(&mut self, count: usize) -> Checked<()> {
        while self.abilities.len() < count
            && let Some(stored) = self.unread_abilities.next()
        {
            let at = self.abilities.len();
            let ability = within(self.convert_ability(stored), || format!("ability {at}"))?;
            self.abilities.push(self.program.add_ability(ability));
        }
        Ok(())
    }

    pub(super) fn lines(&mut self, lines: Vec<doc::Line>) -> Checked<Vec<AbilityUse>> {
        let line = |line| match line {
            doc::Line::Ability(at) => self.ability(at).map(AbilityUse::Ability),
            doc::Line::Parameter(local) => Ok(AbilityUse::Parameter(Local(local))),
            doc::Line::Keyword(call) => {
                let Some(Denotes::Keyword(keyword)) = self.declared(call.definition)? else {
                    return self.is_not(call.definition, "a keyword");
                };
                let arguments = self.arguments(call)?;
                arguments.iter().try_for_each(|argument| self.pure(*argument).map(drop))?;
                Ok(AbilityUse::Keyword(keyword, arguments))
            }
        };
        lines.into_iter().map(line).collect()
    }

    fn convert_ability(&self, stored: doc::Ability) -> Checked<AbilityDef> {
        let (kind, span) = (self.kind(stored.kind)?, self.span(stored.place)?);
        let body = self.node(stored.body)?;
        let modal = stored.modal.map(|modal| self.modal(*modal, span)).transpose()?;
        let modes = modal.as_ref().map_or(0, |modal| modal.modes.len());
        let slots = stored.targets.iter().map(|target| self.slot(target, modes));
        let slots: Vec<_> = slots.collect::<Checked<_>>()?;
        match kind {
            AbilityKind::Static => _ = self.pure(body)?,
            AbilityKind::AttachesTo if slots.len() != 1 => {
                return ill_formed("`attaches_to` needs one target");
            }
            _ => {}
        }
        // A defining ability is derived only where no zone is written.
        let zones = if stored.defining { Set::default() } else { set(&stored.zones) };
        Ok(AbilityDef {
            slots,
            modal,
            only: self.optional(stored.only, &Ty::Bool)?,
            zones,
            for_anyone: stored.for_anyone,
            ..AbilityDef::new(kind, body, span)
        })
    }

    fn optional(&self, node: Option<doc::NodeAt>, wanted: &Ty) -> Checked<Option<NodeId>> {
        node.map(|node| self.reading(node, wanted)).transpose()
    }

    fn cost(&self, node: doc::NodeAt) -> Checked<NodeId> {
        self.typed(node, Shape::PAYABLE)
    }

    fn kind(&self, kind: doc::AbilityKind) -> Checked<AbilityKind> {
        use doc::AbilityKind as From;
        let pattern_at = |node| self.pure(self.typed(node, Shape::PATTERN | Shape::EVENT)?);
        Ok(match kind {
            From::Spell => AbilityKind::Spell,
            From::Activated { cost, manner } => {
                AbilityKind::Activated { cost: self.cost(cost)?, manner }
            }
            From::Triggered { pattern, event, condition, batch, per, once, immediate } => {
                let (pattern, event) = (pattern_at(pattern)?, Local(event));
                let condition = self.optional(condition, &Ty::Bool)?;
                AbilityKind::Triggered(Trigger {
                    pattern,
                    event,
                    condition,
                    batch,
                    per: per.map(|name| self.field(&name)).transpose()?,
                    once,
                    immediate,
                })
            }
            From::StateTriggered { condition, immediate } => {
                let condition = self.reading(condition, &Ty::Bool)?;
                AbilityKind::StateTriggered { condition, immediate }
            }
            From::Chapter(numbers) if numbers.is_empty() || numbers.contains(&0) => {
                return ill_formed("a chapter is a number, from 1");
            }
            From::Chapter(numbers) => AbilityKind::Chapter(numbers),
            From::Reflexive => AbilityKind::Reflexive,
            From::Static => AbilityKind::Static,
            From::Replacement { pattern, event, condition, optional, once, keeps_event } => {
                AbilityKind::Replacement(Replacement {
                    pattern: pattern_at(pattern)?,
                    event: Local(event),
                    condition: self.optional(condition, &Ty::Bool)?,
                    optional,
                    once,
                    keeps_event,
                })
            }
            From::CastOption { role, cost } => {
                AbilityKind::CastOption { role, cost: self.cost(cost)? }
            }
            From::Substitute { filter, item, pays_color } => {
                let filter = self.reading(filter, &Ty::filter(Ty::Object))?;
                AbilityKind::Substitute { filter, item: Local(item), pays_color }
            }
            From::AttachesTo => AbilityKind::AttachesTo,
            From::Traits(traits) => AbilityKind::Traits(set(&traits)),
        })
    }

    fn slot(&self, target: &doc::Target, modes: usize) -> Checked<Slot> {
        if let Some(mode) = target.mode.filter(|mode| usize::from(*mode) >= modes) {
            return ill_formed(format!("there is no mode {mode}"));
        }
        let things = Ty::filter(Ty::Thing);
        Ok(Slot {
            local: Local(target.variable),
            count: self.optional(target.count, &Ty::Count)?,
            filter: self.reading(target.filter, &things)?,
            divide: self.optional(target.divide, &Ty::Int)?,
            guard: self.optional(target.guard, &Ty::Bool)?,
            chooser: self.optional(target.chooser, &things)?,
            mode: target.mode,
        })
    }

    fn modal(&self, modal: doc::Modal, span: crate::text::Span) -> Checked<Modal> {
        if modal.modes.is_empty() || u16::try_from(modal.modes.len()).is_err() {
            return ill_formed("there are no modes, or too many");
        }
        let mode = |mode: &doc::Mode| {
            let cost = mode.cost.map(|cost| self.cost(cost)).transpose()?;
            Ok(Mode { body: self.node(mode.body)?, cost, span })
        };
        Ok(Modal {
            count: self.reading(modal.count, &Ty::Count)?,
            modes: modal.modes.iter().map(mode).collect::<Checked<_>>()?,
            repeatable: modal.repeatable,
            unchosen: modal.unchosen,
        })
    }
}
