import { gzipSync } from "node:zlib";

import { CAUSE, FAILED, lineOf, plain } from "./support/logs.js";
import { expect, test } from "./support/viewer.js";
import { launchWebKit } from "./support/webkit.js";

test("WebKit opens, searches and scrolls a log", async ({ server }) => {
  test.skip(process.platform !== "linux", "WebKitGTK's driver is packaged for Linux.");
  const page = await launchWebKit();
  try {
    server.routes.set("/build.log.gz", gzipSync(FAILED));
    await page.goto(`${server.origin}/?log=build.log.gz`);
    await page.see("html[data-state=ready] [data-verdict=failed]");
    const cause = `[data-line="${lineOf(FAILED, CAUSE)}"]`;
    await page.see(cause);
    expect(await page.evaluate(`document.querySelector('${cause}').textContent`)).toContain(CAUSE);

    server.routes.set("/long.log", plain(60_000));
    await page.goto(`${server.origin}/?log=long.log`);
    await page.see("html[data-state=ready] [data-verdict=unknown]");
    await page.type("input[type=search]", "#5999");
    await page.see('[data-matches="11"]');
    await page.evaluate("document.querySelector('#log').scrollTop = 1e9");
    await page.see('[data-line="60000"]');
  } finally {
    await page.close();
  }
});

for (const lacking of ["light-dark(", ":has("]) {
  test(`a browser without ${lacking}) is told which versions will do`, async ({ viewer, page }) => {
    await page.addInitScript((feature) => (CSS.supports = (condition) => !condition.includes(feature)), lacking);
    await viewer.visit();
    await viewer.state("error");
    await expect(viewer.alert).toContainText("Chrome or Edge 123, Firefox 121, or Safari 17.5");
  });
}
