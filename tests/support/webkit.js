/** WebKitGTK, the engine of Safari, through its WebDriver. Playwright can drive only a WebKit of its own build. */
import { spawn } from "node:child_process";

import { expect } from "@playwright/test";

import { serve } from "./server.js";

async function freePort() {
  const server = await serve();
  await server.close();
  return new URL(server.origin).port;
}

export async function launchWebKit() {
  const port = await freePort();
  // Its sandbox needs namespaces that containers do not grant, and a virtual screen has no GPU.
  const env = { ...process.env, WEBKIT_DISABLE_SANDBOX_THIS_IS_DANGEROUS: "1", WEBKIT_DISABLE_COMPOSITING_MODE: "1" };
  const driver = spawn("xvfb-run", ["--auto-servernum", "WebKitWebDriver", `--port=${port}`], { env, stdio: "ignore", detached: true });
  const stop = () => process.kill(-driver.pid);
  const call = async (path, body, method = body ? "POST" : "GET") => {
    const { value } = await (await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) })).json();
    if (value?.error) throw new Error(`${value.error}: ${value.message}`);
    return value;
  };
  try {
    await expect(() => call("/status")).toPass({ timeout: 60_000 });
    const session = `/session/${(await call("/session", { capabilities: {} })).sessionId}`;
    const element = async (selector) => {
      const found = await call(`${session}/element`, { using: "css selector", value: selector });
      return `${session}/element/${Object.values(found)[0]}`;
    };
    await call(`${session}/timeouts`, { implicit: 120_000 });
    return {
      goto: (url) => call(`${session}/url`, { url }),
      see: element,
      type: async (selector, text) => call(`${await element(selector)}/value`, { text }),
      evaluate: (script) => call(`${session}/execute/sync`, { script: `return ${script}`, args: [] }),
      close: () => call(session, undefined, "DELETE").finally(stop),
    };
  } catch (error) {
    stop();
    throw error;
  }
}
