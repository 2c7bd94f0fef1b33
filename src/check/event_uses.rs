//! Refuses a pattern in a place where the rules would never look for its event.

use super::Checker;
use super::types::Ty;
use crate::ir::{EventKind as Kind, Field, Node, NodeId, Primitive, Rule};
use crate::text::{Diagnostic, Span};

const CODE: &str = "unheeded-event";

/// What a script wants to do about an event.
#[derive(Clone, Copy)]
pub(super) enum Use {
    Trigger,
    Replace,
    /// `as`: something is done first, and the event is kept.
    Precede,
    Rule(Rule),
}

/// The rules report these once they are done.
const REPORTED: &[Kind] = &[
    Kind::COPIES,
    Kind::ENDS,
    Kind::TURN_ENDS,
    Kind::CHANGES_CONTROL,
    Kind::FLIPS,
    Kind::RESOLVES,
    Kind::MULLIGANS,
    Kind::MUTATES,
    Kind::DAMAGE_PREVENTED,
];
/// A player's proposal can be illegal, but it is never replaced.
const PROPOSED: &[Kind] = &[Kind::CASTS, Kind::PLAYS, Kind::ACTIVATES, Kind::TARGETED];
const DECLARED: &[Kind] = &[Kind::ATTACKS, Kind::BLOCKS];
const RESULTS_OF_BLOCKS: &[Kind] = &[Kind::BECOMES_BLOCKED, Kind::GOES_UNBLOCKED];
/// The questions of the rules, by how they are answered.
const ASKS_AMOUNT: &[Kind] = &[
    Kind::LAND_PLAYS,
    Kind::BLOCK_LIMIT,
    Kind::ASSIGNS_DAMAGE,
    Kind::LOYALTY_LIMIT,
    Kind::COUNTS_FOR,
];
const ASKS_EITHER_WAY: &[Kind] =
    &[Kind::TRIGGERS, Kind::HAND_SIZE, Kind::OPENING_HAND, Kind::BEFORE_GAME, Kind::DRAWS_CARDS];
const ASKS_IF_FORBIDDEN: &[Kind] =
    &[Kind::PREVENTS, Kind::LOSES_MANA, Kind::LEGEND_RULE, Kind::SPENDS_MANA];
/// These only say what a cost is for.
const PURPOSES: &[Kind] = &[Kind::PAYS_SYMBOL, Kind::TAKES_ACTION];
const ASKS_IF_ALLOWED: &[Kind] = &[
    Kind::CASTS_AS_INSTANT,
    Kind::SPENDS_AS_ANY_COLOR,
    Kind::SPENDS_AS_ANY_TYPE,
    Kind::SEES,
    Kind::LOYALTY_AS_INSTANT,
];

impl Use {
    fn is_valid_for(self, kind: Kind) -> bool {
        let is_in = |groups: &[&[Kind]]| groups.iter().any(|group| group.contains(&kind));
        let is_replaceable = !is_in(&[REPORTED, PROPOSED, ASKS_IF_FORBIDDEN, ASKS_IF_ALLOWED]);
        let has_a_cost = is_in(&[&[Kind::CASTS, Kind::ACTIVATES, Kind::TAKES_ACTION]]);
        match self {
            Use::Trigger | Use::Replace | Use::Precede | Use::Rule(Rule::Forbid)
                if is_in(&[PURPOSES]) =>
            {
                false
            }
            Use::Trigger => {
                !is_in(&[ASKS_AMOUNT, ASKS_EITHER_WAY, ASKS_IF_FORBIDDEN, ASKS_IF_ALLOWED])
            }
            Use::Replace => is_replaceable && !is_in(&[DECLARED, RESULTS_OF_BLOCKS]),
            Use::Precede => is_replaceable,
            Use::Rule(Rule::Forbid) => {
                !is_in(&[REPORTED, RESULTS_OF_BLOCKS, ASKS_AMOUNT, ASKS_IF_ALLOWED])
            }
            Use::Rule(Rule::Allow) => is_in(&[&[Kind::CASTS, Kind::PLAYS], ASKS_IF_ALLOWED]),
            Use::Rule(Rule::Offer | Rule::Splice) => kind == Kind::CASTS,
            Use::Rule(Rule::Require) => is_in(&[DECLARED]),
            Use::Rule(Rule::CostMore) => has_a_cost || is_in(&[DECLARED]),
            Use::Rule(
                Rule::CostLess
                | Rule::CostLessColored
                | Rule::CostLessToOne
                | Rule::PayXWith
                | Rule::CostAtLeast,
            ) => has_a_cost,
        }
    }

    fn word(self) -> &'static str {
        match self {
            Use::Trigger => "when",
            Use::Replace => "replace",
            Use::Precede => "as",
            Use::Rule(rule) => Primitive::Rule(rule).word(),
        }
    }
}

impl Checker<'_> {
    /// `event` is the type of what the pattern at `span` matches.
    pub(super) fn invalid_event_use(
        &self,
        wanted: Use,
        event: &Ty,
        span: Span,
    ) -> Option<Diagnostic> {
        let Ty::Event(kinds) = event else { return None };
        let kind = *kinds.iter().find(|kind| !wanted.is_valid_for(**kind))?;
        let (word, name) = (wanted.word(), self.program.events.word(kind.0));
        let general = [Use::Trigger, Use::Replace, Use::Precede].into_iter();
        let others: Vec<_> = general
            .chain([Rule::Forbid, Rule::Allow, Rule::Require].map(Use::Rule))
            .filter(|other| other.is_valid_for(kind))
            .map(Use::word)
            .collect();
        let error = Diagnostic::error(CODE, span, format!("`{word}` has no effect on `{name}`"));
        Some(error.with_help(format!("`{name}` works with `{}`", others.join("`, `"))))
    }

    /// A face-down permanent has no abilities, so its own replacement would never apply (708.2).
    pub(super) fn hidden_while_face_down(&self, pattern: NodeId) -> Option<Diagnostic> {
        let Node::Pattern(Kind::TURNS_FACE_UP, fields) = &self.program[pattern] else {
            return None;
        };
        let is_own =
            fields.iter().any(|it| it.0 == Field::WHAT && self.program[it.1] == Node::This);
        is_own.then(|| {
            let message = "a face-down permanent does not have this ability";
            Diagnostic::error(CODE, self.program.span(pattern), message)
                .with_help("write `as turns_face_up(this)`, which applies as it is turned")
        })
    }
}
