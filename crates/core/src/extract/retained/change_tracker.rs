//! Detects changes to the settings that cached blocks were built from.

/// Remembers a value from frame to frame. While the value changes in every frame, as a tint does during a fade,
/// rebuilding cached blocks would cost more than painting transient quads.
#[derive(Debug)]
pub(super) struct ChangeTracker<T> {
    pub value: Option<T>,
    changes_in_a_row: u32,
}

impl<T> Default for ChangeTracker<T> {
    fn default() -> Self {
        Self { value: None, changes_in_a_row: 0 }
    }
}

impl<T: PartialEq> ChangeTracker<T> {
    /// Stores this frame's value. Returns whether the value differs from the previous value.
    pub fn set(&mut self, value: T) -> bool {
        let has_changed = self.value.as_ref().is_some_and(|last| *last != value);
        self.changes_in_a_row = if has_changed { self.changes_in_a_row.saturating_add(1) } else { 0 };
        self.value = Some(value);
        has_changed
    }

    pub fn keeps_changing(&self) -> bool {
        self.changes_in_a_row > 1
    }
}
