import { createHash } from "node:crypto";

import AxeBuilder from "@axe-core/playwright";

import { CAUSE, FAILED, lineOf, lines } from "./support/logs.js";
import { LEAKY, PASSED, PASSWORD, expect, linkIn, share, test } from "./support/sharing.js";

/** This was handed out. It may gain company, but must never be edited. */
const VERSION_1 =
  "#v=1&excerpt=eNptj8EKgzAMhl-l5ChF3Nip973BbiJS26hhtUJbN4f47muLGwyWS-BL_v9PNrByQhDQLWR0aeYBODzQaVIh0l6SQR0RWk12iARXCpkoufgo3MCQjf1S5TpxCLgmKTo3O8HszAJpZEF2BqPsOb7i8DYiM9IHlrdK2KNsDtK0ycx_3c4cPBpUKVHUB6z4J6vh0JPzof05oeJwuNSgVE4vVXrh_0GTvKNgRVGwa1pgJ2j2N1TZVSI";

test("a dropped log is opened, searched and shared with no request beyond the viewer's own files", async ({ server, colleague }) => {
  const sender = await colleague(`${server.origin}/`, "empty");
  await sender.choose({ "build.log": FAILED });
  await sender.state("ready");
  await sender.search.fill("harmonic_t");
  await sender.matches(1);
  const dialog = await share(sender, "Excerpt");
  const link = await linkIn(dialog);
  await dialog.getByRole("button", { name: "Copy link" }).click();
  await expect(dialog).toBeHidden();
  expect(await sender.clipboard()).toBe(link);
  await share(sender, "One file");
  await Promise.all([sender.page.waitForEvent("download"), sender.button("Save as HTML").click()]);
  expect(sender.requests).toEqual([`${server.origin}/`, `${server.origin}/whyred.js`]);

  const other = await colleague(link);
  await expect(other.verdict).toHaveAttribute("data-verdict", "failed");
  await expect(other.verdict).toContainText("harmonic_t");
  await expect(other.line(lineOf(FAILED, CAUSE))).toContainText(CAUSE);
  await expect(other.line(lineOf(FAILED, CAUSE))).toBeInViewport();
  await expect(other.page.getByText("This is an excerpt of build.log")).toBeVisible();
});

test("an excerpt of a run that passed says where the time went", async ({ viewer, colleague }) => {
  await viewer.open(PASSED);
  await expect((await colleague(await linkIn(await share(viewer, "Excerpt")))).verdict).toContainText("Passed in 1m 30s.");
});

test("a long selection is cut to what fits in 8,000 characters, and says so", async ({ viewer, page, colleague }) => {
  const log = lines(3000, (n) => `<b>${createHash("sha256").update(String(n)).digest("base64")}</b> ${"ab ".repeat(n % 5)}`);
  await viewer.open(log.join("\n"));
  await page.evaluate(() => (location.hash = "#L1000-L2900"));
  await expect(viewer.line(1000)).toBeInViewport();
  const dialog = await share(viewer, "Excerpt");
  await expect(dialog).toContainText("No more fit in a link");
  const link = await linkIn(dialog);
  expect(link.length).toBeLessThan(8000);
  expect(link.length).toBeGreaterThan(7500);
  await expect((await colleague(link)).line(1000)).toContainText(log[999].trim());
});

test("secrets are masked in excerpts and in Markdown unless the sender says otherwise", async ({ viewer, page, colleague }) => {
  await viewer.open(LEAKY.replace(CAUSE, `${CAUSE} at https://bot:${PASSWORD}@git.test/`));
  await viewer.button("Copy cause").click();
  await expect.poll(() => viewer.clipboard()).toContain("https://bot:***@git.test/");
  expect(await viewer.clipboard()).not.toContain(PASSWORD);

  const dialog = await share(viewer, "Markdown");
  await expect(dialog.getByRole("textbox")).toHaveValue(await viewer.clipboard());
  await viewer.button("Excerpt").click();
  await expect(dialog).toContainText("Likely secrets are masked in 2 lines");
  await expect(dialog).not.toContainText(PASSWORD);
  const masked = await colleague(await linkIn(dialog));
  await expect(masked.line(lineOf(LEAKY, PASSWORD))).toContainText("bot:***@");
  expect(await masked.page.content()).not.toContain(PASSWORD);

  await page.getByLabel("Mask likely secrets").uncheck();
  await expect(dialog).toContainText("gives away likely secrets in 2 lines");
  await expect((await colleague(await linkIn(dialog))).line(lineOf(LEAKY, PASSWORD))).toContainText(PASSWORD);
});

test("a link to a local viewer is called useless, and a public viewer is remembered", async ({ viewer, page }) => {
  await viewer.open(FAILED);
  const dialog = await share(viewer, "Excerpt");
  await expect(dialog).toContainText("works only on this computer");
  await page.getByLabel("Public viewer").fill("https://logs.example.test/whyred/");
  await expect(dialog).not.toContainText("works only on this computer");

  await viewer.open(FAILED);
  expect(await linkIn(await share(viewer, "Excerpt"))).toMatch(/^https:\/\/logs\.example\.test\/whyred\/#v=1&excerpt=/);
});

test("a signed address is warned of, and stays out of Markdown", async ({ viewer, colleague }) => {
  await viewer.openUrl(FAILED, `${encodeURIComponent("?X-Amz-Signature=3f9a0c1d2e4b5a6978")}#L20`);
  const dialog = await share(viewer, "Link");
  await expect(dialog).toContainText("The address is signed");
  await expect((await colleague(await linkIn(dialog))).line(20)).toHaveAttribute("aria-selected", "true");
  await viewer.button("Markdown").click();
  await expect(dialog.getByRole("textbox")).toHaveValue(/harmonic_t/);
  await expect(dialog.getByRole("textbox")).not.toHaveValue(/3f9a0c/);
});

test("a version 1 excerpt opens, and says so when it is cut short", async ({ server, colleague }) => {
  const other = await colleague(`${server.origin}/${VERSION_1}`);
  await expect(other.line(40_000_001)).toContainText("error: no tide table");
  await other.choose({ "build.log": FAILED });
  await expect(other.verdict).toContainText("harmonic_t");
  await other.page.goBack();
  await expect(other.line(40_000_001)).toBeVisible();
  await expect((await colleague(`${server.origin}/${VERSION_1.slice(0, -9)}`, "error")).alert).toContainText("damaged");
});

test("axe finds nothing serious in the Share dialog or an excerpt", async ({ viewer, page }) => {
  const faults = async () => (await new AxeBuilder({ page }).analyze()).violations.filter(({ impact }) => /serious|critical/.test(impact));
  await viewer.open(LEAKY);
  const link = await linkIn(await share(viewer, "Excerpt"));
  expect(await faults()).toEqual([]);
  await page.goto(link);
  await expect(page.getByText("This is an excerpt")).toBeVisible();
  expect(await faults()).toEqual([]);
});
