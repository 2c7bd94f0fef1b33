//! Declares attackers and blockers (508.1, 509.1).

use super::advance::{begins, since};
use super::driver::{Branches, Driver, Manner, has_priority, offered};
use super::failure::Tried;
use super::fit::matching_things;
use crate::engine::{Choice, Decision, ObjectId, PlayerId, Question, Thing};
use crate::host::Game;
use crate::ir::Step;
use crate::scenario::ast::{self, Action};

/// One creature of a declaration, as written.
struct Entry<'l> {
    player: PlayerId,
    creature: &'l ast::Thing,
    /// What it attacks or blocks.
    foe: &'l ast::Thing,
    line: usize,
}

/// The creature and the foe that each entry has turned out to mean.
type Placed = Vec<Option<(ObjectId, Thing)>>;

/// The creature that is being asked about, and in which step.
fn declaring(game: &Game) -> Option<(ObjectId, Step)> {
    match game.decision()?.question {
        Question::Attack(creature) => Some((creature, Step::Attackers)),
        Question::Block(creature) => Some((creature, Step::Blockers)),
        _ => None,
    }
}

impl Driver<'_> {
    /// Goes on to this turn's next declaration, and makes exactly the one written.
    pub fn declare(&mut self, lines: &[(PlayerId, &Action)]) -> Tried {
        let (mut entries, mut step) = (Vec::new(), Step::Attackers);
        for (line, (player, action)) in lines.iter().enumerate() {
            let (foe, creatures);
            (step, foe, creatures) = match action {
                Action::Attack { defender, attackers } => (Step::Attackers, defender, attackers),
                Action::Block { attacker, blockers } => (Step::Blockers, attacker, blockers),
                _ => continue,
            };
            self.require_playing(*player)?;
            entries.extend(creatures.iter().map(|creature| Entry {
                player: *player,
                creature,
                foe,
                line,
            }));
        }
        let (turn, mark) = (self.game.turn().max(1), self.mark());
        let is_asked = |game: &Game| declaring(game).is_some_and(|(_, now)| now == step);
        let is_past =
            |game: &Game| has_priority(game) && since(game, mark).any(|e| begins(e, step));
        self.run_until(|game| {
            is_asked(game) || is_past(game) || (game.turn(), game.step()) >= (turn, Step::End)
        })?;
        if self.manner != Manner::Open {
            lines.iter().try_for_each(|(_, action)| self.vet(action))?;
        }
        if !is_asked(&self.game) && !is_past(&self.game) {
            let declared = if step == Step::Attackers { "attackers" } else { "blockers" };
            return self.illegal(format!("this turn has no further declaration of {declared}"));
        }
        match self.place(&entries, step, vec![None; entries.len()])? {
            Some(first) => {
                self.explore(first, |driver, placed| driver.place(&entries, step, placed))
            }
            None => Ok(()),
        }
    }

    /// Runs to the next question about one of the declaring players' creatures.
    fn place(
        &mut self,
        entries: &[Entry],
        step: Step,
        placed: Placed,
    ) -> Tried<Option<Branches<Placed>>> {
        while let Some(decision) = self.question() {
            match declaring(&self.game) {
                Some((id, _))
                    if entries.iter().any(|e| e.player == self.game.state().controller(id)) =>
                {
                    return self.roles(entries, step, id, &placed).map(Some);
                }
                _ => self.answer(&decision)?,
            }
        }
        if let Some((entry, _)) = entries.iter().zip(&placed).find(|(_, placed)| placed.is_none()) {
            return self.illegal(refusal(entry, step));
        }
        if step == Step::Blockers && has_priority(&self.game) {
            self.keep_written_order(&placed)?;
        }
        Ok(None)
    }

    /// The entries that a creature could be, and then staying out of it.
    fn roles(
        &self,
        entries: &[Entry],
        step: Step,
        id: ObjectId,
        placed: &Placed,
    ) -> Tried<Branches<Placed>> {
        let (game, matcher) = (&self.game, self.names.matcher(&self.game));
        let (mut branches, mut tried, mut refused) = (Vec::new(), Vec::new(), None);
        let mut open: Vec<_> = (entries.iter().enumerate())
            .filter(|(at, entry)| {
                placed[*at].is_none() && entry.player == game.state().controller(id)
            })
            .filter(|(_, entry)| matcher.means(entry.creature, Thing::Object(id)))
            .collect();
        // A label can mean no other creature, so it goes first, and cannot be left for a later one.
        let is_label = |entry: &Entry| matches!(entry.creature, ast::Thing::Bare(_));
        let is_labelled = open.iter().any(|(_, entry)| is_label(entry));
        open.retain(|(_, entry)| is_label(entry) == is_labelled);
        for (at, entry) in open {
            let same_line =
                entries.iter().zip(placed).filter(|(other, _)| other.line == entry.line);
            let line_foe = same_line.filter_map(|(_, placed)| *placed).map(|(_, foe)| foe).next();
            for option in matching_things(game, self.names, entry.foe) {
                let choice = game.decision().map(|open| &open.options[option]);
                let Some(Choice::Thing(foe)) = choice else { continue };
                if line_foe.is_none_or(|known| known == *foe)
                    && !tried.contains(&(entry.line, option))
                {
                    tried.push((entry.line, option));
                    let mut placed = placed.clone();
                    placed[at] = Some((id, *foe));
                    branches.push((option, placed));
                }
            }
            refused.get_or_insert(entry);
        }
        let no = offered(game, &Choice::No).filter(|_| !is_labelled);
        branches.extend(no.map(|no| (no, placed.clone())));
        match refused {
            _ if !branches.is_empty() => Ok(branches),
            Some(entry) => self.illegal_choice(refusal(entry, step)),
            None => {
                let (name, verb) = (game.name_of(Thing::Object(id), None), verb(step));
                self.illegal(format!("this declaration is not legal unless {name} also {verb}s"))
            }
        }
    }

    /// Combat damage that is not assigned by a line follows the order in which blocks were written.
    fn keep_written_order(&mut self, placed: &Placed) -> Tried {
        let blocks: Vec<_> = placed.iter().flatten().copied().collect();
        let edited = self.game.edit(|state| {
            let rank = |id: &ObjectId| blocks.iter().position(|(blocker, _)| blocker == id);
            state.turn_mut().blockers.sort_by_key(|id| rank(id).unwrap_or(usize::MAX));
            for (blocker, _) in &blocks {
                if let Some(attackers) = &mut state.object_mut(*blocker).blocking {
                    attackers.sort_by_key(|id| {
                        blocks.iter().position(|b| *b == (*blocker, Thing::Object(*id)))
                    });
                }
            }
        });
        edited.map_err(|error| self.refused(&error))
    }

    /// A player with no line declares nothing, or else the only legal declaration.
    pub fn declare_nothing(&mut self, first: &Decision) -> Tried {
        let (start, mut had_choice, mut declared) = (self.game.clone(), false, false);
        let step = declaring(&start).map(|(_, step)| step);
        while let Some(decision) =
            self.question().filter(|open| open.on_behalf_of == first.on_behalf_of)
            && declaring(&self.game).map(|(_, now)| now) == step
        {
            let no = offered(&self.game, &Choice::No);
            had_choice |= decision.options.len() > 1;
            declared |= no.is_none();
            self.take(no.unwrap_or(0))?;
        }
        if had_choice && declared && self.manner == Manner::Strict {
            self.game = start;
            let verb = verb(step.unwrap_or(Step::Attackers));
            return Err(self
                .unanswered()
                .help(format!("something must {verb}, so write a `{verb}s` line")));
        }
        Ok(())
    }
}

fn verb(step: Step) -> &'static str {
    if step == Step::Attackers { "attack" } else { "block" }
}

fn refusal(entry: &Entry, step: Step) -> String {
    format!("{} cannot {} {} in this declaration", entry.creature, verb(step), entry.foe)
}
