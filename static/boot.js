/* exported start */

/**
 * @typedef {object} Exports
 * @property {(startWorker: () => Worker) => void} start_page
 * @property {() => void} start_worker
 * @property {(options: {module: WebAssembly.Module}) => void} initSync
 *
 * @typedef {Exports & ((options: {module_or_path: WebAssembly.Module}) => Promise<unknown>)} Bindings
 */

/**
 * Starts the page. Nothing is fetched, so this works from any host, `file://` and a sandboxed frame.
 *
 * @param {() => Bindings} glue
 * @param {string} styles
 * @param {string} packedWasm The module as gzip, in base64.
 */
async function start(glue, styles, packedWasm) {
  try {
    // Every colour is written with the first, and the second is what Firefox gained last.
    if (!CSS.supports("color: light-dark(red, red)") || !CSS.supports("selector(:has(a))")) {
      return refuse("This browser is too old for whyred. It needs Chrome or Edge 123, Firefox 121, or Safari 17.5.");
    }
    // A constructed sheet needs no exception in a Content-Security-Policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(styles);
    document.adoptedStyleSheets = [sheet];

    const script = URL.createObjectURL(new Blob([`"use strict"; (${runWorker})(${glue});`], { type: "text/javascript" }));
    const compiled = compile(packedWasm);
    // A worker takes a while to start, so the first does that while the module is unpacked.
    const started = [new Worker(script)];
    started[0].onerror = () => started.pop();
    const module = await compiled;
    const bindings = glue();
    await bindings({ module_or_path: module });
    bindings.start_page(() => {
      const worker = started.pop() ?? new Worker(script);
      worker.postMessage(module);
      return worker;
    });
  } catch (error) {
    refuse(
      "whyred could not start. It needs WebAssembly, and a Content-Security-Policy " +
        `that allows 'wasm-unsafe-eval' and blob: workers. (${error})`,
    );
  }
}

/** @param {string} reason */
function refuse(reason) {
  const message = document.createElement("p");
  message.setAttribute("role", "alert");
  message.textContent = reason;
  document.getElementById("whyred-waiting")?.remove();
  document.body.append(message);
  document.documentElement.dataset.state = "error";
}

/**
 * The page and every worker share the result.
 *
 * @param {string} packed
 */
function compile(packed) {
  const bytes = new Blob([fromBase64(packed)]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(bytes, { headers: { "content-type": "application/wasm" } }));
}

/** @param {string} base64 */
function fromBase64(base64) {
  // Several times quicker than the loop, in browsers that have it.
  if ("fromBase64" in Uint8Array) return /** @type {any} */ (Uint8Array).fromBase64(base64);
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
