//! The words of rules text that leave a sure trace in a script, and the reverse.

use super::term::{Sort, Term, Tree};

pub(super) struct Cue {
    pub code: &'static str,
    /// What to call it in a message.
    pub name: &'static str,
    /// Phrases, as `prose::count` takes them, of which each needs a mention in the script.
    pub demands: &'static str,
    /// Phrases of which the text needs one, if the script has written it.
    pub permits: &'static str,
    /// Whether a term is this very thing.
    pub is: fn(&Term) -> bool,
    /// Whether a term is another way to do what the text demands.
    pub serves: fn(&Term) -> bool,
    /// Whether to compare how often the two have it, and not only whether they do.
    pub is_counted: bool,
}

const CUE: Cue = Cue {
    code: "text-mismatch",
    name: "",
    demands: "",
    permits: "",
    is: |_| false,
    serves: |_| false,
    is_counted: false,
};

fn is_any(term: &Term, words: &[&str]) -> bool {
    words.contains(&term.word.as_str())
}

fn does(term: &Term, action: &str) -> bool {
    term.is(Sort::Action, action)
}

fn is_on_entering(term: &Term, kind: &str) -> bool {
    term.is(Sort::Ability, kind)
        && term.part("on").is_some_and(|on| {
            let is_entry = |it: &Tree| it.word == "arrives";
            on.parts.iter().chain(&on.parts[0].parts).any(is_entry)
        })
}

fn is_dealt_by_this(term: &Term) -> bool {
    term.parts[0].is(Sort::Reference, "this")
}

/// Who controls what `put` puts onto the battlefield.
fn put_under(term: &Term) -> Option<&Term> {
    (does(term, "put") && term.parts[1].word == "battlefield").then(|| &*term.parts[3])
}

pub(super) const ALL: &[Cue] = &[
    Cue {
        code: "target-mismatch",
        name: "\"target\"",
        demands: "target|three targets|two targets|of targets|!the target|!a target|!single target\
                  |!that target|!new target|!each target|!can't target|!could target|!legal target|!its target|!must target|!same target",
        permits: "target*",
        is: |it| it.is_marker("target"),
        is_counted: true,
        ..CUE
    },
    Cue {
        code: "missing-up-to",
        name: "\"up to\"",
        demands: "up to|any number of|!can have any number|!block any number",
        permits: "up to|any number|may|or more|or both",
        is: |it| it.is_marker("up to"),
        serves: |it| is_any(it, &["choose_number", "between"]),
        is_counted: true,
    },
    Cue {
        code: "may-mismatch",
        name: "\"may\"",
        demands: "may|!may choose the same|!may activate|!may look at .. any time|!may spend|!may choose both|!may be",
        permits: "may|unless|choice|chooses|discards .. or|owner ... or|can",
        is: |it| it.is_marker("may"),
        serves: |it| {
            is_any(it, &["alternative", "optional", "allow", "offer", "land_plays", "up to"])
        },
        is_counted: true,
    },
    Cue {
        code: "missing-another",
        name: "\"another\" or \"other\"",
        demands: "another|other|!other than|!the other|!each other .|!each other ,|!its other|!their other|!or another|!and other|!all other abilities|!one another|!other card types|!other type*|!with another .|!other spell ... this turn|!other player*|!another player",
        permits: "another|other*",
        is: |it| it.is_marker("another"),
        serves: |it| it.negated().is_some_and(|it| it.word != "you"),
        ..CUE
    },
    Cue {
        code: "missing-controller-filter",
        name: "\"you control\"",
        demands: "you control|!^ you control|!ability you control",
        permits: "you control*|your|you ... control*",
        is: |it| it.is_marker("you control"),
        serves: |it| it.word == "controlled_by" || it.word == "attacks" && it.part("who").is_some(),
        is_counted: true,
    },
    Cue {
        code: "missing-controller-filter",
        name: "\"you don't control\"",
        demands: "you don't control|!if you don't control",
        permits: "don't control|opponent*",
        is: |it| it.is_marker("you don't control"),
        serves: |it| it.is_marker("an opponent controls"),
        ..CUE
    },
    Cue {
        code: "missing-controller-filter",
        name: "\"an opponent controls\"",
        demands: "an opponent controls|your opponents control|!ability an opponent controls",
        permits: "opponent*|don't control",
        is: |it| it.is_marker("an opponent controls"),
        serves: |it| is_any(it, &["you don't control", "controlled_by", "controller"]),
        ..CUE
    },
    Cue {
        code: "owner-vs-controller",
        name: "\"controller\"",
        demands: "its controller|_'s controller",
        permits: "controller*|control*|that player|they",
        is: |it| it.is_marker("controller"),
        serves: |it| it.word == "event.who" || does(it, "put"),
        ..CUE
    },
    Cue {
        code: "owner-vs-controller",
        name: "\"owner\"",
        demands: "its owner|the owner|_'s owner",
        permits: "own*|that player|they|who",
        is: |it| it.is_marker("owner"),
        serves: |it| does(it, "put") && it.parts[1].word == "library",
        ..CUE
    },
    Cue {
        code: "owner-vs-controller",
        name: "\"under its owner's control\"",
        demands: "under _ owner's control|under _ owners' control",
        permits: "owner*|each player|their",
        is: |it| put_under(it).is_some_and(|it| it.is_form("nothing") && it.origin.is_written),
        serves: |it| put_under(it).is_some_and(|it| it.word != "you"),
        ..CUE
    },
    Cue {
        code: "owner-vs-controller",
        name: "\"under your control\"",
        demands: "to the battlefield .. under your control|onto the battlefield .. under your control",
        serves: |it| put_under(it).is_some_and(|it| it.word == "you"),
        ..CUE
    },
    Cue {
        code: "token-filter-mismatch",
        name: "\"nontoken\"",
        demands: "nontoken",
        permits: "nontoken|card*|a token",
        is: |it| it.is_marker("nontoken"),
        ..CUE
    },
    Cue {
        code: "token-filter-mismatch",
        name: "\"token\"",
        demands: "token* you control|!create ... token* you control",
        permits: "token*",
        is: |it| it.is_marker("token"),
        ..CUE
    },
    Cue {
        code: "damage-vs-life-loss",
        name: "damage",
        demands: "deals _ damage to|deals damage equal|!deals combat damage to|!deals noncombat damage to|!deals excess damage to",
        permits: "damage",
        is: |it| does(it, "deal"),
        serves: |it| it.word == "damage",
        ..CUE
    },
    Cue {
        code: "damage-vs-life-loss",
        name: "loss of life",
        demands: "lose* _ life|lose* life equal",
        permits: "lose*|life total*",
        is: |it| does(it, "lose_life"),
        serves: |it| it.word == "loses_life",
        ..CUE
    },
    Cue {
        code: "combat-damage-mismatch",
        name: "\"combat\"",
        demands: "combat damage|!assign* .. combat damage|!combat damage step",
        permits: "combat damage",
        is: |it| it.is_marker("combat"),
        ..CUE
    },
    Cue {
        code: "combat-damage-mismatch",
        name: "\"noncombat\"",
        demands: "noncombat",
        permits: "noncombat",
        is: |it| it.is_marker("noncombat"),
        ..CUE
    },
    Cue {
        code: "wrong-damage-source",
        name: "damage from the card itself",
        demands: "~ deals _ damage|this _ deals _ damage|~ deals damage equal|this _ deals damage equal\
                  |!~ deals combat|!this _ deals combat|!~ deals noncombat",
        permits: "~ ... deal*|this _ ... deal*|it deal*|he deals|she deals|they deal|fight*",
        is: |it| does(it, "deal") && is_dealt_by_this(it),
        ..CUE
    },
    Cue {
        code: "wrong-damage-source",
        name: "damage from another object",
        demands: "control deals damage equal|that creature deals damage equal|enchanted creature deals _ damage|!enchanted creature deals combat",
        permits: "deal*|fight*|!~ deals|!this _ deals",
        is: |it| does(it, "deal") && !is_dealt_by_this(it),
        ..CUE
    },
    Cue {
        code: "duration-mismatch",
        name: "\"until end of turn\"",
        demands: "until end of turn|can't .. this turn .|!can't .. as long as .. this turn .|!can't .. unless .. this turn .|!can't .. if .. this turn .|prevent ... this turn .",
        permits: "end of turn|this turn",
        is: |it| it.is_marker("until end of turn"),
        serves: |it| {
            it.word == "turn_ends" || does(it, "forbid") && it.holds(|it| it.word == "this_turn")
        },
        ..CUE
    },
    Cue {
        code: "duration-mismatch",
        name: "\"until your next turn\"",
        demands: "until your next turn",
        permits: "your next turn",
        is: |it| it.is_marker("until your next turn"),
        ..CUE
    },
    Cue {
        code: "duration-mismatch",
        name: "\"for as long as\"",
        demands: "for as long as|!for as long as .. remain* exiled",
        permits: "as long as|while|until",
        is: |it| it.is_marker("for as long as"),
        serves: |it| it.is_marker("until"),
        ..CUE
    },
    Cue {
        code: "intervening-if-mismatch",
        name: "an intervening \"if\"",
        demands: "^ when .. , if|^ whenever .. , if|^ at .. , if",
        permits: "when* ... , if|at ... , if|while",
        is: |it| it.is_marker("if"),
        ..CUE
    },
    Cue {
        code: "reflexive-vs-if-you-do",
        name: "\"when you do\"",
        demands: "when you do",
        permits: "when you do|when ... this way|when they do|when you pay",
        is: |it| it.is_marker("when you do"),
        ..CUE
    },
    Cue {
        code: "batch-trigger-mismatch",
        name: "\"one or more\"",
        demands: "whenever one or more|whenever you attack ,|!whenever one or more .. counters are",
        permits: "or more|attack|dealt|deals|exactly|or blocked|at least|a crime",
        is: |it| it.is_marker("one or more"),
        ..CUE
    },
    Cue {
        code: "as-enters-as-trigger",
        name: "a change to how it enters",
        demands: "^ as .. enters|^ ~ enters|^ this _ enters|enter tapped",
        permits: "as .. enter*|enter* .. tapped|enter* .. with|enter* .. as|enter* .. under|would enter|escapes with|enter* .. untapped",
        is: |it| is_on_entering(it, "as"),
        serves: |it| is_on_entering(it, "instead") || it.word == "entering",
        ..CUE
    },
    Cue {
        code: "as-enters-as-trigger",
        name: "a trigger on entering",
        demands: "^ when* .. enter* ,|^ when* .. enter* the battlefield ,",
        permits: "when* ... enter*|when* ... onto the battlefield",
        is: |it| is_on_entering(it, "when"),
        ..CUE
    },
    Cue {
        code: "until-leaves-as-two-triggers",
        name: "\"exile until\"",
        demands: "exile ... until .. leaves the battlefield",
        permits: "until",
        is: |it| it.word == "already",
        ..CUE
    },
    Cue {
        code: "missing-activation-limit",
        name: "\"only as a sorcery\"",
        demands: "only as a sorcery|any time you could cast a sorcery",
        permits: "a sorcery",
        is: |it| it.is_marker("as a sorcery"),
        ..CUE
    },
    Cue {
        code: "missing-activation-limit",
        name: "\"once each turn\"",
        demands: "only once each turn",
        permits: "each turn|once|twice",
        is: |it| it.is_marker("once each turn"),
        serves: |it| it.word == "this_turn",
        ..CUE
    },
    Cue {
        code: "missing-activation-limit",
        name: "\"only\"",
        demands: "activate only|activate this ability only|cast this spell only",
        permits: "only|if|once|as long as|no more than|while|during",
        is: |it| it.is_marker("only"),
        serves: |it| does(it, "forbid"),
        ..CUE
    },
    Cue {
        name: "a triggered ability",
        demands: "^ when|^ whenever|^ at the beginning",
        permits: "when*|at|as|until",
        is: |it| it.is(Sort::Ability, "when") && it.part("immediately").is_none(),
        serves: |it| it.sort == Sort::Ability && is_any(it, &["reflexive", "when"]),
        ..CUE
    },
    Cue {
        name: "\"draw\"",
        demands: "draw* _ card*",
        permits: "draw*",
        is: |it| does(it, "draw"),
        serves: |it| it.word == "draws",
        ..CUE
    },
    Cue {
        name: "\"destroy\"",
        demands: "destroy",
        permits: "destroy*",
        is: |it| does(it, "destroy"),
        serves: |it| it.word == "destroyed",
        ..CUE
    },
    Cue {
        name: "\"exile\"",
        demands: "exile",
        permits: "exile*",
        is: |it| it.word == "exile",
        ..CUE
    },
    Cue {
        name: "\"sacrifice\"",
        demands: "sacrifice|sacrifices",
        permits: "sacrific*",
        is: |it| does(it, "sacrifice"),
        serves: |it| it.word == "sacrificing",
        ..CUE
    },
    Cue {
        name: "\"discard\"",
        demands: "discard|discards",
        serves: |it| it.word == "discarding",
        ..CUE
    },
    Cue {
        name: "\"create\"",
        demands: "create|creates",
        permits: "creat* ... token*|create*",
        is: |it| does(it, "create"),
        serves: |it| it.word == "creates",
        ..CUE
    },
    Cue {
        name: "a gain of life",
        demands: "gain* _ life|gain* life equal",
        permits: "gain* ... life|life total*",
        is: |it| does(it, "gain_life"),
        serves: |it| it.word == "gains_life",
        ..CUE
    },
    Cue {
        name: "\"tap\"",
        demands: "^ tap|, tap",
        permits: "tap*",
        is: |it| does(it, "tap"),
        ..CUE
    },
    Cue {
        name: "\"untap\"",
        demands: "^ untap|, untap",
        permits: "untap*",
        is: |it| does(it, "untap"),
        ..CUE
    },
];
