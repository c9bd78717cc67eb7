//! JSON that is parsed one level at a time, so that a bad value loses only itself, and errors can give a key and a
//! line.

use serde::{Deserializer, de::DeserializeOwned};

use super::Members;
use crate::problem::{Fault, quoted};

/// The maximum number of members in one list or object.
const MEMBER_LIMIT: usize = 65_536;

type Result<T> = std::result::Result<T, Fault>;

/// An unparsed JSON value whose syntax is known to be valid.
#[derive(Clone)]
pub(crate) struct Node<'a> {
    /// The value's key in an object, or the value's index in a list.
    pub key: String,
    /// The value's text, which is a slice of the file's text.
    pub text: &'a str,
}

pub(crate) struct Object<'a> {
    key: String,
    members: Vec<Node<'a>>,
}

impl<'a> Node<'a> {
    pub fn is_object(&self) -> bool {
        self.text.starts_with('{')
    }

    /// The members of a list or an object, in the file's order. Aseprite can write a key twice, and both are kept.
    pub fn members(&self) -> Result<Vec<Self>> {
        if !self.text.starts_with(['{', '[']) {
            return Err(self.is_not("a list or an object"));
        }
        let mut members = Vec::new();
        let add = |key: Option<String>, text| {
            members.push(Node { key: key.unwrap_or_else(|| members.len().to_string()), text });
            members.len() <= MEMBER_LIMIT
        };
        match serde_json::Deserializer::from_str(self.text).deserialize_any(Members(add)) {
            Ok(()) => Ok(members),
            Err(error) if error.is_data() => {
                Err(Fault::Limit(format!("{} has more than {MEMBER_LIMIT} members", quoted(&self.key))))
            }
            Err(_) => Err(format!("a key in {} is not valid text", quoted(&self.key)).into()),
        }
    }

    pub fn object(&self) -> Result<Object<'a>> {
        if !self.is_object() {
            return Err(self.is_not("an object"));
        }
        Ok(Object { key: self.key.clone(), members: self.members()? })
    }

    pub fn string(&self) -> Result<String> {
        self.parse("text in quotes")
    }

    pub fn flag(&self) -> Result<bool> {
        self.parse("true or false")
    }

    /// Parses the value as a number. A quoted number is accepted too, since Aseprite quotes some of its numbers.
    pub fn number(&self) -> Result<f64> {
        let number = self.text.trim_matches('"').parse().ok();
        number.filter(|&number| (number as f32).is_finite()).ok_or_else(|| self.is_not("a number"))
    }

    pub fn integer(&self) -> Result<i32> {
        let integer = self.number().ok().filter(|&number| f64::from(number as i32) == number);
        integer.map(|number| number as i32).ok_or_else(|| self.is_not("a whole number of at most 9 digits"))
    }

    pub fn count(&self) -> Result<u32> {
        self.integer()?.try_into().map_err(|_| self.is_not("0 or more"))
    }

    pub fn is_not(&self, wanted: &str) -> Fault {
        let start: String = self.text.chars().take_while(|&letter| letter != '\n').take(40).collect();
        let more = if start.len() < self.text.len() { "..." } else { "" };
        format!("{} must be {wanted}, but is {start}{more}", quoted(&self.key)).into()
    }

    fn parse<T: DeserializeOwned>(&self, wanted: &str) -> Result<T> {
        serde_json::from_str(self.text).map_err(|_| self.is_not(wanted))
    }
}

impl<'a> Object<'a> {
    /// Finds the member with this key. A member whose value is null counts as absent.
    pub fn get(&self, key: &str) -> Option<&Node<'a>> {
        self.members.iter().find(|member| member.key == key && member.text != "null")
    }

    pub fn required(&self, key: &str) -> Result<&Node<'a>> {
        self.get(key).ok_or_else(|| {
            // An item of a list is not named by its index, since the error's line number already locates the item.
            let owner = if self.key.parse::<usize>().is_ok() { "it".into() } else { quoted(&self.key) };
            format!("{owner} has no \"{key}\"").into()
        })
    }

    pub fn optional<T>(&self, key: &str, read: impl FnOnce(&Node<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// Reads the object's `x` and `y` members with `read`.
    pub fn point<T>(&self, read: impl Fn(&Node<'a>) -> Result<T>) -> Result<[T; 2]> {
        Ok([read(self.required("x")?)?, read(self.required("y")?)?])
    }

    /// Reads the object's `w` and `h` members as a width and a height.
    pub fn size(&self) -> Result<[u32; 2]> {
        Ok([self.required("w")?.count()?, self.required("h")?.count()?])
    }
}
