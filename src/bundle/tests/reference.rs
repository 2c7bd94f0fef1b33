//! The JSON Schema, and the tables of `docs/ir.md`, come from the comments on the stored types.

use crate::bundle::document::Document;
use serde_json::Value;

const MARKER: &str = "<!-- The rest is generated. -->\n";
const ORDER: &str = "Card Face Layout Line Call Definition Parameter Meaning FunctionKind Ability \
    AbilityKind Manner CostRole Target Modal Mode Node Operator Store Duration Word Intrinsic \
    Extern Subtype Place";

fn about(schema: &Value) -> String {
    schema["description"].as_str().unwrap_or_default().replace('\n', " ")
}

/// How a value is written, in a few signs.
fn sketch(schema: &Value) -> String {
    let all = |key: &str| schema[key].as_array().into_iter().flatten();
    if let Some(reference) = schema["$ref"].as_str() {
        return reference.trim_start_matches("#/$defs/").to_owned();
    } else if let Some(first) = all("anyOf").next() {
        return format!("{}?", sketch(first));
    }
    let (kind, optional) = all("type").next().map_or((&schema["type"], ""), |kind| (kind, "?"));
    let sketched = match (kind.as_str().unwrap(), schema["properties"].as_object()) {
        (_, Some(fields)) => {
            let fields = fields.iter().map(|(name, field)| format!("{name}: {}", sketch(field)));
            format!("{{{}}}", fields.collect::<Vec<_>>().join(", "))
        }
        ("array", _) if schema["items"].is_object() => format!("[{}, …]", sketch(&schema["items"])),
        ("array", _) => {
            format!("[{}]", all("prefixItems").map(sketch).collect::<Vec<_>>().join(", "))
        }
        (plain, _) => plain.to_owned(),
    };
    sketched + optional
}

fn section(name: &str, schema: &Value) -> String {
    let fields = |of: &Value| of["properties"].as_object().cloned().unwrap_or_default();
    let row =
        |name: &str, holds: String, of: &Value| format!("| `{name}` | {holds} | {} |\n", about(of));
    let mut rows = String::new();
    for (name, field) in fields(schema) {
        rows += &row(&name, format!("`{}`", sketch(&field)), &field);
    }
    let variants = schema["oneOf"].as_array().map_or(std::slice::from_ref(schema), Vec::as_slice);
    for variant in variants.iter().filter(|_| fields(schema).is_empty()) {
        let plain = variant["enum"].as_array().into_iter().flatten().chain([&variant["const"]]);
        rows.extend(plain.filter_map(Value::as_str).map(|name| row(name, String::new(), variant)));
        for (name, holds) in fields(variant) {
            rows += &row(&name, format!("`{}`", sketch(&holds)), variant);
        }
    }
    let first = if fields(schema).is_empty() { "One of" } else { "Field" };
    let head = format!("\n| {first} | Holds | Meaning |\n|---|---|---|\n");
    format!("\n### {name}\n\n{}\n{}{rows}", about(schema), if rows.is_empty() { "" } else { &head })
}

fn assert_current(file: &str, text: impl Fn(&str) -> String) {
    let path = format!("{}/docs/{file}", env!("CARGO_MANIFEST_DIR"));
    let old = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(path, text(&old)).unwrap();
    }
    assert!(old == text(&old), "docs/{file} is stale: UPDATE_DOCS=1 cargo test --lib reference");
}

#[test]
fn the_schema_and_its_page_are_current() {
    let settings = schemars::generate::SchemaSettings::draft2020_12();
    let mut schema = settings.into_generator().into_root_schema_for::<Document>().to_value();
    schema["required"] = serde_json::json!(["format", "version"]);
    assert_current("ir.schema.json", |_| format!("{schema:#}\n"));
    let types = schema["$defs"].as_object().unwrap();
    assert_eq!(types.len(), ORDER.split(' ').count(), "list every type in `ORDER`");
    let sections: String = ORDER.split(' ').map(|name| section(name, &types[name])).collect();
    assert_current("ir.md", |old| {
        let written = old.split(MARKER).next().unwrap();
        format!("{written}{MARKER}{}{sections}", section("Document", &schema))
    });
}
