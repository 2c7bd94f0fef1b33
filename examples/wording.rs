//! Tries the grammar and the standard library as they are on disk, with no rebuild.
//!
//! Run it in the repository. It takes one JSON object a line, and gives one for each:
//!
//! - `wording read`: `{"name", "type_line", "text"}` gives `{"script"}` or `{"stop"}`.
//! - `wording say`: `{"name", "type_line", "card"}`, where `card` is a whole script, gives its
//!   `problems`, its `text`, its `gaps`, and the script that the text reads as `again`.
//! - `wording check`: the same, with only the `problems`.

use cardscript::{Library, WordingError};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::error::Error;
use std::io::{BufWriter, Write};

fn main() -> Result<(), Box<dyn Error>> {
    let mode = std::env::args().nth(1).ok_or("give `read`, `say` or `check`")?;
    let mut cards = Vec::<Value>::new();
    for line in std::io::stdin().lines() {
        cards.push(serde_json::from_str(&line?)?);
    }
    let field = |card: &Value, name: &str| card[name].as_str().unwrap_or_default().to_owned();

    let mut builder = Library::builder().samples(false).path("stdlib")?;
    for (at, card) in cards.iter().enumerate().filter(|_| mode != "read") {
        builder = builder.script(at.to_string(), field(card, "card"));
    }
    let (library, found) = builder.build_lenient();
    eprint!("{}", found.of_files(|file| file.parse::<usize>().is_err()).render(false));
    let mut problems = HashMap::<String, Vec<String>>::new();
    for (problem, place) in found.iter() {
        let message = format!("{}: {} @{}", problem.code(), problem.message(), place.line);
        problems.entry(place.file.to_string()).or_default().push(message);
    }

    let mut files = Vec::new();
    for entry in std::fs::read_dir("grammar/english")? {
        let path = entry?.path();
        files.push((path.display().to_string(), std::fs::read_to_string(path)?));
    }
    files.sort();
    let files: Vec<_> = files.iter().map(|(name, text)| (name.clone(), text.as_str())).collect();
    let draft = library.draft_grammar(&files);
    draft.faults.iter().for_each(|fault| eprintln!("{fault}"));

    let mut output = BufWriter::new(std::io::stdout().lock());
    for (at, card) in cards.iter().enumerate() {
        let (name, type_line) = (field(card, "name"), field(card, "type_line"));
        let mut answer = json!({ "problems": problems.get(&at.to_string()) });
        if mode == "read" {
            answer = match draft.read(&name, &type_line, &field(card, "text")) {
                Ok(script) => json!({ "script": script }),
                Err(stop) => json!({ "stop": stop.to_string() }),
            };
        } else if let Some(said) = (mode == "say").then(|| draft.say(&name)).flatten() {
            let text = said.face_texts().swap_remove(0);
            answer["gaps"] = said.gaps().map(WordingError::to_string).collect();
            answer["again"] = draft.read(&name, &type_line, &text).ok().into();
            answer["text"] = text.into();
        }
        writeln!(output, "{answer}")?;
    }
    Ok(())
}
