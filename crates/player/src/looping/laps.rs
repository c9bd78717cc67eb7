//! Chooses how many times each repeating layer scrolls past in a looping clip.

/// A layer may be stopped if its speed is below this fraction of the fastest layer's, as a distant backdrop's is.
const MAY_STOP_BELOW: f64 = 0.25;
/// The cost of making a layer overtake a layer that was faster. This cost exceeds that of any change of speed.
const OUT_OF_ORDER: f64 = 1e9;
/// The maximum number of lap counts that are tried for one layer.
const MOST_CANDIDATES: usize = 32;

/// One layer's motion along one axis.
#[derive(Clone, Copy, Debug)]
pub struct Travel {
    /// The distance that the layer would travel during the loop at its own speed. The distance is positive.
    pub distance: f64,
    pub period: f64,
    /// Whether the layer is the ground of a wrapping world. Such a layer keeps its speed if it already travels whole
    /// periods, so that sprites do not slide over the ground.
    pub is_ground: bool,
}

/// Rounds each layer's distance to whole periods, with the least change that keeps the layers' order of speed.
pub fn whole_distances(travels: &[Travel]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..travels.len()).collect();
    order.sort_by(|&a, &b| travels[a].distance.total_cmp(&travels[b].distance));
    let fastest = order.last().map_or(1.0, |&index| travels[index].distance);

    // Dynamic programming: each layer, slowest first, gets a row of choices with the least total cost of reaching each.
    let mut rows: Vec<Vec<Choice>> = Vec::new();
    for (place, &index) in order.iter().enumerate() {
        let travel = travels[index];
        let was_tied = place > 0 && travel.distance - travels[order[place - 1]].distance < 1e-9 * fastest;
        let choose = |distance: f64| {
            let after = |(before, slower): (usize, &Choice)| {
                let is_in_order = was_tied || slower.distance < distance || slower.distance == 0.0;
                let apart = if was_tied { (distance - slower.distance) / fastest } else { 0.0 };
                (slower.cost + apart.abs() + if is_in_order { 0.0 } else { OUT_OF_ORDER }, before)
            };
            let best = rows.last().into_iter().flatten().enumerate().map(after).min_by(|a, b| a.0.total_cmp(&b.0));
            let (cost, before) = best.unwrap_or_default();
            Choice { distance, cost: cost + ((distance - travel.distance) / fastest).powi(2), before }
        };
        let row = candidates(travel, fastest, rows.last().map_or(&[], Vec::as_slice)).into_iter().map(choose).collect();
        rows.push(row);
    }

    let mut distances = vec![0.0; travels.len()];
    let last = rows.last().into_iter().flatten().enumerate().min_by(|a, b| a.1.cost.total_cmp(&b.1.cost));
    let mut chosen = last.map_or(0, |(chosen, _)| chosen);
    for (row, &index) in rows.iter().zip(&order).rev() {
        distances[index] = row[chosen].distance;
        chosen = row[chosen].before;
    }
    distances
}

struct Choice {
    distance: f64,
    cost: f64,
    /// The index of the best preceding choice, in the row of the next slower layer.
    before: usize,
}

/// The distances to try for one layer: the whole numbers of periods near the layer's own distance, and the smallest
/// that stay ahead of each choice in `slower`.
fn candidates(Travel { distance, period, is_ground }: Travel, fastest: f64, slower: &[Choice]) -> Vec<f64> {
    let laps = distance / period;
    if is_ground && (laps - laps.round()).abs() < 1e-6 {
        return vec![distance];
    }
    let least = if distance < fastest * MAY_STOP_BELOW { 0.0 } else { 1.0 };
    let ahead =
        slower.iter().map(|choice| (choice.distance / period + 1e-9).floor() + 1.0).filter(|&ahead| ahead > laps);
    let nearby = [-1.0, 0.0, 1.0].map(|step| laps.floor() + step);
    let mut counts: Vec<f64> = nearby.into_iter().chain(ahead).map(|count| count.max(least)).collect();
    counts.sort_by(f64::total_cmp);
    counts.dedup();
    // The highest counts are kept, since only those are sure to keep the layers' order of speed.
    counts.drain(..counts.len().saturating_sub(MOST_CANDIDATES));
    counts.into_iter().map(|count| count * period).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn solved(layers: &[(f64, f64)]) -> Vec<f64> {
        let travel = |&(distance, period): &(f64, f64)| Travel { distance, period, is_ground: false };
        whole_distances(&layers.iter().map(travel).collect::<Vec<_>>())
    }

    #[test]
    fn each_layer_goes_its_nearest_number_of_periods() {
        assert_eq!(solved(&[(930.0, 100.0), (380.0, 200.0), (1990.0, 400.0)]), [900.0, 400.0, 2000.0]);
    }

    #[test]
    fn nearer_layers_stay_faster_and_only_a_far_one_stops() {
        assert_eq!(solved(&[(30.0, 400.0), (60.0, 400.0), (90.0, 400.0)]), [400.0, 800.0, 1200.0]);
        assert_eq!(solved(&[(10.0, 400.0), (90.0, 400.0), (90.0, 400.0)]), [0.0, 400.0, 400.0]);
        let many = solved(&(1..=100).map(|layer| (f64::from(layer), 400.0)).collect::<Vec<_>>());
        assert!(many.windows(2).all(|pair| pair[0] < pair[1] || pair[1] == 0.0), "{many:?}");
    }
}
