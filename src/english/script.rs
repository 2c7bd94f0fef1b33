//! Writes terms as script.

mod calls;
mod naming;

use super::lexicon::{Lexicon, Value, describes};
use super::names::Names;
use super::term::{ABILITIES, Head, NIL, Term, atom};
use crate::ir::{Input, Sort, Subject};

struct Writer<'a> {
    lexicon: &'a Lexicon,
    /// By the number of the name.
    values: Vec<Value>,
    mentions: Vec<usize>,
    names: Vec<Option<String>>,
    /// The names that several abilities share (607).
    links: Vec<usize>,
    /// The names in use in this ability.
    taken: Vec<String>,
    /// Names for parts of an event that a later event hides.
    kept: Vec<(Term, String)>,
    actor: Term,
    /// `it` is the candidate of a filter somewhere in this ability.
    has_test: bool,
    /// The place of each name in the words.
    order: Vec<usize>,
    is_faulty: bool,
}

fn mentions(term: &Term, name: usize) -> usize {
    term.count(&|part| part.head == Head::Variable(name))
}

/// The ability lines of a script; `None` if a script cannot hold them.
pub(super) fn write(lexicon: &Lexicon, lines: &[Term], values: &[Value]) -> Option<String> {
    let mut names = Names::new(lexicon, values, lines);
    let lines: Vec<_> = lines.iter().map(|it| names.place(it, false)).collect();
    let lines: Vec<_> = lines.iter().flat_map(|it| it.operands(";")).collect();
    let mut writer = Writer::new(lexicon, &lines, &names.named);
    let (mut script, mut is_joinable) = (String::new(), false);
    for line in lines {
        (writer.has_test, writer.kept) = (line.any(&|it| it.is("where")), Vec::new());
        writer.taken = writer.links.iter().filter_map(|it| writer.names[*it].clone()).collect();
        let text = writer.term(line);
        let is_bare = !text.contains([' ', '(']);
        if is_bare && std::mem::replace(&mut is_joinable, true) {
            script.replace_range(script.len() - 1.., ", ");
        }
        is_joinable = is_bare;
        script += &text;
        script.push('\n');
    }
    let links: String = writer.links.clone().into_iter().filter_map(|it| writer.link(it)).collect();
    (!writer.is_faulty && !names.loses_target()).then(|| links + &script)
}

/// One call, for a message.
pub(super) fn quote(lexicon: &Lexicon, term: &Term, values: &[Value]) -> String {
    let mut names = Names::new(lexicon, values, std::slice::from_ref(term));
    let term = names.place(term, false);
    Writer::new(lexicon, &[&term], &names.named).term(&term)
}

impl<'a> Writer<'a> {
    fn new(lexicon: &'a Lexicon, lines: &[&Term], named: &[usize]) -> Self {
        let count = named.len();
        let mut values = vec![Value { term: NIL, is_one: false }; count];
        let mut pending: Vec<&Term> = if count > 0 { lines.to_vec() } else { Vec::new() };
        while let Some(term) = pending.pop() {
            if let ("named", [name, value]) = term.view() {
                values[name.variable().unwrap_or_default()].term = value.clone();
            }
            pending.extend(term.parts());
        }
        let is_shared =
            |name: &usize| lines.iter().filter(|it| mentions(it, *name) > 0).count() > 1;
        Writer {
            lexicon,
            values,
            mentions: (0..count)
                .map(|name| lines.iter().map(|it| mentions(it, name)).sum())
                .collect(),
            names: vec![None; count],
            links: (0..count).filter(is_shared).collect(),
            taken: Vec::new(),
            kept: Vec::new(),
            actor: atom("you"),
            has_test: false,
            order: named.to_vec(),
            is_faulty: false,
        }
    }

    fn sort(&self, term: &Term) -> Sort {
        self.lexicon.sort(term, &self.values)
    }

    fn statements(&mut self, block: &Term) -> Vec<String> {
        let mut lines = Vec::new();
        for statement in block.operands(";") {
            self.declare(statement, &mut lines);
            match statement.view() {
                ("named", _) => {}
                // A choice that nothing uses was meant for words that were taken another way.
                _ if self.lexicon.name(statement).starts_with("choose") => self.is_faulty = true,
                _ if statement.variable().is_some() || statement.is("target") => {
                    self.is_faulty = true
                }
                _ => lines.push(self.term(statement)),
            }
        }
        lines
    }

    fn block(&mut self, block: &Term) -> String {
        braced(&self.statements(block))
    }

    /// Costs, each with `as NAME` if later words refer to what paid it.
    fn costs(&mut self, costs: &Term, between: &str) -> String {
        let mut texts = Vec::new();
        for cost in costs.operands(",") {
            let mut parts = [cost].into_iter().chain(cost.parts());
            let is_new = |it: &&Term| {
                it.is("named")
                    && it.parts()[0].variable().is_some_and(|it| self.names[it].is_none())
            };
            let Some(named) = parts.find(is_new) else {
                texts.push(if between == ", " { self.term(cost) } else { self.operand(cost) });
                continue;
            };
            let (name, value) =
                (named.parts()[0].variable().unwrap_or_default(), &named.parts()[1]);
            let (text, own) = (self.term(&cost.replace(named, value)), self.fresh(value, false));
            texts.push(format!("{text} as {own}"));
            (self.names[name], self.values[name].term) = (Some(own), atom("paid"));
        }
        texts.join(between)
    }

    fn each(&mut self, terms: &[Term], between: &str) -> String {
        terms.iter().map(|term| self.operand(term)).collect::<Vec<_>>().join(between)
    }

    fn operand(&mut self, term: &Term) -> String {
        let text = self.term(term);
        let is_tight =
            ["", "/", "target", "field", "named", "outer", "where", "!", "neg", "ability", "list"];
        if term.parts().is_empty() || is_tight.contains(&term.view().0) {
            text
        } else {
            format!("({text})")
        }
    }

    /// An operand of `and`, `or` or a comparison, which needs brackets only if it is as loose.
    fn side(&mut self, term: &Term, tighter: &[&str]) -> String {
        if tighter.contains(&term.view().0) { self.term(term) } else { self.operand(term) }
    }

    fn clause(&mut self, word: &str, term: &Term) -> String {
        if term.is("nil") { String::new() } else { format!(" {word} {}", self.term(term)) }
    }

    fn signed(&mut self, size: &Term) -> String {
        match size.view() {
            ("/", sides) => {
                let is_loss = sides.iter().any(|it| it.is("neg"));
                let each = sides.iter().map(|side| match side.head {
                    _ if side.is("neg") => self.term(side),
                    Head::Int(0) if is_loss => "-0".into(),
                    _ => format!("+{}", self.operand(side)),
                });
                each.collect::<Vec<_>>().join("/")
            }
            ("*", [size, times]) => format!("{} * {}", self.signed(size), self.operand(times)),
            _ => self.term(size),
        }
    }

    fn acting(&mut self, actor: &Term, write: impl FnOnce(&mut Self) -> String) -> String {
        let actor = if actor.is("named") { &actor.parts()[0] } else { actor };
        let outer = std::mem::replace(&mut self.actor, actor.clone());
        let text = write(self);
        self.actor = outer;
        text
    }

    fn ability(&mut self, kind: &str, parts: &[Term]) -> String {
        let [head, body, test, only, from] = parts else { return String::new() };
        let words = ABILITIES.iter().find(|it| it.0 == kind).map_or("", |it| it.1);
        let is_entering = self.lexicon.name(head) == "enters" && head.parts()[0].is("this");
        let words = if kind == "when"
            && self.lexicon.name(self.lexicon.expanded(head, &NIL).as_ref().unwrap_or(head))
                == "begins"
        {
            "at"
        } else {
            words
        };
        let head = match kind {
            _ if head.is("nil") => String::new(),
            "as" | "as_may" if is_entering => " enters".into(),
            "loyalty" if !head.is("neg") && head.head != Head::Int(0) => {
                format!(" +{}", self.term(head))
            }
            "activated" | "anyone" | "special" | "additional" | "alternative" | "optional"
            | "castable" | "chapter" => {
                format!(" {}", self.costs(head, ", "))
            }
            _ => format!(" {}", self.term(head)),
        };
        let clauses = [("if", test), ("from", from), ("only", only)]
            .map(|it| self.clause(it.0, it.1))
            .concat();
        if body.is("nil") && matches!(kind, "additional" | "alternative" | "optional" | "castable")
        {
            return format!("{words}{head}{clauses}");
        }
        format!("{words}{head}{clauses} {}", self.acting(&atom("you"), |this| this.block(body)))
    }

    /// A block of one plain call can stand before its `until` or `unless`, or after its `may`.
    fn short(&mut self, body: &Term, short: impl Fn(&str) -> String, long: &str) -> String {
        let lines = self.statements(body);
        match &lines[..] {
            [only] if body.word().is_some() && !only.contains('\n') && only.len() < 60 => {
                short(only)
            }
            _ => format!("{long} {}", braced(&lines)),
        }
    }

    fn term(&mut self, term: &Term) -> String {
        let (name, parts) = match &term.head {
            Head::Word(word) => return self.call(&self.lexicon.words[*word], term.parts()),
            Head::Int(number) => return number.to_string(),
            Head::Text(spelling) => return spelling.to_string(),
            Head::Variable(name) => {
                self.is_faulty |= self.names[*name].is_none();
                return self.names[*name].clone().unwrap_or_else(|| "it".into());
            }
            Head::Hole(_) => return "_".into(),
            Head::Form(name) => (*name, term.parts()),
        };
        const COMPARISONS: [&str; 8] = ["==", "!=", "<", "<=", ">", ">=", "is", "not"];
        match (name, parts) {
            _ if term.is_ability() => self.ability(name, parts),
            ("named", [name, _]) => self.term(name),
            ("outer", [part]) => match self.kept.iter().find(|it| it.0 == *part) {
                Some(kept) => kept.1.clone(),
                None => self.term(part),
            },
            (";" | "nil", _) => self.block(term),
            ("if", [test, then, otherwise]) if otherwise.is("nil") && test.is("not") => {
                let test = self.operand(&test.parts()[0]);
                self.short(then, |it| format!("{it} unless {test}"), &format!("if not {test}"))
            }
            ("if", [test, then, otherwise]) => {
                let text = format!("if {} {}", self.term(test), self.block(then));
                if otherwise.is("nil") {
                    text
                } else {
                    format!("{text} else {}", self.block(otherwise))
                }
            }
            ("may", [who, body]) if who.is("you") && self.actor.is("you") => {
                self.short(body, |it| format!("may {it}"), "may")
            }
            ("may", [who, body]) => {
                let name = self.argument(who, Sort::One(Subject::Player));
                format!("{name} may {}", self.acting(who, |this| this.block(body)))
            }
            ("reflexive", [action, body]) => {
                format!(
                    "when_you_do {} {}",
                    self.term(action),
                    self.acting(&atom("you"), |this| this.block(body))
                )
            }
            ("forever", [body]) => self.short(body, |it| format!("{it} forever"), "forever"),
            ("until" | "while", [end, body]) => {
                let word = format!(
                    "{} {}",
                    if name == "while" { "as_long_as" } else { name },
                    self.term(end)
                );
                self.short(body, |it| format!("{it} {word}"), &word)
            }
            ("for" | "together", [each, list, body]) => {
                self.is_faulty |=
                    body.any(&|it| (it.is("for") || it.is("together")) && it.parts()[0] == *each);
                let word = if name == "for" { name } else { "together for" };
                let list = self.argument(list, Sort::Many(Subject::Any));
                format!("{word} {} in {list} {}", self.term(each), self.block(body))
            }
            ("per", [pattern, field]) => format!("{} per {}", self.term(pattern), field.spelling()),
            ("at_once", [body]) => format!("together {}", self.block(body)),
            ("modes", [count, modes, flag]) => {
                let flag =
                    if flag.is("nil") { String::new() } else { format!(" {}", flag.spelling()) };
                let modes: Vec<_> = modes.operands(";").iter().map(|it| self.term(it)).collect();
                format!("modes {}{flag} {}", self.term(count), braced(&modes))
            }
            ("mode", [body, cost]) => {
                let known = self.taken.len();
                let text = format!(
                    "{} {}",
                    format!("mode {}", self.costs(cost, ", ")).trim_end(),
                    self.block(body)
                );
                self.taken.truncate(known);
                text
            }
            ("set", [place, value]) => match value.view() {
                (sign @ ("+" | "-" | "*"), [old, change]) if old == place => {
                    format!("{} {sign}= {}", self.term(place), self.term(change))
                }
                _ => format!("{} = {}", self.term(place), self.term(value)),
            },
            ("field", [owner, field]) => {
                let is_one = owner.variable().is_some() || owner.is("named");
                let owner = if is_one {
                    self.argument(owner, Sort::One(Subject::Thing))
                } else {
                    self.operand(owner)
                };
                format!("{owner}.{}", field.spelling())
            }
            ("target", [filter, count, divide, chooser]) => {
                let count = if count.is("nil") { String::new() } else { self.term(count) + ", " };
                let more = [(",divide:", divide), (",chosen_by:", chooser)]
                    .map(|it| self.clause(it.0, it.1));
                format!("target({count}{}{})", self.term(filter), more.concat().replace(" ,", ", "))
            }
            ("ability", [line]) => format!("ability {}", braced(&[self.term(line)])),
            ("list" | "announce", _) => format!("{name}({})", self.each(parts, ", ")),
            ("where", [test]) => format!("[{}]", self.term(test)),
            ("neg", [inner]) => format!("-{}", self.operand(inner)),
            ("!", [inner]) => format!("!{}", self.operand(inner)),
            ("not", [inner]) => format!("not {}", self.operand(inner)),
            ("&", _) => {
                let each = parts.iter().enumerate().map(|(at, part)| {
                    let is_place =
                        at > 0 && part.operands("|").iter().all(|it| self.lexicon.is_place(it));
                    format!("{}{}", if is_place { "in " } else { "" }, self.operand(part))
                });
                each.collect::<Vec<_>>().join(" ")
            }
            ("|", _) => parts
                .iter()
                .map(|it| self.side(it, &COMPARISONS[..6]))
                .collect::<Vec<_>>()
                .join(" or "),
            (",", _) => self.costs(term, " + "),
            ("/", _) => self.each(parts, "/"),
            ("and", [a, b]) => {
                format!("{} and {}", self.side(a, &COMPARISONS), self.side(b, &COMPARISONS))
            }
            ("is", [value, filter]) => {
                let value = if describes(self.sort(value)) {
                    format!("all({})", self.term(value))
                } else {
                    self.operand(value)
                };
                format!("{value} is {}", self.side(filter, &["&"]))
            }
            (word, []) => word.into(),
            (operator, sides) => self.each(sides, &format!(" {operator} ")),
        }
    }
}

fn is_block(input: &Input) -> bool {
    input.ty.contains("Block") || input.ty.contains("Effects")
}

fn braced(lines: &[String]) -> String {
    match lines {
        [] => "{}".into(),
        [only] if !only.contains('\n') => format!("{{ {only} }}"),
        _ => format!("{{\n  {}\n}}", lines.join("\n").replace('\n', "\n  ")),
    }
}
