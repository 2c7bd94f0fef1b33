//! Writes terms as script.

use super::lexicon::{Entry, Lexicon};
use super::term::{Head, Term, atom};
use crate::ir::{FunctionKind, Sort, Subject};
use std::collections::BTreeMap;

pub(super) struct Writer<'a> {
    lexicon: &'a Lexicon,
    /// What the variables that have no `let` yet stand for.
    values: BTreeMap<usize, Term>,
    uses: BTreeMap<usize, usize>,
    actor: &'static str,
}

fn mentions(term: &Term, variable: usize) -> usize {
    term.count(&|part| part.head == Head::Variable(variable))
}

/// The script of an ability, or of any part of one.
pub(super) fn write(lexicon: &Lexicon, term: &Term, mut values: BTreeMap<usize, Term>) -> String {
    let last = term.count(&|it| it.is("let")) + values.len();
    let total = |it| values.values().chain([term]).map(|term| mentions(term, it)).sum();
    let uses: BTreeMap<_, _> = (0..last).map(|it| (it, total(it))).collect();
    let once: Vec<_> = values.keys().copied().filter(|it| uses.get(it) == Some(&1)).collect();
    let inlined = once.iter().filter_map(|it| values.remove_entry(it)).collect();
    let values = values.iter().map(|(it, value)| (*it, inline(value, &inlined))).collect();
    Writer { lexicon, values, uses, actor: "you" }.term(&inline(term, &inlined))
}

fn inline(term: &Term, values: &BTreeMap<usize, Term>) -> Term {
    match term.head {
        Head::Variable(it) if values.contains_key(&it) => inline(&values[&it], values),
        _ => term.map(|part| inline(part, values)),
    }
}

impl Writer<'_> {
    fn block(&mut self, block: &Term) -> String {
        let mut lines = Vec::new();
        let mut statements = block.items();
        statements.reverse();
        while let Some(mut statement) = statements.pop() {
            if let ("let", [name, action]) = statement.view()
                && let Head::Variable(variable) = name.head
            {
                let uses = self.uses.get(&variable).copied().unwrap_or_default();
                let is_user = |next: &&mut Term| {
                    let call = if next.is("let") { &next.parts[1] } else { &**next };
                    call.word().is_some() && call.parts.contains(name)
                };
                match statements.last_mut().filter(is_user) {
                    Some(next) if uses == 2 => {
                        *next = inline(next, &BTreeMap::from([(variable, action.clone())]));
                        continue;
                    }
                    _ if uses == 1 => statement = action.clone(),
                    _ => {}
                }
            }
            self.declare(&statement, &mut lines);
            lines.push(self.term(&statement));
        }
        match &lines[..] {
            [only] if !only.contains('\n') => format!("{{ {only} }}"),
            _ => format!("{{\n  {}\n}}", lines.join("\n").replace('\n', "\n  ")),
        }
    }

    /// Names what a statement is the first to mention, unless only an inner scope needs it.
    fn declare(&mut self, statement: &Term, lines: &mut Vec<String>) {
        let outer = self.outside_inner_scopes(statement);
        let is_needed = |(variable, _): &(&usize, &Term)| {
            let here = mentions(statement, **variable);
            mentions(&outer, **variable) > 0 || here > 0 && self.uses.get(variable) != Some(&here)
        };
        let needed: Vec<_> = self.values.iter().filter(is_needed).map(|it| *it.0).collect();
        for variable in needed {
            if let Some(value) = self.values.remove(&variable) {
                self.declare(&value, lines);
                lines.push(format!("let it{} = {}", variable + 1, self.term(&value)));
            }
        }
    }

    fn outside_inner_scopes(&self, term: &Term) -> Term {
        match term.view() {
            ("modes" | "mode" | "quoted", _) => atom("nil"),
            ("reflexive", [action, _]) => action.clone(),
            ("if", [test, _, otherwise]) if otherwise.is("nil") => test.clone(),
            _ => term.map(|part| self.outside_inner_scopes(part)),
        }
    }

    fn each(&mut self, terms: &[Term], between: &str) -> String {
        terms.iter().map(|term| self.operand(term)).collect::<Vec<_>>().join(between)
    }

    fn operand(&mut self, term: &Term) -> String {
        let text = self.term(term);
        let is_loose =
            term.word().is_none() && term.parts.len() > 1 && !term.is("/") && !term.is("target");
        if is_loose || term.is("not") { format!("({text})") } else { text }
    }

    fn costs(&mut self, costs: &Term, between: &str) -> String {
        let outer = std::mem::replace(&mut self.actor, "actor");
        let text = self.each(&costs.items(), between);
        self.actor = outer;
        text
    }

    fn clause(&mut self, word: &str, term: &Term) -> String {
        if term.is("nil") { String::new() } else { format!(" {word} {}", self.term(term)) }
    }

    fn signed(&mut self, size: &Term) -> String {
        let sign = |part: &Term| if part.is("neg") { "" } else { "+" };
        match size.view() {
            ("/", [a, b]) => {
                format!("{}{}/{}{}", sign(a), self.operand(a), sign(b), self.operand(b))
            }
            _ => self.term(size),
        }
    }

    fn term(&mut self, term: &Term) -> String {
        if let Some(entry) = self.lexicon.entry(term) {
            return self.call(entry, &term.parts);
        }
        match term.view() {
            _ if let Head::Variable(variable) = term.head => format!("it{}", variable + 1),
            (word @ ("spell" | "static" | "mode" | "forever"), [body]) => {
                format!("{word} {}", self.block(body))
            }
            (word @ ("additional" | "alternative"), [cost]) => {
                format!("{word} {}", self.costs(cost, ", "))
            }
            ("activated", [cost, only, body]) => {
                let (cost, only) = (self.costs(cost, ", "), self.clause("only", only));
                format!("activated {cost}{only} {}", self.block(body))
            }
            ("loyalty", [amount, body]) => {
                let sign = if amount.is("neg") || amount.is("0") { "" } else { "+" };
                format!("loyalty {sign}{} {}", self.term(amount), self.block(body))
            }
            ("chapter", [numbers, body]) => {
                format!("chapter {} {}", self.each(&numbers.items(), ", "), self.block(body))
            }
            (word @ ("when" | "batch" | "replace" | "as" | "next"), [pattern, test, body]) => {
                let word = if word == "batch" { "when one_or_more" } else { word };
                let (pattern, test) = (self.term(pattern), self.clause("if", test));
                format!("{word} {pattern}{test} {}", self.block(body))
            }
            ("keywords", [keywords]) => self.each(&keywords.items(), ", "),
            ("modes", [count, modes]) => {
                format!("modes {} {}", self.term(count), self.block(modes))
            }
            ("let", [name, value]) => format!("let {} = {}", self.term(name), self.term(value)),
            ("if", [test, then, otherwise]) => {
                let text = format!("if {} {}", self.term(test), self.block(then));
                if otherwise.is("nil") {
                    text
                } else {
                    format!("{text} else {}", self.block(otherwise))
                }
            }
            ("may", [who, body]) if who.is("you") => format!("may {}", self.block(body)),
            ("may", [who, body]) => {
                let (who, outer) = (self.operand(who), std::mem::replace(&mut self.actor, "actor"));
                let body = self.block(body);
                self.actor = outer;
                format!("{who} may {body}")
            }
            ("reflexive", [action, body]) => {
                format!("when_you_do {} {}", self.term(action), self.block(body))
            }
            (word @ ("until" | "while"), [body, end]) => {
                let word = if word == "while" { "as_long_as" } else { word };
                format!("{word} {} {}", self.term(end), self.block(body))
            }
            ("edit", [_, field, value]) => {
                format!("event.{} = {}", field.view().0, self.term(value))
            }
            ("field", [field]) => format!("event.{}", field.view().0),
            ("target", [count, filter]) if count.is("nil") => {
                format!("target({})", self.term(filter))
            }
            ("target", [count, filter]) => {
                format!("target({}, {})", self.term(count), self.term(filter))
            }
            ("describe", [size, words @ ..]) => {
                let size = Some(size.clone()).filter(|size| !size.is("nil"));
                let words: Vec<_> =
                    size.into_iter().chain(words.iter().flat_map(Term::items)).collect();
                self.each(&words, " ")
            }
            ("quoted", [ability]) => format!("ability {{ {} }}", self.term(ability)),
            ("subtype" | "keyword", [name]) => name.view().0.replace(' ', "_"),
            ("counter", [name]) => format!("#{}", name.view().0),
            ("candidate", []) => "it".into(),
            ("where", [test]) => format!("[{}]", self.term(test)),
            ("in" | "from", [place]) => format!("in {}", self.operand(place)),
            ("neg", [inner]) => format!("-{}", self.operand(inner)),
            ("!", [inner]) => format!("!{}", self.operand(inner)),
            ("not", [inner]) => format!("not {}", self.operand(inner)),
            ("&", _) => self.each(&term.operands("&"), " "),
            ("|", _) => self.each(&term.operands("|"), " or "),
            (":", _) => self.costs(term, " + "),
            ("/", sides) => self.each(sides, "/"),
            ("*", [size, times]) if size.is("/") => {
                format!("{} * {}", self.signed(size), self.operand(times))
            }
            (literal, []) => literal.into(),
            (operator, sides) => self.each(sides, &format!(" {operator} ")),
        }
    }

    fn call(&mut self, entry: &Entry, parts: &[Term]) -> String {
        let signature = &entry.signature;
        let (mut arguments, mut skipped) = (Vec::new(), Vec::new());
        let mut is_labelled = false;
        for (at, (part, input)) in parts.iter().zip(&signature.inputs).enumerate() {
            let is_default = entry.default(at, &atom(self.actor)).as_ref() == Some(part);
            if is_default {
                skipped.push(input.sort);
                continue;
            }
            is_labelled |= part.is("true")
                || part.is("false")
                || skipped.iter().any(|other| could_confuse(*other, input.sort));
            let value = match input.sort {
                Sort::Size | Sort::Counter => self.signed(part),
                _ => self.term(part),
            };
            arguments.push(if is_labelled { format!("{}: {value}", input.name) } else { value });
        }
        let is_property = signature.kind() == Some(FunctionKind::Value)
            && matches!(&signature.inputs[..], [only] if matches!(only.sort, Sort::One(_)));
        match &arguments[..] {
            [] => signature.name.clone(),
            [only] if is_property => format!("{only}.{}", signature.name),
            _ => format!("{}({})", signature.name, arguments.join(", ")),
        }
    }
}

/// Whether an argument might be taken for an earlier parameter that was left out.
fn could_confuse(skipped: Sort, given: Sort) -> bool {
    match (skipped, given) {
        (Sort::One(Subject::Player) | Sort::Many(Subject::Player), _) => {
            matches!(given, Sort::One(it) | Sort::Many(it) if it != Subject::Object)
        }
        (Sort::Int | Sort::Count, _) => matches!(given, Sort::Int | Sort::Count),
        _ => true,
    }
}
