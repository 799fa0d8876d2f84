import { readFileSync } from "node:fs";

import { FAILED, lineOf, plain } from "./support/logs.js";
import { expect, test } from "./support/viewer.js";

test("Ctrl+F finds lines that are folded, off screen or split by a colour", async ({ viewer, page }) => {
  const log = FAILED.replace("#7\n", "#7 nee\x1b[31mdle\x1b[0m\n").replace("#290\n", "#290 NEEDLE\n");
  await viewer.open(log);
  await page.keyboard.press("Control+f");
  await page.keyboard.type("needle");
  await viewer.matches(2);
  await page.keyboard.press("Enter");
  await expect(viewer.line(lineOf(log, "#7 nee"))).toBeInViewport();
  await expect(viewer.line(lineOf(log, "#7 nee")).locator(".match")).toHaveText(["nee", "dle"]);
  await page.keyboard.press("Enter");
  await expect(viewer.line(lineOf(log, "NEEDLE"))).toBeInViewport();
  await expect(page.locator("[data-matches]")).toHaveText("2 of 2");
  await expect(page.locator(".ruler .match")).toHaveAttribute("d", /M.*M/);
  await viewer.button("Match case").click();
  await viewer.matches(1);
});

test("a bad pattern gets its message, and a million matches are counted", async ({ viewer }) => {
  await viewer.open("ab\ncd\n".repeat(1_000_000));
  await viewer.button("Regular expression").click();
  await viewer.search.fill("(a");
  await expect(viewer.alert).toContainText("unclosed group");
  await viewer.search.fill("^(a|x)b$");
  await viewer.matches(1_000_000);
  await expect(viewer.alert).toHaveCount(0);
});

test("a filter shows matches with context, and what it hides opens", async ({ viewer, page }) => {
  await viewer.open(plain(2000));
  await viewer.search.fill("#150");
  await viewer.button("Filter").click();
  const shown = () => viewer.log.locator("[data-line]").evaluateAll((rows) => rows.map((row) => Number(row.dataset.line)));
  await expect.poll(shown).toEqual([150, 1500, 1501, 1502, 1503, 1504, 1505, 1506, 1507, 1508, 1509]);
  await page.getByLabel("Exclude").fill("#1500, #1501,#1502, #1503, #1504, #1505, #1506, #1507, #1508");
  await page.getByLabel("Context").selectOption({ label: "1" });
  await expect.poll(shown).toEqual([149, 150, 151, 1508, 1509, 1510]);

  await viewer.button("View").click();
  const download = page.waitForEvent("download");
  await viewer.button("Save the filtered view").click();
  const all = plain(2000).split("\n");
  expect(readFileSync(await (await download).path(), "utf8")).toBe([148, 149, 150, 1507, 1508, 1509].map((n) => all[n] + "\n").join(""));

  await viewer.row("148 lines outside the filter").click();
  await expect(viewer.line(5)).toBeInViewport();
  await viewer.button("Clear").click();
  await expect(viewer.row("outside the filter")).toHaveCount(0);
});
