//! The "Go to line" dialog.

use leptos::prelude::*;
use web_sys::SubmitEvent;
use whyred_parser::units::{LineNo, LineRange};
use whyred_parser::words;

use super::{log, widgets};
use crate::host;
use crate::state::App;

pub const ID: &str = "go-to-line";

pub fn dialog(app: App) -> AnyView {
    widgets::dialog(app, ID, "Go to line", body)
}

fn body(app: App) -> AnyView {
    let (typed, is_refused) = (RwSignal::new(String::new()), RwSignal::new(false));
    let last = move || words::number(app.log_state.get().lines);
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let number = typed.get_untracked().replace([',', ' ', '_', 'L', '#'], "").parse().ok();
        let Some(line) = number.filter(|&line| line > 0).map(LineNo) else { return is_refused.set(true) };
        app.dialog.set(None);
        app.reader.select(LineRange::single(line));
        // Closing the dialog first gives the focus back to whatever opened it.
        leptos::task::spawn_local(async {
            host::sleep(0).await;
            log::focus();
        });
    };
    view! {
        <form class="inline-form" on:submit=submit>
            <input
                type="text"
                inputmode="numeric"
                autofocus
                aria-label="Line number"
                placeholder=move || format!("1 to {}", last())
                on:input=move |event| typed.set(event_target_value(&event))
            />
            <button type="submit" class="primary">"Go"</button>
        </form>
        {move || is_refused.get().then(|| view! { <p class="refusal" role="alert">"Type a number from 1 to "{last}"."</p> })}
    }
    .into_any()
}
