/** What a second core gives a run of many jobs. */
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { zip } from "../tests/support/zip.js";
import { DIST, measure } from "./browser.js";
import { run } from "./command.js";
import { FOLDER, MB } from "./inputs.js";
import { figure, medians, printTable } from "./table.js";

const JOBS = Number(process.env.WHYRED_BENCH_JOBS ?? 500);
const MOST_RATIO = 0.6;

/**
 * Keeps all that `act` starts to some of the cores.
 *
 * @template T
 * @param {string} cores
 * @param {() => T | Promise<T>} act
 */
async function on(cores, act) {
  const taskset = (/** @type {string[]} */ ...list) => execFileSync("taskset", ["-cp", ...list, String(process.pid)], { encoding: "utf8" });
  const allowed = taskset().split(":")[1].trim();
  taskset(cores);
  try {
    return await act();
  } finally {
    taskset(allowed);
  }
}

/**
 * @param {string} origin Where the viewers are served.
 * @param {{failed: Buffer[], rounds: number}} options
 */
export async function jobs(origin, { failed, rounds }) {
  const logs = Array.from({ length: JOBS }, (_, job) => failed[Math.floor((job * Math.max(failed.length, JOBS)) / JOBS) % failed.length]);
  const archive = join(FOLDER, "run.zip");
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(archive, zip(Object.fromEntries(logs.map((log, job) => [`${job}_test (${job}).txt`, log]))));
  const size = figure(logs.reduce((sum, log) => sum + log.length, 0) / MB, "MB");
  const rows = [[`A zip of ${JOBS} jobs, ${size}`, "Two cores / one", "Result", "At most", "Met", "Peak"]];
  /** @type {[string, () => Record<string, number> | Promise<Record<string, number>>, string, string][]} */
  const hosts = [
    ["`whyred report`", () => run([join(DIST, "whyred"), "report", archive]), "ms", "peakMb"],
    ["The page, to `ready`", () => measure(`${origin}/whyred/`, archive), "readyMs", "rendererMb"],
  ];
  for (const [name, open, time, peak] of hosts) {
    const median = await medians({ one: () => on("0", open), two: () => on("0,1", open) }, rounds);
    const [one, two] = [median("one", time), median("two", time)];
    const times = `${figure(two, "ms")} / ${figure(one, "ms")}`;
    rows.push([name, times, figure(two / one, "×"), `${MOST_RATIO} ×`, two <= MOST_RATIO * one ? "yes" : "no", figure(median("two", peak), "MB")]);
  }
  printTable(rows);
}
