import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { CAUSE, distinct, lines } from "./support/logs.js";
import { commitOf, nightLog } from "./support/nights.js";
import { expect, folderOf, test as base } from "./support/sharing.js";
import { BINARY } from "./support/viewer.js";

const text = (count, from = 0) => lines(count, (n) => `${distinct(from + n)}\n`).join("");

/** `start(args, files)` starts the binary in a folder of `files`, and waits for the address that it prints. */
const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  start: async ({}, use) => {
    const children = [];
    await use(async (args, files = { unused: "" }) => {
      const folder = folderOf("logs", files);
      // With nothing on the path, no browser can be opened.
      const child = spawn(BINARY, args, { cwd: folder, env: { PATH: folder, XDG_CONFIG_HOME: folder } });
      children.push(child);
      const [printed] = await once(args[0] === "run" ? child.stderr : child.stdout, "data");
      return { child, folder, address: /http:\S+/.exec(String(printed))[0] };
    });
    children.forEach((child) => child.kill());
  },
});

test("a command that prints a line a second is watched to its end", async ({ start, colleague }) => {
  const script = `
    const steps = ["::group::Compile\\n", "one\\n", "two, unfinished", "\\n", ${JSON.stringify(`${CAUSE}\n`)}];
    process.stdin.once("data", () => setInterval(() => steps.length && process.stdout.write(steps.shift()), 1000));
    process.stdin.on("end", () => process.exit(3));`;
  const { child, address } = await start(["run", "--open", "--log", "a.log", "--", process.execPath, "make.js"], { "make.js": script });
  const viewer = await colleague(address, "loading");
  await expect(viewer.verdict).toContainText("Running");
  child.stdin.write("go");
  await viewer.page.getByRole("tab", { name: "Outline" }).click();
  await viewer.button(/^Sections in/).click();
  await expect(viewer.line(4)).toContainText("two, unfinished");
  await expect(viewer.verdict).toContainText("harmonic_t");
  await expect(viewer.verdict).toContainText("Compile");
  await expect(viewer.verdict).toContainText(/Silent for \d+s/, { timeout: 20_000 });
  await expect(viewer.page).toHaveTitle(/^Running/);
  await expect(viewer.page.locator(".outline ul ul")).toContainText("Compile");

  child.stdin.end();
  expect((await once(child, "exit"))[0]).toBe(3);
  await viewer.state("ready");
  await expect(viewer.verdict).toHaveAttribute("data-verdict", "failed");
  await expect(viewer.page).toHaveTitle(/^Failed/);
  await viewer.page.reload();
  await expect(viewer.verdict).toContainText("harmonic_t");
});

test("the view sticks to the end until the reader scrolls away, and search keeps up", async ({ start, colleague }) => {
  const { child, address } = await start(["--no-open", "-"]);
  child.stdin.write(text(300));
  const viewer = await colleague(address, "loading");
  await expect(viewer.line(300)).toBeInViewport();
  child.stdin.write(text(300, 300));
  await expect(viewer.line(600)).toBeInViewport();

  await viewer.log.hover();
  await viewer.page.mouse.wheel(0, -300);
  await expect(viewer.button("Follow")).toBeVisible();
  child.stdin.write(text(300, 600));
  await expect(viewer.log).toHaveAttribute("aria-rowcount", "900");
  await expect(viewer.line(580)).toBeInViewport();
  await viewer.log.press("End");
  child.stdin.write("a needle\n");
  await expect(viewer.line(901)).toBeInViewport();

  await viewer.search.fill("needle");
  await viewer.matches(1);
  child.stdin.write("another needle\n");
  await viewer.matches(2);
});

test("a file that is truncated, and a server that goes away, keep what was read", async ({ start, colleague }) => {
  const { child, folder, address } = await start(["--no-open", "--follow", "a.log"], { "a.log": "first\n" });
  const viewer = await colleague(address, "loading");
  appendFileSync(join(folder, "a.log"), "second\n");
  await expect(viewer.line(2)).toContainText("second");
  writeFileSync(join(folder, "a.log"), "anew\n");
  await expect(viewer.page.getByText("truncated or replaced")).toBeVisible();
  await expect(viewer.line(2)).toContainText("second");

  await viewer.page.reload();
  await expect(viewer.line(1)).toContainText("anew");
  child.kill();
  await expect(viewer.page.getByText("The server went away")).toBeVisible();
  await expect(viewer.line(1)).toContainText("anew");
});

test("an address is followed by ranges, until the reader stops", async ({ viewer, server }) => {
  let body = Buffer.from(text(100));
  const starts = [];
  server.routes.set("/a.log", (request, response) => {
    const start = /\d+/.exec(request.headers.range ?? "")?.[0];
    starts.push(Number(start ?? 0));
    response.writeHead(start ? 206 : 200).end(body.subarray(starts.at(-1)));
  });
  await viewer.visit("?log=a.log&follow=1");
  await expect(viewer.line(100)).toBeInViewport();
  body = Buffer.concat([body, Buffer.from(`${CAUSE}\n`)]);
  await expect(viewer.line(101)).toBeInViewport();
  await expect(viewer.verdict).toContainText("harmonic_t");
  expect(starts.filter((start) => start === 0)).toHaveLength(1);
  await viewer.button("Stop following").click();
  await viewer.state("ready");
  await expect(viewer.verdict).toHaveAttribute("data-verdict", "failed");
});

test("a baseline says how far along the build is", async ({ start, colleague }) => {
  const { child, address } = await start(["--no-open", "--baseline", "good.log", "-"], { "good.log": text(200) });
  child.stdin.write(text(50));
  const viewer = await colleague(address, "loading");
  await expect(viewer.verdict).toContainText("About 25% done");
  child.stdin.end(`${CAUSE}\n`);
  await expect(viewer.page.locator(".banner.compared")).toBeVisible();
});

test("a piped log learns its past once it has ended, and the last green run is a click away", async ({ start, colleague }) => {
  const runs = folderOf("runs", { "24.log": nightLog(24), "25.log": nightLog(25) });
  const { child, address } = await start(["--no-open", "--history", runs, "-"]);
  const viewer = await colleague(address, "loading");
  child.stdin.end(nightLog(26));
  await expect(viewer.verdict).toContainText(`Failing on main since ${commitOf(25)}`);
  await viewer.button("Compare with it").click();
  await expect(viewer.page.locator(".banner.compared")).toContainText("24.log");
});

test("preferences and an exit code reach the page of each run", async ({ start, colleague }) => {
  const run = async () => colleague((await start(["--no-open", "--exit-code", "0", "a.log"], { "a.log": `${CAUSE}\n` })).address);
  const first = await run();
  await expect(first.verdict).toHaveAttribute("data-verdict", "passed");
  await Promise.all([first.page.waitForResponse(/preferences/), first.log.press("w")]);
  await expect((await run()).log).toHaveClass(/wrap/);
});
