import { expectAccessible } from "./support/axe.js";
import { githubLog, lineOf } from "./support/logs.js";
import { expect, test } from "./support/viewer.js";

const JEST = ["FAIL ./cart.test.js", "  ● Cart › applies discount", "    Expected: 81", "    Received: 90", "Tests:       1 failed, 1 total"];
const OUTPUT = [
  "apps/web test$ vite",
  "apps/api test$ jest",
  ...JEST.flatMap((line) => ["apps/web test: Error: no source map", `apps/api test: ${line}`]),
  "apps/api test: Failed",
  "apps/web test: Done",
];
const LOG = githubLog([{ run: "pnpm -r test", seconds: 30, output: OUTPUT, exit: 1 }]);

test("one click shows only a task's lines, and the link keeps the choice", async ({ viewer, page }) => {
  await viewer.openUrl(LOG);
  await expect(viewer.verdict).toContainText("81");
  await expect(viewer.line(lineOf(LOG, "Expected: 81")).locator(".prefix")).toHaveText("apps/api test:");
  await page.getByRole("tab", { name: "Tasks" }).click();
  const entries = page.locator(".tasks .entry");
  await expect(entries).toHaveText([/apps\/api test.*failed/, /apps\/web test.*passed/]);

  await entries.first().click();
  await expect(viewer.row("no source map")).toHaveCount(0);
  await expect(viewer.row("outside the filter")).toHaveCount(2);
  await expectAccessible(page);
  await expect(page).toHaveURL(/task=apps\/api%20test/);
  await page.reload();
  await expect(viewer.row("apps/api test")).toHaveCount(JEST.length + 2);
  await expect(viewer.row("no source map")).toHaveCount(0);

  await viewer.button("Task apps/api test ✕").click();
  await expect(viewer.row("no source map")).toHaveCount(JEST.length);
});

test("the Tests panel gives the command that reruns a failure", async ({ viewer, page }) => {
  await viewer.open(LOG);
  await page.getByRole("tab", { name: "Tests" }).click();
  await expect(page.locator(".shared-error")).toContainText("81");
  await viewer.button("Copy").click();
  await expect.poll(() => viewer.clipboard()).toBe("cd apps/api && npx jest cart.test.js -t '^Cart applies discount$'");
  await expectAccessible(page);
});
