//! Totals over games, which come out the same in whatever order the games are added.

use super::{GameRecord, hash};
use crate::host::Outcome;
use std::collections::BTreeMap;

/// The normal quantile of a two-sided 95% interval.
const Z: f64 = 1.959_964;

/// Totals over games. Collect [`GameRecord`]s into one, in any order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    wins: BTreeMap<usize, u64>,
    draws: u64,
    decisions: u64,
    digest: u64,
    lengths: BTreeMap<u32, u64>,
    failures: BTreeMap<u64, String>,
}

impl Summary {
    /// Counts one more game.
    pub fn add(&mut self, record: &GameRecord) {
        self.decisions += record.decisions;
        let mut facts = vec![record.number];
        match &record.result {
            Err(reason) => _ = self.failures.insert(record.number, reason.clone()),
            Ok(Outcome::Won(winner)) => {
                *self.wins.entry(winner.seat()).or_default() += 1;
                facts.push(1 + winner.seat() as u64);
            }
            Ok(Outcome::Draw) => {
                self.draws += 1;
                facts.push(0);
            }
        }
        if let (Ok(_), Some(game)) = (&record.result, &record.game) {
            *self.lengths.entry(game.turn()).or_default() += 1;
            facts.push(game.turn().into());
            facts.extend(game.players().map(|player| player.life().cast_unsigned()));
        }
        self.digest = self.digest.wrapping_add(hash(facts));
    }

    /// Adds the totals of other games.
    #[must_use]
    pub fn merge(mut self, other: Summary) -> Summary {
        other.wins.into_iter().for_each(|(seat, n)| *self.wins.entry(seat).or_default() += n);
        other.lengths.into_iter().for_each(|(at, n)| *self.lengths.entry(at).or_default() += n);
        self.failures.extend(other.failures);
        self.draws += other.draws;
        self.decisions += other.decisions;
        self.digest = self.digest.wrapping_add(other.digest);
        self
    }

    /// How many games were won or drawn. The others are [`Summary::failures`].
    pub fn finished(&self) -> u64 {
        self.wins.values().sum::<u64>() + self.draws
    }

    /// How many games a seat won, counting seats from 0.
    pub fn wins(&self, seat: usize) -> u64 {
        self.wins.get(&seat).copied().unwrap_or(0)
    }

    /// How many games were drawn.
    pub fn draws(&self) -> u64 {
        self.draws
    }

    /// A seat's share of the finished games, or 0 if there are none.
    pub fn win_rate(&self, seat: usize) -> f64 {
        self.wins(seat) as f64 / self.finished().max(1) as f64
    }

    /// The ends of the 95% Wilson score interval of a seat's win rate.
    pub fn interval(&self, seat: usize) -> (f64, f64) {
        if self.finished() == 0 {
            return (0.0, 1.0);
        }
        let (rate, games) = (self.win_rate(seat), self.finished() as f64);
        let centre = rate + Z * Z / (2.0 * games);
        let reach = Z * (rate * (1.0 - rate) / games + Z * Z / (4.0 * games * games)).sqrt();
        let scale = 1.0 + Z * Z / games;
        (((centre - reach) / scale).clamp(0.0, rate), ((centre + reach) / scale).clamp(rate, 1.0))
    }

    /// All players' turns in the finished games.
    pub fn turns(&self) -> u64 {
        self.lengths.iter().map(|(turns, games)| u64::from(*turns) * games).sum()
    }

    /// How many finished games lasted each number of turns.
    pub fn lengths(&self) -> &BTreeMap<u32, u64> {
        &self.lengths
    }

    /// The decisions made in all games.
    pub fn decisions(&self) -> u64 {
        self.decisions
    }

    /// A hash of each game's number, winner, length and final life totals.
    pub fn digest(&self) -> u64 {
        self.digest
    }

    /// Why each game that failed did, by its number.
    pub fn failures(&self) -> &BTreeMap<u64, String> {
        &self.failures
    }
}

impl FromIterator<GameRecord> for Summary {
    fn from_iter<I: IntoIterator<Item = GameRecord>>(records: I) -> Summary {
        let mut summary = Summary::default();
        records.into_iter().for_each(|record| summary.add(&record));
        summary
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_are_wilsons() {
        let interval = |won, lost| {
            let summary = Summary { wins: [(0, won), (1, lost)].into(), ..Summary::default() };
            let (low, high) = summary.interval(0);
            format!("{low:.4} {high:.4}")
        };
        assert_eq!(interval(50, 50), "0.4038 0.5962");
        assert_eq!(interval(0, 10), "0.0000 0.2775");
        assert_eq!(interval(10, 0), "0.7225 1.0000");
        assert_eq!(interval(0, 0), "0.0000 1.0000");
    }

    #[test]
    fn the_hash_is_splitmix64() {
        assert_eq!(hash([0]), 0xe220_a839_7b1d_cdaf);
        assert_ne!(hash([1, 2]), hash([2, 1]));
    }
}
