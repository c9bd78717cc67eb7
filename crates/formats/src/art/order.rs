//! Finds the order of a folder's layers, from the back: by a preview, by their names, or by what hides least.

use super::thumbnail::Sheet;

/// Words for distances, from the farthest. A name with none of them counts as `middle`.
const DISTANCES: [&[&str]; 6] = [
    &["sky"],
    &["back", "background", "backdrop", "bg"],
    &["far", "distant"],
    &["mid", "middle", "midground"],
    &["near", "close"],
    &["front", "fore", "foreground", "fg"],
];
const MIDDLE: usize = 3;
/// A picture is a preview of the layers if their best order is within this many levels of it, on average.
const PREVIEW_TOLERANCE: f32 = 12.0;
/// A layer moves only if that brings the stack this many levels nearer to the preview.
const LEAST_GAIN: f32 = 0.002;
const ROUND_LIMIT: usize = 8;

/// What gave the order of a folder's layers.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Evidence {
    /// The flattened picture with this file name.
    Preview(String),
    Words,
    Numbers,
    /// Layers that cover more go behind.
    Coverage,
}

impl Evidence {
    pub fn describe(&self) -> String {
        match self {
            Self::Preview(name) => format!("the preview {name:?}"),
            Self::Words => "words for distance in their names".into(),
            Self::Numbers => "the numbers in their names".into(),
            Self::Coverage => "what hides least".into(),
        }
    }
}

/// Orders layers by their names, which are in natural order. The `backdrop` goes first, and `coverage` measures a
/// layer.
pub(super) fn by_names(
    names: &[&str],
    backdrop: Option<usize>,
    coverage: impl Fn(usize) -> f32,
) -> (Vec<usize>, Evidence) {
    let words: Vec<Vec<String>> = names.iter().map(|name| words_in(name)).collect();
    // A word that every name has is part of the pack's name.
    let distance_of = |word: &String| {
        let distance = DISTANCES.iter().position(|same| same.contains(&word.as_str()))?;
        (!words.iter().all(|other| other.contains(word))).then_some(distance)
    };
    let distances: Vec<Option<usize>> = words.iter().map(|own| own.iter().filter_map(distance_of).max()).collect();
    let before_number =
        |index: usize| Some(names[index].split_once(|letter: char| letter.is_ascii_digit())?.0.to_lowercase());

    let mut order: Vec<usize> = (0..names.len()).filter(|&index| Some(index) != backdrop).collect();
    let series = order.first().and_then(|&first| before_number(first));
    let is_series = series.is_some() && order.iter().all(|&index| before_number(index) == series);
    let evidence = if is_series && !order.iter().all(|&index| distances[index].is_some()) {
        let last = names.len() - 1;
        let known: Vec<usize> = distances.iter().flatten().copied().collect();
        let ends_with_backdrop = backdrop == Some(last) && before_number(last) == series;
        if ends_with_backdrop || backdrop.is_none() && known.first() > known.last() {
            order.reverse();
        }
        Evidence::Numbers
    } else {
        let keys: Vec<_> =
            (0..names.len()).map(|index| (distances[index].unwrap_or(MIDDLE), coverage(index))).collect();
        // Layers such as `rocks_1` and `rocks_2` keep the order of their numbers.
        let widest = |index: usize| {
            let alike = (0..names.len()).filter(|&other| {
                other == index || before_number(index).is_some_and(|own| Some(own) == before_number(other))
            });
            alike.map(|other| keys[other].1).fold(0.0, f32::max)
        };
        order.sort_by_cached_key(|&index| (keys[index].0, std::cmp::Reverse(widest(index).to_bits())));
        let is_told = order.windows(2).all(|pair| keys[pair[0]].0 < keys[pair[1]].0 || is_series);
        if is_told { Evidence::Words } else { Evidence::Coverage }
    };
    (backdrop.into_iter().chain(order).collect(), evidence)
}

/// The words of a name, in lower case. `FarHills_02` has `far` and `hills`.
pub(super) fn words_in(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let is_joined =
        |a: &char, b: &char| a.is_alphabetic() && b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase());
    letters.chunk_by(is_joined).map(|word| String::from_iter(word).to_lowercase()).collect()
}

/// Improves an order by moving one layer at a time to the place that best matches a preview. Returns the order with its
/// difference from the preview, or `None` if the picture is no preview of these layers.
pub(super) fn by_preview(sheets: &[Sheet], mut order: Vec<usize>, preview: &Sheet) -> Option<(Vec<usize>, f32)> {
    let mut difference = f32::MAX;
    for _ in 0..ROUND_LIMIT {
        let before = order.clone();
        for &layer in &before {
            let old_place = order.iter().position(|&other| other == layer)?;
            order.remove(old_place);
            let differences = differences_at_each_place(sheets, &order, layer, preview);
            let best = (0..differences.len()).min_by(|&a, &b| differences[a].total_cmp(&differences[b]))?;
            let place = if differences[best] < differences[old_place] - LEAST_GAIN { best } else { old_place };
            order.insert(place, layer);
            difference = differences[place];
        }
        if order == before {
            break;
        }
    }
    (difference <= PREVIEW_TOLERANCE).then_some((order, difference))
}

fn differences_at_each_place(sheets: &[Sheet], others: &[usize], layer: usize, preview: &Sheet) -> Vec<f32> {
    let fronts = stacks_in_front(sheets, others);
    let mut back = Sheet::blank();
    let at_place = |(place, front): (usize, &Sheet)| {
        let difference = preview.difference_from([&back, &sheets[layer], front]);
        if let Some(&next) = others.get(place) {
            back = sheets[next].over(&back);
        }
        difference
    };
    fronts.iter().enumerate().map(at_place).collect()
}

/// For each place in an order, the stack of the layers from that place on. The last stack is blank.
fn stacks_in_front(sheets: &[Sheet], order: &[usize]) -> Vec<Sheet> {
    let mut stacks = vec![Sheet::blank()];
    for &layer in order.iter().rev() {
        stacks.push(stacks[stacks.len() - 1].over(&sheets[layer]));
    }
    stacks.reverse();
    stacks
}

/// Finds the layers of which less than a fiftieth shows, and pairs each with the nearer layer that covers the most.
pub(super) fn nearly_hidden(sheets: &[Sheet], order: &[usize]) -> Vec<[usize; 2]> {
    let covered: Vec<f32> = stacks_in_front(sheets, order).iter().map(Sheet::coverage).collect();
    let is_hidden = |&place: &usize| covered[place] - covered[place + 1] < sheets[order[place]].coverage() / 50.0;
    let cover = |place: usize| order[place + 1..].iter().max_by_key(|&&layer| sheets[layer].coverage().to_bits());
    (0..order.len()).filter(is_hidden).filter_map(|place| Some([order[place], *cover(place)?])).collect()
}
