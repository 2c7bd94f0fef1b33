//! Reads one line into its syntax tree.

#![allow(clippy::result_large_err, reason = "a line fails at most once")]

use super::ast::*;
use super::explain::{explain, syntax_error};
use crate::text::{Diagnostic, FileId, Span};
use pest::Parser;
use pest::iterators::{Pair, Pairs};
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/scenario.pest"]
pub(super) struct Grammar;

pub(super) const QUOTES: [char; 4] = ['"', '“', '”', '„'];

/// Each card of an item becomes an object, so the count must fit in memory.
const MOST_COPIES: u32 = 10_000;
/// Counts fit a signed integer too, so that the runner can convert them freely.
const LARGEST_COUNT: u32 = i32::MAX as u32;

type Parsed<T> = Result<T, Diagnostic>;

/// Reads one line that starts `offset` bytes into `file`. A blank line or a comment is `None`.
pub(crate) fn parse_line(file: FileId, offset: usize, text: &str) -> Parsed<Option<Line>> {
    if Grammar::parse(Rule::blank, text).is_ok() {
        return Ok(None);
    }
    let mut parts = Parts::parse(Rule::line, Origin { file, offset }, text)?;
    let span = parts.rest_span();
    Ok(Some(Line { statement: parts.statement()?, span }))
}

/// Where a line's text starts.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub file: FileId,
    pub offset: usize,
}

impl Origin {
    pub fn span(self, start: usize, end: usize) -> Span {
        Span::new(self.file, self.offset + start, self.offset + end)
    }
}

/// The children of a grammar rule, taken from left to right.
pub(super) struct Parts<'a> {
    pairs: Pairs<'a, Rule>,
    origin: Origin,
}

impl<'a> Parts<'a> {
    pub fn parse(rule: Rule, origin: Origin, text: &'a str) -> Parsed<Self> {
        match Grammar::parse(rule, text) {
            Ok(pairs) => Ok(Parts { pairs, origin }),
            Err(error) => Err(explain(&error, origin, text)),
        }
    }

    fn peek(&self) -> Option<Rule> {
        self.pairs.peek().map(|pair| pair.as_rule())
    }

    fn take(&mut self) -> Pair<'a, Rule> {
        self.pairs.next().expect("the grammar requires another part")
    }

    /// Takes the next part if it is a `rule`.
    pub fn eat(&mut self, rule: Rule) -> bool {
        self.peek() == Some(rule) && self.pairs.next().is_some()
    }

    fn enter(&mut self) -> Parts<'a> {
        Parts { pairs: self.take().into_inner(), origin: self.origin }
    }

    fn span_of(&self, pair: &Pair<'_, Rule>) -> Span {
        self.origin.span(pair.as_span().start(), pair.as_span().end())
    }

    fn next_span(&self) -> Span {
        self.pairs.peek().map_or(self.origin.span(0, 0), |pair| self.span_of(&pair))
    }

    /// Ends at the last token, since a rule's own span can take in a trailing comment.
    pub fn rest_span(&self) -> Span {
        let last = self.pairs.clone().flatten().filter(|pair| pair.as_rule() != Rule::EOI).last();
        self.next_span().to(last.map_or(self.next_span(), |pair| self.span_of(&pair)))
    }

    fn list<T>(&mut self, mut one: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut all = vec![one(self)?];
        while self.eat(Rule::comma) {
            all.push(one(self)?);
        }
        Ok(all)
    }

    pub fn name(&mut self) -> Name {
        let pair = self.take();
        Name { text: unquote(pair.as_str()), span: self.span_of(&pair) }
    }

    fn word<T>(&mut self, from_word: fn(&str) -> Option<T>) -> T {
        from_word(self.take().as_str()).expect("the grammar admits only these words")
    }

    fn number<T: FromStr + PartialOrd + Display>(&mut self, range: RangeInclusive<T>) -> Parsed<T> {
        let span = self.next_span();
        let digits = self.take().as_str().replace('−', "-");
        let too_small = match digits.parse() {
            Ok(number) if range.contains(&number) => return Ok(number),
            Ok(number) => number < *range.start(),
            Err(_) => digits.starts_with('-'),
        };
        let message = match too_small {
            true => format!("this number is too small: the least allowed is {}", range.start()),
            false => format!("this number is too large: the most allowed is {}", range.end()),
        };
        Err(syntax_error(span, message))
    }

    fn integer(&mut self) -> Parsed<i32> {
        self.number(i32::MIN..=i32::MAX)
    }

    fn count(&mut self) -> Parsed<u32> {
        self.number(0..=LARGEST_COUNT)
    }

    fn ordinal(&mut self) -> Parsed<u32> {
        self.number(1..=LARGEST_COUNT)
    }

    fn if_number(&mut self, read: fn(&mut Self) -> Parsed<u32>) -> Parsed<Option<u32>> {
        (self.peek() == Some(Rule::number)).then(|| read(self)).transpose()
    }

    /// No symbols for `empty` and `nothing`.
    fn mana(&mut self) -> Vec<Mana> {
        let symbols = self.take().into_inner();
        symbols.filter_map(|symbol| Mana::from_word(&symbol.as_str().to_uppercase())).collect()
    }

    fn thing(&mut self) -> Parsed<Thing> {
        let mut parts = self.enter();
        let player = match parts.peek() {
            Some(Rule::label) => return Ok(Thing::Bare(parts.name())),
            Some(Rule::owner) => Some(parts.enter().name()),
            _ => None,
        };
        Ok(Thing::Named { player, name: parts.name(), nth: parts.if_number(Self::ordinal)? })
    }

    fn things(&mut self) -> Parsed<Vec<Thing>> {
        self.list(Self::thing)
    }

    fn statement(&mut self) -> Parsed<Statement> {
        let (rule, span) = (self.peek(), self.rest_span());
        let mut parts = self.enter();
        if rule == Some(Rule::by_player) {
            return parts.player_statement();
        }
        parts.pairs.next();
        Ok(match rule {
            Some(Rule::players) => Statement::Setup(parts.players(span)?),
            Some(Rule::start) => Statement::Setup(Setup::Start(parts.word(Step::from_word))),
            Some(Rule::seed) => Statement::Setup(Setup::Seed(parts.number(0..=u64::MAX)?)),
            Some(Rule::kw_loose) => Statement::Setup(Setup::Loose),
            Some(Rule::kw_deal) => Statement::Setup(Setup::Deal),
            Some(Rule::resolve) => Statement::Play(Play::Resolve(parts.if_number(Self::count)?)),
            Some(Rule::go_to) => {
                parts.eat(Rule::kw_to);
                parts.eat(Rule::kw_turn);
                let turn = parts.if_number(Self::ordinal)?;
                Statement::Play(Play::GoTo { turn, step: parts.word(Step::from_word) })
            }
            Some(Rule::payment) => {
                Statement::Play(Play::Payment { manual: parts.eat(Rule::kw_manual) })
            }
            Some(Rule::meanwhile) => Statement::Meanwhile(parts.check()?),
            _ => match parts.check()? {
                Check::CanChoose { .. } => {
                    return Err(syntax_error(span, "`choose` is checked while a question is open")
                        .with_help("write `meanwhile` for `expect`, just before the answer"));
                }
                check => Statement::Expect(check),
            },
        })
    }

    fn players(&mut self, span: Span) -> Parsed<Setup> {
        let mut names: Vec<Name> = Vec::new();
        while self.peek().is_some() && names.len() <= 8 {
            let name = self.name();
            if names.iter().any(|earlier| earlier.text == name.text) {
                return Err(syntax_error(name.span, format!("two players are named `{name}`")));
            }
            names.push(name);
            self.eat(Rule::comma);
        }
        match names.len() {
            2..=8 => Ok(Setup::Players(names)),
            _ => Err(syntax_error(span, "`players` takes two to eight names")),
        }
    }

    fn player_statement(&mut self) -> Parsed<Statement> {
        let player = self.name();
        let verb = self.take();
        if let Some(zone) = Zone::from_word(verb.as_str()) {
            let none = self.eat(Rule::kw_none);
            let items = if none { Vec::new() } else { self.list(|parts| parts.enter().item())? };
            return Ok(Statement::Setup(Setup::Zone { player, zone, items }));
        }
        if let Some(answer) = self.answer(verb.as_rule())? {
            return Ok(Statement::Answer { player, answer });
        }
        Ok(match verb.as_rule() {
            Rule::kw_life => Statement::Setup(Setup::Life { player, life: self.integer()? }),
            Rule::kw_mana => Statement::Play(Play::Mana { player, mana: self.mana() }),
            Rule::kw_concedes => Statement::Play(Play::Concede(player)),
            Rule::kw_mulligans => Statement::Play(Play::Mulligan(player)),
            Rule::kw_keeps => Statement::Play(Play::Keep(player)),
            Rule::kw_passes => Statement::Play(Play::Pass(player)),
            Rule::kw_picks => Statement::Play(Play::Pick { player, option: self.ordinal()? }),
            verb => Statement::Play(Play::Act { player, action: self.action(verb)? }),
        })
    }

    fn item(&mut self) -> Parsed<Item> {
        let count = self.if_number(|parts| parts.number(0..=MOST_COPIES))?.unwrap_or(1);
        let mut item = Item { count, card: self.name(), ..Item::default() };
        while let Some(detail) = self.pairs.next() {
            let repeated = match detail.as_rule() {
                Rule::kw_as => item.label.replace(self.name()).is_some(),
                Rule::kw_tapped => std::mem::replace(&mut item.tapped, true),
                Rule::kw_new => std::mem::replace(&mut item.new, true),
                Rule::kw_on => item.on.replace(self.thing()?).is_some(),
                _ => {
                    item.counters.push((self.count()?, self.name()));
                    false
                }
            };
            if repeated {
                return Err(self.written_twice(&detail));
            }
        }
        Ok(item)
    }

    fn written_twice(&self, word: &Pair<'_, Rule>) -> Diagnostic {
        syntax_error(self.span_of(word), format!("`{}` is written twice", word.as_str()))
    }

    fn action(&mut self, verb: Rule) -> Parsed<Action> {
        self.eat(Rule::kw_up);
        let object = self.thing()?;
        self.eat(Rule::kw_with);
        Ok(match verb {
            Rule::kw_play | Rule::kw_plays => Action::PlayLand(object),
            Rule::kw_turn | Rule::kw_turns => Action::TurnUp(object),
            Rule::kw_cast | Rule::kw_casts => Action::Cast(object, self.announcement()?),
            Rule::kw_attack | Rule::kw_attacks => {
                Action::Attack { defender: object, attackers: self.things()? }
            }
            Rule::kw_block | Rule::kw_blocks => {
                Action::Block { attacker: object, blockers: self.things()? }
            }
            _ => {
                let how = self.announcement()?;
                if let Some(extra) = how.using.get(usize::from(how.ability.is_none())) {
                    let message = "an activation takes either `ability N` or one `using KEYWORD`";
                    return Err(syntax_error(extra.span, message));
                }
                Action::Activate(object, how)
            }
        })
    }

    fn announcement(&mut self) -> Parsed<Announcement> {
        let mut how = Announcement::default();
        let mut seen = Vec::new();
        while self.peek().is_some() {
            let mut clause = self.enter();
            let word = clause.take();
            if seen.contains(&word.as_rule()) {
                return Err(self.written_twice(&word));
            }
            seen.push(word.as_rule());
            match word.as_rule() {
                Rule::kw_ability => how.ability = Some(clause.ordinal()?),
                Rule::kw_using => how.using = clause.list(|parts| Ok(parts.name()))?,
                Rule::kw_modes => how.modes = clause.list(Self::ordinal)?,
                Rule::kw_x => how.x = Some(clause.count()?),
                _ => how.targets = clause.things()?,
            }
        }
        Ok(how)
    }

    fn answer(&mut self, verb: Rule) -> Parsed<Option<Answer>> {
        Ok(Some(match verb {
            Rule::kw_chooses => Answer::Choose(self.list(Self::choice)?),
            Rule::kw_orders => Answer::Order(self.list(|parts| {
                let mut source = parts.enter();
                Ok((source.thing()?, source.if_number(Self::ordinal)?))
            })?),
            Rule::kw_assigns => Answer::Assign(self.list(|parts| {
                let mut share = parts.enter();
                let amount = share.count()?;
                share.eat(Rule::kw_to);
                Ok((amount, share.thing()?))
            })?),
            Rule::kw_flips => Answer::Flip { heads: self.eat(Rule::kw_heads) },
            Rule::kw_rolls => Answer::Roll(self.ordinal()?),
            _ => return Ok(None),
        }))
    }

    fn choice(&mut self) -> Parsed<Choice> {
        Ok(match self.peek() {
            Some(Rule::mana) => Choice::Mana(self.mana()),
            Some(Rule::number) => Choice::Number(self.integer()?),
            Some(Rule::thing) => Choice::Thing(self.thing()?),
            _ => match self.take().as_rule() {
                Rule::kw_yes => Choice::Yes,
                Rule::kw_no => Choice::No,
                _ => Choice::Nothing,
            },
        })
    }

    fn check(&mut self) -> Parsed<Check> {
        let rule = self.peek();
        let mut parts = self.enter();
        match rule {
            Some(Rule::stack_check) => {
                parts.eat(Rule::kw_stack);
                Ok(Check::Stack(parts.count()?))
            }
            Some(Rule::all_check) => {
                parts.eat(Rule::kw_all);
                let zone = parts.word(Zone::from_word);
                parts.zone_count(None, zone)
            }
            Some(Rule::label_check) => {
                let label = parts.name();
                parts.eat(Rule::kw_in);
                Ok(Check::In { label, zone: parts.word(Zone::from_word) })
            }
            Some(Rule::player_check) => parts.player_check(),
            _ => parts.object_check(),
        }
    }

    fn zone_count(&mut self, player: Option<Name>, zone: Zone) -> Parsed<Check> {
        let count = self.count()?;
        Ok(Check::Count { player, zone, count, card: self.peek().map(|_| self.name()) })
    }

    fn player_check(&mut self) -> Parsed<Check> {
        let player = self.name();
        let verb = self.take();
        if let Some(zone) = Zone::from_word(verb.as_str()) {
            return self.zone_count(Some(player), zone);
        }
        if let Some(standing) = Standing::from_word(verb.as_str()) {
            return Ok(Check::Standing { player, standing });
        }
        let expected = verb.as_rule() == Rule::kw_can;
        Ok(match verb.as_rule() {
            Rule::kw_life => Check::Life { player, life: self.integer()? },
            Rule::kw_pool => Check::Pool { player, mana: self.mana() },
            _ => match self.take().as_rule() {
                Rule::kw_choose => Check::CanChoose { player, choice: self.choice()?, expected },
                verb => Check::Can { player, action: self.action(verb)?, expected },
            },
        })
    }

    fn object_check(&mut self) -> Parsed<Check> {
        let object = self.thing()?;
        Ok(match self.take().as_rule() {
            Rule::kw_counters => {
                Check::Counters { holder: object, count: self.count()?, kind: self.name() }
            }
            Rule::kw_is if self.peek() == Some(Rule::number) => {
                let power = self.integer()?;
                self.eat(Rule::slash);
                Check::Size { object, power, toughness: self.integer()? }
            }
            Rule::kw_is => {
                Check::Is { object, expected: !self.eat(Rule::kw_not), word: self.name() }
            }
            Rule::kw_has => Check::Has { object, keyword: self.name(), expected: true },
            Rule::kw_lacks => Check::Has { object, keyword: self.name(), expected: false },
            Rule::kw_damage => Check::Damage { object, damage: self.count()? },
            Rule::kw_on => Check::On { object, host: self.thing()? },
            _ => {
                self.eat(Rule::kw_produce);
                Check::CouldProduce { object, mana: self.mana() }
            }
        })
    }
}

/// The text inside quotes, with its escapes undone, or a bare word with a straight apostrophe.
fn unquote(token: &str) -> String {
    let Some(inside) = token.strip_prefix(QUOTES).and_then(|rest| rest.strip_suffix(QUOTES)) else {
        return token.replace(['’', '‘', 'ʼ'], "'");
    };
    let mut letters = inside.chars().peekable();
    let mut text = String::with_capacity(inside.len());
    while let Some(letter) = letters.next() {
        let escaped =
            letters.next_if(|next| letter == '\\' && (*next == '\\' || QUOTES.contains(next)));
        text.push(escaped.unwrap_or(letter));
    }
    text
}
