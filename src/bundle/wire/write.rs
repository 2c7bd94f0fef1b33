//! Writes the encoding that `wire.rs` describes.

use super::Error;
use foldhash::HashMap;
use serde::ser::{self, Error as _, Impossible, Serialize};

pub(in crate::bundle) fn write(value: &impl Serialize, out: &mut Vec<u8>) -> Result<(), Error> {
    let mut writer = Writer::default();
    value.serialize(&mut writer)?;
    push(out, writer.strings.len() as u64);
    out.extend(writer.table);
    out.extend(writer.body);
    Ok(())
}

fn push(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

#[derive(Default)]
struct Writer {
    strings: HashMap<String, u64>,
    table: Vec<u8>,
    body: Vec<u8>,
}

type Done = Result<(), Error>;

impl Writer {
    fn number(&mut self, number: u64) -> Done {
        push(&mut self.body, number);
        Ok(())
    }

    fn entries(&mut self, count: usize) -> Result<&mut Writer, Error> {
        self.number(count as u64).map(|()| self)
    }
}

fn unused<T>() -> Result<T, Error> {
    Err(Error::custom("documents hold no such value"))
}

macro_rules! plain {
    ($($method:ident($($name:tt: $ty:ty),*) => |$writer:pat_param| $body:expr;)*) => {$(
        fn $method(self, $($name: $ty),*) -> Done {
            let $writer = self;
            $body
        }
    )*};
}

impl ser::Serializer for &mut Writer {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Impossible<(), Error>;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    plain! {
        serialize_bool(flag: bool) => |writer| writer.number(flag.into());
        serialize_u8(number: u8) => |writer| writer.number(number.into());
        serialize_u16(number: u16) => |writer| writer.number(number.into());
        serialize_u32(number: u32) => |writer| writer.number(number.into());
        serialize_u64(number: u64) => |writer| writer.number(number);
        serialize_i8(number: i8) => |writer| writer.serialize_i64(number.into());
        serialize_i16(number: i16) => |writer| writer.serialize_i64(number.into());
        serialize_i32(number: i32) => |writer| writer.serialize_i64(number.into());
        serialize_i64(number: i64) => |writer| writer.number((number << 1 ^ number >> 63) as u64);
        serialize_none() => |writer| writer.number(0);
        serialize_unit_variant(_: &'static str, _: u32, name: &'static str) =>
            |writer| writer.serialize_str(name);
        serialize_f32(_: f32) => |_| unused();
        serialize_f64(_: f64) => |_| unused();
        serialize_char(_: char) => |_| unused();
        serialize_bytes(_: &[u8]) => |_| unused();
        serialize_unit() => |_| unused();
        serialize_unit_struct(_: &'static str) => |_| unused();
    }

    fn serialize_str(self, text: &str) -> Done {
        if !self.strings.contains_key(text) {
            self.strings.insert(text.to_owned(), self.strings.len() as u64);
            push(&mut self.table, text.len() as u64);
            self.table.extend(text.as_bytes());
        }
        self.number(self.strings[text])
    }

    fn serialize_some<T: ?Sized + Serialize>(self, value: &T) -> Done {
        value.serialize(self.entries(1)?)
    }

    fn serialize_newtype_struct<T: ?Sized + Serialize>(self, _: &'static str, value: &T) -> Done {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: ?Sized + Serialize>(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        value: &T,
    ) -> Done {
        self.serialize_str(name)?;
        value.serialize(self)
    }

    fn serialize_seq(self, count: Option<usize>) -> Result<Self, Error> {
        count.map_or_else(unused, |count| self.entries(count))
    }

    fn serialize_tuple(self, count: usize) -> Result<Self, Error> {
        self.entries(count)
    }

    fn serialize_tuple_struct(self, _: &'static str, count: usize) -> Result<Self, Error> {
        self.entries(count)
    }

    fn serialize_struct(self, _: &'static str, count: usize) -> Result<Self, Error> {
        self.entries(count)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        count: usize,
    ) -> Result<Self, Error> {
        self.serialize_str(name)?;
        self.entries(count)
    }

    fn serialize_struct_variant(
        self,
        kind: &'static str,
        index: u32,
        name: &'static str,
        count: usize,
    ) -> Result<Self, Error> {
        self.serialize_tuple_variant(kind, index, name, count)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self::SerializeMap, Error> {
        unused()
    }
}

macro_rules! entries {
    ($($kind:ident $method:ident($($key:ty)?),)*) => {$(
        impl ser::$kind for &mut Writer {
            type Ok = ();
            type Error = Error;

            fn $method<T: ?Sized + Serialize>(&mut self, $(_: $key,)? value: &T) -> Done {
                value.serialize(&mut **self)
            }

            fn end(self) -> Done {
                Ok(())
            }
        }
    )*};
}

entries! {
    SerializeSeq serialize_element(),
    SerializeTuple serialize_element(),
    SerializeTupleStruct serialize_field(),
    SerializeTupleVariant serialize_field(),
    SerializeStruct serialize_field(&'static str),
    SerializeStructVariant serialize_field(&'static str),
}
