/** Runs one viewer on one file in a new Chromium, and measures it. */
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { chromium } from "@playwright/test";
import { buildSync } from "esbuild";

import { serve } from "../tests/support/server.js";

/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {Record<string, number>} Figures */

const PATIENCE_MS = 120_000;
/** Lets the browser finish starting, which would otherwise share the cores. */
const SETTLING_MS = 1500;
const OPENED = "html[data-state=ready], html[data-state=error]";
export const DIST = process.env.WHYRED_DIST ?? "dist";

/** Serves whyred and each peer under its own name. Add logs to its `routes`. */
export function serveViewers() {
  const routes = new Map(["index.html", "whyred.js"].map((name) => [`/whyred/${name}`, readFileSync(join(DIST, "site", name))]));
  for (const peer of ["bare", "codemirror", "logviewer"]) {
    const define = { "process.env.NODE_ENV": '"production"' };
    const { outputFiles } = buildSync({ entryPoints: [`bench/peers/${peer}.js`], bundle: true, minify: true, write: false, define });
    routes.set(`/${peer}/peer.js`, Buffer.from(outputFiles[0].contents));
    routes.set(`/${peer}/index.html`, Buffer.from('<!doctype html><html data-state="empty"><input type="file"><script src="peer.js"></script>'));
  }
  return serve(routes);
}

/** Runs in the page. Its figures count from the latest input, or from navigation. A stall is the wait of a 4 ms timer. */
function instrument() {
  /** @type {Figures} */
  const figures = { stallMs: 0 };
  const signs = { firstRowsMs: "[data-line]", readyMs: "html[data-state=ready]", searchMs: "[data-matches]", comparedMs: ".banner.compared" };
  let [start, beat] = [0, 0];
  const tick = () => {
    const now = performance.now();
    [figures.stallMs, beat] = [Math.max(figures.stallMs, now - beat), now];
  };
  const begin = () => {
    if (start === 0) setInterval(tick, 4);
    start = beat = performance.now();
  };
  addEventListener("input", begin, true);
  new MutationObserver(() => {
    for (const [name, sign] of Object.entries(signs)) {
      if (!(name in figures) && document.querySelector(sign)) figures[name] = performance.now() - start;
    }
  }).observe(document, { subtree: true, childList: true, attributeFilter: ["data-state", "data-matches"] });
  Object.assign(window, { figures });
}

/**
 * The peak resident memory of the largest process of a type. Linux keeps that figure.
 *
 * @param {{type: string, id: number}[]} processes
 * @param {string} type
 */
function peakMb(processes, type) {
  const peak = (/** @type {number} */ id) => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))?.[1]);
  return Math.max(...processes.filter((process) => process.type === type).map(({ id }) => peak(id) * 1.024e-3));
}

/**
 * Opens `file`, then does `more`.
 *
 * @param {string} url
 * @param {string} file
 * @param {(page: Page) => Promise<unknown>} [more]
 */
export function measure(url, file, more) {
  return inNewBrowser(`${url} on ${file}`, async (page) => {
    await page.goto(url);
    await until(page, "html[data-state=empty]");
    await sleep(SETTLING_MS);
    await page.locator("input[type=file]").first().setInputFiles(file);
    await until(page, OPENED);
    await more?.(page);
  });
}

/**
 * Follows a link to a log, with nothing cached.
 *
 * @param {string} url
 */
export function measureLink(url) {
  return inNewBrowser(url, async (page) => {
    await sleep(SETTLING_MS);
    await page.goto(url);
    await until(page, OPENED);
  });
}

/**
 * A viewer that crashes, refuses its log or takes too long gives no figures.
 *
 * @param {string} name
 * @param {(page: Page) => Promise<void>} act
 * @returns {Promise<Figures>}
 */
async function inNewBrowser(name, act) {
  const profile = mkdtempSync(join(tmpdir(), "whyred-bench-"));
  const context = await chromium.launchPersistentContext(profile, { executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
  try {
    const page = context.pages()[0];
    page.setDefaultTimeout(PATIENCE_MS);
    await page.addInitScript(instrument);
    await act(page);
    await sleep(100);
    const system = await context.browser()?.newBrowserCDPSession();
    const processes = (await system?.send("SystemInfo.getProcessInfo"))?.processInfo ?? [];
    const figures = /** @type {Figures} */ (await page.evaluate("figures"));
    return "readyMs" in figures ? { ...figures, rendererMb: peakMb(processes, "renderer"), browserMb: peakMb(processes, "browser") } : {};
  } catch (error) {
    console.error(`${name}: ${String(error).split("\n")[0]}`);
    return {};
  } finally {
    await context.close();
    rmSync(profile, { recursive: true, force: true });
  }
}

/**
 * Polls slowly, to leave the cores to the viewer. The page keeps the exact times.
 *
 * @param {Page} page
 * @param {string} selector
 */
export function until(page, selector) {
  return page.waitForFunction((sign) => document.querySelector(sign) !== null, selector, { polling: 100 });
}

/**
 * Searches the whole log without regard to case, scrolls through it, and goes to its last line.
 *
 * @param {Page} page
 */
export async function searchAndScroll(page) {
  await page.fill("input[type=search]", "Error");
  await until(page, "[data-matches]");
  await page.locator("#log").hover();
  for (let turn = 0; turn < 40; turn++) {
    await page.mouse.wheel(0, turn < 20 ? 600 : 90_000);
    await sleep(16);
  }
  await goToLastLine(page);
}

/** @param {Page} page */
export async function goToLastLine(page) {
  const count = /([\d,]+) lines?/.exec((await page.textContent(".facts")) ?? "")?.[1].replaceAll(",", "");
  await page.locator("#log").press("g");
  await page.keyboard.type(`${count}\n`);
  await until(page, `[data-line="${count}"]`);
}
