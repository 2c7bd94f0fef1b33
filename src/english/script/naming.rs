//! Chooses the names of values and links, and the place of each `let`.

use super::{Writer, is_block, mentions};
use crate::english::lexicon::{Entry, describes};
use crate::english::term::{NIL, Term};
use crate::ir::{Sort, Subject};

/// The name of what each action gives.
const RESULTS: [(&str, &str); 19] = [
    ("flip_coin", "won"),
    ("clash", "won"),
    ("bounce", "returned"),
    ("lose_life", "drained"),
    ("manifest", "made"),
    ("amass", "army"),
    ("create", "made"),
    ("search", "found"),
    ("reveal", "shown"),
    ("look_at", "seen"),
    ("top", "cards"),
    ("exile", "exiled"),
    ("sacrifice", "sacrificed"),
    ("discard", "discarded"),
    ("mill", "milled"),
    ("draw", "drawn"),
    ("destroy", "slain"),
    ("choose", "chosen"),
    ("roll", "result"),
];

impl Writer<'_> {
    pub(super) fn link(&mut self, link: usize) -> Option<String> {
        let kind = match self.sort(&self.values[link].term) {
            _ if self.values[link].term.is("paid") => return None,
            Sort::One(Subject::Player) => "Player",
            Sort::One(Subject::Object) => "Object",
            Sort::Many(Subject::Object) => "Objects",
            Sort::Color => "Color",
            Sort::Subtype => "Subtype",
            Sort::CardType => "CardType",
            Sort::Int => "Int",
            _ => "Name",
        };
        Some(format!("link {}: {kind}\n", self.names[link].as_ref()?))
    }

    pub(super) fn fresh(&mut self, value: &Term, is_link: bool) -> String {
        let called = self.lexicon.name(value);
        let usual = RESULTS.iter().find(|it| called.starts_with(it.0)).map(|it| it.1);
        let stem = match self.sort(value) {
            Sort::Color => "shade",
            Sort::Subtype => "tribe",
            Sort::One(Subject::Player) if is_link => "chosen_player",
            Sort::One(Subject::Player) => "that_player",
            _ if let Some(usual) = usual => usual,
            Sort::Int | Sort::Wordless => "n",
            Sort::One(_) if !self.has_test && !self.taken.iter().any(|it| it == "it") => "it",
            Sort::One(_) => "that",
            _ => "them",
        };
        let numbered = (2..).map(|number| format!("{stem}{number}"));
        let name =
            [stem.to_owned()].into_iter().chain(numbered).find(|it| !self.taken.contains(it));
        self.taken.extend(name.clone());
        name.unwrap_or_default()
    }

    /// Names what a statement is the first to mention, unless an inner block has all its mentions.
    pub(super) fn declare(&mut self, statement: &Term, lines: &mut Vec<String>) {
        let mut needed = Vec::new();
        self.find_names(statement, None, false, &mut needed);
        needed.sort_by_key(|it| match it.view() {
            ("named", [name, value]) if value.is("target") => {
                name.variable().map_or(0, |it| self.order[it])
            }
            _ => usize::MAX,
        });
        for term in needed {
            match term.parts() {
                [name, value] => {
                    lines.push(self.definition(name.variable().unwrap_or_default(), value))
                }
                [part] if !self.kept.iter().any(|it| it.0 == *part) => {
                    let (value, name) = (self.term(part), self.fresh(part, false));
                    lines.push(format!("let {name} = {value}"));
                    self.kept.push((part.clone(), name));
                }
                _ => {}
            }
        }
    }

    fn find_names(
        &mut self,
        term: &Term,
        block: Option<(&Term, bool)>,
        is_later: bool,
        needed: &mut Vec<Term>,
    ) {
        match term.view() {
            ("ability", _) => {}
            ("outer", _) if is_later => needed.push(term.clone()),
            ("named", [name, value]) => {
                let name = name.variable().unwrap_or_default();
                let is_inner = block.is_some_and(|(block, holds_targets)| {
                    let is_all =
                        self.links.contains(&name) || mentions(block, name) == self.mentions[name];
                    is_all && (holds_targets || !value.is("target"))
                });
                self.find_names(value, block.filter(|_| is_inner), is_later, needed);
                if !is_inner && self.names[name].is_none() {
                    // An action that left its block would happen whatever the condition.
                    let is_step =
                        self.lexicon.acts(value) && !self.lexicon.name(value).starts_with("choose");
                    self.is_faulty |= is_step && block.is_some();
                    needed.push(term.clone());
                }
            }
            (kind, parts) => {
                for (at, part) in parts.iter().enumerate() {
                    let is_cost = self
                        .lexicon
                        .entry(term)
                        .is_some_and(|it| it.signature.inputs[at].sort == Sort::Cost);
                    let is_code = self
                        .lexicon
                        .entry(term)
                        .is_some_and(|it| is_block(&it.signature.inputs[at]));
                    let own = match (kind, at) {
                        ("if", 1 | 2) | ("may" | "reflexive", 1) | ("mode" | "at_once", 0) => {
                            Some((part, true))
                        }
                        ("for" | "together", 2) => Some((part, false)),
                        _ if term.is_ability() && at == 1 || is_cost || is_code => {
                            Some((part, false))
                        }
                        _ => None,
                    };
                    // The outermost block decides first; it is asked again for those inside it.
                    let block = block.or(own);
                    self.find_names(part, block, is_later || term.is_ability(), needed);
                }
            }
        }
    }

    fn definition(&mut self, name: usize, value: &Term) -> String {
        // A target is chosen once, so it cannot depend on a loop's variable.
        self.is_faulty |=
            value.is("target") && value.any(&|it| it.is("each") || it.is("each_player"));
        let is_link = self.links.contains(&name);
        let is_list =
            describes(self.sort(value)) && !self.lexicon.entry(value).is_some_and(Entry::is_action);
        let text = if is_list { format!("all({})", self.term(value)) } else { self.term(value) };
        if is_list {
            self.values[name].term = self.lexicon.call("all", vec![value.clone()]).unwrap_or(NIL);
        }
        let own = self.fresh(value, is_link);
        self.names[name] = Some(own.clone());
        match self.sort(value) {
            Sort::Many(_) if is_link => format!("{own} += {text}"),
            _ if is_link => format!("{own} = {text}"),
            _ => format!("let {own} = {text}"),
        }
    }
}
