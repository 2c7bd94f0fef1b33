//! Builds characteristics from descriptions, and for copies.

use super::{Clause, Want, modify};
use crate::engine::*;
use crate::ir::{AbilityUse, CardType, Closed, Color, Layer, Set, Word};
use std::sync::Arc;

impl Engine<'_> {
    pub(in crate::engine) fn description(&self, words: &Value) -> Description {
        let mut description = Description::default();
        for word in words.items() {
            match word {
                Value::Size(power, toughness) => description.size = Some((*power, *toughness)),
                Value::Name(name) => description.name = Some(name.clone()),
                Value::Form(form) => description.form = Some(form.clone()),
                Value::Abilities(abilities) => {
                    description
                        .keywords
                        .extend(abilities.iter().filter_map(|ability| ability.keywords.outer));
                    description.abilities.extend(abilities.iter().cloned())
                }
                Value::Word(word) => self.describe_by(*word, &mut description),
                _ => {}
            }
        }
        description
    }

    fn describe_by(&self, word: Word, description: &mut Description) {
        match word {
            Word::Color(color) => {
                let colors = description.colors.get_or_insert_default();
                colors.insert(color);
                colors.remove(Color::Colorless);
            }
            Word::CardType(kind) => description.types.insert(kind),
            Word::Supertype(kind) => description.supertypes.insert(kind),
            Word::Subtype(subtype) => description.subtypes.push(subtype),
            Word::EveryCreatureType => description.every_creature_type = true,
            Word::Keyword(keyword) => {
                description.keywords.push(keyword);
                let line = [AbilityUse::Keyword(keyword, Box::default())];
                expand(&line, None, Keywords::default(), self.program, &mut description.abilities);
            }
            Word::Definition(card) => {
                let characteristics = self.catalog.face(card, 0).clone();
                description.form = Some(Arc::new(Form { characteristics, card: Some((card, 0)) }));
            }
            Word::Zone(_) | Word::Step(_) | Word::Trait(_) | Word::Counter(_) | Word::Cause(_) => {}
        }
    }

    /// A new object's characteristics, from the words that describe it (111.3, 708.2).
    pub(in crate::engine) fn form_of(&self, words: &Value, named: bool) -> Form {
        let mut description = self.description(words);
        let base = description.form.take();
        if let Some(base) = base.as_deref().filter(|_| description == Description::default()) {
            return base.clone();
        }
        if base.is_none() && description.types.is_empty() && description.size.is_some() {
            description.types.insert(CardType::Creature);
        }
        let mut built =
            base.as_ref().map(|base| (*base.characteristics).clone()).unwrap_or_default();
        if named {
            // 111.4
            let subtypes =
                description.subtypes.iter().map(|subtype| self.program.subtypes.word(subtype.0));
            let usual = || subtypes.chain(["Token"]).collect::<Vec<_>>().join(" ").into();
            built.name = Some(description.name.clone().or(built.name.take()).unwrap_or_else(usual));
        }
        self.modify_for_good(&Modification::Add(Box::new(description)), &mut built);
        Form { characteristics: Arc::new(built), card: base.and_then(|base| base.card) }
    }

    /// Makes a change part of the copiable values.
    fn modify_for_good(&self, modification: &Modification, built: &mut Characteristics) {
        if let Modification::Set(words) | Modification::Add(words) = modification {
            // 707.9d
            let replaced = |layers: Set<Layer>| {
                words.size.is_some() && layers.contains(Layer::SetSize)
                    || words.colors.is_some() && layers.contains(Layer::Color)
            };
            let defines = |ability: &Ability| {
                let def = ability.def.map(|def| &self.program[def]);
                def.is_some_and(|def| {
                    def.derived.defining && replaced(self.program.facts(def.body).layers)
                })
            };
            built.edit_abilities(self.program, |abilities| {
                abilities.retain(|ability| !defines(ability))
            });
        }
        for layer in Layer::ALL {
            modify(modification, *layer, 0, built, self.program);
        }
        built.renew_intrinsics(self.program);
    }

    pub(super) fn copy_of(
        &mut self,
        original: &Value,
        except: &Value,
        context: &Context,
    ) -> Run<Value> {
        let Some(id) = original.object() else { return Ok(Value::Nothing) };
        let mut characteristics = self.state.copiable(id).as_copied();
        if let Some(mut exceptions) = except.open(context) {
            let mut clauses = Vec::new();
            self.with(
                |s| &mut s.subject,
                Some(id),
                |engine| {
                    engine.unfold(
                        exceptions.node,
                        &mut exceptions.frame,
                        Want::Changes,
                        &mut clauses,
                    )?;
                    for clause in &mut clauses {
                        if let Clause::Change { code, subjects } = clause
                            && !subjects.is_empty()
                            && let Some(modification) = engine.modification(code)?
                        {
                            engine.modify_for_good(
                                &modification,
                                Arc::make_mut(&mut characteristics),
                            );
                        }
                    }
                    Ok(())
                },
            )?;
        }
        let object = self.state.object(id);
        let shows_card = Arc::ptr_eq(self.state.copiable(id), &object.printed);
        let card = object.card.filter(|_| shows_card).map(|card| (card, object.face));
        Ok(Value::Form(Arc::new(Form { characteristics, card })))
    }
}
