//! Changes characteristics, one layer at a time (613.1).

use crate::engine::*;
use crate::ir::{CardType, Layer, Node, Program, Set, Subtype, Word};

impl Modification {
    pub(in crate::engine) fn layers(&self) -> Set<Layer> {
        Set::of(match self {
            Modification::Copy(_) => Layer::Copy,
            Modification::Control(_) => Layer::Control,
            Modification::Text(..)
            | Modification::ManaCost(_)
            | Modification::Halves(..)
            | Modification::StartingCounters(_)
            | Modification::Flip => Layer::Text,
            Modification::BasePower(_) | Modification::BaseToughness(_) => Layer::SetSize,
            Modification::RemoveAllAbilities | Modification::KeepManaAbilities => Layer::Ability,
            Modification::Pump(..) => Layer::ModifySize,
            Modification::Switch => Layer::SwitchSize,
            Modification::Set(words) | Modification::Add(words) | Modification::Remove(words) => {
                let types = !words.types.is_empty() || !words.supertypes.is_empty();
                let touched = [
                    (Layer::Text, words.name.is_some()),
                    (Layer::Type, types || !words.subtypes.is_empty() || words.every_creature_type),
                    (Layer::Color, words.colors.is_some()),
                    (Layer::Ability, !words.abilities.is_empty()),
                    (Layer::SetSize, words.size.is_some()),
                ];
                return touched.into_iter().filter(|(_, is)| *is).map(|(layer, _)| layer).collect();
            }
        })
    }
}

/// Applies the part of a modification that belongs to one layer. `stamp` is its timestamp, or 0
/// if what it adds counts as printed.
pub(in crate::engine) fn modify(
    modification: &Modification,
    layer: Layer,
    stamp: u32,
    now: &mut Characteristics,
    program: &Program,
) {
    use Modification as M;
    match (modification, layer) {
        (M::Copy(original), Layer::Copy) => {
            *now = (**original).clone();
            now.edit_abilities(program, |all| {
                all.iter_mut().for_each(|ability| ability.scope = stamp)
            });
        }
        (M::Text(from, to), Layer::Text) => {
            now.text_changes.push((*from, *to));
            if let (Word::Subtype(from), Word::Subtype(to)) = (from, to) {
                now.subtypes
                    .iter_mut()
                    .filter(|subtype| *subtype == from)
                    .for_each(|subtype| *subtype = *to);
                now.renew_intrinsics(program);
            }
        }
        (M::Set(words) | M::Add(words), Layer::Text) if words.name.is_some() => {
            now.name = words.name.clone()
        }
        (M::Set(words), Layer::Type) => {
            set_types(words, now, program);
            add_types(words, now, program);
        }
        (M::Add(words), Layer::Type) => add_types(words, now, program),
        (M::Remove(words), Layer::Type) => {
            words.types.iter().for_each(|kind| now.types.remove(kind));
            words.supertypes.iter().for_each(|kind| now.supertypes.remove(kind));
            now.subtypes.retain(|subtype| !words.subtypes.contains(subtype));
            if words.every_creature_type {
                remove_subtypes_of(Set::of(CardType::Creature), now, program);
            }
            add_types(&Description::default(), now, program);
        }
        (M::Add(words), Layer::Color) if !words.recolors => {
            now.colors |= words.colors.unwrap_or_default()
        }
        (M::Set(words) | M::Add(words), Layer::Color) => {
            now.colors = words.colors.unwrap_or(now.colors)
        }
        (M::Remove(words), Layer::Color) => {
            words.colors.iter().flat_map(|c| c.iter()).for_each(|c| now.colors.remove(c))
        }
        (M::Set(words) | M::Add(words), Layer::Ability) => now.edit_abilities(program, |all| {
            let origin = if stamp == 0 { Origin::Printed } else { Origin::Granted };
            all.extend(words.abilities.iter().map(|ability| Ability {
                origin,
                scope: stamp,
                instance: ability.instance_from(stamp),
                keywords: ability.keywords.granted_at(stamp),
                ..ability.clone()
            }));
        }),
        (M::Remove(words), Layer::Ability) => now.edit_abilities(program, |all| {
            all.retain(|ability| !is_named(ability, words, program));
        }),
        (M::RemoveAllAbilities, Layer::Ability) => now.edit_abilities(program, Vec::clear),
        (M::Set(words) | M::Add(words), Layer::SetSize) => {
            (now.power, now.toughness) = words.size.unwrap_or((now.power, now.toughness));
        }
        (M::KeepManaAbilities, Layer::Ability) => now.edit_abilities(program, |all| {
            all.retain(|it| it.def.is_some_and(|def| program[def].derived.mana_ability))
        }),
        (M::StartingCounters(count), Layer::Text) => now.starting_counters = *count,
        (M::BasePower(power), Layer::SetSize) => now.power = *power,
        (M::BaseToughness(toughness), Layer::SetSize) => now.toughness = *toughness,
        (M::Halves(left, right), Layer::Text) => keep_halves([*left, *right], now, program),
        (M::Pump(power, toughness), Layer::ModifySize) => {
            now.base_size.get_or_insert((now.power, now.toughness));
            now.power = now.power.saturating_add(*power);
            now.toughness = now.toughness.saturating_add(*toughness);
        }
        (M::ManaCost(cost), Layer::Text) => {
            now.mana_value = cost.as_ref().map_or(0, |cost| cost.value());
            now.mana_cost = cost.clone();
        }
        (M::Switch, Layer::SwitchSize) => {
            now.base_size.get_or_insert((now.power, now.toughness));
            std::mem::swap(&mut now.power, &mut now.toughness)
        }
        _ => {}
    }
}

/// Whether a description names an ability's keyword: with the same arguments, if it gives any.
fn is_named(ability: &Ability, words: &Description, program: &Program) -> bool {
    let arguments = |ability: &Ability| {
        let code = ability.locals().iter().filter_map(|value| match value {
            Value::Code(node) => Some(*node),
            Value::Closure(closure) => Some(closure.node),
            _ => None,
        });
        let words =
            program.nodes_under(code.collect()).into_iter().filter_map(|node| {
                match program[node] {
                    Node::Word(word) | Node::Printed(word) => Some(word),
                    _ => None,
                }
            });
        words.collect::<Vec<_>>()
    };
    words.keywords.iter().filter(|keyword| ability.keywords.contains(**keyword)).any(|keyword| {
        let given = words.abilities.iter().filter(|it| it.keywords.outer == Some(*keyword));
        let mut variants = given.map(arguments).filter(|it| !it.is_empty()).peekable();
        variants.peek().is_none() || variants.any(|variant| variant == arguments(ability))
    })
}

/// Takes away the name, mana cost and rules text of the halves that are not kept (709.5).
fn keep_halves(kept: [bool; 2], now: &mut Characteristics, program: &Program) {
    let Some(card) = now.frame_of.filter(|_| kept != [true; 2]) else { return };
    let face = kept.iter().position(|it| *it).map(|half| &program[card].faces[half]);
    now.name = face.map(|face| face.name.clone());
    now.mana_cost = face.and_then(|face| face.mana_cost.clone());
    now.mana_value = now.mana_cost.as_ref().map_or(0, |cost| cost.value());
    now.colors = now.mana_cost.as_ref().map(|cost| cost.colors()).unwrap_or_default();
    now.edit_abilities(program, |all| {
        all.retain(|it| it.half == 0 || kept[usize::from(it.half - 1)])
    });
}

/// Removes what a description replaces (205.1a).
fn set_types(words: &Description, now: &mut Characteristics, program: &Program) {
    if !words.types.is_empty() {
        now.types = now.types & (Set::of(CardType::Instant) | Set::of(CardType::Sorcery));
    }
    let kinds = words
        .subtypes
        .iter()
        .fold(Set::default(), |all, subtype| all | program.owners_of(*subtype));
    remove_subtypes_of(kinds, now, program);
    let is_basic = |subtype: &Subtype| {
        program.owners_of(*subtype).contains(CardType::Land)
            && program.intrinsics.iter().any(|intrinsic| intrinsic.of == Word::Subtype(*subtype))
    };
    if words.subtypes.iter().any(is_basic) && (now.types | words.types).contains(CardType::Land) {
        now.edit_abilities(program, Vec::clear); // 305.7
    }
}

fn remove_subtypes_of(kinds: Set<CardType>, now: &mut Characteristics, program: &Program) {
    now.subtypes.retain(|subtype| (program.owners_of(*subtype) & kinds).is_empty());
    now.every_creature_type &= !kinds.contains(CardType::Creature);
}

fn add_types(words: &Description, now: &mut Characteristics, program: &Program) {
    now.types |= words.types;
    now.supertypes |= words.supertypes;
    for subtype in &words.subtypes {
        if !now.subtypes.contains(subtype) {
            now.subtypes.push(*subtype);
        }
    }
    // An object has only the subtypes of its card types (205.3d).
    let types = now.types;
    now.subtypes.retain(|subtype| !(program.owners_of(*subtype) & types).is_empty());
    now.every_creature_type = (now.every_creature_type || words.every_creature_type)
        && (now.is(CardType::Creature) || now.is(CardType::Kindred));
    now.renew_intrinsics(program);
}
