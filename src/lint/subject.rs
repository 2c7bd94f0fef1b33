//! One card or definition, as written and as compiled.

use super::Linter;
use crate::ir::*;
use crate::syntax::ast::{self, Body, Item, ItemKind, Line, LineKind, Name};
use crate::text::Span;

/// What an item became.
#[derive(Clone, Copy)]
pub(crate) enum Compiled {
    Card(CardId),
    Keyword(KeywordId),
    Function(FunctionId),
    /// An index into the program's intrinsics.
    Intrinsic(usize),
}

pub(super) struct Subject<'a> {
    pub linter: &'a Linter<'a>,
    pub program: &'a Program,
    pub item: &'a Item,
    /// Those of a card or a token.
    pub faces: Vec<Side<'a>>,
    /// Every node of its own, with the abilities that it grants.
    pub nodes: Vec<NodeId>,
    /// Every ability that is written in it, however deep.
    pub abilities: Vec<&'a AbilityDef>,
}

/// One face.
pub(super) struct Side<'a> {
    pub card: &'a CardDef,
    pub face: &'a Face,
    pub name: &'a Name,
    pub lines: &'a [Line],
    pub is_second: bool,
    /// The abilities that are written out on it, each with its nodes.
    pub written: Vec<(&'a AbilityDef, Vec<NodeId>)>,
    /// Its abilities, with those of its keywords.
    pub abilities: Vec<&'a AbilityDef>,
}

impl<'a> Subject<'a> {
    pub fn new(
        linter: &'a Linter<'a>,
        program: &'a Program,
        item: &'a Item,
        compiled: Compiled,
    ) -> Subject<'a> {
        let (faces, nodes, abilities) = (Vec::new(), Vec::with_capacity(64), Vec::new());
        let mut subject = Subject { linter, program, item, faces, nodes, abilities };
        match compiled {
            Compiled::Card(id) => {
                program[id].faces.iter().for_each(|face| subject.add_lines(&face.abilities));
                subject.faces = sides(item, &program[id], program);
            }
            Compiled::Keyword(id) => subject.add_lines(&program[id].abilities),
            Compiled::Intrinsic(at) => subject.add_lines(&program.intrinsics[at].abilities),
            Compiled::Function(id) => subject.add_code(vec![program[id].body]),
        }
        subject
    }

    fn add_lines(&mut self, lines: &[AbilityUse]) {
        for line in lines {
            match line {
                AbilityUse::Ability(id) => {
                    self.abilities.push(&self.program[*id]);
                    self.add_code(self.program[*id].roots());
                }
                AbilityUse::Keyword(_, arguments) => self.add_code(arguments.to_vec()),
                AbilityUse::Parameter(_) => {}
            }
        }
    }

    fn add_code(&mut self, roots: Vec<NodeId>) {
        let program = self.program;
        for id in program.nodes_under(roots) {
            // The default of a parameter is written elsewhere.
            if !self.holds(program.span(id)) {
                continue;
            }
            self.nodes.push(id);
            match &program[id] {
                Node::Abilities(lines) => self.add_lines(lines),
                Node::Listen(ability) | Node::Reflexive { ability, .. } => {
                    self.abilities.push(&program[*ability]);
                }
                _ => {}
            }
        }
    }

    pub fn holds(&self, span: Span) -> bool {
        self.item.span.contains(span)
    }

    pub fn text(&self, span: Span) -> &'a str {
        self.linter.sources.text(span)
    }

    /// The name of the definition that a node calls, and the arguments.
    pub fn call(&self, node: NodeId) -> Option<(&'a str, &'a [NodeId])> {
        let Node::Call(function, arguments) = &self.program[node] else { return None };
        Some((&self.program[*function].about.name, arguments))
    }

    /// The first word of an ability.
    pub fn head(&self, ability: &AbilityDef) -> Span {
        let text = self.text(ability.span);
        let length = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
        Span { end: ability.span.start + length as u32, ..ability.span }
    }
}

fn sides<'a>(item: &'a Item, card: &'a CardDef, program: &'a Program) -> Vec<Side<'a>> {
    let front = match &item.kind {
        ItemKind::Card(name, lines)
        | ItemKind::Definition(ast::Definition { name, body: Body::Token(lines), .. }) => {
            (name, &lines[..])
        }
        _ => return Vec::new(),
    };
    let second = front.1.iter().find_map(|line| match &line.kind {
        LineKind::Face(_, name, lines) => Some((name, &lines[..])),
        _ => None,
    });
    let written = |line: &AbilityUse| match line {
        AbilityUse::Ability(id) => Some((&program[*id], program.nodes_under(program[*id].roots()))),
        _ => None,
    };
    (card.faces.iter().zip([front].into_iter().chain(second)).enumerate())
        .map(|(at, (face, (name, lines)))| Side {
            card,
            face,
            name,
            lines,
            is_second: at > 0,
            written: face.abilities.iter().filter_map(written).collect(),
            abilities: program.abilities_in(&face.abilities),
        })
        .collect()
}

impl Side<'_> {
    pub fn is(&self, kind: CardType) -> bool {
        self.face.types.contains(kind)
    }

    /// 110.4
    pub fn is_permanent(&self) -> bool {
        !self.is(CardType::Instant) && !self.is(CardType::Sorcery)
    }

    pub fn has_subtype(&self, name: &str, program: &Program) -> bool {
        self.face.subtypes.iter().any(|subtype| program.subtypes.word(subtype.0) == name)
    }

    pub fn line(&self, wanted: impl Fn(&LineKind) -> bool) -> Option<Span> {
        self.lines.iter().find(|line| wanted(&line.kind)).map(|line| line.span)
    }

    pub fn type_line(&self) -> Span {
        self.line(|kind| matches!(kind, LineKind::Type(_))).unwrap_or(self.name.span)
    }

    /// Its abilities, those that come with its types (305.6), and those that it grants.
    pub fn possible_abilities<'a>(&'a self, subject: &'a Subject) -> Vec<&'a AbilityDef> {
        let program = subject.program;
        let intrinsics = program.intrinsics.iter().filter(|intrinsic| match intrinsic.of {
            Word::Subtype(subtype) => self.face.subtypes.contains(&subtype),
            Word::CardType(kind) => self.is(kind),
            _ => false,
        });
        let intrinsic = intrinsics.flat_map(|it| program.abilities_in(&it.abilities));
        intrinsic.chain(self.abilities.iter().chain(&subject.abilities).copied()).collect()
    }

    /// Whether an effect of its own may give it other types or colours.
    pub fn changes(&self, layer: Layer, program: &Program) -> bool {
        let nodes = program.nodes_under(self.abilities.iter().flat_map(|it| it.roots()).collect());
        nodes.into_iter().any(|node| {
            program.does(node, Does::COPY_ON_ENTRY)
                || program.does(node, Does::CHANGE)
                    && [layer, Layer::Copy]
                        .iter()
                        .any(|it| program.facts(node).layers.contains(*it))
        })
    }
}

/// The word that a node is.
pub(super) fn word(node: &Node) -> Option<Word> {
    if let Node::Word(word) | Node::Printed(word) = node { Some(*word) } else { None }
}
