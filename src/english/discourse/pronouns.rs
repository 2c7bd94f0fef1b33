//! Finds what a pronoun points to.

use super::{Class, Discourse, Referent};
use crate::english::term::{Term, form};
use crate::ir::{Sort, Subject};

impl Discourse<'_> {
    /// The words by which something was last mentioned.
    pub fn phrase_for(&self, term: &Term) -> Option<&Term> {
        self.referents.iter().rfind(|it| it.term.as_ref() == Some(term)).map(|it| &it.noun)
    }

    /// Whether a noun is among those of a phrase.
    pub fn is_called(&self, phrase: &Term, noun: &Term) -> bool {
        let phrase = self.value(phrase);
        let within = |parts: &[Term]| parts.iter().any(|it| self.is_called(it, noun));
        match phrase.view() {
            _ if phrase == noun => true,
            _ if self.lexicon.name(noun) == "creature"
                && matches!(self.lexicon.name(phrase), "enchanted" | "equipped") =>
            {
                true
            }
            ("&" | "|" | "ended", parts) => within(parts),
            ("target", parts) => within(&parts[..1]),
            _ => self.lexicon.entry(phrase).is_some_and(|entry| {
                let mut inputs = entry.signature.inputs.iter().zip(phrase.parts());
                let is_own = |sort| {
                    matches!(sort, Sort::Filter(Subject::Object | Subject::Any) | Sort::Description)
                };
                entry.is_action()
                    && inputs.any(|(input, part)| is_own(input.sort) && self.is_called(part, noun))
                    || self.lexicon.name(noun) == "card"
                        && (self.lexicon.is_place(phrase)
                            || entry.signature.name.ends_with("_card"))
            }),
        }
    }

    fn takes(&self, referent: &Referent, tag: &str) -> bool {
        let has = |tag: &str| referent.has(tag);
        let is_this = referent.term.as_ref().is_some_and(|it| it.is("this"));
        let is_one = matches!(referent.class, Class::Object | Class::Thing);
        match tag {
            // What is done to "it" is not done to the clause's own subject, which is "itself".
            "it_besides" | "that_besides" => {
                referent.term.as_ref() != Some(&self.scope.subject)
                    && (self.takes(referent, "that")
                        || tag == "it_besides" && self.takes(referent, "it"))
            }
            // What an event happened to, where that is just "a creature" and has no name of its own.
            "occasion" => {
                let is_named = |it: &Term| {
                    it.is("this")
                        || matches!(self.lexicon.name(it), "other" | "enchanted" | "equipped")
                };
                is_one
                    && referent.term.as_ref().is_some_and(|it| it.is("field"))
                    && !referent.noun.any(&is_named)
            }
            "foreign" => {
                let is_opposing = |it: &Term| self.lexicon.name(it) == "opposing";
                self.takes(referent, "that") && self.value(&referent.noun).any(&is_opposing)
            }
            "it" => {
                is_one
                    && (has("it") || has("near") || has("faint"))
                    && !(is_this && self.is_spell && !self.scope.is_quoted)
            }
            "that" | "them" | "player" | "thing" | "much" if !has("it") && !has("that") => false,
            "that" => is_one && !is_this,
            "them" => referent.class == Class::Objects,
            "player" => matches!(referent.class, Class::Player | Class::Players),
            "players" => referent.class == Class::Players,
            "thing" => referent.class == Class::Thing,
            "much" => referent.class == Class::Amount,
            _ => has(tag),
        }
    }

    /// What `@ref(tag, noun)` or `@earlier(tag)` points to: the nearest referent that goes by the
    /// noun or, failing that, the nearest that could.
    pub fn find(&self, pronoun: &Term) -> Option<(usize, Term)> {
        let [tag, noun] = pronoun.parts() else { return None };
        let is_earlier = pronoun.is("earlier");
        let reach =
            if is_earlier { 0..self.ability_start } else { self.scope.floor..self.referents.len() };
        let mut fitting = reach.rev().filter(|it| self.takes(&self.referents[*it], tag.spelling()));
        let at = match noun.is("nil") {
            true if tag.spelling() == "tested" => self.just_tested()?,
            true => {
                let clear = fitting.clone().find(|it| !self.referents[*it].has("faint"));
                clear.or_else(|| fitting.next())?
            }
            false if tag.spelling() == "occasion" => {
                let is_type = |it: &&Term| matches!(self.sort(it), Sort::CardType | Sort::Subtype);
                let types = noun.operands("&").iter().filter(is_type);
                fitting.find(|at| {
                    types.clone().any(|it| self.is_called(&self.referents[*at].noun, it))
                })?
            }
            false => {
                let is_elsewhere = |it: &Term| {
                    let mut nouns = ["card", "spell"]
                        .into_iter()
                        .filter_map(|it| self.lexicon.call(it, Vec::new()));
                    nouns.any(|other| {
                        !noun.operands("&").contains(&other) && self.is_called(it, &other)
                    })
                };
                let is_exact = |it: &usize| {
                    let own = &self.referents[*it].noun;
                    let is_called = |it: &Term| {
                        self.lexicon.name(it) == "permanent"
                            || it.operands("|").iter().any(|it| self.is_called(own, it))
                    };
                    noun.operands("&").iter().all(is_called) && !is_elsewhere(own)
                };
                // A spell is never "that creature", and only a token is "that token".
                let spell = self.lexicon.call("spell", Vec::new())?;
                let suits_spell = self.is_called(noun, &spell) || self.lexicon.name(noun) == "card";
                let could_be = |it: &usize| {
                    self.lexicon.name(noun) != "token"
                        && (suits_spell || !self.is_called(&self.referents[*it].noun, &spell))
                };
                // "That creature" is an Elf sooner than it is "that land".
                let is_by_subtype = |it: &usize| {
                    let own = self.value(&self.referents[*it].noun);
                    let has = |sort| own.any(&|part| self.sort(part) == sort);
                    self.sort(noun) == Sort::CardType && has(Sort::Subtype) && !has(Sort::CardType)
                };
                // "That enchantment" is never what was called only a land.
                let is_of_another_type = |it: &usize| {
                    let own = self.value(&self.referents[*it].noun);
                    let own = if own.is("target") { &own.parts()[0] } else { own };
                    let is_type = |it: &Term| {
                        it.operands("|").iter().all(|it| self.sort(it) == Sort::CardType)
                    };
                    let is_typed = |it: &Term| it.operands("&").iter().any(is_type);
                    let shares_one = noun
                        .operands("&")
                        .iter()
                        .flat_map(|it| it.operands("|"))
                        .any(|it| is_type(it) && self.is_called(own, it));
                    is_typed(noun) && is_typed(own) && !shares_one && !self.has_changed_types
                };
                let mut possible =
                    fitting.clone().filter(could_be).filter(|it| !is_of_another_type(it));
                let likely = || possible.clone().find(is_by_subtype);
                fitting.find(is_exact).or_else(likely).or_else(|| possible.next())?
            }
        };
        let referent = &self.referents[at];
        // "Each opponent" is "they" only one at a time, which takes a loop.
        let term = referent
            .term
            .clone()
            .filter(|_| referent.class != Class::Players || tag.spelling() != "player")?;
        if is_earlier {
            // A link holds what one action gave (607.2), and a quoted ability cannot see it.
            let is_alone = fitting.all(|it| self.referents[it].term == referent.term);
            let is_kept = term.variable().is_some()
                && self.lexicon.entry(self.value(&term)).is_some_and(|it| it.is_action());
            return (is_alone && is_kept && !self.scope.is_quoted).then_some((at, term));
        }
        let is_plain = ["it", "that", "them", "player", "it_besides", "that_besides"];
        if referent.is_provisional && at >= self.scope.settled && is_plain.contains(&tag.spelling())
        {
            return None;
        }
        // By a later event, a description would match other objects than it did.
        if at < self.scope.outer && referent.class == Class::Objects && term.is("&") {
            return None;
        }
        let is_outer = at < self.scope.outer
            && !term.is("outer")
            && term.any(&|it| it.is("event") || it.is("events"));
        let term = match term.view() {
            ("outer", [inner]) if self.scope.outer == 0 => inner.clone(),
            _ if is_outer => form("outer", [term]),
            _ => term,
        };
        (!referent.noun.is("ended")).then_some((at, term))
    }

    /// What the last sentence asked about, if all that it did was under that condition.
    fn just_tested(&self) -> Option<usize> {
        let reach = &self.referents[self.scope.floor..];
        let at = reach.iter().rposition(|it| !it.is_provisional)?;
        (reach[at].has("tested") && self.takes(&reach[at], "it")).then_some(self.scope.floor + at)
    }

    /// Resolves a pronoun. What "that creature" points to can be "it" from then on.
    pub fn refer(&mut self, pronoun: &Term) -> Option<Term> {
        let (at, term) = self.find(pronoun)?;
        let referent = &self.referents[at];
        if referent.class != Class::Other && referent.tags[0] != "near" {
            let tags = ["it".into()].into();
            let again =
                Referent::new(Some(term.clone()), referent.class, tags, referent.noun.clone());
            self.referents.push(again);
        }
        Some(term)
    }
}
