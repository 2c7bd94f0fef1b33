//! Reads the rules text of a face, paragraph by paragraph.

use super::discourse::Discourse;
use super::grammar::Category;
use super::parse::Forest;
use super::read::Reader;
use super::term::{NIL, Term, form};
use super::tokens::{self, BREAK, Token};
use super::{English, WordingError, script, spelling};

/// How far reading got, and why it stopped.
type Stuck = (usize, WordingError);

/// What a card is, as far as its text can depend on that.
#[derive(Clone, Copy)]
pub(super) struct Printed<'a> {
    pub name: &'a str,
    pub is_spell: bool,
    pub is_legendary: bool,
}

/// Ten times the longest printed text.
const MOST_BYTES: usize = 16_000;

impl English {
    /// The ability lines of a script for one face's rules text.
    pub fn script(&self, name: &str, type_line: &str, text: &str) -> Result<String, WordingError> {
        if name.len() + text.len() > MOST_BYTES {
            let start = &text[..text.floor_char_boundary(40)];
            return Err(WordingError::Unreadable(format!("{start}… (over {MOST_BYTES} bytes)")));
        }
        let has = |word: &str| type_line.split_whitespace().any(|it| it.eq_ignore_ascii_case(word));
        let name = tokens::cleaned(name);
        let card = Printed {
            name: &name,
            is_spell: has("Instant") || has("Sorcery"),
            is_legendary: has("Legendary"),
        };
        let read = |card| {
            let mut discourse = self.discourse(card);
            let lines = self.lines(card, text, &mut discourse)?;
            let script = script::write(&self.lexicon, &lines, &discourse.values);
            script.ok_or_else(|| {
                WordingError::Ambiguous(tokens::cleaned(text).trim().replace('\n', " "))
            })
        };
        // A card can be named for a word that its text uses.
        let is_word = self.grammar.find_symbol(&name).is_some();
        read(card).or_else(|error| {
            if is_word { read(Printed { name: "", ..card }).or(Err(error)) } else { Err(error) }
        })
    }

    pub(super) fn discourse(&self, card: Printed) -> Discourse<'_> {
        let flags = if card.is_spell { self.grammar.find_flag("spell") } else { 0 };
        Discourse::new(&self.lexicon, flags, card.is_spell)
    }

    pub(super) fn lines<'a>(
        &'a self,
        card: Printed,
        text: &str,
        discourse: &mut Discourse<'a>,
    ) -> Result<Vec<Term>, WordingError> {
        let text = tokens::cleaned(text);
        let names = tokens::own_names(card.name, card.is_legendary, &self.grammar);
        let mut lines = Vec::new();
        // All the instructions of a spell are one ability, which stands where they start.
        let (mut instructions, mut place, mut nearest) = (Vec::new(), 0, Vec::new());
        for mut paragraph in self.paragraphs(&text, &names) {
            match self.paragraph(self.line, &paragraph, discourse) {
                Ok(line) => lines.push(line),
                Err((_, error)) if !card.is_spell => return Err(error),
                Err((at, error)) => {
                    place = if instructions.is_empty() { lines.len() } else { place };
                    nearest.push((instructions.len(), at, error));
                    instructions.append(&mut paragraph);
                }
            }
        }
        if !instructions.is_empty() {
            let body = self.paragraph(self.instructions, &instructions, discourse).map_err(
                |(at, error)| {
                    nearest
                        .into_iter()
                        .find(|it| it.0 <= at && it.0 + it.1 > at)
                        .map_or(error, |it| it.2)
                },
            )?;
            lines.insert(place, form("spell", [NIL, body, NIL, NIL, NIL]));
        }
        Ok(lines)
    }

    /// Modes and the rows of a table belong to the line before them, and a level to its heading.
    fn paragraphs<'t>(&'t self, text: &'t str, names: &[Vec<&str>]) -> Vec<Vec<Token<'t>>> {
        let (mut paragraphs, mut is_in_level) = (Vec::<Vec<Token>>::new(), false);
        for line in text.lines().map(str::trim).filter(|it| !it.is_empty()) {
            let row = line.split_once(" | ").map(|it| it.0).filter(|it| it.len() < 10);
            let is_station = row.is_some_and(|it| it.ends_with('+')) && text.contains("Station");
            let is_heading = is_station || line.starts_with("LEVEL ") || line.contains("}: Level ");
            let is_mode = line.starts_with('•')
                || line.starts_with("+ {") && paragraphs.last().is_some_and(|it| it[0].text == "+");
            let last = paragraphs
                .last_mut()
                .filter(|_| is_mode || (is_in_level || row.is_some()) && !is_heading);
            is_in_level |= is_heading;
            match last {
                Some(tokens) => {
                    if !is_mode {
                        tokens::push(BREAK, &self.grammar, tokens);
                    }
                    tokens::tokenize_line(line, names, &self.grammar, tokens);
                }
                None => {
                    let mut tokens = Vec::with_capacity(line.len() / 4);
                    tokens::tokenize_line(line, names, &self.grammar, &mut tokens);
                    paragraphs.extend((!tokens.is_empty()).then_some(tokens));
                }
            }
        }
        paragraphs
    }

    fn paragraph<'a>(
        &'a self,
        goal: Category,
        tokens: &[Token],
        discourse: &mut Discourse<'a>,
    ) -> Result<Term, Stuck> {
        let spelt = |tokens: &[Token]| {
            spelling::join(&tokens.iter().map(|it| &*it.text).collect::<Vec<_>>())
        };
        let sentence = |at: usize| {
            let length = tokens[at..]
                .iter()
                .skip(1)
                .take_while(|it| it.text != "." && it.text != BREAK)
                .count();
            spelt(&tokens[at..=at + length])
        };
        let mut forest = Forest::new(&self.grammar, tokens);
        let Some(whole) = forest.whole(goal) else {
            let at = forest.furthest.min(tokens.len() - 1);
            let is_new_counter = |pair: &&[Token]| {
                let is_new = self.grammar.find_symbol(&pair[0].text).is_none()
                    && pair[0].text.chars().all(|it| it.is_ascii_lowercase());
                is_new && pair[1].text.starts_with("counter")
            };
            if let Some(pair) = tokens.windows(2).find(is_new_counter) {
                return Err((at, WordingError::UnknownCounter(pair[0].text.to_string())));
            }
            // A sentence that ends too soon is quoted from its start.
            let start = match tokens[at].text == "." || forest.furthest > at {
                true => tokens[..at].iter().rposition(|it| it.text == ".").map_or(0, |it| it + 1),
                false => at,
            };
            return Err((at, WordingError::Unreadable(sentence(start))));
        };
        if let Some(at) = super::sense::loose_otherwise(tokens) {
            return Err((at, WordingError::Ambiguous(sentence(at))));
        }
        discourse.start_ability();
        let mut reader = Reader {
            grammar: &self.grammar,
            forest: &forest,
            discourse,
            tries: 0,
            senseless: 0..0,
        };
        reader.read(whole).ok_or_else(|| {
            (reader.senseless.start, WordingError::Ambiguous(sentence(reader.senseless.start)))
        })
    }
}
