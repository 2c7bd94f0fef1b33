//! Streams the cards out of files, whatever their format, and gives each card once.

mod json;
mod namesakes;
mod plain;
mod record;
mod standing;

use super::printed::PrintedCard;
use super::report::ImportError;
use crate::text::detect_encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use namesakes::Namesakes;
use record::{Halves, Record};
use standing::Standing;
use std::io::{self, Cursor, Read};

/// How much of a file's start tells its encoding and its format.
const HEAD_BYTES: u64 = 1 << 20;
const MOST_PLAIN_TEXT_BYTES: u64 = 32 << 20;

type Sink<'a> = dyn FnMut(PrintedCard) -> Result<(), ImportError> + 'a;

#[derive(Default)]
pub(crate) struct CardReader {
    namesakes: Namesakes,
    halves: Halves,
}

impl CardReader {
    pub fn read(
        &mut self,
        name: &str,
        file: impl Read,
        sink: &mut Sink,
    ) -> Result<(), ImportError> {
        let fault = |cause: String| ImportError::Read { file: name.to_owned(), cause };
        let (head, text) = open(file).map_err(|cause| fault(cause.to_string()))?;
        let count = if json::is_json(&head) {
            let (mut count, mut failure) = (0, None::<ImportError>);
            let read = json::read(text, &mut |record| {
                count += 1;
                if failure.is_none() {
                    failure = self.take_record(record, sink).err();
                }
                failure.is_none()
            });
            failure.map_or(read.map_err(fault), Err)?;
            count
        } else {
            let cards = plain::read(&whole(text).map_err(|cause| fault(cause.to_string()))?);
            let count = cards.len();
            cards.into_iter().try_for_each(|card| self.give(card, Standing::Real, sink))?;
            count
        };
        if count == 0 {
            let expected = "it holds no card. Expected JSON from Scryfall or MTGJSON, or text with \
                            each card's name and cost, type line, rules and size on lines of their own";
            return Err(fault(expected.to_owned()));
        }
        Ok(())
    }

    /// The cards that were held back for a better record of their name, and have had none so far.
    pub fn held_back(&self) -> Vec<PrintedCard> {
        self.namesakes.unopposed(self.halves.unmatched())
    }

    fn take_record(&mut self, record: Record, sink: &mut Sink) -> Result<(), ImportError> {
        if self.namesakes.has_met(record.card_name()) {
            return Ok(());
        }
        let standing = record.standing;
        let card = record.into_card(&mut self.halves);
        card.map_or(Ok(()), |card| self.give(card, standing, sink))
    }

    fn give(
        &mut self,
        card: PrintedCard,
        standing: Standing,
        sink: &mut Sink,
    ) -> Result<(), ImportError> {
        match self.namesakes.admit(card, standing) {
            Some(card) => sink(card),
            None => Ok(()),
        }
    }
}

/// The start of a file's text, and a stream of all of it in UTF-8.
fn open<'a>(file: impl Read + 'a) -> io::Result<(String, impl Read + 'a)> {
    let (mut head, mut bytes) = peek(Box::new(file))?;
    if head.starts_with(b"\x1f\x8b") {
        (head, bytes) = peek(Box::new(MultiGzDecoder::new(bytes)))?;
    }
    let archives: [(&[u8], _); 5] = [
        (b"PK\x03\x04", "zip"),
        (b"\xfd7zXZ", "xz"),
        (b"BZh9", "bzip2"),
        (b"\x28\xb5\x2f\xfd", "zstd"),
        (b"\x1f\x8b", "twice gzipped"),
    ];
    if let Some((_, kind)) = archives.iter().find(|(mark, _)| head.starts_with(mark)) {
        return Err(io::Error::other(format!("it is a {kind} file: unpack it first")));
    }
    if head.len() as u64 == HEAD_BYTES {
        // It may end in the middle of a character.
        head.truncate(head.iter().rposition(u8::is_ascii).unwrap_or_default());
    }
    let (encoding, _) = detect_encoding(&head);
    let mut decoder = DecodeReaderBytesBuilder::new();
    let text = decoder.encoding(Some(encoding)).strip_bom(true).build(bytes);
    Ok((encoding.decode(&head[..head.len().min(4096)]).0.into_owned(), text))
}

fn peek<'a>(mut bytes: Box<dyn Read + 'a>) -> io::Result<(Vec<u8>, Box<dyn Read + 'a>)> {
    let mut head = Vec::new();
    bytes.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(bytes))))
}

fn whole(text: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    if text.take(MOST_PLAIN_TEXT_BYTES).read_to_end(&mut bytes)? as u64 == MOST_PLAIN_TEXT_BYTES {
        let most = MOST_PLAIN_TEXT_BYTES >> 20;
        return Err(io::Error::other(format!("it is not JSON, and plain text ends at {most} MiB")));
    }
    String::from_utf8(bytes).map_err(io::Error::other)
}
