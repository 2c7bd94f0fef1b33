//! The operations that the interpreter supplies. `stdlib/core` documents and types them.

macro_rules! primitives {
    ($($(#[$doc:meta])* $group:ident { $($member:ident $word:literal,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Primitive { $($group($group),)* }

        $($(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum $group { $($member,)* })*

        impl Primitive {
            pub const ALL: &'static [(&'static str, Primitive)] =
                &[$($(($word, Primitive::$group($group::$member)),)*)*];
        }
    };
}

primitives! {
    /// Works on values alone.
    Compute {
        First "first", Take "take", Sum "sum", Max "greatest", Min "least", Distinct "distinct",
        Divide "divide", Numbers "numbers", Between "between", ManaTypes "mana_types",
        ManaAmount "mana_amount", SymbolsOf "symbols_of", OwnedZone "owned_zone",
    }
    /// Reads one object or player, or its last known information.
    Property {
        Power "power", Toughness "toughness", ManaValue "mana_value", ManaCost "mana_cost",
        Name "name", Colors "colors", CardTypes "card_types", Subtypes "subtypes",
        Controller "controller", Owner "owner", Host "host", Counters "counters",
        CounterKinds "counter_kinds", DamageMarked "damage_marked", Life "life",
        Attacked "attacked", DefendingPlayer "defending_player", Blockers "blockers",
        Targets "targets", ChosenX "chosen_x", StartingCounters "starting_counters",
        Successor "successor", Source "source", CastFrom "cast_from", ManaSpent "mana_spent",
        ControlledSince "controlled_since", FrontCost "front_cost", FrontTypes "front_types",
        ColorIdentity "color_identity", CommanderCasts "commander_casts", Pool "mana_pool",
        Protector "protector", ModesChosen "modes_chosen", HasPendingTrigger "has_pending_trigger",
    }
    /// Reads the game, or the ability that is running.
    Query {
        All "all", Count "count", ThisTurn "this_turn", LastTurn "last_turn", Already "already",
        CouldProduce "could_produce", ActivePlayer "active_player", CurrentStep "current_step",
        TurnNumber "turn_number", TimesPaid "times_paid", Share "share", Holders "holders",
        AsSorcery "as_sorcery", AsInstant "as_instant", TimesUsed "times_used",
        TimesUsedThisTurn "times_used_this_turn", Entering "entering", TheCopy "the_copy",
        PaidFor "paid_for", AlreadyChosen "already_chosen", SubtypesOf "subtypes_of",
        CardNames "card_names", CopyOf "copy_of", CouldBeginCasting "could_begin_casting",
        OrTapping "or_tapping",
    }
    Test {
        Player "player", Card "card", Spell "spell", Permanent "permanent",
        StackAbility "stack_ability", Token "token", Tapped "tapped", Attacking "attacking",
        Blocking "blocking", Blocked "blocked", Unblocked "unblocked", FaceDown "face_down",
        Transformed "transformed", Commander "commander", ControlledBy "controlled_by",
        OwnedBy "owned_by", DamageSource "damage_source", TriggeredAbility "triggered_ability",
        DoubleFaced "double_faced",
    }
    Choose {
        Among "choose", Number "choose_number", Order "order", Shuffled "shuffled",
    }
    /// Proposes one batch of events and does nothing else, so `together` can merge several.
    Batch {
        Put "put", Sacrifice "sacrifice", Destroy "destroy", Counter "counter", Deal "deal",
        GainLife "gain_life", LoseLife "lose_life", PayLife "pay_life", Tap "tap", Untap "untap",
        PutCounters "put_counters", RemoveCounters "remove_counters", Loyalty "change_loyalty",
        Create "create", Attach "attach", Detach "detach", Transform "transform",
        TurnFaceUp "turn_face_up", PhaseOut "phase_out", Shuffle "shuffle", Reveal "reveal",
        Win "win_game", Lose "lose_game",
    }
    Act {
        Draw "draw", Add "add", LookAt "look_at", Search "search", Cast "cast", Play "play",
        CopySpell "copy_spell", Retarget "retarget", Redirect "redirect", Pay "pay",
        Needs "needs", Flip "flip_coin", Roll "roll", ExtraTurn "extra_turn",
        ExtraSteps "extra_steps", EndTurn "end_turn", ControlPlayer "control_next_turn",
        Designate "designate", Emblem "emblem", JoinAttack "join_attack",
        RemoveFromCombat "remove_from_combat", RemoveDamage "remove_damage",
        PreventDamage "prevent_damage", Cancel "cancel_event", EnterAsCopy "enter_as_copy",
        TurnFaceDown "turn_face_down", SetTrait "set_trait", SetProtector "set_protector",
        Run "run",
    }
    /// A continuous effect on characteristics or control (613).
    Change {
        Becomes "becomes", AlsoBecomes "also_becomes", Loses "loses",
        LoseAllAbilities "lose_all_abilities", Pump "pump", SwitchSize "switch_size",
        Control "control", ChangeText "change_text", BecomesCopy "becomes_copy",
        SetManaCost "set_mana_cost",
    }
    /// A continuous effect on the rules (613.11).
    Rule {
        Forbid "forbid", Allow "allow", Offer "offer", Require "require", CostMore "cost_more",
        CostLess "cost_less", CostAtLeast "cost_at_least",
    }
}

impl Primitive {
    pub fn named(name: &str) -> Option<Primitive> {
        Primitive::ALL.iter().find(|(word, _)| *word == name).map(|(_, primitive)| *primitive)
    }
}
