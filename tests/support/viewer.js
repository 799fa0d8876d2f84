import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";

import { test as base, expect } from "@playwright/test";
import puppeteer from "puppeteer-core";

import { serve } from "./server.js";

/** What `./x build` wrote. */
export const DIST = resolve(process.env.WHYRED_DIST ?? "dist");
export const BINARY = join(DIST, "whyred");

const POLICY =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self' http://127.0.0.1:*; worker-src blob:; img-src data:";

/** Serves the built viewer under a strict Content-Security-Policy. */
export function serveViewer() {
  const page = (_, response) =>
    response
      .writeHead(200, { "content-type": "text/html", "content-security-policy": POLICY })
      .end(readFileSync(join(DIST, "site/index.html")));
  return serve(
    new Map([
      ["/index.html", page],
      ["/whyred.js", readFileSync(join(DIST, "site/whyred.js"))],
    ]),
  );
}

export function launchFirefox() {
  return puppeteer.launch({ browser: "firefox", executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr", timeout: 120_000 });
}

/** The page, as a reader handles it. */
export class Viewer {
  constructor(page, server) {
    this.page = page;
    this.server = server;
    this.log = page.locator("#log");
    this.search = page.getByRole("searchbox");
    this.verdict = page.locator("[data-verdict]");
    this.alert = page.getByRole("alert");
  }

  state(state) {
    return expect(this.page.locator("html")).toHaveAttribute("data-state", state, { timeout: 150_000 });
  }

  async visit(rest = "") {
    await this.page.goto(`${this.server.origin}/${rest}`);
  }

  /** Chooses files, given as `{name: contents}`, without waiting for them. */
  async choose(files) {
    const chosen = Object.entries(files).map(([name, body]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(body) }));
    await this.page.locator("input[type=file]").first().setInputFiles(chosen);
  }

  /** Opens one log in a new page, as a chosen file. */
  async open(body, name = "build.log") {
    await this.visit();
    await this.state("empty");
    await this.choose({ [name]: body });
    await this.state("ready");
  }

  /** Opens one log by its address. `rest` follows `?log=build.log`. */
  async openUrl(body, rest = "") {
    this.server.routes.set("/build.log", body);
    await this.visit(`?log=build.log${rest}`);
    await this.state("ready");
  }

  line(number) {
    return this.page.locator(`[data-line="${number}"]`);
  }

  row(text) {
    return this.log.getByRole("row").filter({ hasText: text });
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: typeof name === "string" });
  }

  matches(count) {
    return expect(this.page.locator("[data-matches]")).toHaveAttribute("data-matches", String(count));
  }

  async clipboard() {
    await this.page.context().grantPermissions(["clipboard-read"]);
    return this.page.evaluate(() => navigator.clipboard.readText());
  }
}

/** A test fails if the page throws, panics or breaks its policy. */
export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  server: async ({}, use) => {
    const server = await serveViewer();
    await use(server);
    await server.close();
  },
  faults: async ({ page }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      if (/panicked|Content.Security.Policy/i.test(message.text())) faults.push(message.text());
    });
    await use(faults);
    expect(faults).toEqual([]);
  },
  viewer: async ({ page, server, faults }, use) => {
    await use(Object.assign(new Viewer(page, server), { faults }));
  },
});

export { expect };
