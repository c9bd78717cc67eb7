//! Notices when the settings that blocks were made from have changed.

/// Remembers a value from frame to frame. While the value changes in every frame, as a tint does in a fade, making
/// blocks would cost more than painting transient quads.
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
    /// Returns whether the value has changed.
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
