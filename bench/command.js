/** Runs a command, and measures it with GNU time. */
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/**
 * A command that fails or takes too long gives no figures. It gets a new home, so that it has no cache.
 *
 * @param {string[]} command
 * @returns {Record<string, number>}
 */
export function run(command) {
  const home = mkdtempSync(join(tmpdir(), "whyred-bench-"));
  const record = join(home, "peak");
  const start = performance.now();
  const { status } = spawnSync("time", ["--format=%M", `--output=${record}`, "timeout", "300", ...command], {
    env: { ...process.env, HOME: home, XDG_CONFIG_HOME: home },
    stdio: "ignore",
  });
  const ms = performance.now() - start;
  const peakMb = status === 0 ? Number(readFileSync(record, "utf8")) * 1.024e-3 : undefined;
  rmSync(home, { recursive: true });
  return peakMb === undefined ? {} : { ms, peakMb };
}
