//! JUnit XML, as pytest, Surefire, Gradle, jest-junit, go-junit-report and nextest write it.

use super::sheet::{Body, Case, Outcome, Sheet};
use super::{Dialect, Element};

#[derive(Default)]
pub struct Report {
    suite: String,
    is_surefire: bool,
    case: Option<Case>,
    /// pytest writes an attempt that it will rerun as if it had passed, so each such case waits for the next.
    held: Option<Case>,
    /// The failure that is open: its message, and its text so far.
    failure: Option<(String, Body)>,
    is_in_output: bool,
    suite_output: Body,
}

fn outcome(element: &str) -> Option<Outcome> {
    match element {
        "failure" | "error" | "rerunFailure" | "rerunError" => Some(Outcome::Failed),
        "flakyFailure" | "flakyError" => Some(Outcome::Flaky),
        "skipped" => Some(Outcome::Skipped),
        _ => None,
    }
}

impl Dialect for Report {
    fn open(&mut self, element: &Element, sheet: &mut Sheet) {
        match element.name() {
            "testsuite" => {
                self.finish(sheet);
                self.suite = element.get("name");
                self.is_surefire = element.get("xsi:noNamespaceSchemaLocation").contains("surefire");
                sheet.start_suite(&self.suite);
            }
            "testcase" => {
                self.end_case(sheet);
                let (class, name) = (element.get("classname"), element.get("name"));
                // Old versions of Surefire group thousands.
                let time = element.get("time");
                let seconds = time.replace(',', if time.contains('.') { "" } else { "." }).parse().ok();
                let is_unique = !class.is_empty() && class != name;
                self.case =
                    Some(Case { id: self.id(class.trim(), name.trim()), seconds, is_unique, ..Case::default() });
            }
            "system-out" | "system-err" => self.is_in_output = true,
            name => {
                let Some(outcome) = outcome(name) else { return };
                self.end_failure();
                // A suite that could not start has an error of its own.
                let case = self.case.get_or_insert_with(|| Case { id: self.suite.clone(), ..Case::default() });
                if outcome > case.outcome {
                    case.outcome = outcome;
                }
                let message = Some(element.get("message")).filter(|message| !message.is_empty());
                // Later attempts only repeat the first.
                let is_first = !name.starts_with("rerun") || case.errors.is_blank();
                self.failure = is_first.then(|| (message.unwrap_or_else(|| element.get("type")), Body::default()));
            }
        }
    }

    fn close(&mut self, name: &str, sheet: &mut Sheet) {
        match name {
            "testcase" => self.end_case(sheet),
            "testsuite" => self.finish(sheet),
            "system-out" | "system-err" => {
                self.is_in_output = false;
                self.output().end_line();
            }
            _ if outcome(name).is_some() => self.end_failure(),
            _ => {}
        }
    }

    fn text(&mut self, text: &str) {
        if self.is_in_output {
            self.output().push(text);
        } else if let Some((_, body)) = &mut self.failure {
            body.push(text);
        }
    }

    fn finish(&mut self, sheet: &mut Sheet) {
        self.end_case(sheet);
        self.held.take().into_iter().for_each(|case| sheet.write(case));
        sheet.output(&std::mem::take(&mut self.suite_output));
    }
}

impl Report {
    fn end_case(&mut self, sheet: &mut Sheet) {
        self.end_failure();
        let Some(mut case) = self.case.take() else { return };
        match self.held.take() {
            Some(earlier) if earlier.id != case.id => sheet.write(earlier),
            Some(_) if case.outcome == Outcome::Passed => case.outcome = Outcome::Flaky,
            _ => {}
        }
        if self.suite == "pytest" && matches!(case.outcome, Outcome::Passed | Outcome::Flaky) {
            self.held = Some(case);
        } else {
            sheet.write(case);
        }
    }

    fn output(&mut self) -> &mut Body {
        self.case.as_mut().map_or(&mut self.suite_output, |case| &mut case.output)
    }

    fn end_failure(&mut self) {
        let (Some((message, body)), Some(case)) = (self.failure.take(), &mut self.case) else { return };
        // A message of one word, such as `Failed`, says less than the text.
        let first = message.trim().lines().next().unwrap_or_default();
        if body.is_blank() || first.contains(' ') && !body.0.contains(first) {
            case.errors.push(&message);
            case.errors.end_line();
        }
        case.errors.push(body.0.trim_start_matches(['\r', '\n']).trim_end());
        case.errors.end_line();
    }

    /// As the runner's own log has it, where the file tells which runner that is.
    fn id(&self, class: &str, name: &str) -> String {
        if class.is_empty() || name.starts_with(class) {
            name.into()
        } else if self.suite == "pytest" {
            let parts: Vec<&str> = class.split('.').collect();
            let modules =
                parts.iter().position(|part| part.starts_with(char::is_uppercase)).unwrap_or(parts.len()).max(1);
            [&[format!("{}.py", parts[..modules].join("/")).as_str()], &parts[modules..], &[name]].concat().join("::")
        } else {
            format!("{class}{}{name}", if self.is_surefire { '#' } else { '.' })
        }
    }
}
