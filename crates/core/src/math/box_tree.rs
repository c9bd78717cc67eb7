//! Finds the boxes that touch a place, among many that never move.

use crate::math::Rect;

/// A balanced tree in a list: the middle of each range is the root of that range.
#[derive(Debug, Default)]
pub(crate) struct BoxTree(Vec<Node>);

#[derive(Debug)]
struct Node {
    own: Rect,
    index: usize,
    /// The box around all of its range.
    all: Rect,
}

impl BoxTree {
    pub fn new(boxes: impl Iterator<Item = Rect>) -> Self {
        let mut nodes: Vec<Node> = boxes.enumerate().map(|(index, own)| Node { own, index, all: own }).collect();
        arrange(&mut nodes);
        Self(nodes)
    }

    /// Gives `found` the index of each box that touches `place`.
    pub fn search(&self, place: &Rect, mut found: impl FnMut(usize)) {
        search(&self.0, place, &mut found);
    }
}

fn arrange(nodes: &mut [Node]) {
    let Some(all) = nodes.iter().map(|node| node.own).reduce(|all, own| all.union(&own)) else { return };
    let axis = usize::from(all.size()[1] > all.size()[0]);
    let by_middle = |a: &Node, b: &Node| a.own.center()[axis].total_cmp(&b.own.center()[axis]);
    let (before, root, after) = nodes.select_nth_unstable_by(nodes.len() / 2, by_middle);
    root.all = all;
    arrange(before);
    arrange(after);
}

fn search(nodes: &[Node], place: &Rect, found: &mut impl FnMut(usize)) {
    let touches =
        |rect: &Rect| (0..2).all(|axis| rect.min[axis] <= place.max[axis] && place.min[axis] <= rect.max[axis]);
    let middle = nodes.len() / 2;
    let Some(root) = nodes.get(middle).filter(|root| touches(&root.all)) else { return };
    if touches(&root.own) {
        found(root.index);
    }
    search(&nodes[..middle], place, found);
    search(&nodes[middle + 1..], place, found);
}
