import { gzipSync } from "node:zlib";

import { paste, zip } from "./support/inputs.js";
import { CAUSE, FAILED, lineOf, plain } from "./support/logs.js";
import { expect, test } from "./support/viewer.js";

const FLATTENED = FAILED.replaceAll("\n", " ");

async function expectCause(viewer) {
  await expect(viewer.verdict).toContainText("unknown type name 'harmonic_t'");
  await expect(viewer.line(lineOf(FAILED, CAUSE))).toContainText(CAUSE);
}

test("a gzip inside a zip gives the clean log's answer, from a file or an address", async ({ viewer }) => {
  const packed = zip({ "build.log.gz": gzipSync(FAILED) });
  await viewer.open(packed);
  await expectCause(viewer);
  await viewer.openUrl(packed);
  await expectCause(viewer);
});

test("a repair is named, and the original stays in reach once its notice is closed", async ({ viewer, page }) => {
  await viewer.open(FLATTENED);
  const notice = page.getByText("lost its line breaks");
  await expect(notice).toBeVisible();
  await viewer.button("Show the original").click();
  await expect(page.locator(".facts")).toContainText(/\b1 line$/);
  await viewer.button("Show the repaired log").click();
  await expectCause(viewer);

  await viewer.button("Close this notice").click();
  await expect(notice).toHaveCount(0);
  await viewer.button("View").click();
  await viewer.button("Show the text before repairs").click();
  await expect(page.locator(".facts")).toContainText(/\b1 line$/);
  await viewer.choose({ "next.log": FLATTENED });
  await expect(notice).toBeVisible();
});

test("an archive that is cut off shows what could be read, and says so", async ({ viewer, page }) => {
  await viewer.open(gzipSync(plain(20_000)).subarray(0, 30_000), "build.log.gz");
  await expect(viewer.line(1)).toContainText("#1");
  await expect(page.locator(".banner")).toContainText(/cut off/);
});

test("an unknown format gets the names to choose from", async ({ viewer, server }) => {
  server.routes.set("/build.log", FAILED);
  await viewer.visit("?log=build.log&format=github");
  await expect(viewer.alert).toContainText(/no format named "github".*github-actions/);
});

test("a log is pasted anywhere, and a field keeps a short paste", async ({ viewer, page }) => {
  await viewer.visit();
  await viewer.state("empty");
  await paste(page, FAILED);
  await expectCause(viewer);
  await viewer.search.focus();
  await paste(page, "harmonic");
  await viewer.matches(1);
  await paste(page, plain(7));
  await expect(page.locator(".identity")).toContainText(/Pasted text.*7 lines/);
});
