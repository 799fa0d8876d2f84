/** A series of nightly runs, with a flaky test, a breakage and a slowdown. */
import { githubLog } from "./logs.js";

export const FLAKY = "tests/test_tide.py::test_ebb";
export const BROKEN = "tests/test_tide.py::test_flood";

/** Seven digits that tell each night's commit apart. */
export const commitOf = (/** @type {number} */ night) => `c${String(night).padStart(6, "0")}`;

/**
 * One job's log. In each month of 30 nights, installing is slow from the 15th, and one test fails from the 25th.
 *
 * @param {number} night From 1.
 * @param {{branch?: string, calmTests?: number}} options
 */
export function nightLog(night, { branch = "main", calmTests = 1 } = {}) {
  const day = ((night - 1) % 30) + 1;
  const failed = [...([4, 11, 19, 27].includes(day) ? [FLAKY] : []), ...(day >= 25 ? [BROKEN] : [])];
  const all = [...Array.from({ length: calmTests }, (_, index) => `tests/test_calm.py::test_${index}`), FLAKY, BROKEN];
  const checkout = [
    `[command]/usr/bin/git checkout --progress --force -B ${branch} refs/remotes/origin/${branch}`,
    "[command]/usr/bin/git log -1 --format=%H",
    commitOf(night).padEnd(40, "e"),
  ];
  const tests = [
    "============================= test session starts ==============================",
    ...all.map((id) => `${id} ${failed.includes(id) ? "FAILED" : "PASSED"} [100%]`),
    ...(failed.length > 0 ? ["=========== short test summary info ==========="] : []),
    ...failed.map((id) => `FAILED ${id} - ${id === FLAKY ? "TimeoutError: no ebb in time" : "AssertionError: no flood"}`),
    `=========== ${failed.length > 0 ? `${failed.length} failed, ` : ""}${all.length - failed.length} passed in 30.00s ===========`,
  ];
  return githubLog(
    [
      { run: "actions/checkout@v4", seconds: 2, output: checkout },
      { run: "pip install .", seconds: (day >= 15 ? 100 : 40) + (day % 3), output: [`Successfully installed cython-3.${day >= 15 ? 1 : 0}.0`] },
      { run: "pytest -v", seconds: 30, output: tests, exit: Math.min(failed.length, 1) },
    ],
    new Date(Date.UTC(2026, 2, night, 2)).toISOString(),
  );
}
