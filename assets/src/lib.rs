//! The scenes and art of the Multiplane demo, built into the program that uses them.

/// The names of the scenes. Each is the [`file()`] of that name with `.toml` added.
pub const SCENES: &[&str] = &["ridge", "field", "town", "chat", "rooms", "duo", "woods", "winter"];

/// The bytes of a file, by its path within `assets/`.
pub fn file(path: &str) -> Option<&'static [u8]> {
    static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/files.rs"));
    FILES.iter().find(|(name, _)| *name == path).map(|(_, bytes)| *bytes)
}
