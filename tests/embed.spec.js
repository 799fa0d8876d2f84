import { readFileSync } from "node:fs";

import { FAILED } from "./support/logs.js";
import { serve } from "./support/server.js";
import { PASSED, expect, test } from "./support/sharing.js";

/** Shows the viewer in a frame of a page from another origin. The page keeps what it hears in `heard`. */
async function embed(page, server, attributes = "") {
  const html = `<script>heard = []; onmessage = (event) => heard.push(event.data)</script>
    <iframe width="1100" height="700" ${attributes} src="${server.origin}/?embed=1"></iframe>`;
  const host = await serve(new Map([["/index.html", html]]));
  await page.goto(host.origin);
  await host.close();
  const heard = () => page.evaluate(() => window.heard);
  await expect.poll(heard).toEqual([{ whyred: 1, type: "ready" }]);
  const send = (message, as = "string") =>
    page.evaluate(
      ([message, as]) => {
        const forms = { string: (data) => data, blob: (data) => new Blob([data]), buffer: (data) => new TextEncoder().encode(data).buffer };
        frames[0].postMessage({ whyred: 1, type: "open", name: "build.log", ...message, data: forms[as](message.data) }, "*");
      },
      [message, as],
    );
  const answer = async (id) => {
    await expect.poll(async () => (await heard()).some((message) => message.id === id)).toBe(true);
    return (await heard()).find((message) => message.id === id);
  };
  return { frame: page.frameLocator("iframe"), heard, send, answer };
}

for (const attributes of ["", 'sandbox="allow-scripts"']) {
  test(`a host sends each kind of data to <iframe ${attributes}> and gets its report`, async ({ page, server, faults }) => {
    const { frame, send, answer } = await embed(page, server, attributes);
    const steps = await page.evaluate(() => history.length);
    for (const [id, data, verdict] of [["string", FAILED, "failed"], ["blob", PASSED, "passed"], ["buffer", FAILED, "failed"]]) {
      await send({ id, data }, id);
      expect(await answer(id)).toMatchObject({ whyred: 1, type: "report", report: { version: 1, name: "build.log", verdict } });
      await expect(frame.locator("[data-verdict]")).toHaveAttribute("data-verdict", verdict);
    }
    await expect(frame.locator(".brand")).toBeHidden();
    expect(await page.evaluate(() => history.length)).toBe(steps);
    expect(faults).toEqual([]);
  });
}

test("bad messages get errors with their ids", async ({ page, server }) => {
  const { send, answer } = await embed(page, server);
  for (const [id, message, words] of [[1, { data: 7 }, "must be a Blob"], [2, { data: "" }, "empty"], [3, { whyred: 2 }, "whyred: 1"]]) {
    await send({ id, ...message });
    expect(await answer(id)).toEqual({ whyred: 1, type: "error", id, message: expect.stringContaining(words) });
  }
});

test("Share hands out the host's address, and the host hears nothing of the reader's own log", async ({ page, server }) => {
  const { frame, heard, send, answer } = await embed(page, server);
  await send({ id: 1, data: FAILED, url: "https://ci.example.test/builds/7" });
  await answer(1);
  await frame.getByRole("button", { name: "Share" }).click();
  await expect(frame.getByLabel("Link to share")).toHaveValue("https://ci.example.test/builds/7");
  await page.keyboard.press("Escape");

  await frame.locator("input[type=file]").first().setInputFiles({ name: "own.log", mimeType: "text/plain", buffer: Buffer.from(PASSED) });
  await expect(frame.locator("[data-verdict]")).toHaveAttribute("data-verdict", "passed");
  await send({ id: 2, data: 7 });
  await answer(2);
  expect((await heard()).map(({ type }) => type)).toEqual(["ready", "report", "error"]);
});

test("a window that opened the viewer is answered too", async ({ page, server }) => {
  server.routes.set("/host.html", "<p>host");
  await page.goto(`${server.origin}/host.html`);
  const verdict = await page.evaluate(
    (data) =>
      new Promise((resolve) => {
        const viewer = open("/");
        onmessage = (event) =>
          event.data.type === "ready" ? viewer.postMessage({ whyred: 1, type: "open", name: "a.log", data }) : resolve(event.data.report.verdict);
      }),
    FAILED,
  );
  expect(verdict).toBe("failed");
});

test("the example page works", async ({ page, server }) => {
  for (const name of ["embed.html", "embed.js"]) server.routes.set(`/examples/${name}`, readFileSync(new URL(`../examples/${name}`, import.meta.url)));
  for (const name of ["index.html", "whyred.js"]) server.routes.set(`/dist/site/${name}`, server.routes.get(`/${name}`));
  await page.goto(`${server.origin}/examples/embed.html`);
  await expect(page.getByRole("status")).toContainText("build.log: failed. tide.c:41:9: error");
});
