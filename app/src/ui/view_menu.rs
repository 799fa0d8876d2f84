//! The View menu: preferences, and saving text.

use leptos::prelude::*;
use whyred_engine::view::Extract;
use whyred_parser::envelope::FORMATS;
use whyred_parser::units::LineRange;
use whyred_parser::words;

use super::widgets::{checkbox, choice, styled_button};
use crate::host::save;
use crate::model::gutter::TimeMode;
use crate::model::preferences::{Preferences, Theme};
use crate::queries::reading::Enclosing;
use crate::state::App;

const THEMES: [(Theme, &str); 3] = [(Theme::System, "System"), (Theme::Light, "Light"), (Theme::Dark, "Dark")];

pub fn body(app: App) -> AnyView {
    let (preferences, reader) = (app.preferences, app.reader);
    let flag = move |label, field: fn(&mut Preferences) -> &mut bool| {
        let is_on = Signal::derive(move || *field(&mut preferences.get()));
        checkbox(label, is_on, Box::new(move |is_on| *field(&mut preferences.write()) = is_on))
    };
    let action = move |label: String, act: Box<dyn Fn()>| {
        let press = move || {
            app.dialog.set(None);
            act();
        };
        styled_button("item", label, "", Box::new(press))
    };
    let save = move |label: String, extract: Extract, suffix: String| {
        action(label, Box::new(move || save::extract(app, extract, &suffix)))
    };
    let place = reader.cursor.get().map(|cursor| cursor.line).or(reader.visible.get().map(|lines| lines.first));
    let sections = app.watch(move || Some(Enclosing { log: app.analysed_log()?, line: place? }));
    let save_sections = move || {
        let save_section = |crumb: &crate::queries::reading::Crumb| {
            let label = format!("Save “{}”", words::clip(&crumb.title, 32));
            save(label, Extract::lines(crumb.lines, false), format!("-L{}", crumb.lines.first.0))
        };
        sections.read().iter().flatten().take(3).map(save_section).collect_view()
    };
    let rules = app.rules.get().map(|file| {
        let label = format!("Stop using the rules in {}", words::clip(&file.name, 32));
        action(label, Box::new(move || app.drop_rules()))
    });
    let original = app.overview.read().as_ref().is_some_and(|overview| overview.has_original);
    let original =
        original.then(|| action("Show the text before repairs".into(), Box::new(move || app.toggle_original())));
    view! {
        {flag("Wrap long lines", |preferences| &mut preferences.wrap)}
        {flag("Side panel", |preferences| &mut preferences.panel)}
        {flag("Timeline", |preferences| &mut preferences.timeline)}
        {choice(
            "Time",
            TimeMode::ALL.map(|mode| mode.label().into()).into(),
            Signal::derive(move || preferences.read().time as usize),
            Box::new(move |index| preferences.write().time = TimeMode::ALL[index]),
        )}
        {choice(
            "Theme",
            THEMES.map(|(_, label)| label.into()).into(),
            Signal::derive(move || preferences.read().theme as usize),
            Box::new(move |index| preferences.write().theme = THEMES[index].0),
        )}
        {format(app)}
        <hr />
        {save("Save the log as clean text".into(), Extract::lines(LineRange::ALL, false), "-clean".into())}
        {save_sections}
        {reader.window.read().is_filtered.then(|| save("Save the filtered view".into(), Extract::lines(LineRange::ALL, true), "-filtered".into()))}
        {reader.to_copy().map(|extract| save("Save the selection".into(), extract, format!("-L{}", extract.from.line.0)))}
        {original}
        {rules}
    }
    .into_any()
}

fn format(app: App) -> AnyView {
    let titles = ["Detect"].into_iter().chain(FORMATS.iter().map(|format| format.title));
    let chosen = move || {
        let name = app.opened.read().as_ref()?.request.format.clone()?;
        FORMATS.iter().position(|format| format.name == name)
    };
    choice(
        "Format",
        titles.map(str::to_owned).collect(),
        Signal::derive(move || chosen().map_or(0, |at| at + 1)),
        Box::new(move |index| app.use_format(index.checked_sub(1).map(|at| FORMATS[at].name))),
    )
}
