//! Reads the encoding that `wire.rs` describes.

use super::Error;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Error as _, IntoDeserializer, Visitor};

type Names = &'static [&'static str];

pub(in crate::bundle) fn read<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    let text_left = bytes.len().saturating_mul(32);
    let mut reader = Reader { rest: bytes, strings: Vec::new(), text_left };
    for _ in 0..reader.count()? {
        let length = reader.count()?;
        let (text, rest) = reader.rest.split_at(length);
        let text = std::str::from_utf8(text).map_err(Error::custom)?;
        reader.strings.push(Entry { text, variant: (&[], 0) });
        reader.rest = rest;
    }
    let value = T::deserialize(&mut reader)?;
    if reader.rest.is_empty() { Ok(value) } else { Err(fault("bytes are left over")) }
}

#[cold]
fn fault(message: &str) -> Error {
    Error::custom(message)
}

struct Reader<'a> {
    rest: &'a [u8],
    strings: Vec<Entry<'a>>,
    /// A long string is stored once, and must not be copied out a great many times.
    text_left: usize,
}

struct Entry<'a> {
    text: &'a str,
    /// The enum that it last named a variant of, and that variant's index in this release.
    variant: (Names, u32),
}

impl<'a> Reader<'a> {
    #[inline]
    fn number(&mut self) -> Result<u64, Error> {
        let mut number = 0;
        for (at, byte) in self.rest.iter().take(10).enumerate() {
            number |= u64::from(byte & 0x7f) << (7 * at);
            if *byte < 0x80 {
                self.rest = &self.rest[at + 1..];
                return Ok(number);
            }
        }
        Err(fault("a number is cut short"))
    }

    /// Every entry takes a byte at least, so a false count costs nothing.
    #[inline]
    fn count(&mut self) -> Result<usize, Error> {
        let count = self.number()?;
        if count <= self.rest.len() as u64 {
            Ok(count as usize)
        } else {
            Err(fault("a list is cut short"))
        }
    }

    #[inline]
    fn string(&mut self) -> Result<&mut Entry<'a>, Error> {
        let at = usize::try_from(self.number()?).unwrap_or(usize::MAX);
        self.strings.get_mut(at).ok_or_else(|| fault("a string is missing"))
    }
}

macro_rules! same_as {
    ($($target:ident: $($method:ident($($ty:ty),*))*;)*) => {$($(
        #[inline]
        fn $method<V: Visitor<'de>>(self, $(_: $ty,)* visitor: V) -> Result<V::Value, Error> {
            de::Deserializer::$target(self, visitor)
        }
    )*)*};
}

impl<'de> de::Deserializer<'de> for &mut Reader<'_> {
    type Error = Error;

    same_as! {
        deserialize_u64: deserialize_u8() deserialize_u16() deserialize_u32();
        deserialize_i64: deserialize_i8() deserialize_i16() deserialize_i32();
        deserialize_str: deserialize_string();
        deserialize_seq: deserialize_tuple(usize) deserialize_tuple_struct(&'static str, usize)
            deserialize_struct(&'static str, Names);
    }

    serde::forward_to_deserialize_any! {
        f32 f64 char bytes byte_buf unit unit_struct newtype_struct map identifier ignored_any
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(fault("documents hold no such value"))
    }

    #[inline]
    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_bool(self.number()? != 0)
    }

    #[inline]
    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_u64(self.number()?)
    }

    #[inline]
    fn deserialize_i64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let zigzag = self.number()?;
        visitor.visit_i64((zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
    }

    #[inline]
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let text = self.string()?.text;
        let left = self.text_left.checked_sub(text.len());
        self.text_left = left.ok_or_else(|| fault("its strings are repeated too often"))?;
        visitor.visit_str(text)
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.number()? == 0 { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    #[inline]
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let mut entries = Entries { left: self.count()?, reader: self };
        let value = visitor.visit_seq(&mut entries)?;
        if entries.left == 0 { Ok(value) } else { Err(fault("a record has too many fields")) }
    }

    #[inline]
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        names: Names,
        visitor: V,
    ) -> Result<V::Value, Error> {
        let Entry { text, variant } = self.string()?;
        if !std::ptr::eq(variant.0, names) {
            let at = names.iter().position(|name| name == text);
            *variant = (names, at.ok_or_else(|| Error::unknown_variant(text, names))? as u32);
        }
        let index = variant.1;
        visitor.visit_enum(Variant { index, reader: self })
    }
}

struct Entries<'r, 'a> {
    left: usize,
    reader: &'r mut Reader<'a>,
}

impl<'de> de::SeqAccess<'de> for Entries<'_, '_> {
    type Error = Error;

    #[inline]
    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Error> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        seed.deserialize(&mut *self.reader).map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.left)
    }
}

struct Variant<'r, 'a> {
    index: u32,
    reader: &'r mut Reader<'a>,
}

impl<'de, 'r, 'a> de::EnumAccess<'de> for Variant<'r, 'a> {
    type Error = Error;
    type Variant = &'r mut Reader<'a>;

    #[inline]
    fn variant_seed<T: DeserializeSeed<'de>>(
        self,
        seed: T,
    ) -> Result<(T::Value, Self::Variant), Error> {
        let index: de::value::U32Deserializer<Error> = self.index.into_deserializer();
        Ok((seed.deserialize(index)?, self.reader))
    }
}

impl<'de> de::VariantAccess<'de> for &mut Reader<'_> {
    type Error = Error;

    same_as! {
        deserialize_seq: tuple_variant(usize) struct_variant(Names);
    }

    fn unit_variant(self) -> Result<(), Error> {
        Ok(())
    }

    #[inline]
    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value, Error> {
        seed.deserialize(self)
    }
}
