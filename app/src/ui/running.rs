//! What the page shows of a build that still runs: in the verdict bar, above the rows, and in the tab.

use leptos::prelude::*;
use whyred_engine::live::{Millis, Running};
use whyred_engine::reader::Action;
use whyred_parser::Verdict;
use whyred_parser::units::{Micros, SECOND};
use whyred_parser::words;

use super::widgets::{find, span, styled_button};
use crate::state::{Following, Reading};

/// Each part changes by itself, so that a button stays the same one while it is being pressed.
pub fn verdict(reading: Reading, following: Following) -> AnyView {
    let logs = reading.logs;
    let words = move |say: fn(&Running, Millis) -> Option<String>| {
        Memo::new(move |_| say(following.running.read().as_ref()?, following.now.get()))
    };
    let elapsed = words(|running, now| Some(format!("● Running for {}", whole_seconds(running.elapsed(now)))));
    let step = words(|running, _| Some(running.steps.join(" › ")).filter(|steps| !steps.is_empty()));
    let silence = words(|running, now| Some(format!("Silent for {}", whole_seconds(running.long_silence(now)?))));
    let pace = words(|running, now| Some(running.pace?.in_words(running.elapsed(now), running.silence(now))));
    let is_late = move || following.running.read().as_ref().is_some_and(|running| running.is_late(following.now.get()));
    let cause =
        Memo::new(move |_| logs.with_summary(|summary| Some(summary.causes.first()?.cause.text.clone())).flatten());
    let has_output = Memo::new(move |_| logs.state.get().lines > 0);
    let headline = move || match cause.get() {
        Some(text) => {
            styled_button("cause", text, "Go to the cause (c)", Box::new(move || reading.act(Action::GoToCause(0))))
        }
        None if has_output.get() => span("", "No likely cause of a failure so far."),
        None => span("", "No output yet."),
    };
    let is_reconnecting = Memo::new(move |_| logs.status.read().is_reconnecting);
    view! {
        <span class="badge">{elapsed}</span>
        <div class="answer">
            <p class="headline">{headline}</p>
            <p class="reason facts-so-far">
                {move || cause.read().is_some().then(|| span("tag", "Likely cause so far"))}
                {move || step.get().map(|step| span("", format!("In {step}")))}
                {move || match is_reconnecting.get() {
                    true => Some(span("worrying", "The server does not answer. Trying again…")),
                    false => silence.get().map(|silence| span("worrying", silence)),
                }}
                {move || pace.get().map(|pace| view! { <span class:worrying=is_late>{pace}</span> })}
            </p>
        </div>
    }
    .into_any()
}

fn whole_seconds(time: Micros) -> String {
    if time < 10 * SECOND { format!("{}s", time / SECOND) } else { words::duration(time / SECOND * SECOND) }
}

pub fn controls(reading: Reading, following: Following) -> impl IntoView {
    let is_followed = Memo::new(move |_| reading.logs.state.get().is_followed);
    let to_end = move || reading.act(Action::Edge { is_end: true, is_extending: false });
    let follow = move || styled_button("primary", "Follow".into(), "Stick to the end (End)", Box::new(to_end));
    let stop = move || {
        styled_button("quiet", "Stop following".into(), "Take the log as it is now", Box::new(move || following.stop()))
    };
    view! {
        {move || (following.is_running.get() && !following.is_sticking.get()).then(follow)}
        {move || is_followed.get().then(stop)}
    }
}

/// The title names the log. For one that someone waits on, it and the icon also give the state.
pub fn keep_tab(reading: Reading, following: Following) {
    let (logs, icon) = (reading.logs, find("link[rel=icon]"));
    let usual = icon.as_ref().and_then(|icon| icon.get_attribute("href")).unwrap_or_default();
    let state = Memo::new(move |_| {
        let state = logs.with_summary(|summary| match summary.verdict {
            _ if summary.running.is_some() && summary.causes.is_empty() => ("Running", "1a5cc8", CLOCK),
            _ if summary.running.is_some() => ("Running, with errors", "d97706", CLOCK),
            Verdict::Passed => ("Passed", "1a7f37", TICK),
            Verdict::Failed => ("Failed", "cf222e", CROSS),
            _ => ("Ended", "586273", ""),
        });
        state.filter(|_| following.is_watched())
    });
    let name = Memo::new(move |_| logs.with_overview(|overview| overview.name.clone()));
    Effect::new(move || {
        let parts = [state.get().map(|(word, ..)| word.to_owned()), name.get(), Some("whyred".into())];
        document().set_title(&parts.into_iter().flatten().collect::<Vec<_>>().join(" · "));
    });
    Effect::new(move || {
        let address = state.get().map_or(usual.clone(), |(_, colour, mark)| icon_address(colour, mark));
        icon.as_ref().map(|icon| icon.set_attribute("href", &address));
    });
}

/// Colour alone would not tell the states apart for everyone.
const CLOCK: &str = "M8 4v4l3 2";
const TICK: &str = "M4.5 8l2.5 3 4.5-6";
const CROSS: &str = "M5 5l6 6m0-6l-6 6";

fn icon_address(colour: &str, mark: &str) -> String {
    format!(
        "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E\
         %3Ccircle cx='8' cy='8' r='8' fill='%23{colour}'/%3E%3Cpath d='{mark}' fill='none' stroke='white' stroke-width='2'/%3E%3C/svg%3E"
    )
}
