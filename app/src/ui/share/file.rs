//! "Save as HTML".

use leptos::prelude::*;
use whyred_engine::export::Secrets;

use super::links::mask_switch;
use super::{Share, live, note, primary, warning};
use crate::state::PageSaver;

pub fn body(Share { logs, sharing, .. }: Share) -> AnyView {
    let (is_masked, saver) = (RwSignal::new(true), PageSaver::new(sharing));
    let state = move || {
        vec![match (sharing.saving.get(), &*saver.secrets.read()) {
            (Some(percent), _) => note(format!("Saving… {percent}%")),
            _ if !saver.is_free.get() => note("The logs are still being read."),
            (_, None) => note(format!("Looking for likely secrets… {}%", saver.searched.get())),
            (_, Some(Secrets { count: 0, .. })) => note("No likely secret was found."),
            (_, Some(secrets)) if is_masked.get() => {
                warning(format!("The logs hold {}, which will be masked.", secrets.in_words()))
            }
            (_, Some(secrets)) => warning(format!("The file will give away {}.", secrets.in_words())),
        }]
    };
    let has_baseline = logs.request.read().as_ref().is_some_and(|request| request.baseline.is_some());
    let baseline = if has_baseline { format!(", the {}", logs.baseline_name()) } else { String::new() };
    vec![
        note(format!(
            "One HTML page with the viewer, every open log in full{baseline} and this view. It opens offline."
        )),
        mask_switch(is_masked),
        live(Box::new(state)),
        primary("Save as HTML", saver.is_free.into(), Box::new(move || saver.save(is_masked.get_untracked()))),
    ]
    .into_any()
}
