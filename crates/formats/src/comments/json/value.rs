//! JSON values as files really hold them: a number may be quoted, and a text may be a number.

use serde_json::Value;

use crate::comments::fields;

pub(crate) fn number(value: &Value) -> Option<f64> {
    value.as_f64().filter(|number| number.abs() < 1e15).or_else(|| fields::number(value.as_str()?))
}

pub(crate) fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        _ => String::new(),
    }
}
