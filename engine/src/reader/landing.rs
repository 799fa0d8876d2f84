//! Where a log opens, and how the reader's place is kept when its findings change.

use whyred_parser::Verdict;
use whyred_parser::units::{LineNo, Micros};

use super::{Place, Reader, Spot};
use crate::queries::overview::Overview;
use crate::queries::status::LogState;
use crate::view::{Change, RowKey};

#[derive(PartialEq)]
pub(super) struct Landing {
    /// Each cause's line, and the first of its diagnostic.
    causes: Vec<(LineNo, LineNo)>,
    /// Where a run that failed ends.
    failed_at: Option<LineNo>,
    duration: Option<Micros>,
    pub has_new_lines: bool,
    pub is_running: bool,
}

impl Reader {
    /// Call this when the worker has read or found more.
    pub fn take_state(&mut self, log: LogState) {
        let earlier = std::mem::replace(&mut self.log, log);
        self.progress.is_stale = true;
        // Sections are open because they hold a cause, and a comparison may change the causes.
        if earlier.baseline != log.baseline && self.has_moved {
            self.reveal_place();
        }
        if earlier.baseline.is_some() && log.baseline.is_none() {
            // The passing run may have been the longer one.
            let duration = self.landing.as_ref().and_then(|landing| landing.duration).filter(|&duration| duration > 0);
            let end = duration.map_or(log.lines as i64, |duration| duration / 1000 + 1);
            self.zoom.take_if(|(_, to)| *to > end);
        }
    }

    /// The view goes to the first cause, and follows it when another comes first, until the reader takes over.
    pub fn take_overview(&mut self, overview: Option<&Overview>) {
        let landing = overview.and_then(|overview| {
            let summary = overview.summary.as_ref()?;
            let ending = summary.outcome.map_or(LineNo(self.log.lines), |outcome| outcome.line);
            Some(Landing {
                causes: summary.causes.iter().map(|placed| (placed.cause.line, placed.cause.block.first)).collect(),
                failed_at: (summary.verdict == Verdict::Failed).then_some(ending),
                duration: summary.duration,
                has_new_lines: overview.compared.as_ref().is_some_and(|compared| compared.has_new_lines),
                is_running: summary.running.is_some(),
            })
        });
        let first = |landing: &Option<Landing>| landing.as_ref().map(|landing| landing.causes.first().copied());
        let was_running = self.is_running();
        self.progress.has_run |= was_running;
        let earlier = std::mem::replace(&mut self.landing, landing);
        let has_new_cause = first(&earlier) != first(&self.landing) && !self.has_moved && !self.is_narrowed();
        if self.landing.is_some() && (earlier.is_none() || has_new_cause || was_running != self.is_running()) {
            self.progress.is_stale = true;
            self.land_or_stay();
        }
    }

    pub(super) fn go_to_cause(&mut self, rank: usize) {
        if let Some(&(line, start)) = self.landing.as_ref().and_then(|landing| landing.causes.get(rank)) {
            self.moves.clear();
            self.jump(RowKey::line(line), Spot::AfterStartOf(start));
            // A link opens there anyway.
            if rank == 0 && self.selected.is_none() && !self.is_narrowed() {
                self.jumped_to = None;
            }
        }
    }

    /// The log is about to fold.
    pub(super) fn land_or_stay(&mut self) {
        let Some(landing) = &self.landing else { return };
        if self.has_moved {
            return self.reveal_place();
        }
        if landing.is_running {
            return self.stick();
        }
        match (landing.failed_at.filter(|_| !self.is_narrowed()), landing.causes.first()) {
            (Some(_), Some(&(line, start))) => self.show(RowKey::line(line), Spot::AfterStartOf(start)),
            (Some(ending), None) => self.show(RowKey::line(ending), Spot::InSight),
            (None, _) if self.progress.has_run => self.go(Place::Row(u64::MAX), Spot::Bottom),
            (None, _) => self.go(Place::Row(0), Spot::Top),
        }
        self.has_moved = false;
    }

    fn reveal_place(&mut self) {
        let Some(visible) = self.visible.filter(|_| self.destination.is_none() && !self.is_narrowed()) else { return };
        let mut on_screen = self.window.rows.iter().filter(|row| visible.contains(row.key.line));
        let top = on_screen.find(|row| row.body.is_some()).map(|row| row.key);
        let cursor = self.cursor_row().map(|row| row.key).filter(|key| visible.contains(key.line) && !key.is_fold());
        if let Some(key) = cursor.or(top) {
            self.change(Change::Reveal(key));
        }
    }
}
