//! The words of the stdlib, with their signatures and documentation.

use crate::built_in;
use crate::syntax;
use crate::syntax::ast::{Body, Definition, ItemKind, Name, TypeName};
use crate::text::{FileId, Sources};

/// One script of the stdlib.
pub(super) struct Page {
    pub path: String,
    /// Its opening comment.
    pub about: String,
    pub words: Vec<Word>,
}

pub(super) struct Word {
    /// A list of subtypes or counters has many.
    pub names: Vec<String>,
    pub signature: String,
    pub doc: String,
    pub says: Vec<String>,
    /// How a script defines it, unless it is a primitive or a list.
    pub source: Option<String>,
}

pub(super) fn stdlib() -> Vec<Page> {
    let scripts = built_in::stdlib().into_iter();
    scripts.map(|it| page(it.path.display().to_string().replace('\\', "/"), it.text)).collect()
}

pub(super) fn page(path: String, text: &str) -> Page {
    let mut sources = Sources::default();
    let file: FileId = sources.add("", text);
    let mut words = Vec::new();
    for item in syntax::parse(file, text, &mut Vec::new()) {
        let list = |head: String, names: &[Name]| {
            let names: Vec<_> = names.iter().map(|name| name.text.clone()).collect();
            (format!("{head} {{ {} }}", names.join(", ")), names)
        };
        let (mut says, mut source) = (Vec::new(), Some(sources.text(item.span).trim().to_owned()));
        let (signature, names) = match &item.kind {
            ItemKind::Definition(it) => {
                says.clone_from(&it.says);
                source.take_if(|_| {
                    matches!(it.body, Body::Builtin(_) | Body::Event { .. } | Body::Mark)
                });
                (signature(it, &sources), vec![it.name.text.clone()])
            }
            ItemKind::Intrinsic(name, _) => {
                (format!("intrinsic {}", name.text), vec![name.text.clone()])
            }
            other => {
                source = None;
                match other {
                    ItemKind::Subtypes(owner, names) => {
                        list(format!("subtypes {}", owner.text), names)
                    }
                    ItemKind::Counters(names) => list("counters".to_owned(), names),
                    ItemKind::Causes(names) => list("causes".to_owned(), names),
                    _ => continue,
                }
            }
        };
        words.push(Word { names, signature, doc: item.doc, says, source });
    }
    let opening = text.lines().map_while(|line| line.strip_prefix("// "));
    Page { path, about: opening.collect::<Vec<_>>().join(" "), words }
}

fn signature(definition: &Definition, sources: &Sources) -> String {
    let lead = if matches!(definition.body, Body::Extern) { "extern " } else { "" };
    let mut text = format!("{lead}{} {}", definition.body.word(), definition.name.text);
    let parameters = definition.parameters.iter().map(|it| {
        let default = it.default.as_ref().map(|value| format!(" = {}", sources.text(value.span)));
        format!("{}: {}{}", it.name.text, type_name(&it.ty), default.unwrap_or_default())
    });
    if !definition.parameters.is_empty() {
        text += &format!("({})", parameters.collect::<Vec<_>>().join(", "));
    }
    match (&definition.result, &definition.body) {
        (Some(ty), Body::Mark) => format!("{text}: {}", type_name(ty)),
        (Some(ty), _) => format!("{text} -> {}", type_name(ty)),
        (None, _) => text,
    }
}

fn type_name(ty: &TypeName) -> String {
    match &ty.argument {
        Some(argument) => format!("{}<{}>", ty.name.text, type_name(argument)),
        None => ty.name.text.clone(),
    }
}
