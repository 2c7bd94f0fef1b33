//! Kinds of event and their fields. `stdlib/core/events.card` documents and types them.

use super::words::open;

open! {
    EventKind {
        MOVES "moves", ARRIVES "arrives", CREATES "creates", DRAWS "draws", DAMAGE "damage",
        GAINS_LIFE "gains_life", LOSES_LIFE "loses_life", TAPS "taps", UNTAPS "untaps",
        GETS_COUNTERS "gets_counters", LOSES_COUNTERS "loses_counters", DESTROYED "destroyed",
        COUNTERED "countered", PRODUCES "produces", CASTS "casts", PLAYS "plays",
        ACTIVATES "activates", COPIES "copies", TARGETED "targeted", ATTACKS "attacks",
        BLOCKS "blocks", BECOMES_BLOCKED "becomes_blocked", GOES_UNBLOCKED "goes_unblocked",
        BEGINS "begins", ENDS "ends", TURN_BEGINS "turn_begins", TURN_ENDS "turn_ends",
        ATTACHES "attaches", DETACHES "detaches", TRANSFORMS "transforms",
        TURNS_FACE_UP "turns_face_up", PHASES_OUT "phases_out", PHASES_IN "phases_in",
        CHANGES_CONTROL "changes_control", SEARCHES "searches", SHUFFLES "shuffles",
        REVEALS "reveals", FLIPS "flips", ROLLS "rolls", WINS "wins", LOSES "loses_game",
        DESIGNATED "designated", RESOLVES "resolves", MULLIGANS "mulligans",
        OPENING_HAND "opening_hand", TRIGGERS "triggers", PREVENTS "prevents",
        HAND_SIZE "hand_size", LAND_PLAYS "land_plays", BLOCK_LIMIT "block_limit",
        ASSIGNS_DAMAGE "assigns_damage", CASTS_AS_INSTANT "casts_as_instant",
        SPENDS_AS_ANY_COLOR "spends_as_any_color", LOSES_MANA "loses_mana",
        MUTATES "mutates", SEES "sees", SPENDS_AS_ANY_TYPE "spends_as_any_type",
        LEGEND_RULE "legend_rule", LOYALTY_LIMIT "loyalty_limit",
        LOYALTY_AS_INSTANT "loyalty_as_instant", DRAWS_CARDS "draws_cards",
        DAMAGE_PREVENTED "damage_prevented", BEFORE_GAME "before_game", COUNTS_FOR "counts_for",
        SPENDS_MANA "spends_mana", PAYS_SYMBOL "pays_symbol", TAKES_ACTION "takes_special_action",
    }
}

open! {
    /// The name of a field. Events that share a name share the field.
    Field {
        WHAT "what", WHO "who", FROM "from", TO "to", AMOUNT "amount", BY "by", SOURCE "source",
        NOW "now", UNDER "under", TAPPED "tapped", POSITION "position", FACE_DOWN "face_down",
        WITH "with", TOKEN "token", NTH "nth", FOR_TURN "for_turn", COMBAT "combat",
        UNPREVENTABLE "unpreventable", BY_DAMAGE "by_damage", IN_STEP "in_step", KIND "kind",
        BY_EFFECT "by_effect", TOTAL "total", NO_REGENERATION "no_regeneration", MANA "mana",
        ONLY "only", FOR_MANA "for_mana", ABILITY "ability", DEFENDER "defender",
        ATTACKER "attacker", BLOCKERS "blockers", STEP "step", OWNER "owner", WON "won",
        TITLE "title", CAUSE "cause", FAILED "failed", LOST_TARGETS "lost_targets",
        NTH_IN_TURN "nth_in_turn", EXCESS_DAMAGE "excess_damage", IS_EXTRA "is_extra",
        OF_LOYALTY "of_loyalty", COSTS_X "costs_x", TO_ACTIVATE "to_activate",
    }
}

impl EventKind {
    /// Whether the rules raise it, and no script.
    pub fn is_builtin(self) -> bool {
        usize::from(self.0) < EventKind::KNOWN.len()
    }
}

/// A cheap, generous test of which kinds of event some code watches. Kinds may share a bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct EventMask(u64);

impl EventMask {
    pub const ALL: EventMask = EventMask(u64::MAX);

    pub fn of(kind: EventKind) -> EventMask {
        // The commonest kinds have a bit each, and the rest share what is left.
        const OWN: u16 = EventKind::MUTATES.0;
        let bit = if kind.0 < OWN { kind.0 } else { OWN + kind.0 % (64 - OWN) };
        EventMask(1 << bit)
    }

    pub fn may_hold(self, kind: EventKind) -> bool {
        self.0 & EventMask::of(kind).0 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl std::ops::BitOrAssign for EventMask {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
