//! Reads logs on a pool of threads.
//!
//! The calling thread alone unpacks and repairs, in order, so the entries and the limits that they meet never depend on
//! timing. The pool scans each log as its text comes, and diagnoses it.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::{iter, thread};

use rayon::{ThreadPool, ThreadPoolBuilder};
use whyred_engine::workspace::{Activity, Loan, Progress, Workspace};
use whyred_parser::log::Log;
use whyred_parser::text::{Block, Pause};

use crate::terminal::progress::{self, Bar};

/// Each may need 60 MB for an awkward log, and one thread cannot unpack for more.
const MOST_THREADS: usize = 8;
/// Enough that one long log leaves no thread idle, and few enough for the limit on open files.
const ENTRIES_AHEAD: usize = 4 * MOST_THREADS;
/// What is found in a text stays in memory until its turn comes.
const TEXT_BYTES_AHEAD: u64 = 256 << 20;
const STEP_BYTES: u64 = 1 << 20;
/// A shorter text is read before a second thread has paid for itself.
const LONG_TEXT_BYTES: u64 = 8 << 20;
const BLOCKS_AHEAD: usize = 8;

static POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
    let threads = thread::available_parallelism().map_or(1, NonZeroUsize::get).min(MOST_THREADS);
    ThreadPoolBuilder::new().num_threads(threads).build().expect("the system should allow a few threads")
});

/// A workspace whose logs are all with the pool.
pub struct Reading {
    workspace: Workspace,
    returns: Receiver<Loan>,
    scanned: Arc<AtomicU64>,
}

impl Reading {
    /// Returns once everything is unpacked.
    pub fn start(workspace: Workspace) -> Self {
        let ((give_back, returns), mut bar) = (mpsc::channel(), Bar::start());
        let mut reading = Self { workspace, returns, scanned: Arc::default() };
        let mut tell_of_text = None;
        while reading.workspace.step(STEP_BYTES) == Activity::Working {
            if let Some(mut loan) = reading.workspace.lend() {
                let (give_back, scanned, (tell, more_text)) =
                    (give_back.clone(), reading.scanned.clone(), mpsc::sync_channel(1));
                tell_of_text = Some(tell);
                POOL.spawn(move || {
                    read(&mut loan.log, &more_text, &scanned);
                    _ = give_back.send(loan);
                });
            }
            tell_of_text.iter().for_each(|tell| _ = tell.try_send(()));
            bar.show(|| reading.progress());
        }
        reading
    }

    pub fn finish(mut self) -> Workspace {
        let mut bar = Bar::start();
        loop {
            match self.returns.recv_timeout(progress::INTERVAL) {
                Ok(loan) => self.workspace.take_back(loan),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return self.workspace,
            }
            bar.show(|| self.progress());
        }
    }

    fn text_bytes(&self) -> u64 {
        self.workspace.logs().map(|(_, log)| log.size()).sum()
    }

    /// The workspace counts what is unpacked, and the pool has scanned only a share of that.
    fn progress(&self) -> Progress {
        let (unpacked, text) = (self.workspace.progress(), self.text_bytes());
        let share = if text == 0 { 1.0 } else { self.scanned.load(Ordering::Relaxed) as f64 / text as f64 };
        Progress { done: (unpacked.done as f64 * share) as u64, ..unpacked }
    }
}

/// Finishes each in its order, and starts the next ones ahead of need.
pub fn in_turn(readings: impl Iterator<Item = Reading>) -> impl Iterator<Item = Workspace> {
    let (mut readings, mut started) = (readings.fuse(), VecDeque::<Reading>::new());
    iter::from_fn(move || {
        while started.iter().skip(1).map(|reading| reading.workspace.entries().len()).sum::<usize>() < ENTRIES_AHEAD
            && started.iter().skip(1).map(Reading::text_bytes).sum::<u64>() < TEXT_BYTES_AHEAD
            && let Some(next) = readings.next()
        {
            started.push_back(next);
        }
        started.pop_front().map(Reading::finish)
    })
}

/// `more_text` is told when the text has grown, and is cut off once it is complete.
fn read(log: &mut Log, more_text: &Receiver<()>, scanned: &AtomicU64) {
    if log.text.bytes.is_complete() && log.size() >= LONG_TEXT_BYTES && POOL.current_num_threads() > 1 {
        read_blocks(log, scanned);
    }
    loop {
        let before = log.bytes_read();
        let pause = log.step(STEP_BYTES);
        scanned.fetch_add(log.bytes_read() - before, Ordering::Relaxed);
        match pause {
            Pause::Finished => return,
            Pause::Starved if more_text.recv().is_err() => return log.stop(),
            _ => {}
        }
    }
}

/// Has a second thread read the text and find its lines, which takes a sixth of the work off the scan.
fn read_blocks(log: &mut Log, scanned: &AtomicU64) {
    let ((recycle, empty), (deliver, full)) = (mpsc::channel(), mpsc::channel());
    let (bytes, mut start) = (log.text.bytes.clone(), 0);
    thread::spawn(move || {
        for mut block in iter::repeat_with(Block::default).take(BLOCKS_AHEAD).chain(empty) {
            // The scan reads on by itself from here, and reports any fault.
            block.fill(&bytes, start).ok()?;
            start = block.end();
            deliver.send(block).ok()?;
        }
        Some(())
    });
    for block in full {
        let before = log.bytes_read();
        if log.step_through(&block) == Pause::Finished {
            return;
        }
        scanned.fetch_add(log.bytes_read() - before, Ordering::Relaxed);
        _ = recycle.send(block);
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use flate2::Compression;
    use flate2::write::GzEncoder;
    use whyred_engine::SAMPLE_LOG;
    use whyred_engine::workspace::{Entry, NoLog};
    use whyred_parser::report;

    use super::*;

    /// Logs of many sizes: plain, packed and cut off, with files between them that are no logs.
    fn file(number: usize) -> Vec<u8> {
        let filler = "compiling one more unit\n".repeat(if number % 13 == 1 { 150_000 } else { number });
        let text = format!("{filler}main.c:{number}:1: error: unknown type name 'job{number}'");
        let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
        gzip.write_all(text.as_bytes()).unwrap();
        let packed = gzip.finish().unwrap();
        match number % 5 {
            0 => text.into_bytes(),
            1 => packed,
            2 => packed[..packed.len() - 12].to_vec(),
            3 => b"\x89PNG".to_vec(),
            _ => SAMPLE_LOG.into(),
        }
    }

    fn folder(numbers: impl Iterator<Item = usize>) -> Workspace {
        let mut workspace = Workspace::default();
        workspace.add_folder("run", numbers.map(|number| (format!("{number}.log"), file(number).into())).collect());
        workspace
    }

    fn results(workspace: &Workspace) -> Vec<String> {
        let result = |entry: &Entry| match entry {
            Entry::Log(log) => serde_json::to_string(&report::of(log).unwrap()).unwrap(),
            Entry::NoLog(NoLog::Skipped { path, message } | NoLog::Unreadable { path, message }) => {
                format!("{path}: {message}")
            }
        };
        workspace.entries().iter().map(result).collect()
    }

    fn one_at_a_time(mut workspace: Workspace) -> Vec<String> {
        workspace.run();
        results(&workspace)
    }

    #[test]
    fn the_jobs_of_a_run_give_what_they_give_one_at_a_time() {
        let read = Reading::start(folder(0..15)).finish();
        assert_eq!(read.logs().count(), 12);
        assert_eq!(results(&read), one_at_a_time(folder(0..15)));
    }

    #[test]
    fn lines_that_another_thread_found_give_the_same_log() {
        let (lines, long) = (b"compiling one more unit\r\n".repeat(12_000), b"x".repeat(300_000));
        let text = [&lines[..], &long, b" error: long\n", &lines, b"error: caf\xe9\n", &lines, SAMPLE_LOG.as_bytes()];
        let [mut helped, mut alone] = [(); 2].map(|()| Workspace::default());
        [&mut helped, &mut alone].into_iter().for_each(|workspace| workspace.add("long.log", text.concat().into()));
        helped.step(u64::MAX);
        let mut loan = helped.lend().unwrap();
        read_blocks(&mut loan.log, &AtomicU64::default());
        assert!(loan.log.bytes_read() > 1_000_000);
        loan.log.stop();
        helped.take_back(loan);
        alone.run();
        let places = |it: &Workspace| format!("{:?}", it.logs().next().unwrap().1.text.index.checkpoints());
        assert_eq!((results(&helped), places(&helped)), (results(&alone), places(&alone)));
    }

    #[test]
    fn inputs_come_in_their_order_and_only_so_many_are_started() {
        let (started, input) = (AtomicU64::new(0), |number: usize| folder(iter::once(number * 13)));
        let start = |number| {
            started.fetch_add(1, Ordering::Relaxed);
            Reading::start(input(number))
        };
        let mut read = in_turn((0..2 * ENTRIES_AHEAD).map(start)).map(|workspace| results(&workspace)).peekable();
        read.peek();
        assert!((2..=ENTRIES_AHEAD as u64 + 1).contains(&started.load(Ordering::Relaxed)));
        assert!(read.eq((0..2 * ENTRIES_AHEAD).map(|number| one_at_a_time(input(number)))));
    }
}
