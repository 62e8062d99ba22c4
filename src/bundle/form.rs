//! Reads a value that is either a mapping of a known shape or anything else, in one pass.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::Literal;

/// A declaration that is a mapping, or anything else as its short form.
#[derive(Clone)]
pub enum Form<T> {
    Short(Literal),
    Long(T),
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Form<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(FormVisitor(PhantomData))
    }
}

struct FormVisitor<T>(PhantomData<T>);

macro_rules! short_forms {
    ($($visit:ident($ty:ty) => $literal:expr,)+) => {$(
        fn $visit<E: Error>(self, value: $ty) -> Result<Form<T>, E> {
            Ok(Form::Short($literal(value)))
        }
    )+};
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for FormVisitor<T> {
    type Value = Form<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value with no `!tag`")
    }

    short_forms! {
        visit_str(&str) => |text: &str| Literal::Text(text.into()),
        visit_bool(bool) => Literal::Bool,
        visit_i64(i64) => Literal::Int,
        visit_u64(u64) => |number| i64::try_from(number).map_or(Literal::Double(number as f64), Literal::Int),
        visit_f64(f64) => Literal::Double,
    }

    fn visit_unit<E: Error>(self) -> Result<Form<T>, E> {
        Ok(Form::Short(Literal::Null))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Form<T>, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items))
            .map(|items| Form::Short(Literal::List(items)))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Form<T>, A::Error> {
        T::deserialize(MapAccessDeserializer::new(map)).map(Form::Long)
    }
}
