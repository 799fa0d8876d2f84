//! What the timeline says about a bar, on it and in the tip.

use whyred_parser::Verdict;
use whyred_parser::outline::timing::{Silence, Timing, short_name};
use whyred_parser::units::SECOND;
use whyred_parser::words;

use super::{Bar, Chart, Kind, Mode, scale};

/// The words on a bar, which may be cut short, and a figure that is kept while there is room.
pub fn label(bar: &Bar, timing: &Timing) -> (String, String) {
    let lines = words::count(bar.lines.len(), "line");
    match bar.kind {
        Kind::Silence => {
            let place = silence(bar, timing).and_then(|silence| match (&silence.running, &silence.before) {
                (Some(running), _) => Some(format!(" in {}", short_name(&running.title))),
                (None, before) => Some(format!(" after “{}”", before.as_ref()?.text)),
            });
            (format!("silent {}{}", duration(bar).unwrap_or_default(), place.unwrap_or_default()), String::new())
        }
        Kind::Untimed => (format!("no clock: {lines}"), String::new()),
        Kind::Unknown => ("time unknown".into(), String::new()),
        _ if bar.count > 1 => (title(bar), String::new()),
        _ => {
            let sign = |change| if change < 0 { '−' } else { '+' };
            let change = bar.change().map(|change| format!(" ({}{})", sign(change), words::duration(change.abs())));
            (title(bar), duration(bar).unwrap_or(lines) + &change.unwrap_or_default())
        }
    }
}

/// A heading, then lines of facts.
pub fn tip(bar: &Bar, chart: &Chart, timing: &Timing) -> Vec<String> {
    let (first, last) = (words::number(bar.lines.first.0), words::number(bar.lines.last.0));
    let lines = if first == last { format!("line {first}") } else { format!("lines {first} to {last}") };
    let heading = match bar.kind {
        Kind::Warning | Kind::HarmlessError | Kind::Error => {
            let noun = if bar.kind == Kind::Warning { "warning" } else { "error" };
            let harm = if bar.kind == Kind::HarmlessError { " that did no harm" } else { "" };
            return vec![bar.title.clone(), format!("{}{harm} · {lines}", words::count(bar.count.into(), noun))];
        }
        Kind::Silence => "Silence".into(),
        Kind::Untimed => "Output with no clock, which is not silence".into(),
        Kind::Unknown => "The time after the last stamp is unknown".into(),
        Kind::Baseline => format!("Baseline: {}", title(bar)),
        Kind::Section | Kind::Log => title(bar),
    };
    let mut facts = Vec::from_iter(duration(bar));
    if bar.share > 0.0 {
        let of = if chart.mode == Mode::Lines { "lines" } else { "time" };
        facts.push(format!("{} of the {of}", percent(bar.share.into())));
    }
    if chart.mode != Mode::Lines && (bar.duration.is_some() || bar.count > 1) && bar.range.from >= 0.0 {
        let grain = bar.range.len().min(chart.measured.len() / 100.0);
        facts.push(format!("starts at {}", scale::position(bar.range.from, grain, chart.mode)));
    }
    facts.push(if bar.kind == Kind::Log { words::count(bar.lines.len(), "line") } else { lines });
    let mut tip = vec![heading, facts.join(" · ")];
    tip.extend(bar.twin_duration.zip(bar.duration).map(|(twin, own)| {
        let (run, change) =
            if bar.kind == Kind::Baseline { ("this run", twin - own) } else { ("the baseline", own - twin) };
        let change = match change {
            _ if change.abs() < SECOND / 10 => "no change".into(),
            ..0 => format!("now {} faster", words::duration(-change)),
            _ => format!("now {} slower", words::duration(change)),
        };
        format!("{} in {run}: {change}", words::duration(twin))
    }));
    if let Some(Silence { running, before, after, .. }) = silence(bar, timing) {
        tip.extend(running.iter().map(|running| format!("Running: {}", running.title)));
        tip.extend(before.iter().map(|quote| format!("Before: {}", quote.text)));
        tip.extend(after.iter().map(|quote| format!("After: {}", quote.text)));
    }
    tip
}

/// `88%`, `0.4%`, `<0.1%`
pub fn percent(share: f64) -> String {
    match (share * 1000.0).round() as u64 {
        0 => "<0.1%".into(),
        tenths @ ..10 => format!("0.{tenths}%"),
        tenths => format!("{}%", (tenths + 5) / 10),
    }
}

fn title(bar: &Bar) -> String {
    match (bar.count, bar.status) {
        (1, Verdict::Failed) => format!("✕ {}", bar.title),
        (1, Verdict::Passed) => format!("✓ {}", bar.title),
        (1, _) => bar.title.clone(),
        (count, Verdict::Failed) => format!("✕ {}", words::count(count.into(), "failed section")),
        (count, _) => words::count(count.into(), "short section"),
    }
}

fn duration(bar: &Bar) -> Option<String> {
    Some(format!("{}{}", if bar.is_partial { "≥ " } else { "" }, words::duration(bar.duration?)))
}

fn silence<'a>(bar: &Bar, timing: &'a Timing) -> Option<&'a Silence> {
    timing.silences.iter().find(|silence| bar.kind == Kind::Silence && silence.gap.line == bar.lines.last)
}
