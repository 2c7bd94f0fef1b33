//! Checks `says` clauses, and records each definition's signature for the English grammar.

use super::Checker;
use super::declare::{DefId, Meaning};
use super::types::Ty;
use crate::english::{LABELS, categories, slot_category};
use crate::ir::{Denotes, FunctionKind, Input, Signature, Sort, Subject};
use crate::syntax::wording::{Piece, Wording};
use crate::text::{Diagnostic, Span, suggest};

fn subject(ty: &Ty) -> Option<Subject> {
    match ty {
        Ty::Player => Some(Subject::Player),
        Ty::Thing => Some(Subject::Thing),
        Ty::Var => Some(Subject::Any),
        _ => ty.is_object().then_some(Subject::Object),
    }
}

pub(crate) fn sort(ty: &Ty) -> Sort {
    match ty {
        _ if ty.is_pattern() => Sort::Pattern,
        Ty::Filter(inner) => subject(inner).map_or_else(|| sort(inner), Sort::Filter),
        Ty::List(inner) if **inner == Ty::Counter => Sort::Counter,
        Ty::List(inner) => subject(inner).map_or(Sort::Wordless, Sort::Many),
        Ty::Int => Sort::Int,
        Ty::Count => Sort::Count,
        Ty::Bool => Sort::Bool,
        Ty::Mana => Sort::Mana,
        Ty::Size => Sort::Size,
        Ty::Counter => Sort::Counter,
        Ty::Cost => Sort::Cost,
        Ty::Description => Sort::Description,
        Ty::Token => Sort::Token,
        Ty::Ability => Sort::Ability,
        Ty::Keyword => Sort::Keyword,
        Ty::Color => Sort::Color,
        Ty::CardType => Sort::CardType,
        Ty::Supertype => Sort::Supertype,
        Ty::Subtype => Sort::Subtype,
        Ty::Zone => Sort::Zone,
        _ => subject(ty).map_or(Sort::Wordless, Sort::One),
    }
}

fn unknown<'a>(name: &str, what: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let hint = suggest(name, known).map(|near| format!("; did you mean `{near}`?"));
    format!("`{name}` is not {what}{}", hint.unwrap_or_default())
}

impl Checker<'_> {
    /// A faulty form is reported and left out. Its definition still works in games.
    pub(super) fn check_wordings(&mut self, is_wanted: impl Fn(Span) -> bool) {
        for id in 0..self.defs.len() {
            if !is_wanted(self.defs[id].name.span) {
                continue;
            }
            let Some(mut signature) = self.worded_signature(id) else { continue };
            for form in self.defs[id].syntax.iter().flat_map(|syntax| &syntax.says) {
                match Wording::parse(form).and_then(|it| self.check_wording(&it, &signature)) {
                    Ok(()) => signature.says.push(form.clone()),
                    Err(fault) => self.diagnostics.push(
                        Diagnostic::error("invalid-wording", self.defs[id].name.span, fault)
                            .with_label(format!("in its form \"{form}\"")),
                    ),
                }
            }
            self.program.signatures.push(signature);
        }
    }

    fn worded_signature(&self, id: DefId) -> Option<Signature> {
        let def = Some(&self.defs[id]).filter(|def| !def.failed)?;
        let denotes = match def.meaning {
            Meaning::Function(kind, function) => Denotes::Function(kind, function?),
            Meaning::Primitive(kind, primitive) => Denotes::Primitive(kind, primitive),
            Meaning::Word(word) => Denotes::Word(word),
            Meaning::Keyword(keyword) => Denotes::Keyword(keyword),
            Meaning::Event(kind) => Denotes::Event(kind),
            Meaning::Mark(mark) => Denotes::Mark(mark),
            Meaning::Broken => return None,
        };
        let inputs = def.parameters.iter().zip(&def.wanted).map(|(parameter, ty)| Input {
            name: parameter.name.to_string(),
            sort: sort(ty),
            optional: parameter.optional,
            default: parameter.default,
            ty: self.show(&parameter.ty),
        });
        Some(Signature {
            name: def.name.text.clone(),
            denotes,
            inputs: inputs.collect(),
            result: def.result.as_ref().map_or(Sort::Wordless, sort),
            says: Vec::new(),
            gives: def.result.as_ref().filter(|ty| **ty != Ty::Unit).map(|ty| self.show(ty)),
            doc: def.doc.to_owned(),
            span: def.name.span,
        })
    }

    fn check_wording(&self, wording: &Wording, of: &Signature) -> Result<(), String> {
        let label = wording.label.as_str();
        if !label.is_empty() && !LABELS.contains(&label) && !categories().contains(label) {
            return Err(unknown(label, "a label", categories().iter().copied().chain(LABELS)));
        }
        for referent in &wording.referents {
            let name = &referent.what;
            let is_field = matches!(of.denotes, Denotes::Event(_)) && of.position(name).is_some();
            let is_slot = name.strip_prefix('$').is_some_and(|it| of.position(it).is_some());
            if !is_field && !is_slot && !["result", "actor", "subject"].contains(&name.as_str()) {
                return Err(format!(
                    "`{name}` is neither an event's field nor an action's `result` to refer to"
                ));
            }
        }
        let given = self.check_phrase(&wording.pieces, of, Vec::new())?;
        let is_missing = |input: &&Input| !input.optional && !given.contains(&&*input.name);
        match of.inputs.iter().find(is_missing).filter(|_| !wording.pieces.is_empty()) {
            Some(missing) => Err(format!("this form leaves out `{}`", missing.name)),
            None => Ok(()),
        }
    }

    /// Adds the parameters that the phrase gives, whichever of its optional parts are there.
    fn check_phrase<'p>(
        &self,
        phrase: &'p [Piece],
        of: &Signature,
        mut given: Vec<&'p str>,
    ) -> Result<Vec<&'p str>, String> {
        for (at, piece) in phrase.iter().enumerate() {
            let name = match piece {
                Piece::Slot { name, .. } | Piece::Fixed { name, .. } => name.as_str(),
                Piece::Choice(choices) => {
                    let each = choices.iter().map(|it| self.check_phrase(it, of, given.clone()));
                    let each = each.collect::<Result<Vec<_>, _>>()?;
                    given = each[0].clone();
                    given.retain(|name| each.iter().all(|it| it.contains(name)));
                    continue;
                }
                Piece::Noun if of.kind() != Some(FunctionKind::Filter) => {
                    return Err("only a filter has a `_` for its noun".into());
                }
                Piece::Noun if (at == 0) == (at + 1 == phrase.len()) => {
                    return Err("`_` goes before or after the other words".into());
                }
                _ => continue,
            };
            let Some(input) = of.position(name).map(|at| &of.inputs[at]) else {
                let what = format!("a parameter of `{}`", of.name);
                return Err(unknown(name, &what, of.inputs.iter().map(|it| it.name.as_str())));
            };
            match piece {
                Piece::Slot { category, .. } => check_manner(category, input)?,
                Piece::Fixed { value, .. } if !self.is_argument(value) => {
                    return Err(unknown(value, "a number or a defined word", []));
                }
                _ => {}
            }
            if given.contains(&name) {
                return Err(format!("`{name}` is given twice"));
            }
            given.push(name);
        }
        Ok(given)
    }

    /// Only a single word is looked up. A longer expression is read with the grammar.
    fn is_argument(&self, value: &str) -> bool {
        let reserved =
            ["true", "false", "this", "you", "nothing", "anything", "actor", "subject", "it", "X"];
        !value.chars().all(|it| it.is_alphanumeric() || it == '_')
            || reserved.contains(&value)
            || value.parse::<i32>().is_ok()
            || self.program.subtypes.find(value).is_some()
            || self.tiers.iter().any(|tier| tier.contains_key(value))
    }
}

fn check_manner(manner: &str, input: &Input) -> Result<(), String> {
    let name = &input.name;
    match manner {
        "" if slot_category(input.sort).is_none() => {
            Err(format!("the type of `{name}` has no English, so is no slot"))
        }
        "" | "'s" | "you" => Ok(()),
        _ if categories().contains(manner) => Ok(()),
        _ => Err(unknown(manner, &format!("a way to say `{name}`"), categories().iter().copied())),
    }
}
