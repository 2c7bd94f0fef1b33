//! Puts answers in the simpler forms that some editors ask for.

use serde_json::{Value, json};

/// `capabilities` are the editor's for text documents. A feature that it says nothing of gets the
/// full answer.
pub(super) fn fit(capabilities: &Value, method: &str, params: &Value, mut answer: Value) -> Value {
    let own = &capabilities[method.trim_start_matches("textDocument/")];
    if own.is_null() {
        return answer;
    }
    let formats = [
        "/contentFormat",
        "/completionItem/documentationFormat",
        "/signatureInformation/documentationFormat",
    ];
    let has_markdown = |path| {
        own.pointer(path)
            .and_then(Value::as_array)
            .is_some_and(|all| all.contains(&json!("markdown")))
    };
    if !formats.into_iter().any(has_markdown) {
        as_plain_text(&mut answer);
    }
    let lacks = |path| own.pointer(path) != Some(&Value::Bool(true));
    match method {
        "textDocument/documentSymbol" if lacks("/hierarchicalDocumentSymbolSupport") => {
            flat_symbols(&answer, &params["textDocument"]["uri"], &Value::Null).into()
        }
        "textDocument/signatureHelp"
            if lacks("/signatureInformation/parameterInformation/labelOffsetSupport") =>
        {
            answer
                .get_mut("signatures")
                .and_then(Value::as_array_mut)
                .into_iter()
                .flatten()
                .for_each(spell_out_parameters);
            answer
        }
        _ => answer,
    }
}

fn as_plain_text(value: &mut Value) {
    match value {
        Value::Object(fields) if fields.get("kind") == Some(&json!("markdown")) => {
            let lines = fields["value"].as_str().unwrap_or_default().lines();
            let text = lines.filter(|line| !line.starts_with("```")).collect::<Vec<_>>().join("\n");
            *value = json!({ "kind": "plaintext", "value": text });
        }
        Value::Object(fields) => fields.values_mut().for_each(as_plain_text),
        Value::Array(items) => items.iter_mut().for_each(as_plain_text),
        _ => {}
    }
}

fn flat_symbols(symbols: &Value, uri: &Value, container: &Value) -> Vec<Value> {
    let with_children = |symbol: &Value| {
        let location = json!({ "uri": uri, "range": symbol["range"] });
        let mut own =
            json!({ "name": symbol["name"], "kind": symbol["kind"], "location": location });
        if !container.is_null() {
            own["containerName"] = container.clone();
        }
        [own].into_iter().chain(flat_symbols(&symbol["children"], uri, &symbol["name"]))
    };
    symbols.as_array().into_iter().flatten().flat_map(with_children).collect()
}

fn spell_out_parameters(signature: &mut Value) {
    let units: Vec<u16> = signature["label"].as_str().unwrap_or_default().encode_utf16().collect();
    for parameter in signature["parameters"].as_array_mut().into_iter().flatten() {
        let [start, end] = [0, 1].map(|at| parameter["label"][at].as_u64().unwrap_or(0) as usize);
        parameter["label"] = String::from_utf16_lossy(&units[start..end]).into();
    }
}
