/**
 * Hands the chosen file to a peer, which reports its state as whyred does.
 *
 * @param {(file: File, report: (state: string) => void) => void} open
 */
export function onFile(open) {
  const input = /** @type {HTMLInputElement} */ (document.querySelector("input"));
  input.onchange = () => [...(input.files ?? [])].forEach((file) => open(file, (state) => (document.documentElement.dataset.state = state)));
}
