/** What a comparison adds to opening two logs. */
import { join } from "node:path";

import { DIST, measure, until } from "./browser.js";
import { run } from "./command.js";
import { MB, write } from "./inputs.js";
import { figure, medians, printTable } from "./table.js";

/**
 * @param {string} origin Where the viewers are served.
 * @param {{quiet: Buffer, troubled: Buffer, rounds: number}} options
 */
export async function comparing(origin, { quiet, troubled, rounds }) {
  const rows = [["Two logs of 500 MB", "Opening both", "Opening and comparing", "Result", "Peak"]];
  for (const [name, text] of Object.entries({ quiet, failed: troubled })) {
    const rerun = Buffer.from(text.toString("latin1").replace(/^20\d\d-/gm, "2040-"), "latin1");
    const [log, baseline] = [text, rerun].map((bytes, index) => write(`compared-${index}.log`, 500 * MB, () => bytes));
    const report = [join(DIST, "whyred"), "report"];
    const median = await medians(
      {
        both: () => run([...report, log, baseline]),
        compared: () => run([...report, "--baseline", baseline, log]),
        page: () =>
          measure(`${origin}/whyred/`, log, async (page) => {
            await page.getByRole("button", { name: "Compare", exact: true }).click();
            await page.getByLabel("Passing run", { exact: true }).setInputFiles(baseline);
            await until(page, ".banner.compared");
          }),
      },
      rounds,
    );
    const row = (/** @type {string} */ where, /** @type {number} */ both, /** @type {number} */ compared, /** @type {number} */ peak) =>
      [`${where}, ${name} logs`, figure(both, "ms"), figure(compared, "ms"), figure(compared / both, "×"), figure(peak, "MB")];
    rows.push(row("`report --baseline`", median("both", "ms"), median("compared", "ms"), median("compared", "peakMb")));
    const opening = median("page", "readyMs");
    rows.push(row("The page", 2 * opening, opening + median("page", "comparedMs"), median("page", "rendererMb")));
  }
  printTable(rows);
}
