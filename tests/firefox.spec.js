import { writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import { CAUSE, FAILED, lineOf, plain } from "./support/logs.js";
import { expect, launchFirefox, test } from "./support/viewer.js";

test("Firefox opens, searches and scrolls a log, and notices when its file changes", async ({ server }) => {
  const browser = await launchFirefox();
  try {
    const page = await browser.newPage();
    const see = (selector) => page.waitForSelector(selector, { timeout: 120_000 });
    await page.setViewport({ width: 1280, height: 800 });
    server.routes.set("/build.log.gz", gzipSync(FAILED));
    await page.goto(`${server.origin}/?log=build.log.gz`);
    await see("html[data-state=ready] [data-verdict=failed]");
    expect(await (await see(`[data-line="${lineOf(FAILED, CAUSE)}"]`)).isIntersectingViewport()).toBe(true);

    const [path, log] = [test.info().outputPath("long.log"), plain(600_000)];
    writeFileSync(path, log);
    await (await see("input[type=file]")).uploadFile(path);
    await see("html[data-state=ready] [data-verdict=unknown]");
    await page.type("input[type=search]", "#59999");
    await see('[data-matches="11"]');
    await page.$eval("#log", (log) => (log.scrollTop = log.scrollHeight));
    await see('[data-line="600000"]');

    writeFileSync(path, log.toUpperCase());
    await page.$eval("#log", (log) => (log.scrollTop = log.scrollHeight / 2));
    expect(await (await see("[role=alert]")).evaluate((alert) => alert.textContent)).toContain("has changed");
  } finally {
    await browser.close();
  }
});
