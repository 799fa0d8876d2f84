/** `./x bench`. Progress goes to standard error, and the tables to standard output. */
import { rmSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";

import { awkward } from "./awkward.js";
import { serveViewers } from "./browser.js";
import { comparing } from "./comparing.js";
import { following } from "./following.js";
import { history } from "./history.js";
import { FOLDER, filesIn, joined, quietLog, troubledLog } from "./inputs.js";
import { jobs } from "./jobs.js";
import { link } from "./link.js";
import { speed } from "./speed.js";

const PARTS = ["link", "speed", "jobs", "compare", "follow", "history", "awkward"];
const USAGE = `./x bench [--log FILE] [--failed FILE|DIR] [--rounds N] [--only ${PARTS.join("|")}]`;

function readOptions() {
  const text = /** @type {const} */ ({ type: "string" });
  const { values } = parseArgs({ options: { log: text, failed: text, rounds: text, only: text } });
  const given = (/** @type {string} */ path) => filesIn(resolve(process.env.WHYRED_CALLER ?? ".", path));
  const quiet = values.log ? joined(given(values.log)) : quietLog();
  const failed = values.failed ? given(values.failed) : [troubledLog()];
  const troubled = joined(failed);
  const rounds = Number(values.rounds ?? 5);
  if (quiet.length === 0 || troubled.length === 0) throw new Error("An empty log cannot be repeated.");
  if (!(rounds >= 1)) throw new Error("--rounds takes a number from 1 up.");
  if (values.only && !PARTS.includes(values.only)) throw new Error(`There is no part named ${values.only}.`);
  return { quiet, troubled, failed, rounds, only: values.only };
}

let options;
try {
  options = readOptions();
} catch (error) {
  console.error(`${error instanceof Error ? error.message : error}\n${USAGE}`);
  process.exit(2);
}
const server = await serveViewers();
try {
  const isWanted = (/** @type {string} */ part) => (options.only ?? part) === part;
  if (isWanted("link")) await link(server, options);
  if (isWanted("speed")) await speed(server.origin, options);
  if (isWanted("jobs")) await jobs(server.origin, options);
  if (isWanted("compare")) await comparing(server.origin, options);
  if (isWanted("follow")) await following(options);
  if (isWanted("history") && !(await history(options))) process.exitCode = 1;
  if (isWanted("awkward") && !(await awkward(server.origin))) process.exitCode = 1;
} finally {
  await server.close();
  rmSync(FOLDER, { recursive: true, force: true });
}
