//! Turns a file's bytes into text, whatever editor saved it.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Decodes by the byte order mark, else as UTF-16 if it looks so, else UTF-8, else Windows-1252.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let (encoding, body) = match Encoding::for_bom(bytes) {
        Some((encoding, mark)) => (encoding, &bytes[mark..]),
        None => match (unmarked_utf16(bytes), std::str::from_utf8(bytes)) {
            (Some(encoding), _) => (encoding, bytes),
            (None, Ok(text)) => return text.to_owned(),
            (None, Err(_)) => (WINDOWS_1252, bytes),
        },
    };
    encoding.decode_without_bom_handling(body).0.into_owned()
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
    use super::decode;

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
        }
    }
}
