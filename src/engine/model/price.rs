//! Costs of the usual shapes, read off their code, so that no trial is needed to know who can pay.

use super::compiled_filter::{Compiler, Meaning, Scope};
use super::{Catalog, CompiledFilter, Operand, Value};
use crate::ir::{Batch, Choose, Local, Mana, Node, NodeId, Primitive, Symbol, Word, Zone};

#[derive(Debug, Default)]
pub(crate) struct Price {
    /// Generic, plain and hybrid symbols only.
    pub mana: Mana,
    pub parts: Vec<PricePart>,
}

#[derive(Debug)]
pub(crate) enum PricePart {
    Tap,
    Life(i64),
    /// The source is sacrificed, discarded or exiled.
    This {
        sacrificed: bool,
    },
    /// So are this many objects of the payer's choice.
    Chosen {
        count: usize,
        among: CompiledFilter,
        sacrificed: bool,
    },
    /// The cost that a variable holds.
    Passed(Local),
}

impl Mana {
    /// Whether each symbol is paid with exactly one mana, whatever made it.
    pub(crate) fn is_ordinary(&self) -> bool {
        self.symbols()
            .all(|(it, _)| matches!(it, Symbol::Generic | Symbol::Plain(_) | Symbol::Hybrid(..)))
    }
}

impl Catalog {
    /// `None` if the cost has a part of any other shape.
    pub fn price(&self, cost: NodeId) -> Option<&Price> {
        let read = || {
            let mut price = Price::default();
            price.add(&mut Compiler::new(&self.program), cost, Scope::Frame).map(|()| price)
        };
        self.prices.get(cost.0, read).as_ref()
    }
}

impl Price {
    fn add(&mut self, compiler: &mut Compiler, cost: NodeId, scope: Scope) -> Option<()> {
        compiler.resolve(cost, scope, &mut |compiler, meaning| match meaning {
            Meaning::Local(local) => self.push(PricePart::Passed(local)),
            Meaning::Code(Node::Nothing, _) => Some(()),
            Meaning::Code(Node::Mana(mana), _) => {
                mana.is_ordinary().then(|| self.mana.add_all(mana))
            }
            Meaning::Code(Node::TapSymbol, _) => self.push(PricePart::Tap),
            Meaning::Code(Node::Costs(parts), scope) => {
                parts.iter().try_for_each(|part| self.add(compiler, *part, scope))
            }
            Meaning::Code(Node::NamedCost(part, _), scope) => self.add(compiler, *part, scope),
            Meaning::Code(Node::ActionCost(action), scope) => {
                self.push(part_of(compiler, *action, scope)?)
            }
            _ => None,
        })
    }

    fn push(&mut self, part: PricePart) -> Option<()> {
        self.parts.push(part);
        Some(())
    }
}

fn is_payer(compiler: &mut Compiler, who: NodeId, scope: Scope) -> bool {
    matches!(compiler.operand(who, scope), Some(Operand::Actor))
}

fn constant(compiler: &mut Compiler, node: NodeId, scope: Scope) -> Option<Value> {
    if let Operand::Constant(value) = compiler.operand(node, scope)? { Some(value) } else { None }
}

fn part_of(compiler: &mut Compiler, action: NodeId, scope: Scope) -> Option<PricePart> {
    compiler.resolve(action, scope, &mut |compiler, meaning| {
        let Meaning::Code(node, scope) = meaning else { return None };
        let (batch, arguments) = match node {
            Node::For { item, list, body, together: true } if is_payer(compiler, *list, scope) => {
                return part_of(compiler, *body, Scope::Alias(*item, *list, &scope));
            }
            Node::Primitive(Primitive::Batch(batch), arguments) => (*batch, &arguments[..]),
            _ => return None,
        };
        match (batch, arguments) {
            (Batch::PayLife, [who, amount]) if is_payer(compiler, *who, scope) => {
                Some(PricePart::Life(constant(compiler, *amount, scope)?.int().max(0)))
            }
            (Batch::Sacrifice, [who, what]) if is_payer(compiler, *who, scope) => {
                given_up(compiler, *what, scope, true)
            }
            (Batch::Put, [what, to, details @ ..]) => {
                let to = constant(compiler, *to, scope)?.word()?;
                let is_plain = matches!(to, Word::Zone(Zone::Graveyard | Zone::Exile))
                    && details.iter().all(|detail| compiler.operand(*detail, scope).is_some());
                given_up(compiler, *what, scope, false).filter(|_| is_plain)
            }
            _ => None,
        }
    })
}

fn given_up(
    compiler: &mut Compiler,
    what: NodeId,
    scope: Scope,
    sacrificed: bool,
) -> Option<PricePart> {
    compiler.resolve(what, scope, &mut |compiler, meaning| match meaning {
        Meaning::Code(Node::This, _) => Some(PricePart::This { sacrificed }),
        Meaning::Code(Node::Primitive(Primitive::Choose(Choose::Among), arguments), scope) => {
            let [who, count, among] = arguments[..] else { return None };
            let Value::Int(count) = constant(compiler, count, scope)? else { return None };
            let (count, among) = (count.try_into().ok()?, compiler.compiled_filter(among, scope));
            is_payer(compiler, who, scope).then_some(PricePart::Chosen { count, among, sacrificed })
        }
        _ => None,
    })
}
