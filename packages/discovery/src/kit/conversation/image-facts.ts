import type { Image } from '@vibe-replay/model';

export interface ImageFacts {
  width: number;
  height: number;
  isAnimated?: boolean;
}

/** Each of these follows a file's structure to its end. Reading past the last byte throws a RangeError. */
type Measure = (bytes: Buffer) => ImageFacts | null;

const png: Measure = (bytes) => {
  // A chunk is its length, its name, its data and a checksum.
  let at = 8;
  while (bytes.toString('latin1', at + 4, at + 8) !== 'IEND') at += 12 + bytes.readUInt32BE(at);
  return at + 12 <= bytes.length ? { width: bytes.readUInt32BE(16), height: bytes.readUInt32BE(20) } : null;
};

const JPEG_SCAN = 0xda;
const JPEG_END = Buffer.from([0xff, 0xd9]);
const isJpegFrame = (marker: number): boolean => marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker);

const jpeg: Measure = (bytes) => {
  let facts: ImageFacts | null = null;
  // Segments are stepped over, since one can hold a thumbnail with a size and an end of its own.
  for (let at = 2; bytes.readUInt8(at) === 0xff; ) {
    const marker = bytes.readUInt8(at + 1);
    if (marker === JPEG_SCAN) return bytes.includes(JPEG_END, at) ? facts : null;
    if (isJpegFrame(marker)) facts = { width: bytes.readUInt16BE(at + 7), height: bytes.readUInt16BE(at + 5) };
    at += marker === 0xff ? 1 : 2 + bytes.readUInt16BE(at + 2);
  }
  return null;
};

const GIF_FRAME = 0x2c;
const GIF_EXTENSION = 0x21;
const GIF_END = 0x3b;

const gif: Measure = (bytes) => {
  const paletteLength = (flags: number): number => (flags & 0x80 ? 3 << ((flags & 7) + 1) : 0);
  let at = 13 + paletteLength(bytes.readUInt8(10));
  let frames = 0;
  for (let kind = bytes.readUInt8(at); kind !== GIF_END; kind = bytes.readUInt8(++at)) {
    if (kind !== GIF_FRAME && kind !== GIF_EXTENSION) return null;
    if (kind === GIF_FRAME) frames++;
    at += kind === GIF_FRAME ? 11 + paletteLength(bytes.readUInt8(at + 9)) : 2;
    // Its data is a run of blocks, each led by its length, up to an empty one.
    while (bytes.readUInt8(at)) at += 1 + bytes.readUInt8(at);
  }
  return frames ? { width: bytes.readUInt16LE(6), height: bytes.readUInt16LE(8), isAnimated: frames > 1 } : null;
};

const webp: Measure = (bytes) => {
  if (bytes.readUInt32LE(4) + 8 > bytes.length) return null;
  switch (bytes.toString('latin1', 8, 16)) {
    case 'WEBPVP8 ':
      return { width: bytes.readUInt16LE(26) & 0x3fff, height: bytes.readUInt16LE(28) & 0x3fff };
    case 'WEBPVP8L': {
      const sides = bytes.readUInt32LE(21);
      return { width: (sides & 0x3fff) + 1, height: ((sides >> 14) & 0x3fff) + 1 };
    }
    case 'WEBPVP8X':
      return { width: bytes.readUIntLE(24, 3) + 1, height: bytes.readUIntLE(27, 3) + 1 };
    default:
      return null;
  }
};

const MEASURES: Record<string, Measure> = {
  'image/png': png,
  'image/jpeg': jpeg,
  'image/gif': gif,
  'image/webp': webp,
};

/** Null for an image that is cut short, or whose structure is broken. Its pixels are not decoded. */
export function factsOf({ mediaType, data }: Pick<Image, 'mediaType' | 'data'>): ImageFacts | null {
  try {
    const facts = MEASURES[mediaType]?.(Buffer.from(data, 'base64'));
    return facts?.width && facts.height ? facts : null;
  } catch (error) {
    if (error instanceof RangeError) return null;
    throw error;
  }
}
