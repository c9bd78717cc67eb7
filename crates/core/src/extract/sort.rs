//! Sorts a layer by its orders, keeping equal ones as they came.

/// Below this many, comparing is quicker than counting.
const FEW: usize = 256;
const DIGIT_BITS: u32 = 11;

/// Sorts by the leading bits in which the orders differ, with two counting passes, and compares only those that tie.
#[derive(Clone, Debug, Default)]
pub(super) struct Sorter {
    /// The leading bits, and an index.
    entries: [Vec<(u32, u32)>; 2],
    sorted: Vec<u32>,
}

impl Sorter {
    /// The indices of the orders, least first.
    pub fn sort(&mut self, orders: &[u128]) -> &[u32] {
        let (Self { entries: [entries, spare], sorted }, exact) =
            (self, |index: &u32| (orders[*index as usize], *index));
        sorted.clear();
        if orders.len() < FEW {
            sorted.extend(0..orders.len() as u32);
            sorted.sort_unstable_by_key(exact);
            return sorted;
        }
        let (least, most) =
            orders.iter().fold((u128::MAX, 0), |(least, most), &order| (order.min(least), order.max(most)));
        let shift = (u128::BITS - (most - least).leading_zeros()).saturating_sub(2 * DIGIT_BITS);
        let digit = |lead: u32, pass: u32| (lead >> (pass * DIGIT_BITS)) as usize & ((1 << DIGIT_BITS) - 1);
        entries.clear();
        entries.extend(orders.iter().zip(0..).map(|(order, index)| (((order - least) >> shift) as u32, index)));
        spare.resize(entries.len(), (0, 0));
        for pass in 0..2 {
            let (mut starts, mut total) = ([0u32; 1 << DIGIT_BITS], 0);
            entries.iter().for_each(|&(lead, _)| starts[digit(lead, pass)] += 1);
            starts.iter_mut().for_each(|start| (*start, total) = (total, total + *start));
            for &entry in entries.iter() {
                let start = &mut starts[digit(entry.0, pass)];
                spare[*start as usize] = entry;
                *start += 1;
            }
            std::mem::swap(entries, spare);
        }
        for tied in entries.chunk_by_mut(|a, b| a.0 == b.0).filter(|tied| tied.len() > 1) {
            tied.sort_unstable_by_key(|(_, index)| exact(index));
        }
        sorted.extend(entries.iter().map(|&(_, index)| index));
        sorted
    }
}
