//! Reads definitions. A standard word that the program has already stays one word, so that a
//! bundle's `flying` is the `flying` of every script beside it.

use super::{Checked, Importer, entry, ill_formed, intern, within};
use crate::bundle::Refusal;
use crate::bundle::document as doc;
use crate::bundle::shape::Shape;
use crate::check::{Ty, sort};
use crate::ir::*;
use crate::text::Span;
use foldhash::HashMap;

/// What a definition of the document stands for in the program.
pub(super) struct Bound {
    pub name: doc::Text,
    pub meaning: Meaning,
    /// Whether the program had it already.
    is_linked: bool,
    pub takes: Vec<(doc::Text, Shape)>,
    pub gives: Shape,
    /// The arguments for the parameters that the word has gained since the document was written.
    pub padding: Vec<NodeId>,
}

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Known(Denotes),
    /// A function whose code may not have been read yet.
    Pending(FunctionKind, doc::NodeAt),
}

fn parse(text: &str) -> Checked<Ty> {
    Ty::parse(text).map_or_else(|| ill_formed(format!("`{text}` is not a type")), Ok)
}

fn about(stored: &doc::Definition, span: Span) -> About {
    About {
        name: stored.name.to_string(),
        parameters: stored.parameters.iter().map(|it| it.name.to_string()).collect(),
        doc: stored.doc.to_string(),
        says: stored.says.iter().map(ToString::to_string).collect(),
        span,
    }
}

impl Importer<'_> {
    /// Gives each definition its meaning, before any code is read.
    pub(super) fn declare(&mut self, definitions: &[doc::Definition]) -> Checked<()> {
        let mut standard = HashMap::<_, Vec<_>>::default();
        for (at, signature) in self.program.signatures.iter().enumerate() {
            if self.sources.is_stdlib(signature.span) {
                standard.entry(signature.name.clone()).or_default().push(at);
            }
        }
        for stored in definitions {
            let namesakes = standard.get(&*stored.name).filter(|_| stored.standard);
            let bound = self.bind(stored, namesakes.map_or(&[], Vec::as_slice));
            self.definitions.push(within(bound, || format!("`{}`", stored.name))?);
        }
        Ok(())
    }

    fn bind(&mut self, stored: &doc::Definition, namesakes: &[usize]) -> Checked<Bound> {
        if stored.parameters.len() > crate::check::MOST_PARAMETERS {
            return ill_formed("there are too many parameters");
        }
        let mut takes = Vec::new();
        for parameter in &stored.parameters {
            let ty = parse(&parameter.ty)?;
            takes.push((parameter.name.clone(), Shape::fitting(&ty)));
            if matches!(stored.meaning, doc::Meaning::Event { .. }) {
                intern(&mut self.program.fields, &parameter.name)?;
            }
        }
        let gives = match (&stored.meaning, &stored.result) {
            (doc::Meaning::Default(_), _) => Shape::ANY,
            (_, None) => Shape::STATEMENT,
            (_, Some(result)) => Shape::of(&parse(result)?),
        };
        let signatures = namesakes.iter().map(|at| &self.program.signatures[*at]);
        let same = signatures.filter(|it| self.is_same_word(stored, it));
        let (meaning, is_linked, padding) = match same.min_by_key(|it| it.inputs.len()) {
            Some(signature) => {
                let defaults = stored.parameters.iter().zip(&signature.inputs);
                let defaults = defaults.filter_map(|(old, new)| old.default.zip(new.default));
                self.defaults.extend(defaults);
                let gained = signature.inputs.iter().skip(stored.parameters.len());
                let padding = gained.filter_map(|input| input.default).collect();
                (Meaning::Known(signature.denotes), true, padding)
            }
            None => {
                let mut padding = Vec::new();
                (self.new_meaning(stored, &mut padding)?, false, padding)
            }
        };
        Ok(Bound { name: stored.name.clone(), meaning, is_linked, takes, gives, padding })
    }

    fn is_same_word(&self, stored: &doc::Definition, known: &Signature) -> bool {
        use doc::Meaning as Stored;
        let role = |card: CardId| self.program[card].role;
        let is_same_kind = match (&stored.meaning, known.denotes) {
            (Stored::Event { .. }, Denotes::Event(_)) => return true,
            (
                Stored::Function { kind, .. } | Stored::Primitive(kind),
                Denotes::Function(other, _) | Denotes::Primitive(other, _),
            ) => *kind == other,
            (Stored::Token(_), Denotes::Word(Word::Definition(id))) => role(id) == CardRole::Token,
            (Stored::Designation { .. }, Denotes::Word(Word::Definition(id))) => {
                role(id) != CardRole::Token
            }
            (Stored::Word(_), Denotes::Word(word)) => !matches!(word, Word::Definition(_)),
            (Stored::Keyword(_), Denotes::Keyword(_)) | (Stored::Mark, Denotes::Mark(_)) => true,
            _ => false,
        };
        let Some((old, gained)) = known.inputs.split_at_checked(stored.parameters.len()) else {
            return false;
        };
        is_same_kind
            && old.iter().zip(&stored.parameters).all(|(known, stored)| *known.ty == *stored.ty)
            && gained.iter().all(|input| input.default.is_some())
    }

    fn new_meaning(
        &mut self,
        stored: &doc::Definition,
        padding: &mut Vec<NodeId>,
    ) -> Checked<Meaning> {
        let (name, span) = (&*stored.name, self.span(stored.place)?);
        let mut reserve_card = |role| {
            let faces = vec![Face { name: name.into(), span, ..Face::default() }];
            self.program.cards.push(CardDef { role, layout: Layout::Normal, faces });
            Denotes::Word(Word::Definition(CardId(self.program.cards.len() as u32 - 1)))
        };
        Ok(Meaning::Known(match stored.meaning {
            doc::Meaning::Function { kind, body } => return Ok(Meaning::Pending(kind, body)),
            doc::Meaning::Default(body) => return Ok(Meaning::Pending(FunctionKind::Value, body)),
            doc::Meaning::Token(_) => reserve_card(CardRole::Token),
            doc::Meaning::Designation { unique, .. } => {
                reserve_card(CardRole::Designation { unique })
            }
            doc::Meaning::Primitive(kind) => {
                let given = stored.parameters.len();
                let mut all = Primitive::ALL.iter();
                let Some((_, count, primitive)) = all.find(|it| it.0 == name && it.1 >= given)
                else {
                    return Err(self.lacks(&format!("primitive `{name}` with {given} parameters")));
                };
                for _ in given..*count {
                    padding.push(self.add(Node::Nothing, Shape::ANY, span)?);
                }
                Denotes::Primitive(kind, *primitive)
            }
            doc::Meaning::Word(doc::Word::Definition(_)) => {
                return ill_formed("one definition cannot be a name for another");
            }
            doc::Meaning::Word(ref word) => Denotes::Word(self.word(word)?),
            doc::Meaning::Keyword(_) => {
                let about = about(stored, span);
                self.program.keywords.push(KeywordDef { about, abilities: Vec::new() });
                Denotes::Keyword(KeywordId(self.program.keywords.len() as u32 - 1))
            }
            doc::Meaning::Event { builtin: true } => {
                let known = self.program.events.find(name).map(EventKind);
                let lacks = || self.lacks(&format!("event `{name}`"));
                Denotes::Event(known.filter(|kind| kind.is_builtin()).ok_or_else(lacks)?)
            }
            doc::Meaning::Event { builtin: false } => match self.program.new_event(name) {
                Some(kind) => Denotes::Event(kind),
                None => return ill_formed("there are too many kinds of event"),
            },
            doc::Meaning::Mark if stored.parameters.len() != 1 => {
                return ill_formed("a mark has one parameter");
            }
            doc::Meaning::Mark => Denotes::Mark(self.new_link(name.to_owned())),
        }))
    }

    fn lacks(&self, what: &str) -> Refusal {
        let (theirs, ours) = (&*self.written_by, env!("CARGO_PKG_VERSION"));
        match theirs == ours {
            true => Refusal::IllFormed(format!("there is no {what}")),
            false => Refusal::Newer(format!("release {theirs} wrote it, and {ours} has no {what}")),
        }
    }

    /// What a definition denotes. A function is added here, before its first call.
    pub(super) fn denotes(&mut self, at: doc::DefinitionAt) -> Checked<Denotes> {
        let (kind, body) = match entry(&self.definitions, at, "definition")?.meaning {
            Meaning::Known(denotes) => return Ok(denotes),
            Meaning::Pending(kind, body) => (kind, self.node(body)?),
        };
        let denotes = Denotes::Function(kind, FunctionId(self.program.functions.len() as u32));
        let name = self.definitions[at as usize].name.to_string();
        let about = About { name, span: self.program.span(body), ..About::default() };
        self.program.functions.push(FunctionDef { about, kind, body });
        self.definitions[at as usize].meaning = Meaning::Known(denotes);
        Ok(denotes)
    }

    /// Fills in the definitions that are new to the program, and gives their signatures.
    pub(super) fn define(&mut self, definitions: Vec<doc::Definition>) -> Checked<Vec<Signature>> {
        let mut signatures = Vec::new();
        for (at, stored) in (0..).zip(definitions) {
            let name = stored.name.clone();
            signatures.extend(within(self.fill_in(at, stored), || format!("`{name}`"))?);
        }
        Ok(signatures)
    }

    fn fill_in(&mut self, at: u32, stored: doc::Definition) -> Checked<Option<Signature>> {
        let (denotes, span) = (self.denotes(at)?, self.span(stored.place)?);
        let result = stored.result.as_deref().map(parse).transpose()?;
        if let doc::Meaning::Function { kind, body } = stored.meaning {
            let body = self.typed(body, result.as_ref().map_or(Shape::ANY, Shape::fitting))?;
            if !matches!(kind, FunctionKind::Action | FunctionKind::Effect) {
                self.pure(body)?;
            }
        }
        if self.definitions[at as usize].is_linked {
            return Ok(None);
        }
        let signature = self.signature(&stored, denotes, result.as_ref(), span)?;
        match (denotes, &stored.meaning) {
            (_, doc::Meaning::Default(_)) => return Ok(None),
            (Denotes::Function(_, id), _) => {
                self.program.functions[id.0 as usize].about = about(&stored, span);
            }
            _ => {}
        }
        match (denotes, stored.meaning) {
            (Denotes::Keyword(id), doc::Meaning::Keyword(lines)) => {
                self.program.keywords[id.0 as usize].abilities = self.lines(lines)?;
            }
            (
                Denotes::Word(Word::Definition(id)),
                doc::Meaning::Token(card) | doc::Meaning::Designation { card, .. },
            ) => self.program.cards[id.0 as usize] = self.card(card, self.program[id].role)?,
            _ => {}
        }
        Ok(Some(signature))
    }

    fn signature(
        &mut self,
        stored: &doc::Definition,
        denotes: Denotes,
        result: Option<&Ty>,
        span: Span,
    ) -> Checked<Signature> {
        let is_event = matches!(denotes, Denotes::Event(_));
        let mut inputs = Vec::new();
        for doc::Parameter { name, ty: written, default } in &stored.parameters {
            let ty = parse(written)?;
            inputs.push(Input {
                name: name.to_string(),
                optional: is_event || default.is_some(),
                default: default.map(|node| self.typed(node, Shape::fitting(&ty))).transpose()?,
                sort: sort(&if is_event { Ty::filter(ty) } else { ty }),
                ty: written.to_string(),
            });
        }
        if let Denotes::Primitive(_, primitive) = denotes {
            let count = primitive.parameter_count();
            for at in inputs.len()..count {
                let (name, ty) = (format!("parameter_{at}"), "T".to_owned());
                let default = Some(self.add(Node::Nothing, Shape::ANY, span)?);
                inputs.push(Input { name, sort: Sort::Wordless, optional: true, default, ty });
            }
        }
        Ok(Signature {
            name: stored.name.to_string(),
            denotes,
            inputs,
            result: result.map_or(Sort::Wordless, sort),
            says: stored.says.iter().map(ToString::to_string).collect(),
            gives: stored.result.as_deref().map(Into::into),
            doc: stored.doc.to_string(),
            span,
        })
    }
}
