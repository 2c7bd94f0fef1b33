use super::{ImportError, ImportReport, Importer};
use crate::host::{Library, find_files};
use serde_json::json;
use std::fs;
use std::io::Write;
use std::path::Path;

const OX: &str = r#"card "Moss Ox" {
  cost {1}{G}
  type Creature - Ox
  pt 2/3

  vigilance
}
"#;

fn import_into(folder: &Path, data: impl AsRef<[u8]>) -> Result<ImportReport, ImportError> {
    let mut importer = Importer::new(Library::builder(), folder)?;
    importer.read("data", data.as_ref())?;
    importer.finish()
}

/// The scripts in the order of their files' names, and the cards left out.
fn import(data: impl AsRef<[u8]>) -> (Vec<String>, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    let report = import_into(folder.path(), data).unwrap();
    let files = find_files(folder.path(), "card").unwrap();
    assert_eq!(files.len(), report.imported);
    let left_out = report.left_out.iter().map(|it| format!("{}: {}", it.name, it.reason));
    (files.iter().map(|it| fs::read_to_string(it).unwrap()).collect(), left_out.collect())
}

fn refusal(data: impl AsRef<[u8]>) -> String {
    import_into(tempfile::tempdir().unwrap().path(), data).unwrap_err().to_string()
}

fn scryfall_ox() -> serde_json::Value {
    json!({
        "object": "card", "name": "Moss Ox", "layout": "normal", "mana_cost": "{1}{G}",
        "type_line": "Creature — Ox", "oracle_text": "Vigilance", "power": "2", "toughness": "3",
        "colors": ["G"], "all_parts": [{ "name": "Calf", "type_line": "Creature — Ox" }],
    })
}

#[test]
fn every_format_gives_the_same_script() {
    let (card, mtgjson) = (
        scryfall_ox(),
        json!({
            "name": "Moss Ox", "layout": "normal", "manaCost": "{1}{G}", "type": "Creature — Ox",
            "text": "Vigilance", "power": "2", "toughness": "3",
            "foreignData": [{ "name": "Moosochse", "type": "Kreatur", "text": "Wachsamkeit" }],
        }),
    );
    let token = json!({ "object": "card", "name": "Ox", "layout": "token", "type_line": "Token" });
    let set = json!({ "name": "Pasture", "type": "expansion", "cards": [mtgjson, mtgjson] });
    let mut gzipped = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    write!(gzipped, "[{card},{token}]").unwrap();
    let wide = |text: String| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for data in [
        card.to_string().into_bytes(),
        format!("\u{feff}{card}\r\n\r\n{card}").into(),
        gzipped.finish().unwrap(),
        wide(format!("\u{feff}{:#}", json!({ "object": "list", "data": [card] }))),
        encoding_rs::WINDOWS_1252.encode(&card.to_string()).0.into(),
        card.to_string().replace(r#""card""#, r#""Card ""#).into(),
        json!({ "data": set }).to_string().into(),
        json!({ "meta": {}, "data": { "PAS": set } }).to_string().into(),
        json!({ "data": { "Moss Ox": [mtgjson] } }).to_string().into(),
        json!({ "data": { "name": "Herd", "type": "Deck", "mainBoard": [mtgjson] } })
            .to_string()
            .into(),
        "Moss Ox {1}{G}\nCreature — Ox\nVigilance\n2/3".into(),
        "My set\r\n\r\nMoss\u{a0}Ox\t{1}{g}\r\ncreature – ox\r\n\r\nVigilance\r\n\r\n2 / 3\r\n"
            .into(),
        "# a comment\nMoss Ox\n1G\nSummon Ox\n2/3\nVigilance\n".into(),
        wide("Moss Ox (1G)\nCreature-Ox 2/3\nVigilance".into()),
    ] {
        assert_eq!(import(&data), (vec![OX.to_owned()], vec![]), "{}", crate::text::decode(&data));
    }
}

#[test]
fn two_faces_come_together_in_every_format() {
    let script = r#"card "Dusk Pup" {
  cost {R}
  type Creature - Werewolf
  pt 1/1

  daybound

  transforms "Night Hound" {
    color red
    type Creature - Werewolf
    pt 3/3

    nightbound
  }
}
"#;
    let front = json!({ "name": "Dusk Pup", "mana_cost": "{R}", "type_line": "Creature — Werewolf",
        "oracle_text": "Daybound", "power": "1", "toughness": "1" });
    let back = json!({ "name": "Night Hound", "type_line": "Creature — Werewolf", "colors": ["R"],
        "oracle_text": "Nightbound", "power": 3, "toughness": 3 });
    let name = "Dusk Pup // Night Hound";
    let half = |face: &serde_json::Value| {
        let mut half = face.clone();
        (half["faceName"], half["name"]) = (face["name"].clone(), name.into());
        half["layout"] = "transform".into();
        half
    };
    for data in [
        json!({ "name": name, "layout": "transform", "card_faces": [front, back] }).to_string(),
        json!([half(&back), half(&back), half(&front), half(&front)]).to_string(),
        json!([half(&front), half(&back)]).to_string().replacen("k P", "k\u{a0}P", 1),
        "Dusk Pup {R}\nCreature - Werewolf\nDaybound\n1/1\n//\nNight Hound\nColor Indicator: Red\n\
         Creature - Werewolf\nNightbound\n3/3"
            .to_owned(),
    ] {
        assert_eq!(import(&data), (vec![script.to_owned()], vec![]), "{data}");
    }
    let (_, left_out) = import(half(&front).to_string());
    assert_eq!(left_out, [format!("{name}: one of its faces is not in the file")]);
}

#[test]
fn scripts_are_as_the_formatter_lays_them_out() {
    let (scripts, left_out) = import(
        "Fork {R}\nInstant\nChoose one —\n* Draw a card, then discard a card.\n* Tap target Ox.\n\n\
         Goad {R}\nInstant\nScry 1. If you control an Ox, instead scry 7, then draw a card.\n\n\
         Yoke {1}\nArtifact\nOxen you control have \"{T}: Draw a card, then discard a card.\"\n\n\
         Idol {1}\nArtifact\nWhenever a nontoken Ox or Goat an opponent controls with power 4 or \
         greater deals combat damage to you, create two tapped 1/1 green and white Goat Druid \
         creature tokens with vigilance, reach, and trample.",
    );
    assert_eq!((scripts.len(), left_out), (4, vec![]));
    for script in scripts {
        assert_eq!(crate::format_script("", &script).unwrap(), script);
    }
}

#[test]
fn a_card_is_left_out_whole_with_its_reason() {
    let folder = tempfile::tempdir().unwrap();
    let text = "Moss Ox {1}{G}\nCreature — Ox\nVigilance\n2/3\n\n\
                Hum {U}\nInstant\nDraw a card. Yodel 3 times at dawn.\n\n\
                Drone {U}\nInstant\nYodel 12 times at dusk.\n\n\
                Blob {G}\nCreture — Ooze\n1/1\n\n\
                Stump {G}\nCreature — Treefolk\n\n\
                Cheat {G} {\nLand\n";
    let report = import_into(folder.path(), text).unwrap();
    let names: Vec<_> = report.left_out.iter().map(|it| it.name.as_str()).collect();
    assert_eq!((report.cards(), names), (6, vec!["Hum", "Drone", "Blob", "Stump", "Cheat"]));
    assert!(report.left_out[2].reason.contains("`Creture` is not a type"));
    assert!(report.left_out[4].reason.contains("mana cost"));
    let first = &report.blockers()[0];
    assert_eq!((first.phrase.as_str(), first.cards), ("yodel N times at", 2));
}

#[test]
fn a_real_card_wins_over_a_joke_of_its_name() {
    let mut joke = scryfall_ox();
    (joke["set_type"], joke["power"]) = ("funny".into(), "9".into());
    assert_eq!(import(json!([joke, scryfall_ox()]).to_string()).0, [OX]);
}

#[test]
fn a_name_is_neither_a_path_nor_code() {
    let names = ["../../up", "/root", "Set", "NUL", "...", "Up!", "a\" } card \"b\\", "森の牛"];
    let cards = names.map(|name| json!({ "name": name, "type_line": "Land", "layout": "normal" }));
    let outer = tempfile::tempdir().unwrap();
    let folder = outer.path().join("a/b");
    for written in [names.len(), 0] {
        assert_eq!(import_into(&folder, json!(cards).to_string()).unwrap().written, written);
    }
    let files = find_files(outer.path(), "card").unwrap();
    assert!(files.iter().all(|it| it.parent() == Some(&folder) && !it.ends_with("set.card")));
    let library = Library::builder().samples(false).path(&folder).unwrap().build().unwrap();
    assert!(names.iter().all(|name| library.has_card(name)));
    let code = json!({ "name": "Trap", "type_line": "Land; flying", "layout": "normal" });
    assert_eq!(import(code.to_string()).1, ["Trap: cannot read the type line \"Land; Flying\""]);
}

#[test]
fn only_an_unedited_script_follows_its_card() {
    let folder = tempfile::tempdir().unwrap();
    let (script, moved) = (folder.path().join("moss-ox.card"), folder.path().join("herd.card"));
    let import = |power: &str| {
        let text = format!("Moss Ox {{1}}{{G}}\nCreature — Ox\nVigilance\n{power}/3");
        let report = import_into(folder.path(), text).unwrap();
        (report.written, report.kept)
    };
    assert_eq!((import("1"), import("2")), ((1, vec![]), (1, vec![])));
    assert_eq!(fs::read_to_string(&script).unwrap(), OX);
    let edited = format!("{OX}// mine\n");
    fs::write(&script, &edited).unwrap();
    assert_eq!(import("4"), (0, vec![script.clone()]));
    fs::rename(&script, &moved).unwrap();
    assert_eq!(import("4"), (0, vec![moved.clone()]));
    assert_eq!((fs::read_to_string(moved).unwrap(), script.exists()), (edited, false));
}

#[test]
fn a_keyword_of_ones_own_is_read() {
    let keyword = r#"keyword tide(n: Int) says "Tide {n}" { when attacks(this) { scry(n) } }"#;
    let folder = tempfile::tempdir().unwrap();
    let definitions = Library::builder().script("tide.card", keyword);
    let mut importer = Importer::new(definitions, folder.path()).unwrap();
    importer.read("eel", "Eel {U}\nCreature — Fish\nTide 3\n1/1".as_bytes()).unwrap();
    assert_eq!(importer.finish().unwrap().imported, 1);
    assert!(fs::read_to_string(folder.path().join("eel.card")).unwrap().contains("tide(3)"));
}

#[test]
fn a_file_that_is_not_card_data_says_why() {
    let card = scryfall_ox().to_string();
    for (data, cause) in [
        (format!("[{card},\n{}", &card[..30]), "cut short"),
        (format!("{card}\n{{oops}}"), "line 2 column 2"),
        (r#"{"object": "error", "details": "No cards"}"#.to_owned(), "Scryfall (\"No cards\""),
        ("4 Moss Ox\n20 Forest".to_owned(), "holds no card"),
        (String::new(), "holds no card"),
        ("PK\u{3}\u{4}".to_owned(), "unpack it"),
        ("[".repeat(10_000), "recursion limit"),
        (format!("{{\"name\": \"{}\"}}", "x".repeat(9 << 20)), "over 8 MiB"),
    ] {
        assert!(refusal(&data).contains(cause), "{cause}: {}", refusal(&data));
    }
}

#[test]
fn an_import_that_never_ends_leaves_no_script_looking_edited() {
    let folder = tempfile::tempdir().unwrap();
    let ox = |power: u32| format!("Moss Ox {{1}}{{G}}\nCreature — Ox\nVigilance\n{power}/3");
    for power in [7, 8] {
        let mut importer = Importer::new(Library::builder(), folder.path()).unwrap();
        importer.read("data", ox(power).as_bytes()).unwrap();
        importer.work.flush().unwrap();
        assert_eq!(importer.work.report.written, 1);
    }
    // This one dies between the ledger and the script.
    super::ledger::Ledger::of(folder.path()).announce("moss-ox.card", "moss ox", 9).unwrap();
    let report = import_into(folder.path(), ox(2)).unwrap();
    assert_eq!((report.written, report.kept), (1, vec![]));
    assert_eq!(fs::read_to_string(folder.path().join("moss-ox.card")).unwrap(), OX);
    assert_eq!(fs::read_to_string(folder.path().join(".imported")).unwrap().lines().count(), 2);
}

#[test]
fn a_doubtful_pronoun_or_a_reminder_with_another_meaning_is_refused() {
    let (scripts, left_out) = import(fs::read("tests/faults/imports/must-be-refused.txt").unwrap());
    assert_eq!((scripts.len(), left_out.len()), (0, 6), "{scripts:?}");
    let crook = |reminder: &str| {
        import(format!(
            "Crook {{1}}\nArtifact\nWhenever you commit a crime, draw a card. ({reminder})"
        ))
    };
    assert!(crook("You commit one by sacrificing a permanent.").1[0].contains("another meaning"));
    assert_eq!(crook("You commit one by targeting an opponent.").0.len(), 1);
}

#[test]
fn a_sets_own_wording_wins() {
    let own =
        r#"pattern sins(who: Filter<Player>) says "{who} commit[s|] a crime" = sacrifices(who)"#;
    let library = Library::builder().samples(false).script("own.card", own).build().unwrap();
    let script =
        library.read_rules_text("Crook", "Artifact", "Whenever you commit a crime, draw a card.");
    assert_eq!(script.unwrap(), "when sins(you) { draw(1) }\n");
}

#[test]
fn a_refusal_names_an_undeclared_counter() {
    let (_, left_out) = import("Odd Ring {1}\nArtifact\n{T}: Put a yodel counter on Odd Ring.");
    assert!(left_out[0].contains("`counters { yodel }`"), "{left_out:?}");
}

#[test]
fn a_card_that_spells_a_keyword_out_is_imported() {
    let (scripts, _) = import("Pale Flame {R}\nInstant\nPale Flame is colorless.\nDraw a card.");
    assert!(scripts[0].contains("allow spelt-out-keyword"), "{scripts:?}");
}
