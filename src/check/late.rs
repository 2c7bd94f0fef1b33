//! Compiles cards over the standard library after their program is in use.

use super::Checker;
use super::batches::Shared;
use super::declare::{Def, Parameter};
use crate::ir::{CardId, Program};
use crate::syntax;
use crate::text::FileId;
use std::borrow::Cow;

/// What is left of a checker once the trees of its definitions are gone.
pub(crate) struct CardCompiler(Option<Checker<'static>>);

fn owned<T: ToOwned + ?Sized>(value: &T) -> Cow<'static, T> {
    Cow::Owned(value.to_owned())
}

impl CardCompiler {
    pub(super) fn of(checker: &mut Checker) -> CardCompiler {
        let def = |def: &Def| Def {
            name: owned(&*def.name),
            doc: "",
            syntax: None,
            parameters: (def.parameters.iter())
                .map(|it| Parameter { name: owned(&*it.name), ty: it.ty.clone(), ..*it })
                .collect(),
            wanted: def.wanted.clone(),
            result: def.result.clone(),
            uses: def.uses.clone(),
            ..*def
        };
        let tiers = (checker.tiers.iter())
            .map(|tier| tier.iter().map(|(name, defs)| (owned(&**name), defs.clone())).collect());
        CardCompiler(Some(Checker {
            defs: Shared::new(checker.defs.iter().map(def).collect()),
            tiers: Shared::new(tiers.collect()),
            events: checker.events.clone(),
            word_tiers: checker.word_tiers.clone(),
            behavior: std::mem::take(&mut checker.behavior),
            ..Checker::default()
        }))
    }

    /// Has its cards go into this program, which must begin as the one that it compiled.
    pub fn add_to(&mut self, program: &mut Program) {
        if let Some(checker) = &mut self.0 {
            checker.program = program.share();
            checker.behavior.resize(program.node_count(), Default::default());
        }
    }

    /// Adds the card whose text starts at this offset in a file, unless it has an error.
    pub fn compile(&mut self, file: FileId, offset: usize, text: &str) -> Option<CardId> {
        let checker = self.0.take()?;
        let (stdlib, next) = (checker.tiers.len() - 1, checker.program.cards.len());
        let cards = syntax::parse_part(file, offset, text);
        let checker = self.0.insert(checker.batch(stdlib, &cards, None, &mut Default::default()));
        (checker.program.cards.len() > next).then_some(CardId(next as u32))
    }
}
