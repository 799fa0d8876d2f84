import { writeFileSync } from "node:fs";

import { CAUSE, FAILED, distinct, lineOf, lines, plain } from "./support/logs.js";
import { expect, test } from "./support/viewer.js";

/** The rows that are on screen, top to bottom. */
function onScreen(page) {
  return page.evaluate(() => {
    const screen = document.querySelector("#log").getBoundingClientRect();
    return [...document.querySelectorAll("#log [role=row]")]
      .map((row) => ({ line: Number(row.dataset.line), ...row.getBoundingClientRect().toJSON() }))
      .filter((row) => row.bottom > screen.top && row.top < screen.bottom);
  });
}

const scrollTo = (viewer, share) => viewer.log.evaluate((log, share) => (log.scrollTop = share * log.scrollHeight), share);

test("the scrollbar reaches the middle and the end of 50 million lines", async ({ viewer, page }) => {
  const path = test.info().outputPath("tall.log");
  writeFileSync(path, "start\n" + "x\n".repeat(49_999_998) + "the end\n");
  await viewer.visit();
  await page.locator("input[type=file]").first().setInputFiles(path);
  await viewer.state("ready");
  await viewer.button("Unfold all").click();
  await expect(viewer.line(20)).toBeInViewport();

  await scrollTo(viewer, 1);
  await expect(viewer.line(50_000_000)).toBeInViewport();
  await expect(viewer.line(50_000_000)).toContainText("the end");
  await scrollTo(viewer, 0.5);
  await expect.poll(async () => Math.round((await onScreen(page))[0]?.line / 1e6)).toBe(25);
  await scrollTo(viewer, 0);
  await expect(viewer.line(1)).toBeInViewport();

  await page.keyboard.press("g");
  await page.getByLabel("Line number").fill("40,000,000");
  await page.keyboard.press("Enter");
  await expect(viewer.line(40_000_000)).toBeInViewport();
  const first = (await onScreen(page))[0].line;
  await viewer.log.hover();
  for (let turn = 1; turn <= 8; turn++) {
    await page.mouse.wheel(0, 1000);
    await expect.poll(async () => (await onScreen(page))[0]?.line).toBe(first + turn * 50);
  }
});

test("a fling never bares the screen, even before the worker has answered", async ({ viewer }) => {
  await viewer.openUrl(lines(20_000, distinct).join("\n"), "#L10000");
  const bare = await viewer.log.evaluate((log) => {
    const [start, screen] = [log.scrollTop, log.getBoundingClientRect()];
    return [1500, 50_000, -1500, -50_000].map((distance) => {
      log.scrollTop = start + distance;
      const rows = log.querySelector(".rows").getBoundingClientRect();
      return Math.round(Math.max(0, rows.top - screen.top) + Math.max(0, screen.top + log.clientHeight - rows.bottom));
    });
  });
  expect(bare).toEqual([0, 0, 0, 0]);
  await expect(viewer.line(7500)).toBeInViewport();
});

test("wrapped rows never overlap, and wrapping keeps the reader's place", async ({ viewer, page }) => {
  await viewer.openUrl(lines(3000, (n) => `${distinct(n)} `.repeat(1 + ((n * 7) % 23))).join("\n"), "#L1500");
  const top = (await onScreen(page))[0];
  await viewer.button("Wrap long lines").click();
  await expect.poll(async () => Math.max(...(await onScreen(page)).map((row) => row.height))).toBeGreaterThan(40);
  await expect.poll(async () => (await onScreen(page))[0].line).toBe(top.line);

  await viewer.log.hover();
  for (const distance of [-600, -600, -600, -600, -600, -600, 600, 600]) {
    const watched = (await onScreen(page)).at(distance < 0 ? 0 : -1);
    await page.mouse.wheel(0, distance);
    await expect.poll(async () => Math.round((await viewer.line(watched.line).boundingBox()).y)).toBe(Math.round(watched.top - distance));
    const rows = await onScreen(page);
    rows.slice(1).forEach((row, index) => expect([row.line, row.top]).toEqual([rows[index].line + 1, rows[index].bottom]));
  }
});

test("a wheel asks the page for a frame, and does not wait for the page", async ({ viewer, page }) => {
  await viewer.open(plain(100));
  const devtools = await page.context().newCDPSession(page);
  const { result } = await devtools.send("Runtime.evaluate", { expression: "document.querySelector('#log')" });
  const { listeners } = await devtools.send("DOMDebugger.getEventListeners", { objectId: result.objectId });
  expect(listeners.filter(({ type }) => type === "wheel")).toMatchObject([{ passive: true }]);
});

test("a line of 6 MB can be read to its end and searched", async ({ viewer, page }) => {
  const line = lines(750_000, (n) => String(n).padStart(7, "w")).join(",");
  await viewer.open(`before\n${line}\nafter\n`);
  await viewer.line(2).getByRole("button", { name: /MB more/ }).click();
  await expect(viewer.line(3)).toHaveCount(0);
  await scrollTo(viewer, 1);
  await expect(viewer.row("w750000")).toBeInViewport();
  await expect(viewer.line(3)).toBeInViewport();

  await viewer.search.fill("w400123");
  await viewer.matches(1);
  await page.keyboard.press("Enter");
  await expect(viewer.log.locator(".text .match")).toBeInViewport();
});

test("a step opens and closes in place, and the bar names the section being read", async ({ viewer, page }) => {
  await viewer.open(FAILED);
  await expect(page.getByRole("navigation", { name: "Current section" })).toContainText("Run make all");
  await scrollTo(viewer, 0);
  const step = viewer.row("Run ./configure").first();
  await expect(step).toBeInViewport();
  const { y } = await step.boundingBox();
  await step.click();
  await expect(viewer.line(10)).toBeInViewport();
  expect((await step.boundingBox()).y).toBe(y);
  await step.click();
  await expect(viewer.line(10)).toHaveCount(0);

  await viewer.button("Fold all").click();
  await expect(viewer.line(lineOf(FAILED, CAUSE))).toHaveCount(0);
  await page.getByRole("tab", { name: "Outline" }).click();
  await page.getByRole("tabpanel").getByTitle("Run ./fetch-data").click();
  await expect(viewer.row("Run ./fetch-data")).toHaveClass(/cursor/);
  await page.keyboard.press("c");
  await expect(viewer.line(lineOf(FAILED, CAUSE))).toBeInViewport();
});
