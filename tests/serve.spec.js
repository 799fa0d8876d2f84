import { spawn } from "node:child_process";
import { once } from "node:events";
import { get } from "node:http";

import { FAILED } from "./support/logs.js";
import { PASSED, expect, folderOf, linkIn, share, test as base } from "./support/sharing.js";
import { BINARY } from "./support/viewer.js";

/** `serving(files, args)` starts the binary in a folder of `files`, and gives its address and its input. */
const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  serving: async ({}, use) => {
    let child;
    await use(async (files, args, env = {}) => {
      child = spawn(BINARY, ["--no-open", ...args], { cwd: folderOf("logs", files), env: { ...process.env, ...env } });
      const [printed] = await once(child.stdout, "data");
      return { address: String(printed).trim(), input: child.stdin };
    });
    child?.kill();
  },
});

test("a file with an odd name and a folder are served and opened", async ({ serving, colleague }) => {
  const { address } = await serving({ "a #1%20?.log": PASSED, "run/x.log": PASSED, "run/y.log": FAILED }, ["a #1%20?.log", "run"]);
  expect(address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/\?log=/);
  await expect((await colleague(address)).page).toHaveTitle("y.log · whyred");
  await expect((await colleague(`${address}#v=1&input=1`)).page).toHaveTitle("a #1%20?.log · whyred");
});

test("a pipe shows while it is still open, and again after a reload", async ({ serving, colleague }) => {
  const { address, input } = await serving({ unused: "" }, ["-"], { WHYRED_PUBLIC_VIEWER: "https://logs.example.test/" });
  input.write(FAILED.repeat(10));
  const viewer = await colleague(address, "loading");
  await expect(viewer.page.locator("[data-line]").last()).toBeVisible();
  input.end();
  await viewer.state("ready");
  await viewer.page.reload();
  await expect(viewer.verdict).toContainText("harmonic_t");
  await expect(await share(viewer, "Link")).toContainText("works only on this computer");
  await viewer.button("Excerpt").click();
  expect(await linkIn(viewer.page)).toMatch(/^https:\/\/logs\.example\.test\/#v=1&excerpt=/);
});

test("the server gives only its viewer and its logs, and only under a loopback name", async ({ serving }) => {
  const { port, pathname } = new URL((await serving({ "a.log": PASSED, "other.log": FAILED }, ["a.log"])).address);
  const status = async (path, host = `localhost:${port}`) => {
    const [response] = await once(get({ hostname: "127.0.0.1", port, path: pathname + path.slice(1), headers: { host } }), "response");
    return response.resume().statusCode;
  };
  for (const path of ["/", "/whyred.js", "/a.log"]) expect(await status(path), path).toBe(200);
  for (const path of ["/other.log", "/../logs/other.log", "/a.log/"]) expect(await status(path), path).toBe(404);
  expect(await status("/a.log", `logs.example.test:${port}`)).toBe(403);
});
