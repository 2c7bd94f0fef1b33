//! What can be written at the cursor of a script.

use super::context::Context;
use super::protocol::{Answer, Lines, markdown};
use super::repair::probe;
use super::signature::signature;
use super::tokens::{Kind, escaped};
use super::words::{self, Entry};
use super::workspace::{Analysis, Document, Workspace};
use crate::check::cursor::{Candidate, HOLE, Rank};
use crate::check::index::{Definition, Role, type_names};
use crate::ir::{CardType, Closed, Color, Supertype, Trait, Zone};
use serde_json::{Value, json};
use std::collections::HashSet;

/// The protocol's kinds of item.
#[derive(Clone, Copy)]
pub(super) enum Icon {
    Function = 3,
    Field = 5,
    Variable = 6,
    Class = 7,
    Property = 10,
    Value = 12,
    Keyword = 14,
    EnumMember = 20,
    Event = 23,
}

pub(super) struct Offer {
    pub label: String,
    pub icon: Icon,
    pub rank: Rank,
    /// What is inserted, if that is not the label.
    pub text: Option<String>,
    pub snippet: Option<String>,
    pub detail: Option<String>,
    pub doc: String,
}

impl Offer {
    pub fn new(label: impl Into<String>, icon: Icon, rank: Rank) -> Offer {
        let (label, doc) = (label.into(), String::new());
        Offer { label, icon, rank, text: None, snippet: None, detail: None, doc }
    }
}

pub(super) fn plain<S: Into<String>>(names: impl IntoIterator<Item = S>, icon: Icon) -> Vec<Offer> {
    names.into_iter().map(|name| Offer::new(name, icon, Rank::Fitting)).collect()
}

pub(super) fn complete(workspace: &Workspace, params: &Value) -> Answer {
    let (document, offset) = workspace.cursor(params)?;
    let (range, mut offers) = if document.is_scenario {
        super::scenario::offers(&workspace.analysis(document), &document.text, offset)
    } else {
        let context = Context::new(&document.text, offset);
        let range = match context.inside {
            Some(token) if token.kind == Kind::Text && token.inner().end < token.end() => {
                token.inner()
            }
            token => token.map_or(offset, |token| token.inner().start)..offset,
        };
        (range, offers(workspace, document, &context))
    };
    // Of a name's overloads, the one that fits best is shown.
    offers.sort_by(|a, b| (a.rank, &a.label).cmp(&(b.rank, &b.label)));
    let mut seen = HashSet::new();
    offers.retain(|offer| seen.insert(offer.label.clone()));
    let after = document.text[range.end..].chars().next();
    let has_room = after.is_none_or(|letter| letter != '(' && !letter.is_alphanumeric());
    let range = Lines::new(&document.text).range(range);
    let items = offers.into_iter().enumerate().map(|(at, offer)| {
        let snippet = offer.snippet.filter(|_| workspace.has_snippets && has_room);
        let mut item = json!({
            "label": offer.label,
            "kind": offer.icon as u8,
            "sortText": format!("{}{at:06}", offer.rank as u8),
            "insertTextFormat": if snippet.is_some() { 2 } else { 1 },
            "textEdit": { "range": range, "newText": snippet.or(offer.text).unwrap_or(offer.label) },
        });
        if let Some(detail) = offer.detail {
            item["detail"] = detail.into();
        }
        if !offer.doc.is_empty() {
            item["documentation"] = markdown(offer.doc);
        }
        item
    });
    Ok(json!({ "isIncomplete": false, "items": items.collect::<Vec<_>>() }))
}

fn constructs(tables: &[&[Entry]], rank: Rank) -> Vec<Offer> {
    let offer = |(word, snippet, doc): &Entry| Offer {
        snippet: Some((*snippet).to_owned()),
        doc: (*doc).to_owned(),
        ..Offer::new(*word, Icon::Keyword, rank)
    };
    tables.iter().copied().flatten().map(offer).collect()
}

fn syntax_words(names: &[&str], rank: Rank) -> Vec<Offer> {
    let offer = |word: &&str| Offer {
        doc: words::about_syntax(word).unwrap_or_default().to_owned(),
        ..Offer::new(*word, Icon::Keyword, rank)
    };
    names.iter().map(offer).collect()
}

fn closed<W: Closed>() -> impl Iterator<Item = &'static str> {
    W::ALL.iter().map(|word| word.word())
}

pub(super) fn type_words(analysis: &Analysis) -> (Vec<String>, Vec<String>) {
    let types = closed::<CardType>().chain(closed::<Supertype>());
    let types = types.map(|word| word[..1].to_uppercase() + &word[1..]);
    (types.collect(), analysis.index.subtypes.keys().cloned().collect())
}

pub(super) fn card_names(analysis: &Analysis, around: &str) -> Vec<Offer> {
    let offer = |name: &str| Offer {
        text: Some(format!("{around}{}{around}", escaped(name))),
        ..Offer::new(name, Icon::Value, Rank::Possible)
    };
    let mut names = analysis.library.card_names();
    // A card with an error is not in the library.
    names.extend(analysis.index.cards.iter().map(|(name, _)| name.text.as_str()));
    names.sort();
    names.dedup();
    names.into_iter().map(offer).collect()
}

fn defined(analysis: &Analysis, definition: &Definition, rank: Rank, is_called: bool) -> Offer {
    let icon = match definition.kind {
        "event" | "pattern" => Icon::Event,
        "keyword" => Icon::Class,
        "mark" => Icon::Property,
        "action" | "effect" => Icon::Function,
        _ if definition.parameters.is_empty() => Icon::EnumMember,
        _ => Icon::Function,
    };
    Offer {
        snippet: is_called.then(|| format!("{}($0)", definition.name.text)),
        detail: Some(signature(analysis, definition).0),
        doc: definition.doc.clone(),
        ..Offer::new(&definition.name.text, icon, rank)
    }
}

fn of_kind(analysis: &Analysis, kind: Option<&str>, may_call: bool) -> Vec<Offer> {
    let all = analysis.index.definitions.iter();
    let offer = |definition: &Definition| {
        let is_called = may_call && definition.parameters.iter().any(|it| !it.optional);
        defined(analysis, definition, Rank::Fitting, is_called)
    };
    all.filter(|definition| kind.is_none_or(|kind| definition.kind == kind)).map(offer).collect()
}

fn offers(workspace: &Workspace, document: &Document, context: &Context) -> Vec<Offer> {
    let analysis = || workspace.analysis(document);
    let (level, header) = (context.innermost(), context.header());
    let before = level.words();
    let (is_top, is_line) = (context.levels.len() == 1, context.is_among_lines());
    match context.inside.map(|token| token.kind) {
        None | Some(Kind::Word) => {}
        Some(Kind::Counter) => return plain(analysis().index.counters.keys(), Icon::EnumMember),
        // Elsewhere a name in quotes is being given, not used.
        Some(Kind::Text) if !level.holds_statements() => return card_names(&analysis(), ""),
        Some(_) => return Vec::new(),
    }
    let is_head = context.levels.len() <= 2 && !context.levels[0].words().contains(&"=");
    let is_signature = is_head && (is_top || level.closer() == ")");
    let declares = is_signature || matches!(before.first(), Some(&("let" | "var" | "link")));
    match before[..] {
        [] if is_top => constructs(&[words::ITEMS, words::LEVELS], Rank::Fitting),
        ["allow" | "warn" | "deny", ..] if is_top || is_line => Vec::new(),
        [.., "Pattern" | "Event", "<"] => of_kind(&analysis(), Some("event"), false),
        [.., ":" | "<"] | [.., "-", ">"] if declares && !before.contains(&"=") => {
            plain(type_names(), Icon::Class)
        }
        ["subtypes"] if is_top => plain(closed::<CardType>(), Icon::EnumMember),
        ["intrinsic"] if is_top => plain(
            closed::<CardType>().map(From::from).chain(type_words(&analysis()).1),
            Icon::Class,
        ),
        _ if declares && !before.contains(&"=") => Vec::new(),
        _ if is_head && matches!(header.first(), Some(&("subtypes" | "counters" | "causes"))) => {
            Vec::new()
        }
        [.., "for"] | [_, .., "as"] => Vec::new(),
        [.., "together"] => syntax_words(&["for"], Rank::Near),
        [.., "for", _] => syntax_words(&["in"], Rank::Near),
        [] if is_line => {
            let mut all = constructs(&[words::ABILITIES, words::LISTENERS], Rank::Near);
            if !matches!(
                header[..],
                ["keyword" | "designation" | "intrinsic", ..] | [.., "ability"]
            ) {
                all.extend(constructs(&[words::FRAME], Rank::Near));
            }
            all.extend(constructs(&[words::LEVELS], Rank::Possible));
            all.extend(of_kind(&analysis(), Some("keyword"), true));
            all
        }
        ["type", ..] if is_line => {
            let (types, subtypes) = type_words(&analysis());
            let is_past_dash = before.iter().any(|word| matches!(*word, "-" | "–" | "—"));
            let names = if is_past_dash { subtypes } else { types };
            plain(names.iter().map(|name| name.replace('_', " ")), Icon::Class)
        }
        ["color", ..] if is_line => plain(closed::<Color>(), Icon::EnumMember),
        ["trait", ..] if is_line => plain(closed::<Trait>(), Icon::EnumMember),
        [first, ..] if is_line && words::FRAME.iter().any(|entry| entry.0 == first) => Vec::new(),
        [first, ..] if is_line && !words::is_syntax(first) => {
            of_kind(&analysis(), Some("keyword"), true)
        }
        [.., "from"] | [.., "from", _, "or"] if is_line => {
            plain(closed::<Zone>().chain(["anywhere"]), Icon::EnumMember)
        }
        [.., "from", _] if is_line => syntax_words(&["or", "only"], Rank::Near),
        [] if level.holds_statements() && header.first() == Some(&"modes") => {
            constructs(&[words::MODE], Rank::Near)
        }
        _ => in_code(workspace, document, context),
    }
}

fn named(analysis: &Analysis, candidate: &Candidate) -> Offer {
    let Candidate { name, role, ty, rank, needs_arguments } = candidate;
    let icon = match role {
        Role::Definition(at) => {
            return defined(analysis, &analysis.index.definitions[*at], *rank, *needs_arguments);
        }
        Role::Field => Icon::Field,
        Role::Subtype => Icon::Class,
        _ if *needs_arguments => Icon::Function,
        _ => Icon::Variable,
    };
    let about = words::about_given(name).filter(|_| *role == Role::Given);
    Offer {
        snippet: needs_arguments.then(|| format!("{name}($0)")),
        detail: ty.clone(),
        doc: about.map(|about| about.1.to_owned()).unwrap_or_default(),
        ..Offer::new(name, icon, *rank)
    }
}

fn in_code(workspace: &Workspace, document: &Document, context: &Context) -> Vec<Offer> {
    let Some(analysis) = probe(workspace, document, context, HOLE, |it| it.names.is_some()) else {
        let mut all = of_kind(&workspace.analysis(document), None, true);
        all.extend(plain(words::GIVEN.iter().map(|entry| entry.0), Icon::Variable));
        return all;
    };
    let (insight, level) = (&analysis.index.insight, context.innermost());
    let mut all: Vec<_> = insight.names.iter().flatten().map(|it| named(&analysis, it)).collect();
    if insight.is_member {
        return all;
    }
    if context.follows_value() {
        if insight.is_statement {
            return syntax_words(words::SUFFIXES, Rank::Near);
        }
        all.extend(syntax_words(words::OPERATORS, Rank::Fitting));
        if context.is_among_lines() {
            all.extend(syntax_words(words::CLAUSES, Rank::Near));
        } else if level.holds_statements() {
            all.extend(syntax_words(words::SUFFIXES, Rank::Possible));
        }
        return all;
    }
    match level.words()[..] {
        [] if level.holds_statements() => {
            all.extend(constructs(&[words::STATEMENTS], Rank::Fitting));
            all.extend(constructs(&[words::LISTENERS], Rank::Possible));
        }
        ["when" | "at"] => {
            all.extend(syntax_words(&["one_or_more", "once", "immediately"], Rank::Possible));
        }
        ["replace"] => all.extend(syntax_words(&["may", "once"], Rank::Possible)),
        ["optional"] => all.extend(syntax_words(&["repeatable"], Rank::Possible)),
        ["castable" | "static"] => all.extend(syntax_words(&["from"], Rank::Near)),
        [] => all.extend(labels(&analysis, context)),
        _ => {}
    }
    all.extend(syntax_words(&["not", "ability", "if", "may"], Rank::Unfit));
    all
}

/// The parameters of the call that have no argument yet.
fn labels(analysis: &Analysis, context: &Context) -> Vec<Offer> {
    let call = context.call().filter(|call| std::ptr::eq(call.1, context.innermost()));
    let Some((name, _)) = call else { return Vec::new() };
    let calls = analysis.index.insight.calls.iter();
    let overloads = calls.filter(|it| it.0.start as usize == name.start).flat_map(|it| &it.1);
    let mut offers = Vec::new();
    for overload in overloads {
        let parameters = &analysis.index.definitions[overload.definition].parameters;
        offers.extend(overload.free.iter().map(|at| &parameters[*at]).map(|parameter| Offer {
            text: Some(format!("{}: ", parameter.name)),
            detail: Some(parameter.ty.clone()),
            ..Offer::new(
                format!("{}:", parameter.name),
                Icon::Property,
                if parameter.optional { Rank::Fitting } else { Rank::Possible },
            )
        }));
    }
    offers
}
