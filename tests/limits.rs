//! Scripts and files that are made to exhaust their host.

use cardscript::{Decklist, Game, Library, Limits, PlayError, Question, Setup, Viewer};

const OX: &str = "card \"Ox\" { cost {1}; type Creature - Ox; pt 1/1 }";

fn library(lines: &str) -> Library {
    let mut limits = Limits::default();
    (limits.work_per_decision, limits.objects) = (200_000, 4_000);
    let script = format!("{OX}\naction twice(work: Block) {{ run(work); run(work) }}\n{lines}");
    Library::builder().samples(false).limits(limits).script("a.card", script).build().unwrap()
}

fn spell(name: usize, body: &str) -> String {
    format!("card \"{name}\" {{ cost {{0}}; type Sorcery; link f: Filter; spell {{ {body} }} }}\n")
}

/// Casts a card, and passes until it has resolved or the game fails.
fn cast(library: &Library, name: usize) -> Result<Game, PlayError> {
    let position = format!("A battlefield \"Ox\"\nA hand \"{name}\"");
    let mut game = Game::new(library, &Setup::new().position(position).ask_forced(true)).unwrap();
    // The spell, its one way of being cast, and a pass by each player.
    for option in [1, 0, 0, 0] {
        let before = (game.observe(Viewer::All), game.event_count());
        if let Err(fault) = game.answer(option) {
            assert_eq!((game.observe(Viewer::All), game.event_count()), before);
            assert_eq!(game.answer(option), Err(fault.clone()));
            return Err(fault);
        }
    }
    Ok(game)
}

#[test]
fn a_script_that_would_not_end_is_a_fault_that_leaves_the_game_as_it_was() {
    let hundred = |step: &str| format!("var i = 0; while i < 100 {{ i += 1; {step} }}");
    let deep = format!("{}it is f{}", "not (".repeat(20), ")".repeat(20));
    let crowd =
        format!("create(150, 1/1 creature); var l = all(creature){}", "; l = l + l".repeat(8));
    let cases = [
        ("while true { }".to_owned(), "more work"),
        ("while true { next end_step { draw(1) } }".into(), "more work"),
        ("while true { pump(creature, +1/+1) until end_of_turn }".into(), "more work"),
        ("while true { for it in all(creature) { create(copy_of(it)) } }".into(), "permanents"),
        ("while true { sacrifice(create(Treasure)) }".into(), "budget"),
        ("var l = list(1); while true { l = list(l, l) }".into(), "more work"),
        ("var d: Description = 1/1 creature; while true { d = d d }".into(), "more work"),
        (format!("var g: Filter = red; {}; tap(all(g))", hundred("g = g or g")), "more work"),
        (
            format!("var g: Filter = red; {}; draw(1) if this is g", hundred("g = g or g")),
            "more work",
        ),
        (format!("{crowd}; deal(l, 1, all(creature))"), "more work"),
        (
            "add({W} * 2000000000, then: { let _a = 1 }); let m = {1} * 2000000000; pay(m)".into(),
            "more work",
        ),
        ("gain_life(2000000000); let m = {W/P} * 1000000000; pay(m)".into(), "more work"),
        (format!("var c: Cost = pay_life(0); {}; you.pays(c)", hundred("c = c + c")), "more work"),
        (format!("{}let _a = 1{}", "twice({ ".repeat(25), " })".repeat(25)), "more work"),
        ("var g: Filter = red; while true { g = !g }".into(), "blocks inside each other"),
        ("f = creature [it is f]; tap(all(f))".into(), "more deeply"),
        (format!("f = creature [{deep}]; tap(all(f))"), "more deeply"),
    ];
    let library =
        library(&cases.iter().enumerate().map(|(at, it)| spell(at, &it.0)).collect::<String>());
    for (at, (body, cause)) in cases.iter().enumerate() {
        let fault = cast(&library, at).err().map(|fault| fault.to_string()).unwrap_or_default();
        assert!(fault.contains(cause), "{body}\n{fault}");
    }
}

#[test]
fn work_that_grows_with_the_square_of_a_crowd_is_counted() {
    let mut limits = Limits::default();
    limits.work_per_decision = 40_000;
    let chain = "var last: Permanent = first(all(creature))
        for piece in create(400, 1/1 artifact creature Equipment ability { trait attaches_as_creature }) {
            attach(piece, last); last = piece
        }";
    let cases = [
        ("let l = create(1500, 1/1 creature lifelink)", "deal(l, 1, you)"),
        (chain, "phase_out(all(creature))"),
    ];
    for (crowd, deed) in cases {
        let script = [OX.into(), spell(0, crowd), spell(1, &format!("{crowd}; {deed}"))].join("\n");
        let library = Library::builder().samples(false).limits(limits).script("a.card", script);
        let library = library.build().unwrap();
        assert!(cast(&library, 0).is_ok(), "{crowd}");
        assert!(cast(&library, 1).is_err_and(|it| it.to_string().contains("more work")), "{deed}");
    }
}

#[test]
fn a_requirement_on_the_last_of_thousands_of_attackers_needs_no_more_stack() {
    let script = format!(
        "{OX}\ncard \"Bull\" {{ type Creature - Ox; pt 1/1; static {{ require(attacks(this)) }} }}"
    );
    let play = || {
        let library = Library::builder().samples(false).script("a.card", script).build().unwrap();
        let setup = Setup::new().position("A battlefield 9000 \"Ox\", \"Bull\"");
        let mut game = Game::new(&library, &setup).unwrap();
        while game.decision().unwrap().question == Question::Priority {
            game.answer(0).unwrap();
        }
        assert!(matches!(game.decision().unwrap().question, Question::Attack(_)));
    };
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(2 << 20).spawn_scoped(scope, play).unwrap();
    });
}

#[test]
fn a_reduced_cost_with_countless_readings_is_a_fault() {
    let library = library(
        "card \"Sale\" { type Artifact; static { cost_less(casts(), {1}) } }
         card \"Prism\" { cost {0}; type Artifact; additional {W/U}{U/B}{B/R}{R/G}{W/P}{U/P}{B/P}{R/P} * 8 }",
    );
    let setup = Setup::new().position("A battlefield \"Sale\"\nA hand \"Prism\"");
    assert!(Game::new(&library, &setup).is_err());
}

#[test]
fn a_power_that_is_doubled_a_hundred_times_stops_at_the_largest_number() {
    let double = "for it in all(creature) { pump(it, it.power/0) until end_of_turn }";
    let body = format!("var i = 0; while i < 100 {{ i += 1; {double} }}");
    let game = cast(&library(&spell(0, &body)), 0).unwrap();
    assert_eq!(game.observe(Viewer::All).battlefield[0].power, Some(i64::MAX));
}

#[test]
fn a_report_stays_short_however_many_mistakes_there_are_on_one_line() {
    let script: String = (0..1500).map(|at| format!("value v{at} = flyng;")).collect();
    let problems = Library::builder().script("a.card", &script).check();
    let (last, at) = problems.iter().last().unwrap();
    assert_eq!((problems.len(), at.column), (1500, script.len() - 5));
    assert!(!last.help().unwrap().contains("did you mean"));
    let report = problems.to_string();
    assert!(report.contains("at a.card:1:12\n    Help: did you mean `flying`?"), "{report:.500}");
    assert!(report.len() < 200_000 && report.ends_with("and 500 more\n"));
}

#[test]
fn a_decklist_of_countless_lines_is_refused_at_once() {
    for list in ["4\n".repeat(100_001), format!("<Deck>{}", "<a>".repeat(100_000))] {
        let refusal = Decklist::parse("deck", list.as_bytes()).unwrap_err();
        assert!(refusal.len() == 1 && refusal.to_string().contains("at most 100000 lines"));
    }
}

#[test]
fn a_loop_that_asks_for_ever_is_a_fault() {
    let library = library(&spell(0, "while true { may { let _a = 1 } }"));
    let mut game = cast(&library, 0).unwrap();
    let fault = std::iter::repeat_with(|| game.answer(0)).take(2_000).find_map(Result::err);
    assert!(fault.unwrap().to_string().contains("a loop asked more questions"));
}
