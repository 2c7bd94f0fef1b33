//! Mana symbols (107.4), as a cost or as an amount of mana.

use super::{Color, Set};
use smallvec::SmallVec;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Symbol {
    X,
    /// {1}; {3} is three of these.
    Generic,
    Snow,
    /// {2/W}
    TwoOr(Color),
    Hybrid(Color, Color),
    /// {W/U/P}, or {W/P} with the same colour twice.
    Phyrexian(Color, Color),
    Plain(Color),
}

impl Symbol {
    /// The types of mana that it names.
    pub fn types(self) -> Set<Color> {
        match self {
            Symbol::X | Symbol::Generic | Symbol::Snow => Set::default(),
            Symbol::TwoOr(color) | Symbol::Plain(color) => Set::of(color),
            Symbol::Hybrid(a, b) | Symbol::Phyrexian(a, b) => Set::of(a) | Set::of(b),
        }
    }

    /// Reads what stands between the braces, as a symbol and how many of it.
    fn parse(inside: &str) -> Option<(Symbol, u32)> {
        if let [letter] = inside.as_bytes()
            && let Some(color) = Color::from_letter(char::from(*letter))
        {
            return Some((Symbol::Plain(color), 1));
        }
        let upper = inside.to_ascii_uppercase();
        let color = |part: &str| match part.as_bytes() {
            [letter] => Color::from_letter(char::from(*letter)),
            _ => None,
        };
        let symbol = match upper.split('/').collect::<SmallVec<[_; 3]>>()[..] {
            ["X"] => Symbol::X,
            ["S"] => Symbol::Snow,
            [n] if n.starts_with(|c: char| c.is_ascii_digit()) => {
                return Some((Symbol::Generic, n.parse().ok()?));
            }
            [a] => Symbol::Plain(color(a)?),
            ["2", a] => Symbol::TwoOr(color(a)?),
            [a, "P"] => Symbol::Phyrexian(color(a)?, color(a)?),
            [a, b] if a != b => Symbol::Hybrid(color(a)?, color(b)?),
            [a, b, "P"] => Symbol::Phyrexian(color(a)?, color(b)?),
            _ => return None,
        };
        Some((symbol, 1))
    }
}

/// Mana symbols, such as `{2}{G}`. Their order does not matter.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Mana(SmallVec<[(Symbol, u32); 3]>);

/// A derived one would copy symbol by symbol.
impl Clone for Mana {
    fn clone(&self) -> Mana {
        Mana(SmallVec::from_slice(&self.0))
    }
}

impl Mana {
    /// Reads symbols such as `{2}{W/U}`.
    pub fn parse(text: &str) -> Option<Mana> {
        let mut mana = Mana::default();
        for inside in text.strip_prefix('{')?.strip_suffix('}')?.split("}{") {
            let (symbol, count) = Symbol::parse(inside)?;
            mana.add(symbol, count);
        }
        Some(mana)
    }

    /// What `parse` reads, however many symbols there are.
    pub(crate) fn spelt_out(&self) -> String {
        let spelt = |(symbol, count): (Symbol, u32)| match symbol {
            Symbol::Generic => format!("{{{count}}}"),
            _ => Mana([(symbol, 1)].into_iter().collect()).to_string().repeat(count as usize),
        };
        if self.is_empty() { self.to_string() } else { self.symbols().map(spelt).collect() }
    }

    pub(crate) fn symbols(&self) -> impl DoubleEndedIterator<Item = (Symbol, u32)> + '_ {
        self.0.iter().copied()
    }

    pub(crate) fn count(&self, symbol: Symbol) -> u32 {
        self.symbols().find(|(held, _)| *held == symbol).map_or(0, |(_, count)| count)
    }

    pub(crate) fn add(&mut self, symbol: Symbol, count: u32) {
        match self.0.binary_search_by_key(&symbol, |(held, _)| *held) {
            Ok(at) => self.0[at].1 = self.0[at].1.saturating_add(count),
            Err(at) if count > 0 && at == self.0.len() => self.0.push((symbol, count)),
            Err(at) if count > 0 => self.0.insert(at, (symbol, count)),
            Err(_) => {}
        }
    }

    /// Removes up to `count` of a symbol, and says how many it removed.
    pub(crate) fn take(&mut self, symbol: Symbol, count: u32) -> u32 {
        let Some(at) = self.0.iter().position(|(held, _)| *held == symbol) else { return 0 };
        let taken = count.min(self.0[at].1);
        self.0[at].1 -= taken;
        self.0.retain(|(_, left)| *left > 0);
        taken
    }

    pub(crate) fn add_all(&mut self, other: &Mana) {
        other.symbols().for_each(|(symbol, count)| self.add(symbol, count));
    }

    pub(crate) fn times(&self, factor: u32) -> Mana {
        let mut product = Mana::default();
        self.symbols()
            .for_each(|(symbol, count)| product.add(symbol, count.saturating_mul(factor)));
        product
    }

    /// The same cost with a number for X.
    pub(crate) fn with_x(&self, x: u32) -> Mana {
        let mut fixed = self.clone();
        let count = fixed.take(Symbol::X, u32::MAX);
        fixed.add(Symbol::Generic, count.saturating_mul(x));
        fixed
    }

    /// Whether there is no symbol at all.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The mana value, with X as 0 (202.3).
    pub fn value(&self) -> i64 {
        let each = |symbol| match symbol {
            Symbol::X => 0,
            Symbol::TwoOr(_) => 2,
            _ => 1,
        };
        self.symbols().map(|(symbol, count)| each(symbol) * i64::from(count)).sum()
    }

    pub(crate) fn types(&self) -> Set<Color> {
        self.symbols().fold(Set::default(), |types, (symbol, _)| types | symbol.types())
    }

    pub(crate) fn colors(&self) -> Set<Color> {
        let mut colors = self.types();
        colors.remove(Color::Colorless);
        colors
    }
}

impl FromIterator<Color> for Mana {
    fn from_iter<I: IntoIterator<Item = Color>>(types: I) -> Mana {
        let mut mana = Mana::default();
        types.into_iter().for_each(|color| mana.add(Symbol::Plain(color), 1));
        mana
    }
}

impl fmt::Display for Mana {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_SPELT_OUT: u32 = 30;
        if self.is_empty() {
            return f.write_str("{0}");
        }
        for (symbol, count) in self.symbols() {
            let inside = match symbol {
                Symbol::Generic => {
                    write!(f, "{{{count}}}")?;
                    continue;
                }
                Symbol::X => "X".to_owned(),
                Symbol::Snow => "S".to_owned(),
                Symbol::Plain(a) => a.letter().to_string(),
                Symbol::TwoOr(a) => format!("2/{}", a.letter()),
                Symbol::Hybrid(a, b) => format!("{}/{}", a.letter(), b.letter()),
                Symbol::Phyrexian(a, b) if a == b => format!("{}/P", a.letter()),
                Symbol::Phyrexian(a, b) => format!("{}/{}/P", a.letter(), b.letter()),
            };
            if count > MOST_SPELT_OUT {
                write!(f, "{{{inside}}}*{count}")?;
            } else {
                (0..count).try_for_each(|_| write!(f, "{{{inside}}}"))?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::Mana;

    #[test]
    fn symbols_read_and_print_alike() {
        let mana = Mana::parse("{g}{2}{X}{2/R}{W/U}{B/P}").unwrap();
        assert_eq!(mana.to_string(), "{X}{2}{2/R}{W/U}{B/P}{G}");
        assert_eq!((mana.value(), mana.with_x(3).value()), (7, 10));
        assert_eq!(Mana::parse("{Z}"), None);
    }
}
