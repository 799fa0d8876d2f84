import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { CAUSE, distinct, githubLog, lines } from "./logs.js";
import { BINARY, Viewer, expect, test as base } from "./viewer.js";

export const PASSWORD = "h7Qx29vLmZ4";
export const PASSED = githubLog([{ run: "make all", seconds: 90, output: lines(50, distinct) }]);
export const LEAKY = githubLog([
  { run: "make all", output: [...lines(400, distinct), `clone https://bot:${PASSWORD}@git.test/tide.git`, CAUSE], exit: 2 },
]);

/** Writes `{path: contents}` into a folder of this test's own, and returns that. */
export function folderOf(name, files) {
  const folder = test.info().outputPath(name);
  for (const [path, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), contents);
  }
  return folder;
}

/** Runs the binary, which must succeed. */
export function whyred(...args) {
  const { status, stderr } = spawnSync(BINARY, args, { encoding: "utf8" });
  expect(status, stderr).toBe(0);
}

export function tarOf(files) {
  const paths = Object.keys(files);
  return spawnSync("tar", ["-C", folderOf("tar", files), "-cf", "-", ...paths], { maxBuffer: Infinity }).stdout;
}

/** Opens the Share dialog at one of its ways, and returns the dialog. */
export async function share(viewer, way) {
  await viewer.button("Share").click();
  const dialog = viewer.page.getByRole("dialog", { name: "Share" });
  await dialog.getByRole("button", { name: way, exact: true }).click();
  return dialog;
}

export async function linkIn(dialog) {
  await expect(dialog.getByLabel("Link to share")).not.toHaveValue("");
  return dialog.getByLabel("Link to share").inputValue();
}

/** `colleague(url)` opens an address in a fresh profile, and records in `requests` what it fetches. */
export const test = base.extend({
  colleague: async ({ browser, faults }, use) => {
    const contexts = [];
    await use(async (url, state = "ready") => {
      const context = await browser.newContext();
      contexts.push(context);
      const viewer = Object.assign(new Viewer(await context.newPage()), { requests: [] });
      context.on("request", (request) => /^(blob|data):/.test(request.url()) || viewer.requests.push(request.url()));
      viewer.page.on("pageerror", (error) => faults.push(error.message));
      viewer.page.on("console", (message) => /panicked|Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
      await viewer.page.goto(url);
      await viewer.state(state);
      return viewer;
    });
    await Promise.all(contexts.map((context) => context.close()));
  },
});

export { expect };
