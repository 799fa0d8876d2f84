import { writeFileSync } from "node:fs";

import { expectAccessible } from "./support/axe.js";
import { dragIn, paste } from "./support/inputs.js";
import { distinct, githubLog, lineOf, lines } from "./support/logs.js";
import { expect, test } from "./support/viewer.js";

const USUAL = "src/probe.c:3:1: error: unknown type name 'probe_t'";
const NEW = "error: the checksum of tides.bin differs";
const install = (version, seconds) => ({ run: "pip install .", seconds, output: [...lines(40, distinct), `Successfully installed numpy-${version}`] });
const build = (...last) => ({ run: "make", seconds: 20, output: [...lines(60, (n) => distinct(n + 100)), USUAL, "carrying on", ...last] });
const GREEN = githubLog([install("1.26.4", 30), build(), { run: "./upload", output: ["sent"] }], "2026-02-27T08:00:00Z");
const RED = githubLog([{ run: "./warm-cache", output: ["warm"] }, install("2.0.0", 150), { ...build(NEW), exit: 1 }]);

const strip = (page) => page.locator(".banner.compared");

async function chooseBaseline(viewer, name, body) {
  await viewer.button("Compare").click();
  await viewer.page.getByLabel("Passing run", { exact: true }).setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(body) });
}

async function openCompared(viewer) {
  viewer.server.routes.set("/green.log", GREEN);
  await viewer.openUrl(RED, "&baseline=green.log");
}

test("Compare lists what changed, and ranks the passing run's error lower", async ({ viewer, page }) => {
  await viewer.open(RED);
  await expect(viewer.verdict).toContainText("probe_t");
  await chooseBaseline(viewer, "green.log", GREEN);
  await expect(strip(page)).toContainText(/Compared with green\.log: \d+ new lines/);
  await expect(viewer.verdict).toContainText("checksum");
  await expect(viewer.line(lineOf(RED, NEW))).toHaveClass(/cursor/);
  await expect(page.getByRole("tab", { name: "Files" })).toHaveCount(0);

  const listed = (title) => page.locator(`.changes h2:has-text('${title}') + ul > li`);
  await expect(listed("Changed versions")).toHaveText([/numpy 1\.26\.4 → 2\.0\.0/]);
  await expect(listed("Slower")).toHaveText([/pip install.*\+2m 00s30s → 2m 30s/]);
  await expect(listed("Missing sections")).toHaveText([/upload/]);
  await listed("Changed versions").getByRole("button").click();
  await expect(viewer.line(lineOf(RED, "numpy"))).toBeInViewport();

  await page.getByRole("tab", { name: "Problems" }).click();
  await expect(page.locator(".entry", { hasText: "probe_t" })).toContainText("the passing run has it too");
  await viewer.button("Stop comparing").click();
  await expect(viewer.verdict).toContainText("probe_t");
  await expect(page.locator(".row.new, .banner.compared")).toHaveCount(0);
});

test("a link compares before it is ready, and one switch leaves the new lines with context", async ({ viewer, page }) => {
  await openCompared(viewer);
  expect(await viewer.verdict.textContent()).toContain("checksum");
  const line = lineOf(RED, NEW);
  await expect(viewer.line(line)).toHaveClass(/\bnew\b/);
  await expect(viewer.line(line - 1)).not.toHaveClass(/\bnew\b/);
  await viewer.button("Only new lines").click();
  await expect(viewer.line(line - 4)).toHaveCount(0);
  await expect(viewer.line(line - 3)).toBeVisible();
  await expect(viewer.line(lineOf(RED, "Z warm"))).toBeVisible();
  await viewer.button("Only new lines").click();
  await expect(viewer.line(line - 4)).toBeVisible();
  await expect(page.getByRole("group", { name: "Filter" })).toHaveCount(0);
});

test("the address keeps the comparison, with a fetched baseline or an open one", async ({ viewer, page, server }) => {
  server.routes.set("/green.log", GREEN);
  await viewer.openUrl(RED, "&log=green.log");
  await viewer.button("Compare them").click();
  await viewer.button("Only new lines").click();
  await expect(page).toHaveURL(/baseline=green\.log.*new=1|new=1.*baseline=green\.log/);
  await page.reload();
  await expect(viewer.button("Only new lines")).toHaveAttribute("aria-pressed", "true");
  await expect(viewer.line(lineOf(RED, NEW))).toHaveClass(/\bnew\b/);

  await openCompared(viewer);
  await viewer.button("Stop comparing").click();
  await expect(page).not.toHaveURL(/baseline/);
  await page.goBack();
  await expect(strip(page)).toContainText("Compared with green.log");
});

test("a cause that the passing run printed says so", async ({ viewer, server }) => {
  server.routes.set("/green.log", GREEN);
  await viewer.openUrl(githubLog([install("1.26.4", 30), { ...build(), exit: 1 }]), "&baseline=green.log");
  await expect(viewer.page.locator(".entry", { hasText: "probe_t" })).toContainText("the passing run has it too");
});

test("a baseline is dropped on its zone, pasted or fetched, and a bad one leaves the last", async ({ viewer, page, server }) => {
  await viewer.open(RED);
  writeFileSync(test.info().outputPath("dropped.log"), GREEN);
  await dragIn(page, [test.info().outputPath("dropped.log")], 600, 700);
  await expect(strip(page)).toContainText("Compared with dropped.log");

  await chooseBaseline(viewer, "empty.log", "");
  await expect(viewer.alert).toContainText(/passing run could not be read\. empty\.log/);
  await expect(strip(page)).toContainText("Compared with dropped.log");

  await viewer.button("Compare").click();
  await paste(page, RED.replaceAll("2026-03-01", "2026-03-02"));
  await expect(strip(page)).toContainText("Compared with Pasted text: no new lines");
  await expect(page.locator(".row.new")).toHaveCount(0);

  server.routes.set("/green.log", GREEN);
  await viewer.button("Compare").click();
  await page.getByLabel("Address of the passing run").fill("green.log");
  await page.keyboard.press("Enter");
  await expect(strip(page)).toContainText("Compared with green.log");
  await viewer.state("ready");
});

test("a link whose baseline is gone still opens its log", async ({ viewer, server }) => {
  server.routes.set("/build.log", RED);
  await viewer.visit("?log=build.log&baseline=gone.log");
  await expect(viewer.alert).toContainText(/gone\.log: .*404/);
  await expect(viewer.verdict).toContainText("probe_t");
});

test("two logs of one job get the offer, and the comparison survives a change of rules", async ({ viewer, page }) => {
  await viewer.visit();
  await viewer.state("empty");
  await viewer.choose({ "monday.log": GREEN, "tuesday.log": RED });
  await viewer.button("Compare them").click();
  await expect(strip(page)).toHaveText([/Compared with monday\.log/]);
  await viewer.choose({ "team.toml": `version = 1\n[[rule]]\nname = "sum"\npattern = 'checksum of'\nwhy = "Fetch it again."` });
  await expect(viewer.verdict).toContainText("Fetch it again");
  await expect(strip(page)).toHaveText([/Compared with monday\.log/]);
});

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing serious in a comparison, in the ${colorScheme} theme`, async ({ viewer, page }) => {
    await page.emulateMedia({ colorScheme });
    await openCompared(viewer);
    await viewer.button("What changed").click();
    await viewer.button("Only new lines").click();
    await expect(page.getByText("Changed versions")).toBeVisible();
    await expectAccessible(page);
    await viewer.button("Compare").click();
    await expect(page.getByRole("dialog")).toBeVisible();
    await expectAccessible(page);
  });
}
