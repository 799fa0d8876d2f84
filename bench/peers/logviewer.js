import { LazyLog } from "@melloware/react-logviewer";
import { createElement } from "react";
import { createRoot } from "react-dom/client";

import { onFile } from "./page.js";

onFile(async (file, report) => {
  const text = await file.text();
  const box = document.body.appendChild(document.createElement("div"));
  new MutationObserver(() => {
    if (box.querySelector(".log-line")) report("ready");
  }).observe(box, { childList: true, subtree: true });
  createRoot(box).render(createElement(LazyLog, { text, height: 700, width: 1200 }));
});
