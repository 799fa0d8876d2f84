/** The ways in which logs reach the page. */

export { zip } from "./zip.js";

export const PNG = Buffer.from("\x89PNG\r\n\x1a\n\0\0\0\rIHDR".padEnd(400, "\0\x01\x02"), "latin1");

/** Drags files or folders from the disk to a point of the page, and lets go. */
export async function dragIn(page, files, x, y) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x, y, data });
    await page.evaluate(() => new Promise(requestAnimationFrame));
  }
}

/** Pastes through the real clipboard into whatever has the focus. */
export async function paste(page, text) {
  await page.context().grantPermissions(["clipboard-write"]);
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("ControlOrMeta+v");
}
