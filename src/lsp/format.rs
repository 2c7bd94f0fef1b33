//! Formats a script.

use super::protocol::{Answer, Code, Lines};
use super::workspace::Workspace;
use crate::fmt::format_script;
use serde_json::{Value, json};

pub(super) fn format(workspace: &Workspace, params: &Value) -> Answer {
    let document = workspace.document(params)?;
    if document.is_scenario {
        return Ok(Value::Null);
    }
    let old = &document.text;
    let new = format_script(&document.name, old).map_err(|problems| {
        let first = problems.iter().next();
        let reason = first.map(|(it, at)| format!(": line {}: {}", at.line, it.message()));
        Code::RequestFailed.because(format!("not formatted{}", reason.unwrap_or_default()))
    })?;
    if *old == new {
        return Ok(json!([]));
    }
    // The lines at either end that stay are left out, so that the editor keeps its marks in them.
    let start = shared(old.split_inclusive('\n'), new.split_inclusive('\n'));
    let [old_end, new_end] = [old, &new].map(|text| text[start..].split_inclusive('\n').rev());
    let end = shared(old_end, new_end);
    Ok(json!([Lines::new(old).edit(start..old.len() - end, &new[start..new.len() - end])]))
}

/// The length of the lines that both start with.
fn shared<'t>(a: impl Iterator<Item = &'t str>, b: impl Iterator<Item = &'t str>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).map(|(line, _)| line.len()).sum()
}
