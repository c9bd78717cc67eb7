//! Chooses how many periods each layer travels in a loop.

/// A layer may stop if it moves less than this part as fast as the fastest, as a far backdrop does.
const MAY_STOP_BELOW: f64 = 0.25;
/// What it costs for a layer to overtake one that was faster. No change of speed within reach costs as much.
const OUT_OF_ORDER: f64 = 1e9;
/// How many counts of laps are tried for one layer.
const MOST_CANDIDATES: usize = 32;

/// One layer's motion along one axis.
#[derive(Clone, Copy, Debug)]
pub struct Travel {
    /// How far it would go in the loop. It is above 0.
    pub distance: f64,
    pub period: f64,
    /// Whether it must keep its speed if that comes round already, as the ground under a world's things must.
    pub is_ground: bool,
}

/// The distances that are whole periods and nearest the wanted ones, with each layer still faster than the slower ones.
pub fn whole_distances(travels: &[Travel]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..travels.len()).collect();
    order.sort_by(|&a, &b| travels[a].distance.total_cmp(&travels[b].distance));
    let fastest = order.last().map_or(1.0, |&index| travels[index].distance);

    // From the slowest layer up, each choice keeps the least total cost that leads to it.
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
        (distances[index], chosen) = (row[chosen].distance, row[chosen].before);
    }
    distances
}

struct Choice {
    distance: f64,
    cost: f64,
    /// The choice that it follows in the row before.
    before: usize,
}

/// The counts of laps on each side of its own, and the least that keep it ahead of each choice for the layer before.
fn candidates(Travel { distance, period, is_ground }: Travel, fastest: f64, slower: &[Choice]) -> Vec<f64> {
    let laps = distance / period;
    if is_ground && (laps - laps.round()).abs() < 1e-6 {
        return vec![distance];
    }
    let least = if distance < fastest * MAY_STOP_BELOW { 0.0 } else { 1.0 };
    let ahead =
        slower.iter().map(|choice| (choice.distance / period + 1e-9).floor() + 1.0).filter(|&ahead| ahead > laps);
    let mut counts: Vec<f64> = [-1.0, 0.0, 1.0]
        .map(|step| laps.floor() + step)
        .into_iter()
        .chain(ahead)
        .map(|count| count.max(least))
        .collect();
    counts.sort_by(f64::total_cmp);
    counts.dedup();
    // The highest are kept, since only they are sure to keep the order.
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
