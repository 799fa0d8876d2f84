//! Where each finding stands among the others of its step.

use foldhash::HashMap;

use super::candidates::class;
use super::order::Class;
use crate::diagnose::finding::Finding;

#[derive(Clone, Default)]
pub struct Surroundings {
    /// In lines of ordinary output, to the next wrapper or else the end: what follows a wrapper is often clearing up.
    /// It is taken from the last of a run of errors of one family, since later ones often follow from the first.
    pub distance: u64,
    /// How many of its run come before it.
    pub place_in_run: u64,
    pub is_followed: bool,
    pub before: Side,
    pub after: Side,
}

/// What lies on one side of a finding.
#[derive(Clone, Copy, Default)]
pub struct Side {
    pub errors: u64,
    pub tests: u64,
    pub kin: u64,
    pub wrappers: u64,
    /// The greatest gravity of any finding.
    pub gravest: u8,
}

/// `end` is how many ordinary lines the step printed.
pub fn of(findings: &[&Finding], end: u64) -> Vec<Surroundings> {
    let mut all = vec![Surroundings::default(); findings.len()];
    sides(findings.iter().copied()).zip(&mut all).for_each(|(side, it)| it.before = side);
    sides(findings.iter().copied().rev()).zip(all.iter_mut().rev()).for_each(|(side, it)| it.after = side);

    // For each family, the next of its findings.
    let mut next: HashMap<&str, usize> = HashMap::default();
    let mut successors = vec![None; findings.len()];
    let mut wrapper = end;
    for (place, finding) in findings.iter().enumerate().rev() {
        let to_wrapper = wrapper.saturating_sub(finding.position);
        if class(finding) == Class::Wrapper && !finding.precedes_success {
            wrapper = finding.position;
        }
        let is_near = |&other: &usize| findings[other].position.saturating_sub(finding.position) < gap(finding);
        successors[place] = next.insert(run(finding), place).filter(is_near);
        all[place].distance = successors[place].map_or(to_wrapper, |other| all[other].distance.min(to_wrapper));
    }
    for (place, successor) in successors.into_iter().enumerate() {
        if let Some(successor) = successor {
            all[place].is_followed = true;
            all[successor].place_in_run = all[place].place_in_run + 1;
        }
    }
    all
}

fn run<'a>(finding: &Finding<'a>) -> &'a str {
    match class(finding) {
        Class::Test | Class::TestName => "tests",
        Class::Fatal => finding.kind,
        _ => finding.family(),
    }
}

/// This much ordinary output ends a run.
fn gap(finding: &Finding) -> u64 {
    match class(finding) {
        Class::Test | Class::TestName => u64::MAX,
        Class::Plain => 0,
        _ if finding.is_traceback() => 1,
        Class::Fatal => 30,
        Class::Error => 8,
        Class::Guess | Class::Wrapper => 2,
    }
}

/// For each finding, what came before it in this order.
fn sides<'f, 'a: 'f>(findings: impl Iterator<Item = &'f Finding<'a>>) -> impl Iterator<Item = Side> {
    let mut side = Side::default();
    let mut kin: HashMap<&str, u64> = HashMap::default();
    findings.map(move |finding| {
        let (family, class) = (finding.family(), class(finding));
        let count = kin.entry(family).or_default();
        let seen = Side { kin: *count, ..side };
        *count += 1;
        side.errors += u64::from(matches!(class, Class::Fatal | Class::Error));
        side.tests += u64::from(matches!(class, Class::Test | Class::TestName));
        side.wrappers += u64::from(class == Class::Wrapper);
        side.gravest = side.gravest.max(class.gravity());
        seen
    })
}
