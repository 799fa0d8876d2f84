//! Follows a service's markers. Steps that run at once take turns to print, and each turn is a section.

use super::{Means, Service};
use crate::envelope::template::{self, Holes};
use crate::envelope::{Recognizer, scan};
use crate::outline::{Builder, Ending, Opening, Outcome, Point, SectionId, SectionKind};
use crate::text::{Line, Tag};
use crate::verdict::Verdict;
use crate::words::clip;

const MOST_LANES: usize = 256;
const NAME_BYTES: usize = 200;
/// The turns of a step that failed are blamed only if they are few. Otherwise all that did not pass is read.
const MOST_BLAMED_TURNS: usize = 6;
/// A service may say a little more after its error.
const PARTING_LINES: u64 = 6;

#[derive(Clone)]
pub struct Run {
    service: &'static Service,
    /// Those with a step that has no status yet, or a job that has not ended.
    lanes: Vec<Lane>,
    /// The lane that printed last, and its section.
    current: Vec<u8>,
    turn: Option<SectionId>,
    group: Option<SectionId>,
    /// This line, with the latest time. A marker may be a later line of a stamped message.
    here: Point,
    is_title_next: bool,
    is_built: bool,
    passed_so_far: Option<Outcome>,
    error: Option<Outcome>,
    /// A failure that was printed out of turn, and the lane that it names.
    foretold: Option<(Outcome, Vec<u8>)>,
}

#[derive(Clone, Default)]
struct Lane {
    name: Vec<u8>,
    title: String,
    /// The sections of its step.
    turns: Vec<SectionId>,
    is_running: bool,
}

impl Recognizer for Run {
    fn line(&mut self, line: &Line, outline: &mut Builder) {
        let text = line.text.trim();
        self.here = Point { line: line.number, time: line.time.or(self.here.time) };
        if std::mem::take(&mut self.is_title_next) && !text.is_empty() {
            outline.retitle(self.turn, text);
        }
        let matched = |&(pattern, means): &(&str, Means)| Some((template::whole(pattern, text.as_bytes())?, means));
        let marker = self.service.markers.iter().find_map(matched);
        let named = marker.map(|(holes, _)| holes.lane).filter(|lane| !lane.is_empty());
        let lane = named.unwrap_or_else(|| self.service.unprefixed(line.raw).0.lane);
        let is_failure = matches!(marker, Some((_, Means::Failed(_) | Means::WillFail)));
        if !lane.is_empty() && lane != self.current && !(is_failure && named.is_some()) {
            self.switch_to(lane, outline);
        }
        match (marker, line.tag) {
            (Some((holes, means)), _) => self.marker(means, &holes, text, outline),
            (None, Tag::Heading) => {
                outline.close_before(self.group, Verdict::Unknown);
                self.group = outline.open(Opening::headed(SectionKind::Group, text));
            }
            // The service may have been only one command of a script.
            (None, _) if self.passed_so_far.is_some() && scan::tells_of_failure(line) => self.passed_so_far = None,
            (None, Tag::Marker) => outline.close(self.group.take(), Verdict::Unknown),
            _ => {}
        }
    }

    fn finish(&mut self, outline: &mut Builder) {
        let last = outline.here().line;
        let error = self.error.filter(|error| error.line + PARTING_LINES >= last).map(|error| (error, Vec::new()));
        if outline.outcome().is_some() {
            return;
        }
        if let Some((failure, lane)) = self.foretold.take().or(error) {
            self.fail(Outcome { line: last, ..failure }, &lane, outline);
        } else if let Some(passed) = self.passed_so_far.filter(|_| self.lanes.is_empty()) {
            outline.conclude_with(passed);
        } else if self.service.always_ends {
            outline.cut_off_unless_concluded();
        }
    }
}

impl Run {
    pub fn of(service: &'static Service) -> Self {
        Self {
            service,
            lanes: Vec::new(),
            current: Vec::new(),
            turn: None,
            group: None,
            here: Point::default(),
            is_title_next: false,
            is_built: !service.has(|means| means == Means::Built),
            passed_so_far: None,
            error: None,
            foretold: None,
        }
    }

    fn marker(&mut self, means: Means, holes: &Holes, text: &str, outline: &mut Builder) {
        note_origin(holes, outline);
        let line = outline.here().line;
        let passed = Outcome { exit_code: None, ..Outcome::of_exit(0, line) };
        let failure = |ending| match holes.code {
            Some(code) if code != 0 => Outcome::of_exit(code, line),
            _ => Outcome::failure(ending, line),
        };
        match means {
            Means::Origin | Means::Command | Means::Debug => {}
            Means::Step if holes.title.is_empty() => self.start(text, true, outline),
            Means::Step => self.start(&String::from_utf8_lossy(holes.title), true, outline),
            Means::StepNamed(title) => self.start(title, false, outline),
            Means::Script => {
                self.start(text, false, outline);
                self.is_title_next = true;
            }
            Means::Afterwards(title) => {
                self.end_turn(outline);
                self.turn = outline.open(Opening::untitled(SectionKind::Step, title));
                outline.set_status(self.turn, Verdict::Passed);
            }
            Means::StepPassed => self.end_step(Verdict::Passed, outline),
            Means::StepFailed => self.end_step(Verdict::Failed, outline),
            Means::StepEnded => self.end_step(Verdict::Unknown, outline),
            Means::Built => {
                self.is_built = true;
                if self.states_endings() {
                    self.end_step(Verdict::Passed, outline);
                }
                self.pass_ended_steps(outline);
                self.lanes.retain(|lane| lane.is_running);
            }
            Means::PassedSoFar | Means::Passed if outline.outcome().is_some() || self.foretold.is_some() => {}
            Means::PassedSoFar if !self.is_built => {}
            Means::PassedSoFar | Means::Passed => {
                self.end_step(Verdict::Passed, outline);
                self.lanes.retain(|lane| lane.name != self.current);
                self.passed_so_far = Some(passed);
                if means == Means::Passed {
                    outline.conclude_with(passed);
                }
            }
            Means::Failed(ending) => self.fail(failure(ending), holes.lane, outline),
            Means::WillFail => _ = self.foretold.get_or_insert((failure(Ending::Exited), holes.lane.to_vec())),
            Means::Error => self.error = Some(failure(Ending::Exited)),
        }
    }

    fn lane(&mut self) -> Option<&mut Lane> {
        self.lanes.iter_mut().find(|lane| lane.name == self.current)
    }

    fn switch_to(&mut self, name: &[u8], outline: &mut Builder) {
        self.end_turn(outline);
        name.clone_into(&mut self.current);
        if self.lane().is_some_and(|lane| lane.is_running) {
            self.start_turn(false, outline);
        } else if !self.service.has(|means| means == Means::Step) {
            self.start(&String::from_utf8_lossy(name), false, outline);
        } else if self.lane().is_none() && self.lanes.len() < MOST_LANES {
            self.lanes.push(Lane { name: name.to_vec(), ..Lane::default() });
        }
    }

    /// A service that never says how a step ended shows that it passed by going on to the next.
    fn states_endings(&self) -> bool {
        self.service.has(|means| matches!(means, Means::StepPassed | Means::StepEnded))
    }

    fn start(&mut self, title: &str, is_headed: bool, outline: &mut Builder) {
        let title = clip(title, NAME_BYTES);
        if !is_headed && self.lane().is_some_and(|lane| lane.is_running && lane.title == title) {
            return;
        }
        self.end_turn(outline);
        let is_silent = !self.states_endings();
        if let Some(lane) = self.lane().filter(|_| is_silent) {
            lane.is_running = false;
        }
        self.pass_ended_steps(outline);
        self.lanes.retain(|lane| lane.name != self.current);
        if self.lanes.len() == MOST_LANES {
            self.lanes.remove(0);
        }
        self.lanes.push(Lane { name: self.current.clone(), title, turns: Vec::new(), is_running: true });
        self.start_turn(is_headed, outline);
    }

    fn start_turn(&mut self, is_headed: bool, outline: &mut Builder) {
        let here = self.here;
        let Some(lane) = self.lane() else { return };
        let opening = if is_headed { Opening::headed } else { Opening::untitled };
        let turn = outline.open_at(here, opening(SectionKind::Step, &lane.title));
        lane.turns.extend(turn);
        self.turn = turn;
    }

    fn end_turn(&mut self, outline: &mut Builder) {
        outline.close_before(self.group.take(), Verdict::Unknown);
        let turn = self.turn.take();
        outline.close_at(self.here.before(), turn, Verdict::Unknown);
        // A turn with no lines is dropped, and its id is used again.
        if outline.section(turn).is_none()
            && let Some(lane) = self.lane()
        {
            lane.turns.pop_if(|last| Some(*last) == turn);
        }
    }

    /// Ends the step with this line.
    fn end_step(&mut self, status: Verdict, outline: &mut Builder) {
        let Some(lane) = self.lane().filter(|lane| lane.is_running) else { return };
        lane.is_running = false;
        if status != Verdict::Unknown {
            lane.judge(status, outline);
        }
        outline.close(self.group.take(), Verdict::Unknown);
        outline.close_at(self.here, self.turn.take(), Verdict::Unknown);
    }

    fn pass_ended_steps(&mut self, outline: &mut Builder) {
        let has_just_ended = |lane: &mut Lane| !lane.is_running && !lane.turns.is_empty();
        self.lanes.extract_if(.., has_just_ended).for_each(|mut lane| lane.judge(Verdict::Passed, outline));
    }

    fn fail(&mut self, failure: Outcome, named: &[u8], outline: &mut Builder) {
        // Tekton names a step without its task.
        let is_named = |name: &[u8]| name == named || name.strip_suffix(named).is_some_and(|it| it.ends_with(b": "));
        let is_blamed =
            |lane: &&mut Lane| if named.is_empty() { lane.name == self.current } else { is_named(&lane.name) };
        if let Some(lane) = self.lanes.iter_mut().rfind(is_blamed) {
            lane.judge(Verdict::Failed, outline);
            self.pass_ended_steps(outline);
        }
        outline.conclude_with(failure);
    }
}

impl Lane {
    fn judge(&mut self, status: Verdict, outline: &mut Builder) {
        let turns = std::mem::take(&mut self.turns);
        if status == Verdict::Passed || turns.len() <= MOST_BLAMED_TURNS {
            turns.into_iter().for_each(|turn| outline.set_status(Some(turn), status));
        }
    }
}

fn note_origin(holes: &Holes, outline: &mut Builder) {
    let address = String::from_utf8_lossy(holes.repository);
    let scheme = if address.contains(':') { "" } else { "https://" };
    outline.origin_mut().note_repository(&format!("{scheme}{address}"));
    outline.origin_mut().note_commit(&String::from_utf8_lossy(holes.commit));
}
