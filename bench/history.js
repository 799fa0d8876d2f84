/** What a long history costs: adding a run to a site, and the dashboard's first screen. */
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { chromium } from "@playwright/test";

import { nightLog } from "../tests/support/nights.js";
import { serve } from "../tests/support/server.js";
import { DIST } from "./browser.js";
import { FOLDER } from "./inputs.js";
import { figure, medians, printTable } from "./table.js";

const JOBS = 20;
const [FEW, MANY] = [100, Number(process.env.WHYRED_BENCH_RUNS ?? 10_000)];
const MOST_RATIO = 3;
const MOST_FIRST_SCREEN_KB = 500;

/**
 * Puts nights on a site, each as one file of all its jobs, as `gh run view --log` prints it. Returns the time taken.
 *
 * @param {string} site
 * @param {number} first
 * @param {number} last
 * @param {string[]} options
 */
function add(site, first, last, options = []) {
  const source = join(FOLDER, "new");
  mkdirSync(source, { recursive: true });
  for (let night = first; night <= last; night++) {
    const log = nightLog(night, { calmTests: 20 });
    const jobs = Array.from({ length: JOBS }, (_, job) => log.replace(/^(?=.)/gm, `test (${job})\tUNKNOWN STEP\t`));
    writeFileSync(join(source, `${night}.log`), jobs.join(""));
  }
  const start = performance.now();
  execFileSync(join(DIST, "whyred"), ["site", source, "-o", site, "--mask-secrets", ...options], { stdio: "ignore" });
  const ms = performance.now() - start;
  rmSync(source, { recursive: true });
  return ms;
}

/** Returns a function that adds the next night. */
function siteOf(/** @type {number} */ runs) {
  const site = join(FOLDER, `site-${runs}`);
  rmSync(site, { recursive: true, force: true });
  for (let first = 1; first <= runs; first += 500) {
    console.error(`Site of ${runs} runs: ${first - 1} so far`);
    add(site, first, Math.min(runs, first + 499), ["--keep", String(FEW)]);
  }
  let night = runs;
  return () => ({ ms: add(site, ++night, night, ["--keep", String(FEW)]) });
}

/** All that the page fetches until the grid shows, but for the viewer itself, uncompressed. */
async function firstScreenKb(/** @type {number} */ runs) {
  const read = (/** @type {string} */ path) => readFileSync(join(FOLDER, `site-${runs}`, path));
  const files = ["/index.html", "/whyred.js", "/whyred-index.json", "/whyred-history/runs.json", "/whyred-history/dashboard.json"];
  const server = await serve(new Map(files.map((path) => [path, read(path)])));
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  try {
    const page = await browser.newPage();
    await page.goto(server.origin);
    await page.locator(".grid .failed a").first().waitFor();
    await page.waitForLoadState("networkidle");
    return server.requests.filter((path) => !/\.(js|ico)$/.test(path)).reduce((sum, path) => sum + read(path).length, 0) / 1000;
  } finally {
    await browser.close();
    await server.close();
  }
}

/**
 * Returns whether both targets are met.
 *
 * @param {{rounds: number}} options
 */
export async function history({ rounds }) {
  const median = await medians({ few: siteOf(FEW), many: siteOf(MANY) }, rounds);
  const [few, many] = [median("few", "ms"), median("many", "ms")];
  const [fewKb, manyKb] = [await firstScreenKb(FEW), await firstScreenKb(MANY)];
  printTable([
    [`Runs of ${JOBS} jobs`, "Adding a run", "Data for the first screen"],
    [FEW.toLocaleString("en"), figure(few, "ms"), figure(fewKb, "KB")],
    [MANY.toLocaleString("en"), `${figure(many, "ms")}, ${figure(many / few, "times")} as long`, figure(manyKb, "KB")],
  ]);
  return many <= few * MOST_RATIO && manyKb < MOST_FIRST_SCREEN_KB;
}
