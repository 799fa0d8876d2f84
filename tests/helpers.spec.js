import { zip } from "./support/inputs.js";
import { CAUSE, githubLog } from "./support/logs.js";
import { expect, test } from "./support/viewer.js";

const RULES = "version = 1\n[[rule]]\npattern = '^Deploy refused'\nkind = 'deploy'";
const ENDINGS = [CAUSE, "Deploy refused by the gate", "built"];
const job = (n) => githubLog([{ run: "make", seconds: 60 + n, output: ["building", ENDINGS[n % 3], "leaving"], exit: n % 3 < 2 ? 2 : 0 }]);
const RUN = zip(Object.fromEntries(Array.from({ length: 120 }, (_, n) => [`job-${n}.txt`, job(n)])));

/** Runs first in every worker. One that starts a helper pauses until that is prepared, or it would read these small jobs alone. */
function prelude(cores, doHelpersFail) {
  Object.defineProperty(navigator, "hardwareConcurrency", { value: cores });
  let prepared = Promise.resolve();
  self.Worker = class extends Worker {
    constructor(url) {
      super(url);
      prepared = new Promise((resolve) => this.addEventListener("message", resolve));
    }
  };
  const post = MessagePort.prototype.postMessage;
  MessagePort.prototype.postMessage = function (message) {
    prepared.then(() => setTimeout(() => post.call(this, message)));
  };
  self.addEventListener("message", (event) => {
    if (!event.data[1]?.endsWith("Copy")) return;
    console.log("lent");
    if (!doHelpersFail) return;
    event.stopImmediatePropagation();
    throw new Error("The helper fails.");
  });
}

/** Does `use` with no helper, with three, and with one that fails. It must return the same each time. */
async function expectNoDifference(viewer, page, use) {
  const [script, start] = [viewer.server.routes.get("/whyred.js").toString(), "self.onunhandledrejection ="];
  let [lent, alone] = [0, undefined];
  page.on("console", (message) => (lent += Number(message.text() === "lent")));
  for (const [cores, doHelpersFail] of [[1, false], [4, false], [2, true]]) {
    viewer.server.routes.set("/whyred.js", script.replace(start, `(${prelude})(${cores}, ${doHelpersFail}); ${start}`));
    lent = 0;
    const said = await use(viewer, page);
    await expect.poll(() => page.workers().length).toBe(1);
    alone ??= said;
    expect([said, lent > 0]).toEqual([alone, cores > 1]);
  }
}

/** Opens the run, and then a late job of it. */
async function readRun(viewer, page) {
  viewer.server.routes.set("/rules.toml", RULES);
  await viewer.openUrl(RUN, "&rules=rules.toml");
  await expect(page.getByRole("tabpanel")).toContainText("80 of 120 jobs failed");
  const list = await page.getByRole("tabpanel").innerText();
  await page.getByLabel("Find a job").fill("job-49");
  await viewer.button("job-49.txt").click();
  await expect(viewer.row("Deploy refused")).toBeInViewport();
  await expect(viewer.verdict).toContainText("Deploy refused");
  return [list, await viewer.verdict.innerText()];
}

test("helper workers change nothing about a large run, even when they fail, and end afterwards", async ({ viewer, page }) => {
  await expectNoDifference(viewer, page, readRun);
});

test("they change nothing about a search of a large log", async ({ viewer, page }) => {
  test.slow();
  const log = `${`${"compiling ".repeat(100)}\n`.repeat(999)}a needle\n`.repeat(80);
  await expectNoDifference(viewer, page, async () => {
    await viewer.openUrl(log);
    await page.getByRole("button", { name: /regular expression/i }).click();
    await viewer.search.fill("Ne+dle");
    await expect(page.locator("[data-matches]")).toHaveAttribute("data-matches", "80");
    await viewer.search.press("Shift+Enter");
    await expect(page.locator(".row.cursor")).toContainText("a needle");
    return page.locator(".row.cursor").getAttribute("data-line");
  });
});
