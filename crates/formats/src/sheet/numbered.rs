//! Finds sequences among frame names that end in a number, such as `run_01.png`.

use std::collections::BTreeMap;

/// Yields each stem that two or more names share, with the indices of those names, sorted by the names' numbers.
pub(super) fn sequences<'a>(names: impl Iterator<Item = &'a str>) -> impl Iterator<Item = (&'a str, Vec<usize>)> {
    let mut stems = BTreeMap::<_, Vec<_>>::new();
    for (index, name) in names.enumerate() {
        if let Some((stem, number)) = split(name) {
            stems.entry(stem).or_default().push((number, index));
        }
    }
    stems.into_iter().filter(|(_, members)| members.len() > 1).map(|(stem, mut members)| {
        members.sort_unstable();
        (stem, members.into_iter().map(|(_, index)| index).collect())
    })
}

/// Splits a name into a stem and a number. For example, `run_01.png` gives `run` and 1.
fn split(name: &str) -> Option<(&str, u64)> {
    let is_extension = |ending: &str| ending.bytes().all(|letter| letter.is_ascii_alphabetic());
    let name = name.rsplit_once('.').filter(|(_, ending)| is_extension(ending)).map_or(name, |(name, _)| name);
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    Some((stem.trim_end_matches(['_', '-', ' ', '.', '/']), name[stem.len()..].parse().ok()?))
}
