//! The View menu: preferences, and saving text.

use leptos::prelude::*;
use whyred_engine::view::Extract;
use whyred_parser::envelope::FORMATS;
use whyred_parser::units::LineRange;
use whyred_parser::words;

use super::widgets::{checkbox, choice, styled_button};
use crate::state::{Logs, Opening, Reading, Shell};
use whyred_engine::gutter::TimeMode;
use whyred_engine::preferences::{Preferences, Theme};
use whyred_engine::queries::reading::Crumb;
use whyred_engine::reader::Reader;

const THEMES: [(Theme, &str); 3] = [(Theme::System, "System"), (Theme::Light, "Light"), (Theme::Dark, "Dark")];

pub fn body(shell: Shell, reading: Reading, opening: Opening) -> AnyView {
    let (preferences, logs) = (shell.preferences, reading.logs);
    let flag = move |label, field: fn(&mut Preferences) -> &mut bool| {
        let is_on = Signal::derive(move || *field(&mut preferences.get()));
        checkbox(label, is_on, Box::new(move |is_on| shell.prefer(|it| *field(it) = is_on)))
    };
    let action = move |label: String, act: Box<dyn Fn()>| {
        let press = move || {
            shell.close_dialog();
            act();
        };
        styled_button("item", label, "", Box::new(press))
    };
    let save = move |label: String, extract: Extract, suffix: String| {
        action(label, Box::new(move || reading.save(extract, &suffix)))
    };
    let here = reading.peek(Reader::here);
    let sections = logs.enclosing(move || here);
    let save_sections = move || {
        let save_section = |crumb: &Crumb| {
            let label = format!("Save “{}”", words::clip(&crumb.title, 32));
            save(label, Extract::lines(crumb.lines, false), format!("-L{}", crumb.lines.first.0))
        };
        sections.read().iter().flatten().take(3).map(save_section).collect_view()
    };
    let rules = opening.rules.get().map(|file| {
        let label = format!("Stop using the rules in {}", words::clip(&file.name, 32));
        action(label, Box::new(move || opening.drop_rules()))
    });
    let original = logs.overview.read().as_ref().is_some_and(|overview| overview.has_original);
    let original =
        original.then(|| action("Show the text before repairs".into(), Box::new(move || reading.toggle_original())));
    view! {
        {flag("Wrap long lines", |preferences| &mut preferences.wrap)}
        {flag("Side panel", |preferences| &mut preferences.panel)}
        {flag("Timeline", |preferences| &mut preferences.timeline)}
        {choice(
            "Time",
            TimeMode::ALL.map(|mode| mode.label().into()).into(),
            Signal::derive(move || preferences.read().time as usize),
            Box::new(move |index| shell.prefer(|it| it.time = TimeMode::ALL[index])),
        )}
        {choice(
            "Theme",
            THEMES.map(|(_, label)| label.into()).into(),
            Signal::derive(move || preferences.read().theme as usize),
            Box::new(move |index| shell.prefer(|it| it.theme = THEMES[index].0)),
        )}
        {format(logs, opening)}
        <hr />
        {save("Save the log as clean text".into(), Extract::lines(LineRange::ALL, false), "-clean".into())}
        {save_sections}
        {reading.peek(Reader::is_narrowed).then(|| save("Save the filtered view".into(), Extract::lines(LineRange::ALL, true), "-filtered".into()))}
        {reading.peek(Reader::to_copy).map(|extract| save("Save the selection".into(), extract, format!("-L{}", extract.from.line.0)))}
        {original}
        {rules}
    }
    .into_any()
}

fn format(logs: Logs, opening: Opening) -> AnyView {
    let titles = ["Detect"].into_iter().chain(FORMATS.iter().map(|format| format.title));
    let chosen = move || {
        let name = logs.request.read().as_ref()?.format.clone()?;
        FORMATS.iter().position(|format| format.name == name)
    };
    choice(
        "Format",
        titles.map(str::to_owned).collect(),
        Signal::derive(move || chosen().map_or(0, |at| at + 1)),
        Box::new(move |index| opening.use_format(index.checked_sub(1).map(|at| FORMATS[at].name))),
    )
}
