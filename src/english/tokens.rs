//! Spelling: from text to the tokens that the grammar sees, and back.

/// The token for a card's own name, or "this creature".
const SELF: &str = "~";
const SELF_NOUNS: &str = "creature artifact enchantment land permanent spell card token Aura \
                          Equipment Vehicle Saga Class Siege battle planeswalker";

/// No space comes before these.
const TIGHT: [&str; 6] = [".", ",", ":", "/", "'s", "'"];

/// How a card speaks of itself.
pub(super) struct Voice {
    pub name: String,
    /// Its name, or "this creature".
    pub itself: String,
    pub is_spell: bool,
    /// What an Aura enchants, if one noun says it (303.4m).
    pub bearer: Option<String>,
}

fn is_word(letter: char) -> bool {
    letter.is_alphanumeric()
}

pub(super) fn split(text: &str) -> Vec<String> {
    let text = text.replace('’', "'").replace(['“', '”'], "\"").replace('−', "-");
    let letters: Vec<char> = text.chars().collect();
    let (mut tokens, mut at) = (Vec::<String>::new(), 0);
    while let Some(&first) = letters.get(at) {
        let start = at;
        let continues = |at: usize| match letters[at] {
            _ if first == '{' => letters[at - 1] != '}' || letters[at] == '{',
            '-' | '\'' => {
                first.is_alphabetic() && letters.get(at + 1).is_some_and(|it| it.is_alphabetic())
            }
            letter => (is_word(first) || first == '\'') && is_word(letter),
        };
        at += 1;
        while at < letters.len() && continues(at) {
            at += 1;
        }
        let word: String = letters[start..at].iter().collect();
        let (word, possessive) = match word.strip_suffix("'s") {
            Some(stem) if !stem.is_empty() => (stem, true),
            _ => (word.as_str(), false),
        };
        match word.to_lowercase().as_str() {
            _ if first.is_whitespace() => {}
            "they" => tokens.push("them".into()),
            "an" => tokens.push("a".into()),
            "another" => tokens.extend(["a".into(), "other".into()]),
            lower if lower.starts_with("non") && word.len() > 5 && word.is_char_boundary(3) => {
                tokens.extend(["non".into(), word[3..].trim_start_matches('-').into()]);
            }
            _ => tokens.push(word.into()),
        }
        tokens.extend(possessive.then(|| "'s".into()));
    }
    tokens
}

impl Voice {
    /// The tokens of a paragraph, without its reminder text (207.2a).
    pub fn hear(&self, paragraph: &str) -> Vec<String> {
        let names = [&*self.name, self.name.split(',').next().unwrap_or_default()].map(split);
        let mut rest = &split(paragraph)[..];
        let (mut tokens, mut quoted) = (Vec::new(), false);
        while let Some(first) = rest.first() {
            // In quotes, the name is of the card that grants the ability, not of its holder.
            let name = names.iter().find(|it| !quoted && !it.is_empty() && rest.starts_with(it));
            let is_this = first.eq_ignore_ascii_case("this")
                && rest.get(1).is_some_and(|noun| SELF_NOUNS.split(' ').any(|it| it == noun));
            let reminder = rest.iter().position(|it| it == ")").filter(|_| first == "(");
            let length = name.map(Vec::len).or(is_this.then_some(2));
            match (reminder, length) {
                (Some(_), _) => {}
                (_, Some(_)) => tokens.push(SELF.to_owned()),
                _ => tokens.push(first.clone()),
            }
            quoted ^= first == "\"";
            rest = &rest[reminder.map(|end| end + 1).or(length).unwrap_or(1)..];
        }
        // A sentence that ends in a quoted one shares its full stop.
        if tokens.ends_with(&[".".into(), "\"".into()]) {
            tokens.push(".".into());
        }
        tokens
    }

    pub fn speak(&self, tokens: &[String]) -> String {
        self.spell(tokens, true)
    }

    /// `starts` says whether the first token starts a sentence.
    pub fn spell(&self, tokens: &[String], mut starts: bool) -> String {
        let mut text = String::new();
        let (mut glued, mut quoted) = (true, false);
        let at = |at: usize| tokens.get(at).map_or("", String::as_str);
        for (index, token) in tokens.iter().enumerate() {
            let (last, next) = (at(index.wrapping_sub(1)), at(index + 1));
            let word = match token.as_str() {
                "." if last == "\"" && next.is_empty() && text.ends_with(".\"") => continue,
                "them" if starts || [",", "then", "if", "unless", "as"].contains(&last) => "they",
                "other" if last == "a" => continue,
                "a" if next == "other" => "another",
                "a" if starts_with_vowel(next) => "an",
                "non" if next.starts_with(char::is_uppercase) => "non-",
                "-" if index == 0 => "−",
                "permanent" if last == "enchanted" => self.bearer.as_deref().unwrap_or(token),
                SELF if quoted => "this permanent",
                SELF if last == "cast" || next == "costs" || at(index + 3) == "countered" => {
                    "this spell"
                }
                SELF if self.is_spell && ["was", "'s"].contains(&next) => "this spell",
                SELF => &self.itself,
                word => word,
            };
            let is_tight_dash = word == "—" && index > 0 && !is_spaced_dash(last, next);
            let closes = word == "\"" && quoted;
            if word == "•" {
                text.push('\n');
            } else if !(glued || closes || is_tight_dash || TIGHT.contains(&word)) {
                text.push(' ');
            }
            let mut letters = word.chars();
            if starts {
                text.extend(letters.next().into_iter().flat_map(char::to_uppercase));
            }
            text.extend(letters);
            quoted ^= word == "\"";
            let opens = word == "\"" && quoted;
            // Each cost of an activated ability starts with a capital.
            let later = tokens[index..].iter().map(String::as_str);
            let is_in_cost = later.take_while(|it| !["\"", "."].contains(it)).any(|it| it == ":");
            starts = opens || [".", ":", "—", "•"].contains(&word) || word == "," && is_in_cost;
            glued = opens || is_tight_dash || ["+", "-", "−", "/", "non", "non-"].contains(&word);
        }
        text
    }
}

fn is_spaced_dash(last: &str, next: &str) -> bool {
    next == "•" || last.chars().all(|letter| "IV".contains(letter))
}

fn starts_with_vowel(word: &str) -> bool {
    let word = word.to_lowercase();
    word.starts_with(['a', 'e', 'i', 'o', 'u', '8']) && !word.starts_with("uni")
        || ["x", "11", "18", "hour"].contains(&word.as_str())
}

/// The plural of a subtype.
pub(super) fn plural(noun: &str) -> String {
    const ENDINGS: &str = "folk>folk fish>fish Fish>Fish Plains>Plains Equipment>Equipment \
        Eldrazi>Eldrazi Kithkin>Kithkin Kor>Kor Myr>Myr Samurai>Samurai Sheep>Sheep Mouse>Mice \
        Ox>Oxen Fungus>Fungi Hero>Heroes lf>lves rf>rves ey>eys ay>ays oy>oys y>ies s>ses x>xes \
        ch>ches sh>shes >s";
    let mut endings = ENDINGS.split(' ').filter_map(|it| it.split_once('>'));
    let inflected = endings.find_map(|(one, many)| Some(noun.strip_suffix(one)?.to_owned() + many));
    inflected.unwrap_or_default()
}
