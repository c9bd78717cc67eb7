//! Searches for JSON keys and XML names without parsing, to detect the format of text that may be damaged or truncated.

/// Finds each use of a JSON key. An item is the key's offset, and the rest of the text from the start of the value.
pub(crate) fn values_of<'a>(text: &'a str, key: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
    text.match_indices(key).filter_map(|(offset, key)| {
        let value = text[offset + key.len()..].strip_prefix('"')?.trim_start().strip_prefix(':')?;
        text[..offset].ends_with('"').then(|| (offset, value.trim_start()))
    })
}

pub(crate) fn has_key(text: &str, keys: &[&str]) -> bool {
    keys.iter().any(|key| values_of(text, key).next().is_some())
}

/// The name of the root element of an XML text.
pub(crate) fn root_name(text: &str) -> Option<&str> {
    let mut rest = text;
    loop {
        rest = rest.split_once('<')?.1;
        if let Some(comment) = rest.strip_prefix("!--") {
            rest = comment.split_once("-->")?.1;
        } else if !rest.starts_with(['?', '!']) {
            return rest.split(|letter: char| letter.is_whitespace() || matches!(letter, '>' | '/')).next();
        }
    }
}

pub(crate) fn is_ldtk(text: &str) -> bool {
    text.trim_start().starts_with('{')
        && has_key(text, &["jsonVersion", "__header__", "layerInstances", "worldLayout", "defs"])
}
