//! Generates well-typed cards from the signatures of the stdlib, and plays them: what `check`
//! accepts never faults in a game, and plays the same from a bundle.
//!
//! `GENERATED_SETS=100` tries more sets, and draws on the whole stdlib and not only its primitives.

use super::Library;
use crate::ir::{Denotes, FunctionKind, Signature};
use crate::{Decklist, ExportFormat, Game, Setup};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

/// Each `<Type>` stands for code of that type. Only the first two forms are used deep in a card, so
/// they must end. Amounts are small and triggers happen once a turn, so no budget can run out.
#[rustfmt::skip]
const FORMS: &[(&str, &[&str])] = &[
    ("Int", &["1", "2", "0", "-1", "min(<Int> + <Int>, 4)", "min(count(<Filter>), 3)",
        "min(<read:Int>, 4)", "(if <Bool> { <Int> } else { <Int> })"]),
    ("Count", &["1", "up_to(2)", "between(0, <Int>)"]),
    ("Bool", &["true", "your_turn", "(<Int> < <Int>)", "(not <Bool>)", "(<Bool> or <Bool>)",
        "(<Object> is <Filter>)", "<read:Bool>"]),
    ("Player", &["you", "active_player", "first(opponents)", "<read:Player>"]),
    ("Players", &["you", "players", "opponents", "<Player>"]),
    ("Object", &["this", "first(all(creature))", "first(<Objects>)", "<read:Object>"]),
    ("Objects", &["this", "all(creature)", "you.graveyard", "you.hand", "take(you.library, 2)",
        "all(<Filter>)", "(<Objects> + <Objects>)"]),
    ("Permanent", &["this", "first(all(creature))", "first(<Permanents>)"]),
    ("Permanents", &["this", "all(creature)", "all(permanent <Filter>)"]),
    ("Thing", &["you", "this", "<Player>", "<Object>"]),
    ("Things", &["players", "all(creature)", "<Player>", "<Objects>"]),
    ("List<Spell>", &["all(spell)", "all(stack_ability)"]),
    ("Filter", &["creature", "this", "yours", "land", "red", "flying", "(<Filter> <Filter>)",
        "(<Filter> or <Filter>)", "(!<Filter>)", "(creature [power > <Int>])", "<read:Filter>"]),
    ("Filter<Player>", &["you", "opponent", "player"]),
    ("Pattern", &["enters(<Filter>)", "upkeep", "dies(<Filter>)", "attacks(<Filter>)",
        "casts(<Filter<Player>>)", "damage(to: <Filter>)", "draws(<Filter<Player>>)",
        "taps(<Filter>)", "gains_life"]),
    ("Mana", &["{G}", "{1}", "({R} * <Int>)", "<read:Mana>"]),
    ("Size", &["(+1/+1)", "(-1/-1)", "(<Int>/<Int>)"]),
    ("Counter", &["(+1/+1)", "#charge", "(-1/-1)", "#flying"]),
    ("List<Counter>", &["(+1/+1)", "#charge", "counter_kinds(<Thing>)"]),
    ("Zone", &["graveyard", "hand", "exile", "battlefield", "library"]),
    ("Cost", &["{1}", "pay_life(1)", "discard(1)", "sacrifice(<Filter>)", "({1} + <Cost>)",
        "({2} or pay_life(3))"]),
    ("Token", &["Treasure", "copy_of(<Object>)"]),
    ("Description", &["(1/1 red Goblin creature)", "(2/2 creature flying)",
        "(<Size> artifact creature)"]),
    ("Ability", &["flying", "haste", "ward({1})", "ability { <Line> }"]),
    ("Action", &[
        "draw(1)", "gain_life(<Int>)", "<Action>; <Action>",
        "if <Bool> { <Action> } else { <Action> }",
        "may { <Action> }", "for each in <Permanents> { put_counters(each, 1, +1/+1) }",
        "together for each in players { each.lose_life(<Int>) }", "until end_of_turn { <Effect> }",
        "together { <Action>; <Action> }", "together for each in players { each may { <Action> } }",
        "next end_step { <Action> }", "when_you_do may pay_life(1) { <Aimed> }",
        "<act>", "<act>", "<act>", "<act>", "<act>", "<act>", "<act>", "<act>", "<act>", "<act>",
    ]),
    ("Aimed", &["<Action>", "deal(this, <Int>, target(any))", "<Action>",
        "destroy(target(permanent <Filter>)); <Action>",
        "pump(target(<Count>, creature), <Size>) until end_of_turn"]),
    ("Effect", &["pump(<Filter>, <Size>)", "grant(<Filter>, flying)", "if <Bool> { <Effect> }",
        "<affect>", "<affect>", "<affect>", "replace damage(to: <Filter>) { event.amount += 1 }"]),
    ("Line", &[
        "trample", "lifelink", "when enters(this) only once_each_turn { <Aimed> }",
        "when <Pattern> if <Bool> only once_each_turn { <Aimed> }", "static { <Effect> }",
        "when one_or_more damage(<Filter>) per to only once_each_turn { <Aimed> }",
        "activated {1}, <Cost> only once_each_turn { <Aimed> }",
        "activated {T} only once_each_turn { <Aimed> }",
        "replace dies(<Filter>) { event.to = exile }",
        "as enters { put_counters(this, <Int>, <Counter>) }",
    ]),
    ("Card", &[
        "type Creature - Elf; pt 2/2; <Line>; <Line>", "type Artifact; <Line>; <Line>",
        "type Instant; spell { <Aimed> }",
        "type Sorcery; spell { modes 1 { mode { <Aimed> } mode { <Aimed> } } }",
    ]),
];

struct Generator<'a> {
    random: Pcg32,
    words: Vec<&'a Signature>,
}

impl Generator<'_> {
    fn below(&mut self, count: usize) -> usize {
        self.random.next_u32() as usize % count
    }

    fn code(&mut self, wanted: &str, depth: usize) -> String {
        let is_wanted = |word: &Signature| match (wanted.split_once(':'), word.kind()) {
            (Some((_, ty)), Some(FunctionKind::Value | FunctionKind::Filter)) => {
                word.gives.as_deref() == Some(ty)
            }
            (None, Some(FunctionKind::Action)) => wanted == "act",
            (None, Some(FunctionKind::Effect)) => wanted == "affect",
            _ => false,
        };
        let Some((_, forms)) = FORMS.iter().find(|form| form.0 == wanted) else {
            let words: Vec<_> = self.words.iter().copied().filter(|it| is_wanted(it)).collect();
            let word = words[self.below(words.len())];
            let mut arguments = Vec::new();
            for input in &word.inputs {
                if !input.optional || has_forms(&input.ty) && self.below(4) == 0 {
                    arguments.push(format!("{}: {}", input.name, self.code(&input.ty, depth + 1)));
                }
            }
            return format!("{}({})", word.name, arguments.join(", "));
        };
        let mut rest = forms[self.below(if depth > 4 { 2 } else { forms.len() })];
        let mut code = String::new();
        let is_hole = |(at, _): &(usize, _), text: &str| !text[at + 1..].starts_with(' ');
        while let Some((start, _)) = rest.match_indices('<').find(|it| is_hole(it, rest)) {
            let end = start + rest[start..].find('>').unwrap();
            let end = end + usize::from(rest[start + 1..end].contains('<'));
            code += &rest[..start];
            code += &self.code(&rest[start + 1..end], depth + 1);
            rest = &rest[end + 1..];
        }
        code + rest
    }
}

fn has_forms(ty: &str) -> bool {
    ty != "Card" && FORMS.iter().any(|form| form.0 == ty)
}

/// Gives the log.
fn play(library: &Library, deck: &Decklist, seed: u64) -> Result<String, crate::PlayError> {
    let setup = Setup::new().seat("A", deck.clone()).seat("B", deck.clone()).seed(seed);
    let (mut game, mut random) = (Game::new(library, &setup).unwrap(), Pcg32::new(seed, 1));
    for _ in 0..150 {
        let Some(decision) = game.decision() else { break };
        let is_mulligan = decision.question == crate::Question::Mulligan;
        let any = random.next_u32() as usize % decision.options.len();
        game.answer(if is_mulligan { decision.default } else { any })?;
    }
    Ok(game.log(None))
}

#[test]
fn what_check_accepts_never_faults() {
    let sets = std::env::var("GENERATED_SETS").ok().map(|count| count.parse().unwrap());
    let stdlib = Library::builder().samples(false).build().unwrap();
    let mut words: Vec<_> = stdlib.catalog().program.signatures.iter().collect();
    words.retain(|word| {
        (sets.is_some() || matches!(word.denotes, Denotes::Primitive(..)))
            && word.inputs.iter().all(|input| input.optional || has_forms(&input.ty))
    });
    words.sort_by_key(|word| &word.name);
    let mut failures = String::new();
    for seed in 0..sets.unwrap_or(2) {
        let mut generator = Generator { random: Pcg32::new(seed, 0), words: words.clone() };
        let card = |at| {
            format!("card \"C{at}\" {{ cost {{{}}}; {} }}\n", at % 2, generator.code("Card", 0))
        };
        let cards: Vec<_> = (0..120).map(card).collect();
        let builder = Library::builder().samples(false).script("generated.card", cards.concat());
        let (library, problems) = builder.build_lenient();
        let sound: Vec<_> =
            (0..cards.len()).filter(|at| library.has_card(&format!("C{at}"))).collect();
        assert!(sound.len() * 3 > cards.len() * 2, "{problems}");
        let copy = Library::from_bytes(&library.export(ExportFormat::Bundle)).unwrap();
        for (game, picked) in (0..).zip(sound.chunks(8)) {
            let lines: String = picked.iter().map(|at| format!("3 C{at}\n")).collect();
            let deck = Decklist::parse("deck", (lines + "12 Wastes").as_bytes()).unwrap();
            let run = std::panic::AssertUnwindSafe(|| {
                (play(&library, &deck, game), play(&copy, &deck, game))
            });
            let fault = match std::panic::catch_unwind(run) {
                Ok((Ok(log), Ok(again))) if log == again => continue,
                Ok((Err(fault), _)) => fault.to_string(),
                Ok(_) => "the bundle plays another game".to_owned(),
                Err(_) => "a panic".to_owned(),
            };
            failures += &format!("set {seed}, game {game}: {fault}\n");
            failures.extend(picked.iter().map(|at| &*cards[*at]));
        }
    }
    assert!(failures.is_empty(), "{failures}");
}
