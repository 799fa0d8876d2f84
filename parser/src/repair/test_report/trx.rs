//! Visual Studio's TRX. A test's class comes after all the results, so they wait for it.

use foldhash::HashMap;

use super::sheet::{Body, Case, Outcome, Sheet};
use super::{Dialect, Element};

/// Past this, results are written without their classes.
const MOST_WAITING_BYTES: usize = 64 << 20;
const MOST_CLASSES: usize = 500_000;
const DEEPEST: usize = 8;

#[derive(Default)]
pub struct Run {
    /// A test with several rows of data holds a result for each.
    open: Vec<Open>,
    waiting: Vec<(String, Case)>,
    waiting_bytes: usize,
    classes: HashMap<String, String>,
    /// The id of the definition that is open.
    definition: String,
    target: Option<Target>,
    /// What the run itself says went wrong, such as that its host crashed.
    fault: Option<Body>,
    has_failed_test: bool,
}

struct Open {
    test: String,
    case: Case,
    has_failed_row: bool,
}

#[derive(Clone, Copy)]
enum Target {
    Errors,
    Output,
    Fault,
}

impl Dialect for Run {
    fn open(&mut self, element: &Element, _: &mut Sheet) {
        match element.name() {
            "UnitTestResult" if self.open.len() < DEEPEST => {
                let outcome = match element.get("outcome").as_str() {
                    "Passed" | "PassedButRunAborted" | "Completed" | "Warning" => Outcome::Passed,
                    "Failed" | "Error" | "Timeout" | "Aborted" => Outcome::Failed,
                    _ => Outcome::Skipped,
                };
                let add = |total: f64, part: &str| Some(total * 60.0 + part.parse::<f64>().ok()?);
                let seconds = element.get("duration").split(':').try_fold(0.0, add);
                let case = Case { id: element.get("testName"), outcome, seconds, ..Case::default() };
                self.open.push(Open { test: element.get("testId"), case, has_failed_row: false });
            }
            "Message" | "StackTrace" => self.target = Some(Target::Errors),
            "StdOut" | "StdErr" => self.target = Some(Target::Output),
            "UnitTest" => self.definition = element.get("id"),
            "TestMethod" if self.classes.len() < MOST_CLASSES => {
                let class = element.get("className").split(',').next().unwrap_or_default().to_owned();
                self.classes.insert(std::mem::take(&mut self.definition), class);
            }
            "ResultSummary" if ["Failed", "Error", "Aborted", "Timeout"].contains(&element.get("outcome").as_str()) => {
                self.fault = Some(Body::default());
            }
            "RunInfo" if element.get("outcome") == "Error" => self.target = Some(Target::Fault),
            _ => {}
        }
    }

    fn close(&mut self, name: &str, sheet: &mut Sheet) {
        self.body().into_iter().for_each(Body::end_line);
        self.target = None;
        if name == "UnitTestResult" {
            self.end_result();
        }
        if self.waiting_bytes > MOST_WAITING_BYTES {
            self.write_waiting(sheet);
        }
    }

    fn text(&mut self, text: &str) {
        self.body().into_iter().for_each(|body| body.push(text));
    }

    fn finish(&mut self, sheet: &mut Sheet) {
        while self.end_result().is_some() {}
        self.write_waiting(sheet);
        if let Some(errors) = self.fault.take().filter(|_| !self.has_failed_test) {
            sheet.write(Case { id: "The test run".into(), outcome: Outcome::Failed, errors, ..Case::default() });
        }
    }
}

impl Run {
    fn body(&mut self) -> Option<&mut Body> {
        match self.target? {
            Target::Errors => Some(&mut self.open.last_mut()?.case.errors),
            Target::Output => Some(&mut self.open.last_mut()?.case.output),
            Target::Fault => self.fault.as_mut(),
        }
    }

    fn end_result(&mut self) -> Option<()> {
        let Open { test, case, has_failed_row } = self.open.pop()?;
        let has_failed = case.outcome == Outcome::Failed;
        self.has_failed_test |= has_failed;
        self.open.last_mut().into_iter().for_each(|parent| parent.has_failed_row |= has_failed);
        if !has_failed_row {
            self.waiting_bytes +=
                size_of::<(String, Case)>() + case.id.len() + case.errors.0.len() + case.output.0.len();
            self.waiting.push((test, case));
        }
        Some(())
    }

    fn write_waiting(&mut self, sheet: &mut Sheet) {
        self.waiting_bytes = 0;
        for (test, mut case) in self.waiting.drain(..) {
            if let Some(class) = self.classes.get(&test).filter(|class| !case.id.starts_with(*class)) {
                case.id = format!("{class}.{}", case.id);
            }
            sheet.write(case);
        }
    }
}
