//! Looks up the components of many entities quickly, and without allocating.

use std::{any::Any, cell::RefCell};

use hecs::{PreparedQuery, PreparedView, Query, World};

thread_local! {
    /// The prepared queries that are not in use. A prepared query is not `Send`, so it cannot be stored in the stage.
    static QUERIES: RefCell<Vec<Box<dyn Any>>> = const { RefCell::new(Vec::new()) };
}

/// Calls `work` with a view of a query. `World::view` would allocate on each call.
pub(super) fn with_view<Q: Query + 'static>(world: &World, work: impl FnOnce(&PreparedView<'_, Q>)) {
    let kept = QUERIES.with_borrow_mut(|queries| {
        let index = queries.iter().position(|query| query.is::<PreparedQuery<Q>>())?;
        queries.swap_remove(index).downcast::<PreparedQuery<Q>>().ok()
    });
    let mut query = kept.unwrap_or_default();
    work(&query.query(world).view());
    QUERIES.with_borrow_mut(|queries| queries.push(query));
}
