//! A signal that anyone may read and only `state` may write.

use std::ops::{Deref, DerefMut};

use leptos::prelude::*;

pub struct Field<T: 'static>(ReadSignal<T, LocalStorage>, RwSignal<T, LocalStorage>);

impl<T> Field<T> {
    pub(super) fn new(value: T) -> Self {
        let signal = RwSignal::new_local(value);
        Self(signal.read_only(), signal)
    }

    /// Does nothing once the component that made it is gone.
    pub(super) fn set(self, value: T) {
        self.1.try_set(value);
    }

    pub(super) fn set_if_new(self, value: T)
    where
        T: PartialEq,
    {
        if self.0.try_with_untracked(|old| *old != value) == Some(true) {
            self.set(value);
        }
    }

    pub(super) fn write(&self) -> impl DerefMut<Target = T> {
        self.1.write()
    }
}

impl<T> Deref for Field<T> {
    type Target = ReadSignal<T, LocalStorage>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T: Default> Default for Field<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T> Clone for Field<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Field<T> {}
