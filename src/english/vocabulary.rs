//! Makes rules of `says` clauses. A form's category follows from its definition's kind and type.

use super::grammar::hole;
use super::lexicon::Entry;
use super::rules::Builder;
use super::term::{Head, Term, WordId, atom, form, text};
use super::tokens::plural;
use crate::ir::{Denotes, FunctionKind, Program, Sort, Subject};
use crate::syntax::wording::{Piece, Referent, Wording};

/// The labels that are not categories.
pub(crate) const LABELS: [&str; 4] = ["not", "static", "lasting", "result"];

impl Builder<'_> {
    /// Gives a message for each faulty form, which is left out.
    pub fn add_vocabulary(
        &mut self,
        program: &Program,
        sources: &crate::text::Sources,
    ) -> Vec<String> {
        let mut faults = Vec::new();
        for (word, entry) in self.lexicon.words.iter().enumerate() {
            self.is_own = !sources.is_built_in(entry.signature.span);
            for wording in entry.wordings.iter().filter(|it| !it.pieces.is_empty()) {
                let fault = self.add_form(word, entry, wording).err();
                faults.extend(fault.map(|fault| format!("`{}`: {fault}", entry.signature.name)));
            }
            self.add_keyword_name(word, entry);
        }
        self.is_own = false;
        for name in program.subtypes.words() {
            let (shape, many) = (text(&name.replace(' ', "_")), plural(name));
            let piece = if many == name {
                Piece::Text(many)
            } else {
                Piece::Inflection(name.to_owned(), many)
            };
            self.add_word("subtype", piece, &shape);
            self.add_word("subtype_name", Piece::Text(name.to_owned()), &shape);
        }
        for name in program.counters.words() {
            self.add_word(
                "counter",
                Piece::Text(name.replace('_', " ")),
                &text(&format!("#{name}")),
            );
        }
        faults
    }

    fn add_word(&mut self, category: &str, piece: Piece, shape: &Term) {
        // With no slot and no note, nothing can be wrong with it.
        _ = self.add(category, &[piece], shape, Vec::new(), &[]);
    }

    /// "With flashback" names a keyword and leaves out its arguments.
    fn add_keyword_name(&mut self, word: WordId, entry: &Entry) {
        if entry.signature.kind().is_none() && !entry.wordings.is_empty() {
            let name = &entry.signature.name;
            let bare = entry.defaults.iter().cloned().collect::<Option<Vec<_>>>();
            let shape = bare.map_or_else(|| text(name), |parts| Term::new(Head::Word(word), parts));
            self.add_word("keyword_name", Piece::Text(name.replace('_', " ")), &shape);
        }
    }

    fn add_form(&mut self, word: WordId, entry: &Entry, wording: &Wording) -> Result<(), String> {
        let (signature, label) = (&entry.signature, wording.label.as_str());
        let mut pieces = wording.pieces.clone();
        let mut given: Vec<_> = entry.defaults.clone();
        let mut holes = Vec::new();
        let first = match pieces.first() {
            Some(Piece::Slot { name, category }) if matches!(&**category, "" | "you") => {
                signature.position(name)
            }
            _ => None,
        };
        let is_derived = label.is_empty() || LABELS.contains(&label);
        let (category, register) = match is_derived {
            true => usual_category(entry, wording, first.map(|at| signature.inputs[at].sort)),
            false => (label, None),
        };
        if let (Some(register), Some(at)) = (register, first) {
            given[at] = Some(atom(register));
            // "You gain 3 life" is never said as an order.
            if matches!(pieces.remove(0), Piece::Slot { category, .. } if category == "you") {
                pieces.insert(0, Piece::Note("~!order".into()));
            }
        }
        if matches!(label, "static" | "lasting") {
            pieces.insert(
                0,
                Piece::Note(format!("{}lasting", if label == "static" { '!' } else { '?' })),
            );
        }
        name_slots(&mut pieces, entry, &mut given, &mut holes);
        let parts =
            given.into_iter().collect::<Option<Vec<_>>>().ok_or("a parameter is left out")?;
        let call = match signature.denotes {
            _ if signature.name.starts_with(char::is_uppercase) => text(&signature.name),
            Denotes::Mark(_) => return Err("a mark has no wording".into()),
            _ => Term::new(Head::Word(word), parts),
        };
        let shape = match label {
            "not" => form(if signature.result == Sort::Bool { "not" } else { "!" }, [call]),
            _ => call,
        };
        let mut referents = wording.referents.clone();
        if signature.kind() == Some(FunctionKind::Pattern) {
            referents.clear();
        } else if is_derived && matches!(category, "object" | "player") && referents.is_empty() {
            let is_one = matches!(signature.result, Sort::One(_));
            pieces.insert(0, Piece::Note(if is_one { "one" } else { "many" }.into()));
            referents.push(Referent::parse("result")?);
        }
        self.add(category, &pieces, &shape, holes, &referents)
    }
}

/// Gives each slot its hole and its category.
fn name_slots(
    pieces: &mut [Piece],
    entry: &Entry,
    given: &mut [Option<Term>],
    holes: &mut Vec<String>,
) {
    for piece in pieces {
        let (name, category) = match piece {
            Piece::Slot { name, category } => (name, Some(category)),
            Piece::Fixed { name, .. } => (name, None),
            Piece::Choice(choices) => {
                choices.iter_mut().for_each(|it| name_slots(it, entry, given, holes));
                continue;
            }
            _ => continue,
        };
        let Some(at) = entry.signature.position(name) else { continue };
        holes.extend((!holes.contains(name)).then(|| name.clone()));
        given[at] = holes.iter().position(|it| it == name).map(hole);
        if let Some(category) = category {
            let sort = entry.signature.inputs[at].sort;
            *category = match (category.as_str(), super::lexicon::subject(sort)) {
                ("'s", Subject::Player) => "whose",
                ("'s", _) => "its",
                ("" | "you", _) => slot_category(sort).unwrap_or_default(),
                _ => continue,
            }
            .into();
        }
    }
}

/// A form's category, and what stands for its first slot if a sentence supplies that.
fn usual_category(
    entry: &Entry,
    wording: &Wording,
    first: Option<Sort>,
) -> (&'static str, Option<&'static str>) {
    let signature = &entry.signature;
    let subject = first.map(super::lexicon::subject);
    let kind =
        signature.kind().map(|it| if wording.label == "result" { FunctionKind::Value } else { it });
    match (kind, subject) {
        (None, _) => ("keyword", None),
        (Some(FunctionKind::Action), Some(Subject::Player) | None) => ("deed", Some("actor")),
        (Some(FunctionKind::Action), _) => ("act", Some("subject")),
        (Some(FunctionKind::Effect), None) => ("effect", None),
        (Some(FunctionKind::Effect), Some(Subject::Player)) => ("right", Some("subject")),
        (Some(FunctionKind::Effect), _) => ("predicate", Some("subject")),
        (Some(FunctionKind::Pattern), None) => ("event", None),
        (Some(FunctionKind::Pattern), Some(Subject::Player)) => ("doing", Some("subject")),
        (Some(FunctionKind::Pattern), _) => ("happening", Some("subject")),
        (Some(FunctionKind::Filter), _) => match (wording.pieces.first(), wording.pieces.last()) {
            (Some(Piece::Noun), _) => ("after", None),
            (_, Some(Piece::Noun)) => ("adjective", None),
            _ if signature.result == Sort::Filter(Subject::Player) => ("player_head", None),
            _ => ("head", None),
        },
        (Some(FunctionKind::Value), _) => {
            let category = match signature.result {
                Sort::One(Subject::Player) | Sort::Many(Subject::Player) => "player",
                Sort::One(_) | Sort::Many(_) => "object",
                Sort::Int => "quantity",
                Sort::Bool => "fact",
                Sort::Count => "quota",
                Sort::CardType => "card_type",
                Sort::Token => "token_name",
                Sort::Pattern => "until",
                other => slot_category(other).unwrap_or("nothing"),
            };
            (category, None)
        }
    }
}

/// How a parameter is said, unless its slot names a manner.
pub(crate) fn slot_category(sort: Sort) -> Option<&'static str> {
    Some(match sort {
        Sort::One(Subject::Player) | Sort::Many(Subject::Player) => "players",
        Sort::One(Subject::Thing) | Sort::Many(Subject::Thing) => "things",
        Sort::One(_) | Sort::Many(_) => "objects",
        Sort::Filter(Subject::Player) => "a_player",
        Sort::Filter(Subject::Thing) => "a_thing",
        Sort::Filter(_) => "a",
        Sort::Pattern => "event",
        Sort::Int => "figure",
        Sort::Count => "count",
        Sort::Bool => "condition",
        Sort::Mana => "mana",
        Sort::Size => "boost",
        Sort::Counter => "counter",
        Sort::Cost => "price",
        Sort::Description => "description",
        Sort::Token => "copy",
        Sort::Ability => "ability",
        Sort::Keyword => "keyword_name",
        Sort::Color => "color",
        Sort::CardType => "card_type",
        Sort::Supertype => "supertype",
        Sort::Subtype => "subtype_name",
        Sort::Zone => "zone",
        _ => return None,
    })
}
