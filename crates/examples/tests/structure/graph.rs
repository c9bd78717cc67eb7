//! Finds the imports that point the wrong way.

use std::collections::{BTreeSet, VecDeque};

use crate::imports::{Graph, Imports};

/// Describes the shortest cycle through each file or module that is in one, and no cycle twice.
pub fn cycles(graph: &Graph) -> Vec<String> {
    let mut cycles = BTreeSet::new();
    for module in graph.keys() {
        if let Some(mut cycle) = shortest_cycle(graph, module) {
            let first = (0..cycle.len()).min_by_key(|&index| cycle[index]).unwrap();
            cycle.rotate_left(first);
            cycle.push(cycle[0]);
            cycles.insert(cycle);
        }
    }
    let describe = |cycle: &Vec<&str>| {
        let causes: Vec<&str> = cycle.windows(2).map(|pair| graph[pair[0]][pair[1]].as_str()).collect();
        format!("{} ({})", cycle.join(" -> "), causes.join("; "))
    };
    cycles.iter().map(describe).collect()
}

fn shortest_cycle<'a>(graph: &'a Graph, start: &'a str) -> Option<Vec<&'a str>> {
    let mut routes = VecDeque::from([vec![start]]);
    let mut reached = BTreeSet::new();
    while let Some(route) = routes.pop_front() {
        for next in graph[route[route.len() - 1]].keys() {
            if next == start {
                return Some(route);
            }
            if reached.insert(next) {
                routes.push_back([&route[..], &[next.as_str()]].concat());
            }
        }
    }
    None
}

/// Describes each import of a module that comes later in `order`, and each module that `order` lacks.
///
/// A module that only re-exports need not be listed. It counts as the last.
pub fn against_order(imports: &Imports, order: &[&str]) -> Vec<String> {
    let rank = |module: &str| order.iter().position(|&listed| listed == module).unwrap_or(order.len());
    let mut problems = Vec::new();
    for (module, imported) in &imports.by_module {
        if !order.contains(&module.as_str()) && imports.with_code.contains(module) {
            problems.push(format!("{module} has no place in the order"));
        }
        for (other, cause) in imported {
            if rank(other) > rank(module) {
                problems.push(format!("{module} imports {other}, which comes after it ({cause})"));
            }
        }
    }
    problems
}
