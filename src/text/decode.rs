//! Turns a file's bytes into text, whatever editor saved it.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

pub(crate) fn decode(bytes: &[u8]) -> String {
    if let (None, Ok(text)) = (memchr::memchr(0, bytes), std::str::from_utf8(bytes)) {
        return text.strip_prefix('\u{feff}').unwrap_or(text).to_owned();
    }
    let (encoding, mark) = detect(bytes);
    encoding.decode_without_bom_handling(&bytes[mark..]).0.into_owned()
}

/// How the first line ends.
pub(crate) fn line_ending(text: &str) -> &'static str {
    match text.find(['\n', '\r']).map(|at| &text[at..]) {
        Some(rest) if rest.starts_with("\r\n") => "\r\n",
        Some(rest) if rest.starts_with('\r') => "\r",
        _ => "\n",
    }
}

/// The text in the encoding of `model`, with its byte order mark, if that encoding can hold it.
pub(crate) fn encode_like(model: &[u8], text: &str) -> Option<Vec<u8>> {
    let (encoding, mark) = detect(model);
    let mut bytes = model[..mark].to_vec();
    if encoding == UTF_16LE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
    } else if encoding == UTF_16BE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
    } else {
        bytes.extend_from_slice(&encoding.encode(text).0);
    }
    (decode(&bytes) == text).then_some(bytes)
}

/// The encoding, and the length of the byte order mark. Without a mark it is UTF-16 if it looks so,
/// else UTF-8, else Windows-1252.
pub(crate) fn detect(bytes: &[u8]) -> (&'static Encoding, usize) {
    let narrow = || if std::str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    Encoding::for_bom(bytes).unwrap_or_else(|| (unmarked_utf16(bytes).unwrap_or_else(narrow), 0))
}

/// Mostly-ASCII text in UTF-16 has a zero in every other byte.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let sample = &bytes[..bytes.len().min(256)];
    let zeros = |parity| sample.iter().skip(parity).step_by(2).filter(|byte| **byte == 0).count();
    [(1, UTF_16LE), (0, UTF_16BE)]
        .into_iter()
        .find(|(parity, _)| zeros(*parity) * 4 > sample.len())
        .map(|(_, encoding)| encoding)
}

#[cfg(test)]
mod tests {
    use super::{decode, encode_like};

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "card \"Lórien\"";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [
            text.as_bytes(),
            &[b"\xEF\xBB\xBF", text.as_bytes()].concat(),
            &[b"\xFF\xFE", &little[..]].concat(),
            &little,
            &big,
            b"card \"L\xF3rien\"",
        ] {
            assert_eq!(decode(bytes), text);
            assert_eq!(encode_like(bytes, text).as_deref(), Some(bytes));
        }
    }
}
