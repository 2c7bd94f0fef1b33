//! Walks JSON as it streams by, and picks out the objects that are cards.
//!
//! Every format of Scryfall and MTGJSON is cards inside some nesting of lists and maps, so one
//! walk reads them all.

use super::record::Record;
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use std::cell::Cell;
use std::fmt;
use std::io::{self, BufReader, Read};

/// No key or value is near this size, so one that passes it is not kept in memory.
const MOST_VALUE_BYTES: usize = 8 << 20;

/// No real set is near this size, so the cards of a longer list do not wait for its end.
const MOST_IN_A_SET: usize = 10_000;

/// Members that hold things with a name and a type that are not the file's cards, or that are
/// large and hold nothing of use.
const PASSED_OVER: [&str; 11] = [
    "all_parts",
    "foreignData",
    "identifiers",
    "image_uris",
    "prices",
    "purchaseUrls",
    "purchase_uris",
    "related_uris",
    "rulings",
    "sealedProduct",
    "tokens",
];

/// A card's name may start with a bracket too, but not with what follows one in JSON.
pub(super) fn is_json(head: &str) -> bool {
    let mut marks = head.chars().filter(|it| !it.is_whitespace() && *it != '\u{feff}');
    match marks.next() {
        Some('{') => true,
        Some('[') => marks.next().is_none_or(|it| "{[]\"".contains(it)),
        _ => false,
    }
}

/// Reads one value or many. `take` gives whether to go on.
pub(super) fn read(text: impl Read, take: &mut dyn FnMut(Record) -> bool) -> Result<(), String> {
    let unclaimed = Cell::new(0);
    let text = BufReader::with_capacity(1 << 16, Metered { text, unclaimed: &unclaimed });
    let mut json = serde_json::Deserializer::from_reader(text);
    let mut walk = Walk { take, unclaimed: &unclaimed, in_set: None };
    // `end` fails while a value follows, and leaves it unread.
    while let Err(error) = json.end() {
        let walked = if error.is_io() { Err(error) } else { (&mut walk).deserialize(&mut json) };
        walked.map_err(|error| match error.is_eof() {
            true => format!("it ends too soon, as if the download was cut short ({error})"),
            false if error.is_syntax() => format!("it is not valid JSON: {error}"),
            false => error.to_string(),
        })?;
    }
    Ok(())
}

/// Counts the bytes read since the walk last came to a new value.
struct Metered<'a, R> {
    text: R,
    unclaimed: &'a Cell<usize>,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unclaimed.get() > MOST_VALUE_BYTES {
            let most = MOST_VALUE_BYTES >> 20;
            return Err(io::Error::other(format!("one of its values is over {most} MiB")));
        }
        let count = self.text.read(buffer)?;
        self.unclaimed.set(self.unclaimed.get() + count);
        Ok(count)
    }
}

struct Walk<'a> {
    take: &'a mut dyn FnMut(Record) -> bool,
    unclaimed: &'a Cell<usize>,
    /// The cards of the set that is being read. They wait for its type, which can come after them.
    in_set: Option<Vec<Record>>,
}

impl Walk<'_> {
    /// Fills in an object's own record and, if it is a set, its cards.
    fn read_members<'de, A: MapAccess<'de>>(
        &mut self,
        mut members: A,
        record: &mut Record,
        cards: &mut Vec<Record>,
    ) -> Result<(), A::Error> {
        let mut key = String::new();
        while members.next_key_seed(Key(&mut key))?.is_some() {
            if Record::KEYS.contains(&key.as_str()) {
                record.set(&key, members.next_value::<Value>()?);
            } else if PASSED_OVER.contains(&key.as_str()) {
                members.next_value::<IgnoredAny>()?;
            } else if key == "cards" && self.in_set.is_none() {
                self.in_set = Some(Vec::new());
                let read = members.next_value_seed(&mut *self);
                cards.extend(self.in_set.take().unwrap_or_default());
                read?;
            } else {
                members.next_value_seed(&mut *self)?;
            }
        }
        Ok(())
    }

    fn give<E: de::Error>(&mut self, card: Record) -> Result<(), E> {
        let goes_on = match &mut self.in_set {
            Some(cards) => {
                cards.push(card);
                cards.len() < MOST_IN_A_SET
                    || std::mem::take(cards).into_iter().all(&mut *self.take)
            }
            None => (self.take)(card),
        };
        if goes_on { Ok(()) } else { Err(E::custom("stopped")) }
    }
}

impl<'de> DeserializeSeed<'de> for &mut Walk<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        self.unclaimed.set(0);
        json.deserialize_any(self)
    }
}

macro_rules! pass_over {
    ($($visit:ident $kind:ty,)*) => {$(
        fn $visit<E>(self, _: $kind) -> Result<(), E> {
            Ok(())
        }
    )*};
}

impl<'de> Visitor<'de> for &mut Walk<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("card data")
    }

    pass_over! { visit_bool bool, visit_i64 i64, visit_u64 u64, visit_f64 f64, visit_str &str, }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(&mut *self)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<(), A::Error> {
        let (mut record, mut cards) = (Record::default(), Vec::new());
        let read = self.read_members(members, &mut record, &mut cards);
        // The cards before any damage still count.
        for mut card in cards {
            card.place_in(&record);
            self.give::<A::Error>(card)?;
        }
        read?;
        if let Some(details) = record.error() {
            return Err(de::Error::custom(format!("it is an error from Scryfall (\"{details}\")")));
        }
        if record.is_card() { self.give(record) } else { Ok(()) }
    }
}

/// Reads a key into a buffer that is used again.
struct Key<'a>(&'a mut String);

impl<'de> DeserializeSeed<'de> for Key<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_str(self)
    }
}

impl Visitor<'_> for Key<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E>(self, key: &str) -> Result<(), E> {
        key.clone_into(self.0);
        Ok(())
    }
}
