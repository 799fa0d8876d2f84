//! What the page has to say: an error that stays, and a message that passes.

use leptos::prelude::*;

use super::field::Field;
use crate::browser;

#[derive(Clone, Copy, Default)]
pub struct Messages {
    pub error: Field<Option<String>>,
    pub toast: Field<String>,
}

impl Messages {
    /// Shows an error until it is dismissed. What is open stays open.
    pub fn fail(self, message: impl Into<String>) {
        self.error.set(Some(message.into()));
    }

    pub fn dismiss(self) {
        self.error.set(None);
    }

    /// Shows and announces a short message for a moment.
    pub fn say(self, message: impl Into<String>) {
        let message = message.into();
        self.toast.set(message.clone());
        browser::later(1800 + 50 * message.len() as u32, move || {
            if *self.toast.read_untracked() == message {
                self.toast.set(String::new());
            }
        });
    }
}
