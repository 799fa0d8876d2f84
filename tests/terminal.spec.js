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

test("a diagnostic's location links to the commit that was built", async ({ viewer }) => {
  const commit = "0123456789abcdef0123456789abcdef01234567";
  const checkout = ["Syncing repository: acme/tides", "[command]/usr/bin/git remote add origin https://github.com/acme/tides", "[command]/usr/bin/git log -1 --format=%H", commit];
  await viewer.open(githubLog([{ run: "actions/checkout@v4", output: checkout }, { run: "make", output: ["src/a.c:4:1: error: no"], exit: 2 }]));
  await expect(viewer.log.getByRole("link", { name: "src/a.c:4" })).toHaveAttribute("href", `https://github.com/acme/tides/blob/${commit}/src/a.c#L4`);
});
