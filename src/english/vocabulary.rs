//! Makes rules of wordings. A form's category follows from its definition's kind and type.

use super::grammar::{Grammar, Item, words};
use super::lexicon::{Entry, Lexicon};
use super::term::{Head, Term, WordId, atom, form};
use super::tokens::plural;
use crate::ir::{Denotes, FunctionKind, Program, Sort, Subject};
use crate::syntax::wording::Piece;

const NUMBERS: [&str; 2] = ["one", "many"];

pub(super) fn add_vocabulary(grammar: &mut Grammar, lexicon: &Lexicon, program: &Program) {
    for (word, entry) in lexicon.words.iter().enumerate() {
        let is_generic = (entry.signature.inputs.iter())
            .any(|it| matches!(it.sort, Sort::Filter(Subject::Any) | Sort::Many(Subject::Any)));
        let kinds = if is_generic { &["object", "player"][..] } else { &["object"] };
        for wording in &entry.wordings {
            for (phrase, any) in
                wording.phrases.iter().flat_map(|p| kinds.iter().map(move |k| (p, *k)))
            {
                let label = wording.label.as_str();
                Form { grammar, lexicon, entry, word, label, phrase, any }.add();
            }
        }
    }
    for name in program.subtypes.words() {
        grammar.add("subtype.one", form("subtype", [atom(name)]), words(name));
        grammar.add("subtype.many", form("subtype", [atom(name)]), words(&plural(name)));
    }
    for name in program.counters.words() {
        grammar.add("counter", form("counter", [atom(name)]), words(&name.replace('_', " ")));
    }
}

/// One phrase of a wording.
struct Form<'a> {
    grammar: &'a mut Grammar,
    lexicon: &'a Lexicon,
    entry: &'a Entry,
    word: WordId,
    label: &'a str,
    phrase: &'a [Piece],
    /// What `T` stands for.
    any: &'static str,
}

/// One way of using a phrase.
#[derive(Clone, Copy)]
struct Use {
    /// What its inflections agree with, until a slot has a number.
    number: &'static str,
    actor: &'static str,
    /// The argument of its first slot, which is then not said.
    hidden: Option<&'static str>,
    /// A word after its subject, which leaves the verb bare.
    auxiliary: Option<&'static str>,
    /// How its first filter is said, and its others.
    filters: [&'static str; 2],
}

const PLAIN: Use =
    Use { number: "one", actor: "you", hidden: None, auxiliary: None, filters: ["a", "a"] };

/// A phrase in the making.
#[derive(Clone)]
struct Draft {
    items: Vec<Item>,
    arguments: Vec<Option<Term>>,
    slots: usize,
    number: &'static str,
}

impl Form<'_> {
    fn add(&mut self) {
        match self.entry.signature.kind() {
            _ if self.label == "result" => self.add_value(),
            None => self.add_keyword(),
            Some(FunctionKind::Action) => self.add_action(),
            Some(FunctionKind::Effect) => self.add_effect(),
            Some(FunctionKind::Pattern) => self.add_pattern(),
            Some(FunctionKind::Filter) => self.add_filter(),
            Some(FunctionKind::Value) => self.add_value(),
        }
    }

    /// The parameter of the slot that the phrase starts with.
    fn subject(&self) -> Option<usize> {
        match self.phrase.first()? {
            Piece::Slot { name, .. } => self.entry.signature.position(name),
            _ => None,
        }
    }

    fn kind(&self, subject: Subject) -> &'static str {
        match subject {
            Subject::Object => "object",
            Subject::Player => "player",
            Subject::Thing => "thing",
            Subject::Any => self.any,
        }
    }

    fn add_keyword(&mut self) {
        let is_alone = matches!(self.phrase.first(), Some(Piece::Text { one, .. })
            if one.starts_with(char::is_uppercase));
        self.rules(
            if is_alone { "lone_keyword" } else { "keyword" },
            Use { filters: ["all"; 2], ..PLAIN },
        );
    }

    fn add_action(&mut self) {
        if self.label == "entering" {
            return self.rules("entering", PLAIN);
        }
        let subject = self.subject();
        let is_actor =
            |at: &usize| self.entry.defaults[*at].as_ref().is_some_and(|it| it.is("actor"));
        let actor = subject.filter(is_actor);
        if subject.is_none() || actor.is_some() {
            for (category, number, actor) in [
                ("verb.you", "many", "you"),
                ("verb.many", "many", "actor"),
                ("verb.one", "one", "actor"),
            ] {
                self.rules(
                    category,
                    Use { number, actor, hidden: subject.map(|_| actor), ..PLAIN },
                );
            }
        }
        let Some(subject) = subject else { return };
        let is_stated = actor.is_none() || self.entry.says_as(subject, "you");
        self.rules(if is_stated { "clause" } else { "stated" }, PLAIN);
        if actor.is_none() {
            self.rules("causative", Use { auxiliary: Some(""), ..PLAIN });
        }
        for number in NUMBERS.into_iter().filter(|_| subject == 0) {
            self.rules(&format!("deed.{number}"), Use { number, hidden: Some("same"), ..PLAIN });
        }
    }

    fn add_effect(&mut self) {
        let plain = Use { filters: ["all"; 2], ..PLAIN };
        let tenses = match self.label {
            "" => vec!["static", "lasting"],
            "rule" => vec!["static", "rule"],
            tense => vec![tense],
        };
        for tense in tenses {
            self.rules(&format!("effect.{tense}"), plain);
            for number in NUMBERS {
                if self.subject() == Some(0) && !self.entry.says_as(0, "cant") {
                    let shared = Use { number, hidden: Some("same"), ..plain };
                    self.rules(&format!("predicate.{tense}.{number}"), shared);
                }
            }
        }
    }

    fn add_pattern(&mut self) {
        match self.label {
            "" if self.subject().is_some() => {
                self.rules("event", PLAIN);
                self.rules("event.would", Use { auxiliary: Some("would"), ..PLAIN });
                self.rules("event.batch", Use { filters: ["batch", "a"], ..PLAIN });
                self.rules(
                    "event.cant",
                    Use { auxiliary: Some("can't"), filters: ["all"; 2], ..PLAIN },
                );
            }
            "" => self.rules("event", PLAIN),
            label => {
                let filters = [if matches!(label, "damage" | "spells") { "all" } else { "a" }; 2];
                self.rules(&format!("event.{label}"), Use { filters, ..PLAIN });
            }
        }
    }

    fn add_filter(&mut self) {
        let Sort::Filter(subject) = self.entry.signature.result else { return };
        if self.label == "target" {
            return self.rules("whole_target", PLAIN);
        }
        if self.phrase.last() == Some(&Piece::Noun) {
            return self.rules("adjective", PLAIN);
        }
        let is_after = self.phrase.first() == Some(&Piece::Noun);
        let category =
            if is_after { "after".into() } else { format!("head.{}", self.kind(subject)) };
        for number in NUMBERS {
            self.rules(&format!("{category}.{number}"), Use { number, ..PLAIN });
        }
    }

    fn add_value(&mut self) {
        let signature = &self.entry.signature;
        let is_each = matches!(self.phrase.first(), Some(Piece::Text { one, .. }) if one.split(' ').next() == Some("each"));
        let category = match signature.result {
            _ if matches!(self.label, "only" | "each" | "place") => self.label,
            Sort::One(subject) | Sort::Many(subject) => {
                let is_one = is_each || matches!(signature.result, Sort::One(_));
                let (kind, number) = (self.kind(subject), if is_one { "one" } else { "many" });
                if self.label != "result" {
                    return self.rules(&format!("definite.{kind}.{number}"), PLAIN);
                }
                for actor in ["you", "actor"] {
                    self.rules(&format!("pick.{actor}.{kind}.{number}"), Use { actor, ..PLAIN });
                }
                return;
            }
            Sort::CardType | Sort::Token => {
                let is_named = matches!(signature.denotes, Denotes::Word(_));
                let category = match signature.result {
                    Sort::CardType => "card_type",
                    _ if is_named => return self.rules("token_name", PLAIN),
                    _ => "made_token",
                };
                for number in NUMBERS {
                    self.rules(&format!("{category}.{number}"), Use { number, ..PLAIN });
                }
                return;
            }
            Sort::Count => return self.rules("quota.#", Use { number: "many", ..PLAIN }),
            Sort::Int => {
                if self.subject() == Some(0) && self.entry.says_as(0, "'s") {
                    self.rules("measure", Use { hidden: Some("candidate"), ..PLAIN });
                }
                "amount"
            }
            Sort::Mana => {
                self.rules("mana", Use { actor: "actor", ..PLAIN });
                "mana"
            }
            Sort::Bool => "condition",
            Sort::Pattern => "event.until",
            Sort::Zone => "place",
            Sort::Color => "color",
            Sort::Supertype => "supertype",
            _ => return,
        };
        self.rules(category, PLAIN);
    }

    /// Adds a rule for each choice of numbers. A `#` in the category is the last of them.
    fn rules(&mut self, category: &str, usage: Use) {
        let inputs = self.entry.signature.inputs.len();
        let arguments = vec![None; inputs];
        let mut drafts =
            vec![Draft { items: Vec::new(), arguments, slots: 0, number: usage.number }];
        for at in 0..self.phrase.len() {
            let agrees = category.contains('#') || self.phrase[at + 1..].iter().any(agrees);
            drafts = drafts.into_iter().flat_map(|it| self.extend(it, at, usage, agrees)).collect();
            drafts.truncate(MOST_DRAFTS);
        }
        for draft in drafts {
            if let Some(shape) = self.shape(draft.arguments, usage) {
                self.grammar.add(&category.replace('#', draft.number), shape, draft.items);
            }
        }
    }

    fn shape(&self, arguments: Vec<Option<Term>>, usage: Use) -> Option<Term> {
        let signature = &self.entry.signature;
        let mut arguments = arguments.into_iter().enumerate();
        if self.label == "instead" {
            let (at, value) = arguments.find_map(|(at, value)| Some((at, value?)))?;
            return Some(form(
                "edit",
                [atom(&signature.name), atom(&signature.inputs[at].name), value],
            ));
        }
        let actor = atom(usage.actor);
        let arguments =
            arguments.map(|(at, given)| given.or_else(|| self.entry.default(at, &actor)));
        let call = Term::new(Head::Word(self.word), arguments.collect::<Option<Vec<_>>>()?);
        Some(match self.label {
            "not" => form(if signature.result == Sort::Bool { "not" } else { "!" }, [call]),
            _ => call,
        })
    }

    fn extend(&mut self, mut draft: Draft, at: usize, usage: Use, agrees: bool) -> Vec<Draft> {
        let signature = &self.entry.signature;
        match &self.phrase[at] {
            Piece::Noun => {}
            Piece::Text { many, .. } if at == 1 && usage.auxiliary.is_some() => {
                let bare =
                    many.strip_prefix("are").map_or(many.clone(), |rest| format!("be{rest}"));
                draft
                    .items
                    .extend(words(&format!("{} {bare}", usage.auxiliary.unwrap_or_default())));
            }
            Piece::Text { one, many } => {
                draft.items.extend(words(if draft.number == "one" { one } else { many }));
            }
            Piece::Fixed { name, value } => {
                let Some(input) = signature.position(name) else { return Vec::new() };
                draft.arguments[input] = Some(match self.lexicon.constant(value) {
                    Some(word) => word,
                    // "This creature enters" has already named it.
                    None if value == "this" && self.label == "entering" => atom("it"),
                    None if value.starts_with(char::is_uppercase) => form("subtype", [atom(value)]),
                    None => value.strip_prefix('-').map_or(atom(value), |n| form("neg", [atom(n)])),
                });
            }
            Piece::Slot { manners, .. } if manners.iter().any(|it| it == "their") => {
                let is_yours = usage.hidden == Some("you")
                    || draft.arguments.iter().all(Option::is_none) && usage.actor == "you";
                draft.items.extend(words(if is_yours { "your" } else { "their" }));
            }
            Piece::Slot { name, manners } => {
                let Some(input) = signature.position(name) else { return Vec::new() };
                if let Some(hidden) = usage.hidden.filter(|_| at == 0) {
                    draft.arguments[input] = Some(atom(hidden));
                    return vec![draft];
                }
                draft.arguments[input] = Some(Term::new(Head::Hole(draft.slots), []));
                draft.slots += 1;
                let sort = signature.inputs[input].sort;
                let filters = usage.filters[usize::from(at > 0)];
                let category = self.category(sort, manners, filters, usage.actor);
                let category = category.replace('=', draft.number);
                let numbers = match category.contains('#') {
                    true if sort == Sort::One(Subject::Object) => &["one"][..],
                    true if agrees && at > 0 && sort == Sort::Many(Subject::Object) => {
                        &["many", "one"]
                    }
                    true if agrees || !matches!(sort, Sort::One(_) | Sort::Many(_)) => &NUMBERS,
                    true => &["either"],
                    false => &[draft.number],
                };
                let each = numbers.iter().map(|number| {
                    let mut draft = Draft { number, ..draft.clone() };
                    draft
                        .items
                        .push(Item::Slot(self.grammar.category(&category.replace('#', number))));
                    draft
                });
                return each.collect();
            }
        }
        vec![draft]
    }

    /// The category of a slot, with `#` if it has a number and `=` if it agrees with one.
    fn category(&self, sort: Sort, manners: &[String], filters: &str, actor: &str) -> String {
        let manner =
            |of: &[&'static str]| of.iter().copied().find(|it| manners.iter().any(|m| m == it));
        let first = manners.first().map_or("", String::as_str);
        match sort {
            Sort::One(subject) | Sort::Many(subject) => match (first, self.kind(subject)) {
                ("'s", kind) => format!("possessive.{kind}"),
                ("pick", kind) => format!("picked.{actor}.{kind}.#"),
                ("each", kind) => format!("each.{kind}"),
                (_, kind) => format!("definite.{kind}.#"),
            },
            Sort::Filter(subject) => {
                let kind = manner(&["card", "spell", "source"]).unwrap_or(self.kind(subject));
                match manner(&["'s", "quality", "noun", "one", "many", "a", "all"])
                    .unwrap_or(filters)
                {
                    "'s" => "whose".into(),
                    "quality" => "quality".into(),
                    "noun" => format!("noun.{kind}.="),
                    number @ ("one" | "many") => format!("noun.{kind}.{number}"),
                    way => format!("{way}.{kind}.#"),
                }
            }
            _ => match (sort, first) {
                (Sort::Pattern, "") => "event",
                (Sort::Pattern, _) => return format!("event.{first}"),
                (Sort::Int, "words" | "numeral") => return format!("{first}.#"),
                (Sort::Int, "") => "figure",
                (Sort::Int, "value") => "amount",
                (Sort::Int, _) => first,
                (Sort::Count, _) => "count.#",
                (Sort::Cost, "verb") => "payment.=",
                (Sort::Cost, "mana") => "mana_cost",
                (Sort::Cost, _) => "price",
                (Sort::Description, "token") => "token.=",
                (Sort::Description, _) => "description.=",
                (Sort::Subtype, "many") => "subtype.many",
                (Sort::Subtype, _) => "subtype.one",
                (Sort::CardType, _) => "card_type.one",
                (Sort::Bool, _) => "condition",
                (Sort::Mana, "plain") => "symbols",
                (Sort::Mana, _) => "mana",
                (Sort::Size, _) => "boost",
                (Sort::Counter, _) => "counter",
                (Sort::Token, _) => "copy",
                (Sort::Ability, _) => "ability",
                (Sort::Keyword, _) => "keyword",
                (Sort::Color, _) => "color",
                (Sort::Supertype, _) => "supertype",
                _ => "place",
            }
            .into(),
        }
    }
}

/// Each slot with a number doubles the rules of a phrase.
const MOST_DRAFTS: usize = 64;

fn agrees(piece: &Piece) -> bool {
    match piece {
        Piece::Text { one, many } => one != many,
        Piece::Slot { manners, .. } => {
            manners.is_empty()
                || manners.iter().any(|it| ["noun", "verb", "token"].contains(&&**it))
        }
        Piece::Fixed { .. } | Piece::Noun => false,
    }
}
