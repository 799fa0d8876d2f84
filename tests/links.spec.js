import { CAUSE, FAILED, lineOf, plain } from "./support/logs.js";
import { PASSED, expect, tarOf, test } from "./support/sharing.js";

const steps = (page) => page.evaluate(() => history.length);

test("the address restores the file, the lines, the search and the folds", async ({ viewer, server, page, colleague }) => {
  server.routes.set("/run.tar", tarOf({ "a.log": PASSED, "b & c.log": FAILED }));
  await viewer.visit("?log=run.tar");
  await viewer.state("ready");
  await expect(page).toHaveURL(/\?log=run\.tar$/);
  await page.keyboard.press("Home");
  await viewer.row("Run ./configure").click();
  await viewer.line(12).getByRole("link").click();
  await viewer.line(14).getByRole("link").click({ modifiers: ["Shift"] });
  await viewer.search.fill("#13");
  await expect(page).toHaveURL(/#L12-L14&v=1&file=b%20%26%20c\.log&q=%2313&open=2&sum=/);

  const other = await colleague(page.url());
  await expect(other.line(14)).toHaveAttribute("aria-selected", "true");
  await expect(other.line(12)).toBeInViewport();
  await expect(other.search).toHaveValue("#13");
  await expect(other.page.getByText("has changed")).toHaveCount(0);
  expect(other.page.url()).toBe(page.url());

  const passed = await colleague(`${server.origin}/?log=run.tar#v=1&file=a.log`);
  await expect(passed.verdict).toHaveAttribute("data-verdict", "passed");
  const missing = await colleague(`${server.origin}/?log=run.tar#L3&v=1&file=gone.log`);
  await expect(missing.page.getByText("The link names “gone.log”, which is not there")).toBeVisible();
});

test("a link keeps the timeline's range", async ({ viewer, page, colleague }) => {
  const timeline = ({ page }) => page.getByRole("region", { name: "Timeline" });
  await viewer.openUrl(FAILED);
  await timeline(viewer).getByRole("application").locator("canvas").dblclick({ position: { x: 400, y: 27 } });
  await expect(page).toHaveURL(/time=\d+,\d+/);
  const range = page.url().match(/time=(\d+),(\d+)/).slice(1).map(Number);
  expect(range[1] - range[0]).toBeLessThan(500_000);
  const shown = await timeline(await colleague(page.url())).getAttribute("data-view");
  expect(shown.split(" ").map(Number)).toEqual(range);
});

test("Back and Forward retrace places, and typing is one step", async ({ viewer, page }) => {
  await viewer.openUrl(plain(500));
  const before = await steps(page);
  for (const line of [5, 9]) {
    await viewer.line(line).getByRole("link").click();
    await expect(page).toHaveURL(new RegExp(`#L${line}&`));
  }
  const typed = "juniper kelp larch moss nettle oak pine";
  await viewer.search.pressSequentially(typed);
  await expect.poll(() => decodeURIComponent(page.url())).toContain(`q=${typed}`);
  expect(await steps(page)).toBe(before + 3);

  await page.goBack();
  await expect(viewer.search).toHaveValue("");
  await page.goBack();
  await expect(viewer.line(5)).toHaveAttribute("aria-selected", "true");
  await page.goForward();
  await expect(viewer.line(9)).toHaveAttribute("aria-selected", "true");
  await page.evaluate(() => (location.hash = "#L400"));
  await expect(viewer.line(400)).toBeInViewport();
  expect(viewer.server.requests.filter((path) => path === "/build.log")).toHaveLength(1);
});

test("a dropped file takes the old log out of the address, and Back and Forward bring each back", async ({ viewer, page }) => {
  await viewer.openUrl(FAILED);
  await viewer.choose({ "green.log": PASSED });
  await expect(page).toHaveURL(`${viewer.server.origin}/`);
  await page.goBack();
  await expect(viewer.verdict).toHaveAttribute("data-verdict", "failed");
  await page.goForward();
  await expect(viewer.verdict).toHaveAttribute("data-verdict", "passed");
});

test("a link says when its log has changed", async ({ viewer, server, page, colleague }) => {
  await viewer.openUrl(plain(50));
  await viewer.line(7).getByRole("link").click();
  await expect(page).toHaveURL(/sum=/);
  server.routes.set("/build.log", plain(50).replace("#30", "#03"));
  await expect((await colleague(page.url())).page.getByText("may point to other lines")).toBeVisible();
});

test("a link lands on line 40 million", async ({ viewer }) => {
  test.slow();
  await viewer.openUrl(Buffer.concat([Buffer.alloc(39_999_999, "\n"), Buffer.from("the needle\nthe end\n")]), "#L40000000");
  await expect(viewer.line(40_000_000)).toContainText("the needle");
  await expect(viewer.line(40_000_000)).toBeInViewport();
});

test("where line breaks were restored, a link goes by the original's bytes", async ({ viewer, page, colleague }) => {
  await viewer.openUrl(FAILED.replaceAll("\n", " "));
  const line = lineOf(FAILED, CAUSE);
  await viewer.line(line).getByRole("link").click();
  await expect(page).toHaveURL(/bytes=\d+,\d+/);
  const other = await colleague(page.url().replace(`#L${line}`, "#L3"));
  await expect(other.line(line)).toHaveAttribute("aria-selected", "true");

  await viewer.button("Show the original").click();
  await expect(page).toHaveURL(/#v=1&original=1$/);
  await page.reload();
  await expect(viewer.button("Show the repaired log")).toBeVisible();
});

test("a damaged link and a newer one say so, and the log still opens", async ({ server, colleague }) => {
  server.routes.set("/build.log", FAILED);
  for (const [fragment, words] of [["#L12-", "damaged"], ["#L12&v=2", "newer whyred"]]) {
    const other = await colleague(`${server.origin}/?log=build.log${fragment}`, "error");
    await expect(other.alert).toContainText(words);
    await expect(other.verdict).toContainText("harmonic_t");
  }
});

test("the query gives several logs, a format and a passing run, and a link keeps them", async ({ viewer, server, page }) => {
  server.routes.set("/red.log", FAILED).set("/other.log", plain(9)).set("/green.log", FAILED.replace(CAUSE, "fine"));
  const query = "?log=other.log&log=red.log&baseline=green.log&format=github-actions";
  const line = lineOf(FAILED, CAUSE);
  await viewer.visit(`${query}#v=1&input=2&new=1`);
  await viewer.state("ready");
  await expect(viewer.line(line)).toBeInViewport();
  await expect(viewer.line(line - 1)).toHaveCount(0);
  await viewer.line(line).getByRole("link").click();
  await expect.poll(() => page.url()).toContain(`${query}#L${line}&v=1&input=2&new=1`);
});
