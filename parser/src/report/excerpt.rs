//! The text of a cause's block, for a reader who does not have the log at hand.

use std::io;
use std::ops::ControlFlow;

use crate::diagnose::Cause;
use crate::outline::tasks::Tasks;
use crate::text::Text;
use crate::words::clip;

const MOST_LINES: u64 = 40;
const LINE_BYTES: usize = 400;

/// A longer block is cut around the cause's own line, with `…` for each part left out.
pub fn of(text: &Text, tasks: &Tasks, cause: &Cause) -> io::Result<String> {
    let (block, kept) = (cause.block, cause.lines_around(MOST_LINES));
    let mut lines: Vec<String> = Vec::new();
    lines.extend((kept.first > block.first).then(|| "…".into()));
    text.skim(kept, &mut |line| {
        if !line.place.is_mid_line && tasks.share_prefix(line.number, cause.line) {
            lines.push(clip(line.text.trim_end(), LINE_BYTES));
        }
        ControlFlow::Continue(())
    })?;
    lines.extend((kept.last < block.last).then(|| "…".into()));
    Ok(lines.join("\n"))
}

#[cfg(test)]
mod tests {
    use crate::analyze;

    #[test]
    fn a_short_block_is_whole() {
        let log = "cc -c a.c\n\x1b[31ma.c:3:1: error: no\x1b[0m\n    3 | u8 a;\nmake: *** [all] Error 1\n";
        let cause = analyze("a.log", log.as_bytes()).unwrap().remove(0).causes.remove(0);
        assert_eq!((cause.excerpt.as_deref(), cause.wrapper), (Some("a.c:3:1: error: no\n    3 | u8 a;"), false));
    }

    #[test]
    fn what_other_tasks_printed_into_a_block_is_left_out() {
        let log = "[0] a.c:3:1: error: no\n[1] chunk\n[0]     3 | u8 a;\n[1] x exited with code 0\n[0] cc exited with code 1\n";
        let cause = analyze("a.log", log.as_bytes()).unwrap().remove(0).causes.remove(0);
        assert_eq!(cause.excerpt.as_deref(), Some("[0] a.c:3:1: error: no\n[0]     3 | u8 a;"));
    }

    #[test]
    fn a_long_block_is_cut_around_its_cause() {
        let frames = "  File \"a.py\", line 1, in f\n".repeat(100);
        let log = format!("Traceback (most recent call last):\n{frames}KeyError: '{}'\n", "k".repeat(900));
        let excerpt = analyze("a.log", log.as_bytes()).unwrap().remove(0).causes.remove(0).excerpt.unwrap();
        let lines: Vec<&str> = excerpt.lines().collect();
        assert_eq!((lines.len(), lines[0]), (41, "…"));
        assert!(lines[40].starts_with("KeyError") && lines[40].len() < 410);
    }

    #[test]
    fn a_report_gives_the_repository_the_commit_and_a_lone_wrapper() {
        let commit = "1a2b3c4d".repeat(5);
        let log = format!(
            "Started by timer\nCloning repository https://git.example/sea/tide.git\nChecking out Revision {commit} (main)\n\
             [ws] $ ./ci\nBuild step 'Execute shell' marked build as failure\nFinished: FAILURE\n"
        );
        let report = analyze("a.log", log.as_bytes()).unwrap().remove(0);
        assert_eq!((report.repository.as_deref(), report.commit), (Some("https://git.example/sea/tide"), Some(commit)));
        assert!(report.causes[0].wrapper, "{:?}", report.causes);
    }
}
