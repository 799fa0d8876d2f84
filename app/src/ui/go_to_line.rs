//! The "Go to line" dialog.

use leptos::prelude::*;
use web_sys::SubmitEvent;
use whyred_engine::reader::Action;
use whyred_parser::units::{LineNo, LineRange};
use whyred_parser::words;

use super::{focus, widgets};
use crate::browser;
use crate::state::{Reading, Shell};

pub const ID: &str = "go-to-line";

pub fn dialog(shell: Shell, reading: Reading) -> AnyView {
    widgets::dialog(shell, ID, "Go to line", move || body(shell, reading))
}

fn body(shell: Shell, reading: Reading) -> AnyView {
    let (typed, is_refused) = (RwSignal::new(String::new()), RwSignal::new(false));
    let last = move || words::number(reading.logs.state.get().lines);
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let number = typed.get_untracked().replace([',', ' ', '_', 'L', '#'], "").parse().ok();
        let Some(line) = number.filter(|&line| line > 0).map(LineNo) else { return is_refused.set(true) };
        shell.close_dialog();
        reading.act(Action::Select(LineRange::single(line)));
        // Closing the dialog first gives the focus back to whatever opened it.
        browser::later(0, focus::on_log);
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
