//! What the timeline says about a bar, on it and in the tip.

use whyred_parser::Verdict;
use whyred_parser::timing::{Silence, Timing, short_name};
use whyred_parser::units::SECOND;
use whyred_parser::words;

use super::{Bar, Chart, Kind, Mode, scale};

const QUOTE_BYTES: usize = 70;

/// The words on a bar.
pub struct Label {
    /// Ever shorter ways to name it. The first that fits is written.
    pub names: Vec<String>,
    /// Whether the last name still says something when it is cut short.
    pub may_be_cut: bool,
    /// Follows the name while there is room.
    pub figure: String,
}

pub fn label(bar: &Bar, timing: &Timing) -> Label {
    let lines = words::count(bar.lines.len(), "line");
    let plain = |names| Label { names, may_be_cut: false, figure: String::new() };
    match bar.kind {
        Kind::Silence => {
            let (silence, time) = (silence(bar, timing), duration(bar).unwrap_or_default());
            let is_wait = silence.is_some_and(|silence| silence.gap.untimed_lines > 0);
            let lead = format!("{} {time}", if is_wait { "waited" } else { "silent" });
            let placed = silence.and_then(|silence| match (&silence.running, &silence.before) {
                (Some(running), _) => Some(format!("{lead} in {}", short_name(&running.title))),
                (None, before) => Some(format!("{lead} after “{}”", words::clip(&before.as_ref()?.text, QUOTE_BYTES))),
            });
            plain(placed.into_iter().chain([lead, time]).collect())
        }
        Kind::Untimed => plain(vec![format!("no clock: {lines}"), "no clock".into()]),
        Kind::Unknown => plain(vec!["time unknown".into(), "?".into()]),
        _ if bar.count > 1 => plain(vec![title(bar, ""), format!("×{}", words::number(bar.count.into()))]),
        _ => {
            let sign = |change| if change < 0 { '−' } else { '+' };
            let change = bar.change().map(|change| format!(" ({}{})", sign(change), words::duration(change.abs())));
            let change = if bar.is_added { Some(" (new)".into()) } else { change };
            let short = short_name(&bar.title);
            let names = [&bar.title, &short, shortest_name(&short)].map(|name| title(bar, name));
            Label {
                names: names.into(),
                may_be_cut: true,
                figure: duration(bar).unwrap_or(lines) + &change.unwrap_or_default(),
            }
        }
    }
}

/// Neighbours that all begin "Building CXX object" differ only in their last word.
fn shortest_name(name: &str) -> &str {
    match name.split_once(' ') {
        Some(("Building" | "Linking", rest)) if rest.contains(['.', '/']) => {
            name.rsplit([' ', '/']).next().unwrap_or(name)
        }
        Some(("Run" | "Compiling" | "Collecting", rest)) => rest,
        _ => name,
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
        Kind::Silence => match silence(bar, timing).map_or(0, |silence| silence.gap.untimed_lines) {
            0 => "Silence".into(),
            missed => format!("A wait, with {} that the clock missed", words::count(missed, "line")),
        },
        Kind::Untimed => "Output with no clock, which is not silence".into(),
        Kind::Unknown => "The time after the last stamp is unknown".into(),
        Kind::Baseline => format!("Baseline: {}", title(bar, &bar.title)),
        Kind::Section | Kind::Task | Kind::Log => title(bar, &bar.title),
    };
    let mut facts = Vec::from_iter(duration(bar));
    if bar.share > 0.0 {
        let of = if chart.mode == Mode::Lines { "lines" } else { "time" };
        facts.push(format!("{} of the {of}", words::percent(bar.share.into())));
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
    tip.extend(bar.is_added.then(|| "Not in the baseline".into()));
    if let Some(Silence { running, before, after, .. }) = silence(bar, timing) {
        tip.extend(running.iter().map(|running| format!("Running: {}", running.title)));
        tip.extend(before.iter().map(|quote| format!("Before: {}", quote.text)));
        tip.extend(after.iter().map(|quote| format!("After: {}", quote.text)));
    }
    tip
}

fn title(bar: &Bar, name: &str) -> String {
    match (bar.count, bar.status) {
        (1, Verdict::Failed) => format!("✕ {name}"),
        (1, Verdict::Passed) => format!("✓ {name}"),
        (1, _) => name.into(),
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
