import { crc32, deflateRawSync } from "node:zlib";

/**
 * A zip of `{name: contents}`.
 *
 * @param {Record<string, string | Buffer>} files
 */
export function zip(files) {
  const numbers = (/** @type {number[][]} */ ...fields) =>
    Buffer.concat(
      fields.map(([size, value]) => {
        const bytes = Buffer.alloc(size);
        bytes.writeUIntLE(value, 0, size);
        return bytes;
      }),
    );
  const [members, directory] = /** @type {Buffer[][]} */ ([[], []]);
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
