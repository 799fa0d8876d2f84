import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { CAUSE, FAILED, lineOf, plain } from "./support/logs.js";
import { serve } from "./support/server.js";
import { BINARY, DIST, expect, test } from "./support/viewer.js";

test("a dropped log opens at its cause, with the other steps folded", async ({ viewer, page }) => {
  await viewer.visit();
  await viewer.state("empty");
  const dataTransfer = await page.evaluateHandle((log) => {
    const data = new DataTransfer();
    data.items.add(new File([log], "build.log"));
    return data;
  }, FAILED);
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await viewer.state("ready");

  await expect(viewer.verdict).toHaveAttribute("data-verdict", "failed");
  await expect(viewer.verdict).toContainText("unknown type name 'harmonic_t'");
  await expect(viewer.line(lineOf(FAILED, CAUSE))).toBeInViewport();
  await page.keyboard.press("Home");
  await expect(viewer.row("Run ./configure")).toHaveAttribute("aria-expanded", "false");
  await expect(viewer.row("Run ./configure")).toContainText("1m 00s");
});

test("the sample opens from the empty page", async ({ viewer }) => {
  await viewer.visit();
  await viewer.button("Open a sample").click();
  await viewer.state("ready");
  await expect(viewer.verdict).toContainText("No module named 'yaml'");
});

test("a line number gives a link that lands inside a fold in a new tab", async ({ viewer, page, context }) => {
  await viewer.openUrl(FAILED);
  await page.keyboard.press("Home");
  await viewer.row("Run ./configure").click();
  await viewer.line(12).getByRole("link").click();
  await expect(page).toHaveURL(/\?log=build\.log#L12/);

  const tab = await context.newPage();
  await tab.goto(`${viewer.server.origin}/?log=build.log#L250`);
  await expect(tab.locator("html")).toHaveAttribute("data-state", "ready");
  await expect(tab.locator('[data-line="250"]')).toBeInViewport();
  await expect(tab.locator('[data-line="250"]')).toHaveAttribute("aria-selected", "true");
});

test("rows show while the log is still arriving, and a link waits for its line", async ({ viewer, server, page }) => {
  const log = plain(60_000);
  let finish;
  server.routes.set("/slow.log", (_, response) => {
    response.write(log.slice(0, log.length / 2));
    finish = () => response.end(log.slice(log.length / 2));
  });
  await viewer.visit("?log=slow.log#L59000");
  await expect(viewer.line(1)).toBeInViewport();
  await expect(page.getByRole("progressbar")).toBeVisible();
  await viewer.state("loading");
  finish();
  await viewer.state("ready");
  await expect(viewer.line(59_000)).toBeInViewport();
});

test("a link's log is asked for while the module compiles, and only once", async ({ viewer, server, page }) => {
  await page.addInitScript(() => {
    const compile = WebAssembly.compileStreaming;
    const allowed = new Promise((resolve) => (window.allowCompiling = resolve));
    WebAssembly.compileStreaming = (source) => allowed.then(() => compile(source));
  });
  server.routes.set("/build.log", FAILED);
  const asked = () => server.requests.filter((path) => path === "/build.log").length;
  await viewer.visit("?log=build.log");
  await expect.poll(asked).toBe(1);
  await page.evaluate(() => window.allowCompiling());
  await viewer.state("ready");
  await expect(viewer.verdict).toContainText("unknown type name 'harmonic_t'");
  expect(asked()).toBe(1);
});

test("the page and the command line agree", async ({ viewer, page }) => {
  const path = test.info().outputPath("build.log");
  for (const log of [FAILED, readFileSync("static/sample.log"), plain(50)]) {
    writeFileSync(path, log);
    const report = JSON.parse(execFileSync(BINARY, ["report", "--json", path]));
    const text = execFileSync(BINARY, ["cat", path]).toString();
    await viewer.open(log);
    await expect(viewer.verdict).toHaveAttribute("data-verdict", report.verdict);
    await expect(page.locator(".facts")).toContainText(`${report.lines} lines`);
    const causes = page.locator("h2:text('Likely causes') + ul .entry-text");
    await expect(causes).toHaveText(report.causes.map((cause) => cause.text));
    await viewer.button("View").click();
    const download = page.waitForEvent("download");
    await viewer.button("Save the log as clean text").click();
    expect(readFileSync(await (await download).path(), "utf8")).toBe(text);
  }
});

// The budget is 1.5 MB, and is missed: docs/performance.md says by what. This keeps the gap from growing unseen.
test("the whole viewer is under 1.87 MB gzipped", () => {
  const sizes = ["index.html", "whyred.js"].map((name) => gzipSync(readFileSync(join(DIST, "site", name))).length);
  expect(sizes[0] + sizes[1]).toBeLessThan(1_870_000);
});

test.describe("bad input leaves the open log open", () => {
  const paste = (page, text) =>
    page.evaluate((text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }, text);

  async function expectRefusal(viewer, message) {
    await expect(viewer.alert).toContainText(message);
    await viewer.state("error");
    await expect(viewer.verdict).toContainText("harmonic_t");
    await viewer.search.fill("harmonic");
    await viewer.matches(1);
    await viewer.button("Dismiss").click();
    await viewer.state("ready");
  }

  test.beforeEach(({ viewer }) => viewer.open(FAILED));

  test("an empty file", async ({ viewer }) => {
    await viewer.choose({ "empty.log": "" });
    await expectRefusal(viewer, /empty\.log: .*empty/);
  });

  test("an address that is not found", async ({ viewer, page }) => {
    await paste(page, `${viewer.server.origin}/gone.log`);
    await expectRefusal(viewer, /404.*Check the address/);
  });

  test("an address that another origin does not share", async ({ viewer, page }) => {
    const other = await serve(new Map([["/build.log", FAILED]]));
    await paste(page, `${other.origin}/build.log`);
    await expectRefusal(viewer, /CORS.*drop the file here/);
    await other.close();
  });
});

test("text from a log is only ever text", async ({ viewer, page }) => {
  const markup = "<img src=x onerror=alert(1)><script>alert(2)</script>";
  await viewer.open(FAILED.replace("harmonic_t", markup).replace("Run make all", `Run ${markup}`), `${markup.slice(0, 28)}.log`);
  await expect(viewer.verdict).toContainText(markup);
  await expect(page.locator(".page img, .page script")).toHaveCount(0);
});
