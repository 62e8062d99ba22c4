//! Bounds what YAML aliases expand to. The parser counts how often they are used, but not their size.

use std::cell::Cell;
use std::fmt;

use serde::Deserializer;
use serde::de::{DeserializeSeed, EnumAccess, Error, MapAccess, SeqAccess, VariantAccess, Visitor};

/// About how much memory aliases may add to a document.
const MAX_ALIAS_BYTES: usize = 64 << 20;
/// About what one value takes beside its text.
const VALUE_BYTES: usize = 32;

/// Walks the document without keeping it, and fails once it is larger than its text can account for.
pub fn check(text: &str) -> serde_yaml::Result<()> {
    let marks_a_name = |mark| {
        text.split(mark)
            .skip(1)
            .any(|rest| rest.starts_with(|c: char| c.is_alphanumeric() || c == '_' || c == '-'))
    };
    if !(marks_a_name('&') && marks_a_name('*')) {
        return Ok(());
    }
    let allowance =
        Cell::new(MAX_ALIAS_BYTES.saturating_add(text.len().saturating_mul(VALUE_BYTES)));
    Meter(&allowance).deserialize(serde_yaml::Deserializer::from_str(text))
}

/// Takes the size of each value off what is left.
#[derive(Clone, Copy)]
struct Meter<'a>(&'a Cell<usize>);

impl Meter<'_> {
    fn charge<E: Error>(self, bytes: usize) -> Result<(), E> {
        let exceeded = || {
            E::custom(format_args!(
                "aliases expand past the limit of {} MB",
                MAX_ALIAS_BYTES >> 20
            ))
        };
        self.0
            .set(self.0.get().checked_sub(bytes).ok_or_else(exceeded)?);
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Meter<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.charge(VALUE_BYTES)?;
        deserializer.deserialize_any(self)
    }
}

macro_rules! without_text {
    ($($visit:ident($($ty:ty)?),)+) => {$(
        fn $visit<E: Error>(self $(, _: $ty)?) -> Result<(), E> {
            Ok(())
        }
    )+};
}

impl<'de> Visitor<'de> for Meter<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    without_text! {
        visit_unit(), visit_none(), visit_bool(bool), visit_f64(f64),
        visit_i64(i64), visit_u64(u64), visit_i128(i128), visit_u128(u128),
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        self.charge(text.len())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(self)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        while entries.next_entry_seed(self, self)?.is_some() {}
        Ok(())
    }

    /// A value with a `!tag`.
    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<(), A::Error> {
        tagged.variant_seed(self)?.1.newtype_variant_seed(self)
    }
}
