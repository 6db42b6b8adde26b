// Seeded damage to bytes, text and JSON.
import { createHash } from 'node:crypto';

/** Gives whole numbers below a bound: the same ones for the same seed. */
export function randomFrom(seed) {
  let count = 0;
  return (bound) => createHash('md5').update(`${seed} ${count++}`).digest().readUInt32LE() % Math.max(1, bound);
}

export const pick = (items, random) => items[random(items.length)];

const MARKS = [
  ...['\n', '\r\n', '\0', ' ', '{', '}', '[', '"', '\\', '<', '`', '```', '\ud800', '../', '0', '9'.repeat(20), '-1'],
  ...['\n@@', '\n@@ -1,2 +0,0 @@\n', '\n+', '\n-', '\n*** Add File: a\n', '\n*** Move to: ', '\n*** Update File: a\n'],
  ...[
    '\n\nuser:\n',
    '\n\nassistant:\n',
    '<user_query>',
    '<think>',
    '\n[Thinking] ',
    '\n[Tool call] Write\n',
    '\n  path: ',
  ],
];
const VALUES = [
  ...[null, true, 0, -1, 0.5, 9999, 2 ** 32, 2 ** 53, 1e308, '', '__proto__', 'constructor', 'length', [], [null], {}],
  ...[{ toString: 1 }, [{ toString: 1 }], '+275760-09-13T00:00:00Z', '9999-12-31T23:59:59-23:00'],
];

/** Sometimes a mark is repeated at length, which finds work that grows faster than its input. */
const mark = (random) => pick(MARKS, random).repeat(random(12) ? 1 : 50_000);

export function damageBytes(original, random) {
  let bytes = Buffer.from(original);
  for (let left = 1 + random(4); left > 0; left--) {
    const [at, other] = [random(bytes.length), random(bytes.length)];
    const insert = (piece, skip = 0) => Buffer.concat([bytes.subarray(0, at), piece, bytes.subarray(at + skip)]);
    bytes = pick(
      [
        () => insert(Buffer.from([random(256)]), 1),
        () => insert(Buffer.alloc(4, pick([0, 0x7f, 0xff], random)), 4),
        () => insert(Buffer.alloc(0), random(200)),
        () => insert(bytes.subarray(other, other + random(400))),
        () => insert(Buffer.from(mark(random))),
        () => (random(3) ? bytes : bytes.subarray(0, at)),
      ],
      random,
    )();
  }
  return bytes;
}

export const damageText = (text, random) => damageBytes(Buffer.from(text), random).toString();

const slotsIn = (value) =>
  Object.keys(value instanceof Object ? value : {}).flatMap((key) => [[value, key], ...slotsIn(value[key])]);

/** Replaces, swaps and drops values at any depth, also in JSON that is held in a string. */
export function damageValue(original, random, most = 12) {
  const copy = structuredClone(original);
  const slots = slotsIn(copy);
  for (let left = slots.length && 1 + random(most); left > 0; left--) {
    const [[parent, key], [donor, donorKey]] = [pick(slots, random), pick(slots, random)];
    const way = random(6);
    if (way === 0) delete parent[key];
    else if (way === 1) parent[key] = structuredClone(donor[donorKey]);
    else if (way < 4 && typeof parent[key] === 'string') parent[key] = damageJson(parent[key], random);
    else parent[key] = structuredClone(pick(VALUES, random));
  }
  return copy;
}

/** Damages the values of JSON or JSON Lines, and the characters of any other text. */
export function damageJson(text, random, most) {
  for (const documents of [[text], text.trim().split('\n')]) {
    try {
      const values = documents.map((each) => JSON.parse(each));
      return Array.from(damageValue(values, random, most), (value) => JSON.stringify(value)).join('\n');
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
    }
  }
  return damageText(text, random);
}
