//! Pronouns and shared subjects. One walk, in the order of the words, serves both directions,
//! so a pronoun is said only where it would be read as the same thing.

use super::lexicon::Lexicon;
use super::term::{Head, Term, atom, form, list};
use crate::ir::{Sort, Subject};
use crate::syntax::wording::Piece;
use std::collections::BTreeMap;

/// Fails with the pronoun that has no one antecedent, or the thing that has no pronoun.
type Walked = Result<Term, Term>;

#[derive(Clone)]
struct Referent {
    /// `None` if a script cannot name it. It still makes pronouns ambiguous.
    value: Option<Term>,
    /// The pronouns that fit it, the preferred one first.
    pronouns: Vec<Term>,
}

pub(super) struct Discourse<'a> {
    lexicon: &'a Lexicon,
    is_reading: bool,
    /// What each variable stands for, unless it is the result of a `let` statement.
    pub values: BTreeMap<usize, Term>,
    referents: Vec<Referent>,
    /// The name of the event that is being watched.
    event: Option<&'a str>,
    /// Within a cost, a pattern or a test on a candidate, where no `let` can stand.
    unnamed: bool,
    variables: usize,
}

const PRONOUNS: [&str; 7] = ["it", "them", "that", "those", "they", "that_much", "that_thing"];

impl<'a> Discourse<'a> {
    /// With the values of variables, it puts pronouns in. Without, it resolves them.
    pub fn new(lexicon: &'a Lexicon, values: Option<BTreeMap<usize, Term>>) -> Self {
        Discourse {
            lexicon,
            is_reading: values.is_none(),
            values: values.unwrap_or_default(),
            referents: Vec::new(),
            event: None,
            unnamed: false,
            variables: 0,
        }
    }

    pub fn walk(&mut self, term: &Term) -> Walked {
        match term.view() {
            _ if let Head::Variable(variable) = term.head => match self.values.remove(&variable) {
                Some(value) => {
                    let said = self.parts(&value)?;
                    self.introduce(Some(term.clone()), self.pronouns(&value));
                    Ok(said)
                }
                None => self.pronoun(term).ok_or_else(|| term.clone()),
            },
            ("field", _) => self.pronoun(term).ok_or_else(|| term.clone()),
            (name, _) if PRONOUNS.contains(&name) => self.resolve(term).ok_or_else(|| term.clone()),
            ("quoted", _) => {
                let outer = (std::mem::take(&mut self.referents), self.event, self.unnamed);
                self.unnamed = false;
                let walked = self.parts(term);
                (self.referents, self.event, self.unnamed) = outer;
                walked
            }
            ("mode", _) => {
                let known = self.referents.len();
                let walked = self.parts(term);
                self.referents.truncate(known);
                walked
            }
            ("when" | "batch" | "replace" | "as" | "next", _) => self.listener(term),
            ("activated", [cost, only, body]) => {
                let (cost, body) = (self.aside(cost)?, self.walk(body)?);
                Ok(form("activated", [cost, self.aside(only)?, body]))
            }
            ("where", [test]) => Ok(form("where", [self.aside(test)?])),
            ("edit", [event, ..]) if self.event != Some(event.view().0) => Err(term.clone()),
            (":", _) if self.is_reading => self.read_list(term),
            (":", _) => self.say_list(term),
            _ => self.mention(term),
        }
    }

    fn parts(&mut self, term: &Term) -> Walked {
        let parts = term.parts.iter().map(|part| self.walk(part));
        Ok(Term::new(term.head.clone(), parts.collect::<Result<Vec<_>, _>>()?))
    }

    fn aside(&mut self, term: &Term) -> Walked {
        let outer = std::mem::replace(&mut self.unnamed, true);
        let walked = self.walk(term);
        self.unnamed = outer;
        walked
    }

    fn mention(&mut self, term: &Term) -> Walked {
        let pronouns = self.pronouns(term);
        if !pronouns.is_empty() && term.parts.is_empty() {
            let pronoun = self.pronoun(term).filter(|_| !self.is_reading);
            self.introduce(Some(term.clone()), pronouns);
            return Ok(pronoun.unwrap_or_else(|| term.clone()));
        }
        let mut walked = self.parts(term)?;
        if !pronouns.is_empty() {
            let is_named = self.is_reading && !self.unnamed;
            if is_named {
                self.values.insert(self.variables, walked);
                walked = self.fresh();
            }
            self.introduce(is_named.then(|| walked.clone()), pronouns);
        }
        Ok(walked)
    }

    fn fresh(&mut self) -> Term {
        self.variables += 1;
        Term::new(Head::Variable(self.variables - 1), [])
    }

    fn introduce(&mut self, value: Option<Term>, pronouns: Vec<Term>) {
        if value.is_none() || self.referents.iter().all(|known| known.value != value) {
            self.referents.push(Referent { value, pronouns });
        }
    }

    fn resolve(&self, pronoun: &Term) -> Option<Term> {
        let mut fitting = self.referents.iter().filter(|it| it.pronouns.contains(pronoun));
        fitting.next().filter(|_| fitting.next().is_none())?.value.clone()
    }

    fn pronoun(&self, value: &Term) -> Option<Term> {
        let referent = self.referents.iter().find(|it| it.value.as_ref() == Some(value))?;
        referent.pronouns.iter().find(|it| self.resolve(it).is_some()).cloned()
    }

    /// Whether a count, or a list of things, is of more than one.
    fn is_many(&self, term: &Term) -> bool {
        let known = self.referents.iter().find(|it| it.value.as_ref() == Some(term));
        let pronouns = known.map_or_else(|| self.pronouns(term), |it| it.pronouns.clone());
        pronouns.iter().any(|it| it.is("them"))
    }

    /// The pronouns that can refer back to a phrase.
    fn pronouns(&self, term: &Term) -> Vec<Term> {
        match term.view() {
            ("this", _) => return vec![atom("it")],
            ("target", [count, filter]) => {
                return self.pronouns_of(filter, Subject::Object, is_plural(count));
            }
            _ => {}
        }
        let Some(entry) = self.lexicon.entry(term) else { return Vec::new() };
        let (subject, is_many) = match entry.signature.result {
            _ if entry.is_action() && !entry.has_label("result") => return Vec::new(),
            Sort::One(subject) => (subject, false),
            Sort::Many(subject) => (subject, true),
            _ => return Vec::new(),
        };
        let filter = term.parts.last().filter(|_| subject == Subject::Any);
        self.pronouns_of(filter.unwrap_or(&atom("anything")), subject, is_many)
    }

    fn pronouns_of(&self, filter: &Term, subject: Subject, is_many: bool) -> Vec<Term> {
        let lexicon = self.lexicon;
        let mut nouns = filter.operands("&");
        nouns.retain(|it| lexicon.is_noun(it));
        let subject_of = |noun: &Term| match lexicon.entry(noun).map(|it| it.signature.result) {
            Some(Sort::Filter(subject)) => subject,
            _ => Subject::Object,
        };
        let options = nouns.last().map(|noun| noun.operands("|")).unwrap_or_default();
        let subject = match &options.iter().map(subject_of).collect::<Vec<_>>()[..] {
            [] => subject,
            [first, rest @ ..] if rest.iter().all(|it| it == first) => *first,
            _ => Subject::Thing,
        };
        let (plain, pointing) = if is_many { ("them", "those") } else { ("it", "that") };
        let point = |noun: Term| form(pointing, [noun]);
        match subject {
            Subject::Thing if is_many => vec![atom("them")],
            Subject::Thing => vec![atom("that_thing"), atom("it")],
            Subject::Player => {
                let player = lexicon.constant("player").map(point);
                player.into_iter().chain((!is_many).then(|| atom("they"))).collect()
            }
            _ => {
                let is_elsewhere =
                    |it: &Term| ["card", "spell"].iter().any(|n| lexicon.is_called(it, n));
                let permanent = lexicon
                    .constant("permanent")
                    .filter(|_| !nouns.is_empty() && !nouns.iter().any(is_elsewhere));
                let noun = nouns.pop().filter(|it| !it.is("|"));
                [atom(plain)]
                    .into_iter()
                    .chain(noun.into_iter().chain(permanent).map(point))
                    .collect()
            }
        }
    }

    fn listener(&mut self, term: &Term) -> Walked {
        let [pattern, condition, body] = &term.parts[..] else { return Err(term.clone()) };
        let outer = self.event;
        // An inner event would hide the outer one's fields.
        for referent in &mut self.referents {
            referent.value.take_if(|value| value.is("field"));
        }
        // In "If it was kicked, it enters tapped", the condition comes first.
        let is_early = term.is("as") && !condition.is("not");
        let early = is_early.then(|| self.aside(condition)).transpose()?;
        let walked = self.aside(pattern)?;
        self.watch(if self.is_reading { &walked } else { pattern }, term.is("batch"));
        let condition = early.map_or_else(|| self.aside(condition), Ok)?;
        let mut body = self.walk(body)?;
        self.event = outer;
        // An "if" that came first would be an intervening one (603.4).
        if !self.is_reading
            && body.is(":")
            && body.parts[0].is("if")
            && !body.parts[0].parts[0].is("may")
        {
            let [test, then, otherwise] = &body.parts[0].parts[..] else { return Err(body) };
            if otherwise.is("nil") && then.count(&|it| PRONOUNS.contains(&it.view().0)) == 0 {
                body = body.with_part(0, form("provided", [then.clone(), test.clone()]));
            }
        }
        Ok(Term::new(term.head.clone(), [walked, condition, body]))
    }

    /// Introduces the referents that an event's wording lists.
    fn watch(&mut self, pattern: &Term, is_batch: bool) {
        let lexicon = self.lexicon;
        let event = lexicon.expanded(pattern);
        let entry = lexicon.entry(&event);
        self.event = entry.map(|entry| entry.signature.name.as_str());
        let Some(entry) = entry else { return };
        for (name, noun) in entry.referents() {
            let Some(at) = entry.signature.position(name) else { continue };
            let filter = &event.parts[at];
            let is_known = |it: &Term| {
                it.is("you") || self.referents.iter().any(|known| known.value.as_ref() == Some(it))
            };
            let pronouns = match (entry.signature.inputs[at].sort, noun) {
                (_, Some(noun)) => {
                    lexicon.constant(noun).map(|it| form("that", [it])).into_iter().collect()
                }
                (Sort::Int, _) => vec![atom("that_much")],
                (Sort::Filter(subject), _) if !filter.operands("&").iter().any(is_known) => {
                    let said = lexicon
                        .entry(pattern)
                        .and_then(|it| it.implied_noun(it.signature.position(name)?));
                    let implied =
                        said.or(entry.implied_noun(at)).and_then(|noun| lexicon.constant(noun));
                    if filter.is("anything") && subject != Subject::Player && implied.is_none() {
                        continue;
                    }
                    self.pronouns_of(implied.as_ref().unwrap_or(filter), subject, is_batch)
                }
                _ => continue,
            };
            self.introduce((!is_batch).then(|| form("field", [atom(name)])), pronouns);
        }
    }

    /// The pronouns for what an action gives, if its wording introduces that.
    fn result_pronouns(&self, action: &Term) -> Option<Vec<Term>> {
        let entry = self.lexicon.entry(action).filter(|it| it.is_action())?;
        let noun = self.lexicon.constant(entry.referents().next()?.1.as_ref()?)?;
        let is_many = action.parts.iter().zip(&entry.signature.inputs).any(|(part, input)| {
            if matches!(input.sort, Sort::Int | Sort::Count) {
                is_plural(part)
            } else {
                self.is_many(part)
            }
        });
        Some(self.pronouns_of(&noun, Subject::Object, is_many))
    }

    fn has_subject(&self, call: &Term) -> bool {
        self.lexicon.entry(call).is_some_and(|entry| {
            let first = entry.signature.inputs.first().map(|it| &it.name);
            entry.referents().count() == 0
                && !call.parts.first().is_some_and(|it| it.is("you") || it.is("actor"))
                && matches!(entry.phrases().next().and_then(|it| it.first()),
                    Some(Piece::Slot { name, manners }) if Some(name) == first && manners.iter().all(|it| it == "you"))
        })
    }

    fn say_list(&mut self, term: &Term) -> Walked {
        let items = term.items();
        let is_effect = |it: &Term| self.lexicon.entry(it).is_some_and(|it| !it.is_action());
        let shares = |a: &Term, b: &Term| {
            self.has_subject(a)
                && self.has_subject(b)
                && a.parts[0] == b.parts[0]
                && (is_effect(a) || !a.parts[0].is("this"))
        };
        let groups: Vec<_> = items.chunk_by(shares).collect();
        let mut said = Vec::new();
        for group in groups {
            if let [only] = group {
                said.push(self.say_statement(only)?);
                continue;
            }
            let subject = self.walk(&group[0].parts[0])?;
            let predicates = group.iter().map(|it| self.parts(&it.with_part(0, atom("same"))));
            said.push(form("about", [subject, list(predicates.collect::<Result<_, _>>()?)]));
        }
        Ok(list(said))
    }

    fn say_statement(&mut self, statement: &Term) -> Walked {
        match statement.view() {
            ("if", [test, then, otherwise]) if !test.is("may") => {
                let is_new = |it: &Term| matches!(it.head, Head::Variable(v) if self.values.contains_key(&v));
                let verb = |block: &Term| Some(block.items()).filter(|it| it.len() == 1)?[0].word();
                if otherwise.is("nil") && (test.is("not") || test.count(&is_new) > 0) {
                    self.parts(&form("provided", [then.clone(), test.clone()]))
                } else if verb(then).is_some() && verb(then) == verb(otherwise) {
                    self.parts(&form("instead", [otherwise, test, then].map(Term::clone)))
                } else {
                    self.parts(statement)
                }
            }
            ("let", [name, action]) => self.act(action, Some(name.clone())),
            _ => self.act(statement, None),
        }
    }

    fn act(&mut self, action: &Term, name: Option<Term>) -> Walked {
        if self.result_pronouns(action).is_none() {
            return self.walk(action);
        }
        let walked = self.parts(action)?;
        let pronouns = self.result_pronouns(if self.is_reading { &walked } else { action });
        self.introduce(name, pronouns.unwrap_or_default());
        Ok(walked)
    }

    fn read_list(&mut self, term: &Term) -> Walked {
        let mut read = Vec::new();
        for item in term.items() {
            match item.view() {
                ("about", [subject, predicates]) => {
                    let subject = self.walk(subject)?;
                    for predicate in predicates.items() {
                        read.push(self.parts(&predicate)?.with_part(0, subject.clone()));
                    }
                }
                ("provided" | "instead", _) => {
                    let walked = self.parts(&item)?;
                    read.push(match &walked.parts[..] {
                        [otherwise, test, then] => {
                            form("if", [test, then, otherwise].map(Term::clone))
                        }
                        parts => form("if", [parts[1].clone(), parts[0].clone(), atom("nil")]),
                    });
                }
                _ if self.result_pronouns(&item).is_some() && !self.unnamed => {
                    let name = self.fresh();
                    read.push(form("let", [name.clone(), self.act(&item, Some(name))?]));
                }
                _ => read.push(self.act(&item, None)?),
            }
        }
        Ok(list(read))
    }
}

/// Whether a count can be more than one.
fn is_plural(count: &Term) -> bool {
    !(count.is("nil")
        || count.is("1")
        || count.word().is_some() && count.parts.last().is_some_and(|it| it.is("1")))
}
