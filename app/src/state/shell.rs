//! The page around the log: preferences, and which dialog and panel are open.

use leptos::prelude::*;
use whyred_engine::preferences::{Preferences, Theme};

use super::field::Field;
use super::services::Tokens;
use crate::browser::{self, preferences};

/// As in the style sheet: below this the panel covers the log instead of standing beside it.
const PHONE: &str = "(max-width: 760px)";

#[derive(Clone, Copy)]
pub struct Shell {
    pub preferences: Field<Preferences>,
    /// The id of the open dialog or menu.
    pub dialog: Field<Option<&'static str>>,
    /// The id of the side panel's tab. Empty until the reader chooses one.
    pub tab: Field<&'static str>,
    /// Whether the side panel covers the log, on a phone.
    pub is_drawer_open: Field<bool>,
    pub is_dragged_over: Field<bool>,
    pub tokens: Tokens,
}

impl Shell {
    pub(super) fn new() -> Self {
        let preferences = Field::new(preferences::load());
        Effect::new(move || {
            let theme = match preferences.read().theme {
                Theme::System => "system",
                Theme::Light => "light",
                Theme::Dark => "dark",
            };
            browser::set_on_root("data-theme", theme);
        });
        let (dialog, tab, is_drawer_open, is_dragged_over, tokens) = Default::default();
        Self { preferences, dialog, tab, is_drawer_open, is_dragged_over, tokens }
    }

    pub fn prefer(self, change: impl FnOnce(&mut Preferences)) {
        change(&mut self.preferences.write());
        preferences::store(&self.preferences.read_untracked());
    }

    pub fn open_dialog(self, id: &'static str) {
        self.dialog.set(Some(id));
    }

    pub fn close_dialog(self) {
        self.dialog.set(None);
    }

    pub fn choose_tab(self, tab: &'static str) {
        self.tab.set(tab);
    }

    /// Opens the side panel at a tab.
    pub fn show_tab(self, tab: &'static str) {
        self.tab.set(tab);
        if is_phone() { self.is_drawer_open.set(true) } else { self.prefer(|it| it.panel = true) }
    }

    pub fn toggle_panel(self) {
        if is_phone() { *self.is_drawer_open.write() ^= true } else { self.prefer(|it| it.panel ^= true) }
    }

    pub fn close_drawer(self) {
        self.is_drawer_open.set_if_new(false);
    }
}

fn is_phone() -> bool {
    window().match_media(PHONE).ok().flatten().is_some_and(|query| query.matches())
}
