/** Logs made up for the tests. */

/**
 * `count` lines from `make(n)`, where n counts from 1.
 *
 * @param {number} count
 * @param {(n: number) => string} make
 */
export function lines(count, make) {
  return Array.from({ length: count }, (_, index) => make(index + 1));
}

const WORDS = "amber birch cedar dune elm fern gorse heath iris juniper kelp larch moss nettle oak pine reed".split(" ");

/** A line unlike its neighbours, so that it is never folded as noise. */
export function distinct(/** @type {number} */ n) {
  const words = lines(2 + (n % 7), (place) => WORDS[(n * (place * 2 + 1) + Math.floor(n / 17) * place) % WORDS.length]);
  return `${words.join(" ")} #${n}`;
}

export function plain(/** @type {number} */ count) {
  return lines(count, distinct).join("\n") + "\n";
}

/**
 * A GitHub Actions log. Each step's output is spread over its time.
 *
 * @param {{run: string, seconds?: number, output?: string[], exit?: number}[]} steps
 */
export function githubLog(steps, start = "2026-03-01T10:00:00Z") {
  let time = Date.parse(start);
  const log = /** @type {string[]} */ ([]);
  const print = (/** @type {string} */ text) => log.push(`${new Date(time).toISOString().replace("Z", "0000Z")} ${text}`);
  print("Current runner version: '2.330.0'");
  for (const { run, seconds = 1, output = [], exit = 0 } of steps) {
    [`##[group]Run ${run}`, `\x1b[36;1m${run}\x1b[0m`, "shell: /usr/bin/bash -e {0}", "##[endgroup]"].forEach(print);
    for (const text of output) {
      time += (seconds * 1000) / output.length;
      print(text);
    }
    if (exit) print(`##[error]Process completed with exit code ${exit}.`);
  }
  print("Cleaning up orphan processes");
  return log.join("\n") + "\n";
}

export const CAUSE = "src/tide.c:41:9: error: unknown type name 'harmonic_t'";

export const FAILED = githubLog([
  { run: "./configure", seconds: 60, output: lines(300, distinct) },
  { run: "./fetch-data", seconds: 400, output: ["fetched the tables"] },
  {
    run: "make all",
    seconds: 140,
    output: [...lines(200, (n) => distinct(n + 1000)), CAUSE, "make: *** [Makefile:7: tide.o] Error 1"],
    exit: 2,
  },
]);

/** The number of the first line of `log` that holds `text`. */
export function lineOf(/** @type {string} */ log, /** @type {string} */ text) {
  return log.split("\n").findIndex((line) => line.includes(text)) + 1;
}
