//! Works out a total cost, and pays it (118, 601.2f-h).

use crate::engine::ask::Asking;
use crate::engine::mana::{Charge, claims_of};
use crate::engine::*;
use crate::ir::{
    Does, EventKind, Field, Mana, Node, NodeId, Place, Primitive, Query, Rule, Symbol,
};
use std::rc::Rc;

/// No card has more of one hybrid symbol; any further ones are left to the payment.
const MOST_SYMBOLS_READ: u32 = 8;

/// A cost whose alternatives have been chosen.
#[derive(Clone)]
pub(super) struct TotalCost {
    payer: PlayerId,
    pub mana: Mana,
    /// For Phyrexian symbols that are known to be paid with life.
    life: i64,
    /// How much of the generic mana stands for X.
    for_x: u32,
    /// It has {X} among its symbols, or had before X was set.
    pub costs_x: bool,
    parts: Vec<Part>,
    /// Permanents that can each be tapped for {1}, and how many may be.
    tappable: Vec<(Vec<ObjectId>, u32)>,
}

#[derive(Clone)]
struct Part {
    /// {T}, {Q} or an action.
    code: Bound,
    name: Option<Place>,
}

#[derive(Default)]
pub(super) struct Receipt {
    pub spent: Mana,
    pub stand_ins: Vec<(Keywords, ObjectId)>,
    /// How many Phyrexian symbols were paid with life.
    pub with_life: u32,
    pub mana_sources: Vec<ObjectId>,
    /// The objects that paid each named cost.
    pub named: Vec<(Place, Value)>,
}

impl Receipt {
    pub fn record_in(&mut self, cast: &mut Cast) {
        (cast.spent, cast.with_life) = (std::mem::take(&mut self.spent), self.with_life);
        (cast.paid_with, cast.mana_sources) =
            (std::mem::take(&mut self.stand_ins), std::mem::take(&mut self.mana_sources));
    }
}

impl TotalCost {
    pub fn new(payer: PlayerId) -> TotalCost {
        TotalCost {
            payer,
            life: 0,
            for_x: 0,
            costs_x: false,
            mana: Mana::default(),
            parts: Vec::new(),
            tappable: Vec::new(),
        }
    }

    pub fn has_x(&self) -> bool {
        self.mana.count(Symbol::X) > 0
    }

    pub fn set_x(&mut self, x: i64) {
        let x = u32::try_from(x).unwrap_or(u32::MAX);
        self.costs_x = self.has_x();
        self.for_x = x.saturating_mul(self.mana.count(Symbol::X));
        self.mana = self.mana.with_x(x);
    }

    /// The same cost, with each way of choosing what its hybrid and Phyrexian symbols stand for.
    fn readings(&self, engine: &Engine) -> Run<Vec<TotalCost>> {
        let mut readings = vec![self.clone()];
        for (symbol, count) in self.mana.symbols() {
            let colors = symbol.types().iter().map(|color| (Some(Symbol::Plain(color)), 1, 0));
            // Each as a symbol, how many of it, and an amount of life.
            let halves: Vec<(Option<Symbol>, u32, i64)> = match symbol {
                Symbol::Hybrid(..) => colors.collect(),
                Symbol::TwoOr(_) => colors.chain([(Some(Symbol::Generic), 2, 0)]).collect(),
                Symbol::Phyrexian(..) => colors.chain([(None, 0, 2)]).collect(),
                _ => continue,
            };
            for _ in 0..count.min(MOST_SYMBOLS_READ) {
                let mut next: Vec<TotalCost> = Vec::new();
                for (mut reading, (half, amount, life)) in
                    readings.iter().flat_map(|r| halves.iter().map(|half| (r.clone(), *half)))
                {
                    engine.spend_fuel(1 + next.len() / 16)?;
                    reading.mana.take(symbol, 1);
                    half.into_iter().for_each(|half| reading.mana.add(half, amount));
                    reading.life += life;
                    if !next
                        .iter()
                        .any(|other| (&other.mana, other.life) == (&reading.mana, reading.life))
                    {
                        next.push(reading);
                    }
                }
                readings = next;
            }
        }
        Ok(readings)
    }

    /// What a coloured reduction cannot take from its colour, it takes from generic mana (118.7).
    fn reduce(&mut self, by: &Mana) {
        // An {X} that is not on the stack is 0 (107.3h).
        for (symbol, count) in by.symbols().filter(|(symbol, _)| *symbol != Symbol::X) {
            let mut left = count - self.mana.take(symbol, count);
            for color in symbol.types().iter() {
                left -= self.mana.take(Symbol::Plain(color), left);
            }
            self.mana.take(Symbol::Generic, left);
        }
    }
}

impl Engine<'_> {
    /// Adds a cost that is a value: mana, or a closure.
    pub(super) fn add_cost(
        &mut self,
        bill: &mut TotalCost,
        cost: &Value,
        context: &Context,
    ) -> Run<()> {
        match (cost.open(context), cost.mana()) {
            (Some(mut code), _) => {
                self.calling(|it| it.add_cost_node(bill, code.node, &mut code.frame))
            }
            (None, Some(mana)) => {
                bill.mana.add_all(&mana);
                Ok(())
            }
            (None, None) => unaffordable("it has no mana cost, and so cannot be paid for"), // 118.6
        }
    }

    pub(super) fn add_cost_node(
        &mut self,
        bill: &mut TotalCost,
        node: NodeId,
        frame: &mut Frame,
    ) -> Run<()> {
        let program = self.program;
        frame.context.actor = bill.payer;
        self.spend_fuel(8)?;
        match &program[node] {
            Node::Nothing => {}
            Node::Costs(parts) => {
                for part in parts {
                    self.add_cost_node(bill, *part, frame)?;
                }
            }
            Node::OneOf(options) => {
                let asking = Asking::new(bill.payer, Question::Cost, Some(frame.context.this));
                let number = self.ask_number(asking, 1, options.len() as i64)?;
                self.add_cost_node(bill, options[number as usize - 1], frame)?;
            }
            Node::CostTimes(cost, times) => {
                for _ in 0..self.eval(*times, frame)?.bounds().0 {
                    self.add_cost_node(bill, *cost, frame)?;
                }
            }
            Node::Primitive(Primitive::Query(Query::OrTapping), arguments) => {
                let x = u32::try_from(frame.context.home.x).unwrap_or(0);
                let mana = self.eval(arguments[0], frame)?.mana().unwrap_or_default();
                let permanents =
                    self.select(arguments[1], frame)?.iter().filter_map(Value::object).collect();
                bill.tappable.push((permanents, mana.with_x(x).count(Symbol::Generic)));
                bill.mana.add_all(&mana);
            }
            Node::Primitive(Primitive::Query(Query::AsUsual), _) => {
                return illegal("`as_usual` is no cost by itself");
            }
            Node::NamedCost(cost, place) => {
                let from = bill.parts.len();
                self.add_cost_node(bill, *cost, frame)?;
                bill.parts[from..].iter_mut().for_each(|part| part.name = Some(*place));
            }
            Node::TapSymbol | Node::UntapSymbol => {
                bill.parts.push(Part { code: Bound { node, frame: frame.clone() }, name: None })
            }
            Node::ActionCost(action) => bill
                .parts
                .push(Part { code: Bound { node: *action, frame: frame.clone() }, name: None }),
            _ => {
                let cost = self.eval(node, frame)?;
                self.add_cost(bill, &cost, &frame.context)?;
            }
        }
        Ok(())
    }

    /// Whether a cost, or a cost that it was given as an argument, mentions X.
    pub(super) fn mentions_x(&self, node: NodeId, locals: &[Value]) -> bool {
        let passed = |value: &Value| match value {
            Value::Code(node) => self.mentions_x(*node, &[]),
            Value::Closure(closure) => self.mentions_x(closure.node, &closure.locals),
            _ => false,
        };
        self.program.does(node, Does::READ_X)
            || self.program.does(node, Does::USE_LOCALS) && locals.iter().any(passed)
    }

    /// Increases, then reductions, then minimums (601.2f).
    pub(super) fn modify_cost(&mut self, bill: &mut TotalCost, purpose: &Event) -> Run<()> {
        if !self.state.derived.rules.may_hold(purpose.kind) {
            return Ok(());
        }
        for mut rule in self.rules_for(Rule::CostMore, purpose)? {
            self.add_cost_node(bill, rule.arguments[1], &mut rule.frame)?;
        }
        let (reduction, mut least) = (self.reduction_by(Rule::CostLess, purpose)?, 0);
        for mut rule in self.rules_for(Rule::CostAtLeast, purpose)? {
            least = least.max(self.eval(rule.arguments[1], &mut rule.frame)?.int());
        }
        let colored = self.reduction_by(Rule::CostLessColored, purpose)?;
        let floored = self.reduction_by(Rule::CostLessToOne, purpose)?;
        let mut x_symbol = None;
        for mut rule in self.rules_for(Rule::PayXWith, purpose)? {
            x_symbol = self
                .eval(rule.arguments[1], &mut rule.frame)?
                .mana()
                .and_then(|it| Some(it.symbols().next()?.0));
        }
        if reduction.is_empty()
            && least == 0
            && colored.is_empty()
            && floored.is_empty()
            && x_symbol.is_none()
        {
            return Ok(());
        }
        // How hybrid and Phyrexian symbols are paid is settled first (601.2b), so each way is tried.
        let mut readings = bill.readings(self)?;
        for reading in &mut readings {
            let generic = reading.mana.count(Symbol::Generic);
            let spare = u32::try_from(reading.mana.value() - 1).unwrap_or(0);
            reading.mana.take(Symbol::Generic, floored.count(Symbol::Generic).min(spare));
            colored.symbols().for_each(|(symbol, count)| _ = reading.mana.take(symbol, count));
            reading.reduce(&reduction);
            if let Some(symbol) = x_symbol {
                // A reduction comes off X first, which is the payer's better choice.
                let left =
                    reading.for_x.saturating_sub(generic - reading.mana.count(Symbol::Generic));
                let left = reading.mana.take(Symbol::Generic, left);
                reading.mana.add(symbol, left);
            }
            let short = least.saturating_sub(reading.mana.value());
            reading.mana.add(Symbol::Generic, u32::try_from(short).unwrap_or(0));
        }
        readings.sort_by_key(|reading| (reading.life, reading.mana.value()));
        let last = readings.len() - 1;
        for (at, reading) in readings.into_iter().enumerate() {
            let pay = |engine: &mut Self| {
                engine.pay_bill(reading.clone(), Some(purpose.clone())).map(|_| Value::Nothing)
            };
            if at == last || self.can(&pay)? {
                *bill = reading;
                break;
            }
        }
        Ok(())
    }

    fn reduction_by(&mut self, sort: Rule, purpose: &Event) -> Run<Mana> {
        let mut reduction = Mana::default();
        for mut rule in self.rules_for(sort, purpose)? {
            reduction.add_all(
                &self.eval(rule.arguments[1], &mut rule.frame)?.mana().unwrap_or_default(),
            );
        }
        Ok(reduction)
    }

    /// Whether the mana of a total cost is within reach, with these changes to it.
    pub(super) fn could_afford(&mut self, mut bill: TotalCost, purpose: &Event) -> Run<bool> {
        self.modify_cost(&mut bill, purpose)?;
        let charge = self.charge_for(&bill, Some(purpose.clone()))?;
        self.can_pay_mana(&charge)
    }

    fn charge_for(&mut self, bill: &TotalCost, purpose: Option<Event>) -> Run<Charge> {
        let spell = purpose
            .as_ref()
            .filter(|purpose| purpose.kind == EventKind::CASTS)
            .and_then(Event::what);
        let purpose =
            purpose.map(|it| if bill.costs_x { it.with(Field::COSTS_X, true) } else { it });
        let mut charge = Charge::new(bill.payer, bill.mana.clone(), purpose);
        if let Some(spell) = spell {
            self.find_stand_ins(spell, &mut charge)?;
        }
        for (permanents, most) in &bill.tappable {
            self.add_tappable(permanents, *most, &mut charge);
        }
        Ok(charge)
    }

    pub(super) fn pay_bill(&mut self, bill: TotalCost, purpose: Option<Event>) -> Run<Receipt> {
        self.with(|s| &mut s.paying, true, |engine| engine.choose_and_pay(bill, purpose))
    }

    /// Makes every choice first, so that mana abilities leave alone what the rest of the cost needs.
    fn choose_and_pay(&mut self, bill: TotalCost, purpose: Option<Event>) -> Run<Receipt> {
        let mut charge = self.charge_for(&bill, purpose)?;
        let life = Event::by(EventKind::LOSES_LIFE, bill.payer).with(Field::AMOUNT, bill.life);
        if bill.life > 0
            && (bill.life > self.state.player(bill.payer).life || self.is_forbidden(&life)?)
        {
            return unaffordable("there is not enough life");
        }
        charge.life = bill.life;
        let has_choices =
            bill.parts.iter().any(|part| self.program.does(part.code.node, Does::CHOOSE));
        if has_choices && self.probe.is_some() && !self.can_pay_mana(&charge)? {
            return unaffordable("there is not enough mana");
        }
        let mut receipt = Receipt::default();
        let mut ready = Vec::new();
        for part in bill.parts {
            ready.push((self.prepare_part(&part, &mut charge, &mut receipt)?, part));
        }
        if self.probe.is_some() && !self.can_pay_mana(&charge)? {
            return unaffordable("there is not enough mana");
        }
        self.commit_attempt()?;
        self.choose_stand_ins(&mut charge)?;
        self.scratch.spent_from.clear();
        receipt.spent = self.pay_mana(&charge)?;
        receipt.mana_sources = std::mem::take(&mut self.scratch.spent_from);
        receipt.stand_ins = charge.chosen_stand_ins();
        receipt.with_life =
            std::mem::take(&mut self.scratch.paid_with_life) + (bill.life / 2) as u32;
        self.perform(Vec::from_iter((bill.life > 0).then_some(life)))?;
        ready.sort_by_key(|(events, _)| {
            events.as_ref().is_none_or(|all| all.iter().any(|e| e.kind == EventKind::MOVES))
        });
        for (events, mut part) in ready {
            match events {
                Some(events) => _ = self.perform(events)?,
                None => {
                    let result = self.eval(part.code.node, &mut part.code.frame)?;
                    receipt.named.extend(part.name.map(|place| (place, result)));
                }
            }
        }
        Ok(receipt)
    }

    /// Checks one part of a cost and gives its events, unless it is more than one batch.
    fn prepare_part(
        &mut self,
        part: &Part,
        charge: &mut Charge,
        receipt: &mut Receipt,
    ) -> Run<Option<Vec<Event>>> {
        let Bound { node, frame } = &part.code;
        let strictly = |engine: &mut Self| {
            engine.with(|s| &mut s.strict, true, |e| e.eval(*node, &mut frame.clone()))
        };
        let events = match self.program[*node] {
            Node::TapSymbol | Node::UntapSymbol => {
                let (this, taps) = (frame.context.this, self.program[*node] == Node::TapSymbol);
                if let Some(reason) = self.objection_to_symbol(this, taps) {
                    return unaffordable(reason);
                }
                let event = Event::of(if taps { EventKind::TAPS } else { EventKind::UNTAPS }, this)
                    .with(Field::WHO, charge.player);
                if self.is_forbidden(&event)? {
                    return unaffordable("an effect forbids it");
                }
                vec![event]
            }
            _ if self.program.is_one_batch(*node)
                && !self.program.does(*node, Does::MOVE_LIBRARY) =>
            {
                self.defer(strictly)?
            }
            _ => return self.trial(&strictly)?.map(|()| None).map_err(Stop::Illegal),
        };
        for claim in claims_of(&events) {
            if charge.claims.contains(&claim) {
                return unaffordable("one object cannot pay two costs"); // 118.10
            }
            charge.claims.push(claim);
        }
        for removal in events.iter().filter(|it| it.kind == EventKind::LOSES_COUNTERS) {
            charge.removals.push(removal.clone());
            let is_alike = |it: &&Event| {
                [Field::WHAT, Field::KIND]
                    .into_iter()
                    .all(|field| it.get(field) == removal.get(field))
            };
            let removed = charge
                .removals
                .iter()
                .filter(is_alike)
                .map(Event::amount)
                .fold(0, i64::saturating_add);
            let place = removal.get(Field::WHAT).thing().zip(removal.get(Field::KIND).counter());
            if place.is_some_and(|(thing, kind)| self.state.counters(thing).count(kind) < removed) {
                return unaffordable("there are not enough counters");
            }
        }
        let paid: i64 = events
            .iter()
            .filter(|event| {
                event.kind == EventKind::LOSES_LIFE && event.who() == Some(charge.player)
            })
            .map(Event::amount)
            .fold(0, i64::saturating_add);
        charge.life = charge.life.saturating_add(paid);
        if paid > 0 && charge.life > self.state.player(charge.player).life {
            return unaffordable("there is not enough life");
        }
        receipt.named.extend(
            part.name.map(|place| (place, events.iter().filter_map(Event::what).collect())),
        );
        Ok(Some(events))
    }

    /// 107.5, 107.6, 302.6
    pub(super) fn objection_to_symbol(&self, id: ObjectId, taps: bool) -> Option<&'static str> {
        let object = self.state.object(id);
        match (object.is_permanent(), object.tapped == taps) {
            (false, _) => Some("it is not on the battlefield"),
            (_, true) if taps => Some("it is tapped"),
            (_, true) => Some("it is untapped"),
            _ => self
                .state
                .is_too_new_to_tap(id)
                .then_some("its controller has not had it since their turn began"),
        }
    }

    /// Pays a cost that an effect asks for, and gives whether it was paid (118.12).
    pub(in crate::engine) fn pay_for_effect(
        &mut self,
        player: PlayerId,
        cost: &Value,
        context: &Context,
    ) -> Run<bool> {
        let (cost, context) = (cost.clone(), *context);
        let paid = self.attempt_if_possible(Rc::new(move |engine: &mut Self| {
            let mut bill = TotalCost::new(player);
            engine.add_cost(&mut bill, &cost, &context)?;
            bill.set_x(context.home.x);
            for (place, value) in engine.pay_bill(bill, None)?.named {
                engine.write_place(place, value, &mut Frame { context, locals: Locals::new() })?;
            }
            Ok(true.into())
        }))?;
        Ok(paid.is_true())
    }
}
