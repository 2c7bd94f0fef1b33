//! Tells whether a card has changed since a game was saved.
//!
//! Saves hold these numbers, so how they are worked out must never change. They come from the text
//! of a card and of its own set's definitions, and leave out the stdlib and the IR, which a later
//! version may rewrite without changing the card.

use super::Checker;
use super::declare::DefId;
use crate::text::{Sources, StableHash};
use std::collections::BTreeSet;

impl Checker<'_> {
    pub(super) fn fingerprint(&self, text: &str, uses: &[DefId], sources: &Sources) -> u64 {
        let is_own = |id: &DefId| self.defs[*id].tier + 1 != self.tiers.len();
        let mut waiting: Vec<_> = uses.iter().copied().filter(is_own).collect();
        let (mut seen, mut sum) = (BTreeSet::new(), hash_code(text));
        while let Some(id) = waiting.pop() {
            if seen.insert(id) {
                sum = sum.wrapping_add(hash_code(sources.text(self.defs[id].whole)));
                waiting.extend(self.defs[id].uses.iter().copied().filter(is_own));
            }
        }
        sum
    }
}

/// Leaves out comments, and whatever the formatter may add or take away.
fn hash_code(text: &str) -> u64 {
    let (mut hash, mut bytes, mut quoted) = (StableHash::new(), text.bytes().peekable(), false);
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => quoted = !quoted,
            b'\\' if quoted => bytes.next().into_iter().for_each(|escaped| hash.byte(escaped)),
            _ if quoted => hash.byte(byte),
            b'/' if bytes.peek() == Some(&b'/') => _ = bytes.find(|b| matches!(b, b'\n' | b'\r')),
            b' ' | b'\t' | b'\r' | b'\n' | b';' | b',' => {}
            _ => hash.byte(byte),
        }
    }
    hash.finish()
}
