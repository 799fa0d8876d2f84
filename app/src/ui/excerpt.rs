//! An excerpt: the page that its link opens, and the preview before it is shared.

use leptos::prelude::*;
use whyred_parser::outline::Ending;
use whyred_parser::words::{self, number};

use super::widgets::{button, choose_files, find, span};
use whyred_engine::excerpt::Excerpt;
use whyred_engine::verdict_bar::badge;

pub fn page(excerpt: &Excerpt) -> AnyView {
    document().set_title(&format!("{} (excerpt) · whyred", excerpt.name));
    let about = format!("This is an excerpt of {}: {}. The rest is not in this link.", excerpt.name, extent(excerpt));
    view! {
        <div class="excerpt">
            <section class="verdict" aria-label="Verdict" data-verdict=excerpt.verdict.name()>{answer(excerpt)}</section>
            <div class="banner"><p role="status">{about}</p>{button("Open a log", "", choose_files)}</div>
            {lines(excerpt, true)}
        </div>
    }
    .into_any()
}

/// `lines 41 to 80 of 48,310`
pub fn extent(excerpt: &Excerpt) -> String {
    match excerpt.range() {
        range if range.is_empty() => "no lines".into(),
        range => {
            format!("lines {} to {} of {}", number(range.first.0), number(range.last.0), number(excerpt.total_lines))
        }
    }
}

pub fn answer(excerpt: &Excerpt) -> AnyView {
    let endings = [Ending::Cancelled, Ending::TimedOut, Ending::Killed, Ending::CutOff];
    let ending = endings.into_iter().find(|ending| excerpt.ending.as_deref() == Some(ending.name()));
    let (headline, reason) = match &excerpt.cause {
        Some(cause) => (span("cause", cause.text.clone()), format!("Line {} · {}", number(cause.line), cause.why)),
        None => (span("", excerpt.timing.as_ref().unwrap_or(&excerpt.name)), words::count(excerpt.total_lines, "line")),
    };
    view! {
        {span("badge", badge(excerpt.verdict, ending))}
        <div class="answer"><p class="headline">{headline}</p><p class="reason">{reason}</p></div>
    }
    .into_any()
}

/// Only a page's own rows carry `data-line`: a preview lies over the log, whose rows have it already.
pub fn lines(excerpt: &Excerpt, is_page: bool) -> AnyView {
    let row = |(line, text): (u64, &String)| {
        let is_selected = excerpt.selected.is_some_and(|(first, last)| (first..=last).contains(&line));
        let is_cause = excerpt.cause.as_ref().is_some_and(|cause| cause.line == line);
        let class = [(is_selected, "chosen"), (is_cause, "failing")].map(|(is_so, name)| if is_so { name } else { "" });
        view! { <tr class=class.join(" ") data-line=is_page.then_some(line)><th scope="row">{line}</th><td>{text.clone()}</td></tr> }
    };
    request_animation_frame(|| {
        if let Some((row, list)) = find(".quoted .chosen").or(find(".quoted .failing")).zip(find(".quoted")) {
            list.set_scroll_top(row.offset_top() - list.client_height() / 3);
        }
    });
    view! {
        <div class="quoted" tabindex="0" role="region" aria-label="Lines of the excerpt">
            <table><tbody>{(excerpt.first_line..).zip(&excerpt.lines).map(row).collect_view()}</tbody></table>
        </div>
    }
    .into_any()
}
