//! The plainest script does the right thing, for each mistake that cannot be written.

use super::{codes, problems};
use crate::lint::catalog::Group;
use crate::{Library, ScenarioFile, Verdict};

const OTHERS: &str = r#"
card "Leech" { cost {0}; type Creature; pt 3/3; lifelink }
card "Doom" { cost {0}; type Instant; spell { destroy(target(creature)) } }"#;

fn scenario(code: &str) -> &'static str {
    match code {
        "leaked-memory" => {
            r#"A battlefield "Jade Idol"; A activates "Jade Idol"; resolve
               A activates "Jade Idol"; resolve; expect A life 22"#
        }
        "untracked-history" => {
            r#"A hand "Wastes", "Spark"; A plays "Wastes"; A mana {R}; A casts "Spark"; resolve
               expect A life 21"#
        }
        "wrong-damage-source" => {
            r#"A battlefield "Leech"; A hand "Spark"; A mana {R}
               A casts "Spark" targeting "Leech", B; resolve; expect B life 17; expect A life 23"#
        }
        "unlocked-amount" => {
            r#"A battlefield "Leech", "Wastes"; A hand "Spark", "Wastes" as late; A mana {R}
               A casts "Spark" targeting "Leech"; resolve; A plays late; expect "Leech" is 4/3"#
        }
        "until-leaves-as-two-triggers" => {
            r#"A hand "Moss Ox", "Doom"; B battlefield "Leech"; A mana {G}{G}; A casts "Moss Ox"
               resolve 1; A casts "Doom" targeting "Moss Ox"; resolve
               expect A graveyard 1 "Moss Ox"; expect B battlefield 1 "Leech""#
        }
        "dies-trigger-no-lookback" => {
            r#"A battlefield "Moss Ox"; A hand "Doom"; A casts "Doom" targeting "Moss Ox"; resolve
               expect A life 21"#
        }
        "mana-ability-flag" => {
            r#"A battlefield "Jade Idol"; A activates "Jade Idol" ability 1; expect stack 0
               expect A pool {G}; A activates "Jade Idol" ability 2 targeting A; expect stack 1"#
        }
        _ => panic!("`{code}` needs a scenario"),
    }
}

#[test]
fn the_good_examples_play_by_the_rules() {
    for entry in Group::Design.entries() {
        let builder = Library::builder().samples(false).script("others.card", OTHERS);
        let library = builder.script("example.card", entry.good).build().unwrap();
        let text = format!("scenario \"it\" {{\n{}\n}}", scenario(entry.code).replace(';', "\n"));
        let file = ScenarioFile::parse(entry.code, text.as_bytes());
        let report = file.scenarios().next().unwrap().run(&library);
        assert_eq!(report.verdict(), Verdict::Passed, "{}", report.problems());
    }
}

#[test]
fn damage_needs_its_source() {
    let found = problems("action zap(victim: Thing) { deal(amount: 3, to: victim) }");
    assert_eq!(codes(&found), ["missing-argument"]);
}
