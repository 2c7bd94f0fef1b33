//! Bundles and IR files mean what their scripts did, and bad ones are refused with the cause.

mod compatibility;
mod reference;

use crate::{Diagnostics, ExportFormat, Library, ScenarioFile, Verdict, find_files};
use serde_json::{Value, json};
use std::path::Path;
use std::sync::LazyLock;

const SET: &str = r#"
subtypes creature { Ashling }
counters { ember }
intrinsic #ember { static { pump(this, +1/+0) } }
event glows(what: Permanent)
mark kindled: Bool
token Cinder { type Creature - Ashling; pt 1/1; haste }

/// Damage, and a counter.
action scorch(what: Things, amount: Int = 2) { deal(this, amount, what) }

keyword smoulder(n: Int) {
  when enters(this) {
    put_counters(this, n, #ember)
    this.kindled = true
    announce(glows(this))
  }
}

card "Ash Kite" {
  cost {R}
  type Creature - Ashling
  pt 1/1
  flying, smoulder(2)
  when glows(this) { create(Cinder) }
}

card "Sear" {
  cost {R}
  type Instant
  spell { scorch(target(creature or player), 3) }
}

card "Endless Day" {
  cost {R}
  type Sorcery
  spell {
    while true { gain_life(1) }
  }
}
"#;

fn library(script: &str) -> Library {
    Library::builder().samples(false).script("sets/ash/ash.card", script).build().unwrap()
}

static ASH: LazyLock<Library> = LazyLock::new(|| library(SET));

fn passes(library: &Library, scenarios: &str) {
    let file = ScenarioFile::parse("test.scenario", scenarios.as_bytes());
    assert!(file.errors().is_empty() && file.scenarios().count() > 0, "{}", file.errors());
    for scenario in file.scenarios() {
        let report = scenario.run(library);
        assert_eq!(report.verdict(), Verdict::Passed, "{}", report.problems());
    }
}

#[test]
fn every_card_of_the_project_survives_each_format() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut builder = Library::builder().allow_missing_functions();
    for folder in ["tests/stdlib", "tests/engine", "examples", "cards"] {
        builder = builder.next_tier().path(root.join(folder)).unwrap();
    }
    let (original, _) = builder.build_lenient();
    let load = |bytes, samples| {
        let builder = Library::builder().samples(samples).allow_missing_functions();
        builder.bundle("all", bytes).build().unwrap()
    };
    let alone = load(original.to_bytes(), false);
    let linked = load(original.export(ExportFormat::Json), true);
    assert!(alone.to_bytes() == original.to_bytes());
    let files = find_files(&root.join("tests/stdlib"), "scenario").unwrap();
    let logs = |library: &Library| {
        let mut logs = Vec::new();
        for path in files.iter().step_by(3) {
            let file = ScenarioFile::parse("test.scenario", &std::fs::read(path).unwrap());
            logs.extend(
                file.scenarios().map(|it| it.run(library).game().map(|game| game.log(None))),
            );
        }
        assert!(logs.iter().flatten().count() > 30);
        logs
    };
    for copy in [&alone, &linked] {
        assert_eq!(copy.card_names(), original.card_names());
        for name in original.card_names().into_iter().step_by(3) {
            assert_eq!(copy.fingerprint(name), original.fingerprint(name), "{name}");
        }
        assert_eq!(logs(copy), logs(&original));
    }
}

const KITE: &str = r#"
scenario "a set's own words" {
  A battlefield "Mountain"
  A hand "Ash Kite"
  A casts "Ash Kite"
  resolve
  expect "Ash Kite" is 2/1
  expect "Ash Kite" has flying
  expect "Ashling Token" is 1/1
}"#;

#[test]
fn bundles_and_scripts_share_standard_words_and_apply_intrinsics_once() {
    let net = r#"card "Mountain" { type Basic Land - Mountain }
        card "Net" { type Enchantment; static { pump(creature flying, +0/+5) } }"#;
    let builder = Library::builder().samples(false).script("net.card", net);
    let library = (builder.bundle("a.bundle", ASH.export(ExportFormat::Bundle)))
        .bundle("b.json", ASH.export(ExportFormat::Json))
        .build()
        .unwrap();
    passes(&library, KITE);
    passes(&library, &KITE.replace("\"Mountain\"", "\"Mountain\", \"Net\"").replace("2/1", "2/6"));
}

#[test]
fn the_earlier_tier_wins_whether_it_is_a_bundle_or_a_script() {
    let other = r#"card "Sear" { type Land }"#;
    let (start, bytes) = (|| Library::builder().samples(false), ASH.export(ExportFormat::Bundle));
    let sear = |builder: crate::LibraryBuilder| builder.build().unwrap().fingerprint("Sear");
    let own = ASH.fingerprint("Sear");
    assert_eq!(sear(start().bundle("a", &*bytes).next_tier().script("b", other)), own);
    assert_ne!(sear(start().script("b", other).next_tier().bundle("a", &*bytes)), own);
    assert_eq!(sear(start().bundle("a", bytes).bundle("b", library(other).to_bytes())), own);
}

#[test]
fn the_bytes_depend_only_on_the_scripts() {
    let elsewhere = Library::builder().script("/tmp/other/ash.card", SET).build().unwrap();
    assert!(elsewhere.export(ExportFormat::Json) == ASH.export(ExportFormat::Json));
    assert!(library(SET).export(ExportFormat::Bundle) == ASH.export(ExportFormat::Bundle));
}

#[test]
fn a_fault_names_the_card_and_its_line_from_a_bundle_too() {
    let scenario =
        r#"scenario "x" {; A hand "Endless Day"; A mana {R}; A casts "Endless Day"; resolve; }"#;
    let line = 1 + SET.lines().position(|line| line.contains("while true")).unwrap();
    for library in [ASH.clone(), Library::from_bytes(&ASH.to_bytes()).unwrap()] {
        let file = ScenarioFile::parse("test.scenario", scenario.replace("; ", "\n").as_bytes());
        let told = file.scenarios().next().unwrap().run(&library).problems().to_string();
        assert!(
            told.contains("Endless Day") && told.contains(&format!("ash.card:{line}:")),
            "{told}"
        );
    }
}

#[test]
fn a_fingerprint_covers_meaning_and_nothing_else() {
    let prints =
        |library: &Library| ["Ash Kite", "Sear"].map(|it| library.fingerprint(it).unwrap());
    let changed = |from: &str, to: &str| {
        assert!(SET.contains(from));
        let (old, new) = (prints(&ASH), prints(&library(&SET.replace(from, to))));
        [old[0] != new[0], old[1] != new[1]]
    };
    assert_eq!(changed("\n}\n", " // done\n\n}\n"), [false, false]);
    assert_eq!(changed("scorch", "singe"), [false, false]);
    let unrelated = "subtypes creature { Ox2 }\nevent hums\ncard \"Ox\" { type Land }\ncounters {";
    assert_eq!(changed("counters {", unrelated), [false, false]);
    assert_eq!(changed("player), 3", "player), 4"), [false, true]);
    assert_eq!(changed("deal(this, amount", "deal(this, amount + 1"), [false, true]);
    assert_eq!(changed("pt 1/1; haste", "pt 1/1"), [true, false]);
    assert_eq!(changed("+1/+0", "+2/+0"), [true, false]);
    assert_eq!(changed("flying", "reach"), [true, false]);
}

fn refusal(bytes: &[u8]) -> String {
    let problems: Diagnostics = Library::from_bytes(bytes).unwrap_err();
    let [(found, _)] = &problems.iter().collect::<Vec<_>>()[..] else { panic!("{problems}") };
    format!("{}: {}", found.code(), found.message())
}

#[test]
fn a_damaged_or_newer_bundle_is_refused_with_the_cause() {
    let good = ASH.to_bytes();
    let edited = |at: usize| {
        let mut bytes = good.clone();
        bytes[at] ^= 2;
        bytes
    };
    for (bytes, cause) in [
        (Vec::new(), "it is empty"),
        (good[..9].to_vec(), "cut short"),
        (good[..good.len() - 1].to_vec(), "cut short"),
        ([&good[..], b"\n"].concat(), "past its end"),
        (edited(3), "does not start as a bundle"),
        (edited(16), "newer-bundle: this file is from a newer version"),
        (edited(good.len() / 2), "checksum"),
        (ASH.export(ExportFormat::Json)[..900].to_vec(), "damaged: EOF while parsing"),
        (br#"{"name": "package"}"#.to_vec(), "`format` is not `cardscript-ir`"),
    ] {
        assert!(refusal(&bytes).contains(cause), "{}", refusal(&bytes));
    }
}

fn first<'a>(list: &'a mut Value, pointer: &str) -> &'a mut Value {
    list.as_array_mut().unwrap().iter_mut().find_map(|it| it.pointer_mut(pointer)).unwrap()
}

fn index_of(ir: &Value, name: &str) -> usize {
    ir["definitions"].as_array().unwrap().iter().position(|it| it["name"] == name).unwrap()
}

#[test]
fn ill_formed_code_is_refused_with_the_cause() {
    let good: Value = serde_json::from_slice(&ASH.export(ExportFormat::Json)).unwrap();
    let add = |ir: &mut Value, node: Value| {
        ir["nodes"].as_array_mut().unwrap().push(node);
        ir["nodes"].as_array().unwrap().len() - 1
    };
    type Edit<'a> = &'a dyn Fn(&mut Value);
    let edits: [(Edit, &str); 12] = [
        (&|ir| *ir = json!({"format": "cardscript-ir", "version": 2, "novel": 1}), "version 2"),
        (&|ir| _ = add(ir, json!("teleport")), "unknown variant `teleport`"),
        (&|ir| ir["nodes"][0] = json!({"not": 0}), "does not come earlier"),
        (
            &|ir| *first(&mut ir["nodes"], "/call/arguments") = json!([0; 12].to_vec()),
            "is given 12",
        ),
        (&|ir| ir["cards"][0]["layout"] = json!("split"), "needs 2 of `faces`"),
        (&|ir| ir["cards"][0]["faces"][0]["abilities"] = json!([{"ability": 9999}]), "no ability"),
        (
            &|ir| {
                let nodes = ir["nodes"].as_array_mut().unwrap();
                *nodes.iter_mut().find(|it| it["int"] == 3).unwrap() = json!("this");
            },
            "in `amount` of `scorch`",
        ),
        (
            &|ir| {
                let at = index_of(ir, "smoulder");
                let itself =
                    json!([{"keyword": {"definition": at, "arguments": [add(ir, json!("x"))]}}]);
                ir["definitions"][at]["meaning"]["keyword"] = itself;
            },
            "more than 1000 abilities",
        ),
        (
            &|ir| {
                let leaf = add(ir, json!("this"));
                (0..60).fold(leaf, |last, _| add(ir, json!({"list": [last, last]})));
            },
            "over 100000 nodes",
        ),
        (
            &|ir| {
                let leaf = add(ir, json!("nothing"));
                (0..9000).fold(leaf, |last, _| add(ir, json!({"not": last})));
            },
            "over 500 deep",
        ),
        (
            &|ir| {
                let action = add(ir, json!("modes"));
                add(ir, json!({"all_of": [action]}));
            },
            "a filter or a rule acts",
        ),
        (
            &|ir| {
                let at = index_of(ir, "deal");
                (ir["definitions"][at]["name"], ir["written_by"]) = (json!("zap"), json!("99.0.0"));
            },
            "newer version of cardscript: release 99.0.0 wrote it",
        ),
    ];
    for (edit, cause) in edits {
        let mut ir = good.clone();
        edit(&mut ir);
        let told = refusal(ir.to_string().as_bytes());
        assert!(told.contains(cause), "{told}");
    }
}

#[test]
fn a_refused_bundle_leaves_the_other_cards() {
    let bad = String::from_utf8(ASH.export(ExportFormat::Json)).unwrap().replace("{R}", "{Z}");
    let builder = Library::builder().samples(false).bundle("bad.json", bad);
    let (library, problems) =
        builder.script("ox.card", "card \"Ox\" { type Land }").build_lenient();
    assert_eq!((problems.len(), library.card_names()), (1, vec!["Ox", "Wastes"]));
    assert!(Library::from_bytes(&library.to_bytes()).unwrap().has_card("Ox"));
}
