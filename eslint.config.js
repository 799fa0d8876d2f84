import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target", "dist", "**/node_modules"] },
  js.configs.recommended,
  { files: ["static/**", "examples/**"], languageOptions: { sourceType: "script", globals: globals.browser } },
  // Tests and benchmarks run in Node, and pass functions into the page.
  { ignores: ["static/**", "examples/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
