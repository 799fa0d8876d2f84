import { rmSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import { FAILED, distinct, lines, plain } from "./support/logs.js";
import { expect, test } from "./support/viewer.js";

/** More than the worker keeps in memory, so that rows far apart must be read again. */
const LARGE = lines(36_000, (n) => `${distinct(n)} ${String(n).repeat(200)}`.slice(0, 1000)).join("\n");

async function expectWorkingPage(viewer) {
  await viewer.choose({ "next.log": FAILED });
  await expect(viewer.verdict).toContainText("harmonic_t");
  await viewer.state("ready");
  await expect(viewer.alert).toHaveCount(0);
}

/** The page starts a worker ahead of the first log. */
async function waitingWorker({ page }) {
  await expect.poll(() => page.workers().length).toBe(1);
  return page.workers()[0];
}

test("a download that drops halfway keeps what arrived", async ({ viewer, server, page }) => {
  const log = plain(40_000);
  let drop;
  server.routes.set("/half.log", (_, response) => {
    response.writeHead(200, { "content-length": log.length }).write(log.slice(0, log.length / 2));
    drop = () => response.destroy();
  });
  await viewer.visit("?log=half.log");
  await expect(viewer.line(1)).toBeVisible();
  drop();
  await viewer.state("ready");
  await expect(page.getByText(/The download broke off after .* Reload/)).toBeVisible();
  await viewer.search.fill(distinct(1));
  await viewer.matches(log.split("\n").slice(0, 20_000).filter((line) => line.includes(distinct(1))).length);
  await expectWorkingPage(viewer);
});

for (const [fate, befall] of [
  ["changes", (path) => writeFileSync(path, "another log\n")],
  ["vanishes", (path) => rmSync(path)],
]) {
  test(`a file that ${fate} after it was chosen says so`, async ({ viewer, page }) => {
    const path = test.info().outputPath("build.log");
    writeFileSync(path, LARGE);
    await viewer.visit();
    await page.locator("input[type=file]").first().setInputFiles(path);
    await viewer.state("ready");
    befall(path);
    await viewer.search.fill("nowhere");
    await expect(viewer.alert).toContainText("has changed or gone since it was opened");
    await expectWorkingPage(viewer);
  });
}

test("full storage keeps what was unpacked, and says what to do", async ({ viewer, page }) => {
  await viewer.visit();
  await (await waitingWorker(viewer)).evaluate(() => {
    Response.prototype.blob = () => Promise.reject(new DOMException("full", "QuotaExceededError"));
  });
  await viewer.choose({ "build.log.gz": gzipSync(LARGE) });
  await viewer.state("ready");
  await expect(page.getByText(/storage is full\. Save the log as a plain file/)).toBeVisible();
  await expect(viewer.log.locator("[data-line]").first()).toBeVisible();
  await expectWorkingPage(viewer);
});

test("a second log during a load takes over, and the first download ends", async ({ viewer, server }) => {
  const ended = new Promise((resolve) => {
    server.routes.set("/endless.log", (_, response) => response.on("close", resolve).write(plain(40_000)));
  });
  await viewer.visit("?log=endless.log");
  await expect(viewer.line(1)).toBeVisible();
  await expectWorkingPage(viewer);
  await ended;
});

test("a crashed worker says so", async ({ viewer }) => {
  await viewer.visit();
  const worker = await waitingWorker(viewer);
  await viewer.choose({ "build.log": plain(50) });
  await viewer.state("ready");
  await worker.evaluate(() => void Promise.reject(new WebAssembly.RuntimeError("out of memory")));
  await expect(viewer.alert).toContainText("stopped unexpectedly");
  viewer.faults.length = 0;
  await expectWorkingPage(viewer);
});

test("fifty logs in turn leave no workers, nodes, listeners, memory or storage behind", async ({ viewer, page, context }) => {
  await page.addInitScript(() => {
    const instantiate = WebAssembly.instantiate;
    WebAssembly.instantiate = async (...given) => {
      const made = await instantiate(...given);
      window.wasmMemory = (made.instance ?? made).exports.memory;
      return made;
    };
  });
  await viewer.visit();
  const devtools = await context.newCDPSession(page);
  const useAfter = async (first, last) => {
    for (let turn = first; turn <= last; turn++) {
      await viewer.choose({ "build.log.gz": gzipSync(FAILED.replace("harmonic_t", `kind_${turn}_t`)) });
      await expect(viewer.verdict).toContainText(`kind_${turn}_t`);
      await viewer.state("ready");
      // Listeners give back their part of the wasm memory only once they are collected.
      if (turn % 5 === 0) await devtools.send("HeapProfiler.collectGarbage");
    }
    const wasmBytes = await page.evaluate(() => window.wasmMemory.buffer.byteLength);
    return { ...(await devtools.send("Memory.getDOMCounters")), wasmBytes };
  };
  const [early, late] = [await useAfter(1, 10), await useAfter(11, 50)];

  for (const use of ["nodes", "jsEventListeners", "wasmBytes"]) expect(late[use], use).toBeLessThan(early[use] * 1.25);
  await expect.poll(() => page.workers().length).toBe(1);
  expect(await page.evaluate(async () => (await navigator.storage.estimate()).usage)).toBe(0);
});
