use std::fmt;

use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

/// A serde visitor that passes the key and the unparsed text of each member of a list or an object to a function.
///
/// The parser cannot carry on after an error, so a member that may be invalid has to be parsed by itself. A list's
/// members have no key. The function returns false to stop with an error.
pub(crate) struct Members<F>(pub F);

impl<'a, F: FnMut(Option<String>, &'a str) -> bool> Members<F> {
    fn take<E: Error>(&mut self, key: Option<String>, value: &'a RawValue) -> Result<(), E> {
        if self.0(key, value.get()) { Ok(()) } else { Err(E::custom("too many members")) }
    }
}

impl<'a, F: FnMut(Option<String>, &'a str) -> bool> Visitor<'a> for Members<F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut list: A) -> Result<(), A::Error> {
        while let Some(value) = list.next_element()? {
            self.take::<A::Error>(None, value)?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut object: A) -> Result<(), A::Error> {
        while let Some((key, value)) = object.next_entry()? {
            self.take::<A::Error>(Some(key), value)?;
        }
        Ok(())
    }
}
