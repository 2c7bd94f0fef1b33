//! Choices, and the actions that are more than one batch of events.

use crate::engine::Bound;
use crate::engine::ask::Asking;
use crate::engine::*;
use crate::ir::{Act, Choose, EventKind as Kind, Field, Word, Zone};
use std::sync::Arc;

impl Engine<'_> {
    pub(super) fn make_choice(
        &mut self,
        choose: Choose,
        values: &[Value],
        context: &Context,
    ) -> Run<Value> {
        let source = Some(context.this);
        if choose == Choose::Shuffled {
            let mut items = values[0].items().to_vec();
            self.state.random.shuffle(&mut items);
            let in_a_pile = |id: &ObjectId| {
                matches!(self.state.object(*id).zone, Zone::Library | Zone::Exile | Zone::Graveyard)
            };
            let cards: Vec<_> = items.iter().filter_map(Value::object).filter(in_a_pile).collect();
            self.state.lose_track_of(&cards, None);
            return Ok(items.into_iter().collect());
        }
        let Some(player) = values[0].player() else { return Ok(Value::Nothing) };
        let picked = match choose {
            Choose::Number => {
                let asking = Asking::new(player, Question::Choose, source);
                return Ok(self.ask_number(asking, values[1].int(), values[2].int())?.into());
            }
            Choose::Order => {
                let cards = self.present_objects(&values[1], context);
                self.state.lose_track_of(&cards, Some(player));
                let cards: Vec<Value> = cards.into_iter().map(Value::from).collect();
                let count = cards.len();
                if count < 2 {
                    cards
                } else {
                    self.choose(player, Question::OrderCards, source, cards, (count, count))?
                }
            }
            Choose::Among | Choose::Shuffled => {
                self.has_read_picks.set(false);
                let mut candidates = self.select_by_value(&values[2], context, false)?;
                let is_a_set = self.has_read_picks.get();
                candidates.retain(|one| {
                    one.object().is_none_or(|id| !self.scratch.arriving.contains(&id))
                });
                if let Some(supposed) = self.scratch.supposed_choice.take() {
                    return Ok(supposed);
                }
                if let Some(action) =
                    self.scratch.acting.take().filter(|_| values[1].bounds().0 > 0)
                {
                    self.keep_possible(&mut candidates, &action)?;
                }
                self.require_enough(candidates.len(), values[1].bounds().0)?;
                // To choose among face-down permanents is not to look at them.
                let in_hiding = |id: &ObjectId| self.state.object(*id).zone.is_hidden();
                let cards: Vec<_> =
                    candidates.iter().filter_map(Value::object).filter(in_hiding).collect();
                let in_anothers_hand = |id: &ObjectId| {
                    self.state.object(*id).zone == Zone::Hand
                        && self.state.object(*id).owner != player
                };
                if cards.iter().any(in_anothers_hand) {
                    // The options must not tell the order in which the cards were drawn.
                    candidates.sort_by_key(|it| {
                        it.object().map(|id| self.state.characteristics(id).name.clone())
                    });
                }
                self.show(player, cards);
                let fits =
                    |engine: &mut Self, one: &Value| engine.value_matches(&values[2], one, context);
                self.pick_fitting(
                    Asking::new(player, Question::Choose, source),
                    candidates,
                    values[1].bounds(),
                    is_a_set.then_some(&fits),
                )?
            }
        };
        self.scratch.chosen.extend(picked.iter().cloned());
        Ok(picked.into_iter().collect())
    }

    /// Leaves out the objects that the action which they are chosen for cannot be done to (608.2d).
    fn keep_possible(&mut self, candidates: &mut Vec<Value>, action: &Bound) -> Run<()> {
        let mut possible = Vec::with_capacity(candidates.len());
        for candidate in candidates.iter() {
            let act = |engine: &mut Self| {
                let scratch = &mut engine.scratch;
                (scratch.strict, scratch.paying) = (true, true);
                scratch.supposed_choice = Some(candidate.clone());
                engine
                    .defer(|it| it.eval(action.node, &mut action.frame.clone()))
                    .map(|_| Value::Nothing)
            };
            if candidate.object().is_none() || self.can(&act)? {
                possible.push(candidate.clone());
            }
        }
        // With none, what is in the way may be something else.
        if !possible.is_empty() {
            *candidates = possible;
        }
        Ok(())
    }

    /// Lets a player know which cards these are.
    fn show(&mut self, player: PlayerId, cards: Vec<ObjectId>) {
        self.state.mistake_for_known(&cards, 1 << player.0);
        for card in cards {
            if self.state.object(card).known_to & (1 << player.0) == 0 {
                self.state.object_mut(card).known_to |= 1 << player.0;
            }
        }
    }

    pub(super) fn act(&mut self, act: Act, values: &[Value], context: &Context) -> Run<Value> {
        let first = values.first().unwrap_or(&Value::Nothing);
        match act {
            Act::Draw => return self.draw_each(first, values[1].int(), context.lineage),
            Act::Needs if !first.is_true() && self.scratch.strict => {
                return illegal("a condition is not met");
            }
            Act::Needs => {}
            Act::Run => {
                if let Some(mut block) = first.open(context) {
                    self.calling(|it| it.eval(block.node, &mut block.frame))?;
                }
            }
            Act::Could => {
                let Some(block) = first.open(context) else { return Ok(true.into()) };
                return Ok(self.calling(|it| it.can_begin(block.node, &block.frame))?.into());
            }
            Act::DrawGame => return self.declare_draw(),
            Act::RedirectDamage => {
                return Ok(self.redirect_damage(first.int(), &values[1], context).into());
            }
            Act::AimAt => {
                for spell in self.present_in(Zone::Stack, first, context) {
                    if let Some(to) = values[1].thing()
                        && let Some(entry) = self.aimed_at(spell, to)?
                    {
                        self.set_targets(spell, entry)?;
                    }
                }
            }
            Act::SetPrepared => {
                for permanent in self.present_in(Zone::Battlefield, first, context) {
                    self.set_prepared(permanent, values[1].is_true())?;
                }
            }
            Act::MeldWith => {
                if let Some((id, partner)) =
                    first.object().zip(self.present_objects(&values[1], context).pop())
                {
                    self.meld(id, partner);
                }
            }
            Act::EndTurn => self.end_turn()?,
            Act::ExtraSteps => self.add_steps(first),
            Act::Cancel => self.scratch.replacing = None,
            Act::PreventDamage => return self.prevent_damage(first.int()),
            Act::EnterAsCopy => self.enter_as_copy(first),
            Act::Redirect => {
                if let (Some(spell), Some(to)) = (first.object(), values[1].thing()) {
                    self.redirect(context.actor, spell, to)?;
                }
            }
            Act::JoinBlock => {
                for attacker in self.present_in(Zone::Battlefield, &values[1], context) {
                    for blocker in self.present_in(Zone::Battlefield, first, context) {
                        self.join_block(blocker, attacker)?;
                    }
                }
            }
            Act::JoinAttack => {
                for creature in self.present_in(Zone::Battlefield, first, context) {
                    self.join_attack(creature, values[1].thing())?;
                }
            }
            Act::RemoveFromCombat
            | Act::RemoveDamage
            | Act::TurnFaceDown
            | Act::SetTrait
            | Act::SetProtector
            | Act::SetX => {
                for object in self.present_objects(first, context) {
                    self.alter(act, object, &values[1..]);
                }
            }
            _ => match first.player().filter(|player| self.state.is_playing(*player)) {
                Some(player) => return self.act_for(player, act, &values[1..], context),
                None => self.impossible("there is no such player")?,
            },
        }
        self.refresh()?;
        Ok(Value::Nothing)
    }

    fn alter(&mut self, act: Act, id: ObjectId, values: &[Value]) {
        match (act, values) {
            (Act::RemoveFromCombat, _) => self.state.remove_from_combat(id),
            (Act::RemoveDamage, _) => self.state.object_mut(id).damage = 0,
            (Act::SetTrait, [Value::Word(Word::Trait(switch))]) => {
                self.state.note_board_change();
                self.state.stale |= *switch == crate::ir::Trait::Awake;
                self.state.object_mut(id).traits.insert(*switch)
            }
            (Act::SetX, [x]) => {
                let object = self.state.object_mut(id);
                object.cast.iter_mut().for_each(|cast| Arc::make_mut(cast).x = x.int().max(0));
                object
                    .stack
                    .iter_mut()
                    .for_each(|entry| Arc::make_mut(entry).frame.context.home.x = x.int().max(0));
            }
            (Act::SetProtector, [player]) => self.state.object_mut(id).protector = player.player(),
            (Act::TurnFaceDown, [words, actions]) => {
                let Object { entering, face_down, .. } = self.state.object(id);
                if self.state.object(id).is_permanent() && !entering {
                    if face_down.is_some() || self.is_double_faced(id) {
                        return; // 708.2b, 712.16
                    }
                    self.state.object_mut(id).timestamp = self.state.tick(); // 613.7f
                }
                let characteristics = self.form_of(words, false).characteristics;
                let actions = self.description(actions).abilities;
                let object = self.state.object_mut(id);
                object.face_down = Some(Arc::new(FaceDown { characteristics, actions }));
                if let Some(cast) = &mut object.cast {
                    Arc::make_mut(cast).x = 0;
                }
                if object.entering || object.zone == Zone::Stack {
                    object.known_to = 1 << object.controller.0;
                    let owner = object.owner;
                    if object.zone == Zone::Stack {
                        self.state.lose_track_of_hand(owner, id);
                    }
                }
                if self.state.object(id).is_usable_afar() {
                    self.state.notes_mut().afar.push(id);
                }
                self.state.stale = true;
            }
            _ => {}
        }
    }

    /// The actions whose first argument is the player who takes them.
    fn act_for(
        &mut self,
        player: PlayerId,
        act: Act,
        values: &[Value],
        context: &Context,
    ) -> Run<Value> {
        let first = values.first().unwrap_or(&Value::Nothing);
        let object = self.present_objects(first, context).first().copied();
        match (act, object) {
            (Act::Add, _) => {
                self.add_mana(player, values, context)?;
                return Ok(true.into()); // For `when_you_do`.
            }
            (Act::LookAt, _) => {
                let cards = self.present_objects(first, context);
                self.show(player, cards.clone());
                if cards.iter().all(|card| self.state.object(*card).zone == Zone::Library) {
                    self.state.lose_track_of(&cards, Some(player));
                }
                return Ok(cards.into_iter().collect());
            }
            (Act::Search, _) => return self.search(player, values, context),
            (Act::Pay, _) => return Ok(self.pay_for_effect(player, first, context)?.into()),
            (Act::Flip, _) => return self.flip_coin(player, context.this),
            (Act::Roll, _) => return self.roll_die(player, first.int(), context.this),
            (Act::ExtraTurn, _) => self.state.turn_mut().extra_turns.push(player),
            (Act::ControlPlayer, _) => {
                self.state.player_mut(player).next_master = Some(context.you)
            }
            (Act::Designate, _) => {
                if let Some(Word::Definition(title)) = first.word() {
                    self.designate(player, title)?;
                }
            }
            (Act::Emblem, _) => self.give_emblem(player, first),
            (Act::Cast, Some(card)) => {
                return self.cast_for_effect(
                    player,
                    card,
                    (&values[1], None),
                    values[2].is_true(),
                    context,
                );
            }
            (Act::CastAs, Some(card)) => {
                return self.cast_for_effect(
                    player,
                    card,
                    (&values[2], Some(&values[1])),
                    false,
                    context,
                );
            }
            (Act::Play, Some(card)) => return self.play_for_effect(player, card),
            (Act::Cast | Act::CastAs | Act::Play, None) => {
                self.impossible("the card is no longer there")?
            }
            (Act::CopyCard, Some(card)) => return Ok(self.copy_card(player, card).into()),
            (Act::Retarget, _) => {
                for spell in self.present_in(Zone::Stack, first, context) {
                    self.retarget(player, spell, values[1].is_true())?;
                }
            }
            (Act::CopySpell, _) => {
                // A spell that has left the stack is copied as it last was (707.10).
                let Some(original) = first.object() else { return Ok(Value::Nothing) };
                return self.copy_spell(player, original, values[1].int(), &values[2]);
            }
            _ => {}
        }
        self.refresh()?;
        Ok(Value::Nothing)
    }

    /// Each player in turn order draws all of their cards, one at a time (121.2, 121.2c).
    pub(in crate::engine) fn draw_each(
        &mut self,
        players: &Value,
        count: i64,
        lineage: u32,
    ) -> Run<Value> {
        let mut drawn = Vec::new();
        for player in self.state.in_turn_order() {
            if players.players().any(|drawer| drawer == player) {
                let (count, replaced_by) = self.cards_to_draw(player, count)?;
                for _ in 0..count {
                    let was_empty = self.state.player(player).drew_from_nothing;
                    let before = self.state.history.len();
                    let card = self.with(
                        |s| &mut s.replaced_by,
                        replaced_by.clone(),
                        |it| it.draw(player, lineage),
                    )?;
                    if !self.scratch.paying {
                        self.show_what_may_be_seen()?;
                    }
                    drawn.push(if card.is_nothing() {
                        self.drawn_instead(player, before)
                    } else {
                        card
                    });
                    if was_empty && self.state.history.len() == before {
                        break;
                    }
                }
            }
        }
        Ok(drawn.into_iter().collect())
    }

    /// An instruction to draw several cards is replaced before each draw is (121.2a).
    fn cards_to_draw(&mut self, player: PlayerId, count: i64) -> Run<(i64, Vec<ListenerKey>)> {
        let replaced_by = self.scratch.replaced_by.clone();
        let derived = &self.state.derived;
        if count < 1
            || !derived.replacements.may_hold(Kind::DRAWS_CARDS)
                && !derived.rules.may_hold(Kind::DRAWS_CARDS)
        {
            return Ok((count, replaced_by));
        }
        let mut whole = Event::by(Kind::DRAWS_CARDS, player).with(Field::AMOUNT, count);
        whole.replaced_by = replaced_by;
        Ok(self.replace(whole)?.map(|it| (it.amount(), it.replaced_by.clone())).unwrap_or_default())
    }

    /// The cards that replacements have had a player draw, as they were in the library. They count
    /// as drawn (614.6), but nothing more is done to them (121.6c).
    fn drawn_instead(&self, player: PlayerId, since: usize) -> Value {
        let is_draw = |event: &&Event| {
            event.kind == Kind::MOVES
                && event.is_by(crate::ir::Cause::DRAWING)
                && event.who() == Some(player)
        };
        self.state.since(since).filter(is_draw).filter_map(Event::what).collect()
    }

    fn draw(&mut self, player: PlayerId, lineage: u32) -> Run<Value> {
        let (turn, drawer) = (&self.state.turn, self.state.player(player));
        let for_turn =
            turn.active == player && turn.step == crate::ir::Step::Draw && !drawer.drew_for_turn;
        let mut event = Event::by(Kind::DRAWS, player)
            .with(Field::NTH, drawer.cards_drawn + 1)
            .with(Field::FOR_TURN, for_turn);
        (event.lineage, event.part) = (lineage, Some(0));
        self.submit(vec![event])
    }

    fn search(&mut self, player: PlayerId, values: &[Value], context: &Context) -> Run<Value> {
        let owner = values[2].player().unwrap_or(player);
        let size = self.state.player(owner).library.len();
        let event =
            Event::by(Kind::SEARCHES, player).with(Field::OWNER, owner).with(Field::AMOUNT, size);
        if self.scratch.strict && self.is_forbidden(&event)? {
            return illegal("an effect forbids the search"); // 608.2d
        }
        let happened = self.perform(vec![event])?;
        let Some(search) = self.state.history.range(happened).next() else {
            return Ok(Value::Nothing);
        };
        let depth = search.get(Field::AMOUNT).bounds().0;
        let cards: Vec<ObjectId> =
            self.state.player(owner).library.iter().take(depth).copied().collect();
        let mut found = Vec::new();
        self.has_read_picks.set(false);
        for card in &cards {
            if self.value_matches(&values[1], &(*card).into(), context)? {
                found.push(*card);
            }
        }
        self.show(player, found.clone());
        // The options must not tell the order of the library.
        found.sort_by_key(|card| (self.state.characteristics(*card).name.clone(), *card));
        let states_quality =
            values[1].open(context).is_none_or(|code| match &self.program[code.node] {
                crate::ir::Node::AllOf(parts) => !parts.is_empty(),
                _ => true,
            });
        let (least, most) = values[0].bounds();
        let least = if states_quality { 0 } else { least }; // 701.23b, 701.23d
        let found = found.into_iter().map(Value::from).collect();
        let fits = |engine: &mut Self, one: &Value| engine.value_matches(&values[1], one, context);
        let (asking, is_a_set) =
            (Asking::new(player, Question::Choose, Some(context.this)), self.has_read_picks.get());
        Ok(self
            .pick_fitting(asking, found, (least, most), is_a_set.then_some(&fits))?
            .into_iter()
            .collect())
    }

    fn flip_coin(&mut self, player: PlayerId, source: ObjectId) -> Run<Value> {
        let mut won = self.state.random.below(2) == 1;
        if self.asks.chance {
            let asking = Asking {
                usual: Some(won.into()),
                ..Asking::new(player, Question::Coin, Some(source))
            };
            won = self.ask_pruned(asking, vec![Choice::Yes, Choice::No])? == Choice::Yes;
        }
        self.notify(vec![Event::by(Kind::FLIPS, player).with(Field::WON, won)])?;
        Ok(won.into())
    }

    fn roll_die(&mut self, player: PlayerId, sides: i64, source: ObjectId) -> Run<Value> {
        let mut result = self.state.random.below(as_count(sides)) as i64 + 1;
        if self.asks.chance {
            let asking =
                Asking { usual: Some(result), ..Asking::new(player, Question::Die, Some(source)) };
            result = self.ask_number(asking, 1, sides)?;
        }
        let happened =
            self.perform(vec![Event::by(Kind::ROLLS, player).with(Field::AMOUNT, result)])?;
        Ok(self.state.history.range(happened).next().map(|roll| roll.amount()).into())
    }

    fn prevent_damage(&mut self, most: i64) -> Run<Value> {
        let Some(damage) =
            self.scratch.replacing.as_ref().filter(|event| event.kind == Kind::DAMAGE)
        else {
            return Ok(0_i64.into());
        };
        let (amount, unpreventable) = (damage.amount(), damage.flag(Field::UNPREVENTABLE));
        let mut question = damage.clone();
        question.kind = Kind::PREVENTS;
        let prevented = if unpreventable || self.is_forbidden(&question)? {
            0
        } else {
            most.clamp(0, amount.max(0))
        };
        if let Some(damage) = &mut self.scratch.replacing {
            damage.set(Field::AMOUNT, amount - prevented);
        }
        if prevented > 0 && self.state.derived.triggers.may_hold(Kind::DAMAGE_PREVENTED) {
            question.kind = Kind::DAMAGE_PREVENTED;
            let replacing = self.scratch.replacing.take();
            self.notify(vec![question.with(Field::AMOUNT, prevented)])?;
            self.scratch.replacing = replacing;
        }
        Ok(prevented.into())
    }

    /// Sends part of the damage in hand elsewhere, and gives how much that is (614.9).
    fn redirect_damage(&mut self, most: i64, to: &Value, context: &Context) -> i64 {
        let to = self.present(to, context).pop().filter(|to| self.can_be_damaged(*to));
        let damage = self.scratch.replacing.as_mut().filter(|event| event.kind == Kind::DAMAGE);
        let Some((damage, to)) = damage.zip(to) else { return 0 };
        let part = most.clamp(0, damage.amount().max(0));
        damage.set(Field::AMOUNT, damage.amount() - part);
        self.scratch.redirected.push(damage.clone().with(Field::TO, to).with(Field::AMOUNT, part));
        part
    }

    fn enter_as_copy(&mut self, copy: &Value) {
        let entering = self.scratch.replacing.as_ref().and_then(Event::what);
        if let Some(id) = entering.filter(|id| self.state.object(*id).entering)
            && let Some(form) = self.description(copy).form
        {
            self.state.object_mut(id).copied = Some(form.characteristics.clone());
            self.state.stale = true;
        }
    }
}
