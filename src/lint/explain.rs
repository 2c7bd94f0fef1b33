//! Explains one code or word, or all of them as the references in `docs`.

use super::catalog::{self, Entry, Group};
use super::words;
use crate::text::suggest;
use std::fmt;

const LANGUAGE: &str = include_str!("../../docs/language.md");

/// A word that names nothing of the kind that was sought.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownWord {
    word: String,
    sought: &'static str,
    nearest: Option<String>,
}

impl UnknownWord {
    pub(super) fn new(word: &str, sought: &'static str, nearest: Option<&str>) -> UnknownWord {
        UnknownWord { word: word.to_owned(), sought, nearest: nearest.map(str::to_owned) }
    }
}

impl fmt::Display for UnknownWord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` is not {}", self.word, self.sought)?;
        self.nearest.iter().try_for_each(|nearest| write!(f, "; did you mean `{nearest}`?"))
    }
}

impl std::error::Error for UnknownWord {}

/// What a diagnostic's code means, with a bad and a good example; or the signature and
/// documentation of a word of the stdlib or the language. An empty word lists the codes.
///
/// ```
/// assert!(cardscript::explain("flying")?.starts_with("keyword flying"));
/// # Ok::<(), cardscript::UnknownWord>(())
/// ```
///
/// # Errors
///
/// It is neither.
pub fn explain(word: &str) -> Result<String, UnknownWord> {
    explain_among(word, &[])
}

/// The same, with the definitions in the text of some scripts coming first.
pub fn explain_among(word: &str, scripts: &[String]) -> Result<String, UnknownWord> {
    let key =
        |word: &str| word.trim().trim_start_matches('#').to_lowercase().replace([' ', '-'], "_");
    let wanted = key(word);
    if wanted.is_empty() {
        return Ok(list_of_codes());
    }
    let codes = catalog::all().iter().filter(|(_, entry)| key(entry.code) == wanted);
    let mut sections: Vec<_> =
        codes.map(|(group, entry)| code_for_terminal(*group, entry)).collect();
    let own = scripts.iter().map(|text| words::page(String::new(), text));
    let pages: Vec<_> = own.chain(words::stdlib()).collect();
    let all_words = || pages.iter().flat_map(|page| &page.words);
    let mut definitions_first: Vec<_> = all_words().collect();
    definitions_first.sort_by_key(|it| it.names.len() > 1 || it.signature.starts_with("intrinsic"));
    for found in definitions_first {
        if let Some(name) = found.names.iter().find(|name| key(name) == wanted) {
            sections.push(word_for_terminal(name, found));
        }
    }
    let forms: String = language_forms()
        .filter(|(_, words, _)| words.contains(&&*wanted))
        .map(|(form, _, means)| format!("{form}\n{}\n", wrapped(means, "  ")))
        .collect();
    if !forms.is_empty() {
        sections.push(forms);
    } else if sections.is_empty() {
        let mentions = [format!("`{}`", word.trim()), format!("`{}(", word.trim())];
        let is_about = |it: &&str| {
            !it.starts_with(['|', '#']) && mentions.iter().any(|mention| it.contains(mention))
        };
        let mut paragraphs = LANGUAGE.split("\n\n").filter(is_about);
        let best =
            paragraphs.clone().find(|it| mentions.iter().any(|mention| it.starts_with(mention)));
        sections.extend(best.or(paragraphs.next()).map(|it| format!("{}\n", it.trim_end())));
    }
    let has_it = |it: &&words::Word| {
        it.names.len() == 1 && it.names[0].split('_').any(|part| part == wanted)
    };
    let holders: Vec<_> =
        all_words().filter(has_it).map(|it| format!("  {}\n", it.signature)).collect();
    if sections.is_empty() && !holders.is_empty() {
        sections.push(format!("These words have `{wanted}` in their name:\n{}", holders.concat()));
    }
    if sections.is_empty() {
        let known = (catalog::all().iter().map(|(_, entry)| entry.code))
            .chain(all_words().flat_map(|it| &it.names).map(String::as_str))
            .chain(language_forms().flat_map(|(_, words, _)| words));
        return Err(UnknownWord::new(
            word,
            "a code, or a word of the stdlib",
            suggest(word, known),
        ));
    }
    Ok(sections.join("\n"))
}

/// What a diagnostic's code means: in one sentence, and then with the reason.
pub fn describe_code(code: &str) -> Option<(&'static str, String)> {
    let (_, entry) = catalog::find(code)?;
    Some((entry.summary, format!("{} {}", entry.summary, entry.why)))
}

/// The rows of the language's tables of forms: each with its words, and its meaning.
fn language_forms() -> impl Iterator<Item = (&'static str, Vec<&'static str>, &'static str)> {
    LANGUAGE.lines().filter(|line| line.starts_with("| `")).filter_map(|row| {
        let (form, rest) = row.trim_matches(['|', ' ']).split_once(" | ")?;
        let first_word = |code: &'static str| {
            code.split([' ', '(']).find(|it| it.starts_with(|c: char| c.is_ascii_lowercase()))
        };
        let words =
            form.split('`').skip(1).step_by(2).filter(|it| it.contains(' ')).filter_map(first_word);
        Some((form, words.collect(), rest.rsplit(" | ").next()?))
    })
}

fn wrapped(text: &str, indent: &str) -> String {
    const WIDTH: usize = 96;
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < WIDTH => {
                *line += &format!(" {word}")
            }
            _ => lines.push(format!("{indent}{word}")),
        }
    }
    lines.join("\n")
}

fn indented(code: &str) -> String {
    code.lines()
        .map(|line| if line.is_empty() { "\n".to_owned() } else { format!("    {line}\n") })
        .collect()
}

fn list_of_codes() -> String {
    let section = |group: Group| {
        let rows =
            group.entries().into_iter().map(|it| format!("  {:29} {}\n", it.code, it.summary));
        format!("{}:\n{}", group.title(), rows.collect::<String>())
    };
    Group::ALL.map(section).join("\n")
}

fn code_for_terminal(group: Group, entry: &Entry) -> String {
    let kind = match group {
        Group::Lint => "a lint",
        Group::Printed => "a difference from the printed card",
        Group::Design => "cannot be written",
        _ => "an error",
    };
    let Entry { code, summary, .. } = entry;
    let mut text = format!("{code} ({kind})\n\n{summary}\n\n{}\n", wrapped(entry.why, ""));
    for (title, example) in examples(entry) {
        text += &format!("\n{title}:\n\n{}", indented(example));
    }
    if matches!(group, Group::Lint | Group::Printed) {
        text += &format!("\nThe line `allow {code}` silences it for a card or a file.\n");
    }
    text
}

fn examples(entry: &Entry) -> impl Iterator<Item = (&'static str, &'static str)> {
    [("Bad", entry.bad), ("Good", entry.good)].into_iter().filter(|(_, text)| !text.is_empty())
}

fn word_for_terminal(name: &str, word: &words::Word) -> String {
    let mut text = match word.signature.split_once(" { ") {
        Some((list, _)) if word.names.len() > 1 => format!("{list} {{ {name}, … }}\n"),
        _ => format!("{}\n", word.signature),
    };
    if !word.doc.is_empty() {
        text += &format!("{}\n", wrapped(&word.doc, "  "));
    }
    text.extend(word.says.iter().map(|says| format!("  says \"{says}\"\n")));
    text.extend(word.source.iter().map(|source| format!("\n{}", indented(source))));
    text
}

fn generated(which: &str) -> String {
    format!("<!-- Generated: cargo run -- explain --reference {which} > docs/{which}.md -->\n\n")
}

/// The reference of every code, as Markdown.
pub fn lint_reference() -> String {
    let mut text = generated("lints")
        + "# Lints and errors\n\nEvery diagnostic has one of these codes, and `cardscript explain CODE` \
           prints its entry. A lint is a\nwarning whose [level](checking.md#lint-levels) can be changed.\n";
    for group in Group::ALL {
        text += &format!("\n## {}\n\n| Code | Means |\n|---|---|\n", group.title());
        for Entry { code, summary, .. } in group.entries() {
            text += &format!("| [`{code}`](#{code}) | {summary} |\n");
        }
        for entry in group.entries() {
            let about = wrapped(&format!("{} {}", entry.summary, entry.why), "");
            text += &format!("\n### {}\n\n{about}\n", entry.code);
            for (title, example) in examples(entry) {
                text += &format!("\n{title}:\n\n```text\n{example}\n```\n");
            }
        }
    }
    text
}

/// The reference of every word of the stdlib, as Markdown.
pub fn stdlib_reference() -> String {
    let mut text = generated("stdlib")
        + "# The standard library\n\nEvery script can use these words. `cardscript explain WORD` also \
           shows how one is defined.\nThe numbers are those of the Comprehensive Rules.\n";
    for page in words::stdlib().iter().filter(|page| !page.words.is_empty()) {
        let path = &page.path;
        text += &format!("\n## [{}](../stdlib/{path})\n\n", path.trim_end_matches(".card"));
        if !page.about.is_empty() {
            text += &format!("{}\n\n", wrapped(&page.about, ""));
        }
        text += "| Word | Means |\n|---|---|\n";
        for word in &page.words {
            text += &format!("| `{}` | {} |\n", word.signature, word.doc.replace('|', "\\|"));
        }
    }
    text
}
