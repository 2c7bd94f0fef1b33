//! `cardscript text`

use super::Finished;
use super::cards::Cards;
use super::output::{Stream, printable, show_errors};
use clap::Args;
use std::collections::HashSet;
use std::path::Path;

/// Print the rules text of cards, from their scripts
///
/// Exits with 0 if every ability has a wording, 1 if one has none or a script has an error, and 2
/// for a wrong call or when no card is found.
#[derive(Args)]
pub struct Text {
    /// Names of cards, scripts, or folders of scripts
    #[arg(required = true, value_name = "NAME|PATH")]
    wanted: Vec<String>,
    #[command(flatten)]
    cards: Cards,
}

impl Text {
    pub fn run(self) -> Finished {
        let (paths, names): (Vec<_>, Vec<_>) =
            self.wanted.iter().partition(|it| Path::new(it).exists());
        let scripts = super::paths::scripts(&paths)?;
        let loaded = self.cards.load(&scripts)?;
        show_errors(&loaded.own)?;
        show_errors(&loaded.others)?;
        let own: HashSet<_> = scripts.iter().map(|script| script.display().to_string()).collect();
        let mut texts = loaded.library.rules_texts(|file| own.contains(file));
        for name in names {
            let text = loaded.library.rules_text(name);
            texts.push(text.ok_or(format!("there is no card, script or folder named `{name}`"))?);
        }
        if texts.is_empty() && !loaded.own.has_errors() {
            return Err("no card was found: a script's name ends in `.card`".into());
        }
        let cards = texts
            .iter()
            .map(|text| format!("{}\n{text}", text.name()).trim_end().to_owned() + "\n");
        Stream::Out.write(&printable(&cards.collect::<Vec<_>>().join("\n")))?;
        Ok(!loaded.own.has_errors() && texts.iter().all(|text| text.gaps().count() == 0))
    }
}
