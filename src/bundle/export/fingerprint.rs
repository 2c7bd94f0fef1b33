//! Hashes what a card means.

use super::{Exporter, Extent, export};
use crate::bundle::document::Document;
use crate::ir::{CardId, Intrinsic, Program};
use crate::text::Sources;
use serde_json::Value;

/// Saved games hold these numbers, so they must be the same in every release. A word of the
/// standard library counts by its name alone: a later release may rewrite it, as it may the engine.
pub(crate) fn fingerprint(program: &Program, sources: &Sources, card: CardId) -> u64 {
    hash(&export(program, sources, [card].into_iter(), Extent::Meaning).0)
}

pub(in crate::bundle) fn intrinsic_fingerprint(
    program: &Program,
    sources: &Sources,
    of: &Intrinsic,
) -> u64 {
    let mut exporter = Exporter::new(program, sources, Extent::Meaning);
    exporter.intrinsics_left.clear();
    exporter.intrinsic(of);
    hash(&exporter.finish().0)
}

fn hash(document: &Document) -> u64 {
    let mut text = String::new();
    write(&serde_json::to_value(document).expect("a document is plain data"), &mut text);
    xxhash_rust::xxh3::xxh3_64(text.as_bytes())
}

/// Leaves out empty fields, so that one that is added to the format changes no fingerprint.
fn write(value: &Value, text: &mut String) {
    match value {
        Value::Array(items) => {
            text.push('[');
            items.iter().for_each(|item| write(item, text));
            text.push(']');
        }
        Value::Object(fields) => {
            let is_variant = fields.len() == 1;
            let mut fields: Vec<_> = fields.iter().collect();
            fields.retain(|(_, value)| match value {
                _ if is_variant => true,
                Value::Null | Value::Bool(false) => false,
                Value::Array(items) => !items.is_empty(),
                other => **other != "",
            });
            fields.sort_by_key(|(name, _)| *name);
            text.push('{');
            for (name, value) in fields {
                text.extend([name, ":"]);
                write(value, text);
            }
            text.push('}');
        }
        plain => text.extend([&*plain.to_string(), ","]),
    }
}
