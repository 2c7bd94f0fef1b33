//! The primitives that only read.

use crate::engine::*;
use crate::ir::{CardType, Color, Compute, NodeId, Property, Query, Set, Word, Zone};

impl Engine<'_> {
    pub(super) fn compute(&mut self, compute: Compute, values: &[Value]) -> Run<Value> {
        let (a, b) = (&values[0], values.get(1).unwrap_or(&Value::Nothing));
        let numbers = || a.items().iter().map(Value::int);
        Ok(match compute {
            Compute::First => a.items().first().cloned().unwrap_or_default(),
            Compute::Take => {
                self.require_enough(a.items().len(), b.bounds().0)?;
                a.items().iter().take(b.bounds().0).cloned().collect()
            }
            Compute::Sum => numbers().fold(0, i64::saturating_add).into(),
            Compute::Max => numbers().max().unwrap_or(0).into(),
            Compute::Min => numbers().min().unwrap_or(0).into(),
            Compute::Distinct => {
                let items = a.items();
                self.spend_fuel(items.len() * items.len() / 64)?;
                let firsts =
                    items.iter().enumerate().filter(|(at, item)| !items[..*at].contains(item));
                firsts.map(|(_, item)| item.clone()).collect()
            }
            Compute::Divide => match b.int() {
                0 => 0_i64.into(),
                by => a.int().checked_div_euclid(by).unwrap_or(i64::MAX).into(),
            },
            Compute::Numbers => {
                self.spend_fuel(as_count(b.int().saturating_sub(a.int())))?;
                (a.int()..=b.int()).collect()
            }
            Compute::Between => Value::Range(a.int(), b.int()),
            Compute::ManaTypes => a.mana().unwrap_or_default().types().iter().collect(),
            Compute::ManaAmount => a.mana().unwrap_or_default().value().into(),
            Compute::SymbolsOf => {
                let colors = b
                    .items()
                    .iter()
                    .filter_map(Value::mana)
                    .fold(Set::default(), |all, m| all | m.types());
                let mana = a.mana().unwrap_or_default();
                let counted =
                    mana.symbols().filter(|(symbol, _)| !(symbol.types() & colors).is_empty());
                counted.map(|(_, count)| i64::from(count)).sum::<i64>().into()
            }
            Compute::XSymbols => a.mana().unwrap_or_default().count(crate::ir::Symbol::X).into(),
            Compute::OwnedZone => match (a.player(), b.zone()) {
                (Some(owner), Some(zone)) => Value::OwnedZone(zone, owner),
                _ => Value::Nothing,
            },
        })
    }

    /// A cost cannot take more than there is (118.3).
    pub(super) fn require_enough(&self, have: usize, need: usize) -> Run<()> {
        if have < need { self.impossible("there are not enough") } else { Ok(()) }
    }

    pub(super) fn property(
        &self,
        property: Property,
        values: &[Value],
        context: &Context,
    ) -> Value {
        let Some(thing) = values[0].thing() else { return Value::Nothing };
        let counters = self.state.counters(thing);
        match (property, thing) {
            (Property::Counters, _) => values[1].counter().map(|kind| counters.count(kind)).into(),
            (Property::CounterKinds, _) => counters.iter().map(|(kind, ..)| kind).collect(),
            (Property::PaidBy, Thing::Object(id)) => {
                let all = self.state.object(id).cast.iter().flat_map(|cast| &cast.paid_with);
                all.filter(|it| match values[1].word() {
                    Some(Word::Keyword(kind)) => it.0.contains(kind),
                    _ => false,
                })
                .map(|it| it.1)
                .collect()
            }
            (Property::HalfCost, Thing::Object(id)) => {
                let half = |card: crate::ir::CardId| {
                    self.program[card].faces.get(as_count(values[1].int()).checked_sub(1)?)
                };
                self.state
                    .characteristics(id)
                    .frame_of
                    .and_then(half)
                    .and_then(|face| face.mana_cost.clone())
                    .map_or(Value::Nothing, Value::Mana)
            }
            (_, Thing::Player(player)) => self.player_property(property, player),
            (Property::Power | Property::Toughness, Thing::Object(object)) => {
                self.object_property(property, self.as_it_entered(object, context), context)
            }
            (_, Thing::Object(object)) => self.object_property(property, object, context),
        }
    }

    fn player_property(&self, property: Property, id: PlayerId) -> Value {
        let player = self.state.player(id);
        match property {
            Property::Controller | Property::Owner => id.into(),
            Property::Life => player.life.into(),
            Property::StartingLife => player.starting_life.into(),
            Property::AllCommanderCasts => {
                player.commanders.iter().map(|it| it.1).sum::<i64>().into()
            }
            Property::Pool => player.pooled_mana().into(),
            Property::ColorIdentity => {
                let cards =
                    player.commanders.iter().filter_map(|(card, _)| self.state.object(*card).card);
                let mut colors = Set::<Color>::default();
                cards.for_each(|card| colors |= self.program.color_identity(card));
                colors.iter().collect()
            }
            _ => Value::Nothing,
        }
    }

    fn object_property(&self, property: Property, id: ObjectId, context: &Context) -> Value {
        let (object, now) = (self.state.object(id), self.state.characteristics(id));
        // 208.3
        let sized = now.is(CardType::Creature) || object.zone != Zone::Battlefield;
        let front = object.card.map_or(&object.printed, |card| self.catalog.face(card, 0));
        let cast = object.cast.as_deref();
        let is_chosen = match property {
            Property::ManaValue => {
                now.mana_cost.as_ref().is_some_and(|it| it.count(crate::ir::Symbol::X) > 0)
            }
            Property::Targets
            | Property::ChosenTargets
            | Property::ChosenX
            | Property::ModesChosen => true,
            _ => false,
        };
        if is_chosen {
            self.has_read_choices.set(true);
        }
        match property {
            Property::Power => sized.then_some(now.power).into(),
            Property::Toughness => sized.then_some(now.toughness).into(),
            Property::BasePower => {
                sized.then_some(now.base_size.map_or(now.power, |it| it.0)).into()
            }
            Property::BaseToughness => {
                sized.then_some(now.base_size.map_or(now.toughness, |it| it.1)).into()
            }
            Property::PaidWith => {
                cast.iter().flat_map(|cast| &cast.paid_with).map(|it| it.1).collect()
            }
            Property::ManaSources => {
                cast.iter().flat_map(|cast| &cast.mana_sources).copied().collect()
            }
            Property::SymbolsPaidWithLife => cast.map(|cast| cast.with_life).into(),
            Property::CastHalf => cast.map(|cast| i64::from(cast.face) + 1).into(),
            Property::ManaValue => self.state.mana_value(id).into(),
            Property::ManaCost => now.mana_cost.clone().map_or(Value::Nothing, Value::Mana),
            Property::FrontCost => front.mana_cost.clone().map_or(Value::Nothing, Value::Mana),
            Property::Name => now.name.clone().map_or(Value::Nothing, Value::Name),
            Property::Colors => now.colors.iter().collect(),
            Property::CardTypes => now.types.iter().map(Word::CardType).collect(),
            Property::FrontTypes => front.types.iter().map(Word::CardType).collect(),
            Property::Subtypes => {
                let owners = self.program.subtype_owners.keys().copied();
                let implied =
                    owners.filter(|s| now.every_creature_type && now.has_subtype(*s, self.program));
                let implied = implied.filter(|subtype| !now.subtypes.contains(subtype));
                now.subtypes.iter().copied().chain(implied).map(Word::Subtype).collect()
            }
            Property::Controller => self.state.controller(id).into(),
            Property::Owner => object.owner.into(),
            Property::Host => object.host.into(),
            Property::Attachments => match &object.departure {
                Some(departure) => departure.attachments.iter().copied().collect(),
                None => self.state.attached_to(id).into_iter().collect(),
            },
            Property::DamageMarked => object.damage.into(),
            Property::Attacked => {
                object.attack.and_then(|attack| self.still_attacked(attack)).into()
            }
            Property::DefendingPlayer => self.defending_player(id).into(),
            Property::Blockers => self.state.blockers_of(id).into_iter().collect(),
            Property::ModesChosen => object.stack.as_ref().map(|entry| entry.modes.len()).into(),
            Property::HasPendingTrigger => self.is_waiting(id, |_| true).into(),
            Property::Protector => object.protector.into(),
            Property::Targets | Property::ChosenTargets => {
                let chosen = object.stack.iter().flat_map(|e| &e.targets).map(|t| t.thing);
                let keeps_all = property == Property::ChosenTargets || object.departure.is_some();
                let is_there = |thing: &Thing| match *thing {
                    Thing::Player(player) => self.state.is_playing(player),
                    Thing::Object(id) => self.state.object(id).is_present(),
                };
                chosen.filter(|it| keeps_all || is_there(it)).collect() // 115.9b
            }
            Property::ChosenX => cast.map(|cast| cast.x).into(),
            Property::StartingCounters => now.starting_counters.into(),
            Property::Successor => match &object.departure {
                Some(departure) => departure.successor.into(),
                None => {
                    let is_own =
                        |new: &&ObjectId| self.state.object(**new).identity == object.identity;
                    let entering = self.state.notes.entering.iter().find(is_own).copied();
                    entering.or_else(|| self.locate(id, context)).into()
                }
            },
            Property::Source => self.source_of(id).into(),
            Property::CastFrom => cast.and_then(|cast| cast.from).into(),
            Property::ManaSpent => cast.map(|cast| cast.spent.clone()).into(),
            Property::ControlledSince => object.controlled_since.into(),
            Property::CommanderCasts => {
                let commanders = &self.state.player(object.owner).commanders;
                commanders.iter().find(|(card, _)| *card == object.identity).map(|(_, n)| *n).into()
            }
            Property::Life
            | Property::StartingLife
            | Property::AllCommanderCasts
            | Property::HalfCost
            | Property::PaidBy
            | Property::Pool
            | Property::ColorIdentity
            | Property::Counters
            | Property::CounterKinds => Value::Nothing,
        }
    }

    /// 113.7
    pub(in crate::engine) fn source_of(&self, id: ObjectId) -> ObjectId {
        let object = self.state.object(id);
        let entry = object.stack.as_ref().filter(|_| object.kind == Kind::Ability);
        entry.map_or(id, |entry| entry.frame.context.this)
    }

    pub(super) fn query(
        &mut self,
        query: Query,
        arguments: &[NodeId],
        frame: &mut Frame,
    ) -> Run<Value> {
        let context = frame.context;
        let Turn { number, active, step, history_from, last_history_from, .. } = *self.state.turn;
        self.has_read_time |= !matches!(
            query,
            Query::All
                | Query::Count
                | Query::ActivePlayer
                | Query::TurnNumber
                | Query::AsSorcery
                | Query::TimesPaid
                | Query::TimesUsed
                | Query::TimesUsedThisTurn
        );
        Ok(match query {
            Query::All => self.select(arguments[0], frame)?.into_iter().collect(),
            Query::Count => self.select(arguments[0], frame)?.len().into(),
            Query::ThisTurn => {
                self.past(history_from..self.state.history.len(), arguments[0], frame)?
            }
            Query::ThisGame => self.past(0..self.state.history.len(), arguments[0], frame)?,
            Query::PickedSoFar => {
                self.has_read_picks.set(true);
                self.scratch.picked.iter().cloned().collect()
            }
            Query::LastTurn => self.past(last_history_from..history_from, arguments[0], frame)?,
            Query::Already => {
                let since =
                    self.state.history.iter().rev().take_while(|e| e.batch > context.stamp).count();
                let end = self.state.history.len();
                self.past(end - since..end, arguments[0], frame)?.is_true().into()
            }
            Query::CouldProduce => {
                let permanents: Vec<_> =
                    self.select(arguments[0], frame)?.iter().filter_map(Value::object).collect();
                self.could_produce_among(&permanents)?.iter().collect()
            }
            Query::ActivePlayer => active.into(),
            Query::CurrentStep => step.into(),
            Query::TurnNumber => number.into(),
            Query::TimesPaid => {
                let values = self.eval_all(arguments, frame)?;
                let cast = values[1].object().and_then(|id| self.state.object(id).cast.as_ref());
                let instance = self.own_instance(&values, &context);
                let is_named = |paid: &&Keywords| match values[0].word() {
                    Some(Word::Keyword(keyword)) => {
                        paid.contains(keyword) && instance.is_none_or(|own| own == paid.instance)
                    }
                    _ => paid.inner.is_none(),
                };
                cast.map_or(0, |cast| cast.paid.iter().filter(is_named).count()).into()
            }
            Query::Share => {
                let thing = self.eval(arguments[0], frame)?.thing();
                let shares =
                    self.scratch.shares.iter().filter(|target| Some(target.thing) == thing);
                shares.map(|target| target.share).fold(0, i64::saturating_add).into()
            }
            Query::Holders => match self.eval(arguments[0], frame)?.word() {
                Some(Word::Definition(title)) => self
                    .designations(title)
                    .into_iter()
                    .map(|id| self.state.object(id).owner)
                    .collect(),
                _ => Value::Nothing,
            },
            Query::AsSorcery => self.has_sorcery_timing(context.you).into(),
            Query::AsInstant => {
                (self.scratch.feed.is_none() && !self.scratch.within_attempt).into()
            }
            Query::TimesUsed | Query::TimesUsedThisTurn => {
                let record = context
                    .ability
                    .and_then(|def| self.state.object(context.this).use_of(def, context.instance));
                let count = record.map_or(0, |record| match query {
                    Query::TimesUsed => record.ever,
                    _ if record.turn == number => record.in_turn,
                    _ => 0,
                });
                count.into()
            }
            Query::Entering | Query::TheCopy | Query::PaidFor => self.scratch.subject.into(),
            Query::AlreadyChosen => self.scratch.chosen.iter().cloned().collect(),
            Query::SubtypesOf => {
                let kind = self.eval(arguments[0], frame)?.word();
                let belongs = |owners: Set<CardType>| {
                    owners.iter().any(|owner| kind == Some(Word::CardType(owner)))
                };
                let subtypes =
                    self.program.subtype_owners.iter().filter(|(_, owners)| belongs(**owners));
                subtypes.map(|(subtype, _)| Word::Subtype(*subtype)).collect()
            }
            Query::CardNames => self.catalog.card_names().cloned().map(Value::Name).collect(),
            Query::CouldBeginCasting => {
                let values = self.eval_all(arguments, frame)?;
                match values[0].player().zip(values[1].object()) {
                    Some((player, card)) => self.could_begin_casting(player, card)?.into(),
                    None => false.into(),
                }
            }
            // A cost, which only a payment reads.
            Query::OrTapping | Query::AsUsual => Value::Nothing,
            Query::CopyOf => {
                let values = self.eval_all(arguments, frame)?;
                self.copy_of(&values[0], &values[1], &context)?
            }
        })
    }

    /// The instance of a keyword that asks about its own cost, if its object has another (702.56b).
    fn own_instance(&self, values: &[Value], context: &Context) -> Option<u32> {
        let Some(Word::Keyword(keyword)) = values[0].word() else { return None };
        let own = context.keywords;
        let is_another = |it: &crate::engine::Ability| {
            it.keywords.contains(keyword) && it.keywords.instance != own.instance
        };
        (own.contains(keyword)
            && values[1].object() == Some(context.this)
            && self.state.characteristics(context.this).abilities.iter().any(is_another))
        .then_some(own.instance)
    }

    /// Tests a past event with its permanents as they then were (608.2i).
    fn matches_as_it_was(
        &mut self,
        pattern: NodeId,
        frame: &mut Frame,
        event: &Event,
    ) -> Run<bool> {
        let mut present = None;
        for seen in &event.seen {
            let is_same =
                std::sync::Arc::ptr_eq(self.state.characteristics(seen.id), &seen.characteristics);
            if !is_same || self.state.controller(seen.id) != seen.controller {
                present.get_or_insert_with(|| self.state.clone());
                self.state.show_as(seen);
            }
        }
        let matches = self.test_event(pattern, frame, event);
        if let Some(present) = present {
            self.state = present;
        }
        matches
    }

    fn past(
        &mut self,
        range: std::ops::Range<usize>,
        pattern: NodeId,
        frame: &mut Frame,
    ) -> Run<Value> {
        self.spend_fuel(range.len() / 8)?;
        let watched = self.program.facts(pattern).events;
        let mut found = Vec::new();
        for at in range {
            let event = &self.state.history[at];
            // 509.4
            let counts = !event.is_entering_as_blocker()
                || self.program.does(pattern, crate::ir::Does::NAME_ATTACKER);
            if counts && (watched.is_empty() || watched.may_hold(event.kind)) {
                let event = event.clone();
                if self.matches_as_it_was(pattern, frame, &event)? {
                    found.push(Value::Event(event));
                }
            }
        }
        Ok(found.into_iter().collect())
    }
}
