//! Reads the shape of a rule: an expression as a script writes it, with `$holes`, and with
//! `@forms(..)` for statements and abilities.

use super::lexicon::{Entry, Lexicon};
use super::term::{ABILITIES, Head, NIL, Term, WordId, atom, form, leaf, text};
use crate::ir::{Denotes, Sort, Subject};

/// The words that stand for themselves.
const ATOMS: [&str; 15] = [
    "this",
    "you",
    "actor",
    "subject",
    "X",
    "it",
    "each",
    "each_player",
    "event",
    "events",
    "nothing",
    "anything",
    "true",
    "false",
    "nil",
];

/// The other forms, each with the names of its parts.
const FORMS: [(&str, &[&str]); 20] = [
    ("field", &["owner", "name"]),
    ("per", &["pattern", "field"]),
    ("if", &["test", "then", "else"]),
    ("may", &["who", "body"]),
    ("reflexive", &["action", "body"]),
    ("until", &["ending", "body"]),
    ("while", &["test", "body"]),
    ("forever", &["body"]),
    ("for", &["each", "list", "body"]),
    ("together", &["each", "list", "body"]),
    ("at_once", &["body"]),
    ("modes", &["count", "modes", "flag"]),
    ("mode", &["body", "cost"]),
    ("set", &["place", "value"]),
    ("ability", &["line"]),
    ("target", &["filter", "count", "divide", "chosen_by"]),
    ("define", &["x", "body"]),
    ("ref", &["tag", "noun"]),
    ("earlier", &["tag", "noun"]),
    ("announce", &["event"]),
];

/// From the loosest to the tightest. `&` is side by side.
const LEVELS: [&[&str]; 8] = [
    &["or"],
    &["and"],
    &["==", "!=", "<", "<=", ">", ">=", "is"],
    &["&"],
    &["++"],
    &["+", "-"],
    &["*"],
    &["/"],
];

type Read<T = Term> = Result<T, String>;
type Arguments<'t> = Vec<(Option<&'t str>, Term)>;

/// `holes` names the holes by number, and takes the new ones.
pub(super) fn shape(source: &str, holes: &mut Vec<String>, lexicon: &Lexicon) -> Read {
    let mut reader = Reader { rest: source, holes, lexicon, depth: 0 };
    let term = reader.level(0)?;
    match reader.peek() {
        "" => Ok(term),
        stray => Err(format!("`{stray}` is out of place in `{source}`")),
    }
}

struct Reader<'t, 'a> {
    rest: &'t str,
    holes: &'a mut Vec<String>,
    lexicon: &'a Lexicon,
    depth: usize,
}

impl<'t> Reader<'t, '_> {
    fn peek(&self) -> &'t str {
        let rest = self.rest.trim_start();
        let Some(first) = rest.chars().next() else { return "" };
        let is_name = |c: char| c.is_alphanumeric() || c == '_';
        let length = match first {
            '{' if !rest[1..].starts_with([' ', '}']) => {
                let symbols = rest.split_inclusive('}').take_while(|it| it.starts_with('{'));
                symbols.map(str::len).sum()
            }
            '$' | '@' | '#' => rest[1..].find(|c| !is_name(c)).map_or(rest.len(), |at| at + 1),
            _ if is_name(first) => rest.find(|c| !is_name(c)).unwrap_or(rest.len()),
            _ if ["==", "!=", "<=", ">=", "++"].iter().any(|it| rest.starts_with(it)) => 2,
            _ => first.len_utf8(),
        };
        &rest[..length]
    }

    fn next(&mut self) -> &'t str {
        let token = self.peek();
        self.rest = &self.rest.trim_start()[token.len()..];
        token
    }

    fn eat(&mut self, token: &str) -> bool {
        self.peek() == token && !self.next().is_empty()
    }

    fn expect(&mut self, token: &str) -> Read<()> {
        self.eat(token)
            .then_some(())
            .ok_or_else(|| format!("expected `{token}` at `{}`", self.rest))
    }

    fn level(&mut self, level: usize) -> Read {
        let Some(operators) = LEVELS.get(level) else { return self.unary() };
        if level == 2 && self.eat("not") {
            return Ok(form("not", [self.level(level)?]));
        }
        let mut left = self.level(level + 1)?;
        loop {
            let token = self.peek();
            let starts_value = token
                .starts_with(|c: char| c.is_alphanumeric() || "$@#!([".contains(c))
                && !["or", "and", "is", "!="].contains(&token);
            let operator = match operators.iter().find(|it| **it == token) {
                _ if operators == &["&"] && starts_value => "&",
                Some(operator) if self.eat(operator) => operator,
                _ => return Ok(left),
            };
            let name = match operator {
                "or" => "|",
                "++" => ",",
                other => other,
            };
            left = form(name, [left, self.level(level + 1)?]);
        }
    }

    fn unary(&mut self) -> Read {
        self.depth += 1;
        if self.depth > 40 {
            return Err("it is nested too deeply".into());
        }
        let term = match self.peek() {
            "!" | "-" => form(if self.next() == "!" { "!" } else { "neg" }, [self.unary()?]),
            "+" if self.eat("+") => self.unary()?,
            _ => {
                let mut term = self.primary()?;
                while self.eat(".") {
                    let name = self.next();
                    term = self.member(term, name)?;
                }
                term
            }
        };
        self.depth -= 1;
        Ok(term)
    }

    fn member(&mut self, owner: Term, name: &str) -> Read {
        let words = self.lexicon.named(name).iter().map(|it| &self.lexicon.words[*it]);
        let is_property = |it: &Entry| {
            !it.signature.inputs.is_empty()
                && it.signature.kind().is_some()
                && !matches!(it.signature.denotes, Denotes::Mark(_) | Denotes::Event(_))
        };
        if !words.into_iter().any(is_property) {
            return Ok(form("field", [owner, text(name)]));
        }
        let arguments = self.arguments()?;
        self.call(name, Some(owner), &arguments)
    }

    fn primary(&mut self) -> Read {
        let token = self.next();
        let (first, name) = token.split_at(token.chars().next().map_or(0, char::len_utf8));
        Ok(match first {
            "(" | "[" => {
                let inner = self.level(0)?;
                self.expect(if first == "(" { ")" } else { "]" })?;
                if first == "(" { inner } else { form("where", [inner]) }
            }
            "{" if name.is_empty() => {
                let mut statements = Vec::new();
                while !self.eat("}") {
                    statements.push(self.level(0)?);
                    self.eat(";");
                }
                form(";", statements)
            }
            "$" => {
                self.holes
                    .extend((!self.holes.iter().any(|it| it == name)).then(|| name.to_owned()));
                leaf(Head::Hole(self.holes.iter().position(|it| it == name).unwrap_or_default()))
            }
            "@" => self.form(name)?,
            _ if let Ok(number) = token.parse() => leaf(Head::Int(number)),
            _ if token.starts_with(['{', '#']) => text(token),
            _ if token == "list" => {
                form("list", self.arguments()?.into_iter().map(|it| it.1).collect::<Vec<_>>())
            }
            _ if let Some(word) = ATOMS.iter().find(|it| **it == token) => atom(word),
            _ if token.starts_with(char::is_uppercase) => text(token),
            _ => {
                let arguments = self.arguments()?;
                self.call(token, None, &arguments)?
            }
        })
    }

    fn arguments(&mut self) -> Read<Arguments<'t>> {
        let mut arguments = Vec::new();
        if self.rest.starts_with('(') && self.eat("(") {
            while !self.eat(")") {
                let before = self.rest;
                let label = Some(self.next()).filter(|_| self.eat(":"));
                self.rest = if label.is_some() { self.rest } else { before };
                arguments.push((label, self.level(0)?));
                self.eat(",");
            }
        }
        Ok(arguments)
    }

    fn form(&mut self, name: &str) -> Read {
        // A tag, or a word that is not a definition, stands for its spelling.
        if matches!(name, "ref" | "earlier" | "word") {
            self.expect("(")?;
            let word = text(self.next());
            let noun = if self.eat(",") { self.level(0)? } else { NIL };
            self.expect(")")?;
            return Ok(match name {
                "word" => word,
                _ => form(if name == "ref" { "ref" } else { "earlier" }, [word, noun]),
            });
        }
        let abilities =
            ABILITIES.iter().map(|it| (it.0, &["head", "body", "if", "only", "from"][..]));
        let known = abilities.chain(FORMS).find(|it| it.0 == name);
        let (name, labels) = known.ok_or_else(|| format!("there is no form `@{name}`"))?;
        let mut parts = vec![NIL; labels.len()];
        let skipped = usize::from(matches!(name, "spell" | "static"));
        for (at, (label, value)) in self.arguments()?.into_iter().enumerate() {
            let at =
                label.map_or(Some(at + skipped), |it| labels.iter().position(|own| *own == it));
            let part = at.and_then(|at| parts.get_mut(at));
            *part.ok_or_else(|| format!("the parts of `@{name}` are {labels:?}"))? = value;
        }
        Ok(form(name, parts))
    }

    fn call(&self, name: &str, receiver: Option<Term>, arguments: &Arguments) -> Read {
        let mut calls = self.lexicon.named(name).iter();
        let call = calls.find_map(|word| self.placed(*word, receiver.clone(), arguments));
        call.ok_or_else(|| format!("no definition of `{name}` takes these arguments"))
    }

    /// Arguments go in order. A leading player and a `Bool` need a receiver or a label, and other
    /// optional parameters are skipped only if the rest need the arguments.
    fn placed(&self, word: WordId, receiver: Option<Term>, arguments: &Arguments) -> Option<Term> {
        let entry = &self.lexicon.words[word];
        let inputs = &entry.signature.inputs;
        let mut parts = vec![None; inputs.len()];
        if receiver.is_some() {
            *parts.first_mut()? = receiver;
        }
        for (label, value) in arguments {
            if let Some(label) = label {
                parts[entry.signature.position(label)?] = Some(value.clone());
            }
        }
        let mut positional: Vec<_> = arguments.iter().filter(|it| it.0.is_none()).rev().collect();
        let is_needed =
            |parts: &[Option<Term>], at: usize| parts[at].is_none() && entry.defaults[at].is_none();
        for (at, input) in inputs.iter().enumerate() {
            let needed = (at..inputs.len()).filter(|it| is_needed(&parts, *it)).count();
            let is_by_name = input.sort == Sort::Bool
                || at == 0
                    && matches!(
                        input.sort,
                        Sort::One(Subject::Player) | Sort::Many(Subject::Player)
                    );
            if is_needed(&parts, at)
                || parts[at].is_none() && !is_by_name && positional.len() > needed
            {
                parts[at] = Some(positional.pop()?.1.clone());
            }
        }
        let parts =
            parts.into_iter().zip(&entry.defaults).map(|(it, default)| it.or(default.clone()));
        positional.is_empty().then_some(Term::new(Head::Word(word), parts.collect::<Option<_>>()?))
    }
}
