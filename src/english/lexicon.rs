//! The definitions that a program has, and what their calls mean.

use super::lift::Lifter;
use super::term::{Head, Term, WordId, atom, form};
use crate::ir::{Denotes, FunctionKind, Program, Signature, Sort, Subject};
use crate::syntax::wording::Wording;
use foldhash::HashMap;

/// Shorthands are written out only while that keeps a term this small.
const LARGEST_EXPANSION: usize = 400;

pub(super) struct Lexicon {
    pub words: Vec<Entry>,
    /// Each call that a filter is one word for, with that word: `controlled_by(you)` is `yours`.
    pub contractions: Vec<(Term, Term)>,
    by_name: HashMap<String, Vec<WordId>>,
}

pub(super) struct Entry {
    pub signature: Signature,
    /// None if an earlier definition hides this one.
    pub wordings: Vec<Wording>,
    /// The earlier definition that hides this one with the same wording; or else itself.
    pub stands_for: WordId,
    /// With `actor` for the actor.
    pub defaults: Vec<Option<Term>>,
    /// The body, with a hole for each parameter, if it is one expression.
    pub shorthand: Option<Term>,
}

/// What a variable stands for.
#[derive(Clone)]
pub(super) struct Value {
    pub term: Term,
    /// The words for it are singular, though it may be a list.
    pub is_one: bool,
}

impl Entry {
    pub fn is_action(&self) -> bool {
        self.signature.kind() == Some(FunctionKind::Action)
    }
}

impl Lexicon {
    pub fn new(program: &Program) -> Lexicon {
        let mut lexicon =
            Lexicon { words: Vec::new(), contractions: Vec::new(), by_name: HashMap::default() };
        let signatures = &program.signatures;
        for (id, signature) in signatures.iter().enumerate() {
            let sorts = |of: &Signature| of.inputs.iter().map(|it| it.sort).collect::<Vec<_>>();
            let namesakes = lexicon.by_name.entry(signature.name.clone()).or_default();
            let hider = namesakes.iter().copied().find(|other| {
                let other = &signatures[*other];
                other.kind() == signature.kind() && sorts(other) == sorts(signature)
            });
            namesakes.push(id);
            let forms = signature.says.iter().filter(|_| hider.is_none());
            lexicon.words.push(Entry {
                signature: signature.clone(),
                wordings: forms.filter_map(|form| Wording::parse(form).ok()).collect(),
                stands_for: hider.filter(|it| signatures[*it].says == signature.says).unwrap_or(id),
                defaults: Vec::new(),
                shorthand: None,
            });
        }
        for (id, signature) in signatures.iter().enumerate() {
            let is_event = matches!(signature.denotes, Denotes::Event(_));
            let defaults = signature.inputs.iter().map(|input| match input.default {
                Some(node) => Lifter::new(program, &lexicon).definition(node, 0),
                None => is_event.then(|| atom("anything")),
            });
            lexicon.words[id].defaults = defaults.collect();
        }
        for (id, signature) in signatures.iter().enumerate() {
            let Denotes::Function(_, function) = signature.denotes else { continue };
            let inputs = signature.inputs.len();
            let body = Lifter::new(program, &lexicon).definition(program[function].body, inputs);
            let uses = |body: &Term, at| body.count(&|part| part.head == Head::Hole(at));
            // An argument that was used twice would be chosen or done twice.
            let is_linear = |body: &Term| (0..inputs).all(|at| uses(body, at) <= 1);
            lexicon.words[id].shorthand =
                body.filter(|body| body.size() <= LARGEST_EXPANSION && is_linear(body));
            let is_word = inputs == 0 && signature.kind() == Some(FunctionKind::Filter);
            let long = lexicon.words[id].shorthand.clone();
            let is_call = |it: &Term| it.word().is_some() && !it.parts().is_empty();
            let long =
                long.filter(|it| is_word && (is_call(it) || *it == form("!", [atom("this")])));
            lexicon.contractions.extend(long.map(|it| (it, Term::new(Head::Word(id), Vec::new()))));
        }
        lexicon
    }

    pub fn entry(&self, term: &Term) -> Option<&Entry> {
        term.word().map(|word| &self.words[word])
    }

    pub fn named(&self, name: &str) -> &[WordId] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn find(&self, denotes: impl Fn(Denotes) -> bool) -> Option<WordId> {
        self.words.iter().find(|it| denotes(it.signature.denotes)).map(|it| it.stands_for)
    }

    /// A call with all its arguments given.
    pub fn call(&self, name: &str, arguments: Vec<Term>) -> Option<Term> {
        let fits = |it: &&WordId| self.words[**it].signature.inputs.len() == arguments.len();
        Some(Term::new(Head::Word(*self.named(name).iter().find(fits)?), arguments))
    }

    pub fn name(&self, term: &Term) -> &str {
        self.entry(term).map_or("", |entry| &entry.signature.name)
    }

    /// Whether it does something, or asks a player.
    pub fn acts(&self, term: &Term) -> bool {
        term.any(&|part| self.entry(part).is_some_and(Entry::is_action))
    }

    /// The choice that later words refer to, where an action's wording names that and not its result.
    pub fn mentioned_argument<'t>(&self, call: &'t Term) -> Option<&'t Term> {
        let entry = self.entry(call)?;
        let [referent] = &entry.wordings.first()?.referents[..] else { return None };
        let at = entry.signature.position(referent.what.strip_prefix('$')?)?;
        Some(&call.parts()[at]).filter(|it| self.acts(it))
    }

    /// A call with its shorthand written out.
    pub fn expanded(&self, term: &Term, actor: &Term) -> Option<Term> {
        let body =
            self.entry(term)?.shorthand.as_ref().filter(|_| term.size() <= LARGEST_EXPANSION)?;
        Some(body.replace(&atom("actor"), actor).fill(term.parts()))
    }

    /// Two terms with equal meanings differ only in shorthands and the order of filters.
    pub fn meaning(&self, term: &Term) -> Term {
        if let Some(body) = self.expanded(term, &atom("you")) {
            return self.meaning(&body);
        }
        let term = term.map(|part| self.meaning(part));
        match term.view() {
            (chain @ ("&" | "|"), parts) => {
                let mut parts = parts.to_vec();
                // A zone holds only cards, and what is a player says so anyway.
                let is_placed = parts.iter().any(|it| self.is_place(it));
                let is_vacuous = |it: &Term| match self.name(it) {
                    "card" => is_placed,
                    name => name == "player",
                };
                parts.retain(|it| chain == "|" || !is_vacuous(it));
                parts.sort();
                parts.dedup();
                form(chain, parts)
            }
            _ if self.name(&term) == "player" => atom("anything"),
            _ => term,
        }
    }

    /// Whether it is a zone, or one player's part of one.
    pub fn is_place(&self, term: &Term) -> bool {
        self.entry(term).is_some_and(|entry| {
            let is_zone = |it: &WordId| self.words[*it].signature.result == Sort::Zone;
            !entry.is_action() && self.named(&entry.signature.name).iter().any(is_zone)
        })
    }

    pub fn sort(&self, term: &Term, values: &[Value]) -> Sort {
        let sort = |term: &Term| self.sort(term, values);
        match (&term.head, term.parts()) {
            (Head::Int(_), _) => Sort::Int,
            (Head::Text(it), _) if it.starts_with('{') => Sort::Mana,
            (Head::Text(it), _) if it.starts_with('#') => Sort::Counter,
            (Head::Text(_), _) => Sort::Subtype,
            (Head::Hole(_), _) => Sort::Wordless,
            (Head::Variable(it), _) => values.get(*it).map_or(Sort::Wordless, |it| sort(&it.term)),
            (Head::Word(word), parts) => {
                let signature = &self.words[*word].signature;
                let is_generic =
                    |sort| matches!(sort, Sort::Filter(Subject::Any) | Sort::Many(Subject::Any));
                let given = || {
                    let at = signature.inputs.iter().position(|it| is_generic(it.sort));
                    at.and_then(|at| parts.get(at)).map_or(Subject::Any, |it| subject(sort(it)))
                };
                match signature.result {
                    _ if signature.kind().is_none() => Sort::Ability,
                    Sort::One(Subject::Any) => Sort::One(given()),
                    Sort::Many(Subject::Any) => Sort::Many(given()),
                    result => result,
                }
            }
            (Head::Form(name), parts) => match (*name, parts) {
                ("this" | "each", _) => Sort::One(Subject::Object),
                ("you" | "actor" | "each_player", _) => Sort::One(Subject::Player),
                ("X" | "neg", _) => Sort::Int,
                ("/", _) => Sort::Size,
                ("target", [filter, count, ..]) => match self.is_single(count) {
                    true => Sort::One(subject(sort(filter))),
                    false => Sort::Many(subject(sort(filter))),
                },
                ("outer" | "+" | "-" | "*", [first, ..]) | ("named", [_, first]) => sort(first),
                ("if", [_, first, _]) => sort(first),
                ("anything" | "where", _) => Sort::Filter(Subject::Any),
                ("!", [inner]) => Sort::Filter(subject(sort(inner))),
                ("&", _) => {
                    let mut subjects = parts.iter().map(|it| subject(sort(it)));
                    let known =
                        subjects.clone().find(|it| matches!(it, Subject::Object | Subject::Player));
                    Sort::Filter(known.or(subjects.next()).unwrap_or(Subject::Any))
                }
                ("|", [first, ..]) if sort(first) == Sort::Mana => Sort::Mana,
                ("|", [first, rest @ ..]) => {
                    let first = subject(sort(first));
                    let agree = rest.iter().all(|it| subject(sort(it)) == first);
                    Sort::Filter(if agree { first } else { Subject::Thing })
                }
                ("field", [owner, field]) => self.field_sort(owner, field.spelling()),
                _ => Sort::Wordless,
            },
        }
    }

    fn field_sort(&self, owner: &Term, field: &str) -> Sort {
        let subject = match field {
            "who" | "defender" | "under" => Subject::Player,
            "what" | "now" | "attacker" | "from" | "by" => Subject::Object,
            "to" => Subject::Thing,
            "amount" | "total" if !owner.is("events") => return Sort::Int,
            _ => {
                let is_mark = |it: &&Signature| matches!(it.denotes, Denotes::Mark(_));
                let mut namesakes = self.named(field).iter().map(|it| &self.words[*it].signature);
                return namesakes.find(is_mark).map_or(Sort::Wordless, |it| it.result);
            }
        };
        let is_list = owner.is("events") || matches!(self.name(owner), "this_turn" | "last_turn");
        if is_list { Sort::Many(subject) } else { Sort::One(subject) }
    }

    /// Whether a count of targets gives one, and not a list.
    pub fn is_single(&self, count: &Term) -> bool {
        count.is("nil") || self.name(count) == "up_to" && count.parts()[0].head == Head::Int(1)
    }
}

/// What a value is, or describes.
pub(super) fn subject(sort: Sort) -> Subject {
    match sort {
        Sort::One(it) | Sort::Many(it) | Sort::Filter(it) => it,
        _ if describes(sort) => Subject::Object,
        _ => Subject::Any,
    }
}

/// Whether it is a filter, or a word that serves as one, so that its matches are `all(..)`.
pub(super) fn describes(sort: Sort) -> bool {
    matches!(sort, Sort::Filter(_) | Sort::CardType | Sort::Supertype | Sort::Subtype | Sort::Color)
}
