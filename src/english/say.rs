//! Runs the grammar from a term to tokens. The first rule that can say all of its parts is used.

use super::grammar::{Category, Grammar, Item, is_literal};
use super::term::{Head, Term};
use std::collections::HashMap;

struct Speaker<'g> {
    grammar: &'g Grammar,
    said: HashMap<(Category, Term), Option<Vec<String>>>,
}

/// Fails with the parts that could not be said in any way that was tried.
pub(super) fn say(
    grammar: &Grammar,
    category: Category,
    term: &Term,
) -> Result<Vec<String>, Vec<Term>> {
    let mut speaker = Speaker { grammar, said: HashMap::new() };
    speaker.say(category, term).ok_or_else(|| {
        let mut sayable = HashMap::new();
        for ((_, term), tokens) in speaker.said {
            *sayable.entry(term).or_insert(false) |= tokens.is_some();
        }
        sayable.into_iter().filter(|(_, said)| !said).map(|(term, _)| term).collect()
    })
}

impl Speaker<'_> {
    fn say(&mut self, category: Category, term: &Term) -> Option<Vec<String>> {
        if let (token, []) = term.view()
            && is_literal(category, token)
        {
            return Some(vec![token.to_owned()]);
        }
        let key = (category, term.clone());
        if let Some(known) = self.said.get(&key) {
            return known.clone();
        }
        self.said.insert(key.clone(), None);
        let grammar = self.grammar;
        let tokens = grammar.by_category[category].iter().find_map(|rule| {
            let rule = &grammar.rules[*rule];
            if rule.shape.head != term.head && !matches!(rule.shape.head, Head::Hole(_)) {
                return None;
            }
            let mut holes = vec![None; rule.items.len()];
            rule.shape.matches(term, &mut holes).then_some(())?;
            let (mut tokens, mut holes) = (Vec::new(), holes.into_iter());
            for item in &rule.items {
                match item {
                    Item::Token(token) => tokens.push(token.clone()),
                    Item::Slot(category) => tokens.extend(self.say(*category, holes.next()??)?),
                }
            }
            Some(tokens)
        });
        self.said.insert(key, tokens.clone());
        tokens
    }
}
