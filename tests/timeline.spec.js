import { CAUSE, FAILED, distinct, githubLog, lineOf, lines, plain } from "./support/logs.js";
import { expect, test } from "./support/viewer.js";

/** The middles of the chart's axis and rows, in pixels from its top. The strip is counted from its foot. */
const [AXIS, FIRST_ROW, SECOND_ROW, STRIP] = [9, 27, 46, -12];

/** 100 s of configuring, then 300 s of tests, of which 240 s is one silence. */
const PASSED = githubLog([
  { run: "./configure", seconds: 100, output: lines(100, distinct) },
  { run: "./ci", seconds: 60, output: [...lines(59, (n) => distinct(n + 100)), "+ ./bench --all"] },
]).replace(/.*Cleaning up/, "2026-03-01T10:06:40.0000000Z bench is done\n2026-03-01T10:06:40.0000000Z Cleaning up");

class Timeline {
  constructor(page) {
    this.page = page;
    this.whole = page.getByRole("region", { name: "Timeline" });
    this.plot = this.whole.getByRole("application");
    this.tip = this.whole.locator(".timeline-tip");
  }

  /** The point at `share` of the width. */
  async at(share, y) {
    await expect(this.whole).toHaveAttribute("data-view");
    const box = await this.plot.locator("canvas").boundingBox();
    return [box.x + share * box.width, box.y + (y < 0 ? box.height + y : y)];
  }

  async hover(share, y) {
    const [left, top] = await this.at(share, y);
    await this.page.mouse.move(left, top);
  }

  async click(share, y, clickCount = 1) {
    const [left, top] = await this.at(share, y);
    await this.page.mouse.click(left, top, { clickCount });
  }

  async drag(from, to, y) {
    await this.hover(from, y);
    await this.page.mouse.down();
    await this.hover((from + to) / 2, y);
    await this.hover(to, y);
    await this.page.mouse.up();
  }

  /** Waits until the axis reaches between these seconds. */
  shows(from, to) {
    const seconds = async () => (await this.whole.getAttribute("data-view"))?.split(" ").map((ms) => Math.round(Number(ms) / 1000));
    return expect.poll(seconds).toEqual([from, to]);
  }
}

test("a log that passed leads with where the time went", async ({ viewer, page }) => {
  await viewer.open(PASSED);
  await expect(viewer.verdict).toContainText("Passed in 6m 40s");
  await expect(viewer.verdict).toContainText("4m 00s of it was one silence, in ./bench --all");
  const slowest = page.locator(".slowest");
  await expect(slowest.locator(".entry").first()).toContainText("./bench --all");
  await slowest.getByRole("button", { name: "bench is done" }).click();
  await expect(viewer.line(lineOf(PASSED, "bench is done"))).toBeInViewport();
  await expect(viewer.line(lineOf(PASSED, "+ ./bench"))).toContainText("silent for 4m 00s");
});

test("hovering tells name, duration, share and start, and a click goes to the line", async ({ viewer, page }) => {
  const timeline = new Timeline(page);
  await viewer.open(FAILED);
  await timeline.hover(0.4, FIRST_ROW);
  await expect(timeline.tip).toContainText("Run ./fetch-data");
  await expect(timeline.tip).toContainText("6m 40s · 67% of the time · starts at 1:00");
  await expect(viewer.row("Run ./configure")).not.toBeInViewport();
  await timeline.click(0.05, FIRST_ROW);
  await expect(viewer.row("Run ./configure")).toBeInViewport();
  await expect(viewer.line(lineOf(FAILED, distinct(1)))).toBeInViewport();
  await timeline.click(30.1 / 600, AXIS);
  await expect(viewer.log.locator(".cursor")).toContainText(/0:(29|30)/);
  await timeline.click(598 / 600, STRIP);
  await expect(viewer.line(lineOf(FAILED, CAUSE))).toBeInViewport();
});

test("scrolling the log moves the marker", async ({ viewer, page }) => {
  const marker = async () => Number(await new Timeline(page).whole.getAttribute("data-marker"));
  await viewer.open(FAILED);
  await expect.poll(marker).toBeGreaterThan(460_000);
  await viewer.log.hover();
  await page.mouse.wheel(0, -100_000);
  await expect.poll(marker).toBe(0);
});

test("the mouse zooms, pans and resets", async ({ viewer, page }) => {
  const timeline = new Timeline(page);
  await viewer.open(FAILED);
  await timeline.shows(0, 600);
  await timeline.hover(0.5, FIRST_ROW);
  await page.mouse.wheel(0, -480);
  await timeline.shows(225, 375);
  await timeline.drag(0.6, 0.4, AXIS);
  await timeline.shows(255, 405);
  await viewer.button("Reset zoom").click();
  await timeline.shows(0, 600);
  await timeline.click(0.4, FIRST_ROW, 2);
  await timeline.shows(48, 472);
});

test("the keyboard zooms, pans, moves among bars and goes to one", async ({ viewer, page }) => {
  const timeline = new Timeline(page);
  await viewer.open(FAILED);
  await timeline.shows(0, 600);
  await timeline.plot.press("w");
  await timeline.shows(150, 450);
  await timeline.plot.press("d");
  await timeline.shows(210, 510);
  await timeline.plot.press("0");
  await timeline.shows(0, 600);
  await timeline.plot.press("ArrowRight");
  await expect(timeline.tip).toContainText("Run ./fetch-data");
  await timeline.plot.press("ArrowLeft");
  await expect(timeline.tip).toContainText("Run ./configure");
  await timeline.plot.press("Enter");
  await expect(viewer.row("Run ./configure")).toBeInViewport();
});

test("dragging a range filters the log to it, and Escape brings the rest back", async ({ viewer, page }) => {
  const timeline = new Timeline(page);
  await viewer.open(PASSED);
  await timeline.drag(40.5 / 400, 50.5 / 400, FIRST_ROW);
  const shown = () => viewer.log.locator(".line .text").allTextContents();
  await expect.poll(shown).toEqual(lines(10, (n) => distinct(n + 40)));
  await page.keyboard.press("Escape");
  await expect(viewer.row("outside the filter")).toHaveCount(0);
});

test("several logs are lanes on one clock, and a click opens one", async ({ viewer, page }) => {
  const timeline = new Timeline(page);
  await viewer.visit();
  await viewer.state("empty");
  const late = githubLog([{ run: "./deploy", seconds: 500, output: ["sent"] }], "2026-03-01T10:05:00Z");
  await viewer.choose({ "build.log": FAILED, "deploy.log": late });
  await viewer.state("ready");
  await timeline.shows(0, 800);
  await expect(timeline.whole).toContainText("On one clock");
  await timeline.hover(0.9, SECOND_ROW);
  await expect(timeline.tip).toContainText("8m 20s · 63% of the time · starts at 5:00");
  await timeline.click(0.9, SECOND_ROW);
  await expect(viewer.row("Run ./deploy")).toBeVisible();
  await timeline.shows(0, 800);
  await viewer.button("Time in this log").click();
  await timeline.shows(0, 500);
  await viewer.button("All logs as lanes").click();
  await timeline.shows(0, 800);
  await timeline.click(0.1, FIRST_ROW, 2);
  await timeline.shows(0, 600);
  await expect(viewer.verdict).toContainText(CAUSE);
});

test("of many lanes the longest shows first, then that of the log chosen, and the rest on request", async ({ viewer, page }) => {
  const timeline = new Timeline(page);
  await viewer.visit();
  await viewer.state("empty");
  const job = (n) => [`job-${n}.log`, githubLog([{ run: "./job", seconds: 100 * n, output: ["done"] }])];
  await viewer.choose(Object.fromEntries(lines(9, job)));
  await viewer.state("ready");
  await timeline.shows(0, 900);
  await timeline.hover(0.05, FIRST_ROW);
  await expect(timeline.tip).toContainText("job-9.log");
  await viewer.button(/job-2/).click();
  await expect(viewer.verdict).toContainText("Passed in 3m 20s");
  await timeline.hover(0.05, STRIP);
  await expect(timeline.tip).toContainText("job-2.log");
  await viewer.button("3 more rows").click();
  await timeline.hover(0.05, FIRST_ROW);
  await expect(timeline.tip).toContainText("job-9.log");
});

test("a baseline is drawn above the log, and its steps lead to their matches", async ({ viewer, page }) => {
  const timeline = new Timeline(page);
  const steps = [
    { run: "./configure", seconds: 660, output: lines(300, distinct) },
    { run: "./fetch-data", seconds: 40, output: ["fetched the tables"] },
  ];
  viewer.server.routes.set("/green.log", githubLog(steps));
  await viewer.openUrl(FAILED, "&baseline=green.log");
  await timeline.shows(0, 700);
  await timeline.hover(0.4, SECOND_ROW);
  await expect(timeline.tip).toContainText("40s in the baseline: now 6m 00s slower");
  await timeline.click(0.4, FIRST_ROW);
  await expect(timeline.tip).toContainText("Baseline: ✓ Run ./configure");
  await expect(viewer.row("Run ./configure")).toBeInViewport();
});

test("a log with no clock is drawn by lines, and says so", async ({ viewer, page }) => {
  const timeline = new Timeline(page);
  await viewer.open(`+ ./configure\n${plain(99)}+ make\n${plain(299)}`);
  await expect(timeline.whole).toContainText("No clock: drawn by lines");
  await timeline.hover(0.5, FIRST_ROW);
  await expect(timeline.tip).toHaveText("make75% of the lines · lines 101 to 400");
});

test.describe("in New York", () => {
  test.use({ timezoneId: "America/New_York" });

  test("the gutter tells the time in each mode", async ({ viewer, page }) => {
    await viewer.open(PASSED);
    await page.locator(".slowest").getByRole("button", { name: "bench is done" }).click();
    const time = viewer.line(lineOf(PASSED, "bench is done")).locator(".time");
    for (const shown of ["6:40", "+4m 00s", "2026-03-01T10:06:40.0000000Z", "10:06:40", "05:06:40", ""]) {
      await expect(time).toHaveText(shown);
      await page.keyboard.press("t");
    }
  });
});

test("a frame of 100,000 sections takes no more drawing than its pixels", async ({ viewer, page }) => {
  const timeline = new Timeline(page);
  const at = (second) => new Date(Date.UTC(2026, 2, 1, 0, 0, second)).toISOString().replace("Z", "0000Z");
  await viewer.open(lines(100_000, (n) => `${at(n - 1)} ##[group]Run ./step ${n}\n${at(n)} ##[endgroup]\n`).join(""));
  await timeline.shows(0, 100_000);
  await page.evaluate(() => {
    const context = CanvasRenderingContext2D.prototype;
    const { clearRect, fillRect } = context;
    let rectangles = 0;
    context.clearRect = function (...area) {
      rectangles = 0;
      clearRect.apply(this, area);
    };
    context.fillRect = function (...area) {
      const most = document.body.dataset;
      most.rectangles = String(Math.max(Number(most.rectangles ?? 0), ++rectangles));
      fillRect.apply(this, area);
    };
  });
  for (let step = 0; step < 12; step++) await timeline.plot.press("w");
  await timeline.shows(49_988, 50_012);
  await timeline.hover(0.52, FIRST_ROW);
  await expect(timeline.tip).toContainText("Run ./step 50001");
  const rectangles = Number(await page.locator("body").getAttribute("data-rectangles"));
  expect(rectangles).toBeGreaterThan(20);
  expect(rectangles).toBeLessThan(2 * page.viewportSize().width);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 800 }, hasTouch: true });

  test("a tap goes to the section, and two fingers zoom", async ({ viewer, page }) => {
    const timeline = new Timeline(page);
    await viewer.open(FAILED);
    const [left, y] = await timeline.at(0.05, FIRST_ROW);
    await page.touchscreen.tap(left, y);
    await expect(viewer.row("Run ./configure")).toBeInViewport();
    const [middle] = await timeline.at(0.5, FIRST_ROW);
    const screen = await page.context().newCDPSession(page);
    const fingers = (apart) => [-1, 1].map((side) => ({ x: middle + side * apart, y, id: side + 1 }));
    await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(30) });
    for (const apart of [60, 90, 120]) await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(apart) });
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await timeline.shows(225, 375);
  });
});
