//! Lets the modules that are built on the stage keep their state in it, without the stage having to import them.

use std::{
    any::Any,
    fmt::{self, Debug},
    panic::{RefUnwindSafe, UnwindSafe},
    sync::{Mutex, MutexGuard, PoisonError},
};

/// What a value needs for the stage to keep all its own traits.
pub(crate) trait State: Any + Debug + Send + Sync + UnwindSafe + RefUnwindSafe {
    fn boxed_clone(&self) -> Box<dyn State>;
}

impl<T: Any + Clone + Debug + Send + Sync + UnwindSafe + RefUnwindSafe> State for T {
    fn boxed_clone(&self) -> Box<dyn State> {
        Box::new(self.clone())
    }
}

/// Holds one value of any type, and is cloned with the stage.
#[derive(Debug, Default)]
pub(crate) struct AnySlot(Option<Box<dyn State>>);

impl AnySlot {
    #[inline]
    pub fn get<T: State>(&self) -> Option<&T> {
        (self.0.as_deref()? as &dyn Any).downcast_ref()
    }

    pub fn get_or_default<T: State + Default>(&mut self) -> &mut T {
        let value: &mut dyn Any = &mut **self.0.get_or_insert_with(|| Box::<T>::default());
        value.downcast_mut().expect("a slot is only ever used for one type")
    }
}

impl Clone for AnySlot {
    fn clone(&self) -> Self {
        Self(self.0.as_deref().map(State::boxed_clone))
    }
}

/// Lends reusable values through a shared reference. Threads that ask at once each get their own. A clone is empty.
#[derive(Default)]
pub(crate) struct AnyPool(Mutex<Vec<Box<dyn Any + Send>>>);

impl AnyPool {
    pub fn with<T: Any + Send + Default, R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        // The value that came back last is the warmest, so it goes out first.
        let kept = {
            let mut values = self.values();
            values.iter().rposition(|value| value.is::<T>()).map(|index| values.remove(index))
        };
        let mut value: Box<T> = kept.and_then(|value| value.downcast().ok()).unwrap_or_default();
        let result = work(&mut value);
        self.values().push(value);
        result
    }

    fn values(&self) -> MutexGuard<'_, Vec<Box<dyn Any + Send>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Clone for AnyPool {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Debug for AnyPool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnyPool").finish_non_exhaustive()
    }
}
