//! Lays out the many scripts that need nothing but indentation. The formatter would parse each one
//! three times, which is a third of an import.

use crate::fmt::{INDENT, WIDTH};

/// What the formatter would make of a script as the importer writes it, unless a line must be
/// broken, a block opens inside a bracket, or only one branch of an `if` has lines of its own.
pub(super) fn indented(script: &str) -> Option<String> {
    let (mut text, mut depth) = (String::with_capacity(script.len() * 5 / 4), 0_usize);
    for line in script.lines().map(str::trim) {
        depth = depth.checked_sub(usize::from(line.starts_with('}')))?;
        let indent = if line.is_empty() { 0 } else { depth * INDENT };
        let count = |marks: &[u8]| line.bytes().filter(|it| marks.contains(it)).count();
        let is_lopsided = line.contains("} else ") && line.starts_with('}') != line.ends_with('{');
        if is_lopsided || indent + line.len() > WIDTH || count(b"([") != count(b")]") {
            return None;
        }
        text.extend(std::iter::repeat_n(' ', indent));
        text.push_str(line);
        text.push('\n');
        depth += usize::from(line.ends_with('{'));
    }
    Some(text)
}
