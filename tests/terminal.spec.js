import { githubLog } from "./support/logs.js";
import { expect, test } from "./support/viewer.js";

const colourOf = (viewer, text) => viewer.log.getByText(text, { exact: true }).evaluate((span) => getComputedStyle(span).color);

test("colour carries across lines and stops at the next step", async ({ viewer }) => {
  await viewer.open(githubLog([{ run: "one", output: ["plain", "\x1b[32mgreen", "still green"] }, { run: "two", output: ["later"] }]));
  await viewer.button("Unfold all").click();
  expect(await colourOf(viewer, "still green")).toBe(await colourOf(viewer, "green"));
  expect(await colourOf(viewer, "green")).not.toBe(await colourOf(viewer, "plain"));
  expect(await colourOf(viewer, "later")).toBe(await colourOf(viewer, "plain"));
});

test("lines look as they did in the terminal, and no escape shows", async ({ viewer }) => {
  const written = ["10%\r55%\r100%", "crlf\r\r", "\x1b[?25l\x1b[38:5:245mgrey\x1b[0m\x1b[?25h", "typo\b\b\bext", "gone\r\x1b[Kkept", "a\x1b[5Gb 漢字"];
  await viewer.open(written.join("\n") + "\n");
  await expect(viewer.log.locator("[data-line]")).toHaveCount(6);
  expect(await viewer.log.locator(".text").allTextContents()).toEqual(["100%", "crlf", "grey", "text", "kept", "a   b 漢字"]);
});

test("web addresses are links, and no other scheme is", async ({ viewer }) => {
  const osc = (target, text) => `\x1b]8;;${target}\x1b\\${text}\x1b]8;;\x1b\\`;
  await viewer.open(`see https://docs.test/a.\n${osc("http://docs.test/b", "guide")}\n${osc("javascript:alert(1)", "trap")} file:///etc/hosts\n`);
  const targets = await viewer.log.locator(".text a").evaluateAll((links) => links.map((link) => [link.textContent, link.href]));
  expect(targets).toEqual([["https://docs.test/a", "https://docs.test/a"], ["guide", "http://docs.test/b"]]);
});

test("a diagnostic's location links to the commit that was built", async ({ viewer }) => {
  const commit = "0123456789abcdef0123456789abcdef01234567";
  const checkout = ["Syncing repository: acme/tides", "[command]/usr/bin/git remote add origin https://github.com/acme/tides", "[command]/usr/bin/git log -1 --format=%H", commit];
  await viewer.open(githubLog([{ run: "actions/checkout@v4", output: checkout }, { run: "make", output: ["src/a.c:4:1: error: no"], exit: 2 }]));
  await expect(viewer.log.getByRole("link", { name: "src/a.c:4" })).toHaveAttribute("href", `https://github.com/acme/tides/blob/${commit}/src/a.c#L4`);
});

test("a log that was cut off says so", async ({ viewer }) => {
  await viewer.open(githubLog([{ run: "make", output: ["working", "still working"] }]).replace(/.*Cleaning up.*\n/, ""));
  await expect(viewer.verdict).toContainText("Cut off");
});
