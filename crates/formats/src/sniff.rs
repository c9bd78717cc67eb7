//! Looks for JSON keys and XML names without parsing, to tell the format of text that may be damaged or cut off.

/// For each use of a key, its offset and all the text from its value on.
pub(crate) fn values_of<'a>(text: &'a str, key: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
    text.match_indices(key).filter_map(|(offset, key)| {
        let value = text[offset + key.len()..].strip_prefix('"')?.trim_start().strip_prefix(':')?;
        text[..offset].ends_with('"').then(|| (offset, value.trim_start()))
    })
}

pub(crate) fn has_key(text: &str, keys: &[&str]) -> bool {
    keys.iter().any(|key| values_of(text, key).next().is_some())
}

/// The name of the first element.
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
