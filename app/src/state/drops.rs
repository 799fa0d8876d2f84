//! What the reader drops, pastes, chooses or types: logs, a passing run and rules.

use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::{ClipboardEvent, DataTransfer, DragEvent};

use super::comparing::COMPARE_DIALOG;
use super::opening::Opening;
use super::request::Request;
use super::rules;
use crate::browser::input::Input;
use crate::browser::{self, files, listen as on};

pub fn listen(opening: Opening) {
    let is_over = opening.shell.is_dragged_over;
    // Dragging a selection or a link within the page must not replace the log.
    let is_from_page = StoredValue::new(false);
    on(&document(), "dragstart", move |_: &DragEvent| is_from_page.set_value(true));
    on(&document(), "dragend", move |_: &DragEvent| is_from_page.set_value(false));
    on(&document(), "dragover", move |event: &DragEvent| {
        if !is_from_page.get_value() {
            event.prevent_default();
            is_over.set_if_new(true);
        }
    });
    on(&document(), "dragleave", move |event: &DragEvent| {
        if event.related_target().is_none() {
            is_over.set(false);
        }
    });
    on(&document(), "drop", move |event: &DragEvent| {
        is_over.set(false);
        if let Some(data) = event.data_transfer().filter(|_| !is_from_page.get_value() && !event.default_prevented()) {
            event.prevent_default();
            opening.take_data(&data, browser::closest(event, ".compare-zone").is_some());
        }
    });
    on(&document(), "paste", move |event: &ClipboardEvent| {
        let Some(data) = event.clipboard_data() else { return };
        // A field keeps what is pasted into it, unless that can only be a log.
        let is_log = data.files().is_some_and(|files| files.length() > 0)
            || data.get_data("text/plain").is_ok_and(|text| text.trim().lines().nth(2).is_some());
        if is_log || !browser::is_typing(event) {
            event.prevent_default();
            opening.take_data(&data, false);
        }
    });
}

impl Opening {
    /// Opens logs, or compares with them while the dialog for that is open.
    pub fn take(self, inputs: Vec<Input>) {
        self.take_later(async { Ok(inputs) }, false);
    }

    pub fn take_address(self, written: &str) {
        self.take_later(std::future::ready(Input::url(written).map(|input| vec![input])), false);
    }

    pub fn drop_rules(self) {
        self.rules.set(None);
        self.logs.request.get_untracked().into_iter().for_each(|request| self.reopen(request));
    }

    fn take_data(self, data: &DataTransfer, is_baseline: bool) {
        self.take_later(files::inputs_of(data), is_baseline);
    }

    fn take_later(self, inputs: impl Future<Output = Result<Vec<Input>, String>> + 'static, is_baseline: bool) {
        let is_baseline = is_baseline || self.shell.dialog.get_untracked() == Some(COMPARE_DIALOG);
        spawn_local(async move {
            let inputs = match inputs.await {
                Ok(inputs) => self.fetch_runs(inputs, is_baseline).await,
                fault => Some(fault),
            };
            let Some(inputs) = inputs else { return };
            let fault = match inputs {
                Ok(inputs) if inputs.is_empty() => return,
                Ok(inputs) => self.take_now(inputs, is_baseline).await,
                Err(message) => Some(message),
            };
            if is_baseline {
                self.shell.close_dialog();
            }
            fault.into_iter().for_each(|message| self.logs.messages.fail(message));
        });
    }

    /// A rule file is one wherever it lands. Returns what was wrong with the rule files, which stops nothing else.
    async fn take_now(self, mut inputs: Vec<Input>, is_baseline: bool) -> Option<String> {
        let (mut used, mut faults) = (None, Vec::new());
        for file in rules::take_from(&mut inputs).await {
            match (file, &used) {
                (Err(message), _) => faults.push(message),
                (Ok(file), None) => used = Some(file),
                (Ok(file), Some(used)) => faults.push(format!(
                    "{} was not used: only one rule file applies at a time, and that is {}.",
                    file.name, used.name
                )),
            }
        }
        if let Some(file) = &used {
            self.logs.messages.say(format!("Using the rules in {}", file.name));
            self.logs.messages.dismiss();
            self.rules.set(Some(file.clone()));
        }
        // New rules apply to what is open, so that is read again.
        let open = self.logs.request.get_untracked().filter(|_| used.is_some());
        if !is_baseline && !inputs.is_empty() {
            self.open(Request::of(inputs.clone()));
            self.compare_with_last_passed(inputs);
        } else {
            match (open, Input::joined("Passing run", inputs)) {
                (Some(open), None) => self.reopen(open),
                (Some(open), baseline) => self.reopen(Request { baseline, baseline_member: None, ..open }),
                (None, baseline @ Some(_)) => self.comparing.change(baseline, None),
                (None, None) => {}
            }
        }
        (!faults.is_empty()).then(|| faults.join("\n"))
    }
}
