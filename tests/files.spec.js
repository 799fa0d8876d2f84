import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

import { expectAccessible } from "./support/axe.js";
import { PNG, dragIn, zip } from "./support/inputs.js";
import { CAUSE, githubLog, lines } from "./support/logs.js";
import { expect, test } from "./support/viewer.js";

const DISK = "cp: error writing 'out/tables.bin': No space left on device";
const job = (seconds, error) => githubLog([{ run: "make", seconds, output: ["building", error ?? "built"], exit: error ? 2 : 0 }]);
const RUN = {
  "0_lint.txt": job(20),
  "1_test (x64, debug).txt": job(90, DISK),
  "2_test (arm64, debug).txt": job(130, CAUSE),
  "3_test (x64, release).txt": job(70),
  "4_test (arm64, release).txt": job(150, CAUSE),
  "lint/1_Set up job.txt": job(20),
  "coverage.png": PNG,
};

const groups = (page) => page.getByRole("table", { name: "Jobs" }).locator("tbody");
const names = (page) => page.locator(".job th");

async function openAll(viewer, files) {
  await viewer.visit();
  await viewer.state("empty");
  await viewer.choose(files);
  await viewer.state("ready");
}

async function expectRun(viewer, page) {
  const order = ["test (arm64, debug)", "test (arm64, release)", "test (x64, debug)", "lint", "test (x64, release)"];
  await expect(names(page)).toHaveText(order);
  await expect(groups(page)).toHaveText([/harmonic_t.*2 jobs, all with arm64 in their names.*2m 10s.*2m 30s/, /No space left/, /Passed/]);
  await expect(page.getByRole("tabpanel")).toContainText(/3 of 5 jobs failed.*Skipped · 1.*coverage\.png/);
  await expect(page.locator(".job[aria-current]")).toContainText(order[0]);
  await expect(viewer.verdict).toContainText("harmonic_t");
}

test("a run's zip lists each job once, by cause, and opens the first that failed", async ({ viewer, page }) => {
  await viewer.open(zip(RUN), "run.zip");
  await expectRun(viewer, page);

  await viewer.button("test (x64, debug)").click();
  await expect(viewer.row("No space left")).toBeInViewport();
  await expect(viewer.button("test (x64, debug)")).toBeFocused();
  await viewer.button("lint").click();
  await expect(viewer.verdict).toHaveAttribute("data-verdict", "passed");
  await expect(page.locator(".job[aria-current]")).toContainText("lint");
});

test("a dropped folder reads like its zip, without its hidden files", async ({ viewer, page }) => {
  for (const [name, body] of Object.entries({ ...RUN, ".cache/old.log": job(5, DISK) })) {
    const path = test.info().outputPath("run", name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, body);
  }
  await viewer.visit();
  await viewer.state("empty");
  await dragIn(page, [test.info().outputPath("run")], 300, 200);
  await viewer.state("ready");
  await expectRun(viewer, page);
});

test("a file that cannot be read is named beside those that can", async ({ viewer, page }) => {
  await openAll(viewer, { "empty.log": "", "build.log": job(9, CAUSE) });
  await expect(viewer.alert).toContainText(/empty\.log: .*empty/);
  await viewer.button("Close this notice").click();
  await expect(viewer.alert).toHaveCount(0);
  await page.getByRole("tab", { name: "Files" }).click();
  await expect(page.getByRole("tabpanel")).toContainText(/Could not be read · 1empty\.log/);
});

test("of 500 logs a page is drawn, and any can be found", async ({ viewer, page }) => {
  await viewer.open(zip(Object.fromEntries(lines(500, (n) => [`shard-${n}.log`, job(n, n === 431 ? CAUSE : undefined)]))), "all.zip");
  await expect(page.locator(".identity")).toContainText("500 logsshard-431.log");
  await expect(names(page)).toHaveCount(26);
  await page.getByLabel("Find a job").fill("499");
  await viewer.button("shard-499.log").click();
  await expect(page.locator(".identity")).toContainText(/shard-499\.log.*8m 19s/);
});

test("a phone reaches the list from the top bar", async ({ viewer, page }) => {
  await page.setViewportSize({ width: 375, height: 700 });
  await viewer.open(zip(RUN), "run.zip");
  await viewer.button("5 logs").click();
  await viewer.button("test (x64, debug)").click();
  await expect(page.getByRole("tabpanel")).toBeHidden();
  await expect(viewer.row("No space left")).toBeInViewport();
});

test("another format keeps the chosen log", async ({ viewer, page }) => {
  await viewer.open(zip(RUN), "run.zip");
  await viewer.button("test (x64, release)").click();
  await viewer.button("View").click();
  await page.getByLabel("Format").selectOption({ label: "Plain text" });
  await expect(page.locator(".identity")).toContainText(/x64, release.*Plain text/);
  await expect(viewer.line(2)).toContainText("##[group]Run make");
  await page.getByLabel("Format").selectOption({ label: "Detect" });
  await expect(page.locator(".identity")).toContainText(/x64, release.*GitHub Actions/);
});

/** Dr. CI's report, without the backslashes that a copy from a web page loses. */
function damagedReport(origin) {
  const entry = (id, name, line) => ({
    name,
    conclusion: "failure",
    completed_at: "2026-03-01T10:04:59.000Z",
    html_url: `${origin}/job/${id}`,
    logUrl: `${origin}/log/${id}`,
    failure_lines: [line],
  });
  const wrapper = "RuntimeError: Command run failed with exit code 1";
  const FAILED = [entry(1, "test (int8, arm64)", wrapper), entry(2, "docs", '"reason": "<b>quota</b> is used up"')];
  return `Add a cache\n\n${JSON.stringify({ FAILED, FLAKY: [entry(3, "bench (fp16, arm64)", wrapper)] }).replaceAll("\\", "")}`;
}

test.describe("a failure report", () => {
  test.beforeEach(({ viewer, server }) => viewer.open(damagedReport(server.origin), "report.txt"));

  test("is a table that leads to a job's log and back", async ({ viewer, page, server }) => {
    const report = page.getByRole("region", { name: "Failure report" });
    await expect(report).toContainText(/Add a cache.*2 of the 3 show only a wrapper/);
    await expect(groups(page)).toHaveText([/all with arm64.*FAILED2026-03-01 10:04 UTC.*FLAKY/, /<b>quota<\/b>/]);
    await expect(report.getByRole("link", { name: "Job page" }).first()).toHaveAttribute("href", `${server.origin}/job/1`);
    expect(server.requests.filter((path) => path.startsWith("/log"))).toEqual([]);

    await viewer.button("Open log").last().click();
    await expect(viewer.alert).toContainText("404");
    await expect(report).toBeVisible();

    server.routes.set("/log/1", job(30, CAUSE));
    await viewer.button("Open log").first().click();
    await expect(viewer.row("harmonic_t")).toBeInViewport();
    await expect(page.getByText("The log of test (int8, arm64)")).toBeVisible();
    await viewer.button("Back to the report").click();
    await expect(report).toBeVisible();
  });

  test("keeps each job's button with its own name on a phone", async ({ page }) => {
    await page.setViewportSize({ width: 375, height: 900 });
    const [first, second] = [page.locator(".job").nth(0), page.locator(".job").nth(1)];
    const tops = [first.locator("th"), first.getByRole("button"), second.locator("th"), second.getByRole("button")];
    const ys = await Promise.all(tops.map(async (part) => (await part.boundingBox()).y));
    expect(ys).toEqual(ys.toSorted((a, b) => a - b));
  });

  test("scrolls with the keyboard", async ({ page }) => {
    await page.setViewportSize({ width: 1280, height: 320 });
    await page.keyboard.press("End");
    await expect(groups(page).last().getByRole("button")).toBeInViewport();
  });

  test("shows its text for a search, and the damaged original on request", async ({ viewer, page }) => {
    await viewer.search.fill("quota");
    await expect(viewer.row("quota")).toBeVisible();
    await viewer.search.fill("");
    await viewer.button("Show the table").click();
    await expect(viewer.log).toBeHidden();
    await viewer.button("Show the original").click();
    await expect(viewer.line(3)).toContainText('{"FAILED":[{"name"');
    await viewer.button("Show the repaired log").click();
    await expect(groups(page)).toHaveCount(2);
  });
});

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing serious in the list or the report, in the ${colorScheme} theme`, async ({ viewer, page, server }) => {
    await page.emulateMedia({ colorScheme });
    await viewer.open(zip(RUN), "run.zip");
    await expect(groups(page)).toHaveCount(3);
    await expectAccessible(page);
    await viewer.open(damagedReport(server.origin));
    await expect(groups(page)).toHaveCount(2);
    await expectAccessible(page);
  });
}
