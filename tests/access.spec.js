import { expectAccessible } from "./support/axe.js";
import { CAUSE, FAILED, lineOf } from "./support/logs.js";
import { expect, test } from "./support/viewer.js";

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing serious in the ${colorScheme} theme`, async ({ viewer, page }) => {
    await page.emulateMedia({ colorScheme });
    await viewer.visit();
    await viewer.state("empty");
    await expectAccessible(page);
    await viewer.button("Open a sample").click();
    await viewer.state("ready");
    await expect(page.getByText("Likely causes")).toBeVisible();
    await expectAccessible(page);
    await page.getByRole("tab", { name: "Outline" }).click();
    await viewer.button("Filter").click();
    await viewer.button("View").click();
    await expectAccessible(page);
  });
}

test("the keyboard reaches every row, fold, problem and section", async ({ viewer, page }) => {
  await viewer.open(FAILED);
  const cause = lineOf(FAILED, CAUSE);
  const press = async (key, row) => {
    await page.keyboard.press(key);
    await expect(viewer.log).toHaveAttribute("aria-activedescendant", await row.first().getAttribute("id"));
    await expect(row.first()).toBeInViewport();
  };
  await press("ArrowUp", viewer.line(cause - 1));
  await press("e", viewer.line(cause));
  await press("e", viewer.line(cause + 1));
  await press("Home", viewer.row("Set up job"));
  await press("]", viewer.row("Run ./configure"));
  await page.keyboard.press("Enter");
  await expect(viewer.line(8)).toBeVisible();
  await page.keyboard.press("z");
  await expect(viewer.line(8)).toHaveCount(0);
  await press("c", viewer.line(cause));
  await press("Shift+ArrowDown", viewer.line(cause + 1));
  await expect(viewer.log.locator("[aria-selected=true]")).toHaveCount(2);
  await press("End", viewer.row("Complete job"));

  await page.keyboard.press("?");
  await expect(page.getByRole("dialog")).toContainText("Go to line");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await page.keyboard.press("/");
  await expect(viewer.search).toBeFocused();
});

test("preferences are remembered", async ({ viewer, page }) => {
  await viewer.openUrl(FAILED);
  await viewer.button("View").click();
  await page.getByLabel("Theme").selectOption({ label: "Dark" });
  await page.getByRole("combobox", { name: /^Time/ }).selectOption({ label: "UTC" });
  await page.getByRole("separator", { name: "Width of the side panel" }).press("ArrowRight");
  await page.reload();
  await viewer.state("ready");
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await expect(viewer.line(lineOf(FAILED, CAUSE))).toContainText("10:09:59");
  expect((await page.getByRole("region", { name: "Side panel" }).boundingBox()).width).toBe(364);
});

test("blocked storage breaks nothing", async ({ viewer, page }) => {
  await page.addInitScript(() =>
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("blocked", "SecurityError");
      },
    }),
  );
  await viewer.open(FAILED);
  await page.keyboard.press("w");
  await expect(viewer.button("Wrap long lines")).toHaveAttribute("aria-pressed", "true");
});

test("a phone shows the verdict and the cause, and the panel on request", async ({ viewer, page }) => {
  await page.setViewportSize({ width: 375, height: 700 });
  await viewer.open(FAILED);
  await expect(viewer.verdict).toBeInViewport({ ratio: 1 });
  await expect(viewer.line(lineOf(FAILED, CAUSE))).toBeInViewport({ ratio: 0.99 });
  await viewer.button("Side panel").click();
  await page.getByRole("tabpanel").getByRole("button", { name: /exit code 2/ }).click();
  await expect(page.getByRole("tabpanel")).toBeHidden();
  await expect(viewer.row("exit code 2")).toBeInViewport();
});
