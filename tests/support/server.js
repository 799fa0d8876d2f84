import { createServer } from "node:http";

/**
 * A plain file server on loopback. `routes` maps a path to its body, or to a function that answers the request.
 * Every request is recorded in `requests`.
 */
export async function serve(routes = new Map()) {
  const requests = /** @type {string[]} */ ([]);
  const types = /** @type {Record<string, string>} */ ({ html: "text/html", js: "text/javascript" });
  const server = createServer((request, response) => {
    const path = decodeURIComponent(new URL(request.url ?? "", "http://localhost").pathname).replace(/\/$/, "/index.html");
    const route = routes.get(path);
    requests.push(path);
    if (typeof route === "function") return route(request, response);
    response.writeHead(route === undefined ? 404 : 200, { "content-type": types[path.split(".").pop() ?? ""] ?? "text/plain" });
    response.end(route);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(null)));
  const close = () => {
    server.closeAllConnections();
    return new Promise((resolve) => server.close(resolve));
  };
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { origin: `http://127.0.0.1:${port}`, routes, requests, close };
}
