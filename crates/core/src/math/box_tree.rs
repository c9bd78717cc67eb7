//! Finds the boxes that touch a place, among many that never move.

use arrayvec::ArrayVec;

use crate::math::Rect;

/// A balanced tree in a list: the middle node of each range is the root of that range.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct BoxTree(Vec<Node>);

#[derive(Debug, PartialEq)]
struct Node {
    own: Rect,
    index: usize,
    /// The box around all the nodes in this node's range.
    all: Rect,
}

impl BoxTree {
    /// A tree of boxes that come in any order.
    pub fn new(boxes: impl Iterator<Item = Rect>) -> Self {
        Self::build(boxes, true)
    }

    /// A tree of boxes that each lie next to the one before, as a polygon's edges do. Searches keep that order.
    pub fn of_chain(boxes: impl Iterator<Item = Rect>) -> Self {
        Self::build(boxes, false)
    }

    fn build(boxes: impl Iterator<Item = Rect>, sorts: bool) -> Self {
        let mut nodes: Vec<Node> = boxes.enumerate().map(|(index, own)| Node { own, index, all: own }).collect();
        arrange(&mut nodes, sorts);
        Self(nodes)
    }

    /// The index of each box that passes a test. Any box around a box that passes must pass too.
    pub fn search(&self, passes: impl Fn(&Rect) -> bool) -> impl Iterator<Item = usize> {
        self.search_from(0, passes)
    }

    /// As [`search`](Self::search), leaving out the boxes of a chain that come before `first`.
    pub fn search_from(&self, first: usize, passes: impl Fn(&Rect) -> bool) -> impl Iterator<Item = usize> {
        // Each entry is a root whose earlier half is being searched, and the end of that root's range.
        let mut roots = ArrayVec::<[u32; 2], { u32::BITS as usize }>::new();
        let mut range = 0..self.0.len();
        std::iter::from_fn(move || {
            loop {
                while range.end > range.start.max(first) {
                    let middle = range.start + range.len() / 2;
                    if !passes(&self.0[middle].all) {
                        break;
                    }
                    roots.push([middle as u32, range.end as u32]);
                    range.end = middle;
                }
                let [root, end] = roots.pop()?.map(|at| at as usize);
                range = root + 1..end;
                if root >= first && passes(&self.0[root].own) {
                    return Some(self.0[root].index);
                }
            }
        })
    }
}

fn arrange(nodes: &mut [Node], sorts: bool) {
    let Some(all) = nodes.iter().map(|node| node.own).reduce(|all, own| all.union(&own)) else { return };
    let middle = nodes.len() / 2;
    if sorts {
        let axis = usize::from(all.size()[1] > all.size()[0]);
        nodes.select_nth_unstable_by(middle, |a, b| a.own.center()[axis].total_cmp(&b.own.center()[axis]));
    }
    nodes[middle].all = all;
    arrange(&mut nodes[..middle], sorts);
    arrange(&mut nodes[middle + 1..], sorts);
}
