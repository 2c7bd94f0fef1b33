//! The words that the language itself gives a meaning, with a line about each.

/// A word, how it is written out (a snippet, with `$1` for each gap), and what it does.
pub(super) type Entry = (&'static str, &'static str, &'static str);

pub(super) const ITEMS: &[Entry] = &[
    ("card", "card \"$1\" {\n\t$0\n}", "A card."),
    ("keyword", "keyword $1 {\n\t$0\n}", "Defines a keyword ability."),
    ("token", "token $1 {\n\t$0\n}", "Defines a token, with the lines of a card."),
    ("action", "action $1 { $0 }", "Defines something to do."),
    ("effect", "effect $1 { $0 }", "Defines continuous effects."),
    ("value", "value $1 = $0", "Defines something to read. It cannot act or choose."),
    ("filter", "filter $1 = $0", "Defines a filter."),
    ("pattern", "pattern $1 = $0", "Defines a filter on events."),
    ("event", "event $1($0)", "Declares an event, which `announce` makes happen."),
    ("mark", "mark $1: $0", "Declares a value that any object or player can carry."),
    ("designation", "designation $1 {\n\t$0\n}", "Defines rules that a player holds."),
    ("intrinsic", "intrinsic $1 {\n\t$0\n}", "Abilities that come with a type or a counter."),
    ("subtypes", "subtypes $1 { $0 }", "Declares subtypes of a card type."),
    ("counters", "counters { $0 }", "Declares kinds of counter."),
    ("causes", "causes { $0 }", "Declares reasons for a move."),
    ("use", "use \"$0\"", "In `set.card`, loads another folder's cards and definitions."),
];

pub(super) const LEVELS: &[Entry] = &[
    ("allow", "allow $0", "Silences lints."),
    ("warn", "warn $0", "Makes lints warnings."),
    ("deny", "deny $0", "Makes lints errors."),
];

pub(super) const FACES: &[&str] =
    &["transforms", "modal", "split", "adventure", "omen", "prepares", "flipped", "melds"];

/// The lines that only a card or a token has.
pub(super) const FRAME: &[Entry] = &[
    ("cost", "cost $0", "The mana cost."),
    ("type", "type $0", "The type line."),
    ("pt", "pt $1/$0", "Power and toughness."),
    ("color", "color $0", "A colour indicator, or a token's colours."),
    ("defense", "defense $0", "A battle's printed defense."),
    ("name", "name \"$0\"", "A token's name, if its subtypes do not give it (111.4)."),
    ("text", "text \"$0\"", "A paragraph of rules text, which `check` compares with the script."),
    ("transforms", "transforms \"$1\" {\n\t$0\n}", "The back face of a card that transforms."),
    ("modal", "modal \"$1\" {\n\t$0\n}", "The back face of a modal double-faced card."),
    ("split", "split \"$1\" {\n\t$0\n}", "The second half of a split card."),
    ("adventure", "adventure \"$1\" {\n\t$0\n}", "The card's Adventure."),
    ("omen", "omen \"$1\" {\n\t$0\n}", "The card's Omen."),
    ("prepares", "prepares \"$1\" {\n\t$0\n}", "The card's prepare spell."),
    ("flipped", "flipped \"$1\" {\n\t$0\n}", "The other half of a flip card."),
    ("melds", "melds \"$1\" {\n\t$0\n}", "What the card becomes by melding."),
];

pub(super) const ABILITIES: &[Entry] = &[
    ("spell", "spell { $0 }", "What an instant or sorcery does."),
    ("activated", "activated $1 { $0 }", "An activated ability, after its costs."),
    ("static", "static { $0 }", "Continuous effects. One block is one effect (613.6)."),
    ("loyalty", "loyalty $0", "The printed loyalty or, with a block, a loyalty ability."),
    ("special", "special $1 { $0 }", "A special action, after its costs."),
    ("chapter", "chapter $1 { $0 }", "A Saga's chapter."),
    ("alternative", "alternative $0", "An alternative cost."),
    ("additional", "additional $0", "A mandatory additional cost."),
    ("optional", "optional $0", "An optional additional cost, which `paid` tests."),
    ("castable", "castable from $0", "A way to cast the card from another zone."),
    ("substitute", "substitute $1 { $0 }", "Each such object, as `it`, pays for {1}."),
    ("attaches_to", "attaches_to $0", "What an Aura targets and enchants."),
    ("trait", "trait $0", "Turns on switches in the rules."),
    ("link", "link $1: $0", "State that the card's abilities share (607)."),
];

/// They are lines of a card, and also continuous effects.
pub(super) const LISTENERS: &[Entry] = &[
    ("when", "when $1 { $0 }", "A triggered ability."),
    ("at", "at $1 { $0 }", "A triggered ability; the same as `when`."),
    ("replace", "replace $1 { $0 }", "A replacement: the block happens instead of the event."),
    ("as", "as $1 { $0 }", "Runs a block before an event. After a cost, names what paid it."),
];

pub(super) const STATEMENTS: &[Entry] = &[
    ("let", "let $1 = $0", "Names a value."),
    ("var", "var $1 = $0", "Names a value that can be assigned again."),
    ("if", "if $1 { $0 }", "Only if a condition holds."),
    ("for", "for $1 in $2 { $0 }", "A loop. Its value is the list of what its body gives."),
    ("together", "together { $0 }", "All the choices, and then all the actions at once."),
    ("while", "while $1 { $0 }", "Repeats while a condition holds."),
    ("may", "may $0", "Asks first, and gives the answer (608.2d)."),
    ("when_you_do", "when_you_do $1 { $0 }", "A reflexive trigger (603.12)."),
    ("next", "next $1 { $0 }", "A delayed trigger (603.7)."),
    ("until", "until $1 { $0 }", "Continuous effects that end at an event."),
    ("as_long_as", "as_long_as $1 { $0 }", "Continuous effects that end with a condition."),
    ("forever", "forever { $0 }", "Continuous effects with no end."),
    ("modes", "modes $1 {\n\tmode { $0 }\n}", "Modes, after how many are chosen."),
];

pub(super) const MODE: &[Entry] = &[("mode", "mode { $0 }", "One mode, after its cost if any.")];

/// They need no block after a statement.
pub(super) const SUFFIXES: &[&str] =
    &["until", "as_long_as", "forever", "if", "unless", "else", "may"];
pub(super) const OPERATORS: &[&str] = &["or", "and", "is", "in"];
pub(super) const CLAUSES: &[&str] = &["if", "from", "only", "per", "as"];

const OTHERS: &[Entry] = &[
    ("unless", "", "Only if a condition does not hold."),
    ("else", "", "What happens if the condition does not hold."),
    ("or", "", "Either of two conditions, filters, costs or kinds of mana."),
    ("and", "", "Both of two conditions."),
    ("not", "", "Negates a condition. `!` negates a filter."),
    ("is", "", "Tests a value against a filter."),
    ("in", "", "Comes before a zone or a list."),
    ("from", "", "The zones in which an ability works."),
    ("per", "", "A `one_or_more` trigger fires once for each value of this field."),
    ("only", "", "A condition that is tested once, on activating, triggering or casting."),
    ("ability", "", "Abilities as a value, to be granted."),
    ("says", "", "The English forms of a definition."),
    ("builtin", "", "Declares a primitive of the interpreter."),
    ("extern", "", "Declares an action that the host supplies."),
    ("unique", "", "Only one player at a time holds this designation."),
    ("once", "", "The ability ends after one use."),
    ("immediately", "", "Runs at once, with no stack and no targets."),
    ("one_or_more", "", "One trigger for a batch, which is in `events`."),
    ("repeatable", "", "May be paid or chosen more than once."),
    ("unchosen", "", "Only a mode that has not been chosen before."),
    ("face_down", "", "Offered only while the permanent is face down."),
    ("anyone", "", "Any player may activate this ability."),
    ("colored", "", "Each object may also pay for mana of its colour."),
];

/// The names that the checker gives. Those that are called have their forms.
pub(super) const GIVEN: &[(&str, &[&str], &str)] = &[
    ("this", &[], "The object that has this ability."),
    ("you", &[], "The controller of this ability."),
    ("actor", &[], "Who acts unless a call names a player: `you`, or who pays or `may`."),
    ("X", &[], "The X of this spell or ability."),
    ("event", &[], "The event that this ability is about."),
    ("events", &[], "The batch of events that this ability is about."),
    ("it", &[], "The candidate."),
    ("anything", &[], "The filter that matches everything."),
    ("nothing", &[], "An absent value. An action on it is skipped."),
    (
        "target",
        &["target(FILTER)", "target(COUNT, FILTER)", "target(COUNT, FILTER, divide: AMOUNT)"],
        "Targets, chosen as the spell or ability goes on the stack.",
    ),
    ("list", &["list(VALUE, …)"], "A list of values of one type."),
    ("announce", &["announce(EVENT)"], "Makes an event that a script declares happen."),
];

pub(super) fn about_syntax(word: &str) -> Option<&'static str> {
    let tables = [ITEMS, LEVELS, FRAME, ABILITIES, LISTENERS, STATEMENTS, MODE, OTHERS];
    tables.into_iter().flatten().find(|entry| entry.0 == word).map(|entry| entry.2)
}

pub(super) fn is_syntax(word: &str) -> bool {
    about_syntax(word).is_some()
}

/// Whether it is syntax within a statement too. `spell` and `token` are filters there.
pub(super) fn leads_in(word: &str) -> bool {
    word == "as" || [STATEMENTS, OTHERS].into_iter().flatten().any(|entry| entry.0 == word)
}

pub(super) fn about_given(word: &str) -> Option<(&'static [&'static str], &'static str)> {
    GIVEN.iter().find(|entry| entry.0 == word).map(|entry| (entry.1, entry.2))
}
