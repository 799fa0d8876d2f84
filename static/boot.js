/* exported start */

/**
 * @typedef {object} Exports
 * @property {(startWorker: () => Worker) => void} start_page
 * @property {(startHelper: () => Worker, cores: number) => void} start_worker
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

    const script = workerScript(glue);
    // While the module is unpacked and compiled, the first worker starts, and asks for the link's log.
    const started = [new Worker(script)];
    started[0].onerror = () => started.pop();
    for (const url of plainLog()) started[0].postMessage(url);
    const module = await compile(packedWasm);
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

/**
 * The link's log, if it is sure to be downloaded as it is. An address on another origin may be a run's, which is not.
 *
 * @returns {string[]}
 */
function plainLog() {
  const query = new URLSearchParams(location.search);
  const written = query.get("log");
  if (!written || query.has("follow") || location.hash.includes("excerpt=") || !URL.canParse(written, document.baseURI)) return [];
  const url = new URL(written, document.baseURI);
  return url.origin === location.origin && url.protocol.startsWith("http") ? [url.href] : [];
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
  // A blob's bytes come in a later task. Those of a response would be unpacked at once, and hold up the worker's start.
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
 * The address of a worker's whole script.
 *
 * @param {() => Bindings} glue
 */
function workerScript(glue) {
  return URL.createObjectURL(new Blob([`"use strict"; ${workerScript} ${runWorker} runWorker(${glue});`], { type: "text/javascript" }));
}

/**
 * Its first message is the module, or the address of a log to ask for until that comes.
 *
 * @param {() => Bindings} glue
 */
function runWorker(glue) {
  // A trap inside a promise would otherwise never reach the page.
  self.onunhandledrejection = (event) => self.reportError(event.reason);
  const earlyResponses = new Map();
  Object.assign(self, { earlyResponses });
  self.onmessage = (event) => {
    // After a fault the worker asks again, and so can say what is wrong.
    if (typeof event.data === "string") return void earlyResponses.set(event.data, fetch(event.data).catch(() => {}));
    const bindings = glue();
    bindings.initSync({ module: event.data });
    bindings.start_worker(() => {
      // On `file://` and in a sandbox, a worker may not use the address that the page made.
      const helper = new Worker(workerScript(glue));
      // Its work is taken back, so its failure need not reach the page.
      helper.onerror = (error) => error.preventDefault();
      helper.postMessage(event.data);
      return helper;
    }, navigator.hardwareConcurrency);
  };
}
