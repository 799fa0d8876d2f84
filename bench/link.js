/** The commonest visit: a cold link to a small log. */
import { measureLink } from "./browser.js";
import { figure, medians, printTable } from "./table.js";

/**
 * @param {{origin: string, routes: Map<string, unknown>}} server
 * @param {{quiet: Buffer, rounds: number}} options
 */
export async function link({ origin, routes }, { quiet, rounds }) {
  routes.set("/build.log", quiet);
  const cold = (/** @type {string} */ viewer) => () => measureLink(`${origin}/${viewer}/?log=/build.log`);
  const median = await medians({ whyred: cold("whyred"), CodeMirror: cold("codemirror") }, rounds);
  const [ours, other] = [median("whyred", "readyMs"), median("CodeMirror", "readyMs")];
  printTable([
    ["Measure", "Medians", "Result", "At most", "Met"],
    [
      `A cold link to ${figure(quiet.length / 1e6, "MB")}, to \`ready\` / CodeMirror`,
      `${figure(ours, "ms")} / ${figure(other, "ms")}`,
      figure(ours / other, "×"),
      "1 ×",
      ours <= other ? "yes" : "no",
    ],
  ]);
}
