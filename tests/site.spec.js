import { readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

import { FAILED, lineOf } from "./support/logs.js";
import { LEAKY, PASSED, PASSWORD, expect, folderOf, tarOf, test, whyred } from "./support/sharing.js";

const ODD = "nightly/a b#1?%20&+é.log";

/** Serves a folder under a sub-path, and returns its address. */
function host(server, folder, gzipHeaders = {}) {
  for (const path of readdirSync(folder, { recursive: true }).filter((path) => statSync(join(folder, path)).isFile())) {
    const body = readFileSync(join(folder, path));
    server.routes.set(`/ci/7/${path}`, path.endsWith(".gz") ? (_, response) => response.writeHead(200, gzipHeaders).end(body) : body);
  }
  return `${server.origin}/ci/7/`;
}

test("the index lists failures first without fetching a log, and leads to each", async ({ server, colleague }) => {
  const out = test.info().outputPath("out");
  whyred("site", folderOf("logs", { "a.log": PASSED, [ODD]: FAILED, "run.tar": tarOf({ "x.log": FAILED, "y.log": PASSED }) }), "-o", out);
  const reader = await colleague(host(server, out));
  const jobs = reader.page.locator(".job");
  await expect(jobs).toContainText([ODD, "run.tar/x.log", "a.log", "run.tar/y.log"]);
  await expect(jobs.first()).toContainText("10m 00s");
  await expect(reader.page.getByRole("row").first()).toContainText("harmonic_t");
  expect(server.requests).toEqual(["/ci/7/index.html", "/ci/7/whyred.js", "/ci/7/whyred-index.json"]);

  await reader.button(ODD).click();
  await expect(reader.verdict).toHaveAttribute("data-verdict", "failed");
  await reader.page.goBack();
  await reader.button("run.tar/y.log").click();
  await expect(reader.verdict).toHaveAttribute("data-verdict", "passed");
  await reader.page.getByRole("link", { name: "All logs" }).click();
  await expect(jobs).toHaveCount(4);
});

for (const headers of [{}, { "content-encoding": "gzip" }]) {
  test(`a site in place reads .gz served with ${JSON.stringify(headers)}`, async ({ server, colleague }) => {
    const folder = folderOf("logs", { "build.log.gz": gzipSync(FAILED) });
    whyred("site", folder);
    const reader = await colleague(host(server, folder, headers));
    await reader.button("build.log.gz").click();
    await expect(reader.verdict).toContainText("harmonic_t");
  });
}

test("a masked archive keeps its members and their line numbers", async ({ server, colleague }) => {
  const out = test.info().outputPath("out");
  whyred("site", folderOf("logs", { "run.tar": tarOf({ "x.log": PASSED, "y.log": LEAKY }) }), "-o", out, "--mask-secrets");
  const reader = await colleague(host(server, out));
  await reader.button("run.tar/y.log").click();
  await expect(reader.line(lineOf(LEAKY, PASSWORD))).toContainText("bot:***@");
});

test("a site that is opened from disk says what to do", async ({ colleague }) => {
  const folder = folderOf("logs", { "build.log": FAILED });
  whyred("site", folder);
  await expect((await colleague(pathToFileURL(join(folder, "index.html")).href, "error")).alert).toContainText("web server");
});

test("a link from the first release to a copy that has since gained .txt still opens", async ({ server, colleague }) => {
  const out = test.info().outputPath("out");
  whyred("site", folderOf("logs", { "a.html": FAILED }), "-o", out);
  const reader = await colleague(`${host(server, out)}?log=logs/a.html#L20`);
  await expect(reader.line(20)).toHaveAttribute("aria-selected", "true");
  expect(server.requests).toContain("/ci/7/logs/a.html.txt");
});
