//! Runs the grammar from a term to words. The first rule that can say all of its parts is used.

use super::discourse::{Discourse, Scope};
use super::grammar::{
    CARD_NAME, Category, DIGITS, Grammar, Item, LITERALS, Number, Register, Rule, SYMBOLS,
    X_SYMBOLS,
};
use super::lexicon::{describes, subject};
use super::matching::{Match, Matcher};
use super::term::{Head, NIL, Term, atom};
use crate::ir::{Sort, Subject};
use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};
use std::sync::Arc;

const MOST_DEPTH: usize = 120;

/// What is to be said, and what that can depend on: the referents, the variables said, and X.
type Attempt = (Category, Term, Scope, (usize, Option<Term>), usize, Option<Term>);

pub(super) struct Generator<'a> {
    grammar: &'a Grammar,
    pub discourse: Discourse<'a>,
    pub words: Vec<Arc<str>>,
    /// The variables whose values have been said.
    pub said: Vec<usize>,
    /// The origins of the rules that must not be used.
    banned: Vec<usize>,
    is_longhand: bool,
    /// The calls that some rule has said, and those that were tried.
    pub spoken: HashSet<Term>,
    pub tried: HashSet<Term>,
    failed: HashSet<Attempt>,
    reaches: HashMap<(Category, Head), bool>,
    /// How often the actor and the subject have been used.
    uses: [usize; 2],
    tries: usize,
    most_tries: usize,
    /// The tries of all the ways together.
    pub work: usize,
    depth: usize,
}

impl<'a> Generator<'a> {
    pub fn new(
        grammar: &'a Grammar,
        discourse: Discourse<'a>,
        said: Vec<usize>,
        banned: Vec<usize>,
        most_tries: usize,
    ) -> Self {
        Generator {
            grammar,
            discourse,
            words: Vec::new(),
            said,
            banned,
            is_longhand: false,
            spoken: HashSet::new(),
            tried: HashSet::new(),
            failed: HashSet::new(),
            reaches: HashMap::new(),
            uses: [0; 2],
            tries: 0,
            most_tries,
            work: 0,
            depth: 0,
        }
    }

    pub fn generate(&mut self, category: Category, term: &Term) -> bool {
        if category < LITERALS.len() {
            let word = literal(category, term);
            return word.map(|it| self.words.push(it)).is_some();
        }
        let discourse = &self.discourse;
        let key = (
            category,
            term.clone(),
            discourse.scope.clone(),
            discourse.outline(),
            self.said.len(),
            discourse.x.clone(),
        );
        if self.depth == MOST_DEPTH || !self.failed.insert(key.clone()) {
            return false;
        }
        self.depth += 1;
        let is_said = self.generate_anew(category, term);
        self.depth -= 1;
        if is_said {
            self.failed.remove(&key);
        }
        is_said
    }

    /// Tries again, writing out each shorthand that has no words.
    pub fn generate_longhand(&mut self, category: Category, term: &Term) -> bool {
        (self.is_longhand, self.tries) = (true, 0);
        self.failed.clear();
        self.generate(category, term)
    }

    fn generate_anew(&mut self, category: Category, term: &Term) -> bool {
        let grammar = self.grammar;
        let unsaid = term.variable().filter(|it| !self.said.contains(it));
        let value = if unsaid.is_some() { self.discourse.value(term) } else { term }.clone();
        for rule in grammar.rules_to_say(category, &value).iter().map(|it| &grammar.rules[*it]) {
            (self.tries, self.work) = (self.tries + 1, self.work + 1);
            if self.tries > self.most_tries {
                return false;
            }
            // Only a rule that introduces its result can say what a variable stands for.
            let names =
                rule.items.iter().any(|it| matches!(it, Item::Mention(it) if it.what.is_none()));
            let is_passed_on =
                matches!(rule.shape.head, Head::Hole(_)) && self.is_named_below(&value);
            let shown = if names && !is_passed_on { &value } else { term };
            if !self.banned.contains(&rule.origin) && self.try_rule(rule, term, shown) {
                self.spoken.extend(value.word().map(|_| value.clone()));
                return true;
            }
        }
        self.tried.extend(value.word().map(|_| value.clone()));
        let longhand = self.discourse.lexicon.expanded(term, &self.discourse.scope.actor);
        longhand.is_some_and(|it| self.is_longhand && self.generate(category, &it))
    }

    /// A quick test that spares saying a subject whose verb then has no words.
    fn could_say(&mut self, category: Category, term: &Term) -> bool {
        if term.variable().is_some() || self.is_longhand && term.word().is_some() {
            return true;
        }
        let reaches = self.reaches.entry((category, term.head.clone()));
        let could = *reaches.or_insert_with(|| self.grammar.reaches(category, term));
        self.tried.extend(term.word().filter(|_| !could).map(|_| term.clone()));
        could
    }

    /// A target and an action are named by the rule that says them.
    fn is_named_below(&self, value: &Term) -> bool {
        value.is("target") || self.discourse.lexicon.entry(value).is_some_and(|it| it.is_action())
    }

    /// What could be the actor or the subject of a rule.
    fn candidates(&self, rule: &Rule, register: Register, term: &Term) -> Vec<Term> {
        let scope = &self.discourse.scope;
        let own = if register == Register::Actor { &scope.actor } else { &scope.subject };
        let binder = rule.items.iter().find(|it| match it {
            Item::Slot { binds, .. } => *binds == Some(register),
            Item::Bind(bound, _) => *bound == register,
            _ => false,
        });
        match binder {
            None => vec![own.clone()],
            Some(Item::Bind(_, fixed)) => {
                vec![
                    fixed
                        .replace(&atom("actor"), &scope.actor)
                        .replace(&atom("subject"), &scope.subject),
                ]
            }
            Some(_) => {
                let mut found = Vec::new();
                let matcher = Matcher { discourse: &self.discourse, actor: own, subject: own };
                matcher.collect(term, &mut found, &|it| match self.discourse.sort(it) {
                    Sort::One(Subject::Player) | Sort::Many(Subject::Player) => true,
                    sort if register == Register::Actor => sort == Sort::Filter(Subject::Player),
                    Sort::Int => it.word().is_some() || it.is("field") || it.is("+"),
                    sort => {
                        subject(sort) != Subject::Any
                            || it.is("anything")
                            || it.is("it")
                            || it.is("&")
                    }
                });
                // Words with a size describe a token, and name nothing.
                found.retain(|it| it != term && !it.operands("&").iter().any(|it| it.is("/")));
                found.truncate(6);
                // A verb can hold a part of its subject: "leaves your graveyard" has the owner.
                let unowned =
                    found.iter().filter(|it| it.is("&") && it.parts().len() > 2).map(|it| {
                        it.map(|part| match self.discourse.lexicon.name(part) {
                            "owned_by" => NIL,
                            _ => part.clone(),
                        })
                    });
                let unowned: Vec<_> = unowned.filter(|it| !found.contains(it)).collect();
                found.extend(unowned);
                found
            }
        }
    }

    fn try_rule(&mut self, rule: &Rule, term: &Term, shown: &Term) -> bool {
        for actor in self.candidates(rule, Register::Actor, shown) {
            for subject in self.candidates(rule, Register::Subject, shown) {
                let empty = Match {
                    holes: vec![None; rule.holes],
                    pronouns: Vec::new(),
                    x: None,
                    uses: [false; 2],
                };
                let matcher =
                    Matcher { discourse: &self.discourse, actor: &actor, subject: &subject };
                for found in matcher.matches(&rule.shape, shown, empty) {
                    let mark = self.discourse.mark();
                    let before = (self.words.len(), self.said.len(), self.uses);
                    self.said.extend(term.variable().filter(|_| term != shown));
                    if let Some(number) = self.apply(rule, term, found, [&actor, &subject]) {
                        let is_numbered = self.grammar.categories[rule.category].is_numbered;
                        self.discourse.leave(rule, mark, number.filter(|_| is_numbered));
                        return true;
                    }
                    self.discourse.undo(&mark);
                    self.words.truncate(before.0);
                    self.said.truncate(before.1);
                    self.uses = before.2;
                }
            }
        }
        false
    }

    fn apply(
        &mut self,
        rule: &Rule,
        term: &Term,
        found: Match,
        bound: [&Term; 2],
    ) -> Option<Option<Number>> {
        let mut holes: Vec<_> = found.holes.into_iter().map(|it| it.unwrap_or(NIL)).collect();
        let (mut number, mut pronouns) = (None, found.pronouns);
        for item in &rule.items {
            if let Item::Slot { category, hole, binds: None } = item {
                self.could_say(*category, &holes[*hole]).then_some(())?;
            }
        }
        let mut binders = Vec::new();
        let defined = found.x.as_ref().map(|it| self.discourse.value(it).clone());
        self.discourse.x = found.x.clone().or(self.discourse.x.take());
        for item in &rule.items {
            match item {
                Item::Word(_, word) => self.words.push(word.clone()),
                Item::Slot { category, hole, binds } => {
                    if let Some(register) = binds {
                        holes[*hole] = bound[*register as usize].clone();
                    }
                    // X is not said to be X.
                    let x = self.discourse.x.take_if(|_| defined.as_ref() == Some(&holes[*hole]));
                    (!holes[*hole].is("nil") && self.generate(*category, &holes[*hole]))
                        .then_some(())?;
                    self.discourse.x = x.or(self.discourse.x.take());
                    if self.grammar.categories[*category].is_numbered {
                        number = number.or(Some(self.discourse.scope.number));
                    }
                    if let Some(register) = binds {
                        self.discourse.bind(*register, holes[*hole].clone());
                        binders.push((*register as usize, self.uses[*register as usize]));
                    }
                }
                Item::Mention(mention) => {
                    let scope = &self.discourse.scope;
                    let fill = |it: &Term| {
                        it.replace(&atom("actor"), &scope.actor)
                            .replace(&atom("subject"), &scope.subject)
                            .fill(&holes)
                    };
                    let (noun, what) =
                        (mention.noun.as_ref().map(fill), mention.what.as_ref().map(fill));
                    let what = match what {
                        Some(what) => self.resolved(&what)?,
                        None => {
                            self.check(std::mem::take(&mut pronouns), &holes)?;
                            term.clone()
                        }
                    };
                    let is_several = describes(self.discourse.sort(&what));
                    (mention.tags[0] != "single" || !is_several).then_some(())?;
                    self.discourse.introduce(what.clone(), mention, noun, number);
                    // A pronoun would be read as these very objects, and not as a fresh match.
                    if what.variable().is_none() && mention.tags.iter().any(|it| it == "fixed") {
                        self.discourse.unname(&what);
                    }
                }
                _ => {
                    if let Item::SetNumber(own) = item {
                        number = Some(*own);
                    }
                    self.discourse.obey(item, true, true).then_some(())?;
                }
            }
        }
        self.check(pronouns, &holes)?;
        for at in 0..2 {
            self.uses[at] += usize::from(found.uses[at]);
        }
        // A subject must be the subject of something.
        for (register, before) in binders {
            (std::mem::replace(&mut self.uses[register], before) > before).then_some(())?;
        }
        Some(number)
    }

    fn resolved(&mut self, term: &Term) -> Option<Term> {
        if term.is("ref") || term.is("earlier") {
            return self.discourse.refer(term);
        }
        let parts = term.parts().iter().map(|it| self.resolved(it));
        Some(Term::new(term.head.clone(), parts.collect::<Option<_>>()?))
    }

    fn check(&mut self, pronouns: Vec<(Term, Term)>, holes: &[Term]) -> Option<()> {
        let lexicon = self.discourse.lexicon;
        for (pronoun, meant) in pronouns {
            let found = self.discourse.refer(&pronoun.fill(holes))?;
            let is_reordered =
                || found.head == meant.head && lexicon.meaning(&found) == lexicon.meaning(&meant);
            (found == meant || is_reordered()).then_some(())?;
        }
        Some(())
    }
}

fn literal(category: Category, term: &Term) -> Option<Arc<str>> {
    let is_mana = |it: &str| it.starts_with('{') && crate::ir::Mana::parse(it).is_some();
    match (&term.head, category) {
        (Head::Int(number), DIGITS) => Some(number.to_string().into()),
        (Head::Text(it), SYMBOLS) if is_mana(it) && !it.contains('X') => Some(it.clone()),
        (Head::Text(it), X_SYMBOLS) if is_mana(it) && it.contains('X') => Some(it.clone()),
        (Head::Text(it), CARD_NAME) => Some(it.strip_prefix('"')?.strip_suffix('"')?.into()),
        _ => None,
    }
}
