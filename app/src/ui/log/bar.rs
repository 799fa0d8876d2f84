//! The bar above the rows. It names the sections that the top of the screen is in.

use leptos::prelude::*;
use whyred_engine::view::FoldBase;

use crate::state::{Following, Reading, Shell};
use crate::ui::running;
use crate::ui::widgets::{span, status_icon, styled_button, switch};
use whyred_engine::queries::reading::Crumb;
use whyred_engine::reader::{Action, Spot};

pub fn bar(shell: Shell, reading: Reading, following: Following) -> AnyView {
    let top = Memo::new(move |_| reading.visible.get().map(|lines| lines.first));
    let found = reading.logs.enclosing(move || top.get());
    let crumbs = Memo::new(move |_| found.get().unwrap_or_default());
    let crumb = move |Crumb { key, title, status, .. }| {
        view! {
            <button type="button" class="quiet crumb" title=title.clone() on:click=move |_| reading.go_to(key, Spot::Top)>
                {status_icon(status)}
                {span("title", title.clone())}
            </button>
        }
    };
    let fold = move |label: &str, title, base| {
        styled_button("quiet", label.into(), title, Box::new(move || reading.act(Action::FoldAll(base))))
    };
    view! {
        <div class="log-bar">
            <button type="button" class="quiet panel-switch" title="Show or hide the side panel (p)" aria-label="Side panel"
                on:click=move |_| shell.toggle_panel()>"☰"</button>
            <nav class="crumbs" aria-label="Current section">{move || crumbs.get().into_iter().map(crumb).collect_view()}</nav>
            {running::controls(reading, following)}
            {fold("Fold all", "Fold all (-)", FoldBase::Closed)}
            {fold("Unfold all", "Unfold all (+)", FoldBase::Open)}
            {switch("Wrap", "Wrap long lines", Signal::derive(move || shell.preferences.read().wrap), Box::new(move || shell.prefer(|it| it.wrap ^= true)))}
        </div>
    }
    .into_any()
}
