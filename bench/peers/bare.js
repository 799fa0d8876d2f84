import { onFile } from "./page.js";

/** The ceiling: a worker streams the file through one buffer and does nothing with it. */
function read() {
  self.onmessage = async ({ data: file }) => {
    const reader = file.stream().getReader({ mode: "byob" });
    let result = { done: false, value: new Uint8Array(1 << 20) };
    while (!result.done) result = await reader.read(new Uint8Array(result.value.buffer));
    self.postMessage("done");
  };
}

const worker = new Worker(URL.createObjectURL(new Blob([`(${read})()`])));
onFile((file, report) => {
  worker.onmessage = () => report("ready");
  worker.postMessage(file);
});
