/** whyred beside its peers and the read ceiling. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { DIST, goToLastLine, measure, searchAndScroll } from "./browser.js";
import { run } from "./command.js";
import { MB, write } from "./inputs.js";
import { figure, medians, printTable } from "./table.js";

/**
 * @param {string} origin Where the viewers are served.
 * @param {{quiet: Buffer, troubled: Buffer, rounds: number}} options
 */
export async function speed(origin, { quiet, troubled, rounds }) {
  const [small, medium, large] = [2, 100, 1000].map((size) => write(`quiet-${size}.log`, size * MB, () => quiet));
  const [failedMedium, failedLarge] = [100, 1000].map((size) => write(`troubled-${size}.log`, size * MB, () => troubled));
  const [whyred, binary] = [`${origin}/whyred/`, join(DIST, "whyred")];
  const median = await medians(
    {
      "bare 1 GB": () => measure(`${origin}/bare/`, large),
      "1 GB": () => measure(whyred, large, searchAndScroll),
      "100 MB": () => measure(whyred, medium, searchAndScroll),
      "2 MB": () => measure(whyred, small),
      "failed 1 GB": () => measure(whyred, failedLarge),
      "failed 100 MB": () => measure(whyred, failedMedium),
      "CodeMirror 100 MB": () => measure(`${origin}/codemirror/`, medium),
      "react-logviewer 100 MB": () => measure(`${origin}/logviewer/`, medium),
      "report 1 GB": () => run([binary, "report", large]),
      "report 100 MB": () => run([binary, "report", medium]),
      "wc 1 GB": () => run(["wc", "-l", large]),
      "lnav 1 GB": () => run(["lnav", "-n", "-q", large]),
    },
    rounds,
  );

  /** @typedef {Parameters<typeof median>} Key */
  const ratio = (/** @type {string} */ title, /** @type {Key} */ ours, /** @type {Key} */ other, /** @type {number} */ most) => {
    const value = median(...ours) / median(...other);
    const times = `${figure(median(...ours), "ms")} / ${figure(median(...other), "ms")}`;
    return [title, times, figure(value, "×"), figure(most, "×"), value <= most ? "yes" : "no"];
  };
  const amount = (/** @type {string} */ title, /** @type {number} */ value, /** @type {string} */ unit, /** @type {number} */ most) =>
    [title, "", figure(value, unit), figure(most, unit), value <= most ? "yes" : "no"];
  const packed = ["index.html", "whyred.js"].map((name) => gzipSync(readFileSync(join(DIST, "site", name))).length);
  printTable([
    ["Measure", "Medians", "Result", "At most", "Met"],
    ratio("1 GB to `ready` / bare read", ["1 GB", "readyMs"], ["bare 1 GB", "readyMs"], 1.8),
    ratio("100 MB to `ready` / CodeMirror", ["100 MB", "readyMs"], ["CodeMirror 100 MB", "readyMs"], 0.4),
    ratio("First rows of 1 GB / of 2 MB", ["1 GB", "firstRowsMs"], ["2 MB", "firstRowsMs"], 1.5),
    ratio("Longest stall at 1 GB / CodeMirror's at 100 MB", ["1 GB", "stallMs"], ["CodeMirror 100 MB", "stallMs"], 0.06),
    ratio("Case-blind search of 1 GB / bare read", ["1 GB", "searchMs"], ["bare 1 GB", "readyMs"], 2),
    amount("Renderer's peak at 1 GB", median("1 GB", "rendererMb"), "MB", 300),
    ratio("`whyred report` on 1 GB / `lnav -n`", ["report 1 GB", "ms"], ["lnav 1 GB", "ms"], 1 / 5),
    ratio("`whyred report` on 1 GB / `wc -l`", ["report 1 GB", "ms"], ["wc 1 GB", "ms"], 3.5),
    amount("Peak of `whyred report` on 1 GB", median("report 1 GB", "peakMb"), "MB", 100),
    ratio("1 GB / 100 MB, in the page", ["1 GB", "readyMs"], ["100 MB", "readyMs"], 12),
    ratio("1 GB / 100 MB, `whyred report`", ["report 1 GB", "ms"], ["report 100 MB", "ms"], 12),
    ratio("Failed logs / quiet log, 1 GB", ["failed 1 GB", "readyMs"], ["1 GB", "readyMs"], 1.5),
    ratio("Failed logs / quiet log, 100 MB", ["failed 100 MB", "readyMs"], ["100 MB", "readyMs"], 2.5),
    amount("The viewer, gzipped", (packed[0] + packed[1]) / 1000, "KB", 1500),
  ]);

  const huge = write("quiet-5000.log", 5000 * MB, () => quiet);
  const once = await medians({ "5 GB": () => measure(whyred, huge, goToLastLine) }, 1);
  const costs = (/** @type {(figure: string) => number} */ of) =>
    [figure(of("readyMs"), "ms"), figure(of("stallMs"), "ms"), figure(of("rendererMb"), "MB"), figure(of("browserMb"), "MB")];
  const viewers = /** @type {const} */ (["100 MB", "CodeMirror 100 MB", "react-logviewer 100 MB", "1 GB", "bare 1 GB"]);
  printTable([
    ["In Chromium", "Ready", "Longest stall", "Renderer's peak", "Browser process's peak"],
    ...viewers.map((name) => [name.replace(/^\d/, "whyred $&"), ...costs((key) => median(name, key))]),
    ["whyred 5 GB, then to the last line (one run)", ...costs((key) => once("5 GB", key))],
  ]);
}
