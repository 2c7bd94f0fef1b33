//! A compiled program, with the printed characteristics of its cards worked out.

use super::lazy::Lazily;
use super::{
    Ability, Characteristics, CompiledFilter, Condition, Keywords, Origin, Price, Reach, expand,
};
use crate::ir::{
    CardId, CardRole, CardType, Change, Color, Face, KeywordId, Layout, Node, Primitive, Program,
    Set, Word, Zone,
};
use crate::text::fold_name;
use foldhash::HashMap;
use std::sync::{Arc, OnceLock};

/// Cards that join the program when they are first asked for. Names are folded.
pub(crate) trait CardSource: std::fmt::Debug + Send + Sync {
    fn find(&self, front_name: &str) -> Option<CardId>;

    /// The name of the card that has this second face.
    fn front_of(&self, second_name: &str) -> Option<&str>;

    /// As printed, leaving out the cards whose front face `is_hidden`.
    fn face_names(&self, is_hidden: &dyn Fn(&str) -> bool) -> Vec<FaceName>;
}

/// A name, with what a choice of names can be limited by (201.4).
#[derive(Clone, Debug)]
pub(crate) struct FaceName {
    pub name: Arc<str>,
    pub types: Set<CardType>,
    pub is_basic: bool,
}

#[derive(Debug)]
pub(crate) struct Catalog {
    pub program: Program,
    printed: Lazily<Printed>,
    by_name: HashMap<String, CardId>,
    /// It gives way to the program's own cards.
    pool: Option<Box<dyn CardSource>>,
    names: OnceLock<Box<[FaceName]>>,
    // These are by node.
    pub(super) conditions: Lazily<Condition>,
    pub(super) compiled_filters: Lazily<CompiledFilter>,
    pub(super) prices: Lazily<Option<Price>>,
    pub(super) reaches: Lazily<Reach>,
}

/// The face of a split card that has both of its halves (702.102b).
pub(crate) const BOTH_HALVES: u8 = 2;

#[derive(Debug)]
struct Printed {
    faces: Vec<Arc<Characteristics>>,
    /// Off the stack and the battlefield: the front face, or both halves (709.4).
    at_rest: Arc<Characteristics>,
}

impl Catalog {
    pub fn new(program: Program, pool: Option<Box<dyn CardSource>>) -> Catalog {
        let (printed, mut by_name) = (Lazily::new(program.cards.len()), HashMap::default());
        by_name.reserve(program.cards.len());
        for (id, card) in (0..).map(CardId).zip(program.cards.early()) {
            if card.role == CardRole::Card {
                if card.faces.len() > 1 {
                    by_name.entry(fold_name(&card.full_name())).or_insert(id);
                }
                by_name.entry(fold_name(&card.faces[0].name)).or_insert(id);
            }
        }
        let nodes = program.node_count();
        Catalog {
            program,
            printed,
            by_name,
            pool,
            names: OnceLock::new(),
            conditions: Lazily::new(nodes),
            compiled_filters: Lazily::new(nodes),
            prices: Lazily::new(nodes),
            reaches: Lazily::new(nodes),
        }
    }

    fn all_printed(&self, id: CardId) -> &Printed {
        self.printed.get(id.0, || {
            let (program, card) = (&self.program, &self.program[id]);
            let mut faces: Vec<_> = card.faces.iter().map(|face| of_face(face, program)).collect();
            if matches!(card.layout, Layout::Transforming | Layout::Meld) {
                faces[1].mana_value = faces[0].mana_value;
            }
            faces.iter_mut().for_each(|face| face.has_other_face = card.faces.len() > 1);
            for (half, face) in (1..).zip(&mut faces) {
                face.frame_of = matches!(
                    card.layout,
                    Layout::Split | Layout::Inset | Layout::Prepare | Layout::Flip
                )
                .then_some(id);
                if matches!(card.layout, Layout::Split | Layout::Flip) {
                    face.edit_abilities(program, |all| {
                        all.iter_mut()
                            .filter(|it| it.origin != Origin::Intrinsic)
                            .for_each(|it| it.half = half)
                    });
                }
            }
            let faces: Vec<_> = faces.into_iter().map(Arc::new).collect();
            let at_rest = match card.layout {
                Layout::Split => Arc::new(both_halves(&faces[0], &faces[1], program)),
                _ => faces[0].clone(),
            };
            Printed { faces, at_rest }
        })
    }

    /// A card by its full name or its front face's, however that was typed.
    pub fn find_card(&self, name: &str) -> Option<CardId> {
        let name = fold_name(name);
        self.by_name.get(&name).copied().or_else(|| {
            let front = name.split(" // ").next().filter(|it| !self.by_name.contains_key(*it))?;
            let card = self.pool.as_ref()?.find(front)?;
            (front == name || fold_name(&self.program[card].full_name()) == name).then_some(card)
        })
    }

    pub fn has_pool(&self) -> bool {
        self.pool.is_some()
    }

    /// The same as `find_card`, by the name of either face.
    pub fn find_face(&self, name: &str) -> Option<CardId> {
        self.find_card(name).or_else(|| {
            let name = fold_name(name);
            let has_it = |card: &CardId| {
                self.program[*card].faces.get(1).is_some_and(|face| fold_name(&face.name) == name)
            };
            let own = self.by_name.values().copied().filter(has_it).min();
            own.or_else(|| self.find_card(self.pool.as_ref()?.front_of(&name)?).filter(has_it))
        })
    }

    /// The name of every face of every card that can be found, sorted.
    pub fn card_names(&self) -> impl Iterator<Item = &Arc<str>> {
        self.face_names().iter().map(|it| &it.name)
    }

    pub fn face_names(&self) -> &[FaceName] {
        self.names.get_or_init(|| {
            let is_hidden = |name: &str| self.by_name.contains_key(name);
            let mut names = self.pool.as_ref().map_or(Vec::new(), |it| it.face_names(&is_hidden));
            let faces = self.by_name.values().flat_map(|card| &self.program[*card].faces);
            names.extend(faces.map(|face| FaceName {
                name: face.name.clone(),
                types: face.types,
                is_basic: face.supertypes.contains(crate::ir::Supertype::Basic),
            }));
            names.sort_unstable_by(|a, b| a.name.cmp(&b.name));
            names.dedup_by(|a, b| a.name == b.name);
            names.into()
        })
    }

    /// Every card that can be found: the program's own in order, and then the pool's by name.
    pub fn cards(&self) -> impl Iterator<Item = CardId> {
        let own = self.program.cards.early();
        let is_card = |card: &CardId| self.program[*card].role == CardRole::Card;
        let pooled = self.card_names().filter_map(|name| self.find_card(name));
        let pooled = pooled.filter(|card| card.0 as usize >= own.len());
        (0..own.len() as u32).map(CardId).filter(is_card).chain(pooled)
    }

    pub fn find_designation(&self, name: &str) -> Option<CardId> {
        let position = self.program.cards.early().iter().rposition(|card| {
            matches!(card.role, CardRole::Designation { .. }) && &*card.faces[0].name == name
        });
        position.map(|index| CardId(index as u32))
    }

    pub fn keyword_name(&self, keyword: KeywordId) -> &str {
        &self.program[keyword].about.name
    }

    /// Whether either keyword goes by this name.
    pub fn is_called(&self, keywords: Keywords, name: &str) -> bool {
        [keywords.inner, keywords.outer].into_iter().flatten().any(|k| self.keyword_name(k) == name)
    }

    pub fn face(&self, card: CardId, face: u8) -> &Arc<Characteristics> {
        let Printed { faces, at_rest } = self.all_printed(card);
        faces.get(usize::from(face)).unwrap_or(at_rest)
    }

    /// What a card is in a zone, if that face is up wherever faces matter.
    pub fn printed(&self, card: CardId, face: u8, zone: Zone) -> &Arc<Characteristics> {
        match zone {
            Zone::Stack => self.face(card, face),
            Zone::Battlefield if self.program[card].layout != Layout::Split => {
                self.face(card, face)
            }
            _ => &self.all_printed(card).at_rest,
        }
    }
}

fn of_face(face: &Face, program: &Program) -> Characteristics {
    let (power, toughness) = face.size.unwrap_or_default();
    let cost = face.mana_cost.as_deref();
    let mut characteristics = Characteristics {
        name: Some(face.name.clone()),
        mana_cost: face.mana_cost.clone(),
        mana_value: cost.map_or(0, |cost| cost.value()),
        colors: cost.map(|cost| cost.colors()).unwrap_or_default() | face.color_indicator,
        supertypes: face.supertypes,
        types: face.types,
        subtypes: face.subtypes.iter().copied().collect(),
        power,
        toughness,
        starting_counters: face.starting_counters.unwrap_or(0),
        ..Characteristics::default()
    };
    characteristics.colors.remove(Color::Colorless);
    characteristics.renew_intrinsics(program);
    characteristics.edit_abilities(program, |abilities| {
        expand(&face.abilities, None, Keywords::default(), program, abilities);
    });
    settle_constants(&mut characteristics, program);
    characteristics
}

/// Applies "is colourless" and "is every creature type" once and for all. Such defining abilities
/// come first in their layers (613.3), so the layers need not run for each card in every library.
fn settle_constants(printed: &mut Characteristics, program: &Program) {
    let constant = |ability: &Ability| {
        let def = ability.def.map(|def| &program[def]).filter(|def| def.derived.defining)?;
        let Node::Block(statements) = &program[def.body] else { return None };
        let [statement] = statements[..] else { return None };
        let Node::Primitive(Primitive::Change(change), arguments) = &program[statement] else {
            return None;
        };
        let Node::Describe { words, .. } = &program[arguments[1]] else { return None };
        match (change, &words[..]) {
            (Change::Becomes, [word])
                if program[*word] == Node::Word(Word::Color(Color::Colorless)) =>
            {
                Some(Word::Color(Color::Colorless))
            }
            (Change::AlsoBecomes, [word])
                if program[*word] == Node::Word(Word::EveryCreatureType) =>
            {
                Some(Word::EveryCreatureType)
            }
            _ => None,
        }
    };
    let constants: Vec<Word> = printed.abilities.iter().filter_map(constant).collect();
    if constants.is_empty() {
        return;
    }
    if constants.contains(&Word::Color(Color::Colorless)) {
        printed.colors = Set::default();
    }
    printed.every_creature_type = constants.contains(&Word::EveryCreatureType)
        && (printed.is(CardType::Creature) || printed.is(CardType::Kindred));
    printed.edit_abilities(program, |all| {
        all.iter_mut()
            .filter(|ability| constant(ability).is_some())
            .for_each(|ability| ability.origin = Origin::Settled)
    });
}

fn both_halves(
    left: &Characteristics,
    right: &Characteristics,
    program: &Program,
) -> Characteristics {
    let mut both = left.clone();
    let names = [left, right].map(|half| half.name.as_deref().unwrap_or_default());
    both.name = Some(names.join(" // ").into());
    let mut cost = crate::ir::Mana::default();
    [left, right].iter().flat_map(|half| &half.mana_cost).for_each(|half| cost.add_all(half));
    both.mana_value = cost.value();
    both.mana_cost = Some(Arc::new(cost));
    both.colors |= right.colors;
    both.types |= right.types;
    both.subtypes.extend(right.subtypes.iter().copied().filter(|s| !left.subtypes.contains(s)));
    both.edit_abilities(program, |abilities| {
        abilities
            .extend(right.abilities.iter().filter(|it| it.origin != Origin::Intrinsic).cloned())
    });
    both
}
