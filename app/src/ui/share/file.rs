//! "Save as HTML".

use leptos::prelude::*;
use leptos::task::spawn_local;
use whyred_engine::export::Secrets;

use super::links::mask_switch;
use super::{live, note, primary, warning};
use crate::host::one_file;
use crate::state::App;

pub fn body(app: App) -> AnyView {
    let (is_masked, saving) = (RwSignal::new(true), app.sharing.saving);
    let (searched, found) = (RwSignal::new(0), RwSignal::new(None::<Secrets>));
    let is_free = Memo::new(move |_| !app.is_loading() && saving.read().is_none());
    Effect::new(move || {
        if is_free.get() && found.read_untracked().is_none() {
            spawn_local(async move {
                // The worker runs one export at a time, so the search gives way to saving.
                let goes_on = |percent| searched.try_set(percent).is_none() && saving.read_untracked().is_none();
                found.try_set(one_file::secrets(app, &goes_on).await);
            });
        }
    });
    let state = move || {
        vec![match (saving.get(), &*found.read()) {
            (Some(percent), _) => note(format!("Saving… {percent}%")),
            _ if app.is_loading() => note("The logs are still being read."),
            (_, None) => note(format!("Looking for likely secrets… {}%", searched.get())),
            (_, Some(Secrets { count: 0, .. })) => note("No likely secret was found."),
            (_, Some(secrets)) if is_masked.get() => {
                warning(format!("The logs hold {}, which will be masked.", secrets.in_words()))
            }
            (_, Some(secrets)) => warning(format!("The file will give away {}.", secrets.in_words())),
        }]
    };
    let baseline =
        if app.request().is_some_and(|request| request.baseline.is_some()) { ", the passing run" } else { "" };
    vec![
        note(format!(
            "One HTML page with the viewer, every open log in full{baseline} and this view. It opens offline."
        )),
        mask_switch(is_masked),
        live(Box::new(state)),
        primary(
            "Save as HTML",
            is_free.into(),
            Box::new(move || spawn_local(one_file::save(app, is_masked.get_untracked()))),
        ),
    ]
    .into_any()
}
