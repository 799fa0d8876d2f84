import { EditorState } from "@codemirror/state";
import { EditorView, basicSetup } from "codemirror";

import { onFile } from "./page.js";

onFile(async (file, report) => {
  const theme = EditorView.theme({ "&": { height: "700px" } });
  const doc = await file.text();
  new EditorView({ doc, extensions: [basicSetup, theme, EditorState.readOnly.of(true)], parent: document.body });
  requestAnimationFrame(() => report(doc === "" ? "error" : "ready"));
});
