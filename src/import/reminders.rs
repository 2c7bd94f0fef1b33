//! Refuses a card whose reminder text is about something other than what its words mean here.
//!
//! A custom set may give "training" a meaning of its own. Reminders are loose English, so only
//! their topics are compared with those of the definitions that the paragraph reads as.

use foldhash::HashMap;

use super::PrintedFace;
use crate::syntax::skim;
use crate::{Library, WordingError};

/// Each topic, by how its word starts, and then the words of scripts that imply it.
const TOPICS: [&str; 22] = [
    "upkeep",
    "life",
    "draw",
    "damag deal",
    "counter",
    "token creat_",
    "graveyard dies mill destroy sacrific",
    "exile",
    "attack combat",
    "block",
    "discard",
    "sacrific",
    "librar top search shuffl scry",
    "hand bounce draw discard",
    "cast spell alternative additional optional",
    "tap untap",
    "target enchant",
    "once first_use nth",
    "enter arrives",
    "destroy",
    "face disguis",
    "cop",
];

/// How many definitions deep topics are gathered.
const CALLS_FOLLOWED: usize = 2;

#[derive(Clone, Copy, Default, PartialEq)]
struct Topics(u32);

impl Topics {
    fn of_word(word: &str) -> Topics {
        let word = word.to_ascii_lowercase() + "_";
        let word = word.replace("create_", "creat_").replace("creates_", "creat_");
        let is_about = |starts: &str| {
            starts
                .split(' ')
                .any(|start| word.starts_with(start) || word.contains(&format!("_{start}")))
        };
        Topics(
            (0..)
                .zip(TOPICS)
                .filter(|(_, starts)| is_about(starts))
                .fold(0, |all, (bit, _)| all | 1 << bit),
        )
    }

    /// Those whose own word is there.
    fn named_in(text: &str) -> Topics {
        let text = text.to_ascii_lowercase();
        let is_named = |starts: &str| {
            skim::words(&text)
                .any(|word| starts.split(' ').next().is_some_and(|it| word.starts_with(it)))
        };
        Topics(
            (0..)
                .zip(TOPICS)
                .filter(|(_, starts)| is_named(starts))
                .fold(0, |all, (bit, _)| all | 1 << bit),
        )
    }

    fn of_text(text: &str) -> Topics {
        Topics(skim::words(text).fold(0, |all, word| all | Topics::of_word(word).0))
    }
}

/// The topics of each definition: of its comment, its code, and the definitions that it calls.
pub(super) struct Reminders(HashMap<String, Topics>);

impl Reminders {
    pub fn new(library: &Library) -> Reminders {
        let (program, sources) = (&library.catalog().program, library.sources());
        let stdlib =
            sources.files().filter(|(_, file)| file.name.starts_with(crate::text::BUILT_IN));
        let items: Vec<_> = stdlib.flat_map(|(_, file)| skim::items(&file.text)).collect();
        let mut all = HashMap::<String, Topics>::default();
        for signature in &program.signatures {
            // A set's own word means whatever its reminders say.
            let is_own = !sources.is_built_in(signature.span);
            all.entry(signature.name.clone()).or_default().0 |=
                if is_own { u32::MAX } else { Topics::of_text(&signature.doc).0 };
        }
        let calls: Vec<_> = items
            .iter()
            .filter(|it| {
                !matches!(it.kind, "subtypes" | "counters" | "causes")
                    && !it.text.starts_with("builtin")
            })
            .map(|item| (item.name, Vec::from_iter(skim::mentions(item.text).map(|it| it.word))))
            .collect();
        for _ in 0..CALLS_FOLLOWED {
            for (name, words) in &calls {
                let topics = words
                    .iter()
                    .map(|word| Topics::of_word(word).0 | all.get(*word).map_or(0, |it| it.0))
                    .fold(0, |all, it| all | it);
                all.entry((*name).to_owned()).or_default().0 |= topics;
            }
        }
        Reminders(all)
    }

    /// `script` is that of the whole card.
    pub fn check(
        &self,
        face: &PrintedFace,
        script: &str,
        words: &Library,
    ) -> Result<(), WordingError> {
        for line in face.text.lines() {
            let Some((rules, rest)) = line.split_once('(').filter(|it| !it.0.trim().is_empty())
            else {
                continue;
            };
            let reminder = rest.rsplit_once(')').map_or(rest, |it| it.0);
            // It is about a symbol.
            if reminder.starts_with('{')
                && reminder.split_once("} ").is_some_and(|it| !it.0.contains([':', ',']))
            {
                continue;
            }
            let said = Topics::named_in(reminder).0 & !Topics::named_in(rules).0;
            let heading = rules
                .split_once(" — ")
                .map(|it| it.0.to_lowercase())
                .filter(|it| !it.chars().all(|it| "iv, ".contains(it)));
            if said & !Topics::of_text(rules).0 == 0 && heading.is_none() {
                continue;
            }
            let own = words.read_rules_text(&face.name, &face.type_line, line);
            let defined = skim::words(own.as_deref().unwrap_or(script))
                .chain(skim::words(&face.type_line))
                .filter_map(|word| self.0.get(word));
            let known = defined.fold(Topics::of_text(rules).0, |all, it| all | it.0);
            let (shared, foreign) = ((said & known).count_ones(), (said & !known).count_ones());
            // An ability word has no rules (207.2c), so a reminder has nothing to say of it.
            let explains_heading = heading.is_some_and(|it| {
                reminder.to_lowercase().contains(&it)
                    && own.as_ref().is_ok_and(|own| !own.contains(&it.replace([' ', '-'], "_")))
            });
            if foreign > 2 * shared || explains_heading {
                return Err(WordingError::OtherMeaning(reminder.to_owned()));
            }
        }
        Ok(())
    }
}
