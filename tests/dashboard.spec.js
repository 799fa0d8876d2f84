import { readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";

import { expectAccessible } from "./support/axe.js";
import { lineOf, lines } from "./support/logs.js";
import { BROKEN, FLAKY, commitOf, nightLog } from "./support/nights.js";
import { expect, folderOf, share, test, whyred } from "./support/sharing.js";

/** A month on main, and then one run of a branch. */
const RUNS = { ...Object.fromEntries(lines(30, (night) => [`${night}.log`, nightLog(night)])), "pr.log": nightLog(31, { branch: "topic" }) };

function publish(server, ...options) {
  const out = test.info().outputPath("out");
  whyred("site", folderOf("runs", RUNS), "-o", out, ...options);
  for (const path of readdirSync(out, { recursive: true }).filter((path) => statSync(join(out, path)).isFile())) {
    server.routes.set(`/ci/${path}`, readFileSync(join(out, path)));
  }
  return `${server.origin}/ci/`;
}

const gridRow = (page, text) => page.locator(".grid tr").filter({ hasText: text });

test("a site shows its month at a glance, and a cell opens a failure that knows its past", async ({ server, colleague }) => {
  const reader = await colleague(publish(server, "--keep", "20"));
  const { page } = reader;
  await expect(page.locator(".grid .tag")).toHaveText(["Broken", "Flaky", "Slower"]);
  await expect(gridRow(page, "Slower")).toContainText("cython 3.0.0 → 3.1.0");
  await expect(page.locator(".runs tbody th").getByRole("link")).toHaveText(["pr.log", ...lines(19, (place) => `${31 - place}.log`)]);
  await expect(page.locator(".runs tbody tr").nth(1)).toContainText(`2026-03-30 02:00 UTCmain${commitOf(30)}2m 12s`);
  await expect(page.locator(".flakiest")).toContainText(`${FLAKY}4 of 30 runs`);
  expect(server.requests).toEqual(["/ci/index.html", "/ci/whyred.js", "/ci/whyred-history/dashboard.json"]);
  await expect(gridRow(page, FLAKY).getByRole("link")).toHaveCount(2);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    await expectAccessible(page);
  }

  await gridRow(page, BROKEN).getByRole("link", { name: /^28\.log/ }).click();
  await expect(reader.verdict).toContainText(`Failing on main since ${commitOf(25)}`);
  await expect(reader.line(lineOf(RUNS["28.log"], BROKEN))).toBeVisible();
  expect(server.requests).not.toContain("/ci/whyred-history/runs.json");
  await reader.button("Compare with it").click();
  await expect(page.locator(".banner.compared")).toContainText("24.log");
});

test("filters are in the link, and the keys reach a bar's comparison", async ({ server, colleague }) => {
  const { page } = await colleague(publish(server));
  await page.getByRole("button", { name: "1 flaky" }).click();
  await page.getByLabel("Branch").selectOption("main");
  await expect(page.locator(".runs tbody tr")).toHaveCount(30);
  const other = (await colleague(page.url())).page;
  await expect(other.locator(".grid .tag")).toHaveText(["Flaky", "Slower"]);
  await expect(other.locator(".runs tbody tr")).toHaveCount(30);

  await other.setViewportSize({ width: 360, height: 640 });
  await expect(gridRow(other, "Each run").getByRole("link").last()).toBeInViewport();
  await gridRow(other, FLAKY).getByRole("link").last().focus();
  for (const key of ["ArrowLeft", "ArrowDown", ...lines(4, () => "ArrowLeft"), "Enter"]) await other.keyboard.press(key);
  await expect(other).toHaveURL(/log=logs\/15\.log&baseline=logs\/14\.log/);
  await expect(other.locator(".banner.compared")).toBeVisible();
});

test("a run from before the site's recent ones knows its past too", async ({ server, colleague }) => {
  const address = publish(server);
  const entries = lines(400, (night) => ({ run: { name: `later-${night}` }, is_run: true, logs: 0, has_copies: false, stamp: "" }));
  server.routes.set("/ci/whyred-history/recent.json", JSON.stringify({ version: 1, entries }));
  await expect((await colleague(`${address}?log=logs/28.log`)).verdict).toContainText(`Failing on main since ${commitOf(25)}`);
});

test("an excerpt made on a site says that its link leads to the whole logs", async ({ server, colleague }) => {
  const reader = await colleague(`${publish(server)}?log=logs/28.log`);
  await expect(await share(reader, "Excerpt")).toContainText("leads to this site, which holds the whole logs");
});

test("runs that are dropped on the viewer give the same dashboard", async ({ viewer, page }) => {
  await viewer.visit();
  await viewer.state("empty");
  await viewer.choose(RUNS);
  await expect(page.locator(".grid .tag")).toHaveText(["Broken", "Flaky", "Slower"]);
  await expect(viewer.search).toBeHidden();
  await gridRow(page, FLAKY).getByRole("link", { name: /^19\.log/ }).click();
  await expect(viewer.verdict).toContainText("Flaky: 3 of the last 19 runs");
  await page.goBack();
  await page.getByRole("button", { name: "1 flaky" }).click();
  await expect(page).toHaveURL(/#v=1&view=runs&state=flaky$/);
  await viewer.button("Show the logs").click();
  await viewer.button("Show the history").click();
  await gridRow(page, "Slower").getByRole("link", { name: /^15\.log/ }).click();
  await expect(page.locator(".banner.compared")).toContainText("14.log");
  await viewer.state("ready");
  await page.goBack();
  await expect(page.locator(".grid .tag")).toHaveText(["Flaky", "Slower"]);
  await page.goForward();
  await expect(page.locator(".banner.compared")).toContainText("14.log");
});

test("a saved page knows the past of its failures, and says its cause with scripts off", async ({ browser, colleague }) => {
  const [runs, out] = [folderOf("runs", RUNS), test.info().outputPath("a.html")];
  whyred("html", join(runs, "28.log"), "--history", runs, "-o", out);
  await expect((await colleague(`file://${out}`)).verdict).toContainText(`Failing on main since ${commitOf(25)}`);
  const page = await browser.newPage({ javaScriptEnabled: false });
  await page.goto(`file://${out}`);
  await expect(page.getByText(/^28\.log failed: .*no flood/)).toBeVisible();
  await page.close();
});
