//! Which jobs of a table are drawn, and the words around them.

use whyred_parser::Verdict;
use whyred_parser::triage::{Group, Job, Table};
use whyred_parser::words;

/// A group with the jobs that are drawn, and how many more there are.
pub struct Listed<'a> {
    pub group: &'a Group,
    pub jobs: Vec<&'a Job>,
    pub left: usize,
}

/// The first `limit` groups with the first `limit` jobs of each, and how many groups are left. A job counts
/// when each word of `wanted` is in its name or its cause.
pub fn listed<'a>(table: &'a Table, wanted: &str, limit: usize) -> (Vec<Listed<'a>>, usize) {
    let wanted = wanted.to_ascii_lowercase();
    let is_wanted = |job: &&Job| {
        wanted.split_whitespace().all(|word| {
            [Some(&job.name), job.failure.as_ref()].iter().flatten().any(|it| it.to_ascii_lowercase().contains(word))
        })
    };
    let mut groups = table.groups.iter().filter_map(|group| {
        let mut found = group.jobs.iter().filter(is_wanted);
        let jobs: Vec<&Job> = found.by_ref().take(limit).collect();
        (!jobs.is_empty()).then(|| Listed { group, jobs, left: found.count() })
    });
    (groups.by_ref().take(limit).collect(), groups.count())
}

/// The heading of a group that has no cause.
pub fn outcome(group: &Group) -> &'static str {
    match group.verdict {
        Verdict::Failed => "Failed, with no cause given",
        Verdict::Passed => "Passed",
        _ if group.jobs.iter().all(|job| job.is_pending) => "Being read",
        _ => "No verdict",
    }
}

/// `16 jobs, all with arm64 and gpu in their names`
pub fn about(group: &Group) -> String {
    let mut about = if group.jobs.len() > 1 { words::count(group.jobs.len() as u64, "job") } else { String::new() };
    if !group.shared.is_empty() {
        about += &format!(", all with {} in their names", group.shared.join(" and "));
    }
    if group.is_wrapper {
        about += if about.is_empty() { "Only" } else { " · only" };
        about += " a wrapper, which does not say why";
    }
    about
}

/// An ISO 8601 time in UTC, to the minute. Anything else stays as it was written.
pub fn finish_time(written: &str) -> String {
    match written.strip_suffix('Z').and_then(|time| time.get(..16)?.split_once('T')) {
        Some((day, minute)) => format!("{day} {minute} UTC"),
        None => written.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(groups: &[(&str, &[&str])]) -> Table {
        let group = |&(failure, names): &(&str, &[&str])| {
            let job = |&name: &&str| Job { name: name.into(), failure: Some(failure.into()), ..Job::default() };
            Group { jobs: names.iter().map(job).collect(), ..Group::default() }
        };
        Table { groups: groups.iter().map(group).collect(), ..Table::default() }
    }

    fn names(table: &Table, wanted: &str, limit: usize) -> String {
        let (groups, left) = listed(table, wanted, limit);
        let group = |listed: &Listed| {
            format!("{}+{}", listed.jobs.iter().map(|job| &*job.name).collect::<Vec<_>>().join(","), listed.left)
        };
        format!("{} +{left}", groups.iter().map(group).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn the_limit_applies_after_the_search() {
        let table = table(&[("No space", &["mac", "arm", "ARM-gpu"]), ("Timeout", &["win"]), ("Killed", &["arm-2"])]);
        assert_eq!(names(&table, "", 2), "mac,arm+1 win+0 +1");
        assert_eq!(names(&table, "Arm", 2), "arm,ARM-gpu+0 arm-2+0 +0");
        assert_eq!(names(&table, "space gpu", 2), "ARM-gpu+0 +0");
    }

    #[test]
    fn only_times_in_utc_are_shortened() {
        let shown = ["2026-03-01T10:04:59.000Z", "2026-03-01T10:04:59+02:00", "soonZ"].map(finish_time);
        assert_eq!(shown, ["2026-03-01 10:04 UTC", "2026-03-01T10:04:59+02:00", "soonZ"]);
    }
}
