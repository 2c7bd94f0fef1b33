//! Checks `says` clauses, and records each definition's signature for the English grammar.

use super::Checker;
use super::declare::{DefId, Meaning};
use super::types::Ty;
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
        let inputs = def.parameters.iter().zip(self.wanted_by(id)).map(|(parameter, ty)| Input {
            name: parameter.name.to_owned(),
            sort: sort(&ty),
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
        if !label.is_empty() && !of.labels().contains(&label) {
            let what = format!("a label that `{}` can have", of.name);
            return Err(unknown(label, &what, of.labels().iter().copied()));
        }
        for (name, noun) in &wording.referents {
            let is_field = matches!(of.denotes, Denotes::Event(_)) && of.position(name).is_some();
            let is_result = name == "result"
                && of.kind() == Some(FunctionKind::Action)
                && matches!(of.result, Sort::One(_) | Sort::Many(_));
            if !is_field && !is_result {
                return Err(format!(
                    "`{name}` is neither an event's field nor an action's `result` to refer to"
                ));
            }
            match noun {
                Some(noun) if !self.is_defined(noun) => return Err(unknown(noun, "a noun", [])),
                None if is_result => return Err("write `result as NOUN`".into()),
                _ => {}
            }
        }
        wording.phrases.iter().try_for_each(|phrase| self.check_phrase(phrase, of))
    }

    fn is_defined(&self, name: &str) -> bool {
        self.tiers.iter().any(|tier| tier.contains_key(name))
    }

    fn check_phrase(&self, phrase: &[Piece], of: &Signature) -> Result<(), String> {
        let mut given = Vec::new();
        for (at, piece) in phrase.iter().enumerate() {
            let name = match piece {
                Piece::Slot { name, .. } | Piece::Fixed { name, .. } => name,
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
                Piece::Slot { manners, .. } => {
                    let known = (input.sort.manners())
                        .ok_or(format!("the type of `{name}` has no English, so is no slot"))?;
                    if let Some(odd) = manners.iter().find(|it| !known.contains(&it.as_str())) {
                        let what = format!("a way to say `{name}`");
                        return Err(unknown(odd, &what, known.iter().copied()));
                    }
                    if manners.iter().any(|manner| manner == "their") {
                        continue;
                    }
                }
                Piece::Fixed { value, .. } => {
                    let is_known = ["true", "false", "this", "you", "nothing"].contains(&&**value)
                        || value.parse::<i32>().is_ok()
                        || self.program.subtypes.find(value).is_some()
                        || self.is_defined(value);
                    if !is_known {
                        return Err(unknown(value, "a number or a defined word", []));
                    }
                }
                _ => {}
            }
            if given.contains(&name) {
                return Err(format!("`{name}` is given twice"));
            }
            given.push(name);
        }
        match of.inputs.iter().find(|input| !input.optional && !given.contains(&&input.name)) {
            Some(missing) => Err(format!("this form leaves out `{}`", missing.name)),
            None => Ok(()),
        }
    }
}
