//! The built-in cards. Each is compiled when it is first asked for.

use crate::built_in;
use crate::check::CardCompiler;
use crate::engine::CardSource;
use crate::engine::FaceName;
use crate::ir::CardId;
use crate::ir::{CardType, Closed};
use crate::syntax::skim::{self, SkimmedCard};
use crate::text::{FileId, fold_name};
use foldhash::HashMap;
use std::fmt;
use std::sync::{LazyLock, Mutex, PoisonError};

/// Each card with the number of its script, by the folded name of its front face.
static CARDS: LazyLock<HashMap<String, (u32, SkimmedCard<'static>)>> = LazyLock::new(|| {
    let mut cards = HashMap::with_capacity_and_hasher(1 << 15, Default::default());
    for (script, built_in) in (0..).zip(built_in::pool()) {
        for card in skim::cards(built_in.text) {
            cards.entry(fold_name(&card.name())).or_insert((script, card));
        }
    }
    cards
});

pub(super) struct Pool {
    /// The scripts of the pool are numbered from here.
    first_file: FileId,
    work: Mutex<Work>,
}

struct Work {
    compiler: CardCompiler,
    /// `None` for a card that a stand-in for the standard library has broken.
    compiled: HashMap<&'static str, Option<CardId>>,
}

impl Pool {
    pub fn new(compiler: CardCompiler, first_file: FileId) -> Pool {
        Pool { first_file, work: Mutex::new(Work { compiler, compiled: HashMap::default() }) }
    }
}

impl CardSource for Pool {
    fn find(&self, front_name: &str) -> Option<CardId> {
        let (name, (script, card)) = CARDS.get_key_value(front_name)?;
        let mut work = self.work.lock().unwrap_or_else(PoisonError::into_inner);
        let Work { compiler, compiled } = &mut *work;
        let file = FileId(self.first_file.0 + script);
        *compiled.entry(name).or_insert_with(|| compiler.compile(file, card.start, card.text))
    }

    fn face_names(&self, is_hidden: &dyn Fn(&str) -> bool) -> Vec<FaceName> {
        let cards = CARDS.iter().filter(|(name, _)| !is_hidden(name)).map(|(_, (_, card))| card);
        let faces = cards.flat_map(|card| {
            [Some(card.name()), card.second_name()].into_iter().flatten().zip(card.type_lines())
        });
        faces
            .map(|(name, line)| FaceName {
                name: name.into(),
                types: line
                    .split(' ')
                    .take_while(|word| *word != "-")
                    .filter_map(CardType::from_word)
                    .collect(),
                is_basic: line.starts_with("Basic"),
            })
            .collect()
    }

    fn front_of(&self, second_name: &str) -> Option<&str> {
        static FRONTS: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
            let second = |card: &SkimmedCard| Some(fold_name(&card.second_name()?));
            CARDS.iter().filter_map(|(name, (_, card))| Some((second(card)?, &name[..]))).collect()
        });
        FRONTS.get(second_name).copied()
    }
}

impl fmt::Debug for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pool").finish_non_exhaustive()
    }
}
