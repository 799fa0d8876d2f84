/**
 * Hands the chosen or linked file to a peer, which reports its state as whyred does.
 *
 * @param {(file: Blob, report: (state: string) => void) => void} open
 */
export function onFile(open) {
  const input = /** @type {HTMLInputElement} */ (document.querySelector("input"));
  const report = (/** @type {string} */ state) => void (document.documentElement.dataset.state = state);
  input.onchange = () => [...(input.files ?? [])].forEach((file) => open(file, report));
  const linked = new URLSearchParams(location.search).get("log");
  if (linked) fetch(linked).then(async (response) => open(await response.blob(), report));
}
