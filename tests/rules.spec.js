import { githubLog } from "./support/logs.js";
import { expect, test } from "./support/viewer.js";

const WHY = "The tide tables are older than a day";
const LOG = githubLog([{ run: "./publish", output: ["tables are stale", "error: giving up"], exit: 1 }]);
const RULES = `version = 1\n\n[[rule]]\nname = "stale"\npattern = '^tables are stale'\nwhy = "${WHY}."\n`;
const BAD = RULES.replace("^tables", "^(tables");

test("dropped rules apply to the open log and to later ones, until they are taken away", async ({ viewer, page }) => {
  await viewer.open(LOG);
  await expect(viewer.verdict).toContainText("giving up");
  await viewer.choose({ "team.toml": RULES });
  await expect(viewer.verdict).toContainText(WHY);
  await viewer.choose({ "next.log": LOG });
  await expect(page).toHaveTitle(/next\.log/);
  await expect(viewer.verdict).toContainText(WHY);
  await viewer.button("View").click();
  await viewer.button("Stop using the rules in team.toml").click();
  await expect(viewer.verdict).toContainText("giving up");
});

test("rules saved as UTF-16 can come with the log", async ({ viewer }) => {
  await viewer.visit();
  await viewer.state("empty");
  await viewer.choose({ "TEAM.TOML": Buffer.from(`\ufeff${RULES}`, "utf16le"), "build.log": LOG });
  await expect(viewer.verdict).toContainText(WHY);
});

test("bad rules get their line, and the earlier ones stay", async ({ viewer, page }) => {
  viewer.server.routes.set("/team.toml", RULES);
  await viewer.openUrl(LOG, "&rules=team.toml");
  await expect(viewer.verdict).toContainText(WHY);
  await viewer.choose({ "bad.toml": BAD, "next.log": LOG });
  await expect(viewer.alert).toContainText("bad.toml: line 5:");
  await expect(page).toHaveTitle(/next\.log/);
  await expect(viewer.verdict).toContainText(WHY);
});

for (const [name, message] of [["bad.toml", "bad.toml: line 5:"], ["gone.toml", "gone.toml: The server answered 404"]]) {
  test(`a link that names ${name} says what is wrong, and still opens its log`, async ({ viewer, server }) => {
    server.routes.set("/bad.toml", BAD).set("/build.log", LOG);
    await viewer.visit(`?log=build.log&rules=${name}`);
    await expect(viewer.verdict).toContainText("giving up");
    await expect(viewer.row("giving up")).toBeVisible();
    await expect(viewer.alert).toContainText(message);
  });
}
