//! Characteristics (109.3), and abilities as plain values.

use super::{Binding, Closure, Home, Keywords, Locals, Summary, Value};
use crate::ir::{
    AbilityId, AbilityKind, AbilityUse, CardId, CardType, Color, KeywordId, Local, Mana, Node,
    Program, Set, Subtype, Supertype, Trait, Word,
};
use smallvec::SmallVec;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ability {
    /// `None` stands for a keyword that has no ability of its own.
    pub def: Option<AbilityId>,
    pub captures: Option<Arc<Captures>>,
    pub keywords: Keywords,
    pub origin: Origin,
    /// The timestamp of the effect that gave it, or 0.
    pub scope: u32,
    /// Tells apart two grants of one ability, which count their uses separately (602.5b).
    pub instance: u32,
    /// It does nothing until its object is `awake`.
    pub is_dormant: bool,
    /// On a split or flip card, the half that it is printed on, from 1.
    pub half: u8,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Captures {
    pub locals: Locals,
    /// The granter's, for an ability written inside another.
    pub home: Option<Home>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Printed,
    /// It comes with a type (305.6).
    Intrinsic,
    Granted,
    /// It defines a constant, which the printed characteristics already show.
    Settled,
}

impl Ability {
    /// A printed ability that captures nothing.
    pub fn bare(def: Option<AbilityId>, keywords: Keywords) -> Ability {
        Ability {
            def,
            captures: None,
            keywords,
            origin: Origin::Printed,
            scope: 0,
            instance: 0,
            is_dormant: false,
            half: 0,
        }
    }

    /// Its `instance` once it has been passed on by this effect or object.
    pub fn instance_from(&self, giver: u32) -> u32 {
        (self.instance ^ giver).wrapping_mul(0x9E37_79B1)
    }

    /// The variables that its code starts with.
    pub fn locals(&self) -> &[Value] {
        self.captures.as_ref().map_or(&[], |captures| &captures.locals)
    }
}

/// Expands ability lines, and the keywords among them, into abilities.
pub(crate) fn expand(
    uses: &[AbilityUse],
    captures: Option<&Arc<Captures>>,
    keywords: Keywords,
    program: &Program,
    out: &mut Vec<Ability>,
) {
    let ability = |def, captures, keywords| Ability { captures, ..Ability::bare(def, keywords) };
    for (number, line) in uses.iter().enumerate() {
        let (keyword, arguments) = match line {
            AbilityUse::Ability(def) => {
                out.push(ability(Some(*def), captures.cloned(), keywords));
                continue;
            }
            AbilityUse::Parameter(local) => {
                let from = out.len();
                expand_argument(
                    *local,
                    captures.map_or(&[], |captures| &captures.locals),
                    keywords,
                    program,
                    out,
                );
                if has_dormant_trait(uses, program) {
                    out[from..].iter_mut().for_each(|ability| ability.is_dormant = true);
                }
                continue;
            }
            AbilityUse::Keyword(keyword, arguments) => (*keyword, arguments),
        };
        let unquoted = |node: &crate::ir::NodeId| {
            if let Node::Quote(block) = program[*node] { block } else { *node }
        };
        let argument = |node: &crate::ir::NodeId| match captures {
            None => Value::Code(unquoted(node)),
            Some(outer) => Value::Closure(Arc::new(Closure {
                node: unquoted(node),
                locals: outer.locals.clone(),
                binding: Binding::Holder(outer.home),
            })),
        };
        let inner = (!arguments.is_empty()).then(|| {
            Arc::new(Captures { locals: arguments.iter().map(argument).collect(), home: None })
        });
        let instance = keywords.outer.map_or(number as u8 as u32, |_| keywords.instance);
        let tagged =
            Keywords { inner: Some(keyword), outer: keywords.outer.or(Some(keyword)), instance };
        let members = &program[keyword].abilities;
        if !members.iter().any(|member| matches!(member, AbilityUse::Ability(_))) {
            out.push(ability(None, None, tagged));
        }
        expand(members, inner.as_ref(), tagged, program, out);
    }
}

fn has_dormant_trait(lines: &[AbilityUse], program: &Program) -> bool {
    lines.iter().any(|line| match line {
        AbilityUse::Ability(def) => {
            matches!(program[*def].kind, AbilityKind::Traits(it) if it.contains(Trait::Dormant))
        }
        _ => false,
    })
}

/// Expands the abilities that were passed to a keyword, as that keyword's own.
fn expand_argument(
    local: Local,
    locals: &[Value],
    keywords: Keywords,
    program: &Program,
    out: &mut Vec<Ability>,
) {
    let (node, captures) = match locals.get(usize::from(local.0)) {
        Some(Value::Code(node)) => (*node, None),
        Some(Value::Closure(closure)) => {
            let home = if let Binding::Holder(home) = closure.binding { home } else { None };
            (closure.node, Some(Arc::new(Captures { locals: closure.locals.clone(), home })))
        }
        _ => return,
    };
    match (&program[node], &captures) {
        (Node::Abilities(uses), _) => expand(uses, captures.as_ref(), keywords, program, out),
        (Node::Force(passed_on), Some(outer)) => {
            expand_argument(*passed_on, &outer.locals, keywords, program, out)
        }
        _ => {}
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Characteristics {
    pub name: Option<Arc<str>>,
    pub mana_cost: Option<Arc<Mana>>,
    /// Without X. A back face has that of its front (202.3b).
    pub mana_value: i64,
    pub colors: Set<Color>,
    pub supertypes: Set<Supertype>,
    pub types: Set<CardType>,
    pub subtypes: SmallVec<[Subtype; 4]>,
    pub every_creature_type: bool,
    pub power: i64,
    pub toughness: i64,
    /// Before the effects that modify or switch them, if any has applied (208.4b).
    pub base_size: Option<(i64, i64)>,
    pub starting_counters: i64,
    /// The card whose two halves, or whose inset, are part of the copiable values (709.5b, 722.2b).
    pub frame_of: Option<CardId>,
    /// As printed, it is a card with two faces.
    pub has_other_face: bool,
    /// Change it only through `edit_abilities`, which keeps `summary` right.
    pub abilities: Arc<[Ability]>,
    pub summary: Summary,
    /// Words replaced in its text, oldest first (612).
    pub text_changes: Vec<(Word, Word)>,
}

impl Characteristics {
    pub fn is(&self, kind: CardType) -> bool {
        self.types.contains(kind)
    }

    pub fn is_permanent_type(&self) -> bool {
        !self.is(CardType::Instant) && !self.is(CardType::Sorcery)
    }

    pub fn has_subtype(&self, subtype: Subtype, program: &Program) -> bool {
        self.subtypes.contains(&subtype)
            || self.every_creature_type && program.owners_of(subtype).contains(CardType::Creature)
    }

    /// A copy of a back face has no front face to take its mana value from (202.3b).
    pub fn as_copied(self: &Arc<Self>) -> Arc<Characteristics> {
        match self.mana_cost.is_none() && self.mana_value != 0 {
            true => Arc::new(Characteristics { mana_value: 0, ..Characteristics::clone(self) }),
            false => self.clone(),
        }
    }

    /// Whether it is a legendary instant or sorcery (205.4e).
    pub fn needs_a_legend(&self) -> bool {
        self.supertypes.contains(Supertype::Legendary) && !self.is_permanent_type()
    }

    pub fn has_keyword(&self, keyword: KeywordId) -> bool {
        self.abilities.iter().any(|ability| ability.keywords.contains(keyword))
    }

    /// A split card has both of its names (709.4a).
    pub fn has_name(&self, wanted: &str) -> bool {
        self.name.as_deref().is_some_and(|name| share_a_name(name, wanted))
    }

    pub fn edit_abilities(&mut self, program: &Program, change: impl FnOnce(&mut Vec<Ability>)) {
        let mut abilities = self.abilities.to_vec();
        change(&mut abilities);
        self.summary = Summary::of(&abilities, program);
        self.abilities = abilities.into();
    }

    /// Gives it exactly the abilities that come with its present types.
    pub fn renew_intrinsics(&mut self, program: &Program) {
        let mut intrinsic = Vec::new();
        for entry in &program.intrinsics {
            let applies = match entry.of {
                Word::CardType(kind) => self.is(kind),
                Word::Subtype(subtype) => self.subtypes.contains(&subtype),
                _ => false,
            };
            if applies {
                expand(&entry.abilities, None, Keywords::default(), program, &mut intrinsic);
            }
        }
        intrinsic.iter_mut().for_each(|ability| ability.origin = Origin::Intrinsic);
        self.edit_abilities(program, |abilities| {
            abilities.retain(|held| {
                held.origin != Origin::Intrinsic || intrinsic.iter().any(|due| due.def == held.def)
            });
            intrinsic.retain(|due| {
                !abilities
                    .iter()
                    .any(|held| held.origin == Origin::Intrinsic && held.def == due.def)
            });
            abilities.extend(intrinsic);
        });
    }
}

/// Copiable values (707.2), with the card that gives a token copy its other face (707.8a).
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Form {
    pub characteristics: Arc<Characteristics>,
    pub card: Option<(CardId, u8)>,
}

/// A split card has the name of each half (709.4a).
pub(crate) fn share_a_name(one: &str, other: &str) -> bool {
    one.split(" // ").any(|half| other.split(" // ").any(|it| it == half))
}
