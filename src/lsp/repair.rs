//! Mends unfinished code just enough for the checker to reach the cursor.

use super::context::Context;
use super::workspace::{Analysis, Document, Workspace};
use crate::check::cursor::Insight;
use crate::syntax;
use crate::text::FileId;

/// Which of the innermost statements are given the block that they may lack, as bits.
const BLOCKS: [usize; 8] = [1, 0, 3, 2, 5, 4, 7, 6];

/// Checks mended copies of a document, with `filler` for the word at the cursor, until one tells
/// enough. Each keeps the offsets up to the cursor.
pub(super) fn probe(
    workspace: &Workspace,
    document: &Document,
    context: &Context,
    filler: &str,
    is_enough: impl Fn(&Insight) -> bool,
) -> Option<Analysis> {
    let Context { text, word, item, .. } = context;
    let as_it_is =
        format!("{}{filler}{}", &text[item.start..word.start], &text[word.end..item.end]);
    // The later ones give up more of the item, in case that has a mistake of its own.
    let keeps: [fn(&str) -> bool; 3] =
        [|_| true, |first| matches!(first, "let" | "var" | "link"), |_| false];
    let cut = keeps.into_iter().filter_map(|keep| {
        let start = lead_up(context, keep) + filler;
        BLOCKS.iter().map(|blocks| start.clone() + &closers(context, *blocks)).find(|it| parses(it))
    });
    let scripts = workspace.scripts(document);
    let mut tried = Vec::new();
    Some(as_it_is).filter(|it| parses(it)).into_iter().chain(cut).find_map(|mended| {
        if tried.contains(&mended) {
            return None;
        }
        let mut scripts = scripts.clone();
        let whole = format!("{}{mended}\n{}", &text[..item.start], &text[item.end..]);
        scripts.replace(&document.name, whole);
        tried.push(mended);
        Some(workspace.analyse(scripts, Some((document.name.clone(), word.start))))
            .filter(|analysis| is_enough(&analysis.index.insight))
    })
}

fn parses(item: &str) -> bool {
    let mut problems = Vec::new();
    syntax::parse(FileId(0), item, &mut problems);
    problems.is_empty()
}

/// The item up to the cursor, with blanks for the finished statements that are not kept.
fn lead_up(context: &Context, keep: fn(&str) -> bool) -> String {
    let start = context.item.start;
    let mut text = context.text[start..context.word.start].to_owned();
    let blocks = context.levels[1..].iter().filter(|level| level.holds_statements());
    for (_, range) in blocks.flat_map(|level| &level.earlier).filter(|it| !keep(it.0)) {
        text.replace_range(range.start - start..range.end - start, &" ".repeat(range.len()));
    }
    text
}

fn closers(context: &Context, mut blocks: usize) -> String {
    let mut text = String::new();
    for level in context.levels.iter().rev() {
        if level.holds_statements() {
            text += if blocks & 1 == 1 { " { }" } else { "" };
            blocks >>= 1;
        }
        text += level.closer();
    }
    text
}
