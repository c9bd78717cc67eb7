//! Chooses how many times each repeating layer scrolls past in a looping clip.

use multiplane_core::LoopSpan;

/// The cost of leaving a layer to dissolve. This cost exceeds that of any change of speed.
const DISSOLVES: f64 = 1e3;
/// The cost of making a layer overtake a layer that was faster. This cost exceeds all others.
const OUT_OF_ORDER: f64 = 1e9;

/// One layer's motion along one axis.
#[derive(Clone, Copy, Debug)]
pub struct Travel {
    /// The distance that the layer would travel during the loop at its own speed. The distance is positive.
    pub distance: f64,
    pub period: f64,
    /// The distance that the layer must travel if it is the ground of a wrapping world, so that sprites do not slide
    /// over the ground.
    pub fixed_distance: Option<f64>,
}

/// Rounds each layer's distance to whole periods, with the least change that keeps the layers' order of speed. A layer
/// that cannot be rounded so gets `None`.
pub fn whole_distances(travels: &[Travel]) -> Vec<Option<f64>> {
    let mut order: Vec<usize> = (0..travels.len()).collect();
    order.sort_by(|&a, &b| travels[a].distance.total_cmp(&travels[b].distance));
    let fastest = order.last().map_or(1.0, |&index| travels[index].distance);

    // Dynamic programming: each layer, slowest first, gets a row of choices with the least total cost of reaching each.
    let mut rows: Vec<Vec<Choice>> = Vec::new();
    for (place, &index) in order.iter().enumerate() {
        let travel = travels[index];
        let was_tied = place > 0 && travel.distance - travels[order[place - 1]].distance < 1e-9 * fastest;
        let choose = |whole: Option<f64>| {
            let distance = whole.unwrap_or(travel.distance);
            let after = |(before, slower): (usize, &Choice)| {
                let is_in_order = was_tied || slower.distance < distance;
                let apart = if was_tied { (distance - slower.distance) / fastest } else { 0.0 };
                (slower.cost + apart.abs() + if is_in_order { 0.0 } else { OUT_OF_ORDER }, before)
            };
            let best = rows.last().into_iter().flatten().enumerate().map(after).min_by(|a, b| a.0.total_cmp(&b.0));
            let (cost, before) = best.unwrap_or_default();
            let own_cost = whole.map_or(DISSOLVES, |whole| ((whole - travel.distance) / fastest).powi(2));
            Choice { distance, is_whole: whole.is_some(), cost: cost + own_cost, before }
        };
        let row = candidates(travel).into_iter().map(Some).chain([None]).map(choose).collect();
        rows.push(row);
    }

    let mut distances = vec![None; travels.len()];
    let last = rows.last().into_iter().flatten().enumerate().min_by(|a, b| a.1.cost.total_cmp(&b.1.cost));
    let mut chosen = last.map_or(0, |(chosen, _)| chosen);
    for (row, &index) in rows.iter().zip(&order).rev() {
        distances[index] = row[chosen].is_whole.then_some(row[chosen].distance);
        chosen = row[chosen].before;
    }
    distances
}

struct Choice {
    distance: f64,
    is_whole: bool,
    cost: f64,
    /// The index of the best preceding choice, in the row of the next slower layer.
    before: usize,
}

/// The distances to try for one layer: the whole numbers of periods that are near enough to the layer's own distance.
fn candidates(Travel { distance, period, fixed_distance }: Travel) -> Vec<f64> {
    if let Some(fixed) = fixed_distance {
        return vec![fixed];
    }
    let laps = distance / period;
    let nearby = [-1.0, 0.0, 1.0, 2.0].map(|step| laps.floor() + step);
    nearby
        .into_iter()
        .filter(|count| (count / laps - 1.0).abs() <= LoopSpan::CHANGE_LIMIT)
        .map(|count| count * period)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn solved(layers: &[(f64, f64)]) -> Vec<Option<f64>> {
        let travel = |&(distance, period): &(f64, f64)| Travel { distance, period, fixed_distance: None };
        whole_distances(&layers.iter().map(travel).collect::<Vec<_>>())
    }

    #[test]
    fn each_layer_goes_its_nearest_number_of_periods() {
        assert_eq!(solved(&[(930.0, 100.0), (380.0, 200.0), (1990.0, 400.0)]), [900.0, 400.0, 2000.0].map(Some));
    }

    #[test]
    fn no_speed_changes_by_more_than_a_quarter_and_nearer_layers_stay_faster() {
        assert_eq!(solved(&[(30.0, 400.0), (330.0, 400.0), (560.0, 400.0)]), [None, Some(400.0), None]);
        let own: Vec<f64> = (1..=100).map(|layer| f64::from(layer) * 37.0).collect();
        let whole = solved(&own.iter().map(|&distance| (distance, 400.0)).collect::<Vec<_>>());
        let made: Vec<f64> = whole.iter().zip(&own).map(|(whole, &own)| whole.unwrap_or(own)).collect();
        assert!(made.is_sorted_by(|a, b| a < b), "{made:?}");
        assert!(made.iter().zip(&own).all(|(made, own)| (0.75..=1.25).contains(&(made / own))), "{made:?}");
    }
}
