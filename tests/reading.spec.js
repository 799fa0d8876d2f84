/** What only a browser can show about reading. The reader's logic is tested in the engine. */

import { mkdirSync, readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { dragIn, zip } from "./support/inputs.js";
import { CAUSE, FAILED, githubLog, lineOf, lines, plain } from "./support/logs.js";
import { folderOf, whyred } from "./support/sharing.js";
import { expect, test } from "./support/viewer.js";

const job = (seconds, error) => githubLog([{ run: "make", seconds, output: ["building", error ?? "built"], exit: error ? 2 : 0 }]);
const rules = (why) => `version = 1\n[[rule]]\npattern = 'harmonic_t'\nwhy = "${why}"\n`;

test("another log opens at its cause, wherever the last was scrolled to", async ({ viewer, page }) => {
  await viewer.open(FAILED);
  const run = zip({ "0_lint.txt": plain(9000), "1_compile.txt": FAILED });
  for (const [files, name] of [[{ "other.log": FAILED }, "other"], [{ "run.zip": run }, "compile"]]) {
    await viewer.button("Unfold all").click();
    await viewer.log.evaluate((log) => (log.scrollTop = log.scrollHeight));
    await expect(viewer.row("Cleaning up")).toBeInViewport();
    await viewer.choose(files);
    await expect(page.locator(".identity .name")).toContainText(name);
    await viewer.state("ready");
    await expect(viewer.line(lineOf(FAILED, CAUSE))).toHaveClass(/cursor/);
    await expect(viewer.line(lineOf(FAILED, CAUSE))).toBeInViewport();
  }
});

test("the log keeps three rows in any window", async ({ viewer, page, server }) => {
  server.routes.set("/green.log", job(30));
  await viewer.openUrl(FAILED.replace(CAUSE, `${CAUSE}${", and more".repeat(30)}`), "&baseline=green.log");
  for (const round of ["without the filter", "with it"]) {
    for (const [width, height] of [[844, 390], [700, 300], [375, 600], [320, 480]]) {
      await page.setViewportSize({ width, height });
      await expect(viewer.log, `${width}×${height} ${round}`).toBeInViewport({ ratio: 1 });
      expect(await viewer.log.evaluate((log) => log.clientHeight)).toBeGreaterThanOrEqual(60);
      await expect(viewer.verdict).toBeInViewport();
    }
    await page.keyboard.press("f");
  }
  for (const name of ["Match case", "Regular expression"]) {
    const { width, height } = await viewer.button(name).boundingBox();
    expect(Math.min(width, height)).toBeGreaterThanOrEqual(32);
  }
});

test("a search that finds nothing says what is not searched", async ({ viewer, page }) => {
  await viewer.open(FAILED);
  await viewer.search.fill("10:00:00");
  await expect(page.getByText("Timestamps and colour codes are not searched")).toBeVisible();
});

test("the focus is not dropped, and a menu closes behind it", async ({ viewer, page }) => {
  await viewer.open(zip(Object.fromEntries(lines(30, (n) => [`shard-${n}.log`, job(n)]))), "all.zip");
  await viewer.button(/Show more/).press("Enter");
  await expect(page.locator(".job button").nth(25)).toBeFocused();
  await viewer.button("Filter").click();
  await viewer.button("Clear").press("Enter");
  await expect(viewer.log).toBeFocused();
  await viewer.button("View").click();
  await page.locator(".menu-body button").last().press("Tab");
  await expect(page.locator(".menu-body")).toHaveCount(0);
});

test("after a reload, Back does not fetch the log again", async ({ viewer, page, server }) => {
  await viewer.openUrl(plain(50));
  for (const line of [5, 9]) {
    await viewer.line(line).getByRole("link").click();
    await expect(page).toHaveURL(new RegExp(`#L${line}&`));
  }
  await page.reload();
  await viewer.state("ready");
  await page.goBack();
  await expect(viewer.line(5)).toHaveAttribute("aria-selected", "true");
  expect(server.requests.filter((path) => path === "/build.log")).toHaveLength(2);
});

test("whatever stalls is named, and can be cancelled", async ({ viewer, page, server }) => {
  server.routes.set("/build.log", FAILED).set("/stalled", () => {});
  const cancel = async (words) => {
    await expect(page.getByText(words).filter({ visible: true })).toBeVisible();
    await viewer.button("Cancel").click();
    await viewer.state("ready");
  };
  await viewer.visit("?log=build.log&rules=stalled");
  await cancel("Fetching the rules in stalled");
  await viewer.visit("?log=build.log&baseline=stalled");
  await cancel("Fetching the passing run");
  await expect(viewer.verdict).toContainText("harmonic_t");

  const entry = { name: "docs", conclusion: "failure", logUrl: `${server.origin}/stalled`, failure_lines: ["error: no"] };
  await viewer.open(JSON.stringify({ FAILED: [{ ...entry, html_url: `${server.origin}/job` }], FLAKY: [] }));
  await viewer.button("Open log").click();
  await cancel("Opening…");
});

test("a rule file is one wherever it lands, and a second is named", async ({ viewer, page }) => {
  const path = (name) => test.info().outputPath(name);
  await viewer.open(FAILED);
  writeFileSync(path("low.toml"), rules("Dropped low."));
  await dragIn(page, [path("low.toml")], 600, 700);
  await expect(viewer.verdict).toContainText("Dropped low.");

  mkdirSync(path("run"));
  writeFileSync(path("run/build.log"), FAILED);
  writeFileSync(path("run/team.toml"), rules("In the folder."));
  await dragIn(page, [path("run")], 600, 200);
  await expect(viewer.verdict).toContainText("In the folder.");
  await expect(page.getByRole("tab", { name: "Files" })).toHaveCount(0);

  await viewer.choose({ "a.toml": rules("The first."), "b.toml": rules("The second.") });
  await expect(viewer.alert).toContainText("b.toml was not used");
  await expect(viewer.verdict).toContainText("The first.");
});

test("a baseline that failed is not called the passing run", async ({ viewer, page, server }) => {
  server.routes.set("/red.log", FAILED);
  await viewer.openUrl(FAILED, "&baseline=red.log");
  await expect(viewer.verdict).toContainText("The other failed run has it too");
  await expect(page.getByRole("tabpanel")).not.toContainText("passing run");
});

test("a site in a frame adds nothing to its host's history", async ({ viewer, page, server }) => {
  const out = test.info().outputPath("out");
  whyred("site", folderOf("logs", { "build.log": FAILED }), "-o", out);
  for (const path of readdirSync(out, { recursive: true }).filter((path) => statSync(join(out, path)).isFile())) {
    server.routes.set(`/site/${path}`, readFileSync(join(out, path)));
  }
  await viewer.visit("site/index.html?embed=1");
  const steps = await page.evaluate(() => history.length);
  await viewer.button("build.log").click();
  await expect(viewer.verdict).toContainText("harmonic_t");
  await page.getByRole("link", { name: "All logs" }).click();
  await expect(viewer.button("build.log")).toBeVisible();
  await expect(page).toHaveURL(/embed=1/);
  expect(await page.evaluate(() => history.length)).toBe(steps);
});
