//! Against an agent, the person acts for one player and sees what that player sees.

use super::super::failure::{Failure, Kind, Tried};
use super::Playthrough;
use crate::scenario::ast::{Check, Line, Name, Play, Statement, Zone};

impl Playthrough {
    /// Refuses a line that acts for another player, or that would show hidden cards.
    pub(super) fn permit(&self, line: &Line) -> Tried {
        let Some(seat) = self.seat() else { return Ok(()) };
        let refuse = |message: &str| Err(Failure::new(Kind::Illegal, line.span, message));
        let is_own = |player: &Name| self.names.find_player(player).is_none_or(|id| id == seat);
        let master = self.game.state().turn.master;
        match &line.statement {
            Statement::Play(Play::Mana { .. }) => {
                refuse("mana cannot be added by hand in a game against an agent")
            }
            Statement::Play(Play::Act { .. } | Play::Pass(_)) if master == Some(seat) => Ok(()),
            Statement::Answer { player, .. }
            | Statement::Play(
                Play::Act { player, .. }
                | Play::Pick { player, .. }
                | Play::Concede(player)
                | Play::Mulligan(player)
                | Play::Keep(player)
                | Play::Pass(player),
            ) if !is_own(player) => refuse(&format!("an agent plays {player}")),
            Statement::Expect(check) | Statement::Meanwhile(check) => {
                let is_hidden = match check {
                    Check::Count { player, zone, card: Some(_), .. } => match zone {
                        Zone::Library => true,
                        Zone::Hand | Zone::Sideboard => !player.as_ref().is_some_and(is_own),
                        Zone::Exile => self
                            .game
                            .players()
                            .flat_map(|p| p.zone(crate::ir::Zone::Exile))
                            .any(|card| !card.is_known_to(seat)),
                        _ => false,
                    },
                    Check::Can { player, .. } | Check::CanChoose { player, .. } => !is_own(player),
                    _ => false,
                };
                if is_hidden { refuse("this check would show hidden cards") } else { Ok(()) }
            }
            _ => Ok(()),
        }
    }
}
