//! Finds paths round the blocked cells of an isometric map.

use std::collections::{HashMap, VecDeque};

use multiplane_formats::WalkableGrid;

type Cell = [i64; 2];

/// The end point of a short move that slides along any blocked cells in its way.
pub(super) fn slide(walkable: &WalkableGrid, from: [f64; 2], to: [f64; 2]) -> [f64; 2] {
    if !walkable.is_open(walkable.grid.cell_at(from)) {
        return to;
    }
    let mut now = walkable.grid.to_cells(from);
    let wanted = walkable.grid.to_cells(to);
    for axis in 0..2 {
        let mut next = now;
        next[axis] = wanted[axis];
        if walkable.is_open(walkable.grid.cell_at(walkable.grid.to_world(next))) {
            now = next;
        }
    }
    walkable.grid.to_world(now)
}

/// Finds a path, by breadth-first search, to the reachable cell that is nearest to `to`. Returns the path's corners.
pub(super) fn find(walkable: &WalkableGrid, from: [f64; 2], to: [f64; 2]) -> Vec<[f64; 2]> {
    const STEPS: [Cell; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];
    let (start, goal) = (walkable.grid.cell_at(from), walkable.grid.cell_at(to));
    let distance_to_goal = |[x, y]: Cell| (x as f64 - goal[0] as f64).hypot(y as f64 - goal[1] as f64);
    let mut came_from = HashMap::from([(start, start)]);
    let mut frontier = VecDeque::from([start]);
    let mut best = start;
    while let Some(cell) = frontier.pop_front()
        && best != goal
    {
        if distance_to_goal(cell) < distance_to_goal(best) {
            best = cell;
        }
        for next in STEPS.map(|[x, y]| [cell[0].saturating_add(x), cell[1].saturating_add(y)]) {
            if walkable.is_open(next) && !came_from.contains_key(&next) {
                came_from.insert(next, cell);
                frontier.push_back(next);
            }
        }
    }
    let cells = std::iter::successors(Some(best), |cell| (*cell != start).then(|| came_from[cell]));
    let mut ahead: Vec<[f64; 2]> = cells.map(|cell| walkable.grid.cell_center(cell)).collect();

    // The search moves along the axes only. Heading for the farthest cell that is in clear view removes the zigzags.
    let mut corners = Vec::new();
    let mut here = from;
    while let Some(mut corner) = ahead.pop() {
        while let Some(farther) = ahead.pop_if(|farther| is_clear(walkable, here, *farther)) {
            corner = farther;
        }
        corners.push(corner);
        here = corner;
    }
    corners
}

fn is_clear(walkable: &WalkableGrid, from: [f64; 2], to: [f64; 2]) -> bool {
    /// The distance that a walking sprite keeps from blocked cells, in cells.
    const CLEARANCE: f64 = 0.3;
    let ([x, y], [end_x, end_y]) = (walkable.grid.to_cells(from), walkable.grid.to_cells(to));
    let steps = ((end_x - x).hypot(end_y - y) / CLEARANCE).ceil().min(1e4);
    (1..=steps as u32).map(|step| f64::from(step) / steps).all(|part| {
        let point = [x + (end_x - x) * part, y + (end_y - y) * part];
        let corners =
            [[-CLEARANCE, -CLEARANCE], [-CLEARANCE, CLEARANCE], [CLEARANCE, -CLEARANCE], [CLEARANCE, CLEARANCE]];
        corners.iter().all(|offset| walkable.is_open([0, 1].map(|axis| (point[axis] + offset[axis]).floor() as i64)))
    })
}
