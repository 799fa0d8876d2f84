// Loaded before the frame, so that its "ready" cannot be missed.

const LOG = `+ make all
cc -c tide.c
tide.c:41:9: error: unknown type name 'harmonic_t'
make: *** [Makefile:7: tide.o] Error 1
`;

const viewer = () => document.getElementById("viewer").contentWindow;

function show(name, data) {
  // A sandboxed frame has no origin to name. Without the sandbox, give the viewer's origin in place of "*".
  viewer().postMessage({ whyred: 1, type: "open", id: name, name, data }, "*");
}

addEventListener("message", ({ source, data }) => {
  if (data?.whyred !== 1 || source !== viewer()) return;
  const answer = document.getElementById("answer");
  if (data.type === "ready") show("build.log", LOG);
  if (data.type === "error") answer.textContent = `${data.id}: ${data.message}`;
  if (data.type === "report") answer.textContent = `${data.id}: ${data.report.verdict}. ${data.report.causes[0]?.text ?? ""}`;
});

document.getElementById("log").addEventListener("change", ({ target }) => {
  for (const file of target.files) show(file.name, file);
});
