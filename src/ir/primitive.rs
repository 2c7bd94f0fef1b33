//! The operations that the interpreter supplies. `stdlib/core` documents and types them.

macro_rules! primitives {
    ($($(#[$doc:meta])* $group:ident { $($member:ident $word:literal $count:literal,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Primitive { $($group($group),)* }

        $($(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum $group { $($member,)* })*

        impl Primitive {
            pub const ALL: &'static [(&'static str, usize, Primitive)] =
                &[$($(($word, $count, Primitive::$group($group::$member)),)*)*];

            pub fn word(self) -> &'static str {
                match self { $($(Primitive::$group($group::$member) => $word,)*)* }
            }

            pub fn parameter_count(self) -> usize {
                match self { $($(Primitive::$group($group::$member) => $count,)*)* }
            }
        }
    };
}

// Each with its word and its number of parameters.
primitives! {
    /// Works on values alone.
    Compute {
        First "first" 1, Take "take" 2, Sum "sum" 1, Max "greatest" 1, Min "least" 1,
        Distinct "distinct" 1, Divide "divide" 2, Numbers "numbers" 2, Between "between" 2,
        ManaTypes "mana_types" 1, ManaAmount "mana_amount" 1, SymbolsOf "symbols_of" 2,
        OwnedZone "owned_zone" 2, XSymbols "x_symbols" 1,
    }
    /// Reads one object or player, or its last known information.
    Property {
        Power "power" 1, Toughness "toughness" 1, ManaValue "mana_value" 1, ManaCost "mana_cost" 1,
        Name "name" 1, Colors "colors" 1, CardTypes "card_types" 1, Subtypes "subtypes" 1,
        Controller "controller" 1, Owner "owner" 1, Host "host" 1, Counters "counters" 2,
        CounterKinds "counter_kinds" 1, DamageMarked "damage_marked" 1, Life "life" 1,
        Attacked "attacked" 1, DefendingPlayer "defending_player" 1, Blockers "blockers" 1,
        Attachments "attachments" 1, Targets "targets" 1, ChosenTargets "chosen_targets" 1,
        ChosenX "chosen_x" 1, StartingCounters "starting_counters" 1,
        Successor "successor" 1, Source "source" 1, CastFrom "cast_from" 1,
        ManaSpent "mana_spent" 1, ControlledSince "controlled_since" 1, FrontCost "front_cost" 1,
        FrontTypes "front_types" 1, ColorIdentity "color_identity" 1,
        CommanderCasts "commander_casts" 1, Pool "mana_pool" 1, Protector "protector" 1,
        ModesChosen "modes_chosen" 1, HasPendingTrigger "has_pending_trigger" 1,
        BasePower "base_power" 1, BaseToughness "base_toughness" 1,
        StartingLife "starting_life" 1, AllCommanderCasts "all_commander_casts" 1,
        PaidWith "paid_with" 1, PaidBy "paid_by" 2, SymbolsPaidWithLife "symbols_paid_with_life" 1,
        HalfCost "half_cost" 2, CastHalf "cast_half" 1, ManaSources "mana_sources" 1,
    }
    /// Reads the game, or the ability that is running.
    Query {
        All "all" 1, Count "count" 1, ThisTurn "this_turn" 1, LastTurn "last_turn" 1,
        Already "already" 1, CouldProduce "could_produce" 1, ActivePlayer "active_player" 0,
        CurrentStep "current_step" 0, TurnNumber "turn_number" 0, TimesPaid "times_paid" 2,
        Share "share" 1, Holders "holders" 1, AsSorcery "as_sorcery" 0, AsInstant "as_instant" 0,
        TimesUsed "times_used" 0, TimesUsedThisTurn "times_used_this_turn" 0, Entering "entering" 0,
        TheCopy "the_copy" 0, PaidFor "paid_for" 0, AlreadyChosen "already_chosen" 0,
        SubtypesOf "subtypes_of" 1, CardNames "card_names" 0, CopyOf "copy_of" 2,
        CouldBeginCasting "could_begin_casting" 2, OrTapping "or_tapping" 2,
        AsUsual "as_usual" 2, ThisGame "this_game" 1, PickedSoFar "picked_so_far" 0,
    }
    /// Asks the rules about abilities, or about what could happen.
    Inspect {
        ThisAbility "this_ability" 0, ThisHalf "this_half" 0, All "all_abilities" 1,
        Activated "activated_abilities" 1, Mana "mana_abilities" 1, Loyalty "loyalty_abilities" 1,
        Triggered "triggered_abilities" 1, Keyword "keyword_abilities" 2, Causer "causer" 1,
        CouldTarget "could_target" 2, CouldAttach "could_attach" 2, Counted "counted_for" 4,
        CardNamesOf "card_names_of" 3,
    }
    Test {
        Player "player" 0, Card "card" 0, Spell "spell" 0, Permanent "permanent" 0,
        StackAbility "stack_ability" 0, Token "token" 0, Tapped "tapped" 0, Attacking "attacking" 0,
        Blocking "blocking" 0, Blocked "blocked" 0, Unblocked "unblocked" 0, FaceDown "face_down" 0,
        Transformed "transformed" 0, Commander "commander" 0, ControlledBy "controlled_by" 1,
        OwnedBy "owned_by" 1, DamageSource "damage_source" 0,
        TriggeredAbility "triggered_ability" 0, DoubleFaced "double_faced" 0,
        CastableAs "castable_as" 1, OnePerPlayer "one_per_player" 0,
        WithAdventure "with_adventure" 0, WithPrepareSpell "with_prepare_spell" 0,
    }
    Choose {
        Among "choose" 3, Number "choose_number" 3, Order "order" 2, Shuffled "shuffled" 1,
    }
    /// Proposes one batch of events and does nothing else, so `together` can merge several.
    Batch {
        Put "put" 8, Sacrifice "sacrifice" 2, Destroy "destroy" 2, Counter "counter" 2,
        Deal "deal" 4, GainLife "gain_life" 2, LoseLife "lose_life" 2, PayLife "pay_life" 2,
        Tap "tap" 1, Untap "untap" 1, PutCounters "put_counters" 3,
        RemoveCounters "remove_counters" 3, Loyalty "change_loyalty" 1, Create "create" 5,
        Attach "attach" 2, Detach "detach" 1, Transform "transform" 1, TurnFaceUp "turn_face_up" 1,
        PhaseOut "phase_out" 1, Shuffle "shuffle" 1, Reveal "reveal" 1, Win "win_game" 1,
        Lose "lose_game" 1,
    }
    Act {
        Draw "draw" 2, Add "add" 5, LookAt "look_at" 2, Search "search" 4, Cast "cast" 4,
        Play "play" 2, CopySpell "copy_spell" 4, Retarget "retarget" 3, Redirect "redirect" 2,
        Pay "pay" 2, Needs "needs" 1, Flip "flip_coin" 1, Roll "roll" 2, ExtraTurn "extra_turn" 1,
        ExtraSteps "extra_steps" 1, EndTurn "end_turn" 0, ControlPlayer "control_next_turn" 1,
        Designate "designate" 2, Emblem "emblem" 2, JoinAttack "join_attack" 2,
        RemoveFromCombat "remove_from_combat" 1, RemoveDamage "remove_damage" 1,
        PreventDamage "prevent_damage" 1, Cancel "cancel_event" 0, EnterAsCopy "enter_as_copy" 1,
        TurnFaceDown "turn_face_down" 3, SetTrait "set_trait" 2, SetProtector "set_protector" 2,
        Run "run" 1,
        CopyCard "copy_card" 2, JoinBlock "join_block" 2, CastAs "cast_as" 4,
        Could "could" 1, AimAt "aim_at" 2, RedirectDamage "redirect_damage" 2,
        SetPrepared "set_prepared" 2, MeldWith "meld_with" 2, DrawGame "draw_game" 0, SetX "set_x" 2,
    }
    /// A continuous effect on characteristics or control (613).
    Change {
        Becomes "becomes" 2, AlsoBecomes "also_becomes" 3, Loses "loses" 2,
        LoseAllAbilities "lose_all_abilities" 1, Pump "pump" 2, SwitchSize "switch_size" 1,
        Control "control" 2, Text "change_text" 3, BecomesCopy "becomes_copy" 2,
        SetManaCost "set_mana_cost" 2, SetPower "set_base_power" 2,
        SetToughness "set_base_toughness" 2, CantHave "cant_have" 2,
        KeepHalves "keep_halves" 3, ShowFlipped "show_flipped" 1,
        KeepManaAbilities "keep_only_mana_abilities" 1, SetStartingCounters "set_starting_counters" 2,
    }
    /// A continuous effect on the rules (613.11).
    Rule {
        Forbid "forbid" 1, Allow "allow" 2, Offer "offer" 2, Require "require" 2,
        CostMore "cost_more" 2, CostLess "cost_less" 2, CostAtLeast "cost_at_least" 2, Splice "lend_text" 2,
        CostLessColored "cost_less_colored" 2, CostLessToOne "cost_less_to_one" 2,
        PayXWith "pay_x_with" 2,
    }
}

impl Primitive {
    /// The primitive that a `builtin` of this name and number of parameters declares.
    pub fn named(name: &str, parameters: usize) -> Option<Primitive> {
        let found =
            Primitive::ALL.iter().find(|(word, count, _)| (*word, *count) == (name, parameters));
        found.map(|(.., primitive)| *primitive)
    }
}
