//! Sample cards go from script to English and back. Exact wording is held on invented cards only.

use crate::ir::{AbilityUse, Face, Node, NodeId, Program};
use crate::{Library, WordingError};

/// Debug text with each number of a node or ability replaced by what it stands for, variables
/// numbered as they appear, and no spans.
struct Shape<'p> {
    program: &'p Program,
    locals: Vec<u32>,
}

impl Shape<'_> {
    fn node(&mut self, node: NodeId) -> String {
        match &self.program[node] {
            Node::Block(only) if only.len() == 1 => self.node(only[0]),
            // Filters side by side, and the words of a description, have no order.
            Node::AllOf(parts) | Node::Describe { words: parts, .. } => {
                let mut parts: Vec<_> = parts.iter().map(|part| self.node(*part)).collect();
                parts.sort();
                format!("All{parts:?}").replace(['\\', '"'], "")
            }
            other => self.expand(&format!("{other:?}")),
        }
    }

    fn expand(&mut self, mut rest: &str) -> String {
        let mut shape = String::new();
        let marks = ["NodeId(", "AbilityId(", "Local(Local(", "Local(", "Span {"];
        while let Some((at, mark)) =
            marks.iter().filter_map(|mark| Some((rest.find(mark)?, *mark))).min_by_key(|it| it.0)
        {
            let close = if mark == "Span {" { '}' } else { ')' };
            let (inner, after) = rest[at + mark.len()..].split_once(close).unwrap();
            shape += &rest[..at];
            rest = after;
            let Ok(number) = inner.parse() else { continue };
            shape += &match mark {
                "NodeId(" => self.node(NodeId(number)),
                "AbilityId(" => {
                    self.expand(&format!("{:?}", self.program[crate::ir::AbilityId(number)]))
                }
                _ => {
                    self.locals.extend((!self.locals.contains(&number)).then_some(number));
                    format!("v{:?}", self.locals.iter().position(|it| *it == number))
                }
            };
        }
        shape + rest
    }
}

fn shape(program: &Program, face: &Face) -> Vec<String> {
    let line = |it: &AbilityUse| Shape { program, locals: Vec::new() }.expand(&format!("{it:?}"));
    face.abilities.iter().map(line).collect()
}

fn faces<'l>(library: &'l Library, name: &str) -> &'l [Face] {
    &library.catalog().program[library.catalog().find_card(name).expect(name)].faces
}

/// Why each card fails to come back as the same IR, if it does.
fn round_trips(builder: crate::LibraryBuilder, names: &[&str]) -> Vec<Result<(), String>> {
    let library = builder.clone().build_lenient().0;
    let mut script = String::new();
    let mut read = |name: &&str| {
        let text = library.rules_text(name).expect(name);
        for (face, (_, lines)) in faces(&library, name).iter().zip(text.faces) {
            let words = lines.into_iter().collect::<Result<Vec<_>, _>>()?.join("\n");
            let source = library.sources().text(face.span);
            let frame = |word: &str| {
                let mut lines = source.split(['\n', ';']).map(str::trim);
                lines.find(|it| it.starts_with(word) && !it.contains('{')).unwrap_or_default()
            };
            let abilities = library.read_rules_text(&face.name, frame("type "), &words)?;
            let frame =
                ["type ", "pt ", "loyalty ", "defense "].map(frame).join("\n").replace('*', "0");
            script += &format!("card \"Again {}\" {{\n{frame}\n{abilities}}}\n", face.name);
        }
        Ok(())
    };
    let read: Vec<Result<(), WordingError>> = names.iter().map(&mut read).collect();
    let again = builder.script("again.card", script).build_lenient().0;
    let program = &again.catalog().program;
    let compare = |face: &Face| {
        let name = format!("Again {}", face.name);
        again.has_card(&name).then_some(()).ok_or("it does not check")?;
        let is_same = shape(program, face) == shape(program, &faces(&again, &name)[0]);
        is_same.then_some(()).ok_or("its IR differs".to_owned())
    };
    let outcome = |(name, read): (&&str, Result<(), WordingError>)| {
        read.map_err(|gap| gap.to_string())?;
        faces(&again, name).iter().try_for_each(compare)
    };
    names.iter().zip(read).map(outcome).collect()
}

const PROOF: &str = "Act of Treason; Aether Hub; Altar's Reap; Ancient Tomb; Assault; \
    Banishing Light; Barbed Lightning; Barren Moor; Basilisk Collar; Bump in the Night; \
    Burst Lightning; Cackling Counterpart; Claim; Claustrophobia; Cloudshift; Cleansing Wildfire; \
    Contamination; Control Magic; Cryptic Command; Disdainful Stroke; Dunland Crebain; \
    Emmara, Soul of the Accord; Endless One; Evolving Wilds; Felidar Sovereign; Fireblast; \
    Flickerwisp; Fog; Force of Will; Gadwick, the Wizened; Gaea's Cradle; Goblin Bushwhacker; \
    Goblin Electromancer; Goblin King; Goblin Tomb Raider; Gravedigger; Healing Salve; \
    Heritage Druid; History of Benalia; Holy Strength; Icy Manipulator; Izzet Charm; \
    Jace Beleren; Juggernaut; Kindled Fury; Manabarbs; Master Thief; Maze of Ith; Mystic Gate; \
    Ninja of the Deep Hours; Pacifism; Pariah; Prey Upon; Quirion Ranger; Rest in Peace; \
    Sheoldred, the Apocalypse; Skullclamp; Swords to Plowshares; Thriving Rhino; Turn to Frog; \
    Urborg, Tomb of Yawgmoth; Walking Ballista; Wrath of God; Young Pyromancer; Zombify";

#[test]
fn varied_samples_come_back_as_the_same_ir() {
    let names: Vec<_> = PROOF.split("; ").collect();
    let outcomes = names.iter().zip(round_trips(Library::builder(), &names));
    let failures: Vec<_> = outcomes.filter(|it| it.1.is_err()).collect();
    assert!(names.len() >= 50 && failures.is_empty(), "{failures:#?}");
}

#[test]
#[ignore = "a measurement: run it with `--ignored --nocapture`"]
fn survey() {
    let library = Library::builder().build().unwrap();
    let mut names = library.card_names();
    names.retain(|name| library.has_card(name));
    let outcomes = round_trips(Library::builder(), &names);
    for (name, outcome) in names.iter().zip(&outcomes) {
        let text = library.rules_text(name).unwrap().to_string();
        println!("{name}\t{}\t{text:?}", outcome.as_ref().err().map_or("same IR", String::as_str));
    }
    assert!(outcomes.iter().any(Result::is_ok));
}

const OWN_WORDS: &str = r#"
keyword tide(n: Int) says "Tide {n}" { when attacks(this) { scry(n) } }
action dredge_up(who: Players = actor, n: Int) says "{who} trawl[s|] {n:words} reef[|s]" { who.mill(n) }
filter soaked -> Filter says "soaked _" = tapped [power <= 1]
action mumble { draw(1); scry(1) }
"#;

fn invented(abilities: &[&str]) -> crate::LibraryBuilder {
    let card = |(number, ability)| {
        format!("card \"Eel {number}\" {{\n  type Creature - Fish\n  pt 1/1\n  {ability}\n}}\n")
    };
    let cards: String = abilities.iter().enumerate().map(card).collect();
    Library::builder().samples(false).script("eels.card", cards + OWN_WORDS)
}

#[test]
fn invented_cards_have_their_wording_and_come_back() {
    let cards = [
        ("activated {6} { opponents.dredge_up(2) }", "{6}: Each opponent trawls two reefs."),
        ("tide(3); reach, protection(Fish)", "Tide 3\nReach, protection from Fish"),
        (
            "activated {7}, {Q} { target(opponent).dredge_up(1); dredge_up(4) }",
            "{7}, {Q}: Target opponent trawls a reef. Trawl four reefs.",
        ),
        (
            "static { pump(other soaked Elf yours, -3/+5); grant(other soaked Elf yours, tide(2)) }",
            "Other soaked Elves you control get -3/+5 and have Tide 2.",
        ),
        (
            "when dies(other Octopus) { deal(this, event.what.toughness, all(!blue Crab)) }",
            "Whenever another Octopus dies, this creature deals damage equal to that creature's \
             toughness to each nonblue Crab.",
        ),
        (
            "when draws(opponent, 2) { event.who.skip_next_turn }",
            "Whenever an opponent draws their second card each turn, that player skips their next turn.",
        ),
        (
            "when gains_life(opponent) { event.who.dredge_up(event.amount) }",
            "Whenever an opponent gains life, that player trawls that many reefs.",
        ),
        (
            "activated pay_life(9) { let it = create(6/1 green Eye reach); goad(it); tap(it) }",
            "Pay 9 life: Create a 6/1 green Eye creature token with reach. Goad it. Tap it.",
        ),
    ];
    let builder = invented(&cards.map(|it| it.0));
    let library = builder.clone().build().unwrap();
    let names: Vec<_> = (0..cards.len()).map(|number| format!("Eel {number}")).collect();
    for (name, (_, text)) in names.iter().zip(cards) {
        assert_eq!(library.rules_text(name).unwrap().to_string(), text);
    }
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    assert_eq!(round_trips(builder, &names), vec![Ok(()); cards.len()]);
}

#[test]
fn other_spellings_of_a_script_are_said_too() {
    let library = invented(&[
        "activated {1} { if may discard(1) { scry(7) } }",
        "activated {1} { when_you_do may discard(1) { tap(target(Crab)) } }",
        "activated {1} { may exile(choose(Crab in you.hand)) }",
    ]);
    let library = library.build().unwrap();
    assert_eq!(
        ["Eel 0", "Eel 1", "Eel 2"].map(|name| library.rules_text(name).unwrap().to_string()),
        [
            "{1}: You may discard a card. If you do, scry 7.",
            "{1}: You may discard a card. When you do, tap target Crab.",
            "{1}: You may exile a Crab card from your hand.",
        ]
    );
}

#[test]
fn the_comparison_tells_abilities_apart() {
    let library = invented(&[
        "activated {1} { fight(this, target(Elf)) }",
        "activated {1} { fight(target(Elf), this) }",
        "activated {1} { let it = target(Elf); fight(this, it) }",
    ]);
    let library = library.build().unwrap();
    let [a, b, c] = ["Eel 0", "Eel 1", "Eel 2"]
        .map(|name| shape(&library.catalog().program, &faces(&library, name)[0]));
    assert!(a != b && a == c);
}

#[test]
fn what_has_no_single_meaning_is_refused_with_its_phrase() {
    let library = invented(&["flying; when enters(this) { mumble }"]).build().unwrap();
    let text = library.rules_text("eel 0").unwrap();
    assert_eq!(text.to_string(), "Flying\n[no wording yet for `mumble`]");
    assert_eq!(text.gaps().count(), 1);

    let read = |text: &str| library.read_rules_text("Surge", "Sorcery", text);
    assert_eq!(
        read("\u{feff}Tap target Crab. (Slowly.)\r\nIts controller trawls two reefs."),
        Ok("spell {\n  let it = target(Crab)\n  tap(it)\n  it.controller.dredge_up(2)\n}\n".into())
    );
    let unreadable = |words: &str| Err(WordingError::Unreadable(words.into()));
    assert_eq!(read("Tap target Crab with gusto. Scry 7."), unreadable("gusto"));
    let ambiguous = |words: &str| Err(WordingError::Ambiguous(words.into()));
    assert_eq!(read("Scry 7. Goad that Crab."), ambiguous("that Crab"));
    assert_eq!(read("Trawl two reef."), unreadable("Trawl two reef"));
    assert!(read(&"Scry 1. ".repeat(5000)).is_err());
}

#[test]
fn a_faulty_wording_is_reported() {
    for (form, message) in [
        ("hum {nn}", "`nn` is not a parameter of `hum`; did you mean `n`?"),
        ("hum", "this form leaves out `n`"),
        ("hum {n} {n}", "`n` is given twice"),
        ("hum {n:word}", "`word` is not a way to say `n`; did you mean `words`?"),
        ("hum[s {n}", "a `[` is never closed"),
        ("dede: hum {n}", "`dede` is not a label; did you mean `deed`?"),
        ("_ hum {n}", "only a filter has a `_` for its noun"),
        ("hum{n=lots}", "`lots` is not a number or a defined word"),
        ("hum {n} -> n", "`n` is neither an event's field nor an action's `result` to refer to"),
    ] {
        let script = format!("action hum(n: Int) says \"{form}\" = draw(n)");
        let problems = Library::builder().samples(false).script("a.card", script).build_lenient().1;
        let errors = problems.iter().filter(|it| it.0.code() == "invalid-wording");
        assert_eq!(errors.map(|it| it.0.message()).collect::<Vec<_>>(), [message]);
    }
}

#[test]
fn every_rule_and_form_is_sound() {
    let library = Library::builder().samples(false).build().unwrap();
    let faults = library.draft_grammar(&super::rules::built_in()).faults;
    assert!(faults.is_empty(), "{faults:#?}");
}

/// Each case is a type line and rules text, then `=>` and the script or the refusal. A script
/// must pass `check`, and come back from its own text.
#[test]
fn invented_texts_have_these_scripts() {
    let words = Library::builder().samples(false).build().unwrap();
    let (mut cards, mut read, mut faults) = (String::new(), Vec::new(), Vec::new());
    for (number, case) in include_str!("readings.txt").trim_end().split("\n\n").enumerate() {
        let (printed, wanted) = case.split_once("\n=>\n").expect(case);
        let (type_line, text) = printed.split_once('\n').expect(case);
        let name = format!("Eel {number}");
        let script = words.read_rules_text(&name, type_line, text);
        let found = script.clone().unwrap_or_else(|stop| stop.to_string());
        faults.extend((found.trim_end() != wanted).then(|| format!("{text}\n{found}")));
        if let Ok(script) = script {
            let size = if type_line.contains("Creature") { "pt 1/1" } else { "" };
            cards +=
                &format!("card \"{name}\" {{\ncost {{1}}\ntype {type_line}\n{size}\n{script}}}\n");
            read.push((name, type_line, script));
        }
    }
    let library = Library::builder().samples(false).script("eels.card", cards).build().unwrap();
    for (name, type_line, script) in read {
        let said = library.rules_text(&name).unwrap();
        let again = words.read_rules_text(&name, type_line, &said.face_texts()[0]);
        faults.extend((again != Ok(script)).then(|| format!("does not come back: {said}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}
