/** Input that would make a careless parser slow or greedy. Each must stay linear and bounded. */
import { rmSync } from "node:fs";
import { join } from "node:path";

import { DIST, goToLastLine, measure } from "./browser.js";
import { run } from "./command.js";
import { MB, write } from "./inputs.js";
import { figure, printTable } from "./table.js";

const MOST_COMMAND_MB = 200;
const MOST_RENDERER_MB = 600;
/** For four times the input. Quadratic work would take sixteen times as long. */
const MOST_GROWTH = 7;

/** Letters, because groups of problems ignore digits. */
const word = (/** @type {number} */ n) => n.toString(20).replace(/./g, (digit) => "ghijklmnopqrstuvwxyz"[parseInt(digit, 20)]);

/** A thousand lines for each piece, numbered on from the last piece. */
const numbered = (/** @type {(n: number) => string} */ line) => (/** @type {number} */ piece) =>
  Array.from({ length: 1000 }, (_, index) => line(piece * 1000 + index)).join("");

/** @type {[title: string, megabytes: number, piece: (count: number) => string][]} */
const CASES = [
  ["50 million empty lines", 50, () => "\n".repeat(MB)],
  ["One line of 500 MB", 500, () => "0123456789".repeat(MB / 10)],
  ["Every line a different error", 100, numbered((n) => `src/main.c:1:1: error: unknown type name ${word(n)}\n`)],
  ["A million sections", 41, numbered((n) => `##[group]Part ${word(n).padEnd(8, "z")}\ndone\n##[endgroup]\n`)],
  ["Sections that never close", 100, numbered((n) => `section_start:1772359200:${word(n)}\r\x1b[0KPart\n`)],
  ["An escape that never ends", 200, (count) => (count === 0 ? "start\n\x1b]0;" : "title".repeat(MB / 5))],
  ["Ten million carriage returns", 240, numbered((n) => `\r[=====>    ] ${String(n).padStart(8)} B`)],
];

/**
 * Returns whether every case stayed within its caps.
 *
 * @param {string} origin Where the viewers are served.
 */
export async function awkward(origin) {
  const rows = [];
  for (const [title, megabytes, piece] of CASES) {
    const report = (/** @type {string} */ path) => run([join(DIST, "whyred"), "report", "--json", path]);
    const quarter = report(write("awkward.log", (megabytes * MB) / 4, piece));
    const path = write("awkward.log", megabytes * MB, piece);
    const { ms = NaN, peakMb = NaN } = report(path);
    const { readyMs = NaN, rendererMb = NaN } = await measure(`${origin}/whyred/`, path, goToLastLine);
    rmSync(path);
    const growth = ms / quarter.ms;
    const isMet = growth <= MOST_GROWTH && peakMb <= MOST_COMMAND_MB && rendererMb <= MOST_RENDERER_MB;
    const cells = [figure(ms, "ms"), figure(growth, "×"), figure(peakMb, "MB"), figure(readyMs, "ms"), figure(rendererMb, "MB")];
    rows.push([title, ...cells, isMet ? "yes" : "no"]);
    console.error(title, ...cells);
  }
  printTable([["Awkward input", "`report`", "Over a quarter of it", "Its peak", "Page to `ready`", "Renderer's peak", "Met"], ...rows]);
  return rows.every((row) => row.at(-1) === "yes");
}
