//! Type-erased storage, so that higher modules can keep their state in the stage without the stage importing them.

use std::{
    any::Any,
    fmt::Debug,
    panic::{RefUnwindSafe, UnwindSafe},
    sync::{Mutex, MutexGuard, PoisonError},
};

/// The bounds that a stored value needs, so that `Stage` stays `Clone`, `Debug`, `Send`, `Sync` and unwind safe.
pub(crate) trait State: Any + Debug + Send + Sync + UnwindSafe + RefUnwindSafe {
    fn boxed_clone(&self) -> Box<dyn State>;
}

impl<T: Any + Clone + Debug + Send + Sync + UnwindSafe + RefUnwindSafe> State for T {
    fn boxed_clone(&self) -> Box<dyn State> {
        Box::new(self.clone())
    }
}

/// Holds at most one value of each type. Cloning the map clones the values.
#[derive(Debug, Default)]
pub(crate) struct TypeMap(Vec<Box<dyn State>>);

impl TypeMap {
    #[inline]
    pub fn get<T: State>(&self) -> Option<&T> {
        self.0.iter().find_map(|value| (&**value as &dyn Any).downcast_ref())
    }

    pub fn get_or_default<T: State + Default>(&mut self) -> &mut T {
        if self.get::<T>().is_none() {
            self.0.push(Box::<T>::default());
        }
        self.0.iter_mut().find_map(|value| (&mut **value as &mut dyn Any).downcast_mut()).expect("it is in the map")
    }
}

impl Clone for TypeMap {
    fn clone(&self) -> Self {
        Self(self.0.iter().map(|value| State::boxed_clone(&**value)).collect())
    }
}

/// A pool of reusable buffers of any type, lent through a shared reference. Threads that borrow at the same time each
/// get their own buffer. A clone of the pool is empty.
#[derive(Debug, Default)]
pub(crate) struct AnyPool(Mutex<Vec<Box<dyn Any + Send>>>);

impl AnyPool {
    pub fn with<T: Any + Send + Default, R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        // The most recently returned value is lent first, because it is the most likely to be in the CPU cache.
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
