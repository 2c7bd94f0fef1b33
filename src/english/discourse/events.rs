//! What the words of a trigger or a replacement make it possible to refer to.

use super::{Class, Discourse, Referent};
use crate::english::lexicon::{describes, subject};
use crate::english::term::{NIL, Term, atom, form, text};
use crate::ir::{Denotes, Sort, Subject};
use std::sync::Arc;

impl<'a> Discourse<'a> {
    /// The fields that an event's wording lists, each with its filter and its tags.
    fn fields(&self, pattern: &Term) -> Vec<(&'a str, Sort, Term, &'a [String])> {
        let lexicon = self.lexicon;
        match pattern.view() {
            ("&" | "per", [first, ..]) => return self.fields(first),
            ("|", [first, rest @ ..]) => {
                let mut shared = self.fields(first);
                for other in rest.iter().map(|it| self.fields(it)) {
                    shared.retain_mut(|own| {
                        let same = other.iter().find(|it| it.0 == own.0);
                        if let Some(same) = same.filter(|it| it.2 != own.2) {
                            own.2 = form("|", [own.2.clone(), same.2.clone()]);
                        }
                        same.is_some()
                    });
                }
                return shared;
            }
            _ => {}
        }
        let Some(entry) = lexicon.entry(pattern) else { return Vec::new() };
        if !matches!(entry.signature.denotes, Denotes::Event(_)) {
            let body = lexicon.expanded(pattern, &atom("you"));
            return body.map(|it| self.fields(&it)).unwrap_or_default();
        }
        let listed = entry.wordings.iter().flat_map(|it| &it.referents).filter_map(|referent| {
            let at = entry.signature.position(&referent.what)?;
            let noun = referent.noun.as_ref().and_then(|it| lexicon.call(it, Vec::new()));
            let filter = pattern.parts()[at].clone();
            let filter = if filter.is("this") {
                filter
            } else {
                form("&", [filter, noun.unwrap_or(atom("nil"))])
            };
            Some((
                referent.what.as_str(),
                entry.signature.inputs[at].sort,
                filter,
                &referent.tags[..],
            ))
        });
        listed.collect()
    }

    /// Introduces what a trigger or a replacement can refer to. The first listed is the nearest.
    pub(super) fn watch(&mut self, pattern: &Term, is_batch: bool) {
        let lexicon = self.lexicon;
        let mut fields = self.fields(pattern);
        // "That creature" is "a creature" before it is "equipped creature", which has its own name.
        let is_attached = |it: &Term| matches!(lexicon.name(it), "enchanted" | "equipped");
        fields.sort_by_key(|it| is_attached(&it.2));
        for (name, sort, filter, tags) in fields.into_iter().rev() {
            let field = |owner: Term| form("field", [owner, text(name)]);
            let mut tags: Arc<[String]> = tags.into();
            // "It" is the one that the event befell, even if the attachment has since moved.
            if is_attached(&filter) && tags[..] == ["that"] {
                tags = ["it".into()].into();
            }
            let is_player =
                subject(sort) == Subject::Player || subject(self.sort(&filter)) == Subject::Player;
            let one = if is_batch {
                lexicon.call("first", vec![atom("events")])
            } else {
                Some(atom("event"))
            };
            let (term, class) = match sort {
                Sort::Int if is_batch => {
                    (lexicon.call("sum", vec![field(atom("events"))]), Class::Amount)
                }
                Sort::Int => (one.map(field), Class::Amount),
                _ if filter.is("you")
                    || filter.is("anything")
                        && !is_player
                        && !tags.iter().any(|it| it == "implied") =>
                {
                    continue;
                }
                _ if filter.operands("&").iter().any(|it| it.is("this")) => {
                    (Some(atom("this")), Class::Object)
                }
                Sort::Filter(Subject::Player) => (one.map(field), Class::Player),
                _ if is_player => {
                    (one.and_then(|it| lexicon.call("controller", vec![field(it)])), Class::Player)
                }
                _ if is_batch && matches!(self.sort(&filter), Sort::One(_)) => {
                    (one.map(field), Class::Object)
                }
                _ if is_batch => (Some(field(atom("events"))), Class::Objects),
                _ if subject(self.sort(&filter)) == Subject::Thing => {
                    (one.map(field), Class::Thing)
                }
                _ => (one.map(field), Class::Object),
            };
            // Whoever owns what is discarded, or controls what is sacrificed, is "that player".
            for part in filter.operands("&").iter().filter(|_| !is_batch) {
                let relation = match (lexicon.name(part), part.parts()) {
                    (_, [who]) if !describes(self.sort(who)) => continue,
                    ("owned_by", _) => "owner",
                    ("controlled_by" | "opposing", _) => "controller",
                    _ => continue,
                };
                let term = term.clone().and_then(|it| lexicon.call(relation, vec![it]));
                self.referents.push(Referent::new(term, Class::Player, ["it".into()].into(), NIL));
            }
            self.referents.push(Referent::new(term, class, tags, filter));
        }
    }
}
