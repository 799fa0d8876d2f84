//! Small parts that many components use.

use leptos::html::Dialog;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, FocusEvent, HtmlElement, HtmlInputElement, KeyboardEvent, MouseEvent, SubmitEvent};
use whyred_parser::Verdict;

use crate::browser::{closest, files};
use crate::state::{Opening, Shell};

pub fn button(label: impl Into<String>, title: &'static str, press: impl Fn() + 'static) -> AnyView {
    styled_button("", label.into(), title, Box::new(press))
}

/// A button that looks like a link.
pub fn link_button(label: impl Into<String>, title: &'static str, press: impl Fn() + 'static) -> AnyView {
    styled_button("link", label.into(), title, Box::new(press))
}

pub fn styled_button(class: &'static str, label: String, title: &'static str, press: Box<dyn Fn()>) -> AnyView {
    let title = Some(title).filter(|title| !title.is_empty());
    view! { <button type="button" class=class title=title on:click=move |_| press()>{label}</button> }.into_any()
}

/// A button that stays pressed. `name` is what a screen reader says.
pub fn switch(label: &'static str, name: &'static str, is_on: Signal<bool>, flip: Box<dyn Fn()>) -> AnyView {
    let pressed = move || if is_on.get() { "true" } else { "false" };
    view! {
        <button type="button" class="switch" title=name aria-label=name aria-pressed=pressed on:click=move |_| flip()>
            {label}
        </button>
    }
    .into_any()
}

pub fn checkbox(label: &'static str, is_on: Signal<bool>, set: Box<dyn Fn(bool)>) -> AnyView {
    view! {
        <label class="check">
            <input type="checkbox" prop:checked=is_on on:change=move |event| set(event_target_checked(&event)) />
            {label}
        </label>
    }
    .into_any()
}

/// A labelled choice among `options`, by index.
pub fn choice(label: &'static str, options: Vec<String>, chosen: Signal<usize>, choose: Box<dyn Fn(usize)>) -> AnyView {
    let option = move |(index, option): (usize, String)| {
        view! { <option value=index prop:selected=move || chosen.get() == index>{option}</option> }
    };
    view! {
        <label class="choice">
            <span>{label}</span>
            <select on:change=move |event| choose(event_target_value(&event).parse().unwrap_or(0))>
                {options.into_iter().enumerate().map(option).collect_view()}
            </select>
        </label>
    }
    .into_any()
}

/// A field for a log's address, with a button that says `verb`.
pub fn address_form(label: &'static str, verb: &'static str, opening: Opening) -> AnyView {
    let address = RwSignal::new(String::new());
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        opening.take_address(address.get_untracked().trim());
    };
    view! {
        <form class="inline-form" on:submit=submit>
            <input
                type="text"
                inputmode="url"
                required
                aria-label=label
                placeholder="Or the address of a run or a log: https://…"
                spellcheck="false"
                on:input=move |event| address.set(event_target_value(&event))
            />
            <button type="submit">{verb}</button>
        </form>
    }
    .into_any()
}

/// A hidden field for choosing files.
pub fn file_field(id: &'static str, label: &'static str, opening: Opening) -> AnyView {
    let chosen = move |event: web_sys::Event| opening.take(files::chosen(&event_target::<HtmlInputElement>(&event)));
    view! { <input type="file" id=id multiple hidden aria-label=label on:change=chosen /> }.into_any()
}

pub fn choose_files() {
    find("#choose-files").into_iter().for_each(|field| field.click());
}

/// A shape as well as a colour, and a word for screen readers.
pub fn status_icon(status: Verdict) -> AnyView {
    match status {
        Verdict::Failed => icon("error", "✕", "failed"),
        Verdict::Passed => icon("passed", "✓", "passed"),
        _ => ().into_any(),
    }
}

pub fn icon(class: &'static str, glyph: &'static str, meaning: &'static str) -> AnyView {
    view! { <span class=format!("icon {class}") role="img" aria-label=meaning>{glyph}</span> }.into_any()
}

pub fn span(class: &'static str, text: impl Into<String>) -> AnyView {
    text_span(class, text.into())
}

fn text_span(class: &'static str, text: String) -> AnyView {
    view! { <span class=class>{text}</span> }.into_any()
}

pub trait Body: Fn() -> AnyView + Copy + Send + Sync + 'static {}

impl<F: Fn() -> AnyView + Copy + Send + Sync + 'static> Body for F {}

/// A modal dialog that is open while [`Shell::dialog`] is `id`. Its body is made anew each time.
pub fn dialog(shell: Shell, id: &'static str, title: &'static str, body: impl Body) -> AnyView {
    let is_open = Memo::new(move |_| shell.dialog.get() == Some(id));
    let element = NodeRef::<Dialog>::new();
    Effect::new(move || {
        let (Some(element), is_open) = (element.get(), is_open.get()) else { return };
        // The body must be there first, so that its `autofocus` is honoured.
        leptos::task::spawn_local(async move {
            leptos::task::tick().await;
            if is_open { _ = element.show_modal() } else { element.close() }
        });
    });
    let close = move || _ = is_open.get_untracked().then(|| shell.close_dialog());
    let close_on_backdrop = move |event: MouseEvent| {
        if event.target() == event.current_target() {
            close();
        }
    };
    let contents = move || {
        view! {
            <div class="dialog-body">
                <div class="dialog-title">
                    <h2>{title}</h2>
                    <button type="button" class="quiet" aria-label="Close" on:click=move |_| close()>"✕"</button>
                </div>
                {untrack(body)}
            </div>
        }
    };
    view! {
        <dialog node_ref=element id=id aria-label=title on:cancel=move |_: web_sys::Event| close() on:mousedown=close_on_backdrop>
            {move || is_open.get().then(contents)}
        </dialog>
    }
    .into_any()
}

/// A button with a panel below it, open while [`Shell::dialog`] is `id`.
pub fn menu(shell: Shell, id: &'static str, label: &'static str, body: impl Body) -> AnyView {
    let is_open = Memo::new(move |_| shell.dialog.get() == Some(id));
    let outside = window_event_listener(leptos::ev::pointerdown, move |event| {
        if is_open.get_untracked() && closest(&event, &format!("#{id}")).is_none() {
            shell.close_dialog();
        }
    });
    on_cleanup(move || outside.remove());
    let escape = move |event: KeyboardEvent| {
        if event.key() == "Escape" && is_open.get_untracked() {
            event.prevent_default();
            shell.close_dialog();
            find(&format!("#{id} > button")).map(|button| button.focus());
        }
    };
    let leave = move |event: FocusEvent| {
        let next = event.related_target().and_then(|next| next.dyn_into::<Element>().ok());
        if next.is_some_and(|next| next.matches(&format!("#{id} *")) == Ok(false))
            && is_open.try_get_untracked() == Some(true)
        {
            shell.close_dialog();
        }
    };
    view! {
        <div class="menu" id=id on:keydown=escape on:focusout=leave>
            <button
                type="button"
                aria-expanded=move || is_open.get().to_string()
                on:click=move |_| if is_open.get_untracked() { shell.close_dialog() } else { shell.open_dialog(id) }
            >
                {label}
            </button>
            {move || is_open.get().then(|| view! { <div class="menu-body">{untrack(body)}</div> })}
        </div>
    }
    .into_any()
}

pub fn find(selector: &str) -> Option<HtmlElement> {
    Some(document().query_selector(selector).ok()??.unchecked_into())
}
