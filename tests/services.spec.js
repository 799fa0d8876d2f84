import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { promisify } from "node:util";

import { serve } from "./support/server.js";
import { BINARY, expect, test } from "./support/viewer.js";

const TOKEN = "token-of-the-test";
const CORS = { "access-control-allow-origin": "*", "access-control-allow-headers": "authorization, private-token" };

const log = (output) =>
  ["Current runner version: '2.0'", "##[group]Run make", "make", "shell: bash", "##[endgroup]", ...output, "Cleaning up orphan processes"]
    .map((line) => `2026-03-01T10:00:00.0000000Z ${line}\n`)
    .join("");

/** GitHub's API on one origin, with its logs behind a redirect to another. Logs need the token. */
async function mockGitHub() {
  const [api, blobs] = await Promise.all([serve(), serve()]);
  const leaks = /** @type {string[]} */ ([]);
  const json = (body) => (_, response) => response.writeHead(200, CORS).end(JSON.stringify(body));
  const failed = log(["a.c:3:1: error: unknown type name 'pear_t'", "##[error]Process completed with exit code 2."]);
  const jobs = [
    { id: 1, name: "docs", conclusion: "success", text: log(["ok"]) },
    { id: 2, name: "build / arm64", conclusion: "failure", text: failed },
    { id: 3, name: "old", conclusion: "failure", text: undefined },
  ];
  const base = "/api/v3/repos/o/r/actions";
  const steps = (conclusion) => [{ name: "Set up job", conclusion: "success" }, { name: "Compile", conclusion }, { name: "Complete job", conclusion: "success" }];
  api.routes.set(`${base}/runs/5`, json({ id: 5, workflow_id: 9, conclusion: "failure" }));
  api.routes.set(`${base}/workflows/9/runs`, json({ workflow_runs: [{ id: 4, conclusion: "success" }] }));
  api.routes.set(`${base}/runs/4/jobs`, json({ jobs: [{ id: 1, name: "build / arm64", conclusion: "success" }] }));
  api.routes.set(`${base}/runs/5/jobs`, json({ jobs: jobs.map(({ id, name, conclusion }) => ({ id, name, conclusion, steps: steps(conclusion) })) }));
  for (const { id, text } of jobs) {
    api.routes.set(`${base}/jobs/${id}/logs`, (request, response) => {
      if (request.method === "OPTIONS") return response.writeHead(204, CORS).end();
      if (request.headers.authorization !== `Bearer ${TOKEN}`) return response.writeHead(request.headers.authorization ? 401 : 403, CORS).end();
      return response.writeHead(text ? 302 : 410, { ...CORS, location: `${blobs.origin}/${id}` }).end();
    });
    blobs.routes.set(`/${id}`, (request, response) => {
      if (JSON.stringify(request.headers).includes(TOKEN)) leaks.push(request.url);
      response.writeHead(200, CORS).end(text);
    });
  }
  const env = { GITHUB_SERVER_URL: api.origin, GH_TOKEN: TOKEN };
  return { env, run: `${api.origin}/o/r/actions/runs/5`, origin: api.origin, leaks, close: () => Promise.all([api.close(), blobs.close()]) };
}

const compared = (page) => page.getByText(/Compared with .*arm64/).first();

const kept = (page) =>
  page.evaluate(() => JSON.stringify([location.href, history.state, { ...localStorage }, { ...sessionStorage }, document.body.innerHTML]));

async function type(page, label, text) {
  await page.getByRole("textbox", { name: label }).fill(text);
  await page.keyboard.press("Enter");
}

test("a run's address opens at its cause, with a token that is kept nowhere", async ({ viewer, page }) => {
  const github = await mockGitHub();
  await viewer.visit();
  await type(page, "Address of a log", github.run);
  const dialog = page.getByRole("dialog", { name: "A token is needed" });
  await expect(dialog).toContainText(`It goes only to ${github.origin}`);
  await type(page, "Token", "wrong");
  await expect(dialog).toContainText("refused the token");
  await type(page, "Token", TOKEN);

  await expect(viewer.row("pear_t")).toBeInViewport();
  await expect(page.locator(".identity")).toContainText("build / arm64");
  await expect(viewer.log).toContainText("Compile");
  await expect(page.getByRole("tabpanel")).toContainText("2 of 3 jobs failed");
  await expect(compared(page)).toBeVisible();
  await expect.poll(() => [...new URL(page.url()).searchParams.values()]).toEqual([github.run, "auto"]);
  expect([(await kept(page)).includes(TOKEN), github.leaks]).toEqual([false, []]);

  await page.goto("about:blank");
  await viewer.visit(`?log=${github.run}&baseline=auto#L2&v=1&file=docs.log`);
  await type(page, "Token", TOKEN);
  await expect(page.locator(".identity")).toContainText("docs");
  await page.getByRole("tab", { name: "Files" }).click();
  await page.getByRole("tabpanel").getByText("build / arm64").click();
  await expect(compared(page)).toBeVisible();
  await viewer.button("Stop comparing").click();
  await expect(compared(page)).toBeHidden();
  await viewer.button("Compare").click();
  await viewer.button("Use the last run that passed").click();
  await expect(compared(page)).toBeVisible();
  await github.close();
});

test("a running GitLab job is followed to the service's verdict", async ({ viewer, page }) => {
  const gitlab = await serve();
  const job = { id: 7, name: "build", status: "running", text: "Running with gitlab-runner 17.0.0\nwarming up\n" };
  const guarded = (body) => (request, response) =>
    response.writeHead(request.method === "OPTIONS" || request.headers["private-token"] === TOKEN ? 200 : 401, CORS).end(body());
  gitlab.routes.set("/api/v4/projects/a/b/jobs/7", guarded(() => JSON.stringify(job)));
  gitlab.routes.set("/api/v4/projects/a/b/jobs/7/trace", guarded(() => job.text));
  await viewer.visit(`?log=${gitlab.origin}/a/b/-/jobs/7`);
  await type(page, "Token", TOKEN);
  await expect(viewer.row("warming up")).toBeVisible();
  await expect(viewer.button("Stop following")).toBeVisible();
  Object.assign(job, { status: "failed", text: `${job.text}the last words\n` });
  await expect(viewer.row("the last words")).toBeVisible();
  await expect(viewer.verdict).toHaveAttribute("data-verdict", "failed");
  expect(await kept(page)).not.toContain(TOKEN);
  await gitlab.close();
});

/** Starts the command's server, and opens its page. */
async function visitServed(page, args, env) {
  const command = spawn(BINARY, ["--no-open", ...args], { env: { ...env, XDG_CONFIG_HOME: test.info().outputPath() } });
  page.on("close", () => command.kill());
  await page.goto(String(await once(command.stdout, "data")).trim());
}

test("the command serves a run, and saves it, beside the last that passed", async ({ viewer, page }) => {
  const [github, saved] = [await mockGitHub(), test.info().outputPath("run.html")];
  const args = ["--baseline", "auto", github.run];
  const written = await promisify(execFile)(BINARY, ["html", ...args, "--mask-secrets", "-o", saved], { env: github.env }).catch((fault) => fault);
  expect([written.code, written.stderr]).toEqual([2, expect.stringContaining("old.log: The log has expired")]);
  for (const open of [() => visitServed(page, args, github.env), () => page.goto(`file://${saved}`)]) {
    await open();
    await expect(viewer.row("pear_t")).toBeInViewport();
    await expect(page.locator(".identity")).toContainText("build / arm64");
    await expect(compared(page)).toBeVisible();
  }
  await github.close();
});

test("the command follows a running Jenkins build into the page", async ({ viewer, page }) => {
  const jenkins = await serve();
  let text = "Started by user admin\nwarming up\n";
  jenkins.routes.set("/job/shop/1/logText/progressiveText", (request, response) => {
    const headers = { "x-text-size": text.length, "x-more-data": String(!text.includes("Finished")) };
    response.writeHead(200, headers).end(text.slice(Number(request.url.split("=")[1])));
  });
  await visitServed(page, [`${jenkins.origin}/job/shop/1/`], {});
  await expect(viewer.row("warming up")).toBeVisible();
  text += "a.c:3:1: error: unknown type name 'pear_t'\nFinished: FAILURE\n";
  await expect(viewer.verdict).toHaveAttribute("data-verdict", "failed");
  await jenkins.close();
});

test("a login in a Jenkins address serves to follow its build, and is in no link", async ({ viewer, page }) => {
  const [jenkins, login] = [await serve(), `ann:${TOKEN}`];
  const headers = { ...CORS, "access-control-expose-headers": "x-text-size, x-more-data" };
  const guarded = (answer) => (request, response) => {
    if (request.method === "OPTIONS") return response.writeHead(204, headers).end();
    if (request.headers.authorization !== `Basic ${btoa(login)}`) return response.writeHead(403, headers).end();
    answer(request, response);
  };
  const text = "Started by user admin\nwarming up\n";
  jenkins.routes.set("/job/shop/1/api/json", guarded((_, response) => response.writeHead(200, headers).end('{"number":1,"building":true}')));
  jenkins.routes.set(
    "/job/shop/1/logText/progressiveText",
    guarded((request, response) => {
      response.writeHead(200, { ...headers, "x-text-size": text.length, "x-more-data": "true" }).end(text.slice(Number(request.url.split("=")[1])));
    }),
  );
  await viewer.visit();
  await type(page, "Address of a log", `${jenkins.origin.replace("//", `//${login}@`)}/job/shop/1/`);
  await expect(viewer.row("warming up")).toBeVisible();
  await expect(viewer.button("Stop following")).toBeVisible();
  expect(await kept(page)).not.toContain(TOKEN);
  await jenkins.close();
});

test("a service that allows no other site gets the command that works", async ({ viewer, page }) => {
  const jenkins = await serve();
  await viewer.visit();
  await type(page, "Address of a log", `${jenkins.origin}/job/shop/12/console`);
  await expect(viewer.alert).toContainText(`whyred ${jenkins.origin}/job/shop/12/console`);
  await jenkins.close();
});

for (const [status, headers, body, words] of /** @type {const} */ ([
  [403, { "x-ratelimit-remaining": "0" }, "", "rate limit"],
  [404, {}, "<Error>BlobNotFound</Error>", "still running"],
])) {
  test(`a log's ${status} that is no fault of its address says so`, async ({ viewer, server }) => {
    server.routes.set("/a.log", (_, response) => response.writeHead(status, headers).end(body));
    await viewer.visit("?log=a.log");
    await expect(viewer.alert).toContainText(words);
  });
}
