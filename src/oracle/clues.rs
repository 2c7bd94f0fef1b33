//! Compares a script with text that does not import, by the words that each has or lacks.

use super::Mismatch;
use super::cues::{self, Cue};
use super::price::Price;
use super::prose::{Prose, count, spaced, spellings};
use super::term::{Sort, Term, Tree};
use crate::ir::{CardType, Closed, Color, Mana, Program};

pub(super) fn compare(script: &Term, prose: &Prose, program: &Program) -> Vec<Mismatch> {
    let mut clues = Clues { script, prose, found: Vec::new() };
    cues::ALL.iter().for_each(|cue| clues.cue(cue));
    clues.endless_effect();
    clues.costs();
    clues.written_words(program);
    clues.amounts();
    clues.printed_words(program);
    clues.found
}

struct Clues<'a> {
    script: &'a Term,
    prose: &'a Prose,
    found: Vec<Mismatch>,
}

impl Clues<'_> {
    fn lacks(&mut self, code: &'static str, name: &str, phrases: &str) {
        let difference = format!("the card has {name}, and the script does not");
        let paragraph = self.prose.paragraphs.iter().find(|it| count(it, phrases) > 0);
        let cue = paragraph.cloned().unwrap_or_else(|| name.to_owned());
        self.found.push(Mismatch { cue, ..Mismatch::new(code, difference, None) });
    }

    fn invents(&mut self, code: &'static str, name: &str, term: &Term) {
        let difference = format!("the script has {name}, and the card does not");
        self.found.push(Mismatch::new(code, difference, Some(term.origin.span)));
    }

    fn cue(&mut self, cue: &Cue) {
        let demanded = count(&self.prose.rules, cue.demands);
        let demanded = if cue.is_counted { demanded } else { demanded.min(1) };
        if demanded > self.script.count(|it| (cue.is)(it) || (cue.serves)(it)) {
            return self.lacks(cue.code, cue.name, cue.demands);
        }
        let is_written = |it: &Term| it.origin.is_written && (cue.is)(it);
        let permitted = count(&self.prose.all, cue.permits);
        // One mention in the text can take several in a script, but not so for these.
        let is_over = ["target-mismatch", "missing-up-to"].contains(&cue.code)
            && self.script.count(is_written) > permitted;
        if let Some(term) = self.script.all().filter(|it| is_written(it)).last()
            && (permitted == 0 || is_over)
        {
            self.invents(cue.code, cue.name, term);
        }
    }

    /// One effect has lost its duration, though another has one like it.
    fn endless_effect(&mut self) {
        let is_endless = |it: &&Term| {
            it.is_form("lasting")
                && it.parts[0].is_marker("forever")
                && it.parts[1].sort == Sort::Action
        };
        let changes = "^ ... get*|^ ... gain*|^ ... become*|^ ... lose*|^ ... can't|^ ... is|^ ... are|^ ... has|^ ... have|^ ... may|^ ... with|^ ... change";
        let lasting = "^ ... until|^ ... this turn";
        let rules = &self.prose.rules;
        let has_no_end = |it: &str| count(it, changes) > 0 && count(it, lasting) == 0;
        if let Some(term) = self.script.all().filter(is_endless).find(|it| it.origin.is_written)
            && count(rules, lasting) > 0
            && !rules.split_inclusive(" . ").any(|it| has_no_end(&format!(" {it}")))
        {
            self.invents("duration-mismatch", "an effect with no end", term);
        }
    }

    /// Each cost before a colon must be that of an activated ability.
    fn costs(&mut self) {
        let abilities = self.script.all().filter(|it| it.is(Sort::Ability, "activated"));
        let mut left: Vec<_> = abilities.filter_map(|it| it.part("cost")).collect();
        for paragraph in &self.prose.paragraphs {
            let costs = paragraph.match_indices(" : ").filter_map(|(end, _)| {
                let cost = paragraph[..end].rsplit(['"', '—', '.', '|']).next()?;
                let is_class_level = paragraph[end..].starts_with(" : level ");
                Some(cost).filter(|_| !is_class_level)
            });
            for cost in costs {
                let wanted = Price::printed(cost);
                let is_written = |it: &&&Tree| it.origin.is_written;
                if let Some(at) = left.iter().position(|it| Price::written(it) == wanted) {
                    left.remove(at);
                } else if left.is_empty()
                    && self.script.holds(|it| it.is_form("cost") && Price::written(it) == wanted)
                {
                    // One ability stands for several.
                } else if self.script.holds(|it| heads(it, paragraph)) {
                    // The keyword's definition holds the ability.
                } else if !wanted.is_unclear {
                    let difference = "no activated ability of the script has the card's cost";
                    let span = left.iter().filter(is_written).map(|it| it.origin.span).next();
                    let mismatch = Mismatch::new("cost-mismatch", difference.to_owned(), span);
                    self.found.push(Mismatch { cue: paragraph.clone(), ..mismatch });
                }
            }
        }
    }

    /// What the script names, the text must name too.
    fn written_words(&mut self, program: &Program) {
        let bounds = self.script.all().filter_map(Term::bound);
        let bounds: Vec<_> = bounds.map(|it| it.origin.mention).collect();
        let (all, unhyphenated) = (&self.prose.all, self.prose.all.replace('-', " "));
        for term in self.script.all().filter(|it| it.origin.is_written) {
            let word = term.word.to_lowercase().replace('_', " ");
            let stem = word.strip_prefix("non").unwrap_or(&word);
            let (code, is_there) = match term.sort {
                Sort::Number => {
                    let reach = i64::from(bounds.contains(&term.origin.mention));
                    let Some(number) = term.number().map(i64::abs) else { continue };
                    let is_given =
                        (number - reach..=number + reach).any(|it| self.prose.allows_number(it));
                    ("number-mismatch", number <= 1 + reach || number >= 1_000_000 || is_given)
                }
                Sort::Mana => {
                    let is_given =
                        all.contains(spaced(&term.word).trim()) || all.contains(" mana ");
                    (
                        "cost-mismatch",
                        is_given
                            || term.word == "{0}"
                            || term.word == "{1}" && all.contains("{x}")
                            || self.has_mana(&term.word),
                    )
                }
                Sort::Type
                    if !word.starts_with("non") && count(all, "any|targets|historic") > 0 =>
                {
                    continue;
                }
                Sort::Keyword if !is_printed_by_name(&term.word, program) => continue,
                Sort::Word if word == "permanent" => (
                    "filter-kind-mismatch",
                    count(all, "permanent*|source*|battlefield|any|token*") > 0,
                ),
                Sort::Word if word.contains('/') => {
                    ("number-mismatch", all.contains(word.trim_end_matches(" counter")))
                }
                Sort::Type => ("filter-kind-mismatch", all.contains(&stem[..stem.len() - 1])),
                Sort::Quality | Sort::Keyword => {
                    let ending = stem.get(stem.len().saturating_sub(4)..).unwrap_or(stem);
                    let start = stem.get(..stem.len().saturating_sub(2).max(2)).unwrap_or(stem);
                    let is_given = all.contains(start)
                        || unhyphenated.contains(start)
                        || term.sort == Sort::Keyword && self.prose.whole.contains(ending);
                    ("text-mismatch", is_given || is_implied(term, self.prose))
                }
                _ => continue,
            };
            if !is_there {
                self.invents(code, &format!("\"{word}\""), term);
            }
        }
    }

    /// A number must be in the text beside what it counts.
    fn amounts(&mut self) {
        for term in self.script.all().filter(|it| it.origin.is_written) {
            let number = |at: usize| term.parts.get(at).and_then(|it| it.number()).map(i64::abs);
            let (amount, noun) = match term.word.as_str() {
                "size" => {
                    let Some((power, toughness)) = number(0).zip(number(1)) else { continue };
                    let size = format!("{power}/{toughness}");
                    if !self.prose.all.replace(['+', '-'], "").contains(&format!(" {size} ")) {
                        self.invents("number-mismatch", &format!("the size {size}"), term);
                    }
                    continue;
                }
                "draw" => (number(1), ".. card*"),
                "deal" => (number(1), ""),
                "gain_life" | "lose_life" => (number(1), "life"),
                "put_counters" => (number(1), ".. counter*"),
                _ => continue,
            };
            let Some(amount) = amount.filter(|it| *it > 1) else { continue };
            let phrases = spellings(amount).map(|it| format!("{it} {noun}").trim().to_owned());
            if count(&self.prose.all, &phrases.join("|")) == 0 {
                self.invents("number-mismatch", &format!("the number {amount}"), term);
            }
        }
    }

    /// In any order of its symbols.
    fn has_mana(&self, wanted: &str) -> bool {
        let runs = self.prose.all.replace("} {", "}{");
        runs.split(' ').filter_map(Mana::parse).any(|it| it.to_string() == wanted)
    }

    /// What the text names, the script must name too, if only inside a definition.
    fn printed_words(&mut self, program: &Program) {
        let (script, prose) = (self.script, self.prose);
        let has = |word: &str| script.holds(|it| it.word.eq_ignore_ascii_case(word));
        for kind in CardType::ALL.iter().map(|it| it.word()) {
            let filters = ["target", "each", "all", "another", "a", "an", "or", "other"];
            let phrases = filters.map(|it| format!("{it} {kind}|{it} {kind}s")).join("|");
            let phrases = format!(
                "{phrases}|!as a {kind}|!as an {kind}|!cast a {kind} .|!a {kind} type|!still a {kind}|!all {kind} types|!of a {kind}|!a {kind} card type"
            );
            let negated = format!("non{kind}");
            if count(&prose.rules, &phrases) > 0 && !has(kind) && !has(&negated) && !has("plays") {
                self.lacks("filter-kind-mismatch", &format!("\"{kind}\""), &phrases);
            }
            if count(&prose.rules, &negated) > 0 && !has(&negated) && !has("not") && !has("unless")
            {
                self.lacks("filter-kind-mismatch", &format!("\"{negated}\""), &negated);
            }
        }
        let broad = "target permanent|target nonland permanent|each permanent|all permanents";
        let is_any_permanent =
            |it: &Term| it.word == "permanent" || it.word == "card" || it.is_form("any of");
        if count(&prose.rules, broad) > 0 && !script.holds(is_any_permanent) {
            self.lacks("filter-kind-mismatch", "\"permanent\"", broad);
        }
        if count(&prose.rules, "any target") > 0 && !has("planeswalker") {
            self.lacks("filter-kind-mismatch", "\"any target\"", "any target");
        }
        for color in Color::ALL.iter().filter(|it| **it != Color::Colorless).map(|it| it.word()) {
            for word in [color.to_owned(), format!("non{color}")] {
                if count(&prose.rules, &word) > 0 && !has(&word) && !has(color) {
                    self.lacks("text-mismatch", &format!("\"{word}\""), &word);
                }
            }
        }
        let is_near = |number: i64, term: &Term| match term.sort {
            Sort::Number => term.number().is_some_and(|it| it.abs() == number),
            Sort::Reading if let Some(bound) = term.bound() => {
                bound.number().is_some_and(|it| it.abs().abs_diff(number) <= 1)
            }
            Sort::Mana => Mana::parse(&term.word).is_some_and(|it| it.value() == number),
            _ => term.word.contains(&number.to_string()),
        };
        for number in prose.numbers().filter(|it| *it > 2) {
            if !script.holds(|it| is_near(number, it)) {
                self.lacks("number-mismatch", &format!("the number {number}"), &number.to_string());
            }
        }
        let lists = prose.paragraphs.iter().filter(|it| !it.contains(" . "));
        for item in lists.flat_map(|it| it.split(',')) {
            let name = item
                .split(['{', '—'])
                .next()
                .unwrap_or_default()
                .trim_end_matches(|it: char| it == ' ' || it.is_ascii_digit());
            let name = name.trim().replace(' ', "_");
            if program.keywords.iter().any(|it| it.about.name == name)
                && !has(&name)
                && !script.holds(|it| it.word == "size")
            {
                self.lacks("text-mismatch", &format!("\"{}\"", item.trim()), item.trim());
            }
        }
    }
}

/// Whether a term is the keyword before a paragraph's dash, and has no ability to show.
fn heads(term: &Term, paragraph: &str) -> bool {
    term.sort == Sort::Keyword
        && paragraph.starts_with(&format!(" {} — ", term.word))
        && !term.holds(|it| it.sort == Sort::Ability)
}

/// Some keywords only give a name to what a card says in a sentence.
fn is_printed_by_name(keyword: &str, program: &Program) -> bool {
    let start: String = keyword.chars().take(4).collect();
    let mut definitions = program.keywords.iter().filter(|it| it.about.name == keyword);
    definitions.any(|it| match &it.about.says[..] {
        [] => !it.abilities.is_empty(),
        forms => forms.iter().any(|form| form.to_lowercase().replace(' ', "_").contains(&start)),
    })
}

/// Words that a script needs and a card leaves unsaid.
fn is_implied(term: &Term, prose: &Prose) -> bool {
    let symbol =
        Color::from_word(&term.word).map(|it| format!("{{{}}}", it.letter()).to_lowercase());
    symbol.is_some_and(|it| prose.all.contains(&it)) || term.word == "class_level"
}
