//! Cuts the built-in scripts down to what some others could use, so that checking one file costs
//! little however large the standard library is. It may keep too much, but never too little.

use crate::check::Unread;
use crate::syntax::skim::{self, Skimmed};
use foldhash::HashMap;

/// Scripts of more bytes than this take longer to scan than the unused words do to compile.
const MOST_SCANNED: usize = 1 << 20;

/// The text to compile for each built-in script, on the same lines, and the definitions left out.
pub(super) fn trim<'a>(
    built_in: &[&'static str],
    others: impl Iterator<Item = &'a str>,
) -> (Vec<String>, Vec<Unread>) {
    let files: Vec<Vec<_>> = built_in.iter().map(|text| skim::items(text).collect()).collect();
    let items: Vec<&Skimmed> = files.iter().flatten().collect();
    let mut names = HashMap::<&str, Name>::default();
    for (at, item) in items.iter().enumerate().filter(|(_, item)| item.kind != "card") {
        names.entry(item.name).or_default().items.push(at);
    }
    let (mut piece, others) = (0, others.collect::<Vec<_>>());
    let is_large = others.iter().map(|text| text.len()).sum::<usize>() > MOST_SCANNED;
    if is_large {
        names.values_mut().for_each(|name| name.users = u128::MAX);
    }
    for text in others.into_iter().filter(|_| !is_large) {
        let lead = text.len() - skim::items(text).map(|item| item.text.len()).sum::<usize>();
        for text in skim::items(text).map(|item| item.text).chain([&text[..lead]]) {
            piece += 1;
            for word in skim::words(text) {
                names
                    .get_mut(word)
                    .into_iter()
                    .for_each(|it| it.users |= 1 << (piece % u128::BITS));
            }
        }
    }

    let is_used = |at: &usize| names.get(items[*at].name).is_some_and(|name| name.users != 0);
    let is_root = |at: &usize| match items[*at].kind {
        "card" => false,
        "subtypes" | "counters" | "causes" => true,
        // A type line writes a card type with a capital.
        "intrinsic" => is_used(at) || !items[*at].text.contains('#') && is_lower(items[*at].name),
        "keyword" => is_used(at) || may_be_spelt_out(items[*at], &names),
        _ => is_used(at),
    };
    let mut waiting: Vec<_> = (0..items.len()).filter(is_root).collect();
    let mut is_kept = vec![false; items.len()];
    while let Some(at) = waiting.pop() {
        let is_list = matches!(items[at].kind, "subtypes" | "counters" | "causes");
        if !std::mem::replace(&mut is_kept[at], true) && !is_list {
            let used = skim::mentions(items[at].text).filter_map(|it| names.remove(it.word));
            waiting.extend(used.flat_map(|name| name.items));
        }
    }

    let (mut is_kept, mut unread) = (is_kept.into_iter(), Vec::new());
    let trimmed = |(text, items): (&&str, &Vec<Skimmed<'static>>)| {
        let (mut kept, mut done) = (String::new(), 0);
        let mut at = text.len() - items.iter().map(|item| item.text.len()).sum::<usize>();
        for item in items {
            if is_kept.next() == Some(true) {
                let lines = memchr::memchr_iter(b'\n', &text.as_bytes()[done..at]).count();
                kept.extend(std::iter::repeat_n('\n', lines));
                kept.push_str(item.text);
                done = at + item.text.len();
            } else if !matches!(item.kind, "card" | "intrinsic") {
                unread.push(Unread { kind: item.kind, name: item.name });
            }
            at += item.text.len();
        }
        kept
    };
    (built_in.iter().zip(&files).map(trimmed).collect(), unread)
}

#[derive(Default)]
struct Name {
    /// The built-in items that have it.
    items: Vec<usize>,
    /// A bit for each item of the other scripts that mentions it. Items may share a bit.
    users: u128,
}

fn is_lower(name: &str) -> bool {
    name.starts_with(|letter: char| letter.is_ascii_lowercase())
}

/// The lint `spelt-out-keyword` compares abilities with keywords that no script names. One can
/// match only if some item makes all the calls that it makes, outside a branch that is off by default.
fn may_be_spelt_out(keyword: &Skimmed, names: &HashMap<&str, Name>) -> bool {
    let calls = skim::mentions(keyword.text).filter(|mention| mention.is_call_in_body);
    let mut users = u128::MAX;
    keyword.text.contains("= false")
        || calls.filter_map(|call| names.get(call.word)).all(|name| {
            users &= name.users;
            users != 0
        })
}
