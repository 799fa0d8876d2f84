/** The ways in which logs reach the page. */

import { crc32, deflateRawSync } from "node:zlib";

export const PNG = Buffer.from("\x89PNG\r\n\x1a\n\0\0\0\rIHDR".padEnd(400, "\0\x01\x02"), "latin1");

/** A zip of `{name: contents}`. */
export function zip(files) {
  const numbers = (...fields) =>
    Buffer.concat(
      fields.map(([size, value]) => {
        const bytes = Buffer.alloc(size);
        bytes.writeUIntLE(value, 0, size);
        return bytes;
      }),
    );
  const [members, directory] = [[], []];
  let offset = 0;
  for (const [path, contents] of Object.entries(files)) {
    const [name, plain, packed] = [Buffer.from(path), Buffer.from(contents), deflateRawSync(contents)];
    const sizes = [[4, crc32(plain)], [4, packed.length], [4, plain.length], [2, name.length], [2, 0]];
    const facts = numbers([2, 20], [2, 0x800], [2, 8], [4, 0], ...sizes);
    const member = Buffer.concat([Buffer.from("PK\x03\x04"), facts, name, packed]);
    directory.push(Buffer.from("PK\x01\x02\x14\0"), facts, numbers([6, 0], [4, 0], [4, offset]), name);
    members.push(member);
    offset += member.length;
  }
  const [listing, count] = [Buffer.concat(directory), members.length];
  const end = numbers([4, 0], [2, count], [2, count], [4, listing.length], [4, offset], [2, 0]);
  return Buffer.concat([...members, listing, Buffer.from("PK\x05\x06"), end]);
}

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
