//! Turns phrases into rules: the lines of `grammar/english`, and the forms of `says` clauses.

use super::grammar::{Grammar, Item, Mention, Number, Register, Rule, hole};
use super::lexicon::Lexicon;
use super::shape::shape;
use super::term::{Head, NIL, Term};
use super::tokens;
use crate::syntax::wording::{Piece, Referent, phrase_of, referents_of};
use include_dir::{Dir, include_dir};
use std::collections::BTreeSet;
use std::sync::LazyLock;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/grammar/english");

/// What `<rare>` adds to the cost of a rule, which is otherwise 1.
const RARITY: i32 = 20;
/// What a set's own wording takes off that cost, so that it wins over the standard ones.
const PRECEDENCE: i32 = 30;

type Done<T = ()> = Result<T, String>;

/// The name and text of each built-in file of rules.
pub(super) fn built_in() -> Vec<(String, &'static str)> {
    let named = |it: &'static include_dir::File| {
        (it.path().display().to_string(), it.contents_utf8().unwrap_or_default())
    };
    let mut files: Vec<_> = FILES.files().map(named).collect();
    files.sort();
    files
}

/// The categories that a `says` form can use as a label or a manner.
pub(crate) fn categories() -> &'static BTreeSet<&'static str> {
    static NAMES: LazyLock<BTreeSet<&str>> = LazyLock::new(|| {
        let lines = FILES.files().flat_map(|it| it.contents_utf8().unwrap_or_default().lines());
        let names = lines.filter(|it| it.starts_with(char::is_lowercase)).flat_map(|line| {
            let declared = line.strip_prefix("open = ").unwrap_or_default().split_whitespace();
            declared.chain(line.split_once(": ").map(|it| it.0))
        });
        names.chain(super::grammar::LITERALS).collect()
    });
    &NAMES
}

pub(super) struct Builder<'a> {
    pub grammar: Grammar,
    pub lexicon: &'a Lexicon,
    /// The rules being added are the wordings of a set's own definition.
    pub is_own: bool,
}

/// A phrase in the making, with one choice made at each optional part.
#[derive(Clone, Default)]
struct Draft {
    items: Vec<Item>,
    /// Letters that are not yet cut into words.
    text: String,
    /// What stands in each hole of the shape.
    holes: Vec<(usize, Term)>,
    /// The number that an inflection has assumed, since the last slot.
    agreed: Option<&'static [Number]>,
    cost: i32,
    reluctance: i32,
    is_read_only: bool,
}

impl Builder<'_> {
    /// Gives a message for each faulty line, which is left out.
    pub fn add_file(&mut self, name: &str, text: &str) -> Vec<String> {
        let mut category = "";
        let lines = text
            .lines()
            .enumerate()
            .filter(|it| !it.1.trim().is_empty() && !it.1.trim().starts_with("//"));
        let mut faults = Vec::new();
        for (at, line) in lines {
            let added = match line.split_once(": ") {
                _ if line.starts_with(' ') => self.add_line(category, line),
                Some((own, rule)) if !own.contains(' ') => {
                    category = own;
                    self.add_line(category, rule)
                }
                _ => self.declare(line),
            };
            faults.extend(added.err().map(|fault| format!("{name}:{}: {fault}", at + 1)));
        }
        faults
    }

    fn declare(&mut self, line: &str) -> Done {
        let (kind, rest) =
            line.split_once(" = ").ok_or("this is neither a rule nor a declaration")?;
        match kind {
            "open" => {}
            "headings" => self.grammar.headings.extend(rest.split(", ").map(str::to_lowercase)),
            "synonym" => {
                let (old, new) = rest.split_once(" => ").ok_or("a synonym is `OLD => NEW`")?;
                let old = tokens::split(old).iter().map(|it| self.grammar.symbol(it)).collect();
                self.grammar
                    .synonyms
                    .push((old, tokens::split(new).into_iter().map(Into::into).collect()));
            }
            "numbered" | "strict" => {
                for name in rest.split_whitespace() {
                    let category = self.grammar.category(name);
                    let info = &mut self.grammar.categories[category];
                    *(if kind == "strict" { &mut info.is_strict } else { &mut info.is_numbered }) =
                        true;
                }
            }
            _ => return Err(format!("there is no declaration `{kind}`")),
        }
        Ok(())
    }

    fn add_line(&mut self, category: &str, line: &str) -> Done {
        let (line, referents) = line.split_once(" -> ").unwrap_or((line, ""));
        let (phrase, meaning) = line.split_once(" => ").ok_or("a rule is `PHRASE => SHAPE`")?;
        let mut holes = Vec::new();
        let shape = shape(meaning, &mut holes, self.lexicon)?;
        self.add(category, &phrase_of(phrase)?, &shape, holes, &referents_of(referents)?)
    }

    pub fn add(
        &mut self,
        category: &str,
        pieces: &[Piece],
        shape: &Term,
        mut holes: Vec<String>,
        referents: &[Referent],
    ) -> Done {
        let named = holes.len();
        let drafts = self.extend(vec![Draft::default()], pieces, &mut holes)?;
        let mentions =
            referents.iter().map(|it| self.mention(it, &mut holes)).collect::<Done<Vec<_>>>()?;
        let is_given = |at: &usize| drafts.iter().any(|it| it.holes.iter().any(|own| own.0 == *at));
        if let Some(unfilled) = (0..named).find(|it| !is_given(it)) {
            return Err(format!("nothing fills `${}`", holes[unfilled]));
        }
        let (is_deed, category) = (category == "deed", self.grammar.category(category));
        self.grammar.origins += 1;
        let has_block = shape.any(&|it| {
            it.is_ability()
                || ["if", "may", "for", "together", "reflexive", "mode"]
                    .iter()
                    .any(|name| it.is(name))
        });
        for mut draft in drafts {
            self.flush(&mut draft);
            let mut given = vec![NIL; holes.len()];
            draft.holes.into_iter().for_each(|(at, term)| given[at] = term);
            let mut items = draft.items;
            items.extend(mentions.iter().cloned().map(Item::Mention));
            if is_deed
                && !items.iter().any(|it| matches!(it, Item::Agree(_)))
                && matches!(items.first(), Some(Item::Word(..)))
            {
                items.insert(0, Item::Yours(true));
            }
            for item in &mut items {
                if let Item::Mention(mention) = item {
                    for term in mention.what.iter_mut().chain(&mut mention.noun) {
                        *term = self.instance(term, &given);
                    }
                }
            }
            self.grammar.add(Rule {
                category,
                shape: self.instance(shape, &given),
                items,
                holes: holes.len(),
                cost: 1 + draft.cost - if self.is_own { PRECEDENCE } else { 0 },
                reluctance: draft.reluctance,
                is_read_only: draft.is_read_only,
                origin: self.grammar.origins,
                has_block,
            });
        }
        Ok(())
    }

    /// A shape with its fixed holes filled. An argument that is left out has its default.
    fn instance(&self, shape: &Term, given: &[Term]) -> Term {
        if let Head::Hole(at) = shape.head {
            return given[at].clone();
        }
        let mut defaults = self.lexicon.entry(shape).into_iter().flat_map(|it| &it.defaults);
        shape.map(|part| {
            let (part, default) = (self.instance(part, given), defaults.next());
            default.and_then(Option::as_ref).filter(|_| part.is("nil")).cloned().unwrap_or(part)
        })
    }

    fn mention(&mut self, referent: &Referent, holes: &mut Vec<String>) -> Done<Mention> {
        let mut read = |source: &String| shape(source, holes, self.lexicon);
        Ok(Mention {
            what: Some(&referent.what).filter(|it| *it != "result").map(&mut read).transpose()?,
            tags: referent.tags.clone().into(),
            noun: referent.noun.as_ref().map(read).transpose()?,
        })
    }

    fn flush(&mut self, draft: &mut Draft) {
        for word in tokens::split(&std::mem::take(&mut draft.text)) {
            draft.items.push(Item::Word(self.grammar.symbol(word), word.into()));
        }
    }

    fn extend(
        &mut self,
        mut drafts: Vec<Draft>,
        pieces: &[Piece],
        holes: &mut Vec<String>,
    ) -> Done<Vec<Draft>> {
        for piece in pieces {
            match piece {
                Piece::Noun => {}
                Piece::Text(text) => drafts.iter_mut().for_each(|it| it.text.push_str(text)),
                Piece::Inflection(one, many) => {
                    drafts = drafts.iter().flat_map(|it| inflected(it, one, many)).collect();
                }
                Piece::Choice(choices) => {
                    let each = choices.iter().map(|it| self.extend(drafts.clone(), it, holes));
                    drafts = each.collect::<Done<Vec<_>>>()?.concat();
                }
                _ => {
                    for draft in &mut drafts {
                        self.place(draft, piece, holes)?;
                    }
                }
            }
        }
        Ok(drafts)
    }

    fn place(&mut self, draft: &mut Draft, piece: &Piece, holes: &mut Vec<String>) -> Done {
        let number = |holes: &mut Vec<String>, name: &String| {
            holes.extend((!holes.contains(name)).then(|| name.clone()));
            holes.iter().position(|it| it == name).unwrap_or_default()
        };
        let register = |name: &str| match name {
            "actor" => Some(Register::Actor),
            "subject" => Some(Register::Subject),
            _ => None,
        };
        let item = match piece {
            Piece::Slot { name, category } => {
                let (at, category) =
                    (number(holes, name), if category.is_empty() { name } else { category });
                draft.holes.push((at, hole(at)));
                Item::Slot {
                    category: self.grammar.category(category),
                    hole: at,
                    binds: register(name),
                }
            }
            Piece::Fixed { name, value } => {
                let value = shape(value, holes, self.lexicon)?;
                let Some(register) = register(name) else {
                    draft.holes.push((number(holes, name), value));
                    return Ok(());
                };
                Item::Bind(register, value)
            }
            Piece::Note(note) if ["rare", "last", "read"].contains(&note.as_str()) => {
                draft.reluctance += i32::from(note == "last");
                draft.cost += if note == "rare" { RARITY } else { 0 };
                draft.is_read_only |= note == "read";
                return Ok(());
            }
            Piece::Note(note) => self.note(note, holes)?,
            _ => return Ok(()),
        };
        self.flush(draft);
        draft.agreed = None;
        draft.items.push(item);
        Ok(())
    }

    fn note(&mut self, note: &str, holes: &mut Vec<String>) -> Done<Item> {
        let (signs, flag) = note.split_at(note.find(|c| !"+-?!~".contains(c)).unwrap_or_default());
        Ok(match (signs, flag) {
            ("", "one") => Item::SetNumber(Number::One),
            ("", "many") => Item::SetNumber(Number::Many),
            ("", "bare") => Item::SetNumber(Number::Bare),
            ("", "apart") => Item::Apart,
            ("", "later") => Item::Later,
            ("", "provisional") => Item::Provisional,
            ("", "afresh") => Item::Afresh,
            ("", "yours" | "theirs") => Item::Yours(flag == "yours"),
            ("~", "provisional") => Item::Unsettled,
            ("~", "actor") => Item::Addressed(Register::Actor),
            ("~", "subject") => Item::Addressed(Register::Subject),
            ("", _) if note.contains(" as ") => {
                Item::Mention(self.mention(&Referent::parse(note)?, holes)?)
            }
            ("+" | "-", _) => Item::SetFlag(self.grammar.flag(flag)?, signs == "+"),
            ("?" | "!" | "~?" | "~!", _) => Item::TestFlag {
                flag: self.grammar.flag(flag)?,
                wanted: signs.ends_with('?'),
                is_soft: signs.starts_with('~'),
            },
            _ => return Err(format!("there is no note `<{note}>`")),
        })
    }
}

fn inflected(draft: &Draft, one: &str, many: &str) -> Vec<Draft> {
    use Number::*;
    let forms: &[(&[Number], &str)] = match many {
        "are" => &[(&[One], one), (&[Many], many), (&[Bare], "be")],
        _ => &[(&[One], one), (&[Many, Bare], many)],
    };
    let agrees = |it: &&(&[Number], &str)| {
        draft.agreed.is_none_or(|own| own.iter().any(|n| it.0.contains(n)))
    };
    let each = forms.iter().filter(agrees).map(|(numbers, text)| {
        let mut draft = Draft { agreed: Some(numbers), ..draft.clone() };
        draft.items.push(Item::Agree(numbers));
        draft.text.push_str(text);
        draft
    });
    each.collect()
}
