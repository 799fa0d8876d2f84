//! The analysis of a log that is still being written.

use std::ops::ControlFlow;

use super::Log;
use crate::outline::Ending;
use crate::verdict::Verdict;

impl Log {
    /// Analyses what has come, a last line without its line end included. The scan itself is left as it is, so the
    /// last analysis never depends on the snapshots before it.
    pub fn snapshot(&mut self) {
        self.step(u64::MAX);
        let Some(scan) = self.scan.as_deref() else { return };
        let (mut rest, mut readers) = (scan.cursor.rest(), scan.readers.clone());
        let read = rest.read(u64::MAX, |line| {
            self.text.index.expect(line.number);
            readers.line(line);
            ControlFlow::Continue(())
        });
        // A fault comes again in the first pass, which reports it.
        if read.is_err() {
            return;
        }
        let (mut outline, evidence) = readers.finish(&rest.place().clock);
        outline.outcome.take_if(|outcome| outcome.ending == Ending::CutOff);
        self.analyse(outline, evidence);
        // An error in the last lines is a likely cause, but the run has not ended with it.
        if let Some(analysis) = self.analysis.as_deref_mut().filter(|analysis| analysis.outline.outcome.is_none()) {
            (analysis.diagnosis.verdict, analysis.diagnosis.ending) = (Verdict::Unknown, None);
        }
    }

    /// Counts a last line that has no line end yet. It costs nothing, so it need not wait for the next snapshot.
    pub fn show_unfinished_line(&mut self) {
        if let Some(scan) = self.scan.as_deref().filter(|scan| scan.cursor.place().offset < self.text.bytes.size()) {
            self.text.index.expect(scan.cursor.place().line);
        }
    }

    /// Ends the log with what has been read.
    pub fn stop(&mut self) {
        self.step(u64::MAX);
        self.finish();
    }
}
