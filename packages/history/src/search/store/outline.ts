// The numbers by which a segment is ranked without reading its documents: one for each of them, and one for each text.
import { type Document, isTalk, KINDS, textsFor } from '../documents.ts';

export const FLAGS = { copied: 1, result: 2, masked: 4 };
const KIND_SHIFT = 3;
const LENGTH_SHIFT = 8;
const LONGEST = 2 ** 23 - 1;

/** A document's flags, kind and length in one number. The length is the masked one, which tells nothing of a secret. */
export function outlineOf(document: Document): number {
  const { kind, isCopied, isResult, masked } = document;
  const [said, output] = textsFor('model', document);
  const flags = (isCopied ? FLAGS.copied : 0) | (isResult ? FLAGS.result : 0) | (masked ? FLAGS.masked : 0);
  return (Math.min(said.length + output.length, LONGEST) << LENGTH_SHIFT) | (KINDS.indexOf(kind) << KIND_SHIFT) | flags;
}

/** As its position in `KINDS`. */
export const kindIn = (outline: number): number => (outline % (1 << LENGTH_SHIFT)) >> KIND_SHIFT;

export const lengthIn = (outline: number): number => outline >> LENGTH_SHIFT;

/** A document's texts, in the order of their ids. One with secrets has them all a second time, masked. */
export const FIELDS = { said: 0, output: 1, parts: 2 };
const FIELD_COUNT = 3;
const IDS_PER_DOCUMENT = 2 * FIELD_COUNT;

export const MOST_DOCUMENTS = 100_000;
/** The talk has the ids below this. SQLite lists matches by id, so it can stop when it has listed those in the talk. */
export const TALK_END = MOST_DOCUMENTS * IDS_PER_DOCUMENT;

export const firstIdOf = (document: Document, number: number): number =>
  (isTalk(document) ? 0 : TALK_END) + number * IDS_PER_DOCUMENT;

export const numberOfText = (id: number): number => Math.floor((id % TALK_END) / IDS_PER_DOCUMENT);

export const fieldOfText = (id: number): number => id % FIELD_COUNT;

export const isMaskedText = (id: number): boolean => id % IDS_PER_DOCUMENT >= FIELD_COUNT;
