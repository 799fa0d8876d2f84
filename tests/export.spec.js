import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { CAUSE, FAILED, lineOf, plain } from "./support/logs.js";
import { LEAKY, PASSED, PASSWORD, expect, folderOf, linkIn, share, tarOf, test, whyred } from "./support/sharing.js";
import { DIST, launchFirefox } from "./support/viewer.js";

const MARKUP = "</script><script>document.title = 'ran'</script><!--";
const url = (path) => pathToFileURL(path).href;

/** Runs `whyred html` with these files at hand, and returns the page's path. */
function written(files, ...args) {
  const folder = folderOf("logs", files);
  const page = test.info().outputPath("page.html");
  whyred("html", "-o", page, ...args.map((arg) => (arg in files ? join(folder, arg) : arg)));
  return page;
}

/** Presses the button in the open dialog, and returns the saved page's address. */
async function saved(viewer, name) {
  const [download] = await Promise.all([viewer.page.waitForEvent("download", { timeout: 0 }), viewer.button("Save as HTML").click()]);
  expect(download.suggestedFilename()).toBe(name);
  const path = test.info().outputPath(`${Math.random()}.html`);
  await download.saveAs(path);
  return url(path);
}

test("a written page opens from disk with no request, and markup in it stays text", async ({ colleague }) => {
  const name = "<!--<script>.log";
  const page = url(written({ [name]: FAILED.replace(CAUSE, `${CAUSE} ${MARKUP}`) }, name));
  const other = await colleague(page);
  await expect(other.line(lineOf(FAILED, CAUSE))).toContainText(MARKUP);
  await expect(other.page).toHaveTitle(`${name} · whyred`);
  await other.search.fill("tables");
  await other.matches(1);
  expect(other.requests).toEqual([page]);
});

test("a hosted page has permalinks, and keeps its own query", async ({ server, colleague }) => {
  server.routes.set("/page.html", readFileSync(written({ "build.log": FAILED }, "build.log")));
  const sender = await colleague(`${server.origin}/page.html?build=7`);
  await sender.line(lineOf(FAILED, CAUSE) - 3).getByRole("link").click();
  await expect(sender.page).toHaveURL(/page\.html\?build=7#L/);
  const other = await colleague(await linkIn(await share(sender, "Link")));
  await expect(other.line(lineOf(FAILED, CAUSE) - 3)).toHaveAttribute("aria-selected", "true");
});

test("a page runs under the policy that the docs give for Jenkins", async ({ server, colleague }) => {
  const [, policy] = readFileSync(new URL("../docs/ci.md", import.meta.url), "utf8").match(/\.CSP="(.*)"/);
  const page = readFileSync(written({ "build.log": FAILED }, "build.log"));
  server.routes.set("/page.html", (_, response) => response.writeHead(200, { "content-type": "text/html", "content-security-policy": policy }).end(page));
  await expect((await colleague(`${server.origin}/page.html#L20`)).line(20)).toBeInViewport();
});

test("Firefox opens a page from disk at a line, and makes an excerpt of it", async () => {
  const browser = await launchFirefox();
  try {
    const page = await browser.newPage();
    const see = (selector) => page.waitForSelector(selector, { timeout: 120_000 });
    await page.goto(`${url(written({ "build.log": FAILED }, "build.log"))}#L20`, { timeout: 120_000 });
    await see('html[data-state=ready] [data-line="20"][aria-selected]');
    await page.keyboard.press("s");
    await (await see("#share [aria-label=Excerpt]")).click();
    expect(await (await see("#share .chosen th")).evaluate((number) => number.textContent)).toBe("20");
  } finally {
    await browser.close();
  }
});

test("Save as HTML keeps every log and the view, masks secrets, and its page can save again", async ({ viewer, colleague }) => {
  const line = lineOf(LEAKY, PASSWORD);
  await viewer.open(tarOf({ "a.log": PASSED, "b.log": LEAKY }), "run.tar");
  await viewer.line(line).getByRole("link").first().click();
  await viewer.search.fill("clone");
  await expect(await share(viewer, "One file")).toContainText(`1 likely secret (b.log:${line}: password in a URL)`);

  const first = await colleague(await saved(viewer, "run.html"));
  await share(first, "One file");
  const page = await saved(first, "run.html");
  const second = await colleague(page);
  await expect(second.line(line)).toHaveAttribute("aria-selected", "true");
  await expect(second.line(line)).toContainText("bot:***@");
  await expect(second.search).toHaveValue("clone");
  expect(second.requests).toEqual([page]);
  await expect((await colleague(`${page}#v=1&file=a.log`)).verdict).toHaveAttribute("data-verdict", "passed");

  await share(viewer, "One file");
  await viewer.page.getByLabel("Mask likely secrets").uncheck();
  await expect((await colleague(await saved(viewer, "run.html"))).line(line)).toContainText(PASSWORD);
});

test("a masked page leaves out a search for a secret", async ({ viewer, colleague }) => {
  await viewer.open(LEAKY);
  await viewer.search.fill(PASSWORD.slice(1));
  await viewer.matches(1);
  await share(viewer, "One file");
  await expect((await colleague(await saved(viewer, "build.html"))).search).toHaveValue("");
});

test("the comparison is in the written page, and in the one saved from it", async ({ colleague }) => {
  const files = { "red.log": FAILED, "green.log": FAILED.replace(CAUSE, "fine") };
  const first = await colleague(`${url(written(files, "red.log", "--baseline", "green.log"))}#v=1&new=1`);
  await share(first, "One file");
  for (const viewer of [first, await colleague(await saved(first, "red.html"))]) {
    await expect(viewer.line(lineOf(FAILED, CAUSE))).toBeVisible();
    await expect(viewer.line(lineOf(FAILED, CAUSE) - 1)).toHaveCount(0);
  }
});

test("100 MB of log go through `whyred html`, then through Save as HTML", async ({ colleague }) => {
  test.slow();
  const part = plain(100_000);
  const copies = Math.ceil(1e8 / part.length);
  const last = copies * 100_000 + 1;
  const other = await colleague(`${url(written({ "big.log": `${part.repeat(copies)}the end\n` }, "big.log"))}#L${last}`);
  await share(other, "One file");
  await expect((await colleague(await saved(other, "big.html"))).line(last)).toContainText("the end");
});

test("the viewer as one file opens a chosen log from disk", async ({ colleague }) => {
  const other = await colleague(url(join(DIST, "whyred.html")), "empty");
  await other.choose({ "build.log": FAILED });
  await expect(other.verdict).toContainText("harmonic_t");
});

test("today's viewer reads the contents of a version 1 page, and names a damaged or newer one", async ({ colleague }) => {
  const frozen = readFileSync(new URL("fixtures/page-v1.html", import.meta.url), "utf8");
  const page = (text) => url(join(folderOf("page", { "index.html": text, "whyred.js": readFileSync(join(DIST, "site/whyred.js")) }), "index.html"));
  const other = await colleague(page(frozen));
  await expect(other.verdict).toContainText("no tide table");
  await expect(other.line(1)).toHaveAttribute("aria-selected", "true");
  await expect((await colleague(page(frozen.replace("H4sI", "H4sJ")), "error")).alert).toContainText("damaged");
  await expect((await colleague(page(frozen.replace('"version":1', '"version":2')), "error")).alert).toContainText("newer");
});

test("a page that was cut short says so", async ({ page }) => {
  const path = written({ "build.log": FAILED }, "build.log");
  writeFileSync(path, readFileSync(path).subarray(0, 3000));
  await page.goto(url(path));
  await expect(page.getByText("the file was cut short")).toBeVisible();
});
