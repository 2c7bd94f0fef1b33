//! Diagnostics for programs: lines of JSON, and SARIF 2.1.0.

use cardscript::{Diagnostic, Diagnostics, Location, Severity, describe_code, explain};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::path::Path;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// Each diagnostic, with its start and its end.
fn each(reports: &[Diagnostics]) -> impl Iterator<Item = (&Diagnostic, Location, Location)> {
    reports.iter().flat_map(|all| all.iter().map(|(found, at)| (found, at, all.end_of(found))))
}

fn severity(found: &Diagnostic) -> &'static str {
    if found.severity() == Severity::Error { "error" } else { "warning" }
}

pub fn json_lines(reports: &[Diagnostics]) -> String {
    let lines = |report: &Diagnostics| -> String {
        json!(report).as_array().into_iter().flatten().map(|found| format!("{found}\n")).collect()
    };
    reports.iter().map(lines).collect()
}

pub fn sarif(reports: &[Diagnostics]) -> String {
    let result = |(found, start, end): (&Diagnostic, Location, Location)| {
        let help = found.help().map(|help| format!("\n{help}")).unwrap_or_default();
        json!({
            "ruleId": found.code(),
            "level": severity(found),
            "message": message(&format!("{}{help}", found.message())),
            "locations": [{ "physicalLocation": {
                "artifactLocation": { "uri": uri(&start.file) },
                "region": {
                    "startLine": start.line,
                    "startColumn": start.column,
                    "endLine": end.line,
                    "endColumn": end.column,
                },
            }}],
        })
    };
    let codes: BTreeSet<_> = each(reports).map(|(found, ..)| found.code()).collect();
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "cardscript",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": codes.into_iter().map(rule).collect::<Value>(),
            }},
            "columnKind": "unicodeCodePoints",
            "results": each(reports).map(result).collect::<Value>(),
        }],
    });
    format!("{log:#}\n")
}

fn rule(code: &str) -> Value {
    let (short, full) = describe_code(code).unwrap_or_else(|| ("A problem.", code.to_owned()));
    json!({
        "id": code,
        "shortDescription": message(short),
        "fullDescription": message(&full),
        "help": message(&explain(code).unwrap_or_else(|_| full.clone())),
    })
}

/// A single brace would start a placeholder (SARIF 3.11.5).
fn message(text: &str) -> Value {
    json!({ "text": text.replace('{', "{{").replace('}', "}}") })
}

fn uri(file: &str) -> String {
    let path = file.replace(std::path::MAIN_SEPARATOR, "/");
    let encoded = utf8_percent_encode(path.trim_start_matches("./"), ESCAPED).to_string();
    match Path::new(file).is_absolute() {
        true => format!("file:///{}", encoded.trim_start_matches('/')),
        false => encoded,
    }
}
