/* exported unpackLzma */

/**
 * Unpacks the viewer's module from the `.lzma` format, which makes it a fifth smaller than gzip would. The
 * libraries that do this weigh ten times as much. It trusts its input: the browser checks the module.
 *
 * @param {Uint8Array} packed
 */
function unpackLzma(packed) {
  const header = new DataView(packed.buffer, packed.byteOffset);
  const out = new Uint8Array(header.getUint32(5, true));
  // `cli/build/pack.rs` uses no bits of the position as context, so this is the whole of the first byte.
  const contextBits = packed[0];

  // Where each group of probabilities starts.
  const [IS_MATCH, IS_REPEAT, IS_OLDER, IS_THIRD, IS_FOURTH, IS_LONG] = [0, 12, 24, 36, 48, 60];
  const [SLOT, NEAR, ALIGN, NEW_LENGTH, REPEAT_LENGTH, LITERAL] = [72, 328, 456, 472, 746, 1020];
  const odds = new Uint16Array(LITERAL + (0x300 << contextBits)).fill(1024);

  // The range decoder's two numbers are unsigned, and live in an array so that they are never boxed.
  const coder = Uint32Array.of(0xffffffff, header.getUint32(14));
  let read = 18;

  function refill() {
    if (coder[0] < 1 << 24) {
      coder[0] <<= 8;
      coder[1] = (coder[1] << 8) | packed[read++];
    }
  }

  function bit(/** @type {number} */ at) {
    const chance = odds[at];
    const bound = Math.imul(coder[0] >>> 11, chance) >>> 0;
    const isOne = coder[1] >= bound;
    if (isOne) coder[1] -= bound;
    coder[0] = isOne ? coder[0] - bound : bound;
    odds[at] = isOne ? chance - (chance >> 5) : chance + ((2048 - chance) >> 5);
    refill();
    return isOne ? 1 : 0;
  }

  function evenBits(/** @type {number} */ count) {
    let value = 0;
    while (count-- > 0) {
      coder[0] >>>= 1;
      const isOne = coder[1] >= coder[0];
      if (isOne) coder[1] -= coder[0];
      value = value * 2 + (isOne ? 1 : 0);
      refill();
    }
    return value;
  }

  function highBitFirst(/** @type {number} */ at, /** @type {number} */ count) {
    let node = 1;
    while (node < 1 << count) node = node * 2 + bit(at + node);
    return node - (1 << count);
  }

  function lowBitFirst(/** @type {number} */ at, /** @type {number} */ count) {
    let value = 0;
    for (let place = 0, node = 1; place < count; place++) {
      node = node * 2 + bit(at + node);
      value |= (node & 1) << place;
    }
    return value;
  }

  function length(/** @type {number} */ at) {
    if (!bit(at)) return 2 + highBitFirst(at + 2, 3);
    return bit(at + 1) ? 18 + highBitFirst(at + 18, 8) : 10 + highBitFirst(at + 10, 3);
  }

  function distance(/** @type {number} */ matchLength) {
    const slot = highBitFirst(SLOT + Math.min(matchLength - 2, 3) * 64, 6);
    if (slot < 4) return slot + 1;
    const count = (slot >> 1) - 1;
    const base = (2 | (slot & 1)) << count;
    return 1 + base + (slot < 14 ? lowBitFirst(NEAR + base - slot, count) : evenBits(count - 4) * 16 + lowBitFirst(ALIGN, 4));
  }

  /** After a match, the byte that would have continued it is the context, for as long as the bits agree. */
  function literal(/** @type {number} */ previous, /** @type {number} */ expected) {
    const at = LITERAL + 0x300 * (previous >> (8 - contextBits));
    let node = 1;
    for (let place = 7, agrees = expected >= 0; place >= 0; place--) {
      const guess = (expected >> place) & 1;
      node = node * 2 + bit(at + node + (agrees ? (1 + guess) << 8 : 0));
      agrees &&= (node & 1) === guess;
    }
    return node;
  }

  const recent = Int32Array.of(1, 1, 1, 1);
  // States from 7 up follow a match.
  for (let written = 0, state = 0; written < out.length; ) {
    if (!bit(IS_MATCH + state)) {
      out[written] = literal(written && out[written - 1], state < 7 ? -1 : out[written - recent[0]]);
      written++;
      state = state < 4 ? 0 : state - (state < 10 ? 3 : 6);
      continue;
    }
    const isNew = !bit(IS_REPEAT + state);
    const age = isNew ? 3 : !bit(IS_OLDER + state) ? 0 : !bit(IS_THIRD + state) ? 1 : 2 + bit(IS_FOURTH + state);
    const isOneByte = age === 0 && !bit(IS_LONG + state);
    const count = isOneByte ? 1 : length(isNew ? NEW_LENGTH : REPEAT_LENGTH);
    const back = isNew ? distance(count) : recent[age];
    for (let older = age; older > 0; older--) recent[older] = recent[older - 1];
    recent[0] = back;
    state = state < 7 ? (isNew ? 7 : isOneByte ? 9 : 8) : isNew ? 10 : 11;
    for (const end = written + count; written < end; written++) out[written] = out[written - back];
  }
  return out.buffer;
}
