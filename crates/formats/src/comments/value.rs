//! Lenient conversions of JSON values, since comment files may quote a number, or store a text as a number.

use serde_json::Value;

/// Numbers of this magnitude or more are rejected: no time, size or colour is so large, and precision would be lost.
const NUMBER_LIMIT: f64 = 1e15;

pub(super) fn parse_number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.abs() < NUMBER_LIMIT)
}

pub(super) fn number(value: &Value) -> Option<f64> {
    value.as_f64().filter(|number| number.abs() < NUMBER_LIMIT).or_else(|| parse_number(value.as_str()?))
}

/// Converts a string, a number or a boolean to text. Any other value gives an empty string.
pub(super) fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        _ => String::new(),
    }
}
