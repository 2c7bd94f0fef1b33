//! Writes calls as people do: with no default spelt out, and a label only where one is needed.

use super::{Writer, is_block};
use crate::english::lexicon::{Entry, describes, subject};
use crate::english::term::{Head, Term, leaf};
use crate::ir::{FunctionKind, Sort, Subject};

impl<'a> Writer<'a> {
    /// A term as the type that is wanted of it.
    pub(super) fn argument(&mut self, term: &Term, wanted: Sort) -> String {
        let is_paid = term.variable().is_some_and(|it| self.values[it].term.is("paid"));
        let given = if is_paid { Sort::Many(Subject::Object) } else { self.sort(term) };
        let is_named = term.variable().is_some() || term.is("named");
        match (wanted, given) {
            (Sort::Size | Sort::Counter, _) => self.signed(term),
            (Sort::Cost, _) if !term.is("|") => self.costs(term, " + "),
            (Sort::One(_), Sort::Many(_)) if self.lexicon.name(term) != "all" => {
                format!("first({})", self.term(term))
            }
            (Sort::Many(Subject::Any), Sort::Color) => self.term(term),
            (Sort::Many(_), _) if describes(given) && !is_named && !term.is("anything") => {
                format!("all({})", self.term(term))
            }
            (
                Sort::One(Subject::Object) | Sort::Many(Subject::Object),
                Sort::One(Subject::Thing),
            ) => {
                format!("{}.as_permanent", self.operand(term))
            }
            _ => self.term(term),
        }
    }

    pub(super) fn call(&mut self, entry: &'a Entry, parts: &[Term]) -> String {
        let signature = &entry.signature;
        let is_default = |this: &Self, at: usize| match &entry.defaults[at] {
            Some(default) if default.is("actor") => parts[at] == this.actor,
            default => default.as_ref() == Some(&parts[at]),
        };
        let (mut arguments, mut skipped, mut is_labelled) = (Vec::new(), Vec::new(), false);
        for (at, (part, input)) in parts.iter().zip(&signature.inputs).enumerate() {
            // People write `draw(1)`, but not `sacrifice(1, creature)`.
            let next = signature
                .inputs
                .get(at + 1)
                .filter(|_| !is_default(self, at + 1))
                .map(|it| it.sort);
            let is_telling = *part == leaf(Head::Int(1))
                && input.sort == Sort::Int
                && (next == Some(Sort::Counter)
                    || next.is_none()
                        && at == 1
                        && subject(signature.inputs[0].sort) == Subject::Player);
            if is_default(self, at) && !is_telling {
                skipped.push(input.sort);
                continue;
            }
            is_labelled |= input.sort == Sort::Bool && input.optional
                || skipped.iter().any(|other| could_confuse(*other, input.sort));
            let payer = if matches!(&*signature.name, "pays" | "pay") && at > 0 {
                &parts[0]
            } else {
                &self.actor
            }
            .clone();
            let value = match input.sort {
                _ if is_block(input) => self.block(part),
                sort => self.acting(&payer, |this| this.argument(part, sort)),
            };
            arguments.push(if is_labelled { format!("{}: {value}", input.name) } else { value });
        }
        let has_receiver = !parts.is_empty()
            && !is_default(self, 0)
            && match signature.inputs[0].sort {
                Sort::One(Subject::Player) | Sort::Many(Subject::Player) if entry.is_action() => {
                    true
                }
                Sort::One(_) => {
                    signature.kind() == Some(FunctionKind::Value)
                        && (!matches!(signature.result, Sort::Bool | Sort::Token)
                            || signature.result == Sort::Bool
                                && !signature.inputs[0].optional
                                && arguments.len() > 1)
                }
                _ => false,
            };
        let receiver = if has_receiver && !parts[0].is("if") {
            arguments.remove(0) + "."
        } else {
            String::new()
        };
        // In a test, a bare property is the candidate's.
        let is_bare = has_receiver
            && parts[0].is("it")
            && ["power", "toughness", "mana_value", "name"].contains(&&*signature.name);
        let receiver = if is_bare { String::new() } else { receiver };
        match arguments.is_empty() {
            true => receiver + &signature.name,
            false => format!("{receiver}{}({})", signature.name, arguments.join(", ")),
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
