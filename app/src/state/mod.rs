//! What the page knows and what the reader can ask for, one feature to a struct.
//!
//! Each struct is a set of handles, so it is `Copy`. A component is handed the ones it uses, reads their fields, and
//! calls their methods. Only this module can write a [`Field`](field::Field) or ask the worker.

mod address;
mod asking;
mod comparing;
mod copying;
mod drops;
mod embedding;
mod feed;
mod field;
mod findings;
mod following;
mod logs;
mod messages;
mod opening;
mod permalink;
mod reading;
mod request;
mod rules;
mod saving_page;
mod series;
mod services;
mod sharing;
mod shell;
mod timeline;

use leptos::prelude::*;

pub use comparing::{COMPARE_DIALOG, Comparing};
pub use feed::Surface;
pub use following::Following;
pub use logs::Logs;
pub use messages::Messages;
pub use opening::Opening;
pub use permalink::Permalink;
pub use reading::Reading;
pub use saving_page::PageSaver;
pub use series::{Series, Target};
pub use services::SIGN_IN_DIALOG;
pub use sharing::{Front, SHARE_DIALOG, Sharing};
pub use shell::Shell;
pub use timeline::Timeline;

use crate::browser;

/// Every feature. Each may use those above it.
#[derive(Clone, Copy)]
pub struct App {
    pub messages: Messages,
    pub shell: Shell,
    pub logs: Logs,
    pub reading: Reading,
    pub following: Following,
    pub comparing: Comparing,
    pub opening: Opening,
    pub sharing: Sharing,
    pub series: Series,
}

impl App {
    pub fn start() -> Self {
        let (messages, shell) = (Messages::default(), Shell::new());
        let logs = Logs::new(messages);
        let reading = Reading::new(logs);
        let following = Following::new(reading);
        let comparing = Comparing::new(reading, shell);
        let opening = Opening::new(reading, comparing, shell);
        let sharing = Sharing::new(reading, opening, shell);
        let series = Series::new(sharing);
        address::connect(sharing);
        embedding::connect(sharing);
        drops::listen(opening);
        copying::listen(reading);
        let app = Self { messages, shell, logs, reading, following, comparing, opening, sharing, series };
        Effect::new(move || browser::set_on_root("data-state", app.page_state()));
        app
    }

    /// The value of `<html data-state>`.
    fn page_state(self) -> &'static str {
        let is_open = self.logs.is_open.get();
        match () {
            () if self.messages.error.read().is_some() => "error",
            () if self.opening.is_loading() || self.sharing.is_restoring.get() => "loading",
            () if self.following.is_running.get() => "loading",
            () if self.series.awaited.read().is_some() => "loading",
            () if !is_open && *self.sharing.front.read() != Front::Welcome => "ready",
            () if !is_open => "empty",
            () if self.reading.has_landed.get() => "ready",
            () => "loading",
        }
    }
}
