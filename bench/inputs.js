/** Writes the logs that the benchmark reads. */
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, readdirSync, statSync, writeSync } from "node:fs";
import { join } from "node:path";

import { distinct, githubLog, lines } from "../tests/support/logs.js";

export const MB = 1e6;
export const FOLDER = "target/bench";

/**
 * Writes pieces until the file has `bytes` bytes. The last piece is cut at a line's end if it has one.
 *
 * @param {string} name
 * @param {number} bytes
 * @param {(count: number) => Buffer | string} piece
 */
export function write(name, bytes, piece) {
  mkdirSync(FOLDER, { recursive: true });
  const path = join(FOLDER, name);
  const file = openSync(path, "w");
  for (let count = 0, room = bytes; room > 0; count++) {
    const made = piece(count);
    const whole = typeof made === "string" ? Buffer.from(made) : made;
    writeSync(file, whole, 0, whole.length <= room ? whole.length : whole.lastIndexOf("\n", room) + 1 || room);
    room -= whole.length;
  }
  closeSync(file);
  return path;
}

/**
 * A file, or all the files of a folder.
 *
 * @param {string} path
 * @returns {Buffer[]}
 */
export function filesIn(path) {
  if (!existsSync(path)) throw new Error(`There is no ${path}.`);
  if (!statSync(path).isDirectory()) return [readFileSync(path)];
  return readdirSync(path).sort().flatMap((name) => filesIn(join(path, name)));
}

/** @param {Buffer[]} files */
export function joined(files) {
  return Buffer.concat(files.flatMap((file, index) => (index ? [Buffer.from("\n"), file] : [file])));
}

export function quietLog() {
  const compile = (/** @type {number} */ n) => `[${n}/4000] Building CXX object src/${distinct(n).replaceAll(" ", "/")}.cpp.o`;
  const steps = [
    { run: "cmake --build .", seconds: 900, output: lines(4000, compile) },
    { run: "./check", seconds: 300, output: lines(10_000, distinct) },
  ];
  return Buffer.from(githubLog(steps));
}

export function troubledLog() {
  const trouble = ["error: no member named", "warning: unused variable", "FAILED", "\x1b[31mValueError\x1b[0m:"];
  const line = (/** @type {number} */ n) => (n % 12 ? distinct(n) : `src/unit${n}.c:${n}: ${trouble[(n / 12) % 4]} ${distinct(n)}`);
  return Buffer.from(githubLog([{ run: "make check", seconds: 300, output: lines(20_000, line), exit: 2 }]));
}
