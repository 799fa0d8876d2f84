import { readFileSync } from "node:fs";

import { FAILED, plain } from "./support/logs.js";
import { expect, test } from "./support/viewer.js";

const LOG = plain(5000);
const LINES = LOG.split("\n");

test("a mouse selection keeps its start while scrolling, and copies clean text", async ({ viewer, page }) => {
  await viewer.open(LOG);
  await viewer.button("Unfold all").click();
  const start = await viewer.line(3).locator(".text").boundingBox();
  await page.mouse.move(start.x + 1, start.y + 8);
  await page.mouse.down();
  await page.mouse.move(start.x + 60, start.y + 60, { steps: 3 });
  await viewer.log.evaluate((log) => (log.scrollTop = 3000 * 20));
  await expect(viewer.line(3010)).toBeInViewport();
  await expect(viewer.line(3)).toHaveCount(0);
  const end = await viewer.line(3010).locator(".text").boundingBox();
  await page.mouse.move(end.x + end.width + 30, end.y + 8, { steps: 3 });
  await page.mouse.up();
  await page.keyboard.press("Control+c");
  await expect.poll(() => viewer.clipboard()).toBe(LINES.slice(2, 3010).join("\n"));
});

test("a word copies as itself, until lines are selected", async ({ viewer, page }) => {
  await viewer.open("naïve \x1b[1mcafé\x1b[0m visit\nnext\n");
  await viewer.line(1).getByText("café").dblclick();
  await page.keyboard.press("Control+c");
  await expect.poll(() => viewer.clipboard()).toBe("café");
  await page.keyboard.press("Shift+ArrowDown");
  await page.keyboard.press("Control+c");
  await expect.poll(() => viewer.clipboard()).toBe("naïve café visit\nnext\n");
});

test("a copy that waits for the worker is begun within the click, as Safari demands", async ({ viewer, page }) => {
  await page.addInitScript(() => {
    for (const name of ["write", "writeText"]) {
      const write = Clipboard.prototype[name];
      Clipboard.prototype[name] = function (data) {
        return window.event?.type === "click" ? write.call(this, data) : Promise.reject(new Error("too late"));
      };
    }
    document.execCommand = () => false;
  });
  await viewer.open(FAILED);
  await viewer.button("Copy cause").click();
  await expect(page.locator(".toast")).toContainText("Copied");
  expect(await viewer.clipboard()).toContain("harmonic_t");
});

test("Copy cause gives Markdown, also where there is no clipboard API", async ({ viewer, page, context }) => {
  await page.addInitScript(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  await viewer.open(FAILED);
  await viewer.button("Copy cause").click();
  await expect(page.locator(".toast")).toContainText("Copied");
  await context.grantPermissions(["clipboard-read"]);
  const reader = await context.newPage();
  await reader.goto(viewer.server.origin);
  expect(await reader.evaluate(() => navigator.clipboard.readText())).toMatch(/```[^`]*unknown type name 'harmonic_t'/);
});

test("Copy cause masks a secret that the log gave away megabytes before", async ({ viewer }) => {
  const secret = "x9k2".repeat(5);
  await viewer.open(`password=${secret}\n${`${"all is well ".repeat(20)}\n`.repeat(10_000)}a.c:1:1: error: no ${secret}\n`);
  await viewer.button("Copy cause").click();
  await expect.poll(() => viewer.clipboard()).toContain("error: no ***");
});

test("a save that is asked for early waits for all of the text", async ({ viewer, page, server }) => {
  const log = plain(20_000);
  let finish;
  server.routes.set("/slow.log", (_, response) => {
    response.writeHead(200, { "content-length": log.length }).write(log.slice(0, -1000));
    finish = () => response.end(log.slice(-1000));
  });
  await viewer.visit("?log=slow.log");
  await viewer.search.fill("#1999");
  await viewer.button("Filter").click();
  await viewer.button("View").click();
  const download = page.waitForEvent("download");
  await viewer.button("Save the filtered view").click();
  await expect(page.locator(".toast")).toContainText("Waiting until");
  finish();
  const matches = log.split(/(?<=\n)/).filter((line) => line.includes("#1999"));
  expect(readFileSync(await (await download).path(), "utf8")).toBe(matches.join(""));
});
