/* exported start */

/**
 * @typedef {object} Exports
 * @property {(workerUrl: string, wasm: ArrayBuffer) => void} start_page
 * @property {() => void} start_worker
 * @property {(options: {module: ArrayBuffer}) => void} initSync
 *
 * @typedef {Exports & ((options: {module_or_path: ArrayBuffer}) => Promise<unknown>)} Bindings
 *
 * @typedef {{length: number, unpacker: string, xz: string}} Packed Two modules in base64. The gzipped one unpacks the other.
 * @typedef {{memory: WebAssembly.Memory, reserve: (length: number) => number, unpack: (length: number) => number}} Unpacker
 */

/**
 * Starts the page. Nothing is fetched, so this works from any host, `file://` and a sandboxed frame.
 *
 * @param {() => Bindings} glue
 * @param {string} styles
 * @param {Packed} packedWasm
 */
async function start(glue, styles, packedWasm) {
  try {
    // A constructed sheet needs no exception in a Content-Security-Policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(styles);
    document.adoptedStyleSheets = [sheet];

    const wasm = await unpack(packedWasm);
    const bindings = glue();
    await bindings({ module_or_path: wasm });
    const worker = new Blob([`"use strict"; (${runWorker})(${glue});`], { type: "text/javascript" });
    bindings.start_page(URL.createObjectURL(worker), wasm);
  } catch (error) {
    const message = document.createElement("p");
    message.setAttribute("role", "alert");
    message.textContent =
      "whyred could not start. It needs a current browser with WebAssembly, and a Content-Security-Policy " +
      `that allows 'wasm-unsafe-eval' and blob: workers. (${error})`;
    document.body.append(message);
    document.documentElement.dataset.state = "error";
  }
}

/** @param {Packed} packed */
async function unpack({ length, unpacker, xz }) {
  const gunzipped = new Response(fromBase64(unpacker)).body?.pipeThrough(new DecompressionStream("gzip"));
  const { instance } = await WebAssembly.instantiate(await new Response(gunzipped).arrayBuffer());
  const { memory, reserve, unpack } = /** @type {Unpacker} */ (instance.exports);
  const bytes = fromBase64(xz);
  const packedAt = reserve(bytes.length);
  new Uint8Array(memory.buffer).set(bytes, packedAt);
  const at = unpack(length);
  if (at === 0) throw new Error("its script is damaged");
  return memory.buffer.slice(at, at + length);
}

/** @param {string} base64 */
function fromBase64(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

/**
 * The worker's whole script. Its first message is the module.
 *
 * @param {() => Bindings} glue
 */
function runWorker(glue) {
  // A trap inside a promise would otherwise never reach the page.
  self.onunhandledrejection = (event) => self.reportError(event.reason);
  self.onmessage = (event) => {
    const bindings = glue();
    bindings.initSync({ module: event.data });
    bindings.start_worker();
  };
}
