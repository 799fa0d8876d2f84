/** Medians, and tables in Markdown. */

/** @typedef {Record<string, number>} Figures */

/**
 * Runs the cases in turn, round after round, so that a slow spell of the machine falls on them all.
 * A figure that no round gave is NaN.
 *
 * @template {string} Name
 * @param {Record<Name, () => Figures | Promise<Figures>>} cases
 * @param {number} rounds
 * @returns {Promise<(name: Name, figure: string) => number>}
 */
export async function medians(cases, rounds) {
  const names = /** @type {Name[]} */ (Object.keys(cases));
  const results = new Map(names.map((name) => [name, /** @type {Figures[]} */ ([])]));
  for (let round = 1; round <= rounds; round++) {
    for (const name of names) {
      const figures = await cases[name]();
      console.error(`${round}/${rounds} ${name}:`, Object.entries(figures).map(([key, value]) => `${key} ${Math.round(value)}`).join(", "));
      results.get(name)?.push(figures);
    }
  }
  return (name, figure) => {
    const values = (results.get(name) ?? []).flatMap((figures) => figures[figure] ?? []).sort((a, b) => a - b);
    return values[Math.floor(values.length / 2)] ?? NaN;
  };
}

/**
 * @param {number} value
 * @param {string} unit
 */
export function figure(value, unit) {
  return Number.isNaN(value) ? "no result" : `${Number(value.toPrecision(3)).toLocaleString("en")} ${unit}`;
}

/** @param {string[][]} rows The first is the heading. */
export function printTable([heading, ...rows]) {
  console.log([heading, heading.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n") + "\n");
}
