/** What `whyred run` costs a build, and what following a log costs the page. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { chromium } from "@playwright/test";

import { DIST, until } from "./browser.js";
import { run } from "./command.js";
import { FOLDER, MB, write } from "./inputs.js";
import { figure, medians, printTable } from "./table.js";

/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {import("node:stream").Writable} Pipe */
/** @typedef {Record<string, number>} Figures */

const BINARY = join(DIST, "whyred");
const SILENCE_MS = 20_000;

/**
 * Serves `log` to a new Chromium. `watch` gets the CPU time of all its processes so far, in milliseconds.
 *
 * @param {string} log
 * @param {(open: () => Promise<Page>, pipe: Pipe, cpuMs: () => Promise<number>) => Promise<Figures>} watch
 * @returns {Promise<Figures>}
 */
async function served(log, watch) {
  const server = spawn(BINARY, ["--no-open", log], { stdio: ["pipe", "pipe", "ignore"] });
  const address = String((await once(server.stdout, "data"))[0]).trim();
  const profile = mkdtempSync(join(tmpdir(), "whyred-bench-"));
  const context = await chromium.launchPersistentContext(profile, { executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
  try {
    const [page, system] = [context.pages()[0], await context.browser()?.newBrowserCDPSession()];
    page.setDefaultTimeout(120_000);
    const cpuMs = async () => {
      const processes = (await system?.send("SystemInfo.getProcessInfo"))?.processInfo ?? [];
      return 1000 * processes.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
    };
    // Lets the browser finish starting, which would otherwise count.
    await sleep(3000);
    return await watch(() => page.goto(address).then(() => page), server.stdin, cpuMs);
  } catch (error) {
    console.error(`${log}: ${String(error).split("\n")[0]}`);
    return {};
  } finally {
    await context.close();
    server.kill();
    rmSync(profile, { recursive: true, force: true });
  }
}

/**
 * From the address to the last verdict, for a file that is opened or else piped in while the page follows.
 *
 * @param {string} file
 * @param {boolean} isFollowed
 */
function readThrough(file, isFollowed) {
  return served(isFollowed ? "-" : file, async (open, pipe, cpuMs) => {
    const [start, cpuAtStart] = [performance.now(), await cpuMs()];
    const page = await open();
    if (isFollowed) {
      await until(page, "[data-verdict=running]");
      spawn("cat", [file], { stdio: ["ignore", pipe, "inherit"] });
      pipe.destroy();
    }
    await until(page, "html[data-state=ready]");
    return { ms: performance.now() - start, cpuMs: (await cpuMs()) - cpuAtStart };
  });
}

/** @param {Buffer} log */
function silence(log) {
  return served("-", async (open, pipe, cpuMs) => {
    pipe.write(log);
    await until(await open(), "[data-verdict=running]");
    await sleep(5000);
    const before = await cpuMs();
    await sleep(SILENCE_MS);
    return { percent: (100 * ((await cpuMs()) - before)) / SILENCE_MS };
  });
}

/** @param {{quiet: Buffer, troubled: Buffer, rounds: number}} options */
export async function following({ quiet, troubled, rounds }) {
  const files = { quiet: write("follow-quiet.log", 1000 * MB, () => quiet), troubled: write("follow-troubled.log", 1000 * MB, () => troubled) };
  const recording = join(FOLDER, "recording.log");
  const record = () => {
    const figures = run([BINARY, "run", "--log", recording, "--", "cat", files.quiet]);
    rmSync(recording, { force: true });
    return figures;
  };
  const median = await medians(
    {
      record,
      "open quiet": () => readThrough(files.quiet, false),
      "follow quiet": () => readThrough(files.quiet, true),
      "open troubled": () => readThrough(files.troubled, false),
      "follow troubled": () => readThrough(files.troubled, true),
      silent: () => silence(quiet),
    },
    rounds,
  );
  const cost = (/** @type {Parameters<typeof median>[0]} */ name) =>
    `${figure(median(name, "ms") / 1000, "s")}, with ${figure(median(name, "cpuMs") / 1000, "s")} of CPU`;
  const megabytes = statSync(files.quiet).size / MB;
  printTable([
    ["A growing log", "Result"],
    ["`whyred run` on 1 GB of output", `${figure((1000 * megabytes) / median("record", "ms"), "MB/s")}, in ${figure(median("record", "peakMb"), "MB")}`],
    ["Opening a quiet 1 GB from the local server", cost("open quiet")],
    ["Following it", cost("follow quiet")],
    ["Opening a failed 1 GB from the local server", cost("open troubled")],
    ["Following it", cost("follow troubled")],
    ["The browser's CPU on a silent log", figure(median("silent", "percent"), "% of a core")],
  ]);
  Object.values(files).forEach((file) => rmSync(file));
}
